// Version specifiers, read for their major and minor numbers. Private to this folder.

#pragma once

#include "project/versions.h"

#define ALL_VERSIONS ((VersionRange){0, ANY_FUTURE_TORCH})

// Reads "2.3.1+cu121", ">=2.1,<2.6", Poetry's "^2.1" or conda's "=2.1". An end that it leaves open
// is that of ALL_VERSIONS. False if it is no specifier, or allows no version.
bool specifier_range(const char *text, VersionRange *range);

// Stops the open ends at those of `known`.
VersionRange range_closed(VersionRange range, VersionRange known);

static inline bool range_is_exact(VersionRange range) { return range.oldest == range.newest; }

static inline bool range_is_all(VersionRange range) {
  return !range.oldest && range.newest == ANY_FUTURE_TORCH;
}

// Leaves the versions that both allow. False, and no change, if there is none.
bool range_narrow(VersionRange *range, VersionRange other);
// Takes in the other's versions, and those in between.
void range_widen(VersionRange *range, VersionRange other);
