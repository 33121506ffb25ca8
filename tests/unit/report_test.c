// The output formats, on findings that are built by hand.

#include <cJSON.h>

#include "expect.h"
#include "report/excerpt.h"
#include "report/line_hash.h"

static const PickleproofRule RULE = {"some-rule", "A summary.", "# some-rule\n"};
static const Style NARROW = {.quiet = true, .width = 60};

static Arena arena;

static const PickleproofLocation *place(const char *path, uint32_t line, uint32_t column,
                                        uint32_t end_column, const char *lines) {
  PickleproofLocation *location = arena_new(&arena, PickleproofLocation);
  *location = (PickleproofLocation){arena_printf(&arena, "/no/such/project/%s", path),
                                    path,
                                    0,
                                    line,
                                    column,
                                    line,
                                    end_column,
                                    line,
                                    column,
                                    line,
                                    end_column,
                                    lines};
  return location;
}

static PickleproofFinding finding_at(const PickleproofLocation *location) {
  return (PickleproofFinding){.rule = &RULE,
                              .level = PICKLEPROOF_WARNING,
                              .location = location,
                              .message = "message",
                              .fingerprint = "0123456789abcdef"};
}

static Results results_of(const PickleproofFinding *findings, size_t count) {
  Results results = {.torch_version = "2.14", .torch_source = "", .repository = "/no/such"};
  array_push(&arena, &results.rules, &RULE);
  for (size_t i = 0; i < count; i++) array_push(&arena, &results.findings, &findings[i]);
  return results;
}

static const char *rendered(Renderer *render, const PickleproofFinding *findings, size_t count) {
  Results results = results_of(findings, count);
  Rendering rendering = {0};
  render(&results, &NARROW, &rendering);
  return buffer_finish(&rendering.text, &arena);
}

static const char *excerpt(const PickleproofLocation *location, const char *label) {
  Buffer out = {0};
  Underlines underlines = {0};
  array_push(&arena, &underlines, (Underline){location, label, true});
  draw_excerpts(&(Canvas){&out, &NARROW, INK_WARNING, 1}, &underlines, &arena);
  const char *text = buffer_finish(&out, &arena);
  return strstr(text, "\n  |\n") + strlen("\n  |\n");
}

// The value at a path such as "runs 0 results", printed without spaces.
static const char *json_at(const char *text, const char *path) {
  cJSON *tree = cJSON_Parse(text);
  const cJSON *node = tree;
  for (Name key; next_word(&path, &key);)
    node = cJSON_IsArray(node) ? cJSON_GetArrayItem(node, key.data[0] - '0')
                               : cJSON_GetObjectItemCaseSensitive(node, name_text(&arena, key));
  char *printed = cJSON_PrintUnformatted(node);
  const char *copy = printed ? arena_text(&arena, printed) : NULL;
  cJSON_free(printed);
  cJSON_Delete(tree);
  return copy;
}

static void underlines_count_terminal_columns(void) {
  EXPECT_TEXT(excerpt(place("a.py", 1, 6, 8, "\tx = np"), NULL),
              "1 |     x = np\n  |         ^^\n  |\n");
  EXPECT_TEXT(excerpt(place("a.py", 1, 6, 9, "模型 = 设置e"), "here"),
              "1 | 模型 = 设置e\n  |        ^^^^^ here\n  |\n");
  EXPECT_TEXT(excerpt(place("a.py", 1, 6, 8, "e\xcc\x81 = np"), NULL),
              "1 | e\xcc\x81 = np\n  |     ^^\n  |\n");
}

static void escapes_in_code_are_spelled_out(void) {
  EXPECT_TEXT(excerpt(place("a.py", 1, 7, 9, "'\x1b\xe2\x80\x8f', np"), NULL),
              "1 | '\\x1b\\u200f', np\n  |               ^^\n  |\n");
}

static void a_long_line_is_clipped_around_the_underline(void) {
  Buffer line = {0};
  add_repeated(&line, 'a', 500);
  buffer_add(&line, "HERE");
  add_repeated(&line, 'b', 500);
  EXPECT_TEXT(excerpt(place("a.py", 1, 501, 505, line.data), "a label that is too long to follow"),
              "1 | ...aaaaaaaaaaaaaaaaaaaaaaaaHEREbbbbbbbbbbbbbbbbbbbbbb...\n"
              "  |                            ^^^^\n"
              "  |                       a label that is too long to follow\n"
              "  |\n");
  EXPECT_TEXT(excerpt(place("a.py", 1, 1003, 1005, line.data), NULL),
              "1 | ...bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb\n"
              "  |                                                       ^^\n"
              "  |\n");
  buffer_free(&line);
}

static void a_trace_is_numbered_and_grouped_by_file(void) {
  PickleproofFinding finding = finding_at(place("make.py", 12, 5, 8, "Net(cfg)"));
  const PickleproofStep steps[] = {{place("make.py", 1, 8, 11, "import cfg"), "made"},
                                   {finding.location, "passed"},
                                   {place("net.py", 3, 1, 7, "self.c = c"), "stored"}};
  finding.trace = (const PickleproofStep *[]){&steps[0], &steps[1], &steps[2]};
  finding.step_count = COUNT_OF(steps);
  finding.breaks = (const char *[]){"deepcopy", "move"};
  finding.break_count = 2;
  finding.help = "Keep only the values that the model needs, and not `the whole module`.";
  EXPECT_TEXT(rendered(render_text, &finding, 1),
              "warning[some-rule]: message\n"
              "  --> make.py:12:5\n"
              "   |\n"
              " 1 | import cfg\n"
              "   |        --- 1. made\n"
              "...\n"
              "12 | Net(cfg)\n"
              "   |     ^^^ 2. passed\n"
              "   |\n"
              "  ::: net.py:3:1\n"
              "   |\n"
              " 3 | self.c = c\n"
              "   | ------ 3. stored\n"
              "   |\n"
              "   = breaks: `copy.deepcopy` (and so EMA, SWA and\n"
              "             quantization)\n"
              "             `forward` after `.to(device)`\n"
              "   = help: Keep only the values that the model needs, and\n"
              "           not `the whole module`.\n\n");
}

static void repeats_in_one_class_are_folded(void) {
  PickleproofFinding findings[3];
  for (uint32_t i = 0; i < COUNT_OF(findings); i++) {
    findings[i] = finding_at(place("a.py", i + 1, 1, 2, "x"));
    findings[i].class_name = i == 1 ? "Other" : "Net";
    findings[i].attribute = "act";
  }
  const char *text = rendered(render_text, findings, COUNT_OF(findings));
  EXPECT(strstr(text, "  = also: 1 more in `Net`\n          a.py:3:1 `act`\n"));
  EXPECT(strstr(text, "--> a.py:2:1"));
  EXPECT(!strstr(text, "--> a.py:3:1"));
}

static void a_fix_is_shown_in_text_json_and_sarif(void) {
  const char *line = "self.f = [lambda x: x, lambda y: y]";
  const PickleproofEdit edits[] = {{place("a.py", 1, 1, 1, "import os"), "from torch import nn\n"},
                                   {place("a.py", 5, 11, 22, line), "nn.Identity()"},
                                   {place("a.py", 5, 24, 35, line), "nn.Identity()"}};
  PickleproofFix fix = {"Use `nn.Identity()`", false,
                        (const PickleproofEdit *[]){&edits[0], &edits[1], &edits[2]}, 3};
  PickleproofFinding finding = finding_at(edits[1].location);
  finding.fix = &fix;
  EXPECT_TEXT(strstr(rendered(render_text, &finding, 1), "  = unsafe"),
              "  = unsafe fix: Use `nn.Identity()`\n"
              "  |\n"
              "  + from torch import nn\n"
              "  |\n"
              "5 - self.f = [lambda x: x, lambda y: y]\n"
              "  + self.f = [nn.Identity(), nn.Identity()]\n\n");
  const char *json = rendered(render_json, &finding, 1);
  EXPECT_TEXT(json_at(json, "findings 0 fix safe"), "false");
  EXPECT_TEXT(json_at(json, "findings 0 fix edits 1"),
              "{\"path\":\"a.py\",\"line\":5,\"column\":11,\"end_line\":5,\"end_column\":22,"
              "\"text\":\"nn.Identity()\"}");
  EXPECT_TEXT(json_at(rendered(render_sarif, &finding, 1),
                      "runs 0 results 0 fixes 0 artifactChanges 0 replacements 1"),
              "{\"deletedRegion\":{\"startLine\":5,\"startColumn\":11,\"endLine\":5,"
              "\"endColumn\":22},\"insertedContent\":{\"text\":\"nn.Identity()\"}}");
}

static void hostile_text_stays_text(void) {
  PickleproofFinding finding = finding_at(place("::a,b%\n\xff.py", 1, 1, 2, "x"));
  finding.message = "{0} fs[0](1) 5%\r\n::error::\x1b[2J\xc2\x9b\xe2\x80\x8f";
  EXPECT_TEXT(rendered(render_concise, &finding, 1),
              "./::a,b%\\n\\xff.py:1:1: warning[some-rule] "
              "{0} fs[0](1) 5%\\r\\n::error::\\x1b[2J\\u009b\\u200f\n");
  EXPECT_TEXT(rendered(render_github, &finding, 1),
              "::warning file=project/%3A%3Aa%2Cb%25%0A\\xff.py,line=1,endLine=1,col=1,endColumn=2,"
              "title=pickleproof (some-rule)::project/::a,b%25\\n\\xff.py:1:1: "
              "{0} fs[0](1) 5%25\\r\\n::error::\\x1b[2J\\u009b\\u200f\n");
  const char *json = rendered(render_json, &finding, 1);
  EXPECT(strstr(json, "\"path\": \"::a,b%\\n\\ufffd.py\""));
  EXPECT(strstr(json, "::error::\\u001b[2J\\u009b\\u200f\""));
  const char *sarif = rendered(render_sarif, &finding, 1);
  EXPECT(strstr(sarif, "\"uri\": \"project/%3A%3Aa%2Cb%25%0A%FF.py\""));
  EXPECT(strstr(sarif, "\"{{0}} fs[0] (1) 5%"));
}

static void sarif_is_cut_by_size_with_the_worst_first(void) {
  enum { COUNT = 1200, MESSAGE_SIZE = 7900 };
  Buffer message = {0};
  add_repeated(&message, 'm', MESSAGE_SIZE);
  PickleproofFinding *findings = arena_new_array(&arena, PickleproofFinding, COUNT);
  for (uint32_t i = 0; i < COUNT; i++) {
    findings[i] = finding_at(place("a.py", i + 1, 1, 2, "x"));
    findings[i].message = message.data;
  }
  findings[COUNT - 1].level = PICKLEPROOF_ERROR;
  Results results = results_of(findings, COUNT);
  Rendering rendering = {0};
  render_sarif(&results, &NARROW, &rendering);
  EXPECT(rendering.left_out > 0 && rendering.left_out < COUNT / 2);
  EXPECT(rendering.text.length < 10 * 1000 * 1000);
  EXPECT_TEXT(json_at(rendering.text.data, "runs 0 results 0 level"), "\"error\"");
  EXPECT(strstr(rendering.text.data, "mildest of 1200 findings are left out"));
  buffer_free(&rendering.text);
  buffer_free(&message);
}

static void line_hashes_ignore_blanks_and_line_ends(void) {
  Buffer plain = {0};
  Buffer spaced = {0};
  buffer_add(&plain, "a=1\nb\nc");
  buffer_add(&spaced, " a =\t1\r\nb\rc");
  Strings wanted = line_hashes(&plain, &arena);
  Strings actual = line_hashes(&spaced, &arena);
  if (EXPECT_NUMBER(wanted.count, 3) && EXPECT_NUMBER(actual.count, 3))
    for (uint32_t i = 0; i < 3; i++) EXPECT_TEXT(actual.items[i], wanted.items[i]);
  buffer_free(&plain);
  buffer_free(&spaced);
}

static void a_page_is_laid_out_for_the_terminal(void) {
  Buffer out = {0};
  render_markdown(
      "# name\n\nOne **strong** line,\nand [a link](there) with `a**b[0](1)` that needs "
      "wrapping.\n\n<!-- hidden -->\n\n## Cure\n- item\n  goes on\n\n"
      "```python bad\nx = 1\n\n# y\n```\n| a | long |\n| --- | --- |\n| 模型 | b |\n",
      &NARROW, &out);
  EXPECT_TEXT(buffer_text(&out), "name\n====\n\n"
                                 "One strong line, and a link (there) with `a**b[0](1)` that\n"
                                 "needs wrapping.\n\nCure\n----\n- item goes on\n\n"
                                 "    x = 1\n\n    # y\na      long\n模型   b\n");
  buffer_free(&out);
}

int main(void) {
  RUN(underlines_count_terminal_columns);
  RUN(escapes_in_code_are_spelled_out);
  RUN(a_long_line_is_clipped_around_the_underline);
  RUN(a_trace_is_numbered_and_grouped_by_file);
  RUN(repeats_in_one_class_are_folded);
  RUN(a_fix_is_shown_in_text_json_and_sarif);
  RUN(hostile_text_stays_text);
  RUN(sarif_is_cut_by_size_with_the_worst_first);
  RUN(line_hashes_ignore_blanks_and_line_ends);
  RUN(a_page_is_laid_out_for_the_terminal);
  arena_free(&arena);
  return finish_tests();
}
