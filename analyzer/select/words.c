#include "select/words.h"

void word_reader_start(WordReader *reader, const Unit *unit, Span span) {
  reader->text = unit->source->text;
  lexer_start(&reader->lexer, reader->text, span);
}

const Token *next_line(WordReader *reader) {
  reader->tokens.count = 0;
  array_push(NULL, &reader->tokens, (Token){.kind = TOKEN_END});
  for (uint32_t depth = 0;;) {
    TokenKind kind = lexer_scan(&reader->lexer);
    bool ends_line = kind == TOKEN_NEWLINE || kind == TOKEN_SEMICOLON;
    if (kind == TOKEN_END || (ends_line && !depth && reader->tokens.count > 1)) break;
    if (ends_line || kind == TOKEN_COMMENT) continue;
    depth += token_opens(kind);
    depth -= token_closes(kind) && depth;
    array_push(NULL, &reader->tokens, (Token){0});
    lexer_fill(&reader->lexer, kind, &array_last(&reader->tokens));
    // What follows a header on its line is a statement of its own.
    if (kind == TOKEN_COLON && !depth && reader->tokens.items[1].kind >= TOKEN_AS) {
      bool has_lambda = false;
      array_each (each, &reader->tokens) has_lambda |= each->kind == TOKEN_LAMBDA;
      if (!has_lambda) break;
    }
  }
  array_push(NULL, &reader->tokens, (Token){.kind = TOKEN_END});
  return reader->tokens.count > 2 ? reader->tokens.items + 1 : NULL;
}

void word_reader_free(WordReader *reader) { array_free(&reader->tokens); }

const Token *closing_token(const Token *opening) {
  const Token *token = opening;
  for (int depth = 0; token->kind != TOKEN_END; token++) {
    depth += token_opens(token->kind) - token_closes(token->kind);
    if (depth <= 0) break;
  }
  return token;
}

bool only_consumes(const Token *line) {
  TokenKind kind = line->kind;
  return kind == TOKEN_IF || kind == TOKEN_ELIF || kind == TOKEN_WHILE || kind == TOKEN_FOR ||
         kind == TOKEN_ASSERT || kind == TOKEN_RAISE || kind == TOKEN_EXCEPT;
}

bool is_in_annotation(const Token *line, const Token *token) {
  bool is_signature =
      line->kind == TOKEN_DEF || (line->kind == TOKEN_ASYNC && line[1].kind == TOKEN_DEF);
  if (!is_signature && line->kind != TOKEN_NAME) return false;
  bool is_inside = false;
  int depth = 0;
  for (const Token *at = line; at < token; at++) {
    depth += token_opens(at->kind) - token_closes(at->kind);
    if (at->kind == TOKEN_ARROW) return true;
    if (depth != is_signature) continue;
    if (at->kind == TOKEN_ASSIGN && !is_signature) return false;
    if (at->kind == TOKEN_COLON || at->kind == TOKEN_ASSIGN || at->kind == TOKEN_COMMA)
      is_inside = at->kind == TOKEN_COLON;
  }
  return is_inside;
}

const Token *opening_token(const Token *token) {
  for (int depth = 0; (--token)->kind != TOKEN_END;) {
    depth += token_closes(token->kind) - token_opens(token->kind);
    if (depth < 0) break;
  }
  return token;
}

const Token *start_of_chain(const Token *token) {
  while (token[-1].kind == TOKEN_DOT || token_opens(token->kind)) {
    token -= token[-1].kind == TOKEN_DOT ? 2 : 1;
    if (token->kind == TOKEN_END) return token + 1;
    if (token_closes(token->kind)) token = opening_token(token);
    if (token->kind == TOKEN_END) return token + 1;
    if (token_opens(token->kind) && token[-1].kind != TOKEN_NAME && !token_closes(token[-1].kind))
      break;
  }
  return token;
}

const Token *find_assign(const Token *line) {
  for (const Token *token = line; token->kind != TOKEN_END; token++) {
    if (token->kind == TOKEN_ASSIGN || token->kind == TOKEN_AUGMENTED) return token;
    if (token_opens(token->kind)) token = closing_token(token);
    if (token->kind == TOKEN_END) break;
  }
  return NULL;
}
