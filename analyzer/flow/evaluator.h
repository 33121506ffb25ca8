// The evaluator runs Python code on what can be known without running it.
//
// It goes from the top down with the real arguments, and builds no summaries, so `del self.x`, a
// removed hook and forwarded **kwargs need no theory of their own. Doubt is silent: an unknown
// value has no mark, and an unknown call neither keeps nor repairs its arguments.
//
// One Evaluator serves one root. All that it makes lives in that root's arena.

#pragma once

#include "flow/calls.h"
#include "flow/control.h"
#include "flow/marks.h"
#include "flow/objects.h"

// Fills in the rest, once the fields down to `root_module` are set.
void evaluator_start(Evaluator *ev);
// Counts a step. False once a limit has been reached.
bool take_step(Evaluator *ev);
uint64_t steps_spent(const Evaluator *ev);
const Unit *unit_of(Evaluator *ev, const Module *module);
const Node *lower_piece(Evaluator *ev, const Module *module, const Piece *piece);
// The doubt that the present path lies under, in this call or in one around it.
const Doubt *path_doubt(const Evaluator *ev);
const Doubt *doubt_saying(Evaluator *ev, const char *text);
// Records a step, except while probing.
const Value *stepped(Evaluator *ev, const Value *value, Step step);
// Whether the PyTorch that is being assumed has this name.
bool torch_has(Evaluator *ev, const Symbol *symbol);
// An unknown value that remembers what is done to it.
Value *opaque_value(Evaluator *ev, Site site);

static inline Site here(const Evaluator *ev, const Node *node) {
  return (Site){ev->frame->scope->module, node};
}
