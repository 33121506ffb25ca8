// Chores: functions of other code that call a great deal and have nothing to do with models.
//
//   merged = flatten(merged + [part])
//   marginal = contract(tree, dims)
//
// Once such a function has run a few times on one path, and each time has done nothing that a rule
// could see, further calls give an unknown value. One that is handed a model or a faulty value
// always runs.

#include "flow/evaluator.h"

enum { MANY_CALLS = 16, RUNS_IN_FULL = 3 };

// A constant may decide a branch, which an unknown value would leave open.
static bool is_of_interest(Evaluator *ev, const Value *result) {
  for (uint32_t i = 0; i < alternative_count(result); i++) {
    const Value *one = alternative_at(result, i).value;
    if (one == result && is_constant(one) && one->kind != VALUE_NONE) return true;
    if (one->kind >= VALUE_MODULE && one->kind <= VALUE_CLASS) return true;
  }
  return matters(ev, result);
}

static bool is_handed_what_matters(Evaluator *ev, const Value *self, const Call *call) {
  array_each (argument, &call->arguments) {
    if (matters(ev, argument->value)) return true;
  }
  return self && matters(ev, self);
}

// It may have been filled in.
static void lose_track_of(Evaluator *ev, const Value *value) {
  Object *object = value && value->kind == VALUE_OBJECT ? value->object : NULL;
  if (!object || object->is_global) return;
  object->is_opaque |= object->class != NULL;
  make_inexact(&ev->heap, object->items, object->kind != OBJECT_TUPLE);
}

const Value *run_unless_chore(Evaluator *ev, Function *function, const Value *self,
                              const Call *call, Scope **locals) {
  if (ev->mode.probe || ev->mode.importing || ev->frame->ownership == OWN_CODE ||
      ev->config.has_settings || !function->node)
    return run_function(ev, function, self, call, locals);
  Fact *idle_runs = id_map_get(&ev->chores, id_of(function->node));
  if (idle_runs && *idle_runs >= RUNS_IN_FULL && !is_handed_what_matters(ev, self, call)) {
    lose_track_of(ev, self);
    array_each (argument, &call->arguments) lose_track_of(ev, argument->value);
    return UNKNOWN;
  }
  uint32_t calls = ev->calls;
  uint32_t deeds = ev->deeds;
  const Value *result = run_function(ev, function, self, call, locals);
  if (ev->calls - calls < MANY_CALLS || !result) return result;
  if (ev->deeds != deeds || is_of_interest(ev, result) || is_handed_what_matters(ev, self, call))
    return result;
  idle_runs = id_map_get(&ev->chores, id_of(function->node));
  if (!idle_runs) idle_runs = arena_allocate(ev->arena, sizeof *idle_runs);
  id_map_put(ev->arena, &ev->chores, id_of(function->node), idle_runs);
  set_global_fact(ev, idle_runs, *idle_runs + 1);
  return result;
}
