// Reaching the model inside a wrapper, and the weights inside a checkpoint.

#include "fix/cures.h"

// It is written twice, so reading it must do nothing.
static bool is_plain_place(const Node *node) {
  while (node->kind == NODE_ATTRIBUTE) node = node->children[0];
  return node->kind == NODE_NAME;
}

// model.sample()  becomes  getattr(model, "module", model).sample()
// model.module    becomes  getattr(model, "module", model)
static bool unwrap_at(FixDraft *draft, const Spot *access) {
  if (!spot_is(access, NODE_ATTRIBUTE) && !spot_is(access, NODE_SUBSCRIPT)) return false;
  const Spot *model = spot_child(access, 0);
  bool is_unwrapping = spot_is(access, NODE_ATTRIBUTE) && name_is(access->node->name, "module");
  Name text = spot_text(model);
  // Within an f-string the quotes might end it.
  if (!is_plain_place(model->node) || name_contains(text, "\n") ||
      spot_enclosing(access, NODE_FSTRING) || (is_unwrapping && spot_is_target(access)))
    return false;
  draft_replace(draft, is_unwrapping ? access : model,
                arena_printf(draft->arena, "getattr(%.*s, \"module\", %.*s)", NAME_ARG(text),
                             NAME_ARG(text)));
  // A call on the bare model runs on one device, and a store changes what the model computes.
  draft_doubt(draft, !is_unwrapping && (spot_called(access) || spot_is_target(access)));
  return true;
}

bool cure_wrapper(FixDraft *draft) {
  if (!unwrap_at(draft, draft->anchor)) return false;
  // The steps behind the anchor are the other reads of the same name.
  bool is_behind = false;
  array_each (step, &draft->finding->trace) {
    if (is_behind && !unwrap_at(draft, spot_around(draft->anchor->file, step->place.span)))
      return false;
    is_behind |= step->place.module == draft->finding->anchor.module &&
                 step->place.span.start == draft->finding->anchor.span.start &&
                 step->place.span.end == draft->finding->anchor.span.end;
  }
  return draft_title(draft, "Take the wrapper off where there is one");
}

// model.load_state_dict(checkpoint)  becomes  model.load_state_dict(checkpoint["model"])
bool cure_whole_checkpoint(FixDraft *draft) {
  const char *key = draft->finding->holder_attribute;
  if (!key || strpbrk(key, "\"\\\n") || !name_is(called_method(draft->anchor), "load_state_dict") ||
      draft->anchor->node->count < 2)
    return false;
  const Spot *state = spot_child(draft->anchor, 1);
  if (!is_plain_place(state->node) && !spot_is(state, NODE_CALL) && !spot_is(state, NODE_SUBSCRIPT))
    return false;
  Span end = {state->node->span.end, state->node->span.end};
  draft_edit(draft, state->file, end, arena_printf(draft->arena, "[\"%s\"]", key));
  // The file may have the weights of several models, and the call may get other files too.
  draft_doubt(draft, true);
  return draft_title(draft, "Pass the entry `[\"%s\"]`", key);
}
