// A baseline is a list of the findings that a project has accepted for now.

#pragma once

#include "triage/identity.h"

enum { BASELINE_VERSION = 1 };

typedef Array(const Identities *) Baselines;

// Where a baseline is stored. Both are absolute.
typedef struct {
  const char *path;
  const char *root; // that the paths in it start from; NULL for the file's own folder
} BaselineFile;

// Appends the entries. An error is one line, without the file's name. If the baseline proves to
// have been written from another root, as at the top for a run in one package, `root` becomes that.
bool baseline_parse(BaselineFile *file, const char *text, size_t length, Arena *arena,
                    Identities *entries, Buffer *error);
bool baseline_read(BaselineFile *file, Arena *arena, Identities *entries, Buffer *error);
// Sorted, with one entry on each line.
void baseline_print(BaselineFile file, const Identities *entries, Buffer *out);

// Pairs each finding with at most one entry, and each entry with at most one finding.
typedef struct {
  const Identity **entry_of; // by finding; NULL for a new one
  bool *is_taken;            // by entry
} Pairing;

Pairing baseline_pair(const Identities *entries, const Identities *findings, Arena *arena);

// What a check has looked at. Only there does a missing finding mean that the fault is gone.
typedef struct {
  Strings paths; // as they were named
  Map files;     // from the absolute path of each that was analysed whole, to a Map of its rules
} Coverage;

bool coverage_includes(const Coverage *coverage, const Identity *entry);

// Replaces the entries that `coverage` includes by `findings`, and counts the entries then.
bool baseline_update(BaselineFile file, const Identities *findings, const Coverage *coverage,
                     size_t *count, Buffer *error);
