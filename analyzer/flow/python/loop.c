// Loops and comprehensions. The body runs once for each element that is known, and a pass that
// stands for any number of them is run `repeating`. A loop is taken to run at least once.

#include "flow/evaluator.h"
#include "flow/torch/wrapper.h"

// Beyond this, constants are not worth a pass each. Objects always are: one may need curing.
// Nor may a setting be passed over, where a configuration is copied key by key.
enum { MAX_PLAIN_PASSES = 24, MAX_SETTING_PASSES = 200 };

typedef Flow PassBody(Evaluator *ev, const void *context, const Value *element);

static PassBody clause_pass;

static Flow run_under_doubt(Evaluator *ev, PassBody *body, const void *context, Alternative item) {
  Branch branch = branch_begin(ev);
  branch_enter(ev, &branch, item.doubt);
  branch_leave(ev, &branch, body(ev, context, item.value), NULL);
  branch_enter(ev, &branch, NULL);
  branch_leave(ev, &branch, FLOW_NEXT, NULL);
  branch_end(ev, &branch);
  return FLOW_NEXT;
}

// Returns FLOW_NEXT if the loop goes on.
static Flow run_pass(Evaluator *ev, PassBody *body, const void *context, Alternative item) {
  Frame *frame = ev->frame;
  Loop *outer = frame->loop;
  Loop loop = {.exits = fork_begin_exits(&ev->heap),
               .outer_doubt = frame->doubt,
               .outer = outer,
               .element = item.value,
               .since = ++ev->heap.clock,
               .is_comprehension = body == clause_pass};
  frame->loop = &loop;
  Flow flow = item.doubt ? run_under_doubt(ev, body, context, item) : body(ev, context, item.value);
  frame->loop = outer;
  if (!loop.exits.outcomes.count) return flow == FLOW_CONTINUE ? FLOW_NEXT : flow;
  if (flow == FLOW_RETURN) fork_capture(&ev->heap, &frame->returns, frame->result, frame->doubt);
  bool goes_on = flow == FLOW_NEXT || flow == FLOW_CONTINUE || flow == FLOW_BREAK;
  join_exits(ev, &loop.exits, goes_on, NULL,
             frame->doubt == loop.outer_doubt ? NULL : frame->doubt);
  frame->doubt = loop.outer_doubt;
  return FLOW_NEXT;
}

// 3, ("bert", "BertModel")
static bool is_data(const Value *value) {
  if (is_constant(value) || value->kind == VALUE_UNKNOWN) return true;
  if (value->kind != VALUE_OBJECT || value->object->kind != OBJECT_TUPLE) return false;
  array_each (slot, &value->object->items->slots) {
    if (!is_constant((*slot)->value) && (*slot)->value->kind != VALUE_UNKNOWN) return false;
  }
  return true;
}

static Elements thinned(Evaluator *ev, Elements elements) {
  if (elements.items.count <= MAX_PLAIN_PASSES) return elements;
  if (ev->config.has_settings && elements.items.count <= MAX_SETTING_PASSES &&
      elements.items.items[0].value->kind != VALUE_INTEGER)
    return elements;
  Elements kept = {.is_exact = true};
  array_each (item, &elements.items) {
    if (is_data(item->value))
      kept.is_exact = false;
    else
      array_push(ev->arena, &kept.items, *item);
  }
  if (!kept.is_exact) array_push(ev->arena, &kept.items, (Alternative){UNKNOWN, NULL});
  return kept;
}

static Flow run_passes(Evaluator *ev, Elements elements, PassBody *body, const void *context) {
  elements = thinned(ev, elements);
  if (!elements.is_exact && !elements.items.count)
    array_push(ev->arena, &elements.items, (Alternative){UNKNOWN, NULL});

  Flow flow = FLOW_NEXT;
  uint32_t repeating_since = ev->mode.repeating_since;
  if (!elements.is_exact) ev->mode.repeating_since = ++ev->heap.clock;
  for (uint32_t i = 0; i < elements.items.count && flow == FLOW_NEXT && !ev->cut_short; i++)
    flow = run_pass(ev, body, context, elements.items.items[i]);
  if (!elements.is_exact) tell(ev, (Event){EVENT_LOOP_END, .time = ev->mode.repeating_since});
  ev->mode.repeating_since = repeating_since;
  // That one pass raises says nothing of an unknown loop, which may well be empty.
  return flow == FLOW_RAISE && !elements.is_exact ? FLOW_NEXT : flow;
}

static Flow finish_loop(Evaluator *ev, Flow flow, const Node *otherwise) {
  if (flow == FLOW_BREAK) return FLOW_NEXT;
  if (flow != FLOW_NEXT || !otherwise) return flow;
  // Whether some pass broke out is not kept, so `else` is a branch of its own.
  Branch branch = branch_begin(ev);
  const Doubt *doubt = doubt_saying(ev, "when a loop ends without `break`");
  branch_enter(ev, &branch, doubt);
  branch_leave(ev, &branch, execute(ev, otherwise), NULL);
  branch_enter(ev, &branch, NULL);
  branch_leave(ev, &branch, FLOW_NEXT, NULL);
  branch_end(ev, &branch);
  return FLOW_NEXT;
}

static Flow for_pass(Evaluator *ev, const void *context, const Value *element) {
  const Node *node = context;
  assign_to(ev, (Store){.target = node->children[0], .chosen = node->children[1]}, element);
  return execute(ev, node->children[2]);
}

typedef struct {
  bool found, enters_branches;
} Search;

static bool find_state_dict(void *context, const Node *node) {
  Search *search = context;
  search->found |= node->kind == NODE_ATTRIBUTE && name_is(node->name, "state_dict");
  return !search->found && (search->enters_branches || node->kind != NODE_IF);
}

// Only a second pass shows what training does to a state dict that an earlier one took. Its element
// is the last of a range, which settles `epoch == last`. NULL if there is no need for such a pass.
static const Value *closing_element(const Value *iterable, const Node *body, bool has_kept) {
  const Object *range = iterable->kind == VALUE_OBJECT ? iterable->object : NULL;
  const Value *last =
      range && range->inner && range->inner->kind == VALUE_INTEGER ? range->inner : NULL;
  Search search = {.enters_branches = last != NULL};
  if (!has_kept) node_walk(body, find_state_dict, &search);
  if (!has_kept && !search.found) return NULL;
  return last ? last : UNKNOWN;
}

static Flow run_closing_pass(Evaluator *ev, const Value *element, PassBody *body,
                             const void *context) {
  return run_passes(ev, (Elements){{&(Alternative){element, NULL}, 1, 1}}, body, context);
}

// if step > 0: save()
// step += 1
//
// One pass stands for all, so a counter that it ends by raising is at its start only the first
// time.
static void loosen_counters(Evaluator *ev, const Node *body) {
  for (uint32_t i = 0; body && i < body->count; i++) {
    const Node *statement = body->children[i];
    bool counts = statement->kind == NODE_AUGMENTED && statement->op == OP_ADD &&
                  statement->children[0]->kind == NODE_INTEGER;
    Slot *counter = counts ? slot_named_by(ev, statement->children[1]) : NULL;
    if (counter && counter->value->kind == VALUE_INTEGER)
      slot_write(&ev->heap, counter, decided_by(ev->arena, DOUBT_DATA, counter->value));
  }
}

// for TARGET in ITERABLE: BLOCK else: BLOCK
Flow execute_for(Evaluator *ev, const Node *node) {
  const Value *iterable = evaluate(ev, node->children[1]);
  Elements elements = elements_of(ev, iterable);
  uint32_t updates = ev->updates;
  uint32_t kept = ev->kept_states;
  if (!elements.is_exact) loosen_counters(ev, node->children[2]);
  Flow flow = run_passes(ev, elements, for_pass, node);
  bool has_trained = !elements.is_exact && flow == FLOW_NEXT && ev->updates != updates;
  const Value *last =
      has_trained ? closing_element(iterable, node->children[2], ev->kept_states != kept) : NULL;
  if (last) flow = run_closing_pass(ev, last, for_pass, node);
  return finish_loop(ev, flow, node->children[3]);
}

static Flow while_pass(Evaluator *ev, const void *context, const Value *element) {
  (void)element;
  return execute(ev, context);
}

// while CONDITION: BLOCK else: BLOCK
Flow execute_while(Evaluator *ev, const Node *node) {
  if (evaluate_condition(ev, node->children[0]).known == NO) return execute(ev, node->children[2]);
  Flow flow = FLOW_NEXT;
  uint32_t updates = ev->updates;
  uint32_t kept = ev->kept_states;
  loosen_counters(ev, node->children[1]);
  // A loop that empties a container goes on until it has.
  for (int pass = 0; pass < MAX_PLAIN_PASSES; pass++) {
    uint32_t removals = ev->removals;
    flow = run_passes(ev, (Elements){0}, while_pass, node->children[1]);
    bool goes_on =
        flow == FLOW_NEXT && ev->removals != removals && node->children[0]->kind != NODE_TRUE;
    if (!goes_on || evaluate_condition(ev, node->children[0]).known != YES) break;
  }
  if (flow == FLOW_NEXT && ev->updates != updates && ev->kept_states != kept)
    flow = run_closing_pass(ev, UNKNOWN, while_pass, node->children[1]);
  return finish_loop(ev, flow, node->children[2]);
}

typedef struct {
  const Node *node;
  uint32_t clause; // the child that comes next
  Object *result;
} Comprehension;

static void run_clauses(Evaluator *ev, Comprehension state);

static Flow clause_pass(Evaluator *ev, const void *context, const Value *element) {
  Comprehension state = *(const Comprehension *)context;
  const Node *clause = state.node->children[state.clause++];
  assign_to(ev, (Store){.target = clause->children[0], .chosen = clause->children[1]}, element);
  run_clauses(ev, state);
  return FLOW_NEXT;
}

static void add_element(Evaluator *ev, Comprehension state) {
  const Node *element = state.node->children[0];
  if (element->kind != NODE_PAIR) {
    append_item(ev, state.result, evaluate(ev, element), element);
    return;
  }
  const Value *key = evaluate(ev, element->children[0]);
  put_item(ev, state.result, key, evaluate(ev, element->children[1]), element->children[1]);
}

// if CONDITION
static void run_filter(Evaluator *ev, Comprehension state) {
  const Node *condition = state.node->children[state.clause++]->children[0];
  Truth truth = evaluate_condition(ev, condition);
  if (truth.known == YES) run_clauses(ev, state);
  if (truth.known != MAYBE) return;
  Branch branch = branch_begin(ev);
  enter_arm(ev, &branch, condition, truth, true);
  run_clauses(ev, state);
  branch_leave(ev, &branch, FLOW_NEXT, NULL);
  enter_arm(ev, &branch, condition, truth, false);
  branch_leave(ev, &branch, FLOW_NEXT, NULL);
  branch_end(ev, &branch);
}

static void run_clauses(Evaluator *ev, Comprehension state) {
  if (!take_step(ev)) return;
  const Node *clause = state.clause < state.node->count ? state.node->children[state.clause] : NULL;
  ev->nesting++;
  if (!clause)
    add_element(ev, state);
  else if (clause->kind == NODE_IF_CLAUSE)
    run_filter(ev, state);
  else if (clause->kind == NODE_FOR_CLAUSE)
    run_passes(ev, elements_of(ev, evaluate(ev, clause->children[1])), clause_pass, &state);
  ev->nesting--;
}

// [ELEMENT for TARGET in ITERABLE if CONDITION], and the other three kinds
//
// A generator's elements are worked out at once too, which only changes the order of events.
const Value *evaluate_comprehension(Evaluator *ev, const Node *node) {
  static const ObjectKind kinds[] = {OBJECT_LIST, OBJECT_SET, OBJECT_DICT, OBJECT_ITERATOR};
  const Value *result = new_container(ev, kinds[node->op - OP_MAKE_LIST], node);
  result->object->is_generator = node->op == OP_MAKE_GENERATOR;
  Scope *outer = ev->frame->scope;
  ev->frame->scope = scope_new(ev, SCOPE_FUNCTION, outer);
  ev->frame->scope->enclosing = outer;
  run_clauses(ev, (Comprehension){node, 1, result->object});
  ev->frame->scope->names->is_finished = true;
  ev->frame->scope = outer;
  return result;
}
