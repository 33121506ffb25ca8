// A Source is one file as the analysis sees it: valid UTF-8 without a BOM or NUL, with LF line ends
// and a final LF. Of a notebook it holds the code cells, one after the other. Every position in the
// analysis is a byte offset into this text, and becomes a line and column only when it is printed.

#pragma once

#include "base/buffer.h"
#include "base/name.h"

enum {
  MAX_CODE_MEBIBYTES = 10,      // of a Python file, and of a notebook's code cells together
  MAX_NOTEBOOK_MEBIBYTES = 400, // outputs included
};

typedef struct {
  uint32_t start, end; // `end` is exclusive
} Span;

// Something that kept a file, or a part of it, from being checked.
typedef struct {
  const char *path;
  uint32_t cell; // 0 outside notebooks
  uint32_t line; // 0 if the whole file is meant
  const char *message;
} Problem;

typedef Array(Problem) Problems;

typedef struct SourceLayout SourceLayout;

typedef struct {
  const char *path; // absolute and normalized
  const char *text; // ends in NUL; empty if the file could not be read
  uint32_t length;
  bool is_notebook;
  Problem problem;      // why the text is empty; `message` is NULL if all is well
  Problems gaps;        // the parts of a notebook that had to be left out of the text
  SourceLayout *layout; // lines, cells and encoding: private to this folder
} Source;

// These never fail: an unreadable or undecodable file gives an empty Source with a `problem`.
Source *source_read(const char *path);
// Decodes a copy of `bytes`, which hold what a file of that name would.
Source *source_from_bytes(const char *path, const char *bytes, size_t length);
void source_delete(Source *source);
// Whether both were decoded from the same bytes, or could not be for the same reason.
bool source_equals(const Source *a, const Source *b);

// Appends the bytes that the Source was decoded from. They may have to be read again: false, with
// the reason in `error`, if the file has changed or gone since.
bool source_file_bytes(const Source *source, Buffer *bytes, Buffer *error);

// Lines and columns start at 1, and columns count code points.
typedef struct {
  uint32_t cell;                   // 0 outside notebooks; counts from 1, Markdown cells included
  uint32_t line, column;           // within the cell, in a notebook
  uint32_t file_line, file_column; // in the file on disk, which for a notebook is JSON
} Position;

// Safe to call from several threads.
Position source_position(const Source *source, uint32_t offset);
// The line around `offset`, without its LF.
Span source_line_at(const Source *source, uint32_t offset);

// For searching only: it has no hash.
static inline Name source_text(const Source *source, Span span) {
  return (Name){source->text + span.start, span.end - span.start};
}

static inline bool source_contains(const Source *source, Name part) {
  return name_find(source_text(source, (Span){0, source->length}), part) != NULL;
}

static inline Name source_slice(const Source *source, Span span) {
  return name_of_bytes(source->text + span.start, span.end - span.start);
}
