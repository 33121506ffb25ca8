// A scope is indexed once a round: each name in it, with all the places where it stands.

#include "fix/scope.h"

#include "fix/search.h"

typedef struct {
  Spots spots; // in inner scopes too
  bool is_bound, is_global, is_nonlocal;
} Occurrences;

static bool is_function(const Spot *spot) {
  return spot_is(spot, NODE_FUNCTION) || spot_is(spot, NODE_LAMBDA);
}

static bool is_among(const Nodes *nodes, const Node *node) {
  array_each (each, nodes)
    if (*each == node) return true;
  return false;
}

// Defaults, decorators, bases and a comprehension's first iterable are evaluated outside.
static bool is_inside_scope(const Spot *part, const Spot *spot) {
  const Node *owner = part->parent->node;
  if (is_function(part->parent)) return owner->function->body == part->node;
  if (owner->kind == NODE_CLASS)
    return !is_among(&owner->class_syntax->bases, part->node) &&
           !is_among(&owner->class_syntax->decorators, part->node);
  if (owner->kind != NODE_COMPREHENSION || spot_is_child(spot, NODE_WALRUS, 0)) return false;
  return !spot_is_child(part, NODE_COMPREHENSION, 1) || part->node->kind != NODE_FOR_CLAUSE ||
         !span_holds(part->node->children[1]->span, spot->node->span);
}

const Spot *scope_around(const Spot *spot) {
  for (const Spot *part = spot; part->parent; part = part->parent)
    if (is_inside_scope(part, spot)) return part->parent;
  return NULL;
}

Name import_variable(const Import *import) {
  if (import->alias.length) return import->alias;
  if (import->member.length) return import->member;
  Name top = import->module;
  while (name_parent(top).length) top = name_parent(top);
  return top;
}

Name import_value(const Import *import, Arena *arena) {
  if (import->level) return (Name){0};
  if (import->member.length) return name_join(arena, import->module, import->member);
  return import->alias.length ? import->module : import_variable(import);
}

Name variable_named_by(const Node *node) {
  switch (node->kind) {
  case NODE_NAME: return node->name;
  case NODE_FUNCTION: return node->function->name;
  case NODE_CLASS: return node->class_syntax->name;
  case NODE_IMPORTED: return import_variable(node->import);
  default: return (Name){0};
  }
}

static bool binds(const Spot *spot) { return !spot_is(spot, NODE_NAME) || spot_is_target(spot); }

static void index_spot(Map *index, const Spot *scope, const Spot *spot) {
  Name name = variable_named_by(spot->node);
  if (!name.length || spot == scope) return;
  Occurrences *found = map_get(index, name);
  if (!found) {
    found = arena_new(arena_of(spot), Occurrences);
    map_put(arena_of(spot), index, name, found);
  }
  array_push(arena_of(spot), &found->spots, spot);
  if (scope_around(spot) != scope) return;
  found->is_bound |= binds(spot);
  found->is_global |= spot_is(spot->parent, NODE_GLOBAL);
  found->is_nonlocal |= spot_is(spot->parent, NODE_NONLOCAL);
}

static Occurrences occurrences_in(const Spot *scope, Name name) {
  Round *round = scope->file->round;
  Map *index = id_map_get(&round->scopes, id_of(scope->node));
  if (!index) {
    index = arena_new(round->arena, Map);
    id_map_put(round->arena, &round->scopes, id_of(scope->node), index);
    Spots spots = spots_within(scope);
    array_each (spot, &spots) index_spot(index, scope, *spot);
  }
  const Occurrences *found = map_get(index, name);
  return found ? *found : (Occurrences){0};
}

static const Parameter *parameter_named(const Spot *scope, Name name) {
  if (!is_function(scope)) return NULL;
  array_each (parameter, &scope->node->function->parameters)
    if (name_equals(parameter->name, name)) return parameter;
  return NULL;
}

const Spot *scope_owning(const Spot *spot, Name name) {
  const Spot *scope = scope_around(spot);
  if (spot_is(scope, NODE_CLASS) && body_binders(scope->node->class_syntax->body, name))
    return scope;
  for (; scope; scope = scope_around(scope)) {
    if (spot_is(scope, NODE_CLASS)) continue;
    if (parameter_named(scope, name)) return scope;
    Occurrences found = occurrences_in(scope, name);
    if (found.is_global) return NULL;
    if (found.is_bound && !found.is_nonlocal) return scope;
  }
  return NULL;
}

static Variable find_variable(const Spot *scope, Name name) {
  Variable variable = {parameter_named(scope, name)};
  Occurrences found = occurrences_in(scope, name);
  array_each (spot, &found.spots) {
    const Spot *owner = scope_owning(*spot, name);
    if (!owner || owner->node != scope->node) continue;
    Spots *list = binds(*spot) ? &variable.bindings : &variable.reads;
    array_push(arena_of(scope), list, *spot);
  }
  return variable;
}

Variable scope_variable(const Spot *scope, Name name) {
  Arena *arena = arena_of(scope);
  Map *known = id_map_get(&scope->file->locals, id_of(scope->node));
  if (!known) {
    known = arena_new(arena, Map);
    id_map_put(arena, &scope->file->locals, id_of(scope->node), known);
  }
  const Variable *kept = map_get(known, name);
  if (kept) return *kept;
  Variable variable = find_variable(scope, name);
  map_put(arena, known, name, arena_copy(arena, &variable, sizeof variable));
  return variable;
}

static Variable global_variable(File *file, Name name) {
  Arena *arena = file->round->arena;
  Variable *variable = map_get(&file->globals, name);
  if (variable) return *variable;
  variable = arena_new(arena, Variable);
  Uses mentions = {0};
  add_mentions(&mentions, file, file_span(file), name);
  const Node *last = NULL; // `import a as a` has the word twice
  array_each (spot, &mentions.spots) {
    const Node *node = (*spot)->node;
    if (node == last || !name_equals(variable_named_by(node), name) || scope_owning(*spot, name))
      continue;
    Spots *list = binds(*spot) ? &variable->bindings : &variable->reads;
    array_push(arena, list, *spot);
    last = node;
  }
  map_put(arena, &file->globals, name, variable);
  return *variable;
}

Variable variable_at(const Spot *spot, Name name) {
  const Spot *scope = scope_owning(spot, name);
  return scope ? scope_variable(scope, name) : global_variable(spot->file, name);
}

bool is_built_in_at(const Spot *spot, const char *name) {
  return !scope_owning(spot, name_of(name)) &&
         !body_binders(&spot->file->unit->body, name_of(name));
}

bool piece_rebinds(const File *file, const Piece *piece, Name name) {
  const char *text = file->text + piece->span.start;
  return strncmp(text, name.data, name.length) != 0 || text[name.length] != '.';
}

const Spot *sole_value_of(const Spot *name) {
  const Spot *scope = spot_is(name, NODE_NAME) ? scope_owning(name, name->node->name) : NULL;
  if (!scope) return NULL;
  Variable variable = scope_variable(scope, name->node->name);
  if (variable.parameter || variable.bindings.count != 1) return NULL;
  const Spot *statement = variable.bindings.items[0]->parent;
  bool assigns = spot_is(statement, NODE_ASSIGN) || spot_is(statement, NODE_ANNOTATED);
  return assigns ? spot_child(statement, 0) : NULL;
}

static bool takes_instance(const Spot *function) {
  array_each (decorator, &function->node->function->decorators) {
    if ((*decorator)->kind == NODE_NAME &&
        name_in_list((*decorator)->name, "staticmethod classmethod"))
      return false;
  }
  return spot_is(function->parent, NODE_CLASS);
}

const Spot *method_of_self(const Spot *spot) {
  const Spot *scope = spot_is(spot, NODE_NAME) ? scope_owning(spot, spot->node->name) : NULL;
  if (!spot_is(scope, NODE_FUNCTION) || !takes_instance(scope)) return NULL;
  const Parameter *parameter = parameter_named(scope, spot->node->name);
  bool is_first = parameter && parameter == scope->node->function->parameters.items;
  return is_first && parameter->kind <= PARAMETER_PLAIN ? scope : NULL;
}

static Name global_value(const File *file, Name name) {
  const Binder *binders = body_binders(&file->unit->body, name);
  // It may as well come from a star import, but then nothing that we ask about has its name.
  if (!binders) return name;
  for (const Binder *binder = binders; binder; binder = binder->next)
    if (binder->piece->kind == PIECE_FUNCTION || binder->piece->kind == PIECE_CLASS)
      return (Name){0};
  array_each (each, &file->unit->imports) {
    if (each->is_global && name_equals(import_variable(&each->import), name))
      return import_value(&each->import, file->round->arena);
  }
  return (Name){0};
}

Name imported_name_of(const Spot *spot) {
  if (spot_is(spot, NODE_ATTRIBUTE)) {
    Name object = imported_name_of(spot_child(spot, 0));
    return object.length ? name_join(arena_of(spot), object, spot->node->name) : object;
  }
  if (!spot_is(spot, NODE_NAME)) return (Name){0};
  const Spot *scope = scope_owning(spot, spot->node->name);
  if (!scope) return global_value(spot->file, spot->node->name);
  Variable variable = scope_variable(scope, spot->node->name);
  if (variable.parameter || variable.bindings.count != 1) return (Name){0};
  const Node *binding = variable.bindings.items[0]->node;
  return binding->kind == NODE_IMPORTED ? import_value(binding->import, arena_of(spot)) : (Name){0};
}

Name called_name_of(const Spot *spot) {
  return spot_is(spot, NODE_CALL) ? imported_name_of(spot_child(spot, 0)) : (Name){0};
}

bool scope_reads_its_frame(const Spot *scope) {
  const char *readers = "locals eval exec";
  for (Name reader; next_word(&readers, &reader);)
    if (occurrences_in(scope, reader).spots.count && !scope_owning(scope, reader)) return true;
  return false;
}

Spots returned_values(const Spot *function) {
  Spots results = {0};
  Arena *arena = arena_of(function);
  if (spot_is(function, NODE_LAMBDA))
    array_push(arena, &results, spot_below(function, function->node->function->body));
  Spots spots = spots_within(function);
  array_each (spot, &spots)
    if (spot_is(*spot, NODE_RETURN) && spot_child(*spot, 0) &&
        scope_around(*spot)->node == function->node)
      array_push(arena, &results, spot_child(*spot, 0));
  return results;
}
