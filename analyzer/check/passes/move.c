// What fails after `model.to(device)`. The move is played through on the model, which takes along
// only what is registered. Then `forward` and the other methods run, and move_mix.c is told when
// something left behind meets the rest.

#include "check/passes/move.h"

#include "check/guards.h"
#include "check/passes/state.h"
#include "flow/marks/lineage.h"
#include "flow/torch/model.h"
#include "flow/torch/tensor.h"

enum { MAX_CONTAINER_NESTING = 2 };

typedef struct {
  Inspection *in;
  PlayedMove *played;
  IdMap registered;
  bool has_parameter_list;
  const Doubt *doubt;
} Move;

// What a plain container turned out to hold.
typedef struct {
  bool has_stranded;  // weights that stay behind
  bool has_own;       // weights that the model made to be trained
  bool is_placed;     // the project sends some of them somewhere itself
  const Doubt *doubt; // under which it has its own
} Contents;

static const Value *stranded(Evaluator *ev, const Value *tensor, Mark mark) {
  mark.is_dormant = false;
  Placement placement = tensor->tensor.placement;
  return with_mark(
      ev->arena, with_placement(ev, tensor, stays_behind(placement) ? placement : PLACEMENT_FIXED),
      mark);
}

static void note_left_behind(Move *move, const Mark *mark, const Path *path) {
  Inspection *in = move->in;
  Hit hit = {*mark, path, OPERATION_MOVE, move->doubt};
  array_push(in->ev.arena, &move->played->left_behind, hit);
  if (move->played->is_quiet) return;
  Fault fault = fault_from(in, &hit, NULL);
  grade(in, &fault, LEVEL_NOTE, NULL);
  report_fault(in, &fault);
}

// A layer that the project places itself, or freezes, does not wait for the move.
static void strand_layer(Move *move, const Value *model, const Mark *mark, Contents *contents,
                         bool is_own) {
  Evaluator *ev = &move->in->ev;
  bool is_placed = model->object->was_moved || model->object->frozen;
  contents->is_placed |= model->object->was_placed;
  Layers layers = layers_of(ev, model, true);
  array_each (layer, &layers) {
    Object *object = layer->value->object;
    if (id_map_get(&move->registered, id_of(object))) continue;
    // self.weights = nn.ParameterList(layer.parameters())
    if (move->has_parameter_list && object->is_trained) continue;
    bool has_weights = has_unseen_weights(object);
    if (has_weights && !is_placed)
      leave_behind(ev, object, stranded(ev, new_parameter(ev, object), *mark));
    array_each (slot, &object->attributes->slots) {
      const Value *value = (*slot)->value;
      if (value->kind != VALUE_TENSOR || !value->tensor.weight) continue;
      if (!is_placed) slot_write(&ev->heap, *slot, stranded(ev, value, *mark));
      has_weights |= value->tensor.grad == GRAD_LEAF || !is_placed;
    }
    contents->has_stranded |= has_weights && !is_placed;
    contents->has_own |= has_weights && is_own && !object->frozen && !layer->doubt;
  }
}

// self.teacher = [load_teacher()]
static bool is_hidden_on_purpose(const Object *container, const Value *layer) {
  const Node *list = container->site.node;
  bool is_alone =
      list && list->kind == NODE_LIST && list->count == 1 && container->items->slots.count == 1;
  return layer->object->overwritten_at || layer->object->in_eval_mode ||
         (is_alone && list->children[0] != layer->object->site.node) ||
         (is_alone && !layer->object->class && !is_torch_layer(layer->object));
}

// Code that we cannot see may have registered what it was given.
static bool is_own_layer(const Move *move, const Object *holder, const Object *container,
                         const Value *layer) {
  uint32_t birth = layer->object->attributes->birth;
  return (birth > holder->attributes->birth || birth > move->played->model->attributes->birth) &&
         !layer->object->handed_over_at && !is_hidden_on_purpose(container, layer);
}

static void strand_items(Move *move, const Object *holder, const Object *container,
                         const Mark *mark, Contents *contents, int depth) {
  Evaluator *ev = &move->in->ev;
  array_each (slot, &container->items->slots) {
    const Value *item = likeliest((*slot)->value);
    bool had_own = contents->has_own;
    if (item->kind == VALUE_TENSOR && item->tensor.weight && !item->tensor.weight->owner) {
      slot_write(&ev->heap, *slot, stranded(ev, item, *mark));
      contents->has_stranded = true;
      contents->has_own |= item->lineage && item->lineage->weight && item->lineage->maker;
    } else if (item->kind == VALUE_OBJECT && item->object->is_model) {
      strand_layer(move, item, mark, contents, is_own_layer(move, holder, container, item));
    } else if (item->kind == VALUE_OBJECT && depth && take_step(ev)) {
      strand_items(move, holder, item->object, mark, contents, depth - 1);
    }
    if (contents->has_own && !had_own) may_be_absent((*slot)->value, &contents->doubt);
  }
}

void word_unregistered(Inspection *in, Fault *fault, bool stays_behind) {
  fault->finding.breaks = OPERATION_RESTORE | (stays_behind ? OPERATION_MOVE : 0);
  state_about_holder(in, fault,
                     stays_behind ? "so `parameters()`, `state_dict()` and `.to(device)` miss them"
                                  : "so `parameters()` and `state_dict()` miss them");
}

// for adapter in self.adapters: self.add_module(adapter.name, adapter)
static bool may_register_later(Evaluator *ev, const Class *class, Name container) {
  for (uint32_t i = 0; class && i < class->ancestors.count; i++) {
    const Value *base = class->ancestors.items[i];
    if (base->kind != VALUE_CLASS) continue;
    const Scope *scope = base->class->scope;
    array_each (piece, &scope->body->pieces) {
      Name text = source_slice(unit_of(ev, scope->module)->source, piece->span);
      // The text only spares the parsing of other methods; the tree decides.
      if (name_is(piece->name, "__init__") ||
          !name_contains_any(text, "add_module register_module"))
        continue;
      const Node *method = lower_piece(ev, scope->module, piece);
      const Node *body = method->kind == NODE_FUNCTION ? method->function->body : NULL;
      if (mentions(body, container) &&
          (mentions(body, name_of("add_module")) || mentions(body, name_of("register_module"))))
        return true;
    }
  }
  return false;
}

// self.net = nn.Sequential(*interleave(self.linears, self.activations))
static bool may_register_unseen(const Object *holder, const Object *container) {
  array_each (slot, &holder->attributes->slots) {
    const Object *part = object_of(likeliest((*slot)->value));
    if (!part || !part->is_model || part->class || !part->items->is_inexact ||
        part->attributes->birth < container->attributes->birth)
      continue;
    bool has_known = false;
    array_each (item, &part->items->slots) has_known |= (*item)->value->kind != VALUE_UNKNOWN;
    if (!has_known) return true;
  }
  return false;
}

// self.heads = [nn.Linear(4, 4) for _ in range(2)]
static void move_container(Move *move, const Mark *mark, Path link, const Doubt *doubt) {
  Inspection *in = move->in;
  // Layers registered under names that we cannot tell apart may be these very ones.
  if (link.holder->attributes->is_inexact || may_register_unseen(link.holder, link.value->object) ||
      may_register_later(&in->ev, link.holder->class, link.slot->name))
    return;
  Contents contents = {0};
  strand_items(move, link.holder, link.value->object, mark, &contents, MAX_CONTAINER_NESTING);
  if (!contents.has_stranded && !contents.has_own) return;
  const Path *path = path_below_holder(&in->ev, link);
  if (contents.has_stranded) note_left_behind(move, mark, path);
  if (!contents.has_own || move->played->is_quiet || saves_itself(&in->ev, link.parent->value) ||
      own_method(&in->ev, link.parent->value, "parameters"))
    return;
  Fault fault = fault_from(in, &(Hit){*mark, path, OPERATION_MOVE}, NULL);
  word_unregistered(in, &fault, contents.has_stranded && !contents.is_placed);
  doubt = graver(as_setting(&in->ev, doubt), as_setting(&in->ev, contents.doubt));
  doubt = graver(doubt, as_setting(&in->ev, move->doubt));
  grade(in, &fault, LEVEL_WARNING, doubt);
  report_fault(in, &fault);
}

// A tensor that `forward` kept before the move has no mark yet.
static const Mark *cache_mark(Move *move, Path link) {
  Evaluator *ev = &move->in->ev;
  const Value *value = link.value;
  const Step *store = value->steps;
  const PatternList *patterns = &ev->library->index->by_check[CHECK_PLAIN_TENSOR];
  if (value->kind != VALUE_TENSOR || value->tensor.weight || !value->tensor.has_dimensions ||
      !store || store->kind != STEP_STORED || !patterns->count || !link.holder->called_at)
    return NULL;
  // One that was filled after the project's own move is where it belongs.
  if (link.holder->was_placed && link.holder->was_moved < store->time) return NULL;
  Mark mark = {patterns->items[0],
               {store->site.module, store->chosen ? store->chosen : store->site.node}};
  return arena_copy(ev->arena, &mark, sizeof mark);
}

// def __init__(self, table: Tensor): self.table = table
//
// The class's own root takes that for a plain tensor. A model that passes a parameter acquits it.
static void note_passed_parameter(Evaluator *ev, const Value *value) {
  const Step *store = value->kind == VALUE_TENSOR && value->tensor.weight ? value->steps : NULL;
  if (store && store->kind == STEP_STORED && store->previous &&
      store->previous->kind == STEP_PASSED)
    tell(ev, (Event){EVENT_CLEAR, store->site});
}

// Returns the attribute's value after the move. `doubt` is that under which it has this one.
static const Value *move_attribute(Move *move, Path link, const Doubt *doubt) {
  Evaluator *ev = &move->in->ev;
  const Value *value = link.value;
  note_passed_parameter(ev, value);
  const Mark *mark = mark_with_check(ev, value, CHECK_PLAIN_CONTAINER);
  if (mark) {
    move_container(move, mark, link, doubt);
    return value;
  }
  mark = mark_with_check(ev, value, CHECK_STORED_DEVICE);
  if (!mark && !link.slot->is_buffer) mark = mark_with_check(ev, value, CHECK_PLAIN_TENSOR);
  if (mark) {
    note_left_behind(move, mark, path_below_holder(ev, link));
  } else {
    mark = link.slot->is_buffer ? NULL : cache_mark(move, link);
    if (!mark) return value;
    Hit hit = {*mark, path_below_holder(ev, link), OPERATION_MOVE, move->doubt};
    array_push(ev->arena, &move->played->left_behind, hit);
    return stranded(ev, value, *mark);
  }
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
          one.value->marks || one.value->kind == VALUE_TENSOR
              ? move_attribute(move, (Path){top, layer->object, *slot, .value = one.value},
                               one.doubt)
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

static void play_move(Inspection *in, Alternative model, PlayedMove *played) {
  Evaluator *ev = &in->ev;
  Move move = {in, played};
  Layers layers = layers_of(ev, model.value, true);

  array_each (layer, &layers) {
    id_map_put(ev->arena, &move.registered, id_of(layer->value->object), layer);
    const Symbol *type = layer->value->object->type;
    move.has_parameter_list |= type && name_is(type->name, "torch.nn.ParameterList");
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

static void move_before_running(Inspection *in, Alternative model) {
  Moves *moves = pass_state(in, &move_pass);
  moves->latest = (PlayedMove){model.value->object, model.doubt};
  play_move(in, model, &moves->latest);
}

static void move_before_methods(Inspection *in, const Value *instance) {
  Moves *moves = pass_state(in, &move_pass);
  moves->for_methods = (PlayedMove){instance->object, .is_quiet = true};
  play_move(in, (Alternative){instance}, &moves->for_methods);
}

static void note_result(Inspection *in, const Value *result) {
  ((Moves *)pass_state(in, &move_pass))->returned = result;
}

const Pass move_pass = {sizeof(Moves), .observe = observe_mix, .inspect_result = note_result,
                        .prepare_model = move_before_running,
                        .prepare_methods = move_before_methods};
