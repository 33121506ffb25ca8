// Source lines with underlines and labels, laid out as compilers do it.

#pragma once

#include "report/terminal.h"

typedef struct {
  const PickleproofLocation *location;
  const char *label; // or NULL
  bool is_primary;
} Underline;

typedef Array(Underline) Underlines;

typedef struct {
  Buffer *out;
  const Style *style;
  Ink ink;         // of the primary underline
  unsigned gutter; // the width of the widest line number
} Canvas;

// Shows each file, or cell, once: that of the primary underline first, then in the given order.
void draw_excerpts(const Canvas *canvas, const Underlines *underlines, Arena *arena);

// Shows the lines that the fix changes, before and after.
void draw_fix(const Canvas *canvas, const PickleproofFix *fix, const PickleproofLocation *finding);

// The gutter and its bar, with nothing after it.
void draw_empty_row(const Canvas *canvas);
