// What the pass for wrappers shares with its helpers, and with the pass for checkpoints.

#pragma once

#include "check/guards.h"
#include "check/pass.h"
#include "flow/torch/wrapper.h"

extern const Pass wrapper_pass;

// wrappings.c

// The state of the pass.
typedef struct {
  Nodes calls;
  IdMap guards, options; // by call
} Wrappings;

// For an EVENT_WRAP.
void record_wrapping(Inspection *in, const Event *event);
// The calls by which the root has wrapped or compiled a model.
const Nodes *wrapping_calls(Inspection *in);
// The conditions under which the root has run the call that wraps or compiles; NULL if it has not.
const Guards *wrapping_guards(Inspection *in, const Node *wrapping);
// The option that the call needs and that nobody is seen to pass, or NULL.
const Doubt *wrapping_option(Inspection *in, const Node *wrapping);
// The guard that a message should quote, or NULL.
const Guard *deciding_guard(const Guards *guards);
// Whether one of the guards asks about what the wrapping depends on.
bool follow_wrapping(const Guards *guards, const Guards *of_wrapping);
// Whether a guard looks at the model itself: `hasattr(model, "sample")`, `is_parallel(model)`.
bool examine_model(const Guards *guards, const Node *model);

// wrapper_write.c

// Whether what an EVENT_WRITE puts on a wrapper would have changed what the model computes.
bool is_meant_for_model(Inspection *in, const Event *write, const Value *model);
