// Which files have anything to do with models. Only their definitions are roots, also under
// `--eager`; the others still run when a root calls them.

#pragma once

#include "check/plan/imports.h"
#include "flow/library/library.h"

typedef enum {
  NOT_EXAMINED,
  EXAMINED,            // a file that reaches models imports it, or it copies or pickles by itself
  EXAMINED_FOR_MODELS, // its imports lead to a library of models
} Examined;

// An Examined for each file of the graph.
uint8_t *examined_files(const ImportGraph *graph, Project *project, Library *library, Arena *arena);
