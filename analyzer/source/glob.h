// Wildcards as git has them: `*`, `?` and `[a-z]` stay within one part of a path, `**` spans parts,
// and `\` takes the meaning from the next character.

#pragma once

#include "base/name.h"

bool glob_matches(const char *pattern, const char *path);

// A pattern of the settings, with ruff's meaning: it matches a path from `base`, and if it has no
// `/`, also the name of a file or folder anywhere. Here `*` spans parts too.
typedef struct {
  const char *pattern;
  const char *base; // the folder of the settings file, or the working directory for a flag
  bool is_anchored;
} PathPattern;

typedef Array(PathPattern) PathPatterns;

// Adds a pattern for each choice that `{a,b}` leaves in `text`. Returns NULL, or why it is invalid.
const char *path_patterns_add(Arena *arena, PathPatterns *patterns, const char *base,
                              const char *text);
// Whether a pattern matches this absolute path itself; its folders are not tried.
bool path_patterns_match(const PathPatterns *patterns, const char *path);
// Whether one matches the path, or one of the folders between the pattern's base and the path.
bool path_patterns_cover(const PathPatterns *patterns, const char *path);
