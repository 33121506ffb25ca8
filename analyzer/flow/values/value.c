// Making, comparing and annotating values.

#include "flow/values/value.h"

#include "flow/values/heap.h"

static const Value unknown = {.kind = VALUE_UNKNOWN};
static const Value absent = {.kind = VALUE_ABSENT};
static const Value none = {.kind = VALUE_NONE};
static const Value bools[] = {{.kind = VALUE_BOOL}, {.kind = VALUE_BOOL, .integer = 1}};

const Value *const UNKNOWN = &unknown;
const Value *const ABSENT = &absent;
const Value *const NONE = &none;

Value *value_new(Arena *arena, ValueKind kind) {
  Value *value = arena_new(arena, Value);
  value->kind = kind;
  return value;
}

Value *value_copy(Arena *arena, const Value *value) {
  return arena_copy(arena, value, sizeof(Value));
}

const Value *bool_value(bool truth) { return &bools[truth]; }

const Value *integer_value(Arena *arena, int64_t integer) {
  return value_copy(arena, &(Value){.kind = VALUE_INTEGER, .integer = integer});
}

const Value *float_value(Arena *arena, double real) {
  return value_copy(arena, &(Value){.kind = VALUE_FLOAT, .real = real});
}

const Value *string_value(Arena *arena, Name text) {
  bool is_partial = text.length && memchr(text.data, *WILDCARD, text.length);
  Value *value = value_new(arena, is_partial ? VALUE_TEXT : VALUE_STRING);
  value->text = text;
  return value;
}

const Value *object_value(Arena *arena, Object *object) {
  return value_copy(arena, &(Value){.kind = VALUE_OBJECT, .object = object});
}

const Value *tensor_value(Arena *arena, Tensor tensor) {
  return value_copy(arena, &(Value){.kind = VALUE_TENSOR, .tensor = tensor});
}

const Value *device_value(Arena *arena, Placement placement) {
  return value_copy(arena, &(Value){.kind = VALUE_DEVICE, .device = placement});
}

const Value *usually(Arena *arena, const Value *usual) {
  usual = usual_value(usual);
  if (!is_constant(usual) && usual->kind != VALUE_TEXT) return UNKNOWN;
  Value *value = value_new(arena, VALUE_UNKNOWN);
  value->usual = usual;
  return value;
}

// The only alternative without a doubt, or NULL.
static const Value *undoubted(const Value *choice) {
  const Value *found = NULL;
  for (uint32_t i = 0; i < choice->count; i++) {
    if (choice->alternatives[i].doubt) continue;
    if (found) return NULL;
    found = choice->alternatives[i].value;
  }
  return found;
}

const Value *usual_value(const Value *value) {
  if (value->kind == VALUE_CHOICE) value = undoubted(value);
  if (!value) return UNKNOWN;
  return value->kind == VALUE_UNKNOWN && value->usual ? value->usual : value;
}

const Value *likeliest(const Value *value) {
  if (value->kind != VALUE_CHOICE) return value;
  const Value *best = UNKNOWN;
  int best_score = 0;
  for (uint32_t i = 0; i < value->count; i++) {
    Alternative one = value->alternatives[i];
    if (one.value->kind == VALUE_ABSENT || one.value->kind == VALUE_NONE) continue;
    int score = 1 + (one.value->kind != VALUE_UNKNOWN) + (one.doubt ? 0 : 2);
    if (score <= best_score) continue;
    best = one.value;
    best_score = score;
  }
  return best;
}

static bool same_receiver(const Value *a, const Value *b) {
  return a->receiver == b->receiver ||
         (a->receiver && b->receiver && same_value(a->receiver, b->receiver));
}

bool same_value(const Value *a, const Value *b) {
  if (a->kind != b->kind) return false;
  switch (a->kind) {
  case VALUE_ABSENT:
  case VALUE_NONE: return true;
  case VALUE_BOOL:
  case VALUE_INTEGER: return a->integer == b->integer;
  case VALUE_FLOAT: return a->real == b->real;
  case VALUE_STRING: return name_equals(a->text, b->text);
  case VALUE_MODULE: return a->module == b->module;
  case VALUE_LIBRARY: return a->symbol == b->symbol && same_receiver(a, b);
  case VALUE_FUNCTION: return a->function == b->function;
  case VALUE_METHOD: return same_value(a->callable, b->callable) && same_receiver(a, b);
  case VALUE_CLASS: return a->class == b->class;
  case VALUE_UNKNOWN:
  case VALUE_OBJECT: return a->object && a->object == b->object;
  case VALUE_TENSOR: return a->tensor.weight && a->tensor.weight == b->tensor.weight;
  default: return false;
  }
}

const Value *with_mark(Arena *arena, const Value *value, Mark mark) {
  Value *marked = value_copy(arena, value);
  mark.next = value->marks;
  marked->marks = arena_copy(arena, &mark, sizeof mark);
  return marked;
}

static bool is_traced(const Value *value, const Step *step) {
  switch (value->kind) {
  case VALUE_OBJECT:
  case VALUE_METHOD:
  case VALUE_FUNCTION:
  case VALUE_CLASS:
  case VALUE_DEVICE: return true;
  // A buffer has no mark, and nor has the name of a device.
  case VALUE_TENSOR:
  case VALUE_STRING:
  case VALUE_UNKNOWN:
    if (value->marks || value->lineage) return true;
    return step->kind == STEP_STORED && value != UNKNOWN &&
           !(object_of(value) && value->object->is_model);
  case VALUE_TEXT: return value->marks || value->text.length == 1;
  default: return value->marks;
  }
}

static const Value *with_own_step(Arena *arena, const Value *value, Step step) {
  if (!is_traced(value, &step)) return value;
  Value *moved = value_copy(arena, value);
  step.previous = value->steps;
  moved->steps = arena_copy(arena, &step, sizeof step);
  return moved;
}

const Value *with_step(Arena *arena, const Value *value, Step step) {
  if (value->kind != VALUE_CHOICE) return with_own_step(arena, value, step);
  Alternative *moved = arena_copy(arena, value->alternatives, value->count * sizeof(Alternative));
  for (uint32_t i = 0; i < value->count; i++)
    moved[i].value = with_own_step(arena, moved[i].value, step);
  Value *choice = value_copy(arena, value);
  choice->alternatives = moved;
  return choice;
}
