// Options are kept as they were given, and applied anew each time that the settings are read.

#pragma once

#include "base/map.h"
#include "pickleproof.h"
#include "project/regions.h"

struct PickleproofOptions {
  GivenOptions assignments;
  Strings paths;
  // These two concern one run, and have no place in a settings file.
  bool eager, no_baseline;
  Arena arena;
};

// Maps the name of each option that has a value to that value, written as its flag would take it.
Map options_in_effect(const PickleproofOptions *options, const Settings *settings, Arena *arena);

// Hands the message to the caller of a public function, empties the buffer and returns `status`.
PickleproofStatus fail_with(PickleproofStatus status, Buffer *message, char **error);
