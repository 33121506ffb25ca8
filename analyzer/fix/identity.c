// `lambda x: x` becomes `nn.Identity()`.

#include "fix/cures.h"

static bool is_identity(const Spot *spot) {
  if (!spot_is(spot, NODE_LAMBDA)) return false;
  const FunctionSyntax *lambda = spot->node->function;
  const Parameter *parameter = lambda->parameters.items;
  return lambda->parameters.count == 1 && parameter->kind <= PARAMETER_PLAIN &&
         !parameter->default_value && lambda->body->kind == NODE_NAME &&
         name_equals(lambda->body->name, parameter->name);
}

bool cure_identity(Draft *draft) {
  const Spot *lambda = draft->origin;
  if (!is_identity(lambda)) return false;
  const char *identity = draft_spell(draft, lambda, "torch.nn.Identity");
  draft_replace(draft, lambda, arena_printf(draft->arena, "%s()", identity));
  return draft_title(draft, "Replace the lambda by `nn.Identity()`");
}
