// Prints the units of the files named on standard input, for comparisons with CPython.
// Usage: dump_unit (dump | problems) [FOLDER OF RULES]. Each file's output ends in a form feed.

#include <stdio.h>

#include "syntax/unit.h"

static void print_unit(const char *path, bool dumps, Parser *parser) {
  Unit *unit = unit_new(source_read(path));
  Arena arena = {0};
  Buffer out = {0};
  if (dumps) unit_dump(unit, parser, &out);
  Problems problems = {0};
  unit_problems(unit, parser, &arena, &problems);
  array_each (problem, &problems) {
    buffer_printf(&out, "problem %u: %s\n", problem->line, problem->message);
  }
  printf("%s\f", buffer_text(&out));
  buffer_free(&out);
  arena_free(&arena);
  unit_delete(unit);
}

int main(int count, char **arguments) {
  if (count < 2) return 2;
  Strings folders = {(const char **)arguments + 2, (uint32_t)count - 2, 0};
  Buffer error = {0};
  RuleSet *rules = rule_set_new(NULL, &folders, &error);
  if (!rules) {
    (void)fprintf(stderr, "%s\n", buffer_text(&error));
    return 2;
  }
  Parser *parser = parser_new(rules);
  for (char path[4096]; fgets(path, sizeof path, stdin);) {
    path[strcspn(path, "\n")] = '\0';
    print_unit(path, strcmp(arguments[1], "dump") == 0, parser);
  }
  parser_delete(parser);
  rule_set_delete(rules);
  return 0;
}
