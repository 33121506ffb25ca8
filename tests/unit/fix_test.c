// Fixing through the public API, and the diffs that show it.

#include "expect.h"
#include "report/report.h"
#include "scratch.h"

#define HEAD                                                                                       \
  "from torch import nn\nclass Net(nn.Module):\n  def __init__(self):\n    super().__init__()\n"
#define FAULTY HEAD "    self.skip = lambda x: x\n"
#define FIXED HEAD "    self.skip = nn.Identity()\n"

enum { RANDOM_DIFFS = 2000, MAX_RANDOM_LINES = 30 };

static Scratch scratch;

static PickleproofProject *open_project(void) {
  scratch = scratch_new();
  scratch_write(&scratch, "net.py", FAULTY);
  PickleproofProject *project = NULL;
  EXPECT_NUMBER(pickleproof_project_open(scratch.root, NULL, &project, NULL), PICKLEPROOF_OK);
  return project;
}

static PickleproofReport *fix(PickleproofProject *project, PickleproofFixMode mode) {
  PickleproofReport *report = NULL;
  EXPECT_NUMBER(pickleproof_project_fix(project, NULL, 0, mode, &report, NULL), PICKLEPROOF_OK);
  return report;
}

// Checks once more, and closes everything.
static void finish(PickleproofProject *project, PickleproofReport *report, size_t findings) {
  pickleproof_report_delete(report);
  EXPECT_NUMBER(pickleproof_project_check(project, NULL, 0, &report, NULL), PICKLEPROOF_OK);
  EXPECT_NUMBER(pickleproof_report_summary(report)->findings, findings);
  pickleproof_report_delete(report);
  pickleproof_project_delete(project);
  scratch_delete(&scratch);
}

static void a_preview_changes_neither_the_file_nor_the_project(void) {
  PickleproofProject *project = open_project();
  PickleproofReport *report = fix(project, PICKLEPROOF_FIX_PREVIEW);
  EXPECT_TEXT(pickleproof_report_change(report, 0)->before, FAULTY);
  EXPECT_TEXT(pickleproof_report_change(report, 0)->after, FIXED);
  EXPECT(!pickleproof_report_change(report, 1) && !pickleproof_report_finding(report, 0));
  EXPECT_TEXT(scratch_read(&scratch, "net.py"), FAULTY);
  finish(project, report, 1);
}

static void the_project_sees_what_was_written(void) {
  PickleproofProject *project = open_project();
  PickleproofReport *report = fix(project, PICKLEPROOF_FIX_WRITE);
  EXPECT_NUMBER(pickleproof_report_summary(report)->fixed, 1);
  EXPECT_TEXT(scratch_read(&scratch, "net.py"), FIXED);
  finish(project, report, 0);
}

static void unsaved_text_is_fixed_but_not_written(void) {
  PickleproofProject *project = open_project();
  pickleproof_project_set_text(project, "net.py", FAULTY "#\n", strlen(FAULTY "#\n"));
  PickleproofReport *report = fix(project, PICKLEPROOF_FIX_WRITE);
  EXPECT_TEXT(pickleproof_report_change(report, 0)->after, FIXED "#\n");
  EXPECT_TEXT(scratch_read(&scratch, "net.py"), FAULTY);
  finish(project, report, 1);
}

static bool edit_meanwhile(void *context, size_t done, size_t total) {
  (void)context, (void)done, (void)total;
  scratch_write(&scratch, "net.py", FAULTY "# newer\n");
  return true;
}

static void a_file_that_changed_meanwhile_is_left_alone(void) {
  PickleproofProject *project = open_project();
  pickleproof_project_set_progress(project, edit_meanwhile, NULL);
  PickleproofReport *report = fix(project, PICKLEPROOF_FIX_WRITE);
  EXPECT_TEXT(pickleproof_report_change(report, 0)->refusal,
              "the file has changed since it was read");
  EXPECT_NUMBER(pickleproof_report_summary(report)->fixed, 0);
  EXPECT_NUMBER(pickleproof_report_summary(report)->findings, 1);
  EXPECT_TEXT(scratch_read(&scratch, "net.py"), FAULTY "# newer\n");
  finish(project, report, 1);
}

static bool cancel_second_round(void *context, size_t done, size_t total) {
  unsigned *rounds = context;
  (void)total;
  *rounds += done == 1;
  return *rounds != 2;
}

static void a_cancelled_fix_writes_nothing(void) {
  PickleproofProject *project = open_project();
  unsigned rounds = 0;
  pickleproof_project_set_progress(project, cancel_second_round, &rounds);
  PickleproofReport *report = NULL;
  EXPECT_NUMBER(pickleproof_project_fix(project, NULL, 0, PICKLEPROOF_FIX_WRITE, &report, NULL),
                PICKLEPROOF_CANCELLED);
  EXPECT_TEXT(scratch_read(&scratch, "net.py"), FAULTY);
  finish(project, report, 1);
}

static uint32_t next_random(uint64_t *state) { return (*state = hash_word(*state, 1)) >> 32; }

// Lines of one letter, few enough to repeat.
static const char *random_lines(uint64_t *state, Arena *arena) {
  Buffer text = {0};
  for (uint32_t count = 1 + next_random(state) % MAX_RANDOM_LINES; count--;)
    buffer_printf(&text, "%c\n", next_random(state) % 8 ? 'a' : 'b' + next_random(state) % 2);
  return buffer_finish(&text, arena);
}

static const char *patched(const char *before, const char *diff, Arena *arena) {
  Buffer out = {0};
  const char *at = before;
  for (const char *line = strstr(diff, "@@"); line && *line; line = strchr(line, '\n') + 1) {
    if (*line == '@') {
      const char *hunk = before + 2 * (strtol(line + strlen("@@ -"), NULL, 10) - 1);
      EXPECT(hunk >= at);
      while (at < hunk) buffer_add_char(&out, *at++);
      continue;
    }
    if (*line != '-') buffer_append(&out, line + 1, 2);
    if (*line == '+') continue;
    EXPECT(*at == line[1]);
    at += 2;
  }
  buffer_add(&out, at);
  return buffer_finish(&out, arena);
}

static void a_diff_leads_from_any_text_to_any_other(void) {
  uint64_t state = HASH_SEED;
  for (int i = 0; i < RANDOM_DIFFS; i++) {
    Arena arena = {0};
    const char *before = random_lines(&state, &arena);
    const char *after = random_lines(&state, &arena);
    PickleproofChange change = {"/f", "f", before, after, strlen(before), strlen(after)};
    Buffer diff = {0};
    render_diff(&change, &(Style){0}, &diff);
    EXPECT_TEXT(patched(before, buffer_finish(&diff, &arena), &arena), after);
    arena_free(&arena);
  }
}

int main(void) {
  RUN(a_preview_changes_neither_the_file_nor_the_project);
  RUN(the_project_sees_what_was_written);
  RUN(unsaved_text_is_fixed_but_not_written);
  RUN(a_file_that_changed_meanwhile_is_left_alone);
  RUN(a_cancelled_fix_writes_nothing);
  RUN(a_diff_leads_from_any_text_to_any_other);
  return finish_tests();
}
