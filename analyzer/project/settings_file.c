// Finds the settings file, and hands its values to the options.

#include "base/file.h"
#include "base/path.h"
#include "project/options.h"
#include "project/toml.h"

enum { MAX_SETTINGS_MEBIBYTES = 4 };

static const char OWN_FILE[] = "pickleproof.toml";
static const char SHARED_FILE[] = "pyproject.toml";
static const char OWN_TABLE[] = "tool.pickleproof";

static const char *const KIND_NAMES[] = {
    [TOML_TABLE] = "a table",         [TOML_ARRAY] = "a list",
    [TOML_STRING] = "a string",       [TOML_INTEGER] = "a whole number",
    [TOML_FLOAT] = "a fraction",      [TOML_BOOLEAN] = "true or false",
    [TOML_TIME] = "a date or a time",
};

static TomlKind kind_wanted(const Option *option) {
  if (option->type == OPTION_FILE_IGNORES) return TOML_TABLE;
  if (option_is_list(option)) return TOML_ARRAY;
  if (option->type == OPTION_COUNT) return TOML_INTEGER;
  return option->type <= OPTION_NEGATED_SWITCH ? TOML_BOOLEAN : TOML_STRING;
}

static bool assign_items(Assignment assignment, const TomlValue *list) {
  array_each (item, &list->items) {
    assignment.line = (*item)->line;
    if ((*item)->kind != TOML_STRING)
      return assignment_fail(&assignment, "takes strings, not %s", KIND_NAMES[(*item)->kind]);
    if (!assign(&assignment, (*item)->text)) return false;
  }
  return true;
}

static bool assign_table(Assignment assignment, const TomlValue *table) {
  array_each (item, &table->items) {
    assignment.line = (*item)->line;
    if ((*item)->kind != TOML_ARRAY)
      return assignment_fail(&assignment, "takes entries such as \"tests/*.py\" = [\"rule-name\"]");
    if (!assign_ignored_files(&assignment, (*item)->key) || !assign_items(assignment, *item))
      return false;
  }
  return true;
}

static bool assign_value(const Assignment *assignment, const TomlValue *value) {
  TomlKind wanted = kind_wanted(assignment->option);
  // Numbers are kept as written, so 2.10 is not taken for 2.1.
  bool is_bare_version = assignment->option->type == OPTION_VERSION && value->kind == TOML_FLOAT;
  if (value->kind != wanted && !is_bare_version)
    return assignment_fail(assignment, "must be %s, not %s", KIND_NAMES[wanted],
                           KIND_NAMES[value->kind]);
  if (wanted == TOML_TABLE) return assign_table(*assignment, value);
  return wanted == TOML_ARRAY ? assign_items(*assignment, value) : assign(assignment, value->text);
}

static bool read_setting(Settings *settings, const TomlValue *value, Buffer *error) {
  const Option *option = option_named(settings, value->key, value->line, error);
  if (!option) return false;
  Assignment assignment = {settings, option, value->line, error};
  if (assignment_begin(&assignment)) return assign_value(&assignment, value);
  // A value that a flag overrides must still be right, or the next run would fail.
  assignment.settings = settings_new(settings->directory);
  assignment.settings->path = settings->path;
  assignment.settings->walk.root = settings->walk.root;
  bool is_valid = assign_value(&assignment, value);
  settings_delete(assignment.settings);
  return is_valid;
}

static bool fail_at(const Settings *settings, uint32_t line, const char *message, Buffer *error) {
  add_settings_place(settings, line, error);
  buffer_add(error, message);
  return false;
}

static bool read_table(Settings *settings, const TomlValue *table, Buffer *error) {
  if (table->kind != TOML_TABLE)
    return fail_at(settings, table->line, "`tool.pickleproof` must be a table", error);
  const TomlValue *misplaced = toml_get(table, OWN_TABLE);
  if (misplaced)
    return fail_at(settings, misplaced->line,
                   "[tool.pickleproof] is for pyproject.toml; here the settings need no header",
                   error);
  array_each (item, &table->items) {
    if (!read_setting(settings, *item, error)) return false;
  }
  return true;
}

// NUL bytes are skipped, so that a file in UTF-16 is known to be meant for us, and refused.
static bool mentions_us(const char *text, size_t length) {
  Buffer letters = {0};
  for (size_t at = 0; at < length; at += strnlen(text + at, length - at) + 1)
    buffer_append(&letters, text + at, strnlen(text + at, length - at));
  bool mentions = strstr(buffer_text(&letters), "pickleproof") != NULL;
  buffer_free(&letters);
  return mentions;
}

// A pyproject.toml without our table leaves `path` NULL.
bool settings_parse(Settings *settings, const char *path, const char *text, size_t length,
                    Buffer *error) {
  bool is_shared = strcmp(path_name(path), SHARED_FILE) == 0;
  if (is_shared && !mentions_us(text, length)) return true;
  Arena arena = {0};
  TomlError fault;
  const TomlValue *table = toml_read(&arena, text, length, is_shared ? OWN_TABLE : "", &fault);
  bool is_read = true;
  if (table || fault.message) {
    settings->path = arena_text(&settings->arena, path);
    settings->digest = hash_bytes(HASH_SEED, text, length);
    settings->walk.root = path_parent(&settings->arena, path);
    is_read = fault.message ? fail_at(settings, fault.line, fault.message, error)
                            : read_table(settings, table, error);
  }
  arena_free(&arena);
  return is_read;
}

static bool read_file(Settings *settings, const char *path, Buffer *error) {
  Buffer text = {0};
  Buffer reason = {0};
  bool is_read = file_read(path, MAX_SETTINGS_MEBIBYTES, &text, &reason);
  if (is_read)
    is_read = settings_parse(settings, path, text.data, text.length, error);
  else
    buffer_printf(error, "cannot read the settings in %s: %s",
                  path_relative(&settings->arena, settings->directory, path), buffer_text(&reason));
  buffer_free(&text);
  buffer_free(&reason);
  return is_read;
}

bool folder_may_have_settings(const char *folder) {
  return folder_has(folder, OWN_FILE) || folder_has(folder, SHARED_FILE);
}

bool settings_load_from(Settings *settings, const char *folder, Buffer *error) {
  const char *const names[] = {OWN_FILE, SHARED_FILE};
  for (size_t i = 0; i < COUNT_OF(names) && !settings->path; i++) {
    const char *path = path_join(&settings->arena, folder, names[i]);
    if (file_kind(path) == FILE_REGULAR && !read_file(settings, path, error)) return false;
  }
  return true;
}

bool settings_load_named(Settings *settings, Buffer *error) {
  if (settings->isolated && settings->config) {
    buffer_add(error, "`--config` and `--isolated` cannot be used together");
    return false;
  }
  return !settings->config || read_file(settings, settings->config, error);
}
