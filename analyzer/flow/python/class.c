// Classes: their ancestors and their members.

#include "flow/evaluator.h"

enum {
  INHERITED_TRAITS = TRAIT_MODEL | TRAIT_WEIGHTS | TRAIT_PARTS | TRAIT_DATASET | TRAIT_RECORD |
                     TRAIT_ENUM | TRAIT_LIGHTNING | TRAIT_ABSTRACT
};

// Keeping each ancestor's last appearance gives Python's order for all but contrived hierarchies.
static void add_ancestor(Evaluator *ev, Class *class, const Value *ancestor, bool may_repeat) {
  uint32_t kept = class->ancestors.count;
  if (may_repeat) {
    kept = 0;
    ev->heap.work += class->ancestors.count;
    array_each (other, &class->ancestors) {
      if (!same_value(*other, ancestor)) class->ancestors.items[kept++] = *other;
    }
  }
  class->ancestors.count = kept;
  array_push(ev->arena, &class->ancestors, ancestor);
}

static void inherit_from_library(Evaluator *ev, Class *class, const Value *base) {
  const LibraryEntry *entry = &base->symbol->entry;
  class->traits |= entry->traits & INHERITED_TRAITS;
  if (!class->kind) class->kind = entry->kind;
  bool is_understood = entry->kind || base->symbol == ev->library->module_type ||
                       has_trait(base->symbol, TRAIT_EMPTY_BASE);
  class->has_unknown_base |= !is_understood;
  add_ancestor(ev, class, base, true);
}

// The heir of a single class puts itself in front of that one's list, so that a long line of them
// does not copy it again and again.
static void share_ancestors(Evaluator *ev, Class *class, Class *base) {
  uint32_t count = base->ancestors.count;
  const Value **items = base->ancestors.items;
  ev->heap.work += count; // which also keeps the lists short enough to search
  class->room = base->room;
  base->room = 0;
  if (!class->room) {
    class->room = count;
    items = arena_new_array(ev->arena, const Value *, (size_t)2 * count) + count;
    memcpy((void *)items, (const void *)base->ancestors.items, count * sizeof(Value *));
  }
  class->room--;
  items[-1] = class->ancestors.items[0];
  class->ancestors = (Values){items - 1, count + 1, count + 1};
}

static void copy_ancestors(Evaluator *ev, Class *class, const Class *base) {
  bool is_first = class->ancestors.count == 1;
  ev->heap.work += base->ancestors.count;
  array_each (ancestor, &base->ancestors) add_ancestor(ev, class, *ancestor, !is_first);
}

static void inherit(Evaluator *ev, Class *class, const Value *base, bool is_only_base) {
  // Past a limit, all the heirs that wait for this class would still copy their ancestors.
  base = ev->cut_short ? UNKNOWN : likeliest(base);
  if (base->kind == VALUE_LIBRARY) {
    const Value *source = package_source(ev, base->symbol);
    if (source && source->kind == VALUE_CLASS) base = source;
    if (!source && has_trait(base->symbol, TRAIT_MODEL)) note_unread_package(ev, base->symbol);
  }
  if (base->kind == VALUE_LIBRARY) {
    inherit_from_library(ev, class, base);
  } else if (base->kind == VALUE_CLASS) {
    class->traits |= base->class->traits;
    class->has_unknown_base |= base->class->has_unknown_base;
    class->is_record |= base->class->is_record;
    if (!class->metaclass) class->metaclass = base->class->metaclass;
    if (!class->kind) class->kind = base->class->kind;
    if (is_only_base)
      share_ancestors(ev, class, base->class);
    else
      copy_ancestors(ev, class, base->class);
  } else {
    class->has_unknown_base = true;
  }
}

static bool is_configured_model(Evaluator *ev, const Class *class) {
  array_each (listed, &ev->library->model_classes) {
    Name dotted = name_of(*listed);
    Name package = name_parent(dotted);
    if (name_equals(name_last_part(dotted), class->name) &&
        name_starts_with(class->site.module->name, name_text(ev->arena, package)))
      return true;
  }
  return false;
}

Value *make_class(Evaluator *ev, Name name, const Values *bases, Site site) {
  static const Body no_body;
  Value *value = value_new(ev->arena, VALUE_CLASS);
  Class *class = value->class = arena_new(ev->arena, Class);
  class->name = name;
  class->site = site;
  class->scope = scope_new(ev, SCOPE_CLASS, ev->frame->scope);
  class->scope->body = &no_body;
  class->scope->class = class;
  array_push(ev->arena, &class->ancestors, value);
  array_each (base, bases) inherit(ev, class, *base, bases->count == 1);
  if (is_configured_model(ev, class)) class->traits |= TRAIT_MODEL;
  class->is_record |= (class->traits & TRAIT_RECORD) != 0;
  return value;
}

const Value *class_from_call(Evaluator *ev, const Call *call, const Values *bases) {
  const Value *name = call->arguments.count ? call->arguments.items[0].value : UNKNOWN;
  Value *value = make_class(ev, text_of(ev, name), bases, call->site);
  const Body *globals = &unit_of(ev, call->site.module)->body;
  value->class->is_unfindable = name->kind == VALUE_STRING && !body_binders(globals, name->text);
  const Value *marked = apply_origins(ev, call->site.node, value);
  value->class->ancestors.items[0] = marked;
  return marked;
}

// What the rules say of the listed name holds for the package's class, and so do its listed
// methods.
static void adopt_twin(Evaluator *ev, Class *class, const Symbol *twin) {
  class->twin = twin;
  class->traits |= twin->entry.traits & INHERITED_TRAITS;
  class->room = 0;
  array_push(ev->arena, &class->ancestors, &twin->value);
}

static bool is_defined_locally(const Scope *scope, Name name) {
  if (scope->kind == SCOPE_CLASS) return scope->class->is_local;
  return scope->kind == SCOPE_FUNCTION && !map_get(&scope->outer_names, name);
}

// class NAME(BASES): BODY
const Value *define_class(Evaluator *ev, const Node *node, const Value **final) {
  const ClassSyntax *syntax = node->class_syntax;
  const Symbol *twin =
      is_in_package(ev) ? listed_twin(ev, ev->frame->scope->module, syntax->name) : NULL;
  if (twin && is_described(twin)) return final ? *final = &twin->value : &twin->value;
  const Value *metaclass = UNKNOWN;
  Values bases = {0};
  array_each (base, &syntax->bases) {
    if ((*base)->kind == NODE_KEYWORD && name_is((*base)->name, "metaclass"))
      metaclass = evaluate_operand(ev, (*base)->children[0]);
    if ((*base)->kind == NODE_KEYWORD) continue;
    // Generic[T] derives from Generic.
    const Value *value =
        evaluate_operand(ev, (*base)->kind == NODE_SUBSCRIPT ? (*base)->children[0] : *base);
    array_push(ev->arena, &bases, value);
  }
  Value *value = make_class(ev, syntax->name, &bases, here(ev, node));
  Class *class = value->class;
  if (metaclass->kind == VALUE_CLASS) class->metaclass = metaclass->class;
  if (twin) adopt_twin(ev, class, twin);
  if (syntax->body) class->scope->body = syntax->body;
  class->is_local = is_defined_locally(ev->frame->scope, syntax->name);
  // Members that are read later would see local variables that have changed since.
  array_each (piece, &class->scope->body->pieces) {
    if (class->is_local && piece->kind == PIECE_STATEMENT) run_piece(ev, class->scope, piece);
  }
  array_each (decorator, &syntax->decorators)
    class->is_record |= has_trait(decorator_symbol(ev, *decorator), TRAIT_RECORD);
  const Value *marked = apply_origins(ev, node, value);
  class->ancestors.items[0] = marked;
  if (final) *final = decorated_class(ev, node, built_by_metaclass(ev, marked, &bases));
  return marked;
}

// A library class is known by the methods of its family, as nn.Conv2d is by those of nn.Module.
const Symbol *inherited_method(const Evaluator *ev, const Symbol *type, ObjectKind kind,
                               bool is_model, Name name) {
  const Library *library = ev->library;
  const Symbol *method = type ? listed_member(type, name) : NULL;
  if (!method && type && type->family) method = listed_member(type->family, name);
  if (!method && is_model) method = listed_member(library->module_type, name);
  if (!method && kind != OBJECT_INSTANCE)
    method = listed_member(library->container_types[kind], name);
  return method;
}

static const Value *own_member(Evaluator *ev, const Value *ancestor, Name name) {
  if (ancestor->kind == VALUE_CLASS) {
    const Symbol *listed =
        ancestor->class->twin ? listed_member(ancestor->class->twin, name) : NULL;
    if (listed && !listed->entry.stands_in) return &listed->value;
    Scope *scope = ancestor->class->scope;
    uint64_t names = scope->names->name_bits | scope->body->binders.key_bits;
    return names & name_bit(name) ? scope_get(ev, scope, name) : ABSENT;
  }
  const Symbol *type = ancestor->symbol;
  const Symbol *method =
      inherited_method(ev, type, type->entry.kind, has_trait(type, TRAIT_MODEL), name);
  return method && torch_has(ev, method) ? &method->value : ABSENT;
}

const Value *class_member(Evaluator *ev, const Class *class, Name name, const Class *after) {
  array_each (ancestor, &class->ancestors) {
    ev->heap.work++;
    if (after) {
      if ((*ancestor)->kind == VALUE_CLASS && (*ancestor)->class == after) after = NULL;
      continue;
    }
    const Value *member = own_member(ev, *ancestor, name);
    if (member->kind != VALUE_ABSENT) return member;
  }
  return ABSENT;
}

static bool may_define(const Class *class, Name name) {
  array_each (ancestor, &class->ancestors) {
    const Scope *scope = (*ancestor)->kind == VALUE_CLASS ? (*ancestor)->class->scope : NULL;
    if (scope && (body_binders(scope->body, name) || table_find(scope->names, name))) return true;
  }
  return false;
}

// The library is asked last, since its answer may depend on the version, which costs a second run.
const Value *own_method(Evaluator *ev, const Value *instance, const char *name) {
  if (instance->kind != VALUE_OBJECT || !instance->object->class) return NULL;
  Name wanted = name_of(name);
  if (!may_define(instance->object->class, wanted)) return NULL;
  const Value *member = class_member(ev, instance->object->class, wanted, NULL);
  return member->kind == VALUE_FUNCTION ? bound_method(ev, member, instance) : NULL;
}

const Value *special_method(Evaluator *ev, const Value *instance, const char *name) {
  const Object *object = object_of(instance);
  if (!object) return NULL;
  if (!object->type) return own_method(ev, instance, name);
  const Symbol *method = inherited_method(ev, object->type, OBJECT_INSTANCE, false, name_of(name));
  return method ? library_method(ev, method, instance) : NULL;
}

const Value *bare_instance(Evaluator *ev, Class *class, Site site) {
  Object *object = object_new(&ev->heap, class->kind, site);
  object->class = class;
  SET_FACT(&ev->heap, object, is_model, (class->traits & TRAIT_MODEL) != 0);
  ev->deeds += object->is_model && !ev->mode.importing;
  object->is_opaque = class->has_unknown_base;
  object->is_global = ev->mode.importing;
  return object_value(ev->arena, object);
}
