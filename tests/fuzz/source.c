// Decoding, notebooks, positions and edits. An input that starts with `{` is a notebook.

#include "fuzz.h"

#include "base/utf8.h"
#include "source/edit.h"

enum { MAX_POSITIONS = 64 };

static void require(bool holds) {
  if (!holds) abort();
}

static void check_text(const Source *source) {
  require(strlen(source->text) == source->length && !strchr(source->text, '\r'));
  require(!source->length || source->text[source->length - 1] == '\n');
  require(!source->problem.message || !source->length);
  for (size_t i = 0, size; i < source->length; i += size) {
    size = utf8_length(source->text + i);
    require(size > 0);
  }
}

static uint32_t boundary_near(const Source *source, uint64_t number) {
  uint32_t offset = (uint32_t)(number % (source->length + 1));
  while ((source->text[offset] & 0xC0) == 0x80) offset--;
  return offset;
}

static void check_positions(const Source *source) {
  Position last = {0};
  for (uint32_t i = 0; i <= source->length; i += source->length / MAX_POSITIONS + 1) {
    uint32_t offset = boundary_near(source, i);
    Position position = source_position(source, offset);
    Span line = source_line_at(source, offset);
    require(line.start <= offset && offset <= line.end && line.end <= source->length);
    require(position.line && position.column && position.column <= offset - line.start + 1);
    require(position.cell >= last.cell && position.file_line >= last.file_line);
    last = position;
  }
}

// No edits must give the file back, and any others must be applied exactly or refused.
static void check_edits(const Source *source, const char *bytes, size_t size) {
  Buffer edited = {0};
  Buffer error = {0};
  require(source_apply_edits(source, NULL, 0, &edited, &error));
  require(edited.length == size && memcmp(buffer_text(&edited), bytes, size) == 0);
  uint64_t hash = hash_bytes(HASH_SEED, bytes, size);
  uint32_t middle = boundary_near(source, hash);
  SourceEdit edits[] = {
      {{middle, boundary_near(source, middle + (hash >> 32) % 8)}, "x = '\\é'\n\ty"},
      {{boundary_near(source, hash >> 16), boundary_near(source, hash >> 16)}, "z\n"},
  };
  require(source_apply_edits(source, edits, COUNT_OF(edits), &edited, &error) != !!error.length);
  buffer_free(&edited);
  buffer_free(&error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *bytes = (const char *)data;
  Source *source = source_from_bytes(size && bytes[0] == '{' ? "/a.ipynb" : "/a.py", bytes, size);
  check_text(source);
  check_positions(source);
  if (!source->problem.message && size) check_edits(source, bytes, size);
  source_delete(source);
  return 0;
}
