// Which definitions can lead into some others, for a check of a few named files.
//
// Code gets at a definition by its name, in the same file or through imports. So the search follows
// the imports backwards, and takes each piece whose text has the name. It takes too much rather
// than too little: a mention in a comment counts, and so does a module that is used as a whole.

#pragma once

#include "check/plan/imports.h"

typedef struct {
  const ImportGraph *graph;
  Project *project;
  Arena *arena;
  IdMap pieces;   // those that are reached
  Map *names;     // by file: the global names that are
  IdMap definers; // File to the names that each of its pieces binds
  Array(struct ReachedName) waiting;
  Array(struct ReachedPiece {
    const File *file;
    const Piece *piece;
  }) decorated;
} Reach;

Reach reach_new(const ImportGraph *graph, Project *project, Arena *arena);
// Each adds the code itself and all that can lead into it.
void reach_file(Reach *reach, const File *file);
void reach_offset(Reach *reach, const File *file, uint32_t offset);
void reach_name(Reach *reach, const File *file, Name name);
// The pieces of this one file that can lead to the name. A star stands for all of them.
void reach_within(Reach *reach, const File *file, Name name);

static inline bool is_reached(const Reach *reach, const Piece *piece) {
  return id_map_get(&reach->pieces, id_of(piece));
}
