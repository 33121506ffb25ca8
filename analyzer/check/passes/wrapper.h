// What the pass for wrappers shares with its helper, and with the pass for checkpoints.

#pragma once

#include "check/guards.h"
#include "check/pass.h"
#include "flow/torch/wrapper.h"

extern const Pass wrapper_pass;

// wrapper.c

// The calls by which the root has wrapped or compiled a model.
const Nodes *wrapping_calls(Inspection *in);
// The conditions under which the root has run the call that wraps or compiles; NULL if it has not.
const Guards *wrapping_guards(Inspection *in, const Node *wrapping);
// The one among them that a message should quote, or NULL.
const Guard *deciding_guard(const Guards *guards);
// Whether one of the guards asks about what the wrapping depends on.
bool follow_wrapping(const Guards *guards, const Guards *of_wrapping);

// wrapper_write.c

// Whether what an EVENT_WRITE puts on a wrapper would have changed what the model computes.
bool is_meant_for_model(Inspection *in, const Event *write, const Value *model);
