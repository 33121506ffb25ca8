// Wildcards as git has them: `*`, `?` and `[a-z]` stay within one part of a path, `**` spans parts,
// and `\` takes the meaning from the next character.

#pragma once

#include "base/name.h"

bool glob_matches(const char *pattern, const char *path);

// A pattern of the settings, with ruff's meaning: it matches the name of a file or folder anywhere,
// or its path from `base`. There `*` spans parts too, and `{a,b}` is a choice.
typedef struct {
  const char *pattern;
  const char *base; // the folder of the settings file, or the working directory for a flag
} PathPattern;

typedef Array(PathPattern) PathPatterns;

// Whether the pattern matches this absolute path itself; its folders are not tried.
bool path_pattern_matches(const PathPattern *pattern, const char *path);
// Whether it matches the path, or one of the folders between the pattern's base and the path.
bool path_pattern_covers(const PathPattern *pattern, const char *path);
