// Expressions. Each kind of node has one short function; calls, subscripts, attributes and
// operators have files of their own.

#include "flow/evaluator.h"
#include "flow/marks/lineage.h"
#include "flow/torch/wrapper.h"

static const Value *evaluate_node(Evaluator *ev, const Node *node);

const Value *evaluate(Evaluator *ev, const Node *node) {
  const Value *value = evaluate_operand(ev, node);
  if (!node || (node->kind != NODE_NAME && node->kind != NODE_ATTRIBUTE)) return value;
  return apply_origins(ev, node, decorated_function(ev, value));
}

const Value *evaluate_operand(Evaluator *ev, const Node *node) {
  if (!node || !take_step(ev)) return UNKNOWN;
  ev->nesting++;
  const Value *value = evaluate_node(ev, node);
  ev->nesting--;
  if (value->kind == VALUE_ABSENT) return UNKNOWN;
  if (value->steps && is_constant(value)) note_setting(ev, node, value);
  bool is_marked_elsewhere =
      node->kind == NODE_NAME || node->kind == NODE_ATTRIBUTE || node->kind == NODE_CALL;
  return is_marked_elsewhere ? value : apply_origins(ev, node, value);
}

const Value *evaluate_owner(Evaluator *ev, const Node *attribute) {
  const Value *owner = evaluate_operand(ev, attribute->children[0]);
  if (is_watched(owner) || name_is(attribute->name, "module"))
    tell(ev, (Event){EVENT_READ, here(ev, attribute), owner});
  return owner;
}

// LEFT and RIGHT, LEFT or RIGHT
static Truth combined_condition(Evaluator *ev, const Node *node) {
  Answer decisive = answer_of(node->kind == NODE_OR);
  Truth left = evaluate_condition(ev, node->children[0]);
  if (left.known == decisive) return left;
  Truth right = evaluate_condition(ev, node->children[1]);
  if (decisive == NO) return both_true(left, right);
  return negated_truth(both_true(negated_truth(left), negated_truth(right)));
}

Truth evaluate_condition(Evaluator *ev, const Node *node) {
  if (!node) return (Truth){MAYBE, MAYBE};
  if (node->kind != NODE_NOT && node->kind != NODE_AND && node->kind != NODE_OR)
    return on_this_path(ev, truth_of(evaluate_operand(ev, node)));
  ev->nesting++;
  Truth truth = node->kind == NODE_NOT ? evaluate_condition(ev, node->children[0])
                                       : combined_condition(ev, node);
  ev->nesting--;
  return node->kind == NODE_NOT ? negated_truth(truth) : on_this_path(ev, truth);
}

static const Value *evaluate_arm(Evaluator *ev, const Node *node, uint32_t arm) {
  if (!ev->has_wrappers) return evaluate(ev, node->children[arm]);
  Assumption assumption = assume_wrapping(ev, node, arm);
  const Value *value = evaluate(ev, node->children[arm]);
  drop_assumption(ev, &assumption);
  return value;
}

// THEN if CONDITION else OTHERWISE
static const Value *evaluate_conditional(Evaluator *ev, const Node *node) {
  Truth truth = evaluate_condition(ev, node->children[0]);
  Answer answer = settled_answer(ev, truth, NULL, NULL);
  if (answer != MAYBE) return evaluate_arm(ev, node, answer == YES ? 1 : 2);
  Branch branch = branch_begin(ev);
  for (uint32_t arm = 1; arm <= 2; arm++) {
    enter_arm(ev, &branch, node->children[0], truth, arm == 1);
    branch_leave(ev, &branch, FLOW_NEXT, evaluate_arm(ev, node, arm));
  }
  return branch_end(ev, &branch);
}

// LEFT and RIGHT, LEFT or RIGHT, for their value
static const Value *evaluate_either(Evaluator *ev, const Node *node) {
  bool left_wins_if = node->kind == NODE_OR;
  const Value *left = evaluate(ev, node->children[0]);
  Truth truth = on_this_path(ev, truth_of(left));
  if (truth.known == answer_of(left_wins_if)) return left;
  if (truth.known != MAYBE) return evaluate(ev, node->children[1]);
  Branch branch = branch_begin(ev);
  enter_arm(ev, &branch, node->children[0], truth, left_wins_if);
  branch_leave(ev, &branch, FLOW_NEXT, left);
  enter_arm(ev, &branch, node->children[0], truth, !left_wins_if);
  branch_leave(ev, &branch, FLOW_NEXT, evaluate(ev, node->children[1]));
  return branch_end(ev, &branch);
}

// [ITEM, *ITEMS], and tuples and sets
static const Value *evaluate_sequence(Evaluator *ev, const Node *node, ObjectKind kind) {
  const Value *sequence = new_container(ev, kind, node);
  for (uint32_t i = 0; i < node->count; i++) {
    const Node *item = node->children[i];
    if (item->kind == NODE_STARRED) {
      Elements elements = elements_of(ev, evaluate(ev, item->children[0]));
      extend_items(ev, sequence->object, &elements);
    } else {
      append_item(ev, sequence->object, evaluate(ev, item), item);
    }
  }
  return sequence;
}

// {KEY: VALUE, **OTHERS}
static const Value *evaluate_dict(Evaluator *ev, const Node *node) {
  const Value *dict = new_container(ev, OBJECT_DICT, node);
  for (uint32_t i = 0; i < node->count; i++) {
    const Node *entry = node->children[i];
    if (entry->kind == NODE_PAIR) {
      const Value *key = evaluate(ev, entry->children[0]);
      put_item(ev, dict->object, key, evaluate(ev, entry->children[1]), entry->children[1]);
    } else if (entry->kind == NODE_DOUBLE_STARRED) {
      update_items(ev, dict->object, evaluate(ev, entry->children[0]));
    }
  }
  return dict;
}

// f"text {PART}"
static const Value *evaluate_fstring(Evaluator *ev, const Node *node) {
  Values parts = {0};
  for (uint32_t i = 0; i < node->count; i++) {
    const Value *part = evaluate_operand(ev, node->children[i]);
    array_push(ev->arena, &parts, part);
  }
  return joined_text(ev, &parts, "");
}

// yield VALUE, yield from VALUES
static const Value *evaluate_yield(Evaluator *ev, const Node *node) {
  const Node *operand = node->count ? node->children[0] : NULL;
  Object *yields = ev->frame->yields;
  if (yields) yields->inner = bool_value(ev->mode.grad_enabled);
  if (!yields) return UNKNOWN;
  if (!operand || operand->kind != NODE_STARRED) {
    const Value *yielded = operand ? evaluate(ev, operand) : NONE;
    append_item(ev, yields, yielded, NULL);
    yield_to_block(ev, yielded);
    return UNKNOWN;
  }
  Elements elements = elements_of(ev, evaluate(ev, operand->children[0]));
  extend_items(ev, yields, &elements);
  return UNKNOWN;
}

// (NAME := VALUE)
static const Value *evaluate_walrus(Evaluator *ev, const Node *node) {
  const Value *value = evaluate(ev, node->children[1]);
  assign_to(ev, (Store){.target = node->children[0], .chosen = node->children[1]}, value);
  return value;
}

static const Value *evaluate_operator(Evaluator *ev, const Node *node) {
  const Value *left = evaluate(ev, node->children[0]);
  if (node->kind == NODE_UNARY)
    return traced_operation(ev, node, left, NONE, unary_operation(ev, node->op, left));
  const Value *right = evaluate(ev, node->children[1]);
  const Value *result = node->kind == NODE_COMPARE
                            ? comparison(ev, node->op, left, right, node)
                            : binary_operation(ev, node->op, left, right, node);
  return traced_operation(ev, node, left, right, result);
}

// OWNER.NAME
static const Value *evaluate_attribute(Evaluator *ev, const Node *node) {
  const Value *owner = evaluate_owner(ev, node);
  return traced_attribute(ev, node, owner, get_attribute(ev, owner, node->name, node));
}

static const Value *evaluate_node(Evaluator *ev, const Node *node) {
  switch (node->kind) {
  case NODE_NAME: return look_up_name(ev, node->name);
  case NODE_NONE: return NONE;
  case NODE_TRUE: return bool_value(true);
  case NODE_FALSE: return bool_value(false);
  case NODE_INTEGER: return integer_value(ev->arena, node->integer);
  case NODE_FLOAT: return float_value(ev->arena, node->real);
  case NODE_STRING: return string_value(ev->arena, node->name);
  case NODE_FSTRING: return evaluate_fstring(ev, node);
  case NODE_ATTRIBUTE: return evaluate_attribute(ev, node);
  case NODE_SUBSCRIPT: return evaluate_subscript(ev, node);
  case NODE_CALL: return evaluate_call(ev, node);
  case NODE_TUPLE: return evaluate_sequence(ev, node, OBJECT_TUPLE);
  case NODE_LIST: return evaluate_sequence(ev, node, OBJECT_LIST);
  case NODE_SET: return evaluate_sequence(ev, node, OBJECT_SET);
  case NODE_DICT: return evaluate_dict(ev, node);
  case NODE_COMPREHENSION: return evaluate_comprehension(ev, node);
  case NODE_UNARY:
  case NODE_BINARY:
  case NODE_COMPARE: return evaluate_operator(ev, node);
  case NODE_AND:
  case NODE_OR: return evaluate_either(ev, node);
  case NODE_NOT: return value_of_truth(ev->arena, evaluate_condition(ev, node));
  case NODE_CONDITIONAL: return evaluate_conditional(ev, node);
  case NODE_WALRUS: return evaluate_walrus(ev, node);
  case NODE_AWAIT: return evaluate(ev, node->children[0]);
  case NODE_YIELD: return evaluate_yield(ev, node);
  case NODE_LAMBDA: return define_function(ev, node);
  default: return UNKNOWN;
  }
}
