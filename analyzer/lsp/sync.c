// The notifications by which the editor keeps the server in step. They only note what has changed;
// the check comes when no more are waiting.

#include "lsp/state.h"

// Opening what is open already starts it afresh.
static OpenFile *start_file(Server *server, const char *uri, bool is_notebook) {
  Workspace *workspace = &server->workspace;
  OpenFile *earlier = find_file(&server->documents, uri);
  if (earlier) workspace_close(workspace, earlier);
  OpenFile *file =
      open_file(&server->documents, uri, is_notebook, workspace_main_folder(workspace));
  workspace_admit(workspace, file);
  return file;
}

static bool end_file(Server *server, const char *uri) {
  OpenFile *file = find_file(&server->documents, uri);
  if (file) workspace_close(&server->workspace, file);
  return file != NULL;
}

// `identifier` is a VersionedTextDocumentIdentifier.
static bool apply_changes(Server *server, const cJSON *identifier, const cJSON *changes) {
  Document *document = find_document(&server->documents, text_field(identifier, "uri"));
  if (!document) return false;
  int32_t version = document->version;
  integer_field(identifier, "version", &version);
  if (version < document->version) return false;
  document->version = version;
  bool was_lost = document->is_lost;
  change_document(&server->documents, document, changes);
  if (document->is_lost && !was_lost)
    channel_show(&server->channel, MESSAGE_WARNING,
                 "pickleproof: an edit to %s was malformed; save or reopen it to have it checked",
                 document->file->path);
  return !document->is_lost;
}

bool on_open(Server *server, const cJSON *params, UNUSED cJSON **result) {
  const cJSON *item = field(params, "textDocument");
  const char *uri = text_field(item, "uri");
  if (!uri || !text_field(item, "text")) return false;
  return open_document(&server->documents, start_file(server, uri, false), item);
}

bool on_change(Server *server, const cJSON *params, UNUSED cJSON **result) {
  return apply_changes(server, field(params, "textDocument"), list_field(params, "contentChanges"));
}

bool on_save(Server *server, const cJSON *params, UNUSED cJSON **result) {
  Document *document = find_document(&server->documents, text_field(params, "textDocument.uri"));
  const char *text = text_field(params, "text");
  if (document) save_document(document, text);
  server->disk_has_changed = true;
  return true;
}

bool on_close(Server *server, const cJSON *params, UNUSED cJSON **result) {
  return end_file(server, text_field(params, "textDocument.uri"));
}

static bool open_cells(Server *server, OpenFile *file, const cJSON *items) {
  bool is_sound = true;
  list_each (item, items) is_sound &= open_document(&server->documents, file, item);
  return is_sound;
}

bool on_notebook_open(Server *server, const cJSON *params, UNUSED cJSON **result) {
  const char *uri = text_field(params, "notebookDocument.uri");
  if (!uri) return false;
  OpenFile *file = start_file(server, uri, true);
  return splice_cells(file, 0, 0, list_field(params, "notebookDocument.cells")) &&
         open_cells(server, file, list_field(params, "cellTextDocuments"));
}

// A cell whose language changes is closed and opened again in one step, so closing comes first.
static bool restructure(Server *server, OpenFile *file, const cJSON *structure) {
  list_each (item, list_field(structure, "didClose")) {
    Document *document = find_document(&server->documents, text_field(item, "uri"));
    if (document) close_document(&server->documents, document);
  }
  int32_t start = 0;
  int32_t count = 0;
  return open_cells(server, file, list_field(structure, "didOpen")) &&
         integer_field(structure, "array.start", &start) &&
         integer_field(structure, "array.deleteCount", &count) &&
         splice_cells(file, start, count, list_field(structure, "array.cells"));
}

bool on_notebook_change(Server *server, const cJSON *params, UNUSED cJSON **result) {
  OpenFile *file = find_file(&server->documents, text_field(params, "notebookDocument.uri"));
  if (!file) return false;
  const cJSON *structure = field(params, "change.cells.structure");
  bool is_sound = !cJSON_IsObject(structure) || restructure(server, file, structure);
  list_each (content, list_field(params, "change.cells.textContent"))
    is_sound &= apply_changes(server, field(content, "document"), list_field(content, "changes"));
  return is_sound;
}

bool on_notebook_close(Server *server, const cJSON *params, UNUSED cJSON **result) {
  return end_file(server, text_field(params, "notebookDocument.uri"));
}

bool on_disk_change(Server *server, UNUSED const cJSON *params, UNUSED cJSON **result) {
  server->disk_has_changed = true;
  return true;
}

bool on_folders_change(Server *server, const cJSON *params, UNUSED cJSON **result) {
  list_each (folder, list_field(params, "event.removed"))
    workspace_remove_folder(&server->workspace, text_field(folder, "uri"));
  list_each (folder, list_field(params, "event.added"))
    workspace_add_folder(&server->workspace, text_field(folder, "uri"));
  workspace_refresh(&server->workspace);
  return true;
}
