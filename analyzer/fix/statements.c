// Reads assignments and the order of statements from the syntax.

#include "fix/statements.h"

const Spot *choice_around(const Spot *value) {
  while (spot_is(value->parent, NODE_OR) ||
         (spot_is(value->parent, NODE_CONDITIONAL) && !spot_is_child(value, NODE_CONDITIONAL, 0)))
    value = value->parent;
  return value;
}

// What stands opposite an item in `a, b = 1, 2`.
static const Spot *opposite_item(const Spot *item, const Spot *other) {
  const Node *tuple = item->parent->node;
  if (!spot_is(other, NODE_TUPLE) || other->node->count != tuple->count) return NULL;
  uint32_t index = 0;
  while (tuple->children[index] != item->node) index++;
  return spot_child(other, index);
}

static bool is_assignment(const Spot *spot) {
  return spot_is(spot, NODE_ASSIGN) || spot_is(spot, NODE_ANNOTATED);
}

const Spot *target_of(const Spot *value) {
  const Spot *parent = value->parent;
  if (spot_is(parent, NODE_TUPLE)) return opposite_item(value, target_of(parent));
  bool is_value = is_assignment(parent) && parent->node->children[0] == value->node;
  return is_value && parent->node->count == 2 ? spot_child(parent, 1) : NULL;
}

const Spot *value_of(const Spot *target) {
  const Spot *parent = target->parent;
  if (spot_is(parent, NODE_TUPLE)) return opposite_item(target, value_of(parent));
  return is_assignment(parent) && spot_is_target(target) ? spot_child(parent, 0) : NULL;
}

static bool is_single_value(const Spot *value) {
  const Spot *target = target_of(value);
  if (target) return !spot_is(target, NODE_TUPLE) && !spot_is(target, NODE_LIST);
  return spot_is_child(value, NODE_PAIR, 1) || spot_is(value->parent, NODE_LIST) ||
         spot_is(value->parent, NODE_TUPLE) || spot_is_child(value, NODE_COMPREHENSION, 0) ||
         (call_taking(value) &&
          !name_in_list(called_method(call_taking(value)), "extend update")) ||
         spot_is(value->parent, NODE_KEYWORD);
}

const Spot *held_value(const FixDraft *draft) {
  const Spot *value = draft->held;
  if (!value || spot_is_target(value) || !is_single_value(value)) return NULL;
  if (choice_around(draft->origin)->node == value->node) return draft->origin;
  return spot_is(value, NODE_CONDITIONAL) || spot_is(value, NODE_OR) ? NULL : value;
}

static bool is_loop(const Spot *spot) {
  return spot_is(spot, NODE_FOR) || spot_is(spot, NODE_WHILE) || spot_is(spot, NODE_COMPREHENSION);
}

bool share_loop(const Spot *a, const Spot *b) {
  for (const Spot *spot = a->parent; spot && !spot_is(spot, NODE_FUNCTION); spot = spot->parent)
    if (is_loop(spot) && spot_holds(spot, b)) return true;
  return false;
}

bool are_exclusive(const Spot *a, const Spot *b) {
  const Spot *branch = a;
  while (branch->parent && !spot_holds(branch->parent, b)) branch = branch->parent;
  if (!spot_is(branch->parent, NODE_IF) || share_loop(a, b)) return false;
  const Spot *condition = spot_child(branch->parent, 0);
  return !spot_holds(condition, a) && !spot_holds(condition, b);
}

bool runs_before(const Spot *earlier, const Spot *later) {
  const Spot *scope = spot_enclosing(earlier, NODE_FUNCTION);
  const Spot *other = spot_enclosing(later, NODE_FUNCTION);
  return (scope && other ? scope->node == other->node : scope == other) &&
         !spot_enclosing(earlier, NODE_LAMBDA) && spot_precedes(earlier, later) &&
         !share_loop(earlier, later);
}

// Whether the statement, if it ends at all, has bound the variable.
static bool surely_binds(const Spot *statement, const Variable *variable) {
  if (!statement) return false;
  switch (statement->node->kind) {
  case NODE_RAISE:
  case NODE_RETURN: return true;
  case NODE_IF:
    return surely_binds(spot_child(statement, 1), variable) &&
           surely_binds(spot_child(statement, 2), variable);
  case NODE_WITH: return surely_binds(spot_child(statement, 0), variable);
  case NODE_BLOCK:
    for (uint32_t i = 0; i < statement->node->count; i++)
      if (surely_binds(spot_child(statement, i), variable)) return true;
    return false;
  case NODE_ANNOTATED:
  case NODE_ASSIGN:
    if (!statement->node->children[0]) return false;
    // fall through
  case NODE_FUNCTION:
    array_each (binding, &variable->bindings)
      if (spot_statement(*binding)->node == statement->node) return true;
    return false;
  default: return false;
  }
}

// The variable of a `for` or a `with` has a value throughout the body.
static bool heads(const Spot *binding, const Spot *spot) {
  if (spot_is(scope_around(binding), NODE_COMPREHENSION)) return true;
  const Spot *statement = spot_statement(binding);
  if (spot_is(statement, NODE_FOR)) return spot_holds(spot_child(statement, 2), spot);
  return spot_is(statement, NODE_WITH) && spot_holds(spot_child(statement, 0), spot);
}

bool is_bound_at(const Variable *variable, const Spot *spot) {
  if (variable->parameter) return true;
  array_each (binding, &variable->bindings)
    if (heads(*binding, spot)) return true;
  for (; spot->parent; spot = spot->parent) {
    const Node *block = spot->parent->node;
    for (uint32_t i = 0; block->kind == NODE_BLOCK && block->children[i] != spot->node; i++)
      if (surely_binds(spot_child(spot->parent, i), variable)) return true;
  }
  return false;
}
