// Finds PyTorch in each kind of file that lists dependencies. Lock files are written by programs
// and can hold megabytes, so they are searched as text.

#include <ctype.h>
#include <strings.h>

#include "project/specifier.h"
#include "project/toml.h"

// Anything longer is not a specifier.
enum { MAX_SPECIFIER = 200, MAX_TABLE_DEPTH = 6 };

static void add_specifier(Pin *pin, const char *text, size_t length) {
  char copy[MAX_SPECIFIER + 1] = {0};
  VersionRange range;
  if (length > MAX_SPECIFIER || !specifier_range(memcpy(copy, text, length), &range)) return;
  if (!pin->is_found || range.oldest < pin->range.oldest) pin->range.oldest = range.oldest;
  if (!pin->is_found || range.newest > pin->range.newest) pin->range.newest = range.newest;
  pin->is_found = true;
}

static const char *after_spaces(const char *at) { return at + strspn(at, " \t"); }

// What follows the package's name, or NULL if `text` starts with another.
static const char *after_name(const char *text, const char *name) {
  size_t length = strlen(name);
  if (strncasecmp(text, name, length) != 0) return NULL;
  unsigned char next = (unsigned char)text[length];
  return isalnum(next) || next == '-' || next == '_' || next == '.' ? NULL : text + length;
}

// A wheel's address or path: ".../torch-2.3.0%2Bcu121-cp311-cp311-linux_x86_64.whl".
static void add_wheel(Pin *pin, const char *text) {
  const char *name = strrchr(text, '/');
  if (!name || strncmp(name, "/torch-", strlen("/torch-")) != 0) return;
  const char *version = name + strlen("/torch-");
  add_specifier(pin, version, strcspn(version, "-+%"));
}

// One requirement: "torch[extra] >= 2.1 ; marker --hash=...".
static void add_requirement(Pin *pin, const char *text) {
  add_wheel(pin, text);
  const char *at = after_name(after_spaces(text), "torch");
  if (!at) return;
  at = after_spaces(at);
  if (*at == '[') at += strcspn(at, "]");
  at = after_spaces(at + (*at == ']'));
  const char *options = strstr(at, "--");
  size_t length = strcspn(at, ";#\\\r");
  if (options && options < at + length) length = (size_t)(options - at);
  if (*at && strchr("<>=!~(", *at)) add_specifier(pin, at, length);
}

// Takes the next line, without its indentation and its comment. NULL at the end.
static char *next_line(Arena *arena, const char **text) {
  *text += strspn(*text, " \t\r\n");
  if (!**text) return NULL;
  size_t length = strcspn(*text, "\r\n");
  char *line = name_text(arena, name_of_bytes(*text, length));
  *text += length;
  line[strcspn(line, "#")] = '\0';
  return line;
}

// The string after `key` between `at` and `end`.
static void add_field(Pin *pin, const char *at, const char *end, const char *key) {
  const char *found = memmem(at, (size_t)(end - at), key, strlen(key));
  if (!found) return;
  found += strlen(key);
  found += strspn(found, " \"");
  add_specifier(pin, found, strcspn(found, "\""));
}

// uv, Poetry, PDM and pylock.toml: a package's `name` and `version` each start a line.
void pin_of_toml_lock(Arena *arena, const char *text, Pin *pin) {
  (void)arena;
  while ((text = strstr(text, "\nname = \"torch\""))) {
    const char *end = strstr(text, "\n[");
    if (!end) end = text + strlen(text);
    add_field(pin, text, end, "\nversion =");
    text = end;
  }
}

void pin_of_pipfile_lock(Arena *arena, const char *text, Pin *pin) {
  (void)arena;
  while ((text = strstr(text, "\"torch\":"))) {
    const char *end = text + strcspn(text, "}");
    add_field(pin, text, end, "\"version\":");
    text = end;
  }
}

static const char *included_file(char *line) {
  static const char *const FLAGS[] = {"--requirement", "--constraint", "-r", "-c"};
  for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
    if (strncmp(line, FLAGS[i], strlen(FLAGS[i])) != 0) continue;
    char *file = line + strlen(FLAGS[i]);
    file += strspn(file, " \t=");
    file[strcspn(file, " \t")] = '\0';
    return file;
  }
  return NULL;
}

void pin_of_requirements(Arena *arena, const char *text, Pin *pin) {
  char *joined = arena_text(arena, text);
  for (char *at = joined; (at = strchr(at, '\\')); at++)
    if (at[1] == '\n' || (at[1] == '\r' && at[2] == '\n')) memset(at, ' ', at[1] == '\n' ? 2 : 3);
  text = joined;
  for (char *line; (line = next_line(arena, &text));) {
    const char *file = included_file(line);
    if (file)
      array_push(arena, &pin->includes, file);
    else
      add_requirement(pin, line);
  }
}

void pin_of_setup_cfg(Arena *arena, const char *text, Pin *pin) {
  for (const char *line; (line = next_line(arena, &text));) {
    add_requirement(pin, line);
    const char *equals = strchr(line, '=');
    if (equals) add_requirement(pin, equals + 1);
  }
}

// Each string literal that is a requirement.
void pin_of_setup_py(Arena *arena, const char *text, Pin *pin) {
  for (char *line; (line = next_line(arena, &text));) {
    for (char *open; (open = strpbrk(line, "\"'")) && (line = strchr(open + 1, *open));) {
      *line++ = '\0';
      add_requirement(pin, open + 1);
    }
  }
}

// "- pytorch=2.1.0=py3.10_cuda", "- channel::pytorch 2.1.*", and under `pip:`, "- torch==2.1.0".
void pin_of_conda_environment(Arena *arena, const char *text, Pin *pin) {
  for (char *line; (line = next_line(arena, &text));) {
    if (*line != '-') continue;
    line += strspn(line, "- \t\"'");
    line[strcspn(line, "\"'")] = '\0';
    add_requirement(pin, line);
    const char *channel_end = strstr(line, "::");
    const char *at = after_name(channel_end ? channel_end + 2 : line, "pytorch");
    if (!at) continue;
    at = after_spaces(at);
    add_specifier(pin, at, isdigit((unsigned char)*at) ? strcspn(at, " ") : strlen(at));
  }
}

// Poetry, Pipenv and Pixi: torch = "^2.1", or a table with `version` or `url`, or a list of those.
static void add_constraint(Pin *pin, const TomlValue *value) {
  if (!value) return;
  if (value->kind == TOML_STRING) add_specifier(pin, value->text, strlen(value->text));
  const TomlValue *url = toml_get(value, "url");
  if (url && url->kind == TOML_STRING) add_wheel(pin, url->text);
  const TomlValue *version = toml_get(value, "version");
  if (version && version->kind == TOML_STRING) add_constraint(pin, version);
  if (value->kind == TOML_ARRAY)
    array_each (item, &value->items) add_constraint(pin, *item);
}

// Lists of requirements, and tables of constraints, in groups of any depth.
static void add_dependencies(Pin *pin, const TomlValue *value, int depth) {
  if (!value || depth > MAX_TABLE_DEPTH) return;
  array_each (item, &value->items) {
    const char *key = (*item)->key;
    if (key && (!strcasecmp(key, "torch") || !strcasecmp(key, "pytorch")))
      add_constraint(pin, *item);
    if (!key && (*item)->kind == TOML_STRING) add_requirement(pin, (*item)->text);
    add_dependencies(pin, *item, depth + 1);
  }
}

// The first of the tables that names a version decides.
static void add_tables(Arena *arena, const char *text, const char *tables, Pin *pin) {
  if (!strcasestr(text, "torch")) return;
  for (Name table; !pin->is_found && next_word(&tables, &table);) {
    TomlError ignored;
    add_dependencies(pin, toml_read(arena, text, strlen(text), name_text(arena, table), &ignored),
                     0);
  }
}

void pin_of_pyproject(Arena *arena, const char *text, Pin *pin) {
  add_tables(
      arena, text,
      "project.dependencies tool.poetry.dependencies tool.pixi project.optional-dependencies "
      "dependency-groups tool.poetry.group tool.poetry.dev-dependencies",
      pin);
}

void pin_of_pipfile(Arena *arena, const char *text, Pin *pin) {
  add_tables(arena, text, "packages dev-packages", pin);
}
