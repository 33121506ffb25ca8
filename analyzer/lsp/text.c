// Positions are found by a table of line starts, and then character by character. A byte that is
// not UTF-8 counts as one character.

#include "lsp/text.h"

#include "base/utf8.h"

static const char LINE_ENDS[] = "\r\n";
static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

// Keeps the starts of the lines up to `line`.
static void find_lines_after(Text *text, uint32_t line) {
  text->line_starts.count = line + 1;
  const char *bytes = buffer_text(&text->bytes);
  for (const char *at = bytes + text->line_starts.items[line]; (at = strpbrk(at, LINE_ENDS));) {
    at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    array_push(NULL, &text->line_starts, (size_t)(at - bytes));
  }
}

void text_set(Text *text, const char *content) {
  text_free(text);
  buffer_add(&text->bytes, content);
  array_push(NULL, &text->line_starts, 0);
  find_lines_after(text, 0);
}

void text_free(Text *text) {
  buffer_free(&text->bytes);
  array_free(&text->line_starts);
}

static bool ends_line(char byte) { return byte == '\0' || byte == '\n' || byte == '\r'; }

static size_t character_size(const char *at) {
  size_t size = utf8_length(at);
  return size ? size : 1;
}

static uint32_t units_of(size_t size, Units units) {
  if (units == UNITS_UTF8) return (uint32_t)size;
  return units == UNITS_UTF16 && size == 4 ? 2 : 1;
}

uint32_t line_units(const char *line, uint32_t characters, Units units) {
  uint32_t count = 0;
  for (size_t size; characters && !ends_line(*line); characters--, line += size) {
    size = character_size(line);
    count += units_of(size, units);
  }
  return count;
}

size_t text_offset(const Text *text, Point point, Units units) {
  if (point.line >= text->line_starts.count) return text->bytes.length;
  const char *bytes = buffer_text(&text->bytes);
  size_t offset = text->line_starts.items[point.line];
  while (!ends_line(bytes[offset])) {
    size_t size = character_size(bytes + offset);
    if (units_of(size, units) > point.column) break;
    point.column -= units_of(size, units);
    offset += size;
  }
  return offset;
}

static uint32_t last_line(const Text *text) { return text->line_starts.count - 1; }

Point text_point(const Text *text, Point analysed, Units units) {
  const char *bytes = buffer_text(&text->bytes);
  if (!analysed.line && strncmp(bytes, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
    analysed.column++;
  if (analysed.line > last_line(text)) analysed = (Point){last_line(text), UINT32_MAX};
  const char *line = bytes + text->line_starts.items[analysed.line];
  return (Point){analysed.line, line_units(line, analysed.column, units)};
}

int point_compare(Point a, Point b) {
  if (a.line != b.line) return a.line < b.line ? -1 : 1;
  return (a.column > b.column) - (a.column < b.column);
}

bool text_replace(Text *text, Range range, Units units, const char *replacement) {
  if (point_compare(range.start, range.end) > 0) return false;
  size_t start = text_offset(text, range.start, units);
  size_t end = text_offset(text, range.end, units);
  char *rest = must_duplicate(buffer_text(&text->bytes) + end);
  buffer_truncate(&text->bytes, start);
  buffer_add(&text->bytes, replacement);
  buffer_add(&text->bytes, rest);
  free(rest);
  // An LF that comes to follow a CR changes where the edited line starts.
  uint32_t line = range.start.line < last_line(text) ? range.start.line : last_line(text);
  find_lines_after(text, line ? line - 1 : 0);
  return true;
}

const char *text_line_end(const Text *text) {
  const char *end = strpbrk(buffer_text(&text->bytes), LINE_ENDS);
  if (!end || *end == '\n') return "\n";
  return end[1] == '\n' ? "\r\n" : "\r";
}
