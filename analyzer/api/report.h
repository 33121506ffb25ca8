// What a report holds. Private to this folder.

#pragma once

#include "api/project.h"
#include "triage/triage.h"

// Everything here lives in the arena.
struct PickleproofReport {
  PickleproofSummary summary;
  Array(PickleproofFinding) findings;
  Array(PickleproofProblem) problems;
  Array(PickleproofChange) changes;
  Array(PickleproofRegion) regions;
  Strings files, unread_packages;
  const char *directory;
  // For writing a baseline.
  const char *root;
  Identities recordable;
  Coverage coverage;
  Arena arena;
};

// A report of the files and of the folders that could not be listed, without findings.
PickleproofReport *report_new(const PickleproofProject *project, const Selection *selection);

// Copies in what the check found. The triage must have been done in the report's arena.
void report_fill(PickleproofReport *report, const PickleproofProject *project,
                 const CheckResult *result, const Triage *triage, const Fixes *fixes);

// Records what the named files are judged by, and appends the pin files that could not be read.
void report_add_regions(PickleproofReport *report, const Engine *engine, const Modules *named,
                        Arena *arena, Problems *problems);

typedef struct {
  PickleproofReport *report;
  Fixes fixes; // of the report's findings, or NULL for those that have none
  Arena arena; // of the fixes
} Checked;

// pickleproof_project_check, which also gives the fixes as they point into the Units.
PickleproofStatus check_paths(PickleproofProject *project, const char *const *paths,
                              size_t path_count, Checked *checked, char **error);
