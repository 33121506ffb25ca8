// What a file's imported names stand for, as far as its outline tells.

#pragma once

#include "flow/library/library.h"

typedef struct {
  const Symbol *symbol; // a library's name, or NULL for the project's own
  bool is_module;
} Imported;

// A Map from each name that the file imports, anywhere or by a star, to its Imported.
Map imported_names(Project *project, Library *library, const Module *module, Arena *arena);
