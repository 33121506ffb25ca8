// A second name for a model is no snapshot of it:
//
//   if loss < lowest:
//       lowest, best = loss, model
//
// The test and the new record show what is meant. It is a fault if the loop goes on training.

#include "check/pass.h"

extern const Pass best_model_pass;

typedef struct {
  Fault fault;
  const Object *model;
  uint32_t since; // the clock when the pass of the loop began
  Fact is_armed;
} Keeping;

typedef struct {
  Array(Keeping *) kept;
  Fact updated_at;
} Keepings;

typedef struct {
  const Source *source;
  const Node *condition, *target;
  const Node *arm;
  bool holds;
  bool sets_record, is_read_elsewhere;
} Search;

static bool is_spelled_alike(const Search *search, const Node *a, const Node *b) {
  if (a->kind == NODE_ATTRIBUTE && b->kind == NODE_ATTRIBUTE)
    return name_equals(a->name, b->name) && is_spelled_alike(search, *a->children, *b->children);
  return name_equals(source_slice(search->source, a->span), source_slice(search->source, b->span));
}

// lowest, in `loss < lowest or first`
static bool is_compared(const Search *search, const Node *test, const Node *target) {
  if (test->kind == NODE_NOT) return is_compared(search, test->children[0], target);
  if (test->kind == NODE_AND || test->kind == NODE_OR)
    return is_compared(search, test->children[0], target) ||
           is_compared(search, test->children[1], target);
  bool is_ordering = test->op == OP_LESS || test->op == OP_LESS_EQUAL || test->op == OP_GREATER ||
                     test->op == OP_GREATER_EQUAL;
  return test->kind == NODE_COMPARE && is_ordering &&
         (is_spelled_alike(search, test->children[0], target) ||
          is_spelled_alike(search, test->children[1], target));
}

static bool sets_record(const Search *search, const Node *target) {
  for (uint32_t i = 0; target->kind == NODE_TUPLE && i < target->count; i++)
    if (sets_record(search, target->children[i])) return true;
  return is_compared(search, search->condition, target);
}

static bool find_arm(void *context, const Node *node) {
  Search *search = context;
  if (node->kind != NODE_IF || node->children[0] != search->condition) return true;
  const Node *arm = search->arm = node->children[search->holds ? 1 : 2];
  for (uint32_t i = 0; arm && arm->kind == NODE_BLOCK && i < arm->count; i++) {
    const Node *statement = arm->children[i];
    search->sets_record |=
        statement->kind == NODE_ASSIGN && sets_record(search, statement->children[1]);
  }
  return false;
}

// A name that only its own arm reads, to save the model at once, keeps nothing.
static bool find_read(void *context, const Node *node) {
  Search *search = context;
  search->is_read_elsewhere |= node->kind == NODE_NAME &&
                               node->span.start >= search->arm->span.end &&
                               name_equals(node->name, search->target->name);
  return true;
}

static bool keeps_the_best(Evaluator *ev, const Node *target) {
  const Frame *frame = ev->frame;
  const Module *module = frame->scope->module;
  if (frame->doubt->condition.module != module) return false;
  if (!frame->function && !frame->scope->running) return false;
  const Node *code = frame->function ? frame->function->node->function->body
                                     : lower_piece(ev, module, frame->scope->running);
  Search search = {unit_of(ev, module)->source, frame->doubt->condition.node, target,
                   .holds = frame->doubt->holds};
  node_walk(code, find_arm, &search);
  if (!search.sets_record) return false;
  if (target->kind != NODE_NAME) return true;
  if (frame->function) node_walk(code, find_read, &search);
  for (uint32_t i = 0; !frame->function && i < frame->scope->body->pieces.count; i++) {
    const Piece *piece = &frame->scope->body->pieces.items[i];
    if (piece >= frame->scope->running)
      node_walk(lower_piece(ev, module, piece), find_read, &search);
  }
  return search.is_read_elsewhere;
}

// The loop over epochs. One over objects may well be picking among several models.
static const Loop *counting_loop(const Evaluator *ev) {
  for (const Frame *frame = ev->frame; frame; frame = frame->caller)
    if (frame->loop) return object_of(likeliest(frame->loop->element)) ? NULL : frame->loop;
  return NULL;
}

static void keep(Inspection *in, const Event *event) {
  Evaluator *ev = &in->ev;
  const Object *model = event->value->object;
  const Loop *loop = counting_loop(ev);
  const PatternList *patterns = &ev->library->index->by_check[CHECK_SNAPSHOT];
  if (!loop || !patterns->count || model->attributes->birth > loop->since ||
      !keeps_the_best(ev, event->site.node))
    return;
  Hit hit = {{patterns->items[0], event->site, .is_on_layer = true},
             path_below_holder(ev, (Path){.value = UNKNOWN}),
             OPERATION_ALIAS};
  Keeping keeping = {fault_from(in, &hit, NULL), model, loop->since};
  keeping.fault.finding.trace.count = 0;
  add_trace_step(in, &keeping.fault, event->site, "the model gets a second name");
  keeping.fault.statement =
      "The best model is kept as a second name for the one in training, so further training "
      "silently changes it";
  grade(in, &keeping.fault, LEVEL_WARNING, NULL);
  Keepings *all = pass_state(in, &best_model_pass);
  if (all->updated_at >= loop->since) {
    report_fault(in, &keeping.fault);
    return;
  }
  Keeping *kept = arena_copy(ev->arena, &keeping, sizeof keeping);
  set_global_fact(ev, &kept->is_armed, true);
  array_push(ev->arena, &all->kept, kept);
}

static void note_update(Inspection *in) {
  Keepings *all = pass_state(in, &best_model_pass);
  set_global_fact(&in->ev, &all->updated_at, in->ev.heap.clock);
  array_each (kept, &all->kept) {
    if ((*kept)->is_armed && in->ev.mode.repeating_since <= (*kept)->since &&
        (*kept)->model->called_at >= (*kept)->since)
      report_fault(in, &(*kept)->fault);
  }
}

static void observe(Inspection *in, const Event *event) {
  if (event->kind == EVENT_RENAME && !in->ev.mode.probe) keep(in, event);
  if (event->kind == EVENT_UPDATE) note_update(in);
}

const Pass best_model_pass = {sizeof(Keepings), .observe = observe};
