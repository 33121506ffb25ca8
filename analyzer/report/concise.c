// The reports that give one line to each thing: findings, problems, and the closing count.

#include <string.h>

#include "report/terminal.h"

void render_one_line(const PickleproofFinding *finding, const Style *style, Buffer *out) {
  use_ink(out, style, INK_STRONG);
  add_location(out, finding->location);
  use_ink(out, style, INK_PLAIN);
  buffer_add(out, ": ");
  paint(out, style, level_ink(finding->level), "%s[%s]", pickleproof_level_name(finding->level),
        finding->rule->name);
  paint(out, style, INK_PLAIN, " %s", finding->message);
  const PickleproofLocation *setting = deciding_setting(finding);
  if (setting) {
    buffer_add(out, "; set at ");
    add_place(out, setting->relative_path, 0, setting->line, 0);
  }
  buffer_add_char(out, '\n');
}

void render_concise(const Results *results, const Style *style, Rendering *out) {
  array_each (finding, &results->findings) render_one_line(*finding, style, &out->text);
  render_summary(results, style, &out->text);
}

void render_problems(const Results *results, const Style *style, Buffer *out) {
  array_each (each, &results->problems) {
    const PickleproofProblem *problem = *each;
    add_place(out, problem->relative_path, problem->cell, problem->line, 0);
    buffer_add(out, ": ");
    paint(out, style, INK_WARNING, "problem:");
    paint(out, style, INK_PLAIN, " %s", problem->message);
    buffer_add_char(out, '\n');
  }
  array_each (change, &results->changes) {
    if (!(*change)->refusal) continue;
    add_place(out, (*change)->relative_path, 0, 0, 0);
    buffer_add(out, ": ");
    paint(out, style, INK_WARNING, "not fixed:");
    paint(out, style, INK_PLAIN, " %s", (*change)->refusal);
    buffer_add_char(out, '\n');
  }
}

typedef struct {
  size_t count;
  const char *words;
  Ink ink;
} Tally;

// "1 error, 2 warnings and 3 notes", without the zeros. Only nouns take a plural.
static void add_tallies(const Tally *tallies, size_t count, bool are_nouns, const Style *style,
                        Buffer *out) {
  size_t left = 0;
  for (size_t i = 0; i < count; i++) left += tallies[i].count > 0;
  for (const Tally *tally = tallies; left; tally++) {
    if (!tally->count) continue;
    paint(out, style, tally->ink, "%zu %s%s", tally->count, tally->words,
          are_nouns ? plural(tally->count) : "");
    if (--left) buffer_add(out, left == 1 ? " and " : ", ");
  }
}

// "; 3 of them for 2.3 (from old/requirements.txt)"
static void add_other_versions(const Results *results, const Style *style, Buffer *out) {
  enum { MAX_NAMED = 2 };
  size_t named = 0;
  size_t others = 0;
  array_each (each, &results->regions) {
    const PickleproofRegion *region = *each;
    if (strcmp(region->torch_version, results->torch_version) == 0) continue;
    if (named++ >= MAX_NAMED)
      others += region->files;
    else
      paint(out, style, INK_PLAIN, "%s %zu%s for %s (%s)", named == 1 ? ";" : ",", region->files,
            named == 1 ? " of them" : "", region->torch_version, region->torch_source);
  }
  if (others) buffer_printf(out, ", %zu for other versions", others);
}

static void add_found(const Results *results, const Style *style, Buffer *out) {
  const PickleproofSummary *summary = &results->summary;
  const Tally levels[] = {{summary->errors, "error", INK_ERROR},
                          {summary->warnings, "warning", INK_WARNING},
                          {summary->notes, "note", INK_NOTE}};
  if (summary->findings)
    buffer_add(out, "Found ");
  else
    paint(out, style, summary->files ? INK_GOOD : INK_WARNING, "No findings");
  add_tallies(levels, COUNT_OF(levels), true, style, out);
  paint(out, style, INK_PLAIN, " in %zu file%s, for PyTorch %s (%s)", summary->files,
        plural(summary->files), results->torch_version, results->torch_source);
  add_other_versions(results, style, out);
  buffer_add(out, ".\n");
}

// "a, b and c", or "a, b, c, d, e and 4 more"
static void add_names(const Strings *names, const Style *style, Buffer *out) {
  enum { MAX_NAMED = 5 };
  for (uint32_t i = 0; i < names->count; i++) {
    bool is_last = i + 1 == names->count;
    if (i) buffer_add(out, is_last || i == MAX_NAMED ? " and " : ", ");
    if (i == MAX_NAMED && !is_last) {
      buffer_printf(out, "%u more", names->count - i);
      return;
    }
    paint(out, style, INK_PLAIN, "`%s`", names->items[i]);
  }
}

// So that "No findings" is not taken for an examination of what was never read.
static void add_packages(const Results *results, const Style *style, Buffer *out) {
  Strings environments = {0};
  bool follows = false;
  array_each (region, &results->regions) {
    const char *environment = (*region)->follows_packages ? (*region)->environment : NULL;
    follows |= (*region)->follows_packages;
    if (environment && !strings_contain(&environments, environment))
      array_push(NULL, &environments, environment);
  }
  if (environments.count) {
    buffer_add(out, "Installed packages were read from ");
    add_names(&environments, style, out);
    buffer_add(out, ".\n");
  }
  if (results->unread_packages.count) {
    const char *reason = follows ? "as no environment was found; `--python` names one"
                                 : "as `follow-packages` is off";
    buffer_add(out, "Not examined: ");
    add_names(&results->unread_packages, style, out);
    paint(out, style, INK_PLAIN, ", %s.", environments.count ? "not installed there" : reason);
    buffer_add_char(out, '\n');
  }
  array_free(&environments);
}

static void add_hidden(const PickleproofSummary *summary, const Style *style, Buffer *out) {
  const Tally hidden[] = {{summary->suppressed, "silenced by comments", INK_PLAIN},
                          {summary->baselined, "in the baseline", INK_PLAIN},
                          {summary->below_min_level, "below `min-level`", INK_PLAIN}};
  if (!summary->suppressed && !summary->baselined && !summary->below_min_level) return;
  buffer_add(out, "Not shown: ");
  add_tallies(hidden, COUNT_OF(hidden), false, style, out);
  buffer_add(out, ".\n");
}

static void add_fixed(const PickleproofSummary *summary, const char *verb, Buffer *out) {
  if (!summary->fixed) return;
  buffer_printf(out, "%s %zu finding%s in %zu file%s.\n", verb, summary->fixed,
                plural(summary->fixed), summary->fixed_files, plural(summary->fixed_files));
}

static void add_fixable(const PickleproofSummary *summary, const Style *style, Buffer *out) {
  const Tally fixable[] = {{summary->safe_fixes, "with `--fix`", INK_PLAIN},
                           {summary->unsafe_fixes, "with `--fix --unsafe-fixes`", INK_PLAIN}};
  if (!summary->safe_fixes && !summary->unsafe_fixes) return;
  buffer_add(out, "Fixable: ");
  add_tallies(fixable, COUNT_OF(fixable), false, style, out);
  buffer_add(out, ".\n");
}

void render_diff_summary(const Results *results, const Style *style, Buffer *out) {
  if (style->quiet) return;
  add_fixed(&results->summary, "Would fix", out);
  if (!results->summary.fixed) buffer_add(out, "Nothing would be changed.\n");
  size_t unsafe = results->summary.unsafe_fixes;
  if (unsafe) buffer_printf(out, "Not shown: %zu with `--unsafe-fixes`.\n", unsafe);
}

void render_summary(const Results *results, const Style *style, Buffer *out) {
  if (style->quiet) return;
  const PickleproofSummary *summary = &results->summary;
  add_fixed(summary, "Fixed", out);
  add_found(results, style, out);
  add_packages(results, style, out);
  add_hidden(summary, style, out);
  add_fixable(summary, style, out);
  size_t stale = summary->stale_baseline_entries;
  if (stale)
    buffer_printf(out, "%zu finding%s of the baseline %s gone; `--write-baseline` updates it.\n",
                  stale, plural(stale), stale == 1 ? "is" : "are");
  if (summary->problems)
    buffer_printf(out, "%zu problem%s kept some code from being checked.\n", summary->problems,
                  plural(summary->problems));
}
