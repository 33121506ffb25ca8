// A Setup is all that a project reads from disk apart from the code: the settings, the rules, the
// baseline and the PyTorch version. It never changes; a project replaces it as a whole.

#pragma once

#include "api/options.h"
#include "project/torch_version.h"
#include "triage/baseline.h"

typedef struct {
  // Known after setup_read.
  Settings *settings;
  TorchVersion torch;
  const char *root; // see find_project_root; may be NULL
  uint64_t digest;  // of all inputs: two Setups with the same digest are alike

  // Known after setup_complete.
  RuleSet *rule_set;
  Array(PickleproofRule) rules;
  Strings rule_names;
  Identities baseline;
  Map values; // see options_in_effect

  Arena arena;
} Setup;

// The cheap part, which is enough to tell whether anything has changed. NULL on failure.
Setup *setup_read(const char *directory, const PickleproofOptions *options, Buffer *error);
// Compiles the rules and reads the baseline.
bool setup_complete(Setup *setup, const PickleproofOptions *options, Buffer *error);
void setup_delete(Setup *setup);
