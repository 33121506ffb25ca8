// NumPy's arrays and scalars, which matter because the weights-only loader refuses them, and
// because a tensor that is made from one starts on the CPU.

#include "flow/library/behaviours.h"
#include "flow/library/probed.h"
#include "flow/torch/tensor.h"

// np.clip(TENSOR, 0, 1) is a tensor.
static const Value *maps_array(Evaluator *ev, const Call *call) {
  array_each (argument, &call->arguments) {
    if (is_tensor(argument->value)) return detached_tensor(ev, argument->value);
  }
  return makes_object(ev, call);
}

// np.random.uniform(0, 1) is a plain number. The detail is the count of arguments that has a size.
static const Value *draws(Evaluator *ev, const Call *call) {
  const Value *size = argument_or(call, call->symbol->entry.detail[0] - '1', "size", NONE);
  return usual_value(size)->kind == VALUE_NONE ? UNKNOWN : makes_object(ev, call);
}

bool is_sized_array(const Value *value) {
  return is_array(value) && value->object->type->entry.detail;
}

enum { METHOD = TRAIT_METHOD };

#define ARRAY(names, behaviour, traits, size)                                                      \
  { (names), (behaviour), TRAIT_ARRAY | (traits), .family = "numpy.ndarray", .detail = (size) }

// A detail says that the result is no scalar.
const LibraryEntry numpy_entries[] = {
    ARRAY(ARRAYS_FUNCTIONS, makes_object, 0, "sized"),
    ARRAY(ARRAYS_OR_TENSORS_FUNCTIONS, maps_array, 0, "sized"),
    ARRAY(VALUES_FUNCTIONS " " VALUES_DRAWS, makes_object, 0, NULL),
    ARRAY(VALUES_OR_TENSORS_FUNCTIONS, maps_array, 0, NULL),
    ARRAY(ARRAYS_FROM_1_DRAWS, draws, 0, "1"),
    ARRAY(ARRAYS_FROM_2_DRAWS, draws, 0, "2"),
    ARRAY(ARRAYS_FROM_3_DRAWS, draws, 0, "3"),
    ARRAY(ARRAYS_FROM_4_DRAWS, draws, 0, "4"),
    {ARRAYS_METHODS " " VALUES_METHODS, returns_receiver, METHOD},
    {"numpy.random.default_rng", makes_object, .family = "numpy.random.Generator"},
    {"numpy.random.RandomState", makes_object},
    ARRAY("torch.Tensor.numpy pandas.DataFrame.to_numpy", makes_object, METHOD | TRAIT_DISTINCTIVE,
          NULL),
    {0},
};
