// Code that looks at code: signatures, the names of a module, and the making of classes.

#include "flow/library/behaviours.h"

static const Value *inspect_constant(Evaluator *ev, const char *name) {
  const Symbol *parameter = library_symbol(ev->library, name_of("inspect.Parameter"));
  return &library_member(ev->library, parameter, name_of(name))->value;
}

static const Value *described_parameter(Evaluator *ev, Function *function, uint32_t index) {
  static const char *const kinds[] = {"POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY",
                                      "VAR_POSITIONAL", "VAR_KEYWORD"};
  const Parameter *parameter = &function->node->function->parameters.items[index];
  Site site = {function->scope->module, parameter->default_value};
  const Value *usual = default_of(ev, function, index);
  Value *described = opaque_value(ev, here(ev, NULL));
  Table *fields = described->object->attributes;
  table_put(&ev->heap, fields, name_of("name"), string_value(ev->arena, parameter->name));
  table_put(&ev->heap, fields, name_of("kind"), inspect_constant(ev, kinds[parameter->kind]));
  table_put(&ev->heap, fields, name_of("empty"), inspect_constant(ev, "empty"));
  table_put(&ev->heap, fields, name_of("default"),
            usual ? stepped(ev, usual, (Step){STEP_PASSED, .site = site, .name = function->name})
                  : inspect_constant(ev, "empty"));
  return described;
}

// False if they are not known. A function with *args may be a wrapper, and then it shows the
// parameters of another.
static bool list_parameters(Evaluator *ev, const Value *callee, Object *parameters) {
  bool is_bound = callee->kind == VALUE_METHOD || callee->kind == VALUE_CLASS;
  if (callee->kind == VALUE_METHOD) callee = callee->callable;
  if (callee->kind == VALUE_CLASS)
    callee = class_member(ev, callee->class, name_of("__init__"), NULL);
  if (callee->kind != VALUE_FUNCTION) return false;
  Function *function = callee->function;
  const FunctionSyntax *syntax = function_syntax(ev, function);
  if (!syntax || function->has_own_decorators || !name_equals(syntax->name, function->name))
    return false;
  for (uint32_t i = is_bound; i < syntax->parameters.count; i++) {
    const Parameter *parameter = &syntax->parameters.items[i];
    if (parameter->kind == PARAMETER_REST) return false;
    table_put(&ev->heap, parameters->items, parameter->name, described_parameter(ev, function, i));
  }
  return true;
}

// The parameters lie out of sight: a signature pickles, and only the view of them does not.
static const Value *gives_signature(Evaluator *ev, const Call *call) {
  const Value *parameters = new_container(ev, OBJECT_DICT, NULL);
  bool are_known = list_parameters(ev, first_argument(call), parameters->object);
  make_inexact(&ev->heap, parameters->object->items, !are_known);
  const Value *signature = constructed(ev, call);
  signature->object->inner = parameters;
  return signature;
}

static const Value *gives_parameters(Evaluator *ev, const Call *call) {
  (void)ev;
  const Object *signature = object_of(call->receiver);
  return signature && signature->inner ? signature->inner : UNKNOWN;
}

static const Value *tests_module(Evaluator *ev, const Call *call) {
  const Value *value = first_argument(call);
  if (kinds_of(ev, value) & KIND_MODULE) return bool_value(true);
  bool is_open =
      value->kind == VALUE_UNKNOWN || value->kind == VALUE_LIBRARY || value->kind == VALUE_CHOICE;
  return is_open || value->marks ? UNKNOWN : bool_value(false);
}

// dir(MODULE)
static const Value *lists_names(Evaluator *ev, const Call *call) {
  const Value *module = first_argument(call);
  const Value *names = module->kind == VALUE_MODULE ? as_dict(ev, namespace_of(ev, module)) : NULL;
  if (!names || names->kind != VALUE_OBJECT) return UNKNOWN;
  Elements keys = elements_of(ev, names);
  return container_of(ev, OBJECT_LIST, &keys);
}

// items() and its kin, on vars(MODULE)
static const Value *reads_as_dict(Evaluator *ev, const Call *call) {
  const Symbol *method =
      listed_member(ev->library->container_types[OBJECT_DICT], name_last_part(call->symbol->name));
  return call_value(ev, library_method(ev, method, as_dict(ev, call->receiver)), call);
}

// super().__new__(METACLASS, NAME, BASES, BODY) gives the class whose body that is.
static const Value *allocates_class(Evaluator *ev, const Call *call) {
  (void)ev;
  const Object *body = object_of(argument_or(call, 3, NULL, UNKNOWN));
  return body && body->inner ? body->inner : UNKNOWN;
}

// super().__call__(...), in a metaclass
static const Value *constructs(Evaluator *ev, const Call *call) {
  return call->receiver->kind == VALUE_CLASS ? construct(ev, call->receiver, call) : UNKNOWN;
}

// TypedDict("Name", FIELDS)
static const Value *gives_dict_type(Evaluator *ev, const Call *call) {
  (void)call;
  return &ev->library->container_types[OBJECT_DICT]->value;
}

const LibraryEntry reflection_entries[] = {
    {"inspect.signature", gives_signature},
    {"inspect.signature.parameters", gives_parameters, TRAIT_METHOD | TRAIT_VARIABLE},
    {"inspect.Parameter.{empty POSITIONAL_ONLY POSITIONAL_OR_KEYWORD KEYWORD_ONLY VAR_POSITIONAL "
     "VAR_KEYWORD}",
     returns_unknown},
    {"inspect.ismodule", tests_module},
    {"dir", lists_names, TRAIT_BUILT_IN},
    {"globals.{keys values items copy}", reads_as_dict, TRAIT_METHOD},
    {"abc.ABCMeta", returns_unknown, .family = "type"},
    {"type.__new__", allocates_class},
    {"type.__call__", constructs, TRAIT_METHOD},
    {"typing.TypedDict", gives_dict_type, TRAIT_EMPTY_BASE, OBJECT_DICT},
    {0},
};
