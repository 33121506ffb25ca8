// The few words in a user's own names that count as evidence. Each stands for what the author
// meant, where the code alone cannot tell a fault from a plan. Nothing else in the analyzer may
// look at how a user's name is spelled. docs/limits.md has this table for users.

#pragma once

#include "base/name.h"

typedef enum {
  INTENT_KEEP_BEST,    // a state dict under this name is meant to stay as it was taken
  INTENT_OPTIMIZER,    // an unknown object of this name has no weights
  INTENT_RESUME,       // a file under this name was written by the project's own training
  INTENT_FOREIGN_FILE, // or by someone else's
  INTENT_MACHINES,     // a condition with this name asks how many devices or processes there are
  INTENT_PARALLELISM,  // a setting under this key is one that users change for their machine
} Intent;

// Whether one of the words of a snake_case or CamelCase name is, in any case, one for the intent.
bool name_suggests(Name name, Intent intent);
