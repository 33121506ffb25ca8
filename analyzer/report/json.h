// What the formats that are written in JSON share.

#pragma once

#include <cJSON.h>

#include "report/report.h"

// NULL gives null.
void json_add_text(cJSON *object, const char *key, const char *text);
void json_add_number(cJSON *object, const char *key, size_t number);
cJSON *json_append_object(cJSON *array);

// Prints the tree and deletes it. The result is valid UTF-8, and safe to show on a terminal.
void json_emit(cJSON *tree, Buffer *out);
