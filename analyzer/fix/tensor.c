// Tensors that a running model makes: one that it keeps with its graph, and one on the wrong
// device.

#include "fix/consumers.h"
#include "fix/cures.h"
#include "fix/layout.h"

#define FACTORIES                                                                                  \
  "zeros ones empty full eye arange linspace logspace tensor as_tensor rand randn randint "        \
  "randperm tril_indices triu_indices hann_window hamming_window"
#define KEEPING_METHODS "append appendleft insert register_buffer"
#define GRADIENT_METHODS "backward grad retain_grad register_hook"

// A weight that is computed, a loss that is read and a tensor whose gradient is asked for are
// useless without their graph.
static bool plainly_needs_graph(const Spot *value) {
  const Spot *call = call_taking(value);
  const Spot *scope = scope_around(value);
  bool is_in_constructor = scope && name_is(variable_named_by(scope->node), "__init__");
  bool is_a_copy = call || name_is(called_method(value), "clone");
  if ((is_in_constructor && !is_a_copy) || spot_has_word(value, "Parameter") ||
      (call && !name_in_list(called_method(call), KEEPING_METHODS)))
    return true;
  const Spot *target = target_of(value);
  if (!spot_is(target, NODE_ATTRIBUTE)) return false;
  Uses consumers = consumers_of(value);
  array_each (each, &consumers.spots) {
    Name taken = attribute_taken_of(*each);
    if (name_in_list(taken, GRADIENT_METHODS) ||
        (name_contains(target->node->name, "loss") && !name_is(taken, "item")))
      return true;
  }
  return name_in_list(target->node->name, "weight bias");
}

bool cure_non_leaf(Draft *draft) {
  const Spot *value = held_value(draft);
  if (!value || plainly_needs_graph(choice_around(value))) return false;
  draft_doubt(draft, true);
  draft_call_method(draft, value, "detach");
  return draft_title(draft, "Store it with `.detach()`, which cuts any gradient through it");
}

static bool is_at_hand(const Spot *name, const Spot *call) {
  if (!spot_is(name, NODE_NAME) || method_of_self(name) || name->file != call->file) return false;
  const Spot *owner = scope_owning(name, name->node->name);
  const Spot *here = scope_owning(call, name->node->name);
  if (!owner || !here || owner->node != here->node) return false;
  Variable variable = scope_variable(owner, name->node->name);
  return is_bound_at(&variable, call);
}

// The `x` of `x.size(0)` or `x.shape` among the arguments, or NULL.
static const Spot *measured_tensor(const Spot *call) {
  Spots spots = spots_within(call);
  array_each (spot, &spots)
    if (name_in_list(attribute_taken_of(*spot), "size shape dtype") && is_at_hand(*spot, call))
      return *spot;
  return NULL;
}

// The `x` of `x + torch.ones(3)`, or NULL.
static const Spot *other_operand(const Spot *call, const Spot *use) {
  if (!spot_is(use, NODE_BINARY)) return NULL;
  for (uint32_t i = 0; i < 2; i++) {
    const Spot *operand = spot_child(use, i);
    if (!is_at_hand(operand, call)) continue;
    Variable variable = variable_at(operand, operand->node->name);
    bool is_unchanged = true;
    array_each (binding, &variable.bindings)
      is_unchanged &= spot_precedes(spot_statement(*binding), call) ||
                      spot_holds(spot_statement(*binding), use);
    if (is_unchanged) return operand;
  }
  return NULL;
}

static Name first_input(const Spot *call) {
  const Spot *method = spot_enclosing(call, NODE_FUNCTION);
  if (!method || !name_is(method->node->function->name, "forward")) return (Name){0};
  const FunctionSyntax *forward = method->node->function;
  const Parameter *input = forward->parameters.count > 1 ? &forward->parameters.items[1] : NULL;
  bool is_required = input && input->kind <= PARAMETER_PLAIN && !input->default_value;
  return is_required ? input->name : (Name){0};
}

static bool takes_device(const Spot *call) {
  Name callee = called_name_of(call);
  return name_is(name_parent(callee), "torch") && name_in_list(name_last_part(callee), FACTORIES) &&
         call->node->count > 1 && !call_keyword(call->node, "device") &&
         !call_keyword(call->node, "generator") && !call_keyword(call->node, "out") &&
         call->node->children[call->node->count - 1]->kind != NODE_DOUBLE_STARRED &&
         call->node->children[1]->span.end != call->node->span.end;
}

// After the last argument and its parentheses, before a closing comma or comment.
static uint32_t end_of_arguments(const Spot *call) {
  Span span = call->node->span;
  Tokens tokens = tokens_in(call->file, (Span){span.start, span.end - 1});
  uint32_t end = span.start;
  array_each (token, &tokens)
    if (token->kind != TOKEN_COMMA && token->kind != TOKEN_COMMENT && token->kind != TOKEN_NEWLINE)
      end = token->span.end;
  return end;
}

static void add_device(Draft *draft, const Spot *call, Name tensor) {
  uint32_t end = end_of_arguments(call);
  draft_edit(draft, call->file, (Span){end, end},
             arena_printf(draft->arena, ", device=%.*s.device", NAME_ARG(tensor)));
}

// New tensors that go into one call, as the ranges of a `meshgrid` do, must move together.
static void add_device_to_partners(Draft *draft, const Spot *consumer, Name tensor) {
  if (!name_starts_with(called_name_of(call_taking(consumer)), "torch.")) return;
  for (uint32_t i = 0; i < consumer->parent->node->count; i++) {
    const Spot *partner = spot_child(consumer->parent, i);
    if (sole_value_of(partner)) partner = sole_value_of(partner);
    if (!takes_device(partner) || !scope_owning(partner, tensor)) continue;
    Variable variable = variable_at(partner, tensor);
    if (is_bound_at(&variable, partner)) add_device(draft, partner, tensor);
  }
}

bool cure_default_device(Draft *draft) {
  const Spot *call = draft->origin;
  if (!takes_device(call)) return false;
  const Spot *met = other_operand(call, draft->use);
  const Spot *tensor = met ? met : measured_tensor(call);
  Name name = tensor ? tensor->node->name : first_input(call);
  if (!name.length) return false;
  const char *word = name_text(draft->arena, name);
  draft_doubt(draft, !met && !(tensor && draft->use && spot_has_word(draft->use, word)));
  Uses consumers = consumers_of(call);
  array_each (each, &consumers.spots) {
    draft_doubt(draft, spot_has_word(spot_statement(*each), "numpy np pack_padded_sequence"));
    add_device_to_partners(draft, *each, name);
  }
  add_device(draft, call, name);
  return draft_title(draft, "Make it on the device of `%s`", word);
}
