// Whether a lambda or a local function can be moved without the project noticing.

#pragma once

#include "fix/closure.h"

// Fills in the uses of the function that were seen, harmless or not.
bool can_hide_move(const Spot *function, const Closure *closure, Spots *uses);
