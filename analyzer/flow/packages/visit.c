// A visit lasts from the project's call into a package until that returns. Whatever happens in it
// is laid at that call, which is the line that a user can change. Its steps are counted apart, so
// that a package cannot use up the root's.

#include "flow/evaluator.h"
#include "flow/torch/model.h"

enum { MAX_VISIT_STEPS = 150000, MAX_PACKAGE_STEPS = 1500000 }; // the latter for one root
enum { MAX_IDLE_CALLS = 100 };

bool visit_begin(Evaluator *ev, Site site, OpenVisit *visit) {
  PackageState *state = &ev->packages;
  if (ev->cut_short || state->is_closed || state->steps > MAX_PACKAGE_STEPS) return false;
  *visit = (OpenVisit){state->visits.count, state->idle_calls, state->has_met_model, ev->steps,
                       ev->heap.work,       ev->step_limit,    fork_begin(&ev->heap)};
  state->idle_calls = 0;
  state->has_met_model = false;
  if (site.module && site.module->is_installed) site.node = NULL;
  array_push(ev->arena, &state->visits, (Visit){site, ++ev->heap.clock, UINT32_MAX});
  ev->step_limit = steps_spent(ev) + MAX_VISIT_STEPS;
  return true;
}

bool visit_end(Evaluator *ev, const OpenVisit *visit) {
  ev->packages.visits.items[visit->index].end = ev->heap.clock;
  ev->packages.steps += steps_spent(ev);
  ev->steps = visit->steps;
  ev->heap.work = visit->work;
  ev->packages.steps -= steps_spent(ev);
  ev->step_limit = visit->step_limit;
  ev->packages.idle_calls = visit->idle_calls;
  ev->packages.has_met_model = visit->had_met_model;
  if (!ev->cut_short) return true;
  ev->cut_short = NULL;
  fork_undo(&ev->heap, &visit->fork);
  return false;
}

static bool is_errand(const Function *function) {
  Name module = function->scope->module->name;
  for (const LibraryErrands *errands = library_errands; errands->package; errands++) {
    if (name_starts_with(module, errands->package) && module.data[strlen(errands->package)] == '.')
      return name_in_list(function->name, errands->functions);
  }
  return false;
}

// Tokenizers, loggers and launchers make thousands of calls, and none is about a model.
bool visit_goes_into(Evaluator *ev, const Function *function, const Object *subject) {
  PackageState *state = &ev->packages;
  if (is_errand(function)) return false;
  state->has_met_model |= subject != NULL;
  if (state->has_met_model || ev->heap.imports || name_starts_with(function->name, "__"))
    return true;
  if (++state->idle_calls > MAX_IDLE_CALLS) ev->cut_short = "calls";
  return !ev->cut_short;
}

// We may have missed some of what the package's constructor did. To the project the model is as
// open as one from the table: what it reads there and we do not know is an unknown part.
static void leave_open(Evaluator *ev, Object *model) {
  model->is_opaque = true;
  array_each (slot, &model->attributes->slots) {
    if ((*slot)->value == UNKNOWN) slot_write(&ev->heap, *slot, ABSENT);
  }
}

const Value *visit_function(Evaluator *ev, Function *function, const Value *self, const Call *call,
                            Scope **locals) {
  PackageState *state = &ev->packages;
  OpenVisit visit;
  const Value *result = NULL;
  bool is_whole = false;
  if (!id_map_get(&state->too_long, id_of(function->node)) && visit_begin(ev, call->site, &visit)) {
    result = run_function(ev, function, self, call, locals);
    if (!result) fork_undo(&ev->heap, &visit.fork);
    is_whole = visit_end(ev, &visit);
    if (!is_whole) id_map_put(ev->arena, &state->too_long, id_of(function->node), function);
  }
  if (!is_whole) note_blind_write(ev);
  Object *built = self && name_is(function->name, "__init__") ? object_of(self) : NULL;
  if (!built && result && result->kind == VALUE_OBJECT && result->object->class &&
      result->object->attributes->birth > state->visits.items[visit.index].start)
    built = result->object;
  if (built) make_inexact(&ev->heap, built->attributes, !is_whole || !result);
  if (built && (built->is_model || !is_whole || !result)) leave_open(ev, built);
  return is_whole ? result : NULL;
}

Site visit_at(const Evaluator *ev, uint32_t time) {
  for (uint32_t i = ev->packages.visits.count; i-- > 0;) {
    const Visit *visit = &ev->packages.visits.items[i];
    if (visit->site.node && visit->start <= time && time <= visit->end) return visit->site;
  }
  return (Site){0};
}

const Call *call_on_behalf(Evaluator *ev, const Call *call) {
  for (const Frame *frame = ev->frame; frame && frame->scope->module->is_installed;
       frame = frame->caller) {
    if (frame->doubt) return NULL;
  }
  Call *own = arena_copy(ev->arena, call, sizeof *call);
  own->site = visit_at(ev, ++ev->heap.clock);
  own->passed_on_to = call->site;
  own->arguments.items =
      arena_copy(ev->arena, call->arguments.items, call->arguments.count * sizeof(Argument));
  own->arguments.capacity = own->arguments.count;
  array_each (argument, &own->arguments) argument->node = own->site.node;
  return own->site.node ? own : NULL;
}
