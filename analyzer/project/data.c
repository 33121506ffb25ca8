// A configuration file is parsed once, by the reader that its name asks for.

#include "project/data.h"

#include <cJSON.h>

#include "base/path.h"
#include "project/state.h"
#include "project/toml.h"

Node *data_node(Arena *arena, NodeKind kind, Span span, const Nodes *children) {
  uint32_t count = children ? children->count : 0;
  Node *node = arena_allocate(arena, sizeof(Node) + count * sizeof(Node *));
  node->kind = (uint8_t)kind;
  node->span = span;
  node->count = count;
  for (uint32_t i = 0; i < count; i++) node->children[i] = children->items[i];
  return node;
}

typedef struct {
  Arena *arena;
  Array(Span) lines;
  uint32_t values;
} TomlLowering;

static const Node *string_node(Arena *arena, const char *text, Span span) {
  Node *node = data_node(arena, NODE_STRING, span, NULL);
  node->name = name_of(text);
  return node;
}

static const Node *lower_toml(TomlLowering *l, const TomlValue *value, uint32_t depth) {
  Span span =
      value->line && value->line <= l->lines.count ? l->lines.items[value->line - 1] : (Span){0};
  if (++l->values > MAX_DATA_VALUES || depth > MAX_DATA_DEPTH || value->kind == TOML_TIME)
    return data_node(l->arena, NODE_UNKNOWN, span, NULL);
  if (value->kind == TOML_STRING) return string_node(l->arena, value->text, span);
  if (value->kind > TOML_STRING) {
    Node *scalar = plain_scalar(l->arena, name_of(value->text));
    if (scalar->kind == NODE_STRING) scalar->kind = NODE_UNKNOWN;
    scalar->span = span;
    return scalar;
  }
  Nodes children = {0};
  array_each (item, &value->items) {
    const Node *child = lower_toml(l, *item, depth + 1);
    if (value->kind == TOML_TABLE) {
      const Node *parts[] = {string_node(l->arena, (*item)->key, child->span), child};
      child = data_node(l->arena, NODE_PAIR, child->span, &(Nodes){parts, 2});
    }
    array_push(l->arena, &children, child);
  }
  return data_node(l->arena, value->kind == TOML_TABLE ? NODE_DICT : NODE_LIST, span, &children);
}

static void read_toml(const Source *source, Data *data) {
  TomlError error = {0};
  const TomlValue *table = toml_read(&data->arena, source->text, source->length, "", &error);
  data->problem = (Problem){source->path, 0, error.line, error.message};
  if (error.message || !table) return;
  TomlLowering lowering = {&data->arena};
  for (uint32_t at = 0; at < source->length; at = array_last(&lowering.lines).end + 1)
    array_push(&data->arena, &lowering.lines, source_line_at(source, at));
  const Node *root = lower_toml(&lowering, table, 0);
  if (lowering.values <= MAX_DATA_VALUES) data->root = root;
}

// A little of JSON, such as an escaped surrogate, is no YAML.
static bool is_valid_json(const Source *source) {
  cJSON *parsed = cJSON_ParseWithOpts(source->text, NULL, true);
  cJSON_Delete(parsed);
  return parsed != NULL;
}

static Data *data_new(const Source *source) {
  Data *data = must_allocate_zeroed(1, sizeof(Data));
  if (source->problem.message || source->length > MAX_DATA_KIBIBYTES * 1024) return data;
  if (name_ends_with(name_of(source->path), ".toml"))
    read_toml(source, data);
  else
    read_yaml(source, data);
  return data;
}

const Data *project_data(Project *project, const Module *file) {
  const Source *source = project_unit(project, file)->source;
  ModuleState *state = file->state;
  lock_take(&state->lock);
  Data *data = state->data;
  lock_release(&state->lock);
  if (data) return data;
  data = data_new(source);
  if (data->problem.message && name_ends_with(name_of(source->path), ".json")) {
    lock_take(&project->lock); // cJSON keeps its last error in a global
    if (is_valid_json(source)) data->problem.message = NULL;
    lock_release(&project->lock);
  }
  lock_take(&state->lock);
  if (state->data)
    data_delete(data);
  else
    state->data = data;
  data = state->data;
  lock_release(&state->lock);
  return data;
}

void data_delete(Data *data) {
  if (data) arena_free(&data->arena);
  free(data);
}
