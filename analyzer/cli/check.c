// `pickleproof check`. Only the report goes to standard output.

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "cli/output.h"
#include "report/terminal.h"

enum { SETTING_NAME_WIDTH = 18 };

typedef struct {
  Invocation *invocation;
  PickleproofProject *project;
  Strings paths;
  const char *stdin_path;  // NULL if standard input is not read
  const char *output_file; // NULL for standard output
  const char *format;
  Buffer stdin_text;
  bool fixes; // and writes the result
} Job;

static bool is_on(const Job *job, const char *option) {
  return strcmp(pickleproof_project_setting(job->project, option), "true") == 0;
}

static void gather_paths(Job *job) {
  Invocation *invocation = job->invocation;
  const char *stdin_name = invocation->stdin_filename ? invocation->stdin_filename : "-";
  if (invocation->stdin_filename && !invocation->operands.count)
    array_push(&invocation->arena, &invocation->operands, "-");
  array_each (operand, &invocation->operands) {
    bool is_stdin = strcmp(*operand, "-") == 0;
    if (is_stdin) job->stdin_path = stdin_name;
    array_push(&invocation->arena, &job->paths, is_stdin ? stdin_name : *operand);
    pickleproof_options_add_path(invocation->options, array_last(&job->paths));
  }
}

static int read_stdin(Job *job) {
  Buffer *text = &job->stdin_text;
  if (read_standard_input(text)) return EXIT_TROUBLE;
  pickleproof_project_set_text(job->project, job->stdin_path, buffer_text(text), text->length);
  return EXIT_CLEAN;
}

static void add_setting(Buffer *out, const char *name, const char *value) {
  buffer_printf(out, "%-*s ", SETTING_NAME_WIDTH, name);
  add_visible(out, value ? value : "(not set)");
  buffer_add_char(out, '\n');
}

static int show_settings(const Job *job) {
  const PickleproofOptions *options = job->invocation->options;
  const char *source = NULL;
  const char *torch = pickleproof_project_torch_version(job->project, &source);
  const char *file = pickleproof_project_settings_file(job->project);
  Buffer text = {0};
  add_setting(&text, "Project root:", pickleproof_project_root(job->project));
  add_setting(&text, "Settings file:", file ? file : "(none)");
  add_setting(&text, "PyTorch:", arena_printf(&job->invocation->arena, "%s (%s)", torch, source));
  const char *python = pickleproof_project_python_version(job->project, &source);
  add_setting(&text, "Python:", arena_printf(&job->invocation->arena, "%s (%s)", python, source));
  const char *environment = pickleproof_project_environment(job->project);
  add_setting(&text, "Environment:", environment ? environment : "(none)");
  buffer_add_char(&text, '\n');
  for (size_t i = 0; pickleproof_options_describe(options, i); i++) {
    const char *name = pickleproof_options_describe(options, i)->name;
    add_setting(&text, name, pickleproof_project_setting(job->project, name));
  }
  return deliver(&text, job->output_file);
}

static void tell_problems(const Job *job, const Results *results) {
  Buffer text = {0};
  Style style = style_for(job->invocation, STANDARD_ERROR);
  render_problems(results, &style, &text);
  tell(&text);
}

static int show_files(const Job *job) {
  PickleproofReport *report = NULL;
  char *error = NULL;
  if (pickleproof_project_list_files(job->project, job->paths.items, job->paths.count, &report,
                                     &error))
    return complain_of(error);
  Results results = results_gather(job->project, report, &job->invocation->arena);
  tell_problems(job, &results);
  Buffer text = {0};
  for (size_t i = 0; i < results.summary.files; i++) {
    add_visible(&text, pickleproof_report_file(report, i));
    buffer_add_char(&text, '\n');
  }
  pickleproof_report_delete(report);
  return deliver(&text, job->output_file);
}

static bool is_for_people(const char *format) {
  return strcmp(format, "text") == 0 || strcmp(format, "concise") == 0;
}

// NULL if the format has no statistics.
static Renderer *choose_renderer(const Job *job) {
  if (!job->invocation->statistics) return renderer_named(job->format);
  if (is_for_people(job->format)) return render_statistics;
  return strcmp(job->format, "json") == 0 ? render_statistics_json : NULL;
}

static int print_report(const Job *job, const Results *results) {
  Rendering rendering = {0};
  // Standard output then carries the fixed text.
  bool gives_way = job->fixes && job->stdin_path && !job->output_file;
  int stream = gives_way ? STANDARD_ERROR : STANDARD_OUTPUT;
  Style style = style_for(job->invocation, job->output_file ? -1 : stream);
  choose_renderer(job)(results, &style, &rendering);
  int status = gives_way ? EXIT_CLEAN : deliver(&rendering.text, job->output_file);
  if (gives_way) tell(&rendering.text);
  if (rendering.left_out)
    complain("the report was cut to the limits of its format: the %zu mildest of %zu findings are "
             "left out",
             rendering.left_out, results->summary.findings);
  // With the report in a file, someone at a terminal would otherwise see only the exit status.
  if (!status && job->output_file && descriptor_is_terminal(STANDARD_ERROR)) {
    Buffer summary = {0};
    style = style_for(job->invocation, STANDARD_ERROR);
    render_summary(results, &style, &summary);
    tell(&summary);
  }
  return status;
}

// A person does not want to read the findings that were just accepted; a program still gets them.
static int write_baseline(const Job *job, const PickleproofReport *report, const Results *results) {
  const char *path = job->invocation->write_baseline;
  size_t count = 0;
  char *error = NULL;
  if (pickleproof_report_write_baseline(report, path, &count, &error)) return complain_of(error);
  if (!job->invocation->quiet) {
    Buffer text = {0};
    buffer_add(&text, "The baseline ");
    add_visible(&text, path);
    buffer_printf(&text, " now holds %zu finding%s.\n", count, plural(count));
    tell(&text);
  }
  return is_for_people(job->format) && !job->output_file ? EXIT_CLEAN : print_report(job, results);
}

static int print_diff(const Job *job, const Results *results) {
  Buffer text = {0};
  Style style = style_for(job->invocation, job->output_file ? -1 : STANDARD_OUTPUT);
  array_each (change, &results->changes)
    if ((*change)->fixed) render_diff(*change, &style, &text);
  if (deliver(&text, job->output_file)) return EXIT_TROUBLE;
  style = style_for(job->invocation, STANDARD_ERROR);
  render_diff_summary(results, &style, &text);
  tell(&text);
  return results->summary.fixed && !is_on(job, "exit-zero") ? EXIT_FINDINGS : EXIT_CLEAN;
}

// An editor replaces its buffer by this, so it is printed even if nothing was fixed.
static int print_fixed_stdin(const Job *job, const Results *results) {
  Arena *arena = &job->invocation->arena;
  const char *directory = path_working_directory(arena);
  const char *path = path_absolute(arena, directory ? directory : "/", job->stdin_path);
  Buffer text = {0};
  array_each (change, &results->changes)
    if (strcmp((*change)->path, path) == 0)
      buffer_append(&text, (*change)->after, (*change)->after_length);
  if (!text.length) buffer_append(&text, buffer_text(&job->stdin_text), job->stdin_text.length);
  return deliver(&text, NULL);
}

static int conclude(const Job *job, const PickleproofReport *report) {
  Results results = results_gather(job->project, report, &job->invocation->arena);
  tell_problems(job, &results);
  if (job->invocation->write_baseline) return write_baseline(job, report, &results);
  if (job->invocation->diff) return print_diff(job, &results);
  if (job->fixes && job->stdin_path && print_fixed_stdin(job, &results)) return EXIT_TROUBLE;
  if (print_report(job, &results)) return EXIT_TROUBLE;
  return results.summary.fails && !is_on(job, "exit-zero") ? EXIT_FINDINGS : EXIT_CLEAN;
}

static PickleproofStatus make_report(const Job *job, PickleproofReport **report, char **error) {
  const Strings *paths = &job->paths;
  if (!job->fixes && !job->invocation->diff)
    return pickleproof_project_check(job->project, paths->items, paths->count, report, error);
  PickleproofFixMode mode = job->fixes ? PICKLEPROOF_FIX_WRITE : PICKLEPROOF_FIX_PREVIEW;
  return pickleproof_project_fix(job->project, paths->items, paths->count, mode, report, error);
}

static int check(const Job *job) {
  if (!choose_renderer(job))
    return complain("`--statistics` goes with the formats text, concise and json, not with %s",
                    job->format);
  ProgressLine progress = {0};
  if (!job->invocation->quiet) progress_start(&progress, job->project);
  PickleproofReport *report = NULL;
  char *error = NULL;
  PickleproofStatus failure = make_report(job, &report, &error);
  progress_end(&progress);
  int status = failure ? complain_of(error) : conclude(job, report);
  pickleproof_report_delete(report);
  return status;
}

static int run_job(Job *job) {
  job->format = pickleproof_project_setting(job->project, "output-format");
  job->fixes = is_on(job, "fix") && !job->invocation->diff && !job->invocation->write_baseline;
  if (job->invocation->show_settings) return show_settings(job);
  if (job->stdin_path && read_stdin(job)) return EXIT_TROUBLE;
  return job->invocation->show_files ? show_files(job) : check(job);
}

int run_check(Invocation *invocation) {
  Job job = {invocation};
  gather_paths(&job);
  if (invocation->stdin_filename && !job.stdin_path)
    return complain("`--stdin-filename` names standard input, so `-` must be among the paths");
  if (invocation->diff && (invocation->write_baseline || invocation->statistics))
    return complain("`--diff` prints only a diff, so it does not go with `--%s`",
                    invocation->statistics ? "statistics" : "write-baseline");
  if (invocation->output_file && strcmp(invocation->output_file, "-") != 0)
    job.output_file = invocation->output_file;
  // Easily typed: `check -o *.py`.
  if (job.output_file && path_is_source(job.output_file) &&
      file_kind(job.output_file) == FILE_REGULAR)
    return complain("the report would replace the code in %s; give `--output-file` another name",
                    job.output_file);
  // The settings may already name the baseline that is about to be made.
  if (invocation->write_baseline)
    pickleproof_options_set(invocation->options, "no-baseline", "true", NULL);
  char *error = NULL;
  if (pickleproof_project_open(NULL, invocation->options, &job.project, &error))
    return complain_of(error);
  int status = run_job(&job);
  buffer_free(&job.stdin_text);
  pickleproof_project_delete(job.project);
  return status;
}
