// What the checks of `restore` share: restore.c has those of the layout, and prefixes.c that of the
// keys within a state dict.

#pragma once

#include "check/files/files.h"

// One save, and what it has where the load is looking.
typedef struct {
  const Checkpoint *save;
  const Content *content; // NULL if we cannot tell
  Likeness likeness;
} Candidate;

typedef Array(Candidate) Candidates;

typedef struct {
  const Traffic *traffic;
  Arena *arena;
  const Checkpoint *load;
  const Demand *demand;
  Candidates sources; // the likeliest first
} Pairing;

typedef bool Knowledge(const Content *content);

// A helper that saves its argument shows nothing in its own root, and its callers' roots do. The
// result is empty if some save stays unknown.
Candidates informative(const Pairing *pairing, Knowledge *is_known);
// An unknown receiver may be anything of the project's that has a `load_state_dict`.
bool may_have_own_format(const Pairing *pairing);
// NULL if the rule is not loaded. The fault is valid until the next one is added.
Fault *add_fault(const Pairing *pairing, const Candidate *source, Check check, Place anchor,
                 const char *subject, const char *statement);
// Adds the steps from what is saved to its load.
void add_way(const Pairing *pairing, const Candidate *source, Fault *fault, const char *made);

void check_prefixes(const Pairing *pairing);
