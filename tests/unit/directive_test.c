// The reader of suppression comments.

#include "base/buffer.h"
#include "expect.h"
#include "triage/directive.h"

// Each directive as "file(a b)", "statement()" or "flaw".
static void expect_read(const char *comment, const char *wanted) {
  Arena arena = {0};
  Directives directives = {0};
  directives_read(comment, (Span){0, (uint32_t)strlen(comment)}, &arena, &directives);
  Buffer text = {0};
  array_each (directive, &directives) {
    if (directive->flaw) {
      buffer_add(&text, "flaw");
      continue;
    }
    buffer_add(&text, directive->is_for_file ? "file(" : "statement(");
    array_each (rule, &directive->rules)
      buffer_printf(&text, "%s%.*s", rule == directive->rules.items ? "" : " ",
                    NAME_ARG(rule->name));
    buffer_add_char(&text, ')');
  }
  EXPECT_TEXT(buffer_text(&text), wanted);
  buffer_free(&text);
  arena_free(&arena);
}

static void rules_are_listed_in_brackets(void) {
  expect_read("# pickleproof: ignore[a-b] because [c]", "statement(a-b)");
  expect_read("#pickleproof:ignore [ a ,b, ]", "statement(a b)");
  expect_read("# pickleproof: ignore-file[a]", "file(a)");
}

static void no_list_means_every_rule(void) {
  expect_read("# pickleproof: ignore", "statement()");
  expect_read("# pickleproof: ignore-file vendored code", "file()");
}

static void a_line_is_shared_with_other_tools(void) {
  expect_read("# type: ignore[x]  # pickleproof: ignore[a]  # noqa: E501", "statement(a)");
  expect_read("# pickleproof: ignore[a] # pickleproof: ignore-file[b]", "statement(a)file(b)");
  expect_read("# we run pickleproof: ignore[a]", "");
}

static void a_slip_silences_nothing(void) {
  expect_read("# pickleproof: ignroe[a]", "flaw");
  expect_read("# pickleproof: ignore[a", "flaw");
  expect_read("# pickleproof: ignore[]", "flaw");
  expect_read("# pickleproof: ignore(a)", "flaw");
  expect_read("# pickleproof: ignore=a", "flaw");
  expect_read("# pickleproof: ignore stored-module", "flaw");
  expect_read("# pickleproof:", "flaw");
}

int main(void) {
  RUN(rules_are_listed_in_brackets);
  RUN(no_list_means_every_rule);
  RUN(a_line_is_shared_with_other_tools);
  RUN(a_slip_silences_nothing);
  return finish_tests();
}
