// The names of Python's standard library.

#pragma once

#include "base/name.h"

// Whether Python 3.8 to 3.14 ships a top-level module of this name, on any platform.
bool is_standard_library(Name top_level);
