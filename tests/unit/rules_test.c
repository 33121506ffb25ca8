// Loading rules, and where their matches end up.

#include "syntax/compiled.h"
#include "syntax_support.h"

static void properties_are_read(void) {
  const EmbeddedFile files[] = {
      {"b.scm", "((call) @use (#set! performs \"deepcopy, send\"))"},
      {"a.md", "# a\n\nThe first\nparagraph.\n\nMore.\n"},
      {"a.scm",
       "; note\n"
       "((call) @origin (#not-calls? @origin \"a.b\" \"c\") (#set! breaks \"pickle load\")\n"
       " (#set! torch \">=2.3,<2.6\") (#set! on \"0 module, kwargs, 2\")\n"
       " (#set! help \"say \\\"x\\\"\") (#set! raises \"E\") (#set! level note))\n"
       "(call) @origin\n"
       "((call) @cure (#set! raises \"\"))"},
      {0}};
  RuleSet *rules = rule_set_new(files, NULL, &(Buffer){0});
  const Rule *rule = rule_set_find(rules, name_of("a"));
  EXPECT(rule == rules->rules.items[0] && rule->reports && !rules->rules.items[1]->reports);
  EXPECT_TEXT(rule->summary, "The first paragraph.");
  const Pattern *first = rule->patterns.items[0];
  EXPECT(first->line == 2 && first->level == LEVEL_NOTE);
  EXPECT_NUMBER(first->breaks, OPERATION_PICKLE | OPERATION_LOAD);
  EXPECT(first->torch.oldest == TORCH_VERSION(2, 3) && first->torch.newest == TORCH_VERSION(2, 5));
  const ArgumentRef *on = first->on.items;
  EXPECT(first->on.count == 3 && on[0].position == 0 && name_is(on[0].keyword, "module"));
  EXPECT(on[1].position == -1 && on[2].position == 2 && !on[2].keyword.length);
  EXPECT(first->tests.items[0].kind == TEST_CALLS && first->tests.items[0].negated);
  EXPECT_TEXT(first->tests.items[0].names.items[1].data, "c");
  const Pattern *second = rule->patterns.items[1];
  EXPECT(second->shape == first->shape && second->level == LEVEL_ERROR);
  EXPECT_TEXT(second->help, "say \"x\"");
  EXPECT_TEXT(second->raises, "E");
  EXPECT_TEXT(rule->patterns.items[2]->raises, NULL);
  EXPECT(rules->shapes.count == 3 && !rules->compiled->query && !rules->has_direct_findings);
  rule_set_delete(rules);
}

static void the_built_in_rules_load(void) {
  Buffer error = {0};
  RuleSet *rules = rule_set_new(embedded_queries, NULL, &error);
  EXPECT_TEXT(buffer_finish(&error, &scratch), "");
  // One pattern with more structure would have every piece parsed the slow way.
  EXPECT(rules && !rules->compiled->query);
  rule_set_delete(rules);
}

static void broken_queries_say_where_and_why(void) {
  static const char *const cases[][2] = {
      {"\n((call) @origin", "2: `(` is never closed"},
      {"(call) @use)", "1: syntax error at `)`"},
      {"(call\n function:) @use", "2: syntax error at `)`"},
      {"(call) @use\n\n(cal) @use", "3: unknown type of node `cal`"},
      {"(call\n fun: (_)) @use", "2: unknown field `fun`"},
      {"(lambda\n (block)) @use",
       "2: the pattern can never match: Python has no such place for `block`"},
      {"((call) @use\n (#is? @use \"a\"))", "2: unknown predicate `#is?`"},
      {"((call) @use (#eq? @x \"a\"))", "1: the pattern has no capture @x"},
      {"((call) @use (#calls? @use))", "1: `#calls?` takes a capture and at least one string"},
      {"((call) @use (#set! brakes \"a\"))", "1: unknown property `brakes`"},
      {"((call) @use (#set! help \"a))", "1: a string is never closed"},
      {"((call) @use (#set! breaks \"copy\"))", "1: unknown operation `copy`"},
      {"((call) @use (#is-kind? @use \"mod\"))", "1: unknown kind `mod`"},
      {"((call) @use (#set! level \"high\"))", "1: unknown level `high`"},
      {"((call) @use (#set! torch \"2.4\"))", "1: `2.4` is no range of versions"},
      {"((call) @use (#set! on \"a b\"))", "1: `a b` is no list of arguments"},
      {"((call) @use (#match? @use \"(a\"))", "1: bad regular expression"},
      {"((call) @use (#match? @use \"(a{99}){99}\"))", "1: bad regular expression: it repeats"},
      {"\"\" @use", "1: syntax error at `\"\"`"},
      {"(call) @use * +", "1: syntax error at `+`"},
      {"((call)*)+ @use", "1: `+` repeats what may match nothing"},
      {"(call) @x", "1: the pattern needs one of the captures"},
      {"(call (_) @use) @cure", "1: the pattern has both @use and @cure"},
      {"(call) @finding", "1: a @finding needs (#set! message"},
      {"; nothing", "1: the file has no pattern"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Buffer error = {0};
    EXPECT(!load_query(cases[i][0], false, &error));
    const char *wanted = arena_printf(&scratch, "test.scm:%s", cases[i][1]);
    if (error.length > strlen(wanted)) buffer_truncate(&error, strlen(wanted));
    EXPECT_TEXT(buffer_finish(&error, &scratch), wanted);
  }
}

static void names_must_not_clash(void) {
  const EmbeddedFile files[] = {{"a.scm", "(call) @use"}, {"a.scm", "(call) @use"}, {0}};
  Buffer error = {0};
  EXPECT(!rule_set_new(files, NULL, &error));
  EXPECT_TEXT(buffer_finish(&error, &scratch), "a.scm:1: the name `a` is taken by a built-in rule");
}

static void matches_hang_on_the_node_inside(void) {
  EXPECT_TEXT(matched("@(d)\ndef f(): (a)",
                      "(decorator) @use (decorated_definition) @origin"
                      "(parenthesized_expression) @cure",
                      false),
              "(def f @d@use@cure [] (block a@cure))@origin");
  EXPECT_TEXT(
      matched("from a import b, c as d", "(import_from_statement name: (_) @origin)", false),
      "(import a:b@origin a:c>d@origin)");
}

// Brackets make an alternation, which only a query can match.
static void both_routes_give_the_same_matches(void) {
  const char *code = "import a\nfrom b import c\n@d(e)\nclass F(G.h):\n"
                     " def i(self, j=lambda: k()):\n  l = m = (n.o() for p in q)\n  f'{r.s}' 't'\n";
  const char *types = "call attribute lambda function_definition class_definition decorator string "
                      "generator_expression assignment import_statement import_from_statement "
                      "identifier expression_statement block dotted_name";
  for (Name type; next_word(&types, &type);) {
    const char *plain = "(%.*s) @origin (call) @use (%.*s) @cure";
    const char *looked_up =
        matched(code, arena_printf(&scratch, plain, NAME_ARG(type), NAME_ARG(type)), false);
    const char *query = arena_printf(&scratch, "[(%.*s)] @origin (call) @use [(%.*s)] @cure",
                                     NAME_ARG(type), NAME_ARG(type));
    EXPECT(strstr(looked_up, "@origin") != NULL);
    EXPECT_TEXT(matched(code, query, false), looked_up);
    EXPECT_TEXT(matched(code, query, true), looked_up);
  }
}

// The text of each match, with `!` after one that has no node.
static const char *found_by(const char *code, const char *pattern, bool is_users) {
  const char *query = arena_printf(&scratch, "(%s (#set! message \"m\"))", pattern);
  Sample sample = open_sample(code, query, is_users);
  DirectMatches matches = {0};
  unit_direct_matches(sample.unit, sample.parser, &scratch, &matches);
  Buffer text = {0};
  array_each (match, &matches) {
    buffer_printf(&text, "%s%s%s", text.length ? "|" : "", text_at(sample, match->span),
                  match->node ? "" : "!");
  }
  buffer_add(&text, problems_in(sample));
  close_sample(sample);
  return buffer_finish(&text, &scratch);
}

static void text_predicates_are_tested(void) {
  const char *code = "a1; b_c; a-1; D; a = a; a = b_c";
  static const char *const cases[][2] = {
      {"(identifier) @finding (#eq? @finding \"D\")", "D"},
      {"(identifier) @finding (#not-any-of? @finding \"a\" \"b_c\")", "a1|D"},
      {"(identifier) @finding (#match? @finding \"^\\\\w\\\\d$\")", "a1"},
      {"(identifier) @finding (#match? @finding \"(?i)^(?:d|x+?)$\")", "D"},
      {"(binary_operator) @finding (#match? @finding \"^[\\w\\-]+$\")", "a-1"},
      {"(binary_operator) @finding (#match? @finding \"^[]a][\\\\^\\\\-][^\\\\[a-z]$\")", "a-1"},
      {"(binary_operator) @finding (#match? @finding \"a[[.-.]]\\\\b1\")", "a-1"},
      {"(identifier) @finding (#match? @finding \"^[+-D]$|[\\\\^]\")", "D"},
      {"(assignment) @finding (#not-match? @finding \"\\s=\\sa\")", "a = b_c"},
      {"(assignment left: (_) @l right: (_) @r) @finding (#eq? @l @r)", "a = a"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(found_by(code, cases[i][0], true), cases[i][1]);
}

static void a_users_query_sees_everything(void) {
  const char *code = "# one\nimport a\nclass B:\n  'doc\\n'\n  def f(x: List[C]):  # two\n"
                     "    g(1,  # three\n      h())  # four\n# five\n";
  EXPECT_TEXT(found_by(code, "(comment) @finding", true), "# one!|# two!|# three!|# four!|# five!");
  EXPECT_TEXT(found_by(code, "(generic_type) @finding", true), "List[C]!");
  EXPECT_TEXT(found_by(code, "(string_content (escape_sequence)) @finding", true), "doc\\n!");
  EXPECT_TEXT(found_by(code, "(import_statement) @finding . (class_definition)", true), "import a");
  EXPECT_TEXT(found_by(code, "(class_definition (block (function_definition) @finding))", true),
              "def f(x: List[C]):  # two\n    g(1,  # three\n      h())");
  EXPECT_TEXT(found_by("# only\n", "(comment) @finding", true), "# only!");
  EXPECT_TEXT(matched("class A:\n def f(): pass", "(class_definition (block (_) @origin))", true),
              "(class A (def f [] (block))@origin)");
  for (int is_users = 0; is_users < 2; is_users++)
    EXPECT_TEXT(found_by("class A:\n a < b(c()) < d", "(call) @finding", is_users), "b(c())|c()");
}

static void captures_lead_to_nodes(void) {
  Sample sample = open_sample("(a.b)(c)", "(call function: (_) @f arguments: (_) @a) @use", true);
  const Node *call = unit_lower(sample.unit, sample.unit->body.pieces.items, sample.parser);
  const Node *const *captures = call->matches->captures;
  EXPECT(captures[0] == call->children[0] && !captures[1] && captures[2] == call);
  EXPECT_NUMBER(call->matches->shape->role_capture, 2);
  close_sample(sample);
}

static void a_costly_query_is_stopped(void) {
  const char *found = found_by(repeated("a\n", 2000), "(module (_) @finding (_) @b (_) @c)", true);
  EXPECT(strstr(found, "1: the queries ") != NULL && strstr(found, " the limit of ") != NULL);
}

int main(void) {
  RUN(properties_are_read);
  RUN(the_built_in_rules_load);
  RUN(broken_queries_say_where_and_why);
  RUN(names_must_not_clash);
  RUN(matches_hang_on_the_node_inside);
  RUN(both_routes_give_the_same_matches);
  RUN(text_predicates_are_tested);
  RUN(a_users_query_sees_everything);
  RUN(captures_lead_to_nodes);
  RUN(a_costly_query_is_stopped);
  return finish_syntax_tests();
}
