// The models that are alive when a root ends: finding them, and putting them through their paces.

#include "check/pass.h"
#include "flow/torch/model.h"

enum { MAX_SEARCH_DEPTH = 6 };
// For running a model that one of many configurations builds. Its class has a root of its own.
enum { MAX_OFFERED_RUN_STEPS = 30000 };

typedef struct {
  Evaluator *ev;
  Models found;
  IdMap seen;
} Search;

static void search_value(Search *search, const Value *value, const Doubt *doubt, int depth);

static void search_table(Search *search, const Table *table, const Doubt *doubt, int depth) {
  search->ev->heap.work += table->slots.count;
  array_each (slot, &table->slots) search_value(search, (*slot)->value, doubt, depth);
}

static void search_value(Search *search, const Value *value, const Doubt *doubt, int depth) {
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    Alternative one = alternative_at(value, i);
    const Object *object = object_of(one.value);
    if (!object || object->is_global || id_map_get(&search->seen, id_of(object))) continue;
    id_map_put(search->ev->arena, &search->seen, id_of(object), object);
    one.doubt = graver(one.doubt, doubt);
    if (object->is_model) {
      array_push(search->ev->arena, &search->found, one);
    } else if (depth) {
      search_table(search, object->attributes, one.doubt, depth - 1);
      search_table(search, object->items, one.doubt, depth - 1);
    }
  }
}

Models outermost_models(Evaluator *ev, const Values *values) {
  Search search = {.ev = ev};
  array_each (value, values) search_value(&search, *value, NULL, MAX_SEARCH_DEPTH);
  if (search.found.count <= 1) return search.found;
  IdMap found = {0};
  array_each (model, &search.found)
    id_map_put(ev->arena, &found, id_of(model->value->object), model);
  IdMap parts = {0};
  array_each (model, &search.found) {
    if (id_map_get(&parts, id_of(model->value->object)) || !take_step(ev)) continue;
    Layers layers = layers_of(ev, model->value, true);
    for (uint32_t i = 1; i < layers.count; i++) {
      // A model that is wrapped under an option stands alone without it.
      const Alternative *part = id_map_get(&found, id_of(layers.items[i].value->object));
      if (part && (part->doubt || !model->doubt))
        id_map_put(ev->arena, &parts, id_of(part->value->object), ev);
    }
  }
  Models outermost = {0};
  array_each (model, &search.found) {
    if (!id_map_get(&parts, id_of(model->value->object))) array_push(ev->arena, &outermost, *model);
  }
  return outermost;
}

void begin_running(Evaluator *ev, const Value *model) {
  ev->mode.is_built = ev->mode.is_moved = true;
  ev->mode.running = model->object;
  ev->mode.running_since = ev->heap.clock;
}

void exercise_model(Inspection *in, Alternative model) {
  Evaluator *ev = &in->ev;
  if (model.value->kind != VALUE_OBJECT || ev->cut_short) return;
  Trial trial = trial_begin(ev);
  uint64_t limit = ev->step_limit;
  if (ev->config.offer) ev->step_limit = steps_spent(ev) + MAX_OFFERED_RUN_STEPS;

  Layers layers = layers_of(ev, model.value, true);
  array_each (layer, &layers) SET_FACT(&ev->heap, layer->value->object, in_eval_mode, false);
  EACH_PASS(prepare_model, in, model);
  Fork before = fork_begin(&ev->heap);
  begin_running(ev, model.value);
  ev->mode.grad_enabled = true;
  call_on_samples(ev, model.value, (Site){model.value->object->site.module, NULL}, NULL);
  if (has_stored_since(&ev->heap, &before)) EACH_PASS(inspect_model, in, model);
  EACH_PASS(after_running, in, model);
  trial_end(ev, &trial);
  ev->step_limit = limit;
  if (ev->config.offer) ev->cut_short = NULL;
}
