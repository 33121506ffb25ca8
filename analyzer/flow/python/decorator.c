// What decorators make of functions and classes.
//
// A library's decorator is looked up in the table, and an unknown one changes nothing. One of the
// project's own runs when its wrapper is needed: for a call only if it does more than pass the call
// on (see decorator_effects.c), and otherwise when the function is used as a value.

#include "flow/evaluator.h"

static const Node *callee_of(const Node *decorator) {
  return decorator->kind == NODE_CALL ? decorator->children[0] : decorator;
}

static const Symbol *symbol_in(const Value *callee) {
  if (callee->kind == VALUE_OBJECT && has_trait(callee->object->type, TRAIT_NO_GRAD))
    return callee->object->type;
  return callee->kind == VALUE_LIBRARY && !callee->receiver ? callee->symbol : NULL;
}

const Symbol *decorator_symbol(Evaluator *ev, const Node *decorator) {
  return symbol_in(evaluate_operand(ev, callee_of(decorator)));
}

static const Value *call_decorator(Evaluator *ev, const Node *decorator, const Value *value) {
  return call_with(ev, evaluate(ev, decorator), here(ev, decorator), value, NULL, NULL);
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
    const Value *result = call_decorator(ev, decorator, value);
    if (result->kind == VALUE_FUNCTION) value = result;
  }
  Trigger trigger = {.node = definition, .origin = decorator, .callee = symbol};
  return symbol->patterns.count ? apply_patterns(ev, &trigger, value) : value;
}

const Value *apply_decorator(Evaluator *ev, const Node *definition, const Node *decorator,
                             const Value *value) {
  if (is_property_part(decorator)) return add_to_property(ev, decorator, value);
  const Value *callee = evaluate_operand(ev, callee_of(decorator));
  const Symbol *symbol = symbol_in(callee);
  if (symbol) return apply_library_decorator(ev, definition, decorator, symbol, value);
  // @layer.register_forward_hook
  if (callee->kind == VALUE_LIBRARY && decorator->kind != NODE_CALL) {
    Call call = {.site = here(ev, decorator)};
    add_argument(ev, &call, value, decorator);
    call_value(ev, callee, &call);
  }
  Function *function = value->function;
  unsigned effects = decorator_effects(ev, likeliest(callee));
  // A package's wrappers of `forward` are where it handles keywords such as `output_attentions`.
  if (is_in_package(ev) && name_is(function->name, "forward") && (effects & DECORATOR_WRAPS))
    effects |= DECORATOR_ACTS;
  function->is_always_wrapped |= (effects & DECORATOR_ACTS) != 0;
  function->has_own_decorators |= (effects & DECORATOR_WRAPS) != 0;
  return value;
}

static bool is_own_instance(const Value *value) {
  return value->kind == VALUE_OBJECT && value->object->class;
}

// It is bound as the library's decorators have said, and is tried with the plain one's parameters.
static const Value *in_place_of(Evaluator *ev, const Value *wrapper, Function *plain) {
  if (wrapper->kind != VALUE_FUNCTION || wrapper->function == plain) return wrapper;
  Value *result = value_copy(ev->arena, wrapper);
  Function *function = result->function = arena_copy(ev->arena, wrapper->function, sizeof *plain);
  function->wrapped = plain;
  if (plain->binding == BINDS_INSTANCE) return result;
  function->binding = plain->binding;
  function->is_cached = plain->is_cached;
  return result;
}

static const Value *run_own_decorators(Evaluator *ev, const Value *value) {
  Value *plain = value_copy(ev->arena, value);
  plain->steps = NULL;
  plain->function = arena_copy(ev->arena, value->function, sizeof(Function));
  plain->function->has_own_decorators = plain->function->is_always_wrapped = false;
  const Node *definition = plain->function->node;
  const Value *result = plain;
  for (uint32_t i = definition->function->decorators.count; i-- > 0;) {
    const Node *decorator = definition->function->decorators.items[i];
    const Value *callee = likeliest(evaluate_operand(ev, callee_of(decorator)));
    if (symbol_in(callee) || !(decorator_effects(ev, callee) & DECORATOR_WRAPS)) continue;
    result = likeliest(call_decorator(ev, decorator, result));
    if (result->kind == VALUE_FUNCTION || is_own_instance(result)) continue;
    // Whatever an unknown decorator returns, it need not be a local function any more.
    result = value_copy(ev->arena, &(Value){.kind = VALUE_FUNCTION, .function = plain->function});
  }
  return found_by_name(ev, in_place_of(ev, result, plain->function), plain->function->name);
}

const Value *decorated_function(Evaluator *ev, const Value *value) {
  if (value->kind == VALUE_METHOD) {
    const Value *wrapper = decorated_function(ev, value->callable);
    bool is_new = wrapper != value->callable && wrapper->kind == VALUE_FUNCTION;
    return is_new ? bound_method(ev, wrapper, value->receiver) : value;
  }
  if (value->kind != VALUE_FUNCTION || !value->function->has_own_decorators) return value;
  Function *function = value->function;
  if (function->decorated) return function->decorated;
  function->decorated = value;
  ImportTime import;
  import_time_begin(ev, &import, function->scope);
  function->decorated = run_own_decorators(ev, value);
  import_time_end(ev, &import);
  return function->decorated;
}

const Value *as_called(Evaluator *ev, const Value *value) {
  bool is_wrapped = value->kind == VALUE_FUNCTION && value->function->is_always_wrapped &&
                    !value->function->is_context_manager;
  return is_wrapped ? decorated_function(ev, value) : value;
}

// pickle would look for the class under its name, and find what the decorator has put there.
static void lose_name(Evaluator *ev, Class *class) {
  class->is_unfindable = true;
  class->ancestors.items[0] = apply_origins(ev, class->site.node, class->ancestors.items[0]);
}

static const Value *apply_class_decorator(Evaluator *ev, const Node *decorator,
                                          const Value *value) {
  const Value *callee = likeliest(evaluate_operand(ev, callee_of(decorator)));
  const Symbol *symbol = symbol_in(callee);
  // These wrap whatever they are given in a function. Calls of it still make instances.
  if (symbol && symbol->entry.wraps_classes && value->kind == VALUE_CLASS)
    lose_name(ev, value->class);
  if (callee->kind == VALUE_LIBRARY || symbol || !decorator_effects(ev, callee)) return value;
  const Value *result = likeliest(call_decorator(ev, decorator, value));
  bool is_known =
      result->kind == VALUE_CLASS || result->kind == VALUE_FUNCTION || is_own_instance(result);
  return is_known ? result : value;
}

const Value *decorated_class(Evaluator *ev, const Node *node, const Value *class) {
  const Nodes *decorators = &node->class_syntax->decorators;
  const Value *result = class;
  for (uint32_t i = decorators->count; i-- > 0;)
    result = apply_class_decorator(ev, decorators->items[i], result);
  if (class->kind != VALUE_CLASS || !decorators->count) return result;
  if (result->kind == VALUE_CLASS) return result->class->ancestors.items[0];
  lose_name(ev, class->class);
  return found_by_name(ev, result, class->class->name);
}
