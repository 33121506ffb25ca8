// Finds installed packages, and the file that has a name which a package's __init__ hands out.

#include <ctype.h>

#include "base/path.h"
#include "project/state.h"

// An index such as that of transformers stands for thousands of files.
enum { MAX_FILES_SEARCHED = 300, MAX_SEARCH_DEPTH = 4 };

// The package or the single file at this path, which has no extension.
static const Module *module_mapped_to(Project *project, const char *path) {
  Arena scratch = {0};
  const char *above = path_parent(&scratch, path);
  Name name = name_of(path_name(path));
  if (name_ends_with(name, ".py")) name = name_parent(name);
  const Module *module = above ? module_below(project, folder_at(project, above), name) : NULL;
  arena_free(&scratch);
  return module;
}

// As on sys.path, a real module anywhere beats a bare folder.
static const Module *first_on_path(Project *project, const Strings *folders, Name name,
                                   const Module *found) {
  array_each (folder, folders) {
    if (found && !found->state->is_bare) break;
    const Module *module = module_below(project, folder_at(project, *folder), name);
    if (module && (!found || !module->state->is_bare)) found = module;
  }
  return found;
}

const Module *module_in_environment(Project *project, const Environment *environment, Name name) {
  const Module *found = first_on_path(project, &environment->sites, name, NULL);
  found = first_on_path(project, &environment->added, name, found);
  const char *mapped = map_get(&environment->mapped, name);
  return mapped && (!found || found->state->is_bare) ? module_mapped_to(project, mapped) : found;
}

const Module *project_package(Project *project, const Module *user, Name name) {
  const Region *region = project_region(project, user);
  if (!region || !region->environment || region->settings->skips_packages) return NULL;
  const Module *module = NULL;
  if (recall_lookup(user->state, LOOKUP_PACKAGE, name, &module)) return module;
  lock_take(&project->lock);
  module = module_in_environment(project, region->environment, name);
  if (module) mark_installed(module);
  lock_release(&project->lock);
  remember_lookup(user->state, LOOKUP_PACKAGE, name, module);
  return module;
}

typedef struct {
  uint32_t level;
  Name dotted;
  uint32_t likeness, order;
} Candidate;

typedef Array(Candidate) Candidates;

typedef struct {
  Project *project;
  Name wanted;
  uint32_t files_left;
  IdMap seen;
  Arena arena;
} ExportSearch;

// `wav2vec2_conformer` is likely to have `Wav2Vec2ConformerModel`. 0 unless the name starts so.
static uint32_t likeness(Name module, Name wanted) {
  uint32_t matched = 0;
  for (uint32_t i = 0; i < module.length; i++) {
    if (module.data[i] == '_') continue;
    while (matched < wanted.length && wanted.data[matched] == '_') matched++;
    if (matched == wanted.length ||
        tolower((unsigned char)wanted.data[matched++]) != tolower((unsigned char)module.data[i]))
      return 0;
  }
  return matched;
}

static void add_candidate(ExportSearch *search, Candidates *candidates, uint32_t level,
                          Name dotted) {
  Candidate candidate = {level, dotted, likeness(name_last_part(dotted), search->wanted),
                         candidates->count};
  array_push(&search->arena, candidates, candidate);
}

static int compare_candidates(const void *left, const void *right) {
  const Candidate *a = left;
  const Candidate *b = right;
  if (a->likeness != b->likeness) return a->likeness < b->likeness ? 1 : -1;
  return a->order < b->order ? 1 : -1;
}

//   sys.modules[__name__] = LazyModule(...)
//   __getattr__, __dir__, __all__ = lazy.attach(...)
static bool is_lazy(const Unit *unit) {
  return body_binders(&unit->body, name_of("__getattr__")) ||
         source_contains(unit->source, name_of("sys.modules[__name__]"));
}

static void add_submodules(ExportSearch *search, const Module *package, Candidates *candidates) {
  Project *project = search->project;
  Strings names = {0};
  lock_take(&project->lock);
  const Folder *folder = module_folder(project, package->state);
  const Map *listings[] = {&folder->files, &folder->folders};
  for (size_t i = 0; i < COUNT_OF(listings); i++) {
    for (uint32_t at = 0; at < listings[i]->capacity; at++) {
      Name name = listings[i]->entries[at].key;
      if (is_importable(name)) array_push(&search->arena, &names, name_text(&search->arena, name));
    }
  }
  lock_release(&project->lock);
  paths_sort(&names);
  array_each (name, &names) add_candidate(search, candidates, 1, name_of(*name));
}

static const Module *search_exports(ExportSearch *search, const Module *module, int depth) {
  if (!module || !search->files_left || id_map_get(&search->seen, id_of(module))) return NULL;
  id_map_put(&search->arena, &search->seen, id_of(module), module);
  search->files_left--;
  const Source *source = project_source(search->project, module);
  if (!module->is_package && !source_contains(source, search->wanted) &&
      !source_contains(source, name_of("import *")))
    return NULL;
  const Unit *unit = project_unit(search->project, module);
  if (depth && body_binders(&unit->body, search->wanted)) return module;
  Candidates candidates = {0};
  array_each (each, &unit->imports) {
    if (name_is(each->import.member, "*"))
      add_candidate(search, &candidates, each->import.level, each->import.module);
  }
  if (!candidates.count && module->is_package && is_lazy(unit))
    add_submodules(search, module, &candidates);
  array_sort(&candidates, compare_candidates);
  for (uint32_t i = 0; i < candidates.count && search->files_left && depth < MAX_SEARCH_DEPTH;
       i++) {
    const Candidate *next = &candidates.items[i];
    const Module *found = search_exports(
        search, project_import(search->project, module, next->level, next->dotted), depth + 1);
    if (found) return found;
  }
  return NULL;
}

const Module *project_exporter(Project *project, const Module *package, Name name) {
  const Module *module = NULL;
  if (recall_lookup(package->state, LOOKUP_EXPORT, name, &module)) return module;
  ExportSearch search = {project, name, MAX_FILES_SEARCHED};
  module = search_exports(&search, package, 0);
  arena_free(&search.arena);
  remember_lookup(package->state, LOOKUP_EXPORT, name, module);
  return module;
}
