// Any bytes give an outline whose pieces are in order, inside one another and inside the text.

#include "fuzz.h"
#include "syntax/lexer.h"
#include "syntax/unit.h"

static void require(bool holds) {
  if (!holds) abort();
}

static void check_tokens(const Source *source) {
  Lexer lexer;
  lexer_start(&lexer, source->text, (Span){0, source->length});
  uint32_t end = 0;
  for (Token token = lexer_next(&lexer); token.kind != TOKEN_END; token = lexer_next(&lexer)) {
    require(token.span.start >= end && token.span.end >= token.span.start);
    end = token.span.end;
  }
  require(end <= source->length);
}

static void check_body(const Body *body, Span within) {
  uint32_t end = within.start;
  array_each (piece, &body->pieces) {
    require(piece->span.start >= end && piece->span.end >= piece->span.start);
    require((piece->kind == PIECE_CLASS) == (piece->body != NULL));
    if (piece->name.length) require(body_binders(body, piece->name) != NULL);
    if (piece->body) check_body(piece->body, piece->span);
    end = piece->span.end;
  }
  require(end <= within.end);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Unit *unit = unit_new(source_from_bytes("/fuzz.py", (const char *)data, size));
  const Source *source = unit->source;
  check_tokens(source);
  check_body(&unit->body, (Span){0, source->length});
  array_each (comment, &unit->directives) require(source->text[comment->start] == '#');
  array_each (import, &unit->imports) require(import->offset < source->length);
  Arena arena = {0};
  for (uint32_t offset = 0; offset < source->length; offset += 1 + source->length / 8) {
    require(unit_statement_at(unit, offset).end <= source->length);
    require(unit_scope_at(unit, offset, &arena) != NULL);
  }
  arena_free(&arena);
  unit_delete(unit);
  return 0;
}
