// What `inspect` prints.

#pragma once

#include "report/report.h"

typedef struct {
  Array(const PickleproofCheckpoint *) checkpoints;
  const char *torch_version, *torch_source;
} Inspected;

void render_checkpoints(const Inspected *inspected, const Style *style, Buffer *out);
void render_checkpoints_json(const Inspected *inspected, Buffer *out);
