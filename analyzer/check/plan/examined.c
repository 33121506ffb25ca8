// Every finding needs a model, a dataset or a @use. The table and the rules say which packages
// offer those, so a user's own rule widens the choice by itself.

#include "check/plan/examined.h"

#include "base/path.h"

typedef struct {
  IdMap packages; // top-level Symbol to its Examined
  Names methods;  // that the rules know by name alone, such as `state_dict`
  bool takes_all; // some pattern can report without any library name
} Offers;

static const Examined for_models = EXAMINED_FOR_MODELS;
static const Examined for_uses = EXAMINED_FOR_USES;

static const Symbol *package_of(const Symbol *symbol) {
  while (symbol->parent && symbol->parent->parent) symbol = symbol->parent;
  return symbol;
}

static bool makes_models(const LibraryEntry *entry) {
  return entry && (entry->row_for || (entry->traits & (TRAIT_MODEL | TRAIT_DATASET)));
}

static void add_offer(Offers *offers, const Symbol *symbol, Arena *arena) {
  uint64_t package = id_of(package_of(symbol));
  if (makes_models(&symbol->entry) || makes_models(symbol->member_entry) ||
      makes_models(symbol->descendant_entry))
    id_map_put(arena, &offers->packages, package, &for_models);
  array_each (pattern, &symbol->patterns) {
    if ((*pattern)->shape->role != ROLE_USE) continue;
    offers->takes_all |= has_trait(symbol, TRAIT_BUILT_IN);
    if (!id_map_get(&offers->packages, package))
      id_map_put(arena, &offers->packages, package, &for_uses);
  }
  if (symbol->patterns.count && has_trait(symbol, TRAIT_DISTINCTIVE) &&
      has_trait(symbol->parent, TRAIT_MODEL) && !has_trait(symbol, TRAIT_YIELDS))
    array_push(arena, &offers->methods, name_last_part(symbol->name));
}

static Offers offers_of(Library *library, Arena *arena) {
  Offers offers = {0};
  array_each (symbol, &library->listed) add_offer(&offers, *symbol, arena);
  array_each (pattern, &library->index->rules->patterns) {
    bool has_names = library->index->facts[(*pattern)->index].names;
    offers.takes_all |= (*pattern)->rule->path && (*pattern)->shape->role == ROLE_USE && !has_names;
  }
  // These may be the project's own classes, which need import nothing.
  offers.takes_all |= library->model_classes.count > 0;
  return offers;
}

// `users` gets the names that the imports of packages with a @use bind.
static Examined by_own_imports(const Offers *offers, Library *library, const File *file,
                               const Reach *reach, Names *users) {
  Project *project = reach->project;
  Examined examined = offers->takes_all ? EXAMINED_FOR_MODELS : NOT_EXAMINED;
  array_each (each, &file->imports) {
    Name dotted = each->import->module;
    if (examined == EXAMINED_FOR_MODELS || each->module || each->import->level) continue;
    while (name_parent(dotted).length) dotted = name_parent(dotted);
    const Symbol *package = package_of(library_member(library, &library->root, dotted));
    const Examined *offer = id_map_get(&offers->packages, id_of(package));
    if (offer && *offer > examined) examined = *offer;
    if (offer) array_push(reach->arena, users, import_binding(each->import));
    if (offer || package->is_module) continue;
    const Module *installed = project_package(project, file->module, dotted);
    if (installed && module_mentions_torch(project, installed)) examined = EXAMINED_FOR_MODELS;
  }
  return examined;
}

// An excluded file is read when it is imported, and may hold anything.
static bool imports_excluded(const ImportGraph *graph, const File *file) {
  array_each (each, &file->imports) {
    const Module *module = each->submodule ? each->submodule : each->module;
    if (module && module->path && path_is_source(module->path) && !import_graph_file(graph, module))
      return true;
  }
  return false;
}

// A program may get all its models from the dotted names in a configuration.
static bool may_name_models(const File *file) {
  return file->imports.count && !file->importers.count && !file->module->is_test &&
         !file->module->is_package;
}

static bool calls_model_methods(const Offers *offers, const File *file) {
  array_each (method, &offers->methods) {
    if (source_contains(file->unit->source, *method)) return true;
  }
  return false;
}

typedef struct {
  uint8_t *examined;
  Array(const File *) waiting;
  Arena *arena;
} Spread;

static void spread_to(Spread *spread, const File *file, Examined examined) {
  if (!file || spread->examined[file->index] >= examined) return;
  spread->examined[file->index] = (uint8_t)examined;
  array_push(spread->arena, &spread->waiting, file);
}

Examination examined_files(const ImportGraph *graph, Project *project, Library *library,
                           Arena *arena) {
  Offers offers = offers_of(library, arena);
  Spread spread = {arena_allocate(arena, graph->files.count), .arena = arena};
  Reach uses = reach_new(graph, project, arena);
  Names *users = arena_new_array(arena, Names, graph->files.count);
  array_each (file, &graph->files) {
    Examined own = by_own_imports(&offers, library, *file, &uses, &users[(*file)->index]);
    if (imports_excluded(graph, *file)) own = EXAMINED_FOR_MODELS;
    if (own == EXAMINED_FOR_MODELS) spread_to(&spread, *file, own);
  }
  bool has_models = spread.waiting.count > 0;
  for (uint32_t i = 0; i < spread.waiting.count; i++) {
    array_each (edge, &spread.waiting.items[i]->importers)
      spread_to(&spread, edge->importer, EXAMINED_FOR_MODELS);
  }
  // Helpers, such as a dataset's transforms, need not import PyTorch themselves.
  for (uint32_t i = 0; i < spread.waiting.count; i++) {
    array_each (each, &spread.waiting.items[i]->imports) {
      spread_to(&spread, import_graph_file(graph, each->module), EXAMINED);
      spread_to(&spread, import_graph_file(graph, each->submodule), EXAMINED);
    }
  }
  array_each (file, &graph->files) {
    if (!spread.examined[(*file)->index] &&
        ((has_models && may_name_models(*file)) || calls_model_methods(&offers, *file)))
      spread_to(&spread, *file, EXAMINED);
    if (spread.examined[(*file)->index]) continue;
    array_each (name, &users[(*file)->index]) {
      spread_to(&spread, *file, EXAMINED_FOR_USES);
      reach_within(&uses, *file, *name);
    }
  }
  return (Examination){spread.examined, uses};
}
