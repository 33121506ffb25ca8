// The valid name that a misspelt one was probably meant to be.

#pragma once

#include "base/name.h"

// The candidate that the fewest edits turn `name` into, the first of them on a tie. Case, and the
// difference between `-` and `_`, cost nothing. NULL only if there are no candidates.
const char *nearest_name(const char *name, const char *const *candidates, size_t count);
