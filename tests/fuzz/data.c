// Configuration files. The first byte of the input picks the format.

#include "fuzz.h"

#include "project/data.h"

static uint32_t checked_size(const Node *node, const Source *source, uint32_t depth) {
  if (node->span.start > node->span.end || node->span.end > source->length) abort();
  if (depth > 2 * MAX_DATA_DEPTH + 2) abort();
  uint32_t size = 1;
  for (uint32_t i = 0; i < node->count; i++)
    size += checked_size(node->children[i], source, depth + 1);
  return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!size) return 0;
  const char *path = data[0] == 't' ? "/nowhere/a.toml" : "/nowhere/a.yaml";
  if (data[0] == 'j') path = "/nowhere/a.json";
  Project *project = project_new("/nowhere", NULL);
  project_set_text(project, path, (const char *)data + 1, size - 1);
  const Module *file = project_file(project, path);
  const Data *parsed = project_data(project, file);
  if (parsed->root && parsed->problem.message) abort();
  if (parsed->root &&
      checked_size(parsed->root, project_source(project, file), 0) > 3 * MAX_DATA_VALUES)
    abort();
  project_delete(project);
  return 0;
}
