// Cuts a stream of bytes into messages: header lines, an empty line, and Content-Length bytes.

#pragma once

#include <stdbool.h>

#include "base/buffer.h"

enum { MAX_MESSAGE_MEBIBYTES = 32 };

typedef enum {
  FRAME_NONE, // more bytes are needed
  FRAME_BODY,
  FRAME_MALFORMED,
  FRAME_OVERSIZED,
} Frame;

// A zeroed Framer is ready for the start of a stream.
typedef struct {
  Buffer line, body;
  size_t length; // of the body, if `has_length`
  bool has_length, has_fields, is_in_body;
  bool is_lost; // a fault was reported, and no good header has come since
} Framer;

// Takes bytes off `*bytes` until a frame is complete or none are left. After FRAME_BODY, `body`
// holds the message until the next call. The result does not depend on how the stream is divided.
Frame framer_take(Framer *framer, const char **bytes, const char *end);
void framer_free(Framer *framer);
