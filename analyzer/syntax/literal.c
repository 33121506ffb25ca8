// Decodes literals as Python does, except that `\N{NAME}` stays as it is written.

#include "syntax/literal.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>

#include "base/utf8.h"

enum { LONGEST_NUMBER = 128, LAST_CODE_POINT = 0x10FFFF };

static const char simple_escapes[] = "\\'\"abfnrtv";
static const char simple_values[] = "\\'\"\a\b\f\n\r\t\v";

static uint32_t hex_escape_length(const char *text, uint32_t available, uint32_t length) {
  if (length > available) return 0;
  for (uint32_t i = 2; i < length; i++)
    if (!isxdigit((unsigned char)text[i])) return 0;
  return length;
}

uint32_t escape_length(const char *text, uint32_t available, Quoting quoting) {
  if (available < 2) return 0;
  if (text[0] == '{' || text[0] == '}') return quoting.is_formatted && text[1] == text[0] ? 2 : 0;
  if (text[0] != '\\' || quoting.is_raw) return 0;
  if (text[1] == '\n' || strchr(simple_escapes, text[1])) return 2;
  if (text[1] == 'x') return hex_escape_length(text, available, 4);
  if (text[1] == 'u' && !quoting.is_bytes) return hex_escape_length(text, available, 6);
  if (text[1] == 'U' && !quoting.is_bytes) return hex_escape_length(text, available, 10);
  uint32_t length = 1;
  while (length < 4 && length < available && text[length] >= '0' && text[length] <= '7') length++;
  return length > 1 ? length : 0;
}

static void add_code_point(Buffer *value, unsigned long point) {
  static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
  bool is_surrogate = point >= 0xD800 && point <= 0xDFFF;
  if (is_surrogate || point > LAST_CODE_POINT) point = REPLACEMENT_CHARACTER;
  int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
  buffer_add_char(value, (char)(leads[more] | point >> 6 * more));
  while (more--) buffer_add_char(value, (char)(0x80 | (point >> 6 * more & 0x3F)));
}

static void decode_escape(const char *text, uint32_t length, Quoting quoting, Buffer *value) {
  if (text[1] == '\n') return;
  const char *simple = strchr(simple_escapes, text[1]);
  if (text[0] != '\\' || simple) {
    buffer_append(value, simple ? simple_values + (simple - simple_escapes) : text, 1);
    return;
  }
  bool is_octal = isdigit((unsigned char)text[1]);
  uint32_t skipped = is_octal ? 1 : 2;
  char digits[sizeof "0010FFFF"] = {0};
  memcpy(digits, text + skipped, length - skipped);
  unsigned long point = strtoul(digits, NULL, is_octal ? 8 : 16);
  if (quoting.is_bytes)
    buffer_add_char(value, (char)point);
  else
    add_code_point(value, point);
}

void decode_text(const char *text, Span span, Quoting quoting, Buffer *value) {
  uint32_t copied = span.start;
  for (uint32_t at = span.start; at < span.end;) {
    uint32_t length = escape_length(text + at, span.end - at, quoting);
    if (!length) {
      at++;
      continue;
    }
    buffer_append(value, text + copied, at - copied);
    decode_escape(text + at, length, quoting, value);
    copied = at += length;
  }
  buffer_append(value, text + copied, span.end - copied);
}

static void decode_integer(const char *digits, Node *node) {
  int marker = digits[0] == '0' ? tolower((unsigned char)digits[1]) : 0;
  int base = 10;
  if (marker == 'x') base = 16;
  if (marker == 'o') base = 8;
  if (marker == 'b') base = 2;
  errno = 0;
  long long value = strtoll(base == 10 ? digits : digits + 2, NULL, base);
  if (errno)
    node->kind = NODE_UNKNOWN;
  else
    node->integer = value;
}

// The point is moved into the exponent, because strtod would take it from the host's locale.
static double decode_float(char *digits) {
  char *exponent = digits + strcspn(digits, "eE");
  long power = *exponent ? strtol(exponent + 1, NULL, 10) : 0;
  if (power < INT16_MIN) power = INT16_MIN;
  *exponent = '\0';
  char *fraction = digits + strcspn(digits, ".");
  if (*fraction) *fraction++ = '\0';
  char plain[2 * LONGEST_NUMBER];
  (void)snprintf(plain, sizeof plain, "%s%se%ld", digits, fraction, power - (long)strlen(fraction));
  return strtod(plain, NULL);
}

void decode_number(const char *text, Node *node) {
  char digits[LONGEST_NUMBER] = {0};
  size_t length = 0;
  bool is_imaginary = tolower((unsigned char)text[node->span.end - 1]) == 'j';
  if (is_imaginary || node->span.end - node->span.start >= LONGEST_NUMBER) {
    node->kind = NODE_UNKNOWN;
    return;
  }
  for (uint32_t at = node->span.start; at < node->span.end; at++)
    if (text[at] != '_') digits[length++] = text[at];
  if (node->kind == NODE_INTEGER)
    decode_integer(digits, node);
  else
    node->real = decode_float(digits);
}
