// Models inside DataParallel, DistributedDataParallel, AveragedModel and torch.compile.
//
// The first three are objects of their own, which hold the model as `module` and pass on nothing
// but the call. A compiled model passes on everything, so it is the same object under a value that
// has `compiled_at`.

#pragma once

#include "flow/evaluator.h"

#define WHEN_LAUNCHED "when it runs in several processes"

// library/parallel.c

// What kind of wrapper a library's class is, if any.
Wrapping wrapping_by(const Symbol *class);

// wrapper.c

static inline bool is_wrapper(const Value *value) {
  return value->kind == VALUE_OBJECT && value->object->wrapping;
}

static inline bool is_compiled(const Value *value) {
  return object_of(value) && value->compiled_at;
}

// Makes a wrapper of an object whose `module` the call has stored.
void finish_wrapper(Evaluator *ev, const Value *wrapper, Wrapping wrapping, const Call *call);
// The same for an instance of the project's class, if that derives from a wrapper.
void finish_own_wrapper(Evaluator *ev, const Value *instance, const Call *call);
// What a wrapper or a compiled model holds. It may be a choice.
const Value *wrapped_model(Evaluator *ev, const Value *wrapper);
// Whether PyTorch gives this name to every nn.Module, or to this kind of wrapper.
bool is_given_by_torch(Wrapping wrapping, Name name);
const Value *compiled_model(Evaluator *ev, const Call *call);
// The value, as one that is known to be in no wrapper. That says something only of an unknown one.
const Value *known_bare(Evaluator *ev, const Value *value, Site site);

// unwrapping.c

// The slot behind a name, an attribute or an item, found without running any code; or NULL.
Slot *slot_named_by(const Evaluator *ev, const Node *place);

// What `getattr(model, name, model)` gives, or NULL if the name is none that a wrapper adds.
const Value *unwrapped_if_wrapped(Evaluator *ev, const Value *model, Name name);

enum { MAX_ASSUMED_PLACES = 8 };

typedef struct {
  struct {
    Slot *slot;
    const Value *before, *assumed;
  } places[MAX_ASSUMED_PLACES];
  uint32_t count;
} Assumption;

// Around arm 1 or 2 of an `if` or a conditional expression, once `has_wrappers` is set.
Assumption assume_wrapping(Evaluator *ev, const Node *branch, uint32_t arm);
void drop_assumption(Evaluator *ev, const Assumption *assumption);
