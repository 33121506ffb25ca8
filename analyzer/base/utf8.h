// Reading UTF-8 that may not be valid, such as a path.

#pragma once

#include <stddef.h>
#include <stdint.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD };

// Reads the character that the NUL-terminated `text` starts with, and returns its size in bytes.
// Returns 0 for an overlong form, a surrogate, and whatever else is not UTF-8.
size_t utf8_decode_text(const char *text, uint32_t *code_point);
