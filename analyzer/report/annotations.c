// The formats that a CI service reads from a job: GitHub's workflow commands and GitLab's Code
// Quality report. Both know only the lines of the committed file, and paths from the repository.

#include <string.h>

#include "report/json.h"
#include "report/terminal.h"

static const char *const GITHUB_LEVELS[] = {[PICKLEPROOF_NOTE] = "notice",
                                            [PICKLEPROOF_WARNING] = "warning",
                                            [PICKLEPROOF_ERROR] = "error"};
static const char *const GITLAB_LEVELS[] = {
    [PICKLEPROOF_NOTE] = "info", [PICKLEPROOF_WARNING] = "major", [PICKLEPROOF_ERROR] = "critical"};

// `reserved` lists the characters that have a meaning at this place of a command.
static void add_escaped(Buffer *out, const char *text, const char *reserved) {
  while (*text) {
    if (strchr(reserved, *text)) {
      buffer_printf(out, "%%%02X", (unsigned)*text++);
      continue;
    }
    Glyph glyph = next_glyph(&text);
    buffer_add(out, glyph.text);
  }
}

static void add_property(Buffer *out, const char *text) { add_escaped(out, text, "%\r\n:,"); }
static void add_data(Buffer *out, const char *text) { add_escaped(out, text, "%"); }

// The log shows only the message of a command, so that repeats the place.
static void add_command_message(Buffer *out, Buffer *place, const char *message) {
  buffer_add(out, "::");
  add_data(out, buffer_text(place));
  buffer_add(out, ": ");
  add_data(out, message);
  buffer_free(place);
}

static const char *message_of(const Results *results, const PickleproofFinding *finding,
                              Arena *arena) {
  const PickleproofLocation *setting = deciding_setting(finding);
  if (!setting) return finding->message;
  return arena_printf(arena, "%s; set at %s:%u", finding->message,
                      results_repository_path(results, setting->path, arena), setting->line);
}

static void add_finding_command(const Results *results, const PickleproofFinding *finding,
                                Buffer *out, Arena *arena) {
  const PickleproofLocation *at = finding->location;
  const char *path = results_repository_path(results, at->path, arena);
  buffer_printf(out, "::%s file=", GITHUB_LEVELS[finding->level]);
  add_property(out, path);
  buffer_printf(out, ",line=%u,endLine=%u", at->file_line, at->file_end_line);
  if (at->file_line == at->file_end_line)
    buffer_printf(out, ",col=%u,endColumn=%u", at->file_column, at->file_end_column);
  buffer_add(out, ",title=");
  add_property(out, arena_printf(arena, "pickleproof (%s)", finding->rule->name));
  Buffer place = {0};
  add_place(&place, path, at->cell, at->line, at->column);
  add_command_message(out, &place, message_of(results, finding, arena));
  const char *details[] = {finding->raises, finding->help};
  for (size_t i = 0; i < COUNT_OF(details); i++) {
    if (!details[i]) continue;
    buffer_add(out, "%0A");
    add_data(out, details[i]);
  }
  buffer_add_char(out, '\n');
}

// GitHub keeps only the first ten annotations of each level in a step, and fifty in a job.
void render_github(const Results *results, const Style *style, Rendering *out) {
  (void)style;
  Arena arena = {0};
  FindingList findings = results_worst_first(results, &arena);
  array_each (finding, &findings) add_finding_command(results, *finding, &out->text, &arena);
  arena_free(&arena);
}

void render_gitlab(const Results *results, const Style *style, Rendering *out) {
  (void)style;
  Arena arena = {0};
  cJSON *list = cJSON_CreateArray();
  FindingList findings = results_worst_first(results, &arena);
  array_each (each, &findings) {
    const PickleproofFinding *finding = *each;
    const PickleproofLocation *at = finding->location;
    cJSON *entry = json_append_object(list);
    json_add_text(entry, "description",
                  message_with_cell(at, message_of(results, finding, &arena), &arena));
    json_add_text(entry, "check_name", finding->rule->name);
    json_add_text(entry, "fingerprint", finding->fingerprint);
    json_add_text(entry, "severity", GITLAB_LEVELS[finding->level]);
    cJSON *location = cJSON_AddObjectToObject(entry, "location");
    json_add_text(location, "path", results_repository_path(results, at->path, &arena));
    cJSON *lines = cJSON_AddObjectToObject(location, "lines");
    json_add_number(lines, "begin", at->file_line);
    json_add_number(lines, "end", at->file_end_line);
  }
  json_emit(list, &out->text);
  arena_free(&arena);
}
