// Arguments that nobody is seen to pass. Their names, defaults and annotations still tell
// something: `config: BertConfig` has that class's defaults, and `device` is a device.

#include "flow/evaluator.h"

static bool is_name_character(char c) {
  return c == '_' || c == '.' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
         (c >= 'A' && c <= 'Z');
}

// The one type in "Config", Optional[Config] or Config | None. Empty for anything richer.
Name annotated_type(Name annotation) {
  Name found = {0};
  for (uint32_t i = 0; i < annotation.length; i++) {
    uint32_t start = i;
    while (i < annotation.length && is_name_character(annotation.data[i])) i++;
    Name word = name_of_bytes(annotation.data + start, i - start);
    if (!word.length || name_in_list(name_last_part(word), "Optional None")) continue;
    if (found.length) return (Name){0};
    found = word;
  }
  return found;
}

Name annotation_of(Evaluator *ev, const Function *function, const Parameter *parameter) {
  if (parameter->annotation.start == parameter->annotation.end) return (Name){0};
  return source_slice(unit_of(ev, function->scope->module)->source, parameter->annotation);
}

static const Value *schema_default(Evaluator *ev, const Class *schema, Name name) {
  const Value *member = class_member(ev, schema, name, NULL);
  if (member->kind != VALUE_ABSENT) return member;
  const Value *constructor = class_member(ev, schema, name_of("__init__"), NULL);
  const FunctionSyntax *syntax =
      constructor->kind == VALUE_FUNCTION ? function_syntax(ev, constructor->function) : NULL;
  for (uint32_t i = 0; syntax && i < syntax->parameters.count; i++)
    if (name_equals(syntax->parameters.items[i].name, name))
      return default_of(ev, constructor->function, i);
  return NULL;
}

// None is left out: in settings it mostly stands for a value that the constructor works out.
const Value *usual_setting(Evaluator *ev, const Object *settings, Name name) {
  if (!settings->schema.length) return NULL;
  const Value *class = scope_get(ev, module_scope(ev, settings->site.module), settings->schema);
  if (class->kind != VALUE_CLASS || (class->class->traits & TRAIT_MODEL)) return NULL;
  const Value *value = schema_default(ev, class->class, name);
  return value && is_constant(value) && value->kind != VALUE_NONE ? value : NULL;
}

static const Value *unknown_device(Evaluator *ev, const Value *usual) {
  const Value *device = device_value(ev->arena, PLACEMENT_FIXED);
  if (!usual || usual->kind != VALUE_NONE) return device;
  Choice choice = {0};
  choice_add(&choice, NONE, NULL);
  choice_add(&choice, device, doubt_saying(ev, "when a `device` is passed"));
  return choice_finish(ev->arena, &choice);
}

// `encoder: nn.Module` is a network of which we see nothing.
static bool names_a_model(Evaluator *ev, const Function *function, Name type) {
  const char *dot = type.length ? memchr(type.data, '.', type.length) : NULL;
  Name first = dot ? name_of_bytes(type.data, (size_t)(dot - type.data)) : type;
  if (!name_is(name_last_part(type), "Module")) return false;
  const Value *value = scope_get(ev, module_scope(ev, function->scope->module), first);
  if (value->kind != VALUE_LIBRARY) return false;
  Name whole = name_of(arena_printf(ev->arena, "%.*s%.*s", NAME_ARG(value->symbol->name),
                                    (int)(type.length - first.length), type.data + first.length));
  return library_symbol(ev->library, whole) == ev->library->module_type;
}

const Value *unknown_argument(Evaluator *ev, const Function *function, const Parameter *parameter,
                              const Value *usual) {
  bool is_constructor = name_is(function->name, "__init__");
  if (is_constructor && name_is(parameter->name, "device")) return unknown_device(ev, usual);
  if (usual && usual->kind != VALUE_NONE) return usually(ev->arena, usual);
  Value *value = opaque_value(ev, (Site){function->scope->module, function->node});
  value->usual = usual;
  value->object->is_argument = !ev->call_depth;
  value->object->schema = annotated_type(annotation_of(ev, function, parameter));
  if (!usual && names_a_model(ev, function, value->object->schema)) {
    value->object->whole = value->object;
    SET_FACT(&ev->heap, value->object, is_model, true);
  }
  return value;
}
