// Percent-coding after RFC 3986. A path is bytes, which need not be UTF-8.

#include "lsp/uri.h"

#include <ctype.h>

#include "base/buffer.h"
#include "base/caseless.h"
#include "base/path.h"

static const char SCHEME[] = "file:";

// NULL if the URI has another scheme, or names a host whose files have no path here.
static const char *skip_to_path(const char *uri) {
  if (!caseless_starts_with(uri, SCHEME)) return NULL;
  const char *at = uri + strlen(SCHEME);
  if (at[0] == '/' && at[1] == '/') {
    Name host = name_of_bytes(at + 2, strcspn(at + 2, "/"));
    if (host.length && !name_is(host, "localhost")) return path_volume_length(at) ? at : NULL;
    at = host.data + host.length;
  }
  return *at == '/' ? at : NULL;
}

// A `%` that starts no escape stands for itself, as do `?` and `#`: some editors leave them raw.
static void decode(const char *at, Buffer *out) {
  while (*at) {
    if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
      buffer_add_char(out, (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16));
      at += 3;
    } else {
      buffer_add_char(out, *at++);
    }
  }
}

char *uri_to_path(const char *uri) {
  const char *encoded = skip_to_path(uri);
  if (!encoded) return NULL;
  Buffer decoded = {0};
  decode(encoded, &decoded);
  const char *text = buffer_text(&decoded);
  Arena arena = {0};
  bool has_nul = strlen(text) < decoded.length;
  // `/c:/a.py` stands for `c:/a.py`.
  const char *after_slashes = text + strspn(text, "/");
  if (path_volume_length(after_slashes)) text = after_slashes;
  char *path = has_nul ? NULL : must_duplicate(path_absolute(&arena, "/", text));
  arena_free(&arena);
  buffer_free(&decoded);
  return path;
}

char *path_to_uri(const char *path) {
  Arena arena = {0};
  char *uri = must_duplicate(path_as_uri(&arena, path));
  arena_free(&arena);
  return uri;
}
