// Whole files and folder listings. Errors are reasons without the path: "permission denied".

#pragma once

#include <stdio.h>

#include "base/buffer.h"
#include "base/name.h"

enum { MEBIBYTE = 1 << 20 };

// Both follow symbolic links. For FILE_MISSING, errno says why.
typedef enum { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_SPECIAL } FileKind;
FileKind file_kind(const char *path);
bool folder_has(const char *folder, const char *name);

// Whether it is like /tmp, where everyone keeps files that have nothing to do with each other.
bool folder_is_public(const char *path);
// The absolute path with all links resolved, or NULL if there is no such file.
char *file_real_path(Arena *arena, const char *path);

// Appends the content of a regular file. It never waits on a FIFO or a device. `error` may be NULL.
bool file_read(const char *path, unsigned max_mebibytes, Buffer *content, Buffer *error);

// Opens a regular file to read its bytes, as fopen() cannot on every system. NULL on failure.
FILE *file_open(const char *path, uint64_t *size, Buffer *error);

// Creates or replaces a file, so that it holds either all of the old bytes or all of the new. An
// existing file keeps its mode, and a symbolic link stays one. A device or a FIFO, such as
// /dev/stdout, is simply written to.
bool file_write(const char *path, const void *bytes, size_t length, Buffer *error);

// One step of a quick hash that tells whether something changed. It is never stored.
static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 29;
}

// What stat() says of a path, to tell later whether it changed.
typedef struct {
  uint64_t hash;  // 0 if the path is missing
  bool is_recent; // so recent that a further change could leave the same times
} FileStamp;

FileStamp file_stamp(const char *path);

typedef struct {
  const char *name;
  FileKind kind; // of what a link leads to
  bool is_link;
} FolderEntry;

typedef Array(FolderEntry) FolderEntries;

// Appends the entries but `.` and `..`, in no order. Returns 0 or an errno value.
int folder_list(const char *path, Arena *arena, FolderEntries *entries);

// Appends the system's words for an errno value, in lower case.
void describe_errno(int number, Buffer *out);
