// A Spot is a node together with all that encloses it, which the lowered tree does not record.

#pragma once

#include "project/project.h"

typedef struct FileWords FileWords;
typedef struct WordIndex WordIndex;

// A Round is what the fixes of one check share. Everything that is worked out for them lives in
// `arena`.
typedef struct {
  Project *project;
  const Modules *all;
  Parser *parser;
  WordIndex *word_index;
  Arena *arena;
  FileWords **indexed; // one for each of `all`, once they are needed
  IdMap open_searches; // the nodes whose sources are being sought
  unsigned nested_searches;
  uint32_t looks; // at expressions, for the present fix
  IdMap files;    // Module to File
  IdMap scopes;   // Node to what scope.c knows of it
  IdMap moves;    // Node of a function to the FixDraft that moves it
  IdMap families; // Node to what family.c knows of it
  IdMap searches; // a word and a question, hashed, to the Uses that were found
  IdMap walks;    // Node of a class to the number of trails that have gone through it
} Round;

// Searches multiply where functions are handed around. A fix that needs more is not offered.
enum { MAX_LOOKS = 3000 };

static inline bool may_look(Round *round) { return round->looks++ < MAX_LOOKS; }

typedef struct {
  Round *round;
  const Module *module;
  const Unit *unit;
  const char *text;
  char quote;        // that its strings prefer, once that is known
  Map new_names;     // that the fixes of this round define
  Map stems;         // what naming.c knows of the names for each purpose
  Map new_functions; // the same, by their text
  Map globals;       // what scope.c knows of them
  IdMap locals;      // the same for each scope
} File;

typedef struct Spot {
  File *file;
  const Node *node;
  const struct Spot *parent; // NULL at the top level
} Spot;

typedef Array(const Spot *) Spots;

typedef struct {
  Spots spots;
  bool is_partial; // there may be more than could be listed
} Uses;

File *file_of(Round *round, const Module *module);

static inline Span file_span(const File *file) { return (Span){0, file->unit->source->length}; }

static inline Arena *arena_of(const Spot *spot) { return spot->file->round->arena; }

static inline bool span_holds(Span outer, Span inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}

// The innermost node around `span`, or NULL.
const Spot *spot_around(File *file, Span span);
// `node` must lie directly below the spot. NULL if it is.
const Spot *spot_below(const Spot *spot, const Node *node);
const Spot *spot_child(const Spot *spot, uint32_t index);
// A statement of the module, or of the class at `parent`.
const Spot *spot_of_piece(File *file, const Spot *parent, const Piece *piece);
// The spot itself and all below it, in class bodies too.
Spots spots_within(const Spot *spot);

static inline bool spot_is(const Spot *spot, NodeKind kind) {
  return spot && spot->node->kind == kind;
}

// With its decorators, if it is a definition.
Span spot_span(const Spot *spot);

static inline bool spot_holds(const Spot *outer, const Spot *inner) {
  return outer->file == inner->file && span_holds(spot_span(outer), inner->node->span);
}

static inline bool spot_precedes(const Spot *a, const Spot *b) {
  return a->file == b->file && a->node->span.end <= b->node->span.start;
}

// Whether a part of its text is code that has no node, as the message of an `assert` is.
bool spot_hides_code(const Spot *spot);

// Whether the parent is of this kind, and has the spot as that child.
bool spot_is_child(const Spot *spot, NodeKind kind, uint32_t index);
// The nearest of that kind strictly above the spot, or NULL.
const Spot *spot_enclosing(const Spot *spot, NodeKind kind);
const Spot *spot_statement(const Spot *spot);
// The statement of the module that holds the spot.
const Spot *spot_top(const Spot *spot);
// Whether the expression is assigned to or deleted.
bool spot_is_target(const Spot *spot);
// The call of which the spot is the callee, or NULL.
const Spot *spot_called(const Spot *spot);
// The call that has the spot as an argument, or NULL.
const Spot *call_taking(const Spot *argument);
// `layer.register_forward_hook(...)` and its like.
bool registers_hook(const Spot *call);
// The NAME of `object.NAME(...)` at the spot; empty for anything else.
Name called_method(const Spot *call);
// The NAME if the spot is the object of `object.NAME`; else empty.
Name attribute_taken_of(const Spot *object);
bool has_starred_argument(const Node *call);
// The value of the call's argument with this keyword, or NULL.
const Node *call_keyword(const Node *call, const char *keyword);

Name spot_text(const Spot *spot);
