// `best = model.state_dict()` shares its tensors with the model, so training goes on changing it.
// That is a fault once the state dict is restored, saved or returned as if it had stood still.

#include "check/pass.h"
#include "flow/library/intent.h"

enum { MAX_SNAPSHOT_DEPTH = 2 };

extern const Pass snapshot_pass;

// What was so when a state dict was taken.
typedef struct {
  Object *state;
  const Frame *frame;
  const Doubt *doubt;
  const Premise *assumed;
  uint32_t updates;
  bool is_conditional; // it is taken on only some passes of a loop
  bool is_in_loop;
  Fact is_kept; // its holder is there to keep it while training goes on elsewhere
} Snapshot;

// A loop that begins by restoring a state dict. It is at fault if it goes on to train.
typedef struct {
  Fault fault;
  Fact is_armed;
} Reset;

typedef struct {
  IdMap snapshots; // by state dict
  Snapshot *latest;
  Array(Reset *) resets;
  Fact updated_at;      // the clock at the last update of any weights
  Fact loop_updated_at; // and when a loop that trains last ended
  bool was_built_with_one;
} Snapshots;

static Snapshots *snapshots_of(Inspection *in) { return pass_state(in, &snapshot_pass); }

// `epoch == last` singles out one pass, where `loss < lowest` holds on any number of them.
static bool picks_one_pass(const Doubt *doubt) {
  const Node *test = doubt ? doubt->condition.node : NULL;
  bool holds = doubt && doubt->holds;
  for (; test && test->kind == NODE_NOT; test = test->children[0]) holds = !holds;
  return test && test->kind == NODE_COMPARE && test->op == (holds ? OP_EQUAL : OP_NOT_EQUAL) &&
         test->children[0]->kind != NODE_CALL && test->children[1]->kind != NODE_CALL;
}

// Whether all that `doubt` adds to `outer` is an arm of this test.
static bool adds_only(const Doubt *doubt, const Doubt *outer, Claim test) {
  if (doubt == outer) return true;
  if (!test || !doubt) return false;
  for (int i = 0; i < MAX_CLAIMS && doubt->claims[i]; i++) {
    bool is_old = (doubt->claims[i] | 1) == (test | 1);
    for (int j = 0; outer && j < MAX_CLAIMS; j++) is_old |= outer->claims[j] == doubt->claims[i];
    if (!is_old) return false;
  }
  return true;
}

// `idle_test` decides nothing, as both of its arms take a state dict. It may be 0.
static bool is_on_some_passes(const Evaluator *ev, Claim idle_test) {
  for (const Frame *frame = ev->frame; frame; frame = frame->caller) {
    if (picks_one_pass(frame->doubt) && !idle_test) return false;
    const Loop *loop = frame->loop;
    while (loop && loop->is_comprehension) loop = loop->outer;
    if (!adds_only(frame->doubt, loop ? loop->outer_doubt : NULL, idle_test))
      return !picks_one_pass(frame->doubt);
    if (loop) return false;
  }
  return false;
}

// model.module.state_dict() if is_wrapped else model.state_dict()
static bool are_two_arms(const Premise *a, const Premise *b) {
  return a && b && a->earlier == b->earlier && a->claim == opposite(b->claim);
}

// best = model.state_dict()
static void take(Inspection *in, Object *state) {
  Evaluator *ev = &in->ev;
  Snapshots *all = snapshots_of(in);
  const Premise *assumed = ev->heap.assumed;
  bool has_twin = all->latest && are_two_arms(all->latest->assumed, assumed);
  Snapshot taken = {state,
                    ev->frame,
                    ev->frame->doubt,
                    assumed,
                    ev->updates,
                    is_on_some_passes(ev, has_twin ? assumed->claim : 0),
                    ev->mode.repeating_since != 0};
  if (has_twin) all->latest->is_conditional = taken.is_conditional;
  all->latest = arena_copy(ev->arena, &taken, sizeof taken);
  id_map_put(ev->arena, &all->snapshots, id_of(state), all->latest);
}

// best = model.state_dict(); break
static void release_latest(Inspection *in) {
  const Snapshot *latest = snapshots_of(in)->latest;
  if (latest && latest->frame == in->ev.frame && latest->doubt == in->ev.frame->doubt)
    SET_FACT(&in->ev.heap, latest->state, is_detached, true);
}

static const Object *model_of(const Snapshot *snapshot) {
  const Value *model = state_dict_model(snapshot->state);
  return model ? object_of(model) : NULL;
}

// Whether the call puts a model's own weights back, as they were taken.
static bool is_restored(const Snapshot *snapshot, const Use *use) {
  return model_of(snapshot) && use && use->call->receiver &&
         object_of(use->call->receiver) == model_of(snapshot) &&
         !snapshot->state->items->slots.count;
}

static bool is_trained(const Object *model) {
  return model && (model->is_trained || (model->whole && model->whole->is_trained));
}

static bool has_loop_since(const Evaluator *ev, uint32_t time) {
  for (const Frame *frame = ev->frame; frame; frame = frame->caller)
    if (frame->loop && frame->loop->since > time) return true;
  return false;
}

static bool is_stale(Inspection *in, const Snapshot *snapshot, const Use *use) {
  const Object *model = model_of(snapshot);
  uint32_t taken_at = snapshot->state->items->birth;
  if (is_restored(snapshot, use)) {
    if (model->overwritten_at > taken_at) return true;
    // Nobody restores weights without expecting them to have changed, even if we see no training.
    if (snapshot->is_conditional && snapshot->is_in_loop && !in->ev.mode.repeating_since)
      return true;
  } else if (!snapshot->is_kept) {
    // A state dict from before the loop is a live view, by which another model is kept in step.
    if (use && use->call->receiver && !snapshot->is_in_loop && has_loop_since(&in->ev, taken_at))
      return false;
    // Where several models are trained, the updates since then may all have been another's.
    if (!is_trained(model) || (model->called_at < taken_at && !snapshot->is_conditional))
      return false;
  }
  // One pass stands for a whole loop, so its training also comes after a snapshot at its end.
  return in->ev.updates != snapshot->updates ||
         (snapshot->is_conditional && snapshots_of(in)->loop_updated_at > taken_at);
}

static Fault snapshot_fault(Inspection *in, const Value *value, Mark mark, const Use *use) {
  mark.is_on_layer = true;
  Hit hit = {mark, path_below_holder(&in->ev, (Path){.value = value}), OPERATION_ALIAS};
  Fault fault = fault_from(in, &hit, use);
  grade(in, &fault, use ? LEVEL_ERROR : LEVEL_WARNING, NULL);
  return fault;
}

// Of a state dict, or of one of its entries. NULL for any other value.
static Snapshot *snapshot_in(Inspection *in, const Value *value) {
  const Mark *mark = mark_with_check(&in->ev, value, CHECK_SNAPSHOT);
  const Object *state = mark && mark->state ? mark->state : object_of(value);
  return mark && state ? id_map_get(&snapshots_of(in)->snapshots, id_of(state)) : NULL;
}

static void check_one(Inspection *in, const Value *value, const Use *use, bool only_conditional) {
  Evaluator *ev = &in->ev;
  const Snapshot *snapshot = snapshot_in(in, value);
  if (!snapshot || (only_conditional && !snapshot->is_conditional)) return;
  const Mark *mark = mark_with_check(ev, value, CHECK_SNAPSHOT);
  if (is_stale(in, snapshot, use)) {
    Fault fault = snapshot_fault(in, value, *mark, use);
    report_fault(in, &fault);
  } else if (is_restored(snapshot, use) &&
             snapshot->state->items->birth < ev->mode.repeating_since) {
    Reset *reset = arena_new(ev->arena, Reset);
    reset->fault = snapshot_fault(in, value, *mark, use);
    set_global_fact(ev, &reset->is_armed, true);
    array_push(ev->arena, &snapshots_of(in)->resets, reset);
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

// model.load_state_dict(best), torch.save(best, path)
static void check_use(Inspection *in, const Event *event) {
  Check check = check_of_use(in, event);
  if (check != CHECK_RESTORE && check != CHECK_SAVE) return;
  array_each (reference, &event->pattern->on) {
    Use use = {event->call, referenced_argument(event->call, *reference), event->pattern->performs};
    if (use.argument)
      check_within(in, use.argument->value, &use, check == CHECK_SAVE, MAX_SNAPSHOT_DEPTH);
  }
}

// return best
static void check_result(Inspection *in, const Value *result) {
  if (snapshots_of(in)->latest) check_within(in, result, NULL, true, MAX_SNAPSHOT_DEPTH);
}

// optimizer.step()
static void note_update(Inspection *in) {
  Snapshots *all = snapshots_of(in);
  set_global_fact(&in->ev, &all->updated_at, in->ev.heap.clock);
  array_each (reset, &all->resets) {
    if ((*reset)->is_armed) report_fault(in, &(*reset)->fault);
  }
}

static void observe(Inspection *in, const Event *event) {
  if (event->kind == EVENT_STATE_DICT) take(in, event->value->object);
  if (event->kind == EVENT_LOOP_EXIT) release_latest(in);
  if (event->kind == EVENT_UPDATE) note_update(in);
  if (event->kind == EVENT_USE) check_use(in, event);
  if (event->kind == EVENT_LOOP_END && in->ev.updates &&
      snapshots_of(in)->updated_at >= event->time)
    set_global_fact(&in->ev, &snapshots_of(in)->loop_updated_at, ++in->ev.heap.clock);
}

// self.best = model.state_dict()
static bool holds_snapshot(Inspection *in, const Object *object) {
  bool holds = false;
  array_each (slot, &object->attributes->slots) {
    const Value *value = likeliest((*slot)->value);
    Snapshot *snapshot = value->kind == VALUE_OBJECT ? snapshot_in(in, value) : NULL;
    if (!snapshot) continue;
    if (name_suggests((*slot)->name, INTENT_KEEP_BEST) ||
        name_suggests(object->class->name, INTENT_KEEP_BEST))
      set_global_fact(&in->ev, &snapshot->is_kept, true);
    holds = true;
  }
  return holds;
}

static void note_built(Inspection *in, const Value *instance) {
  snapshots_of(in)->was_built_with_one = holds_snapshot(in, instance->object);
}

// A keeper of the best weights takes them in one call and hands them back in a later one.
static void try_after_training(Inspection *in, const Value *instance) {
  const Snapshots *all = snapshots_of(in);
  if (!all->latest || all->was_built_with_one || !holds_snapshot(in, instance->object)) return;
  // One that a loop has left behind is handed to the object's users, as if it were returned.
  array_each (slot, &instance->object->attributes->slots) {
    const Value *value = likeliest((*slot)->value);
    const Snapshot *snapshot = value->kind == VALUE_OBJECT ? snapshot_in(in, value) : NULL;
    if (snapshot && snapshot->is_in_loop) check_one(in, value, NULL, true);
  }
  set_global_fact(&in->ev, &in->ev.updates, in->ev.updates + 1);
  call_each_method(in, instance);
}

const Pass snapshot_pass = {sizeof(Snapshots), .observe = observe, .inspect_result = check_result,
                            .after_building = note_built, .after_method = try_after_training};
