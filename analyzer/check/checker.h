// The Checker runs the analysis: it picks the roots, evaluates them in parallel and merges what
// they find. It remembers each root's result, and a later run repeats only those whose files
// changed.

#pragma once

#include "check/finding.h"

typedef struct {
  Strings model_classes; // dotted names of further base classes that make a model
  unsigned threads;      // at least 1
  bool eager;            // parse and evaluate everything, to test the shortcuts against
} CheckOptions;

// Called between roots, from any thread but never from two at once. False cancels the run.
typedef bool CheckProgress(void *context, size_t done, size_t total);

typedef struct {
  // The result has at least the findings whose trace runs through one of these.
  Modules named;
  // All files of the project, sorted by path, the named ones included. Code in the others may build
  // or copy what the named files define, and so decides the level.
  Modules all;
  CheckProgress *progress; // or NULL
  void *progress_context;
} CheckRequest;

typedef struct {
  Findings findings; // merged; sorted by path, offset and rule
  Problems problems; // of the named files, with each place where a limit cut the analysis short
  size_t roots_cut_short;
  Strings
      unread_packages; // that the named files' models depend on, and that were not found; sorted
} CheckResult;

typedef struct Checker Checker;

// The project, the rules and the options' strings must outlive the Checker. A rule that names an
// unknown `check` gives NULL, with "FILE:LINE: reason" in `error`.
Checker *checker_new(Project *project, const RuleSet *rules, const CheckOptions *options,
                     Buffer *error);
void checker_delete(Checker *checker);

// The result lives in `arena`, and points into Units: it is valid until the project changes.
// False if the run was cancelled.
bool checker_run(Checker *checker, const CheckRequest *request, Arena *arena, CheckResult *result);
