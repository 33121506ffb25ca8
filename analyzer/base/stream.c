// Callers read a few bytes at a time, so a window of the file is kept in memory.

#include "base/stream.h"

#include "base/file.h"

enum { WINDOW_SIZE = 1 << 14 };

bool stream_open(Stream *stream, const char *path, Buffer *error) {
  uint64_t size = 0;
  FILE *file = file_open(path, &size, error);
  if (!file) return false;
  *stream = (Stream){.size = size, .file = file, .window = must_allocate(WINDOW_SIZE)};
  return true;
}

Stream stream_of_bytes(const void *bytes, size_t length) {
  return (Stream){.size = length, .window = bytes, .window_length = length};
}

void stream_close(Stream *stream) {
  if (!stream->file) return;
  fclose(stream->file);
  free((void *)stream->window);
  *stream = (Stream){0};
}

static bool move_window(Stream *stream) {
  if (stream->at - stream->window_start < stream->window_length) return true;
  if (!stream->file || fseeko(stream->file, (int64_t)stream->at, SEEK_SET) != 0) return false;
  stream->window_start = stream->at;
  stream->window_length = fread((void *)stream->window, 1, WINDOW_SIZE, stream->file);
  return stream->window_length > 0;
}

size_t stream_read(Stream *stream, void *out, size_t wanted) {
  if (wanted > stream_left(stream)) wanted = (size_t)stream_left(stream);
  size_t done = 0;
  while (done < wanted && move_window(stream)) {
    size_t offset = (size_t)(stream->at - stream->window_start);
    size_t count = stream->window_length - offset;
    if (count > wanted - done) count = wanted - done;
    memcpy((char *)out + done, stream->window + offset, count);
    done += count;
    stream->at += count;
  }
  return done;
}

bool stream_read_number(Stream *stream, size_t size, uint64_t *number) {
  unsigned char bytes[sizeof *number];
  *number = 0;
  if (stream_read(stream, bytes, size) < size) return false;
  while (size--) *number = *number << 8 | bytes[size];
  return true;
}
