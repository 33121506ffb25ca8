// Checks a folder through the C API, and prints each finding with its trace.
//
//   cc list_findings.c $(pkg-config --cflags --libs pickleproof) -o list_findings
//   ./list_findings faulty

#include <pickleproof.h>
#include <stdio.h>
#include <stdlib.h>

static void print_finding(const PickleproofFinding *finding) {
  const PickleproofLocation *at = finding->location;
  printf("%s:%u: %s: %s [%s]\n", at->relative_path, at->line,
         pickleproof_level_name(finding->level), finding->message, finding->rule->name);
  for (size_t i = 0; i < finding->step_count; i++) {
    at = finding->trace[i]->location;
    printf("  %s:%u: %s\n", at->relative_path, at->line, finding->trace[i]->message);
  }
}

// On success the report is the caller's to delete, and on failure the error is theirs to free.
static PickleproofStatus check_folder(const char *folder, PickleproofReport **report,
                                      char **error) {
  PickleproofProject *project = NULL;
  PickleproofOptions *options = pickleproof_options_new();
  PickleproofStatus status = pickleproof_options_set(options, "min-level", "warning", error);
  if (status == PICKLEPROOF_OK) status = pickleproof_project_open(folder, options, &project, error);
  if (status == PICKLEPROOF_OK) status = pickleproof_project_check(project, NULL, 0, report, error);
  pickleproof_project_delete(project);
  pickleproof_options_delete(options);
  return status;
}

int main(int argc, char **argv) {
  PickleproofReport *report = NULL;
  char *error = NULL;
  if (check_folder(argc > 1 ? argv[1] : ".", &report, &error) != PICKLEPROOF_OK) {
    fprintf(stderr, "%s\n", error);
    free(error);
    return 2;
  }
  const PickleproofSummary *summary = pickleproof_report_summary(report);
  for (size_t i = 0; i < summary->findings; i++)
    print_finding(pickleproof_report_finding(report, i));
  printf("%zu findings in %zu files\n", summary->findings, summary->files);
  int status = summary->fails ? 1 : 0;
  pickleproof_report_delete(report);
  return status;
}
