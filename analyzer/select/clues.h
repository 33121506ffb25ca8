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
  const Body *class_body; // of the member that is being searched, or NULL
} ClueFinder;

typedef struct {
  uint64_t calls; // of a method: the names that it reads from `self`; see name_bit
  bool is_relevant;
  bool has_use;        // it may copy or send something
  bool keeps_argument; // a helper's method stores something that may be a tensor
  bool stores_on_self; // a short function does, so it may be a decorator of methods
  bool makes_stray;    // a tensor that may stay behind, if `forward` or the constructor gets here
  bool returns_lambda; // through a callback, which a run with unknown arguments may never call
} PieceState;

typedef enum { IN_MODULE, IN_MODEL, IN_HELPER } Home;

// `piece` is no top-level class. It is relevant if it has a clue.
PieceState find_clue(const ClueFinder *finder, const Piece *piece, Home home);
bool inherits_clue(const ClueFinder *finder, const Piece *class);
bool may_be_model(const ClueFinder *finder, const Piece *class);
