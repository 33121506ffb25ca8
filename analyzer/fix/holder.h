// The uses of a model, or of any object that holds a fixed value, that cannot show the fix.

#pragma once

#include "fix/trail.h"

// What a fix changes in the holder. Each one rules out some uses that are harmless otherwise.
typedef enum {
  CHANGES_CHILDREN = 1 << 0, // `modules()`, `apply()` and `repr()` show one more
  CHANGES_BUFFERS = 1 << 1,  // `buffers()` has one more, and wrappers synchronize it
  CHANGES_CASTS = 1 << 2,    // `half()` reaches a tensor that it did not
  CHANGES_COPIES = 1 << 3,   // a copy no longer shares something with the original
} HolderChanges;

// A Trail to give the holders to. Whatever holds a holder is followed too.
Trail *holder_trail(Arena *arena, unsigned changes);
// The same for a value's own Trail, once it is known what the fix changes.
bool has_only_harmless_uses(const Spot *value, UseTest *is_harmless, unsigned changes);
