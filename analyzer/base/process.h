// This process and its surroundings. All text is UTF-8.

#pragma once

#include <stdbool.h>
#include <stdint.h>

// Sets up what belongs to a whole program, so the library never calls it: a closed pipe fails a
// write, the standard streams are binary, and the arguments are UTF-8.
void process_prepare(int *count, char ***arguments);

// An environment variable, or NULL. The text lasts until the variable changes.
const char *process_variable(const char *name);
// As the user's settings spell it, or NULL.
const char *home_folder(void);

// Whether there is certainly no running process with this id.
bool process_is_gone(int32_t id);

// Since some fixed moment. It never goes back.
double clock_seconds(void);
