// Finds the PyTorch version to judge by, from text alone: nothing is run.

#pragma once

#include "project/settings.h"

typedef enum {
  TORCH_FROM_FLAG,
  TORCH_FROM_SETTINGS,
  TORCH_FROM_LOCK_FILE,
  TORCH_FROM_REQUIREMENTS, // requirements.txt, pyproject.toml, setup.py, environment.yml and so on
  TORCH_FROM_ENVIRONMENT,
  TORCH_FROM_NOWHERE, // the newest known is assumed
} TorchOrigin;

typedef struct {
  VersionRange range; // an open end stops at the oldest or newest known version
  const char *text;   // "2.3", or "2.1-2.14" for a range
  TorchOrigin origin;
  const char *path; // absolute, of the file or environment that says so; or NULL
  // For people, to follow the version: "from uv.lock", "from --torch-version", "the newest known".
  const char *explanation;
} TorchVersion;

// Looks in and above the folder that the absolute `paths` have in common. Call settings_load first.
TorchVersion torch_version_find(const Settings *settings, const Strings *paths, Arena *arena);
