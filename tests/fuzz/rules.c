// Any text is either refused with its file and line, or loads and can be matched.

#include "syntax/rules.h"
#include "fuzz.h"
#include "syntax/unit.h"

static const char sample[] = "import a.b as c  # comment\n"
                             "@d\n"
                             "class E(F):\n"
                             "    def g(self, h=lambda: 1):\n"
                             "        self.i = c.j(h, k=f'{h}', *[x for x in h])\n";

static void match_sample(const RuleSet *rules) {
  Parser *parser = parser_new(rules);
  Unit *unit = unit_new(source_from_bytes("/fuzz.py", sample, sizeof sample - 1));
  Arena arena = {0};
  DirectMatches matches = {0};
  unit_direct_matches(unit, parser, &arena, &matches);
  array_each (found, &matches)
    if (found->match->shape->role != ROLE_FINDING) abort();
  arena_free(&arena);
  unit_delete(unit);
  parser_delete(parser);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Buffer text = {0};
  Buffer error = {0};
  buffer_append(&text, data, size);
  const EmbeddedFile files[] = {{"fuzz.scm", buffer_text(&text)}, {0}};
  RuleSet *rules = rule_set_new(files, NULL, &error);
  if (rules)
    match_sample(rules);
  else if (!name_starts_with(name_of(buffer_text(&error)), "fuzz.scm:"))
    abort();
  rule_set_delete(rules);
  buffer_free(&error);
  buffer_free(&text);
  return 0;
}
