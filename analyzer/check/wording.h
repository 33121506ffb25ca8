// Puts faults into words.

#pragma once

#include "check/fault.h"

// The pattern's `what`, with the subject in place of "{}".
const char *described(Arena *arena, const Pattern *pattern, const char *subject);
// "under PyTorch before 2.4"
const char *versions_text(Arena *arena, VersionRange versions);
// A copy of the fault's finding, complete, with all its strings in the arena.
Finding worded(Arena *arena, const Fault *fault);
// "from Python 3.14 on"
const char *python_versions_text(Arena *arena, VersionRange versions);
// The text of an exception as that version of Python words it. `text` may be NULL.
const char *raised_under(Arena *arena, const char *text, unsigned python);
