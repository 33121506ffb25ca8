// A name is free only if its word stands nowhere in the code that could see it.

#include "fix/naming.h"

#include <ctype.h>

#define MODULE_PRIVATES                                                                            \
  "_apply _backward_hooks _backward_pre_hooks _buffers _call_impl _compiled_call_impl "            \
  "_forward_hooks _forward_pre_hooks _get_name _load_from_state_dict _load_state_dict_pre_hooks "  \
  "_load_state_dict_post_hooks _modules _named_members _parameters _save_to_state_dict "           \
  "_slow_forward _state_dict_hooks _state_dict_pre_hooks _version _wrapped_call_impl"

bool is_identity(const Spot *spot) {
  if (!spot_is(spot, NODE_LAMBDA)) return false;
  const FunctionSyntax *lambda = spot->node->function;
  const Parameter *parameter = lambda->parameters.items;
  return lambda->parameters.count == 1 && parameter->kind <= PARAMETER_PLAIN &&
         !parameter->default_value && lambda->body->kind == NODE_NAME &&
         name_equals(lambda->body->name, parameter->name);
}

// "LambdaLR" gives "lambda_lr", and "a-b" gives "a_b".
static Name snake_case(Arena *arena, Name text) {
  Buffer out = {0};
  for (uint32_t i = 0; i < text.length; i++) {
    unsigned char c = (unsigned char)text.data[i];
    bool is_kept = c < 0x80 && isalnum(c);
    bool starts_word = isupper(c) && i && islower((unsigned char)text.data[i - 1]);
    if ((starts_word || !is_kept) && out.length && out.data[out.length - 1] != '_')
      buffer_add_char(&out, '_');
    if (is_kept) buffer_add_char(&out, (char)tolower(c));
  }
  return name_of(buffer_finish(&out, arena));
}

static Name joined(Arena *arena, Name first, Name second) {
  if (!first.length) return second;
  return name_of(arena_printf(arena, "%.*s_%.*s", NAME_ARG(first), NAME_ARG(second)));
}

static Name last_word(const Spot *spot) {
  if (spot_is(spot, NODE_SUBSCRIPT))
    return last_word(spot_child(spot, spot->node->children[1]->kind == NODE_STRING));
  bool has_name =
      spot_is(spot, NODE_NAME) || spot_is(spot, NODE_ATTRIBUTE) || spot_is(spot, NODE_STRING);
  return has_name ? spot->node->name : (Name){0};
}

// The variable, key, keyword or parameter that takes the value; empty if there is none.
static Name label_of(const Spot *value) {
  const Spot *parent = value->parent;
  if (spot_is(parent, NODE_KEYWORD)) return parent->node->name;
  if (spot_is_child(value, NODE_PAIR, 1)) return last_word(spot_child(parent, 0));
  if (!spot_is(parent, NODE_FUNCTION)) return last_word(target_of(value));
  array_each (parameter, &parent->node->function->parameters)
    if (parameter->default_value == value->node) return parameter->name;
  return (Name){0};
}

static Name purpose_of(const Spot *lambda) {
  Arena *arena = arena_of(lambda);
  const Spot *value = choice_around(lambda);
  if (label_of(value).length) return label_of(value);
  const Spot *call = call_taking(value);
  Name callee = call ? last_word(spot_child(call, 0)) : (Name){0};
  if (name_ends_with(callee, "_hook") && called_method(call).length) {
    const Spot *layer = spot_child(spot_child(call, 0), 0);
    Name kind = name_of(name_ends_with(callee, "_pre_hook") ? "pre_hook" : "hook");
    return joined(arena, method_of_self(layer) ? (Name){0} : last_word(layer), kind);
  }
  if (name_in_list(called_method(call), "append insert"))
    callee = last_word(spot_child(spot_child(call, 0), 0));
  Name role = name_of(name_is(callee, "defaultdict") ? "default" : "fn");
  for (; value->parent && !spot_is(value, NODE_FUNCTION); value = value->parent)
    if (label_of(value).length) return joined(arena, label_of(value), role);
  return joined(arena, callee.length ? callee : variable_named_by(value->node), role);
}

Name name_for(const Spot *function) {
  if (is_identity(function)) return name_of("identity");
  Name name =
      spot_is(function, NODE_LAMBDA) ? purpose_of(function) : function->node->function->name;
  name = snake_case(arena_of(function), name);
  return name.length ? name : name_of("fn");
}

// What the names for one purpose start with.
typedef struct {
  unsigned next_number;
  bool is_in_file;
} Stem;

static bool is_taken(File *file, const Family *family, const Stem *stem, const char *name) {
  Span found;
  if (map_get(&file->new_names, name_of(name)) ||
      (stem->is_in_file && find_word(file, file_span(file), name_of(name), &found)))
    return true;
  if (!family) return false;
  // A relative in another file may be given a method in this round too.
  array_each (class, &family->classes)
    if (map_get(&(*class)->file->new_names, name_of(name))) return true;
  return family_has_word(family, name) || name_in_list(name_of(name), MODULE_PRIVATES);
}

static const char *free_name(File *file, const Family *family, Name purpose) {
  Arena *arena = file->round->arena;
  const char *name = arena_printf(arena, "_%.*s", NAME_ARG(purpose));
  Stem *stem = map_get(&file->stems, purpose);
  if (!stem) {
    stem = arena_copy(arena, &(Stem){2, strstr(file->text, name) != NULL}, sizeof(Stem));
    map_put(arena, &file->stems, purpose, stem);
  }
  while (is_taken(file, family, stem, name))
    name = arena_printf(arena, "_%.*s_%u", NAME_ARG(purpose), stem->next_number++);
  map_put(arena, &file->new_names, name_of(name), name);
  return name;
}

const char *new_global_name(File *file, Name purpose) { return free_name(file, NULL, purpose); }

const char *new_method_name(const Spot *class, Name purpose) {
  const Family *family = family_of(class);
  Arena *arena = arena_of(class);
  if (family->has_library_base || family->is_partial)
    purpose = joined(arena, snake_case(arena, class->node->class_syntax->name), purpose);
  return free_name(class->file, family, purpose);
}
