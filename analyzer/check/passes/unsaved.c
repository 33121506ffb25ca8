// Tensors that a model needs and that its state dict lacks, so that a loaded model is another one:
//
//   self.gain = nn.Parameter(torch.ones(8)) * 0.1   # demoted: no parameter any more
//   self.planes = torch.randn(8, 4)                 # drawn anew for each model
//   self.center = history.mean(0)                   # fitted to the data
//
// The last two count only if `forward` uses them as they are, so they are watched while it runs.

#include "check/passes/state.h"
#include "flow/marks/lineage.h"
#include "flow/torch/tensor.h"

extern const Pass unsaved_pass;

typedef struct {
  Slot *slot;
  Hit hit;
  Lineage lineage; // that stands for the contents while they are watched
  bool is_read;
  Site read;
  const Doubt *read_doubt;
} Watch;

typedef Array(Watch *) Watches;

typedef struct {
  const Slot *slot;
  const Value *value;
  Fault fault;
} Demoted;

typedef struct {
  Watches draws;
  Array(Demoted) demoted; // in the model that is about to run
  IdMap loads;            // a layer to the Site at which a state dict was loaded into it
  uint32_t since;         // the clock before the code that may fit the model
} Unsaved;

static Check kind_of(const Inspection *in, const Lineage *lineage) {
  return check_of(in->ev.library->index, lineage->mark.pattern);
}

static bool is_left_out(const Slot *slot) {
  if (slot->is_buffer == BUFFER_PERSISTENT || is_guess(slot)) return false;
  const Value *value = likeliest(slot->value);
  return value->kind != VALUE_TENSOR || !value->tensor.weight;
}

typedef void VisitUnsaved(Inspection *in, const Layer *layer, Slot *slot, const Lineage *lineage,
                          void *context);

// Each attribute that has a lineage and no key in the state dict.
static void visit_unsaved(Inspection *in, const Value *model, VisitUnsaved *visit, void *context) {
  Evaluator *ev = &in->ev;
  Layers layers = layers_of(ev, model, true);
  array_each (layer, &layers) {
    const Object *object = layer->value->object;
    if (!object->class) continue;
    array_each (slot, &object->attributes->slots) {
      const Lineage *lineage = lineage_of(ev, (*slot)->value);
      if (lineage && is_left_out(*slot) && !saves_itself(ev, layer->value) &&
          !saves_itself(ev, model))
        visit(in, layer, *slot, lineage, context);
    }
  }
}

// The alternative that has the lineage, whose store is the one to blame.
static const Value *bearer(Evaluator *ev, const Value *value) {
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    const Value *one = alternative_at(value, i).value;
    if (lineage_of(ev, one)) return one;
  }
  return value;
}

static Hit hit_on(Evaluator *ev, const Layer *layer, const Slot *slot, const Lineage *lineage) {
  return (Hit){lineage->mark, path_to_attribute(ev, layer->value, slot, bearer(ev, slot->value)),
               OPERATION_RESTORE, graver(as_setting(ev, lineage->doubt), layer->doubt)};
}

static Site store_of(const Value *value) { return value->steps ? value->steps->site : (Site){0}; }

static Fault graded_loss(Inspection *in, const Hit *hit, Fault fault, const Doubt *doubt) {
  const Unsaved *state = pass_state(in, &unsaved_pass);
  const Site *load = id_map_get(&state->loads, id_of(hit->path->holder));
  if (load) {
    add_trace_step(in, &fault, *load, "a state dict without it is loaded here");
    fault.finding.use = place_of(&in->ev, *load);
  }
  state_about_holder(in, &fault, hit->mark.pattern->message);
  static const Doubt if_saved = {.text = "if this model of a test is ever saved"};
  if (!load && fault.finding.anchor.module && fault.finding.anchor.module->is_test)
    doubt = &if_saved;
  grade(in, &fault, load ? LEVEL_ERROR : LEVEL_WARNING,
        graver(as_setting(&in->ev, hit->doubt), doubt));
  return fault;
}

// Whether a transfer changes anything is in doubt, but it would not be there if it never did.
static void note_demoted(Inspection *in, Hit hit, const Lineage *lineage, const Doubt *doubt) {
  const Value *value = hit.path->value;
  // Parameters in a plain container are the business of move.c.
  if (value->kind == VALUE_OBJECT) {
    const Value *item = value->object->items->slots.count
                            ? likeliest(value->object->items->slots.items[0]->value)
                            : NONE;
    if (item->kind != VALUE_TENSOR || item->tensor.weight) return;
  } else if (value->kind != VALUE_TENSOR) {
    return;
  }
  bool is_transfer = value->kind != VALUE_TENSOR || value->tensor.doubt ||
                     value->tensor.placement != PLACEMENT_FOLLOWS;
  bool is_about_placing = lineage->doubt && !lineage->doubt->condition.node;
  if (is_about_placing && !is_transfer) hit.doubt = NULL;
  Unsaved *state = pass_state(in, &unsaved_pass);
  Demoted demoted = {hit.path->slot, value,
                     graded_loss(in, &hit, fault_from(in, &hit, NULL), doubt)};
  if (!in->ev.cut_short) array_push(in->ev.arena, &state->demoted, demoted);
}

// One that `forward` replaces with something new only held the place.
static void report_demoted(Inspection *in, const Demoted *demoted) {
  const Value *now = demoted->slot->value;
  bool is_kept = now->kind == VALUE_OBJECT || in->ev.cut_short;
  for (uint32_t i = 0; i < alternative_count(now); i++) {
    const Value *one = alternative_at(now, i).value;
    is_kept |= one == demoted->value || one->lineage == demoted->value->lineage ||
               (one->steps && one->steps == demoted->value->steps);
  }
  if (is_kept) keep_fault(in, &demoted->fault);
}

static Watch *watch(Inspection *in, Slot *slot, Hit hit) {
  Evaluator *ev = &in->ev;
  Watch *watched = arena_new(ev->arena, Watch);
  *watched = (Watch){slot, hit, {hit.mark, .watcher = watched}};
  const Value *value = likeliest(slot->value);
  if (value->kind == VALUE_OBJECT) {
    array_each (item, &value->object->items->slots)
      slot_write(&ev->heap, *item, with_lineage(ev, (*item)->value, &watched->lineage));
  }
  slot_write(&ev->heap, slot, with_lineage(ev, slot->value, &watched->lineage));
  return watched;
}

// What `forward` replaces or changes is its working state, and nothing that was learnt.
static bool is_used_as_it_is(const Watch *watched) {
  const Value *now = watched->slot->value;
  for (uint32_t i = 0; i < alternative_count(now); i++) {
    Alternative one = alternative_at(now, i);
    bool is_set = one.value->kind != VALUE_NONE && one.value->kind != VALUE_ABSENT;
    if (is_set && one.value->lineage != &watched->lineage && !is_unusual(one.doubt)) return false;
  }
  return watched->is_read && !watched->lineage.mark.is_lifted;
}

static void report_watched(Inspection *in, const Watch *watched, const Doubt *doubt) {
  if (!is_used_as_it_is(watched)) return;
  Fault fault = fault_from(in, &watched->hit, NULL);
  add_trace_step(in, &fault, watched->read, "the model computes with it");
  doubt = graver(as_setting(&in->ev, watched->read_doubt), doubt);
  fault = graded_loss(in, &watched->hit, fault, doubt);
  report_fault(in, &fault);
}

static bool is_seeded_by_maker(const Lineage *lineage) {
  return lineage->seeded_at > lineage->maker->attributes->birth;
}

static bool is_made_within(Evaluator *ev, const Lineage *lineage, const Object *holder) {
  if (!lineage->maker) return false;
  Layers layers = layers_of(ev, object_value(ev->arena, (Object *)lineage->maker), true);
  array_each (layer, &layers) {
    if (layer->value->object == holder) return true;
  }
  return false;
}

static void inspect_built(Inspection *in, const Layer *layer, Slot *slot, const Lineage *lineage,
                          void *context) {
  const Alternative *model = context;
  Unsaved *state = pass_state(in, &unsaved_pass);
  Check check = kind_of(in, lineage);
  if (check == CHECK_DEMOTED)
    note_demoted(in, hit_on(&in->ev, layer, slot, lineage), lineage, model->doubt);
  // A draw that the caller hands in is the caller's to keep.
  if (check != CHECK_RANDOM || !is_made_within(&in->ev, lineage, layer->value->object) ||
      is_seeded_by_maker(lineage))
    return;
  // The class's own root reports what the program's seed hides here.
  if (!lineage->seeded_at)
    array_push(in->ev.arena, &state->draws, watch(in, slot, hit_on(&in->ev, layer, slot, lineage)));
}

static void watch_draws(Inspection *in, Alternative model) {
  Unsaved *state = pass_state(in, &unsaved_pass);
  state->draws.count = state->demoted.count = 0;
  visit_unsaved(in, model.value, inspect_built, &model);
  state->since = in->ev.heap.clock;
}

// What the constructor stored there, or NULL. Its line is the one that the cure changes.
static const Value *first_value(const Evaluator *ev, const Slot *slot) {
  array_each (write, &ev->heap.journal) {
    if (write->slot == slot && likeliest(write->value)->kind == VALUE_TENSOR)
      return likeliest(write->value);
  }
  return NULL;
}

static void inspect_used(Inspection *in, const Layer *layer, Slot *slot, const Lineage *lineage,
                         void *context) {
  Evaluator *ev = &in->ev;
  const Unsaved *state = pass_state(in, &unsaved_pass);
  const Value *value = bearer(ev, slot->value);
  const Value *first = first_value(ev, slot);
  Check check = kind_of(in, lineage);
  if (lineage->watcher) return;
  if (check == CHECK_RANDOM && first && !ev->mode.forwarding && first->lineage != lineage)
    excuse_store(in, store_of(first),
                 "unless it is meant to be drawn anew, as a method of the model does");
  if (check == CHECK_RANDOM && value->steps && value->steps->time > state->since)
    excuse_store(in, store_of(value),
                 "unless it is meant to be drawn anew, as a method of the model does");
  // A library's base class may have registered the name.
  if (check != CHECK_STATISTIC || (!first && layer->value->object->is_opaque) ||
      layer->value->object->attributes->is_inexact)
    return;
  Hit hit = hit_on(ev, layer, slot, lineage);
  if (!needs_option(lineage->doubt)) hit.doubt = layer->doubt;
  if (first && first->steps) hit.path = path_to_attribute(ev, layer->value, slot, first);
  slot_write(&ev->heap, slot, value);
  array_push(ev->arena, (Watches *)context, watch(in, slot, hit));
}

// A statistic matters if a later `forward`, in eval mode, still computes with it.
static void try_fitted(Inspection *in, Alternative model) {
  Evaluator *ev = &in->ev;
  Watches fitted = {0};
  Trial trial = trial_begin(ev);
  visit_unsaved(in, model.value, inspect_used, &fitted);
  if (fitted.count && own_method(ev, model.value, "forward")) {
    Layers layers = layers_of(ev, model.value, true);
    array_each (layer, &layers) SET_FACT(&ev->heap, layer->value->object, in_eval_mode, true);
    ev->mode.is_moved = ev->mode.is_optional = false;
    ev->mode.running = NULL;
    call_on_samples(ev, model.value, (Site){model.value->object->site.module, NULL}, NULL);
    array_each (watched, &fitted) report_watched(in, *watched, model.doubt);
  }
  trial_end(ev, &trial);
}

static void judge_run(Inspection *in, Alternative model) {
  const Unsaved *state = pass_state(in, &unsaved_pass);
  array_each (demoted, &state->demoted) report_demoted(in, demoted);
  array_each (watched, &state->draws) report_watched(in, *watched, model.doubt);
  if (model.value->object->is_sample) try_fitted(in, model);
}

static void note_built(Inspection *in, const Value *instance) {
  (void)instance;
  ((Unsaved *)pass_state(in, &unsaved_pass))->since = in->ev.heap.clock;
}

static void judge_method(Inspection *in, const Value *instance) {
  if (instance->object->is_model) try_fitted(in, (Alternative){instance});
}

static void excuse_seeded(Inspection *in, const Layer *layer, Slot *slot, const Lineage *lineage,
                          void *context) {
  Unsaved *state = pass_state(in, &unsaved_pass);
  id_map_put(in->ev.arena, &state->loads, id_of(layer->value->object), context);
  if (kind_of(in, lineage) == CHECK_RANDOM && lineage->seeded_at)
    excuse_store(in, store_of(bearer(&in->ev, slot->value)),
                 "unless it is built under the same seed, as the project does");
}

static void observe(Inspection *in, const Event *event) {
  const Value *model = event->kind == EVENT_USE ? restored_model(in, event) : NULL;
  if (model)
    visit_unsaved(in, model, excuse_seeded, arena_copy(in->ev.arena, &event->site, sizeof(Site)));
  if (event->kind != EVENT_CONTENTS || kind_of(in, event->lineage) == CHECK_LEFT_EMPTY) return;
  Watch *watched = event->lineage->watcher;
  const Doubt *doubt = path_doubt(&in->ev);
  if (watched->is_read && graver(doubt, watched->read_doubt) == doubt && doubt) return;
  if (watched->is_read && !watched->read_doubt) return;
  watched->is_read = true;
  watched->read = event->site;
  watched->read_doubt = doubt;
}

const Pass unsaved_pass = {sizeof(Unsaved),
                           .observe = observe,
                           .prepare_model = watch_draws,
                           .after_running = judge_run,
                           .after_building = note_built,
                           .after_method = judge_method};
