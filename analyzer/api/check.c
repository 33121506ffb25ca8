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

// NULL if the check was cancelled.
static PickleproofReport *check_selection(PickleproofProject *project, Fixes *fixes,
                                          Arena *scratch) {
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
  if (!checker_run(engine->checker, &request, scratch, &result)) return NULL;

  PickleproofReport *report = report_new(project, selection);
  TriageRequest triage_request = {
      .settings = engine->setup->settings,
      .rule_names = &engine->setup->rule_names,
      .baseline = &engine->setup->baseline,
      .root = engine->setup->root,
      .project = engine->code,
      .paths = &selection->paths,
      .named = &request.named,
  };
  Triage triage = triage_findings(&triage_request, &result, &report->arena);
  FixRequest fix_request = {.named = &request.named, .all = &request.all};
  array_each (shown, &triage.shown) array_push(scratch, &fix_request.findings, shown->finding);
  *fixes = fixer_run(engine->fixer, &fix_request, scratch);
  report_fill(report, project, &result, &triage, fixes);
  return report;
}

PickleproofStatus check_paths(PickleproofProject *project, const char *const *paths,
                              size_t path_count, Checked *checked, char **error) {
  Buffer message = {0};
  Strings absolute = absolute_paths(project, paths, path_count, &checked->arena);
  if (!project->selection || !same_strings(&project->selection->paths, &absolute)) {
    Selection *selection = select_or_explain(project, &absolute, true, &checked->arena, &message);
    if (!selection) return fail_with(PICKLEPROOF_IO_ERROR, &message, error);
    selection_delete(project->selection);
    project->selection = selection;
  }
  checked->report = check_selection(project, &checked->fixes, &checked->arena);
  if (checked->report) return PICKLEPROOF_OK;
  buffer_add(&message, "the check was cancelled");
  return fail_with(PICKLEPROOF_CANCELLED, &message, error);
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
