// Defining functions, and what decorators make of them.
//
// A library's decorator is looked up in the table, and an unknown one changes nothing. The
// project's own decorators run only when the function is used as a value: a call goes straight to
// the body, which is what nearly every decorator leads to. Only a method's one brief decorator
// always runs, as it may well fill or clear an attribute.

#include "flow/evaluator.h"

enum { BRIEF_DECORATOR = 500 }; // in bytes

static Value *function_value(Evaluator *ev, Function function) {
  Value *value = value_new(ev->arena, VALUE_FUNCTION);
  value->function = arena_copy(ev->arena, &function, sizeof function);
  return value;
}

const Value *define_lazily(Evaluator *ev, Scope *scope, const Piece *piece) {
  return function_value(ev, (Function){.name = piece->name, .piece = piece, .scope = scope});
}

const FunctionSyntax *function_syntax(Evaluator *ev, Function *function) {
  if (!function->node) function->node = lower_piece(ev, function->scope->module, function->piece);
  const Node *node = function->node;
  return node->kind == NODE_FUNCTION || node->kind == NODE_LAMBDA ? node->function : NULL;
}

static const Value *evaluate_at_import(Evaluator *ev, Scope *scope, const Node *node) {
  if (node->kind > NODE_NAME && node->kind <= NODE_STRING) return evaluate(ev, node);
  ImportTime import;
  import_time_begin(ev, &import, scope);
  const Value *value = evaluate(ev, node);
  import_time_end(ev, &import);
  return value;
}

const Value *default_of(Evaluator *ev, Function *function, uint32_t index) {
  const FunctionSyntax *syntax = function_syntax(ev, function);
  const Node *node = syntax->parameters.items[index].default_value;
  if (!node) return NULL;
  if (!function->defaults)
    function->defaults = arena_new_array(ev->arena, const Value *, syntax->parameters.count);
  if (!function->defaults[index]) {
    function->defaults[index] = UNKNOWN;
    function->defaults[index] = function->is_local ? evaluate_in(ev, function->scope, node)
                                                   : evaluate_at_import(ev, function->scope, node);
  }
  return function->defaults[index];
}

const Symbol *decorator_symbol(Evaluator *ev, const Node *decorator) {
  const Node *name = decorator->kind == NODE_CALL ? decorator->children[0] : decorator;
  const Value *value = evaluate_operand(ev, name);
  if (value->kind == VALUE_OBJECT && has_trait(value->object->type, TRAIT_NO_GRAD))
    return value->object->type;
  return value->kind == VALUE_LIBRARY && !value->receiver ? value->symbol : NULL;
}

static bool is_property_part(const Node *decorator) {
  return decorator->kind == NODE_ATTRIBUTE &&
         name_in_list(decorator->name, "setter deleter getter");
}

// @NAME.setter
static const Value *add_to_property(Evaluator *ev, const Node *decorator, const Value *part) {
  const Value *property = evaluate_operand(ev, decorator->children[0]);
  if (property->kind != VALUE_FUNCTION) return part;
  if (name_is(decorator->name, "setter")) property->function->setter = part;
  return property;
}

static const Value *apply_library_decorator(Evaluator *ev, const Node *definition,
                                            const Node *decorator, const Symbol *symbol,
                                            const Value *value) {
  Function *function = value->function;
  function->without_grad |= has_trait(symbol, TRAIT_NO_GRAD);
  function->is_abstract |= has_trait(symbol, TRAIT_ABSTRACT);
  function->is_context_manager |= has_trait(symbol, TRAIT_CONTEXT);
  if (has_trait(symbol, TRAIT_DECORATOR)) {
    const Value *result =
        call_with(ev, evaluate(ev, decorator), here(ev, decorator), value, NULL, NULL);
    if (result->kind == VALUE_FUNCTION) value = result;
  }
  Trigger trigger = {.node = definition, .origin = decorator, .callee = symbol};
  return symbol->patterns.count ? apply_patterns(ev, &trigger, value) : value;
}

static bool is_brief(const Value *decorator) {
  if (decorator->kind != VALUE_FUNCTION || !decorator->function->piece) return false;
  Span span = decorator->function->piece->span;
  return span.end - span.start <= BRIEF_DECORATOR;
}

static const Value *apply_decorator(Evaluator *ev, const Node *definition, const Node *decorator,
                                    const Value *value) {
  if (is_property_part(decorator)) return add_to_property(ev, decorator, value);
  const Symbol *symbol = decorator_symbol(ev, decorator);
  if (symbol) return apply_library_decorator(ev, definition, decorator, symbol, value);
  // The project's own decorators are judged by name here, to save running them for every call.
  const Node *named = decorator->kind == NODE_CALL ? decorator->children[0] : decorator;
  Name name = named->kind == NODE_NAME || named->kind == NODE_ATTRIBUTE ? named->name : (Name){0};
  value->function->without_grad |=
      name_contains(name, "no_grad") || name_contains(name, "inference");
  if (name_ends_with(name, "property")) value->function->binding = BINDS_PROPERTY;
  const Value *callee = evaluate_operand(ev, named);
  // @layer.register_forward_hook
  if (callee->kind == VALUE_LIBRARY && named == decorator) {
    Call call = {.site = here(ev, decorator)};
    add_argument(ev, &call, value, decorator);
    call_value(ev, callee, &call);
  }
  // A package's decorators on `forward` are where it handles keywords such as `output_attentions`.
  value->function->is_always_wrapped =
      (definition->function->decorators.count == 1 && is_brief(callee)) ||
      (is_in_package(ev) && name_is(value->function->name, "forward"));
  value->function->has_own_decorators = true;
  return value;
}

// def NAME(PARAMETERS): BLOCK
// lambda PARAMETERS: EXPRESSION
const Value *define_function(Evaluator *ev, const Node *node) {
  const FunctionSyntax *syntax = node->function;
  Scope *scope = ev->frame->scope;
  bool is_local = scope->kind == SCOPE_FUNCTION && !map_get(&scope->outer_names, syntax->name);
  const Value *value = function_value(
      ev, (Function){.name = syntax->name, .node = node, .scope = scope, .is_local = is_local});
  // Local variables may have changed by the time of a call.
  for (uint32_t i = 0; is_local && i < syntax->parameters.count; i++)
    default_of(ev, value->function, i);
  if (node->kind == NODE_LAMBDA) return value;
  value = apply_origins(ev, node, value);
  for (uint32_t i = syntax->decorators.count; i-- > 0;)
    value = apply_decorator(ev, node, syntax->decorators.items[i], value);
  return value;
}

// def wrapper(*args, **kwargs): anywhere inside
static bool defines_wrapper(const Node *node) {
  if (!node) return false;
  if (node->kind == NODE_FUNCTION) {
    array_each (parameter, &node->function->parameters) {
      if (parameter->kind == PARAMETER_REST || parameter->kind == PARAMETER_KEYWORDS) return true;
    }
    return defines_wrapper(node->function->body);
  }
  for (uint32_t i = 0; node->kind >= NODE_BLOCK && i < node->count; i++)
    if (defines_wrapper(node->children[i])) return true;
  return false;
}

// Many decorators of packages only write docstrings, and at great length.
static bool makes_wrapper(Evaluator *ev, const Node *decorator) {
  const Value *callee =
      evaluate_operand(ev, decorator->kind == NODE_CALL ? decorator->children[0] : decorator);
  const FunctionSyntax *syntax =
      callee->kind == VALUE_FUNCTION ? function_syntax(ev, callee->function) : NULL;
  return syntax && defines_wrapper(syntax->body);
}

static const Value *run_own_decorators(Evaluator *ev, const Value *value) {
  Function plain = *value->function;
  plain.has_own_decorators = plain.is_always_wrapped = false;
  const Nodes *decorators = &plain.node->function->decorators;
  Value *undecorated = function_value(ev, plain);
  undecorated->marks = value->marks;
  const Value *result = undecorated;
  Frame frame = {.scope = plain.scope, .caller = ev->frame};
  ev->frame = &frame;
  for (uint32_t i = decorators->count; i-- > 0;) {
    const Node *decorator = decorators->items[i];
    if (decorator_symbol(ev, decorator) || (is_in_package(ev) && !makes_wrapper(ev, decorator)))
      continue;
    const Value *next =
        call_with(ev, evaluate(ev, decorator), here(ev, decorator), result, NULL, NULL);
    // Whatever an unknown decorator returns, it need not be a local function any more.
    result = next->kind == VALUE_FUNCTION ? next : function_value(ev, plain);
  }
  ev->frame = frame.caller;
  return found_by_name(ev, result, plain.name);
}

const Value *decorated_function(Evaluator *ev, const Value *value) {
  if (value->kind != VALUE_FUNCTION || !value->function->has_own_decorators) return value;
  Function *function = value->function;
  if (!function->decorated) {
    function->decorated = value;
    function->decorated = run_own_decorators(ev, value);
  }
  return function->decorated;
}

const Value *found_by_name(Evaluator *ev, const Value *value, Name name) {
  if (value->kind != VALUE_FUNCTION || !value->marks) return value;
  if (value->function->is_local || !name_equals(value->function->name, name)) return value;
  // What also breaks copying is not a matter of names.
  if (value->marks->pattern->breaks & OPERATION_DEEPCOPY) return value;
  Value *found = value_copy(ev->arena, value);
  found->marks = NULL;
  found->steps = NULL;
  return found;
}
