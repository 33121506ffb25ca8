// A model that is built on the meta device has no memory, and gets its values from a checkpoint:
//
//   with torch.device("meta"): model = Decoder()
//   model.to_empty(device="cpu")
//   model.load_state_dict(saved)
//
// That fills only what has a key. The rest is watched, and is a fault if it is used as it is.

#include "check/passes/state.h"
#include "check/wording.h"
#include "flow/marks/lineage.h"
#include "flow/torch/tensor.h"

extern const Pass meta_pass;

// The patterns of the check `left-empty`, in the order of their query.
typedef enum { RAW_MEMORY, STILL_ON_META, AFTER_FROM_PRETRAINED } Emptiness;

typedef struct {
  Hit hit;
  Lineage lineage;
  const Object *model; // that was emptied as a whole
  Site emptied;
  uint32_t time;
  const Doubt *doubt;
} Hole;

typedef struct {
  Array(Hole *) holes;
  IdMap loads; // a layer to the Site at which it was loaded
} Holes;

static bool is_meta_tensor(const Value *value) {
  return value->kind == VALUE_TENSOR && (value->tensor.ingredients & FROM_META);
}

static void give_memory(Evaluator *ev, Slot *slot) {
  if (!is_meta_tensor(slot->value)) return;
  Value *real = value_copy(ev->arena, slot->value);
  real->tensor.ingredients &= ~FROM_META;
  slot_write(&ev->heap, slot, real);
}

static void open_hole(Inspection *in, const Event *event, const Layer *layer, Slot *slot,
                      Emptiness emptiness) {
  Evaluator *ev = &in->ev;
  const Pattern *pattern = pattern_with(in, CHECK_LEFT_EMPTY, emptiness);
  const Value *value = slot->value;
  if (!pattern || !value->steps ||
      (value->lineage && value->lineage->watcher && !value->lineage->mark.is_lifted))
    return;
  Hole *hole = arena_new(ev->arena, Hole);
  Mark mark = {pattern,
               {value->steps->site.module,
                value->steps->chosen ? value->steps->chosen : value->steps->site.node}};
  *hole = (Hole){
      {mark, path_to_attribute(ev, layer->value, slot, value), OPERATION_RESTORE, layer->doubt},
      {mark, .watcher = hole},
      event->call->receiver->object,
      event->site,
      ev->heap.clock,
      path_doubt(ev)};
  slot_write(&ev->heap, slot, with_lineage(ev, value, &hole->lineage));
  array_push(ev->arena, &((Holes *)pass_state(in, &meta_pass))->holes, hole);
}

// to_empty() gives every buffer new memory, and a load with `assign` only those that have a key.
static void materialize(Inspection *in, const Event *event, bool empties, Emptiness emptiness) {
  Evaluator *ev = &in->ev;
  Layers layers = layers_of(ev, event->call->receiver, true);
  array_each (layer, &layers) {
    Object *object = layer->value->object;
    SET_FACT(&ev->heap, object, is_on_meta, false);
    array_each (slot, &object->attributes->slots) {
      const Value *value = (*slot)->value;
      if (value->kind != VALUE_TENSOR) continue;
      bool has_key = value->tensor.weight || (*slot)->is_buffer == BUFFER_PERSISTENT;
      bool is_wiped = empties && (*slot)->is_buffer;
      bool stays = is_meta_tensor(value) && !has_key && !is_wiped;
      if (!stays) give_memory(ev, *slot);
      if (has_key || (!stays && !is_wiped) || saves_itself(ev, layer->value)) continue;
      open_hole(in, event, layer, *slot,
                stays && emptiness == RAW_MEMORY ? STILL_ON_META : emptiness);
    }
  }
}

// Code that we cannot see may have given it memory.
static bool is_surely_on_meta(Evaluator *ev, const Layers *layers) {
  bool is_on_meta = false;
  array_each (layer, layers) {
    const Object *object = layer->value->object;
    if (object->handed_over_at || saves_itself(ev, layer->value)) return false;
    if (layer->doubt) continue;
    is_on_meta |= object->is_on_meta && !object->attributes->is_inexact && !object->was_opened &&
                  !table_find(object->attributes, name_of("weight"));
    array_each (slot, &object->attributes->slots)
      is_on_meta |= is_meta_tensor((*slot)->value) && (*slot)->value->tensor.weight;
  }
  return is_on_meta;
}

static void report_never_loaded(Inspection *in, const Event *event) {
  Evaluator *ev = &in->ev;
  const Pattern *pattern = pattern_with(in, CHECK_NEVER_LOADED, 0);
  if (!pattern) return;
  Hit hit = {
      {pattern, event->site}, path_below_holder(ev, (Path){.value = UNKNOWN}), OPERATION_RESTORE};
  Fault fault = fault_from(in, &hit, NULL);
  fault.finding.trace.count = 0;
  add_trace_step(in, &fault, event->call->receiver->object->site,
                 "the model is built on the meta device");
  add_trace_step(in, &fault, event->site, "the weights are copied to where there is no memory");
  fault.finding.use = fault.finding.anchor;
  fault.statement = pattern->message;
  // Another test may stand for the one that chose the meta device.
  static const Doubt unsure = {.text = "if the model that is loaded here is that one"};
  grade(in, &fault, LEVEL_ERROR, path_doubt(ev) ? &unsure : NULL);
  report_fault(in, &fault);
}

static void observe_load(Inspection *in, const Event *event, const Value *model) {
  Evaluator *ev = &in->ev;
  Holes *state = pass_state(in, &meta_pass);
  Layers layers = layers_of(ev, model, true);
  const Site *site = arena_copy(ev->arena, &event->site, sizeof(Site));
  array_each (layer, &layers)
    id_map_put(ev->arena, &state->loads, id_of(layer->value->object), site);
  Truth assigns = truth_of(
      argument_or(event->call, 2, "assign", event->call->has_more_keywords ? UNKNOWN : NONE));
  if (assigns.known == NO && is_surely_on_meta(ev, &layers)) report_never_loaded(in, event);
  if (assigns.known != NO) materialize(in, event, false, STILL_ON_META);
}

static void report_read(Inspection *in, const Hole *hole, Site read) {
  static const Doubt handed_over = {.text =
                                        "unless the code that gets the model afterwards fills it"};
  Evaluator *ev = &in->ev;
  const Holes *state = pass_state(in, &meta_pass);
  const Site *load = id_map_get(&state->loads, id_of(hole->hit.path->holder));
  if (!load) return;
  Fault fault = fault_from(in, &hole->hit, NULL);
  add_trace_step(in, &fault, hole->model->site, "the model is built here");
  add_trace_step(in, &fault, hole->emptied, "it is left without values here");
  add_trace_step(in, &fault, *load, "the checkpoint has no key for it");
  add_trace_step(in, &fault, read, "the model computes with it");
  fault.finding.use = place_of(ev, *load);
  state_about_holder(in, &fault, hole->hit.mark.pattern->message);
  const Doubt *doubt = graver(hole->doubt, graver(hole->hit.doubt, path_doubt(ev)));
  if (hole->model->handed_over_at > hole->time ||
      hole->hit.path->holder->handed_over_at > hole->time)
    doubt = &handed_over;
  grade(in, &fault, LEVEL_ERROR, doubt);
  report_fault(in, &fault);
}

static void observe(Inspection *in, const Event *event) {
  if (event->kind == EVENT_CONTENTS &&
      check_of(in->ev.library->index, event->lineage->mark.pattern) == CHECK_LEFT_EMPTY) {
    Hole *hole = event->lineage->watcher;
    // Unless all paths leave it empty, some test that we cannot follow decides.
    const Value *held = hole->hit.path->slot->value;
    if (held->lineage == &hole->lineage && (in->ev.mode.forwarding || in->ev.mode.running))
      report_read(in, hole, event->site);
  }
  if (event->kind != EVENT_USE || !event->call->receiver ||
      event->call->receiver->kind != VALUE_OBJECT)
    return;
  const Value *model = restored_model(in, event);
  if (model) observe_load(in, event, model);
  if (check_of_use(in, event) != CHECK_EMPTIES) return;
  bool is_pretrained = !name_is(name_last_part(event->call->symbol->name), "to_empty");
  materialize(in, event, true, is_pretrained ? AFTER_FROM_PRETRAINED : RAW_MEMORY);
}

// The caller of a function that leaves a hole may be the one to fill it.
static void excuse_if_filled(Inspection *in, const Hole *hole) {
  const Path *path = hole->hit.path;
  if (path->slot->value->lineage != &hole->lineage || hole->lineage.mark.is_lifted)
    excuse_store(in, path->value->steps->site, "unless the caller fills it, as the project does");
}

// A model that has been loaded is there to be used, even if it never leaves its function.
static void run_with_holes(Inspection *in, Alternative model) {
  Evaluator *ev = &in->ev;
  const Holes *state = pass_state(in, &meta_pass);
  bool has_holes = false;
  array_each (hole, &state->holes) {
    if ((*hole)->model == ev->mode.running || (*hole)->model != object_of(model.value)) continue;
    excuse_if_filled(in, *hole);
    has_holes = true;
  }
  if (!has_holes) return;
  Trial trial = trial_begin(ev);
  ev->mode.is_built = true;
  call_on_samples(ev, model.value, (Site){model.value->object->site.module, NULL}, NULL);
  trial_end(ev, &trial);
}

const Pass meta_pass = {sizeof(Holes), .observe = observe, .inspect_model = run_with_holes};
