// What the checks need to know of optimizers and of the keys of a loaded state dict.

#pragma once

#include "flow/evaluator.h"

// The text of a key that stands for all those of a loaded value. What is put before it has been
// added to each key, and what follows it lists the prefixes that were removed.
#define ANY_KEY WILDCARD "\2"

bool is_scheduler(const Value *value);
