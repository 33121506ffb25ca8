// Undecided branches: run every arm, and join what they leave.
//
// An arm that raises is dropped. One that returns, breaks or continues is set aside, and joined
// when its function or its pass of the loop ends; until then the other arm carries its own doubt.

#include "flow/evaluator.h"

Branch branch_begin(Evaluator *ev) {
  ev->frame->open_branches++;
  return (Branch){.fork = fork_begin(&ev->heap),
                  .outer_doubt = ev->frame->doubt,
                  .serial = ev->steps,
                  .needed_option = ev->frame->needs_option,
                  .grad_enabled = ev->mode.grad_enabled};
}

void branch_enter(Evaluator *ev, Branch *branch, const Doubt *doubt) {
  ev->frame->doubt = both_doubts(ev->arena, doubt, branch->outer_doubt);
  ev->frame->needs_option = branch->needed_option || needs_option(doubt);
  ev->mode.grad_enabled = branch->grad_enabled;
}

// NULL for the arm that the defaults pick.
static const Doubt *arm_doubt(Evaluator *ev, const Node *condition, Truth truth, bool holds) {
  if (truth.usual == answer_of(holds)) return NULL;
  Doubt doubt = {here(ev, condition),
                 holds,
                 .is_unusual = truth.usual != MAYBE,
                 .is_exact = truth.claim != 0,
                 .kind = truth.reach[holds],
                 .claims = {truth.claim}};
  if (!holds) doubt.claims[0] = opposite(truth.claim);
  if (doubt.kind == DOUBT_UNKNOWN && doubt.is_unusual) doubt.kind = DOUBT_OPTION;
  return arena_copy(ev->arena, &doubt, sizeof doubt);
}

static void assume(Evaluator *ev, Claim claim) {
  Premise taken = {claim, ev->heap.assumed};
  if (claim) ev->heap.assumed = arena_copy(ev->arena, &taken, sizeof taken);
}

void enter_arm(Evaluator *ev, Branch *branch, const Node *condition, Truth truth, bool holds) {
  // Even a test that is never seen again ties together what each arm leaves in different places.
  if (!truth.claim) truth.claim = claim_about(id_of(condition), branch->serial, 0);
  branch_enter(ev, branch, arm_doubt(ev, condition, truth, holds));
  assume(ev, holds ? truth.claim : opposite(truth.claim));
}

void enter_alternative(Evaluator *ev, Branch *branch, const Value *choice, uint32_t index) {
  Answer answers[MAX_ALTERNATIVES] = {MAYBE};
  for (uint32_t i = 0; i < choice->count; i++) answers[i] = answer_of(i == index);
  branch_enter(ev, branch, choice->alternatives[index].doubt);
  assume(ev, truth_by_alternative(choice, answers, MAYBE).claim);
}

Truth on_this_path(const Evaluator *ev, Truth truth) {
  if (truth.known != MAYBE || !truth.claim) return truth;
  for (const Premise *taken = ev->heap.assumed; taken; taken = taken->earlier) {
    Answer answer = answer_of(taken->claim == truth.claim);
    if ((taken->claim | 1) == (truth.claim | 1)) return (Truth){answer, answer};
  }
  return truth;
}

static void set_aside(Evaluator *ev, Flow flow) {
  Frame *frame = ev->frame;
  if (frame->loop && flow != FLOW_CONTINUE) tell(ev, (Event){EVENT_LOOP_EXIT});
  if (flow == FLOW_RETURN) {
    fork_capture(&ev->heap, &frame->returns, frame->result, frame->doubt);
  } else if (frame->loop) {
    const Doubt *doubt = frame->doubt == frame->loop->outer_doubt ? NULL : frame->doubt;
    fork_capture(&ev->heap, &frame->loop->exits, NULL, doubt);
  }
}

void branch_leave(Evaluator *ev, Branch *branch, Flow flow, const Value *result) {
  if (flow == FLOW_NEXT) {
    const Doubt *doubt = ev->frame->doubt == branch->outer_doubt ? NULL : ev->frame->doubt;
    fork_capture(&ev->heap, &branch->fork, result, doubt);
    branch->turned_grad_off |= !ev->mode.grad_enabled;
  } else if (flow != FLOW_RAISE) {
    if (flow != FLOW_GONE) set_aside(ev, flow);
    branch->has_exit = true;
  }
  if (flow == FLOW_RAISE && ev->mode.probe) ev->mode.probe->dropped_arm = true;
  fork_undo(&ev->heap, &branch->fork);
}

const Value *branch_end(Evaluator *ev, Branch *branch) {
  Frame *frame = ev->frame;
  frame->open_branches--;
  frame->doubt = branch->outer_doubt;
  frame->needs_option = branch->needed_option;
  uint32_t count = branch->fork.outcomes.count;
  if (!count) return NULL;
  ev->mode.grad_enabled = !branch->turned_grad_off;
  const Doubt *survivor = branch->fork.outcomes.items[0].doubt;
  if (count == 1 && branch->has_exit && survivor) {
    frame->doubt = survivor;
    frame->needs_option |= needs_option(survivor);
  }
  return fork_join(&ev->heap, &branch->fork);
}

const Value *join_exits(Evaluator *ev, Fork *exits, bool goes_on, const Value *result,
                        const Doubt *doubt) {
  if (!exits->outcomes.count) return goes_on ? result : NULL;
  if (goes_on) fork_capture(&ev->heap, exits, result, doubt);
  fork_undo(&ev->heap, exits);
  return fork_join(&ev->heap, exits);
}
