// The walk itself, and how matches come to hang on the nodes that it makes.

#include "syntax/lower.h"

#include "syntax/bounds.h"

static const char too_deep[] = "the code is nested beyond the limit of 400 levels of syntax";
_Static_assert(MAX_NODE_DEPTH == 400, "the message quotes the limit");

// In Lowering.captured, for a node that has not been lowered.
static const Node not_lowered;

static Kid kid_of(const Parser *parser, uint32_t index) {
  const Twig *twig = twig_at(&parser->tree, index);
  const Digest *digest = &parser->digest;
  return (Kid){.twig = index,
               .span = digest_span(digest, twig->start, twig->end),
               .symbol = twig->symbol,
               .construct = parser->constructs[twig->symbol],
               .first = twig->start < digest->length ? digest->origins[twig->start].kind : 0,
               .before = twig->gap ? digest->origins[twig->start - twig->gap].kind : TOKEN_END,
               .separators = twig->separators};
}

Kids kids_of(Lowering *l, Kid parent) {
  Parser *parser = l->parser;
  Kids kids = {.first = parser->kids.count};
  if (!parent.twig) return kids;
  const Tree *tree = &parser->tree;
  kids.separators = twig_at(tree, parent.twig)->own_separators;
  for (uint32_t i = first_twig(tree, parent.twig); i; i = next_twig(tree, i), kids.count++)
    array_push(NULL, &parser->kids, kid_of(parser, i));
  return kids;
}

Kid kid_at(const Lowering *l, Kids kids, uint32_t index) {
  return index < kids.count ? l->parser->kids.items[kids.first + index] : (Kid){0};
}

Node *new_node(Lowering *l, NodeKind kind, Span span, uint32_t count) {
  Node *node = arena_allocate(l->arena, sizeof(Node) + count * sizeof(Node *));
  node->kind = (uint8_t)kind;
  node->span = span;
  node->count = count;
  return node;
}

Node *node_of_kids(Lowering *l, NodeKind kind, Span span, Kids kids, uint32_t from,
                   uint32_t reserved) {
  Node *node = new_node(l, kind, span, reserved + (kids.count > from ? kids.count - from : 0));
  node->count = reserved;
  for (uint32_t i = from; i < kids.count; i++) {
    const Node *child = lower(l, kid_at(l, kids, i));
    if (child) node->children[node->count++] = child;
  }
  return node;
}

Node *implied_tuple(Lowering *l, Kids kids, uint32_t from) {
  Span span = {kid_at(l, kids, from).span.start, kid_at(l, kids, kids.count - 1).span.end};
  l->depth++;
  Node *tuple = node_of_kids(l, NODE_TUPLE, span, kids, from, 0);
  l->depth--;
  return tuple;
}

Nodes lower_list(Lowering *l, Kids kids, uint32_t count) {
  if (!count) return (Nodes){0};
  Nodes nodes = {arena_new_array(l->arena, const Node *, count), count, count};
  for (uint32_t i = 0; i < count; i++) nodes.items[i] = lower(l, kid_at(l, kids, i));
  return nodes;
}

Node *lower_leaf(Lowering *l, Kid kid, NodeKind kind) { return new_node(l, kind, kid.span, 0); }

Node *lower_children(Lowering *l, Kid kid, NodeKind kind) {
  return node_of_kids(l, kind, kid.span, kids_of(l, kid), 0, 0);
}

Node *lower_first_child(Lowering *l, Kid kid, NodeKind kind) {
  Node *node = new_node(l, kind, kid.span, 1);
  node->children[0] = lower(l, kid_at(l, kids_of(l, kid), 0));
  return node;
}

Node *lower_inside(Lowering *l, Kid kid, NodeKind kind) {
  (void)kind;
  Kid inside = kid_at(l, kids_of(l, kid), 0);
  l->depth--;
  Node *node = lower(l, inside);
  l->depth++;
  return node;
}

const Match *with_match(Arena *arena, const Match *list, const Match *added) {
  if (!list && !added->next) return added;
  if (list && list->shape == added->shape && !added->captures) return list;
  bool goes_later = list && list->shape->index < added->shape->index;
  Match *head = arena_copy(arena, goes_later ? list : added, sizeof(Match));
  head->next = goes_later ? with_match(arena, list->next, added) : list;
  return head;
}

Node *stand_for(Lowering *l, Kid kid, Node *node) {
  if (!node || (node->kind == NODE_UNKNOWN && kid.first != TOKEN_INTEGER)) return node;
  const Match *matches = l->parser->compiled->by_symbol[kid.symbol];
  if (!node->matches) {
    node->matches = matches;
  } else {
    for (; matches; matches = matches->next)
      node->matches = with_match(l->arena, node->matches, matches);
  }
  uint64_t id = l->captured.count ? id_of(l->parser->tree.ids.items[kid.twig]) : 0;
  if (id && id_map_get(&l->captured, id)) id_map_put(NULL, &l->captured, id, node);
  return node;
}

bool is_too_deep(Lowering *l, Span span, uint32_t levels) {
  if (l->depth + levels < MAX_NODE_DEPTH) return false;
  l->losses++;
  array_push(NULL, &l->faults, (SyntaxFault){span.start, too_deep});
  return true;
}

static Recipe recipe_for(Construct construct) {
  if (expression_recipes[construct].lower) return expression_recipes[construct];
  if (statement_recipes[construct].lower) return statement_recipes[construct];
  if (definition_recipes[construct].lower) return definition_recipes[construct];
  return (Recipe){lower_leaf, NODE_UNKNOWN};
}

// A block adds no more than the statement above it was allowed, so that it is never cut itself.
static bool may_be_cut(Construct construct) {
  return construct != IS_block && construct != IS_else_clause && construct != IS_finally_clause &&
         construct != IS_except_clause && construct != IS_case_clause && construct != IS_pair &&
         construct != IS_with_item && construct != IS_for_in_clause && construct != IS_if_clause &&
         construct != IS_identifier;
}

// tree-sitter may read `*a.b` as `(*a).b`. This moves the star back out.
static Node *with_star_outside(Node *node) {
  bool is_trailer = node && (node->kind == NODE_ATTRIBUTE || node->kind == NODE_SUBSCRIPT ||
                             node->kind == NODE_CALL);
  if (!is_trailer || node->children[0]->kind != NODE_STARRED) return node;
  Node *star = (Node *)node->children[0];
  node->children[0] = star->children[0];
  node->span.start = star->children[0]->span.start;
  star->children[0] = node;
  star->span.end = node->span.end;
  return star;
}

Node *lower(Lowering *l, Kid kid) {
  enum { UNCUT_LEVELS = 4 };
  if (!kid.twig) return NULL;
  if (l->depth + UNCUT_LEVELS >= MAX_NODE_DEPTH && may_be_cut(kid.construct) &&
      is_too_deep(l, kid.span, UNCUT_LEVELS))
    return new_node(l, NODE_UNKNOWN, kid.span, 0);
  uint32_t kid_count = l->parser->kids.count;
  Recipe recipe = recipe_for(kid.construct);
  l->depth++;
  Node *node = recipe.lower(l, kid, recipe.kind);
  l->depth--;
  l->parser->kids.count = kid_count;
  return with_star_outside(stand_for(l, kid, node));
}

Node *lower_below(Lowering *l, Kid kid, uint32_t levels) {
  l->depth += levels;
  Node *node = lower(l, kid);
  l->depth -= levels;
  return node;
}

// Each piece is a tree of its own, whether or not its class is lowered with it.
void lower_pieces(Lowering *l, Kids statements, const Piece *pieces, uint32_t count) {
  uint32_t outer_depth = l->depth;
  l->depth = 0;
  uint32_t next = 0;
  for (uint32_t i = 0; i < count; i++) {
    Span span = pieces[i].span;
    while (next < statements.count && kid_at(l, statements, next).span.start < span.start) next++;
    Kid statement = kid_at(l, statements, next);
    const Node *node = statement.span.start == span.start ? lower(l, statement) : NULL;
    if (!node) node = new_node(l, NODE_UNKNOWN, span, 0);
    array_push(NULL, &l->pieces, (LoweredPiece){&pieces[i], node});
  }
  l->depth = outer_depth;
}

static Node *captured_node(const Lowering *l, TSNode capture) {
  Node *node = capture.id ? id_map_get(&l->captured, id_of(capture.id)) : NULL;
  return node == &not_lowered ? NULL : node;
}

static const Match *finish_match(Lowering *l, const CompiledShape *shape, const TSNode *captures) {
  if (shape->capture_count == 1) return &shape->shared;
  const Node **nodes = arena_new_array(l->arena, const Node *, shape->capture_count);
  for (uint32_t i = 0; i < shape->capture_count; i++) nodes[i] = captured_node(l, captures[i]);
  Match match = {.shape = &shape->shape, .captures = nodes};
  return arena_copy(l->arena, &match, sizeof match);
}

// Backwards, because each match goes in front of the others of its shape.
static void hang_matches(Lowering *l) {
  const Parser *parser = l->parser;
  for (uint32_t i = parser->matches.count; i-- > 0;) {
    const CompiledShape *shape = parser->matches.items[i].shape;
    const TSNode *captures = parser->captures.items + parser->matches.items[i].first_capture;
    TSNode role = captures[shape->shape.role_capture];
    Node *node = captured_node(l, role);
    bool is_direct = shape->shape.role == ROLE_FINDING && parser->compiled->needs_whole_files;
    if (!node && !is_direct) continue;
    const Match *match = finish_match(l, shape, captures);
    if (node) node->matches = with_match(l->arena, node->matches, match);
    if (is_direct)
      array_push(NULL, &l->findings, (DirectMatch){parser_span(parser, role), node, match});
  }
}

void lower_tree(Lowering *l, const Piece *pieces, uint32_t count) {
  Parser *parser = l->parser;
  Kid module = kid_of(parser, ROOT_TWIG);
  const char *limit = parser_query(parser, l->unit->source);
  if (limit) array_push(NULL, &l->faults, (SyntaxFault){module.span.start, limit});
  array_each (capture, &parser->captures) {
    if (capture->id) id_map_put(NULL, &l->captured, id_of(capture->id), &not_lowered);
  }
  parser->kids.count = 0;
  lower_pieces(l, kids_of(l, module), pieces, count);
  hang_matches(l);
  id_map_free(&l->captured);
}
