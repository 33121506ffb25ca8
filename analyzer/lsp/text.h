// The text of a document, exactly as the editor has it, and positions in it.

#pragma once

#include "base/buffer.h"
#include "base/name.h"

// What a column counts. The analysis counts as UTF-32 does.
typedef enum { UNITS_UTF16, UNITS_UTF8, UNITS_UTF32 } Units;

// Both start at 0.
typedef struct {
  uint32_t line, column;
} Point;

typedef struct {
  Point start, end;
} Range;

// Lines end in LF, CRLF or CR. Call text_set first.
typedef struct {
  Buffer bytes;
  Array(size_t) line_starts;
} Text;

void text_set(Text *text, const char *content);
// False, and nothing changes, if the range ends before it starts.
bool text_replace(Text *text, Range range, Units units, const char *replacement);
void text_free(Text *text);

// A point past the end of its line or of the text means that end, and a point within a character
// means its start.
size_t text_offset(const Text *text, Point point, Units units);
// A point of the analysis, for which a byte order mark does not count, in the editor's units.
Point text_point(const Text *text, Point analysed, Units units);
// The first line's end, or LF.
const char *text_line_end(const Text *text);

// How many units the first `characters` of the line take.
uint32_t line_units(const char *line, uint32_t characters, Units units);
int point_compare(Point a, Point b);
