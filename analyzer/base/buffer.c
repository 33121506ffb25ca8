#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 128 };

// Leaves room for `extra` bytes and a NUL.
static void reserve(Buffer *buffer, size_t extra) {
  size_t needed = buffer->length + extra + 1;
  if (buffer->data && needed <= buffer->capacity) return;
  size_t doubled = buffer->capacity ? buffer->capacity * 2 : FIRST_CAPACITY;
  buffer->capacity = needed > doubled ? needed : doubled;
  buffer->data = must_reallocate(buffer->data, buffer->capacity);
}

void buffer_append(Buffer *buffer, const void *bytes, size_t length) {
  reserve(buffer, length);
  if (length) memcpy(buffer->data + buffer->length, bytes, length);
  buffer->length += length;
  buffer->data[buffer->length] = '\0';
}

void buffer_add(Buffer *buffer, const char *text) { buffer_append(buffer, text, strlen(text)); }

void buffer_add_char(Buffer *buffer, char c) { buffer_append(buffer, &c, 1); }

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  reserve(buffer, 0);
  size_t room = buffer->capacity - buffer->length;
  int length = vsnprintf(buffer->data + buffer->length, room, format, arguments);
  if (length > 0 && (size_t)length >= room) {
    reserve(buffer, (size_t)length);
    length = vsnprintf(buffer->data + buffer->length, (size_t)length + 1, format, again);
  }
  va_end(again);
  if (length > 0) buffer->length += (size_t)length;
  buffer->data[buffer->length] = '\0';
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  buffer_vprintf(buffer, format, arguments);
  va_end(arguments);
}

void buffer_truncate(Buffer *buffer, size_t length) {
  if (length >= buffer->length) return;
  buffer->length = length;
  buffer->data[length] = '\0';
}

const char *buffer_text(const Buffer *buffer) { return buffer->data ? buffer->data : ""; }

char *buffer_finish(Buffer *buffer, Arena *arena) {
  char *text = arena_copy(arena, buffer_text(buffer), buffer->length + 1);
  buffer_free(buffer);
  return text;
}

void buffer_free(Buffer *buffer) {
  free(buffer->data);
  *buffer = (Buffer){0};
}

char *arena_text(Arena *arena, const char *text) {
  return arena_copy(arena, text, strlen(text) + 1);
}

char *arena_printf(Arena *arena, const char *format, ...) {
  Buffer buffer = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vprintf(&buffer, format, arguments);
  va_end(arguments);
  return buffer_finish(&buffer, arena);
}
