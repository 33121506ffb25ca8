// The sources that git tracks. No .gitignore holds for them.

#pragma once

#include "base/name.h"

// Sorted paths below the repository's root. That of a submodule ends in `/`.
typedef Strings TrackedPaths;

// Reads an index in format 2, 3 or 4. One that is damaged or split tracks nothing.
TrackedPaths git_index_parse(Arena *arena, const void *bytes, size_t length);
// The same for the file at `path`, if it can be read.
TrackedPaths git_index_read(Arena *arena, const char *path);

// Whether `path`, relative to the root, is tracked, or is a folder that holds something tracked.
bool git_index_has(const TrackedPaths *tracked, const char *path, bool is_folder);
