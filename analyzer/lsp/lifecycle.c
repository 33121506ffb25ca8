// The start and end of a session: what the editor and the server tell each other that they can do.

#include "base/process.h"
#include "lsp/state.h"

static const char *const UNIT_NAMES[] = {
    [UNITS_UTF16] = "utf-16",
    [UNITS_UTF8] = "utf-8",
    [UNITS_UTF32] = "utf-32",
};

// A save brings the whole text, which mends a document that has lost an edit.
static const char CAPABILITIES[] =
    "{\"textDocumentSync\": {\"openClose\": true, \"change\": 2, \"save\": {\"includeText\": "
    "true}},"
    " \"notebookDocumentSync\": {\"notebookSelector\": [{\"cells\": [{\"language\": "
    "\"python\"}]}]},"
    " \"hoverProvider\": true,"
    " \"workspace\": {\"workspaceFolders\": {\"supported\": true, \"changeNotifications\": true}}}";

static const char CODE_ACTIONS[] =
    "{\"codeActionKinds\": [\"" QUICK_FIX_KIND "\", \"" FIX_ALL_KIND "\"]}";

// Whatever this misses, the next poll finds.
static const char WATCHERS[] =
    "{\"registrations\": [{\"id\": \"files\", \"method\": \"workspace/didChangeWatchedFiles\","
    " \"registerOptions\": {\"watchers\": [{\"globPattern\": "
    "\"**/*.{py,ipynb,toml,lock,scm,txt,cfg,yml,yaml,json}\"}]}}]}";

static bool is_text(const cJSON *item, const char *text) {
  return cJSON_IsString(item) && strcmp(item->valuestring, text) == 0;
}

// The editor lists them by preference.
static Units choose_units(const cJSON *offered) {
  list_each (name, offered)
    for (size_t units = 0; units < COUNT_OF(UNIT_NAMES); units++)
      if (is_text(name, UNIT_NAMES[units])) return (Units)units;
  return UNITS_UTF16;
}

static Abilities read_abilities(const cJSON *client) {
  Abilities abilities = {
      .related_information =
          switch_field(client, "textDocument.publishDiagnostics.relatedInformation"),
      .code_actions =
          cJSON_IsObject(field(client, "textDocument.codeAction.codeActionLiteralSupport")),
      .versioned_edits = switch_field(client, "workspace.workspaceEdit.documentChanges"),
      .watches_files = switch_field(client, "workspace.didChangeWatchedFiles.dynamicRegistration"),
  };
  list_each (format, list_field(client, "textDocument.hover.contentFormat"))
    abilities.markdown |= is_text(format, "markdown");
  return abilities;
}

bool parent_is_gone(const Server *server) {
  return server->parent && process_is_gone(server->parent);
}

static cJSON *describe_server(const Server *server) {
  cJSON *result = cJSON_CreateObject();
  cJSON *capabilities = cJSON_Parse(CAPABILITIES);
  cJSON_AddStringToObject(capabilities, "positionEncoding", UNIT_NAMES[server->documents.units]);
  if (server->abilities.code_actions)
    cJSON_AddItemToObject(capabilities, "codeActionProvider", cJSON_Parse(CODE_ACTIONS));
  cJSON_AddItemToObject(result, "capabilities", capabilities);
  cJSON *about = cJSON_AddObjectToObject(result, "serverInfo");
  cJSON_AddStringToObject(about, "name", SOURCE_NAME);
  cJSON_AddStringToObject(about, "version", pickleproof_version());
  return result;
}

bool on_initialize(Server *server, const cJSON *params, cJSON **result) {
  if (!cJSON_IsObject(params)) return false;
  const cJSON *client = field(params, "capabilities");
  server->abilities = read_abilities(client);
  server->documents.units = choose_units(list_field(client, "general.positionEncodings"));
  // An editor outside our container has an id that means nothing here.
  int32_t parent = 0;
  if (integer_field(params, "processId", &parent) && parent > 0 && !process_is_gone(parent))
    server->parent = parent;
  list_each (folder, list_field(params, "workspaceFolders"))
    workspace_add_folder(&server->workspace, text_field(folder, "uri"));
  if (!server->workspace.folders.count)
    workspace_add_folder(&server->workspace, text_field(params, "rootUri"));
  server->phase = PHASE_RUNNING;
  *result = describe_server(server);
  return true;
}

bool on_initialized(Server *server, UNUSED const cJSON *params, UNUSED cJSON **result) {
  if (server->abilities.watches_files)
    channel_request(&server->channel, "client/registerCapability", cJSON_Parse(WATCHERS));
  server->abilities.watches_files = false; // so that a repeat registers nothing twice
  return true;
}

bool on_shutdown(Server *server, UNUSED const cJSON *params, UNUSED cJSON **result) {
  server->phase = PHASE_SHUT_DOWN;
  return true;
}

bool on_exit_notice(Server *server, UNUSED const cJSON *params, UNUSED cJSON **result) {
  server->must_exit = true;
  return true;
}
