// The calls of POSIX that tests use to set the scene, for Windows too.

#pragma once

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#ifdef _WIN32
#include <direct.h>

enum { IS_WINDOWS = true };

static inline bool make_folder(const char *path) { return _mkdir(path) == 0; }

// NULL takes the variable away.
static inline void set_variable(const char *name, const char *value) {
  _putenv_s(name, value ? value : "");
}
#else
enum { IS_WINDOWS = false };

static inline bool make_folder(const char *path) { return mkdir(path, 0777) == 0; }

static inline void set_variable(const char *name, const char *value) {
  if (value)
    setenv(name, value, 1);
  else
    unsetenv(name);
}
#endif

static inline char *make_temporary_folder(Arena *arena) {
  const char *parent = process_variable(IS_WINDOWS ? "TEMP" : "TMPDIR");
  for (int attempt = 0; attempt < 1000; attempt++) {
    const char *name = arena_printf(arena, "pickleproof-%d-%d", (int)getpid(), attempt);
    char *path = path_join(arena, path_absolute(arena, "/", parent ? parent : "/tmp"), name);
    if (make_folder(path)) return path;
  }
  abort();
}

static inline void remove_tree(const char *folder) {
  Arena arena = {0};
  FolderEntries entries = {0};
  if (folder_list(folder, &arena, &entries)) abort();
  array_each (entry, &entries) {
    const char *path = path_join(&arena, folder, entry->name);
    if (entry->kind == FILE_FOLDER && !entry->is_link)
      remove_tree(path);
    else
      unlink(path);
  }
  rmdir(folder);
  arena_free(&arena);
}
