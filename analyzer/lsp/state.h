// What the server knows, and the handlers that server.c calls. Private to this folder.

#pragma once

#include "lsp/workspace.h"

typedef enum { PHASE_NEW, PHASE_RUNNING, PHASE_SHUT_DOWN } Phase;

// What the editor has said that it can do.
typedef struct {
  bool related_information, markdown, code_actions, versioned_edits, watches_files;
} Abilities;

// A list of diagnostics that the editor shows.
typedef struct {
  char *uri;
  uint64_t digest;
} Shown;

typedef Array(Shown) ShownLists;

typedef struct {
  Channel channel;
  Documents documents;
  Workspace workspace;
  Phase phase;
  Abilities abilities;
  int32_t parent; // 0 if none is watched
  bool must_exit;
  ShownLists shown;
  bool is_behind;          // what is shown may be out of date, even if no report is
  const cJSON *waiting_id; // of the request for which a check is running, or NULL
  // Times are in milliseconds.
  double refreshed_at, refresh_cost, edited_at;
  bool disk_has_changed; // says the editor
} Server;

// Returns false if the parameters are malformed. That of a request may store a result; that of a
// notification is given NULL.
typedef bool Handler(Server *server, const cJSON *params, cJSON **result);

#define UNUSED __attribute__((unused))

// lifecycle.c
Handler on_initialize, on_initialized, on_shutdown, on_exit_notice;
bool parent_is_gone(const Server *server);

// sync.c
Handler on_open, on_change, on_save, on_close, on_notebook_open, on_notebook_change,
    on_notebook_close, on_disk_change, on_folders_change;

// hover.c and actions.c. The reports must be up to date.
Handler on_hover, on_code_action;

// diagnostics.c
void publish_diagnostics(Server *server);
void shown_free(ShownLists *shown);
cJSON *diagnostic_json(const Server *server, const PickleproofFinding *finding,
                       const PickleproofLocation *location);

typedef Array(const PickleproofFinding *) FindingList;
// The findings in the document that touch the range, or all if that is NULL. On the heap.
FindingList findings_in(const Server *server, const Document *document, const Range *range);

// A finding is also shown where another file copies, saves, sends or loads its value.
typedef struct {
  const PickleproofFinding *finding;
  const PickleproofUse *use;
} ForeignUse;

typedef Array(ForeignUse) ForeignUses;
// As findings_in.
ForeignUses foreign_uses_in(const Server *server, const Document *document, const Range *range);

#define SOURCE_NAME "pickleproof"
#define QUICK_FIX_KIND "quickfix"
#define FIX_ALL_KIND "source.fixAll.pickleproof"
