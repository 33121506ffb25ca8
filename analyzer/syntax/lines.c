// A line is read to its end before it is judged. If a bracket or a string turns out to be open, the
// reader goes back to where the indentation says that the next statement begins.

#include "syntax/lines.h"

enum { TAB_STOP = 8, MAX_REWINDS = 100 };

static const char syntax_error[] = "syntax error";
static const char unclosed_bracket[] = "syntax error: a bracket is never closed";
static const char unclosed_string[] = "syntax error: a string is never closed";
static const char too_many_brackets[] =
    "brackets are nested beyond the limit of " LIMIT_TEXT(MAX_BRACKETS);
static const char too_many_strings[] =
    "f-strings are nested beyond the limit of " LIMIT_TEXT(MAX_STRING_NESTING);
static const char too_long_a_chain[] =
    "an expression is chained beyond the limit of " LIMIT_TEXT(MAX_CHAIN) " operations";
static const char too_many_tokens[] =
    "a statement is longer than the limit of " LIMIT_TEXT(MAX_STATEMENT_TOKENS) " tokens";

static uint32_t line_end(const char *text, uint32_t at) {
  return at + (uint32_t)strcspn(text + at, "\n");
}

// Measures the blanks at `*at` and moves past them.
static Indentation measure(const char *text, uint32_t *at) {
  uint32_t spaces = (uint32_t)strspn(text + *at, " ");
  Indentation indentation = {spaces, spaces};
  for (*at += spaces;; ++*at) {
    char c = text[*at];
    if (c != ' ' && c != '\t' && c != '\f') return indentation;
    indentation.columns += c == '\t' ? TAB_STOP - indentation.columns % TAB_STOP : 1;
    indentation.characters++;
    if (c == '\f') indentation = (Indentation){0};
  }
}

static void note_comment(LineReader *reader, Span span) {
  if (name_contains(source_text(reader->source, span), "pickleproof:"))
    array_push(NULL, &reader->directives, span);
}

void line_reader_start(LineReader *reader, const Source *source, Span span) {
  *reader = (LineReader){.source = source,
                         .tokens = reader->tokens,
                         .directives = {reader->directives.items, 0, reader->directives.capacity}};
  lexer_start(&reader->lexer, source->text, span);
}

void line_reader_free(LineReader *reader) {
  array_free(&reader->tokens);
  array_free(&reader->directives);
}

bool line_reader_peek(LineReader *reader, Indentation *indentation) {
  Lexer *lexer = &reader->lexer;
  const char *text = lexer->text;
  for (uint32_t at = lexer->at; at < lexer->end; lexer->at = ++at) {
    *indentation = measure(text, &at);
    while (text[at] == '\\' && text[at + 1] == '\n') {
      at += 2;
      Indentation continued = measure(text, &at);
      if (!indentation->columns) *indentation = continued;
    }
    if (at >= lexer->end) break;
    if (text[at] == '\n') continue;
    if (text[at] != '#') return true;
    Span comment = {at, line_end(text, at)};
    note_comment(reader, comment);
    at = comment.end;
  }
  lexer->at = lexer->end;
  return false;
}

TokenKind line_reader_first_token(LineReader *reader) {
  uint32_t at = reader->lexer.at;
  uint32_t first = at;
  measure(reader->lexer.text, &first);
  // A long string is better not read twice, and no caller asks for one.
  if (quoting_at(reader->lexer.text + first).quote) return TOKEN_STRING;
  TokenKind kind = lexer_next(&reader->lexer).kind;
  reader->lexer.at = at;
  reader->lexer.nesting = 0;
  return kind;
}

static void blame(Line *line, const char *fault, uint32_t offset) {
  if (line->fault) return;
  line->fault = fault;
  line->fault_offset = offset;
}

static void resume_at(LineReader *reader, uint32_t offset) {
  reader->lexer.at = offset < reader->lexer.end ? offset : reader->lexer.end;
  reader->lexer.nesting = 0;
  while (reader->directives.count && array_last(&reader->directives).start >= offset)
    reader->directives.count--;
  while (reader->tokens.count > 1 && array_last(&reader->tokens).span.start >= offset)
    reader->tokens.count--;
}

static bool starts_definition(const char *text) {
  static const char *const openings[] = {"def ", "class ", "async def ", "@"};
  for (size_t i = 0; i < COUNT_OF(openings); i++)
    if (strncmp(text, openings[i], strlen(openings[i])) == 0) return true;
  return false;
}

// The start of the first line within the span that opens a definition no deeper than `columns`.
static uint32_t next_definition(const char *text, Span span, uint32_t columns) {
  for (uint32_t start = line_end(text, span.start) + 1; start < span.end;) {
    uint32_t at = start;
    if (measure(text, &at).columns <= columns && starts_definition(text + at)) return start;
    start = line_end(text, at) + 1;
  }
  return span.end;
}

static void end_open_string(LineReader *reader, Line *line, Token opening) {
  Span rest = {opening.span.start, reader->lexer.end};
  resume_at(reader, opening.span.start + 1);
  array_last(&reader->tokens).span.end = line_end(reader->lexer.text, opening.span.start);
  // Each such string has cost a scan to the end of the file.
  bool gives_up = ++reader->rewinds > MAX_REWINDS;
  uint32_t columns = line->indentation.columns;
  resume_at(reader, gives_up ? rest.end : next_definition(reader->lexer.text, rest, columns));
  reader->has_unclosed_string = true;
  blame(line, unclosed_string, opening.span.start);
}

// Ends the line before its first continuation that is not indented and does not close a bracket.
static void end_open_bracket(LineReader *reader, const Line *line) {
  const char *text = reader->lexer.text;
  if (++reader->rewinds > MAX_REWINDS) return;
  for (uint32_t i = 1; i < reader->tokens.count; i++) {
    const Token *token = &reader->tokens.items[i];
    uint32_t start = token->span.start;
    while (start > token[-1].span.end && text[start - 1] != '\n') start--;
    if (start == token[-1].span.end || token_closes(token->kind)) continue;
    uint32_t at = start;
    if (measure(text, &at).columns > line->indentation.columns && token->kind < TOKEN_ASSERT)
      continue;
    resume_at(reader, start);
    return;
  }
}

// Turns the rest of the line, from the token on, into one TOKEN_MAGIC.
static Token magic_from(LineReader *reader, Token token) {
  const char *text = reader->lexer.text;
  uint32_t end = line_end(text, token.span.start);
  while (text[end] && text[end + 1] && text[end - 1] == '\\') end = line_end(text, end + 1);
  reader->lexer.at = end;
  reader->lexer.nesting = 0;
  return (Token){.span = {token.span.start, end}, .kind = TOKEN_MAGIC};
}

// %magic, !command and ?name, and the first two also after `=`.
static bool starts_magic(const LineReader *reader, TokenKind kind) {
  if (kind != TOKEN_PERCENT && kind != TOKEN_BANG && kind != TOKEN_QUESTION) return false;
  if (!reader->tokens.count) return true;
  return kind != TOKEN_QUESTION && array_last(&reader->tokens).kind == TOKEN_ASSIGN;
}

// Whether a line that is not Python is IPython's `name?`.
static bool asks_for_help(const LineReader *reader) {
  const Token *first = reader->tokens.items;
  if (first->kind != TOKEN_NAME) return false;
  const Token *end = first + reader->tokens.count;
  const Token *token = first;
  while (token < end &&
         (token->kind == TOKEN_NAME || token->kind == TOKEN_DOT || token->kind == TOKEN_STAR))
    token++;
  return token < end && token->kind == TOKEN_QUESTION && end[-1].kind == TOKEN_QUESTION;
}

// Notes a triple-quoted string that holds what looks like the definitions after its statement.
static bool is_distrusted(LineReader *reader, const Line *line, const Token *token) {
  const char *text = reader->lexer.text;
  if (token->span.start + 1 == reader->distrusted_string) return true;
  if (reader->has_faults || token->span.end - token->span.start < sizeof "'''\ndef '''")
    return false;
  // The quotes that seem to close it would open a docstring, so they follow a line with a colon.
  if (text[token->span.end - 2] != text[token->span.end - 1]) return false;
  uint32_t at = token->span.end - 4;
  while (text[at] == 'r' || text[at] == ' ' || text[at] == '\t' || text[at] == '\n') at--;
  if (text[at] == ':' &&
      next_definition(text, token->span, line->indentation.columns) < token->span.end)
    reader->doubtful_string = token->span.start + 1;
  return false;
}

typedef struct {
  uint32_t depth;
  uint32_t outermost; // the offset of the first bracket that is still open
} Brackets;

static void track_bracket(Brackets *brackets, Line *line, TokenKind kind, uint32_t offset) {
  if (token_closes(kind)) {
    if (brackets->depth) brackets->depth--;
    return;
  }
  if (!brackets->depth++) brackets->outermost = offset;
  if (brackets->depth > MAX_BRACKETS) blame(line, too_many_brackets, offset);
}

// Past the limit, each token takes the place of the one before.
static Token *keep_token(LineReader *reader, Line *line, TokenKind kind) {
  reader->tokens_read++;
  if (reader->tokens.count == MAX_STATEMENT_TOKENS) {
    blame(line, too_many_tokens, reader->tokens.items[0].span.start);
    reader->tokens.count--;
  }
  array_push(NULL, &reader->tokens, (Token){0});
  lexer_fill(&reader->lexer, kind, &array_last(&reader->tokens));
  return &array_last(&reader->tokens);
}

// `lazy import a` means to us what `import a` does, since every import waits until it is needed.
static void drop_lazy(LineReader *reader) {
  uint32_t count = reader->tokens.count;
  const Token *last = count ? &array_last(&reader->tokens) : NULL;
  if (last && token_is_word(reader->lexer.text, last, "lazy") &&
      (count == 1 || last[-1].kind == TOKEN_SEMICOLON || last[-1].kind == TOKEN_COLON))
    reader->tokens.count--;
}

// Adds the last token, which is no comment or newline. False if the line must end there.
static bool add_token(LineReader *reader, Line *line, Brackets *brackets, TokenKind kind) {
  if ((kind == TOKEN_IMPORT || kind == TOKEN_FROM) && !brackets->depth) drop_lazy(reader);
  bool is_magic = !brackets->depth && starts_magic(reader, kind);
  Token *token = keep_token(reader, line, kind);
  if (is_magic) *token = magic_from(reader, *token);
  if (token_opens(kind) || token_closes(kind))
    track_bracket(brackets, line, kind, token->span.start);
  if (kind == TOKEN_UNCLOSED_STRING ||
      (kind == TOKEN_STRING && is_distrusted(reader, line, token))) {
    end_open_string(reader, line, *token);
    brackets->depth = 0;
    return false;
  }
  return !brackets->depth || kind < TOKEN_ASSERT;
}

static void gather_tokens(LineReader *reader, Line *line) {
  Lexer *lexer = &reader->lexer;
  Brackets brackets = {0};
  for (;;) {
    bool is_full = lexer->nesting == COUNT_OF(lexer->frames);
    TokenKind kind = lexer_scan(lexer);
    if (kind == TOKEN_END || (kind == TOKEN_NEWLINE && !brackets.depth)) break;
    if (kind == TOKEN_ERROR && is_full) blame(line, too_many_strings, lexer->start);
    if (kind == TOKEN_COMMENT)
      note_comment(reader, (Span){lexer->start, lexer->at});
    else if (kind != TOKEN_NEWLINE && !add_token(reader, line, &brackets, kind))
      break;
  }
  if (!brackets.depth) return;
  blame(line, unclosed_bracket, brackets.outermost);
  end_open_bracket(reader, line);
  // Where the line could not be cut, its last physical line goes with it.
  if (lexer->text[lexer->at - 1] != '\n') resume_at(reader, line_end(lexer->text, lexer->at) + 1);
}

// Gives the line its tokens, with the TOKEN_END that the reader's own count leaves out.
static void close_tokens(LineReader *reader, Line *line) {
  uint32_t end = array_last(&reader->tokens).span.end;
  array_push(NULL, &reader->tokens, (Token){.span = {end, end}, .kind = TOKEN_END});
  reader->tokens.count--;
  line->tokens = reader->tokens.items;
  line->span = (Span){line->tokens->span.start, end};
}

static void judge(const LineReader *reader, bool is_case, Line *line) {
  line->syntax = check_line(reader->lexer.text, line->tokens, is_case);
  const Token *error = line->syntax.error;
  if (line->syntax.height > MAX_CHAIN) blame(line, too_long_a_chain, line->span.start);
  if (!error) return;
  bool is_string = error->kind == TOKEN_ERROR &&
                   quoting_at(reader->lexer.text + error->span.start).quote != '\0';
  blame(line, is_string ? unclosed_string : syntax_error, error->span.start);
}

void line_reader_read(LineReader *reader, bool is_case, Line *line) {
  uint32_t at = reader->lexer.at;
  *line = (Line){.indentation = measure(reader->lexer.text, &at)};
  reader->tokens.count = 0;
  gather_tokens(reader, line);
  close_tokens(reader, line);
  if (!line->fault) judge(reader, is_case, line);
  if (line->fault && !is_case && asks_for_help(reader)) {
    Token magic = magic_from(reader, line->tokens[0]);
    resume_at(reader, magic.span.end + 1);
    reader->tokens.items[0] = magic;
    reader->tokens.count = 1;
    *line = (Line){.indentation = line->indentation};
    close_tokens(reader, line);
  }
  reader->has_faults |= line->fault != NULL;
}
