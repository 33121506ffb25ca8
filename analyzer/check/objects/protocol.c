// The copy and pickle protocols. A class's own __getstate__ or __reduce__ is run, and its result is
// walked in the object's place. The methods that are faults in themselves are found by trying them.

#include "check/inspection.h"

static Site definition_of(const Class *class, const char *name, Evaluator *ev) {
  array_each (ancestor, &class->ancestors) {
    if ((*ancestor)->kind != VALUE_CLASS) continue;
    const Scope *scope = (*ancestor)->class->scope;
    const Binder *binder = body_binders(scope->body, name_of(name));
    if (binder) return (Site){scope->module, lower_piece(ev, scope->module, binder->piece)};
  }
  return (Site){0};
}

static void blame_method(Inspection *in, const Path *path, const char *method, Check check,
                         Operations operations, Hits *hits) {
  Evaluator *ev = &in->ev;
  const Class *class = path->value->object->class;
  Site site = definition_of(class, method, ev);
  array_each (pattern, &ev->library->index->by_check[check]) {
    Operations breaks = (*pattern)->breaks & operations;
    if (!breaks || !site.node || !node_has_shape(site.node, (*pattern)->shape)) continue;
    Mark mark = {*pattern, site, class->name, .is_on_layer = true};
    array_push(ev->arena, hits, (Hit){mark, path, breaks, NULL});
  }
}

// Runs a method to see its result. NULL if it changed something that we cannot see.
static const Value *result_of(Evaluator *ev, Probe *probe, const Value *method,
                              const Value *argument) {
  Mode outer = ev->mode;
  ev->mode.probe = probe;
  const Value *result = call_with(ev, method, here(ev, NULL), argument, NULL, NULL);
  ev->mode = outer;
  return probe->wrote_blindly ? NULL : result;
}

// What the lookup runs into. Nothing counts behind a test that may end it by raising.
static Probe look_up(Evaluator *ev, const Value *instance, const char *name) {
  Probe probe = {0};
  Trial trial = probe_begin(ev, &probe);
  get_attribute(ev, instance, name_of(name), NULL);
  trial_end(ev, &trial);
  return probe.dropped_arm ? (Probe){0} : probe;
}

// deepcopy asks the object for __deepcopy__, and both ask an empty one for __setstate__.
static void check_getattr(Inspection *in, const Path *path, Operations operations, Hits *hits) {
  Evaluator *ev = &in->ev;
  const Object *object = path->value->object;
  Class *class = object->class;
  if (object->is_model || class->has_unknown_base) return;
  if (class_member(ev, class, name_of("__getattr__"), NULL)->kind == VALUE_ABSENT) return;
  if (own_method(ev, path->value, "__reduce__") || own_method(ev, path->value, "__reduce_ex__"))
    return;

  if (!own_method(ev, path->value, "__deepcopy__") &&
      look_up(ev, path->value, "__deepcopy__").misses_key)
    blame_method(in, path, "__getattr__", CHECK_KEY_ERROR_GETATTR, operations, hits);
  // Without any state there is nothing to set.
  if (!object->attributes->slots.count || own_method(ev, path->value, "__setstate__")) return;

  Probe empty = look_up(ev, bare_instance(ev, class, object->site), "__setstate__");
  if (empty.is_endless)
    blame_method(in, path, "__getattr__", CHECK_ENDLESS_GETATTR, operations, hits);
  else if (empty.misses_key)
    blame_method(in, path, "__getattr__", CHECK_KEY_ERROR_SETSTATE, operations, hits);
}

static bool find_allocation(void *context, const Node *node) {
  *(bool *)context |= node->kind == NODE_ATTRIBUTE && name_is(node->name, "__new__");
  return true;
}

// A copy starts from `CLASS.__new__(CLASS)`, unless the class or its library says what to pass.
static bool needs_new_arguments(Evaluator *ev, const Value *instance) {
  const Class *class = instance->object->class;
  const Value *allocator = own_method(ev, instance, "__new__");
  if (!allocator || class->has_unknown_base || class->kind != OBJECT_INSTANCE ||
      (class->traits & TRAIT_ENUM) || own_method(ev, instance, "__getnewargs__") ||
      own_method(ev, instance, "__getnewargs_ex__"))
    return false;
  const FunctionSyntax *syntax = function_syntax(ev, allocator->callable->function);
  const Parameter *second =
      syntax && syntax->parameters.count > 1 ? syntax->parameters.items + 1 : NULL;
  if (!second || second->kind > PARAMETER_PLAIN || second->default_value) return false;
  // One that only hands out other objects has no instance to copy.
  bool allocates = false;
  node_walk(syntax->body, find_allocation, &allocates);
  return allocates;
}

// The attributes that are among the `copied` values, as a dict.
static const Value *attributes_among(Evaluator *ev, const Object *object, const Values *copied) {
  const Value *state = new_container(ev, OBJECT_DICT, NULL);
  ev->heap.work += (uint64_t)object->attributes->slots.count * copied->count / 8;
  array_each (slot, &object->attributes->slots) {
    array_each (value, copied) {
      if (*value == (*slot)->value && (*slot)->name.length)
        table_put(&ev->heap, state->object->items, (*slot)->name, *value);
    }
  }
  return state;
}

// deepcopy leaves alone what the memo has an entry for.
static bool has_stand_ins(const Object *memo, const Value *copy) {
  array_each (slot, &memo->items->slots) {
    if (!same_value((*slot)->value, copy)) return true;
  }
  return false;
}

// A __deepcopy__ fails on the attributes that it hands to deepcopy in turn.
static Protocol follow_own_copy(Inspection *in, const Path *path, const Value *method, Hits *hits) {
  Evaluator *ev = &in->ev;
  Probe probe = {0};
  const Value *memo = new_container(ev, OBJECT_DICT, NULL);
  const Value *copy = result_of(ev, &probe, method, memo);
  const Object *object = path->value->object;
  if (copy && object->is_model && object->class && share_weights(ev, path->value, copy))
    blame_method(in, path, "__deepcopy__", CHECK_SHALLOW_COPY, OPERATION_ALIAS, hits);
  if (!copy || !probe.deep_copied.count || has_stand_ins(memo->object, copy))
    return (Protocol){.is_hidden = true};
  return (Protocol){.state = attributes_among(ev, object, &probe.deep_copied), .is_whole = true};
}

const Table *rebuilt_attributes(Evaluator *ev, const Value *instance) {
  if (!own_method(ev, instance, "__setstate__")) return NULL;
  const Value *empty = bare_instance(ev, instance->object->class, instance->object->site);
  const Value *method = own_method(ev, empty, "__setstate__");
  result_of(ev, &(Probe){0}, method, UNKNOWN);

  return empty->object->attributes;
}

static bool replaces_model_tables(const Value *state) {
  const Object *dict = object_of(likeliest(state));
  const char *tables = MODEL_TABLES;
  for (Name name; dict && next_word(&tables, &name);)
    if (table_find(dict->items, name)) return true;
  return false;
}

Protocol follow_protocol(Inspection *in, const Path *path, Operations operations, Hits *hits) {
  Evaluator *ev = &in->ev;
  const Value *instance = path->value;
  const Value *own_copy = operations & OPERATION_DEEPCOPY ? copy_method(ev, instance) : NULL;
  if (own_copy) return follow_own_copy(in, path, own_copy, hits);
  if (!instance->object->class) return (Protocol){0};
  check_getattr(in, path, operations, hits);
  const Value *reduce = own_method(ev, instance, "__reduce_ex__");
  if (!reduce) reduce = own_method(ev, instance, "__reduce__");
  if (!reduce && needs_new_arguments(ev, instance))
    blame_method(in, path, "__new__", CHECK_NEW_ARGUMENTS, operations, hits);
  const Value *method = reduce ? reduce : own_method(ev, instance, "__getstate__");
  Protocol protocol = {.names_class = !reduce};
  if (!method) return protocol;
  protocol.state = result_of(ev, &(Probe){0}, method, reduce ? UNKNOWN : NULL);
  protocol.is_hidden = !protocol.state || replaces_model_tables(protocol.state);
  return protocol;
}
