// A Unit is one file, outlined at once and parsed piece by piece.
//
// Parsing costs fifty times as much as lexing, and most of a project is of no interest. So one
// lexical pass cuts the file into pieces, one for each statement of the module or of a class, and
// tree-sitter sees a piece only when someone asks for its node. A Unit depends on nothing but the
// file's text and the rules, and may be read from several threads.

#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "syntax/node.h"
#include "syntax/rules.h"

typedef enum { PIECE_FUNCTION, PIECE_CLASS, PIECE_IMPORT, PIECE_STATEMENT } PieceKind;

typedef struct Piece {
  uint8_t kind; // PieceKind; a whole `if` or `try`, with any definitions in it, is a statement
  bool is_decorated;
  Span span;                  // decorators included
  Name name;                  // of a function or class
  const Body *body;           // of a class
  _Atomic(const Node *) node; // read it through unit_lower
} Piece;

// The pieces that may give a name its value, in source order: those that define, import, assign or
// delete it, and statements that start with it, such as `TABLE["a"] = f` and `TABLE.update(...)`.
typedef struct Binder {
  const Piece *piece;
  const struct Binder *next;
} Binder;

// The statements of a module or a class. A class inside a function or another statement has a Body
// too, whose pieces are lowered with it.
struct Body {
  Array(Piece) pieces;
  Map binders; // Name to Binder; star imports are under "*"
};

static inline const Binder *body_binders(const Body *body, Name name) {
  return map_get(&body->binders, name);
}

// An import anywhere in the file, as the outline read it.
typedef struct {
  Import import;
  uint32_t offset; // of the imported name
  bool is_global;  // it binds a name of the module, not of a function or class
} OutlinedImport;

// A match with a @finding capture. Its text predicates hold; the others are still to be tested.
typedef struct {
  Span span;
  const Node *node; // the lowered node with that span, or NULL
  const Match *match;
} DirectMatch;

typedef Array(DirectMatch) DirectMatches;
typedef struct UnitState UnitState;

// What later stages have worked out from this file alone. Each is 0 until some thread has.
typedef struct {
  _Atomic(bool) knows_filled_dicts;
  _Atomic(uint64_t) filled_dicts; // see flow/python/registry_home.c
} UnitNotes;

typedef struct {
  const Source *source;
  Body body;
  Array(OutlinedImport) imports;
  Array(const Import *) stars; // the star imports among them
  Array(Span) directives;      // the comments that contain "pickleproof:", from their `#`
  UnitNotes *notes;
  UnitState *state; // private to this folder
} Unit;

// A tree-sitter parser with its scratch space. Each thread needs its own.
typedef struct Parser Parser;
Parser *parser_new(const RuleSet *rules);
void parser_delete(Parser *parser);

// Outlines the source, and takes ownership of it. Never fails: see unit_problems.
Unit *unit_new(Source *source);
void unit_delete(Unit *unit);

// The piece's statement, parsed and matched on first use; never NULL. Lowering a class parses only
// its decorators and header. Any piece may give NODE_UNKNOWN, if it is past a limit. `pass`,
// docstrings and IPython's magics are no pieces.
const Node *unit_lower(const Unit *unit, const Piece *piece, Parser *parser);
// The same for a function, whose nodes go into `arena` unless others may need them.
const Node *unit_lower_into(const Unit *unit, const Piece *piece, Parser *parser, Arena *arena);
// Lowers every piece, those of classes included.
void unit_lower_all(const Unit *unit, Parser *parser);

// Appends the @finding matches of the whole file, in source order. Lowers every piece.
void unit_direct_matches(const Unit *unit, Parser *parser, Arena *arena, DirectMatches *matches);

// Appends, in line order, why the file or parts of it cannot be checked. It parses the pieces that
// the outline found suspect. The strings are copied into the arena.
void unit_problems(const Unit *unit, Parser *parser, Arena *arena, Problems *problems);

// The logical line around `offset`: a whole simple statement, or the header of a compound one.
Span unit_statement_at(const Unit *unit, uint32_t offset);
// The logical line that holds the offset, or else the next one, or else an empty span at the end.
Span unit_line_from(const Unit *unit, uint32_t offset);
// The definitions around `offset`, as "Class.method", or "" at the top level. Parses nothing.
const char *unit_scope_at(const Unit *unit, uint32_t offset, Arena *arena);

// Prints the outline and every lowered piece, for tests and debugging.
void unit_dump(const Unit *unit, Parser *parser, Buffer *out);
