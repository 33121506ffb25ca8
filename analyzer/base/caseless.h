// Comparing text without regard to the case of ASCII letters.

#pragma once

#include <stdbool.h>

static inline char ascii_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }

static inline bool caseless_starts_with(const char *text, const char *prefix) {
  for (; *prefix; text++, prefix++)
    if (ascii_lower(*text) != ascii_lower(*prefix)) return false;
  return true;
}

static inline bool caseless_equals(const char *a, const char *b) {
  return caseless_starts_with(a, b) && caseless_starts_with(b, a);
}
