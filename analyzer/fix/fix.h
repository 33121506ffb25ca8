// A Fix is the mechanical cure of one finding: edits to one file. It is safe only if the model
// computes the same afterwards and its old checkpoints still load.

#pragma once

#include "check/finding.h"
#include "source/edit.h"

typedef struct {
  const char *title;
  bool is_safe;
  const Source *source;
  Array(SourceEdit) edits; // sorted; they do not overlap
} Fix;

typedef Array(const Fix *) Fixes;

// It keeps what it has learnt of each file until that file changes.
typedef struct Fixer Fixer;

// The project and the rules must outlive the Fixer.
Fixer *fixer_new(Project *project, const RuleSet *rules, unsigned threads);
void fixer_delete(Fixer *fixer);

typedef struct {
  Array(const Finding *) findings;
  const Modules *named; // the files that may be changed
  const Modules *all;   // the files whose code a fix must not break
} FixRequest;

// One entry for each finding, NULL where there is no fix. Any of them that do not overlap may be
// applied together; an edit that several share, such as an import, is then made once. They point
// into Units, and are valid until the project changes.
Fixes fixer_run(Fixer *fixer, const FixRequest *request, Arena *arena);

// Appends the file's bytes after all of `fixes`, which are for that one file, but those that
// overlap an earlier one. Returns how many it applied: 0, with the reason in `error`, if the result
// cannot be written or would not parse.
size_t fixer_apply(Fixer *fixer, const Fixes *fixes, Buffer *bytes, Buffer *error);
