// Opening a project, and keeping it in step with an editor and with the disk.

#include "api/project.h"

#include "base/file.h"
#include "base/parallel.h"
#include "base/path.h"
#include "source/encoding.h"

static void engine_stop(Engine *engine) {
  fixer_delete(engine->fixer);
  if (engine->checker) checker_delete(engine->checker);
  if (engine->code) project_delete(engine->code);
  setup_delete(engine->setup);
  *engine = (Engine){0};
}

static void forget_selection(PickleproofProject *project) {
  selection_delete(project->selection);
  project->selection = NULL;
}

// Takes ownership of `setup`. On failure the project keeps the engine that it has.
static bool start_engine(PickleproofProject *project, Setup *setup, bool keeps_records,
                         Buffer *error) {
  Engine engine = {setup};
  if (setup_complete(setup, project->options, error)) {
    const Settings *settings = setup->settings;
    CheckOptions options = {
        .model_classes = setup->model_classes,
        .threads = settings->threads ? settings->threads : available_cores(),
        .eager = project->options->eager,
    };
    engine.code = project_new(project->directory, setup->regions);
    engine.fixer = fixer_new(engine.code, setup->rule_set, options.threads);
    engine.checker = checker_new(engine.code, setup->rule_set, &options, error);
  }
  if (!engine.checker) {
    engine_stop(&engine);
    return false;
  }
  array_each (unsaved, &project->unsaved)
    project_set_text(engine.code, unsaved->path, buffer_text(&unsaved->text), unsaved->text.length);
  forget_selection(project);
  if (keeps_records) {
    setup->replaced = project->engine.setup;
    project->engine.setup = NULL;
  }
  engine_stop(&project->engine);
  project->engine = engine;
  return true;
}

bool project_take_on(PickleproofProject *project, const SettingsList *list, Buffer *error) {
  Setup *setup = setup_read(project->directory, project->options, error);
  if (!setup) return false;
  array_each (settings, list) setup_extend(setup, *settings);
  return start_engine(project, setup, true, error);
}

// Absolute, and to be freed. NULL if there is no such folder.
static char *find_directory(const char *directory, Buffer *error) {
  Arena arena = {0};
  const char *base = path_working_directory(&arena);
  if (!base && directory && path_is_absolute(directory)) base = "/";
  const char *path = base ? path_absolute(&arena, base, directory ? directory : ".") : NULL;
  char *found = path && file_kind(path) == FILE_FOLDER ? must_duplicate(path) : NULL;
  if (!path)
    buffer_add(error, "the working directory no longer exists");
  else if (!found)
    buffer_printf(error, "%s: no such folder", path);
  arena_free(&arena);
  return found;
}

PickleproofStatus pickleproof_project_open(const char *directory, const PickleproofOptions *options,
                                           PickleproofProject **project, char **error) {
  Buffer message = {0};
  *project = NULL;
  char *found = find_directory(directory, &message);
  if (!found) return fail_with(PICKLEPROOF_IO_ERROR, &message, error);
  PickleproofProject *opened = must_allocate_zeroed(1, sizeof(PickleproofProject));
  opened->directory = found;
  opened->options = pickleproof_options_copy(options);
  Setup *setup = setup_read(found, opened->options, &message);
  if (!setup || !start_engine(opened, setup, false, &message)) {
    pickleproof_project_delete(opened);
    return fail_with(PICKLEPROOF_INVALID, &message, error);
  }
  *project = opened;
  return PICKLEPROOF_OK;
}

static void unsaved_free(UnsavedText *unsaved) {
  free(unsaved->path);
  buffer_free(&unsaved->text);
}

void pickleproof_project_delete(PickleproofProject *project) {
  if (!project) return;
  forget_selection(project);
  engine_stop(&project->engine);
  array_each (unsaved, &project->unsaved) unsaved_free(unsaved);
  array_free(&project->unsaved);
  pickleproof_options_delete(project->options);
  free(project->directory);
  free(project);
}

// Returns whether the file had unsaved text.
static bool drop_unsaved(PickleproofProject *project, const char *path) {
  array_each (unsaved, &project->unsaved) {
    if (strcmp(unsaved->path, path) != 0) continue;
    unsaved_free(unsaved);
    *unsaved = project->unsaved.items[--project->unsaved.count];
    return true;
  }
  return false;
}

void pickleproof_project_set_text(PickleproofProject *project, const char *path, const char *text,
                                  size_t length) {
  Arena arena = {0};
  path = path_absolute(&arena, project->directory, path);
  bool had_text = drop_unsaved(project, path);
  if (text) {
    array_push(NULL, &project->unsaved, (UnsavedText){must_duplicate(path)});
    buffer_append(&array_last(&project->unsaved).text, text, length);
  }
  if (had_text != (text != NULL) && file_kind(path) == FILE_MISSING) forget_selection(project);
  project_set_text(project->engine.code, path, text, length);
  arena_free(&arena);
}

void pickleproof_project_set_decoded_text(PickleproofProject *project, const char *path,
                                          const char *text, size_t length) {
  Buffer copy = {0};
  if (text) {
    buffer_append(&copy, text, length);
    disarm_cookies(copy.data, length);
  }
  pickleproof_project_set_text(project, path, copy.data, length);
  buffer_free(&copy);
}

Selection *project_select(const PickleproofProject *project, const Strings *paths, bool needs_all,
                          const Selection *earlier, const char **missing) {
  SelectionRequest request = {&project->engine.setup->settings->walk, {0}, needs_all, earlier};
  array_each (unsaved, &project->unsaved) array_push(NULL, &request.unsaved, unsaved->path);
  Selection *selection = selection_new(paths, &request, missing);
  array_free(&request.unsaved);
  return selection;
}

// Returns whether files have come or gone.
static bool select_again(PickleproofProject *project) {
  const Selection *old = project->selection;
  if (!old) return false;
  const char *missing = NULL;
  Selection *now = project_select(project, &old->paths, true, NULL, &missing);
  bool is_same = now && same_strings(&now->named, &old->named) &&
                 same_strings(&now->all, &old->all) && now->problems.count == old->problems.count;
  forget_selection(project);
  project->selection = now;
  return !is_same;
}

PickleproofStatus pickleproof_project_refresh(PickleproofProject *project, bool *changed,
                                              char **error) {
  Buffer message = {0};
  Setup *setup = setup_read(project->directory, project->options, &message);
  bool is_valid = setup != NULL;
  bool is_different = setup && !setup_is_current(project->engine.setup, setup);
  if (is_different)
    is_different = is_valid = start_engine(project, setup, false, &message);
  else
    setup_delete(setup);
  if (!is_different) {
    is_different = project_refresh(project->engine.code);
    is_different |= select_again(project);
  }
  if (changed) *changed = is_different;
  return is_valid ? PICKLEPROOF_OK : fail_with(PICKLEPROOF_INVALID, &message, error);
}

void pickleproof_project_set_progress(PickleproofProject *project, PickleproofProgress *progress,
                                      void *context) {
  project->progress = progress;
  project->progress_context = context;
}

const char *pickleproof_project_root(const PickleproofProject *project) {
  const char *root = project->engine.setup->root;
  return root ? root : project->directory;
}

const char *pickleproof_project_settings_file(const PickleproofProject *project) {
  return project->engine.setup->settings->path;
}

const char *pickleproof_project_setting(const PickleproofProject *project, const char *name) {
  return map_get(&project->engine.setup->values, name_of(name));
}

const char *pickleproof_project_torch_version(const PickleproofProject *project,
                                              const char **source) {
  const KnownVersion *torch = &project->engine.setup->region->torch;
  if (source) *source = torch->explanation;
  return torch->text;
}

const char *pickleproof_project_python_version(const PickleproofProject *project,
                                               const char **source) {
  const KnownVersion *python = &project->engine.setup->region->python;
  if (source) *source = python->explanation;
  return python->text;
}

const char *pickleproof_project_environment(const PickleproofProject *project) {
  const Environment *environment = project->engine.setup->region->environment;
  return environment ? environment->prefix : NULL;
}

bool pickleproof_project_suits(const PickleproofProject *project, const char *path) {
  PickleproofOptions *options = pickleproof_options_copy(project->options);
  options->paths.count = 0;
  pickleproof_options_add_path(options, path);
  Buffer error = {0};
  Setup *setup = setup_read(project->directory, options, &error);
  bool suits = setup && setup->digest == project->engine.setup->digest;
  setup_delete(setup);
  buffer_free(&error);
  pickleproof_options_delete(options);
  return suits;
}

bool pickleproof_project_excludes(PickleproofProject *project, const char *path) {
  Arena arena = {0};
  bool is_excluded = walk_excludes(&project->engine.setup->settings->walk,
                                   path_absolute(&arena, project->directory, path));
  arena_free(&arena);
  return is_excluded;
}

const PickleproofRule *pickleproof_project_rule(const PickleproofProject *project, size_t index) {
  const Setup *setup = project->engine.setup;
  return index < setup->rules.count ? &setup->rules.items[index] : NULL;
}

const PickleproofRule *pickleproof_project_find_rule(const PickleproofProject *project,
                                                     const char *name) {
  array_each (rule, &project->engine.setup->rules)
    if (strcmp(rule->name, name) == 0) return rule;
  return NULL;
}
