// Paths as text. Inside the analyzer a path is absolute and normalized: it has no `.`, `..` or
// empty part, and ends in `/` only if it is the root. Symbolic links are not resolved.
//
// On Windows the parts are separated by `/` too, and spelt as their folders list them. Each volume
// is a root of its own: "C:" holds "C:/a.py", and "//server/share" holds "//server/share/a.py".

#pragma once

#include "base/name.h"

// `path` made absolute against `directory`, which must be absolute, and normalized. Whatever comes
// from a user, an editor or a file passes through here.
char *path_absolute(Arena *arena, const char *directory, const char *path);
// Relative text, such as a pattern, without `.`, `..` and empty parts. Only `/` separates them.
char *path_tidy(Arena *arena, const char *text);
// These three take a path as the user wrote it.
bool path_is_absolute(const char *path);
bool path_is_separator(char c);
size_t path_volume_length(const char *path); // 0 if it names none

bool path_is_root(const char *path);
// "folder/name", for a normalized folder and a plain name.
char *path_join(Arena *arena, const char *folder, const char *name);
// The way from `directory` to `path`, with `..` if need be; "." if they are the same, and `path`
// itself if it lies on another volume.
char *path_relative(Arena *arena, const char *directory, const char *path);
// The folder that holds `path`, or NULL for a root.
char *path_parent(Arena *arena, const char *path);
// The last part; it points into `path`.
const char *path_name(const char *path);
// What follows "folder/" in `path`: "" if they are the same, NULL if `path` lies elsewhere.
const char *path_below(const char *folder, const char *path);
// Percent-coded, and a `file:` address if the path is absolute.
char *path_as_uri(Arena *arena, const char *path);

bool path_is_notebook(const char *path);
// Whether it ends in .py or .ipynb, in either case.
bool path_is_source(const char *path);
// Whether it is named as YAML, JSON or TOML is.
bool path_is_data(const char *path);

// NULL if the working directory no longer exists.
char *path_working_directory(Arena *arena);

// Sorts by bytes, and drops repeats.
void paths_sort(Strings *paths);
