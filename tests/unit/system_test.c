// What base/ promises on every system, and how it spells the paths of Windows.

#include "base/code_page.h"
#include "expect.h"
#include "lsp/uri.h"
#include "scratch.h"
#include "source/glob.h"

static Arena arena;

static void paths_have_one_spelling(void) {
  static const char *const ANYWHERE[][3] = {
      {"/a/b", "../c/./d/", "/a/c/d"}, {"/a", "/b//c", "/b/c"}, {"/a", "../..", "/"}};
  // Drive Q and this server do not exist, so no name is spelt anew.
  static const char *const WINDOWS[][3] = {
      {"Q:/a", "b\\c.py", "Q:/a/b/c.py"},
      {"Q:/a", ".\\b\\", "Q:/a/b"},
      {"Q:/a", "q:\\b", "Q:/b"},
      {"Q:/a", "\\b", "Q:/b"},
      {"Q:/a", "q:b", "Q:/a/b"},
      {"Q:/a", "r:b", "R:/b"},
      {"Q:/a", "..\\..\\..", "Q:"},
      {"Q:/a", "Q:", "Q:"},
      {"Q:/a", "\\\\?\\q:\\b", "Q:/b"},
      {"Q:/a", "\\\\Localhost\\Share\\..", "//localhost/share"},
      {"Q:/a", "\\\\?\\UNC\\localhost\\share\\", "//localhost/share"},
      {"//localhost/share/a", "..\\..", "//localhost/share"},
  };
  static const char *const POSIX[][3] = {
      {"/a", "b\\c", "/a/b\\c"}, {"/a", "c:/b", "/a/c:/b"}, {"/a", "//b/c", "/b/c"}};
  for (size_t i = 0; i < COUNT_OF(ANYWHERE); i++)
    EXPECT_TEXT(path_absolute(&arena, ANYWHERE[i][0], ANYWHERE[i][1]), ANYWHERE[i][2]);
  for (size_t i = 0; i < (IS_WINDOWS ? COUNT_OF(WINDOWS) : COUNT_OF(POSIX)); i++) {
    const char *const *row = IS_WINDOWS ? WINDOWS[i] : POSIX[i];
    EXPECT_TEXT(path_absolute(&arena, row[0], row[1]), row[2]);
  }
}

static void each_volume_is_a_root(void) {
  EXPECT_TEXT(path_parent(&arena, "Q:/a"), "Q:");
  EXPECT_TEXT(path_parent(&arena, "Q:"), NULL);
  EXPECT_TEXT(path_parent(&arena, "//server/share/a"), "//server/share");
  EXPECT_TEXT(path_parent(&arena, "//server/share"), NULL);
  EXPECT_TEXT(path_relative(&arena, "Q:/a", "Q:/b/c.py"), "../b/c.py");
  EXPECT_TEXT(path_relative(&arena, "Q:/a", "R:/a/c.py"), "R:/a/c.py");
}

static void addresses_name_drives_and_shares(void) {
  static const char *const CASES[][2] = {
      {"file:///q%3A/a%20b.py", "Q:/a b.py"},
      {"file:///Q:/a%5Cb.py", "Q:/a/b.py"},
      {"file://q:/a.py", "Q:/a.py"},
      {"file://wsl.localhost/Debian", "//wsl.localhost/debian"},
  };
  for (size_t i = 0; i < COUNT_OF(CASES); i++) {
    char *path = uri_to_path(CASES[i][0]);
    EXPECT_TEXT(path, CASES[i][1]);
    free(path);
  }
  EXPECT_TEXT(path_as_uri(&arena, "Q:/a b.py"), "file:///Q:/a%20b.py");
  EXPECT_TEXT(path_as_uri(&arena, "//server/share/a.py"), "file://server/share/a.py");
}

static void patterns_take_backslashes_and_drives(void) {
  static const char *const PATTERNS[] = {".\\old\\", "old\\*.py", "q:\\p\\old", "old\\\\[1\\].py"};
  for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
    PathPatterns patterns = {0};
    EXPECT(!path_patterns_add(&arena, &patterns, "Q:/p", PATTERNS[i]));
    EXPECT(path_patterns_cover(&patterns, "Q:/p/old/[1].py"));
    EXPECT(!path_patterns_cover(&patterns, "Q:/p/new/[1].py"));
  }
}

static void a_file_is_written_stamped_and_listed(void) {
  Scratch scratch = scratch_new();
  const char *path = scratch_write(&scratch, "a.py", "old");
  FileStamp before = file_stamp(path);
  EXPECT(before.is_recent && before.hash == file_stamp(path).hash);
  EXPECT(file_write(path, "a\r\n\x1A\n", 5, NULL));
  EXPECT_TEXT(scratch_read(&scratch, "a.py"), "a\r\n\x1A\n");
  EXPECT(before.hash != file_stamp(path).hash);
  FolderEntries entries = {0};
  EXPECT(!folder_list(scratch.root, &scratch.arena, &entries) && entries.count == 1);
  Buffer error = {0};
  EXPECT(!file_write(scratch_path(&scratch, "none/a.py"), "", 0, &error));
  EXPECT_TEXT(buffer_finish(&error, &arena), "no such file or directory");
  EXPECT(!file_write(scratch.root, "", 0, &error));
  EXPECT_TEXT(buffer_finish(&error, &arena), "is a directory");
  EXPECT(file_write(IS_WINDOWS ? "NUL" : "/dev/null", "a", 1, NULL));
  scratch_delete(&scratch);
}

static const char *converted(const char *name, Direction direction, const char *bytes,
                             size_t most) {
  Buffer out = {0};
  size_t read = code_page_convert(name, direction, bytes, strlen(bytes), most, &out);
  buffer_printf(&out, " after %zu", read);
  return buffer_finish(&out, &arena);
}

static void a_conversion_stops_at_a_whole_character(void) {
  EXPECT_TEXT(converted("CP932", TO_UTF8, "a\x95\x5C\x8E\xA6", SIZE_MAX), "a表示 after 5");
  EXPECT_TEXT(converted("CP932", TO_UTF8, "a\x95\x5C\x8E\xA6", 6), "a表 after 3");
  EXPECT_TEXT(converted("CP932", TO_UTF8, "a\x95", SIZE_MAX), "a after 1");
  EXPECT_TEXT(converted("CP1251", FROM_UTF8, "яāb", SIZE_MAX), "\xFF after 2");
  EXPECT(code_page_convert("CP1", TO_UTF8, "", 0, 0, &(Buffer){0}) == SIZE_MAX);
}

int main(void) {
  RUN(paths_have_one_spelling);
  RUN(a_file_is_written_stamped_and_listed);
  RUN(a_conversion_stops_at_a_whole_character);
  if (IS_WINDOWS) {
    RUN(each_volume_is_a_root);
    RUN(addresses_name_drives_and_shares);
    RUN(patterns_take_backslashes_and_drives);
  }
  arena_free(&arena);
  return finish_tests();
}
