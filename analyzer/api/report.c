// Turns the analysis' findings, which point into its Units, into records that a report owns.
// This is where byte offsets become lines and columns.

#include "api/report.h"

#include "base/path.h"

_Static_assert((int)LEVEL_NOTE == PICKLEPROOF_NOTE && (int)LEVEL_WARNING == PICKLEPROOF_WARNING &&
                   (int)LEVEL_ERROR == PICKLEPROOF_ERROR,
               "levels are converted by casts");

// What many locations share is copied once, or a long line would cost its length for each.
typedef struct {
  const char *path, *relative_path;
  IdMap lines; // by their span
} FileCopy;

typedef struct {
  PickleproofReport *report;
  const PickleproofProject *project;
  IdMap files; // Source to FileCopy
  Map rules;
} Copier;

static const char *copy_text(PickleproofReport *report, const char *text) {
  return text ? arena_text(&report->arena, text) : NULL;
}

static FileCopy *copy_file(Copier *copier, const Source *source) {
  Arena *arena = &copier->report->arena;
  FileCopy *file = id_map_get(&copier->files, id_of(source));
  if (file) return file;
  file = arena_new(arena, FileCopy);
  file->path = arena_text(arena, source->path);
  file->relative_path = path_relative(arena, copier->report->directory, source->path);
  id_map_put(arena, &copier->files, id_of(source), file);
  return file;
}

static const char *copy_lines(FileCopy *file, const Source *source, Span span, Arena *arena) {
  Span lines = {source_line_at(source, span.start).start, source_line_at(source, span.end).end};
  uint64_t key = ((uint64_t)lines.start << 32 | lines.end) + 1;
  const char *text = id_map_get(&file->lines, key);
  if (text) return text;
  text = name_text(arena, source_slice(source, lines));
  id_map_put(arena, &file->lines, key, text);
  return text;
}

static const PickleproofLocation *copy_location(Copier *copier, const Source *source, Span span) {
  Arena *arena = &copier->report->arena;
  FileCopy *file = copy_file(copier, source);
  Position start = source_position(source, span.start);
  Position end = source_position(source, span.end);
  PickleproofLocation *location = arena_new(arena, PickleproofLocation);
  *location = (PickleproofLocation){
      .path = file->path,
      .relative_path = file->relative_path,
      .cell = start.cell,
      .line = start.line,
      .column = start.column,
      .end_line = end.line,
      .end_column = end.column,
      .file_line = start.file_line,
      .file_column = start.file_column,
      .file_end_line = end.file_line,
      .file_end_column = end.file_column,
      .lines = copy_lines(file, source, span, arena),
  };
  return location;
}

static const PickleproofEdit *copy_edit(Copier *copier, const Source *source, SourceEdit edit) {
  PickleproofEdit *copy = arena_new(&copier->report->arena, PickleproofEdit);
  *copy = (PickleproofEdit){copy_location(copier, source, edit.span),
                            copy_text(copier->report, edit.text)};
  return copy;
}

static const PickleproofFix *copy_fix(Copier *copier, const Fix *fix) {
  if (!fix) return NULL;
  Arena *arena = &copier->report->arena;
  const PickleproofEdit **edits = arena_new_array(arena, const PickleproofEdit *, fix->edits.count);
  for (uint32_t i = 0; i < fix->edits.count; i++)
    edits[i] = copy_edit(copier, fix->source, fix->edits.items[i]);
  PickleproofFix copy = {arena_text(arena, fix->title), fix->is_safe, edits, fix->edits.count};
  return arena_copy(arena, &copy, sizeof copy);
}

static const PickleproofRule *copy_rule(Copier *copier, const char *name) {
  PickleproofReport *report = copier->report;
  PickleproofRule *rule = map_get(&copier->rules, name_of(name));
  if (rule) return rule;
  rule = arena_new(&report->arena, PickleproofRule);
  *rule = *pickleproof_project_find_rule(copier->project, name);
  const char **texts[] = {&rule->name, &rule->summary, &rule->page, &rule->path};
  for (size_t i = 0; i < COUNT_OF(texts); i++) *texts[i] = copy_text(report, *texts[i]);
  map_put(&report->arena, &copier->rules, name_of(rule->name), rule);
  return rule;
}

static void copy_breaks(Operations breaks, PickleproofFinding *copy, Arena *arena) {
  const char **names = arena_new_array(arena, const char *, OPERATION_COUNT);
  for (unsigned i = 0; i < OPERATION_COUNT; i++)
    if (breaks & 1U << i) names[copy->break_count++] = operation_name((Operation)(1U << i));
  copy->breaks = names;
}

static void copy_trace(Copier *copier, const Finding *finding, PickleproofFinding *copy) {
  Arena *arena = &copier->report->arena;
  Array(const PickleproofStep *) steps = {0};
  array_each (step, &finding->trace) {
    if (!step->place.unit) continue;
    PickleproofStep *record = arena_new(arena, PickleproofStep);
    record->location = copy_location(copier, step->place.unit->source, step->place.span);
    record->message = arena_text(arena, step->message);
    array_push(arena, &steps, record);
  }
  copy->trace = steps.items;
  copy->step_count = steps.count;
}

static void copy_uses(Copier *copier, const ShownFinding *shown, PickleproofFinding *copy) {
  Arena *arena = &copier->report->arena;
  const PickleproofUse **uses = arena_new_array(arena, const PickleproofUse *, shown->uses.count);
  array_each (use, &shown->uses) {
    const Source *source = use->place.unit->source;
    PickleproofUse record = {copy_location(copier, source, use->place.span),
                             copy_edit(copier, source, use->suppression)};
    uses[copy->use_count++] = arena_copy(arena, &record, sizeof record);
  }
  copy->uses = uses;
}

static PickleproofFinding copy_finding(Copier *copier, const ShownFinding *shown, const Fix *fix) {
  PickleproofReport *report = copier->report;
  const Finding *finding = shown->finding;
  const Source *source = finding->anchor.unit->source;
  PickleproofFinding copy = {
      .rule = copy_rule(copier, finding->rule->name),
      .level = (PickleproofLevel)shown->level,
      .location = copy_location(copier, source, finding->anchor.span),
      .message = copy_text(report, finding->message),
      .label = copy_text(report, finding->label),
      .class_name = copy_text(report, finding->class_name),
      .attribute = copy_text(report, finding->attribute),
      .raises = copy_text(report, finding->raises),
      .help = copy_text(report, finding->help),
      .remark = copy_text(report, finding->remark),
      .fingerprint = shown->fingerprint,
      .fix = copy_fix(copier, fix),
      .suppression = shown->suppression.text ? copy_edit(copier, source, shown->suppression) : NULL,
      .is_from_tests = shown->is_from_tests,
  };
  copy_uses(copier, shown, &copy);
  copy_breaks(finding->breaks, &copy, &report->arena);
  copy_trace(copier, finding, &copy);
  return copy;
}

static int compare_numbers(uint32_t a, uint32_t b) { return (a > b) - (a < b); }

static int compare_findings(const void *left, const void *right) {
  const PickleproofFinding *a = left;
  const PickleproofFinding *b = right;
  int order = strcmp(a->location->relative_path, b->location->relative_path);
  if (!order) order = compare_numbers(a->location->cell, b->location->cell);
  if (!order) order = compare_numbers(a->location->line, b->location->line);
  if (!order) order = compare_numbers(a->location->column, b->location->column);
  if (!order) order = strcmp(a->rule->name, b->rule->name);
  if (!order) order = strcmp(a->message, b->message);
  return order ? order : strcmp(a->fingerprint, b->fingerprint);
}

static int compare_problems(const void *left, const void *right) {
  const PickleproofProblem *a = left;
  const PickleproofProblem *b = right;
  int order = strcmp(a->relative_path, b->relative_path);
  if (!order) order = compare_numbers(a->cell, b->cell);
  if (!order) order = compare_numbers(a->line, b->line);
  return order ? order : strcmp(a->message, b->message);
}

static void add_problems(PickleproofReport *report, const Problems *problems) {
  Arena *arena = &report->arena;
  array_each (problem, problems)
    array_push(arena, &report->problems,
               (PickleproofProblem){arena_text(arena, problem->path),
                                    path_relative(arena, report->directory, problem->path),
                                    problem->cell, problem->line,
                                    arena_text(arena, problem->message)});
  array_sort(&report->problems, compare_problems);
  report->summary.problems = report->problems.count;
}

PickleproofReport *report_new(const PickleproofProject *project, const Selection *selection) {
  PickleproofReport *report = must_allocate_zeroed(1, sizeof(PickleproofReport));
  Arena *arena = &report->arena;
  report->directory = copy_text(report, project->directory);
  report->root = copy_text(report, project->engine.setup->root);
  array_each (path, &selection->named)
    array_push(arena, &report->files, path_relative(arena, report->directory, *path));
  paths_sort(&report->files);
  report->summary.files = report->files.count;
  add_problems(report, &selection->problems);
  return report;
}

void report_fill(PickleproofReport *report, const PickleproofProject *project,
                 const CheckResult *result, const Triage *triage, const Fixes *fixes) {
  Copier copier = {report, project};
  PickleproofSummary *summary = &report->summary;
  array_each (shown, &triage->shown) {
    const Fix *fix = fixes->items[shown - triage->shown.items];
    PickleproofFinding finding = copy_finding(&copier, shown, fix);
    array_push(&report->arena, &report->findings, finding);
    summary->errors += shown->level == LEVEL_ERROR;
    summary->warnings += shown->level == LEVEL_WARNING;
    summary->notes += shown->level == LEVEL_NOTE;
    summary->safe_fixes += fix && fix->is_safe;
    summary->unsafe_fixes += fix && !fix->is_safe;
  }
  array_sort(&report->findings, compare_findings);
  add_problems(report, &result->problems);
  array_each (name, &result->unread_packages)
    array_push(&report->arena, &report->unread_packages, copy_text(report, *name));
  summary->findings = report->findings.count;
  summary->fails = triage->fails;
  summary->suppressed = triage->suppressed;
  summary->baselined = triage->baselined;
  summary->below_min_level = triage->below_min_level;
  summary->stale_baseline_entries = triage->stale_baseline_entries;
  summary->cut_short = result->roots_cut_short;
  report->recordable = triage->recordable;
  report->coverage = triage->coverage;
}

void pickleproof_report_delete(PickleproofReport *report) {
  if (!report) return;
  arena_free(&report->arena);
  free(report);
}

const PickleproofSummary *pickleproof_report_summary(const PickleproofReport *report) {
  return &report->summary;
}

const PickleproofFinding *pickleproof_report_finding(const PickleproofReport *report,
                                                     size_t index) {
  return index < report->findings.count ? &report->findings.items[index] : NULL;
}

const PickleproofProblem *pickleproof_report_problem(const PickleproofReport *report,
                                                     size_t index) {
  return index < report->problems.count ? &report->problems.items[index] : NULL;
}

const char *pickleproof_report_file(const PickleproofReport *report, size_t index) {
  return index < report->files.count ? report->files.items[index] : NULL;
}

PickleproofStatus pickleproof_report_write_baseline(const PickleproofReport *report,
                                                    const char *path, size_t *entry_count,
                                                    char **error) {
  Arena arena = {0};
  Buffer message = {0};
  size_t count = 0;
  BaselineFile file = {path_absolute(&arena, report->directory, path), report->root};
  buffer_printf(&message, "cannot write the baseline %s: ", path);
  bool done = baseline_update(file, &report->recordable, &report->coverage, &count, &message);
  arena_free(&arena);
  if (!done) return fail_with(PICKLEPROOF_IO_ERROR, &message, error);
  buffer_free(&message);
  if (entry_count) *entry_count = count;
  return PICKLEPROOF_OK;
}
