// An index of the project's decorated definitions, made when a registry is first asked for a name.

#include "project/data.h"
#include "project/state.h"

static void add_definer(Definers *index, Name name, const Module *module) {
  Modules *modules = map_get(&index->by_name, name);
  if (!modules) {
    modules = arena_new(&index->arena, Modules);
    map_put(&index->arena, &index->by_name, name, modules);
  }
  if (!modules->count || array_last(modules) != module) array_push(&index->arena, modules, module);
}

static void add_definition(Definers *index, const Module *module, const Unit *unit,
                           const Piece *piece) {
  add_definer(index, piece->name, module);
  const char *opened = NULL;
  for (const char *at = unit->source->text + piece->span.start; at < piece->name.data; at++) {
    if (*at != '"' && *at != '\'') continue;
    if (opened) add_definer(index, name_of_bytes(opened, (size_t)(at - opened)), module);
    opened = opened ? NULL : at + 1;
  }
}

static Definers *definers_new(Project *project) {
  Definers *index = must_allocate_zeroed(1, sizeof(Definers));
  Modules own = {0};
  lock_take(&project->lock);
  array_each (state, &project->module_list) {
    if ((*state)->is_own) array_push(&index->arena, &own, &(*state)->module);
  }
  lock_release(&project->lock);
  array_each (module, &own) {
    const Unit *unit = project_unit(project, *module);
    array_each (piece, &unit->body.pieces) {
      if (piece->is_decorated) add_definition(index, *module, unit, piece);
    }
  }
  return index;
}

static void definers_delete(Definers *index) {
  if (index) arena_free(&index->arena);
  free(index);
}

void forget_definers(Project *project) {
  definers_delete(atomic_exchange(&project->definers, NULL));
}

static int by_path(const void *left, const void *right) {
  return strcmp((*(const Module *const *)left)->path, (*(const Module *const *)right)->path);
}

Modules project_definers(Project *project, Name name, Arena *arena) {
  Definers *index = atomic_load(&project->definers);
  if (!index) {
    Definers *made = definers_new(project);
    if (atomic_compare_exchange_strong(&project->definers, &index, made))
      index = made;
    else
      definers_delete(made);
  }
  const Modules *listed = map_get(&index->by_name, name);
  Modules found = {0};
  for (uint32_t i = 0; listed && i < listed->count; i++)
    array_push(arena, &found, listed->items[i]);
  array_sort(&found, by_path);
  return found;
}
