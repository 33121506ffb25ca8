// What a report holds. Private to this folder.

#pragma once

#include "api/project.h"
#include "triage/triage.h"

// Everything here lives in the arena.
struct PickleproofReport {
  PickleproofSummary summary;
  Array(PickleproofFinding) findings;
  Array(PickleproofProblem) problems;
  Strings files;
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
                 const CheckResult *result, const Triage *triage);
