// Which files have anything to do with models. Only their definitions are roots, also under
// `--eager`; the others still run when a root calls them.

#pragma once

#include "check/plan/reach.h"
#include "flow/library/library.h"

typedef enum {
  NOT_EXAMINED,
  EXAMINED_FOR_USES,   // it has nothing to do with models, but copies or pickles by itself
  EXAMINED,            // a file that reaches models imports it
  EXAMINED_FOR_MODELS, // its imports lead to a library of models
} Examined;

typedef struct {
  uint8_t *by_file; // Examined
  Reach uses;       // in the files that are examined for their uses, only these pieces are roots
} Examination;

Examination examined_files(const ImportGraph *graph, Project *project, Library *library,
                           Arena *arena);
