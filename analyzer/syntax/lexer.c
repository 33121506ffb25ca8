// Every byte of a project passes through here, so the common tokens take the shortest paths. The
// text's final NUL ends every scan, which spares the inner loops a bounds check.

#include "syntax/lexer.h"

#include "base/lanes.h"

enum { KEYWORD_SLOTS = 128, LONGEST_KEYWORD = 8 };
enum { IN_TEXT, IN_FIELD, IN_FORMAT }; // StringFrame.part

// A perfect hash: the compiler warns if two keywords share a slot.
#define SLOT(first, last, length) (((first)*1U + (last)*11U + (length)) % KEYWORD_SLOTS)
#define KEYWORD(first, last, word, kind)                                                           \
  [SLOT(first, last, sizeof(word) - 1)] = {word, sizeof(word) - 1, kind}

static const struct {
  char word[LONGEST_KEYWORD + 1];
  uint8_t length, kind;
} keywords[KEYWORD_SLOTS] = {
    KEYWORD('F', 'e', "False", TOKEN_FALSE),
    KEYWORD('N', 'e', "None", TOKEN_NONE),
    KEYWORD('T', 'e', "True", TOKEN_TRUE),
    KEYWORD('a', 'd', "and", TOKEN_AND),
    KEYWORD('a', 's', "as", TOKEN_AS),
    KEYWORD('a', 't', "assert", TOKEN_ASSERT),
    KEYWORD('a', 'c', "async", TOKEN_ASYNC),
    KEYWORD('a', 't', "await", TOKEN_AWAIT),
    KEYWORD('b', 'k', "break", TOKEN_BREAK),
    KEYWORD('c', 's', "class", TOKEN_CLASS),
    KEYWORD('c', 'e', "continue", TOKEN_CONTINUE),
    KEYWORD('d', 'f', "def", TOKEN_DEF),
    KEYWORD('d', 'l', "del", TOKEN_DEL),
    KEYWORD('e', 'f', "elif", TOKEN_ELIF),
    KEYWORD('e', 'e', "else", TOKEN_ELSE),
    KEYWORD('e', 't', "except", TOKEN_EXCEPT),
    KEYWORD('f', 'y', "finally", TOKEN_FINALLY),
    KEYWORD('f', 'r', "for", TOKEN_FOR),
    KEYWORD('f', 'm', "from", TOKEN_FROM),
    KEYWORD('g', 'l', "global", TOKEN_GLOBAL),
    KEYWORD('i', 'f', "if", TOKEN_IF),
    KEYWORD('i', 't', "import", TOKEN_IMPORT),
    KEYWORD('i', 'n', "in", TOKEN_IN),
    KEYWORD('i', 's', "is", TOKEN_IS),
    KEYWORD('l', 'a', "lambda", TOKEN_LAMBDA),
    KEYWORD('n', 'l', "nonlocal", TOKEN_NONLOCAL),
    KEYWORD('n', 't', "not", TOKEN_NOT),
    KEYWORD('o', 'r', "or", TOKEN_OR),
    KEYWORD('p', 's', "pass", TOKEN_PASS),
    KEYWORD('r', 'e', "raise", TOKEN_RAISE),
    KEYWORD('r', 'n', "return", TOKEN_RETURN),
    KEYWORD('t', 'y', "try", TOKEN_TRY),
    KEYWORD('w', 'e', "while", TOKEN_WHILE),
    KEYWORD('w', 'h', "with", TOKEN_WITH),
    KEYWORD('y', 'd', "yield", TOKEN_YIELD),
};

// A character's token when it stands alone, before `=`, and doubled.
static const struct {
  uint8_t alone, before_equals, doubled;
} punctuation[256] = {
    ['\n'] = {TOKEN_NEWLINE},
    ['('] = {TOKEN_OPEN_PAREN},
    [')'] = {TOKEN_CLOSE_PAREN},
    ['['] = {TOKEN_OPEN_BRACKET},
    [']'] = {TOKEN_CLOSE_BRACKET},
    ['{'] = {TOKEN_OPEN_BRACE},
    ['}'] = {TOKEN_CLOSE_BRACE},
    [','] = {TOKEN_COMMA},
    [';'] = {TOKEN_SEMICOLON},
    ['~'] = {TOKEN_TILDE},
    ['?'] = {TOKEN_QUESTION},
    [':'] = {TOKEN_COLON, TOKEN_WALRUS},
    ['='] = {TOKEN_ASSIGN, TOKEN_EQUAL},
    ['!'] = {TOKEN_BANG, TOKEN_NOT_EQUAL},
    ['+'] = {TOKEN_PLUS, TOKEN_AUGMENTED},
    ['-'] = {TOKEN_MINUS, TOKEN_AUGMENTED},
    ['%'] = {TOKEN_PERCENT, TOKEN_AUGMENTED},
    ['@'] = {TOKEN_AT, TOKEN_AUGMENTED},
    ['&'] = {TOKEN_AMPERSAND, TOKEN_AUGMENTED},
    ['|'] = {TOKEN_BAR, TOKEN_AUGMENTED},
    ['^'] = {TOKEN_CARET, TOKEN_AUGMENTED},
    ['*'] = {TOKEN_STAR, TOKEN_AUGMENTED, TOKEN_DOUBLE_STAR},
    ['/'] = {TOKEN_SLASH, TOKEN_AUGMENTED, TOKEN_DOUBLE_SLASH},
    ['<'] = {TOKEN_LESS, TOKEN_LESS_EQUAL, TOKEN_SHIFT_LEFT},
    ['>'] = {TOKEN_GREATER, TOKEN_GREATER_EQUAL, TOKEN_SHIFT_RIGHT},
};

// '1' for each ASCII character of a name.
static const char name_characters[256] = "00000000000000000000000000000000"
                                         "00000000000000001111111111000000"
                                         "01111111111111111111111111100001"
                                         "01111111111111111111111111100000";

// The punctuation that word processors and input methods slip into code. Every other character
// beyond ASCII passes for a letter.
static const struct {
  uint16_t first, last;
} foreign_punctuation[] = {{0x80, 0xA9},     {0xAB, 0xB4},     {0xBB, 0xBF},     {0xD7, 0xD7},
                           {0xF7, 0xF7},     {0x2000, 0x200B}, {0x2010, 0x203E}, {0x2190, 0x2BFF},
                           {0x3000, 0x3004}, {0xFEFF, 0xFF0F}, {0xFF1A, 0xFF20}, {0xFFFD, 0xFFFD}};

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_quote(char c) { return c == '"' || c == '\''; }
static char lowercase(char c) { return (char)(c | ' '); }

// The bytes of the non-ASCII letter at `text`, or 0.
static uint32_t foreign_letter_length(const char *text) {
  const unsigned char *bytes = (const unsigned char *)text;
  if (bytes[0] < 0xC0) return 0;
  uint32_t length = 1;
  while (length < 4 && (bytes[length] & 0xC0) == 0x80) length++;
  uint32_t point = bytes[0] & (0x7FU >> length);
  for (uint32_t i = 1; i < length; i++) point = point << 6 | (bytes[i] & 0x3FU);
  for (size_t i = 0; i < COUNT_OF(foreign_punctuation); i++)
    if (point >= foreign_punctuation[i].first && point <= foreign_punctuation[i].last) return 0;
  return length;
}

static TokenKind take(Lexer *lexer, TokenKind kind, uint32_t start, uint32_t end) {
  lexer->start = start;
  lexer->at = end;
  return kind;
}

Quoting quoting_at(const char *text) {
  Quoting quoting = {0};
  uint8_t length = 0;
  int types = 0;
  for (; !is_quote(text[length]); length++) {
    char letter = lowercase(text[length]);
    if (letter == 'r' && !quoting.is_raw) {
      quoting.is_raw = true;
      continue;
    }
    bool is_plain = letter == 'u' && !length && is_quote(text[1]);
    quoting.is_bytes = letter == 'b';
    quoting.is_template = letter == 't';
    quoting.is_formatted = letter == 'f' || letter == 't';
    if (types++ || !(is_plain || quoting.is_bytes || quoting.is_formatted)) return (Quoting){0};
  }
  quoting.quote = text[length];
  quoting.prefix_length = length;
  bool is_triple = text[length + 1] == quoting.quote && text[length + 2] == quoting.quote;
  quoting.quote_length = is_triple ? 3 : 1;
  return quoting;
}

static bool ends_string(const char *text, Quoting quoting) {
  return text[0] == quoting.quote &&
         (quoting.quote_length == 1 || (text[1] == quoting.quote && text[2] == quoting.quote));
}

static TokenKind abandon_string(Lexer *lexer, TokenKind kind, uint32_t start, uint32_t end) {
  lexer->nesting = 0;
  return take(lexer, kind, start, end);
}

static TokenKind open_frame(Lexer *lexer, StringFrame frame, Span span) {
  if (lexer->nesting == COUNT_OF(lexer->frames))
    return abandon_string(lexer, TOKEN_ERROR, span.start, span.end);
  lexer->frames[lexer->nesting++] = frame;
  TokenKind kind = frame.part == IN_TEXT ? TOKEN_OPEN_FSTRING : TOKEN_OPEN_FIELD;
  return take(lexer, kind, span.start, span.end);
}

static TokenKind string(Lexer *lexer, uint32_t start, Quoting quoting) {
  const char *text = lexer->text;
  uint32_t content = start + quoting.prefix_length + quoting.quote_length;
  if (quoting.is_formatted)
    return open_frame(lexer, (StringFrame){quoting, IN_TEXT, 0}, (Span){start, content});
  bool is_triple = quoting.quote_length == 3;
  const char stops[] = {quoting.quote, '\\', is_triple ? '\0' : '\n', '\0'};
  for (uint32_t at = content;; at++) {
    at += (uint32_t)strcspn(text + at, stops);
    if (ends_string(text + at, quoting))
      return take(lexer, TOKEN_STRING, start, at + quoting.quote_length);
    if (!text[at] && is_triple) return abandon_string(lexer, TOKEN_UNCLOSED_STRING, start, content);
    if (!text[at] || text[at] == '\n') return abandon_string(lexer, TOKEN_ERROR, start, at);
    if (text[at] == '\\' && text[at + 1]) at++;
  }
}

// The bytes at `text` that belong together as literal text of an f-string; 0 where that text ends.
static uint32_t literal_length(const char *text, const StringFrame *frame) {
  switch (text[0]) {
  case '\0': return 0;
  case '\n': return frame->quoting.quote_length == 3;
  case '{':
  case '}': return frame->part == IN_TEXT && text[1] == text[0] ? 2 : 0;
  case '\\':
    if (text[1] == 'N' && text[2] == '{' && !frame->quoting.is_raw) {
      uint32_t length = 3 + (uint32_t)strcspn(text + 3, "{}\"'\n");
      return length + (text[length] == '}');
    }
    return text[1] && text[1] != '{' && text[1] != '}' ? 2 : 1;
  default: return !ends_string(text, frame->quoting);
  }
}

static TokenKind fstring_part(Lexer *lexer, const StringFrame *frame) {
  const char *text = lexer->text;
  uint32_t start = lexer->at;
  uint32_t at = start;
  for (uint32_t length; (length = literal_length(text + at, frame));) at += length;
  if (at > start) return take(lexer, TOKEN_FSTRING_TEXT, start, at);
  if (text[at] == '{')
    return open_frame(lexer, (StringFrame){frame->quoting, IN_FIELD, 0}, (Span){at, at + 1});
  lexer->nesting--;
  if (frame->part == IN_FORMAT && text[at] == '}')
    return take(lexer, TOKEN_CLOSE_FIELD, at, at + 1);
  if (frame->part == IN_TEXT && ends_string(text + at, frame->quoting))
    return take(lexer, TOKEN_CLOSE_FSTRING, at, at + frame->quoting.quote_length);
  return abandon_string(lexer, TOKEN_ERROR, at, at + (text[at] && text[at] != '\n'));
}

// A loop over the bytes would mispredict the end of nearly every name.
static uint32_t skip_name_characters(const Lexer *lexer, uint32_t at) {
  for (; at + LANE_COUNT <= lexer->end; at += LANE_COUNT) {
    uint32_t length = (uint32_t)__builtin_ctz(~name_lanes(lanes_at(lexer->text + at)));
    if (length < LANE_COUNT) return at + length;
  }
  while (name_characters[(unsigned char)lexer->text[at]] == '1') at++;
  return at;
}

static TokenKind word(Lexer *lexer, uint32_t start) {
  const char *text = lexer->text;
  uint32_t at = start;
  for (uint32_t length = 1; length; at += length) {
    at = skip_name_characters(lexer, at);
    length = (unsigned char)text[at] < 0x80 ? 0 : foreign_letter_length(text + at);
  }
  uint32_t length = at - start;
  if (!length) return take(lexer, TOKEN_ERROR, start, start + 1);
  if (is_quote(text[at])) {
    Quoting quoting = quoting_at(text + start);
    if (quoting.quote) return string(lexer, start, quoting);
  }
  unsigned slot = SLOT((unsigned char)text[start], (unsigned char)text[at - 1], length);
  bool is_keyword =
      keywords[slot].length == length && memcmp(keywords[slot].word, text + start, length) == 0;
  return take(lexer, is_keyword ? keywords[slot].kind : TOKEN_NAME, start, at);
}

static bool is_digit_of(char c, int base) {
  if (base == 16 && lowercase(c) >= 'a' && lowercase(c) <= 'f') return true;
  return is_digit(c) && c - '0' < base;
}

static uint32_t skip_digits(const char *text, uint32_t at, int base) {
  while (is_digit_of(text[at], base) || (text[at] == '_' && is_digit_of(text[at + 1], base))) at++;
  return at;
}

static int base_of(const char *text) {
  if (text[0] != '0') return 10;
  switch (lowercase(text[1])) {
  case 'x': return 16;
  case 'o': return 8;
  case 'b': return 2;
  default: return 10;
  }
}

// Imaginary numbers count as floats.
static TokenKind number(Lexer *lexer, uint32_t start) {
  const char *text = lexer->text;
  int base = base_of(text + start);
  uint32_t digits_end = base == 10 ? start : skip_digits(text, start + 2, base);
  if (digits_end > start + 2) return take(lexer, TOKEN_INTEGER, start, digits_end);
  digits_end = skip_digits(text, start, 10);
  uint32_t at = digits_end;
  if (text[at] == '.') at = is_digit(text[at + 1]) ? skip_digits(text, at + 1, 10) : at + 1;
  if (lowercase(text[at]) == 'e') {
    uint32_t exponent = at + 1 + (text[at + 1] == '+' || text[at + 1] == '-');
    if (is_digit(text[exponent])) at = skip_digits(text, exponent, 10);
  }
  if (lowercase(text[at]) == 'j') at++;
  if (at > digits_end) return take(lexer, TOKEN_FLOAT, start, at);
  bool is_old_octal = text[start] == '0' && start + strspn(text + start, "0_") < at;
  return take(lexer, is_old_octal ? TOKEN_ERROR : TOKEN_INTEGER, start, at);
}

static inline TokenKind symbol(Lexer *lexer, uint32_t start) {
  const char *text = lexer->text + start;
  unsigned char first = (unsigned char)text[0];
  if (punctuation[first].before_equals) {
    if (text[1] == '=') return take(lexer, punctuation[first].before_equals, start, start + 2);
    if (text[0] == '-' && text[1] == '>') return take(lexer, TOKEN_ARROW, start, start + 2);
    if (text[1] == text[0] && punctuation[first].doubled) {
      if (text[2] == '=') return take(lexer, TOKEN_AUGMENTED, start, start + 3);
      return take(lexer, punctuation[first].doubled, start, start + 2);
    }
  }
  return take(lexer, punctuation[first].alone, start, start + 1);
}

// Outside its own brackets, a field of an f-string ends at `}`, `:` or `!`.
static TokenKind symbol_in_field(Lexer *lexer, uint32_t start) {
  StringFrame *frame = &lexer->frames[lexer->nesting - 1];
  const char *text = lexer->text + start;
  if (!frame->brackets && text[0] == '}') {
    lexer->nesting--;
    return take(lexer, TOKEN_CLOSE_FIELD, start, start + 1);
  }
  if (!frame->brackets && text[0] == ':') {
    frame->part = IN_FORMAT;
    return take(lexer, TOKEN_FORMAT_COLON, start, start + 1);
  }
  if (text[0] == '!' && (text[1] == 'r' || text[1] == 's' || text[1] == 'a'))
    return take(lexer, TOKEN_CONVERSION, start, start + 2);
  TokenKind kind = symbol(lexer, start);
  if (token_opens(kind)) frame->brackets++;
  if (token_closes(kind) && frame->brackets) frame->brackets--;
  return kind;
}

static uint32_t skip_blanks(const char *text, uint32_t at) {
  at += text[at] == ' '; // without a branch, since about half of all tokens follow one space
  for (;; at++) {
    while (text[at] == ' ') at++;
    if (text[at] == '\\' && text[at + 1] == '\n')
      at++;
    else if (text[at] != '\t' && text[at] != '\f')
      return at;
  }
}

void lexer_start(Lexer *lexer, const char *text, Span span) {
  lexer->text = text;
  lexer->at = span.start;
  lexer->end = span.end;
  lexer->nesting = 0;
}

TokenKind lexer_scan(Lexer *lexer) {
  const char *text = lexer->text;
  if (lexer->nesting && lexer->frames[lexer->nesting - 1].part != IN_FIELD)
    return fstring_part(lexer, &lexer->frames[lexer->nesting - 1]);
  uint32_t at = skip_blanks(text, lexer->at);
  if (at >= lexer->end) return take(lexer, TOKEN_END, lexer->end, lexer->end);
  char first = text[at];
  if (punctuation[(unsigned char)first].alone)
    return lexer->nesting ? symbol_in_field(lexer, at) : symbol(lexer, at);
  if (is_digit(first) || (first == '.' && is_digit(text[at + 1]))) return number(lexer, at);
  if (first == '.') {
    bool is_ellipsis = text[at + 1] == '.' && text[at + 2] == '.';
    return take(lexer, is_ellipsis ? TOKEN_ELLIPSIS : TOKEN_DOT, at, at + (is_ellipsis ? 3 : 1));
  }
  if (is_quote(first)) return string(lexer, at, quoting_at(text + at));
  if (first == '#') return take(lexer, TOKEN_COMMENT, at, at + (uint32_t)strcspn(text + at, "\n"));
  return word(lexer, at);
}
