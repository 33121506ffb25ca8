// One check from end to end: select the files, analyse them, triage, and copy out the report.

#include "api/report.h"
#include "base/file.h"
#include "base/path.h"

static Strings absolute_paths(const PickleproofProject *project, const char *const *paths,
                              size_t count, Arena *arena) {
  Strings absolute = {0};
  // An empty path is no file. Taking it for "." would check everything.
  for (size_t i = 0; i < count; i++)
    array_push(arena, &absolute,
               paths[i][0] ? path_absolute(arena, project->directory, paths[i]) : "");
  if (!count) array_push(arena, &absolute, project->directory);
  return absolute;
}

static Selection *select_or_explain(const PickleproofProject *project, const Strings *paths,
                                    bool needs_all, Arena *arena, Buffer *error) {
  array_each (path, paths) {
    if (**path) continue;
    buffer_add(error, "a path is empty");
    return NULL;
  }
  const char *missing = NULL;
  Selection *selection = project_select(project, paths, needs_all, project->selection, &missing);
  if (!selection)
    buffer_printf(error, "%s: no such file or folder",
                  path_relative(arena, project->directory, missing));
  return selection;
}

static Modules modules_of(Project *code, const Strings *paths, Arena *arena) {
  Modules modules = {0};
  array_each (path, paths) array_push(arena, &modules, project_module(code, *path));
  return modules;
}

static void add_settings_of(const Setup *setup, const char *path, Arena *arena,
                            SettingsList *list) {
  const Settings *settings = regions_settings(setup->regions, path_parent(arena, path));
  array_remove(list, settings);
  array_push(arena, list, settings);
}

// Each file is judged by its nearest settings, which must be right.
static bool gather_settings(const Setup *setup, const Strings *files, Arena *arena,
                            SettingsList *list, Buffer *error) {
  array_each (file, files) {
    const char *fault = regions_error(setup->regions, path_parent(arena, *file));
    if (fault) {
      buffer_add(error, fault);
      return false;
    }
    add_settings_of(setup, *file, arena, list);
  }
  return true;
}

static bool gather_baselines(Setup *setup, const Selection *selection, const Findings *findings,
                             Arena *arena, Baselines *baselines, Buffer *error) {
  SettingsList list = {0};
  array_push(arena, &list, setup->settings);
  array_each (file, &selection->named) add_settings_of(setup, *file, arena, &list);
  array_each (finding, findings) add_settings_of(setup, finding->anchor.module->path, arena, &list);
  array_each (settings, &list)
    if (!setup_add_baselines(setup, *settings, arena, baselines, error)) return false;
  return true;
}

static PickleproofStatus check_selection(PickleproofProject *project, Checked *checked,
                                         Buffer *error) {
  Arena *scratch = &checked->arena;
  const Engine *engine = &project->engine;
  Selection *selection = project->selection;
  array_each (path, &selection->paths)
    if (file_kind(*path) == FILE_FOLDER) project_add_folder(engine->code, *path);
  if (!selection->all_modules.count) {
    selection->named_modules = modules_of(engine->code, &selection->named, &selection->arena);
    selection->all_modules = modules_of(engine->code, &selection->all, &selection->arena);
  }
  CheckRequest request = {
      .named = selection->named_modules,
      .all = selection->all_modules,
      .progress = project->progress,
      .progress_context = project->progress_context,
  };
  CheckResult result = {0};
  if (!checker_run(engine->checker, &request, scratch, &result)) {
    buffer_add(error, "the check was cancelled");
    return PICKLEPROOF_CANCELLED;
  }
  Baselines baselines = {0};
  if (!gather_baselines(engine->setup, selection, &result.findings, scratch, &baselines, error))
    return PICKLEPROOF_INVALID;

  PickleproofReport *report = checked->report = report_new(project, selection);
  report_add_regions(report, engine, &request.named, scratch, &result.problems);
  TriageRequest triage_request = {
      .rule_names = &engine->setup->rule_names,
      .baselines = &baselines,
      .root = engine->setup->root,
      .project = engine->code,
      .paths = &selection->paths,
      .named = &request.named,
  };
  Triage triage = triage_findings(&triage_request, &result, &report->arena);
  FixRequest fix_request = {.named = &request.named, .all = &request.all};
  array_each (shown, &triage.shown) array_push(scratch, &fix_request.findings, shown->finding);
  checked->fixes = fixer_run(engine->fixer, &fix_request, scratch);
  report_fill(report, project, &result, &triage, &checked->fixes);
  return PICKLEPROOF_OK;
}

// Leaves the project with the Selection of the paths, and with an engine that suits their settings.
static PickleproofStatus prepare(PickleproofProject *project, const Strings *paths, Arena *arena,
                                 Buffer *error) {
  if (!project->selection || !same_strings(&project->selection->paths, paths)) {
    Selection *selection = select_or_explain(project, paths, true, arena, error);
    if (!selection) return PICKLEPROOF_IO_ERROR;
    selection_delete(project->selection);
    project->selection = selection;
  }
  const Setup *setup = project->engine.setup;
  SettingsList list = {0};
  if (!gather_settings(setup, &project->selection->named, arena, &list, error))
    return PICKLEPROOF_INVALID;
  array_each (settings, &list) {
    if (!setup_lacks(setup, *settings)) continue;
    return project_take_on(project, &list, error) ? prepare(project, paths, arena, error)
                                                  : PICKLEPROOF_INVALID;
  }
  array_each (settings, &list)
    if (!settings_check_rules(*settings, &setup->rule_names, error)) return PICKLEPROOF_INVALID;
  return PICKLEPROOF_OK;
}

PickleproofStatus check_paths(PickleproofProject *project, const char *const *paths,
                              size_t path_count, Checked *checked, char **error) {
  Buffer message = {0};
  Strings absolute = absolute_paths(project, paths, path_count, &checked->arena);
  PickleproofStatus status = prepare(project, &absolute, &checked->arena, &message);
  if (!status) status = check_selection(project, checked, &message);
  return status ? fail_with(status, &message, error) : PICKLEPROOF_OK;
}

PickleproofStatus pickleproof_project_check(PickleproofProject *project, const char *const *paths,
                                            size_t path_count, PickleproofReport **report,
                                            char **error) {
  Checked checked = {0};
  PickleproofStatus status = check_paths(project, paths, path_count, &checked, error);
  arena_free(&checked.arena);
  *report = checked.report;
  return status;
}

PickleproofStatus pickleproof_project_list_files(PickleproofProject *project,
                                                 const char *const *paths, size_t path_count,
                                                 PickleproofReport **report, char **error) {
  Arena scratch = {0};
  Buffer message = {0};
  Strings absolute = absolute_paths(project, paths, path_count, &scratch);
  Selection *selection = select_or_explain(project, &absolute, false, &scratch, &message);
  *report = selection ? report_new(project, selection) : NULL;
  selection_delete(selection);
  arena_free(&scratch);
  return *report ? PICKLEPROOF_OK : fail_with(PICKLEPROOF_IO_ERROR, &message, error);
}
