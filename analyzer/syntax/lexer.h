// Python's tokens, one at a time and without allocation. The lexer knows nothing of indentation or
// of logical lines. It opens f-strings and t-strings, so that the names in them are tokens too.

#pragma once

#include "source/source.h"
#include "syntax/bounds.h"

typedef enum {
  TOKEN_END,
  TOKEN_NEWLINE, // also inside brackets, but not after a backslash
  TOKEN_COMMENT,
  TOKEN_ERROR,           // a stray character, a bad number, or a string that its line leaves open
  TOKEN_UNCLOSED_STRING, // the opening of a triple-quoted string that never ends
  TOKEN_QUESTION,
  TOKEN_BANG,

  TOKEN_NAME, // soft keywords included
  TOKEN_INTEGER,
  TOKEN_FLOAT,
  TOKEN_STRING,       // with its prefix and quotes
  TOKEN_FSTRING_TEXT, // also in a format
  TOKEN_CONVERSION,   // !r
  TOKEN_FORMAT_COLON,

  // What opens, and then in the same order what closes.
  TOKEN_OPEN_PAREN,
  TOKEN_OPEN_BRACKET,
  TOKEN_OPEN_BRACE,
  TOKEN_OPEN_FIELD,
  TOKEN_OPEN_FSTRING,
  TOKEN_CLOSE_PAREN,
  TOKEN_CLOSE_BRACKET,
  TOKEN_CLOSE_BRACE,
  TOKEN_CLOSE_FIELD,
  TOKEN_CLOSE_FSTRING,

  TOKEN_COMMA,
  TOKEN_COLON,
  TOKEN_SEMICOLON,
  TOKEN_DOT,
  TOKEN_ELLIPSIS,
  TOKEN_ARROW,
  TOKEN_ASSIGN,
  TOKEN_WALRUS,
  TOKEN_AUGMENTED, // += and the like
  TOKEN_TILDE,

  // Binary operators, from TOKEN_PLUS to TOKEN_OR.
  TOKEN_PLUS,
  TOKEN_MINUS,
  TOKEN_STAR,
  TOKEN_DOUBLE_STAR,
  TOKEN_SLASH,
  TOKEN_DOUBLE_SLASH,
  TOKEN_PERCENT,
  TOKEN_AT,
  TOKEN_SHIFT_LEFT,
  TOKEN_SHIFT_RIGHT,
  TOKEN_AMPERSAND,
  TOKEN_BAR,
  TOKEN_CARET,
  TOKEN_EQUAL,
  TOKEN_NOT_EQUAL,
  TOKEN_LESS,
  TOKEN_LESS_EQUAL,
  TOKEN_GREATER,
  TOKEN_GREATER_EQUAL,
  TOKEN_IN,
  TOKEN_IS,
  TOKEN_AND,
  TOKEN_OR,

  TOKEN_NOT,
  TOKEN_NONE,
  TOKEN_TRUE,
  TOKEN_FALSE,
  TOKEN_AS,
  TOKEN_ASYNC,
  TOKEN_AWAIT,
  TOKEN_ELSE,
  TOKEN_FOR,
  TOKEN_FROM,
  TOKEN_IF,
  TOKEN_LAMBDA,
  TOKEN_YIELD,

  // Keywords that never stand inside brackets, from TOKEN_ASSERT to TOKEN_WITH.
  TOKEN_ASSERT,
  TOKEN_BREAK,
  TOKEN_CLASS,
  TOKEN_CONTINUE,
  TOKEN_DEF,
  TOKEN_DEL,
  TOKEN_ELIF,
  TOKEN_EXCEPT,
  TOKEN_FINALLY,
  TOKEN_GLOBAL,
  TOKEN_IMPORT,
  TOKEN_NONLOCAL,
  TOKEN_PASS,
  TOKEN_RAISE,
  TOKEN_RETURN,
  TOKEN_TRY,
  TOKEN_WHILE,
  TOKEN_WITH,

  // Only the context tells these, so the lexer never gives them.
  TOKEN_MATCH,
  TOKEN_CASE,
  TOKEN_TYPE,
  TOKEN_NOT_IN, // the second word of the two
  TOKEN_IS_NOT, // likewise
  TOKEN_MAGIC,  // IPython's %magic, !command or name?
  TOKEN_KIND_COUNT,
} TokenKind;

typedef struct {
  Span span;
  uint8_t kind;                 // TokenKind
  uint8_t notes, opens, closes; // zero from the lexer; see grammar.h
} Token;

// How a string literal begins.
typedef struct {
  char quote;
  uint8_t prefix_length, quote_length;
  bool is_raw, is_bytes, is_formatted, is_template;
} Quoting;

// An f-string, or one of its fields, that is still open.
typedef struct {
  Quoting quoting;
  uint8_t part;
  uint32_t brackets;
} StringFrame;

typedef struct {
  const char *text;
  uint32_t start; // of the last token
  uint32_t end;   // of all that is read
  uint32_t at;    // the end of the last token
  uint32_t nesting;
  StringFrame frames[2 * MAX_STRING_NESTING];
} Lexer;

// `text` ends in NUL, and the span begins and ends between tokens.
void lexer_start(Lexer *lexer, const char *text, Span span);
// Moves past the next token. After the last one, TOKEN_END for ever.
TokenKind lexer_scan(Lexer *lexer);
// `quote` is 0 if no string literal begins here.
Quoting quoting_at(const char *text);

static inline Token lexer_next(Lexer *lexer) {
  TokenKind kind = lexer_scan(lexer);
  return (Token){.span = {lexer->start, lexer->at}, .kind = (uint8_t)kind};
}

// Makes a zeroed token the last one scanned. To build a Token and copy it costs as much as the
// scan.
static inline void lexer_fill(const Lexer *lexer, TokenKind kind, Token *token) {
  token->span.start = lexer->start;
  token->span.end = lexer->at;
  token->kind = (uint8_t)kind;
}

static inline bool token_opens(TokenKind kind) {
  return kind >= TOKEN_OPEN_PAREN && kind <= TOKEN_OPEN_FSTRING;
}

static inline bool token_closes(TokenKind kind) {
  return kind >= TOKEN_CLOSE_PAREN && kind <= TOKEN_CLOSE_FSTRING;
}

static inline bool starts_clause(TokenKind kind) {
  return kind == TOKEN_ELIF || kind == TOKEN_ELSE || kind == TOKEN_EXCEPT || kind == TOKEN_FINALLY;
}

static inline bool token_is_word(const char *text, const Token *token, const char *word) {
  size_t length = strlen(word);
  return token->kind == TOKEN_NAME && token->span.end - token->span.start == length &&
         memcmp(text + token->span.start, word, length) == 0;
}
