// After a fault, a stated length cannot be trusted, so the framer looks for the next line that ends
// in a Content-Length field. JSON has no raw line end in a string, so no document can imitate one.

#include "lsp/framing.h"

#include <string.h>

#include "base/caseless.h"

enum { MAX_LINE = 1024, MAX_MESSAGE = MAX_MESSAGE_MEBIBYTES << 20 };

static const char LENGTH_FIELD[] = "Content-Length:";
static const char BLANKS[] = " \t";
static const char NAME_LETTERS[] =
    "-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

// One fault is reported once, however many lines it spoils.
static Frame lose_track(Framer *framer, Frame fault) {
  bool was_lost = framer->is_lost;
  framer->is_lost = true;
  framer->has_length = false;
  return was_lost ? FRAME_NONE : fault;
}

// The last one in the line, or NULL.
static const char *find_length_field(const Buffer *line) {
  size_t size = strlen(LENGTH_FIELD);
  for (size_t end = line->length; end >= size; end--)
    if (caseless_starts_with(line->data + end - size, LENGTH_FIELD)) return line->data + end - size;
  return NULL;
}

// A length above the limit stops growing, so that it cannot overflow.
static bool read_length(const char *at, const char *end, size_t *length) {
  at += strspn(at, BLANKS);
  const char *first = at;
  for (*length = 0; *at >= '0' && *at <= '9'; at++)
    if (*length <= MAX_MESSAGE) *length = *length * 10 + (size_t)(*at - '0');
  return at > first && at + strspn(at, BLANKS) == end;
}

static Frame take_field(Framer *framer) {
  const char *line = framer->line.data ? framer->line.data : "";
  const char *field = find_length_field(&framer->line);
  framer->has_fields = true;
  if (!field) {
    size_t name_length = strspn(line, NAME_LETTERS);
    bool is_field = name_length && line[name_length] == ':';
    return is_field ? FRAME_NONE : lose_track(framer, FRAME_MALFORMED);
  }
  if (!read_length(field + strlen(LENGTH_FIELD), line + framer->line.length, &framer->length))
    return lose_track(framer, FRAME_MALFORMED);
  Frame frame = field == line ? FRAME_NONE : lose_track(framer, FRAME_MALFORMED);
  framer->has_length = true;
  return frame;
}

static Frame end_header(Framer *framer) {
  bool had_fields = framer->has_fields;
  framer->has_fields = false;
  if (!framer->has_length) return had_fields ? lose_track(framer, FRAME_MALFORMED) : FRAME_NONE;
  framer->has_length = framer->is_lost = false;
  if (framer->length > MAX_MESSAGE) return lose_track(framer, FRAME_OVERSIZED);
  framer->is_in_body = true;
  return FRAME_NONE;
}

static Frame take_header_byte(Framer *framer, char byte) {
  Buffer *line = &framer->line;
  if (byte != '\n') {
    buffer_add_char(line, byte);
    if (line->length < MAX_LINE) return FRAME_NONE;
    // Only the end of such a line can be the start of a header.
    memmove(line->data, line->data + MAX_LINE / 2, MAX_LINE / 2);
    buffer_truncate(line, MAX_LINE / 2);
    return lose_track(framer, FRAME_MALFORMED);
  }
  if (line->length && line->data[line->length - 1] == '\r') buffer_truncate(line, line->length - 1);
  Frame frame = line->length ? take_field(framer) : end_header(framer);
  buffer_truncate(line, 0);
  return frame;
}

Frame framer_take(Framer *framer, const char **bytes, const char *end) {
  if (!framer->is_in_body) buffer_free(&framer->body);
  while (!framer->is_in_body) {
    if (*bytes == end) return FRAME_NONE;
    Frame frame = take_header_byte(framer, *(*bytes)++);
    if (frame) return frame;
  }
  size_t missing = framer->length - framer->body.length;
  size_t count = (size_t)(end - *bytes) < missing ? (size_t)(end - *bytes) : missing;
  buffer_append(&framer->body, *bytes, count);
  *bytes += count;
  framer->is_in_body = count < missing;
  return framer->is_in_body ? FRAME_NONE : FRAME_BODY;
}

void framer_free(Framer *framer) {
  buffer_free(&framer->line);
  buffer_free(&framer->body);
}
