// Triage decides which of the checker's findings a user sees, and at what level. In order: rules
// that are off, comments, `operations`, the baseline, the named files, `min-level`. Each finding is
// judged by the settings of the file that it stands in.

#pragma once

#include "check/checker.h"
#include "triage/baseline.h"
#include "triage/suppression.h"

typedef struct {
  const Strings *rule_names; // all that exist
  const Baselines *baselines;
  const char *root; // see find_project_root
  Project *project;
  const Strings *paths; // as they were named
  const Modules *named; // the files that they stand for
} TriageRequest;

typedef struct {
  Place place;
  SourceEdit suppression;
} ShownUse;

typedef struct {
  const Finding *finding; // by the route that concerns the named files
  Array(ShownUse) uses;   // all that no comment silences
  bool is_from_tests;
  Level level; // in place of the finding's own
  const char *fingerprint;
  SourceEdit suppression; // in the anchor's file; `text` is NULL if there is none
} ShownFinding;

typedef struct {
  Array(ShownFinding) shown;
  bool fails; // one of them is at or above its file's `fail-on`
  size_t suppressed, baselined, below_min_level, stale_baseline_entries;
  // What a new baseline is made from. These two point only into the arena.
  Identities recordable;
  Coverage coverage;
} Triage;

// `shown` points into `result`.
Triage triage_findings(const TriageRequest *request, const CheckResult *result, Arena *arena);
