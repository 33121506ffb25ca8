// A moved function has another name and is one object for all models. If it captured anything, it
// is no plain function either. These are the uses that cannot tell.

#include "fix/function_uses.h"

#include "fix/holder.h"
#include "fix/signature.h"

// These only call it, or keep it to call it.
#define CALLERS                                                                                    \
  "callable map filter sorted min max collections.defaultdict torch.vmap torch.func.vmap "         \
  "torch.utils.checkpoint.checkpoint torch.utils.data.DataLoader torchvision.transforms.Lambda "   \
  "torchvision.transforms.Compose"
// These tell a function from a partial or a method, but not from another function.
#define KIND_TESTS                                                                                 \
  "isinstance inspect.isfunction inspect.ismethod inspect.signature "                              \
  "torch.optim.lr_scheduler.LambdaLR torch.optim.lr_scheduler.MultiplicativeLR"

static bool is_immutable(const Spot *source) {
  if (spot_is(source, NODE_BINARY) || spot_is(source, NODE_UNARY) || spot_is(source, NODE_TUPLE)) {
    for (uint32_t i = 0; i < source->node->count; i++) {
      const Spot *part = spot_child(source, i);
      if (!is_immutable(part) && !all_sources(part, is_constant)) return false;
    }
    return true;
  }
  return is_constant(source) || name_in_list(called_name_of(source), "int float bool str len");
}

static bool is_harmless_use(Trail *trail, const Spot *use, Nesting nesting) {
  bool stays_function = *(const bool *)trail->context;
  const Spot *call = call_taking(use);
  Name callee = library_callee_of(call);
  if (name_in_list(callee, CALLERS)) return !nesting || name_ends_with(callee, ".Compose");
  if (name_in_list(callee, KIND_TESTS))
    return stays_function ||
           name_is(imported_name_of(spot_child(call, 2) ? spot_child(call, 2) : call),
                   "torch.nn.Module");
  if (nesting) return false;
  if (registers_hook(call)) trail_add_object(trail->holders, spot_child(spot_child(call, 0), 0), 0);
  // `try: f(x, gain=2)` may count on a TypeError, which a new parameter takes away.
  if (spot_called(use))
    return stays_function || !spot_enclosing(use, NODE_TRY) ||
           !spot_names(spot_enclosing(use, NODE_TRY), "TypeError Exception");
  return registers_hook(call) || name_is(called_method(call), "apply") || is_only_tested(use);
}

// A copy used to share what the function captured, and will have its own.
static bool captures_state(const Spot *function) {
  Spots spots = spots_within(function);
  array_each (spot, &spots) {
    const Spot *owner = spot_is(*spot, NODE_NAME) ? scope_owning(*spot, (*spot)->node->name) : NULL;
    if (owner && !spot_holds(function, owner) && !all_sources(*spot, is_immutable)) return true;
  }
  return false;
}

bool can_hide_move(const Spot *function, const Closure *closure, Spots *uses) {
  bool stays_function = !closure->captured.count && !has_moving_default(function);
  unsigned changes = captures_state(function) ? CHANGES_COPIES : 0;
  Trail trail = {is_harmless_use, &stays_function, holder_trail(arena_of(function), changes)};
  (spot_is(function, NODE_LAMBDA) ? trail_add : trail_add_store)(&trail, function, 0);
  bool is_clear = trail_is_clear(&trail);
  *uses = trail.uses;
  return is_clear;
}
