// Path arithmetic.

#include "base/path.h"

#include "base/buffer.h"
#include "base/caseless.h"

// Appends the parts of `path` to `out`, in which the root is the empty text.
static void add_parts(Buffer *out, const char *path) {
  while (*path) {
    size_t length = strcspn(path, "/");
    if (length == 2 && path[0] == '.' && path[1] == '.') {
      if (out->length) buffer_truncate(out, (size_t)(strrchr(out->data, '/') - out->data));
    } else if (length > 1 || (length == 1 && path[0] != '.')) {
      buffer_add_char(out, '/');
      buffer_append(out, path, length);
    }
    path += length + (path[length] == '/');
  }
}

char *path_absolute(Arena *arena, const char *directory, const char *path) {
  Buffer out = {0};
  if (path[0] != '/') add_parts(&out, directory);
  add_parts(&out, path);
  if (!out.length) buffer_add_char(&out, '/');
  return buffer_finish(&out, arena);
}

bool path_is_absolute(const char *path) { return path[0] == '/'; }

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
  if (!slash || !path[1]) return NULL;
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

bool path_is_source(const char *path) {
  return has_extension(path, ".py") || path_is_notebook(path);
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
