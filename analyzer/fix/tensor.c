// Tensors that a running model makes: one that it keeps with its graph, and one on the wrong
// device.

#include "fix/cures.h"
#include "fix/layout.h"

#define FACTORIES                                                                                  \
  "zeros ones empty full eye arange linspace logspace tensor as_tensor rand randn randint "        \
  "randperm tril_indices triu_indices hann_window hamming_window"
#define KEEPING_METHODS "append appendleft insert register_buffer"
// What these give has no graph.
#define GRAPHLESS                                                                                  \
  "item tolist numpy detach data shape size dim ndim numel dtype device argmax argmin"
#define GRADIENT_USES "backward grad grad_fn retain_grad register_hook requires_grad"
#define TUPLE_LAYERS "LSTM GRU RNN LSTMCell MultiheadAttention AdaptiveLogSoftmaxWithLoss"
#define TUPLE_METHODS "chunk split unbind topk sort svd qr eig eigh var_mean std_mean meshgrid"
#define CPU_USES                                                                                   \
  "numpy cpu pin_memory share_memory_ is_cuda data_ptr untyped_storage pack_padded_sequence"

// `tensor * 2`, `tensor[0]`, `tensor.sum()` or `torch.cat([tensor])`; else NULL.
static const Spot *computed_from(const Spot *use) {
  const Spot *parent = use->parent;
  if (spot_is(parent, NODE_ATTRIBUTE)) return spot_called(parent) ? parent->parent : parent;
  if (name_starts_with(called_name_of(call_taking(use)), "torch.")) return call_taking(use);
  bool is_operand = spot_is(parent, NODE_BINARY) || spot_is(parent, NODE_UNARY) ||
                    spot_is(parent, NODE_SUBSCRIPT) || spot_is(parent, NODE_AUGMENTED);
  return is_operand ? parent : NULL;
}

bool works_on_any_device(Trail *trail, const Spot *use, Nesting nesting) {
  (void)trail, (void)nesting;
  const Spot *last = use;
  for (const Spot *next; (next = computed_from(last)); last = next) {
    Name taken = attribute_taken_of(last);
    if (name_in_list(taken, CPU_USES) ||
        name_in_list(name_last_part(called_name_of(next)), CPU_USES))
      return false;
    if (name_in_list(taken, GRAPHLESS)) return true;
  }
  const Spot *call = call_taking(last);
  Name callee = library_callee_of(call);
  if (callee.length) return name_in_list(callee, "len int float bool isinstance");
  return last != use || call || is_only_tested(use) || spot_is(use->parent, NODE_COMPARE) ||
         spot_is(use->parent, NODE_RETURN);
}

// Whether the use of a stored tensor, and all that is computed from it, does without its graph.
static bool needs_no_graph(Trail *trail, const Spot *use, Nesting nesting) {
  Name taken = attribute_taken_of(use);
  const Spot *call = call_taking(use);
  Name callee = library_callee_of(call);
  if (name_in_list(taken, GRADIENT_USES) || name_starts_with(callee, "torch.autograd."))
    return false;
  if (name_in_list(taken, GRAPHLESS) || is_only_tested(use) || spot_is(use->parent, NODE_COMPARE) ||
      spot_is(use->parent, NODE_FSTRING) || spot_is(use->parent, NODE_FORMATTED) ||
      name_in_list(callee, "print len int float bool str repr isinstance torch.save"))
    return true;
  const Spot *next = name_in_list(callee, "sum abs min max") ? call : computed_from(use);
  if (!next) return false;
  trail_add(trail, next, nesting && spot_is(next, NODE_ATTRIBUTE) ? nesting : 0);
  // `return loss + self.penalty` is for a caller to train on.
  const Spot *statement = spot_statement(next);
  return !spot_is(statement, NODE_RETURN) || spot_names(statement, GRAPHLESS);
}

static bool is_weight(const Spot *target) {
  return spot_is(target, NODE_ATTRIBUTE) && name_in_list(target->node->name, "weight bias");
}

// A weight that is computed is useless without its graph, and so is what the code goes on to use.
static bool plainly_needs_graph(const Spot *value) {
  const Spot *call = call_taking(value);
  const Spot *scope = scope_around(value);
  bool is_in_constructor = scope && name_is(variable_named_by(scope->node), "__init__");
  bool is_a_copy = call || name_is(called_method(value), "clone");
  if ((is_in_constructor && !is_a_copy) || spot_names(value, "Parameter") ||
      is_weight(target_of(value)) || (call && !name_in_list(called_method(call), KEEPING_METHODS)))
    return true;
  // `register_buffer` in a constructor makes a constant of it.
  if (name_is(called_method(call), "register_buffer")) return !is_in_constructor;
  return !has_only_uses(value, needs_no_graph, NULL);
}

// Whether the call of the layer that this makes surely gives one tensor.
static bool gives_tensor(const Spot *layer) {
  Name name = called_name_of(layer);
  if (name_in_list(name, "torch.nn.Sequential torch.nn.ModuleList"))
    return !spot_names(layer, TUPLE_LAYERS);
  if (name_starts_with(name, "torch.nn."))
    return !name_in_list(name_last_part(name), TUPLE_LAYERS) &&
           !call_keyword(layer->node, "return_indices");
  Callees callees = callees_of(layer);
  array_each (callee, &callees.found) {
    Spots results = returned_values(callee->function);
    array_each (result, &results)
      if (any_source(*result, is_literal) ||
          (spot_is(*result, NODE_CALL) && spot_names(spot_top(*result), TUPLE_LAYERS)))
        return false;
  }
  return !callees.has_others;
}

// `def hook(layer, inputs, output)`: the inputs are a tuple, and the output is what the layer
// gives.
static bool may_be_hook_tuple(const Spot *name) {
  const Spot *hook = scope_owning(name, name->node->name);
  const Parameter *parameter = variable_at(name, name->node->name).parameter;
  if (!parameter || !spot_is(hook, NODE_FUNCTION)) return false;
  Spots mentions = mentions_of(hook).spots;
  // A factory's `return hook` is registered where the factory is called.
  if (mentions.count == 1 && spot_is(mentions.items[0]->parent, NODE_RETURN))
    mentions = mentions_of(scope_around(mentions.items[0])).spots;
  array_each (mention, &mentions) {
    const Spot *call = *mention;
    while (call && !registers_hook(call)) call = call->parent;
    if (!call) continue;
    const Spot *layer = spot_child(spot_child(call, 0), 0);
    while (spot_is(layer, NODE_SUBSCRIPT)) layer = spot_child(layer, 0);
    if (!name_is(called_method(call), "register_forward_hook") ||
        parameter != &array_last(&hook->node->function->parameters) ||
        !all_sources(layer, gives_tensor))
      return true;
  }
  return false;
}

static bool makes_tuple_layer(const Spot *layer) {
  return makes_layer(layer) && !gives_tensor(layer);
}

static bool may_be_no_tensor(const Spot *source) {
  if (spot_is(source, NODE_NAME)) return may_be_hook_tuple(source);
  if (!spot_is(source, NODE_CALL)) return is_literal(source);
  Name method = called_method(source);
  bool reduces_along = name_in_list(method, "max min median mode") && source->node->count > 1;
  return reduces_along || name_in_list(method, TUPLE_METHODS) ||
         name_in_list(called_name_of(source), "tuple list dict") ||
         spot_is(definition_of(spot_child(source, 0)), NODE_CLASS) ||
         any_source(spot_child(source, 0), makes_tuple_layer);
}

bool cure_non_leaf(FixDraft *draft) {
  const Spot *value = held_value(draft);
  if (!value || plainly_needs_graph(choice_around(value)) || any_source(value, may_be_no_tensor))
    return false;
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

static void add_device(FixDraft *draft, const Spot *call, Name tensor) {
  uint32_t end = end_of_arguments(call);
  draft_edit(draft, call->file, (Span){end, end},
             arena_printf(draft->arena, ", device=%.*s.device", NAME_ARG(tensor)));
}

// New tensors that go into one call, as the ranges of a `meshgrid` do, must move together.
static void add_device_to_partners(FixDraft *draft, const Spot *consumer, Name tensor) {
  if (!name_starts_with(called_name_of(call_taking(consumer)), "torch.")) return;
  for (uint32_t i = 0; i < consumer->parent->node->count; i++) {
    const Spot *partner = spot_child(consumer->parent, i);
    if (sole_value_of(partner)) partner = sole_value_of(partner);
    if (!takes_device(partner) || !scope_owning(partner, tensor)) continue;
    Variable variable = variable_at(partner, tensor);
    if (is_bound_at(&variable, partner)) add_device(draft, partner, tensor);
  }
}

static bool is_read_in(const Spot *spot, Name name) {
  Spots reads = spot ? variable_at(spot, name).reads : (Spots){0};
  array_each (read, &reads)
    if (spot_holds(spot, *read)) return true;
  return false;
}

bool cure_default_device(FixDraft *draft) {
  const Spot *call = draft->origin;
  if (!takes_device(call)) return false;
  const Spot *met = other_operand(call, draft->use);
  const Spot *tensor = met ? met : measured_tensor(call);
  Name name = tensor ? tensor->node->name : first_input(call);
  if (!name.length) return false;
  if (tensor && any_source(tensor, is_literal)) return false;
  Trail trail = {works_on_any_device};
  trail_add(&trail, call, 0);
  draft_doubt(draft, !trail_is_clear(&trail) || !(met || (tensor && is_read_in(draft->use, name))));
  const Spot *value = call;
  Spots uses = spot_is(target_of(call), NODE_NAME)
                   ? variable_at(call, target_of(call)->node->name).reads
                   : (Spots){&value, 1};
  array_each (use, &uses) add_device_to_partners(draft, *use, name);
  add_device(draft, call, name);
  return draft_title(draft, "Make it on the device of `%.*s`", NAME_ARG(name));
}
