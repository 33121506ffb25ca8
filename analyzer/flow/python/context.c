// `with` statements, and the clean-up that they share with `finally`.
//
// A @contextmanager function runs the block at its `yield`, so that what it sets up holds inside
// the block and what it takes down is gone afterwards.

#include "flow/evaluator.h"

#define CATCHING_MANAGERS "raises assertRaises assertRaisesRegex suppress"

struct Context {
  const Node *node;
  uint32_t item; // the child that is being entered
  Frame *frame;
  bool has_run;
  Flow flow;
  Exits exits;
};

Exits exits_begin(Evaluator *ev) {
  Exits exits = {.outer = ev->frame->returns, .outer_doubt = ev->frame->doubt};
  ev->frame->returns = fork_begin_exits(&ev->heap);
  return exits;
}

// One clean-up then serves all paths, at the price that they share what each has stored.
void exits_gather(Evaluator *ev, Exits *exits, Flow flow) {
  Frame *frame = ev->frame;
  Fork returns = frame->returns;
  frame->returns = exits->outer;
  if (!returns.outcomes.count) return;
  exits->doubt = returns.outcomes.items[0].doubt;
  array_each (outcome, &returns.outcomes) {
    if (!outcome->doubt) exits->doubt = NULL;
  }
  exits->result = join_exits(ev, &returns, flow != FLOW_RAISE && flow != FLOW_GONE, NULL,
                             frame->doubt == exits->outer_doubt ? NULL : frame->doubt);
}

void exits_end(Evaluator *ev, const Exits *exits) {
  if (exits->result) fork_capture(&ev->heap, &ev->frame->returns, exits->result, exits->doubt);
}

static void switch_gradients(Evaluator *ev, const Object *manager) {
  if (has_trait(manager->type, TRAIT_NO_GRAD)) ev->mode.grad_enabled = false;
  if (has_trait(manager->type, TRAIT_GRAD_SWITCH))
    ev->mode.grad_enabled = truth_of(manager->inner ? manager->inner : UNKNOWN).usual == YES;
  // A @contextmanager function that has run whole may have turned gradients off.
  if (manager->kind == OBJECT_ITERATOR && manager->inner)
    ev->mode.grad_enabled &= truth_of(manager->inner).known != NO;
}

const Value *enter_context(Evaluator *ev, const Value *manager, Site site) {
  const Value *enter = own_method(ev, manager, "__enter__");
  if (enter) return call_with(ev, enter, site, NULL, NULL, NULL);
  ev->mode.has_default_device |= likeliest(manager)->kind == VALUE_DEVICE;
  if (manager->kind == VALUE_DEVICE) ev->mode.meta = manager->meta;
  const Object *object = object_of(likeliest(manager));
  if (!object) return manager;
  switch_gradients(ev, object);
  if (object->kind != OBJECT_ITERATOR) return manager;
  Elements yielded = elements_of(ev, manager);
  return any_element(ev, &yielded);
}

void leave_context(Evaluator *ev, const Value *manager, Site site) {
  const Value *leave = special_method(ev, manager, "__exit__");
  if (leave) call_with(ev, leave, site, NONE, NONE, NONE);
}

static bool expects_failure(const Node *manager) {
  const Node *callee = manager->kind == NODE_CALL ? manager->children[0] : NULL;
  return callee && (callee->kind == NODE_NAME || callee->kind == NODE_ATTRIBUTE) &&
         name_in_list(callee->name, CATCHING_MANAGERS);
}

static Flow execute_items(Evaluator *ev, const Node *node, uint32_t item);

static void run_inside(Evaluator *ev, Context *context, const Value *entered) {
  const Node *item = context->node->children[context->item];
  if (item->children[1])
    assign_to(ev, (Store){.target = item->children[1], .chosen = item->children[0]}, entered);
  context->has_run = true;
  context->exits = exits_begin(ev);
  bool is_guarded = expects_failure(item->children[0]);
  ev->mode.guarded += is_guarded;
  context->flow = execute_items(ev, context->node, context->item + 1);
  ev->mode.guarded -= is_guarded;
  exits_gather(ev, &context->exits, context->flow);
}

void yield_to_block(Evaluator *ev, const Value *yielded) {
  Frame *frame = ev->frame;
  Context *context = frame->caller ? frame->caller->context : NULL;
  if (!context || context->has_run || !frame->function || !frame->function->is_context_manager)
    return;
  if (frame->open_branches || frame->loop || frame->doubt) return;
  ev->frame = context->frame;
  run_inside(ev, context, yielded);
  ev->frame = frame;
}

static Flow execute_item(Evaluator *ev, Context *context) {
  const Node *expression = context->node->children[context->item]->children[0];
  Context *outer = ev->frame->context;
  ev->frame->context = context;
  const Value *manager = evaluate(ev, expression);
  ev->frame->context = outer;
  if (!context->has_run) {
    run_inside(ev, context, enter_context(ev, manager, here(ev, expression)));
    leave_context(ev, manager, here(ev, expression));
  }
  exits_end(ev, &context->exits);
  return context->flow;
}

static Flow execute_items(Evaluator *ev, const Node *node, uint32_t item) {
  while (item < node->count && node->children[item]->kind != NODE_WITH_ITEM) item++;
  if (item >= node->count) return execute(ev, node->children[0]);
  if (!take_step(ev)) return FLOW_RAISE;
  ev->nesting++;
  Flow flow = execute_item(ev, &(Context){node, item, ev->frame});
  ev->nesting--;
  return flow;
}

// with MANAGER as TARGET, ...: BLOCK
Flow execute_with(Evaluator *ev, const Node *node) {
  Mode outer = ev->mode;
  Flow flow = execute_items(ev, node, 1);
  ev->mode = outer;
  return flow;
}
