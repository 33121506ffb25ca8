// What the source puts around the step that is running: its conditions and its `try` statements,
// in this call and in those that led to it. Passes ask only once they suspect a fault.

#pragma once

#include "flow/evaluator.h"

typedef struct {
  Site condition;
  bool holds;
  const Node *arm, *other_arm; // either may be NULL
  const Node *function;        // that it stands in, or NULL
  bool is_local;               // it stands in the same function as the step
  bool is_passed;              // an `assert`, or an `if` that leaves, further up in the block
} Guard;

typedef Array(Guard) Guards;

// The body of the frame's function, or the statement of a module that it has come to; or NULL.
const Node *running_code(Evaluator *ev, const Frame *frame);
// Outermost call last. `site` lies in the innermost frame.
Guards guards_around(Evaluator *ev, Site site);
// Those of `guards` that `others` lacks.
Guards guards_beyond(Evaluator *ev, const Guards *guards, const Guards *others);

// Whether the expression has this name, attribute or string in it.
bool mentions(const Node *expression, Name name);
// Whether code uses what a condition asks about: `args.gpus > 1` asks about `gpus`, not `args`.
bool shares_term(const Node *condition, const Node *code);
// The last name in `model`, `self.model` or `nets["model"]`; otherwise empty.
Name term_of(const Node *place);

// Whether the program has a way round one of these exceptions at `site`. A handler for any error
// that only logs it, tries again or gives up has none.
bool is_recovered(Evaluator *ev, Site site, const char *exceptions);
