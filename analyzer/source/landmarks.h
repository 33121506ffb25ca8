// What a folder is part of: a package, a project, a repository, an installed library. Each folder's
// answer follows from its parent's and a few calls of stat(). Folders are NULL where there is none.

#pragma once

#include "base/name.h"

typedef struct Landmarks {
  const char *folder;
  struct Landmarks *parent;
  const char *repository;  // the nearest folder with .git
  const char *project;     // the nearest with pyproject.toml, requirements.txt or the like
  const char *package_top; // the outermost package around the folder
  const char *installed;   // the top-level package, if that lies in site-packages or the like
  enum { SITE_UNKNOWN, SITE_NO, SITE_YES } site; // private
} Landmarks;

// `parent` is NULL for the root. The path must live as long as the arena.
Landmarks *landmarks_below(Arena *arena, Landmarks *parent, const char *folder);
Landmarks *landmarks_of(Arena *arena, const char *folder);

// Whether libraries are installed straight into the folder. This may list it, once.
bool landmarks_is_site(Landmarks *landmarks);
// Whether the folder holds everybody's files: the root, a home folder or what is above it, /tmp.
bool is_shared_folder(const char *folder);
// Whether Python could import a file or folder of this name, which has no extension.
bool is_importable(Name name);

// The deepest folder that holds all of the absolute `paths`, or `otherwise` if there are none.
const char *common_folder(Arena *arena, const Strings *paths, const char *otherwise);
