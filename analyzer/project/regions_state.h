// The inside of the Regions. Private to this folder.

#pragma once

#include "project/pins.h"
#include "project/regions.h"
#include "source/landmarks.h"

// A folder. All that it knows follows from its parent and its own files.
typedef struct Area {
  const char *path;
  struct Area *parent;
  const Settings *settings;
  const char *error; // of the nearest settings file
  uint64_t settings_digest;

  // Known once `region` is.
  Landmarks *marks;
  Pin pins[PINNED_COUNT];
  const Environment *local; // the nearest that lies in the project
  Problems problems;        // its own and those above
  const Region *region;
} Area;

struct Regions {
  const char *directory;
  GivenOptions flags;
  Array(Settings *) settings; // the first is from the flags alone
  Map areas;                  // by path
  Array(Area *) area_list;
  Map environments; // by the path that was tried
  Map regions;      // by their description
  Strings activated;
  Arena arena;
};

// As environment_read, but once for each path.
const Environment *environment_at(Regions *regions, const char *path);
// Reads the pins of the area and those above it.
const Region *area_region(Regions *regions, Area *area);
// The Region of the area, but for these pins.
const Region *region_with_pins(Regions *regions, const Area *area, const Pin *pins);
