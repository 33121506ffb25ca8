// A Selection is the files that some named paths stand for, and the project around them. Walking a
// large project costs more than checking one edit, so a project keeps its last Selection.

#pragma once

#include "project/project.h"
#include "source/walk.h"

typedef struct {
  Strings paths;     // as they were named, but absolute
  Strings named;     // the files to report on
  Strings all;       // the files of the project
  Problems problems; // folders that could not be listed
  // `named` and `all` as modules, once a check has looked them up.
  Modules named_modules, all_modules;
  Arena arena;
} Selection;

typedef struct {
  const WalkOptions *options;
  Strings unsaved; // files that have text, whether or not they are on disk
  bool needs_all;
  const Selection *earlier; // whose `all` is still true of the disk, or NULL
} SelectionRequest;

// Copies the absolute `paths`. Returns NULL if one does not exist, and stores it in `missing`.
Selection *selection_new(const Strings *paths, const SelectionRequest *request,
                         const char **missing);
void selection_delete(Selection *selection);

bool same_strings(const Strings *a, const Strings *b);
