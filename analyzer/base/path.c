// Path arithmetic, by the rules of the system that the program is built for.

#include "base/path.h"

#include <ctype.h>

#include "base/buffer.h"
#include "base/caseless.h"
#include "base/system.h"

#ifdef _WIN32
static const bool HAS_VOLUMES = true;
#else
static const bool HAS_VOLUMES = false;
#endif

bool path_is_separator(char c) { return c == '/' || (HAS_VOLUMES && c == '\\'); }

static size_t part_length(const char *path) { return strcspn(path, HAS_VOLUMES ? "/\\" : "/"); }

static bool starts_with_drive(const char *path) {
  return HAS_VOLUMES && ascii_lower(path[0]) >= 'a' && ascii_lower(path[0]) <= 'z' &&
         path[1] == ':';
}

static bool starts_with_server(const char *path) {
  return HAS_VOLUMES && path_is_separator(path[0]) && path_is_separator(path[1]);
}

// Of `server/share`; 0 if either is missing.
static size_t share_length(const char *path) {
  size_t server = part_length(path);
  size_t share = server && path[server] ? part_length(path + server + 1) : 0;
  return share ? server + 1 + share : 0;
}

size_t path_volume_length(const char *path) {
  if (starts_with_drive(path)) return 2;
  return starts_with_server(path) && share_length(path + 2) ? 2 + share_length(path + 2) : 0;
}

bool path_is_absolute(const char *path) {
  if (starts_with_drive(path)) return !path[2] || path_is_separator(path[2]);
  return path_is_separator(path[0]);
}

bool path_is_root(const char *path) {
  return strcmp(path, "/") == 0 || (*path && !path[path_volume_length(path)]);
}

// Appends the volume that `path` starts with, in its one spelling, and returns what follows.
static const char *add_volume(Buffer *out, const char *path) {
  // `\\?\C:\a` is `C:\a`, and `\\?\UNC\server\share` is `\\server\share`.
  bool is_long = starts_with_server(path) && path[2] == '?' && path_is_separator(path[3]);
  if (is_long && starts_with_drive(path + 4)) path += 4;
  if (starts_with_drive(path)) {
    buffer_printf(out, "%c:", ascii_lower(path[0]) - 'a' + 'A');
    return path + 2;
  }
  if (!path_volume_length(path)) return path;
  bool is_long_share =
      is_long && caseless_starts_with(path + 4, "UNC") && part_length(path + 4) == 3;
  path += is_long_share && path[7] ? 8 : 2;
  buffer_add(out, "//");
  for (const char *end = path + share_length(path); path < end; path++)
    buffer_add_char(out, (char)(path_is_separator(*path) ? '/' : ascii_lower(*path)));
  return path;
}

// Appends the parts of `path` to `out`, in which a root has no `/` at its end. What `is_native`
// may be written in any way that the system takes.
static void add_parts(Buffer *out, const char *path, bool is_native) {
  size_t volume = path_volume_length(buffer_text(out));
  while (*path) {
    size_t length = is_native ? part_length(path) : strcspn(path, "/");
    if (length == 2 && path[0] == '.' && path[1] == '.') {
      if (out->length > volume) buffer_truncate(out, (size_t)(strrchr(out->data, '/') - out->data));
    } else if (length > 1 || (length == 1 && path[0] != '.')) {
      buffer_add_char(out, '/');
      buffer_append(out, path, length);
      if (is_native && volume) respell_last_part(out);
    }
    path += length + (path[length] != '\0');
  }
}

char *path_absolute(Arena *arena, const char *directory, const char *path) {
  Buffer out = {0};
  Buffer base = {0};
  const char *folders = add_volume(&base, directory);
  const char *rest = add_volume(&out, path);
  if (!out.length) buffer_add(&out, buffer_text(&base));
  // `D:a.py` is relative only for someone who works on D.
  if (!path_is_absolute(path) && strcmp(buffer_text(&out), buffer_text(&base)) == 0)
    add_parts(&out, folders, false);
  add_parts(&out, rest, true);
  if (!out.length) buffer_add_char(&out, '/');
  buffer_free(&base);
  return buffer_finish(&out, arena);
}

char *path_tidy(Arena *arena, const char *text) {
  Buffer out = {0};
  add_parts(&out, text, false);
  char *tidy = buffer_finish(&out, arena);
  return *tidy ? tidy + 1 : tidy;
}

static size_t length_without_root(const char *folder) {
  return strcmp(folder, "/") == 0 ? 0 : strlen(folder);
}

char *path_join(Arena *arena, const char *folder, const char *name) {
  size_t folder_length = length_without_root(folder);
  size_t name_length = strlen(name);
  char *path = arena_allocate(arena, folder_length + name_length + 2);
  memcpy(path, folder, folder_length);
  path[folder_length] = '/';
  memcpy(path + folder_length + 1, name, name_length + 1);
  return path;
}

const char *path_below(const char *folder, const char *path) {
  size_t length = length_without_root(folder);
  if (strncmp(folder, path, length) != 0) return NULL;
  if (path[length] == '/') return path + length + 1;
  return path[length] ? NULL : path + length;
}

char *path_relative(Arena *arena, const char *directory, const char *path) {
  Buffer out = {0};
  const char *rest = path_below(directory, path);
  while (!rest) {
    directory = path_parent(arena, directory);
    if (!directory) {
      buffer_free(&out);
      return arena_text(arena, path);
    }
    buffer_add(&out, out.length ? "/.." : "..");
    rest = path_below(directory, path);
  }
  if (out.length && *rest) buffer_add_char(&out, '/');
  buffer_add(&out, out.length || *rest ? rest : ".");
  return buffer_finish(&out, arena);
}

char *path_parent(Arena *arena, const char *path) {
  const char *slash = strrchr(path, '/');
  if (!slash || path_is_root(path)) return NULL;
  size_t length = slash == path ? 1 : (size_t)(slash - path);
  return memcpy(arena_allocate(arena, length + 1), path, length);
}

const char *path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static bool has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  return dot && caseless_equals(dot, extension);
}

bool path_is_notebook(const char *path) { return has_extension(path, ".ipynb"); }

bool path_is_data(const char *path) {
  return has_extension(path, ".yaml") || has_extension(path, ".yml") ||
         has_extension(path, ".json") || has_extension(path, ".toml");
}

bool path_is_source(const char *path) {
  return has_extension(path, ".py") || path_is_notebook(path);
}

char *path_as_uri(Arena *arena, const char *path) {
  Buffer uri = {0};
  size_t drive = starts_with_drive(path) ? 2 : 0;
  if (drive) buffer_printf(&uri, "file:///%.2s%s", path, path[2] ? "" : "/");
  if (path[0] == '/') buffer_add(&uri, path_volume_length(path) ? "file:" : "file://");
  for (const unsigned char *at = (const unsigned char *)path + drive; *at; at++) {
    if (*at < 0x80 && (isalnum(*at) || strchr("/-._~", *at)))
      buffer_add_char(&uri, (char)*at);
    else
      buffer_printf(&uri, "%%%02X", *at);
  }
  return buffer_finish(&uri, arena);
}

static int compare_paths(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void paths_sort(Strings *paths) {
  array_sort(paths, compare_paths);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < paths->count; i++)
    if (!kept || strcmp(paths->items[kept - 1], paths->items[i]) != 0)
      paths->items[kept++] = paths->items[i];
  paths->count = kept;
}
