// The public API, used as an editor uses it: one project, checked again and again.

#include "expect.h"
#include "pickleproof.h"
#include "system.h"

#define RULE                                                                                       \
  "((call function: (identifier) @name) @finding (#eq? @name \"risky\") (#set! message \"no\"))"
#define HOLDER                                                                                     \
  "import torch\nclass Net(torch.nn.Module):\n  def __init__(self, part):\n"                       \
  "    super().__init__()\n"

static Arena arena;
static char *folder;

static const char *in_folder(const char *name) {
  return arena_printf(&arena, "%s/%s", folder, name);
}

static void save(const char *name, const char *text) {
  Buffer error = {0};
  EXPECT(file_write(in_folder(name), text, strlen(text), &error));
  buffer_free(&error);
}

static PickleproofProject *open_project(void) {
  folder = make_temporary_folder(&arena);
  EXPECT(make_folder(in_folder("rules")));
  save("rules/risky.scm", RULE);
  save("pickleproof.toml", "queries = ['rules']\n");
  save("a.py", "risky()\n");
  PickleproofProject *project = NULL;
  EXPECT_NUMBER(pickleproof_project_open(folder, NULL, &project, NULL), PICKLEPROOF_OK);
  return project;
}

static void close_project(PickleproofProject *project) {
  pickleproof_project_delete(project);
  remove_tree(folder);
}

static PickleproofReport *check(PickleproofProject *project, const char *path) {
  PickleproofReport *report = NULL;
  EXPECT_NUMBER(pickleproof_project_check(project, &path, path != NULL, &report, NULL),
                PICKLEPROOF_OK);
  return report;
}

// "a.py:1 b.py:2 "
static const char *places(PickleproofProject *project, const char *path) {
  PickleproofReport *report = check(project, path);
  Buffer text = {0};
  for (size_t i = 0; pickleproof_report_finding(report, i); i++) {
    const PickleproofLocation *at = pickleproof_report_finding(report, i)->location;
    buffer_printf(&text, "%s:%u ", at->relative_path, at->line);
  }
  pickleproof_report_delete(report);
  return buffer_finish(&text, &arena);
}

static void edit(PickleproofProject *project, const char *path, const char *text) {
  pickleproof_project_set_text(project, path, text, text ? strlen(text) : 0);
}

static bool refresh(PickleproofProject *project) {
  bool changed = false;
  EXPECT_NUMBER(pickleproof_project_refresh(project, &changed, NULL), PICKLEPROOF_OK);
  return changed;
}

static void unsaved_text_takes_the_place_of_the_disk(void) {
  PickleproofProject *project = open_project();
  EXPECT_TEXT(places(project, NULL), "a.py:1 ");
  edit(project, "a.py", "\nrisky()\n");
  edit(project, "new.py", "risky()\n");
  EXPECT_TEXT(places(project, NULL), "a.py:2 new.py:1 ");
  EXPECT_TEXT(places(project, "new.py"), "new.py:1 ");
  edit(project, "a.py", NULL);
  edit(project, "new.py", NULL);
  EXPECT_TEXT(places(project, NULL), "a.py:1 ");
  close_project(project);
}

static void an_edit_cures_a_finding_in_another_file(void) {
  PickleproofProject *project = open_project();
  save("a.py", "import os\nfrom net import Net\ndef make():\n  return Net(os)\n");
  save("net.py", HOLDER "    self.part = part\n");
  EXPECT_TEXT(places(project, NULL), "a.py:4 ");
  edit(project, "net.py", HOLDER);
  EXPECT_TEXT(places(project, NULL), "");
  close_project(project);
}

static void refresh_notices_files(void) {
  PickleproofProject *project = open_project();
  EXPECT_TEXT(places(project, NULL), "a.py:1 ");
  EXPECT(!refresh(project));
  save("b.py", "risky()\n");
  EXPECT(refresh(project));
  EXPECT_TEXT(places(project, NULL), "a.py:1 b.py:1 ");
  save("a.py", "\nrisky()");
  EXPECT(unlink(in_folder("b.py")) == 0 && refresh(project));
  EXPECT_TEXT(places(project, NULL), "a.py:2 ");
  close_project(project);
}

static void refresh_notices_queries_pins_and_the_baseline(void) {
  PickleproofProject *project = open_project();
  edit(project, "a.py", "risky()\nx = lambda: 0\n");
  save("rules/other.scm", "((lambda) @finding (#set! message \"no\"))");
  EXPECT(refresh(project));
  EXPECT_TEXT(places(project, NULL), "a.py:1 a.py:2 ");

  save("requirements.txt", "torch==2.1.0\n");
  EXPECT(refresh(project));
  EXPECT_TEXT(pickleproof_project_torch_version(project, NULL), "2.1");

  PickleproofReport *report = check(project, NULL);
  size_t count = 0;
  EXPECT_NUMBER(pickleproof_report_write_baseline(report, "old.json", &count, NULL),
                PICKLEPROOF_OK);
  EXPECT_NUMBER(count, 2);
  pickleproof_report_delete(report);
  save("pickleproof.toml", "queries = ['rules']\nbaseline = 'old.json'\n");
  EXPECT(refresh(project));
  EXPECT_TEXT(places(project, NULL), "");
  save("old.json", "{\"version\": 1, \"entries\": []}");
  EXPECT(refresh(project));
  EXPECT_TEXT(places(project, NULL), "a.py:1 a.py:2 ");
  close_project(project);
}

static void broken_settings_leave_the_project_usable(void) {
  PickleproofProject *project = open_project();
  save("pickleproof.toml", "\nignore = ['risky']\n");
  char *error = NULL;
  EXPECT_NUMBER(pickleproof_project_refresh(project, NULL, &error), PICKLEPROOF_INVALID);
  EXPECT(error && strstr(error, "pickleproof.toml:2: "));
  free(error);
  EXPECT_TEXT(places(project, NULL), "a.py:1 ");
  save("pickleproof.toml", "exclude = ['a.py']\n");
  EXPECT(!pickleproof_project_excludes(project, "a.py") && refresh(project));
  EXPECT(pickleproof_project_excludes(project, "a.py"));
  EXPECT(!pickleproof_project_find_rule(project, "risky"));
  close_project(project);
}

static bool cancel(void *context, size_t done, size_t total) {
  *(bool *)context = done <= total;
  return false;
}

static void a_cancelled_check_can_be_repeated(void) {
  PickleproofProject *project = open_project();
  save("model.py", HOLDER); // something to run
  bool was_called = false;
  PickleproofReport *report = NULL;
  pickleproof_project_set_progress(project, cancel, &was_called);
  EXPECT_NUMBER(pickleproof_project_check(project, NULL, 0, &report, NULL), PICKLEPROOF_CANCELLED);
  EXPECT(was_called && !report);
  pickleproof_project_set_progress(project, NULL, NULL);
  EXPECT_TEXT(places(project, NULL), "a.py:1 ");
  close_project(project);
}

static void a_report_outlives_its_project(void) {
  PickleproofProject *project = open_project();
  save("a.py", "é = risky(\n  1)\n");
  PickleproofReport *report = check(project, NULL);
  close_project(project);
  const PickleproofFinding *finding = pickleproof_report_finding(report, 0);
  if (EXPECT(finding)) {
    EXPECT_TEXT(finding->rule->name, "risky");
    EXPECT_TEXT(finding->location->lines, "é = risky(\n  1)");
    EXPECT_NUMBER(finding->location->column, 5);
    EXPECT_NUMBER(finding->location->end_line, 2);
  }
  EXPECT_TEXT(pickleproof_report_file(report, 0), "a.py");
  pickleproof_report_delete(report);
}

// `before` and `after` are the text on either side of where the comment must go.
static void expect_comment(const char *before, const char *comment, const char *after) {
  PickleproofProject *project = open_project();
  edit(project, "a.py", arena_printf(&arena, "%s%s", before, after));
  PickleproofReport *report = check(project, NULL);
  const PickleproofFinding *finding = pickleproof_report_finding(report, 0);
  if (EXPECT(finding && finding->suppression)) {
    uint32_t line = 1;
    uint32_t column = 1;
    for (const char *at = before; *at; at++)
      line += *at == '\n', column = *at == '\n' ? 1 : column + 1;
    EXPECT_NUMBER(finding->suppression->location->line, line);
    EXPECT_NUMBER(finding->suppression->location->column, column);
    EXPECT_TEXT(finding->suppression->text, comment);
  }
  pickleproof_report_delete(report);
  edit(project, "a.py", arena_printf(&arena, "%s%s%s", before, comment, after));
  EXPECT_TEXT(places(project, NULL), "");
  close_project(project);
}

static void the_offered_comment_silences_the_finding(void) {
  expect_comment("risky()  # noqa", "  # pickleproof: ignore[risky]", "\n");
  expect_comment("if x:\n", "\t# pickleproof: ignore[risky]\n", "\ty = \\\n  risky('''\n''')\n");
  expect_comment("risky()  # pickleproof: ignore[unused-suppression", ", risky", "] why\n");
}

static void bad_options_are_refused(void) {
  PickleproofOptions *options = pickleproof_options_new();
  char *error = NULL;
  EXPECT_NUMBER(pickleproof_options_set(options, "min-levle", "note", &error), PICKLEPROOF_INVALID);
  EXPECT(error && strstr(error, "`min-level`"));
  free(error);
  EXPECT_NUMBER(pickleproof_options_set(options, "eager", "yes", NULL), PICKLEPROOF_INVALID);
  PickleproofProject *project = NULL;
  EXPECT_NUMBER(pickleproof_project_open("no/such/folder", options, &project, NULL),
                PICKLEPROOF_IO_ERROR);
  pickleproof_options_delete(options);
}

static void descriptions_agree_with_the_settings(void) {
  PickleproofOptions *options = pickleproof_options_new();
  for (size_t i = 0; pickleproof_options_describe(options, i); i++) {
    const PickleproofOption *option = pickleproof_options_describe(options, i);
    const char *values = option->value_name ? option->choices : "true false";
    for (Name value; values && next_word(&values, &value);)
      EXPECT_NUMBER(pickleproof_options_set(options, option->name, name_text(&arena, value), NULL),
                    PICKLEPROOF_OK);
  }
  pickleproof_options_delete(options);
}

int main(void) {
  RUN(unsaved_text_takes_the_place_of_the_disk);
  RUN(an_edit_cures_a_finding_in_another_file);
  RUN(refresh_notices_files);
  RUN(refresh_notices_queries_pins_and_the_baseline);
  RUN(broken_settings_leave_the_project_usable);
  RUN(a_cancelled_check_can_be_repeated);
  RUN(a_report_outlives_its_project);
  RUN(the_offered_comment_silences_the_finding);
  RUN(bad_options_are_refused);
  RUN(descriptions_agree_with_the_settings);
  arena_free(&arena);
  return finish_tests();
}
