// What goes into a checkpoint or a snapshot. A value is made plain where it is put into its
// container, so that other uses of it stay as they are; whoever reads that key may notice.

#include "fix/cures.h"
#include "fix/layout.h"

#define NUMPY_REDUCTIONS "numpy.mean numpy.median numpy.std numpy.var"

// `model.load_state_dict(snapshot)` did nothing while the snapshot followed that model. Any other
// reader may mean to see the weights as they are now.
static bool only_restores(Trail *trail, const Spot *use, Nesting nesting) {
  const Spot *call = call_taking(use);
  if (nesting || !name_is(called_method(call), "load_state_dict"))
    return !nesting && is_only_tested(use);
  const Spot *taken = trail->context;
  return name_equals(spot_text(spot_child(spot_child(call, 0), 0)),
                     spot_text(spot_child(spot_child(taken, 0), 0)));
}

bool cure_snapshot(FixDraft *draft) {
  const Spot *call = draft->origin;
  if (!called_method(call).length || call_keyword(call->node, "destination")) return false;
  draft_doubt(draft, call->node->count > 1 || !has_only_uses(call, only_restores, (void *)call));
  draft_wrap(draft, call, draft_spell(draft, call, "copy.deepcopy"));
  return draft_title(draft, "Keep a deep copy of the state dict");
}

// The key that the value is put under, or an empty name.
static Name key_of(const Spot *value) {
  const Spot *target = target_of(value);
  const Spot *key = spot_is(target, NODE_SUBSCRIPT) ? spot_child(target, 1) : NULL;
  if (spot_is_child(value, NODE_PAIR, 1)) key = spot_child(value->parent, 0);
  if (spot_is(value->parent, NODE_KEYWORD)) return value->parent->node->name;
  return spot_is(key, NODE_STRING) ? key->node->name : (Name){0};
}

static bool is_saved(Trail *trail, const Spot *use, Nesting nesting) {
  (void)trail, (void)nesting;
  return name_in_list(called_name_of(call_taking(use)), "torch.save pickle.dump");
}

// `checkpoint["epoch"]`, `checkpoint.get("epoch")`, `"epoch" in checkpoint`
static bool picks_by_key(Trail *trail, const Spot *use, Nesting nesting) {
  (void)trail;
  const Spot *parent = use->parent;
  if (name_in_list(attribute_taken_of(use), "get pop") && spot_called(parent))
    parent = parent->parent;
  return !nesting && (is_only_tested(use) || spot_is_child(use, NODE_COMPARE, 1) ||
                      (!spot_is(parent, NODE_BINARY) && !call_taking(use) &&
                       spot_is(spot_child(parent, 1), NODE_STRING)));
}

// Whether a load that works today takes the checkpoint as a whole, and so sees each value.
static bool is_loaded_whole(Round *round) {
  Spots mentions = project_mentions(round, "load");
  array_each (mention, &mentions) {
    const Spot *call = spot_called(*mention);
    if (!name_is(called_name_of(call), "torch.load")) continue;
    const Node *weights_only = call_keyword(call->node, "weights_only");
    if (weights_only && weights_only->kind != NODE_TRUE && !has_only_uses(call, picks_by_key, NULL))
      return true;
  }
  return false;
}

// Whether the value is only saved, and what the project does with it after loading is harmless.
static bool is_only_checkpointed(const Spot *value, UseTest *is_harmless) {
  Name key = key_of(value);
  if (!key.length) return false;
  Uses readers = readers_of_key(value->file->round, key);
  array_each (reader, &readers.spots)
    if (!has_only_uses(*reader, is_harmless, NULL)) return false;
  return !readers.is_partial && has_only_uses(value, is_saved, NULL) &&
         !is_loaded_whole(value->file->round);
}

static bool is_restored(Trail *trail, const Spot *use, Nesting nesting) {
  (void)trail;
  return !nesting && name_is(called_method(call_taking(use)), "load_state_dict");
}

bool cure_uncalled_method(FixDraft *draft) {
  const Spot *method = draft->origin;
  if (!spot_is(method, NODE_ATTRIBUTE) || !name_is(method->node->name, "state_dict")) return false;
  Trail trail = {is_saved};
  trail_add(&trail, method, 0);
  bool is_only_saved = trail_is_clear(&trail);
  array_each (use, &trail.uses)
    if (spot_called(*use)) return false;
  draft_doubt(draft, key_of(method).length
                         ? !is_only_checkpointed(method, is_restored)
                         : !is_only_saved || is_loaded_whole(method->file->round));
  draft_replace(draft, method, arena_printf(draft->arena, "%.*s()", NAME_ARG(spot_text(method))));
  return draft_title(draft, "Call `state_dict()`");
}

static bool is_number(const Spot *value) {
  if (spot_is(value, NODE_UNARY)) value = spot_child(value, 0);
  return spot_is(value, NODE_INTEGER) || spot_is(value, NODE_FLOAT) ||
         name_in_list(called_name_of(value), "float int len");
}

// `float` also takes the plain number that a best score starts as, which `tolist` does not.
static const char *conversion_for(const FixDraft *draft) {
  const Spot *origin = draft->origin;
  bool is_float =
      name_in_list(called_name_of(origin), NUMPY_REDUCTIONS) && origin->node->count == 2;
  return is_float ? "float" : draft->finding->pattern->conversion;
}

// `best + 1`, `loss < best`: a float does these as NumPy's does.
static bool takes_any_number(Trail *trail, const Spot *use, Nesting nesting) {
  if (spot_is(use->parent, NODE_BINARY)) trail_add(trail, use->parent, 0);
  return !nesting &&
         (spot_is(use->parent, NODE_COMPARE) || spot_is(use->parent, NODE_FORMATTED) ||
          (spot_is(use->parent, NODE_BINARY) && use->parent->node->op <= OP_MULTIPLY) ||
          is_only_tested(use) || name_in_list(called_name_of(call_taking(use)), "float print"));
}

static bool is_unread(Trail *trail, const Spot *use, Nesting nesting) {
  (void)trail;
  return !nesting && is_only_tested(use);
}

// `.tolist()` copies an array, which must not change before it is saved.
static bool may_change_before_saving(const Spot *value) {
  if (!spot_is(value, NODE_NAME) && !spot_is(value, NODE_ATTRIBUTE)) return false;
  for (const Spot *outer = value; outer->parent; outer = outer->parent)
    if (is_saved(NULL, outer, 0)) return false;
  return true;
}

bool cure_refused_value(FixDraft *draft) {
  const char *conversion = conversion_for(draft);
  const Spot *value = held_value(draft);
  // An attribute is not there for the checkpoint alone.
  if (!conversion || !value || spot_is(target_of(choice_around(value)), NODE_ATTRIBUTE))
    return false;
  bool is_method = *conversion == '.';
  bool is_float = strcmp(conversion, "float") == 0;
  if (!is_method && !is_built_in_at(value, conversion)) return false;
  Spots sources = sources_of(value);
  array_each (source, &sources) {
    bool is_origin = spot_holds(*source, draft->origin);
    if (is_float && is_number(*source)) continue;
    // The conversion would refuse or spoil it.
    if (is_literal(*source) || is_number(*source)) return false;
    draft_doubt(draft, !is_origin && (sources.count > 1 || !spot_is(*source, NODE_BINARY)));
  }
  draft_doubt(draft, (is_method && may_change_before_saving(value)) ||
                         !is_only_checkpointed(choice_around(value),
                                               is_float ? takes_any_number : is_unread));
  if (is_method) {
    draft_call_method(draft, value, conversion + 1);
    return draft_title(draft, "Save the plain value, with `%s()`", conversion);
  }
  draft_wrap(draft, value, conversion);
  return draft_title(draft, "Save the plain value, with `%s(...)`", conversion);
}
