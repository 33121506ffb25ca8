// Undecided branches: run every arm, and join what they leave.
//
// An arm that raises is dropped. One that returns, breaks or continues is set aside, and joined
// when its function or its pass of the loop ends; until then the other arm carries its own doubt.

#include "flow/evaluator.h"

Branch branch_begin(Evaluator *ev) {
  ev->frame->open_branches++;
  return (Branch){.fork = fork_begin(&ev->heap),
                  .outer_doubt = ev->frame->doubt,
                  .needed_option = ev->frame->needs_option,
                  .grad_enabled = ev->mode.grad_enabled};
}

void branch_enter(Evaluator *ev, Branch *branch, const Doubt *doubt) {
  ev->frame->doubt = doubt ? doubt : branch->outer_doubt;
  ev->frame->needs_option = branch->needed_option || is_unusual(doubt);
  ev->mode.grad_enabled = branch->grad_enabled;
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
    frame->needs_option |= is_unusual(survivor);
  }
  return fork_join(&ev->heap, &branch->fork);
}

const Doubt *arm_doubt(Evaluator *ev, const Node *condition, Truth truth, bool holds) {
  if (truth.usual == answer_of(holds)) return NULL;
  Doubt doubt = {
      .condition = here(ev, condition), .holds = holds, .is_unusual = truth.usual != MAYBE};
  return arena_copy(ev->arena, &doubt, sizeof doubt);
}

const Value *join_exits(Evaluator *ev, Fork *exits, bool goes_on, const Value *result,
                        const Doubt *doubt) {
  if (!exits->outcomes.count) return goes_on ? result : NULL;
  if (goes_on) fork_capture(&ev->heap, exits, result, doubt);
  fork_undo(&ev->heap, exits);
  return fork_join(&ev->heap, exits);
}
