// Any bytes as the one file of a project, through the whole analysis and all its fixes.

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/buffer.h"
#include "fuzz.h"
#include "pickleproof.h"

static const char *const FILE_NAME = "fuzzed.py";

static void require(bool holds) {
  if (!holds) abort();
}

static void try_location(const PickleproofLocation *at) {
  require(at->line >= 1 && at->column >= 1 && at->end_line >= at->line);
  require(at->end_line > at->line || at->end_column >= at->column);
  require(strcmp(at->relative_path, FILE_NAME) == 0 && at->lines);
}

static void try_finding(const PickleproofFinding *finding) {
  require(finding->rule && finding->message[0] && finding->fingerprint[0]);
  try_location(finding->location);
  for (size_t i = 0; i < finding->step_count; i++) try_location(finding->trace[i]->location);
  for (size_t i = 0; finding->fix && i < finding->fix->edit_count; i++)
    try_location(finding->fix->edits[i]->location);
}

// It stays empty, so that no import finds anything but the file itself.
static char folder[] = "/tmp/pickleproof-fuzz-XXXXXX";

static void remove_folder(void) { rmdir(folder); }

// One project serves all inputs, as in an editor: loading the rules costs more than most checks.
static PickleproofProject *the_project(void) {
  static PickleproofProject *project;
  if (project) return project;
  require(mkdtemp(folder) && atexit(remove_folder) == 0);
  PickleproofOptions *options = pickleproof_options_new();
  require(!pickleproof_options_set(options, "threads", "1", NULL));
  require(!pickleproof_options_set(options, "isolated", "true", NULL));
  require(!pickleproof_options_set(options, "unsafe-fixes", "true", NULL));
  require(!pickleproof_options_set(options, "torch-version", "2.14", NULL));
  require(!pickleproof_project_open(folder, options, &project, NULL));
  pickleproof_options_delete(options);
  return project;
}

static void check_and_fix(PickleproofProject *project) {
  PickleproofReport *report = NULL;
  require(!pickleproof_project_check(project, &FILE_NAME, 1, &report, NULL));
  PickleproofSummary summary = *pickleproof_report_summary(report);
  require(summary.files + summary.problems > 0);
  for (size_t i = 0; i < summary.findings; i++) try_finding(pickleproof_report_finding(report, i));
  pickleproof_report_delete(report);
  if (summary.safe_fixes + summary.unsafe_fixes == 0) return;
  require(!pickleproof_project_fix(project, &FILE_NAME, 1, PICKLEPROOF_FIX_PREVIEW, &report, NULL));
  pickleproof_report_delete(report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Buffer text = {0};
  if (size) buffer_append(&text, (const char *)data, size);

  PickleproofProject *project = the_project();
  pickleproof_project_set_text(project, FILE_NAME, buffer_text(&text), text.length);
  check_and_fix(project);
  buffer_free(&text);
  return 0;
}

// Random bytes mostly make syntax errors, which the evaluator never sees. So most mutations move a
// whole word or statement, from the same input or from another.

typedef struct {
  const uint8_t *bytes;
  size_t size;
} Text;

typedef bool Belongs(uint8_t byte);

static bool is_in_word(uint8_t byte) { return isalnum(byte) || byte == '_'; }
static bool is_in_path(uint8_t byte) { return is_in_word(byte) || byte == '.'; }
static bool is_in_value(uint8_t byte) { return byte != '\n' && byte != '='; }
static bool is_in_line(uint8_t byte) { return byte != '\n'; }

// A run of bytes that belong together, without its indentation.
static Text pick(Text text, Belongs *belongs, unsigned *seed) {
  size_t start = (size_t)rand_r(seed) % text.size;
  while (start < text.size && !belongs(text.bytes[start])) start++;
  size_t end = start;
  while (start > 0 && belongs(text.bytes[start - 1])) start--;
  while (end < text.size && belongs(text.bytes[end])) end++;
  while (start < end && text.bytes[start] == ' ') start++;
  return (Text){text.bytes + start, end - start};
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *host, size_t host_size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *out, size_t capacity, unsigned seed) {
  static Belongs *const KINDS[] = {is_in_word, is_in_path, is_in_value, is_in_line};
  if (!host_size || !donor_size) return 0;
  Belongs *kind = KINDS[(size_t)rand_r(&seed) % (sizeof KINDS / sizeof *KINDS)];
  Text old = pick((Text){host, host_size}, kind, &seed);
  Text new = pick((Text){donor, donor_size}, kind, &seed);
  bool keeps_old = kind == is_in_line && rand_r(&seed) % 2;
  const uint8_t *rest = keeps_old ? old.bytes : old.bytes + old.size;

  Buffer mixed = {0};
  buffer_append(&mixed, host, (size_t)(old.bytes - host));
  buffer_append(&mixed, new.bytes, new.size);
  if (keeps_old) buffer_add(&mixed, "; ");
  buffer_append(&mixed, rest, (size_t)(host + host_size - rest));
  size_t size = mixed.length < capacity ? mixed.length : capacity;
  memcpy(out, buffer_text(&mixed), size);
  buffer_free(&mixed);
  return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
  if (!size || rand_r(&seed) % 4 == 0) return LLVMFuzzerMutate(data, size, capacity);
  return LLVMFuzzerCustomCrossOver(data, size, data, size, data, capacity, seed);
}
