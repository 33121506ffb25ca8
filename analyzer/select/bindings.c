#include "select/bindings.h"

#include "flow/evaluator.h"

// How many files a name is followed through.
enum { MAX_HOPS = 3 };

typedef struct {
  Project *project;
  Library *library;
  Arena *arena;
} Resolver;

static Imported resolve(const Resolver *resolver, const Module *importer, const Import *import,
                        int hops);

static Imported member_of(const Resolver *resolver, const Module *module, Name name, int hops) {
  const Unit *unit = project_unit(resolver->project, module);
  const Binder *binder = body_binders(&unit->body, name);
  if (!binder)
    return (Imported){.is_module = project_submodule(resolver->project, module, name) != NULL};
  if (binder->piece->kind != PIECE_IMPORT || !hops) return (Imported){0};
  array_each (each, &unit->imports) {
    if (!each->is_global || !name_equals(import_binding(&each->import), name)) continue;
    // `from . import name` in a package leads back here.
    if (each->import.level == 1 && !each->import.module.length && module->is_package)
      return (Imported){.is_module = true};
    return resolve(resolver, module, &each->import, hops - 1);
  }
  return (Imported){0};
}

static Imported resolve(const Resolver *resolver, const Module *importer, const Import *import,
                        int hops) {
  Name dotted =
      import->member.length || import->alias.length ? import->module : import_binding(import);
  const Module *module = imported_module(resolver->project, importer, import->level, dotted);
  if (module)
    return import->member.length ? member_of(resolver, module, import->member, hops)
                                 : (Imported){.is_module = true};
  if (import->level) return (Imported){0};
  const Symbol *symbol = library_symbol(resolver->library, dotted);
  if (import->member.length) symbol = library_member(resolver->library, symbol, import->member);
  return (Imported){symbol, !import->member.length || symbol->is_module};
}

static void add_library_members(const Resolver *resolver, const Symbol *module, Map *names) {
  for (uint32_t i = 0; i < module->members.capacity; i++) {
    const MapEntry *entry = &module->members.entries[i];
    const Symbol *symbol = entry->value;
    if (!symbol || !symbol->is_listed || map_get(names, entry->key)) continue;
    map_put(resolver->arena, names, entry->key,
            arena_copy(resolver->arena, &(Imported){symbol, symbol->is_module}, sizeof(Imported)));
  }
}

static void add_imports(const Resolver *resolver, const Module *module, Map *names, IdMap *seen,
                        int hops) {
  if (id_map_get(seen, id_of(module))) return;
  id_map_put(resolver->arena, seen, id_of(module), module);
  array_each (each, &project_unit(resolver->project, module)->imports) {
    const Import *import = &each->import;
    if (!name_is(import->member, "*")) {
      if (hops < MAX_HOPS && map_get(names, import_binding(import))) continue;
      Imported imported = resolve(resolver, module, import, MAX_HOPS);
      map_put(resolver->arena, names, import_binding(import),
              arena_copy(resolver->arena, &imported, sizeof imported));
      continue;
    }
    const Module *source =
        imported_module(resolver->project, module, import->level, import->module);
    if (source && hops) add_imports(resolver, source, names, seen, hops - 1);
    if (!source && !import->level)
      add_library_members(resolver, library_symbol(resolver->library, import->module), names);
  }
}

Map imported_names(Project *project, Library *library, const Module *module, Arena *arena) {
  Map names = {0};
  IdMap seen = {0};
  bool defines = false;
  array_each (piece, &project_unit(project, module)->body.pieces)
    defines |= piece->kind <= PIECE_CLASS;
  // The star imports of a package's index are many, and it uses none of them.
  add_imports(&(Resolver){project, library, arena}, module, &names, &seen,
              module->is_package && !defines ? 0 : MAX_HOPS);
  return names;
}
