// Faults that no mark leads to: a pass finds the place and words the sentence itself.

#pragma once

#include "check/inspection.h"

// It has no pattern if the rule behind the check is not loaded. The strings must outlive the root.
Fault stated_fault(const PatternIndex *index, Check check, Place anchor, const char *subject,
                   const char *statement);
// For a pass that concludes, and must leave the root's own copy of the trace as it is.
void append_trace_step(Arena *arena, Fault *fault, Place place, const char *message);
