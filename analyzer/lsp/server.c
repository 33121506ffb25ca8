// The server has one thread of control. It handles messages in order, and checks only when none is
// waiting, so a burst of edits costs one check. While a check runs, its progress callback reads
// ahead, and cancels it if what has come makes the result useless. When idle, it polls the disk:
// some editors watch no files, some only their own writes, and none those outside the workspace.

#include "lsp/server.h"

#include "base/path.h"
#include "base/process.h"
#include "lsp/state.h"

enum {
  SETTLE_MILLISECONDS = 4,   // the rest of a burst may still be on its way
  POLL_MILLISECONDS = 1000,  // between looks at the disk, and at the parent
  TYPING_MILLISECONDS = 500, // after an edit, in which a poll would only delay the next
  // How many times longer than a refresh took the server rests before the next.
  POLL_REST = 50,
  NOTICE_REST = 5,
};

typedef enum {
  IS_REQUEST = 1 << 0,
  NEEDS_FINDINGS = 1 << 1,
  IS_EDIT = 1 << 2,
  IS_LAST = 1 << 3,
} Trait;

typedef struct {
  const char *name;
  Handler *handle;
  unsigned traits;
} Method;

static const Method METHODS[] = {
    {"initialize", on_initialize, IS_REQUEST},
    {"initialized", on_initialized},
    {"shutdown", on_shutdown, IS_REQUEST | IS_LAST},
    {"exit", on_exit_notice, IS_LAST},
    {"textDocument/didOpen", on_open, IS_EDIT},
    {"textDocument/didChange", on_change, IS_EDIT},
    {"textDocument/didSave", on_save},
    {"textDocument/didClose", on_close, IS_EDIT},
    {"textDocument/hover", on_hover, IS_REQUEST | NEEDS_FINDINGS},
    {"textDocument/codeAction", on_code_action, IS_REQUEST | NEEDS_FINDINGS},
    {"notebookDocument/didOpen", on_notebook_open, IS_EDIT},
    {"notebookDocument/didChange", on_notebook_change, IS_EDIT},
    {"notebookDocument/didSave", on_disk_change},
    {"notebookDocument/didClose", on_notebook_close, IS_EDIT},
    {"workspace/didChangeWatchedFiles", on_disk_change},
    {"workspace/didChangeWorkspaceFolders", on_folders_change},
};

static double now(void) { return clock_seconds() * 1e3; }

static const Method *method_of(const cJSON *message) {
  const char *name = text_field(message, "method");
  for (size_t i = 0; name && i < COUNT_OF(METHODS); i++)
    if (strcmp(METHODS[i].name, name) == 0) return &METHODS[i];
  return NULL;
}

static unsigned traits_of(const cJSON *message) {
  const Method *method = method_of(message);
  return method ? method->traits : 0;
}

static bool is_cancelled(const Server *server, const cJSON *id) {
  array_each (incoming, &server->channel.queue) {
    const char *name = text_field(incoming->json, "method");
    if (name && strcmp(name, "$/cancelRequest") == 0 &&
        cJSON_Compare(field(incoming->json, "params.id"), id, true))
      return true;
  }
  return false;
}

// A request is owed its answer even if the editor is leaving, unless its text is already past.
static bool is_check_wanted(Server *server) {
  Channel *channel = &server->channel;
  channel_receive(channel, 0);
  const cJSON *id = server->waiting_id;
  if (id && is_cancelled(server, id)) return false;
  bool is_awaited = id != NULL;
  array_each (incoming, &channel->queue) {
    unsigned traits = traits_of(incoming->json);
    if (traits & IS_EDIT) return false;
    if (traits & IS_LAST) return is_awaited;
    is_awaited |= (traits & NEEDS_FINDINGS) != 0;
  }
  return is_awaited || !channel->is_at_end;
}

static bool on_progress(void *server, UNUSED size_t done, UNUSED size_t total) {
  return is_check_wanted(server);
}

static void refresh(Server *server) {
  double start = now();
  server->disk_has_changed = false;
  workspace_refresh(&server->workspace);
  server->refreshed_at = now();
  server->refresh_cost = server->refreshed_at - start;
  // New settings take long to load, but that is no sign that the next look will.
  if (workspace_is_stale(&server->workspace)) server->refresh_cost /= POLL_REST;
}

// False if the findings are still out of date.
static bool check(Server *server) {
  if (!workspace_is_stale(&server->workspace) && !server->is_behind) return true;
  server->is_behind = true;
  if (!is_check_wanted(server) || !workspace_check(&server->workspace, on_progress, server))
    return false;
  publish_diagnostics(server);
  server->is_behind = false;
  return true;
}

// An empty answer is a valid one for every request that needs findings.
static void answer(Server *server, const Method *method, const cJSON *id, const cJSON *params) {
  Channel *channel = &server->channel;
  bool needs_findings = method->traits & NEEDS_FINDINGS;
  if (needs_findings && server->disk_has_changed) refresh(server);
  server->waiting_id = id;
  bool is_current = !needs_findings || check(server);
  server->waiting_id = NULL;
  cJSON *result = NULL;
  if (!is_current && is_cancelled(server, id))
    channel_refuse(channel, id, RPC_CANCELLED, "the request was cancelled");
  else if (!is_current || method->handle(server, params, &result))
    channel_reply(channel, id, result);
  else
    channel_refuse(channel, id, RPC_INVALID_PARAMS, "the parameters are malformed");
}

static void take_request(Server *server, const cJSON *message, const cJSON *id) {
  Channel *channel = &server->channel;
  const Method *method = method_of(message);
  bool is_start = method && method->handle == on_initialize;
  if (server->phase == PHASE_NEW && !is_start)
    channel_refuse(channel, id, RPC_NOT_INITIALIZED, "`initialize` must come first");
  else if (server->phase == PHASE_SHUT_DOWN)
    channel_refuse(channel, id, RPC_INVALID_REQUEST, "only `exit` may follow `shutdown`");
  else if (server->phase == PHASE_RUNNING && is_start)
    channel_refuse(channel, id, RPC_INVALID_REQUEST, "`initialize` may come only once");
  else if (!method || !(method->traits & IS_REQUEST))
    channel_refuse(channel, id, RPC_METHOD_NOT_FOUND, "there is no such request");
  else
    answer(server, method, id, field(message, "params"));
}

static void take_notification(Server *server, const cJSON *message) {
  const Method *method = method_of(message);
  if (!method || method->traits & IS_REQUEST) return;
  if (server->phase != PHASE_RUNNING && !(method->traits & IS_LAST)) return;
  if (method->traits & IS_EDIT) {
    server->edited_at = now();
    server->is_behind = true;
  }
  if (!method->handle(server, field(message, "params"), NULL))
    channel_log(&server->channel, MESSAGE_WARNING, "`%s` is malformed or out of order",
                method->name);
}

static void take_json(Server *server, const cJSON *message) {
  const cJSON *id = field(message, "id");
  bool is_good_id = cJSON_IsString(id) || cJSON_IsNumber(id);
  bool is_response = field(message, "result") || field(message, "error");
  const char *version = text_field(message, "jsonrpc");
  if (is_response && !field(message, "method")) return;
  if (!version || strcmp(version, "2.0") != 0 || !text_field(message, "method") ||
      (id && !is_good_id))
    channel_refuse(&server->channel, is_good_id ? id : NULL, RPC_INVALID_REQUEST,
                   "this is not a message of JSON-RPC 2.0");
  else if (id)
    take_request(server, message, id);
  else
    take_notification(server, message);
}

static void take(Server *server, Incoming incoming) {
  Channel *channel = &server->channel;
  if (incoming.json) {
    take_json(server, incoming.json);
    cJSON_Delete(incoming.json);
  } else if (incoming.frame == FRAME_OVERSIZED) {
    Buffer reason = {0};
    buffer_printf(&reason, "the message is larger than the limit of %d MiB", MAX_MESSAGE_MEBIBYTES);
    channel_refuse(channel, NULL, RPC_INVALID_REQUEST, reason.data);
    buffer_free(&reason);
  } else {
    channel_refuse(channel, NULL, RPC_PARSE_ERROR,
                   incoming.frame == FRAME_BODY ? "the message is not valid JSON"
                                                : "a header with Content-Length was expected");
  }
}

static double later(double a, double b) { return a > b ? a : b; }

static double refresh_due(const Server *server) {
  if (server->disk_has_changed) return server->refreshed_at + NOTICE_REST * server->refresh_cost;
  return later(server->refreshed_at + later(POLL_MILLISECONDS, POLL_REST * server->refresh_cost),
               server->edited_at + TYPING_MILLISECONDS);
}

// Does what is due, and returns how long there is nothing more to do.
static int work(Server *server) {
  if (server->phase != PHASE_RUNNING) return POLL_MILLISECONDS;
  if (now() < server->edited_at + SETTLE_MILLISECONDS) return SETTLE_MILLISECONDS;
  if (!check(server)) return 0;
  double rest = refresh_due(server) - now();
  if (rest > 0) return rest < POLL_MILLISECONDS ? (int)rest + 1 : POLL_MILLISECONDS;
  channel_receive(&server->channel, 0);
  if (!server->channel.queue.count) refresh(server);
  return 0;
}

static void run(Server *server) {
  Channel *channel = &server->channel;
  while (!server->must_exit && !channel->is_broken) {
    Incoming incoming;
    if (channel_next(channel, &incoming))
      take(server, incoming);
    else if (channel->is_at_end || parent_is_gone(server))
      return;
    else
      channel_receive(channel, work(server));
  }
}

int serve(int input, int output, const PickleproofOptions *options) {
  Arena arena = {0};
  const char *directory = path_working_directory(&arena);
  Server server = {.channel = {input, output}, .refreshed_at = now()};
  server.workspace =
      (Workspace){options, directory ? directory : "/", &server.documents, &server.channel};
  run(&server);
  shown_free(&server.shown);
  workspace_free(&server.workspace);
  documents_free(&server.documents);
  channel_free(&server.channel);
  arena_free(&arena);
  return server.phase == PHASE_SHUT_DOWN ? EXIT_SUCCESS : EXIT_FAILURE;
}
