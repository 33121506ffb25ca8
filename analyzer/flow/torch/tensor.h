// Tensors, of which two things matter: whether they hang on the autograd graph, and whether they
// follow the model to another device.

#pragma once

#include "flow/evaluator.h"

// Whether the value is a tensor on some path.
bool is_tensor(const Value *value);
// Whether it came with the model's inputs, which are batches and no scalars.
static inline bool is_input(const Value *value) {
  return value->kind == VALUE_TENSOR && value->tensor.is_input;
}

static inline bool stays_behind(Placement placement) { return placement >= PLACEMENT_DEFAULT; }

// What holds for the value as a tensor, whichever alternative it takes.
Tensor tensor_facts(const Value *value);
const Value *new_parameter(Evaluator *ev, Object *owner);
// An input of `forward`. Whether it requires gradients is up to the caller.
const Value *input_tensor(Evaluator *ev, bool may_need_grad);

// The result of a differentiable operation. With a `site`, the operands must be on one device.
// Lists and tuples among the operands count by their items.
const Value *combined_tensors(Evaluator *ev, const Value *const *operands, uint32_t count,
                              Site site);
// The same for an operation that takes no scalar from another device, such as `cat` or `@`.
const Value *joined_tensors(Evaluator *ev, const Value *const *operands, uint32_t count, Site site);
const Value *derived_tensor(Evaluator *ev, const Value *operand);
// A tensor in the same place, outside the graph.
const Value *detached_tensor(Evaluator *ev, const Value *operand);
const Value *part_of_tensor(Evaluator *ev, const Value *tensor, bool keeps_dimensions);
// What a loop or an unpacking takes from it. A layer's output may really be a tuple of tensors.
const Value *element_of_tensor(Evaluator *ev, const Value *tensor);
// Tells of an index that has moved, into a tensor that has not.
void check_index(Evaluator *ev, const Value *tensor, const Value *key, const Node *node);
const Value *indexed_tensor(Evaluator *ev, const Value *tensor, const Value *key, const Node *node);
// The tensor after an in-place operation whose result would be `result`.
const Value *changed_in_place(Evaluator *ev, const Value *old, const Value *result);
// For `tensor[...] = source` and `tensor.copy_(source)`; `place` is the tensor's expression.
void copy_into_tensor(Evaluator *ev, const Node *place, const Value *tensor, const Value *source,
                      const Node *chosen);
const Value *with_placement(Evaluator *ev, const Value *tensor, Placement placement);
// The same for each alternative of a choice.
const Value *placed_each(Evaluator *ev, const Value *value, Placement placement);
// Where a `device` argument puts a tensor.
Placement placement_of(const Value *device);
// Whether it is something unknown that an object was given and keeps.
bool is_stored_setting(const Value *value);

const Value *tensor_attribute(Evaluator *ev, const Value *tensor, Name name);
void set_tensor_attribute(Evaluator *ev, const Value *tensor, const Node *target,
                          const Value *value);
const Value *set_requires_grad(Evaluator *ev, const Node *place, const Value *tensor,
                               const Value *flag);
// The mark by which a tensor stays behind, or NULL.
const Mark *left_behind_mark(const Value *value);
