// The steps of triage. A finding gets its fingerprint before anything can hide it, so that adding
// a comment or a setting never changes the fingerprint of another.

#include "triage/triage.h"

static Coverage coverage_of(const TriageRequest *request, const CheckResult *result, Arena *arena) {
  Coverage coverage = {0};
  array_each (path, request->paths) array_push(arena, &coverage.paths, arena_text(arena, *path));
  array_each (module, request->named) {
    const char *path = arena_text(arena, (*module)->path);
    map_put(arena, &coverage.files, name_of(path), path);
  }
  array_each (problem, &result->problems) {
    const char *path = map_get(&coverage.files, name_of(problem->path));
    if (path) map_put(arena, &coverage.files, name_of(path), NULL);
  }
  array_each (name, request->rule_names) {
    const char *rule = arena_text(arena, *name);
    if (settings_enable_rule(request->settings, rule, NULL))
      map_put(arena, &coverage.rules, name_of(rule), rule);
  }
  return coverage;
}

static Level level_for(const Finding *finding, const Settings *settings) {
  bool matters = !finding->breaks || finding->breaks & settings->operations;
  return matters ? finding->level : LEVEL_NOTE;
}

// The findings that are neither off nor silenced. They run parallel to `triage.recordable`.
typedef struct {
  const TriageRequest *request;
  Arena *arena;
  Suppressions suppressions;
  Fingerprinter fingerprinter;
  Array(ShownFinding) wanted;
  Triage triage;
} Sieve;

static void sift(Sieve *sieve, const Finding *finding) {
  const Settings *settings = sieve->request->settings;
  Level level = level_for(finding, settings);
  Identity identity = identity_of(finding, level, sieve->arena);
  const char *fingerprint = next_fingerprint(&sieve->fingerprinter, &identity);
  bool is_silenced = suppressions_silence(&sieve->suppressions, finding);
  if (!settings_enable_rule(settings, finding->rule->name, identity.path)) return;
  sieve->triage.suppressed += is_silenced;
  if (is_silenced) return;
  array_push(sieve->arena, &sieve->wanted, (ShownFinding){finding, level, fingerprint});
  array_push(sieve->arena, &sieve->triage.recordable, identity);
}

static Findings unused_suppressions(Sieve *sieve) {
  const TriageRequest *request = sieve->request;
  Findings notes = {0};
  if (!settings_enable_rule(request->settings, UNUSED_SUPPRESSION.name, NULL)) return notes;
  array_each (module, request->named) {
    Place file = {*module, project_unit(request->project, *module)};
    bool is_complete = map_get(&sieve->triage.coverage.files, name_of((*module)->path)) != NULL;
    UnusedQuery query = {request->settings, request->rule_names, is_complete};
    suppressions_report_unused(&sieve->suppressions, file, &query, &notes);
  }
  return notes;
}

static void apply_baseline_and_level(Sieve *sieve) {
  Triage *triage = &sieve->triage;
  const Identities *baseline = sieve->request->baseline;
  Pairing pairing = baseline_pair(baseline, &triage->recordable, sieve->arena);
  for (uint32_t i = 0; i < sieve->wanted.count; i++) {
    ShownFinding shown = sieve->wanted.items[i];
    // A finding that has grown worse since it was accepted is news.
    if (pairing.entry_of[i] && shown.level <= pairing.entry_of[i]->level) {
      triage->baselined++;
    } else if (shown.level < sieve->request->settings->min_level) {
      triage->below_min_level++;
    } else {
      suppression_edit(&sieve->suppressions, shown.finding, &shown.suppression);
      array_push(sieve->arena, &triage->shown, shown);
    }
  }
  for (uint32_t i = 0; i < baseline->count; i++)
    if (!pairing.is_taken[i] && coverage_includes(&triage->coverage, &baseline->items[i]))
      triage->stale_baseline_entries++;
}

Triage triage_findings(const TriageRequest *request, const CheckResult *result, Arena *arena) {
  Sieve sieve = {request, arena, {arena}, {request->root, arena}};
  sieve.triage.coverage = coverage_of(request, result, arena);
  array_each (finding, &result->findings) sift(&sieve, finding);
  Findings notes = unused_suppressions(&sieve);
  array_each (note, &notes) sift(&sieve, note);
  apply_baseline_and_level(&sieve);
  return sieve.triage;
}
