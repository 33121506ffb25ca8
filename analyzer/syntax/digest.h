// tree-sitter does not see the source, but a digest of it with the same tree: one space for each
// level of indentation, one line for each statement, `x` for every name. That is much less to read,
// and leaves out all that the grammar gets wrong. Each byte remembers the token that it stands for,
// so names, values and positions all come from the source itself.

#pragma once

#include "syntax/outline.h"

typedef struct {
  Span span;
  uint8_t kind; // TokenKind; TOKEN_ERROR for the `x` that stands for a hole
} Origin;

typedef struct {
  Span bytes; // of the digest, from after the indentation to after the newline
  uint8_t level;
  uint8_t keyword; // as in OutlinedLine, but TOKEN_CASE for each line of a `match`
} DigestLine;

// Release it with digest_free. A zeroed one can be written, and written again.
typedef struct {
  char *text;
  Origin *origins; // one for each byte
  uint32_t length, capacity;
  Array(DigestLine) lines;
  LineReader reader;
} Digest;

typedef struct {
  const Source *source;
  const Outline *outline;
  Span span; // whole statements
  // Keeps what only a query could care for: comments, docstrings, types and the parts of strings.
  bool is_complete;
  // The starts of the lines that tree-sitter could not read. Its grammar of types is narrower than
  // Python's, so a line that is listed once loses its types, and one listed twice becomes a hole.
  const uint32_t *refused;
  uint32_t refused_count;
} DigestRequest;

void digest_write(Digest *digest, const DigestRequest *request);
uint32_t times_refused(const DigestRequest *request, uint32_t line_start);
void digest_free(Digest *digest);
// The source of the digest's bytes from `start` to `end`.
Span digest_span(const Digest *digest, uint32_t start, uint32_t end);
