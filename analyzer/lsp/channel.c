// Messages are read ahead of their turn, so that the server can tell when work has become useless.

#include "lsp/channel.h"

#include "base/descriptor.h"

// The last two bound one round of reading ahead; what is left waits in the pipe.
enum { CHUNK_SIZE = 16 * 1024, MAX_CHUNKS = 64, MAX_QUEUED = 1024 };

static void read_chunk(Channel *channel) {
  char chunk[CHUNK_SIZE];
  size_t count = 0;
  channel->is_at_end = descriptor_read(channel->input, chunk, sizeof chunk, &count) || !count;
  if (channel->is_at_end) return;
  const char *at = chunk;
  for (Frame frame; (frame = framer_take(&channel->framer, &at, chunk + count));) {
    cJSON *json = frame == FRAME_BODY ? message_parse(&channel->framer.body) : NULL;
    array_push(NULL, &channel->queue, (Incoming){frame, json});
  }
}

void channel_receive(Channel *channel, int milliseconds) {
  for (int i = 0; i < MAX_CHUNKS && !channel->is_at_end && channel->queue.count < MAX_QUEUED; i++) {
    if (!descriptor_has_input(channel->input, i || channel->queue.count ? 0 : milliseconds)) return;
    read_chunk(channel);
  }
}

bool channel_next(Channel *channel, Incoming *incoming) {
  if (!channel->queue.count) return false;
  Incoming *items = channel->queue.items;
  *incoming = items[0];
  memmove(items, items + 1, --channel->queue.count * sizeof *items);
  return true;
}

void channel_free(Channel *channel) {
  array_each (incoming, &channel->queue) cJSON_Delete(incoming->json);
  array_free(&channel->queue);
  framer_free(&channel->framer);
}

static cJSON *new_message(void) {
  cJSON *message = cJSON_CreateObject();
  cJSON_AddStringToObject(message, "jsonrpc", "2.0");
  return message;
}

static void send_message(Channel *channel, cJSON *message) {
  Buffer body = {0};
  message_print(message, &body);
  cJSON_Delete(message);
  Buffer framed = {0};
  buffer_printf(&framed, "Content-Length: %zu\r\n\r\n", body.length);
  buffer_append(&framed, body.data, body.length);
  if (!channel->is_broken)
    channel->is_broken = descriptor_write(channel->output, framed.data, framed.length) != 0;
  buffer_free(&framed);
  buffer_free(&body);
}

static void send_response(Channel *channel, const cJSON *id, const char *key, cJSON *content) {
  cJSON *message = new_message();
  cJSON_AddItemToObject(message, "id", id ? cJSON_Duplicate(id, false) : cJSON_CreateNull());
  cJSON_AddItemToObject(message, key, content ? content : cJSON_CreateNull());
  send_message(channel, message);
}

void channel_reply(Channel *channel, const cJSON *id, cJSON *result) {
  send_response(channel, id, "result", result);
}

void channel_refuse(Channel *channel, const cJSON *id, RpcError code, const char *reason) {
  cJSON *error = cJSON_CreateObject();
  cJSON_AddNumberToObject(error, "code", code);
  cJSON_AddStringToObject(error, "message", reason);
  send_response(channel, id, "error", error);
}

static cJSON *new_call(const char *method, cJSON *params) {
  cJSON *message = new_message();
  cJSON_AddStringToObject(message, "method", method);
  cJSON_AddItemToObject(message, "params", params);
  return message;
}

void channel_notify(Channel *channel, const char *method, cJSON *params) {
  send_message(channel, new_call(method, params));
}

// The server asks each thing once, so the method can serve as the id.
void channel_request(Channel *channel, const char *method, cJSON *params) {
  cJSON *message = new_call(method, params);
  cJSON_AddStringToObject(message, "id", method);
  send_message(channel, message);
}

PRINTF_LIKE(4, 0)
static void send_line(Channel *channel, const char *method, MessageType type, const char *format,
                      va_list arguments) {
  Buffer line = {0};
  buffer_vprintf(&line, format, arguments);
  cJSON *params = cJSON_CreateObject();
  cJSON_AddNumberToObject(params, "type", type);
  cJSON_AddStringToObject(params, "message", buffer_text(&line));
  buffer_free(&line);
  channel_notify(channel, method, params);
}

void channel_log(Channel *channel, MessageType type, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  send_line(channel, "window/logMessage", type, format, arguments);
  va_end(arguments);
}

void channel_show(Channel *channel, MessageType type, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  send_line(channel, "window/showMessage", type, format, arguments);
  va_end(arguments);
}
