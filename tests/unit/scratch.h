// A throwaway folder for tests that need files. Names are relative to it.

#pragma once

#include "system.h"

typedef struct {
  Arena arena;
  const char *root;
} Scratch;

static inline Scratch scratch_new(void) {
  Scratch scratch = {0};
  scratch.root = make_temporary_folder(&scratch.arena);
  return scratch;
}

static inline const char *scratch_path(Scratch *scratch, const char *name) {
  return path_absolute(&scratch->arena, scratch->root, name);
}

// Makes the folders that the file needs, and returns its path.
static inline const char *scratch_write(Scratch *scratch, const char *name, const char *text) {
  char *path = path_absolute(&scratch->arena, scratch->root, name);
  for (char *slash = path + strlen(scratch->root); (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    make_folder(path);
    *slash = '/';
  }
  FILE *file = fopen(path, "wb");
  if (!file || fputs(text, file) < 0 || fclose(file) != 0) abort();
  return path;
}

// Makes an empty file of each name in the list.
static inline void scratch_touch(Scratch *scratch, const char *names) {
  for (Name name; next_word(&names, &name);)
    scratch_write(scratch, name_text(&scratch->arena, name), "");
}

static inline Strings scratch_paths(Scratch *scratch, const char *names) {
  Strings paths = {0};
  for (Name name; next_word(&names, &name);)
    array_push(&scratch->arena, &paths, scratch_path(scratch, name_text(&scratch->arena, name)));
  return paths;
}

static inline const char *scratch_read(Scratch *scratch, const char *name) {
  Buffer text = {0};
  if (!file_read(scratch_path(scratch, name), 1, &text, NULL)) abort();
  return buffer_finish(&text, &scratch->arena);
}

static inline void scratch_delete(Scratch *scratch) {
  remove_tree(scratch->root);
  arena_free(&scratch->arena);
}
