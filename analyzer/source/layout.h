// What a Source knows about the file behind its text. Private to this folder.

#pragma once

#include <stdatomic.h>

#include "source/source.h"

typedef struct {
  uint32_t offset; // where the cell starts in the text
  uint32_t number;
  uint32_t file_end;  // where its text ends in the JSON
  bool is_list;       // its source is a list of strings, not one
  bool lacks_last_lf; // that was added
} Cell;

// Ties a place in a notebook's text to its place in the JSON. Up to the next anchor, both hold the
// same bytes, except for a last character that is written as an escape or was added.
typedef struct {
  uint32_t offset, file_offset;
  uint32_t file_line, file_column;
} Anchor;

typedef Array(Anchor) Anchors;
typedef struct LineTable LineTable;
typedef struct Encoding Encoding;

struct SourceLayout {
  // The bytes of the file: the text itself, a copy, or, if neither, to be read again.
  bool text_is_file;
  char *file_bytes;
  size_t file_length;
  uint64_t file_hash; // 0 if the text is the file

  const Encoding *encoding; // NULL for UTF-8
  Array(Cell) cells;
  Anchors anchors;
  _Atomic(LineTable *) lines; // built on first use
};

void line_table_delete(LineTable *table);
// The last anchor at or before `offset`, and the cell around it. The notebook must have text.
const Anchor *source_anchor_at(const Source *source, uint32_t offset);
const Cell *source_cell_at(const Source *source, uint32_t offset);

// Sets the problem that leaves the Source without text. Returns false.
bool source_refuse(Source *source, uint32_t line, const char *format, ...) PRINTF_LIKE(3, 4);
// Appends the bytes on disk. False if they are not those that the Source was decoded from.
bool source_read_again(const Source *source, Buffer *bytes, Buffer *error);
