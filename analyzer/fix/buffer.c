// `self.mask = tensor` becomes a buffer that is not persistent, so that `.to()` moves it and
// checkpoints stay as they are. A buffer is also cast with the model, is made equal across
// distributed workers, takes only tensors and None, and cannot replace another attribute.

#include "fix/cures.h"
#include "fix/holder.h"
#include "fix/layout.h"

enum { MAX_DERIVATIONS = 12, LINE_WIDTH = 88 };

// Such a tensor was meant to be trained, and has another cure.
#define WEIGHT_WORDS "Parameter requires_grad requires_grad_ weight bias"
// It is on the CPU on purpose, or differs between workers.
#define DELIBERATE_WORDS "cpu pin_memory rand randn randint randperm rand_like randn_like"
#define EXACT_TYPES "long bool int64 int32 uint8 LongTensor BoolTensor"
#define MOVING_METHODS "to cuda type_as"
#define LEAVING_METHODS "item tolist numpy size dim numel"

static bool is_surely_tensor(const Spot *value, int depth) {
  if (!value || !depth--) return false;
  switch (value->node->kind) {
  case NODE_NAME: return is_surely_tensor(sole_value_of(value), depth);
  case NODE_UNARY:
  case NODE_SUBSCRIPT: return is_surely_tensor(spot_child(value, 0), depth);
  case NODE_BINARY:
  case NODE_COMPARE:
    return is_surely_tensor(spot_child(value, 0), depth) ||
           is_surely_tensor(spot_child(value, 1), depth);
  case NODE_CALL:
    if (name_starts_with(called_name_of(value), "torch.")) return true;
    return called_method(value).length && !name_in_list(called_method(value), LEAVING_METHODS) &&
           is_surely_tensor(spot_child(spot_child(value, 0), 0), depth);
  default: return false;
  }
}

// Looks through the local variables that the value is made from as well.
static bool is_made_with(const Spot *value, const char *words, int depth) {
  if (!value || !depth) return false;
  if (spot_names(value, words)) return true;
  Spots spots = spots_within(value);
  array_each (spot, &spots)
    if (is_made_with(sole_value_of(*spot), words, depth / 4)) return true;
  return false;
}

// Casts of the model leave integers and booleans alone.
static bool has_exact_type(const Spot *value) {
  if (!spot_is(value, NODE_CALL)) return false;
  const Node *dtype = call_keyword(value->node, "dtype");
  const Node *last = dtype ? dtype : value->node->children[0];
  return last->kind == NODE_ATTRIBUTE && name_in_list(last->name, EXACT_TYPES);
}

static bool is_refused_by_buffer(const Spot *value) {
  return is_literal(value) && !spot_is(value, NODE_NONE);
}

// Returns false if the buffer would surely raise.
static bool weigh_stores(FixDraft *draft, const Spot *target, const AttributeUses *uses) {
  array_each (store, &uses->stores) {
    if ((*store)->node == target->node || are_exclusive(*store, target)) continue;
    const Spot *scope = scope_around(*store);
    bool may_be_earlier = scope->node == scope_around(target)->node
                              ? !runs_before(target, *store)
                              : name_is(variable_named_by(scope->node), "__init__");
    if (may_be_earlier || is_refused_by_buffer(value_of(*store))) return false;
    draft_doubt(draft, true);
  }
  draft_doubt(draft, uses->is_partial || uses->outside.count);
  return !uses->is_in_class;
}

// With no failure in sight, the tensor may be wanted on the CPU, unless each read moves it.
static void weigh_reads(FixDraft *draft, const AttributeUses *uses) {
  array_each (read, &uses->reads) {
    Name method = spot_is_child(*read, NODE_ATTRIBUTE, 0) ? (*read)->parent->node->name : (Name){0};
    draft_doubt(draft, !draft->use && !name_in_list(method, MOVING_METHODS));
  }
}

// On the call's line if they fit, else on a line of their own, else on one each.
static const char *registration_arguments(const Spot *target, Span value, bool is_saved) {
  File *file = target->file;
  Arena *arena = arena_of(target);
  const char *outer = indentation_at(file, target->node->span.start);
  const char *inner = arena_printf(arena, "%s%s", outer, indentation_step(file));
  const char *name = quoted(file, target->node->name);
  const char *text = arena_printf(arena, "%s, %s%s", name, text_in(file, value),
                                  is_saved ? "" : ", persistent=False");
  size_t width = strchr(text, '\n') ? LINE_WIDTH : strlen(text);
  if (strlen(outer) + strlen("self.register_buffer()") + width <= LINE_WIDTH) return text;
  if (strlen(inner) + width <= LINE_WIDTH)
    return arena_printf(arena, "\n%s%s\n%s", inner, text, outer);
  const char *last = is_saved ? "" : arena_printf(arena, "%spersistent=False,\n", inner);
  return arena_printf(arena, "\n%s%s,\n%s%s,\n%s%s", inner, name, inner,
                      reindented(file, value, outer, inner), last, outer);
}

static void write_registration(FixDraft *draft, const Spot *target) {
  File *file = target->file;
  Span statement = target->parent->node->span;
  Tokens head = tokens_in(file, (Span){target->node->span.end, value_of(target)->node->span.start});
  uint32_t start = statement.start;
  array_each (token, &head)
    if (token->kind == TOKEN_ASSIGN) start = token->span.end;
  start += (uint32_t)strspn(file->text + start, " ");
  const char *arguments = registration_arguments(target, (Span){start, statement.end},
                                                 draft->finding->breaks & OPERATION_RESTORE);
  draft_edit(draft, file, statement,
             arena_printf(draft->arena, "%.*s.register_buffer(%s)",
                          NAME_ARG(spot_text(spot_child(target, 0))), arguments));
}

// A tensor that a later call caches is registered where `__init__` sets it to None.
static const Spot *first_store(const FixDraft *draft, const Spot *target,
                               const AttributeUses *uses) {
  if (follows_base_init(target)) return target;
  array_each (store, &uses->stores)
    if (draft->use && follows_base_init(*store) && spot_is(value_of(*store), NODE_NONE) &&
        (*store)->file == target->file)
      return *store;
  return NULL;
}

bool cure_plain_tensor(FixDraft *draft) {
  const Spot *value = draft->anchor;
  const Spot *target = target_of(value);
  const Spot *class = class_of_attribute(target);
  if (!class || is_mangled(target->node->name) ||
      is_made_with(value, WEIGHT_WORDS, MAX_DERIVATIONS))
    return false;
  AttributeUses uses = attribute_uses(target, REACH_ASSIGN);
  target = first_store(draft, target, &uses);
  if (!target || target->parent->node->count != 2 || !spot_is(target->parent->parent, NODE_BLOCK) ||
      !weigh_stores(draft, target, &uses))
    return false;
  weigh_reads(draft, &uses);
  draft_doubt(draft, !is_surely_tensor(value, MAX_DERIVATIONS) ||
                         is_made_with(value, DELIBERATE_WORDS, MAX_DERIVATIONS));
  unsigned changes = CHANGES_BUFFERS | (has_exact_type(value) ? 0 : CHANGES_CASTS);
  draft_doubt(draft,
              !draft->fix.is_safe || !has_only_harmless_uses(value, works_on_any_device, changes));
  write_registration(draft, target);
  // Values that would be lost need a key, which older checkpoints lack.
  if (draft->finding->breaks & OPERATION_RESTORE) {
    draft_doubt(draft, true);
    return is_surely_tensor(value, MAX_DERIVATIONS) &&
           draft_title(draft, "Register `%.*s` as a buffer, which adds it to the state dict",
                       NAME_ARG(target->node->name));
  }
  return draft_title(draft, "Register `%.*s` as a buffer that is not persistent",
                     NAME_ARG(target->node->name));
}
