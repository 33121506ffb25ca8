// Paths as text. Inside the analyzer a path is absolute and normalized: it has no `.`, `..` or
// empty part, and ends in `/` only if it is the root. Symbolic links are not resolved.

#pragma once

#include "base/name.h"

// `path` made absolute against `directory`, which must be absolute, and normalized.
char *path_absolute(Arena *arena, const char *directory, const char *path);
bool path_is_absolute(const char *path);
// "folder/name", for a normalized folder and a plain name.
char *path_join(Arena *arena, const char *folder, const char *name);
// The way from `directory` to `path`, with `..` if need be; "." if they are the same.
char *path_relative(Arena *arena, const char *directory, const char *path);
// The folder that holds `path`, or NULL for the root.
char *path_parent(Arena *arena, const char *path);
// The last part; it points into `path`.
const char *path_name(const char *path);
// What follows "folder/" in `path`: "" if they are the same, NULL if `path` lies elsewhere.
const char *path_below(const char *folder, const char *path);

bool path_is_notebook(const char *path);
// Whether it ends in .py or .ipynb, in either case.
bool path_is_source(const char *path);

// NULL if the working directory no longer exists.
char *path_working_directory(Arena *arena);

// Sorts by bytes, and drops repeats.
void paths_sort(Strings *paths);
