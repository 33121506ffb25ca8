// What the formats share: the table of their names, the order of findings, and repository paths.

#include "report/report.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "project/data.h"

static const struct {
  const char *name;
  Renderer *render;
} FORMATS[] = {
    {"text", render_text},   {"concise", render_concise}, {"json", render_json},
    {"sarif", render_sarif}, {"github", render_github},   {"gitlab", render_gitlab},
};

// Where a job's checkout lies, for one that was unpacked from an archive and so has no .git.
static const char *const CHECKOUT_VARIABLES[] = {"GITHUB_WORKSPACE", "CI_PROJECT_DIR"};

Renderer *renderer_named(const char *format) {
  for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
    if (strcmp(FORMATS[i].name, format) == 0) return FORMATS[i].render;
  return NULL;
}

static const char *resolved(const char *path, Arena *arena) {
  const char *real = file_real_path(arena, path);
  return real ? real : path;
}

static const char *find_repository(const char *root, Arena *arena) {
  for (const char *folder = root; folder && !path_is_root(folder);
       folder = path_parent(arena, folder))
    if (folder_has(folder, ".git")) return folder;
  for (size_t i = 0; i < COUNT_OF(CHECKOUT_VARIABLES); i++) {
    const char *checkout = process_variable(CHECKOUT_VARIABLES[i]);
    if (!checkout || !path_is_absolute(checkout)) continue;
    checkout = resolved(checkout, arena);
    if (path_below(checkout, root)) return checkout;
  }
  return root;
}

static void choose_versions(Results *results) {
  bool has_torch = !results->regions.count;
  bool has_python = has_torch;
  array_each (region, &results->regions) {
    has_torch |= strcmp((*region)->torch_source, results->torch_source) == 0;
    has_python |= strcmp((*region)->python_source, results->python_source) == 0 &&
                  strcmp((*region)->python_version, results->python_version) == 0;
  }
  if (!has_torch) {
    results->torch_version = results->regions.items[0]->torch_version;
    results->torch_source = results->regions.items[0]->torch_source;
  }
  if (!has_python) {
    results->python_version = results->regions.items[0]->python_version;
    results->python_source = results->regions.items[0]->python_source;
  }
}

Results results_gather(const PickleproofProject *project, const PickleproofReport *report,
                       Arena *arena) {
  Results results = {.summary = *pickleproof_report_summary(report)};
  for (size_t i = 0; i < results.summary.findings; i++)
    array_push(arena, &results.findings, pickleproof_report_finding(report, i));
  for (size_t i = 0; i < results.summary.problems; i++)
    array_push(arena, &results.problems, pickleproof_report_problem(report, i));
  for (size_t i = 0; pickleproof_report_change(report, i); i++)
    array_push(arena, &results.changes, pickleproof_report_change(report, i));
  for (size_t i = 0; pickleproof_project_rule(project, i); i++)
    array_push(arena, &results.rules, pickleproof_project_rule(project, i));
  results.torch_version = pickleproof_project_torch_version(project, &results.torch_source);
  results.python_version = pickleproof_project_python_version(project, &results.python_source);
  for (size_t i = 0; pickleproof_report_region(report, i); i++)
    array_push(arena, &results.regions, pickleproof_report_region(report, i));
  for (size_t i = 0; pickleproof_report_unread_package(report, i); i++)
    array_push(arena, &results.unread_packages, pickleproof_report_unread_package(report, i));
  choose_versions(&results);
  results.repository = find_repository(resolved(pickleproof_project_root(project), arena), arena);
  return results;
}

FindingList results_worst_first(const Results *results, Arena *arena) {
  FindingList sorted = {0};
  for (int level = PICKLEPROOF_ERROR; level >= PICKLEPROOF_NOTE; level--) {
    array_each (finding, &results->findings)
      if ((int)(*finding)->level == level) array_push(arena, &sorted, *finding);
  }
  return sorted;
}

const char *results_repository_path(const Results *results, const char *path, Arena *arena) {
  const char *inside = path_below(results->repository, resolved(path, arena));
  if (!inside) inside = path_below(results->repository, path);
  return inside ? inside : path;
}

const char *message_with_cell(const PickleproofLocation *location, const char *message,
                              Arena *arena) {
  if (!location->cell) return message;
  return arena_printf(arena, "Cell %u, line %u: %s", location->cell, location->line, message);
}

const PickleproofLocation *deciding_setting(const PickleproofFinding *finding) {
  const PickleproofLocation *last = NULL;
  for (size_t i = 0; i < finding->step_count; i++)
    if (strcmp(finding->trace[i]->message, SETTING_STEP) == 0) last = finding->trace[i]->location;
  return last;
}
