// Makes a Source from a file's bytes. Nearly every file is plain UTF-8, and then the buffer that it
// was read into becomes the text.

#include "base/file.h"
#include "base/path.h"
#include "source/encoding.h"
#include "source/notebook.h"

static Source *source_new(const char *path) {
  Source *source = must_allocate_zeroed(1, sizeof *source);
  source->path = must_duplicate(path);
  source->text = "";
  source->is_notebook = path_is_notebook(path);
  source->problem.path = source->path;
  source->layout = must_allocate_zeroed(1, sizeof *source->layout);
  return source;
}

static void drop_cells(Source *source) {
  array_free(&source->layout->cells);
  array_free(&source->layout->anchors);
}

void source_delete(Source *source) {
  if (!source) return;
  drop_cells(source);
  array_free(&source->gaps);
  line_table_delete(atomic_load(&source->layout->lines));
  free(source->layout->file_bytes);
  free(source->layout);
  if (source->length) free((void *)source->text);
  free((void *)source->problem.message);
  free((void *)source->path);
  free(source);
}

bool source_refuse(Source *source, uint32_t line, const char *format, ...) {
  if (source->problem.message) return false;
  Buffer message = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vprintf(&message, format, arguments);
  va_end(arguments);
  source->problem.line = line;
  source->problem.message = message.data;
  return false;
}

static unsigned size_limit(const Source *source) {
  return source->is_notebook ? MAX_NOTEBOOK_MEBIBYTES : MAX_CODE_MEBIBYTES;
}

// hash_bytes, eight bytes at a step: a notebook's outputs can be large.
static uint64_t hash_file(const char *bytes, size_t length) {
  uint64_t hash = HASH_SEED;
  for (uint64_t word; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
    memcpy(&word, bytes, sizeof word);
    hash = hash_word(hash, word);
  }
  return hash_bytes(hash, bytes, length);
}

static void take_text(Source *source, Buffer *text) {
  if (!text->length) {
    buffer_free(text);
    return;
  }
  if (text->data[text->length - 1] != '\n') buffer_add_char(text, '\n');
  source->text = text->data;
  source->length = (uint32_t)text->length;
}

// Takes the buffer. Bytes that can be read again are not kept beside a text that differs from them.
static void take_bytes(Source *source, Buffer *bytes, bool is_on_disk) {
  SourceLayout *layout = source->layout;
  layout->file_length = bytes->length;
  layout->text_is_file = !source->is_notebook && is_plain_text(bytes->data, bytes->length);
  if (layout->text_is_file) {
    take_text(source, bytes);
    return;
  }
  Buffer text = {0};
  bool is_decoded = source->is_notebook ? decode_notebook(source, bytes->data, bytes->length, &text)
                                        : decode_python(source, bytes->data, bytes->length, &text);
  if (!is_decoded) buffer_free(&text);
  if (!text.length) drop_cells(source);
  take_text(source, &text);
  layout->file_hash = hash_file(bytes->data, bytes->length);
  if (is_on_disk) buffer_free(bytes);
  layout->file_bytes = bytes->data;
}

Source *source_read(const char *path) {
  Source *source = source_new(path);
  Buffer bytes = {0};
  Buffer error = {0};
  if (file_read(path, size_limit(source), &bytes, &error)) {
    take_bytes(source, &bytes, true);
    return source;
  }
  source_refuse(source, 0, "cannot be read: %s", buffer_text(&error));
  buffer_free(&bytes);
  buffer_free(&error);
  return source;
}

Source *source_from_bytes(const char *path, const char *bytes, size_t length) {
  Source *source = source_new(path);
  if (length > (size_t)size_limit(source) * MEBIBYTE) {
    source_refuse(source, 0, "cannot be read: larger than the limit of %u MiB", size_limit(source));
    return source;
  }
  Buffer copy = {0};
  buffer_append(&copy, bytes, length);
  take_bytes(source, &copy, false);
  return source;
}

bool source_equals(const Source *a, const Source *b) {
  const char *reason = a->problem.message ? a->problem.message : "";
  return a->layout->file_length == b->layout->file_length &&
         a->layout->file_hash == b->layout->file_hash && strcmp(a->text, b->text) == 0 &&
         strcmp(reason, b->problem.message ? b->problem.message : "") == 0;
}

static const char *kept_bytes(const Source *source) {
  return source->layout->text_is_file ? source->text : source->layout->file_bytes;
}

bool source_read_again(const Source *source, Buffer *bytes, Buffer *error) {
  size_t start = bytes->length;
  if (!file_read(source->path, size_limit(source), bytes, error)) return false;
  const char *now = bytes->data + start;
  size_t length = bytes->length - start;
  const char *kept = kept_bytes(source);
  if (length == source->layout->file_length &&
      (kept ? memcmp(now, kept, length) == 0 : hash_file(now, length) == source->layout->file_hash))
    return true;
  buffer_truncate(bytes, start);
  if (error) buffer_add(error, "the file has changed since it was read");
  return false;
}

bool source_file_bytes(const Source *source, Buffer *bytes, Buffer *error) {
  if (!kept_bytes(source)) return source_read_again(source, bytes, error);
  buffer_append(bytes, kept_bytes(source), source->layout->file_length);
  return true;
}
