// Runs roots in parallel, and keeps their results for later runs. plan/ decides which roots.

#pragma once

#include "check/checker.h"
#include "check/inspection.h"
#include "check/plan/imports.h"

typedef struct {
  Project *project;
  const RuleSet *rules;
  CheckOptions options;
  PatternIndex index;
  Worker *workers; // by thread; each is filled in when its thread first needs it

  ImportGraph graph;
  IdMap results; // on the heap: each root that has run, to its RootResult
  uint32_t layout_revision;
} Scheduler;

// Drops the results that rest on a file which has changed.
void forget_outdated_results(Scheduler *scheduler, bool has_other_names);
// Gives the result of each root, and runs those that have none yet. False if cancelled.
bool results_of(Scheduler *scheduler, const CheckRequest *request, const Roots *roots, Arena *arena,
                RootResults *results);
Worker *worker_for(Scheduler *scheduler, unsigned thread);
void scheduler_free(Scheduler *scheduler);
