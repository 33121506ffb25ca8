// Whether a module has a decorator that fills a dict. Most global dicts that start empty are
// caches, and to look for their registrations would send each root through the whole project.

#include "flow/evaluator.h"

typedef struct {
  Array(const FunctionSyntax *) functions; // around the present node
  Arena *arena;
  Names passed; // the names that the function has stored or given to a call so far
  bool stores;  // an argument
  bool returns; // an argument that it has passed
} Filler;

// cls, (cls, defaults), partial(cls, **defaults)
static bool hands_on(const Filler *filler, const Node *node, bool is_outermost) {
  if (node->kind == NODE_CALL) {
    const Node *callee = node->children[0];
    bool is_partial = (callee->kind == NODE_NAME || callee->kind == NODE_ATTRIBUTE) &&
                      name_is(callee->name, "partial");
    return is_partial && node->count > 1 && hands_on(filler, node->children[1], false);
  }
  for (uint32_t i = 0; is_outermost && node->kind >= NODE_TUPLE && i < node->count; i++) {
    const Node *item = node->children[i];
    if (item && hands_on(filler, item->kind == NODE_PAIR ? item->children[1] : item, false))
      return true;
  }
  array_each (function, &filler->functions) {
    array_each (parameter, &(*function)->parameters) {
      if (node->kind == NODE_NAME && name_equals(parameter->name, node->name)) return true;
    }
  }
  return false;
}

static void note_passed(Filler *filler, const Node *node) {
  uint32_t count = node->kind == NODE_ASSIGN ? 1 : node->count;
  for (uint32_t i = node->kind == NODE_CALL; i < count; i++)
    if (node->children[i]->kind == NODE_NAME)
      array_push(filler->arena, &filler->passed, node->children[i]->name);
}

static bool is_passed_argument(const Filler *filler, const Node *node) {
  array_each (name, &filler->passed) {
    if (node->kind == NODE_NAME && name_equals(*name, node->name))
      return hands_on(filler, node, false);
  }
  return false;
}

// TABLE[key] = cls, TABLE.setdefault(key, cls), TABLE.update({key: cls})
static bool find_filling(void *context, const Node *node) {
  Filler *filler = context;
  if (node->kind == NODE_FUNCTION || node->kind == NODE_LAMBDA)
    array_push(filler->arena, &filler->functions, node->function);
  if (node->kind == NODE_ASSIGN && node->count > 1 && node->children[1]->kind == NODE_SUBSCRIPT)
    filler->stores |= hands_on(filler, node->children[0], true);
  if (node->kind == NODE_RETURN && node->count && node->children[0])
    filler->returns |= is_passed_argument(filler, node->children[0]);
  else if ((node->kind >= NODE_CALL && node->kind <= NODE_PAIR) || node->kind == NODE_ASSIGN)
    note_passed(filler, node);
  const Node *callee = node->kind == NODE_CALL && node->count > 1 ? node->children[0] : NULL;
  if (callee && callee->kind == NODE_ATTRIBUTE &&
      name_in_list(callee->name, "setdefault update __setitem__"))
    filler->stores |= hands_on(filler, node->children[node->count - 1], true);
  return true;
}

// The two may be apart in a class, one of whose methods calls the other.
static bool is_decorator_in(Evaluator *ev, const Module *home, const Piece *piece, Filler *filler) {
  filler->functions.count = filler->passed.count = 0;
  if (piece->kind == PIECE_FUNCTION)
    node_walk(unit_lower(unit_of(ev, home), piece, ev->parser), find_filling, filler);
  for (uint32_t i = 0; piece->body && i < piece->body->pieces.count; i++)
    is_decorator_in(ev, home, &piece->body->pieces.items[i], filler);
  return filler->stores && filler->returns;
}

static bool has_filling_decorator(Evaluator *ev, const Module *home) {
  array_each (piece, &unit_of(ev, home)->body.pieces) {
    if (is_decorator_in(ev, home, piece, &(Filler){.arena = ev->arena})) return true;
  }
  return false;
}

bool can_register(Evaluator *ev, const Module *home) {
  const Unit *unit = unit_of(ev, home);
  if (!unit->notes->fills_dict)
    unit->notes->fills_dict = answer_of(has_filling_decorator(ev, home));
  return unit->notes->fills_dict == YES;
}
