// What fails after `model.to(device)`. The move is played through on the model, which takes along
// only what is registered. Then `forward` runs, and tells when something left behind meets the
// rest.

#include "check/pass.h"
#include "flow/torch/model.h"
#include "flow/torch/tensor.h"

enum { MAX_CONTAINER_NESTING = 2 };

extern const Pass move_pass;

// The last move that was played through.
typedef struct {
  const Object *model;
  const Doubt *doubt;
  Hits left_behind;
} LastMove;

typedef struct {
  Inspection *in;
  LastMove *last;
  IdMap registered;
  const Doubt *doubt;
} Move;

static const Value *stranded(Evaluator *ev, const Value *tensor, Mark mark) {
  mark.is_dormant = false;
  return with_mark(ev->arena, with_placement(ev, tensor, PLACEMENT_FIXED), mark);
}

static void note_left_behind(Move *move, const Mark *mark, const Path *path) {
  Inspection *in = move->in;
  Hit hit = {*mark, path, OPERATION_MOVE, move->doubt};
  array_push(in->ev.arena, &move->last->left_behind, hit);
  Fault fault = fault_from(in, &hit, NULL);
  grade(in, &fault, LEVEL_NOTE, NULL);
  report_fault(in, &fault);
}

// Returns whether the layer has any weights to leave behind.
static bool strand_layer(Move *move, const Value *model, const Mark *mark) {
  Evaluator *ev = &move->in->ev;
  bool has_weights = false;
  Layers layers = layers_of(ev, model, true);
  array_each (layer, &layers) {
    Object *object = layer->value->object;
    if (id_map_get(&move->registered, id_of(object))) continue;

    if (has_unseen_weights(object))
      leave_behind(ev, object, stranded(ev, new_parameter(ev, object), *mark));
    has_weights |= has_unseen_weights(object);
    array_each (slot, &object->attributes->slots) {
      const Value *value = (*slot)->value;
      if (value->kind != VALUE_TENSOR || !value->tensor.weight) continue;
      slot_write(&ev->heap, *slot, stranded(ev, value, *mark));
      has_weights = true;
    }
  }
  return has_weights;
}

static bool strand_items(Move *move, const Object *container, const Mark *mark, int depth) {
  Evaluator *ev = &move->in->ev;
  bool has_weights = false;
  array_each (slot, &container->items->slots) {
    const Value *item = likeliest((*slot)->value);
    if (item->kind == VALUE_TENSOR && item->tensor.weight && !item->tensor.weight->owner) {
      slot_write(&ev->heap, *slot, stranded(ev, item, *mark));
      has_weights = true;
    } else if (item->kind == VALUE_OBJECT && item->object->is_model) {
      // A layer that the project places itself, or freezes, is kept out of the model on purpose.
      if (!item->object->was_moved && !item->object->frozen)
        has_weights |= strand_layer(move, item, mark);
    } else if (item->kind == VALUE_OBJECT && depth && take_step(ev)) {
      has_weights |= strand_items(move, item->object, mark, depth - 1);
    }
  }
  return has_weights;
}

// Returns the attribute's value after the move.
static const Value *move_attribute(Move *move, Path link) {
  Evaluator *ev = &move->in->ev;
  const Value *value = link.value;
  const Mark *mark = mark_with_check(ev, value, CHECK_PLAIN_CONTAINER);
  // Layers registered under names that we cannot tell apart may be these very ones.
  if (mark && link.holder->attributes->is_inexact) return value;
  if (mark && !strand_items(move, value->object, mark, MAX_CONTAINER_NESTING)) return value;
  if (!mark) mark = mark_with_check(ev, value, CHECK_STORED_DEVICE);
  if (!mark && !link.slot->is_buffer) mark = mark_with_check(ev, value, CHECK_PLAIN_TENSOR);
  if (!mark) return value;
  note_left_behind(move, mark, path_below_holder(ev, link));
  if (value->kind == VALUE_DEVICE && value->device == PLACEMENT_FOLLOWS)
    return device_value(ev->arena, PLACEMENT_FIXED);
  bool is_placed = value->kind == VALUE_TENSOR && value->tensor.placement != PLACEMENT_UNKNOWN;
  return is_placed ? stranded(ev, value, *mark) : value;
}

static void move_layer(Move *move, const Value *layer) {
  Evaluator *ev = &move->in->ev;
  const Path *top = path_below_holder(ev, (Path){.value = layer});
  array_each (slot, &layer->object->attributes->slots) {
    const Value *held = (*slot)->value;
    Choice moved = {0};
    bool has_changed = false;
    for (uint32_t i = 0; i < alternative_count(held); i++) {
      Alternative one = alternative_at(held, i);
      const Value *value =
          one.value->marks
              ? move_attribute(move, (Path){top, layer->object, *slot, .value = one.value})
              : one.value;
      has_changed |= value != one.value;
      choice_add(&moved, value, one.doubt);
    }
    if (has_changed) slot_write(&ev->heap, *slot, choice_finish(ev->arena, &moved));
  }
}

static bool moves_itself(Evaluator *ev, const Value *layer) {
  return own_method(ev, layer, "to") || own_method(ev, layer, "_apply") ||
         own_method(ev, layer, "cuda");
}

// A model that moves things by hand may move any tensor that it can reach.
static void release_table(Evaluator *ev, const Table *table, int depth) {
  ev->heap.work += table->slots.count;
  array_each (slot, &table->slots) {
    const Value *value = likeliest((*slot)->value);
    if (left_behind_mark(value))
      slot_write(&ev->heap, *slot, placed_each(ev, (*slot)->value, PLACEMENT_UNKNOWN));
    if (value->kind == VALUE_DEVICE)
      slot_write(&ev->heap, *slot, device_value(ev->arena, PLACEMENT_UNKNOWN));
    if (value->kind != VALUE_OBJECT || value->object->is_model || !depth) continue;
    release_table(ev, value->object->attributes, depth - 1);
    release_table(ev, value->object->items, depth - 1);
  }
}

static void simulate_move(Inspection *in, Alternative model) {
  Evaluator *ev = &in->ev;
  Move move = {in, pass_state(in, &move_pass)};
  Layers layers = layers_of(ev, model.value, true);
  *move.last = (LastMove){model.value->object, model.doubt};
  array_each (layer, &layers) {
    id_map_put(ev->arena, &move.registered, id_of(layer->value->object), layer);
    leave_behind(ev, layer->value->object, NULL);
  }
  array_each (layer, &layers) {
    move.doubt = graver(model.doubt, layer->doubt);
    if (moves_itself(ev, layer->value))
      release_table(ev, layer->value->object->attributes, MAX_CONTAINER_NESTING);
    else
      move_layer(&move, layer->value);
  }
}

// The NAME of `device=self.NAME` or `.to(self.NAME)`, or NULL.
static const Node *device_attribute(const Node *call) {
  for (uint32_t i = 1; call->kind == NODE_CALL && i < call->count; i++) {
    const Node *argument = call->children[i];
    bool is_keyword = argument->kind == NODE_KEYWORD && name_is(argument->name, "device");
    bool is_target = i == 1 && call->children[0]->kind == NODE_ATTRIBUTE &&
                     name_is(call->children[0]->name, "to");
    const Node *device = is_keyword ? argument->children[0] : is_target ? argument : NULL;
    if (device && device->kind == NODE_ATTRIBUTE && device->children[0]->kind == NODE_NAME)
      return device;
  }
  return NULL;
}

// The attribute that the move left behind and that the tensor owes its place to, or NULL.
static const Hit *stored_cause(Inspection *in, const LastMove *last, const Mark *mark) {
  const Node *device = device_attribute(mark->origin.node);
  const Value *self = in->ev.frame->scope->self;
  array_each (hit, &last->left_behind) {
    if (hit->mark.origin.node == mark->origin.node) return hit;
    bool is_its_device = device && self && hit->mark.pattern->rule == mark->pattern->rule &&
                         hit->path->holder == object_of(self) &&
                         name_equals(hit->path->slot->name, device->name);
    if (is_its_device) return hit;
  }
  return NULL;
}

static void observe_mix(Inspection *in, const Event *event) {
  Evaluator *ev = &in->ev;
  if (event->kind != EVENT_MIX || ev->mode.probe) return;
  const LastMove *last = pass_state(in, &move_pass);
  const Value *left_behind = event->value;
  Site site = event->site;
  const Mark *mark = left_behind_mark(left_behind);
  const Hit *stored = stored_cause(in, last, mark);
  Hit hit = stored ? *stored
                   : (Hit){*mark, path_below_holder(ev, (Path){.value = UNKNOWN}), OPERATION_MOVE};
  Fault fault = fault_from(in, &hit, NULL);
  if (hit.mark.origin.node != mark->origin.node)
    add_trace_step(in, &fault, mark->origin, "a tensor is put on that device");
  add_trace_step(in, &fault, site, "it meets a tensor that has moved");
  fault.finding.use = place_of(ev, site);
  // A fixed device is usually the very one that the project moves the model to.
  const Value *made = stored ? stored->path->value : left_behind;
  bool is_moved_by_project = last->model->was_moved && made->kind == VALUE_TENSOR &&
                             made->tensor.placement == PLACEMENT_DEFAULT;
  const Doubt *doubt = path_doubt(ev);
  grade(in, &fault, is_moved_by_project ? LEVEL_ERROR : LEVEL_WARNING, graver(doubt, last->doubt));
  report_fault(in, &fault);
}

const Pass move_pass = {sizeof(LastMove), .observe = observe_mix, .prepare_model = simulate_move};
