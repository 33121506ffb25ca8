// What the contents of a tensor or an array come from, and how they lie in memory. The evaluator
// hands each result to one of the `traced_` functions, which passes both on from the operands.

#pragma once

#include "flow/evaluator.h"

// lineage.c

// The lineage of the value, or else of something in it. NULL if there is none.
const Lineage *lineage_of(Evaluator *ev, const Value *value);
const Value *with_lineage(Evaluator *ev, const Value *value, const Lineage *lineage);
// For the result of a call that an @origin names as the start of a lineage.
const Value *with_new_lineage(Evaluator *ev, const Pattern *pattern, const Trigger *trigger,
                              const Value *value);

// `owner` is what stands before the dot of the callee, or NULL.
const Value *traced_call(Evaluator *ev, const Value *owner, const Value *callee, const Call *call,
                         const Value *result);
// For an operator or a subscript.
const Value *traced_operation(Evaluator *ev, const Node *node, const Value *left,
                              const Value *right, const Value *result);
const Value *traced_attribute(Evaluator *ev, const Node *node, const Value *owner,
                              const Value *result);
// For `target[...] = source` and `target.data = source`; `place` is the target's expression.
void trace_filling(Evaluator *ev, const Node *place, const Value *target, const Value *source);

// strides.c

// Whether the sizes among the arguments leave at most one axis that is longer than 1.
bool has_one_long_axis(const Call *call);
// Whether the call that a `strided` pattern names does give a view that is not contiguous.
bool makes_strided(Evaluator *ev, const Trigger *trigger, const Value *value);
const Value *strides_after_call(Evaluator *ev, const Value *subject, Name name, const Call *call,
                                const Value *result);
const Value *strides_after_operation(Evaluator *ev, const Node *node, const Value *left,
                                     const Value *right, const Value *result);
const Value *strides_after_attribute(Evaluator *ev, const Node *node, const Value *owner,
                                     const Value *result);
