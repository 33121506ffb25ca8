// Finds the files to check. All paths are absolute and normalized, and results live in the arena.

#pragma once

#include "source/glob.h"
#include "source/source.h"

// Zeroed, these are the defaults.
typedef struct WalkOptions {
  PathPatterns exclude; // takes the place of the default list, if `replaces_defaults`
  PathPatterns extend_exclude;
  bool replaces_defaults;
  bool force_exclude; // the patterns also apply to paths that are named
  bool skip_gitignore;
  const char *root;      // the folder of the settings file, or NULL
  const char *directory; // the working directory, or NULL
  // The options that hold inside a folder, which may have settings of its own. NULL if these do.
  const struct WalkOptions *(*in_folder)(void *context, const char *folder);
  void *context;
} WalkOptions;

// Appends the named files, whatever their extension, and the .py and .ipynb files below the named
// folders; sorted, each once. What cannot be listed becomes a Problem. Returns NULL, or the first
// of `paths` that does not exist.
const char *walk_paths(const Strings *paths, const WalkOptions *options, Arena *arena,
                       Strings *files, Problems *problems);

// Whether the patterns exclude this file or a folder that it is in. The file need not exist.
bool walk_excludes(const WalkOptions *options, const char *path);

// Whether `force_exclude` keeps out this path, which is named.
bool walk_refuses(const WalkOptions *options, const char *path);

// Appends the files of the projects that `paths` lie in, and `files`, which walk_paths gave for
// them; sorted, each once. The paths need not exist. A project is the folder of the settings, else
// the repository, else the top of the package or the script's own folder. One that proves too large
// to be a project, such as a home folder, gives way to the next smaller.
void walk_surroundings(const Strings *paths, const Strings *files, const WalkOptions *options,
                       Arena *arena, Strings *all);
