// The dependencies that are written in TOML: pyproject.toml, Pipfile, pixi.toml, and the comment at
// the head of a script.

#include "base/buffer.h"
#include "project/pins.h"
#include "project/toml.h"

enum { MAX_TABLE_DEPTH = 6 };

// `torch = "^2.1"`, or a table with `version` or an address, or a list of those.
static void add_constraint(PinFile *file, Pinned pinned, const TomlValue *value, bool is_choice) {
  static const char *const ADDRESSES[] = {"url", "path", "file"};
  bool is_number = value->kind == TOML_FLOAT;
  if (value->kind == TOML_STRING || is_number) {
    const char *name = pinned == PINNED_TORCH    ? "torch"
                       : pinned == PINNED_PYTHON ? "python"
                                                 : "transformers";
    pin_add_requirement(file, arena_printf(file->arena, "%s %s", name, value->text), is_choice);
  }
  for (size_t i = 0; i < COUNT_OF(ADDRESSES); i++) {
    const TomlValue *address = toml_get(value, ADDRESSES[i]);
    if (address && address->kind == TOML_STRING) pin_add_requirement(file, address->text, true);
  }
  const TomlValue *version = toml_get(value, "version");
  if (version && version->kind == TOML_STRING) add_constraint(file, pinned, version, is_choice);
  if (value->kind == TOML_ARRAY)
    array_each (item, &value->items) add_constraint(file, pinned, *item, true);
}

static void add_dependencies(PinFile *file, const TomlValue *value, int depth, bool is_choice);

// Each extra or group is one more choice, however many entries it has.
static void add_group(PinFile *file, const TomlValue *group, int depth) {
  PinFile own = {file->arena};
  add_dependencies(&own, group, depth + 1, false);
  if (!file->fault) file->fault = own.fault;
  for (Pinned pinned = PINNED_TORCH; pinned < PINNED_COUNT; pinned++) {
    Entries *entries = &file->of[pinned];
    VersionRange range;
    if (!entries_range(&own.of[pinned], &range)) continue;
    if (!entries->choices++) entries->chosen = range;
    range_widen(&entries->chosen, range);
  }
}

// Lists of requirements, and tables of constraints, in groups of any depth.
static void add_dependencies(PinFile *file, const TomlValue *value, int depth, bool is_choice) {
  if (!value || depth > MAX_TABLE_DEPTH) return;
  array_each (each, &value->items) {
    const TomlValue *item = *each;
    Pinned pinned = item->key ? pinned_named(name_of(item->key)) : PINNED_COUNT;
    // In `[project.optional-dependencies]`, `torch = ["torch>=2"]` names an extra.
    bool is_list_of_text =
        item->kind == TOML_ARRAY && item->items.count && item->items.items[0]->kind == TOML_STRING;
    if (pinned != PINNED_COUNT && !is_list_of_text)
      add_constraint(file, pinned, item, is_choice);
    else if (!item->key && item->kind == TOML_STRING)
      pin_add_requirement(file, item->text, is_choice);
    else if (!toml_get(item, "version"))
      add_group(file, item, depth);
  }
}

static const TomlValue *read_table(PinFile *file, const char *text, const char *name) {
  if (!strstr(text, name_last_part(name_of(name)).data)) return NULL;
  TomlError error;
  const TomlValue *table = toml_read(file->arena, text, strlen(text), name, &error);
  if (error.message && !file->fault) {
    file->fault = error.message;
    file->fault_line = error.line;
  }
  return table;
}

// Of the tables, the first that names a version decides.
static void add_tables(PinFile *file, const char *text, const char *tables) {
  for (Name name; next_word(&tables, &name);) {
    PinFile own = {file->arena};
    add_dependencies(&own, read_table(file, text, name_text(file->arena, name)), 0, false);
    if (!file->fault) file->fault = own.fault;
    VersionRange range;
    for (Pinned pinned = PINNED_TORCH; pinned < PINNED_COUNT; pinned++)
      if (!entries_range(&file->of[pinned], &range)) file->of[pinned] = own.of[pinned];
  }
}

static void add_python(PinFile *file, const char *text, const char *key) {
  const TomlValue *value = read_table(file, text, key);
  if (value) add_constraint(file, PINNED_PYTHON, value, false);
}

void pins_of_pyproject(PinFile *file, const char *text) {
  add_python(file, text, "project.requires-python");
  add_tables(file, text,
             "tool.uv.override-dependencies project.dependencies tool.poetry.dependencies "
             "tool.pixi project.optional-dependencies dependency-groups tool.poetry.group "
             "tool.poetry.dev-dependencies tool.uv.dev-dependencies tool.pdm.dev-dependencies "
             "tool.uv.sources");
  add_dependencies(file, read_table(file, text, "tool.uv.constraint-dependencies"), 0, false);
  add_dependencies(file, read_table(file, text, "tool.pixi.dependencies"), 0, false);
}

void pins_of_pipfile(PinFile *file, const char *text) {
  add_python(file, text, "requires.python_version");
  add_tables(file, text, "packages dev-packages");
}

void pins_of_pixi(PinFile *file, const char *text) {
  add_tables(file, text, "dependencies pypi-dependencies target feature");
}

//   # /// script
//   # dependencies = ["torch==2.3.1"]
//   # ///
void pins_of_script(PinFile *file, const char *text) {
  static const char OPENING[] = "# /// script\n";
  const char *line = text;
  while ((line = strstr(line, OPENING)) && line > text && line[-1] != '\n') line++;
  if (!line) return;
  uint32_t opening_line = 1;
  for (const char *at = text; at < line; at++) opening_line += *at == '\n';
  Buffer block = {0};
  for (line += strlen(OPENING); *line == '#' && strncmp(line, "# ///", strlen("# ///")) != 0;) {
    size_t length = strcspn(line, "\n");
    buffer_printf(&block, "%.*s\n", (int)length - 1, line + 1);
    line += length + (line[length] == '\n');
  }
  add_python(file, buffer_text(&block), "requires-python");
  add_tables(file, buffer_text(&block), "dependencies");
  file->fault_line += opening_line;
  buffer_free(&block);
}
