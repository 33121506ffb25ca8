// Where the rules meet the values.

#pragma once

#include "flow/state.h"

// marks.c, predicates.c

// A moment at which @origin patterns are tried on a value.
typedef struct {
  const Node *node;     // whose matches are tried
  const Node *origin;   // what the marks point at, if not that node
  Name subject;         // what messages call the value, if not its own name
  const Symbol *callee; // of a call, or a definition's decorator
  const Call *call;
  bool is_before_call;
} Trigger;

// Each returns the value with the marks that it earns.
const Value *apply_patterns(Evaluator *ev, const Trigger *trigger, const Value *value);
const Value *apply_origins(Evaluator *ev, const Node *node, const Value *value);
// The marks that a name would have earned, for a module or function that was looked up by a string.
const Value *apply_name_origins(Evaluator *ev, Site site, const Value *value);
// Makes a library call, with all that the patterns on its node say about it.
const Value *call_library(Evaluator *ev, const Call *call);
// Whether a call of `values` on an unknown receiver shows that it is not a dict's (collections.c).
bool is_no_dict_view(const Evaluator *ev, const Call *call);
// What a library call gives if the table has no behaviour for it.
const Value *library_result(Evaluator *ev, const Call *call);
// The Kind bits of a value that is no choice.
unsigned kinds_of(Evaluator *ev, const Value *value);
// Whether the pattern's predicates hold for a match; `value` is that of the role capture.
bool tests_hold(Evaluator *ev, const Pattern *pattern, const Match *match, const Trigger *trigger,
                const Value *value);
// Whether the call's arguments agree with the pattern's `unless` and `given`.
bool arguments_allow(const Pattern *pattern, const Call *call);
// The argument that a property such as `on` names, or NULL.
const Argument *referenced_argument(const Call *call, ArgumentRef reference);
bool node_has_shape(const Node *node, const Shape *shape);
// The newest mark of the value whose pattern names this check, or NULL.
const Mark *mark_with_check(const Evaluator *ev, const Value *value, Check check);
