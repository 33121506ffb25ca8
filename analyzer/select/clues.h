// Tells from its words alone whether a piece of code could start a fault. A piece without a clue
// can still pass one on, but then it names something that has one (see survey.h).
//
// The names come from the rules and the library table, so a new name in a rule needs no change
// here.

#pragma once

#include "select/bindings.h"
#include "select/words.h"

// The last parts of the names that matter, for a receiver or a module that cannot be resolved.
typedef struct {
  Map methods, functions; // Name to its Symbol
} ClueWords;

ClueWords clue_words(const Library *library, Arena *arena);

typedef struct {
  const Library *library;
  const ClueWords *words;
  const Unit *unit;
  Map imported;
  WordReader *reader;
  Arena *arena;
} ClueFinder;

// `piece` is no class. Sets a bit of `calls` for each `self.name` in it: see name_bit.
bool has_clue(const ClueFinder *finder, const Piece *piece, bool is_method, uint64_t *calls);

static inline uint64_t name_bit(Name name) { return UINT64_C(1) << (name.hash & 63); }
