// Deep networks are made of the same few blocks:
//
//   for width, stride in layout:
//       blocks.append(Block(width, stride, act=act))
//
// Once a loop has built a block twice from like arguments, the second stands for all further ones,
// as one pass does for a long range. Sizes do not tell arguments apart, except for 0 and 1. The
// root's own code gets every block that it asks for.

#include "flow/evaluator.h"
#include "flow/torch/model.h"

enum { BUILT_IN_FULL = 2, MAX_ARGUMENT_DEPTH = 3 };

typedef struct {
  Fact count; // on the present path
  const Value *last;
} Repeat;

static uint64_t mixed(uint64_t hash, uint64_t part) {
  hash = (hash ^ part) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 29;
}

static uint64_t likeness_of(Evaluator *ev, uint64_t hash, const Value *value, int depth);

static uint64_t likeness_of_table(Evaluator *ev, uint64_t hash, const Table *table, int depth) {
  ev->heap.work += table->slots.count;
  array_each (slot, &table->slots)
    hash = likeness_of(ev, mixed(hash, (*slot)->name.hash), (*slot)->value, depth);
  return mixed(hash, table->is_inexact);
}

// Containers and partial() count by what they hold, and other objects by their identity.
static uint64_t likeness_of_object(Evaluator *ev, uint64_t hash, const Object *object, int depth) {
  if (!depth || object->class || object->is_model || object->is_opaque)
    return mixed(hash, id_of(object));
  hash = mixed(hash, id_of(object->type));
  if (object->inner) hash = likeness_of(ev, hash, object->inner, depth - 1);
  hash = likeness_of_table(ev, hash, object->attributes, depth - 1);
  return likeness_of_table(ev, hash, object->items, depth - 1);
}

static uint64_t likeness_of(Evaluator *ev, uint64_t hash, const Value *value, int depth) {
  hash = mixed(mixed(hash, value->kind), value->marks ? id_of(value->marks->origin.node) : 0);
  switch (value->kind) {
  case VALUE_ABSENT:
  case VALUE_NONE: return hash;
  case VALUE_BOOL:
  case VALUE_INTEGER: return mixed(hash, value->integer > 1 ? 2 : (uint64_t)value->integer);
  case VALUE_FLOAT: return mixed(hash, (value->real > 0) + 2 * (value->real == 1));
  case VALUE_STRING:
  case VALUE_TEXT: return mixed(hash, value->text.hash);
  case VALUE_CLASS: return mixed(hash, id_of(value->class));
  case VALUE_FUNCTION: return mixed(hash, id_of(value->function));
  case VALUE_LIBRARY: return mixed(mixed(hash, id_of(value->symbol)), id_of(value->receiver));
  case VALUE_OBJECT: return likeness_of_object(ev, hash, value->object, depth);
  case VALUE_UNKNOWN:
    hash = mixed(mixed(hash, id_of(value->object)), value->reach[0] + 256 * value->reach[1]);
    return value->usual ? likeness_of(ev, hash, value->usual, depth) : hash;
  case VALUE_CHOICE:
    for (uint32_t i = 0; i < value->count; i++) {
      Alternative one = value->alternatives[i];
      hash = mixed(hash, one.doubt ? id_of(one.doubt->condition.node) + 1 : 0);
      hash = likeness_of(ev, hash, one.value, depth);
    }
    return hash;
  default: return mixed(hash, id_of(value));
  }
}

// The calls that lead here from the outermost model that is being built. 0 if no loop is among
// them.
static uint64_t place_in_model(const Evaluator *ev, const Call *call) {
  uint64_t hash = id_of(call->site.node);
  uint64_t place = 0;
  bool has_loop = false;
  for (const Frame *frame = ev->frame; frame && frame->function && frame->ownership != OWN_CODE;
       frame = frame->caller) {
    has_loop |= frame->loop != NULL;
    const Object *self = frame->scope->self ? object_of(frame->scope->self) : NULL;
    if (has_loop && self && self->is_model && name_is(frame->function->name, "__init__"))
      place = mixed(hash, id_of(self)) | 1;
    hash = mixed(hash, id_of(frame->called_at.node));
  }
  return place;
}

const Value *build_model(Evaluator *ev, const Value *class, const Call *call) {
  uint64_t key = ev->mode.probe ? 0 : place_in_model(ev, call);
  if (!key) return instantiate(ev, class, call);
  key = mixed(key, id_of(class->class));
  array_each (argument, &call->arguments)
    key = likeness_of(ev, mixed(key, argument->keyword.hash), argument->value, MAX_ARGUMENT_DEPTH);
  Repeat *repeat = id_map_get(&ev->repeats, key | 1);
  if (repeat && repeat->count >= BUILT_IN_FULL) {
    repeat->last->object->stands_for_many = true;
    return repeat->last;
  }
  const Value *model = instantiate(ev, class, call);
  if (!model || model->kind != VALUE_OBJECT) return model;
  if (!repeat) repeat = arena_new(ev->arena, Repeat);
  id_map_put(ev->arena, &ev->repeats, key | 1, repeat);
  repeat->last = model;
  set_global_fact(ev, &repeat->count, repeat->count + 1);
  return model;
}
