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
  const Value *sample =
      part_of_tensor(ev, combined_tensors(ev, operands.items, operands.count, (Site){0}), false);
  return with_placement(ev, call->symbol->entry.detail ? detached_tensor(ev, sample) : sample,
                        PLACEMENT_UNKNOWN);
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
    {0},
};
