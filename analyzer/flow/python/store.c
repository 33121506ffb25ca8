// Writing and deleting attributes.

#include "flow/evaluator.h"
#include "flow/torch/model.h"

void store_attribute(Evaluator *ev, Object *object, Name name, const Value *value, Store store) {
  Slot *slot = table_slot(&ev->heap, object->attributes, name);
  make_inexact(&ev->heap, object->attributes, name_contains(name, WILDCARD));

  if (object_of(value)) SET_FACT(&ev->heap, value->object, has_escaped, true);
  if (object->is_model) value = adopt(ev, object, slot, value, store.statement);
  // To store the same value again changes nothing, so the first store stays the one to blame.
  if (value->marks && value->marks == slot->value->marks && same_value(value, slot->value)) return;
  Step step = {STEP_STORED, .site = here(ev, store.target), .chosen = store.chosen, .name = name};
  overwrite(ev, slot, stepped(ev, value, step));
}

static void call_setter(Evaluator *ev, const Value *setter, const Value *key, const Value *value,
                        Store store) {
  Call call = {.site = here(ev, store.target)};
  if (key) add_argument(ev, &call, key, NULL);
  add_argument(ev, &call, value, store.chosen);
  call_value(ev, setter, &call);
}

static bool is_inside(const Evaluator *ev, const Function *function) {
  for (const Frame *frame = ev->frame; frame; frame = frame->caller)
    if (frame->function == function) return true;
  return false;
}

// Whether a property or __setattr__ took the value.
static bool is_intercepted(Evaluator *ev, const Value *target, Name name, const Value *value,
                           Store store) {
  const Class *class = target->object->class;
  const Value *member = class_member(ev, class, name, NULL);
  if (member->kind == VALUE_FUNCTION && member->function->setter) {
    call_setter(ev, bound_method(ev, member->function->setter, target), NULL, value, store);
    return true;
  }
  const Value *setter = own_method(ev, member, "__set__");
  if (setter) {
    tell_name(ev, member, class, name);
    call_setter(ev, setter, target, value, store);
    return true;
  }
  const Value *hook = class_member(ev, class, name_of("__setattr__"), NULL);
  if (hook->kind == VALUE_FUNCTION && !is_inside(ev, hook->function))
    hook = bound_method(ev, hook, target);
  else if (hook->kind == VALUE_LIBRARY &&
           name_is(name_last_part(hook->symbol->name), "__setitem__"))
    hook = library_method(ev, hook->symbol, target);
  else
    return false;
  call_setter(ev, hook, string_value(ev->arena, name), value, store);
  return true;
}

static void set_on_any(Evaluator *ev, const Value *target, Name name, const Value *value,
                       Store store);

// The other objects of a choice belong to paths on which nothing else can reach them.
static void set_on_each(Evaluator *ev, const Value *choice, Name name, const Value *value,
                        Store store) {
  for (uint32_t i = 0; i < choice->count; i++)
    set_on_any(ev, choice->alternatives[i].value, name, value, store);
}

// torch.load = partial(torch.load, weights_only=False)
static void patch_library(Evaluator *ev, const Symbol *module, Name name, const Value *value) {
  const Symbol *symbol = listed_member(module, name);
  if (symbol && symbol->patterns.count && !symbol->is_module)
    table_put(&ev->heap, ev->patches, symbol->name, value);
}

// Whatever has one of these is taken for a tensor, which keeps no graph through them.
static bool is_tensor_field(const Value *target, Name name) {
  return target->kind == VALUE_UNKNOWN && (name_is(name, "data") || name_is(name, "grad"));
}

static void set_on_any(Evaluator *ev, const Value *target, Name name, const Value *value,
                       Store store) {
  Object *object = object_of(target);
  if (target->kind == VALUE_CHOICE) {
    set_on_each(ev, target, name, value, store);
  } else if (target->kind == VALUE_CLASS && name_is(name, "__qualname__")) {
    findable_class(ev, target);
  } else if (target->kind == VALUE_CLASS || target->kind == VALUE_MODULE) {
    Scope *scope =
        target->kind == VALUE_CLASS ? target->class->scope : module_scope(ev, target->module);
    scope_get(ev, scope, name);
    table_put(&ev->heap, scope->names, name, value);
  } else if (target->kind == VALUE_FUNCTION && name_is(name, "__qualname__")) {
    // Its author has seen to it that pickle finds the function.
    write_back(ev, store.target->kind == NODE_ATTRIBUTE ? store.target->children[0] : store.target,
               UNKNOWN, NULL);
  } else if (target->kind == VALUE_LIBRARY && target->symbol->is_module) {
    patch_library(ev, target->symbol, name, value);
  } else if (!object || is_tensor_field(target, name)) {
    note_blind_write(ev);
  } else if (name_is(name, "__dict__") && value->kind == VALUE_OBJECT) {
    object->attributes = value->object->items;
  } else if (!object->class || !is_intercepted(ev, target, name, value, store)) {
    if (target->kind == VALUE_UNKNOWN) note_blind_write(ev);
    store_attribute(ev, object, name, value, store);
  }
}

const Value *findable_class(Evaluator *ev, const Value *class) {
  Value *findable = value_copy(ev->arena, class);
  findable->marks = NULL;
  return class->class->ancestors.items[0] = findable;
}

void set_attribute(Evaluator *ev, const Value *target, Name name, const Value *value, Store store) {
  if (is_watched(target))
    tell(ev, (Event){EVENT_WRITE, here(ev, store.target), target,
                     .key = string_value(ev->arena, name), .stored = value});
  set_on_any(ev, target, name, value, store);
}

void delete_attribute(Evaluator *ev, const Value *target, Name name) {
  for (uint32_t i = 0; i < alternative_count(target); i++) {
    Object *object = object_of(alternative_at(target, i).value);
    if (object)
      delete_item(ev, attribute_view(ev, object, VIEW_ALL)->object, string_value(ev->arena, name));
    else
      note_blind_write(ev);
  }
}
