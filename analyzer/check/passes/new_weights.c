// Weights that `forward` makes. Made at each call, they are random each time and are never saved:
//
//   x = nn.Linear(x.size(-1), 8)(x)
//
// Made at the first call and kept, they are saved, but a fresh model has no place to load them:
//
//   if self.head is None: self.head = nn.Linear(x.size(-1), 8)

#include "check/passes/state.h"
#include "check/wording.h"

extern const Pass new_weights_pass;

// A call of a layer that was made while the model ran.
typedef struct {
  const Object *layer;
  const Object *outermost; // the new model that it is a part of, or itself
  Site call;
  const Doubt *doubt;
} NewLayer;

typedef struct {
  Array(NewLayer) called;
  uint32_t since;  // the clock when the run began
  uint32_t set_at; // and when weights were last loaded or trained
  bool is_running;
} NewWeights;

typedef struct {
  Place class, store;
} LateStore;

typedef struct {
  Array(LateStore) stores; // of weights that are made once
  Array(Place) cold;       // the classes of the layers that got a state dict before they had run
} LateWeights;

static bool has_random_weights(const Object *layer) {
  const char *detail = is_torch_layer(layer) ? layer->type->entry.detail : CONSTANT_WEIGHTS;
  return !detail || strcmp(detail, CONSTANT_WEIGHTS) != 0;
}

// layer.weight.data.fill_(1 / 9), layer.weight = kernel, layer.load_state_dict(saved)
static bool may_be_set(const Object *layer) {
  return layer->was_opened || layer->overwritten_at || layer->handed_over_at || layer->frozen ||
         table_find(layer->attributes, name_of("weight"));
}

static void note_call(Inspection *in, NewWeights *state, const Event *event) {
  const Evaluator *ev = &in->ev;
  NewLayer made = {event->value->object, event->value->object, event->site, path_doubt(ev)};
  if (!has_random_weights(made.layer) || may_be_set(made.layer) ||
      state->set_at > made.layer->attributes->birth)
    return;
  for (const Frame *frame = ev->frame; frame; frame = frame->caller) {
    const Object *self = frame->scope->self ? object_of(frame->scope->self) : NULL;
    if (!self || !self->is_model || self->attributes->birth < state->since) continue;
    if (may_be_set(self)) return;
    made.outermost = self;
  }
  // One that was stored may be kept; judge_run sees to those of the running model.
  if (made.outermost != made.layer && made.outermost->has_escaped) return;
  array_push(ev->arena, &state->called, made);
}

// A model that has run has its late weights, and can load them.
static void excuse_dry_run(Inspection *in, const Value *model) {
  if (!model->object->called_at) return;
  Layers layers = layers_of(&in->ev, model, true);
  array_each (layer, &layers) {
    array_each (slot, &layer->value->object->attributes->slots) {
      const Step *store = likeliest((*slot)->value)->steps;
      if (store && layer->value->object->called_at && store->time > layer->value->object->called_at)
        excuse_store(in, store->site, "unless it has run before it loads, as the project sees to");
    }
  }
}

static void note_cold_load(Inspection *in, const Value *model) {
  Layers layers = layers_of(&in->ev, model, true);
  array_each (layer, &layers) {
    const Object *object = layer->value->object;
    if (!object->class || object->called_at || model->object->called_at) continue;
    LateWeights *record = pass_record(in, &new_weights_pass);
    array_push(&in->result->arena, &record->cold, place_of(&in->ev, object->class->site));
  }
}

static void observe(Inspection *in, const Event *event) {
  if (event->kind != EVENT_NEW_LAYER && event->kind != EVENT_UPDATE && event->kind != EVENT_USE)
    return;
  NewWeights *state = pass_state(in, &new_weights_pass);
  const Value *restored = event->kind == EVENT_USE ? restored_model(in, event) : NULL;
  if (restored) excuse_dry_run(in, restored);
  if (restored) note_cold_load(in, restored);
  if (restored || event->kind == EVENT_UPDATE) state->set_at = ++in->ev.heap.clock;
  if (event->kind == EVENT_NEW_LAYER && state->is_running && !in->ev.mode.probe)
    note_call(in, state, event);
}

static bool has_weights(Evaluator *ev, const Value *model) {
  Layers layers = layers_of(ev, model, true);
  array_each (layer, &layers) {
    const Object *object = layer->value->object;
    if (has_unseen_weights(object) && !object->frozen) return true;
    array_each (slot, &object->attributes->slots) {
      if ((*slot)->value->kind == VALUE_TENSOR && (*slot)->value->tensor.weight) return true;
    }
  }
  return false;
}

// Whether it would have keys in the state dict. Of an unknown value we must assume so.
static bool may_have_keys(Evaluator *ev, const Slot *slot, const Value *value, bool if_unknown) {
  if (value->kind == VALUE_TENSOR)
    return value->tensor.weight || slot->is_buffer == BUFFER_PERSISTENT;
  if (value->kind == VALUE_UNKNOWN) return if_unknown && value->usual != NONE;
  return value->kind == VALUE_OBJECT && value->object->is_model &&
         (if_unknown || has_weights(ev, value));
}

static void begin_run(Inspection *in, Alternative model) {
  (void)model;
  NewWeights *state = pass_state(in, &new_weights_pass);
  state->called.count = 0;
  state->since = in->ev.heap.clock;
  state->is_running = true;
}

// What the slot held when the run began.
static const Value *value_before(const Evaluator *ev, const Slot *slot, uint32_t since) {
  for (uint32_t i = ev->heap.journal.count; i-- > 0;) {
    const Value *old = ev->heap.journal.items[i].value;
    if (ev->heap.journal.items[i].slot != slot) continue;
    const Step *store = likeliest(old)->steps;
    if (!store || store->time <= since) return old;
  }
  return ABSENT;
}

static bool had_keys(Evaluator *ev, const Slot *slot, uint32_t since) {
  const Value *old = value_before(ev, slot, since);
  for (uint32_t i = 0; i < alternative_count(old); i++)
    if (may_have_keys(ev, slot, alternative_at(old, i).value, true)) return true;
  return false;
}

// Whether a second call of the model puts other weights in the slot.
static bool is_remade(Evaluator *ev, const Value *model, const Slot *slot) {
  const Value *first = slot->value;
  if (slot->is_buffer || first->kind == VALUE_CHOICE ||
      (first->kind == VALUE_OBJECT && may_be_set(first->object)))
    return false;
  Probe probe = {0};
  Trial trial = probe_begin(ev, &probe);
  call_on_samples(ev, model, (Site){model->object->site.module, NULL}, NULL);
  const Value *second = slot->value;
  trial_end(ev, &trial);
  if (second->kind != first->kind) return false;
  return first->kind == VALUE_OBJECT ? second->object != first->object
                                     : second->tensor.weight != first->tensor.weight;
}

static void report_late(Inspection *in, Alternative model, const Layer *layer, const Slot *slot,
                        Alternative made) {
  Evaluator *ev = &in->ev;
  const Doubt *doubt = graver(model.doubt, layer->doubt);
  bool is_buffer = slot->is_buffer;
  const Pattern *pattern = pattern_with(in, CHECK_LATE_WEIGHTS, is_buffer);
  const Step *store = made.value->steps;
  if (!pattern || saves_itself(ev, layer->value)) return;
  Site origin = {store->site.module, store->chosen ? store->chosen : store->site.node};
  // The layer's own call is also where a move would fail.
  if (made.value->kind == VALUE_OBJECT && weights_left_behind(made.value->object))
    origin = made.value->object->site;
  Hit hit = {{pattern, origin, .is_on_layer = true},
             path_to_attribute(ev, layer->value, slot, made.value),
             OPERATION_RESTORE};
  Fault fault = fault_from(in, &hit, NULL);
  const Pattern *fresh = pattern_with(in, CHECK_FRESH_WEIGHTS, 0);
  bool is_fresh = fresh && is_remade(ev, model.value, slot);
  if (!is_fresh) {
    LateWeights *record = pass_record(in, &new_weights_pass);
    LateStore late = {place_of(ev, layer->value->object->class->site), fault.finding.store};
    array_push(&in->result->arena, &record->stores, late);
  }
  state_about_holder(in, &fault, is_fresh ? fresh->message : pattern->message);
  grade(in, &fault, LEVEL_WARNING, graver(made.doubt, doubt));
  report_fault(in, &fault);
}

// Adds to `kept` the new layers that the model keeps from one call to the next.
static void find_late(Inspection *in, const NewWeights *state, Alternative model, IdMap *kept) {
  Evaluator *ev = &in->ev;
  Layers layers = layers_of(ev, model.value, true);
  array_each (layer, &layers) {
    const Object *holder = layer->value->object;
    id_map_put(ev->arena, kept, id_of(holder), holder);
    if (holder->attributes->birth > state->since || !holder->class) continue;
    array_each (slot, &holder->attributes->slots) {
      for (uint32_t i = 0; i < alternative_count((*slot)->value); i++) {
        Alternative one = alternative_at((*slot)->value, i);
        const Step *store = one.value->steps;
        if (!store || store->time <= state->since || !may_have_keys(ev, *slot, one.value, false))
          continue;
        bool is_new =
            one.value->kind == VALUE_OBJECT
                ? one.value->object->attributes->birth > state->since
                : (*slot)->is_buffer || (one.value->lineage && one.value->lineage->weight);
        if (is_new && !had_keys(ev, *slot, state->since) && !holder->is_opaque &&
            !saves_itself(ev, model.value))
          report_late(in, model, layer, *slot, one);
      }
    }
  }
}

// A hook may keep a new layer in an object that is no part of the running model.
static void find_kept_elsewhere(Evaluator *ev, uint32_t since, IdMap *kept) {
  array_each (write, &ev->heap.journal) {
    const Slot *slot = write->slot;
    const Value *value = likeliest(slot->value);
    if (slot->table->birth > since || value->kind != VALUE_OBJECT || !value->object->is_model ||
        value->object->attributes->birth <= since || !slot->name.length)
      continue;
    Layers layers = layers_of(ev, value, true);
    array_each (layer, &layers) id_map_put(ev->arena, kept, id_of(layer->value->object), value);
  }
}

static void report_fresh(Inspection *in, const NewLayer *made, const Doubt *doubt) {
  Evaluator *ev = &in->ev;
  const Pattern *pattern = pattern_with(in, CHECK_FRESH_WEIGHTS, 0);
  // A layer that stays on the CPU is blamed for that at its own call, and this is the same finding.
  const Object *blamed = weights_left_behind(made->layer) ? made->layer : made->outermost;
  if (!pattern || !blamed->site.node) return;
  Name name = blamed->class ? blamed->class->name : name_last_part(blamed->type->name);
  Hit hit = {{pattern, blamed->site, name},
             path_below_holder(ev, (Path){.value = UNKNOWN}),
             OPERATION_RESTORE};
  Fault fault = fault_from(in, &hit, NULL);
  add_trace_step(in, &fault, made->outermost->site, "it is built while the model runs");
  add_trace_step(in, &fault, made->call, "the model computes with its random weights");
  Arena *arena = &in->result->arena;
  fault.statement = arena_printf(arena, "`forward` makes %s at each call, %s",
                                 described(arena, pattern, fault.subject), pattern->message);
  grade(in, &fault, LEVEL_WARNING, graver(as_setting(ev, made->doubt), doubt));
  report_fault(in, &fault);
}

static void judge_run(Inspection *in, Alternative model) {
  NewWeights *state = pass_state(in, &new_weights_pass);
  IdMap kept = {0};
  state->is_running = false;
  find_late(in, state, model, &kept);
  if (state->called.count) find_kept_elsewhere(&in->ev, state->since, &kept);
  array_each (made, &state->called) {
    if (!id_map_get(&kept, id_of(made->layer))) report_fresh(in, made, model.doubt);
  }
}

static bool is_loaded_cold(const Conclusion *conclusion, Place class) {
  array_each (result, conclusion->results) {
    const LateWeights *record = record_of(*result, &new_weights_pass);
    for (uint32_t i = 0; record && i < record->cold.count; i++)
      if (same_place(record->cold.items[i], class)) return true;
  }
  return false;
}

// Most projects that build weights at the first call see to it that this call comes early.
static void conclude(Conclusion *conclusion) {
  array_each (sighting, &conclusion->sightings) {
    Fault *fault = &sighting->fault;
    const LateWeights *record =
        sighting->result ? record_of(sighting->result, &new_weights_pass) : NULL;
    if (!record || fault->finding.breaks != OPERATION_RESTORE) continue;
    array_each (late, &record->stores) {
      if (fault->finding.level == LEVEL_NOTE || !same_place(late->store, fault->finding.store) ||
          is_loaded_cold(conclusion, late->class))
        continue;
      fault->finding.level = LEVEL_NOTE;
      fault->condition = "unless it is run once before it is loaded or trained";
    }
  }
}

const Pass new_weights_pass = {sizeof(NewWeights),         sizeof(LateWeights),
                               .observe = observe,         .prepare_model = begin_run,
                               .after_running = judge_run, .conclude = conclude};
