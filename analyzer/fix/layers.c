// A plain list or dict of layers becomes one of PyTorch's. The state dict gains their weights, so
// old checkpoints no longer load strictly, and the fix is never safe.

#include "fix/cures.h"
#include "fix/layout.h"
#include "fix/statements.h"

typedef struct {
  uint32_t layers, parameters, others;
} Census;

bool makes_layer(const Spot *value) {
  if (!spot_is(value, NODE_CALL)) return false;
  Name callee = called_name_of(value);
  if (name_is(name_parent(callee), "torch.nn"))
    return !name_in_list(name_last_part(callee), "Parameter Buffer");
  const Spot *class = definition_of(spot_child(value, 0));
  return spot_is(class, NODE_CLASS) && family_of(class)->is_model;
}

static void count_item(Census *census, const Spot *item) {
  if (spot_is(item, NODE_PAIR)) {
    const Node *key = item->node->children[0];
    census->others += key->kind == NODE_INTEGER;
    item = spot_child(item, 1);
  }
  if (sole_value_of(item)) item = sole_value_of(item);
  if (name_in_list(called_name_of(item), PARAMETER_CLASSES))
    census->parameters++;
  else if (makes_layer(item))
    census->layers++;
  else
    census->others++;
}

static Census census_of(const Spot *container, const Spot *target) {
  Census census = {0};
  uint32_t count = spot_is(container, NODE_COMPREHENSION) ? 1 : container->node->count;
  for (uint32_t i = 0; i < count; i++) count_item(&census, spot_child(container, i));
  AttributeUses uses = attribute_uses(target, REACH_ASSIGN);
  census.others += uses.stores.count != 1 || uses.is_in_class;
  array_each (read, &uses.reads) {
    const Spot *parent = (*read)->parent;
    if (name_is(attribute_taken_of(*read), "append") && spot_called(parent))
      count_item(&census, spot_child(parent->parent, 1));
    else if (spot_is_child(*read, NODE_SUBSCRIPT, 0) && spot_is_target(parent))
      count_item(&census, value_of(parent));
  }
  return census;
}

bool cure_plain_container(FixDraft *draft) {
  const Spot *container = draft->anchor;
  const Spot *target = target_of(container);
  Operator made = spot_is(container, NODE_COMPREHENSION) ? container->node->op : OP_NONE;
  bool is_list = spot_is(container, NODE_LIST) || made == OP_MAKE_LIST;
  bool is_dict = spot_is(container, NODE_DICT) || made == OP_MAKE_DICT;
  if (!(is_list || is_dict) || !class_of_attribute(target) || !follows_base_init(target))
    return false;
  Census census = census_of(container, target);
  if (census.others || !census.layers == !census.parameters) return false;
  const char *name =
      arena_printf(draft->arena, "torch.nn.%s%s", census.layers ? "Module" : "Parameter",
                   is_list ? "List" : "Dict");
  const char *spelling = draft_spell(draft, container, name);
  if (name_is(spot_text(container), is_list ? "[]" : "{}"))
    draft_replace(draft, container, arena_printf(draft->arena, "%s()", spelling));
  else
    draft_wrap(draft, container, spelling);
  draft_doubt(draft, true);
  return draft_title(draft, "Use `%s`, which adds these weights to the state dict",
                     name + strlen("torch."));
}
