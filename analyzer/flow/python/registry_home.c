// Whether a module has a decorator that fills a dict. Most global dicts that start empty are
// caches, and to look for their registrations would send each root through the whole project.

#include "flow/evaluator.h"

typedef struct {
  Array(const FunctionSyntax *) functions; // around the present node
  Arena *arena;
  bool is_in_class;
  Names passed;   // the names that the function has stored or given to a call so far
  uint64_t dicts; // the names of those that an argument is stored in; see name_bit
  bool returns;   // an argument that it has passed; or it is told of each subclass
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

// A property `table` mostly stands for `_table`.
static uint64_t bit_of(Name name) {
  while (name_starts_with(name, "_")) name.data++, name.length--;
  return name_bit(name_of_bytes(name.data, name.length));
}

// A dict that a plain function is given may be any.
static void note_store(Filler *filler, const Node *dict, const Node *item) {
  if (!hands_on(filler, item, true)) return;
  while (dict->kind == NODE_SUBSCRIPT || dict->kind == NODE_CALL) dict = dict->children[0];
  if (dict->kind == NODE_NAME && !filler->is_in_class && hands_on(filler, dict, false))
    filler->dicts = UINT64_MAX;
  if (dict->kind == NODE_NAME || dict->kind == NODE_ATTRIBUTE) filler->dicts |= bit_of(dict->name);
}

// TABLE[key] = cls, TABLE.setdefault(key, cls), TABLE.update({key: cls})
static bool find_filling(void *context, const Node *node) {
  Filler *filler = context;
  if (node->kind == NODE_FUNCTION || node->kind == NODE_LAMBDA)
    array_push(filler->arena, &filler->functions, node->function);
  if (node->kind == NODE_ASSIGN && node->count > 1 && node->children[1]->kind == NODE_SUBSCRIPT)
    note_store(filler, node->children[1]->children[0], node->children[0]);
  if (node->kind == NODE_RETURN && node->count && node->children[0])
    filler->returns |= is_passed_argument(filler, node->children[0]);
  else if ((node->kind >= NODE_CALL && node->kind <= NODE_PAIR) || node->kind == NODE_ASSIGN)
    note_passed(filler, node);
  const Node *callee = node->kind == NODE_CALL && node->count > 1 ? node->children[0] : NULL;
  if (callee && callee->kind == NODE_ATTRIBUTE &&
      name_in_list(callee->name, "setdefault update __setitem__"))
    note_store(filler, callee->children[0], node->children[node->count - 1]);
  return true;
}

// The two may be apart in a class, one of whose methods calls the other.
static void search_piece(Evaluator *ev, const Module *home, const Piece *piece, Filler *filler) {
  filler->functions.count = filler->passed.count = 0;
  filler->returns |= name_is(piece->name, "__init_subclass__");
  if (piece->kind == PIECE_FUNCTION)
    node_walk(unit_lower(unit_of(ev, home), piece, ev->parser), find_filling, filler);
  for (uint32_t i = 0; piece->body && i < piece->body->pieces.count; i++)
    search_piece(ev, home, &piece->body->pieces.items[i], filler);
}

static uint64_t filled_dicts(Evaluator *ev, const Module *home) {
  uint64_t dicts = 0;
  array_each (piece, &unit_of(ev, home)->body.pieces) {
    Filler filler = {.arena = ev->arena, .is_in_class = piece->body};
    search_piece(ev, home, piece, &filler);
    if (filler.returns) dicts |= filler.dicts;
  }
  return dicts;
}

// The `table` of `self.table: dict = {}`. Empty if the statement is of another form.
static Name assigned_name(const Unit *unit, uint32_t offset) {
  Name statement = source_slice(unit->source, unit_line_from(unit, offset));
  uint32_t end = 0;
  while (end < statement.length && !strchr(":=([,", statement.data[end])) end++;
  if (end == statement.length || !strchr(":=", statement.data[end])) return (Name){0};
  while (end && statement.data[end - 1] == ' ') end--;
  uint32_t start = end;
  while (start && !strchr(". \t", statement.data[start - 1])) start--;
  return name_of_bytes(statement.data + start, end - start);
}

bool can_register(Evaluator *ev, Site dict) {
  const Unit *unit = unit_of(ev, dict.module);
  if (!unit->notes->knows_filled_dicts) {
    unit->notes->filled_dicts = filled_dicts(ev, dict.module);
    unit->notes->knows_filled_dicts = true;
  }
  uint64_t filled = unit->notes->filled_dicts;
  Name name = filled && dict.node ? assigned_name(unit, dict.node->span.start) : (Name){0};
  return filled & (name.length ? bit_of(name) : UINT64_MAX);
}
