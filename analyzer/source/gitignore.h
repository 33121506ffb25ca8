// Git's ignore rules. Those in force in a folder are a chain of files, the weightiest first.

#pragma once

#include "base/name.h"

typedef struct IgnoreFile IgnoreFile;

// Puts the rules of `text`, which stand in `folder`, before `outer`. NULL is the empty chain.
const IgnoreFile *ignore_parse(Arena *arena, const IgnoreFile *outer, const char *folder,
                               const char *text);
// The same for the file at `path`, if it can be read.
const IgnoreFile *ignore_read(Arena *arena, const IgnoreFile *outer, const char *folder,
                              const char *path);
// The rules that hold in a whole repository: its info/exclude, and the user's global file.
const IgnoreFile *ignore_of_repository(Arena *arena, const char *root);
// Where the index of the work tree at `root` is kept.
const char *ignore_index_path(Arena *arena, const char *root);

// Whether the rules ignore `path` itself; the folders above it are the caller's to test.
bool ignore_matches(const IgnoreFile *chain, const char *path, bool is_folder);
