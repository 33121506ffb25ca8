// Any bytes as what an editor sends. The frames must not depend on how the bytes arrive, a path
// must survive the way to a URI and back, and an edited text must have the lines of a fresh one.

#include "base/utf8.h"
#include "fuzz.h"
#include "lsp/documents.h"
#include "lsp/framing.h"
#include "lsp/uri.h"

static void require(bool holds) {
  if (!holds) abort();
}

static void try_uri(const char *uri) {
  char *path = uri ? uri_to_path(uri) : NULL;
  if (!path) return;
  char *spelled = path_to_uri(path);
  char *again = uri_to_path(spelled);
  require(again && strcmp(path, again) == 0 && !strstr(path, "//") && !strstr(path, "/../"));
  free(again);
  free(spelled);
  free(path);
}

static void try_text(const Text *text, Units units) {
  Text fresh = {0};
  text_set(&fresh, buffer_text(&text->bytes));
  require(fresh.bytes.length == text->bytes.length);
  require(fresh.line_starts.count == text->line_starts.count);
  for (uint32_t line = 0; line < fresh.line_starts.count; line++) {
    require(fresh.line_starts.items[line] == text->line_starts.items[line]);
    Point counted = text_point(text, (Point){line, line % 5}, UNITS_UTF32);
    Point converted = text_point(text, (Point){line, line % 5}, units);
    require(text_offset(text, converted, units) == text_offset(text, counted, UNITS_UTF32));
  }
  text_free(&fresh);
}

static void try_printing(const cJSON *message) {
  Buffer printed = {0};
  message_print(message, &printed);
  for (const char *at = printed.data; *at; at += utf8_length(at)) require(utf8_length(at) > 0);
  buffer_free(&printed);
}

// The fields decide what is done, so that the fuzzer need not find the names of methods.
static void try_message(Documents *documents, Buffer *body) {
  cJSON *message = message_parse(body);
  if (!message) return;
  try_printing(message);
  const char *uri = text_field(message, "uri");
  try_uri(uri);
  const cJSON *cells = list_field(message, "cells");
  OpenFile *file = find_file(documents, uri);
  if (uri && !file) file = open_file(documents, uri, cells != NULL, "/");
  if (file) {
    int32_t start = 0;
    int32_t count = 0;
    integer_field(message, "start", &start);
    integer_field(message, "count", &count);
    splice_cells(file, start, count, cells);
    open_document(documents, file, message);
    Buffer content = {0};
    file_content(documents, file, &content);
    buffer_free(&content);
  }
  Document *document = documents->texts.count ? array_last(&documents->texts) : NULL;
  if (document) {
    change_document(documents, document, list_field(message, "changes"));
    try_text(&document->text, documents->units);
  }
  if (file && field(message, "close")) close_file(documents, file);
  cJSON_Delete(message);
}

// Returns a digest of the frames.
static uint64_t try_stream(const char *at, const char *end, size_t step, Documents *documents) {
  uint64_t digest = HASH_SEED;
  Framer framer = {0};
  while (at < end) {
    const char *stop = (size_t)(end - at) < step ? end : at + step;
    for (Frame frame; (frame = framer_take(&framer, &at, stop));) {
      digest = hash_bytes(digest + frame, framer.body.data, framer.body.length);
      if (frame == FRAME_BODY && documents) try_message(documents, &framer.body);
    }
  }
  framer_free(&framer);
  return digest;
}

// A mutation seldom leaves Content-Length right, so each line is also tried as a message.
static void try_lines(const char *at, const char *end, Documents *documents) {
  while (at < end) {
    const char *line_end = memchr(at, '\n', (size_t)(end - at));
    Buffer line = {0};
    buffer_append(&line, at, (size_t)((line_end ? line_end : end) - at));
    at = line_end ? line_end + 1 : end;
    try_message(documents, &line);
    buffer_free(&line);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!size) return 0;
  const char *start = (const char *)data;
  Documents documents = {.units = (Units)(size % 3)};
  require(try_stream(start, start + size, size, &documents) ==
          try_stream(start, start + size, 1 + size % 7, NULL));
  try_lines(start, start + size, &documents);
  documents_free(&documents);
  return 0;
}
