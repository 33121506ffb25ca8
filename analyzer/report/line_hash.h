// The hash by which GitHub code scanning knows an alert again after its line has moved.

#pragma once

#include "base/buffer.h"
#include "base/name.h"

// The hash of each line of the file, the first line's first, as "HASH:OCCURRENCE". It must equal
// what GitHub's upload step computes, which otherwise warns about each result.
Strings line_hashes(const Buffer *file, Arena *arena);
