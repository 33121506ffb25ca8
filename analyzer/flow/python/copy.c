// What the `copy` module makes. What is later done to a copy must not show in the original.

#include "flow/torch/model.h"

typedef struct {
  Evaluator *ev;
  IdMap copies; // Object to its copy
  bool is_deep;
} Copier;

static const Value *copy_value(Copier *copier, const Value *value);

static void copy_table(Copier *copier, Table *copy, const Table *table) {
  Heap *heap = &copier->ev->heap;
  make_inexact(heap, copy, table->is_inexact);
  for (uint32_t i = 0; i < table->slots.count && take_step(copier->ev); i++) {
    const Slot *slot = table->slots.items[i];
    if (slot->value->kind == VALUE_ABSENT) continue;
    Slot *added = slot->name.data ? table_slot(heap, copy, slot->name) : table_append(heap, copy);
    added->key = slot->key;
    set_fact(heap, copy, &added->is_buffer, slot->is_buffer);
    added->value = copier->is_deep ? copy_value(copier, slot->value) : slot->value;
    if (is_guess(slot)) added->guess = added->value;
  }
}

static Object *copy_object(Copier *copier, const Object *object) {
  Evaluator *ev = copier->ev;
  Object *copy = id_map_get(&copier->copies, id_of(object));
  if (copy) return copy;
  copy = arena_copy(ev->arena, object, sizeof(Object));
  id_map_put(ev->arena, &copier->copies, id_of(object), copy);
  copy->attributes = table_new(&ev->heap);
  copy->items = table_new(&ev->heap);
  copy->is_global = ev->mode.importing;
  copy->left_behind = NULL;
  leave_behind(ev, copy, weights_left_behind(object));
  Object *whole = object->whole ? id_map_get(&copier->copies, id_of(object->whole)) : NULL;
  if (whole) copy->whole = whole;
  ev->nesting++;
  copy_table(copier, copy->attributes, object->attributes);
  if (object->items == object->attributes)
    copy->items = copy->attributes;
  else
    copy_table(copier, copy->items, object->items);
  ev->nesting--;
  return copy;
}

static const Value *copy_choice(Copier *copier, const Value *value) {
  Choice choice = {0};
  for (uint32_t i = 0; i < value->count; i++)
    choice_add(&choice, copy_value(copier, value->alternatives[i].value),
               value->alternatives[i].doubt);
  return choice_finish(copier->ev->arena, &choice);
}

static const Value *copy_parameter(Copier *copier, const Value *parameter) {
  Arena *arena = copier->ev->arena;
  const Object *owner = parameter->tensor.weight->owner;
  Value *copy = value_copy(arena, parameter);
  copy->tensor.weight = id_map_get(&copier->copies, id_of(parameter->tensor.weight));
  if (copy->tensor.weight) return copy;
  copy->tensor.weight = arena_new(arena, Weight);
  copy->tensor.weight->owner = owner ? id_map_get(&copier->copies, id_of(owner)) : NULL;
  id_map_put(arena, &copier->copies, id_of(parameter->tensor.weight), copy->tensor.weight);
  return copy;
}

static const Value *copy_value(Copier *copier, const Value *value) {
  Evaluator *ev = copier->ev;
  if (value->kind == VALUE_CHOICE) return copy_choice(copier, value);
  if (value->kind == VALUE_METHOD)
    return bound_method(ev, value->callable, copy_value(copier, value->receiver));
  if (value->kind == VALUE_TENSOR && value->tensor.weight) return copy_parameter(copier, value);
  if (!object_of(value)) return value;
  // We cannot tell what a class with its own idea of copying leaves out.
  if (copier->is_deep && copy_method(ev, value)) return opaque_value(ev, value->object->site);
  Value *copy = value_copy(ev->arena, value);
  copy->object = copy_object(copier, value->object);
  // A copy of a state dict no longer shares its tensors.
  if (copier->is_deep && mark_with_check(ev, value, CHECK_SNAPSHOT)) copy->marks = NULL;
  if (copier->is_deep && copy->object->kind == OBJECT_DICT &&
      has_trait(copy->object->type, TRAIT_METHOD))
    SET_FACT(&ev->heap, copy->object, is_detached, true);
  return copy;
}

const Value *deep_copy(Evaluator *ev, const Value *value) {
  return copy_value(&(Copier){.ev = ev, .is_deep = true}, value);
}

const Value *shallow_copy(Evaluator *ev, const Value *value) {
  const Value *copy = copy_value(&(Copier){.ev = ev}, value);
  // That of a state dict shares the tensors from now on, as a new state dict would.
  if (state_dict_entry(ev, copy)) tell(ev, (Event){EVENT_STATE_DICT, copy->object->site, copy});
  return copy;
}
