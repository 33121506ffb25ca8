// The system's converters between UTF-8 and other encodings.

#pragma once

#include <stdint.h>

#include "base/buffer.h"

typedef enum { TO_UTF8, FROM_UTF8 } Direction;

// Converts until the input ends or is invalid, or a further character would make more than `most`
// bytes, and returns how much was read. `name` is as iconv spells it; the result is SIZE_MAX if the
// system lacks that encoding.
size_t code_page_convert(const char *name, Direction direction, const char *bytes, size_t length,
                         size_t most, Buffer *out);
