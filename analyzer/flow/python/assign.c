// Assignment and deletion, to and of names, attributes, items and tuples of those.

#include "flow/evaluator.h"
#include "flow/marks/lineage.h"
#include "flow/torch/tensor.h"

// How far into a dropped container we look for the marks that went with it.
enum { CLEARED_DEPTH = 2 };

static void report_cleared(Evaluator *ev, const Value *value, int depth) {
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    const Value *one = alternative_at(value, i).value;
    if (one->marks && one->steps && one->steps->kind >= STEP_ITEM)
      tell(ev, (Event){EVENT_CLEAR, one->steps->site});
    if (one->kind != VALUE_OBJECT || !depth || one->object->is_model) continue;
    ev->heap.work += one->object->items->slots.count;
    array_each (slot, &one->object->items->slots) report_cleared(ev, (*slot)->value, depth - 1);
  }
}

void overwrite(Evaluator *ev, Slot *slot, const Value *value) {
  if (slot->value->kind != VALUE_ABSENT && !ev->mode.probe && !path_doubt(ev))
    report_cleared(ev, slot->value, CLEARED_DEPTH);
  slot_write(&ev->heap, slot, value);
}

static const Value *element_for(Evaluator *ev, const Elements *elements, bool fits,
                                uint32_t index) {
  if (fits) return elements->items.items[index].value;
  // Which element goes where is not known. If they are all tensors, it does not matter.
  bool all_tensors = elements->items.count > 0;
  array_each (item, &elements->items) all_tensors &= is_tensor(item->value);
  return all_tensors || elements->items.count == 1 ? any_element(ev, elements) : UNKNOWN;
}

static uint32_t starred_position(const Node *target) {
  uint32_t i = 0;
  while (i < target->count && target->children[i]->kind != NODE_STARRED) i++;
  return i;
}

// Each alternative keeps its positions, even if another is unknown or has another length.
static void unpack_each(Evaluator *ev, Store store, const Value *choice) {
  const Node *targets = store.target;
  Elements all[MAX_ALTERNATIVES] = {0};
  for (uint32_t i = 0; i < choice->count; i++)
    all[i] = elements_of(ev, choice->alternatives[i].value);
  for (uint32_t at = 0; at < targets->count; at++) {
    Choice element = {0};
    for (uint32_t i = 0; i < choice->count; i++) {
      bool fits = all[i].is_exact && all[i].items.count == targets->count;
      if (fits || !all[i].is_exact)
        choice_add(&element, element_for(ev, &all[i], fits, at), choice->alternatives[i].doubt);
    }
    store.target = targets->children[at];
    assign_to(ev, store, element.count ? choice_finish(ev->arena, &element) : UNKNOWN);
  }
}

// TARGET, *TARGET, ... = VALUE
static void unpack(Evaluator *ev, Store store, const Value *value) {
  const Node *targets = store.target;
  uint32_t star = starred_position(targets);
  bool has_star = star < targets->count;
  if (value->kind == VALUE_CHOICE && !has_star) {
    unpack_each(ev, store, value);
    return;
  }
  Elements elements = elements_of(ev, value);
  uint32_t count = elements.items.count;
  bool fits =
      elements.is_exact && (has_star ? count + 1 >= targets->count : count == targets->count);
  for (uint32_t i = 0; i < targets->count; i++) {
    store.target = targets->children[i];
    if (i != star) {
      assign_to(ev, store,
                element_for(ev, &elements, fits, i < star ? i : count - (targets->count - i)));
      continue;
    }
    Elements rest = elements;
    if (fits && count) rest.items.items += star;
    if (fits) rest.items.count = count + 1 - targets->count;
    store.target = store.target->children[0];
    assign_to(ev, store, container_of(ev, OBJECT_LIST, &rest));
  }
}

void assign_to(Evaluator *ev, Store store, const Value *value) {
  const Node *target = store.target;
  if (ev->frame->doubt && object_of(value) && value->object->is_trained && store.chosen &&
      (store.chosen->kind == NODE_NAME || store.chosen->kind == NODE_ATTRIBUTE))
    tell(ev, (Event){EVENT_RENAME, here(ev, target), value});
  switch (target->kind) {
  case NODE_NAME: bind_name(ev, target->name, value); break;
  case NODE_TUPLE:
  case NODE_LIST: unpack(ev, store, value); break;
  case NODE_ATTRIBUTE: {
    const Value *owner = evaluate_operand(ev, target->children[0]);
    if (is_tensor(owner))
      set_tensor_attribute(ev, owner, target, value);
    else
      set_attribute(ev, owner, target->name, value, store);
    break;
  }
  case NODE_SUBSCRIPT: {
    const Value *container = evaluate_operand(ev, target->children[0]);
    set_item(ev, container, evaluate(ev, target->children[1]), value, store);
    trace_filling(ev, target->children[0], container, value);
    break;
  }
  default: break;
  }
}

static bool is_flat_tuple(const Node *node) {
  return node->kind == NODE_TUPLE && starred_position(node) == node->count;
}

// a, b = x, y
//
// No tuple is made, so that each store knows its own expression.
static bool assign_pairwise(Evaluator *ev, const Node *node) {
  const Node *values = node->children[0];
  const Node *targets = node->children[1];
  if (node->count != 2 || !is_flat_tuple(values) || !is_flat_tuple(targets) ||
      values->count != targets->count)
    return false;
  const Value **results = arena_new_array(ev->arena, const Value *, values->count);
  for (uint32_t i = 0; i < values->count; i++) results[i] = evaluate(ev, values->children[i]);
  for (uint32_t i = 0; i < values->count; i++)
    assign_to(ev, (Store){targets->children[i], values->children[i], node}, results[i]);
  return true;
}

// TARGET = TARGET = VALUE
// TARGET: ANNOTATION = VALUE
void execute_assignment(Evaluator *ev, const Node *node) {
  if (!node->children[0] || assign_pairwise(ev, node)) return;
  const Value *value = evaluate(ev, node->children[0]);
  if (value->marks && (ev->frame->loop || node->children[1]->kind == NODE_ATTRIBUTE))
    ev->kept_states += mark_with_check(ev, value, CHECK_SNAPSHOT) != NULL;
  for (uint32_t i = 1; i < node->count; i++)
    assign_to(ev, (Store){node->children[i], node->children[0], node}, value);
}

static bool extend_in_place(Evaluator *ev, Operator op, const Value *old, const Value *operand) {
  Object *container = likeliest(old)->kind == VALUE_OBJECT ? likeliest(old)->object : NULL;
  if (container && container->kind == OBJECT_LIST && op == OP_ADD) {
    Elements elements = elements_of(ev, operand);
    extend_items(ev, container, &elements);
    return true;
  }
  if (!container || container->kind != OBJECT_DICT || op != OP_BIT_OR) return false;
  update_items(ev, container, operand);
  return true;
}

// TARGET += VALUE
void execute_augmented(Evaluator *ev, const Node *node) {
  const Value *old = evaluate_operand(ev, node->children[1]);
  const Value *operand = evaluate(ev, node->children[0]);
  const Value *value = overloaded(ev, "i", node->op, old, operand, node);
  if (!value && extend_in_place(ev, node->op, old, operand)) return;
  if (!value) value = binary_operation(ev, node->op, old, operand, node);
  if (is_tensor(old)) value = changed_in_place(ev, old, value);
  value = traced_operation(ev, node, old, operand, value);
  // After any number of passes a counter could be anything.
  if (ev->mode.repeating_since && is_constant(usual_value(value))) value = UNKNOWN;
  if (value != old) write_back(ev, node->children[1], apply_origins(ev, node, value), node);
}

void write_back(Evaluator *ev, const Node *place, const Value *value, const Node *chosen) {
  if (place->kind == NODE_NAME || place->kind == NODE_ATTRIBUTE || place->kind == NODE_SUBSCRIPT)
    assign_to(ev, (Store){.target = place, .chosen = chosen}, value);
}

static void delete_subscript(Evaluator *ev, const Node *target) {
  const Value *container = evaluate_operand(ev, target->children[0]);
  const Value *key = evaluate(ev, target->children[1]);
  if (is_watched(container))
    tell(ev, (Event){EVENT_WRITE, here(ev, target), container, .key = key});
  for (uint32_t i = 0; i < alternative_count(container); i++) {
    const Value *one = alternative_at(container, i).value;
    if (one->kind == VALUE_OBJECT)
      delete_item(ev, one->object, key);
    else
      note_blind_write(ev);
  }
}

// del TARGET, ...
void execute_delete(Evaluator *ev, const Node *target) {
  switch (target->kind) {
  case NODE_NAME: bind_name(ev, target->name, ABSENT); break;
  case NODE_ATTRIBUTE:
    delete_attribute(ev, evaluate_operand(ev, target->children[0]), target->name);
    break;
  case NODE_SUBSCRIPT: delete_subscript(ev, target); break;
  case NODE_DELETE:
  case NODE_TUPLE:
  case NODE_LIST:
    for (uint32_t i = 0; i < target->count; i++) execute_delete(ev, target->children[i]);
    break;
  default: break;
  }
}
