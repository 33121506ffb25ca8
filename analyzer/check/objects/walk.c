// Walks an object as copy.deepcopy or pickle would, and collects the marks that it meets.
//
// The two differ, so each gets a walk of its own: a lambda stops pickle but not deepcopy, a
// non-leaf tensor the reverse, and a class may define either protocol without the other.

#include "check/inspection.h"

enum { MAX_WALK_DEPTH = 100, MAX_JOINED_HITS = 32 };
enum {
  COPYING = OPERATION_DEEPCOPY | OPERATION_ALIAS,
  PICKLING = OPERATION_PICKLE | OPERATION_SEND
};

typedef struct {
  Inspection *in;
  Operations operations;
  Hits *hits;
  Hits suspects;        // callables and references that may lead a copy back to the original
  IdMap visited;        // every object so far
  IdMap visited_surely; // those that were reached without a doubt
  uint32_t depth, doubts;
  bool wakes_dormant;
} Walk;

const Path *path_below_holder(Evaluator *ev, Path link) {
  return arena_copy(ev->arena, &link, sizeof link);
}

static bool is_walked(const Walk *w, const Mark *mark, const Object *holder) {
  // A frozen layer computes its weight outside the graph.
  bool wakes = w->wakes_dormant && !(mark->is_on_layer && holder && holder->frozen == FROZEN_ALL);
  Check check = check_of(w->in->ev.library->index, mark->pattern);
  return check != CHECK_SNAPSHOT && !mark->is_lifted && (!mark->is_dormant || wakes);
}

// Returns the operations that go on past these marks. The newest mark explains what it breaks.
static Operations meet_marks(Walk *w, const Mark *marks, const Path *link, const Doubt *doubt) {
  Evaluator *ev = &w->in->ev;
  Operations remaining = w->operations;
  bool is_suspect = false;
  for (const Mark *mark = marks; mark; mark = mark->next) {
    if (!is_walked(w, mark, link->holder)) continue;
    Check check = check_of(ev->library->index, mark->pattern);
    Hit hit = {*mark, path_below_holder(ev, *link), mark->pattern->breaks & remaining, doubt};
    if (hit.breaks) array_push(ev->arena, w->hits, hit);
    if (holds_under(mark->pattern, (Versions){w->in->torch, ev->python})) remaining &= ~hit.breaks;
    if ((check != CHECK_ALIAS && check != CHECK_HOOK) || !(remaining & OPERATION_ALIAS) ||
        is_suspect)
      continue;
    hit.breaks = OPERATION_ALIAS;
    array_push(ev->arena, &w->suspects, hit);
    is_suspect = true;
  }
  return remaining;
}

static void walk_value(Walk *w, Path link);

static void walk_table(Walk *w, const Path *path, const Object *holder, const Table *table,
                       bool are_items) {
  uint32_t index = 0;
  w->in->ev.heap.work += table->slots.count;
  for (uint32_t i = 0; i < table->slots.count; i++) {
    const Slot *slot = table->slots.items[i];
    if (slot->value->kind != VALUE_ABSENT)
      walk_value(w, (Path){path, holder, slot, are_items, index++, slot->value});
  }
}

// An object is seen once, or twice if the first way to it was in doubt.
static bool first_visit(Walk *w, const Object *object) {
  Arena *arena = w->in->ev.arena;
  if (id_map_get(w->doubts ? &w->visited : &w->visited_surely, id_of(object))) return false;
  id_map_put(arena, &w->visited, id_of(object), object);
  if (!w->doubts) id_map_put(arena, &w->visited_surely, id_of(object), object);
  return true;
}

// The state stands for the object's attributes, and is named as they are.
static void walk_state(Walk *w, const Path *path, const Value *state) {
  const Object *object = path->value->object;
  const Object *container =
      likeliest(state)->kind == VALUE_OBJECT ? likeliest(state)->object : NULL;
  if (container) walk_table(w, path, object, container->items, container->kind != OBJECT_DICT);
}

static bool lies_in(const Path *path, const Object *holder, const Table *names) {
  while (path && path->holder != holder) path = path->parent;
  return path && path->slot && table_find(names, path->slot->name);
}

// A closure that __setstate__ makes anew is bound to the copy.
static void drop_rebuilt_suspects(Walk *w, const Value *instance, uint32_t first) {
  const Table *rebuilt =
      first < w->suspects.count ? rebuilt_attributes(&w->in->ev, instance) : NULL;
  if (!rebuilt) return;
  uint32_t kept = first;
  for (uint32_t i = first; i < w->suspects.count; i++) {
    if (!lies_in(w->suspects.items[i].path, instance->object, rebuilt))
      w->suspects.items[kept++] = w->suspects.items[i];
  }
  w->suspects.count = kept;
}

static void walk_contents(Walk *w, const Path *link) {
  const Object *object = link->value->object;
  const Path *path = path_below_holder(&w->in->ev, *link);
  Protocol protocol = follow_protocol(w->in, path, w->operations, w->hits);
  if (protocol.names_class) meet_marks(w, object->class->ancestors.items[0]->marks, path, NULL);
  if (protocol.is_hidden) return;
  uint32_t suspects = w->suspects.count;
  if (protocol.state)
    walk_state(w, path, protocol.state);
  else
    walk_table(w, path, object, object->attributes, false);
  drop_rebuilt_suspects(w, link->value, suspects);
  if (protocol.state && (!object->is_model || protocol.is_whole)) return;
  if (object->kind != OBJECT_INSTANCE && object->kind != OBJECT_ITERATOR)
    walk_table(w, path, object, object->items, true);
}

// What a __getstate__ clears in the object's parts stays cleared while they are walked.
static void walk_object(Walk *w, const Path *link) {
  if (!first_visit(w, link->value->object)) return;
  Trial trial = trial_begin(&w->in->ev);
  walk_contents(w, link);
  trial_end(&w->in->ev, &trial);
}

static bool has_sure_hit(const Hits *hits, uint32_t from) {
  for (uint32_t i = from; i < hits->count; i++)
    if (!hits->items[i].doubt) return true;
  return false;
}

static void cast_doubt(Walk *w, Hits *hits, uint32_t from, uint32_t to, const Doubt *doubt) {
  for (uint32_t i = from; i < to; i++)
    hits->items[i].doubt = both_doubts(w->in->ev.arena, hits->items[i].doubt, doubt);
}

// The usual arm, or else the first that the defaults leave open.
static uint32_t leading_arm(const Value *choice) {
  uint32_t leader = 0;
  for (uint32_t i = choice->count; i-- > 0;)
    if (!is_unusual(choice->alternatives[i].doubt)) leader = i;
  for (uint32_t i = choice->count; i-- > 0;)
    if (!choice->alternatives[i].doubt) leader = i;
  return leader;
}

// A fault on every arm is in no doubt, and neither is one on all that the defaults leave open. If
// the arms differ in their faults, the leading one speaks for all.
static void walk_choice(Walk *w, Path link) {
  const Value *choice = link.value;
  uint32_t starts[MAX_ALTERNATIVES + 1];
  uint32_t leader = leading_arm(choice);
  bool on_every_arm = true;
  bool on_open_arms =
      choice->alternatives[leader].doubt && !is_unusual(choice->alternatives[leader].doubt);
  for (uint32_t i = 0; i < choice->count; i++) {
    const Doubt *doubt = choice->alternatives[i].doubt;
    uint32_t suspects = w->suspects.count;
    starts[i] = w->hits->count;
    link.value = choice->alternatives[i].value;
    w->doubts += doubt != NULL;
    if (!is_refuted(doubt, w->in->ev.heap.assumed)) walk_value(w, link);
    w->doubts -= doubt != NULL;
    starts[i + 1] = w->hits->count;
    on_every_arm &= has_sure_hit(w->hits, starts[i]);
    on_open_arms &= is_unusual(doubt) || has_sure_hit(w->hits, starts[i]);
    cast_doubt(w, &w->suspects, suspects, w->suspects.count, doubt);
  }
  for (uint32_t i = 0; i < choice->count; i++) {
    const Doubt *doubt = choice->alternatives[i].doubt;
    bool is_sure = (on_every_arm || (on_open_arms && !is_unusual(doubt))) &&
                   w->hits->items[starts[i]].mark.pattern->rule ==
                       w->hits->items[starts[leader]].mark.pattern->rule;
    if (!is_sure) cast_doubt(w, w->hits, starts[i], starts[i + 1], doubt);
  }
}

// A class with a protocol of its own decides for itself what its library base would break.
static bool overrides_marks(Evaluator *ev, const Value *value) {
  return value->kind == VALUE_OBJECT && value->object->class && !value->object->is_model &&
         (own_method(ev, value, "__getstate__") || own_method(ev, value, "__reduce__"));
}

static void walk_value(Walk *w, Path link) {
  const Value *value = link.value;
  Evaluator *ev = &w->in->ev;
  if (w->depth >= MAX_WALK_DEPTH) {
    w->in->result->cut_short = "objects within objects";
    return;
  }
  if (value->marks && !overrides_marks(ev, value)) {
    const Doubt *doubt = value->kind == VALUE_TENSOR ? value->tensor.doubt : NULL;
    if (!(meet_marks(w, value->marks, &link, doubt) & ~(Operations)OPERATION_ALIAS)) return;
  }
  w->depth++;
  bool is_bound = value->kind == VALUE_METHOD ||
                  (value->kind == VALUE_LIBRARY && value->receiver && object_of(value->receiver) &&
                   value->receiver->object->is_model);
  if (value->kind == VALUE_CHOICE)
    walk_choice(w, link);
  else if (object_of(value))
    walk_object(w, &link);
  else if (is_bound)
    walk_value(w, (Path){path_below_holder(ev, link), .value = value->receiver});
  w->depth--;
}

// if gated: self.gate = lambda ...
// else: self.activation = lambda ...
static void join_paths(Evaluator *ev, Hits *hits, uint32_t from) {
  Array(const Doubt *) doubts = {0};
  for (uint32_t i = from; i < hits->count; i++) {
    const Doubt *doubt = hits->items[i].doubt;
    if (doubt && doubt->is_exact && !doubt->is_unusual) array_push(ev->arena, &doubts, doubt);
  }
  if (doubts.count < 2 || doubts.count > MAX_JOINED_HITS) return;
  for (uint32_t i = from; i < hits->count; i++) {
    const Doubt *own = hits->items[i].doubt;
    if (!own || !own->is_exact || own->is_unusual) continue;
    const Doubt *related[MAX_JOINED_HITS];
    uint32_t count = 0;
    array_each (other, &doubts) {
      if (share_a_test(own, *other)) related[count++] = *other;
    }
    if (cover_all_paths(related, count)) hits->items[i].doubt = NULL;
  }
}

static void walk_once(Inspection *in, const Value *value, Operations operations, bool wakes_dormant,
                      Hits *hits) {
  Walk state = {in, operations, hits, .wakes_dormant = wakes_dormant};
  uint32_t first = hits->count;
  walk_value(&state, (Path){.value = value});
  join_paths(&in->ev, hits, first);
  array_each (suspect, &state.suspects) {
    if (reads_original_weights(&in->ev, suspect->path, &state.visited))
      array_push(in->ev.arena, hits, *suspect);
  }
}

// Without a use in sight, a model is judged as it will be once it has run.
Hits walk_from(Inspection *in, const Value *value, Operations operations) {
  Hits hits = {0};
  bool is_general = (operations & COPYING) && (operations & PICKLING);
  if (operations & COPYING) walk_once(in, value, operations & COPYING, is_general, &hits);
  if (operations & PICKLING) walk_once(in, value, operations & PICKLING, is_general, &hits);
  return hits;
}
