// Text that grows on the heap. A zeroed Buffer is empty; once written, `data` ends in NUL.

#pragma once

#include <stdarg.h>

#include "base/memory.h"

// For Windows, gcc takes `printf` to mean Microsoft's old one, which is not the one that is linked.
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(format_index, first) __attribute__((format(gnu_printf, format_index, first)))
#else
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))
#endif

typedef struct {
  char *data;
  size_t length, capacity;
} Buffer;

void buffer_append(Buffer *buffer, const void *bytes, size_t length);
void buffer_add(Buffer *buffer, const char *text);
void buffer_add_char(Buffer *buffer, char c);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
void buffer_truncate(Buffer *buffer, size_t length);
// The text so far; never NULL.
const char *buffer_text(const Buffer *buffer);
// Moves the text into the arena and frees the buffer.
char *buffer_finish(Buffer *buffer, Arena *arena);
void buffer_free(Buffer *buffer);

char *arena_text(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
