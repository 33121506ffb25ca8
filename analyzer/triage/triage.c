// The steps of triage. A finding gets its fingerprint before anything can hide it, so that adding
// a comment or a setting never changes the fingerprint of another.

#include "triage/triage.h"

#include "base/path.h"

static const Settings *settings_of(const TriageRequest *request, const Module *module) {
  return project_region(request->project, module)->settings;
}

static const Map *rules_left_on(const TriageRequest *request, const Settings *settings,
                                Arena *arena) {
  Map *rules = arena_new(arena, Map);
  array_each (name, request->rule_names) {
    const char *rule = arena_text(arena, *name);
    if (settings_enable_rule(settings, rule, NULL)) map_put(arena, rules, name_of(rule), rule);
  }
  return rules;
}

static Coverage coverage_of(const TriageRequest *request, const CheckResult *result, Arena *arena) {
  Coverage coverage = {0};
  IdMap rules_of = {0};
  array_each (path, request->paths) array_push(arena, &coverage.paths, arena_text(arena, *path));
  array_each (module, request->named) {
    const Settings *settings = settings_of(request, *module);
    const Map *rules = id_map_get(&rules_of, id_of(settings));
    if (!rules)
      id_map_put(arena, &rules_of, id_of(settings),
                 rules = rules_left_on(request, settings, arena));
    map_put(arena, &coverage.files, name_of(arena_text(arena, (*module)->path)), rules);
  }
  array_each (problem, &result->problems) {
    if (map_get(&coverage.files, name_of(problem->path)))
      map_put(arena, &coverage.files, name_of(arena_text(arena, problem->path)), NULL);
  }
  return coverage;
}

// A user's rule holds for the files whose settings load it.
static bool is_on(const Settings *settings, const Rule *rule, const char *path) {
  bool is_loaded = !rule->path;
  array_each (folder, &settings->queries) is_loaded = is_loaded || path_below(*folder, rule->path);
  return is_loaded && settings_enable_rule(settings, rule->name, path);
}

static Level level_for(const Finding *finding, const Settings *settings) {
  bool matters = !finding->breaks || finding->breaks & settings->operations;
  return matters ? finding->level : LEVEL_NOTE;
}

// The findings that are neither off nor silenced, with their identities. One that does not concern
// the named files has no `finding`, and is there to take its entry of a baseline.
typedef struct {
  const TriageRequest *request;
  Arena *arena;
  IdMap named;
  Suppressions suppressions;
  Fingerprinter fingerprinter;
  Array(ShownFinding) wanted;
  Identities identities;
  Triage triage;
} Sieve;

static bool is_named(const Sieve *sieve, const Place *place) {
  return place->module && id_map_get(&sieve->named, id_of(place->module));
}

static bool runs_through_named(const Sieve *sieve, const Finding *route) {
  array_each (step, &route->trace)
    if (is_named(sieve, &step->place)) return true;
  return is_named(sieve, &route->anchor) || is_named(sieve, &route->origin) ||
         is_named(sieve, &route->store) || is_named(sieve, &route->use);
}

// Takes the first route through a named file that is left. A comment on a use silences that route,
// and comments on all uses silence the finding: then this returns false.
static bool choose_route(Sieve *sieve, const Finding *finding, ShownFinding *shown) {
  bool has_use = false;
  for (uint32_t i = 0; i <= finding->routes.count; i++) {
    const Finding *route = i ? &finding->routes.items[i - 1] : finding;
    has_use |= route->use.module != NULL;
    if (suppressions_silence_at(&sieve->suppressions, &route->use, route->rule)) continue;
    if (route->use.module) array_push(sieve->arena, &shown->uses, (ShownUse){route->use});
    if (!shown->finding && runs_through_named(sieve, route)) shown->finding = route;
  }
  return !has_use || shown->uses.count;
}

static void sift(Sieve *sieve, const Finding *finding) {
  const Settings *settings = settings_of(sieve->request, finding->anchor.module);
  Identity identity = identity_of(finding, level_for(finding, settings), sieve->arena);
  ShownFinding shown = {.fingerprint = next_fingerprint(&sieve->fingerprinter, &identity),
                        .is_from_tests = finding->is_from_tests};
  bool is_silenced = suppressions_silence(&sieve->suppressions, finding);
  is_silenced |= !choose_route(sieve, finding, &shown);
  if (!is_on(settings, finding->rule, identity.path)) return;
  if (is_silenced) {
    sieve->triage.suppressed += shown.finding || runs_through_named(sieve, finding);
    return;
  }
  if (shown.finding) {
    shown.level = shown.finding->level < identity.level ? shown.finding->level : identity.level;
    array_push(sieve->arena, &sieve->triage.recordable, identity);
  }
  array_push(sieve->arena, &sieve->wanted, shown);
  array_push(sieve->arena, &sieve->identities, identity);
}

static Findings unused_suppressions(Sieve *sieve) {
  const TriageRequest *request = sieve->request;
  Findings notes = {0};
  array_each (module, request->named) {
    const Settings *settings = settings_of(request, *module);
    if (!settings_enable_rule(settings, UNUSED_SUPPRESSION.name, NULL)) continue;
    Place file = {*module, project_unit(request->project, *module)};
    bool is_complete = map_get(&sieve->triage.coverage.files, name_of((*module)->path)) != NULL;
    UnusedQuery query = {settings, request->rule_names, is_complete};
    suppressions_report_unused(&sieve->suppressions, file, &query, &notes);
  }
  return notes;
}

// A finding that has grown worse since it was accepted is news.
static void apply_baseline(Sieve *sieve, const Identities *baseline, bool *is_accepted) {
  Triage *triage = &sieve->triage;
  Pairing pairing = baseline_pair(baseline, &sieve->identities, sieve->arena);
  for (uint32_t i = 0; i < sieve->wanted.count; i++)
    is_accepted[i] |=
        pairing.entry_of[i] && sieve->wanted.items[i].level <= pairing.entry_of[i]->level;
  for (uint32_t i = 0; i < baseline->count; i++)
    if (!pairing.is_taken[i] && coverage_includes(&triage->coverage, &baseline->items[i]))
      triage->stale_baseline_entries++;
}

static void offer_suppressions(Suppressions *suppressions, ShownFinding *shown) {
  const Rule *rule = shown->finding->rule;
  shown->suppression = suppression_edit(suppressions, &shown->finding->anchor, rule);
  array_each (use, &shown->uses)
    use->suppression = suppression_edit(suppressions, &use->place, rule);
}

static void apply_baselines_and_level(Sieve *sieve) {
  Triage *triage = &sieve->triage;
  bool *is_accepted = arena_new_array(sieve->arena, bool, sieve->wanted.count + 1);
  array_each (baseline, sieve->request->baselines) apply_baseline(sieve, *baseline, is_accepted);
  for (uint32_t i = 0; i < sieve->wanted.count; i++) {
    ShownFinding shown = sieve->wanted.items[i];
    if (!shown.finding) continue;
    const Settings *settings = settings_of(sieve->request, shown.finding->anchor.module);
    if (is_accepted[i]) {
      triage->baselined++;
    } else if (shown.level < settings->min_level) {
      triage->below_min_level++;
    } else {
      offer_suppressions(&sieve->suppressions, &shown);
      array_push(sieve->arena, &triage->shown, shown);
      triage->fails |= shown.level >= settings->fail_on;
    }
  }
}

Triage triage_findings(const TriageRequest *request, const CheckResult *result, Arena *arena) {
  Sieve sieve = {request, arena, .suppressions = {arena}, .fingerprinter = {request->root, arena}};
  array_each (module, request->named) id_map_put(arena, &sieve.named, id_of(*module), *module);
  sieve.triage.coverage = coverage_of(request, result, arena);
  array_each (finding, &result->findings) sift(&sieve, finding);
  Findings notes = unused_suppressions(&sieve);
  array_each (note, &notes) sift(&sieve, note);
  apply_baselines_and_level(&sieve);
  return sieve.triage;
}
