// The matches of @finding patterns, which are reported as they stand.

#pragma once

#include "check/inspection.h"

// A result like a root's, with one fault for each match in the module whose predicates hold.
RootResult *find_direct_faults(const Worker *worker, const Module *module);
