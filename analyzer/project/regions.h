// A repository may hold several packages, each with settings, pins and an environment of its own. A
// Region is the files that share all three. A file's is found from the folders above it, so it is
// the same wherever a run starts.
//
// What was read stays as it is for the life of the Regions. They serve one thread at a time.

#pragma once

#include "project/environment.h"
#include "project/settings.h"
#include "project/versions.h"

// What a file is judged by.
typedef struct {
  VersionRange range; // an open end stops at the oldest or newest known version
  const char *text;   // "2.3", or "2.1-2.14" for a range
  // For people, to follow the version: "from uv.lock", "from --torch-version", "the newest known".
  const char *explanation;
} KnownVersion;

typedef struct {
  const Settings *settings;
  KnownVersion torch, python;
  bool has_old_transformers;
  const Environment *environment; // or NULL
  const char *environment_name;   // its path as people would give it, or NULL
  Problem script_problem; // of a file whose own comment cannot be read; else its message is NULL
} Region;

typedef struct {
  const char *name, *value;
} GivenOption;

typedef Array(GivenOption) GivenOptions;

typedef struct Regions Regions;

// `directory` is the working directory. The flags are copied, and override every settings file.
// NULL if one of them is wrong.
Regions *regions_new(const char *directory, const GivenOptions *flags, Buffer *error);
void regions_delete(Regions *regions);

// Paths are absolute, and need not exist. A wrong settings file counts as absent here.
const Settings *regions_settings(Regions *regions, const char *folder);
// Why the nearest settings file is wrong, or NULL.
const char *regions_error(Regions *regions, const char *folder);
const Region *region_of_folder(Regions *regions, const char *folder);
// A script may name its own dependencies, in a comment.
const Region *region_of_file(Regions *regions, const Source *source);

// Appends the pin files of this folder and those above that could not be read, if they are new.
void regions_add_problems(Regions *regions, const char *folder, Arena *arena, Problems *problems);

// Changes with anything that the files of the folder are judged by.
uint64_t regions_digest(Regions *regions, const char *folder);
// Whether `fresh` says the same as `old` of every folder that `old` was asked about.
bool regions_agree(Regions *old, Regions *fresh);
