// An optimizer's state dict shares its averages with the optimizer, and loading it copies none:
//
//   saved = optimizer.state_dict(); optimizer.step(); optimizer.load_state_dict(saved)
//   trial.load_state_dict(live.state_dict()); trial.step(); live.step()

#include "check/pass.h"
#include "flow/library/training.h"

extern const Pass optimizer_state_pass;

// On the clock.
typedef struct {
  Fact first, last;
} Steps;

// One optimizer has been given the state of another.
typedef struct {
  const Object *source, *taker;
  Fact since;
  Fault fault;
} Sharing;

typedef struct {
  IdMap steps; // by optimizer
  Array(Sharing *) sharings;
} Optimizers;

static Steps *steps_of(Inspection *in, const Object *optimizer) {
  Optimizers *all = pass_state(in, &optimizer_state_pass);
  Steps *steps = id_map_get(&all->steps, id_of(optimizer));
  if (!steps) steps = arena_new(in->ev.arena, Steps);
  id_map_put(in->ev.arena, &all->steps, id_of(optimizer), steps);
  return steps;
}

static void note_step(Inspection *in, const Object *optimizer) {
  Steps *steps = steps_of(in, optimizer);
  if (!steps->first) set_global_fact(&in->ev, &steps->first, ++in->ev.heap.clock);
  set_global_fact(&in->ev, &steps->last, ++in->ev.heap.clock);
}

// NULL unless the value is the state of an optimizer that had averages by then. SGD may have none.
static Object *source_of_state(Inspection *in, const Value *value) {
  const Object *state = value->kind == VALUE_OBJECT ? value->object : NULL;
  const Value *owner = state && state->type ? state_dict_model(state) : NULL;
  if (!owner || owner->kind != VALUE_OBJECT || !owner->object->type || is_scheduler(owner) ||
      name_ends_with(owner->object->type->name, ".SGD"))
    return NULL;
  uint32_t first = steps_of(in, owner->object)->first;
  return first && first < state->items->birth ? owner->object : NULL;
}

static Fault shared_state(Inspection *in, const Value *state, const char *statement) {
  const PatternList *patterns = &in->ev.library->index->by_check[CHECK_SNAPSHOT];
  Hit hit = {{patterns->items[0], state->object->site, .is_on_layer = true},
             path_below_holder(&in->ev, (Path){.value = UNKNOWN}),
             OPERATION_ALIAS};
  Fault fault = fault_from(in, &hit, NULL);
  fault.finding.trace.count = 0;
  add_trace_step(in, &fault, state->object->site, "the optimizer's state is taken");
  fault.statement = statement;
  fault.help = "Use `copy.deepcopy(optimizer.state_dict())`.";
  grade(in, &fault, LEVEL_WARNING, NULL);
  return fault;
}

static void check_load(Inspection *in, const Call *call) {
  const Value *state = likeliest(argument_or(call, 0, "state_dict", UNKNOWN));
  const Object *taker = call->receiver ? object_of(call->receiver) : NULL;
  Object *source = source_of_state(in, state);
  if (!source || !taker || !in->ev.library->index->by_check[CHECK_SNAPSHOT].count) return;
  if (source == taker) {
    if (steps_of(in, source)->last < state->object->items->birth) return;
    Fault fault = shared_state(
        in, state,
        "An optimizer's state is kept without a copy, so further steps silently change it");
    report_fault(in, &fault);
    return;
  }
  Sharing sharing = {source, taker};
  sharing.fault = shared_state(
      in, state, "Two optimizers share their state, so a step of one silently changes the other");
  Sharing *kept = arena_copy(in->ev.arena, &sharing, sizeof sharing);
  set_global_fact(&in->ev, &kept->since, ++in->ev.heap.clock);
  source->is_watched = true;
  Optimizers *all = pass_state(in, &optimizer_state_pass);
  array_push(in->ev.arena, &all->sharings, kept);
}

// An optimizer that has only been replaced is never used again.
static void check_read(Inspection *in, const Event *event) {
  if (!name_in_list(event->site.node->name, "step state state_dict")) return;
  const Optimizers *all = pass_state(in, &optimizer_state_pass);
  array_each (each, &all->sharings) {
    const Sharing *sharing = *each;
    if (sharing->since && sharing->source == event->value->object &&
        steps_of(in, sharing->taker)->last > sharing->since)
      report_fault(in, &sharing->fault);
  }
}

static void observe(Inspection *in, const Event *event) {
  if (check_of_use(in, event) == CHECK_RESUME) check_load(in, event->call);
  if (!event->value || event->value->kind != VALUE_OBJECT) return;
  if (event->kind == EVENT_UPDATE) note_step(in, event->value->object);
  if (event->kind == EVENT_READ && event->site.node && event->site.node->kind == NODE_ATTRIBUTE)
    check_read(in, event);
}

const Pass optimizer_state_pass = {sizeof(Optimizers), .observe = observe};
