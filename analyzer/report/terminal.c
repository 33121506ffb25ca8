// Colour, escaping and line wrapping.

#include "report/terminal.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "base/utf8.h"

enum {
  TAB_WIDTH = 4,
  LONGEST_UNBROKEN_CODE = 48, // longer code in backticks may be wrapped at its spaces
};

// Only the sixteen basic colours, which a terminal's theme keeps readable on its background.
static const char *const INKS[] = {
    [INK_PLAIN] = "\x1b[0m",    [INK_STRONG] = "\x1b[1m",     [INK_FAINT] = "\x1b[2m",
    [INK_FRAME] = "\x1b[1;94m", [INK_CODE] = "\x1b[36m",      [INK_GOOD] = "\x1b[1;32m",
    [INK_NOTE] = "\x1b[1;36m",  [INK_WARNING] = "\x1b[1;33m", [INK_ERROR] = "\x1b[1;31m",
};

static const struct {
  uint32_t first, last;
} DISRUPTIVE[] = {
    {0x00, 0x1F},     {0x7F, 0x9F},     {0x061C, 0x061C}, {0x200B, 0x200B},
    {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2060, 0x206F}, {0xFEFF, 0xFEFF},
};

bool is_disruptive(uint32_t code_point) {
  for (size_t i = 0; i < COUNT_OF(DISRUPTIVE) && code_point >= DISRUPTIVE[i].first; i++)
    if (code_point <= DISRUPTIVE[i].last) return true;
  return false;
}

static Glyph spelled(const char *format_prefix, int digits, uint32_t value) {
  Glyph glyph;
  int length = snprintf(glyph.text, sizeof glyph.text, "%s%0*x", format_prefix, digits, value);
  glyph.width = (unsigned)length;
  return glyph;
}

Glyph next_glyph(const char **text) {
  if (is_plain(**text)) return (Glyph){{*(*text)++}, 1};
  const char *start = *text;
  uint32_t code_point = 0;
  size_t size = utf8_decode_text(start, &code_point);
  *text += size ? size : 1;
  if (!size) return spelled("\\x", 2, (unsigned char)*start);
  if (code_point == '\t') return (Glyph){"    ", TAB_WIDTH};
  if (code_point == '\n') return (Glyph){"\\n", 2};
  if (code_point == '\r') return (Glyph){"\\r", 2};
  if (is_disruptive(code_point))
    return size == 1 ? spelled("\\x", 2, code_point) : spelled("\\u", 4, code_point);
  Glyph glyph = {.width = (unsigned)utf8proc_charwidth((utf8proc_int32_t)code_point)};
  memcpy(glyph.text, start, size);
  return glyph;
}

static unsigned width_between(const char *start, const char *end) {
  unsigned width = 0;
  while (start < end) width += next_glyph(&start).width;
  return width;
}

unsigned visible_width(const char *text) { return width_between(text, text + strlen(text)); }

void add_visible(Buffer *out, const char *text) {
  while (*text) {
    Glyph glyph = next_glyph(&text);
    buffer_add(out, glyph.text);
  }
}

Ink level_ink(PickleproofLevel level) {
  if (level == PICKLEPROOF_ERROR) return INK_ERROR;
  return level == PICKLEPROOF_WARNING ? INK_WARNING : INK_NOTE;
}

void use_ink(Buffer *out, const Style *style, Ink ink) {
  if (style->color) buffer_add(out, INKS[ink]);
}

void paint(Buffer *out, const Style *style, Ink ink, const char *format, ...) {
  Buffer text = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vprintf(&text, format, arguments);
  va_end(arguments);
  if (ink != INK_PLAIN) use_ink(out, style, ink);
  add_visible(out, buffer_text(&text));
  if (ink != INK_PLAIN) use_ink(out, style, INK_PLAIN);
  buffer_free(&text);
}

void add_repeated(Buffer *out, char c, size_t count) {
  while (count--) buffer_add_char(out, c);
}

void add_place(Buffer *out, const char *path, uint32_t cell, uint32_t line, uint32_t column) {
  // GitHub Actions takes a line of the log that starts with "::" for a command.
  if (path[strspn(path, " \t")] == ':') buffer_add(out, "./");
  add_visible(out, path);
  if (cell) buffer_printf(out, ":cell %u", cell);
  if (line) buffer_printf(out, ":%u", line);
  if (column) buffer_printf(out, ":%u", column);
}

void add_location(Buffer *out, const PickleproofLocation *location) {
  add_place(out, location->relative_path, location->cell, location->line, location->column);
}

// A word ends at a space, unless that is within a short piece of code.
static const char *word_end(const char *text, bool in_code) {
  for (; *text && *text != ' '; text++) {
    if (*text != '`') continue;
    const char *close = in_code ? NULL : strchr(text + 1, '`');
    if (close && close - text <= LONGEST_UNBROKEN_CODE)
      text = close;
    else
      in_code = !in_code;
  }
  return text;
}

// Returns whether the word ends within code.
static bool add_word(Buffer *out, const Style *style, const char *word, const char *end,
                     bool in_code) {
  if (in_code) use_ink(out, style, INK_CODE);
  while (word < end) {
    bool is_tick = *word == '`';
    if (is_tick && !in_code) use_ink(out, style, INK_CODE);
    Glyph glyph = next_glyph(&word);
    buffer_add(out, glyph.text);
    if (is_tick && in_code) use_ink(out, style, INK_PLAIN);
    in_code ^= is_tick;
  }
  if (in_code) use_ink(out, style, INK_PLAIN);
  return in_code;
}

void add_wrapped(Buffer *out, const Style *style, unsigned indent, const char *text) {
  unsigned column = indent;
  bool in_code = false;
  for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
    const char *end = word_end(text, in_code);
    unsigned width = width_between(text, end);
    if (column > indent && column + 1 + width > style->width && *text != ':') {
      buffer_add_char(out, '\n');
      add_repeated(out, ' ', indent);
      column = indent;
    } else if (column > indent) {
      buffer_add_char(out, ' ');
      column++;
    }
    in_code = add_word(out, style, text, end, in_code);
    column += width;
    text = end;
  }
  buffer_add_char(out, '\n');
}
