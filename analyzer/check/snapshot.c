// `best = model.state_dict()` shares its tensors with the model, so training goes on changing it.

#include "check/inspection.h"

static bool is_stale(const Evaluator *ev, const Object *state) {
  const Object *model = state->inner ? object_of(state->inner) : NULL;
  if (!model || !(model->is_trained || (model->whole && model->whole->is_trained))) return false;
  // One pass stands for a whole loop, so its training also comes after a snapshot at its end.
  bool is_in_training_loop = state->is_conditional && ev->loop_updated_at > state->items->birth;
  return ev->updates != state->updates || is_in_training_loop;
}

static void check_one(Inspection *in, const Value *value, const Use *use, bool only_conditional) {
  Evaluator *ev = &in->ev;
  const Mark *mark =
      value->kind == VALUE_OBJECT ? mark_with_check(ev, value, CHECK_SNAPSHOT) : NULL;
  if (!mark || !is_stale(ev, value->object) || (only_conditional && !value->object->is_conditional))
    return;
  Hit hit = {*mark, path_below_holder(ev, (Path){.value = value}), OPERATION_ALIAS};
  hit.mark.is_on_layer = true;
  Fault fault = fault_from(in, &hit, use);
  grade(in, &fault, use ? LEVEL_ERROR : LEVEL_WARNING, NULL);
  report_fault(in, &fault);
}

static void check_each(Inspection *in, const Value *value, const Use *use, bool only_conditional) {
  for (uint32_t i = 0; i < alternative_count(value); i++)
    check_one(in, alternative_at(value, i).value, use, only_conditional);
}

void check_snapshots(Inspection *in, const Value *value, const Use *use, bool only_conditional) {
  check_each(in, value, use, only_conditional);
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    const Value *container = alternative_at(value, i).value;
    if (container->kind != VALUE_OBJECT) continue;
    array_each (slot, &container->object->items->slots)
      check_each(in, (*slot)->value, use, only_conditional);
  }
}

// Holding one is evidence that its model is being trained elsewhere, if it is called the best.
bool holds_snapshot(const Evaluator *ev, const Object *object) {
  array_each (slot, &object->attributes->slots) {
    const Value *value = likeliest((*slot)->value);
    if (!name_contains((*slot)->name, "best") || !mark_with_check(ev, value, CHECK_SNAPSHOT))
      continue;
    if (object_of(value->object->inner)) value->object->inner->object->is_trained = true;
    return true;
  }
  return false;
}
