// The reader is strict about structure and lenient about what it skips: any bare word passes as a
// number, since Python writes NaN and Infinity. Skipping counts brackets, and never recurses.

#include "source/json.h"

#include <ctype.h>

#include "base/utf8.h"
#include "source/encoding.h"

static const char CUT_SHORT[] = "it ends too early";

Json json_open(const char *bytes, size_t length) {
  const char *first = bytes + bom_length(bytes, length);
  return (Json){bytes, first, bytes + length, .counted = first, .line = 1, .column = 1};
}

static void count_up_to_here(Json *json) {
  const char *at = json->counted;
  for (const char *end; (end = memchr(at, '\n', (size_t)(json->at - at))); at = end + 1) {
    json->line++;
    json->column = 1;
  }
  for (; at < json->at; at++) json->column += (*at & 0xC0) != 0x80;
  json->counted = json->at;
}

static bool fail(Json *json, const char *fault) {
  if (json->fault) return false;
  if (json->at >= json->end)
    fault = CUT_SHORT;
  else if (strncmp(json->at, "<<<<<<<", 7) == 0)
    fault = "it holds a merge conflict";
  count_up_to_here(json);
  json->fault = fault;
  json->fault_line = json->line;
  json->at = json->end;
  return false;
}

char json_peek(Json *json) {
  while (*json->at == ' ' || *json->at == '\n' || *json->at == '\r' || *json->at == '\t')
    json->at++;
  return *json->at;
}

static void skip_string(Json *json) {
  const char *at = json->at + 1;
  for (const char *quote; (quote = memchr(at, '"', (size_t)(json->end - at))); at = quote + 1) {
    const char *escapes = quote;
    while (escapes > at && escapes[-1] == '\\') escapes--;
    if ((quote - escapes) % 2) continue;
    json->at = quote + 1;
    return;
  }
  json->at = json->end;
  fail(json, CUT_SHORT);
}

static bool is_in_word(char c) {
  return isalnum((unsigned char)c) || c == '-' || c == '+' || c == '.';
}

void json_skip(Json *json) {
  size_t depth = 0;
  do {
    char c = json_peek(json);
    if (c == '"') {
      skip_string(json);
    } else if (is_in_word(c)) {
      while (is_in_word(*json->at)) json->at++;
    } else if (c == '[' || c == '{' || (depth && (c == ']' || c == '}' || c == ',' || c == ':'))) {
      depth += c == '[' || c == '{';
      depth -= c == ']' || c == '}';
      json->at++;
    } else {
      fail(json, "a value is missing");
    }
  } while (depth && !json->fault);
}

bool json_enter(Json *json, char bracket) {
  bool is_there = json_peek(json) == bracket;
  if (is_there)
    json->at++;
  else
    json_skip(json);
  return is_there;
}

// No value ends in an opening bracket, so one just behind means that no comma is due.
static bool step(Json *json, char opening, char closing) {
  if (json->fault) return false;
  bool is_first = json->at[-1] == opening;
  char c = json_peek(json);
  if (c == closing || (c == ',' && !is_first))
    json->at++;
  else if (!is_first)
    return fail(json, "a comma or a closing bracket is missing");
  return c != closing;
}

bool json_next_item(Json *json) { return step(json, '[', ']'); }

Name json_raw_string(Json *json) {
  bool is_string = json_peek(json) == '"';
  const char *start = json->at + 1;
  json_skip(json);
  if (!is_string || json->fault) return (Name){0};
  return name_of_bytes(start, (size_t)(json->at - start) - 1);
}

bool json_next_member(Json *json, Name *key) {
  if (!step(json, '{', '}')) return false;
  if (json_peek(json) != '"') return fail(json, "a key is missing");
  *key = json_raw_string(json);
  if (json_peek(json) != ':') return fail(json, "a colon is missing");
  json->at++;
  return true;
}

// The value of "\uXXXX", or -1.
static int32_t unit_at(const char *at) {
  if (at[0] != '\\' || at[1] != 'u') return -1;
  int32_t unit = 0;
  for (int i = 2; i < 6; i++) {
    unsigned char digit = (unsigned char)at[i];
    if (!isxdigit(digit)) return -1;
    unit = unit * 16 + (isdigit(digit) ? digit - '0' : tolower(digit) - 'a' + 10);
  }
  return unit;
}

static uint32_t take_escape(Json *json) {
  static const char LETTERS[] = "\"\\/bfnrt";
  static const char MEANINGS[] = "\"\\/\b\f\n\r\t";
  const char *letter = json->at[1] ? strchr(LETTERS, json->at[1]) : NULL;
  int32_t unit = letter ? MEANINGS[letter - LETTERS] : unit_at(json->at);
  if (unit < 0) {
    fail(json, "a string has a bad escape");
    return REPLACEMENT_CHARACTER;
  }
  json->at += letter ? 2 : 6;
  int32_t low = (unit & 0xFC00) == 0xD800 ? unit_at(json->at) : -1;
  if (low >= 0 && (low & 0xFC00) == 0xDC00) {
    json->at += 6;
    return (uint32_t)(0x10000 + ((unit & 0x3FF) << 10) + (low & 0x3FF));
  }
  return !unit || (unit & 0xF800) == 0xD800 ? REPLACEMENT_CHARACTER : (uint32_t)unit;
}

static void add_anchor(Json *json, const Buffer *text, Anchors *anchors) {
  count_up_to_here(json);
  if (anchors->count && array_last(anchors).offset == text->length) anchors->count--;
  array_push(NULL, anchors,
             (Anchor){(uint32_t)text->length, (uint32_t)(json->at - json->start), json->line,
                      json->column});
}

// Takes a character that is not written as itself. Line ends become LF, and what a Source cannot
// hold (NUL, half of a surrogate pair, a stray byte) becomes U+FFFD.
static uint32_t take_special(Json *json) {
  if (*json->at != '\\') {
    if ((unsigned char)*json->at < ' ')
      fail(json, "a string is not closed on its line");
    else
      json->at++;
    return REPLACEMENT_CHARACTER;
  }
  uint32_t code_point = take_escape(json);
  if (code_point != '\r') return code_point;
  if (json->at[0] == '\\' && json->at[1] == 'n') json->at += 2;
  return '\n';
}

void json_string(Json *json, size_t most, Buffer *text, Anchors *anchors) {
  json->at++;
  while (!json->fault && text->length <= most) {
    add_anchor(json, text, anchors);
    const char *start = json->at;
    for (size_t size = 1; size && (size_t)(json->at - start) <= most; json->at += size) {
      bool is_plain = *json->at != '"' && *json->at != '\\' &&
                      ((unsigned char)*json->at >= ' ' || *json->at == '\t');
      size = is_plain ? utf8_length(json->at) : 0;
    }
    buffer_append(text, start, (size_t)(json->at - start));
    if (*json->at == '"') {
      json->at++;
      return;
    }
    utf8_append(text, take_special(json));
  }
}

void json_finish(Json *json) {
  json_peek(json);
  if (json->at < json->end) fail(json, "there is more after its end");
}
