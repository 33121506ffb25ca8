// A Setup is all that a project reads from disk apart from the code: the settings, the rules, the
// baselines and the versions. What it has read never changes; a project replaces it as a whole.

#pragma once

#include "api/options.h"
#include "triage/baseline.h"

typedef struct Setup {
  // Known after setup_read. Each file has its own Region; these hold for the run as a whole.
  Regions *regions;
  const Settings *settings;
  const Region *region;
  const char *root; // see find_project_root; may be NULL
  uint64_t digest;  // of these, and of the files that the settings name
  // The code is analysed once, so with those of all the settings that the checked files have.
  Strings queries, model_classes;
  bool reads_baselines;

  // Known after setup_complete.
  RuleSet *rule_set;
  Array(PickleproofRule) rules;
  Strings rule_names;
  Map values; // see options_in_effect

  Map baselines;          // Identities by path, read when they are first needed
  Strings baseline_paths; // all that were tried
  uint64_t inputs_digest; // of those and the queries
  struct Setup *replaced; // one whose records the caller may still hold, or NULL
  Arena arena;
} Setup;

// The cheap part, which is enough to tell whether anything has changed. NULL on failure.
Setup *setup_read(const char *directory, const PickleproofOptions *options, Buffer *error);
// Whether the Setup lacks queries or model classes of these settings.
bool setup_lacks(const Setup *setup, const Settings *settings);
// Adds them. Call it before setup_complete.
void setup_extend(Setup *setup, const Settings *settings);
// Compiles the rules and reads the run's baseline.
bool setup_complete(Setup *setup, const PickleproofOptions *options, Buffer *error);
// Appends the baselines that these settings and those above them name, unless they are there.
bool setup_add_baselines(Setup *setup, const Settings *settings, Arena *arena, Baselines *baselines,
                         Buffer *error);
// Whether `fresh`, which was just read, would come to all that `setup` has.
bool setup_is_current(Setup *setup, Setup *fresh);
void setup_delete(Setup *setup);
