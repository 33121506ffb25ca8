// Any text as a file, with all its fixes applied. Text that had no problem must still parse.

#include "fuzz.h"
#include "pickleproof.h"

#include <stdlib.h>

// Opening a project compiles its queries, which takes longer than any input.
static PickleproofProject *shared_project(void) {
  static PickleproofProject *project;
  if (project) return project;
  PickleproofOptions *options = pickleproof_options_new();
  pickleproof_options_set(options, "isolated", "true", NULL);
  pickleproof_options_set(options, "unsafe-fixes", "true", NULL);
  pickleproof_options_set(options, "threads", "1", NULL);
  if (pickleproof_project_open("tests/fuzz/inputs/fix", options, &project, NULL)) abort();
  pickleproof_options_delete(options);
  return project;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *path = "/nowhere/net.py";
  PickleproofProject *project = shared_project();
  pickleproof_project_set_text(project, path, size ? (const char *)data : "", size);
  PickleproofReport *report = NULL;
  if (pickleproof_project_fix(project, &path, 1, PICKLEPROOF_FIX_PREVIEW, &report, NULL)) abort();
  const PickleproofChange *change = pickleproof_report_change(report, 0);
  if (change && change->refusal && !pickleproof_report_problem(report, 0)) abort();
  pickleproof_report_delete(report);
  return 0;
}
