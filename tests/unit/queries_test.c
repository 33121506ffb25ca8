// The queries are the rules: without one of them, the example on its page passes in silence.

#include "expect.h"
#include "scratch.h"

#include "check/checker.h"

// A wider rule then reports their examples: as a lambda, and as a tensor made on the CPU.
#define SPECIAL_CASES "unpicklable-hook plain-tensor"

static Arena arena;

typedef struct {
  unsigned of_rule, errors, failing;
} Tally;

static const EmbeddedFile *queries_without(const char *left_out) {
  Array(EmbeddedFile) files = {0};
  for (const EmbeddedFile *file = embedded_queries; file->name; file++)
    if (strcmp(file->name, left_out) != 0) array_push(&arena, &files, *file);
  array_push(&arena, &files, (EmbeddedFile){0});
  return files.items;
}

// The first program on the page.
static const char *bad_example(const Rule *rule) {
  static const char opening[] = "```python\n";
  const char *start = strstr(rule->page, opening);
  const char *end = start ? strstr(start + 1, "\n```") : NULL;
  if (!end) return "";
  start += strlen(opening);
  return name_text(&arena, name_of_bytes(start, (size_t)(end - start)));
}

// Checks the rule's example, for all versions of PyTorch, with all queries but one.
static Tally findings_on(const Rule *rule, const char *left_out) {
  Scratch scratch = scratch_new();
  Buffer error = {0};
  RuleSet *rules = rule_set_new(queries_without(left_out), NULL, &error);
  Project *project = project_new(scratch.root, NULL);
  CheckOptions options = {.threads = 1};
  Checker *checker = checker_new(project, rules, &options, &error);
  CheckRequest request = {0};
  const char *path = scratch_write(&scratch, "example.py", bad_example(rule));
  array_push(&scratch.arena, &request.all, project_module(project, path));
  request.named = request.all;
  CheckResult result = {0};
  EXPECT(checker_run(checker, &request, &scratch.arena, &result));
  Tally counts = {0};
  array_each (finding, &result.findings) {
    counts.of_rule += strcmp(finding->rule->name, rule->name) == 0;
    counts.errors += finding->level == LEVEL_ERROR;
    counts.failing += finding->level > LEVEL_NOTE;
  }
  checker_delete(checker);
  project_delete(project);
  rule_set_delete(rules);
  scratch_delete(&scratch);
  return counts;
}

static void findings_go_with_their_query(void) {
  RuleSet *rules = rule_set_new(embedded_queries, NULL, &(Buffer){0});
  array_each (each, &rules->rules) {
    const Rule *rule = *each;
    if (!rule->reports) continue;
    Tally with = findings_on(rule, "");
    Tally without = findings_on(rule, arena_printf(&arena, "%s.scm", rule->name));
    EXPECT_TEXT(with.of_rule && with.failing ? "found" : rule->name, "found");
    unsigned left =
        name_in_list(name_of(rule->name), SPECIAL_CASES) ? without.of_rule : without.failing;
    EXPECT_TEXT(left ? rule->name : "gone", "gone");
  }
  rule_set_delete(rules);
}

static void errors_go_with_the_uses(void) {
  RuleSet *rules = rule_set_new(embedded_queries, NULL, &(Buffer){0});
  const Rule *rule = rule_set_find(rules, name_of("stored-module"));
  EXPECT_NUMBER(findings_on(rule, "").errors, 1);
  Tally without = findings_on(rule, "uses.scm");
  EXPECT(without.errors == 0 && without.failing == 1);
  rule_set_delete(rules);
}

int main(void) {
  RUN(findings_go_with_their_query);
  RUN(errors_go_with_the_uses);
  arena_free(&arena);
  return finish_tests();
}
