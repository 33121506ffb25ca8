// The connection to the editor: a queue of the messages that have come, and ways to send.

#pragma once

#include "lsp/framing.h"
#include "lsp/message.h"

typedef enum {
  RPC_OK = 0,
  RPC_PARSE_ERROR = -32700,
  RPC_INVALID_REQUEST = -32600,
  RPC_METHOD_NOT_FOUND = -32601,
  RPC_INVALID_PARAMS = -32602,
  RPC_NOT_INITIALIZED = -32002,
  RPC_CANCELLED = -32800,
} RpcError;

typedef enum { MESSAGE_ERROR = 1, MESSAGE_WARNING, MESSAGE_INFO, MESSAGE_LOG } MessageType;

typedef struct {
  Frame frame;
  cJSON *json; // NULL unless the frame is a body that holds JSON
} Incoming;

// Set the two file descriptors, and leave the rest zero.
typedef struct {
  int input, output;
  Framer framer;
  Array(Incoming) queue; // oldest first
  bool is_at_end;        // of the input
  bool is_broken;        // a write has failed
} Channel;

// Queues what has come. If the queue is empty, waits at most that long for input.
void channel_receive(Channel *channel, int milliseconds);
// Takes the oldest message, whose JSON the caller then owns. False if there is none.
bool channel_next(Channel *channel, Incoming *incoming);
void channel_free(Channel *channel);

// These take ownership of `result` and `params`. An `id` or `result` of NULL is sent as null.
void channel_reply(Channel *channel, const cJSON *id, cJSON *result);
void channel_refuse(Channel *channel, const cJSON *id, RpcError code, const char *reason);
void channel_notify(Channel *channel, const char *method, cJSON *params);
// Nothing waits for the answer.
void channel_request(Channel *channel, const char *method, cJSON *params);

// A line for the editor's log, and one that it puts before the user.
void channel_log(Channel *channel, MessageType type, const char *format, ...) PRINTF_LIKE(3, 4);
void channel_show(Channel *channel, MessageType type, const char *format, ...) PRINTF_LIKE(3, 4);
