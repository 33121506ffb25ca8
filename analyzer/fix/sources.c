// Walks backwards by syntax alone. Each expression is visited once, so cycles end.

#include "fix/sources.h"

#include "fix/cures.h"

enum { MAX_NESTED_SEARCHES = 6 };

bool is_constant(const Spot *spot) {
  return spot && spot->node->kind >= NODE_NONE && spot->node->kind <= NODE_FSTRING;
}

bool is_literal(const Spot *spot) {
  return is_constant(spot) ||
         (spot && spot->node->kind >= NODE_TUPLE && spot->node->kind <= NODE_COMPREHENSION);
}

bool has_decorator(const Spot *function, const char *names) {
  array_each (decorator, &function->node->function->decorators)
    if (name_in_list(name_last_part(imported_name_of(spot_below(function, *decorator))), names))
      return true;
  return false;
}

static bool is_method(const Spot *function) {
  return spot_is(function, NODE_FUNCTION) && spot_is(function->parent, NODE_CLASS);
}

Name library_callee_of(const Spot *call) {
  Name name = called_name_of(call);
  if (!name.length || definition_of(spot_child(call, 0))) return (Name){0};
  Name top = import_variable(&(Import){.module = name});
  const File *file = call->file;
  return project_import(file->round->project, file->module, 0, top) ? (Name){0} : name;
}

Uses mentions_of(const Spot *definition) {
  Name name = variable_named_by(definition->node);
  if (is_method(definition)) {
    AttributeUses uses = class_attribute_uses(definition->parent, name, REACH_ANY);
    array_each (use, &uses.outside) array_push(arena_of(definition), &uses.reads, *use);
    return (Uses){uses.reads, uses.is_partial};
  }
  if (spot_is(scope_owning(definition, name), NODE_FUNCTION))
    return (Uses){variable_at(definition, name).reads};
  Uses all = references_to(definition);
  Uses uses = {.is_partial = all.is_partial};
  array_each (spot, &all.spots) {
    const Spot *meant = definition_of(*spot);
    bool is_local = spot_is(*spot, NODE_NAME) && scope_owning(*spot, (*spot)->node->name) &&
                    !imported_name_of(*spot).length;
    if (meant ? meant->node == definition->node : !is_local)
      array_push(arena_of(definition), &uses.spots, *spot);
  }
  return uses;
}

static void add_callee(Callees *callees, const Spot *function, bool through_class) {
  bool is_bound = is_method(function) && !has_decorator(function, "staticmethod") &&
                  (!through_class || has_decorator(function, "classmethod"));
  array_push(arena_of(function), &callees->found, (Callee){function, is_bound});
}

// The method that the class or its nearest base defines. `super()` starts above the class.
static bool add_inherited(Callees *callees, const Spot *class, Name name, bool starts_above) {
  const Family *family = family_of(class);
  for (uint32_t i = starts_above; i < family->ancestors; i++) {
    const Spot *method = method_named(family->classes.items[i], name);
    if (!method) continue;
    add_callee(callees, method, false);
    return true;
  }
  return false;
}

// `self.step(...)`, `super().step(...)`, or `other.step(...)`, which may be any method `step`.
static bool add_methods(Callees *callees, const Spot *callee) {
  const Spot *object = spot_child(callee, 0);
  const Spot *class = spot_enclosing(callee, NODE_CLASS);
  Name name = callee->node->name;
  if (class && name_is(called_name_of(object), "super"))
    return add_inherited(callees, class, name, true);
  if (imported_name_of(callee).length) return false;
  Spots methods = {0};
  if (!class_of_attribute(callee))
    methods = methods_named(callee->file->round, name);
  else
    array_each (each, &family_of(class_of_attribute(callee))->classes)
      if (method_named(*each, name))
        array_push(arena_of(callee), &methods, method_named(*each, name));
  array_each (method, &methods) add_callee(callees, *method, false);
  return methods.count;
}

static bool add_callable(Callees *callees, const Spot *source, bool through_class) {
  if (spot_is(source, NODE_FUNCTION) || spot_is(source, NODE_LAMBDA)) {
    add_callee(callees, source, through_class);
    return true;
  }
  if (spot_is(source, NODE_CLASS)) return add_inherited(callees, source, name_of("__init__"), 0);
  const Spot *class = spot_is(source, NODE_CALL) ? definition_of(spot_child(source, 0)) : NULL;
  if (!spot_is(class, NODE_CLASS)) return spot_is(source, NODE_NONE);
  return add_inherited(callees, class, name_of("__call__"), false) ||
         add_inherited(callees, class, name_of("forward"), false);
}

Callees callees_of(const Spot *callee) {
  Callees callees = {0};
  const Spot *owner = spot_is(callee, NODE_ATTRIBUTE) ? definition_of(spot_child(callee, 0)) : NULL;
  if (spot_is(owner, NODE_CLASS) && method_named(owner, callee->node->name)) {
    add_callee(&callees, method_named(owner, callee->node->name), true);
    return callees;
  }
  bool is_defined = !class_of_attribute(callee) && definition_of(callee);
  if (spot_is(callee, NODE_ATTRIBUTE) && !is_defined && add_methods(&callees, callee))
    return callees;
  Spots sources = sources_of(callee);
  array_each (source, &sources) callees.has_others |= !add_callable(&callees, *source, false);
  callees.has_others |= !callees.found.count;
  return callees;
}

typedef struct {
  Spots pending;
  IdMap seen;
} SourceSearch;

static void look_at(SourceSearch *search, const Spot *value) {
  if (!value || id_map_get(&search->seen, id_of(value->node))) return;
  id_map_put(arena_of(value), &search->seen, id_of(value->node), value);
  array_push(arena_of(value), &search->pending, value);
}

// These return whether they have found all that the value may be.

static bool look_at_stores(SourceSearch *search, const Spots *stores) {
  bool is_complete = true;
  array_each (store, stores) {
    if ((*store)->node->kind == NODE_FUNCTION || (*store)->node->kind == NODE_CLASS)
      look_at(search, *store);
    else if (spot_is((*store)->parent, NODE_AUGMENTED))
      look_at(search, (*store)->parent);
    else if (value_of(*store))
      look_at(search, value_of(*store));
    else
      is_complete = false;
  }
  return is_complete;
}

static bool look_at_arguments(SourceSearch *search, const Spot *function,
                              const Parameter *parameter) {
  if (parameter->kind >= PARAMETER_REST) return false;
  look_at(search, spot_below(function, parameter->default_value));
  if (spot_is(function, NODE_LAMBDA)) return false;
  bool is_constructor = is_method(function) && name_is(function->node->function->name, "__init__");
  Uses mentions = mentions_of(is_constructor ? function->parent : function);
  bool is_complete = !mentions.is_partial && (mentions.spots.count || parameter->default_value) &&
                     !name_in_list(function->node->function->name, "forward __call__");
  uint32_t position = (uint32_t)(parameter - function->node->function->parameters.items) +
                      (!is_method(function) || has_decorator(function, "staticmethod"));
  const char *keyword = name_text(arena_of(function), parameter->name);
  array_each (mention, &mentions.spots) {
    const Spot *call = spot_called(*mention);
    is_complete &= call && !has_starred_argument(call->node);
    for (uint32_t i = 1; call && i < call->node->count; i++) {
      const Spot *argument = spot_child(call, i);
      if (!spot_is(argument, NODE_KEYWORD) && i == position) look_at(search, argument);
      if (spot_is(argument, NODE_KEYWORD) && name_is(argument->node->name, keyword))
        look_at(search, spot_child(argument, 0));
    }
  }
  return is_complete;
}

static bool look_at_variable(SourceSearch *search, const Spot *name) {
  if (method_of_self(name)) return false;
  Variable variable = variable_at(name, name->node->name);
  const Spot *scope = scope_owning(name, name->node->name);
  bool is_complete = look_at_stores(search, &variable.bindings);
  if (variable.parameter)
    return look_at_arguments(search, scope, variable.parameter) && is_complete;
  return is_complete && variable.bindings.count;
}

static bool look_at_results(SourceSearch *search, const Spot *call) {
  const Spot *callee = spot_child(call, 0);
  if (makes_layer(call) || spot_is(definition_of(callee), NODE_CLASS) ||
      (spot_is(callee, NODE_ATTRIBUTE) && !class_of_attribute(callee) && !definition_of(callee)))
    return false;
  Callees callees = callees_of(callee);
  array_each (each, &callees.found) {
    const FunctionSyntax *syntax = each->function->node->function;
    if (syntax->is_generator || name_is(syntax->name, "__init__")) return false;
    Spots results = returned_values(each->function);
    array_each (result, &results) look_at(search, *result);
    callees.has_others |= !results.count || has_decorator(each->function, "cache lru_cache");
  }
  return !callees.has_others;
}

static bool look_behind(SourceSearch *search, const Spot *value) {
  const Spot *definition = definition_of(value);
  if (definition) {
    look_at(search, definition);
    return definition->node != value->node;
  }
  switch (value->node->kind) {
  case NODE_NAME: return look_at_variable(search, value);
  case NODE_CALL: return look_at_results(search, value);
  case NODE_OR:
  case NODE_CONDITIONAL:
    look_at(search, spot_child(value, value->node->count - 2));
    look_at(search, spot_child(value, value->node->count - 1));
    return true;
  default: break;
  }
  if (!class_of_attribute(value)) return false;
  AttributeUses uses = attribute_uses(value, REACH_ASSIGN);
  array_each (use, &uses.outside)
    if (spot_is_target(*use)) array_push(arena_of(value), &uses.stores, *use);
  return look_at_stores(search, &uses.stores) && uses.stores.count && !uses.is_partial &&
         !uses.is_in_class;
}

Spots sources_of(const Spot *value) {
  Round *round = value->file->round;
  SourceSearch search = {0};
  Spots sources = {0};
  bool goes_on = round->nested_searches++ < MAX_NESTED_SEARCHES;
  look_at(&search, value);
  for (uint32_t i = 0; i < search.pending.count; i++) {
    const Spot *next = search.pending.items[i];
    // A call that is met again while its own callee is sought stands for itself.
    bool is_open = id_map_get(&round->open_searches, id_of(next->node));
    id_map_put(round->arena, &round->open_searches, id_of(next->node), next);
    if (is_open || !goes_on || !may_look(round) || !look_behind(&search, next))
      array_push(round->arena, &sources, next);
    if (!is_open) id_map_put(round->arena, &round->open_searches, id_of(next->node), NULL);
  }
  round->nested_searches--;
  return sources;
}

bool all_sources(const Spot *value, bool test(const Spot *source)) {
  Spots sources = sources_of(value);
  array_each (source, &sources)
    if (!test(*source)) return false;
  return true;
}

bool any_source(const Spot *value, bool test(const Spot *source)) {
  Spots sources = sources_of(value);
  array_each (source, &sources)
    if (test(*source)) return true;
  return false;
}
