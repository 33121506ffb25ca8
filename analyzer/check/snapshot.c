// `best = model.state_dict()` shares its tensors with the model, so training goes on changing it.

#include "check/inspection.h"

// Words in the name of an attribute, or of its class, which say that training goes on elsewhere.
#define KEEPER_WORDS "best Best EarlyStop"

enum { MAX_SNAPSHOT_DEPTH = 2 };

// Whether the call puts a model's own weights back, as they were taken.
static bool is_restored(const Object *state, const Use *use) {
  const Object *model = state->inner ? object_of(state->inner) : NULL;
  return model && use && use->call->receiver && object_of(use->call->receiver) == model &&
         !state->items->slots.count;
}

static bool is_of_trained_model(const Object *state) {
  const Object *model = state->inner ? object_of(state->inner) : NULL;
  return state->is_trained ||
         (model && (model->is_trained || (model->whole && model->whole->is_trained)));
}

static bool is_stale(const Evaluator *ev, const Object *state, const Use *use) {
  if (is_restored(state, use) && state->inner->object->overwritten_at > state->items->birth)
    return true;
  // Nobody restores weights without expecting them to have changed, even if we see no training.
  if (is_restored(state, use) && state->is_conditional && state->is_in_loop && !ev->repeating_since)
    return true;
  if (!is_restored(state, use) && !is_of_trained_model(state)) return false;
  // Where several models are trained, the updates since then may all have been another's.
  const Object *model = state->inner ? object_of(state->inner) : NULL;
  bool is_idle = model && model->called_at < state->items->birth && !state->is_conditional;
  if (is_idle && !state->is_trained && !is_restored(state, use)) return false;
  // One pass stands for a whole loop, so its training also comes after a snapshot at its end.
  bool is_in_training_loop = state->is_conditional && ev->loop_updated_at > state->items->birth;
  return ev->updates != state->updates || is_in_training_loop;
}

static Fault snapshot_fault(Inspection *in, const Value *value, Mark mark, const Use *use) {
  mark.is_on_layer = true;
  Hit hit = {mark, path_below_holder(&in->ev, (Path){.value = value}), OPERATION_ALIAS};
  Fault fault = fault_from(in, &hit, use);
  grade(in, &fault, use ? LEVEL_ERROR : LEVEL_WARNING, NULL);
  return fault;
}

static void check_one(Inspection *in, const Value *value, const Use *use, bool only_conditional) {
  Evaluator *ev = &in->ev;
  const Mark *mark = mark_with_check(ev, value, CHECK_SNAPSHOT);
  const Object *state = mark && mark->state ? mark->state : object_of(value);
  if (!mark || !state || (only_conditional && !state->is_conditional)) return;
  if (is_stale(ev, state, use)) {
    Fault fault = snapshot_fault(in, value, *mark, use);
    report_fault(in, &fault);
  } else if (is_restored(state, use) && state->items->birth < ev->repeating_since) {
    array_push(ev->arena, &in->resets, (Reset){snapshot_fault(in, value, *mark, use), ev->updates});
  }
}

void finish_resets(Inspection *in) {
  array_each (reset, &in->resets) {
    if (reset->updates != in->ev.updates) report_fault(in, &reset->fault);
  }
}

static void check_within(Inspection *in, const Value *value, const Use *use, bool only_conditional,
                         int depth) {
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    const Value *one = alternative_at(value, i).value;
    check_one(in, one, use, only_conditional);
    if (one->kind != VALUE_OBJECT || one->object->is_model || !depth) continue;
    in->ev.heap.work += one->object->items->slots.count;
    array_each (slot, &one->object->items->slots)
      check_within(in, (*slot)->value, use, only_conditional, depth - 1);
  }
}

void check_snapshots(Inspection *in, const Value *value, const Use *use, bool only_conditional) {
  check_within(in, value, use, only_conditional, MAX_SNAPSHOT_DEPTH);
}

static bool names_a_keeper(Name name) { return name_contains_any(name, KEEPER_WORDS); }

bool holds_snapshot(const Evaluator *ev, const Object *object) {
  bool holds = false;
  array_each (slot, &object->attributes->slots) {
    const Value *value = likeliest((*slot)->value);
    if (value->kind != VALUE_OBJECT || !mark_with_check(ev, value, CHECK_SNAPSHOT)) continue;
    if (names_a_keeper((*slot)->name) || names_a_keeper(object->class->name))
      value->object->is_trained = true;
    holds = true;
  }
  return holds;
}
