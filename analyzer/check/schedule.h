// Decides which roots to run, runs them in parallel, and keeps their results for later runs.

#pragma once

#include "check/checker.h"
#include "check/inspection.h"

typedef struct {
  Project *project;
  const RuleSet *rules;
  CheckOptions options;
  PatternIndex index;
  Worker *workers; // by thread; each is filled in when its thread first needs it

  IdMap results; // on the heap: each root that has run, to its RootResult
  uint32_t layout_revision;
} Scheduler;

// `results` gets, in a fixed order, all that bear on the named files. False if cancelled.
bool schedule_roots(Scheduler *scheduler, const CheckRequest *request, Arena *arena,
                    RootResults *results);
Worker *worker_for(Scheduler *scheduler, unsigned thread);
void scheduler_free(Scheduler *scheduler);
