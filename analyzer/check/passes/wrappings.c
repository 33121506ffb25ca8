// The calls by which a root wraps or compiles a model, and the conditions that they stand under.

#include "check/passes/wrapper.h"

static Wrappings *wrappings_of(Inspection *in) { return pass_state(in, &wrapper_pass); }

const Nodes *wrapping_calls(Inspection *in) { return &wrappings_of(in)->calls; }

const Guards *wrapping_guards(Inspection *in, const Node *wrapping) {
  return wrapping ? id_map_get(&wrappings_of(in)->guards, id_of(wrapping)) : NULL;
}

const Doubt *wrapping_option(Inspection *in, const Node *wrapping) {
  return wrapping ? id_map_get(&wrappings_of(in)->options, id_of(wrapping)) : NULL;
}

typedef struct {
  Name model;
  bool found;
} Test;

static bool find_test(void *context, const Node *node) {
  Test *test = context;
  for (uint32_t i = 1; test->model.length && node->kind == NODE_CALL && i < node->count; i++)
    test->found |= name_equals(term_of(node->children[i]), test->model);
  test->found |= name_in_list(term_of(node), "__class__ hasattr");
  return !test->found;
}

bool examine_model(const Guards *guards, const Node *model) {
  Test test = {term_of(model)};
  array_each (guard, guards) node_walk(guard->condition.node, find_test, &test);
  return test.found;
}

static bool find_minus_one(void *context, const Node *node) {
  const Node *operand = node->kind == NODE_UNARY ? node->children[0] : NULL;
  *(bool *)context |= operand && operand->kind == NODE_INTEGER && operand->integer == 1;
  return true;
}

// rank in (-1, 0): the first process, whether or not there are others
static bool picks_first_process(const Node *test) {
  if (test->kind != NODE_COMPARE || test->op != OP_IN) return false;
  bool has_minus_one = false;
  node_walk(test->children[1], find_minus_one, &has_minus_one);
  return has_minus_one && test->children[1]->count == 2;
}

static bool asks_about(const Node *test, const Node *wrapping) {
  if (test->kind == NODE_AND)
    return asks_about(test->children[0], wrapping) || asks_about(test->children[1], wrapping);
  return !picks_first_process(test) && shares_term(wrapping, test);
}

bool follow_wrapping(const Guards *guards, const Guards *of_wrapping) {
  array_each (guard, guards) {
    array_each (wrapping, of_wrapping) {
      if (wrapping->condition.node != guard->condition.node &&
          (guard->holds ? asks_about(guard->condition.node, wrapping->condition.node)
                        : shares_term(wrapping->condition.node, guard->condition.node)))
        return true;
    }
  }
  return false;
}

void record_wrapping(Inspection *in, const Event *event) {
  Evaluator *ev = &in->ev;
  const Node *call = event->site.node;
  if (!call) return;
  Guards guards = guards_around(ev, event->site);
  array_push(ev->arena, &wrappings_of(in)->calls, call);
  id_map_put(ev->arena, &wrappings_of(in)->guards, id_of(call),
             arena_copy(ev->arena, &guards, sizeof guards));
  if (needs_option(path_doubt(ev)))
    id_map_put(ev->arena, &wrappings_of(in)->options, id_of(call), path_doubt(ev));
  // if not isinstance(model, DataParallel): model = DataParallel(model)
  Object *model = object_of(wrapped_model(ev, event->value));
  if (model && call->kind == NODE_CALL && call->count > 1 &&
      examine_model(&guards, call->children[1]))
    model->is_bare = false;
}

// An `if` without `else` says best when a model is wrapped at all.
static int weight_of(const Guard *guard) { return guard->is_passed ? 0 : 1 + !guard->other_arm; }

const Guard *deciding_guard(const Guards *guards) {
  const Guard *best = NULL;
  array_each (guard, guards) {
    if (!best || weight_of(guard) + guard->is_local > weight_of(best)) best = guard;
  }
  return best;
}
