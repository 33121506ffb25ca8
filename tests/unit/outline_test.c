// The lexer, and what the outline knows without parsing.

#include "syntax/lexer.h"
#include "syntax_support.h"

// The tokens of the given kind, or with TOKEN_END all of them, between bars.
static const char *tokens(const char *code, TokenKind kind) {
  Lexer lexer;
  lexer_start(&lexer, code, (Span){0, (uint32_t)strlen(code)});
  Buffer text = {0};
  for (Token token = lexer_next(&lexer); token.kind != TOKEN_END; token = lexer_next(&lexer)) {
    if (kind != TOKEN_END && token.kind != kind) continue;
    if (text.length) buffer_add_char(&text, '|');
    buffer_append(&text, code + token.span.start, token.span.end - token.span.start);
  }
  return buffer_finish(&text, &scratch);
}

static void the_lexer_splits_tokens(void) {
  EXPECT_TEXT(tokens("a**=1.e-3if rb'\\''->...\\\n b # c", TOKEN_END),
              "a|**=|1.e-3|if|rb'\\''|->|...|b|# c");
  EXPECT_TEXT(tokens("f'a{{{b!r:>{c}}\\N{DASH}'", TOKEN_END),
              "f'|a{{|{|b|!r|:|>|{|c|}|}|\\N{DASH}|'");
  EXPECT_TEXT(tokens("if f\"x{a[\"y\"] + t'{b:{c}}'}\" 'z' else définir # d", TOKEN_NAME),
              "a|b|c|définir");
  EXPECT_TEXT(tokens("$ 012 'open", TOKEN_ERROR), "$|012|'open");
}

// The numbers of the pieces that may bind the name.
static const char *binders(const Body *body, const char *name) {
  Buffer text = {0};
  for (const Binder *binder = body_binders(body, name_of(name)); binder; binder = binder->next)
    buffer_printf(&text, "%td", binder->piece - body->pieces.items);
  return buffer_finish(&text, &scratch);
}

static void names_have_their_binders(void) {
  Sample sample = open_sample("'doc'\n"
                              "a, (b, *c) = d[i] = e; pass; a += k\n"
                              "import m.n, o as a\n"
                              "from s import *\n"
                              "if (w := 1):\n"
                              "  for a, f in g: del b\n"
                              "  with h as (x, y): import z\n"
                              "  def inner(p): local = 1\n"
                              "  class Inner: member = 1\n"
                              "a.update([j for j in r]); a(1)\n"
                              "@d\n"
                              "class C:\n"
                              "  a: int\n"
                              "  def a(self): import q\n"
                              "b = (\n",
                              NULL, false);
  const Body *body = &sample.unit->body;
  EXPECT_TEXT(binders(body, "a"), "01245");
  EXPECT_TEXT(binders(body, "b"), "048");
  EXPECT_TEXT(binders(body, "m"), "2");
  EXPECT_TEXT(binders(body, "*"), "3");
  const char *names = "w f x y z inner Inner";
  for (Name name; next_word(&names, &name);)
    EXPECT_TEXT(binders(body, name_text(&scratch, name)), "4");
  names = "e i k n o g h p local member j q update";
  for (Name name; next_word(&names, &name);) EXPECT(!body_binders(body, name));
  const Piece *piece = body_binders(body, name_of("C"))->piece;
  EXPECT(piece->kind == PIECE_CLASS && piece->is_decorated && name_is(piece->name, "C"));
  EXPECT_TEXT(text_at(sample, piece->span), "@d\nclass C:\n  a: int\n  def a(self): import q");
  EXPECT_TEXT(binders(piece->body, "a"), "01");
  close_sample(sample);
}

static void imports_are_read(void) {
  Sample sample =
      open_sample("from ...a . b import (c as d,\n e,)\ndef f(): import g.h\n", NULL, false);
  const OutlinedImport *imports = sample.unit->imports.items;
  if (EXPECT_NUMBER(sample.unit->imports.count, 3)) {
    EXPECT(imports[0].import.level == 3 && name_is(imports[0].import.module, "a.b"));
    EXPECT(name_is(imports[0].import.member, "c") && name_is(imports[0].import.alias, "d"));
    EXPECT(imports[1].is_global && imports[1].offset == 31 && !imports[1].import.alias.length);
    EXPECT(!imports[2].is_global && name_is(imports[2].import.module, "g.h"));
  }
  close_sample(sample);
}

static void directives_are_found_once(void) {
  Sample sample = open_sample("# pickleproof: a\n"
                              "x = '# pickleproof: no'  # other\n"
                              "y = (  # noqa pickleproof: b\n"
                              "z = 1  # pickleproof: c\n",
                              NULL, false);
  Buffer found = {0};
  array_each (comment, &sample.unit->directives) buffer_add(&found, text_at(sample, *comment));
  EXPECT_TEXT(buffer_finish(&found, &scratch),
              "# pickleproof: a# noqa pickleproof: b# pickleproof: c");
  close_sample(sample);
}

static void places_have_a_statement_and_a_scope(void) {
  const char *code = "class A:\n"
                     "  @deco\n"
                     "  async def f(self):\n"
                     "    if (one and\n"
                     "        two):  # note\n"
                     "      def g(): inner\n"
                     "    # alone\n"
                     "    last\n"
                     "  member = 1\n"
                     "top\n";
  static const struct {
    const char *word, *statement, *scope;
  } places[] = {
      {"deco", "@deco", "A.f"},
      {"two", "if (one and\n        two):", "A.f"},
      {"note", "if (one and\n        two):", "A.f"},
      {"inner", "def g(): inner", "A.f.g"},
      {"alone", "    # alone", "A.f"},
      {"member", "member = 1", "A"},
      {"top", "top", ""},
  };
  Sample sample = open_sample(code, NULL, false);
  for (size_t i = 0; i < COUNT_OF(places); i++) {
    uint32_t offset = (uint32_t)(strstr(code, places[i].word) - code);
    EXPECT_TEXT(text_at(sample, unit_statement_at(sample.unit, offset)), places[i].statement);
    EXPECT_TEXT(unit_scope_at(sample.unit, offset, &scratch), places[i].scope);
  }
  close_sample(sample);
}

int main(void) {
  RUN(the_lexer_splits_tokens);
  RUN(names_have_their_binders);
  RUN(imports_are_read);
  RUN(directives_are_found_once);
  RUN(places_have_a_statement_and_a_scope);
  return finish_syntax_tests();
}
