// From a notebook's JSON to the text of its Source. Private to this folder.

#pragma once

#include "source/layout.h"

// Appends the Python cells and notes where they lie; or refuses the Source. A NUL follows `bytes`.
bool decode_notebook(Source *source, const char *bytes, size_t length, Buffer *text);

// Whether a cell is Python, by its `%%` magic if it has one.
bool cell_is_python(const char *text);

typedef struct {
  const char *reason; // NULL if the cell is whole
  size_t statement;   // where the top-level statement starts that is left open
  size_t opening;     // where the bracket or string does
} OpenEnd;

// Does in place what IPython does to a cell, moving nothing: a magic without a `%` gets one, and
// the indentation of the first line is made void on all. The text must end in LF. Says whether the
// cell ends in the middle of a statement, which would swallow the cells after it.
OpenEnd cell_prepare(char *text);
