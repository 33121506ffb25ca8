// What one lexical pass learns of a file beyond the public parts of its Unit.

#pragma once

#include "syntax/lines.h"
#include "syntax/unit.h"

// A logical line. Code that cannot be checked is one such line, however long: a hole.
typedef struct {
  Span span;
  uint8_t level;   // of indentation
  uint8_t keyword; // LineSyntax.keyword, or TOKEN_ERROR for a hole
  bool is_case;    // it stands directly in a `match`
} OutlinedLine;

// A class at any depth.
typedef struct {
  Span span;           // from `class`
  uint32_t header_end; // after the colon
  const Body *body;
} OutlinedClass;

typedef struct {
  uint32_t offset;
  const char *message; // static
  bool ends_file;      // nothing after it is checked
} SyntaxFault;

typedef Array(SyntaxFault) Faults;

// All in source order.
typedef struct {
  Array(OutlinedLine) lines;
  Array(OutlinedClass) classes;
  Faults faults;
  Array(uint32_t) suspects; // lines that may be too deep to lower, which only lowering can tell
} Outline;

// Fills in the unit's body, imports and directives as well.
void outline_unit(Unit *unit, Outline *outline, Arena *arena);

// The index of the last item that starts at or before `offset`, or 0. Each item holds its start as
// a uint32_t at `start_field`.
uint32_t index_at_offset(const void *items, uint32_t count, size_t size, size_t start_field,
                         uint32_t offset);
#define INDEX_AT(array, Type, start, offset)                                                       \
  index_at_offset((array)->items, (array)->count, sizeof(Type), offsetof(Type, start), (offset))

typedef Array(OutlinedImport) OutlinedImports;

// Appends, on the heap, the imports of the valid import statement at `token`.
void read_imports(const Source *source, const Token *token, Arena *arena, OutlinedImports *imports);
