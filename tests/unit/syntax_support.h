// What the tests of the syntax layer share. Every text that these functions return lasts until
// finish_syntax_tests.

#pragma once

#include "expect.h"
#include "syntax/unit.h"
#include "system.h"

static Arena scratch;

typedef struct {
  RuleSet *rules;
  Parser *parser;
  Unit *unit;
} Sample;

// Loads the query as the built-in rule `test`, or as a user's. NULL gives no rule.
static inline RuleSet *load_query(const char *query, bool is_users, Buffer *error) {
  const EmbeddedFile files[] = {{query ? "test.scm" : NULL, query}, {0}};
  if (!is_users || !query) return rule_set_new(files, NULL, error);
  const char *folder = make_temporary_folder(&scratch);
  if (!file_write(path_join(&scratch, folder, "test.scm"), query, strlen(query), NULL)) abort();
  RuleSet *rules = rule_set_new(NULL, &(Strings){&folder, 1, 1}, error);
  remove_tree(folder);
  return rules;
}

static inline Sample open_sample(const char *code, const char *query, bool is_users) {
  Buffer error = {0};
  RuleSet *rules = load_query(query, is_users, &error);
  if (!EXPECT_TEXT(buffer_text(&error), "")) abort();
  Unit *unit = unit_new(source_from_bytes("/test.py", code, strlen(code)));
  return (Sample){rules, parser_new(rules), unit};
}

static inline void close_sample(Sample sample) {
  unit_delete(sample.unit);
  parser_delete(sample.parser);
  rule_set_delete(sample.rules);
}

static inline const char *text_at(Sample sample, Span span) {
  return name_text(&scratch, source_slice(sample.unit->source, span));
}

// The dump's nodes without the outline around them, separated by spaces.
static inline const char *nodes_of(Sample sample) {
  Buffer dump = {0};
  Buffer nodes = {0};
  unit_dump(sample.unit, sample.parser, &dump);
  for (const char *line = buffer_text(&dump); *line; line = strchr(line, '\n') + 1) {
    if (strncmp(line, "global ", 7) == 0 || strncmp(line, "local ", 6) == 0) continue;
    const char *node = strstr(line, ": ") + (nodes.length ? 1 : 2);
    buffer_append(&nodes, node, strcspn(node, "\n"));
  }
  buffer_free(&dump);
  return buffer_finish(&nodes, &scratch);
}

static inline const char *matched(const char *code, const char *query, bool is_users) {
  Sample sample = open_sample(code, query, is_users);
  const char *nodes = nodes_of(sample);
  close_sample(sample);
  return nodes;
}

// "LINE: reason" for each problem, without what the message says of the rest of the file.
static inline const char *problems_in(Sample sample) {
  Problems problems = {0};
  unit_problems(sample.unit, sample.parser, &scratch, &problems);
  Buffer text = {0};
  array_each (problem, &problems) {
    buffer_printf(&text, "%s%u: %.*s", text.length ? "\n" : "", problem->line,
                  (int)strcspn(problem->message, ";"), problem->message);
  }
  return buffer_finish(&text, &scratch);
}

static inline const char *repeated(const char *text, size_t times) {
  Buffer result = {0};
  for (size_t i = 0; i < times; i++) buffer_add(&result, text);
  return buffer_finish(&result, &scratch);
}

static inline int finish_syntax_tests(void) {
  arena_free(&scratch);
  return finish_tests();
}
