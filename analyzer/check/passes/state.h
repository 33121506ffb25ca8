// What the passes about a model's state share: unsaved.c, new_weights.c, meta.c and safetensors.c.

#pragma once

#include "check/pass.h"
#include "flow/torch/model.h"

// state.c

// Whether the class decides for itself what its state dict holds, or what loading one does.
bool saves_itself(Evaluator *ev, const Value *model);
// The path from a layer to `value`, which is what one of its attributes may hold.
const Path *path_to_attribute(Evaluator *ev, const Value *layer, const Slot *slot,
                              const Value *value);
// The pattern at this place among those with the check, or NULL if the rules have no such one.
const Pattern *pattern_with(const Inspection *in, Check check, uint32_t index);
// Words the fault as "`Class.attribute` holds WHAT, CONSEQUENCE".
void state_about_holder(Inspection *in, Fault *fault, const char *consequence);
// A statement that loses state does so whenever it runs, and it is there to be run. So a condition
// that cannot be judged is one that someone meets, unless it takes an option that nobody passes.
const Doubt *as_setting(Evaluator *ev, const Doubt *doubt);
// The model that an EVENT_USE loads a state dict into, or NULL.
const Value *restored_model(const Inspection *in, const Event *event);

// excuses.c

// Says that the project has a way round the loss of what is stored at `store`. That makes notes of
// the faults there, except those of other programs that are seen to load the model without it.
void excuse_store(Inspection *in, Site store, const char *condition);
