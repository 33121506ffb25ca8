// A branch that takes a wrapper off.
//
//   net = model.module if several_gpus else model
//
// Programs ask in a hundred ways whether a model is wrapped: by isinstance, by a helper, by the
// option that wrapped it or by one that merely goes with it. The arms say what was asked. Where one
// reads `model.module` and the other makes do with `model`, the first has the wrapper and the
// second has not.

#include "flow/torch/wrapper.h"

typedef enum { LAYER_MODULE, LAYER_COMPILED } LayerKind;

static const char *const inner_names[] = {"module", "_orig_mod"};

// NAME, PLACE.NAME, PLACE["KEY"]
Slot *slot_named_by(const Evaluator *ev, const Node *place) {
  if (place->kind == NODE_NAME) {
    for (const Scope *scope = ev->frame->scope; scope; scope = scope->enclosing) {
      Slot *slot = table_find(scope->names, place->name);
      if (slot) return slot;
    }
    return NULL;
  }
  bool is_item = place->kind == NODE_SUBSCRIPT && place->children[1]->kind == NODE_STRING;
  const Slot *owner =
      is_item || place->kind == NODE_ATTRIBUTE ? slot_named_by(ev, place->children[0]) : NULL;
  const Object *object = owner ? object_of(likeliest(owner->value)) : NULL;
  if (!object) return NULL;
  return is_item ? table_find(object->items, place->children[1]->name)
                 : table_find(object->attributes, place->name);
}

static bool has_layer(const Value *value, LayerKind layer) {
  return layer == LAYER_MODULE ? is_wrapper(value) : is_compiled(value);
}

const Value *unwrapped_if_wrapped(Evaluator *ev, const Value *model, Name name) {
  LayerKind layer = name_is(name, inner_names[LAYER_MODULE]) ? LAYER_MODULE : LAYER_COMPILED;
  if (!name_is(name, inner_names[layer])) return NULL;
  Choice choice = {0};
  for (uint32_t i = 0; i < alternative_count(model); i++) {
    Alternative one = alternative_at(model, i);
    const Object *object = object_of(one.value);
    bool has_name =
        has_layer(one.value, layer) ||
        (one.value->kind == VALUE_OBJECT && has_attribute(ev, one.value, name).known == YES);
    if (has_name)
      one.value = get_attribute(ev, one.value, name, NULL);
    else if (!object || !(object->is_bare || object->is_model))
      one.value = UNKNOWN;
    choice_add(&choice, one.value, one.doubt);
  }
  return choice_finish(ev->arena, &choice);
}

// What one arm does with the places that may hold a model.
typedef struct {
  Evaluator *ev;
  LayerKind layer;
  Array(Slot *) unwrapped; // model.module
  Array(Slot *) replaced;  // net = model.module
  const Slot *wanted;
  bool uses_wanted;
} Arm;

static bool is_unwrapping(const Arm *arm, const Node *node) {
  return node && node->kind == NODE_ATTRIBUTE && name_is(node->name, inner_names[arm->layer]);
}

// model.module, model.module.state_dict(), model.module.layers[0]
static bool starts_by_unwrapping(const Arm *arm, const Node *node) {
  while (node && !is_unwrapping(arm, node) &&
         (node->kind == NODE_ATTRIBUTE || node->kind == NODE_CALL || node->kind == NODE_SUBSCRIPT))
    node = node->children[0];
  return is_unwrapping(arm, node);
}

static bool find_unwrapping(void *context, const Node *node) {
  Arm *arm = context;
  arm->ev->heap.work++;
  Slot *slot = is_unwrapping(arm, node) ? slot_named_by(arm->ev, node->children[0]) : NULL;
  if (slot) array_push(arm->ev->arena, &arm->unwrapped, slot);
  return true;
}

static bool find_use(void *context, const Node *node) {
  Arm *arm = context;
  arm->uses_wanted |= slot_named_by(arm->ev, node) == arm->wanted;
  return !arm->uses_wanted && !is_unwrapping(arm, node);
}

static bool uses_bare(Arm *arm, const Node *code, const Slot *slot) {
  arm->wanted = slot;
  arm->uses_wanted = false;
  if (code) node_walk(code, find_use, arm);
  return arm->uses_wanted;
}

// Whether the arm is there to take a wrapper off: `model = model.module`, `return model.module`.
static bool only_unwraps(Arm *arm, const Node *code) {
  bool unwraps = false;
  for (uint32_t i = 0; code->kind == NODE_BLOCK && i < code->count; i++) {
    const Node *statement = code->children[i];
    if (statement->kind == NODE_RETURN && statement->count)
      unwraps |= starts_by_unwrapping(arm, statement->children[0]);
    if (statement->kind != NODE_ASSIGN || !is_unwrapping(arm, statement->children[0])) continue;
    Slot *target = slot_named_by(arm->ev, statement->children[1]);
    if (target) array_push(arm->ev->arena, &arm->replaced, target);
    unwraps = true;
  }
  return unwraps;
}

// The alternatives that have the layer, or those that lack it. A model that is always wrapped is
// still bare where the program says so.
static const Value *assumed_value(Evaluator *ev, const Value *value, LayerKind layer, bool is_on) {
  Choice kept = {0};
  Choice inner = {0};
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    Alternative one = alternative_at(value, i);
    if (has_layer(one.value, layer) == is_on)
      choice_add(&kept, one.value, one.doubt);
    else if (!is_on)
      choice_add(&inner, get_attribute(ev, one.value, name_of(inner_names[layer]), NULL),
                 one.doubt);
  }
  if (is_on) return kept.count ? choice_finish(ev->arena, &kept) : value;
  const Value *bare = choice_finish(ev->arena, kept.count ? &kept : &inner);
  return inner.count ? known_bare(ev, bare, here(ev, NULL)) : value;
}

// With `assumption`, the slot gets its value back when the arm ends.
static void assume(const Arm *arm, Slot *slot, bool is_on, Assumption *assumption) {
  const Value *before = slot->value;
  if (assumption && assumption->count == MAX_ASSUMED_PLACES) return;
  slot_write(&arm->ev->heap, slot, assumed_value(arm->ev, before, arm->layer, is_on));
  if (!assumption || slot->value == before) return;
  assumption->places[assumption->count].slot = slot;
  assumption->places[assumption->count].before = before;
  assumption->places[assumption->count++].assumed = slot->value;
}

static void assume_by_arm(Arm *arm, const Node *code, const Node *other, bool is_entered,
                          Assumption *assumption) {
  if (code) node_walk(code, find_unwrapping, arm);
  if (!arm->unwrapped.count) return;
  bool is_plain = only_unwraps(arm, code);
  bool leaves = code->kind == NODE_BLOCK && code->children[code->count - 1]->kind == NODE_RETURN;
  array_each (slot, &arm->unwrapped) {
    if (!is_plain && !uses_bare(arm, other, *slot)) continue;
    bool lasts = !is_entered && leaves;
    array_each (target, &arm->replaced) lasts |= *target == *slot;
    assume(arm, *slot, is_entered, lasts ? NULL : assumption);
  }
  if (is_entered) return;
  array_each (target, &arm->replaced) assume(arm, *target, false, NULL);
}

Assumption assume_wrapping(Evaluator *ev, const Node *branch, uint32_t arm) {
  Assumption assumption = {.count = 0};
  Name text = source_slice(unit_of(ev, ev->frame->scope->module)->source, branch->span);
  for (LayerKind layer = LAYER_MODULE; layer <= LAYER_COMPILED; layer++) {
    // Few branches have the name at all, and the others are not worth a walk.
    if (!name_contains(text, inner_names[layer])) continue;
    for (uint32_t at = 1; at <= 2; at++)
      assume_by_arm(&(Arm){ev, layer}, branch->children[at], branch->children[3 - at], at == arm,
                    &assumption);
  }
  return assumption;
}

void drop_assumption(Evaluator *ev, const Assumption *assumption) {
  for (uint32_t i = assumption->count; i-- > 0;) {
    Slot *slot = assumption->places[i].slot;
    if (slot->value == assumption->places[i].assumed)
      slot_write(&ev->heap, slot, assumption->places[i].before);
  }
}
