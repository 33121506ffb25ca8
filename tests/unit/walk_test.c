// Paths, patterns, and which files a walk finds.

#include "expect.h"
#include "scratch.h"

#include "source/walk.h"

static const char *listed(Scratch *scratch, const Strings *files) {
  Buffer text = {0};
  array_each (file, files)
    buffer_printf(&text, "%s%s", text.length ? " " : "", path_below(scratch->root, *file));
  return buffer_finish(&text, &scratch->arena);
}

static const char *walked(Scratch *scratch, const char *names, const WalkOptions *options) {
  Strings paths = scratch_paths(scratch, names);
  Strings files = {0};
  Problems problems = {0};
  EXPECT_TEXT(walk_paths(&paths, options, &scratch->arena, &files, &problems), NULL);
  EXPECT_NUMBER(problems.count, 0);
  return listed(scratch, &files);
}

static const char *around(Scratch *scratch, const char *names, const WalkOptions *options) {
  Strings paths = scratch_paths(scratch, names);
  Strings files = {0};
  Strings all = {0};
  walk_paths(&paths, options, &scratch->arena, &files, NULL);
  walk_surroundings(&paths, &files, options, &scratch->arena, &all);
  return listed(scratch, &all);
}

static const WalkOptions DEFAULTS = {0};

static void paths_are_normalized(void) {
  Arena arena = {0};
  EXPECT_TEXT(path_absolute(&arena, "/a/b", "./c//../../d/"), "/a/d");
  EXPECT_TEXT(path_absolute(&arena, "/a", "/../.."), "/");
  EXPECT_TEXT(path_relative(&arena, "/a/b", "/a/bc/d"), "../bc/d");
  EXPECT_TEXT(path_relative(&arena, "/a/b", "/"), "../..");
  EXPECT_TEXT(path_relative(&arena, "/", "/a"), "a");
  EXPECT_TEXT(path_relative(&arena, "/a", "/a"), ".");
  EXPECT_TEXT(path_join(&arena, "/", "a"), "/a");
  EXPECT_TEXT(path_parent(&arena, "/a"), "/");
  EXPECT_TEXT(path_parent(&arena, "/"), NULL);
  EXPECT(path_is_notebook("/A.IPYNB") && !path_is_source("/a.py/b"));
  arena_free(&arena);
}

static bool covers(const char *pattern, const char *path) {
  Arena arena = {0};
  PathPatterns patterns = {0};
  EXPECT_TEXT(path_patterns_add(&arena, &patterns, "/t/p[1]", pattern), NULL);
  bool result = path_patterns_cover(&patterns, path_absolute(&arena, "/t/p[1]", path));
  arena_free(&arena);
  return result;
}

static void patterns_mean_what_they_do_in_ruff(void) {
  EXPECT(covers("old", "a/old/b.py") && !covers("./old", "a/old/b.py") &&
         covers("old/", "old/b.py"));
  EXPECT(covers("a/*.py", "a/b/c.py") && !covers("b/*.py", "a/b/c.py"));
  EXPECT(covers("**/{x,y{1,2}}/*", "y2/c.py") && !covers("**/{x,y{1,2}}/*", "ay2/c.py"));
  EXPECT(covers("../q/*.py", "/t/q/c.py") && covers("/t/p[1]/a", "a/c.py"));
  EXPECT(!covers("t", "a.py") && !covers("p*", "a.py"));
  EXPECT(!glob_matches("*a*a*a*a*a*a*a*a*a*a*a*a*a*b",
                       "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"));
}

static void environments_and_tool_folders_are_skipped(void) {
  Scratch scratch = scratch_new();
  scratch_touch(&scratch, "b.py a.ipynb c.txt z/a.py .hidden/a.py e1/pyvenv.cfg e1/a.py "
                          "e2/conda-meta/history e2/a.py .ipynb_checkpoints/a.ipynb dist/a.py "
                          "z/dist/__init__.py node_modules/a.py");
#ifndef _WIN32
  EXPECT(symlink(".", scratch_path(&scratch, "loop")) == 0);
#endif
  EXPECT_TEXT(walked(&scratch, ". z b.py", &DEFAULTS),
              ".hidden/a.py a.ipynb b.py z/a.py z/dist/__init__.py");
  EXPECT_TEXT(walked(&scratch, "e1 dist c.txt", &DEFAULTS), "c.txt dist/a.py e1/a.py");
  scratch_delete(&scratch);
}

static void excludes_spare_named_paths_unless_forced(void) {
  Scratch scratch = scratch_new();
  scratch_touch(&scratch, "a.py old/b.py dist/c.py");
  WalkOptions options = {.root = scratch.root};
  path_patterns_add(&scratch.arena, &options.extend_exclude, scratch.root, "old");
  EXPECT_TEXT(walked(&scratch, ".", &options), "a.py");
  EXPECT_TEXT(walked(&scratch, "old/b.py dist/c.py", &options), "dist/c.py old/b.py");
  options.force_exclude = true;
  EXPECT_TEXT(walked(&scratch, "a.py old/b.py dist/c.py", &options), "a.py");
  options.replaces_defaults = true;
  EXPECT_TEXT(walked(&scratch, ".", &options), "a.py dist/c.py");
  scratch_delete(&scratch);
}

static void ignore_files_apply_from_the_repository_down(void) {
  Scratch scratch = scratch_new();
  scratch_touch(
      &scratch,
      "r/s/a.py r/s/b.py r/s/c.py r/s/d.py r/s/e.py r/out/b.py r/s/sub/.git r/s/sub/b.py");
  scratch_write(&scratch, ".gitignore", "a.py\n");
  scratch_write(&scratch, "r/.gitignore", "[bc].py\nout/\n");
  scratch_write(&scratch, "r/s/.gitignore", "!c.py\n");
  scratch_write(&scratch, "r/.git/info/exclude", "/s/d.py\n");
  scratch_write(&scratch, "r/.git/config", "[core]\n\texcludesFile = \"../my ignore\" # x\n");
  scratch_write(&scratch, "my ignore", "e.py\n");
  EXPECT_TEXT(walked(&scratch, "r/s", &DEFAULTS), "r/s/a.py r/s/c.py r/s/sub/b.py");
  EXPECT_TEXT(walked(&scratch, "r/out", &DEFAULTS), "r/out/b.py");
  EXPECT(strstr(walked(&scratch, "r", &(WalkOptions){.skip_gitignore = true}), "out/b.py") != NULL);
  scratch_delete(&scratch);
}

static void a_named_file_brings_its_project(void) {
  Scratch scratch = scratch_new();
  scratch_touch(&scratch, "r/.git/HEAD r/a.py r/m/b.py r/m/c.py r/tmp/d.py r/tmp/e.py "
                          "p/run.py p/k/__init__.py p/k/s/f.py p/other/g.py");
  scratch_write(&scratch, "r/.gitignore", "tmp\n");
  EXPECT_TEXT(around(&scratch, "r/m/b.py", &DEFAULTS), "r/a.py r/m/b.py r/m/c.py");
  EXPECT_TEXT(around(&scratch, "r/tmp/d.py", &DEFAULTS),
              "r/a.py r/m/b.py r/m/c.py r/tmp/d.py r/tmp/e.py");
  WalkOptions options = {.root = scratch_path(&scratch, "r/m")};
  EXPECT_TEXT(around(&scratch, "r/m/b.py", &options), "r/m/b.py r/m/c.py");
  EXPECT_TEXT(around(&scratch, "p/k/s/f.py", &DEFAULTS), "p/k/__init__.py p/k/s/f.py p/run.py");
  EXPECT_TEXT(around(&scratch, "p/k", &DEFAULTS), "p/k/__init__.py p/k/s/f.py p/run.py");
  scratch_delete(&scratch);
}

static void shared_folders_are_no_project(void) {
  Scratch scratch = scratch_new();
  scratch_touch(&scratch, "t/a.py t/b.py t/other/c.py lib/k-1.dist-info/RECORD lib/six.py "
                          "lib/k/__init__.py lib/k/m/d.py lib/j/__init__.py");
  const char *temporary = process_variable("TMP");
  temporary = arena_text(&scratch.arena, temporary ? temporary : "");
  set_variable("TMP", scratch_path(&scratch, "t"));
  EXPECT(chmod(scratch_path(&scratch, "t"), 01777) == 0);
  EXPECT_TEXT(around(&scratch, "t/a.py", &DEFAULTS), "t/a.py t/b.py");
  set_variable("TMP", temporary);
  WalkOptions options = {.root = scratch.root};
  EXPECT_TEXT(around(&scratch, "lib/k/m/d.py", &options), "lib/k/__init__.py lib/k/m/d.py");
  EXPECT_TEXT(around(&scratch, "lib/six.py", &DEFAULTS), "lib/six.py");
  scratch_delete(&scratch);
}

int main(void) {
  RUN(paths_are_normalized);
  RUN(patterns_mean_what_they_do_in_ruff);
  RUN(environments_and_tool_folders_are_skipped);
  RUN(excludes_spare_named_paths_unless_forced);
  RUN(ignore_files_apply_from_the_repository_down);
  RUN(a_named_file_brings_its_project);
  RUN(shared_folders_are_no_project);
  return finish_tests();
}
