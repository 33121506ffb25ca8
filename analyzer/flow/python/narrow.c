// Inside an arm, a variable or attribute that was just tested keeps only the alternatives that pass
// the test.

#include "flow/evaluator.h"

static Slot *local_slot(const Evaluator *ev, const Node *node) {
  const Scope *scope = ev->frame->scope;
  if (node->kind != NODE_NAME || scope->kind != SCOPE_FUNCTION) return NULL;
  return table_find(scope->names, node->name);
}

// NAME, NAME.ATTRIBUTE
static Slot *tested_slot(const Evaluator *ev, const Node *node) {
  if (node->kind != NODE_ATTRIBUTE) return local_slot(ev, node);
  const Slot *owner = local_slot(ev, node->children[0]);
  if (!owner || owner->value->kind != VALUE_OBJECT) return NULL;
  return table_find(owner->value->object->attributes, node->name);
}

static bool tests_none(const Node *condition) {
  return condition->kind == NODE_COMPARE && condition->children[1]->kind == NODE_NONE &&
         (condition->op == OP_IS || condition->op == OP_IS_NOT);
}

static bool tests_type(const Node *condition) {
  return condition->kind == NODE_CALL && condition->count == 3 &&
         condition->children[0]->kind == NODE_NAME &&
         name_is(condition->children[0]->name, "isinstance");
}

static Answer answer_for(Evaluator *ev, const Node *condition, const Value *value) {
  if (value->kind == VALUE_ABSENT) return MAYBE;
  if (tests_type(condition))
    return is_instance(ev, value, evaluate_operand(ev, condition->children[2]));
  return truth_of(tests_none(condition) ? comparison(ev, condition->op, value, NONE, NULL) : value)
      .known;
}

void narrow(Evaluator *ev, const Node *condition, bool holds) {
  while (condition->kind == NODE_NOT) {
    condition = condition->children[0];
    holds = !holds;
  }
  Slot *slot = tests_type(condition)
                   ? tested_slot(ev, condition->children[1])
                   : local_slot(ev, tests_none(condition) ? condition->children[0] : condition);
  if (!slot || slot->value->kind != VALUE_CHOICE) return;
  const Value *choice = slot->value;
  Choice passing = {0};
  for (uint32_t i = 0; i < choice->count; i++) {
    Alternative one = choice->alternatives[i];
    if (answer_for(ev, condition, one.value) != answer_of(!holds))
      choice_add(&passing, one.value, one.doubt);
  }
  if (passing.count && passing.count < choice->count)
    slot_write(&ev->heap, slot, choice_finish(ev->arena, &passing));
}
