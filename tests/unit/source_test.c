// Decoding, positions, and edits to Python files.

#include "expect.h"
#include "scratch.h"

#include "source/edit.h"

#define SOURCE(bytes) source_from_bytes("/a.py", bytes, sizeof(bytes) - 1)

static void expect_decoded(Source *source, const char *text) {
  EXPECT_TEXT(source->problem.message, NULL);
  EXPECT_TEXT(source->text, text);
  source_delete(source);
}

static void expect_refused(Source *source, uint32_t line, const char *cause) {
  const char *message = source->problem.message;
  if (!message || !strstr(message, cause)) EXPECT_TEXT(message, cause);
  EXPECT_NUMBER(source->problem.line, line);
  EXPECT_TEXT(source->text, "");
  source_delete(source);
}

static void line_ends_become_lf(void) {
  expect_decoded(SOURCE(""), "");
  expect_decoded(SOURCE("a"), "a\n");
  expect_decoded(SOURCE("\xEF\xBB\xBFx\r\ny\rz\r\r\n\fw\r"), "x\ny\nz\n\n\fw\n");
}

static void cookies_name_the_encoding(void) {
  expect_decoded(SOURCE("# -*- coding: Latin_1-unix -*-\n'\xE9'"),
                 "# -*- coding: Latin_1-unix -*-\n'é'\n");
  expect_decoded(SOURCE("#!x\r#coding=gbk\r'\xD6\xD0'"), "#!x\n#coding=gbk\n'中'\n");
  expect_decoded(SOURCE("#coding:shift_jis\n'\x83\x5C\\~'"), "#coding:shift_jis\n'ソ\\~'\n");
  expect_decoded(SOURCE("#coding:big5\n'\xB3\x5C'"), "#coding:big5\n'許'\n");
  expect_decoded(SOURCE("#coding:euc-kr\n'\xC7\xD1'"), "#coding:euc-kr\n'한'\n");
  expect_decoded(SOURCE("#coding:cp1251\n'\xFF'"), "#coding:cp1251\n'я'\n");
}

static void only_an_early_comment_is_a_cookie(void) {
  expect_decoded(SOURCE("x\n# coding: latin-1\n'é'"), "x\n# coding: latin-1\n'é'\n");
  expect_decoded(SOURCE("\n\n# coding: latin-1\n'é'"), "\n\n# coding: latin-1\n'é'\n");
  expect_decoded(SOURCE("f(encoding=latin1, é=1)"), "f(encoding=latin1, é=1)\n");
}

static void stray_bytes_in_comments_are_forgiven(void) {
  expect_decoded(SOURCE("x = 1 # \xD6\xD0 é\ny"), "x = 1 # ?? é\ny\n");
}

static void what_is_not_python_text_is_named(void) {
  expect_refused(SOURCE("# a\r\n'\xE9'"), 2, "not valid UTF-8 (byte 0xE9)");
  expect_refused(SOURCE("'\xED\xA0\x80'"), 1, "not valid UTF-8");
  expect_refused(SOURCE("\n#coding:klingon\n'\xE9'"), 2, "`klingon` is not supported");
  expect_refused(SOURCE("#coding:gbk\n\n'\x81'"), 3, "declared encoding `gbk`");
  expect_refused(SOURCE("\xEF\xBB\xBF#coding:gbk\n"), 1, "byte order mark");
  expect_refused(SOURCE("\xFF\xFEx\0"), 0, "UTF-16");
  expect_refused(SOURCE("x\0=\0y\0"), 0, "UTF-16");
  expect_refused(SOURCE("\xFF\xFE\0\0x\0\0\0"), 0, "UTF-32");
  expect_refused(SOURCE("xyz\n\0"), 2, "NUL byte");
  expect_refused(SOURCE("PK\3\4\0"), 0, "zip archive");
}

static void unreadable_files_are_named(void) {
  Scratch scratch = scratch_new();
  expect_refused(source_read(scratch_path(&scratch, "gone.py")), 0, "no such file");
#ifdef _WIN32
  expect_refused(source_read("NUL"), 0, "a device");
#else
  EXPECT(mkfifo(scratch_path(&scratch, "pipe.py"), 0600) == 0);
  expect_refused(source_read(scratch_path(&scratch, "pipe.py")), 0, "a pipe");
#endif
  const char *large = scratch_write(&scratch, "large.py", "");
  EXPECT(truncate(large, MAX_CODE_MEBIBYTES * MEBIBYTE + 1) == 0);
  expect_refused(source_read(large), 0, "limit of 10 MiB");
  scratch_delete(&scratch);
}

static void columns_count_code_points(void) {
  Buffer text = {0};
  buffer_add(&text, "a\r\n");
  for (int i = 0; i < 1000; i++) buffer_add(&text, "é中");
  Source *source = source_from_bytes("/a.py", text.data, text.length);
  for (uint32_t i = 0; i <= 1000; i++) {
    Position position = source_position(source, 2 + 5 * i);
    EXPECT(position.line == 2 && position.file_line == 2 && position.column == 2 * i + 1);
  }
  EXPECT_NUMBER(source_position(source, 1).line, 1);
  EXPECT_NUMBER(source_line_at(source, 1).end, 1);
  EXPECT_NUMBER(source_line_at(source, 70).start, 2);
  source_delete(source);
  buffer_free(&text);
}

// Replaces the first `old` in the text, or appends if that is NULL.
static void expect_edited(Source *source, const char *old, const char *text, const char *wanted) {
  uint32_t start = old ? (uint32_t)(strstr(source->text, old) - source->text) : source->length;
  SourceEdit edit = {{start, start + (old ? (uint32_t)strlen(old) : 0)}, text};
  Buffer out = {0};
  source_apply_edits(source, &edit, 1, &out, &out);
  EXPECT_TEXT(buffer_text(&out), wanted);
  buffer_free(&out);
  source_delete(source);
}

static void edits_keep_the_rest_of_the_file(void) {
  expect_edited(SOURCE("\xEF\xBB\xBFx\r\né = y\r\nz\n"), "y", "1\n2",
                "\xEF\xBB\xBFx\r\né = 1\r\n2\r\nz\n");
  expect_edited(SOURCE("x\ry\rz"), "y\n", "", "x\rz");
  expect_edited(SOURCE("x\r\ny"), NULL, "z\n", "x\r\ny\r\nz\r\n");
  expect_edited(SOURCE("# \xE9\nx"), "x", "y", "# \xE9\ny");
  expect_edited(SOURCE("#coding:l1\n'\xE9'+x"), "x", "'ü'", "#coding:l1\n'\xE9'+'\xFC'");
  expect_edited(SOURCE("#coding:sjis\n'\x83\x5C'+x\n"), "x", "y", "#coding:sjis\n'\x83\x5C'+y\n");
  expect_edited(SOURCE("#coding:l1\nx"), "x", "中", "the file's encoding cannot hold the new text");
}

static void edits_are_ordered_and_must_not_overlap(void) {
  Source *source = SOURCE("abcd\n");
  SourceEdit edits[] = {{{2, 3}, "C"}, {{2, 2}, "1"}, {{0, 1}, ""}, {{2, 2}, "2"}, {{1, 3}, ""}};
  Buffer out = {0};
  Buffer error = {0};
  EXPECT(source_apply_edits(source, edits, 4, &out, &error));
  EXPECT(!source_apply_edits(source, edits, 5, &out, &error));
  EXPECT_TEXT(out.data, "b12Cd\n");
  EXPECT_TEXT(error.data, "two edits overlap");
  buffer_free(&out);
  buffer_free(&error);
  source_delete(source);
}

static void a_file_is_replaced_through_links_unless_it_changed(void) {
  const char *const texts[] = {"x\n", "x\r\n"};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    Scratch scratch = scratch_new();
    const char *target = scratch_write(&scratch, "real/a.py", texts[i]);
#ifdef _WIN32
    const char *link = target; // wine cannot make one
#else
    const char *link = scratch_path(&scratch, "link.py");
    EXPECT(chmod(target, 0751) == 0 && symlink("real/a.py", link) == 0);
#endif
    Source *source = source_read(link);
    Buffer error = {0};
    EXPECT(source_replace_file(source, "y\r\n", 3, &error));
    EXPECT(!source_replace_file(source, "z", 1, &error));
    EXPECT_TEXT(error.data, "the file has changed since it was read");
    EXPECT_TEXT(scratch_read(&scratch, "real/a.py"), "y\r\n");
#ifndef _WIN32
    struct stat status;
    EXPECT(lstat(link, &status) == 0 && S_ISLNK(status.st_mode));
    EXPECT(stat(target, &status) == 0 && (status.st_mode & 0777) == 0751);
#endif
    FolderEntries entries = {0};
    EXPECT(!folder_list(scratch_path(&scratch, "real"), &scratch.arena, &entries));
    EXPECT_NUMBER(entries.count, 1);
    buffer_free(&error);
    source_delete(source);
    scratch_delete(&scratch);
  }
}

int main(void) {
  RUN(line_ends_become_lf);
  RUN(cookies_name_the_encoding);
  RUN(only_an_early_comment_is_a_cookie);
  RUN(stray_bytes_in_comments_are_forgiven);
  RUN(what_is_not_python_text_is_named);
  RUN(unreadable_files_are_named);
  RUN(columns_count_code_points);
  RUN(edits_keep_the_rest_of_the_file);
  RUN(edits_are_ordered_and_must_not_overlap);
  RUN(a_file_is_replaced_through_links_unless_it_changed);
  return finish_tests();
}
