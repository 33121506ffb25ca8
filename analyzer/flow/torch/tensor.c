// What operations do to gradients and devices.

#include "flow/torch/tensor.h"

#include "flow/marks/lineage.h"
#include "flow/torch/model.h"

enum { MAX_OPERAND_NESTING = 2 };

bool is_tensor(const Value *value) {
  for (uint32_t i = 0; i < alternative_count(value); i++)
    if (alternative_at(value, i).value->kind == VALUE_TENSOR) return true;
  return false;
}

static Tensor own_facts(const Value *value) {
  if (value->kind != VALUE_TENSOR) return (Tensor){0};
  Tensor facts = value->tensor;
  if (value->marks && value->marks->is_lifted) facts.grad = GRAD_NONE;
  if (facts.weight && facts.weight->owner && is_frozen(facts.weight->owner))
    facts.grad = GRAD_UNKNOWN;
  return facts;
}

// Gradients on only some paths keep the doubt of those. A device that differs by path is one that
// the author has thought about, and becomes unknown.
Tensor tensor_facts(const Value *value) {
  if (value->kind != VALUE_CHOICE) return own_facts(value);
  Tensor facts = own_facts(likeliest(value));
  facts.grad = GRAD_UNKNOWN;
  facts.weight = NULL;
  bool always = true;
  bool usually_has = false;
  for (uint32_t i = 0; i < value->count; i++) {
    Alternative one = value->alternatives[i];
    if (one.value->kind == VALUE_NONE || one.value->kind == VALUE_ABSENT) continue;
    Tensor own = own_facts(one.value);
    // An optional argument or part is judged as it is when it is left out.
    bool is_passed_instead = is_unusual(one.doubt) && one.value->kind == VALUE_UNKNOWN &&
                             (one.value->usual == NONE || facts.placement == PLACEMENT_FOLLOWS);
    bool are_both_behind = stays_behind(own.placement) && stays_behind(facts.placement);
    if (own.placement != facts.placement && !is_passed_instead && !are_both_behind)
      facts.placement = PLACEMENT_UNKNOWN;
    if (are_both_behind && own.placement > facts.placement) facts.placement = own.placement;
    facts.has_dimensions &= own.has_dimensions || is_passed_instead;
    facts.ingredients |= own.ingredients;
    always &= own.grad >= GRAD_LEAF && !own.doubt;
    if (own.grad < GRAD_LEAF) continue;
    usually_has |= !one.doubt && !own.doubt;
    facts.grad = own.grad > facts.grad ? own.grad : facts.grad;
    facts.doubt = graver(own.doubt, one.doubt);
  }
  if (always || usually_has) facts.doubt = NULL;
  return facts;
}

const Value *new_parameter(Evaluator *ev, Object *owner) {
  Weight *weight = arena_new(ev->arena, Weight);
  weight->owner = owner;
  return tensor_value(ev->arena, (Tensor){GRAD_LEAF, PLACEMENT_FOLLOWS, .has_dimensions = true,
                                          .ingredients = FROM_MODEL, .weight = weight});
}

const Value *input_tensor(Evaluator *ev, bool may_need_grad) {
  static const Doubt doubt = {.text = "when the input requires gradients"};
  Tensor tensor = {may_need_grad ? GRAD_LEAF : GRAD_UNKNOWN, PLACEMENT_FOLLOWS};
  tensor.doubt = may_need_grad ? &doubt : NULL;
  tensor.is_input = true;
  tensor.ingredients = FROM_INPUT | FROM_BATCH;
  return tensor_value(ev->arena, tensor);
}

const Mark *left_behind_mark(const Value *value) {
  for (const Mark *mark = value->marks; mark; mark = mark->next)
    if ((mark->pattern->breaks & OPERATION_MOVE) && !mark->is_dormant) return mark;
  return NULL;
}

// What an operation has seen of its operands so far.
typedef struct {
  Tensor result;
  const Value *left_behind; // an operand that stays behind, and is no scalar
  Placement behind;         // where that is
  const Value *slight;      // one that stays behind, and may be a scalar
  const Value *sometimes;   // such an operand that is there for some data or in one mode
  const Doubt *doubt;       // under which it is
  bool has_follower, has_given, has_unknown, has_tensor, is_certain;
  bool is_strict; // scalars do not mix either
} Blend;

static void blend_gradient(Blend *blend, Tensor operand) {
  if (operand.grad == GRAD_UNKNOWN && blend->result.grad == GRAD_NONE)
    blend->result.grad = GRAD_UNKNOWN;
  if (operand.grad < GRAD_LEAF || blend->is_certain) return;
  if (blend->result.grad != GRAD_COMPUTED ||
      graver(blend->result.doubt, operand.doubt) == blend->result.doubt)
    blend->result.doubt = operand.doubt;
  blend->result.grad = GRAD_COMPUTED;
  blend->is_certain = !operand.doubt;
}

static bool is_by_mode_alone(const Value *choice) {
  for (uint32_t i = 0; i < choice->count; i++) {
    const Doubt *doubt = choice->alternatives[i].doubt;
    if (doubt && doubt->kind != DOUBT_MODE) return false;
  }
  return true;
}

// if self.training: noise = torch.randn(size)
// else: noise = 0
static void blend_arms(const Evaluator *ev, Blend *blend, const Value *choice) {
  // An arm that we cannot place may be the author's guard, unless the mode picks it.
  for (uint32_t i = 0; i < choice->count && !is_by_mode_alone(choice); i++) {
    const Value *one = choice->alternatives[i].value;
    bool is_placed = one->kind == VALUE_TENSOR && one->tensor.placement != PLACEMENT_UNKNOWN;
    if (!is_placed && !is_number(one)) return;
  }
  for (uint32_t i = 0; i < choice->count; i++) {
    Alternative one = choice->alternatives[i];
    if (one.value->kind != VALUE_TENSOR || one.value->tensor.placement != PLACEMENT_DEFAULT ||
        !one.value->tensor.has_dimensions || !left_behind_mark(one.value))
      continue;
    bool is_met = one.doubt ? one.doubt->kind >= DOUBT_MODE && !tests_hardware(one.doubt)
                            : is_by_mode_alone(choice);
    if (!is_met || is_refuted(one.doubt, ev->heap.assumed)) continue;
    blend->sometimes = one.value;
    blend->doubt = one.doubt;
  }
}

// An item of a list that only some paths have added.
static void leave_in_doubt(Blend *blend, const Blend *before, const Doubt *doubt) {
  blend->slight = before->slight;
  if (blend->left_behind == before->left_behind || blend->behind != PLACEMENT_DEFAULT) return;
  if (!blend->sometimes || graver(blend->doubt, doubt) == blend->doubt) {
    blend->sometimes = blend->left_behind;
    blend->doubt = doubt;
  }
  blend->left_behind = before->left_behind;
  blend->behind = before->behind;
}

static void blend_operand(Evaluator *ev, Blend *blend, const Value *value, int depth) {
  const Value *likely = likeliest(value);
  if (likely->kind == VALUE_OBJECT && likely->object->kind != OBJECT_INSTANCE && depth) {
    Elements elements = elements_of(ev, likely);
    blend->has_unknown |= !elements.items.count;
    array_each (item, &elements.items) {
      Blend before = *blend;
      blend_operand(ev, blend, item->value, depth - 1);
      if (item->doubt) leave_in_doubt(blend, &before, item->doubt);
    }
    return;
  }
  if (!is_tensor(value)) {
    blend->has_unknown |= usual_value(likely)->kind == VALUE_UNKNOWN;
    return;
  }
  Tensor operand = tensor_facts(value);
  if (likely->kind == VALUE_TENSOR && likely->tensor.weight)
    note_weights_read(ev, likely->tensor.weight->owner);
  blend_gradient(blend, operand);
  blend->has_tensor = true;
  blend->has_follower |= operand.placement == PLACEMENT_FOLLOWS;
  blend->result.has_dimensions |= operand.has_dimensions;
  if (operand.placement == PLACEMENT_UNKNOWN) blend->result.placement = PLACEMENT_UNKNOWN;
  blend->result.is_scalar &= operand.is_scalar && !operand.has_dimensions;
  blend->result.is_slender |= operand.is_slender;
  blend->result.ingredients |= operand.ingredients;
  blend->has_given |= operand.placement == PLACEMENT_GIVEN;
  if (value->kind == VALUE_CHOICE && ev->mode.is_moved) blend_arms(ev, blend, value);
  if (!stays_behind(operand.placement) || !left_behind_mark(likely)) return;
  blend->slight = likely;
  if (!operand.has_dimensions && !blend->is_strict) return;
  if (blend->left_behind && blend->behind <= operand.placement) return;
  blend->left_behind = likely;
  blend->behind = operand.placement;
}

static void tell_mix(Evaluator *ev, const Blend *blend, Site site) {
  if (!blend->has_follower || !site.node || !ev->mode.is_moved) return;
  const Doubt *outer = ev->frame->doubt;
  if (blend->left_behind) {
    tell(ev, (Event){EVENT_MIX, site, blend->left_behind, .mixed = &blend->result,
                     .placement = blend->behind});
  } else if (blend->sometimes) {
    ev->frame->doubt = both_doubts(ev->arena, blend->doubt, outer);
    tell(ev, (Event){EVENT_MIX, site, blend->sometimes, .mixed = &blend->result,
                     .placement = PLACEMENT_DEFAULT});
    ev->frame->doubt = outer;
  }
}

static const Value *blended(Evaluator *ev, const Value *const *operands, uint32_t count, Site site,
                            bool is_strict) {
  Blend blend = {.result = {GRAD_NONE, PLACEMENT_DEFAULT, .is_scalar = true},
                 .is_strict = is_strict};
  for (uint32_t i = 0; i < count; i++) blend_operand(ev, &blend, operands[i], MAX_OPERAND_NESTING);
  if (!blend.has_tensor) return tensor_value(ev->arena, (Tensor){0});
  if (blend.has_unknown && blend.result.grad == GRAD_NONE) blend.result.grad = GRAD_UNKNOWN;
  if (!ev->mode.grad_enabled) {
    blend.result.grad = GRAD_NONE;
    blend.result.doubt = NULL;
  }
  // The device that a model is told is no more the CPU than the one that it is moved to.
  blend.has_follower |= blend.has_given && blend.behind == PLACEMENT_DEFAULT;
  tell_mix(ev, &blend, site);
  // A scalar is still where it was, unless another operand draws it elsewhere.
  if (!blend.left_behind && blend.slight && !blend.has_unknown && !blend.has_given &&
      blend.result.placement != PLACEMENT_UNKNOWN) {
    blend.left_behind = blend.slight;
    blend.behind = blend.slight->tensor.placement;
  }
  // Operands that must be in one place are all where that one is, or the operation has failed.
  bool is_left_behind = blend.left_behind && !blend.has_follower &&
                        (blend.result.placement != PLACEMENT_UNKNOWN || site.node);
  if (is_left_behind)
    blend.result.placement = (uint8_t)blend.behind;
  else
    blend.result.placement = blend.has_follower ? PLACEMENT_FOLLOWS : PLACEMENT_UNKNOWN;
  const Value *result = tensor_value(ev->arena, blend.result);
  if (is_left_behind) return with_mark(ev->arena, result, *left_behind_mark(blend.left_behind));
  if (!blend.doubt || blend.has_follower || !site.node) return result;
  Tensor behind = blend.result;
  behind.placement = PLACEMENT_DEFAULT;
  behind.has_dimensions = true;
  Choice either = {0};
  choice_add(&either, result, NULL);
  choice_add(
      &either,
      with_mark(ev->arena, tensor_value(ev->arena, behind), *left_behind_mark(blend.sometimes)),
      blend.doubt);
  return choice_finish(ev->arena, &either);
}

const Value *combined_tensors(Evaluator *ev, const Value *const *operands, uint32_t count,
                              Site site) {
  return blended(ev, operands, count, site, false);
}

const Value *joined_tensors(Evaluator *ev, const Value *const *operands, uint32_t count,
                            Site site) {
  return blended(ev, operands, count, site, true);
}

const Value *derived_tensor(Evaluator *ev, const Value *operand) {
  return combined_tensors(ev, &operand, 1, (Site){0});
}

const Value *detached_tensor(Evaluator *ev, const Value *operand) {
  Value *result = value_copy(ev->arena, derived_tensor(ev, operand));
  result->tensor.grad = GRAD_NONE;
  result->tensor.doubt = NULL;
  return result;
}

const Value *part_of_tensor(Evaluator *ev, const Value *tensor, bool keeps_dimensions) {
  Value *result = value_copy(ev->arena, derived_tensor(ev, tensor));
  result->tensor.has_dimensions &= keeps_dimensions;
  if (!keeps_dimensions) result->tensor.ingredients &= (uint8_t)~FROM_BATCH;
  return result;
}

const Value *element_of_tensor(Evaluator *ev, const Value *tensor) {
  const Value *part = part_of_tensor(ev, tensor, false);
  const Mark *mark = mark_with_check(ev, tensor, CHECK_NON_LEAF);
  if (!mark || part->tensor.grad != GRAD_COMPUTED) return part;
  if (part->marks || mark->next) return with_mark(ev->arena, part, *mark);
  // With the very same mark, to detach the element in place also detaches the whole.
  Value *element = value_copy(ev->arena, part);
  element->marks = mark;
  return element;
}

static bool keeps_an_axis(const Node *index) {
  if (index->kind == NODE_SLICE || index->kind == NODE_NONE) return true;
  for (uint32_t i = 0; index->kind == NODE_TUPLE && i < index->count; i++)
    if (keeps_an_axis(index->children[i])) return true;
  return false;
}

// An index may be on the CPU, or be a scalar. An input as it came in may be a plain number.
void check_index(Evaluator *ev, const Value *tensor, const Value *key, const Node *node) {
  if (!ev->mode.is_moved || !left_behind_mark(likeliest(tensor))) return;
  if (key->kind == VALUE_OBJECT && key->object->kind == OBJECT_TUPLE) {
    array_each (slot, &key->object->items->slots) {
      if ((*slot)->value->kind == VALUE_TENSOR) check_index(ev, tensor, (*slot)->value, node);
    }
  }
  if (key->kind != VALUE_TENSOR || key->tensor.placement != PLACEMENT_FOLLOWS || is_input(key))
    return;
  if (key->tensor.has_dimensions || (key->tensor.ingredients & FROM_BATCH))
    joined_tensors(ev, (const Value *[]){tensor, key}, 2, here(ev, node));
}

const Value *indexed_tensor(Evaluator *ev, const Value *tensor, const Value *key,
                            const Node *node) {
  bool keeps_dimensions = node && node->kind == NODE_SUBSCRIPT && keeps_an_axis(node->children[1]);
  const Value *part = part_of_tensor(ev, tensor, keeps_dimensions);
  // What we took for a tensor may be a batch: a dict of tensors, lists and names.
  if (key->kind == VALUE_STRING) return with_placement(ev, part, PLACEMENT_UNKNOWN);
  return part;
}

const Value *changed_in_place(Evaluator *ev, const Value *old, const Value *result) {
  if (old->kind != VALUE_TENSOR || result->kind != VALUE_TENSOR) return result;
  if (old->tensor.weight && old->tensor.weight->owner && !path_doubt(ev))
    SET_FACT(&ev->heap, old->tensor.weight->owner, overwritten_at, ++ev->heap.clock);
  // A parameter can be changed in place only without gradients.
  if (old->tensor.weight || result->tensor.grad != GRAD_COMPUTED) return old;
  if (old->tensor.grad == GRAD_COMPUTED && !old->tensor.doubt) return old;
  Value *changed = value_copy(ev->arena, old);
  changed->tensor.grad = GRAD_COMPUTED;
  changed->tensor.doubt = result->tensor.doubt;
  changed->steps = NULL;
  return changed;
}

void copy_into_tensor(Evaluator *ev, const Node *place, const Value *tensor, const Value *source,
                      const Node *chosen) {
  const Value *changed = changed_in_place(ev, tensor, derived_tensor(ev, source));
  if (changed == tensor || !chosen) return;
  const Mark *mark = mark_with_check(ev, likeliest(source), CHECK_NON_LEAF);
  if (mark && !mark_with_check(ev, changed, CHECK_NON_LEAF))
    changed = with_mark(ev->arena, changed, *mark);
  write_back(ev, place, changed, chosen);
}

const Value *with_placement(Evaluator *ev, const Value *tensor, Placement placement) {
  if (tensor->kind != VALUE_TENSOR) return tensor;
  Value *bare = value_copy(ev->arena, tensor);
  bare->tensor.placement = (uint8_t)placement;
  bare->marks = NULL;
  const Value *placed = bare;
  for (const Mark *mark = tensor->marks; mark; mark = mark->next)
    if (!(mark->pattern->breaks & OPERATION_MOVE)) placed = with_mark(ev->arena, placed, *mark);
  return placed;
}

static bool came_by(const Value *value, StepKind kind) {
  for (const Step *step = value->steps; step; step = step->previous)
    if (step->kind == kind) return true;
  return false;
}

// Code that spells out "cuda" is meant for that device, and we leave it alone. A device that a
// caller can choose is one that the model is told.
static Placement placement_of_one(const Value *device) {
  const Value *usual = usual_value(device);
  bool is_option = usual != device;
  if (usual->kind == VALUE_NONE)
    return is_option && came_by(device, STEP_STORED) ? PLACEMENT_GIVEN : PLACEMENT_DEFAULT;
  if (usual->kind == VALUE_TENSOR)
    return usual->tensor.placement == PLACEMENT_FOLLOWS ? PLACEMENT_FOLLOWS : PLACEMENT_UNKNOWN;
  bool is_device = usual->kind == VALUE_DEVICE;
  if (is_device && usual->device != PLACEMENT_FIXED) return usual->device;
  bool is_cpu = is_device ? usual->is_cpu : is_textual(usual) && name_is(usual->text, "cpu");
  if (!is_device && !is_cpu && !(is_textual(usual) && name_is(usual->text, WILDCARD)))
    return PLACEMENT_UNKNOWN;
  return is_option || (!is_cpu && came_by(device, STEP_PASSED)) ? PLACEMENT_GIVEN : PLACEMENT_FIXED;
}

Placement placement_of(const Value *device) {
  if (device->kind != VALUE_CHOICE) return placement_of_one(device);
  const Value *usual = usual_value(device);
  Placement placement = usual == UNKNOWN ? PLACEMENT_UNKNOWN : placement_of_one(usual);
  // "The GPU if there is one" is as fixed as the CPU is.
  for (uint32_t i = 0; i < device->count; i++) {
    const Value *one = device->alternatives[i].value;
    bool is_open = one->kind != VALUE_DEVICE || one->device == PLACEMENT_FOLLOWS;
    if (is_open && usual == UNKNOWN) return PLACEMENT_UNKNOWN;
    if (usual != UNKNOWN && !stays_behind(placement)) break;
    if (one->kind == VALUE_UNKNOWN || (one->kind == VALUE_DEVICE && came_by(one, STEP_PASSED)))
      placement = PLACEMENT_GIVEN;
    else if (usual == UNKNOWN && one->device > placement)
      placement = one->device;
  }
  return placement;
}

bool is_stored_setting(const Value *value) {
  return value->kind == VALUE_UNKNOWN && !value->usual && came_by(value, STEP_STORED);
}

const Value *tensor_attribute(Evaluator *ev, const Value *tensor, Name name) {
  const Symbol *symbol = listed_member(ev->library->tensor_type, name);
  if (!symbol) return UNKNOWN;
  if (!has_trait(symbol, TRAIT_VARIABLE)) return library_method(ev, symbol, tensor);
  return call_library(ev, &(Call){.site = here(ev, NULL), .symbol = symbol, .receiver = tensor});
}

const Value *set_requires_grad(Evaluator *ev, const Node *place, const Value *tensor,
                               const Value *flag) {
  tensor = likeliest(tensor);
  if (tensor->kind != VALUE_TENSOR || tensor->tensor.grad == GRAD_COMPUTED) return tensor;
  bool is_on = truth_of(flag).usual == YES;
  Weight *weight = tensor->tensor.weight;
  bool is_named_directly = place && place->kind == NODE_ATTRIBUTE;
  if (weight && weight->owner && !is_on &&
      (!is_named_directly || has_unseen_weights(weight->owner)))
    freeze(ev, weight->owner, !is_named_directly);
  if (weight && weight->owner && is_on && !is_named_directly) thaw(ev, weight->owner);
  if (weight && weight->owner && is_on && weight->owner->frozen)
    SET_FACT(&ev->heap, weight->owner, frozen, FROZEN_SOME);
  Value *changed = value_copy(ev->arena, tensor);
  changed->tensor.grad = is_on ? GRAD_LEAF : GRAD_UNKNOWN;
  changed->tensor.doubt = NULL;
  if (place) write_back(ev, place, changed, place);
  return changed;
}

void set_tensor_attribute(Evaluator *ev, const Value *tensor, const Node *target,
                          const Value *value) {
  if (name_is(target->name, "requires_grad"))
    set_requires_grad(ev, target->children[0], tensor, value);
  if (name_is(target->name, "data")) {
    trace_filling(ev, target->children[0], tensor, value);
    Tensor data = tensor_facts(value);
    Weight *weight = tensor_facts(tensor).weight;
    if (weight && !path_doubt(ev)) weight->memory = data.weight ? data.weight : data.view_of;
  }
  // `self.t.data = self.t.data.to(device)` moves the tensor by hand.
  if (name_is(target->name, "data") && left_behind_mark(likeliest(tensor)))
    write_back(ev, target->children[0], with_placement(ev, likeliest(tensor), PLACEMENT_UNKNOWN),
               target);
}

const Value *placed_each(Evaluator *ev, const Value *value, Placement placement) {
  Choice placed = {0};
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    Alternative one = alternative_at(value, i);
    choice_add(&placed, with_placement(ev, one.value, placement), one.doubt);
  }
  return choice_finish(ev->arena, &placed);
}
