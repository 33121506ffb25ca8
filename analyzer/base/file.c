// The part of file.h that is the same on every system.

#include "base/file.h"

#include <ctype.h>
#include <errno.h>

#include "base/descriptor.h"
#include "base/path.h"
#include "base/system.h"

enum {
  READ_CHUNK = 16384,
  COARSEST_CLOCK_SECONDS = 2, // some file systems keep times no finer
};

void describe_errno(int number, Buffer *out) {
  const char *words = strerror(number);
  buffer_printf(out, "%c%s", tolower((unsigned char)words[0]), words + 1);
}

bool fail_with_errno(int number, Buffer *error) {
  if (error) describe_errno(number, error);
  return false;
}

void refuse_special_file(bool is_pipe, Buffer *error) {
  if (error) buffer_printf(error, "%s, not a regular file", is_pipe ? "a pipe" : "a device");
}

FileStamp stamp_of(const int64_t *facts, size_t count, int64_t age_seconds) {
  uint64_t hash = HASH_SEED;
  for (size_t i = 0; i < count; i++) hash = hash_word(hash, (uint64_t)facts[i]);
  return (FileStamp){hash | 1, llabs(age_seconds) <= COARSEST_CLOCK_SECONDS};
}

const char *temporary_beside(Arena *arena, const char *path, unsigned long process, int attempt) {
  return arena_printf(arena, "%.*s.pickleproof-%lu-%d.tmp", (int)(path_name(path) - path), path,
                      process, attempt);
}

bool folder_has(const char *folder, const char *name) {
  Buffer path = {0};
  buffer_printf(&path, "%s/%s", folder, name);
  bool has = file_kind(path.data) != FILE_MISSING;
  buffer_free(&path);
  return has;
}

static bool refuse_size(unsigned max_mebibytes, Buffer *error) {
  if (error) buffer_printf(error, "larger than the limit of %u MiB", max_mebibytes);
  return false;
}

// The size is only a hint: the file may grow or shrink meanwhile.
static bool read_all(int file, size_t size, unsigned max_mebibytes, Buffer *content,
                     Buffer *error) {
  size_t limit = content->length + (size_t)max_mebibytes * MEBIBYTE;
  // Room for a final LF as well, so that a Source can keep the buffer as it is.
  for (size_t room = size + 1;; room = READ_CHUNK + content->length) {
    if (content->capacity < content->length + 2) {
      content->capacity = content->length + room + 1;
      content->data = must_reallocate(content->data, content->capacity);
    }
    size_t wanted = content->capacity - content->length - 1;
    size_t count = 0;
    int failure = descriptor_read(file, content->data + content->length, wanted, &count);
    content->length += count;
    content->data[content->length] = '\0';
    if (failure) return fail_with_errno(failure, error);
    if (content->length > limit) return refuse_size(max_mebibytes, error);
    if (count == 0 || (count == size && size < wanted)) return true;
  }
}

bool file_read(const char *path, unsigned max_mebibytes, Buffer *content, Buffer *error) {
  uint64_t size = 0;
  int file = open_regular_file(path, &size, error);
  if (file < 0) return false;
  bool is_read = size > (uint64_t)max_mebibytes * MEBIBYTE
                     ? refuse_size(max_mebibytes, error)
                     : read_all(file, (size_t)size, max_mebibytes, content, error);
  close_descriptor(file);
  return is_read;
}

FILE *file_open(const char *path, uint64_t *size, Buffer *error) {
  int file = open_regular_file(path, size, error);
  if (file < 0) return NULL;
  FILE *stream = fdopen(file, "rb");
  if (stream) return stream;
  fail_with_errno(errno, error);
  close_descriptor(file);
  return NULL;
}
