// Changes a file through its Source. Edits are given in the Source's offsets, and applied to the
// original bytes: the encoding, the BOM, line ends and a notebook's JSON stay as they were.

#pragma once

#include "source/source.h"

typedef struct {
  Span span;        // empty for an insertion
  const char *text; // UTF-8 with LF line ends
} SourceEdit;

static inline bool edits_overlap(const SourceEdit *a, const SourceEdit *b) {
  return a->span.start < b->span.end && b->span.start < a->span.end;
}

static inline bool edits_are_same(const SourceEdit *a, const SourceEdit *b) {
  return a->span.start == b->span.start && a->span.end == b->span.end &&
         strcmp(a->text, b->text) == 0;
}

// Appends the whole edited file to `bytes`. The edits may come in any order (insertions at one
// place keep theirs), but must not overlap or reach across cells. False, with the reason in
// `error`, if they cannot be applied exactly.
bool source_apply_edits(const Source *source, const SourceEdit *edits, size_t count, Buffer *bytes,
                        Buffer *error);

// Replaces the Source's file as file_write does, unless it has changed since it was read.
bool source_replace_file(const Source *source, const void *bytes, size_t length, Buffer *error);
