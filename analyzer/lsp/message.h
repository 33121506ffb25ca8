// Messages as JSON: reading whatever an editor's text may hold, and picking out fields.

#pragma once

#include <cJSON.h>

#include "base/buffer.h"
#include "base/name.h"

// NULL if the body is not JSON. The body is changed.
cJSON *message_parse(Buffer *body);
// Appends the message on one line, as valid UTF-8.
void message_print(const cJSON *message, Buffer *out);

// These take a path such as "textDocument.uri". What is missing, or of another type, gives NULL or
// false, and `object` may itself be NULL.
const cJSON *field(const cJSON *object, const char *path);
const char *text_field(const cJSON *object, const char *path);
const cJSON *list_field(const cJSON *object, const char *path);
bool integer_field(const cJSON *object, const char *path, int32_t *value);
bool switch_field(const cJSON *object, const char *path);

// `item` is each element in turn. The list may be NULL.
#define list_each(item, list)                                                                      \
  for (const cJSON *item = cJSON_GetArrayItem((list), 0); item; (item) = (item)->next)

cJSON *list_add_object(cJSON *list);
