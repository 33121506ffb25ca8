// What the two halves of the pass for `move` share: move.c plays it, and move_mix.c judges it.

#pragma once

#include "check/pass.h"

typedef struct {
  const Object *model;
  const Doubt *doubt;
  bool is_quiet; // what stays behind has been reported already
  Hits left_behind;
} PlayedMove;

// The state of the pass.
typedef struct {
  PlayedMove latest;      // before `forward` ran
  PlayedMove for_methods; // before the other methods of the root's class are tried
  const Value *returned;  // by the function that the root tries
} Moves;

extern const Pass move_pass;

void observe_mix(Inspection *in, const Event *event);
// The doubt that the present path lies under, as it bears on a move.
const Doubt *doubt_about_path(const Evaluator *ev);
// Says all that is lost with layers in a plain container.
void word_unregistered(Inspection *in, Fault *fault, bool stays_behind);
