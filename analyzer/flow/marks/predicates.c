// The predicates that queries put on values: #resolves-to?, #calls? and #is-kind?.

#include "flow/evaluator.h"

static bool is_private(Name name) {
  return name_starts_with(name, "__") && !name_ends_with(name, "__");
}

// A bound method is pickled as its object and its function's name.
static bool is_unfindable_method(Evaluator *ev, const Value *method) {
  const Object *receiver = object_of(method->receiver);
  if (method->callable->kind != VALUE_FUNCTION || !receiver) return false;
  const Function *function = method->callable->function;
  if (function->scope->kind == SCOPE_CLASS) return is_private(function->name);
  if (receiver->class)
    return class_member(ev, receiver->class, function->name, NULL)->kind == VALUE_ABSENT;
  return !inherited_method(ev, receiver->type, receiver->kind, true, function->name);
}

static unsigned library_kinds(const Value *value) {
  const Value *receiver = value->receiver;
  if (receiver)
    return receiver->kind == VALUE_TENSOR && receiver->tensor.weight ? KIND_PARAMETER_METHOD : 0;
  if (value->was_imported || value->symbol->is_module) return KIND_MODULE;
  if (has_trait(value->symbol, TRAIT_MODEL)) return KIND_CLASS;
  return value->symbol->entry.behaviour ? KIND_FUNCTION : 0;
}

static unsigned tensor_kinds(const Tensor *tensor) {
  unsigned kinds = KIND_TENSOR;
  if (tensor->grad == GRAD_COMPUTED) kinds |= KIND_NON_LEAF_TENSOR;
  if (!tensor->weight && !tensor->is_scalar) kinds |= KIND_PLAIN_TENSOR;
  if (tensor->placement == PLACEMENT_DEFAULT) kinds |= KIND_DEFAULT_DEVICE_TENSOR;
  if (tensor->placement >= PLACEMENT_FIXED) kinds |= KIND_FIXED_DEVICE_TENSOR;
  return kinds;
}

static unsigned object_kinds(const Object *object) {
  if (object->is_model) return KIND_OBJECT | KIND_MODEL;
  if (object->is_array) return KIND_OBJECT | KIND_NUMPY_VALUE;
  if (object->is_generator) return KIND_OBJECT | KIND_GENERATOR;
  bool is_container = object->kind != OBJECT_INSTANCE && object->kind != OBJECT_ITERATOR;
  return KIND_OBJECT | (is_container ? KIND_CONTAINER : 0);
}

unsigned kinds_of(Evaluator *ev, const Value *value) {
  switch (value->kind) {
  case VALUE_MODULE: return KIND_MODULE;
  case VALUE_LIBRARY: return library_kinds(value);
  case VALUE_FUNCTION: return KIND_FUNCTION | (value->function->is_local ? KIND_LOCAL_FUNCTION : 0);
  case VALUE_METHOD:
    return KIND_FUNCTION | (is_unfindable_method(ev, value) ? KIND_UNFINDABLE_METHOD : 0);
  case VALUE_CLASS:
    return KIND_CLASS | (value->class->is_local ? KIND_LOCAL_CLASS : 0) |
           (value->class->is_unfindable ? KIND_UNFINDABLE_CLASS : 0);
  case VALUE_TENSOR: return tensor_kinds(&value->tensor);
  case VALUE_DEVICE: return KIND_DEVICE;
  case VALUE_OBJECT: return object_kinds(value->object);
  default: return is_constant(value) ? KIND_CONSTANT : 0;
  }
}

// Names and dotted names can be evaluated again without effect.
static const Value *peek(Evaluator *ev, const Node *node) {
  const Node *base = node;
  while (base && base->kind == NODE_ATTRIBUTE) base = base->children[0];
  bool is_harmless =
      base && ((base->kind >= NODE_NAME && base->kind <= NODE_STRING) || base->kind == NODE_LAMBDA);
  if (!is_harmless) return UNKNOWN;
  Mode outer = ev->mode;
  Probe probe = {0};
  ev->mode.probe = &probe;
  const Value *value = evaluate_operand(ev, node);
  ev->mode = outer;
  return value;
}

static const Value *captured_value(Evaluator *ev, const Trigger *trigger, const Node *node) {
  if (trigger->call) {
    array_each (argument, &trigger->call->arguments) {
      if (node && argument->node == node) return argument->value;
    }
  }
  return peek(ev, node);
}

static const Symbol *symbol_of(const Value *value) {
  return value->kind == VALUE_LIBRARY ? value->symbol : NULL;
}

static bool is_among(Evaluator *ev, const Symbol *symbol, const Names *names) {
  array_each (name, names) {
    if (symbol && library_name_covers(ev->library, *name, symbol)) return true;
  }
  return false;
}

static bool test_holds(Evaluator *ev, const ValueTest *test, const Match *match,
                       const Trigger *trigger, const Value *value) {
  bool is_role = test->capture == match->shape->role_capture;
  const Node *node = is_role ? trigger->node : match->captures[test->capture];
  if (test->kind == TEST_CALLS) {
    if (is_role && trigger->callee) return is_among(ev, trigger->callee, &test->names);
    return node && node->kind == NODE_CALL &&
           is_among(ev, symbol_of(peek(ev, node->children[0])), &test->names);
  }
  if (!is_role || !value) value = likeliest(captured_value(ev, trigger, node));
  if (test->kind == TEST_IS_KIND) return kinds_of(ev, value) & kinds_named(&test->names);
  return is_among(ev, symbol_of(value), &test->names);
}

bool tests_hold(Evaluator *ev, const Pattern *pattern, const Match *match, const Trigger *trigger,
                const Value *value) {
  const PatternFacts *facts = &ev->library->index->facts[pattern->index];
  array_each (test, &pattern->tests) {
    bool is_on_role = !test->negated && test->capture == match->shape->role_capture;
    // The caller found the pattern through these.
    if (value && is_on_role && (test->kind == TEST_IS_KIND || test == facts->names)) continue;
    if (test_holds(ev, test, match, trigger, value) == test->negated) return false;
  }
  return true;
}

bool arguments_allow(const Pattern *pattern, const Call *call) {
  array_each (reference, &pattern->unless) {
    const Argument *argument = call ? referenced_argument(call, *reference) : NULL;
    // `pickle_module=pickle` spells out the default.
    if (argument && argument->value->kind == VALUE_LIBRARY &&
        name_is(argument->value->symbol->name, "pickle"))
      continue;
    if (argument && truth_of(argument->value).usual != NO) return false;
    // A memo in a variable is there to be filled, even if we have not seen with what.
    if (argument && argument->node && argument->node->kind == NODE_NAME &&
        argument->value->kind == VALUE_OBJECT && argument->value->object->kind == OBJECT_DICT)
      return false;
  }
  // An option such as `num_workers=args.workers` is there to be used, whatever its default.
  array_each (reference, &pattern->given) {
    const Argument *argument = call ? referenced_argument(call, *reference) : NULL;
    if (argument ? truth_of(argument->value).known == NO : !call || !call->has_more_keywords)
      return false;
  }
  return true;
}
