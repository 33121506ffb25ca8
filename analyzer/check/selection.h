// Which roots to run.

#pragma once

#include "check/checker.h"
#include "check/fault.h"

// In a fixed order: by path, and within a file by position, with its statements last.
Roots select_roots(Project *project, const CheckRequest *request, const CheckOptions *options,
                   Arena *arena);
