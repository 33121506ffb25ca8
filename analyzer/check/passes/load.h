// What the two halves of the pass for `load` share: load.c records, and load_pairs.c concludes.

#pragma once

#include "check/pass.h"

// A value that the weights-only loader would refuse.
typedef struct {
  Fault fault;
  const char *family; // see Allowance; NULL if unknown
} Refusal;

// A file that the project writes with torch.save or reads with torch.load.
typedef struct {
  Place place;
  const char *path;       // with wildcards
  bool is_exact;          // no option can change the path
  uint32_t identity;      // within its root, of an unknown path or a buffer; otherwise 0
  Strings keys;           // that are saved, or that are read after loading
  Strings optional_keys;  // that a load tests for, and so can do without
  bool is_model;          // a whole model is saved, or what is loaded is used as one
  Array(Refusal) refused; // of a save
  bool is_explicit;       // of a load: it passes weights_only=True
} Checkpoint;

typedef Array(Checkpoint) Checkpoints;

// What the project tells the weights-only loader to accept. A family is a class of the project, or
// a whole package outside it.
typedef struct {
  Strings families;
  bool is_open; // it allows something that we cannot name
} Allowance;

// The record of one root.
typedef struct {
  Checkpoints saves, loads;
  Allowance allowance;
} FileUse;

extern const Pass load_pass;

// Adds what the project's own torch.load calls refuse of what it saves.
void pair_loads(Conclusion *conclusion);
