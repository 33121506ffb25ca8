// The files that list dependencies line by line. Lock files are written by programs and can hold
// megabytes, so they too are searched as text.

#include "project/pins.h"

#include <ctype.h>

#include "base/buffer.h"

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

static const char *included_file(char *line) {
  static const char *const FLAGS[] = {"--requirement", "--constraint", "-r", "-c"};
  for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
    if (strncmp(line, FLAGS[i], strlen(FLAGS[i])) != 0) continue;
    char *file = line + strlen(FLAGS[i]);
    file += strspn(file, " \t=");
    const char *ends = *file == '"' || *file == '\'' ? "\"'" : " \t";
    file += strspn(file, "\"'");
    file[strcspn(file, ends)] = '\0';
    if (strncmp(file, "file:", strlen("file:")) == 0) file += strlen("file:");
    return file;
  }
  return NULL;
}

static void add_line(PinFile *file, char *line) {
  const char *included = included_file(line);
  if (!included)
    pin_add_requirement(file, line, false);
  else if (*included && !strstr(included, "://") && !strchr(included, '$'))
    array_push(file->arena, &file->includes, included);
}

// pip's, and the lists that `conda list` writes.
void pins_of_requirements(PinFile *file, const char *text) {
  char *joined = arena_text(file->arena, text);
  for (char *at = joined; (at = strchr(at, '\\')); at++)
    if (at[1] == '\n' || at[1] == '\r') memset(at, ' ', at[1] == '\r' && at[2] == '\n' ? 3 : 2);
  text = joined;
  for (char *line; (line = next_line(file->arena, &text));) add_line(file, line);
}

// `python_requires = ">=3.9"`, which gives ">=3.9"; or NULL.
static const char *python_requirement(const char *line) {
  const char *at = strstr(line, "python_requires");
  if (!at) return NULL;
  at += strlen("python_requires");
  at += strspn(at, " \t\"'");
  return *at == '=' || *at == ':' ? at + 1 + strspn(at + 1, " \t\"'") : NULL;
}

// Extras and the like are not told from what is always installed, so all are choices. Text that
// only looks like a requirement is no fault.
static void add_loose_requirement(PinFile *file, const char *text) {
  const char *after_name = text + strcspn(text, " \t<>=!~([");
  after_name += strspn(after_name, " \t");
  if (strchr(text, '/') || (*after_name && strchr("<>=!~([", *after_name) && strpbrk(text, "<>=")))
    pin_add_requirement(file, text, true);
  file->fault = NULL;
}

static void add_python_requirement(PinFile *file, const char *line) {
  const char *python = python_requirement(line);
  if (python) pin_add(file, PINNED_PYTHON, name_of_bytes(python, strcspn(python, "\"'")), false);
}

void pins_of_setup_cfg(PinFile *file, const char *text) {
  for (const char *line; (line = next_line(file->arena, &text));) {
    add_python_requirement(file, line);
    add_loose_requirement(file, line);
    const char *equals = strchr(line, '=');
    if (equals) add_loose_requirement(file, equals + 1 + strspn(equals + 1, " \t"));
  }
}

// Each string literal that is a requirement.
void pins_of_setup_py(PinFile *file, const char *text) {
  for (char *line; (line = next_line(file->arena, &text));) {
    add_python_requirement(file, line);
    for (char *open; (open = strpbrk(line, "\"'")) && (line = strchr(open + 1, *open));) {
      *line++ = '\0';
      add_loose_requirement(file, open + 1);
    }
  }
}

// Takes the next item of `[python=3.10, "pytorch>=2.1,<2.4", {pip: [torch]}]`. NULL at the end.
static char *next_inline_item(Arena *arena, const char **at) {
  *at += strspn(*at, " \t,[]{}");
  if (!**at) return NULL;
  bool is_quoted = **at == '"' || **at == '\'';
  const char *start = *at + is_quoted;
  const char *end = start + strcspn(start, is_quoted ? (char[]){**at, '\0'} : ",[]{}");
  while (!is_quoted && *end == ',' && end[1] && strchr("<>!", end[1]))
    end += 1 + strcspn(end + 1, ",[]{}");
  *at = end + (*end != '\0');
  return name_text(arena, name_of_bytes(start, (size_t)(end - start)));
}

// "- pytorch=2.1.0=py3.10_cuda", "- channel::pytorch 2.1.*", and under `pip:`, "- torch==2.1.0".
void pins_of_conda_environment(PinFile *file, const char *text) {
  int depth = 0;
  bool is_in_channels = false;
  for (char *line; (line = next_line(file->arena, &text));) {
    bool is_item = *line == '-';
    char *value = line + is_item + strspn(line + is_item, " \t");
    if (!is_item && !depth && strchr(line, ':'))
      is_in_channels = name_starts_with(name_of(line), "channels");
    if (is_in_channels) continue;
    if (depth || *value == '{' || *value == '[' || strstr(value, ": [")) {
      for (const char *at = value; *at; at++) depth += (*at == '[') - (depth && *at == ']');
      const char *at = value;
      for (char *item; (item = next_inline_item(file->arena, &at));) add_line(file, item);
    } else if (is_item) {
      char *closing = *value == '"' || *value == '\'' ? strrchr(value + 1, *value) : NULL;
      if (closing) *closing = '\0';
      add_line(file, value + (closing != NULL));
    }
  }
}

// pixi.lock and conda-lock.yml have the address of each package.
void pins_of_conda_lock(PinFile *file, const char *text) {
  for (const char *at = text; (at = strstr(at, "://"));) {
    Name address = {at, (uint32_t)strcspn(at, " \"'\r\n")};
    if (name_contains(address, "torch-") || name_contains(address, "/python-"))
      pin_add_requirement(file, name_text(file->arena, address), true);
    at += address.length;
  }
}

// The string after `key` in the object that `name` opens.
static void add_json_field(PinFile *file, Pinned pinned, const char *text, const char *name,
                           const char *key) {
  while ((text = strstr(text, name))) {
    Name object = {text, (uint32_t)strcspn(text, "}")};
    const char *value = name_find(object, name_of(key));
    text += object.length;
    if (!value) continue;
    value += strlen(key);
    value += strspn(value, " :\"");
    pin_add(file, pinned, name_of_bytes(value, strcspn(value, "\"")), true);
  }
}

void pins_of_pipfile_lock(PinFile *file, const char *text) {
  add_json_field(file, PINNED_TORCH, text, "\"torch\":", "\"version\"");
  add_json_field(file, PINNED_PYTHON, text, "\"requires\":", "\"python_version\"");
}

// .python-version has "3.12" or "cpython-3.12.4", and .tool-versions "python 3.12.4".
void pins_of_python_version(PinFile *file, const char *text) {
  for (const char *line; (line = next_line(file->arena, &text));) {
    if (!isdigit((unsigned char)*line) && !strstr(line, "python")) continue;
    const char *number = line + strcspn(line, "0123456789");
    if (*number != '3' || number[1] != '.') continue;
    Name version = name_of_bytes(number, 2 + strspn(number + 2, "0123456789"));
    if (pin_add(file, PINNED_PYTHON, version, false)) return;
  }
}

// The string of the line `key = "..."`, if the line is such.
static bool is_entry(const char *line, const char *key, Name *value) {
  if (strncmp(line, key, strlen(key)) != 0) return false;
  line += strlen(key);
  line += strspn(line, " \t");
  if (*line != '=') return false;
  line += 1 + strspn(line + 1, " \t\"'");
  *value = name_of_bytes(line, strcspn(line, "\"'\r\n"));
  return true;
}

// uv, Poetry, PDM and pylock.toml: a package's `name` and `version` each start a line of its table.
void pins_of_toml_lock(PinFile *file, const char *text) {
  Name name = {0};
  Name version = {0};
  Name python;
  bool is_at_top = true;
  for (const char *line = text;; line += strcspn(line, "\r\n")) {
    line += strspn(line, " \t\r\n");
    if (!*line || *line == '[') {
      if (version.length && pinned_named(name) == PINNED_TORCH)
        pin_add(file, PINNED_TORCH, version, true);
      name = version = (Name){0};
      is_at_top = false;
    }
    if (!*line) return;
    if (is_at_top && is_entry(line, "requires-python", &python))
      pin_add(file, PINNED_PYTHON, python, false);
    if (!is_entry(line, "name", &name)) is_entry(line, "version", &version);
  }
}
