// Reads the paths in git's index, as gitformat-index(5) lays it out. The file does not say how long
// its hashes are, but only the right length leads through every entry and extension to the end.

#include "source/git_index.h"

#include "base/file.h"
#include "base/path.h"

// Format 4 shares prefixes, so a small file can spell out paths of any size.
enum { MAX_INDEX_MEBIBYTES = 128, MAX_PATH_BYTES = MAX_INDEX_MEBIBYTES * MEBIBYTE };
enum { OLDEST_FORMAT = 2, PREFIX_FORMAT = 4, SHA1_SIZE = 20, SHA256_SIZE = 32 };
enum { TAG_SIZE = 4, BYTES_BEFORE_MODE = 24, BYTES_AFTER_MODE = 12, ENTRY_ALIGNMENT = 8 };
enum { FLAG_EXTENDED = 0x4000, FLAG_LENGTH = 0xfff, MODE_SUBMODULE = 0160000 };

typedef struct {
  const unsigned char *at;
  size_t left;
  bool is_damaged;
  uint32_t format;
  size_t hash_size;
  Buffer path; // of the latest entry
} Reader;

static bool skip(Reader *reader, size_t count) {
  if (count > reader->left) reader->is_damaged = true;
  if (reader->is_damaged) return false;
  reader->at += count;
  reader->left -= count;
  return true;
}

static uint32_t take_number(Reader *reader, size_t size) {
  const unsigned char *start = reader->at;
  if (!skip(reader, size)) return 0;
  uint32_t number = 0;
  for (size_t i = 0; i < size; i++) number = number << 8 | start[i];
  return number;
}

static bool take_tag(Reader *reader, const char *tag) {
  const unsigned char *start = reader->at;
  return skip(reader, TAG_SIZE) && memcmp(start, tag, TAG_SIZE) == 0;
}

// How many bytes to drop from the end of the previous path.
static size_t take_dropped(Reader *reader) {
  uint32_t byte = take_number(reader, 1);
  uint64_t count = byte & 0x7f;
  while (byte & 0x80 && count <= reader->path.length) {
    byte = take_number(reader, 1);
    count = (count + 1) << 7 | (byte & 0x7f);
  }
  if (count > reader->path.length) reader->is_damaged = true;
  return reader->is_damaged ? 0 : (size_t)count;
}

static void take_path(Reader *reader) {
  Buffer *path = &reader->path;
  buffer_truncate(path, reader->format == PREFIX_FORMAT ? path->length - take_dropped(reader) : 0);
  const char *start = (const char *)reader->at;
  size_t length = strnlen(start, reader->left);
  if (skip(reader, length + 1)) buffer_append(path, start, length);
}

// Leaves the entry's path in the reader, and returns its mode.
static uint32_t take_entry(Reader *reader) {
  size_t left_before = reader->left;
  skip(reader, BYTES_BEFORE_MODE);
  uint32_t mode = take_number(reader, sizeof(uint32_t));
  skip(reader, BYTES_AFTER_MODE + reader->hash_size);
  uint32_t flags = take_number(reader, sizeof(uint16_t));
  if (flags & FLAG_EXTENDED) skip(reader, sizeof(uint16_t));
  take_path(reader);
  size_t length = reader->path.length;
  if ((flags & FLAG_LENGTH) != (length < FLAG_LENGTH ? length : FLAG_LENGTH))
    reader->is_damaged = true;
  size_t excess = (left_before - reader->left) % ENTRY_ALIGNMENT;
  if (reader->format != PREFIX_FORMAT && excess) skip(reader, ENTRY_ALIGNMENT - excess);
  return mode;
}

static bool take_entries(Reader *reader, Arena *arena, TrackedPaths *tracked) {
  size_t path_bytes = 0;
  for (uint32_t count = take_number(reader, sizeof count); count; count--) {
    uint32_t mode = take_entry(reader);
    path_bytes += reader->path.length;
    if (reader->is_damaged || path_bytes > MAX_PATH_BYTES) return false;
    const char *path = buffer_text(&reader->path);
    if (mode == MODE_SUBMODULE)
      array_push(arena, tracked, arena_printf(arena, "%s/", path));
    else if (path_is_source(path))
      array_push(arena, tracked, arena_text(arena, path));
  }
  return true;
}

// The extension `link` says that the entries only amend those of another file.
static bool ends_whole(Reader *reader) {
  while (!reader->is_damaged && reader->left > reader->hash_size) {
    if (take_tag(reader, "link")) return false;
    skip(reader, take_number(reader, sizeof(uint32_t)));
  }
  return !reader->is_damaged && reader->left == reader->hash_size;
}

static bool take_index(Reader *reader, Arena *arena, TrackedPaths *tracked) {
  if (!take_tag(reader, "DIRC")) return false;
  reader->format = take_number(reader, sizeof reader->format);
  return reader->format >= OLDEST_FORMAT && reader->format <= PREFIX_FORMAT &&
         take_entries(reader, arena, tracked) && ends_whole(reader);
}

TrackedPaths git_index_parse(Arena *arena, const void *bytes, size_t length) {
  static const size_t HASH_SIZES[] = {SHA1_SIZE, SHA256_SIZE};
  for (size_t i = 0; i < COUNT_OF(HASH_SIZES); i++) {
    Reader reader = {.at = bytes, .left = length, .hash_size = HASH_SIZES[i]};
    TrackedPaths tracked = {0};
    bool is_whole = take_index(&reader, arena, &tracked);
    buffer_free(&reader.path);
    if (!is_whole) continue;
    paths_sort(&tracked);
    return tracked;
  }
  return (TrackedPaths){0};
}

TrackedPaths git_index_read(Arena *arena, const char *path) {
  Buffer bytes = {0};
  TrackedPaths tracked = {0};
  if (file_read(path, MAX_INDEX_MEBIBYTES, &bytes, NULL))
    tracked = git_index_parse(arena, bytes.data, bytes.length);
  buffer_free(&bytes);
  return tracked;
}

bool git_index_has(const TrackedPaths *tracked, const char *path, bool is_folder) {
  size_t length = strlen(path);
  unsigned char after = is_folder ? '/' : '\0';
  for (uint32_t low = 0, high = tracked->count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    const char *item = tracked->items[middle];
    int order = strncmp(item, path, length);
    if (!order) order = (unsigned char)item[length] - after;
    if (!order) return true;
    if (order < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return false;
}
