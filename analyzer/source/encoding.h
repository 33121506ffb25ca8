// From the bytes of a Python file to the text of its Source, and back. A NUL must follow
// the bytes of a file.

#pragma once

#include "source/layout.h"

// 3 if the bytes start with UTF-8's byte order mark, else 0.
size_t bom_length(const char *bytes, size_t length);

// Turns the text into UTF-8 if it starts with the byte order mark of UTF-16.
void decode_if_utf16(Buffer *text);

// Whether the bytes are a Source's text as they stand, but for the final LF.
bool is_plain_text(const char *bytes, size_t length);
// Refuses the Source and returns false if the bytes are UTF-16, UTF-32 or no text at all.
bool require_text(Source *source, const char *bytes, size_t length);
// Appends the text, without adding a final LF, and notes the encoding; or refuses the Source.
bool decode_python(Source *source, const char *bytes, size_t length, Buffer *text);

// Makes bytes that are UTF-8 decode as such, by blanking the rest of a `# coding:` comment.
void disarm_cookies(char *bytes, size_t length);

// How many of the bytes decode to the first `text_length` bytes of UTF-8.
size_t encoded_length(const Encoding *encoding, const char *bytes, size_t length,
                      size_t text_length);
// Appends UTF-8 `text` in the encoding. False if that lacks one of its characters.
bool encode_text(const Encoding *encoding, const char *text, size_t length, Buffer *bytes);
