// Any bytes as a Python file with suppression comments. A finding is put on each line in turn.

#include "triage/suppression.h"
#include "fuzz.h"

static const Rule RULE = {.name = "a-rule"};
static const Module MODULE = {.path = "/project/fuzzed.py"};

static void require_within(Span span, const Source *source) {
  if (span.start > span.end || span.end > source->length) abort();
}

static void try_each_line(Suppressions *suppressions, const Unit *unit) {
  const Source *source = unit->source;
  for (uint32_t offset = 0; offset < source->length;) {
    Span line = source_line_at(source, offset);
    Finding finding = {.rule = &RULE, .anchor = {&MODULE, unit, line}};
    SourceEdit edit = {0};
    if (!suppressions_silence(suppressions, &finding) &&
        (edit = suppression_edit(suppressions, &finding.anchor, finding.rule)).text)
      require_within(edit.span, source);
    offset = line.end + 1;
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  Unit *unit = unit_new(source_from_bytes(MODULE.path, (const char *)data, size));
  Suppressions suppressions = {&arena};
  try_each_line(&suppressions, unit);

  Settings *settings = settings_new("/project");
  Strings names = {0};
  array_push(&arena, &names, RULE.name);
  array_push(&arena, &names, UNUSED_SUPPRESSION.name);
  Findings notes = {0};
  suppressions_report_unused(&suppressions, (Place){&MODULE, unit},
                             &(UnusedQuery){settings, &names, true}, &notes);
  array_each (note, &notes) require_within(note->anchor.span, unit->source);
  settings_delete(settings);
  unit_delete(unit);
  arena_free(&arena);
  return 0;
}
