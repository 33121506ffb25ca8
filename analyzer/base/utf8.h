// Reading UTF-8 that may not be valid, such as a path, and writing it.

#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

// Reads the character that the NUL-terminated `text` starts with, and returns its size in bytes.
// Returns 0 for an overlong form, a surrogate, and whatever else is not UTF-8.
size_t utf8_decode_text(const char *text, uint32_t *code_point);

static inline size_t utf8_length(const char *text) {
  uint32_t code_point = 0;
  return (*text & 0x80) ? utf8_decode_text(text, &code_point) : 1;
}

void utf8_append(Buffer *out, uint32_t code_point);
