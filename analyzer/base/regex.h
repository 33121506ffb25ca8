// POSIX extended regular expressions over bytes, with \b as well, and without collating symbols.

#pragma once

#include <stdbool.h>

#include "base/buffer.h"

typedef struct Regex Regex;

// NULL if the pattern is faulty.
Regex *regex_new(const char *pattern, bool ignores_case, Buffer *error);
void regex_delete(Regex *regex);
// Whether some part of the text matches. Threads may share a Regex.
bool regex_finds(const Regex *regex, const char *text);
