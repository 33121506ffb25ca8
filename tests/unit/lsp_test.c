// The parts of the language server that need no project: framing, JSON, URIs and texts.

#include "expect.h"
#include "lsp/framing.h"
#include "lsp/message.h"
#include "lsp/text.h"
#include "lsp/uri.h"
#include "system.h"

// Each frame as "<body>", "!" for a malformed one or "+" for one that is too large.
static void describe_frames(const char *stream, size_t step, Buffer *out) {
  Framer framer = {0};
  for (const char *at = stream; *at;) {
    const char *end = at + strnlen(at, step);
    for (Frame frame; (frame = framer_take(&framer, &at, end));) {
      if (frame == FRAME_BODY)
        buffer_printf(out, "<%s>", buffer_text(&framer.body));
      else
        buffer_add(out, frame == FRAME_MALFORMED ? "!" : "+");
    }
  }
  framer_free(&framer);
}

static void expect_frames(const char *stream, const char *wanted) {
  static const size_t STEPS[] = {1, 7, 100000};
  for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
    Buffer frames = {0};
    describe_frames(stream, STEPS[i], &frames);
    EXPECT_TEXT(buffer_text(&frames), wanted);
    buffer_free(&frames);
  }
}

#define GOOD "Content-Length: 2\r\n\r\n{}"

static void test_frames(void) {
  expect_frames(GOOD GOOD, "<{}><{}>");
  expect_frames("Content-Type: x; charset=utf-8\r\ncontent-length:3\r\nX-Y: z\r\n\r\n[1]", "<[1]>");
  expect_frames("Content-Length: 2\n\n{}\r\n" GOOD, "<{}><{}>");
  expect_frames("Content-Length: 0\r\n\r\n" GOOD, "<><{}>");
  expect_frames("Content-Length: 9\r\n\r\n{}", "");
}

static void test_a_bad_frame_costs_one_error(void) {
  expect_frames("Content-Type: x\r\n\r\n{}" GOOD, "!<{}>");
  expect_frames("Content-Length: -1\r\n\r\n{\n\n}" GOOD, "!<{}>");
  expect_frames("Content-Length: 2x\r\n\r\n{}" GOOD "{}\n" GOOD, "!<{}>!<{}>");
  expect_frames("Content-Length: 1\r\n\r\n{}" GOOD, "<{>!<{}>");
  expect_frames("Content-Length: 33554433\r\n\r\n{}" GOOD, "+<{}>");
  expect_frames("Content-Length: 18446744073709551618\r\n\r\n{}" GOOD, "+<{}>");
  for (int length = 990; length < 1030; length++) {
    Buffer stream = {0};
    buffer_printf(&stream, "%0*d" GOOD, length, 0);
    expect_frames(stream.data, "!<{}>");
    buffer_free(&stream);
  }
}

static void expect_reprinted(const char *json, const char *wanted) {
  Buffer body = {0};
  Buffer printed = {0};
  buffer_add(&body, json);
  cJSON *message = message_parse(&body);
  if (message) message_print(message, &printed);
  EXPECT_TEXT(printed.data, wanted);
  cJSON_Delete(message);
  buffer_free(&printed);
  buffer_free(&body);
}

static void test_strings_keep_their_width(void) {
  expect_reprinted("\"a\\u0000b\"", "\"a\\u001ab\"");
  expect_reprinted("\"a\\\\u0000b\"", "\"a\\\\u0000b\"");
  expect_reprinted("\"\\ud83d\\ude00\"", "\"😀\"");
  expect_reprinted("\"\\ud83dx\\ude00\"", "\"\xEF\xBF\xBDx\xEF\xBF\xBD\"");
  expect_reprinted("\"x\xFFx\"", "\"x\xEF\xBF\xBDx\"");
  expect_reprinted("{} {}", NULL);
  expect_reprinted("\"\\", NULL);
}

static void test_fields(void) {
  cJSON *json = cJSON_Parse("{\"a\": {\"b\": \"c\", \"n\": 1e99}, \"list\": [{\"b\": 1}]}");
  int32_t number = 0;
  EXPECT_TEXT(text_field(json, "a.b"), "c");
  EXPECT(integer_field(json, "a.n", &number) && number == INT32_MAX);
  EXPECT(!field(json, "A.b") && !field(json, "list.b") && !field(json, "a.b.c"));
  EXPECT(!text_field(json, "a.n") && !list_field(json, "a") && !field(NULL, "a"));
  cJSON_Delete(json);
}

static void test_uris(void) {
  static const struct {
    const char *uri, *path;
  } CASES[] = {
      {"file:///a/b.py", "/a/b.py"},
      {"FILE://localhost/a", "/a"},
      {"file:/a", "/a"},
      {"file:///%c3%a9%C3%A9+%20%25", "/éé+ %"},
      {"file:///100%/%2", "/100%/%2"},
      {"file:///a//./b/../c/", "/a/c"},
      {"file:///../..", "/"},
      {"file:///a%00b", NULL},
      {"file://elsewhere/", NULL},
      {"file:a", NULL},
      {"file://", NULL},
      {"untitled:Untitled-1", NULL},
  };
  for (size_t i = 0; i < COUNT_OF(CASES); i++) {
    char *path = uri_to_path(CASES[i].uri);
    EXPECT_TEXT(path, CASES[i].path);
    free(path);
  }
  EXPECT(IS_WINDOWS || !uri_to_path("file://elsewhere/a"));
  char *uri = path_to_uri("/a b/é#?%\xFF_.py");
  EXPECT_TEXT(uri, "file:///a%20b/%C3%A9%23%3F%25%FF_.py");
  free(uri);
}

static void test_units(void) {
  static const uint32_t COLUMNS[] = {[UNITS_UTF8] = 7, [UNITS_UTF16] = 4, [UNITS_UTF32] = 3};
  Text text = {0};
  text_set(&text, "\r\r\naé😀x\n");
  for (size_t units = 0; units < COUNT_OF(COLUMNS); units++) {
    EXPECT_NUMBER(text_point(&text, (Point){2, 3}, (Units)units).column, COLUMNS[units]);
    EXPECT_NUMBER(text_offset(&text, (Point){2, COLUMNS[units]}, (Units)units), 10);
    EXPECT_NUMBER(text_offset(&text, (Point){2, COLUMNS[units] - 1}, (Units)units), 6);
    EXPECT_NUMBER(text_offset(&text, (Point){2, 99}, (Units)units), 11);
    EXPECT_NUMBER(text_offset(&text, (Point){99, 0}, (Units)units), 12);
  }
  EXPECT_TEXT(text_line_end(&text), "\r");
  text_set(&text, "\xEF\xBB\xBFxy\r\nxyz");
  EXPECT_TEXT(text_line_end(&text), "\r\n");
  EXPECT_NUMBER(text_point(&text, (Point){0, 1}, UNITS_UTF8).column, 4);
  EXPECT_NUMBER(text_point(&text, (Point){1, 1}, UNITS_UTF8).column, 1);
  EXPECT(!point_compare(text_point(&text, (Point){2, 0}, UNITS_UTF8), (Point){1, 3}));
  text_free(&text);
}

static void test_edits(void) {
  Text text = {0};
  text_set(&text, "one\rtwo\nthree");
  EXPECT(text_replace(&text, (Range){{1, 0}, {1, 3}}, UNITS_UTF16, ""));
  EXPECT_NUMBER(text.line_starts.count, 2); // the CR and the LF have become one line end
  EXPECT(text_replace(&text, (Range){{1, 1}, {7, 0}}, UNITS_UTF16, "😀\nend"));
  EXPECT(text_replace(&text, (Range){{1, 3}, {2, 1}}, UNITS_UTF16, "-"));
  EXPECT(!text_replace(&text, (Range){{1, 1}, {0, 2}}, UNITS_UTF16, "?"));
  EXPECT_TEXT(text.bytes.data, "one\r\nt😀-nd");
  text_free(&text);
}

int main(void) {
  RUN(test_frames);
  RUN(test_a_bad_frame_costs_one_error);
  RUN(test_strings_keep_their_width);
  RUN(test_fields);
  RUN(test_uris);
  RUN(test_units);
  RUN(test_edits);
  return finish_tests();
}
