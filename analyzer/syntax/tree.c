// Copies without recursion, because a chain of operators is as deep as it is long.

#include "syntax/tree.h"

// A twig whose kids are being copied.
typedef struct {
  uint32_t twig, last_kid;
  uint32_t separators;
  uint32_t separator_end; // of the last one
} Parent;

void tree_clear(Tree *tree) {
  tree->twigs.count = tree->ids.count = 0;
  array_push(NULL, &tree->twigs, (Twig){0});
  array_push(NULL, &tree->ids, NULL);
}

void tree_free(Tree *tree) {
  array_free(&tree->twigs);
  array_free(&tree->ids);
  ts_tree_cursor_delete(&tree->cursor);
}

static uint32_t add_twig(Tree *tree, TSNode node, TSSymbol symbol, bool keeps_ids) {
  Twig twig = {.start = ts_node_start_byte(node), .end = ts_node_end_byte(node), .symbol = symbol};
  array_push(NULL, &tree->twigs, twig);
  if (keeps_ids) array_push(NULL, &tree->ids, node.id);
  return tree->twigs.count - 1;
}

static void add_separator(Tree *tree, Parent *parent, TSNode node) {
  parent->separator_end = ts_node_end_byte(node);
  if (++parent->separators <= UINT8_MAX) twig_at(tree, parent->twig)->own_separators++;
}

static void adopt(Tree *tree, Parent *parent, uint32_t kid) {
  Twig *twig = twig_at(tree, kid);
  twig->separators = (uint8_t)parent->separators;
  if (parent->separators) twig->gap = twig->start - parent->separator_end + 1;
  link_twig(tree, parent->twig, parent->last_kid, kid);
  parent->last_kid = kid;
}

void tree_copy(Tree *tree, TSNode node, const uint8_t *constructs, bool keeps_ids) {
  TSTreeCursor *cursor = &tree->cursor;
  Array(Parent) parents = {0};
  ts_tree_cursor_reset(cursor, node);
  uint32_t twig = add_twig(tree, node, ts_node_symbol(node), keeps_ids);
  for (;;) {
    if (twig && ts_tree_cursor_goto_first_child(cursor)) {
      array_push(NULL, &parents, (Parent){twig});
    } else {
      for (; parents.count && !ts_tree_cursor_goto_next_sibling(cursor); parents.count--)
        ts_tree_cursor_goto_parent(cursor);
      if (!parents.count) break;
    }
    node = ts_tree_cursor_current_node(cursor);
    TSSymbol symbol = ts_node_symbol(node);
    bool is_kept = constructs[symbol] != IS_PUNCTUATION && constructs[symbol] != IS_comment;
    twig = is_kept ? add_twig(tree, node, symbol, keeps_ids) : NO_TWIG;
    if (twig) adopt(tree, &array_last(&parents), twig);
    if (constructs[symbol] == IS_PUNCTUATION) add_separator(tree, &array_last(&parents), node);
  }
  array_free(&parents);
}
