// Writes the digest line by line, from the outline's lines and the grammar's notes.

#include "syntax/digest.h"

#include "syntax/literal.h"

// Each escape sequence is a node, and the limit on tokens does not count them. The later ones pass
// for plain text.
enum { FIRST_CAPACITY = 4096, MAX_ESCAPES = 100000 };

// The scanner looks past every comment that follows a statement, each time it meets one. The
// grammar takes a zero-width space for a blank and the scanner does not, so that ends its search.
static const char comment_guard[] = "\xE2\x80\x8B";

// What is written for the tokens that are not copied.
static const char *const stand_ins[TOKEN_KIND_COUNT] = {
    [TOKEN_NAME] = "x",    [TOKEN_MAGIC] = "x",          [TOKEN_INTEGER] = "1",
    [TOKEN_FLOAT] = "1.0", [TOKEN_OPEN_FSTRING] = "f\"", [TOKEN_CLOSE_FSTRING] = "\"",
};

typedef struct {
  Digest *digest;
  const DigestRequest *request;
  const char *text;
  uint32_t level;
  bool keeps_types;
  uint32_t written; // the source up to here is dealt with
  uint32_t escapes;
  uint32_t fstring_count;
  Quoting fstrings[MAX_BRACKETS + 1];
} Writer;

static void put_bytes(Digest *digest, const char *bytes, uint32_t length, Origin origin) {
  if (digest->length + length > digest->capacity) {
    digest->capacity = (digest->capacity ? digest->capacity * 2 : FIRST_CAPACITY) + length;
    digest->text = must_reallocate(digest->text, digest->capacity);
    digest->origins = must_reallocate(digest->origins, digest->capacity * sizeof(Origin));
  }
  for (uint32_t i = 0; i < length; i++) {
    digest->text[digest->length] = bytes[i];
    digest->origins[digest->length++] = origin;
  }
}

static void put(Writer *w, const char *text, Span span, TokenKind kind) {
  put_bytes(w->digest, text, (uint32_t)strlen(text), (Origin){span, (uint8_t)kind});
}

static void put_blank(Writer *w, const char *text) {
  put(w, text, (Span){w->written, w->written}, TOKEN_END);
}

static void put_indentation(Writer *w, uint32_t level) {
  for (uint32_t i = 0; i < level; i++) put_blank(w, " ");
}

// The next comment before `end`, where there is nothing but blanks and comments; empty if none.
static Span next_comment(const Writer *w, uint32_t end) {
  bool has_gap = w->request->is_complete && end > w->written;
  const char *mark = has_gap ? memchr(w->text + w->written, '#', end - w->written) : NULL;
  if (!mark) return (Span){0};
  uint32_t start = (uint32_t)(mark - w->text);
  return (Span){start, start + (uint32_t)strcspn(mark, "\n")};
}

// Each comment ends its line, and what follows is indented to `level`.
static void put_comments(Writer *w, uint32_t end, uint32_t level) {
  for (Span comment; (comment = next_comment(w, end)).end;) {
    put_blank(w, comment_guard);
    put(w, "#", comment, TOKEN_COMMENT);
    w->written = comment.end;
    put_blank(w, "\n");
    put_indentation(w, level);
  }
}

static void put_string_text(Writer *w, Span span, Quoting quoting) {
  if (!w->request->is_complete) return;
  uint32_t plain = span.start;
  for (uint32_t at = span.start; at < span.end && w->escapes < MAX_ESCAPES;) {
    uint32_t length = escape_length(w->text + at, span.end - at, quoting);
    if (!length) {
      at++;
      continue;
    }
    if (at > plain) put(w, "x", (Span){plain, at}, TOKEN_STRING);
    put(w, w->text[at] == '\\' ? "\\n" : "{{", (Span){at, at + length}, TOKEN_STRING);
    plain = at += length;
    w->escapes++;
  }
  if (span.end > plain) put(w, "x", (Span){plain, span.end}, TOKEN_STRING);
}

static void put_string(Writer *w, Span span) {
  Quoting quoting = quoting_at(w->text + span.start);
  Span content = {span.start + quoting.prefix_length + quoting.quote_length,
                  span.end - quoting.quote_length};
  put(w, "\"", (Span){span.start, content.start}, TOKEN_STRING);
  put_string_text(w, content, quoting);
  put(w, "\"", (Span){content.end, span.end}, TOKEN_STRING);
}

static void put_token(Writer *w, const Token *token) {
  TokenKind kind = token->kind;
  Span span = token->span;
  if (kind == TOKEN_OPEN_FSTRING)
    w->fstrings[w->fstring_count++] = quoting_at(w->text + span.start);
  if (kind == TOKEN_CLOSE_FSTRING) w->fstring_count--;
  if (kind == TOKEN_STRING) {
    put_string(w, span);
  } else if (kind == TOKEN_FSTRING_TEXT) {
    if (token[-1].kind == TOKEN_FORMAT_COLON)
      put(w, "x", span, kind);
    else
      put_string_text(w, span, w->fstrings[w->fstring_count - 1]);
  } else if (token->notes & NOTE_BARE_STAR) {
    put(w, "not ", span, kind); // it takes the same operand
  } else if (stand_ins[kind] && !token_is_word(w->text, token, "_") &&
             !token_is_word(w->text, token, "__future__")) {
    put(w, stand_ins[kind], span, kind);
  } else {
    put_bytes(w->digest, w->text + span.start, span.end - span.start, (Origin){span, token->kind});
  }
}

// Lines that differ only in how their brackets are laid out get one digest.
static bool is_layout(const Token *token) {
  TokenKind before = token[-1].kind;
  return before == TOKEN_OPEN_PAREN || before == TOKEN_OPEN_BRACKET || before == TOKEN_COMMA ||
         token->kind == TOKEN_CLOSE_PAREN || token->kind == TOKEN_CLOSE_BRACKET;
}

static bool needs_space(const Writer *w, const Token *token) {
  if (token->span.start > w->written) return !is_layout(token);
  // Two strings must not run together into a triple quote, nor `f"` into a keyword.
  bool is_string = token->kind == TOKEN_STRING || token->kind == TOKEN_OPEN_FSTRING;
  return is_string && w->digest->text[w->digest->length - 1] == '"';
}

static void put_tokens(Writer *w, const Token *first) {
  for (const Token *token = first; token->kind != TOKEN_END; token++) {
    put_comments(w, token->span.start, w->level + 1);
    if (token > first && needs_space(w, token)) put_blank(w, " ");
    if (token->notes & NOTE_ANNOTATION && !w->keeps_types) {
      uint32_t start = token->span.start;
      while (token[1].notes & NOTE_ANNOTATION) token++;
      put(w, "x", (Span){start, token->span.end}, TOKEN_NAME);
    } else if (!(token->notes & NOTE_HIDDEN)) {
      for (int i = 0; i < token->opens; i++) put(w, "(", token->span, TOKEN_OPEN_PAREN);
      put_token(w, token);
      for (int i = 0; i < token->closes; i++) put(w, ")", token->span, TOKEN_CLOSE_PAREN);
    }
    w->written = token->span.end;
    // tree-sitter would read `a,` and then `b = c` as one statement.
    if (token->kind == TOKEN_COMMA && token[1].kind == TOKEN_END) put_blank(w, ";");
  }
}

static void put_hole(Writer *w, Span span, bool is_case) {
  put(w, is_case ? "case _:x" : "x", span, TOKEN_ERROR);
  w->written = span.end;
}

uint32_t times_refused(const DigestRequest *request, uint32_t line_start) {
  uint32_t times = 0;
  for (uint32_t i = 0; i < request->refused_count; i++) times += request->refused[i] == line_start;
  return times;
}

static bool continues(const OutlinedLine *line, const OutlinedLine *first) {
  if (line->level != first->level) return line->level > first->level;
  return starts_clause(line->keyword);
}

// Writes a refused line, and all that depends on it, as one hole. Returns the last of them.
static const OutlinedLine *put_refused(Writer *w, const OutlinedLine *first,
                                       const OutlinedLine *end) {
  const OutlinedLine *last = first;
  if (first->keyword == TOKEN_AT) {
    put(w, "@x", first->span, TOKEN_ERROR);
    w->written = first->span.end;
    return first;
  }
  while (last + 1 < end && continues(last + 1, first)) last++;
  put_hole(w, (Span){first->span.start, last->span.end}, first->is_case);
  return last;
}

static void put_line(Writer *w, const OutlinedLine *outlined) {
  Span wanted = w->request->span;
  Span span = {outlined->span.start > wanted.start ? outlined->span.start : wanted.start,
               outlined->span.end < wanted.end ? outlined->span.end : wanted.end};
  Line line = {0};
  if (outlined->keyword != TOKEN_ERROR) {
    line_reader_start(&w->digest->reader, w->request->source, span);
    line_reader_read(&w->digest->reader, outlined->is_case, &line);
  }
  if (!line.tokens || line.fault) {
    put_hole(w, span, outlined->is_case);
    return;
  }
  bool is_docstring = line.tokens[0].kind == TOKEN_STRING && line.tokens[1].kind == TOKEN_END;
  if (line.tokens->kind == TOKEN_MAGIC || (is_docstring && !w->request->is_complete))
    put(w, "pass", span, TOKEN_MAGIC);
  else
    put_tokens(w, line.tokens);
  w->written = span.end;
}

// Ends the line, after the comment that follows it.
static void end_line(Writer *w) {
  uint32_t after = w->written + (uint32_t)strspn(w->text + w->written, " \t\f");
  Span comment = next_comment(w, after + 1);
  if (comment.end) {
    put(w, "#", comment, TOKEN_COMMENT);
    w->written = comment.end;
  }
  put_blank(w, "\n");
}

// Returns the last of the outline's lines that it stands for.
static const OutlinedLine *write_line(Writer *w, const OutlinedLine *line,
                                      const OutlinedLine *end) {
  put_indentation(w, w->level);
  put_comments(w, line->span.start, w->level);
  DigestLine written = {.bytes.start = w->digest->length,
                        .level = (uint8_t)w->level,
                        .keyword = line->is_case ? TOKEN_CASE : line->keyword};
  uint32_t refusals = times_refused(w->request, line->span.start);
  w->keeps_types = w->request->is_complete && !refusals;
  if (refusals > 1)
    line = put_refused(w, line, end);
  else
    put_line(w, line);
  end_line(w);
  written.bytes.end = w->digest->length;
  array_push(NULL, &w->digest->lines, written);
  return line;
}

void digest_write(Digest *digest, const DigestRequest *request) {
  Writer w = {digest, request, request->source->text, .written = request->span.start};
  digest->length = digest->lines.count = 0;
  const Outline *outline = request->outline;
  if (outline->lines.count) {
    const OutlinedLine *lines = outline->lines.items;
    const OutlinedLine *first =
        lines + INDEX_AT(&outline->lines, OutlinedLine, span.start, request->span.start);
    const OutlinedLine *end =
        lines + INDEX_AT(&outline->lines, OutlinedLine, span.start, request->span.end - 1) + 1;
    for (const OutlinedLine *line = first; line < end; line++) {
      w.level = (uint32_t)(line->level - first->level);
      line = write_line(&w, line, end);
    }
  }
  put_comments(&w, request->span.end, 0);
  put_blank(&w, "\n");
}

void digest_free(Digest *digest) {
  free(digest->text);
  free(digest->origins);
  array_free(&digest->lines);
  line_reader_free(&digest->reader);
}

static bool is_code(Origin origin) {
  return origin.kind != TOKEN_COMMENT && origin.kind != TOKEN_END;
}

Span digest_span(const Digest *digest, uint32_t start, uint32_t end) {
  // A block takes in the comment on its last line, which is no part of a statement's span.
  while (end > start + 1 && !is_code(digest->origins[end - 1])) end--;
  uint32_t first = digest->origins[start < digest->length ? start : digest->length - 1].span.start;
  uint32_t last = end > start ? digest->origins[end - 1].span.end : first;
  return (Span){first, last > first ? last : first};
}
