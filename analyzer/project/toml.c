// tree-sitter checks the syntax of each entry. Unescaping, and the rules against defining a key or
// a table twice, are ours.

#include "project/toml.h"

#include <tree_sitter/api.h>

#include "base/utf8.h"
#include "project/toml_entries.h"
#include "source/encoding.h"

const TSLanguage *tree_sitter_toml(void);

// Recovery from an error can take long, and only the error's place is wanted.
enum { MAX_STEPS_AFTER_ERROR = 20, MAX_ENTRY_KIBIBYTES = 256 };

typedef struct {
  Arena *arena;
  const char *original; // for line numbers, as the entries' line breaks may be overwritten
  char *text;
  TomlEntry entry;
  size_t counted; // lines are counted up to here
  uint32_t line;
  Strings wanted;
  TomlValue *root;
  TomlValue *table;   // of the latest header; NULL if that is of no interest
  Strings table_path; // its name
  TSParser *parser;
  unsigned steps_after_error;
  TomlError *error;
} Reader;

static uint32_t line_at(Reader *reader, size_t offset) {
  while (reader->counted < offset) reader->line += reader->original[reader->counted++] == '\n';
  while (reader->counted > offset) reader->line -= reader->original[--reader->counted] == '\n';
  return reader->line;
}

static uint32_t line_of(Reader *reader, TSNode node) {
  return line_at(reader, reader->entry.start + ts_node_start_byte(node));
}

static void *fail(Reader *reader, uint32_t line, const char *message) {
  if (!reader->error->message) *reader->error = (TomlError){line, message};
  return NULL;
}

static bool is_type(TSNode node, const char *type) { return !strcmp(ts_node_type(node), type); }

static Name text_of(const Reader *reader, TSNode node) {
  uint32_t start = ts_node_start_byte(node);
  return name_of_bytes(reader->text + reader->entry.start + start, ts_node_end_byte(node) - start);
}

// Takes the escape after a backslash. False if it names no character that a C string can hold.
static bool add_escape(const char **at, Buffer *out) {
  static const char LETTERS[] = "btnfr\"\\";
  static const char MEANINGS[] = "\b\t\n\f\r\"\\";
  const char *letter = strchr(LETTERS, **at);
  if (letter) {
    buffer_add_char(out, MEANINGS[letter - LETTERS]);
    ++*at;
    return true;
  }
  if (**at != 'u' && **at != 'U') {
    const char *start = *at;
    *at += strspn(*at, " \t\r\n");
    return *at > start;
  }
  char digits[9] = {0};
  size_t count = strnlen(*at + 1, **at == 'u' ? 4 : 8);
  memcpy(digits, *at + 1, count);
  *at += count + 1;
  unsigned long code_point = strtoul(digits, NULL, 16);
  if (!code_point || code_point > 0x10FFFF || (code_point & ~0x7FFUL) == 0xD800) return false;
  utf8_append(out, (uint32_t)code_point);
  return true;
}

static const char *unquoted(Reader *reader, TSNode node) {
  Name raw = text_of(reader, node);
  char quote = raw.data[0];
  if (quote != '"' && quote != '\'') return name_text(reader->arena, raw);
  size_t width = raw.length >= 6 && raw.data[1] == quote ? 3 : 1;
  const char *at = raw.data + width;
  const char *end = raw.data + raw.length - width;
  at += *at == '\r';
  at += *at == '\n';
  Buffer out = {0};
  while (at < end) {
    char c = *at++;
    if (c != '\\' || quote != '"')
      buffer_add_char(&out, c);
    else if (!add_escape(&at, &out))
      fail(reader, line_of(reader, node), "a string has an escape that is not allowed");
  }
  return buffer_finish(&out, reader->arena);
}

// Dotted keys nest to the left.
static Strings key_parts(Reader *reader, TSNode key) {
  Strings reversed = {0};
  Strings parts = {0};
  for (; is_type(key, "dotted_key"); key = ts_node_named_child(key, 0))
    array_push(reader->arena, &reversed, unquoted(reader, ts_node_named_child(key, 1)));
  array_push(reader->arena, &parts, unquoted(reader, key));
  while (reversed.count) array_push(reader->arena, &parts, reversed.items[--reversed.count]);
  return parts;
}

static TomlValue *new_value(Reader *reader, TomlKind kind, uint32_t line) {
  TomlValue *value = arena_new(reader->arena, TomlValue);
  *value = (TomlValue){.kind = kind, .line = line};
  return value;
}

static TomlValue *add_member(Reader *reader, TomlValue *table, const char *key, TomlValue *value) {
  value->key = key;
  map_put(reader->arena, &table->by_key, name_of(key), value);
  array_push(reader->arena, &table->items, value);
  return value;
}

static void *fail_twice(Reader *reader, const TomlValue *first, uint32_t line) {
  return fail(
      reader, line,
      arena_printf(reader->arena, "`%s` is already set, on line %u", first->key, first->line));
}

// The table that the last of the keys belongs in, made if need be.
static TomlValue *holder_of(Reader *reader, TomlValue *table, const Strings *keys, uint32_t line,
                            bool defines) {
  for (uint32_t i = 0; i + 1 < keys->count; i++) {
    TomlValue *next = map_get(&table->by_key, name_of(keys->items[i]));
    if (!next)
      next = add_member(reader, table, keys->items[i], new_value(reader, TOML_TABLE, line));
    if (next->is_closed) return fail_twice(reader, next, line);
    next->is_defined |= defines;
    table = next->kind == TOML_ARRAY ? array_last(&next->items) : next;
  }
  return table;
}

static void add_pair(Reader *reader, TomlValue *table, TSNode pair);

static TomlKind kind_of(TSNode node) {
  static const char *const TYPES[] = {"inline_table", "array", "string",
                                      "integer",      "float", "boolean"};
  for (size_t i = 0; i < COUNT_OF(TYPES); i++)
    if (is_type(node, TYPES[i])) return (TomlKind)i;
  return TOML_TIME;
}

static TomlValue *read_value(Reader *reader, TSNode node) {
  TomlValue *value = new_value(reader, kind_of(node), line_of(reader, node));
  value->is_closed = true;
  if (value->kind != TOML_TABLE && value->kind != TOML_ARRAY) {
    value->text = unquoted(reader, node);
    return value;
  }
  TSTreeCursor cursor = ts_tree_cursor_new(node);
  for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
       more = ts_tree_cursor_goto_next_sibling(&cursor)) {
    TSNode child = ts_tree_cursor_current_node(&cursor);
    if (!ts_node_is_named(child) || is_type(child, "comment")) continue;
    if (value->kind == TOML_TABLE)
      add_pair(reader, value, child);
    else
      array_push(reader->arena, &value->items, read_value(reader, child));
  }
  ts_tree_cursor_delete(&cursor);
  return value;
}

static void add_pair(Reader *reader, TomlValue *table, TSNode pair) {
  uint32_t line = line_of(reader, pair);
  Strings keys = key_parts(reader, ts_node_named_child(pair, 0));
  table = holder_of(reader, table, &keys, line, true);
  if (!table) return;
  const TomlValue *first = map_get(&table->by_key, name_of(array_last(&keys)));
  if (first)
    fail_twice(reader, first, line);
  else
    add_member(reader, table, array_last(&keys), read_value(reader, ts_node_named_child(pair, 1)));
}

// Whether keys at this depth lead to the wanted table, or lie in it.
static bool are_wanted(const Reader *reader, uint32_t depth, const Strings *keys) {
  for (uint32_t i = 0; i < keys->count && depth + i < reader->wanted.count; i++)
    if (strcmp(keys->items[i], reader->wanted.items[depth + i]) != 0) return false;
  return true;
}

static TomlValue *open_table(Reader *reader, TSNode header) {
  uint32_t line = line_of(reader, header);
  Strings keys = reader->table_path = key_parts(reader, ts_node_named_child(header, 0));
  if (!are_wanted(reader, 0, &keys)) return NULL;
  TomlValue *holder = holder_of(reader, reader->root, &keys, line, false);
  if (!holder) return NULL;
  TomlKind kind = is_type(header, "table") ? TOML_TABLE : TOML_ARRAY;
  TomlValue *value = map_get(&holder->by_key, name_of(array_last(&keys)));
  if (!value) value = add_member(reader, holder, array_last(&keys), new_value(reader, kind, line));
  if (value->kind != kind || value->is_closed || (kind == TOML_TABLE && value->is_defined))
    return fail_twice(reader, value, line);
  value->is_defined = true;
  if (kind == TOML_TABLE) return value;
  array_push(reader->arena, &value->items, new_value(reader, TOML_TABLE, line));
  return array_last(&value->items);
}

static const char *read_input(void *payload, uint32_t offset, TSPoint point, uint32_t *length) {
  (void)point;
  const Reader *reader = payload;
  size_t size = reader->entry.end - reader->entry.start;
  *length = offset < size ? (uint32_t)(size - offset) : 0;
  return *length ? reader->text + reader->entry.start + offset : "";
}

static bool should_stop(TSParseState *state) {
  Reader *reader = state->payload;
  return state->has_error && ++reader->steps_after_error > MAX_STEPS_AFTER_ERROR;
}

static bool is_too_long(TomlEntry entry) {
  return entry.end - entry.start > MAX_ENTRY_KIBIBYTES * 1024;
}

// NULL if the entry is refused.
static TSTree *parse_entry(Reader *reader) {
  if (reader->entry.is_open || reader->entry.is_too_deep || is_too_long(reader->entry)) return NULL;
  reader->steps_after_error = 0;
  ts_parser_reset(reader->parser);
  TSInput input = {reader, read_input, TSInputEncodingUTF8};
  return ts_parser_parse_with_options(reader->parser, NULL, input,
                                      (TSParseOptions){reader, should_stop});
}

static TSNode first_error(TSNode node) {
  TSTreeCursor cursor = ts_tree_cursor_new(node);
  for (bool more = ts_tree_cursor_goto_first_child(&cursor); more && !ts_node_is_error(node);) {
    TSNode child = ts_tree_cursor_current_node(&cursor);
    if (ts_node_has_error(child)) node = child;
    more = ts_node_has_error(child) ? ts_tree_cursor_goto_first_child(&cursor)
                                    : ts_tree_cursor_goto_next_sibling(&cursor);
  }
  ts_tree_cursor_delete(&cursor);
  return node;
}

static const char *likely_cause(const Reader *reader) {
  Name entry =
      name_of_bytes(reader->text + reader->entry.start, reader->entry.end - reader->entry.start);
  if (name_contains(entry, "\u00A0")) return "not valid TOML: it holds a no-break space";
  if (name_contains(entry, "\u201C")) return "not valid TOML: it holds curly quotes";
  return "not valid TOML; look for missing quotes, commas or brackets";
}

static void report_syntax(Reader *reader, const TSTree *tree) {
  uint32_t line = tree ? line_of(reader, first_error(ts_tree_root_node(tree)))
                       : line_at(reader, reader->entry.start);
  if (reader->entry.is_open)
    fail(reader, line, "not valid TOML: a bracket or string is not closed");
  else if (is_too_long(reader->entry))
    fail(reader, line,
         arena_printf(reader->arena, "a value is longer than the limit of %d KiB",
                      MAX_ENTRY_KIBIBYTES));
  else if (reader->entry.is_too_deep)
    fail(reader, line,
         arena_printf(reader->arena, "brackets nest deeper than the limit of %d", MAX_TOML_DEPTH));
  else
    fail(reader, line, likely_cause(reader));
}

static bool mentions_wanted(const Reader *reader) {
  if (!reader->wanted.count) return true;
  const char *word = array_last(&reader->wanted);
  Name entry = {reader->text + reader->entry.start, reader->entry.end - reader->entry.start};
  return name_contains(entry, word);
}

static void read_entry(Reader *reader) {
  bool is_header = reader->text[reader->entry.start] == '[';
  if (is_header) reader->table = NULL;
  bool is_inside = reader->table && reader->table_path.count >= reader->wanted.count;
  // An entry that is left open may have swallowed the wanted table.
  bool may_lead_there = is_header || reader->table || reader->entry.is_open;
  bool matters = is_inside || (may_lead_there && mentions_wanted(reader));
  if (!matters && !is_header) return;

  TSTree *tree = parse_entry(reader);
  TSNode node = tree ? ts_node_named_child(ts_tree_root_node(tree), 0) : (TSNode){0};
  if (ts_node_is_null(node) || ts_node_has_error(ts_tree_root_node(tree))) {
    if (matters) report_syntax(reader, tree);
  } else if (is_header) {
    reader->table = open_table(reader, node);
  } else if (reader->table && is_type(node, "pair")) {
    Strings keys = key_parts(reader, ts_node_named_child(node, 0));
    if (are_wanted(reader, reader->table_path.count, &keys)) add_pair(reader, reader->table, node);
  }
  if (tree) ts_tree_delete(tree);
}

static bool has_lone_return(const char *text) {
  for (const char *at = text; (at = strchr(at, '\r')); at++)
    if (at[strspn(at, "\r \t")] != '\n') return true;
  return false;
}

const TomlValue *toml_read(Arena *arena, const char *text, size_t length, const char *wanted,
                           TomlError *error) {
  *error = (TomlError){0};
  size_t bom = bom_length(text, length);
  Buffer copy = {0};
  buffer_append(&copy, text + bom, length - bom);
  buffer_add_char(&copy, '\n');
  Reader reader = {arena, arena_text(arena, copy.data), copy.data, .line = 1, .error = error};
  if (strlen(copy.data) < copy.length)
    fail(&reader, 1, "not valid TOML: it holds a NUL byte, as UTF-16 does; save it as UTF-8");
  else if (has_lone_return(copy.data))
    fail(&reader, 1, "not valid TOML: lines must end in LF or CRLF, not in CR alone");
  for (const char *at = wanted; *at; at += *at == '.') {
    array_push(arena, &reader.wanted, name_text(arena, name_of_bytes(at, strcspn(at, "."))));
    at += strcspn(at, ".");
  }
  reader.table = reader.root = new_value(&reader, TOML_TABLE, 1);
  reader.parser = ts_parser_new();
  ts_parser_set_language(reader.parser, tree_sitter_toml());
  while (!error->message && toml_next_entry(reader.text, &reader.entry)) read_entry(&reader);
  ts_parser_delete(reader.parser);
  buffer_free(&copy);
  return toml_get(reader.root, wanted);
}

const TomlValue *toml_get(const TomlValue *table, const char *dotted) {
  for (const char *at = dotted; table && *at; at += *at == '.') {
    size_t length = strcspn(at, ".");
    table = map_get(&table->by_key, name_of_bytes(at, length));
    at += length;
  }
  return table;
}
