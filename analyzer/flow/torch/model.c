// Layers, their weights, and what a call of a model does.

#include "flow/torch/model.h"

#include "flow/torch/tensor.h"

enum { MAX_PART_DEPTH = 5 };

static void add_layers(Evaluator *ev, Layers *layers, IdMap *seen, const Table *table) {
  ev->heap.work += table->slots.count;
  array_each (slot, &table->slots) {
    const Value *held = (*slot)->value;
    for (uint32_t i = 0; i < alternative_count(held); i++) {
      Alternative one = alternative_at(held, i);
      const Object *object = object_of(one.value);
      bool is_layer =
          object && (object->is_model || (object->whole && !name_starts_with((*slot)->name, "_")));
      if (!is_layer || id_map_get(seen, id_of(object))) continue;
      id_map_put(ev->arena, seen, id_of(object), object);
      array_push(ev->arena, layers, (Layer){(*slot)->name, one.value, one.doubt, .slot = *slot});
    }
  }
}

static void add_own_layers(Evaluator *ev, Layers *layers, IdMap *seen, const Object *model) {
  add_layers(ev, layers, seen, model->attributes);
  add_layers(ev, layers, seen, model->items);
}

Layers layers_of(Evaluator *ev, const Value *model, bool deep) {
  Layers layers = {0};
  IdMap seen = {0};
  const Object *top = object_of(model);
  if (!top) return layers;
  id_map_put(ev->arena, &seen, id_of(top), top);
  if (deep)
    array_push(ev->arena, &layers, (Layer){name_of(""), model, NULL});
  else
    add_own_layers(ev, &layers, &seen, top);
  for (uint32_t i = 0; deep && i < layers.count; i++) {
    uint32_t first_child = layers.count;
    add_own_layers(ev, &layers, &seen, layers.items[i].value->object);
    for (uint32_t child = first_child; child < layers.count; child++) {
      layers.items[child].parent = i;
      layers.items[child].doubt = graver(layers.items[child].doubt, layers.items[i].doubt);
    }
  }
  return layers;
}

static unsigned traits_of(const Object *object) {
  if (object->class) return object->class->traits;
  return object->type ? object->type->entry.traits : 0;
}

bool has_unseen_weights(const Object *object) {
  return object->whole || (traits_of(object) & TRAIT_WEIGHTS);
}

bool is_torch_layer(const Object *object) {
  return !object->class && object->type && name_starts_with(object->type->name, "torch.nn.");
}

bool is_frozen(const Object *object) {
  return object->frozen || (object->whole && object->whole->frozen);
}

void freeze(Evaluator *ev, Object *model, bool is_whole) {
  Frozen frozen = is_whole && !path_doubt(ev) ? FROZEN_ALL : FROZEN_SOME;
  if (model->frozen == FROZEN_ALL || model->frozen == frozen) return;
  if (model->whole && !model->whole->frozen) SET_FACT(&ev->heap, model->whole, frozen, FROZEN_SOME);
  Layers layers = layers_of(ev, object_value(ev->arena, model), true);
  array_each (layer, &layers) {
    Object *object = layer->value->object;
    if (object->frozen != FROZEN_ALL) SET_FACT(&ev->heap, object, frozen, frozen);
  }
}

// To thaw only some parameters, by a test that we cannot decide, leaves all in doubt.
void thaw(Evaluator *ev, Object *model) {
  bool is_sure = !path_doubt(ev) && !model->whole;
  Layers layers = layers_of(ev, object_value(ev->arena, model), true);
  array_each (layer, &layers) {
    Object *object = layer->value->object;
    if (object->frozen) SET_FACT(&ev->heap, object, frozen, is_sure ? FROZEN_NONE : FROZEN_SOME);
  }
}

void note_weights_read(Evaluator *ev, const Object *owner) {
  if (ev->mode.probe && owner) array_push(ev->arena, &ev->mode.probe->weights_read, owner);
}

const Value *weights_left_behind(const Object *layer) {
  return layer->left_behind ? when_absent(layer->left_behind->value, NULL) : NULL;
}

void leave_behind(Evaluator *ev, Object *layer, const Value *weights) {
  if (!weights && !layer->left_behind) return;
  if (!layer->left_behind) {
    layer->left_behind = arena_new(ev->arena, Slot);
    layer->left_behind->value = ABSENT;
    layer->left_behind->table = layer->attributes;
  }
  slot_write(&ev->heap, layer->left_behind, weights ? weights : ABSENT);
}

void place_by_hand(Evaluator *ev, Object *layer) {
  leave_behind(ev, layer, NULL);
  array_each (slot, &layer->attributes->slots) {
    const Value *value = (*slot)->value;
    if (value->kind == VALUE_TENSOR && (value->tensor.weight || (*slot)->is_buffer))
      slot_write(&ev->heap, *slot, with_placement(ev, value, PLACEMENT_UNKNOWN));
  }
}

static bool is_parameter_name(Name name) {
  return name_starts_with(name, "weight") || name_starts_with(name, "bias") ||
         name_ends_with(name, "_weight");
}

// nn.Linear(4, 1)
static bool has_single_channel(const Object *layer) {
  const Node *call = layer->site.node;
  for (uint32_t i = 1; call && call->kind == NODE_CALL && i < call->count && i <= 2; i++)
    if (call->children[i]->kind == NODE_INTEGER && call->children[i]->integer == 1) return true;
  return false;
}

// Made on first use, as if it had always been there.
static const Value *give(Evaluator *ev, Object *model, Name name, const Value *value) {
  return table_slot(&ev->heap, model->attributes, name)->value = value;
}

// A finished model will be run in either mode. The project's own calls have the mode that it sets.
static const Value *training_mode(Evaluator *ev, const Object *model) {
  uint8_t kind = ev->mode.is_built && !model->in_eval_mode ? DOUBT_MODE : DOUBT_UNKNOWN;
  Claim claim = claim_about(DOUBT_MODE, model->in_eval_mode, 0);
  return value_of_truth(ev->arena,
                        (Truth){MAYBE, answer_of(!model->in_eval_mode), {kind, kind}, claim});
}

const Value *model_attribute(Evaluator *ev, Object *model, Name name) {
  if (name_is(name, "training")) return training_mode(ev, model);
  // The items of a ModuleDict are its attributes too.
  const Value *item = model->kind == OBJECT_DICT ? table_get(model->items, name) : ABSENT;
  if (item->kind != VALUE_ABSENT) return when_present(ev->arena, item);
  if (name_is(name, "_modules")) return attribute_view(ev, model, VIEW_MODULES);
  if (name_is(name, "_parameters")) return attribute_view(ev, model, VIEW_PARAMETERS);
  if (name_is(name, "_buffers")) return attribute_view(ev, model, VIEW_BUFFERS);
  if (name_starts_with(name, "_") && name_ends_with(name, "_hooks")) {
    const Value *hooks = new_container(ev, OBJECT_DICT, NULL);
    hooks->object->items->birth = model->attributes->birth;
    return give(ev, model, name, hooks);
  }
  if (!has_unseen_weights(model) || !is_parameter_name(name)) return ABSENT;
  SET_FACT(&ev->heap, model, was_opened, true);
  const Value *left_behind = weights_left_behind(model);
  if (left_behind) return left_behind;
  Value *weight = value_copy(ev->arena, new_parameter(ev, model));
  weight->tensor.is_slender = name_starts_with(name, "bias") || has_single_channel(model);
  return give(ev, model, name, weight);
}

static const Value *as_buffer(Evaluator *ev, const Value *value) {
  if (value->kind != VALUE_TENSOR) return placed_each(ev, value, PLACEMENT_FOLLOWS);
  Value *buffer = value_copy(ev->arena, with_placement(ev, value, PLACEMENT_FOLLOWS));
  buffer->tensor.ingredients |= FROM_MODEL;
  buffer->tensor.buffer = BUFFER_NOT;
  return buffer;
}

const Value *adopt(Evaluator *ev, Object *model, const Slot *slot, const Value *value,
                   const Node *statement) {
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    const Value *one = alternative_at(value, i).value;
    if (one->kind == VALUE_TENSOR && one->tensor.weight && !one->tensor.weight->owner)
      one->tensor.weight->owner = model;
  }
  if (value->kind == VALUE_TENSOR && value->tensor.buffer)
    set_fact(&ev->heap, model->attributes, &slot->is_buffer, value->tensor.buffer);
  bool has_moved = ev->mode.is_moved &&
                   (ev->mode.forwarding || model->attributes->birth < ev->mode.running_since);
  if (slot->is_buffer) return has_moved ? value : as_buffer(ev, value);
  if (!statement || ev->mode.forwarding || ev->mode.is_built) return value;
  return apply_origins(ev, statement, value);
}

// weight_norm and its kin compute the weight anew on each call, inside or outside the graph.
static void recompute_weights(Evaluator *ev, Object *layer) {
  bool is_outside = !ev->mode.grad_enabled || layer->frozen == FROZEN_ALL;
  array_each (slot, &layer->attributes->slots) {
    const Mark *mark = (*slot)->value->marks;
    if (!mark || !mark->is_on_layer || mark->is_dormant == is_outside) continue;
    Check check = check_of(ev->library->index, mark->pattern);
    if (check != CHECK_RECOMPUTED && check != CHECK_MASKED && check != CHECK_AFTER_FORWARD)
      continue;
    Value *weight = value_copy(ev->arena, (*slot)->value);
    Mark *changed = arena_copy(ev->arena, mark, sizeof(Mark));
    changed->is_dormant = is_outside;
    weight->marks = changed;
    slot_write(&ev->heap, *slot, weight);
  }
}

// What a hook does is in as much doubt as whether it is there.
static void run_hook(Evaluator *ev, const Value *hook, const Call *call) {
  if (hook->kind != VALUE_CHOICE) {
    call_value(ev, hook, call);
    return;
  }
  Branch branch = branch_begin(ev);
  for (uint32_t i = 0; i < hook->count; i++) {
    branch_enter(ev, &branch, hook->alternatives[i].doubt);
    call_value(ev, hook->alternatives[i].value, call);
    branch_leave(ev, &branch, FLOW_NEXT, NULL);
  }
  branch_end(ev, &branch);
}

static void run_hooks(Evaluator *ev, const Value *model, const char *table, const Call *call,
                      const Value *output) {
  const Value *hooks = table_get(model->object->attributes, name_of(table));
  if (hooks->kind != VALUE_OBJECT) return;
  const Value *inputs = new_container(ev, OBJECT_TUPLE, NULL);
  array_each (argument, &call->arguments) {
    if (!argument->keyword.length) append_item(ev, inputs->object, argument->value, NULL);
  }
  Call hook_call = {.site = call->site};
  add_argument(ev, &hook_call, model, NULL);
  add_argument(ev, &hook_call, inputs, NULL);
  if (output) add_argument(ev, &hook_call, output, NULL);
  const Table *items = hooks->object->items;
  for (uint32_t i = 0, count = items->slots.count; i < count; i++)
    run_hook(ev, items->slots.items[i]->value, &hook_call);
}

void run_forward_hooks(Evaluator *ev, const Value *layer, const Call *call, const Value *output) {
  run_hooks(ev, layer, "_forward_hooks", call, output);
}

static void run_part_hooks(Evaluator *ev, const Object *whole, const Call *call,
                           const Value *output, int depth) {
  ev->heap.work += whole->attributes->slots.count;
  for (uint32_t i = 0; depth && i < whole->attributes->slots.count; i++) {
    const Slot *slot = whole->attributes->slots.items[i];
    if (!is_guess(slot) || !object_of(slot->value)) continue;
    run_hooks(ev, slot->value, "_forward_hooks", call, output);
    run_part_hooks(ev, slot->value->object, call, output, depth - 1);
  }
}

void run_unseen_hooks(Evaluator *ev, const Value *network, const Call *call) {
  if (!ev->has_unseen_hooks) return;
  const Value *weights = new_parameter(ev, network->object);
  const Value *output = apply_origins(ev, call->site.node, derived_tensor(ev, weights));
  set_global_fact(ev, &ev->has_unseen_hooks, false);
  run_part_hooks(ev, network->object, call, output, MAX_PART_DEPTH);
  set_global_fact(ev, &ev->has_unseen_hooks, true);
}

static const Value *run_sequence(Evaluator *ev, const Value *sequential, const Call *call) {
  const Value *value = argument_or(call, 0, "input", UNKNOWN);
  Layers added = layers_of(ev, sequential, false);
  Elements listed = elements_of(ev, sequential);
  if (!added.count) return listed.is_exact && !sequential->object->is_opaque ? value : UNKNOWN;
  array_each (layer, &added) {
    const Value *output = call_with(ev, layer->value, call->site, value, NULL, NULL);
    Choice either = {0};
    choice_add(&either, output, layer->doubt);
    if (layer->doubt) choice_add(&either, value, NULL);
    value = choice_finish(ev->arena, &either);
  }
  return value;
}

// An unknown part of a network may as well be a plain method, such as `feature_info.channels`.
static bool is_called_as_layer(const Evaluator *ev, const Call *call) {
  array_each (argument, &call->arguments) {
    if (is_tensor(argument->value) ||
        (ev->mode.forwarding > 1 && argument->value->kind == VALUE_UNKNOWN))
      return true;
  }
  return false;
}

// cell.weight_hh.data = rnn.weight_hh_l0.data
static bool has_new_weights(const Object *layer) {
  for (uint32_t i = 0; layer->left_behind && i < layer->attributes->slots.count; i++) {
    const Slot *slot = layer->attributes->slots.items[i];
    const Value *value = likeliest(slot->value);
    if (is_parameter_name(slot->name) && value->steps && value->kind != VALUE_NONE &&
        !left_behind_mark(value))
      return true;
  }
  return false;
}

const Value *guessed_output(Evaluator *ev, Object *layer, const Call *call, bool has_weights) {
  Values operands = {0};
  array_each (argument, &call->arguments) array_push(ev->arena, &operands, argument->value);
  if (has_weights) {
    const Value *weights = has_new_weights(layer) ? NULL : weights_left_behind(layer);
    if (!weights) weights = new_parameter(ev, layer);
    // A layer that the running model makes and places is wherever it was sent.
    if (layer->was_placed && ev->mode.is_moved && layer->attributes->birth > ev->mode.running_since)
      weights = with_placement(ev, weights, PLACEMENT_UNKNOWN);
    array_push(ev->arena, &operands, weights);
  }
  array_each (slot, &layer->attributes->slots) {
    if ((*slot)->is_buffer && is_torch_layer(layer))
      array_push(ev->arena, &operands, (*slot)->value);
  }
  // Only PyTorch's own layers are known to need all their inputs on one device.
  bool mixes = is_torch_layer(layer) ? !name_ends_with(layer->type->name, "CTCLoss")
                                     : has_weights && !layer->whole && !layer->made_by &&
                                           !(traits_of(layer) & TRAIT_PARTS);
  Value *output = value_copy(
      ev->arena, (has_weights && mixes ? joined_tensors : combined_tensors)(
                     ev, operands.items, operands.count, mixes ? call->site : (Site){0}));
  output->tensor.has_dimensions &= has_weights;

  return apply_origins(ev, call->site.node, output);
}

const Value *library_forward(Evaluator *ev, const Value *model, const Call *call) {
  Object *layer = object_of(model);
  if (!layer) return UNKNOWN;
  if (layer->inner) return call_value(ev, layer->inner, call);
  if (layer->kind == OBJECT_LIST) return run_sequence(ev, model, call);
  if (has_trait(layer->type, TRAIT_IDENTITY)) return argument_or(call, 0, "input", UNKNOWN);
  if (layer->whole && !is_called_as_layer(ev, call)) return UNKNOWN;
  bool has_weights = has_unseen_weights(layer);
  if (!has_weights && (layer->class || !layer->type)) return UNKNOWN;
  if (has_weights && ev->mode.running && layer->attributes->birth > ev->mode.running_since)
    tell(ev, (Event){EVENT_NEW_LAYER, call->site, model});
  return guessed_output(ev, layer, call, has_weights);
}

const Value *output_of_unknown_part(Evaluator *ev, const Call *call) {
  Tensor input = tensor_facts(argument_or(call, 0, NULL, UNKNOWN));
  if (input.placement != PLACEMENT_FOLLOWS) return UNKNOWN;
  return tensor_value(ev->arena,
                      (Tensor){GRAD_UNKNOWN, PLACEMENT_FOLLOWS, .ingredients = input.ingredients});
}

const Value *call_model(Evaluator *ev, const Value *model, const Call *call) {
  Object *object = model->object;
  ev->mode.forwarding++;
  if (object->is_model && ev->marked_layers.count) recompute_weights(ev, object);
  run_hooks(ev, model, "_forward_pre_hooks", call, NULL);
  const Value *output =
      has_trait(object->made_by, TRAIT_WEIGHTS)
          ? package_forward(ev, model, call)
          : call_value(ev, get_attribute(ev, model, name_of("forward"), NULL), call);
  if (object->is_opaque) run_unseen_hooks(ev, model, call);
  run_hooks(ev, model, "_forward_hooks", call, output);
  ev->mode.forwarding--;
  return output;
}
