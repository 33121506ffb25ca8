// The table of modules, their Units, and what drops them again. When a file appears or goes, all
// that is known of folders and imports is forgotten: that is rare, and cheap to learn again.

#include "base/crash.h"
#include "base/path.h"
#include "project/state.h"

enum { MAX_REMEMBERED_IMPORTS = 8192 }; // for each module

// In a module's table of imports, the answer "not a file of the project".
static const Module NOT_FOUND = {0};

Project *project_new(const char *directory, Regions *regions) {
  Project *project = must_allocate_zeroed(1, sizeof *project);
  lock_init(&project->lock);
  Arena *arena = &project->arena;
  array_push(arena, &project->tops, arena_text(arena, directory));
  project->regions = regions;
  return project;
}

static void forget_imports(ModuleState *state) {
  for (uint32_t i = 0; i < state->imports.capacity; i++)
    free((void *)state->imports.entries[i].key.data);
  map_free(&state->imports);
  state->style = (ImporterStyle){0};
}

static void drop_unit(ModuleState *state) {
  Unit *unit = atomic_exchange(&state->unit, NULL);
  if (unit) unit_delete(unit);
  source_delete(state->source);
  state->source = NULL;
  data_delete(state->data);
  state->data = NULL;
  state->region = NULL;
  state->mentions_torch = 0;
  state->revision++;
  forget_imports(state);
}

void project_delete(Project *project) {
  if (!project) return;
  array_each (state, &project->module_list) {
    drop_unit(*state);
    lock_destroy(&(*state)->lock);
  }
  forget_definers(project);
  lock_destroy(&project->lock);
  arena_free(&project->folder_arena);
  arena_free(&project->arena);
  free(project);
}

Folder *module_folder(Project *project, const ModuleState *state) {
  const char *path = state->module.path;
  if (state->is_bare) return folder_at(project, path);
  char *parent = must_duplicate(path);
  size_t length = (size_t)(path_name(path) - path);
  parent[length > 1 ? length - 1 : length] = '\0';
  Folder *folder = folder_at(project, parent);
  free(parent);
  return folder;
}

// test_net.py, net_test.py, conftest.py, and all in a folder of tests within the project. A script
// called test.py evaluates a model.
static bool is_test_code(const Project *project, const Folder *folder, Name file) {
  if (name_starts_with(file, "test_") || name_ends_with(file, "_test.py") ||
      name_in_list(file, "conftest.py tests.py"))
    return true;
  const Landmarks *marks = folder->marks;
  const char *top = marks->installed ? marks->installed : marks->repository;
  if (!top) top = marks->project ? marks->project : project->tops.items[0];
  for (const char *inside; folder && (inside = path_below(top, folder->path)) && *inside;
       folder = folder->parent) {
    if (name_in_list(name_of(path_name(folder->path)), "test tests unittests")) return true;
  }
  return false;
}

// The name is made from the path below the top of the package, or else from the last part alone.
static void name_module(Project *project, ModuleState *state) {
  Folder *folder = module_folder(project, state);
  folder_ensure_listed(project, folder); // so that project_refresh sees its neighbours come and go
  const char *path = state->module.is_package ? folder->path : state->module.path;
  const char *top = folder->marks->package_top ? folder->marks->package_top : path;
  Buffer name = {0};
  buffer_add(&name, path + (path_name(top) - top));
  if (!state->module.is_package && path_is_source(name.data))
    buffer_truncate(&name, (size_t)(strrchr(name.data, '.') - name.data));
  for (char *slash = name.data; (slash = strchr(slash, '/'));) *slash = '.';
  if (!state->module.name.data || !name_is(state->module.name, name.data))
    state->module.name = name_of(arena_text(&project->arena, name.data));
  buffer_free(&name);
  state->module.is_test = is_test_code(project, folder, name_of(path_name(state->module.path)));
}

ModuleState *module_at(Project *project, const char *path, bool is_bare) {
  ModuleState *state = map_get(&project->modules, name_of(path));
  if (state) return state;
  state = arena_new(&project->arena, ModuleState);
  state->module = (Module){
      .path = arena_text(&project->arena, path),
      .is_package = is_bare || strcmp(path_name(path), "__init__.py") == 0,
      .state = state,
  };
  state->is_bare = is_bare;
  lock_init(&state->lock);
  map_put(&project->arena, &project->modules, name_of(state->module.path), state);
  array_push(&project->arena, &project->module_list, state);
  name_module(project, state);
  return state;
}

const Module *project_module(Project *project, const char *path) {
  lock_take(&project->lock);
  ModuleState *state = module_at(project, path, false);
  if (!state->is_own) forget_definers(project);
  state->is_own = true;
  state->module.is_installed = false;
  lock_release(&project->lock);
  return &state->module;
}

void mark_installed(const Module *module) {
  if (!module->state->is_own) module->state->module.is_installed = true;
}

// Whether the import leads into a folder that `pip install --target` has filled.
static bool enters_site(Project *project, const Module *importer, const Module *module) {
  Folder *folder = module_folder(project, module->state);
  while (!folder->has_records && folder->parent && !path_below(folder->path, importer->path))
    folder = folder->parent;
  return folder->has_records;
}

static Source *take_source(ModuleState *state) {
  Source *source = state->source;
  state->source = NULL;
  if (source) return source;
  if (state->is_bare) return source_from_bytes(state->module.path, "", 0);
  state->stamp = file_stamp(state->module.path);
  return source_read(state->module.path);
}

// NULL if the file has not been read.
static const Source *known_source(ModuleState *state) {
  const Unit *unit = atomic_load(&state->unit);
  return unit ? unit->source : state->source;
}

const Source *project_source(Project *project, const Module *module) {
  (void)project;
  ModuleState *state = module->state;
  lock_take(&state->lock);
  if (!known_source(state)) state->source = take_source(state);
  const Source *source = known_source(state);
  lock_release(&state->lock);
  return source;
}

const Unit *project_unit(Project *project, const Module *module) {
  (void)project;
  ModuleState *state = module->state;
  Unit *unit = atomic_load(&state->unit);
  if (unit) return unit;
  lock_take(&state->lock);
  unit = atomic_load(&state->unit);
  if (!unit) {
    const char *earlier = crash_note_file(module->path);
    unit = unit_new(take_source(state));
    crash_note_file(earlier);
    atomic_store(&state->unit, unit);
  }
  lock_release(&state->lock);
  return unit;
}

const Region *project_region(Project *project, const Module *module) {
  const Region *region = atomic_load(&module->state->region);
  if (region || !project->regions) return region;
  const Source *source = project_unit(project, module)->source;
  lock_take(&project->lock);
  region = region_of_file(project->regions, source);
  lock_release(&project->lock);
  atomic_store(&module->state->region, region);
  return region;
}

Versions project_versions(Project *project, const Module *module) {
  const Region *region = project_region(project, module);
  if (region)
    return (Versions){region->torch.range, region->python.range, region->has_old_transformers};
  return (Versions){{OLDEST_KNOWN_TORCH, NEWEST_KNOWN_TORCH},
                    {OLDEST_KNOWN_PYTHON, NEWEST_KNOWN_PYTHON}};
}

bool module_mentions_torch(Project *project, const Module *module) {
  ModuleState *state = module->state;
  if (!state->mentions_torch)
    state->mentions_torch = 1 + source_contains(project_source(project, module), name_of("torch"));
  return state->mentions_torch == 2;
}

static ImporterStyle style_of(Project *project, ModuleState *state) {
  const Unit *unit = project_unit(project, &state->module);
  lock_take(&state->lock);
  if (!state->style.is_known) state->style = importer_style(&state->module, unit);
  ImporterStyle style = state->style;
  lock_release(&state->lock);
  return style;
}

static const Module *resolve(Project *project, const Module *importer, uint32_t level,
                             Name dotted) {
  ModuleState *state = importer->state;
  ImporterStyle style = level ? (ImporterStyle){0} : style_of(project, state);
  lock_take(&project->lock);
  const Module *module = level ? resolve_relative(project, state, level, dotted)
                               : resolve_absolute(project, state, style, dotted);
  if (module && (importer->is_installed || enters_site(project, importer, module)))
    mark_installed(module);
  lock_release(&project->lock);
  return module;
}

// Names are equal only if their hashes are, so this keeps the kinds apart.
static Name lookup_key(uint32_t kind, Name name) {
  return (Name){name.data, name.length, name.hash + kind};
}

bool recall_lookup(ModuleState *state, uint32_t kind, Name name, const Module **module) {
  lock_take(&state->lock);
  const Module *known = map_get(&state->imports, lookup_key(kind, name));
  lock_release(&state->lock);
  *module = known == &NOT_FOUND ? NULL : known;
  return known != NULL;
}

void remember_lookup(ModuleState *state, uint32_t kind, Name name, const Module *module) {
  Name key = lookup_key(kind, name);
  lock_take(&state->lock);
  if (!map_get(&state->imports, key) && state->imports.count < MAX_REMEMBERED_IMPORTS) {
    char *copy = must_allocate(key.length + 1);
    if (key.length) memcpy(copy, key.data, key.length);
    key.data = copy;
    map_put(NULL, &state->imports, key, module ? module : &NOT_FOUND);
  }
  lock_release(&state->lock);
}

const Module *project_import(Project *project, const Module *importer, uint32_t level,
                             Name dotted) {
  const Module *module = NULL;
  if (recall_lookup(importer->state, level, dotted, &module)) return module;
  module = resolve(project, importer, level, dotted);
  remember_lookup(importer->state, level, dotted, module);
  return module;
}

const Module *project_submodule(Project *project, const Module *package, Name name) {
  return package->is_package && name.length ? project_import(project, package, 1, name) : NULL;
}

static void change_layout(Project *project) {
  project->layout_revision++;
  folders_forget(project);
  array_each (state, &project->module_list) {
    forget_imports(*state);
    name_module(project, *state);
  }
}

void project_add_folder(Project *project, const char *folder) {
  array_each (top, &project->tops) {
    if (path_below(*top, folder) && !path_is_root(*top)) return;
  }
  array_push(&project->arena, &project->tops, arena_text(&project->arena, folder));
  if (project->module_list.count) change_layout(project);
}

static void mark_unsaved(Project *project, ModuleState *state, bool is_unsaved) {
  if (state->is_unsaved == is_unsaved) return;
  state->is_unsaved = is_unsaved;
  if (is_unsaved) array_push(&project->arena, &project->unsaved, state);
  for (uint32_t i = 0; !is_unsaved && i < project->unsaved.count; i++)
    if (project->unsaved.items[i] == state)
      project->unsaved.items[i] = project->unsaved.items[--project->unsaved.count];
  if (file_kind(state->module.path) == FILE_MISSING) change_layout(project);
}

// Drops the Unit unless `source` is what it was made from, as when an editor opens or saves a file.
static bool drop_if_different(ModuleState *state, const Source *source) {
  if (known_source(state) && source_equals(known_source(state), source)) return false;
  drop_unit(state);
  return true;
}

static bool reload(ModuleState *state) {
  state->stamp = file_stamp(state->module.path);
  Source *source = source_read(state->module.path);
  bool changed = drop_if_different(state, source);
  source_delete(source);
  return changed;
}

void project_set_text(Project *project, const char *path, const char *bytes, size_t length) {
  ModuleState *state = module_at(project, path, false);
  forget_definers(project);
  mark_unsaved(project, state, bytes != NULL);
  if (!bytes) {
    reload(state);
    return;
  }
  Source *source = source_from_bytes(path, bytes, length);
  if (drop_if_different(state, source))
    state->source = source;
  else
    source_delete(source);
}

static bool refresh_module(ModuleState *state) {
  if (state->is_bare || state->is_unsaved || !known_source(state)) return false;
  bool may_differ =
      state->stamp.is_recent || file_stamp(state->module.path).hash != state->stamp.hash;
  return may_differ && reload(state);
}

bool project_refresh(Project *project) {
  bool changed = folders_changed(project);
  if (changed) change_layout(project);
  array_each (state, &project->module_list) changed |= refresh_module(*state);
  if (changed) forget_definers(project);
  return changed;
}

uint32_t module_revision(const Module *module) { return module->state->revision; }

uint32_t project_layout_revision(const Project *project) { return project->layout_revision; }
