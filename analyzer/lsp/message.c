// cJSON cuts a string at NUL and refuses half a surrogate pair. An editor may send either, and to
// lose that edit would shift all later ones. So each becomes another character of the same width.

#include "lsp/message.h"

#include <ctype.h>

#include "base/utf8.h"

enum { ESCAPE_SIZE = 6, SUBSTITUTE = 0x1A, HIGH_SURROGATES = 0xD800, LOW_SURROGATES = 0xDC00 };

// The value of the \uXXXX that the text starts with, or -1.
static long escaped_unit(const char *text) {
  if (text[0] != '\\' || text[1] != 'u') return -1;
  char digits[ESCAPE_SIZE] = {0};
  for (int i = 2; i < ESCAPE_SIZE; i++) {
    if (!isxdigit((unsigned char)text[i])) return -1;
    digits[i - 2] = text[i];
  }
  return strtol(digits, NULL, 16);
}

static bool is_among(long unit, long surrogates) { return (unit & ~0x3FFL) == surrogates; }

// Returns how many bytes the escape has.
static size_t mend_escape(char *escape) {
  static const char FOR_NUL[ESCAPE_SIZE] = {'\\', 'u', '0', '0', '1', 'a'};
  static const char FOR_HALF[ESCAPE_SIZE] = {'\\', 'u', 'f', 'f', 'f', 'd'};
  long unit = escaped_unit(escape);
  if (unit < 0) return escape[1] ? 2 : 1;
  bool is_high = is_among(unit, HIGH_SURROGATES);
  if (is_high && is_among(escaped_unit(escape + ESCAPE_SIZE), LOW_SURROGATES))
    return 2 * ESCAPE_SIZE;
  if (is_high || is_among(unit, LOW_SURROGATES)) memcpy(escape, FOR_HALF, ESCAPE_SIZE);
  if (!unit) memcpy(escape, FOR_NUL, ESCAPE_SIZE);
  return ESCAPE_SIZE;
}

cJSON *message_parse(Buffer *body) {
  if (!body->length) return NULL;
  char *end = body->data + body->length;
  for (char *at = body->data; (at = memchr(at, '\0', (size_t)(end - at)));) *at = SUBSTITUTE;
  for (char *at = body->data; (at = strchr(at, '\\'));) at += mend_escape(at);
  return cJSON_ParseWithOpts(body->data, NULL, true);
}

void message_print(const cJSON *message, Buffer *out) {
  char *printed = cJSON_PrintUnformatted(message);
  if (!printed) abort(); // out of memory
  for (const char *at = printed; *at;) {
    const char *start = at;
    for (size_t size; *at && (size = utf8_length(at));) at += size;
    buffer_append(out, start, (size_t)(at - start));
    if (!*at) break;
    utf8_append(out, REPLACEMENT_CHARACTER);
    at++;
  }
  cJSON_free(printed);
}

static const cJSON *member(const cJSON *object, Name key) {
  if (!cJSON_IsObject(object)) return NULL;
  list_each (item, object)
    if (name_is(key, item->string)) return item;
  return NULL;
}

const cJSON *field(const cJSON *object, const char *path) {
  for (size_t length;; path += length + 1) {
    length = strcspn(path, ".");
    object = member(object, name_of_bytes(path, length));
    if (!path[length]) return object;
  }
}

const char *text_field(const cJSON *object, const char *path) {
  return cJSON_GetStringValue(field(object, path));
}

const cJSON *list_field(const cJSON *object, const char *path) {
  const cJSON *item = field(object, path);
  return cJSON_IsArray(item) ? item : NULL;
}

// cJSON saturates `valueint`, which suits a client that writes a huge number for "the end".
bool integer_field(const cJSON *object, const char *path, int32_t *value) {
  const cJSON *item = field(object, path);
  if (!item || !cJSON_IsNumber(item)) return false;
  *value = item->valueint;
  return true;
}

bool switch_field(const cJSON *object, const char *path) {
  return cJSON_IsTrue(field(object, path));
}

cJSON *list_add_object(cJSON *list) {
  cJSON *object = cJSON_CreateObject();
  cJSON_AddItemToArray(list, object);
  return object;
}
