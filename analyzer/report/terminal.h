// Writing for a terminal. Text from the checked code goes through these functions, which spell out
// whatever could move the cursor, end the line or reorder what is shown.

#pragma once

#include "report/report.h"

typedef enum {
  INK_PLAIN,
  INK_STRONG,
  INK_FAINT,
  INK_FRAME, // line numbers, rules and the marks of a trace
  INK_CODE,
  INK_GOOD,
  INK_NOTE,
  INK_WARNING,
  INK_ERROR,
} Ink;

enum { MAX_GLYPH_SIZE = 12 };

// One character as it is shown.
typedef struct {
  char text[MAX_GLYPH_SIZE];
  unsigned width;
} Glyph;

// Control characters, line separators and the characters that set the direction of text.
bool is_disruptive(uint32_t code_point);

// Printable ASCII, which is one column wide and shown as it is.
static inline bool is_plain(char c) { return c >= ' ' && c <= '~'; }

// Reads one character from `*text`, which must not be at its end.
Glyph next_glyph(const char **text);
unsigned visible_width(const char *text);
void add_visible(Buffer *out, const char *text);

Ink level_ink(PickleproofLevel level);
// What is added from here on has this ink. Each line must end in INK_PLAIN.
void use_ink(Buffer *out, const Style *style, Ink ink);
// Adds the formatted text as add_visible() does, in that ink.
void paint(Buffer *out, const Style *style, Ink ink, const char *format, ...) PRINTF_LIKE(4, 5);
void add_repeated(Buffer *out, char c, size_t count);

// "path:cell 2:3:8", without the parts that are 0.
void add_place(Buffer *out, const char *path, uint32_t cell, uint32_t line, uint32_t column);
void add_location(Buffer *out, const PickleproofLocation *location);

// Adds a paragraph and its line end. The cursor is at column `indent`, where later lines start too.
// With colour, code in backticks is set off.
void add_wrapped(Buffer *out, const Style *style, unsigned indent, const char *text);

static inline const char *plural(size_t count) { return count == 1 ? "" : "s"; }
