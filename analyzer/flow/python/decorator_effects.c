// What a decorator would do, read from its code without running it. Many only write docstrings or
// warnings, at great length, and large libraries put them on nearly everything.

#include "flow/evaluator.h"

// PyTorch's names for what a wrapper may do to a result or to the gradients.
#define TENSOR_WORDS "detach detach_ data to cpu cuda set_grad_enabled"

enum { IS_KNOWN = 1 << 7 };

// The parameters of the functions around a statement. One of them is what gets decorated.
typedef struct Given {
  const FunctionSyntax *function;
  const struct Given *outer;
} Given;

static bool is_parameter(const FunctionSyntax *function, const Node *node, ParameterKind kind) {
  array_each (parameter, &function->parameters) {
    if (node->kind == NODE_NAME && parameter->kind == kind &&
        name_equals(parameter->name, node->name))
      return true;
  }
  return false;
}

static bool is_given(const Given *given, const Node *node) {
  while (given && !is_parameter(given->function, node, PARAMETER_PLAIN) &&
         !is_parameter(given->function, node, PARAMETER_POSITIONAL_ONLY))
    given = given->outer;
  return given;
}

static bool is_call_of(const Node *node, const char *names) {
  return node->kind == NODE_CALL && node->count > 1 && node->children[0]->kind == NODE_NAME &&
         name_in_list(node->children[0]->name, names);
}

typedef struct {
  const FunctionSyntax *syntax;
  const Given *given;
  bool calls_given, acts;
} Wrapper;

// self.last = ..., cache[key] = ..., but not kwargs[key] = ...
static bool stores_outside(const Wrapper *wrapper, const Node *node) {
  if (node->kind < NODE_ASSIGN || node->kind > NODE_DELETE)
    return is_call_of(node, "setattr delattr");
  for (uint32_t i = node->kind != NODE_DELETE; i < node->count; i++) {
    const Node *target = node->children[i];
    if (target->kind == NODE_ATTRIBUTE ||
        (target->kind == NODE_SUBSCRIPT &&
         !is_parameter(wrapper->syntax, target->children[0], PARAMETER_KEYWORDS)))
      return true;
  }
  return false;
}

// self.reset(), self.history.append(...)
static bool calls_receiver(const Wrapper *wrapper, const Node *callee) {
  if (callee->kind != NODE_ATTRIBUTE) return false;
  while (callee->kind == NODE_ATTRIBUTE) callee = callee->children[0];
  return is_parameter(wrapper->syntax, callee, PARAMETER_PLAIN);
}

static bool hands_result_on(const Wrapper *wrapper, const Node *result) {
  return !result || result->kind == NODE_NAME ||
         (result->kind == NODE_CALL && is_given(wrapper->given, result->children[0]));
}

static bool visit_wrapper(void *context, const Node *node) {
  Wrapper *wrapper = context;
  if (node->kind == NODE_CALL) {
    wrapper->calls_given |= is_given(wrapper->given, node->children[0]);
    wrapper->acts |= calls_receiver(wrapper, node->children[0]);
  }
  wrapper->acts |=
      node->kind == NODE_WITH || stores_outside(wrapper, node) ||
      (node->kind == NODE_ATTRIBUTE && name_in_list(node->name, TENSOR_WORDS)) ||
      (node->kind == NODE_RETURN && node->count && !hands_result_on(wrapper, node->children[0]));
  return true;
}

static unsigned statement_effects(Evaluator *ev, Scope *scope, const Node *node,
                                  const Given *given);

// A function inside a decorator is its wrapper, or else the decorator proper of a factory.
static unsigned inner_effects(Evaluator *ev, Scope *scope, const FunctionSyntax *inner,
                              const Given *given) {
  Wrapper wrapper = {inner, given};
  node_walk(inner->body, visit_wrapper, &wrapper);
  if (!wrapper.calls_given)
    return statement_effects(ev, scope, inner->body, &(Given){inner, given});
  // Any decorator but @wraps(function)
  array_each (decorator, &inner->decorators) {
    wrapper.acts |= (*decorator)->kind != NODE_CALL || (*decorator)->count != 2 ||
                    !is_given(given, (*decorator)->children[1]);
  }
  return DECORATOR_WRAPS | (wrapper.acts ? DECORATOR_ACTS : 0);
}

// The effects of such a function count where it is defined.
static bool is_inner_function(const Given *given, const Node *name) {
  for (; given; given = given->outer) {
    const Node *body = given->function->body;
    for (uint32_t i = 0; body->kind == NODE_BLOCK && i < body->count; i++)
      if (body->children[i]->kind == NODE_FUNCTION && may_bind(body->children[i], name->name))
        return true;
  }
  return false;
}

// return property(wrapper), return torch.no_grad()(function), return other_decorator(function)
static unsigned result_effects(Evaluator *ev, Scope *scope, const Node *result,
                               const Given *given) {
  if (result->kind == NODE_LAMBDA) return inner_effects(ev, scope, result->function, given);
  if (result->kind != NODE_CALL) return 0;
  const Node *callee = result->children[0];
  if (callee->kind == NODE_CALL) callee = callee->children[0];
  const Node *base = callee;
  while (base->kind == NODE_ATTRIBUTE) base = base->children[0];
  if (base->kind != NODE_NAME || is_given(given, base) || is_inner_function(given, base)) return 0;
  Frame frame = {.scope = scope, .caller = ev->frame};
  ev->frame = &frame;
  const Value *value = likeliest(evaluate_operand(ev, callee));
  ev->frame = frame.caller;
  if (value->kind != VALUE_LIBRARY) return decorator_effects(ev, value);
  bool acts = has_trait(value->symbol, TRAIT_DECORATOR | TRAIT_NO_GRAD) ||
              name_is(value->symbol->name, "type");
  return DECORATOR_WRAPS | (acts ? DECORATOR_ACTS : 0);
}

// cls.forward = ..., setattr(cls, ...)
static bool patches_given(const Node *node, const Given *given) {
  if (is_call_of(node, "setattr delattr")) return is_given(given, node->children[1]);
  const Node *target = node->kind == NODE_ASSIGN ? node->children[1] : NULL;
  return target && target->kind == NODE_ATTRIBUTE && !name_is(target->name, "__doc__") &&
         is_given(given, target->children[0]);
}

static unsigned statement_effects(Evaluator *ev, Scope *scope, const Node *node,
                                  const Given *given) {
  if (!node) return 0;
  if (node->kind == NODE_FUNCTION) return inner_effects(ev, scope, node->function, given);
  if (node->kind == NODE_CLASS) return DECORATOR_WRAPS | DECORATOR_ACTS;
  if (patches_given(node, given)) return DECORATOR_PATCHES;
  bool gives_result = node->kind == NODE_RETURN ||
                      (node->kind == NODE_ASSIGN && (is_given(given, node->children[1]) ||
                                                     node->children[0]->kind == NODE_LAMBDA));
  if (gives_result && node->count && node->children[0])
    return result_effects(ev, scope, node->children[0], given);
  unsigned effects = 0;
  for (uint32_t i = 0; node->kind >= NODE_BLOCK && i < node->count; i++)
    effects |= statement_effects(ev, scope, node->children[i], given);
  return effects;
}

unsigned decorator_effects(Evaluator *ev, const Value *decorator) {
  if (decorator->kind == VALUE_CLASS) return DECORATOR_WRAPS | DECORATOR_ACTS;
  const Value *method = own_method(ev, decorator, "__call__");
  if (method) decorator = method;
  if (decorator->kind == VALUE_METHOD) decorator = decorator->callable;
  if (decorator->kind != VALUE_FUNCTION) return DECORATOR_WRAPS;
  Function *function = decorator->function;
  if (!function->effects && take_step(ev)) {
    function->effects = IS_KNOWN;
    const FunctionSyntax *syntax = function_syntax(ev, function);
    ev->nesting++;
    if (syntax)
      function->effects |= statement_effects(ev, function->scope, syntax->body, &(Given){syntax});
    ev->nesting--;
  }
  return function->effects & ~(unsigned)IS_KNOWN;
}
