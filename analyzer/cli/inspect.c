// `pickleproof inspect`: what saved checkpoints hold, and whether they will load.

#include <string.h>

#include "base/path.h"
#include "cli/output.h"
#include "report/checkpoint.h"

static int inspect_all(Invocation *invocation, PickleproofProject *project, bool as_json) {
  Arena *arena = &invocation->arena;
  Array(PickleproofInspection *) inspections = {0};
  Inspected inspected = {0};
  inspected.torch_version = pickleproof_project_torch_version(project, &inspected.torch_source);
  int status = EXIT_CLEAN;
  array_each (path, &invocation->operands) {
    PickleproofInspection *inspection = NULL;
    char *error = NULL;
    if (pickleproof_project_inspect(project, *path, &inspection, &error)) {
      status = complain_of(error);
      continue;
    }
    const PickleproofCheckpoint *checkpoint = pickleproof_inspection_checkpoint(inspection);
    if (!checkpoint->loads && status == EXIT_CLEAN) status = EXIT_FINDINGS;
    array_push(arena, &inspections, inspection);
    array_push(arena, &inspected.checkpoints, checkpoint);
  }
  Buffer text = {0};
  Style style = style_for(invocation, STANDARD_OUTPUT);
  if (as_json)
    render_checkpoints_json(&inspected, &text);
  else
    render_checkpoints(&inspected, &style, &text);
  array_each (inspection, &inspections) pickleproof_inspection_delete(*inspection);
  return deliver(&text, NULL) ? EXIT_TROUBLE : status;
}

int run_inspect(Invocation *invocation) {
  if (!invocation->operands.count) return complain("name a checkpoint to inspect");
  // Checkpoints often lie on another disk, so the project is the one that the user stands in.
  const char *directory = path_working_directory(&invocation->arena);
  array_each (path, &invocation->operands)
    if (directory && path_below(directory, path_absolute(&invocation->arena, directory, *path)))
      pickleproof_options_add_path(invocation->options, *path);
  pickleproof_options_set(invocation->options, "no-baseline", "true", NULL);
  PickleproofProject *project = NULL;
  char *error = NULL;
  if (pickleproof_project_open(NULL, invocation->options, &project, &error))
    return complain_of(error);
  const char *format = invocation->inspect_format;
  int status = inspect_all(invocation, project, format && strcmp(format, "json") == 0);
  pickleproof_project_delete(project);
  return status;
}
