// Finds the way down to a node, parsing only the pieces on that way.

#include "fix/spot.h"

File *file_of(Round *round, const Module *module) {
  File *file = id_map_get(&round->files, id_of(module));
  if (file) return file;
  const Unit *unit = project_unit(round->project, module);
  file = arena_new(round->arena, File);
  *file = (File){round, module, unit, unit->source->text};
  id_map_put(round->arena, &round->files, id_of(module), file);
  return file;
}

static const Spot *spot_new(File *file, const Spot *parent, const Node *node) {
  return node ? arena_copy(file->round->arena, &(Spot){file, node, parent}, sizeof(Spot)) : NULL;
}

const Spot *spot_below(const Spot *spot, const Node *node) {
  return spot_new(spot->file, spot, node);
}

const Spot *spot_child(const Spot *spot, uint32_t index) {
  return index < spot->node->count ? spot_below(spot, spot->node->children[index]) : NULL;
}

const Spot *spot_of_piece(File *file, const Spot *parent, const Piece *piece) {
  return spot_new(file, parent, unit_lower(file->unit, piece, file->round->parser));
}

typedef struct {
  const Node *whole;
  Nodes nodes;
} Parts;

static bool add_part(void *context, const Node *node) {
  Parts *parts = context;
  if (node != parts->whole) array_push(NULL, &parts->nodes, node);
  return node == parts->whole;
}

// On the heap.
static Nodes parts_of(const Node *node) {
  Parts parts = {node};
  node_walk(node, add_part, &parts);
  return parts.nodes;
}

static Span node_span(const Node *node) {
  const Nodes *decorators = NULL;
  if (node->kind == NODE_FUNCTION) decorators = &node->function->decorators;
  if (node->kind == NODE_CLASS) decorators = &node->class_syntax->decorators;
  Span whole = node->span;
  if (decorators && decorators->count) whole.start = decorators->items[0]->span.start;
  return whole;
}

Span spot_span(const Spot *spot) { return node_span(spot->node); }

static const Spot *piece_around(File *file, const Spot *parent, const Body *body, Span span) {
  const Piece *pieces = body->pieces.items;
  uint32_t low = 0;
  for (uint32_t high = body->pieces.count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (pieces[middle].span.end < span.end)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == body->pieces.count || !span_holds(pieces[low].span, span)) return NULL;
  return spot_of_piece(file, parent, &pieces[low]);
}

// These may be very long, and their children are in order.
static const Spot *element_around(const Spot *spot, Span span) {
  const Node *list = spot->node;
  uint32_t low = 0;
  for (uint32_t high = list->count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (list->children[middle]->span.end < span.end)
      low = middle + 1;
    else
      high = middle;
  }
  bool is_found = low < list->count && span_holds(node_span(list->children[low]), span);
  return is_found ? spot_child(spot, low) : NULL;
}

static const Spot *part_around(const Spot *spot, Span span) {
  if (spot_is(spot, NODE_LIST) || spot_is(spot, NODE_TUPLE) || spot_is(spot, NODE_BLOCK))
    return element_around(spot, span);
  const Spot *found = NULL;
  Nodes parts = parts_of(spot->node);
  for (uint32_t i = 0; i < parts.count && !found; i++)
    if (span_holds(node_span(parts.items[i]), span)) found = spot_below(spot, parts.items[i]);
  array_free(&parts);
  if (found || !spot_is(spot, NODE_CLASS)) return found;
  return piece_around(spot->file, spot, spot->node->class_syntax->body, span);
}

const Spot *spot_around(File *file, Span span) {
  const Spot *spot = NULL;
  for (const Spot *inner = piece_around(file, NULL, &file->unit->body, span); inner;
       inner = part_around(inner, span))
    spot = inner;
  return spot;
}

static void add_within(const Spot *spot, Spots *spots) {
  array_push(arena_of(spot), spots, spot);
  Nodes parts = parts_of(spot->node);
  array_each (part, &parts) add_within(spot_below(spot, *part), spots);
  array_free(&parts);
  if (!spot_is(spot, NODE_CLASS)) return;
  array_each (piece, &spot->node->class_syntax->body->pieces)
    add_within(spot_of_piece(spot->file, spot, piece), spots);
}

Spots spots_within(const Spot *spot) {
  Spots spots = {0};
  add_within(spot, &spots);
  return spots;
}

bool spot_is_child(const Spot *spot, NodeKind kind, uint32_t index) {
  if (!spot || !spot_is(spot->parent, kind)) return false;
  const Node *parent = spot->parent->node;
  return index < parent->count && parent->children[index] == spot->node;
}

const Spot *spot_enclosing(const Spot *spot, NodeKind kind) {
  for (spot = spot->parent; spot; spot = spot->parent)
    if (spot_is(spot, kind)) return spot;
  return NULL;
}

const Spot *spot_statement(const Spot *spot) {
  while (spot->parent && !spot_is(spot->parent, NODE_BLOCK) && !spot_is(spot->parent, NODE_CLASS))
    spot = spot->parent;
  return spot;
}

const Spot *spot_top(const Spot *spot) {
  while (spot->parent) spot = spot->parent;
  return spot;
}

bool spot_is_target(const Spot *spot) {
  if (!spot->parent) return false;
  const Node *parent = spot->parent->node;
  switch (parent->kind) {
  case NODE_TUPLE:
  case NODE_LIST:
  case NODE_STARRED: return spot_is_target(spot->parent);
  case NODE_ASSIGN:
  case NODE_ANNOTATED:
  case NODE_AUGMENTED:
  case NODE_WITH_ITEM: return parent->children[0] != spot->node;
  case NODE_FOR:
  case NODE_FOR_CLAUSE:
  case NODE_WALRUS: return parent->children[0] == spot->node;
  case NODE_HANDLER:
  case NODE_CASE: return parent->children[1] == spot->node;
  default: return parent->kind == NODE_DELETE;
  }
}

const Spot *spot_called(const Spot *spot) {
  return spot_is_child(spot, NODE_CALL, 0) ? spot->parent : NULL;
}

const Spot *call_taking(const Spot *argument) {
  if (spot_is(argument->parent, NODE_KEYWORD)) argument = argument->parent;
  return spot_is(argument->parent, NODE_CALL) && !spot_called(argument) ? argument->parent : NULL;
}

bool registers_hook(const Spot *call) {
  Name method = called_method(call);
  return name_ends_with(method, "_hook") &&
         (name_starts_with(method, "register_") || name_starts_with(method, "_register_"));
}

Name called_method(const Spot *call) {
  const Node *callee = spot_is(call, NODE_CALL) ? call->node->children[0] : NULL;
  return callee && callee->kind == NODE_ATTRIBUTE ? callee->name : (Name){0};
}

Name attribute_taken_of(const Spot *object) {
  return spot_is_child(object, NODE_ATTRIBUTE, 0) ? object->parent->node->name : (Name){0};
}

bool has_starred_argument(const Node *call) {
  for (uint32_t i = 1; i < call->count; i++) {
    NodeKind kind = call->children[i]->kind;
    if (kind == NODE_STARRED || kind == NODE_DOUBLE_STARRED) return true;
  }
  return false;
}

bool spot_hides_code(const Spot *spot) {
  return spot_is(spot, NODE_UNKNOWN) || spot_is(spot, NODE_ASSERT) || spot_is(spot, NODE_RAISE) ||
         spot_is(spot, NODE_FORMATTED) || spot_is(spot, NODE_CASE);
}

const Node *call_keyword(const Node *call, const char *keyword) {
  for (uint32_t i = 1; i < call->count; i++) {
    const Node *argument = call->children[i];
    if (argument->kind == NODE_KEYWORD && name_is(argument->name, keyword))
      return argument->children[0];
  }
  return NULL;
}

Name spot_text(const Spot *spot) {
  return source_slice(spot->file->unit->source, spot->node->span);
}
