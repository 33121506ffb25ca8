// Statements. Each returns how control leaves it; FLOW_GONE means that every path has left, in
// different ways, and has been set aside already (see branch.c).

#include "flow/evaluator.h"
#include "flow/torch/wrapper.h"

static Flow execute_block(Evaluator *ev, const Node *node) {
  for (uint32_t i = 0; i < node->count; i++) {
    if (ev->frame->wanted && !may_bind(node->children[i], *ev->frame->wanted)) continue;
    Flow flow = execute(ev, node->children[i]);
    if (flow != FLOW_NEXT) return flow;
  }
  return FLOW_NEXT;
}

static Flow flow_after(Evaluator *ev, Branch *branch) {
  if (branch_end(ev, branch)) return FLOW_NEXT;
  return branch->has_exit ? FLOW_GONE : FLOW_RAISE;
}

static Flow execute_arm(Evaluator *ev, const Node *node, uint32_t arm) {
  if (!ev->has_wrappers) return execute(ev, node->children[arm]);
  Assumption assumption = assume_wrapping(ev, node, arm);
  Flow flow = execute(ev, node->children[arm]);
  drop_assumption(ev, &assumption);
  return flow;
}

// if CONDITION: BLOCK else: BLOCK
static Flow execute_if(Evaluator *ev, const Node *node) {
  const Node *condition = node->children[0];
  Truth truth = evaluate_condition(ev, condition);
  Answer answer = settled_answer(ev, truth, node->children[1], node->children[2]);
  if (answer != MAYBE) return execute_arm(ev, node, answer == YES ? 1 : 2);
  Branch branch = branch_begin(ev);
  for (uint32_t arm = 1; arm <= 2; arm++) {
    enter_arm(ev, &branch, condition, truth, arm == 1);
    narrow(ev, condition, arm == 1);
    branch_leave(ev, &branch, execute_arm(ev, node, arm), NULL);
  }
  return flow_after(ev, &branch);
}

static Truth case_matches(Evaluator *ev, const Node *arm, const Value *subject) {
  const Node *literals = arm->children[0];
  if (!literals || arm->children[2]) return (Truth){MAYBE, MAYBE};
  if (!literals->count) return (Truth){YES, YES};
  return truth_of(comparison(ev, OP_IN, subject, evaluate(ev, literals), NULL));
}

static Flow execute_case(Evaluator *ev, const Node *arm) {
  const Node *captures = arm->children[1];
  for (uint32_t i = 0; captures && i < captures->count; i++)
    assign_to(ev, (Store){.target = captures->children[i]}, UNKNOWN);
  return execute(ev, arm->children[3]);
}

static const Doubt *case_doubt(Evaluator *ev, const Node *subject) {
  const Source *source = unit_of(ev, ev->frame->scope->module)->source;
  Name text = subject->kind == NODE_NAME ? source_slice(source, subject->span) : name_of("match");
  return doubt_saying(ev, arena_printf(ev->arena, "in one case of `%.*s`", NAME_ARG(text)));
}

// match SUBJECT: case PATTERN: BLOCK ...
static Flow execute_match(Evaluator *ev, const Node *node) {
  const Value *subject = evaluate(ev, node->children[0]);
  const Doubt *doubt = case_doubt(ev, node->children[0]);
  Branch branch = branch_begin(ev);
  Truth unmatched = {YES, YES};
  for (uint32_t i = 1; i < node->count && unmatched.known != NO; i++) {
    if (node->children[i]->kind != NODE_CASE) continue;
    Truth truth = case_matches(ev, node->children[i], subject);
    if (truth.known == NO) continue;
    branch_enter(ev, &branch, truth.usual == YES && unmatched.usual == YES ? NULL : doubt);
    branch_leave(ev, &branch, execute_case(ev, node->children[i]), NULL);
    unmatched.known = negated(truth.known);
    if (unmatched.usual == YES) unmatched.usual = negated(truth.usual);
  }
  if (unmatched.known != NO) {
    branch_enter(ev, &branch, unmatched.usual == YES ? NULL : doubt);
    branch_leave(ev, &branch, FLOW_NEXT, NULL);
  }
  return flow_after(ev, &branch);
}

static bool is_catch_all(Evaluator *ev, const Node *type) {
  if (!type) return true;
  for (uint32_t i = 0; type->kind == NODE_TUPLE && i < type->count; i++)
    if (is_catch_all(ev, type->children[i])) return true;
  const Value *value = type->kind == NODE_TUPLE ? UNKNOWN : evaluate_operand(ev, type);
  return value->kind == VALUE_LIBRARY && has_trait(value->symbol, TRAIT_CATCHES_ALL);
}

static bool ends_by_raising(const Node *block) {
  return block && block->count && block->children[block->count - 1]->kind == NODE_RAISE;
}

enum { FIRST_HANDLER = 3 };

// Whether the program has a way round a failure to copy or save in this block.
static bool recovers_from_all(Evaluator *ev, const Node *node) {
  for (uint32_t i = FIRST_HANDLER; i < node->count; i++) {
    const Node *handler = node->children[i];
    if (handler->kind != NODE_HANDLER || ends_by_raising(handler->children[2])) continue;
    if (is_catch_all(ev, handler->children[0])) return true;
  }
  return false;
}

// try: BLOCK except TYPE: BLOCK else: BLOCK finally: BLOCK
//
// The block is taken to succeed, unless it is known to raise.
static Flow execute_try(Evaluator *ev, const Node *node) {
  bool has_handler =
      node->count > FIRST_HANDLER && node->children[FIRST_HANDLER]->kind == NODE_HANDLER;
  bool is_guarded = recovers_from_all(ev, node);
  bool has_clean_up = node->children[2];
  Exits exits = has_clean_up ? exits_begin(ev) : (Exits){0};
  ev->mode.trying += has_handler;
  ev->mode.guarded += is_guarded;
  Flow flow = execute(ev, node->children[0]);
  ev->mode.guarded -= is_guarded;
  ev->mode.trying -= has_handler;
  if (flow == FLOW_NEXT)
    flow = execute(ev, node->children[1]);
  else if (flow == FLOW_RAISE && has_handler)
    flow = execute(ev, node->children[FIRST_HANDLER]->children[2]);
  if (!has_clean_up) return flow;
  exits_gather(ev, &exits, flow);
  const Value *result = ev->frame->result;
  Flow final = execute(ev, node->children[2]);
  if (final != FLOW_NEXT) return final;
  exits_end(ev, &exits);
  ev->frame->result = result;
  return flow;
}

// return VALUE
static Flow execute_return(Evaluator *ev, const Node *node) {
  const Node *operand = node->count ? node->children[0] : NULL;
  const Value *value = operand ? evaluate(ev, operand) : NONE;
  ev->frame->result = returned_value(ev, value, operand);
  return FLOW_RETURN;
}

static void execute_class(Evaluator *ev, const Node *node) {
  const Value *class = UNKNOWN;
  define_class(ev, node, &class);
  bind_name(ev, node->class_syntax->name, class);
}

// assert CONDITION
//
// Only `assert False` is taken to fail, which is a way to spell `raise`. Other files' conditions
// are left to their own roots.
static Flow execute_assert(Evaluator *ev, const Node *node) {
  if (node->children[0]->kind == NODE_FALSE) return FLOW_RAISE;
  if (ev->frame->scope->module == ev->root_module && !ev->mode.forwarding)
    evaluate_condition(ev, node->children[0]);
  return FLOW_NEXT;
}

static Flow execute_node(Evaluator *ev, const Node *node) {
  switch (node->kind) {
  case NODE_BLOCK: return execute_block(ev, node);
  case NODE_IF: return execute_if(ev, node);
  case NODE_MATCH: return execute_match(ev, node);
  case NODE_FOR: return execute_for(ev, node);
  case NODE_WHILE: return execute_while(ev, node);
  case NODE_TRY: return execute_try(ev, node);
  case NODE_WITH: return execute_with(ev, node);
  case NODE_RETURN: return execute_return(ev, node);
  case NODE_RAISE: return FLOW_RAISE;
  case NODE_BREAK: return FLOW_BREAK;
  case NODE_CONTINUE: return FLOW_CONTINUE;
  case NODE_IMPORT: return execute_import(ev, node) ? FLOW_NEXT : FLOW_RAISE;
  case NODE_ASSERT: return execute_assert(ev, node);
  case NODE_ASSIGN:
  case NODE_ANNOTATED: execute_assignment(ev, node); break;
  case NODE_AUGMENTED: execute_augmented(ev, node); break;
  case NODE_DELETE: execute_delete(ev, node); break;
  case NODE_GLOBAL:
  case NODE_NONLOCAL: declare_outer_names(ev, node); break;
  case NODE_FUNCTION: bind_name(ev, node->function->name, define_function(ev, node)); break;
  case NODE_CLASS: execute_class(ev, node); break;
  default: evaluate(ev, node); break;
  }
  return FLOW_NEXT;
}

Flow execute(Evaluator *ev, const Node *node) {
  if (!node) return FLOW_NEXT;
  if (!take_step(ev)) return FLOW_RAISE;
  ev->nesting++;
  Flow flow = execute_node(ev, node);
  ev->nesting--;
  return flow;
}
