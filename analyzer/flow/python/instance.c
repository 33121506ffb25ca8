// isinstance(), which decides so many branches of `apply` callbacks and flexible constructors.

#include "flow/evaluator.h"

enum { MAX_TUPLE_NESTING = 4 };

static Answer library_subclass(const Evaluator *ev, const Symbol *type, const Symbol *wanted) {
  if (type == wanted) return YES;
  if (wanted == ev->library->module_type) return answer_of(has_trait(type, TRAIT_MODEL));
  bool are_siblings = type->parent == wanted->parent && has_trait(type, TRAIT_MODEL) &&
                      type->parent == ev->library->module_type->parent;
  if (type == ev->library->module_type || has_trait(type, TRAIT_EMPTY_BASE)) return NO;
  // PyTorch's layers derive from private classes, such as _BatchNorm, and from RNNBase. Only the
  // lazy ones and ReLU6 derive from other layers.
  Name name = name_last_part(wanted->name);
  bool is_base = name_starts_with(name, "_") || name_ends_with(name, "Base");
  if (are_siblings && !is_base)
    return name_starts_with(type->name, "torch.nn.Lazy") || name_is(name, "Hardtanh") ? MAYBE : NO;
  if (name_is(wanted->name, "float") && name_starts_with(type->name, "numpy.")) return MAYBE;
  return has_trait(wanted, TRAIT_BUILT_IN) ? NO : MAYBE;
}

static Answer class_subclass(Evaluator *ev, const Class *class, const Value *wanted) {
  Answer answer = NO;
  bool has_library_base = false;
  ev->heap.work += class->ancestors.count / 8;
  array_each (ancestor, &class->ancestors) {
    if (same_value(*ancestor, wanted)) return YES;
    if ((*ancestor)->kind != VALUE_LIBRARY) continue;
    has_library_base = true;
    Answer one = wanted->kind == VALUE_LIBRARY
                     ? library_subclass(ev, (*ancestor)->symbol, wanted->symbol)
                     : NO;
    if (one == YES) return YES;
    if (one == MAYBE) answer = MAYBE;
  }
  // Abstract types such as Iterable are matched by their methods.
  bool may_be_protocol = wanted->kind == VALUE_LIBRARY && !wanted->symbol->entry.names;
  return may_be_protocol || (class->has_unknown_base && !has_library_base) ? MAYBE : answer;
}

#define COLLECTION " Collection Container Sized Iterable"

// With their names in `typing` and `collections.abc`.
static const char *built_in_types_of(const Value *value) {
  static const char *const of_object[] = {
      [OBJECT_INSTANCE] = "",
      [OBJECT_LIST] = "list List MutableSequence Sequence" COLLECTION,
      [OBJECT_TUPLE] = "tuple Tuple Sequence" COLLECTION,
      [OBJECT_SET] = "set Set MutableSet AbstractSet" COLLECTION,
      [OBJECT_DICT] = "dict Dict Mapping MutableMapping" COLLECTION,
      [OBJECT_ITERATOR] = "Iterable"};
  switch (value->kind) {
  case VALUE_NONE: return "NoneType";
  case VALUE_BOOL: return "bool int Number Integral Real";
  case VALUE_INTEGER: return "int Number Integral Real";
  case VALUE_FLOAT: return "float Number Real";
  case VALUE_STRING:
  case VALUE_TEXT: return "str Text Sequence" COLLECTION;
  case VALUE_FUNCTION: return "FunctionType LambdaType Callable";
  case VALUE_METHOD: return "MethodType Callable";
  case VALUE_CLASS: return "type Callable";
  case VALUE_MODULE: return "ModuleType";
  case VALUE_DEVICE: return "device";
  case VALUE_TENSOR: return value->tensor.weight ? "Tensor Parameter" : "Tensor";
  case VALUE_OBJECT:
    return value->object->is_model ? "Module Callable" : of_object[value->object->kind];
  default: return NULL;
  }
}

// The types that our kinds of value do not tell apart.
static bool may_match(const Value *value, Name type) {
  if (name_in_list(type, "Hashable Reversible Complex Rational")) return true;
  if (value->kind == VALUE_TENSOR) return name_ends_with(type, "Tensor");
  if (value->kind != VALUE_OBJECT) return false;
  if (name_is(type, "range")) return !value->object->is_model;
  if (value->object->kind == OBJECT_SET) return name_in_list(type, "frozenset FrozenSet");
  return value->object->kind == OBJECT_ITERATOR &&
         name_in_list(type, "Iterator Generator GeneratorType Sequence" COLLECTION);
}

static Answer is_library_instance(const Evaluator *ev, const Value *value, const Symbol *wanted) {
  if (value->kind == VALUE_LIBRARY) {
    if (name_is(wanted->name, "type")) return has_trait(value->symbol, TRAIT_MODEL) ? YES : MAYBE;
    return value->symbol->entry.names && wanted->entry.names ? NO : MAYBE;
  }
  const char *types = built_in_types_of(value);
  if (!types) return MAYBE;
  // OmegaConf's containers are mappings and sequences, but neither dicts nor lists.
  if (value->kind == VALUE_OBJECT && value->object->type && has_trait(wanted, TRAIT_BUILT_IN) &&
      name_starts_with(value->object->type->name, "omegaconf."))
    return NO;
  Name name = name_last_part(wanted->name);
  if (name_in_list(name, types) || name_is(wanted->name, "object")) return YES;
  if (may_match(value, name)) return MAYBE;
  const Symbol *type = value->kind == VALUE_OBJECT ? value->object->type : NULL;
  if (type && !has_trait(type, TRAIT_BUILT_IN)) return library_subclass(ev, type, wanted);
  return value->kind == VALUE_TENSOR && !wanted->entry.names ? MAYBE : NO;
}

static Answer is_instance_within(Evaluator *ev, const Value *value, const Value *type, int depth) {
  if (type->kind == VALUE_OBJECT && type->object->kind == OBJECT_TUPLE && depth) {
    Answer answer = type->object->items->is_inexact ? MAYBE : NO;
    array_each (slot, &type->object->items->slots) {
      Answer one = take_step(ev) ? is_instance_within(ev, value, (*slot)->value, depth - 1) : MAYBE;
      if (one == YES) return YES;
      if (one == MAYBE) answer = MAYBE;
    }
    return answer;
  }
  const Value *known = type->kind == VALUE_UNKNOWN && type->object ? type->object->inner : NULL;
  if (known && same_value(known, value)) return YES;
  if (value->kind == VALUE_UNKNOWN || value->kind == VALUE_CHOICE) return MAYBE;
  if (type->kind != VALUE_CLASS && type->kind != VALUE_LIBRARY) return MAYBE;
  if (value->kind == VALUE_OBJECT && value->object->class)
    return class_subclass(ev, value->object->class, source_or_name(ev, type));
  if (type->kind == VALUE_LIBRARY) return is_library_instance(ev, value, type->symbol);
  // The table's stand-in may be of the package's class.
  bool is_guessed =
      value->kind == VALUE_OBJECT && value->object->type && value->object->type->entry.stands_in;
  return is_guessed && type->class->site.module->is_installed ? MAYBE : NO;
}

Answer is_instance(Evaluator *ev, const Value *value, const Value *type) {
  return is_instance_within(ev, value, type, MAX_TUPLE_NESTING);
}
