// Windows converts all of a text or none, and never says where it is invalid. So this goes one
// character at a time, which leaves out the encodings that have a state, such as ISO-2022-JP.

#include "base/code_page.h"

#include <wchar.h>

#include "base/name.h"
#include "base/windows/win32.h"

enum { LONGEST_CHARACTER = 4, UTF16 = 1200, ISO_8859 = 28590 };

static const struct {
  const char *name;
  UINT number;
} CODE_PAGES[] = {
    {"GB2312", 936},   {"GB18030", 54936}, {"BIG5", 950},        {"EUC-JP", 20932}, {"EUC-KR", 949},
    {"KOI8-R", 20866}, {"KOI8-U", 21866},  {"MACINTOSH", 10000}, {"UTF-16", UTF16},
};

// 0 if the system lacks it.
static UINT code_page_named(const char *name) {
  UINT number = 0;
  if (name_starts_with(name_of(name), "CP")) number = strtoul(name + strlen("CP"), NULL, 10);
  if (name_starts_with(name_of(name), "ISO-8859-"))
    number = ISO_8859 + strtoul(name + strlen("ISO-8859-"), NULL, 10);
  for (size_t i = 0; i < COUNT_OF(CODE_PAGES); i++)
    if (strcmp(name, CODE_PAGES[i].name) == 0) number = CODE_PAGES[i].number;
  return number == UTF16 || IsValidCodePage(number) ? number : 0;
}

typedef struct {
  wchar_t units[LONGEST_CHARACTER];
  int count; // 0 if the bytes are no whole character
} Character;

static Character decode(UINT page, bool is_big_endian, const char *bytes, int length) {
  Character c = {0};
  if (page != UTF16) {
    c.count =
        MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes, length, c.units, LONGEST_CHARACTER);
    return c;
  }
  const unsigned char *pair = (const unsigned char *)bytes;
  for (; c.count < length / 2; pair += 2)
    c.units[c.count++] = (wchar_t)(pair[!is_big_endian] << 8 | pair[is_big_endian]);
  return length % 2 ? (Character){0} : c;
}

// Returns the size, or 0. Windows would put a similar letter for one that the page lacks.
static int encode(UINT page, Character c, char bytes[LONGEST_CHARACTER]) {
  int size = WideCharToMultiByte(page, 0, c.units, c.count, bytes, LONGEST_CHARACTER, NULL, NULL);
  Character back = decode(page, false, bytes, size);
  return back.count == c.count && wmemcmp(back.units, c.units, (size_t)c.count) == 0 ? size : 0;
}

size_t code_page_convert(const char *name, Direction direction, const char *bytes, size_t length,
                         size_t most, Buffer *out) {
  UINT page = code_page_named(name);
  if (!page) return SIZE_MAX;
  UINT from = direction == TO_UTF8 ? page : CP_UTF8;
  UINT to = direction == TO_UTF8 ? CP_UTF8 : page;
  // UTF-16 is only ever read, and starts with a byte order mark.
  size_t read = from == UTF16 && length >= 2 ? 2 : 0;
  bool is_big_endian = read && bytes[0] == '\xFE';
  while (read < length) {
    char converted[LONGEST_CHARACTER];
    int taken = 0;
    int size = 0;
    while (!size && taken < LONGEST_CHARACTER && read + (size_t)taken < length) {
      Character c = decode(from, is_big_endian, bytes + read, ++taken);
      if (c.count) size = encode(to, c, converted);
    }
    if (!size || (size_t)size > most) break;
    buffer_append(out, converted, (size_t)size);
    most -= (size_t)size;
    read += (size_t)taken;
  }
  return read;
}
