// The values of string and number literals.

#pragma once

#include "base/buffer.h"
#include "syntax/lexer.h"
#include "syntax/node.h"

// The bytes of the escape sequence at the start of `text`, or 0 if there is none. In an f-string,
// a doubled brace is one too.
uint32_t escape_length(const char *text, uint32_t available, Quoting quoting);
// Appends the value of text that stands between quotes.
void decode_text(const char *text, Span span, Quoting quoting, Buffer *value);
// Sets the node's kind and value from the number at its span.
void decode_number(const char *text, Node *node);
