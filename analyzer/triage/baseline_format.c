// The baseline on disk: JSON with one entry on each line, sorted, and without line numbers, so that
// its diff shows just the findings that came or went. docs/baselines.md describes it.

#include <cJSON.h>
#include <ctype.h>

#include "base/file.h"
#include "base/path.h"
#include "base/utf8.h"
#include "triage/baseline.h"

enum { MAX_MEBIBYTES = 64, DELETE_CHARACTER = 0x7F };

static const char *const LEVELS[] = {
    [LEVEL_NOTE] = "note", [LEVEL_WARNING] = "warning", [LEVEL_ERROR] = "error"};

static const char *root_of(BaselineFile file, Arena *arena) {
  const char *root = file.root ? file.root : path_parent(arena, file.path);
  return root ? root : "/";
}

// JSON cannot hold a path that is not UTF-8, so such bytes, and `%` itself, are written as `%XX`.
static void add_field(Buffer *line, const char *key, const char *text) {
  if (!*text) return;
  buffer_printf(line, "%s\"%s\": \"", line->length ? ", " : "{", key);
  while (*text) {
    uint32_t code_point = 0;
    size_t size = utf8_decode_text(text, &code_point);
    if (!size || code_point < ' ' || code_point == DELETE_CHARACTER || code_point == '%') {
      buffer_printf(line, "%%%02X", (unsigned char)*text++);
      continue;
    }
    if (*text == '"' || *text == '\\') buffer_add_char(line, '\\');
    buffer_append(line, text, size);
    text += size;
  }
  buffer_add_char(line, '"');
}

static const char *decoded(const char *text, Arena *arena) {
  Buffer bytes = {0};
  for (; *text; text++) {
    char byte = '\0';
    if (*text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]))
      byte = (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
    buffer_add_char(&bytes, byte ? byte : *text);
    if (byte) text += 2;
  }
  return buffer_finish(&bytes, arena);
}

static int compare_lines(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void baseline_print(BaselineFile file, const Identities *entries, Buffer *out) {
  Arena arena = {0};
  const char *root = root_of(file, &arena);
  Strings lines = {0};
  array_each (entry, entries) {
    Buffer line = {0};
    add_field(&line, "path", path_relative(&arena, root, entry->path));
    add_field(&line, "rule", entry->rule);
    add_field(&line, "scope", entry->scope);
    add_field(&line, "class", entry->class_name);
    add_field(&line, "attribute", entry->attribute);
    add_field(&line, "level", LEVELS[entry->level]);
    buffer_printf(&line, ", \"code\": \"%08x\"}", entry->code);
    array_push(&arena, &lines, buffer_finish(&line, &arena));
  }
  array_sort(&lines, compare_lines);
  buffer_printf(out, "{\n  \"version\": %d,\n  \"entries\": [\n", BASELINE_VERSION);
  for (uint32_t i = 0; i < lines.count; i++)
    buffer_printf(out, "    %s%s\n", lines.items[i], i + 1 < lines.count ? "," : "");
  buffer_add(out, "  ]\n}\n");
  arena_free(&arena);
}

// "" for a field that is absent; NULL for one that is not a string.
static const char *field_of(const cJSON *entry, const char *key, Arena *arena) {
  const cJSON *value = cJSON_GetObjectItemCaseSensitive(entry, key);
  if (!value || cJSON_IsNull(value)) return "";
  return cJSON_IsString(value) ? decoded(value->valuestring, arena) : NULL;
}

// An entry without a level hides its finding at any level.
static Level level_named(const char *name) {
  Level level = LEVEL_NOTE;
  while (level < LEVEL_ERROR && strcmp(LEVELS[level], name) != 0) level++;
  return level;
}

// Fields that a later release adds are passed over.
static bool read_entry(const cJSON *object, const char *root, Arena *arena, Identity *entry) {
  const char *path = field_of(object, "path", arena);
  const char *level = field_of(object, "level", arena);
  const char *code = field_of(object, "code", arena);
  entry->rule = field_of(object, "rule", arena);
  entry->scope = field_of(object, "scope", arena);
  entry->class_name = field_of(object, "class", arena);
  entry->attribute = field_of(object, "attribute", arena);
  if (!path || !*path || !entry->rule || !*entry->rule) return false;
  if (!level || !code || !entry->scope || !entry->class_name || !entry->attribute) return false;
  entry->path = path_absolute(arena, root, path);
  entry->level = level_named(level);
  entry->code = (uint32_t)strtoul(code, NULL, 16);
  return true;
}

static uint32_t files_found(const cJSON *list, const char *root, Arena *arena) {
  uint32_t found = 0;
  for (const cJSON *object = list->child; object; object = object->next) {
    const char *path = field_of(object, "path", arena);
    found += path && file_kind(path_absolute(arena, root, path)) == FILE_REGULAR;
  }
  return found;
}

// Outside a repository the root depends on what was checked. It is the one that has most of the
// files, among the run's own, the folders above that, and those from the baseline's up.
static const char *likeliest_root(BaselineFile file, const cJSON *list, Arena *arena) {
  Arena scratch = {0};
  const char *best = root_of(file, &scratch);
  uint32_t most = files_found(list, best, &scratch);
  uint32_t count = (uint32_t)cJSON_GetArraySize(list);
  const char *starts[] = {best, file.path};
  for (size_t i = 0; i < COUNT_OF(starts) && !folder_has(starts[0], ".git"); i++) {
    for (const char *root = starts[i]; most < count && (root = path_parent(&scratch, root));) {
      uint32_t found = files_found(list, root, &scratch);
      if (found <= most) continue;
      most = found;
      best = root;
    }
  }
  best = arena_text(arena, best);
  arena_free(&scratch);
  return best;
}

static bool read_document(BaselineFile *file, const cJSON *document, Arena *arena,
                          Identities *entries, Buffer *error) {
  const cJSON *version = cJSON_GetObjectItemCaseSensitive(document, "version");
  const cJSON *list = cJSON_GetObjectItemCaseSensitive(document, "entries");
  if (cJSON_IsNumber(version) && version->valuedouble > BASELINE_VERSION) {
    buffer_printf(error, "its format, version %g, needs a later pickleproof", version->valuedouble);
    return false;
  }
  if (!cJSON_IsNumber(version) || version->valuedouble < 1 || !cJSON_IsArray(list)) {
    buffer_add(error, "it is not a baseline, as `--write-baseline` makes them");
    return false;
  }
  file->root = likeliest_root(*file, list, arena);
  unsigned number = 1;
  for (const cJSON *object = list->child; object; object = object->next, number++) {
    Identity entry;
    if (!read_entry(object, file->root, arena, &entry)) {
      buffer_printf(error, "entry %u needs a `path` and a `rule`, and strings as values", number);
      return false;
    }
    array_push(arena, entries, entry);
  }
  return true;
}

bool baseline_parse(BaselineFile *file, const char *text, size_t length, Arena *arena,
                    Identities *entries, Buffer *error) {
  if (!length) return true; // as `touch` leaves it
  const char *end = text;
  cJSON *document = cJSON_ParseWithLengthOpts(text, length, &end, false);
  while (document && end < text + length && isspace((unsigned char)*end)) end++;
  bool done = document && end == text + length;
  if (done) {
    done = read_document(file, document, arena, entries, error);
  } else {
    unsigned line = 1;
    for (const char *at = text; at < end; at++) line += *at == '\n';
    buffer_printf(error, "line %u is not valid JSON", line);
  }
  cJSON_Delete(document);
  return done;
}

bool baseline_read(BaselineFile *file, Arena *arena, Identities *entries, Buffer *error) {
  Buffer text = {0};
  bool done = file_read(file->path, MAX_MEBIBYTES, &text, error) &&
              baseline_parse(file, buffer_text(&text), text.length, arena, entries, error);
  buffer_free(&text);
  return done;
}
