// Python's built-in functions, except those that make containers and strings.

#include <math.h>

#include "flow/config/config.h"
#include "flow/library/behaviours.h"
#include "flow/torch/tensor.h"
#include "flow/torch/wrapper.h"

#define LARGEST_INTEGER 9e15

static const Value *length(Evaluator *ev, const Call *call) {
  const Value *value = first_argument(call);
  if (value->kind == VALUE_TENSOR) return tensor_attribute(ev, value, name_of("shape"));
  // A dataset may open its files to count them.
  const Value *own = own_method(ev, value, "__len__");
  if (own && (value->object->class->traits & TRAIT_DATASET))
    call_with(ev, own, call->site, NULL, NULL, NULL);
  if (value->kind != VALUE_OBJECT || value->object->kind == OBJECT_INSTANCE ||
      is_registry(value->object))
    return UNKNOWN;
  Elements elements = elements_of(ev, value);
  int64_t usual = 0;
  array_each (item, &elements.items) usual += !item->doubt;
  if (!elements.is_exact) return UNKNOWN;
  const Value *count = integer_value(ev->arena, usual);
  return usual == elements.items.count ? count : usually(ev->arena, count);
}

static const Value *tests_instance(Evaluator *ev, const Call *call) {
  const Value *value = first_argument(call);
  const Value *type = argument_or(call, 1, NULL, UNKNOWN);
  Answer known = is_instance(ev, alternative_at(value, 0).value, type);
  for (uint32_t i = 1; i < alternative_count(value); i++)
    if (is_instance(ev, alternative_at(value, i).value, type) != known) known = MAYBE;
  return value_of_truth(ev->arena, (Truth){known, is_instance(ev, usual_value(value), type)});
}

static Answer is_callable(const Value *value) {
  if (is_constant(value)) return NO;
  bool is_function =
      value->kind == VALUE_FUNCTION || value->kind == VALUE_METHOD || value->kind == VALUE_CLASS;
  if (is_function || (value->kind == VALUE_OBJECT && value->object->is_model)) return YES;
  return value->kind == VALUE_LIBRARY && value->symbol->entry.names ? YES : MAYBE;
}

static const Value *tests_callable(Evaluator *ev, const Call *call) {
  const Value *value = first_argument(call);
  return value_of_truth(ev->arena, (Truth){is_callable(value), is_callable(usual_value(value))});
}

static Truth attribute_presence(Evaluator *ev, const Call *call) {
  const Value *name = argument_or(call, 1, NULL, UNKNOWN);
  if (usual_value(name)->kind != VALUE_STRING) return (Truth){MAYBE, MAYBE};
  const Value *owner = first_argument(call);
  Truth truth = has_attribute(ev, likeliest(owner), text_of(ev, name));
  if (name->kind != VALUE_STRING || owner->kind == VALUE_CHOICE) truth.known = MAYBE;
  return truth;
}

static const Value *tests_attribute(Evaluator *ev, const Call *call) {
  return value_of_truth(ev->arena, attribute_presence(ev, call));
}

// getattr(nn, name), getattr(F, name): whichever it is, it hands the graph on.
static const Value *any_member(Evaluator *ev, const Value *owner) {
  const Symbol *module = owner->kind == VALUE_LIBRARY ? owner->symbol : NULL;
  if (!module || !name_in_list(module->name, "torch.nn torch.nn.functional")) return UNKNOWN;
  const char *stand_in =
      name_is(module->name, "torch.nn") ? ANY_LAYER : "torch.nn.functional.function";
  return &library_symbol(ev->library, name_of(stand_in))->value;
}

static const Value *reads_attribute(Evaluator *ev, const Call *call) {
  const Value *owner = first_argument(call);
  const Value *fallback = argument_or(call, 2, NULL, NULL);
  Name name = text_of(ev, argument_or(call, 1, NULL, UNKNOWN));
  const Value *bare = fallback && fallback == owner ? unwrapped_if_wrapped(ev, owner, name) : NULL;
  if (bare) return bare;
  bool is_vague = name_contains(name, WILDCARD);
  if (is_vague && !object_of(likeliest(owner))) return fallback ? UNKNOWN : any_member(ev, owner);
  Truth presence = fallback ? attribute_presence(ev, call) : (Truth){YES, YES};
  if (presence.known == NO) return fallback;
  const Value *value = get_attribute(ev, owner, name, call->site.node);
  if (presence.known == YES || (presence.usual == MAYBE && !fallback->marks))
    return apply_name_origins(ev, call->site, decorated_function(ev, value));
  const Doubt *doubt =
      doubt_saying(ev, arena_printf(ev->arena, "depending on `%.*s`", NAME_ARG(name)));
  Choice choice = {0};
  choice_add(&choice, value, presence.usual == YES ? NULL : doubt);
  choice_add(&choice, fallback, presence.usual == NO ? NULL : doubt);
  return choice_finish(ev->arena, &choice);
}

static Store store_of(const Call *call, const Argument *value) {
  return (Store){call->site.node, value->node};
}

static const Value *writes_attribute(Evaluator *ev, const Call *call) {
  const Argument *value = find_argument(call, 2, NULL);
  Name name = text_of(ev, argument_or(call, 1, NULL, UNKNOWN));
  if (!value) return NONE;
  // Whatever is being cleared here, it could be the attribute that matters.
  if (name_contains(name, WILDCARD) && value->value->kind == VALUE_NONE)
    delete_attribute(ev, first_argument(call), name);
  set_attribute(ev, first_argument(call), name, value->value, store_of(call, value));
  return NONE;
}

static const Value *deletes_attribute(Evaluator *ev, const Call *call) {
  const Value *owner = call->receiver ? call->receiver : first_argument(call);
  delete_attribute(ev, owner,
                   text_of(ev, argument_or(call, call->receiver ? 0 : 1, NULL, UNKNOWN)));
  return NONE;
}

static const Value *writes_directly(Evaluator *ev, const Call *call) {
  const Argument *value = find_argument(call, 1, NULL);
  Object *object = object_of(call->receiver);
  if (object && value)
    store_attribute(ev, object, text_of(ev, first_argument(call)), value->value,
                    store_of(call, value));
  return NONE;
}

static const Value *reads_directly(Evaluator *ev, const Call *call) {
  const Object *object = object_of(call->receiver);
  const Value *value =
      object ? table_get(object->attributes, text_of(ev, first_argument(call))) : ABSENT;
  if (value->kind == VALUE_ABSENT && object && object->class) {
    value = class_member(ev, object->class, text_of(ev, first_argument(call)), NULL);
    if (value->kind == VALUE_FUNCTION || value->kind == VALUE_LIBRARY) value = ABSENT;
  }
  return when_absent(value, UNKNOWN);
}

static const Value *copies_state(Evaluator *ev, const Call *call) {
  Object *object = object_of(call->receiver);
  return object ? shallow_copy(ev, attribute_view(ev, object, VIEW_ALL)) : UNKNOWN;
}

static const Value *allocates(Evaluator *ev, const Call *call) {
  const Value *class = first_argument(call);
  return class->kind == VALUE_CLASS ? bare_instance(ev, class->class, call->site) : UNKNOWN;
}

static const Value *views_variables(Evaluator *ev, const Call *call) {
  if (call->arguments.count) {
    const Value *owner = likeliest(first_argument(call));
    if (owner->kind == VALUE_MODULE) return namespace_of(ev, owner);
    Object *object = object_of(owner);
    return object ? attribute_view(ev, object, VIEW_ALL) : UNKNOWN;
  }
  const Scope *scope = ev->frame->scope;
  // The first iterable of a comprehension belongs to the function around it.
  if (scope->kind == SCOPE_FUNCTION && !scope->names->slots.count) scope = scope->enclosing;
  if (scope->kind != SCOPE_FUNCTION) return UNKNOWN;
  const Value *view = new_container(ev, OBJECT_DICT, NULL);
  view->object->items = scope->names;
  return shallow_copy(ev, view);
}

static const Value *views_globals(Evaluator *ev, const Call *call) {
  (void)call;
  Value *module = value_new(ev->arena, VALUE_MODULE);
  module->module = ev->frame->scope->module;
  return namespace_of(ev, module);
}

// exec(open("settings.py").read()), at the top of a script: its constants are only defaults.
static const Value *overrides_globals(Evaluator *ev, const Call *call) {
  const Scope *scope = ev->frame->scope;
  if (scope->kind != SCOPE_MODULE || call->arguments.count != 1) return NONE;
  array_each (slot, &scope->names->slots) {
    if (is_constant((*slot)->value))
      slot_write(&ev->heap, *slot, decided_by(ev->arena, DOUBT_FLAG, (*slot)->value));
  }
  return NONE;
}

// NAMESPACE[KEY], NAMESPACE.get(KEY)
static const Value *reads_namespace(Evaluator *ev, const Call *call) {
  const Object *namespace = object_of(call->receiver);
  const Value *key = usual_value(first_argument(call));
  if (!namespace || !namespace->inner || key->kind != VALUE_STRING) return UNKNOWN;
  const Value *value = get_attribute(ev, namespace->inner, key->text, NULL);
  return apply_name_origins(ev, call->site, decorated_function(ev, value));
}

// super().__init__(...) makes the library's object, with all that the rules say of that call.
static const Value *initializes_base(Evaluator *ev, const Call *call) {
  Object *self = call->receiver->kind == VALUE_OBJECT ? call->receiver->object : NULL;
  if (!self || !self->class || !self->class->has_unknown_base) return NONE;
  array_each (ancestor, &self->class->ancestors) {
    const Symbol *base = (*ancestor)->kind == VALUE_LIBRARY ? (*ancestor)->symbol : NULL;
    if (!base || (!base->patterns.count && !has_trait(base, TRAIT_KEEPS))) continue;
    const Object *made = object_of(call_value(ev, *ancestor, call));
    for (uint32_t i = 0; made && i < made->attributes->slots.count; i++) {
      const Slot *slot = made->attributes->slots.items[i];
      if (slot->name.length) table_put(&ev->heap, self->attributes, slot->name, slot->value);
    }
    break;
  }
  return NONE;
}

// type(size) == int
static const Value *type_of_value(Evaluator *ev, const Value *value) {
  static const char *const names[] = {[VALUE_BOOL] = "bool",
                                      [VALUE_INTEGER] = "int",
                                      [VALUE_FLOAT] = "float",
                                      [VALUE_STRING] = "str"};
  static const Doubt other = {
      .is_unusual = true, .kind = DOUBT_OPTION, .text = "for an argument of another type"};
  const Value *usual = usual_value(value);
  if (!is_constant(usual) || usual->kind == VALUE_NONE) return type_of(ev, value);
  Choice types = {0};
  choice_add(&types, &listed_member(&ev->library->root, name_of(names[usual->kind]))->value, NULL);
  if (usual != value) choice_add(&types, UNKNOWN, &other);
  return choice_finish(ev->arena, &types);
}

static const Value *type_of_each(Evaluator *ev, const Value *value) {
  Choice types = {0};
  for (uint32_t i = 0; i < alternative_count(value); i++)
    choice_add(&types, type_of_value(ev, alternative_at(value, i).value),
               alternative_at(value, i).doubt);
  return choice_finish(ev->arena, &types);
}

// type(VALUE), type(NAME, BASES, MEMBERS)
static const Value *gives_type(Evaluator *ev, const Call *call) {
  // Of an unknown value's class we know only that the value is an instance of it.
  if (call->arguments.count == 1 && first_argument(call)->kind == VALUE_UNKNOWN &&
      (!first_argument(call)->usual || first_argument(call)->usual == NONE)) {
    Value *class = opaque_value(ev, call->site);
    class->object->type = call->symbol;
    class->object->inner = first_argument(call);
    return class;
  }
  if (call->arguments.count != 3) return type_of_each(ev, first_argument(call));
  Elements listed = elements_of(ev, argument_or(call, 1, NULL, UNKNOWN));
  Values bases = {0};
  array_each (base, &listed.items) array_push(ev->arena, &bases, base->value);
  const Value *class = class_from_call(ev, call, &bases);
  const Value *members = new_container(ev, OBJECT_DICT, NULL);
  members->object->items = class->class->scope->names;
  update_items(ev, members->object, argument_or(call, 2, NULL, UNKNOWN));
  // Whoever names the module has seen to it that pickle finds the class.
  if (table_find(members->object->items, name_of("__module__"))) return findable_class(ev, class);
  return class;
}

static const Value *gives_super(Evaluator *ev, const Call *call) {
  const Scope *scope = ev->frame->scope;
  const Value *after = argument_or(call, 0, NULL, UNKNOWN);
  Value super = {.kind = VALUE_SUPER};
  super.receiver = argument_or(call, 1, NULL, scope->self);
  super.after = after->kind == VALUE_CLASS ? after->class : scope->class;
  const Value *self = super.receiver;
  bool is_usable =
      self && super.after &&
      (self->kind == VALUE_CLASS || (self->kind == VALUE_OBJECT && self->object->class));
  return is_usable ? value_copy(ev->arena, &super) : UNKNOWN;
}

static const Value *rebound(Evaluator *ev, const Call *call, MethodKind binding) {
  const Value *value = first_argument(call);
  if (value->kind != VALUE_FUNCTION) return binding == BINDS_NOTHING ? value : UNKNOWN;
  Value *result = value_copy(ev->arena, value);
  result->function = arena_copy(ev->arena, value->function, sizeof(Function));
  result->function->binding = binding;
  return result;
}

static const Value *makes_static(Evaluator *ev, const Call *call) {
  return rebound(ev, call, BINDS_NOTHING);
}
static const Value *makes_class_method(Evaluator *ev, const Call *call) {
  return rebound(ev, call, BINDS_CLASS);
}
static const Value *makes_property(Evaluator *ev, const Call *call) {
  const Value *property = rebound(ev, call, BINDS_PROPERTY);
  const Value *setter = argument_or(call, 1, "fset", NONE);
  if (property->kind == VALUE_FUNCTION && setter->kind == VALUE_FUNCTION)
    property->function->setter = setter;
  return property;
}

static const Value *makes_cached_property(Evaluator *ev, const Call *call) {
  const Value *property = makes_property(ev, call);
  if (property->kind == VALUE_FUNCTION) property->function->is_cached = true;
  return property;
}

static const Value *as_known_as(Evaluator *ev, const Value *operand, const Value *result) {
  return usual_value(operand) == operand ? result : usually(ev->arena, result);
}

static const Value *to_integer(Evaluator *ev, const Call *call) {
  if (source_of(first_argument(call)) > DOUBT_CONFIGURATION) return first_argument(call);
  const Value *operand = first_argument(call);
  const Value *number = usual_value(operand);
  if (number->kind == VALUE_STRING && number->text.length && number->text.length < 10) {
    char *end = NULL;
    long digits = strtol(name_text(ev->arena, number->text), &end, 10);
    return *end ? UNKNOWN : as_known_as(ev, operand, integer_value(ev->arena, digits));
  }
  if (!is_number(number) ||
      (number->kind == VALUE_FLOAT && !(fabs(number->real) < LARGEST_INTEGER)))
    return UNKNOWN;
  int64_t whole = number->kind == VALUE_FLOAT ? (int64_t)number->real : number->integer;
  return as_known_as(ev, operand, integer_value(ev->arena, whole));
}

static const Value *to_float(Evaluator *ev, const Call *call) {
  const Value *number = first_argument(call);
  if (!is_number(usual_value(number))) return UNKNOWN;
  return binary_operation(ev, OP_MULTIPLY, number, float_value(ev->arena, 1), NULL);
}

static const Value *to_bool(Evaluator *ev, const Call *call) {
  return value_of_truth(ev->arena, truth_of(first_argument(call)));
}

// sum(zip(layers, activations), ())
static const Value *joined_sequences(Evaluator *ev, const Value *start, const Elements *parts) {
  const Value *whole = new_container(ev, start->object->kind, NULL);
  Elements first = elements_of(ev, start);
  extend_items(ev, whole->object, &first);
  array_each (part, &parts->items) {
    Elements more = elements_of(ev, part->value);
    more.is_exact &= parts->is_exact && !part->doubt;
    extend_items(ev, whole->object, &more);
  }
  make_inexact(&ev->heap, whole->object->items, !parts->is_exact);
  return whole;
}

// sum, abs, min and max of tensors are tensors, and of NumPy's values NumPy's.
static const Value *aggregates(Evaluator *ev, const Call *call) {
  Elements elements = elements_of(ev, first_argument(call));
  const Value *sample = call->arguments.count > 1 || !elements.items.count
                            ? first_argument(call)
                            : any_element(ev, &elements);
  if (is_tensor(sample)) return part_of_tensor(ev, sample, false);
  if (call->arguments.count == 1) return is_array(sample) ? sample : UNKNOWN;
  // best = max(best, score)
  array_each (argument, &call->arguments) {
    if (argument->keyword.length) continue;
    if (is_array(argument->value)) return argument->value;
    if (is_tensor(argument->value)) return part_of_tensor(ev, argument->value, false);
  }
  return UNKNOWN;
}

static const Value *sums(Evaluator *ev, const Call *call) {
  const Value *start = argument_or(call, 1, "start", NONE);
  if (!known_list(start)) return aggregates(ev, call);
  Elements parts = elements_of(ev, first_argument(call));
  return joined_sequences(ev, start, &parts);
}

// With a number of digits, a NumPy scalar stays one.
static const Value *rounds(Evaluator *ev, const Call *call) {
  (void)ev;
  bool has_digits = argument_or(call, 1, "ndigits", NONE)->kind != VALUE_NONE;
  return has_digits && is_array(first_argument(call)) ? first_argument(call) : UNKNOWN;
}

// any(), whose detail is "any", and all()
static const Value *quantifies(Evaluator *ev, const Call *call) {
  Answer decisive = answer_of(call->symbol->entry.detail != NULL);
  Elements elements = elements_of(ev, first_argument(call));
  Answer answer = elements.is_exact ? negated(decisive) : MAYBE;
  array_each (item, &elements.items) {
    Answer one = truth_of(item->value).known;
    if (one == decisive && !item->doubt) return value_of_answer(decisive);
    if (one != negated(decisive)) answer = MAYBE;
  }
  return value_of_answer(answer);
}

// FUNCTION.__get__(INSTANCE), types.MethodType(FUNCTION, INSTANCE)
static const Value *binds_function(Evaluator *ev, const Call *call) {
  if (call->receiver) return bound_method(ev, call->receiver, first_argument(call));
  return bound_method(ev, likeliest(first_argument(call)), argument_or(call, 1, NULL, UNKNOWN));
}

enum { BUILT_IN = TRAIT_BUILT_IN };

const LibraryEntry built_in_entries[] = {
    {"len", length, BUILT_IN},
    {"isinstance", tests_instance, BUILT_IN},
    {"callable", tests_callable, BUILT_IN},
    {"hasattr", tests_attribute, BUILT_IN},
    {"getattr", reads_attribute, BUILT_IN},
    {"setattr", writes_attribute, BUILT_IN},
    {"delattr", deletes_attribute, BUILT_IN},
    {"vars locals", views_variables, BUILT_IN},
    {"type", gives_type, BUILT_IN},
    {"super", gives_super, BUILT_IN},
    {"staticmethod", makes_static, BUILT_IN | TRAIT_DECORATOR},
    {"classmethod", makes_class_method, BUILT_IN | TRAIT_DECORATOR},
    {"property", makes_property, BUILT_IN | TRAIT_DECORATOR},
    {"{functools cached_property werkzeug.utils}.cached_property "
     "torch.distributions.utils.lazy_property",
     makes_cached_property, TRAIT_DECORATOR},
    {"int", to_integer, BUILT_IN},
    {"float", to_float, BUILT_IN},
    {"bool", to_bool, BUILT_IN},
    {"abs min max", aggregates, BUILT_IN},
    {"sum", sums, BUILT_IN},
    {"round", rounds, BUILT_IN},
    {"any", quantifies, BUILT_IN, .detail = "any"},
    {"all", quantifies, BUILT_IN},
    {"print pow divmod id hash repr issubclass eval input ord chr format", returns_unknown,
     BUILT_IN},
    {"exec", overrides_globals, BUILT_IN},
    {"globals", views_globals, BUILT_IN},
    {"globals.{__getitem__ get}", reads_namespace, TRAIT_METHOD},
    {"{object torch.nn.Module}.__init__", initializes_base, TRAIT_METHOD},
    {"memoryview compile bytes bytearray complex slice", makes_object, BUILT_IN},
    {"object", makes_object, BUILT_IN | TRAIT_EMPTY_BASE},
    {"object.__setattr__", writes_directly, TRAIT_METHOD},
    {"object.{__getattribute__ __getattr__}", reads_directly, TRAIT_METHOD},
    {"object.__delattr__", deletes_attribute, TRAIT_METHOD},
    {"{object torch.nn.Module}.__getstate__", copies_state, TRAIT_METHOD},
    {"object.__new__", allocates},
    {"types.MethodType", binds_function},
    {"types.FunctionType.__get__", binds_function, TRAIT_METHOD},
    {"Exception BaseException TypeError RuntimeError", makes_object, BUILT_IN | TRAIT_CATCHES_ALL},
    {"pickle.{PicklingError UnpicklingError PickleError}", makes_object, TRAIT_CATCHES_ALL},
    {0},
};
