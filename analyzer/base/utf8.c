// A character is decoded first and judged afterwards, by the range that its size allows.

#include "base/utf8.h"

enum { FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF, LAST_CODE_POINT = 0x10FFFF };

size_t utf8_decode_text(const char *text, uint32_t *code_point) {
  static const uint32_t least_of_size[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  const unsigned char *bytes = (const unsigned char *)text;
  *code_point = bytes[0];
  if (bytes[0] < 0x80) return 1;
  if (bytes[0] < 0xC0 || bytes[0] >= 0xF8) return 0;
  size_t size = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
  uint32_t value = bytes[0] & (0x7FU >> size);
  for (size_t i = 1; i < size; i++) {
    if ((bytes[i] & 0xC0) != 0x80) return 0;
    value = value << 6 | (bytes[i] & 0x3F);
  }
  if (value < least_of_size[size] || value > LAST_CODE_POINT) return 0;
  if (value >= FIRST_SURROGATE && value <= LAST_SURROGATE) return 0;
  *code_point = value;
  return size;
}

void utf8_append(Buffer *out, uint32_t code_point) {
  static const unsigned char LEADS[] = {0x00, 0xC0, 0xE0, 0xF0};
  int more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
  buffer_add_char(out, (char)(LEADS[more] | code_point >> 6 * more));
  while (more--) buffer_add_char(out, (char)(0x80 | (code_point >> 6 * more & 0x3F)));
}
