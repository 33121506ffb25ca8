// The report for people. Notes come first, on one line each, so that errors, warnings and the count
// end up nearest the prompt. Findings of one rule in one class of one file are shown as one.

#include <stdio.h>
#include <string.h>

#include "base/map.h"
#include "report/excerpt.h"

enum {
  MAX_STEPS = 8,  // of a longer trace the middle is left out
  LAST_STEPS = 3, // are always shown
};

static const struct {
  const char *operation, *meaning;
} MEANINGS[] = {
    {"deepcopy", "`copy.deepcopy` (and so EMA, SWA and quantization)"},
    {"pickle", "pickling, as in `torch.save` of the whole object"},
    {"send", "sending it to a spawned process or `DataLoader` worker"},
    {"load", "`torch.load` with `weights_only`"},
    {"alias", "copies and snapshots, which silently share the original's weights"},
    {"move", "`forward` after `.to(device)`"},
};

// The first finding is shown in full, and the others are listed below it.
typedef Array(FindingList *) Groups;

static const char *meaning_of(const char *operation) {
  for (size_t i = 0; i < COUNT_OF(MEANINGS); i++)
    if (strcmp(MEANINGS[i].operation, operation) == 0) return MEANINGS[i].meaning;
  return operation;
}

// Findings fold only if all that is said below the excerpt holds for each of them.
static Name fold_key(const PickleproofFinding *finding, Arena *arena) {
  Buffer key = {0};
  buffer_printf(&key, "%s\n%d\n%s\n%s\n%s", finding->rule->name, finding->level,
                finding->class_name, finding->location->path, finding->help ? finding->help : "");
  for (size_t i = 0; i < finding->break_count; i++) buffer_printf(&key, "\n%s", finding->breaks[i]);
  return name_of(buffer_finish(&key, arena));
}

static Groups fold(const FindingList *findings, Arena *arena) {
  Groups groups = {0};
  Map by_key = {0};
  array_each (each, findings) {
    const PickleproofFinding *finding = *each;
    if (finding->level == PICKLEPROOF_NOTE) continue;
    Name key = finding->class_name ? fold_key(finding, arena) : (Name){0};
    FindingList *group = key.data ? map_get(&by_key, key) : NULL;
    if (!group) {
      group = arena_new(arena, FindingList);
      array_push(arena, &groups, group);
      if (key.data) map_put(arena, &by_key, key, group);
    }
    array_push(arena, group, finding);
  }
  return groups;
}

static bool same_start(const PickleproofLocation *a, const PickleproofLocation *b) {
  return a->line == b->line && a->column == b->column && a->cell == b->cell &&
         strcmp(a->path, b->path) == 0;
}

static bool is_left_out(size_t step, size_t count) {
  return count > MAX_STEPS && step >= MAX_STEPS - LAST_STEPS && step < count - LAST_STEPS;
}

// The steps are numbered, because the excerpts are in the order of the files and not of the trace.
static Underlines underlines_of(const PickleproofFinding *finding, Arena *arena) {
  Underlines underlines = {0};
  bool is_on_trace = false;
  for (size_t i = 0; i < finding->step_count; i++)
    is_on_trace |= same_start(finding->trace[i]->location, finding->location);
  bool has_primary = !is_on_trace;
  if (has_primary)
    array_push(arena, &underlines, (Underline){finding->location, finding->label, true});
  for (size_t i = 0; i < finding->step_count; i++) {
    const PickleproofStep *step = finding->trace[i];
    bool is_primary = !has_primary && same_start(step->location, finding->location);
    if (!is_primary && is_left_out(i, finding->step_count)) continue;
    const char *label = step->message;
    if (finding->step_count > 1)
      label = arena_printf(arena, "%zu. %s", i + 1, label);
    else if (is_primary && finding->label)
      label = finding->label;
    array_push(arena, &underlines,
               (Underline){is_primary ? finding->location : step->location, label, is_primary});
    has_primary |= is_primary;
  }
  return underlines;
}

static unsigned gutter_for(const Underlines *underlines, const PickleproofFix *fix) {
  uint32_t last = 1;
  array_each (underline, underlines)
    if (underline->location->line > last) last = underline->location->line;
  for (size_t i = 0; fix && i < fix->edit_count; i++)
    if (fix->edits[i]->location->end_line > last) last = fix->edits[i]->location->end_line;
  return (unsigned)snprintf(NULL, 0, "%u", last);
}

// Starts a line "= title: ", and returns the column that it has reached.
static unsigned start_remark(const Canvas *canvas, Ink ink, const char *title) {
  paint(canvas->out, canvas->style, INK_FRAME, "%*s = ", (int)canvas->gutter, "");
  paint(canvas->out, canvas->style, ink, "%s:", title);
  buffer_add_char(canvas->out, ' ');
  return canvas->gutter + (unsigned)(strlen(" = : ") + strlen(title));
}

static void add_remark(const Canvas *canvas, Ink ink, const char *title, const char *text) {
  if (text) add_wrapped(canvas->out, canvas->style, start_remark(canvas, ink, title), text);
}

static void add_breaks(const Canvas *canvas, const PickleproofFinding *finding) {
  if (!finding->break_count) return;
  unsigned indent = start_remark(canvas, INK_STRONG, "breaks");
  for (size_t i = 0; i < finding->break_count; i++) {
    if (i) add_repeated(canvas->out, ' ', indent);
    add_wrapped(canvas->out, canvas->style, indent, meaning_of(finding->breaks[i]));
  }
}

static void add_repeats(const Canvas *canvas, const FindingList *group) {
  if (group->count == 1) return;
  unsigned indent = start_remark(canvas, INK_STRONG, "also");
  paint(canvas->out, canvas->style, INK_PLAIN, "%u more in `%s`", group->count - 1,
        group->items[0]->class_name);
  buffer_add_char(canvas->out, '\n');
  for (uint32_t i = 1; i < group->count; i++) {
    const PickleproofFinding *repeat = group->items[i];
    add_repeated(canvas->out, ' ', indent);
    add_location(canvas->out, repeat->location);
    if (repeat->attribute) paint(canvas->out, canvas->style, INK_CODE, " `%s`", repeat->attribute);
    buffer_add_char(canvas->out, '\n');
  }
}

static void add_group(const FindingList *group, const Style *style, Buffer *out, Arena *arena) {
  const PickleproofFinding *finding = group->items[0];
  Underlines underlines = underlines_of(finding, arena);
  Canvas canvas = {out, style, level_ink(finding->level), gutter_for(&underlines, finding->fix)};
  paint(out, style, canvas.ink, "%s[%s]", pickleproof_level_name(finding->level),
        finding->rule->name);
  paint(out, style, INK_STRONG, ": %s", finding->message);
  buffer_add_char(out, '\n');
  draw_excerpts(&canvas, &underlines, arena);
  if (finding->step_count > MAX_STEPS) {
    const char *format_hint = "steps; `--output-format json` lists those left out here";
    add_remark(&canvas, INK_STRONG, "trace",
               arena_printf(arena, "%zu %s", finding->step_count, format_hint));
  }
  add_breaks(&canvas, finding);
  add_remark(&canvas, INK_STRONG, "raises", finding->raises);
  add_remark(&canvas, INK_STRONG, "remark", finding->remark);
  add_repeats(&canvas, group);
  add_remark(&canvas, INK_GOOD, "help", finding->help);
  if (finding->fix) {
    add_remark(&canvas, INK_GOOD, finding->fix->is_safe ? "fix" : "unsafe fix",
               finding->fix->title);
    draw_fix(&canvas, finding->fix, finding->location);
  }
  buffer_add_char(out, '\n');
}

// Tests build odd models on purpose, so their notes are only counted.
static void add_notes(const Results *results, const Style *style, Buffer *out) {
  size_t from_tests = 0;
  array_each (finding, &results->findings) {
    if ((*finding)->level != PICKLEPROOF_NOTE) continue;
    if ((*finding)->is_from_tests)
      from_tests++;
    else
      render_one_line(*finding, style, out);
  }
  if (from_tests) {
    paint(out, style, INK_FAINT,
          "%zu note%s only from test code; `--output-format concise` lists %s.", from_tests,
          from_tests == 1 ? " comes" : "s come", from_tests == 1 ? "it" : "them");
    buffer_add_char(out, '\n');
  }
  if (results->summary.notes) buffer_add_char(out, '\n');
}

void render_text(const Results *results, const Style *style, Rendering *out) {
  Arena arena = {0};
  add_notes(results, style, &out->text);
  Groups groups = fold(&results->findings, &arena);
  array_each (group, &groups) add_group(*group, style, &out->text, &arena);
  render_summary(results, style, &out->text);
  if (groups.count && !style->quiet) {
    paint(&out->text, style, INK_FAINT,
          "For the cause and the cures, run `pickleproof explain %s`.",
          array_last(&groups)->items[0]->rule->name);
    buffer_add_char(&out->text, '\n');
  }
  arena_free(&arena);
}
