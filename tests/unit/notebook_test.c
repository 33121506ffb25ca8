// Notebooks: which text is taken, where it lies in the JSON, and edits to it.

#include "expect.h"

#include "source/edit.h"

#define CODE(source) "{\"cell_type\": \"code\", \"source\": " source "}"
#define NOTEBOOK(cells) "{\"cells\": [" cells "]}"

static const char SAVED_BY_JUPYTER[] =
    "{\n"
    " \"cells\": [\n"
    "  {\"source\": [\"# Title\"], \"cell_type\": \"markdown\"},\n"
    "  {\n"
    "   \"outputs\": [{\"x\": [NaN, -Infinity, \"]\\\\\"]}],\n"
    "   \"source\": [\n"
    "    \"import a\\n\",\n"
    "    \"s = \\\"\\u00e9é\\\"; b\"\n"
    "   ],\n"
    "   \"cell_type\": \"code\"\n"
    "  },\n"
    "  " CODE("\"c\\r\\nd\"") "\n"
                              " ]\n"
                              "}\n";

static Source *notebook(const char *json) {
  return source_from_bytes("/a.ipynb", json, strlen(json));
}

static void expect_code(const char *json, const char *text) {
  Source *source = notebook(json);
  EXPECT_TEXT(source->problem.message, NULL);
  EXPECT_TEXT(source->text, text);
  source_delete(source);
}

static void expect_refused(const char *json, const char *cause) {
  Source *source = notebook(json);
  const char *message = source->problem.message;
  if (!message || !strstr(message, cause)) EXPECT_TEXT(message, cause);
  EXPECT_NUMBER(source->length + source->gaps.count, 0);
  source_delete(source);
}

static void expect_place(const Source *source, const char *text, const char *wanted) {
  Position at = source_position(source, (uint32_t)(strstr(source->text, text) - source->text));
  Buffer place = {0};
  buffer_printf(&place, "cell %u %u:%u, file %u:%u", at.cell, at.line, at.column, at.file_line,
                at.file_column);
  EXPECT_TEXT(place.data, wanted);
  buffer_free(&place);
}

static void places_are_known_in_the_cell_and_the_file(void) {
  Source *source = notebook(SAVED_BY_JUPYTER);
  EXPECT_TEXT(source->text, "import a\ns = \"éé\"; b\nc\nd\n");
  expect_place(source, "import", "cell 2 1:1, file 7:6");
  expect_place(source, "b", "cell 2 2:11, file 8:23");
  expect_place(source, "d", "cell 3 2:1, file 12:41");
  source_delete(source);
}

static void characters_that_text_cannot_hold_are_replaced(void) {
  expect_code(NOTEBOOK(CODE("\"'\\ud83d\\ude00\\ud83d\\u0000\xFF'\"")), "'😀\uFFFD\uFFFD\uFFFD'\n");
}

static void other_languages_are_left_out(void) {
  expect_code(NOTEBOOK(CODE("\"\\n%%bash\\nls (\"") "," CODE("\"%%time\\nx\"") "," CODE("[]")),
              "%%time\nx\n");
  expect_code(NOTEBOOK(CODE("\"select\", \"metadata\": {\"vscode\": {\"languageId\": \"sql\"}}")),
              "");
  expect_refused("{\"cells\": [" CODE("\"x <- (\"") "], \"metadata\": {\"kernelspec\": "
                                                    "{\"language\": \"R\"}}}",
                 "language is `R`");
}

static void magics_get_their_percent_sign(void) {
  expect_code(
      NOTEBOOK(CODE("\"pip install x\\ncd ..\\nrun = 1\\ntime += 1\\nrun (a,\\nls if b else c)\"")),
      "%ip install x\n%d ..\nrun = 1\ntime += 1\nrun (a,\nls if b else c)\n");
}

static void an_indented_cell_starts_at_the_margin(void) {
  expect_code(NOTEBOOK(CODE("\"  if a:\\n    b\"")), " \fif a:\n \f  b\n");
}

static void an_open_end_costs_only_its_statement(void) {
  Source *source = notebook(NOTEBOOK(
      CODE("\"a\\n@d\\ndef f():\\n  g(1,\\n  [2]\"") "," CODE("\"'''\"") "," CODE("\"b\"")));
  EXPECT_TEXT(source->text, "a\nb\n");
  if (EXPECT_NUMBER(source->gaps.count, 2)) {
    EXPECT(source->gaps.items[0].cell == 1 && source->gaps.items[0].line == 4);
    EXPECT(strstr(source->gaps.items[1].message, "a string is not closed") != NULL);
  }
  EXPECT_NUMBER(source_position(source, 2).cell, 3);
  source_delete(source);
  expect_code(NOTEBOOK(CODE("\"!echo (\\nx = %sx [\\n'(' # (\\nf'{d['(']}{{'\"")),
              "!echo (\nx = %sx [\n'(' # (\nf'{d['(']}{{'\n");
}

static void broken_notebooks_are_named(void) {
  expect_refused("", "empty");
  expect_refused("[]", "does not hold a JSON object");
  expect_refused("{}", "no `cells`");
  expect_refused("{\"worksheets\": [], \"nbformat\": 3}", "old format 3");
  expect_refused("{\"cells\": [\n<<<<<<< HEAD", "merge conflict");
  expect_refused(NOTEBOOK(CODE("[1]")), "source of cell 1 is not text");
  expect_refused(NOTEBOOK(CODE("\"\\q\"")), "bad escape");
  expect_refused(NOTEBOOK("") "{}", "more after its end");
  for (size_t length = 1; length < strlen(SAVED_BY_JUPYTER) - 1; length++) {
    char *cut = memcpy(must_allocate_zeroed(length + 1, 1), SAVED_BY_JUPYTER, length);
    expect_refused(cut, "ends too early");
    free(cut);
  }
}

static void nesting_costs_no_stack(void) {
  Buffer json = {0};
  buffer_add(&json, "{\"x\": ");
  for (int i = 0; i < 2000000; i++) buffer_add_char(&json, i < 1000000 ? '[' : ']');
  buffer_add(&json, ", \"cells\": [" CODE("\"a\"") "]}");
  expect_code(json.data, "a\n");
  buffer_free(&json);
}

// The result must hold `wanted`, which may also be the reason for a refusal.
static void expect_edited(const char *old, const char *text, const char *wanted) {
  Source *source = notebook(SAVED_BY_JUPYTER);
  uint32_t start = (uint32_t)(strstr(source->text, old) - source->text);
  SourceEdit edit = {{start, start + (uint32_t)strlen(old)}, text};
  Buffer out = {0};
  source_apply_edits(source, &edit, 1, &out, &out);
  if (!strstr(buffer_text(&out), wanted)) EXPECT_TEXT(out.data, wanted);
  buffer_free(&out);
  source_delete(source);
}

static void edits_are_written_as_jupyter_would(void) {
  expect_edited("b", "f(\"\\t\")", "    \"s = \\\"\\u00e9é\\\"; f(\\\"\\\\t\\\")\"\n   ],");
  expect_edited("", "import z\n", "[\n    \"import z\\n\",\n    \"import a\\n\",\n");
  expect_edited("import a\n", "", "[\n    \"s = ");
  expect_edited("d", "e\nf", "\"c\\r\\ne\\nf\"}");
  expect_edited("b\nc", "", "an edit reaches across cells");
}

int main(void) {
  RUN(places_are_known_in_the_cell_and_the_file);
  RUN(characters_that_text_cannot_hold_are_replaced);
  RUN(other_languages_are_left_out);
  RUN(magics_get_their_percent_sign);
  RUN(an_indented_cell_starts_at_the_margin);
  RUN(an_open_end_costs_only_its_statement);
  RUN(broken_notebooks_are_named);
  RUN(nesting_costs_no_stack);
  RUN(edits_are_written_as_jupyter_would);
  return finish_tests();
}
