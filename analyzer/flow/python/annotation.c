// Arguments that nobody is seen to pass. Their defaults and annotations still tell something:
// `config: BertConfig` has that class's defaults, and `offset: Tensor` is a tensor.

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

// Without blanks and line breaks.
Name annotation_of(Evaluator *ev, const Function *function, const Parameter *parameter) {
  if (parameter->annotation.start == parameter->annotation.end) return (Name){0};
  Name written = source_slice(unit_of(ev, function->scope->module)->source, parameter->annotation);
  char *text = arena_allocate(ev->arena, written.length);
  uint32_t length = 0;
  for (uint32_t i = 0; i < written.length; i++)
    if ((unsigned char)written.data[i] > ' ' && written.data[i] != '\\')
      text[length++] = written.data[i];
  return name_of_bytes(text, length);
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

// What a model is built with is on the CPU, or is the device that it is told to use. NULL if the
// annotation names neither.
static const Value *annotated_part(Evaluator *ev, const Function *function, Name type) {
  const Class *class = function->scope->class;
  if (!class || !(class->traits & TRAIT_MODEL) || !name_is(function->name, "__init__")) return NULL;
  if (name_is(type, "torch.device")) return device_value(ev->arena, PLACEMENT_GIVEN);
  if (!name_in_list(type, "Tensor torch.Tensor") || ev->call_depth) return NULL;
  return tensor_value(ev->arena, (Tensor){GRAD_UNKNOWN, PLACEMENT_DEFAULT, .has_dimensions = true});
}

const Value *annotated_value(Evaluator *ev, const Object *argument) {
  Name type = argument->schema;
  const char *dot = memchr(type.data, '.', type.length);
  Name first = dot ? name_of_bytes(type.data, (size_t)(dot - type.data)) : type;
  const Value *value = scope_get(ev, module_scope(ev, argument->site.module), first);
  if (value->kind != VALUE_LIBRARY) return dot ? UNKNOWN : value;
  Name whole = name_of(arena_printf(ev->arena, "%.*s%.*s", NAME_ARG(value->symbol->name),
                                    (int)(type.length - first.length), type.data + first.length));
  return &library_symbol(ev->library, whole)->value;
}

// `encoder: nn.Module` is a network of which we see nothing.
static bool names_a_model(Evaluator *ev, const Object *argument) {
  return name_is(name_last_part(argument->schema), "Module") &&
         annotated_value(ev, argument) == &ev->library->module_type->value;
}

const Value *unknown_argument(Evaluator *ev, const Function *function, const Parameter *parameter,
                              const Value *usual) {
  Name annotation = annotation_of(ev, function, parameter);
  const Value *part = usual || !annotation.length ? NULL : annotated_part(ev, function, annotation);
  if (part) return part;
  if (usual && usual->kind != VALUE_NONE) return usually(ev->arena, usual);
  Value *value = opaque_value(ev, (Site){function->scope->module, function->node});
  value->usual = usual;
  value->object->is_argument = !ev->call_depth;
  value->object->schema = annotated_type(annotation);
  if (!usual && names_a_model(ev, value->object)) {
    value->object->whole = value->object;
    SET_FACT(&ev->heap, value->object, is_model, true);
  }
  return value;
}
