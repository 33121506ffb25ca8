// The projects behind the open files. A file is checked as `pickleproof check FILE` would check it,
// run in the workspace folder that holds it. Files for which that means the same settings share one
// project, their Home.

#pragma once

#include "lsp/channel.h"
#include "lsp/documents.h"

struct Home {
  char *directory;
  PickleproofProject *project;
  PickleproofReport *report; // on its open files; NULL before the first check, and if it has none
  bool is_stale;             // the report
  bool is_dormant;           // it has no open files, and does not follow the disk
};

// Set the first four fields, and leave the rest zero.
typedef struct {
  const PickleproofOptions *options;
  const char *working_directory; // stands in for the folder of a file that is outside all
  Documents *documents;
  Channel *channel;
  Array(char *) folders;
  Array(Home *) homes;
  Array(char *) complaints; // that the user has seen, and that still hold
  uint32_t renewed;         // how many of them, from the front, the refresh under way has met again
} Workspace;

void workspace_add_folder(Workspace *workspace, const char *uri);
void workspace_remove_folder(Workspace *workspace, const char *uri);
// Where a file without a path is taken to lie.
const char *workspace_main_folder(const Workspace *workspace);

// Finds the Home of a file that has just been opened.
void workspace_admit(Workspace *workspace, OpenFile *file);
// Closes the file, after which the disk is the truth again.
void workspace_close(Workspace *workspace, OpenFile *file);

// Catches up with the disk, which may move files to other Homes.
void workspace_refresh(Workspace *workspace);

bool workspace_is_stale(const Workspace *workspace);
// Brings all reports up to date. False if `progress` cancelled that.
bool workspace_check(Workspace *workspace, PickleproofProgress *progress, void *context);

void workspace_free(Workspace *workspace);
