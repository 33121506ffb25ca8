// The special methods by which a project's classes take part in operators, loops and the reading
// of attributes.

#include "flow/evaluator.h"

static const char *const OPERATOR_NAMES[] = {
    [OP_ADD] = "add",
    [OP_SUBTRACT] = "sub",
    [OP_MULTIPLY] = "mul",
    [OP_DIVIDE] = "truediv",
    [OP_FLOOR_DIVIDE] = "floordiv",
    [OP_MODULO] = "mod",
    [OP_POWER] = "pow",
    [OP_MATMUL] = "matmul",
    [OP_SHIFT_LEFT] = "lshift",
    [OP_SHIFT_RIGHT] = "rshift",
    [OP_BIT_AND] = "and",
    [OP_BIT_OR] = "or",
    [OP_BIT_XOR] = "xor",
};

static const Value *call_special(Evaluator *ev, const Value *instance, const char *name,
                                 const Value *argument, const Node *node) {
  const Value *method = own_method(ev, instance, name);
  return method ? call_with(ev, method, here(ev, node), argument, NULL, NULL) : NULL;
}

const Value *overloaded(Evaluator *ev, const char *prefix, Operator op, const Value *instance,
                        const Value *operand, const Node *node) {
  instance = likeliest(instance);
  if (instance->kind != VALUE_OBJECT || !instance->object->class || op >= COUNT_OF(OPERATOR_NAMES))
    return NULL;
  const char *name = arena_printf(ev->arena, "__%s%s__", prefix, OPERATOR_NAMES[op]);
  return call_special(ev, instance, name, operand, node);
}

const Value *overloaded_unary(Evaluator *ev, Operator op, const Value *operand) {
  const char *name = op == OP_INVERT ? "__invert__" : op == OP_ADD ? "__pos__" : "__neg__";
  return call_special(ev, operand, name, NULL, NULL);
}

const Value *next_item(Evaluator *ev, const Value *iterator) {
  return call_special(ev, iterator, "__next__", NULL, NULL);
}

const Value *own_iterator(Evaluator *ev, const Value *iterable) {
  return call_special(ev, iterable, "__iter__", NULL, NULL);
}

const Value *described_value(Evaluator *ev, const Value *descriptor, const Value *instance,
                             const Class *class, Name name, const Node *node) {
  const Value *getter = own_method(ev, descriptor, "__get__");
  if (!getter) return descriptor;
  tell_name(ev, descriptor, class, name);
  return call_with(ev, getter, here(ev, node), instance ? instance : NONE,
                   class->ancestors.items[0], NULL);
}

// Members are defined when they are read, so __set_name__ comes before each use instead.
void tell_name(Evaluator *ev, const Value *descriptor, const Class *class, Name name) {
  const Value *method = own_method(ev, descriptor, "__set_name__");
  if (method)
    call_with(ev, method, here(ev, NULL), class->ancestors.items[0], string_value(ev->arena, name),
              NULL);
}

// copy.deepcopy asks the object, and not only its class.
const Value *copy_method(Evaluator *ev, const Value *value) {
  if (value->kind != VALUE_OBJECT) return NULL;
  const Slot *slot = table_find(value->object->attributes, name_of("__deepcopy__"));
  const Value *own = slot && !is_guess(slot) ? likeliest(slot->value) : ABSENT;
  return own->kind == VALUE_ABSENT || own->kind == VALUE_NONE
             ? own_method(ev, value, "__deepcopy__")
             : own;
}
