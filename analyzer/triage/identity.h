// What makes a finding the same one after the code around it has changed: names, and no positions.
// Users store fingerprints and baselines, so nothing here may change what it computes.

#pragma once

#include "check/finding.h"

// No string is NULL.
typedef struct {
  const char *path; // absolute
  const char *rule;
  const char *scope; // the enclosing definitions: "Class.method"
  const char *class_name;
  const char *attribute;
  // A digest of the words of the reported code. It only tells apart findings that are otherwise
  // alike, so that a finding stays the same when its code is edited.
  uint32_t code;
  Level level;
  bool is_folded; // it stands for what other rules say of the same code; no baseline stores this
} Identity;

typedef Array(Identity) Identities;

// The strings are copied into the arena.
Identity identity_of(const Finding *finding, Level level, Arena *arena);

// A digest of the names, with `path` in place of the identity's own.
uint64_t identity_hash(const Identity *identity, const char *path);

// The folder that paths in fingerprints and baselines start from, found above the absolute `paths`
// and so the same from any working directory: the repository, else the nearest folder with the
// settings or a package description. NULL if there is none.
const char *find_project_root(const Strings *paths, Arena *arena);

// Gives out the fingerprints of one report. Zero all but `root`, which may be NULL, and the arena.
typedef struct {
  const char *root;
  Arena *arena;
  Map short_paths;
  IdMap occurrences;
} Fingerprinter;

// Call it for the findings in the order of their places: those that are alike are counted.
const char *next_fingerprint(Fingerprinter *fingerprinter, const Identity *identity);
