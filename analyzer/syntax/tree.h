// tree-sitter's tree, copied into one array without its punctuation and comments. Links are
// distances, so the twigs of a phrase can be moved from one tree to another as they are.

#pragma once

#include <tree_sitter/api.h>

#include "base/array.h"
#include "syntax/constructs.h"

enum { NO_TWIG, ROOT_TWIG };

typedef struct {
  uint32_t start, end;      // bytes of the text
  uint32_t first_kid, next; // how far ahead they are; 0 for none
  uint32_t gap;             // back to the nearest punctuation before it in its parent; 0 for none
  TSSymbol symbol;
  uint8_t separators;     // how much punctuation precedes it there, modulo 256
  uint8_t own_separators; // how much it holds itself, counted up to 255
} Twig;

// Release it with tree_free. A zeroed one must be cleared before use.
typedef struct {
  Array(Twig) twigs;
  Array(const void *) ids; // tree-sitter's for each twig, if they were asked for
  TSTreeCursor cursor;
} Tree;

void tree_clear(Tree *tree);
// Appends the node and all below it. `constructs` has a Construct for each symbol.
void tree_copy(Tree *tree, TSNode node, const uint8_t *constructs, bool keeps_ids);
void tree_free(Tree *tree);

static inline Twig *twig_at(const Tree *tree, uint32_t index) { return &tree->twigs.items[index]; }

static inline uint32_t first_twig(const Tree *tree, uint32_t parent) {
  uint32_t distance = twig_at(tree, parent)->first_kid;
  return distance ? parent + distance : NO_TWIG;
}

static inline uint32_t next_twig(const Tree *tree, uint32_t index) {
  uint32_t distance = twig_at(tree, index)->next;
  return distance ? index + distance : NO_TWIG;
}

static inline uint32_t last_twig(const Tree *tree, uint32_t parent) {
  uint32_t last = first_twig(tree, parent);
  while (last && next_twig(tree, last)) last = next_twig(tree, last);
  return last;
}

// Makes `kid` the one after `previous` in `parent`, or its first if `previous` is NO_TWIG.
static inline void link_twig(Tree *tree, uint32_t parent, uint32_t previous, uint32_t kid) {
  if (previous)
    twig_at(tree, previous)->next = kid - previous;
  else
    twig_at(tree, parent)->first_kid = kid - parent;
}
