// torch.distributions, whose objects keep their arguments.

#include "flow/library/behaviours.h"
#include "flow/torch/tensor.h"

// Such a distribution keeps a normalized or broadcast form of its arguments.
static const Value *keeps_derived(Evaluator *ev, const Call *call) {
  const Value *distribution = makes_object(ev, call);
  array_each (argument, &call->arguments) {
    if (tensor_facts(argument->value).grad != GRAD_LEAF) continue;
    Argument derived = *argument;
    derived.value = apply_origins(ev, call->site.node, derived_tensor(ev, argument->value));
    Name name = argument->keyword.length ? argument->keyword : name_of(call->symbol->entry.detail);
    keep_argument(ev, distribution->object, name, &derived);
  }
  return distribution;
}

// Whether we know where its tensors are. Reading one to move it by hand leaves an unknown one.
static bool has_plain_arguments(const Object *distribution) {
  if (!distribution || distribution->class || !distribution->attributes->slots.count) return false;
  array_each (slot, &distribution->attributes->slots) {
    const Value *value = (*slot)->value;
    if (is_constant(value)) continue;
    if (value->kind != VALUE_TENSOR || value->tensor.placement == PLACEMENT_UNKNOWN) return false;
  }
  return true;
}

// A distribution keeps its arguments. The samples of rsample() hang on their graph, and are on the
// CPU if the arguments are plain numbers.
static const Value *samples(Evaluator *ev, const Call *call) {
  Values operands = {0};
  const Object *distribution = object_of(call->receiver);
  bool has_only_numbers = distribution && distribution->attributes->slots.count;
  for (uint32_t i = 0; distribution && i < distribution->attributes->slots.count; i++) {
    const Value *operand = distribution->attributes->slots.items[i]->value;
    has_only_numbers &= is_number(operand);
    array_push(ev->arena, &operands, operand);
  }
  bool draws = name_ends_with(call->symbol->name, "sample");
  if (draws && has_only_numbers && call->arguments.count) return creates(ev, call);
  const Value *given = first_argument(call);
  if (!draws) array_push(ev->arena, &operands, given);
  bool mixes = !draws && has_plain_arguments(distribution);
  const Value *sample =
      combined_tensors(ev, operands.items, operands.count, mixes ? call->site : (Site){0});
  sample = part_of_tensor(ev, sample, draws && call->arguments.count);
  if (call->symbol->entry.detail) sample = detached_tensor(ev, sample);
  return has_plain_arguments(distribution) ? sample : with_placement(ev, sample, PLACEMENT_UNKNOWN);
}

// kl_divergence(posterior, prior)
static const Value *diverges(Evaluator *ev, const Call *call) {
  Values operands = {0};
  array_each (argument, &call->arguments) {
    const Object *distribution = object_of(argument->value);
    if (!has_plain_arguments(distribution)) return UNKNOWN;
    array_each (slot, &distribution->attributes->slots)
      array_push(ev->arena, &operands, (*slot)->value);
  }
  return part_of_tensor(ev, combined_tensors(ev, operands.items, operands.count, call->site),
                        false);
}

enum { METHOD = TRAIT_METHOD };

const LibraryEntry distribution_entries[] = {
    {"torch.distributions.*", makes_object, TRAIT_CLASSES_ONLY | TRAIT_KEEPS,
     .family = "torch.distributions.Distribution"},
    {"torch.distributions.Normal", makes_object, TRAIT_KEEPS,
     .family = "torch.distributions.Distribution", .detail = "loc scale"},
    {"torch.distributions.{Categorical OneHotCategorical Multinomial}", keeps_derived, TRAIT_KEEPS,
     .family = "torch.distributions.Distribution", .detail = "probs"},
    {"torch.distributions.MultivariateNormal", keeps_derived, TRAIT_KEEPS,
     .family = "torch.distributions.Distribution", .detail = "loc"},
    {"torch.distributions.Distribution.{rsample log_prob entropy}", samples, METHOD},
    {"torch.distributions.Distribution.sample", samples, METHOD, .detail = "detached"},
    {"torch.distributions.{kl_divergence kl.kl_divergence}", diverges},
    {0},
};
