// What an open project holds. Private to this folder.

#pragma once

#include "api/selection.h"
#include "api/setup.h"
#include "check/checker.h"
#include "fix/fix.h"

// The analysis under one Setup.
typedef struct {
  Setup *setup;
  Project *code;
  Checker *checker;
  Fixer *fixer;
} Engine;

// A copy, from which a new Engine gets the text again.
typedef struct {
  char *path;
  Buffer text;
} UnsavedText;

struct PickleproofProject {
  char *directory;
  PickleproofOptions *options;
  Engine engine;
  Array(UnsavedText) unsaved;
  Selection *selection; // of the last check, or NULL
  PickleproofProgress *progress;
  void *progress_context;
};

// Looks at the disk for the absolute `paths`; see selection_new.
Selection *project_select(const PickleproofProject *project, const Strings *paths, bool needs_all,
                          const Selection *earlier, const char **missing);

typedef Array(const Settings *) SettingsList;

// Starts the analysis afresh, with the queries and model classes of these settings too.
bool project_take_on(PickleproofProject *project, const SettingsList *list, Buffer *error);
