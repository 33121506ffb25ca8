// A JSON reader that pulls one value at a time and builds nothing, so that a notebook's outputs
// cost no memory, and that knows where it is. Private to this folder.
//
// After the first fault, `fault` is set and the reader acts as if at the end of everything.

#pragma once

#include "source/layout.h"

typedef struct {
  const char *start, *at, *end; // a NUL must follow the end
  const char *fault;
  uint32_t fault_line;
  // Lines and columns are counted up to here, and only when they are asked for.
  const char *counted;
  uint32_t line, column;
} Json;

Json json_open(const char *bytes, size_t length);
// The first character of the next value, or 0.
char json_peek(Json *json);
void json_skip(Json *json);
// Takes the `{` or `[` given. Another kind of value is skipped, and gives false.
bool json_enter(Json *json, char bracket);
// These step to the next value, which the caller must read or skip; false after the last. A key is
// given as it is written, escapes and all.
bool json_next_item(Json *json);
bool json_next_member(Json *json, Name *key);
// A string as it is written. Another kind of value is skipped, and gives an empty Name.
Name json_raw_string(Json *json);
// Appends the string that json_peek has seen, and anchors that tie it to the file. It stops early
// once the text is longer than `most`. Line ends become LF, and what a Source cannot hold U+FFFD.
void json_string(Json *json, size_t most, Buffer *text, Anchors *anchors);
// Sets the fault unless only white space is left.
void json_finish(Json *json);
