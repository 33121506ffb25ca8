// Tensors that a state dict lacks, or that safetensors refuses.

#include "fix/cures.h"
#include "fix/family.h"
#include "fix/layout.h"

// The `nn.Parameter(...)` that a chain of methods and arithmetic starts with, or NULL.
static const Spot *leading_parameter(const Spot *value) {
  for (const Spot *spot = value; spot_span(spot).start == spot_span(value).start;
       spot = spot_child(spot, 0)) {
    if (spot_is(spot, NODE_CALL) && name_in_list(called_name_of(spot), PARAMETER_CLASSES))
      return spot == value ? NULL : spot;
    // Whoever detaches it does not want it trained.
    if (spot_is(spot, NODE_ATTRIBUTE) && name_is(spot->node->name, "detach")) return NULL;
    if (!spot_is(spot, NODE_CALL) && !spot_is(spot, NODE_ATTRIBUTE) && !spot_is(spot, NODE_BINARY))
      return NULL;
  }
  return NULL;
}

// A name that holds a parameter refuses any other tensor.
static bool takes_plain_tensors(const Spot *value) {
  const Spot *target = spot_is(value->parent, NODE_ASSIGN) ? spot_child(value->parent, 1) : NULL;
  const Spot *class = target ? class_of_attribute(target) : NULL;
  if (!class) return false;
  AttributeUses uses = own_attribute_uses(class, target->node->name);
  array_each (store, &uses.stores) {
    if (!spot_is((*store)->parent, NODE_ASSIGN)) return true;
    const Spot *stored = spot_child((*store)->parent, 0);
    bool is_parameter =
        spot_is(stored, NODE_CALL) && name_in_list(called_name_of(stored), PARAMETER_CLASSES);
    bool is_cured_alike =
        stored && leading_parameter(stored) &&
        spot_enclosing(stored, NODE_FUNCTION)->node == spot_enclosing(value, NODE_FUNCTION)->node;
    if (!is_parameter && !is_cured_alike && !spot_is(stored, NODE_NONE)) return true;
  }
  return false;
}

// nn.Parameter(DATA).to(device) becomes nn.Parameter(DATA.to(device))
bool cure_demoted(FixDraft *draft) {
  const Spot *value = draft->anchor;
  const Spot *call =
      value && (draft->finding->breaks & OPERATION_RESTORE) ? leading_parameter(value) : NULL;
  if (!call || call->node->count < 2 || has_starred_argument(call->node) ||
      takes_plain_tensors(value))
    return false;
  const Spot *data = spot_child(call, 1);
  if (spot_is(data, NODE_KEYWORD)) data = spot_child(data, 0);
  Span tail = {call->node->span.end, value->node->span.end};
  const char *moved = text_in(call->file, tail);
  if (strchr(moved, '#')) return false;
  bool is_primary = spot_is(data, NODE_CALL) || spot_is(data, NODE_NAME) ||
                    spot_is(data, NODE_ATTRIBUTE) || spot_is(data, NODE_SUBSCRIPT);
  draft_replace(draft, data,
                arena_printf(draft->arena, is_primary ? "%.*s%s" : "(%.*s)%s",
                             NAME_ARG(spot_text(data)), moved));
  draft_edit(draft, call->file, tail, "");
  draft_doubt(draft, true);
  return draft_title(draft, "Compute it inside `Parameter(...)`, so that it is trained and saved");
}

// A copy no longer follows the tensor that it was a view of, which only the save itself cannot see.
bool cure_strided(FixDraft *draft) {
  const Spot *view = draft->origin;
  const char *check = draft->finding->pattern->check;
  if (!view || !check || strcmp(check, "strided") != 0) return false;
  draft_doubt(draft,
              !draft->use || draft->use->file != view->file || !spot_holds(draft->use, view));
  draft_call_method(draft, view, "contiguous");
  return draft_title(draft, "Make it contiguous");
}
