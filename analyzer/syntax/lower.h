// Lowering turns tree-sitter's tree into Nodes, with one small function for each construct. The
// tree has no errors, so children are taken by position, which costs less than by field.

#pragma once

#include "syntax/parser.h"

typedef struct {
  const Piece *piece;
  const Node *node;
} LoweredPiece;

// The caller sets the first four fields, and zeroes the rest.
typedef struct {
  const Unit *unit;
  const Outline *outline;
  Parser *parser;
  Arena *arena;

  // The results, on the heap. Nodes are complete only when lower_tree has returned.
  Array(LoweredPiece) pieces;
  Faults faults;
  DirectMatches findings;

  IdMap captured;           // the id of each node that the query captured, to its Node
  FunctionSyntax *function; // the innermost one
  uint32_t depth;
  uint32_t losses;   // holes and cuts so far
  uint32_t sharings; // operands that two comparisons share, so far
  bool skips_class_body;
} Lowering;

// Matches and lowers the parser's tree, which is of `count` neighbouring pieces.
void lower_tree(Lowering *l, const Piece *pieces, uint32_t count);

// The rest is shared by the files that do the lowering.

// A run of Parser.kids. It lasts until the enclosing lower() returns.
typedef struct {
  uint32_t first, count;
  uint32_t separators; // all the punctuation, counted up to 255
} Kids;

Kids kids_of(Lowering *l, Kid parent);
// Past the end, a Kid without a twig, which lowers to NULL.
Kid kid_at(const Lowering *l, Kids kids, uint32_t index);

// NULL for a statement that is left out.
Node *lower(Lowering *l, Kid kid);
// For a child of a Node that has no Kid of its own, and so lies `levels` deeper.
Node *lower_below(Lowering *l, Kid kid, uint32_t levels);
// Records that `node` stands for `kid`, so that the kid's matches hang on it.
Node *stand_for(Lowering *l, Kid kid, Node *node);
// True, with a fault, if a node `levels` below the present one would be too deep.
bool is_too_deep(Lowering *l, Span span, uint32_t levels);

Node *new_node(Lowering *l, NodeKind kind, Span span, uint32_t count);
// A node whose children are the kids from `from` on, after `reserved` empty places.
Node *node_of_kids(Lowering *l, NodeKind kind, Span span, Kids kids, uint32_t from,
                   uint32_t reserved);
// The kids from `from` on, as a tuple that the source does not enclose.
Node *implied_tuple(Lowering *l, Kids kids, uint32_t from);
Nodes lower_list(Lowering *l, Kids kids, uint32_t count);
void lower_pieces(Lowering *l, Kids statements, const Piece *pieces, uint32_t count);

static inline Name kid_name(const Lowering *l, Kid kid) {
  return source_slice(l->unit->source, kid.span);
}

typedef Node *Lowerer(Lowering *l, Kid kid, NodeKind kind);

typedef struct {
  Lowerer *lower;
  NodeKind kind;
} Recipe;

// Each of these tables holds the constructs of its file.
extern const Recipe expression_recipes[CONSTRUCT_COUNT];
extern const Recipe statement_recipes[CONSTRUCT_COUNT];
extern const Recipe definition_recipes[CONSTRUCT_COUNT];

Lowerer lower_leaf, lower_children, lower_first_child, lower_inside, lower_string, lower_case;
Operator operator_of(TokenKind kind);
