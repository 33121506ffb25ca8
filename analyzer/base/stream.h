// Reading here and there in a file that is too large to read whole.

#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/buffer.h"

typedef struct {
  uint64_t at;   // where the next read starts; set it to seek
  uint64_t size; // where reading ends; it may be lowered for a while
  // Private.
  FILE *file;
  const char *window;
  uint64_t window_start;
  size_t window_length;
} Stream;

// Only a regular file is opened. Errors are as in file.h.
bool stream_open(Stream *stream, const char *path, Buffer *error);
// Borrows the bytes.
Stream stream_of_bytes(const void *bytes, size_t length);
void stream_close(Stream *stream);

// Returns how many bytes there were, which is fewer than `wanted` only at the end.
size_t stream_read(Stream *stream, void *out, size_t wanted);

static inline uint64_t stream_left(const Stream *stream) {
  return stream->at < stream->size ? stream->size - stream->at : 0;
}

// An unsigned number of up to eight bytes, lowest first. False at the end.
bool stream_read_number(Stream *stream, size_t size, uint64_t *number);
