// `self.skip = lambda x: x` becomes `nn.Identity()`. That is a child of the model, takes one
// positional argument, and can be replaced only by another layer. Where any of this could show,
// the lambda is left to function.c, which changes nothing but its name.

#include "fix/cures.h"
#include "fix/holder.h"
#include "fix/layout.h"
#include "fix/naming.h"

// These are called for every layer.
#define GLOBAL_HOOKS                                                                               \
  "register_module_forward_hook register_module_forward_pre_hook "                                 \
  "register_module_full_backward_hook register_module_module_registration_hook"

static bool is_harmless_read(Trail *trail, const Spot *read, Nesting nesting) {
  (void)trail;
  if (nesting) return false;
  const Spot *call = spot_called(read);
  if (call)
    return call->node->count == 2 && call->node->children[1]->kind != NODE_KEYWORD &&
           !has_starred_argument(call->node);
  return is_only_tested(read);
}

static bool is_harmless_store(const Spot *store, const Spot *target) {
  return store->node == target->node || are_exclusive(store, target) ||
         runs_before(store, target) || makes_layer(value_of(store));
}

static bool can_be_child(const Spot *target) {
  const Family *family = family_of(class_of_attribute(target));
  if (!family->is_model || family->has_unknown_base || !follows_base_init(target) ||
      project_mentions(target->file->round, GLOBAL_HOOKS).count)
    return false;
  AttributeUses uses = attribute_uses(target, REACH_ANY);
  array_each (use, &uses.outside)
    if (spot_is_target(*use)) return false;
  array_each (store, &uses.stores)
    if (!is_harmless_store(*store, target)) return false;
  return !uses.is_partial && !uses.is_in_class;
}

bool cure_identity(FixDraft *draft) {
  const Spot *lambda = draft->origin;
  if (!is_identity(lambda)) return false;
  const Spot *target = target_of(choice_around(lambda));
  if (!class_of_attribute(target) || !can_be_child(target) ||
      !has_only_harmless_uses(lambda, is_harmless_read, CHANGES_CHILDREN))
    return false;
  const char *identity = draft_spell(draft, lambda, "torch.nn.Identity");
  draft_edit(draft, lambda->file, span_with_parentheses(lambda),
             arena_printf(draft->arena, "%s()", identity));
  return draft_title(draft, "Replace the lambda by `nn.Identity()`");
}
