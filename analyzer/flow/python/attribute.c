// Reading attributes, in Python's order: the instance, its class, the library that the class comes
// from, and at last __getattr__.

#include "flow/evaluator.h"
#include "flow/torch/model.h"
#include "flow/torch/tensor.h"
#include "flow/torch/wrapper.h"

typedef struct Lookup {
  const Object *object;
  Name name;
  const struct Lookup *outer;
} Lookup;

const Value *bound_method(Evaluator *ev, const Value *callable, const Value *receiver) {
  Value *method = value_new(ev->arena, VALUE_METHOD);
  method->callable = callable;
  method->receiver = receiver;
  return method;
}

const Value *library_method(Evaluator *ev, const Symbol *symbol, const Value *receiver) {
  Value *method = value_new(ev->arena, VALUE_LIBRARY);
  method->symbol = symbol;
  method->receiver = receiver;
  return method;
}

const Value *attribute_view(Evaluator *ev, Object *object, View view) {
  const Value *dict = new_container(ev, OBJECT_DICT, NULL);
  bool shows_items = view == VIEW_MODULES && object->kind != OBJECT_INSTANCE;
  dict->object->items = shows_items ? object->items : object->attributes;
  make_inexact(&ev->heap, dict->object->items, object->is_opaque);
  dict->object->view = view;
  return dict;
}

const Value *namespace_of(Evaluator *ev, const Value *module) {
  Value *namespace = opaque_value(ev, here(ev, NULL));
  namespace->object->type = library_symbol(ev->library, name_of("globals"));
  namespace->object->inner = module;
  return namespace;
}

// An object with `keys` and `__getitem__`, which is all that `**` asks for.
static const Value *mapping_as_dict(Evaluator *ev, const Value *mapping, const Value *keys) {
  Elements listed = elements_of(ev, call_with(ev, keys, here(ev, NULL), NULL, NULL, NULL));
  const Value *dict = new_container(ev, OBJECT_DICT, NULL);
  make_inexact(&ev->heap, dict->object->items, !listed.is_exact);
  array_each (key, &listed.items) {
    const Value *item = get_item(ev, mapping, key->value, NULL);
    put_item(ev, dict->object, key->value,
             key->doubt ? only_under(ev->arena, item, key->doubt) : item, NULL);
  }
  return dict;
}

// A package is left alone: its names are mostly an index, and would import all that it has.
const Value *as_dict(Evaluator *ev, const Value *value) {
  bool is_instance = value->kind == VALUE_OBJECT && value->object->kind == OBJECT_INSTANCE;
  const Value *keys = is_instance ? own_method(ev, value, "keys") : NULL;
  if (keys) return mapping_as_dict(ev, value, keys);
  const Value *module = value->kind == VALUE_UNKNOWN && value->object ? value->object->inner : NULL;
  if (!module || module->kind != VALUE_MODULE || module->module->is_package) return value;
  Scope *scope = module_scope(ev, module->module);
  const Value *dict = new_container(ev, OBJECT_DICT, NULL);
  const Map *binders = &scope->body->binders;
  for (uint32_t i = 0; i < binders->capacity && take_step(ev); i++) {
    Name name = binders->entries[i].key;
    const Value *member = name.data && !name_is(name, "*") ? scope_get(ev, scope, name) : ABSENT;
    if (member->kind != VALUE_ABSENT) table_put(&ev->heap, dict->object->items, name, member);
  }
  make_inexact(&ev->heap, dict->object->items, body_binders(scope->body, name_of("*")));
  return dict;
}

const Value *opaque_part(Evaluator *ev, Object *object, Name name) {
  Slot *slot = table_slot(&ev->heap, object->attributes, name);
  if (slot->value->kind != VALUE_ABSENT) return when_present(ev->arena, slot->value);
  if (slot->guess) return slot->value = slot->guess;
  Value *part = opaque_value(ev, object->site);
  // The part was there all along, so branches must treat it as they treat the whole.
  part->object->attributes->birth = part->object->items->birth = object->attributes->birth;
  if (object->whole || has_unseen_weights(object))
    part->object->whole = object->whole ? object->whole : object;
  part->usual = usual_setting(ev, object, name);
  return slot->value = slot->guess = part;
}

static const Value *read_property(Evaluator *ev, const Value *getter, const Value *instance,
                                  const Node *node) {
  const Value *value = call_with(ev, getter, here(ev, node), instance, NULL, NULL);
  if (getter->function->is_cached && node && object_of(instance))
    store_attribute(ev, instance->object, getter->function->name, value, (Store){node, node});
  return value;
}

static bool is_class_method(const Symbol *symbol) {
  return symbol->entry.detail && strcmp(symbol->entry.detail, CLASS_METHOD) == 0;
}

// `instance` is NULL when the member is read from the class itself.
static const Value *bind_member(Evaluator *ev, const Value *member, const Class *class, Name name,
                                const Value *instance, const Node *node) {
  if (member->kind == VALUE_LIBRARY && instance && has_trait(member->symbol, TRAIT_METHOD))
    return member->receiver ? member : library_method(ev, member->symbol, instance);
  // A library's class method, such as `apply`, is pickled with the class that it was read from.
  const Mark *class_mark = class->ancestors.items[0]->marks;
  if (member->kind == VALUE_LIBRARY && !member->receiver && is_class_method(member->symbol)) {
    member = library_method(ev, member->symbol, class->ancestors.items[0]);
    return class_mark ? with_mark(ev->arena, member, *class_mark) : member;
  }
  member = as_called(ev, member);
  if (member->kind == VALUE_OBJECT) return described_value(ev, member, instance, class, name, node);
  if (member->kind != VALUE_FUNCTION) return member;
  switch (member->function->binding) {
  case BINDS_CLASS: return bound_method(ev, member, class->ancestors.items[0]);
  case BINDS_INSTANCE: return instance ? bound_method(ev, member, instance) : member;
  case BINDS_PROPERTY: return instance ? read_property(ev, member, instance, node) : UNKNOWN;
  default: return member;
  }
}

static const Value *ask_getattr(Evaluator *ev, const Value *instance, Name name, const Node *node) {
  const Class *class = instance->object->class;
  const Value *member = class_member(ev, class, name_of("__getattr__"), NULL);
  if (member->kind == VALUE_ABSENT) return ABSENT;
  for (const Lookup *outer = ev->mode.lookup; outer; outer = outer->outer) {
    if (outer->object != instance->object || !name_equals(outer->name, name)) continue;
    if (ev->mode.probe && !path_doubt(ev)) ev->mode.probe->is_endless = true;
    return UNKNOWN;
  }
  Lookup lookup = {instance->object, name, ev->mode.lookup};
  ev->mode.lookup = &lookup;
  const Value *result = call_with(ev, bind_member(ev, member, class, name, instance, node),
                                  here(ev, node), string_value(ev->arena, name), NULL, NULL);
  ev->mode.lookup = lookup.outer;
  return result;
}

// A flag of a finished model can be set from outside, and one of a base class by a subclass.
static const Value *as_switch(Evaluator *ev, const Value *value, bool can_change) {
  return can_change && value->kind == VALUE_BOOL ? usually(ev->arena, value) : value;
}

static const Value *enum_member(Evaluator *ev, Class *class, Name name) {
  Slot *slot = table_find(class->scope->names, name);
  if (slot->value->kind == VALUE_OBJECT && slot->value->object->class == class) return slot->value;
  const Value *member = bare_instance(ev, class, class->site);
  table_slot(&ev->heap, member->object->attributes, name_of("value"))->value = slot->value;
  return slot->value = member;
}

static const Value *class_attribute(Evaluator *ev, Class *class, Name name, const Node *node) {
  if (name_is(name, "__name__")) return string_value(ev->arena, class->name);
  const Symbol *described = described_member(ev, class, name);
  if (described) return &described->value;
  const Value *member = class_member(ev, class, name, NULL);
  if (member->kind == VALUE_ABSENT && name_is(name, "__new__"))
    return &listed_member(ev->library->object_type, name)->value;
  if (member->kind == VALUE_ABSENT && class->metaclass)
    return bind_member(ev, class_member(ev, class->metaclass, name, NULL), class->metaclass, name,
                       class->ancestors.items[0], node);
  bool is_enum_member = (class->traits & TRAIT_ENUM) && member->kind != VALUE_FUNCTION &&
                        member->kind != VALUE_ABSENT && table_find(class->scope->names, name);
  return is_enum_member ? enum_member(ev, class, name)
                        : bind_member(ev, member, class, name, NULL, node);
}

const Value *type_of(const Evaluator *ev, const Value *value) {
  if (value->kind != VALUE_OBJECT) return UNKNOWN;
  if (value->object->class) return value->object->class->ancestors.items[0];
  if (value->object->type) return value->object->is_model ? &value->object->type->value : UNKNOWN;
  ObjectKind kind = value->object->kind;
  bool is_built_in = kind != OBJECT_INSTANCE && kind != OBJECT_ITERATOR && !value->object->is_model;
  return is_built_in ? &ev->library->container_types[kind]->value : UNKNOWN;
}

// What the object's class, or the library behind it, has under this name. ABSENT if nothing.
static const Value *type_attribute(Evaluator *ev, const Value *value, Name name, const Node *node) {
  Object *object = value->object;
  if (object->class) {
    const Value *member = class_member(ev, object->class, name, NULL);
    if (member->kind != VALUE_ABSENT)
      return as_switch(ev, bind_member(ev, member, object->class, name, value, node),
                       object->is_sample);
  }
  if (name_is(name, "__dict__")) return attribute_view(ev, object, VIEW_ALL);
  if (name_is(name, "__class__")) return type_of(ev, value);
  bool is_model = object->is_model || object->whole;
  const Symbol *method = inherited_method(ev, object->type, object->kind, is_model, name);
  if (!method && value->kind == VALUE_OBJECT && name_starts_with(name, "__"))
    method = listed_member(ev->library->object_type, name);
  if (has_trait(method, TRAIT_VARIABLE))
    return call_library(ev, &(Call){.site = here(ev, node), .symbol = method, .receiver = value});
  if (method) return library_method(ev, method, value);
  return is_model ? model_attribute(ev, object, name) : ABSENT;
}

// A package's model is open to the project, but the package's own code knows what it has set.
static bool is_open_here(const Evaluator *ev, const Object *object) {
  return object->is_opaque &&
         (!object->class || object->class->has_unknown_base || !is_in_package(ev));
}

// A method of a base class may work on layers that only its heirs have.
static const Value *part_from_heir(Evaluator *ev, Object *sample, Name name, const Node *node) {
  if (!sample->is_sample || !ev->mode.is_optional || ev->mode.probe || !node ||
      node->kind != NODE_ATTRIBUTE)
    return ABSENT;
  const Value *part = opaque_value(ev, sample->site);
  table_put(&ev->heap, sample->attributes, name, part);
  return part;
}

static const Value *object_attribute(Evaluator *ev, const Value *value, Name name,
                                     const Node *node) {
  Object *object = value->object;
  if (value->compiled_at && name_is(name, "_orig_mod")) return wrapped_model(ev, value);
  const Value *own = table_get(object->attributes, name);
  const Doubt *doubt = NULL;
  if (!may_be_absent(own, &doubt)) return as_switch(ev, own, ev->mode.is_built && object->is_model);
  const Value *found = type_attribute(ev, value, name, node);
  if (own->kind != VALUE_ABSENT) return replace_absent(ev->arena, own, found);
  if (found->kind == VALUE_ABSENT && object->class) found = ask_getattr(ev, value, name, node);
  if (found->kind == VALUE_ABSENT && is_open_here(ev, object))
    found = opaque_part(ev, object, name);
  return found->kind == VALUE_ABSENT ? part_from_heir(ev, object, name, node) : found;
}

static bool descends_from(const Class *class, const Class *base) {
  array_each (ancestor, &class->ancestors) {
    if ((*ancestor)->kind == VALUE_CLASS && (*ancestor)->class == base) return true;
  }
  return false;
}

static const Value *super_attribute(Evaluator *ev, const Value *super, Name name,
                                    const Node *node) {
  const Value *self = super->receiver;
  const Class *class = self->kind == VALUE_CLASS ? self->class : self->object->class;
  const Value *instance = self->kind == VALUE_CLASS ? NULL : self;
  // To the methods of its metaclass, a class is an instance.
  if (!instance && class->metaclass && !descends_from(class, super->after)) {
    class = class->metaclass;
    instance = self;
  }
  const Value *member = class_member(ev, class, name, super->after);
  const Symbol *fallback = listed_member(ev->library->object_type, name);
  // No class's own __getattribute__ is run when an attribute is read, so neither is a base's.
  if (fallback && (member->kind == VALUE_ABSENT || name_is(name, "__getattribute__")))
    member = &fallback->value;
  return bind_member(ev, member, class, name, instance, node);
}

static const Value *library_attribute(Evaluator *ev, const Value *value, Name name,
                                      const Node *node) {
  if (value->receiver) return UNKNOWN;
  const Symbol *type = value->symbol;
  if (name_is(name, "__name__") && has_trait(type, TRAIT_MODEL))
    return string_value(ev->arena, name_last_part(type->name));
  const Symbol *symbol =
      inherited_method(ev, type, type->entry.kind, has_trait(type, TRAIT_MODEL), name);
  if (!symbol) symbol = library_member(ev->library, type, name);
  const Value *patch = table_get(ev->patches, symbol->name);
  if (patch->kind != VALUE_ABSENT) return when_present(ev->arena, patch);
  if (!has_trait(symbol, TRAIT_VARIABLE)) return &symbol->value;
  return call_library(ev, &(Call){.site = here(ev, node), .symbol = symbol});
}

static const Value *function_attribute(Evaluator *ev, const Value *value, Name name) {
  if (name_is(name, "__name__")) return string_value(ev->arena, value->function->name);
  const Symbol *method = listed_member(ev->library->function_type, name);
  return method ? library_method(ev, method, value) : UNKNOWN;
}

// sys.platform.startswith
const Value *part_of_unknown(Evaluator *ev, const Value *whole) {
  return source_of(whole) > DOUBT_CONFIGURATION ? decided_by(ev->arena, source_of(whole), NULL)
                                                : UNKNOWN;
}

// ABSENT if the attribute is not known to be there.
static const Value *find_attribute(Evaluator *ev, const Value *value, Name name, const Node *node) {
  bool is_module =
      value->kind == VALUE_MODULE || (value->kind == VALUE_LIBRARY && value->symbol->is_module);
  if (is_module && name_is(name, "__dict__")) return namespace_of(ev, value);
  switch (value->kind) {
  case VALUE_MODULE: return module_attribute(ev, value->module, name);
  case VALUE_LIBRARY: return library_attribute(ev, value, name, node);
  case VALUE_CLASS: return class_attribute(ev, value->class, name, node);
  case VALUE_FUNCTION: return function_attribute(ev, value, name);
  case VALUE_SUPER: return super_attribute(ev, value, name, node);
  case VALUE_TENSOR: return tensor_attribute(ev, value, name);
  case VALUE_METHOD: return name_is(name, "__func__") ? value->callable : UNKNOWN;
  case VALUE_UNKNOWN:
  case VALUE_OBJECT:
    return value->object ? object_attribute(ev, value, name, node) : part_of_unknown(ev, value);
  default: return ABSENT;
  }
}

typedef const Value *Reader(Evaluator *ev, const Value *value, Name name, const Node *node);

static const Value *read_each(Evaluator *ev, Reader *read, const Value *choice, Name name,
                              const Node *node) {
  Choice results = {0};
  for (uint32_t i = 0; i < choice->count; i++) {
    Alternative one = choice->alternatives[i];
    if (one.value->kind == VALUE_ABSENT || one.value->kind == VALUE_NONE) continue;
    choice_add(&results, read(ev, one.value, name, node), one.doubt);
  }
  return results.count ? choice_finish(ev->arena, &results) : UNKNOWN;
}

const Value *get_attribute(Evaluator *ev, const Value *value, Name name, const Node *node) {
  if (value->kind == VALUE_CHOICE) return read_each(ev, get_attribute, value, name, node);
  // Running code asks for a device because it may be any.
  if (ev->mode.is_moved && name_is(name, "device") && is_plain(value) &&
      value->kind == VALUE_UNKNOWN)
    return device_value(ev->arena, PLACEMENT_FOLLOWS);
  const Value *found = find_attribute(ev, value, name, node);
  return found->kind == VALUE_ABSENT ? UNKNOWN : found;
}

static const Symbol *method_by_name(Evaluator *ev, const Value *value, Name name) {
  if (value->kind == VALUE_TENSOR) return listed_member(ev->library->tensor_type, name);
  if (is_textual(usual_value(value))) return listed_member(ev->library->string_type, name);
  const Object *object = object_of(value);
  // Of a network that the table stands in for, we know as little as of an unknown value.
  bool is_stand_in =
      object && has_trait(object->type, TRAIT_PARTS) && object->type->entry.stands_in;
  if (value->kind != VALUE_UNKNOWN && !is_stand_in) return NULL;
  const Slot *slot = object ? table_find(object->attributes, name) : NULL;
  if (slot && !is_guess(slot)) return NULL;
  const Symbol *own = object && object->type ? listed_member(object->type, name) : NULL;
  return own ? own : map_get(&ev->library->distinctive, name);
}

const Value *get_method(Evaluator *ev, const Value *value, Name name, const Node *node) {
  if (value->kind == VALUE_CHOICE) return read_each(ev, get_method, value, name, node);
  const Symbol *symbol = method_by_name(ev, value, name);
  if (symbol) return library_method(ev, symbol, value);
  return value->kind == VALUE_TENSOR ? UNKNOWN : get_attribute(ev, value, name, node);
}

static Truth presence_in(const Value *choice, Answer usual) {
  Answer answers[MAX_ALTERNATIVES] = {MAYBE};
  for (uint32_t i = 0; i < choice->count; i++)
    answers[i] = answer_of(choice->alternatives[i].value->kind != VALUE_ABSENT);
  return truth_by_alternative(choice, answers, usual);
}

// A wrapper passes no name on to the model inside it.
static bool is_hidden_by_wrapper(const Value *value, Name name) {
  return is_wrapper(value) && !value->object->class &&
         !is_given_by_torch(value->object->wrapping, name);
}

// For a name that neither the object nor its class is seen to have.
static Truth may_have_unseen(Evaluator *ev, const Value *value, Name name) {
  const Object *object = value->object;
  if (is_hidden_by_wrapper(value, name)) return (Truth){NO, NO};
  if (is_open_here(ev, object) || !object->class || own_method(ev, value, "__getattr__"))
    return (Truth){MAYBE, MAYBE};
  // The names that we lose track of in a package's model are those of its layers.
  if (object->attributes->is_inexact)
    return (Truth){MAYBE, is_in_package(ev) && object->is_model ? NO : MAYBE};
  return (Truth){object->is_sample || object->is_model ? MAYBE : NO, NO};
}

static Truth object_has(Evaluator *ev, const Value *value, Name name) {
  const Object *object = value->object;
  if (value->kind == VALUE_OBJECT && name_is(name, "__dict__") && !object->type)
    return object->class ? (Truth){MAYBE, YES} : (Truth){NO, NO};
  const Slot *slot = table_find(object->attributes, name);
  const Doubt *doubt = NULL;
  if (slot && is_guess(slot)) return (Truth){MAYBE, slot->value->usual ? YES : MAYBE};
  if (slot && !may_be_absent(slot->value, &doubt)) return (Truth){YES, YES};
  if (object->class && class_member(ev, object->class, name, NULL)->kind != VALUE_ABSENT)
    return (Truth){YES, YES};
  if (slot && slot->value->kind != VALUE_ABSENT) return presence_in(slot->value, doubt ? NO : YES);
  if (value->kind == VALUE_OBJECT && object->is_model && !object->class &&
      listed_member(ev->library->module_type, name))
    return (Truth){MAYBE, YES};
  if (object->is_model && model_attribute(ev, value->object, name)->kind != VALUE_ABSENT)
    return (Truth){MAYBE, YES};
  return may_have_unseen(ev, value, name);
}

Truth has_attribute(Evaluator *ev, const Value *value, Name name) {
  if (object_of(value)) return object_has(ev, value, name);
  if (value->kind == VALUE_LIBRARY) {
    const Symbol *symbol = listed_member(value->symbol, name);
    Answer answer = symbol ? answer_of(torch_has(ev, symbol)) : MAYBE;
    return (Truth){symbol && symbol->since ? answer : MAYBE, answer};
  }
  if (value->kind != VALUE_MODULE && value->kind != VALUE_CLASS) return (Truth){MAYBE, MAYBE};
  bool is_there = find_attribute(ev, value, name, NULL)->kind != VALUE_ABSENT;
  return is_there ? (Truth){YES, YES} : (Truth){MAYBE, NO};
}
