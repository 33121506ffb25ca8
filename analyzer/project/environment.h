// An Environment is where a Python finds its installed packages. It is read, and never run.

#pragma once

#include "base/map.h"
#include "syntax/rules.h"

typedef struct {
  const char *prefix; // absolute: its top folder
  Strings sites;      // the folders that packages are installed in, in the order of sys.path
  Strings added;      // the folders that .pth files put after those, as an editable install does
  Map mapped;         // the folder or file of each top-level name that setuptools redirects
  uint32_t torch, python, transformers; // as in a VersionRange; 0 if it has none
} Environment;

// `path` is the top of an environment, its interpreter, or a folder of installed packages. NULL if
// it is none of these.
const Environment *environment_read(const char *path, Arena *arena);

// The environments that the shell has activated, as paths that may lead nowhere.
Strings activated_virtual_environments(Arena *arena);
const char *activated_conda_environment(void);
