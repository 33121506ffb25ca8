// libyaml's events become nodes. It reads JSON too, which is YAML's flow style. No tag is acted on.

#include <errno.h>
#include <yaml.h>

#include "project/data.h"

typedef struct {
  const Node *node;
  uint32_t size, height;
} Anchor;

typedef struct {
  const Source *source;
  Data *data;
  yaml_parser_t parser;
  yaml_event_t event;
  size_t character; // libyaml counts characters; this one starts at `offset`
  uint32_t offset;
  Map anchors;
  uint32_t values, deepest;
  bool has_stopped;
} Reader;

static bool read_integer(const char *text, int64_t *integer) {
  char *end = NULL;
  errno = 0;
  *integer = strtoll(text, &end, 0);
  return !*end && !errno;
}

// Not strtod, which would depend on the locale of a program that embeds us.
static bool read_real(const char *text, double *real) {
  const char *at = text + (*text == '-' || *text == '+');
  double scale = 1;
  bool has_point = false;
  bool has_digit = false;
  for (*real = 0; (*at >= '0' && *at <= '9') || (*at == '.' && !has_point); at++) {
    if (has_point) scale *= 10;
    has_point |= *at == '.';
    has_digit |= *at != '.';
    if (*at != '.') *real = *real * 10 + (*at - '0');
  }
  char *end = (char *)at;
  long exponent = (*at == 'e' || *at == 'E') && at[1] ? strtol(at + 1, &end, 10) : 0;
  if (*end || !has_digit || exponent < -300 || exponent > 300) return false;
  for (; exponent < 0; exponent++) scale *= 10;
  for (; exponent > 0; exponent--) *real *= 10;
  *real /= *text == '-' ? -scale : scale;
  return true;
}

Node *plain_scalar(Arena *arena, Name text) {
  Node *node = arena_new(arena, Node);
  char *digits = name_text(arena, text);
  bool is_numeric = text.length && strchr("+-.0123456789", *digits);
  size_t kept = 0;
  for (uint32_t i = 0; i < text.length; i++)
    if (digits[i] != '_') digits[kept++] = digits[i];
  digits[kept] = '\0';
  if (!text.length || name_in_list(text, "~ null Null NULL"))
    node->kind = NODE_NONE;
  else if (name_in_list(text, "true True TRUE yes Yes YES on On ON"))
    node->kind = NODE_TRUE;
  else if (name_in_list(text, "false False FALSE no No NO off Off OFF"))
    node->kind = NODE_FALSE;
  else if (is_numeric && read_integer(digits, &node->integer))
    node->kind = NODE_INTEGER;
  else if (is_numeric && read_real(digits, &node->real))
    node->kind = NODE_FLOAT;
  else if (!name_in_list(text, ".inf -.inf .nan NaN Infinity -Infinity"))
    node->kind = NODE_STRING;
  if (node->kind == NODE_STRING) node->name = name_of_bytes(name_text(arena, text), text.length);
  return node;
}

static uint32_t offset_of(Reader *reader, yaml_mark_t mark) {
  const Source *source = reader->source;
  for (; reader->character < mark.index && reader->offset < source->length; reader->character++) {
    do reader->offset++;
    while (((unsigned char)source->text[reader->offset] & 0xC0) == 0x80);
  }
  return reader->offset;
}

static void stop(Reader *reader, size_t line, const char *reason) {
  if (!reader->has_stopped && reason)
    reader->data->problem = (Problem){reader->source->path, 0, (uint32_t)line + 1, reason};
  reader->has_stopped = true;
}

static bool advance(Reader *reader) {
  yaml_event_delete(&reader->event);
  if (!reader->has_stopped && !yaml_parser_parse(&reader->parser, &reader->event))
    stop(reader, reader->parser.problem_mark.line,
         reader->parser.problem ? reader->parser.problem : "it cannot be parsed");
  return !reader->has_stopped;
}

static bool has_tag(const yaml_char_t *tag, const char *tags) {
  return tag && name_in_list(name_of((const char *)tag), tags);
}

static const Node *read_scalar(Reader *reader, Span span) {
  Arena *arena = &reader->data->arena;
  const yaml_char_t *tag = reader->event.data.scalar.tag;
  Name text =
      name_of_bytes((char *)reader->event.data.scalar.value, reader->event.data.scalar.length);
  bool is_plain = reader->event.data.scalar.plain_implicit ||
                  has_tag(tag, YAML_INT_TAG " " YAML_FLOAT_TAG " " YAML_BOOL_TAG " " YAML_NULL_TAG);
  Node *node = is_plain ? plain_scalar(arena, text) : arena_new(arena, Node);
  node->span = span;
  if (is_plain || (tag && !has_tag(tag, YAML_STR_TAG))) return node;
  node->kind = NODE_STRING;
  node->name = name_of_bytes(name_text(arena, text), text.length);
  return node;
}

static const Node *read_value(Reader *reader, uint32_t depth);

static const Node *pair_of(Reader *reader, const Node *key, const Node *value) {
  Span line = source_line_at(reader->source, key->span.start);
  Span span = key->span;
  if (value->span.end > span.end && value->span.end <= line.end) span.end = value->span.end;
  bool merges = key->kind == NODE_STRING && name_is(key->name, "<<");
  Nodes parts = {(const Node *[]){key, value} + merges, 2U - merges};
  return data_node(&reader->data->arena, merges ? NODE_DOUBLE_STARRED : NODE_PAIR, span, &parts);
}

static const Node *read_collection(Reader *reader, Span span, uint32_t depth) {
  bool is_dict = reader->event.type == YAML_MAPPING_START_EVENT;
  const yaml_char_t *tag =
      is_dict ? reader->event.data.mapping_start.tag : reader->event.data.sequence_start.tag;
  bool is_known =
      !tag || has_tag(tag, YAML_MAP_TAG " " YAML_SEQ_TAG " tag:yaml.org,2002:python/tuple");
  yaml_event_type_t end = is_dict ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT;
  Nodes children = {0};
  while (advance(reader) && reader->event.type != end) {
    const Node *child = read_value(reader, depth + 1);
    const Node *value = is_dict && advance(reader) ? read_value(reader, depth + 1) : NULL;
    if (reader->has_stopped) break;
    array_push(NULL, &children, value ? pair_of(reader, child, value) : child);
  }
  NodeKind kind = is_dict ? NODE_DICT : NODE_LIST;
  const Node *node = data_node(&reader->data->arena, is_known ? kind : NODE_UNKNOWN, span,
                               is_known ? &children : NULL);
  array_free(&children);
  return node;
}

static void count_values(Reader *reader, uint32_t size, uint32_t depth) {
  reader->values += size;
  if (depth > reader->deepest) reader->deepest = depth;
  if (reader->values > MAX_DATA_VALUES) stop(reader, 0, NULL);
  if (depth > MAX_DATA_DEPTH)
    stop(reader, reader->event.start_mark.line,
         arena_printf(&reader->data->arena, "nested deeper than the limit of %d", MAX_DATA_DEPTH));
}

static const Node *read_alias(Reader *reader, uint32_t depth) {
  const Anchor *anchor =
      map_get(&reader->anchors, name_of((char *)reader->event.data.alias.anchor));
  if (!anchor) {
    stop(reader, reader->event.start_mark.line, "found an alias of nothing that is complete");
    return NULL;
  }
  count_values(reader, anchor->size, depth + anchor->height);
  return anchor->node;
}

// NULL only once the reader has stopped.
static const Node *read_value(Reader *reader, uint32_t depth) {
  const yaml_event_t *event = &reader->event;
  if (event->type == YAML_ALIAS_EVENT) return read_alias(reader, depth);
  Arena *arena = &reader->data->arena;
  bool is_scalar = event->type == YAML_SCALAR_EVENT;
  // The three kinds of event all start with their anchor.
  const char *label = (char *)event->data.scalar.anchor;
  if (label) label = arena_text(arena, label);
  uint32_t before = reader->values;
  uint32_t deepest = reader->deepest;
  reader->deepest = depth;
  count_values(reader, 1, depth);
  Span span = {offset_of(reader, event->start_mark)};
  span.end = offset_of(reader, event->end_mark);
  const Node *node = is_scalar ? read_scalar(reader, span) : read_collection(reader, span, depth);
  Anchor anchor = {node, reader->values - before, reader->deepest - depth};
  if (label)
    map_put(arena, &reader->anchors, name_of(label), arena_copy(arena, &anchor, sizeof anchor));
  if (deepest > reader->deepest) reader->deepest = deepest;
  return node;
}

// Of a stream of several documents we cannot tell which the program takes.
static const Node *read_stream(Reader *reader) {
  advance(reader);
  if (!advance(reader)) return NULL;
  if (reader->event.type == YAML_STREAM_END_EVENT)
    return data_node(&reader->data->arena, NODE_NONE, (Span){0}, NULL);
  const Node *root = advance(reader) ? read_value(reader, 0) : NULL;
  advance(reader);
  return advance(reader) && reader->event.type == YAML_STREAM_END_EVENT ? root : NULL;
}

// JSON writes an emoji as two escapes, which YAML refuses. No setting depends on which it is.
static const char *without_surrogates(const Source *source, Arena *arena) {
  if (!name_ends_with(name_of(source->path), ".json")) return source->text;
  char *text = name_text(arena, (Name){source->text, source->length});
  for (char *at = text; (at = strchr(at, '\\')) && at[1]; at += 2)
    if (at[1] == 'u' && (at[2] | ' ') == 'd') at[2] = '4';
  return text;
}

void read_yaml(const Source *source, Data *data) {
  Reader reader = {source, data};
  if (!yaml_parser_initialize(&reader.parser)) return;
  yaml_parser_set_encoding(&reader.parser, YAML_UTF8_ENCODING);
  Arena scratch = {0};
  const char *text = without_surrogates(source, &scratch);
  yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, source->length);
  data->root = read_stream(&reader);
  yaml_event_delete(&reader.event);
  yaml_parser_delete(&reader.parser);
  arena_free(&scratch);
}
