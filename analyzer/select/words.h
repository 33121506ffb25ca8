// Reads a piece of code as logical lines of tokens, without parsing it.

#pragma once

#include "syntax/lexer.h"
#include "syntax/unit.h"

// Start from a zeroed one, and release it with word_reader_free. It can be started many times.
typedef struct {
  const char *text;
  Lexer lexer;
  Array(Token) tokens; // of the present line, with a TOKEN_END before and after
} WordReader;

void word_reader_start(WordReader *reader, const Unit *unit, Span span);
// Returns the first token of the next line, or NULL at the end.
const Token *next_line(WordReader *reader);
void word_reader_free(WordReader *reader);

static inline Name word_of(const WordReader *reader, const Token *token) {
  return name_of_bytes(reader->text + token->span.start, token->span.end - token->span.start);
}

static inline bool is_word(const WordReader *reader, const Token *token, const char *word) {
  return token_is_word(reader->text, token, word);
}

// The token that closes the bracket, or the line's end.
const Token *closing_token(const Token *opening);
// Whether the token is a part of an annotation, in a signature or an annotated assignment.
bool is_in_annotation(const Token *line, const Token *token);
// Whether the line only tests, loops over or raises what it names, and so keeps none of it.
bool only_consumes(const Token *line);
// The bracket that encloses the token, or the TOKEN_END before the line.
const Token *opening_token(const Token *token);
// The start of `a.b(c)[d].name`, given its last name.
const Token *start_of_chain(const Token *token);
// The line's own `=` or `+=`, or NULL.
const Token *find_assign(const Token *line);
