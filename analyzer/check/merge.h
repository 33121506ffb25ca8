// From what each root saw to one finding for each cause.

#pragma once

#include "check/fault.h"

// Appends the findings of `results`, which must be in a fixed order, sorted by place and rule.
void merge_results(const RootResults *results, Project *project, Arena *arena, Findings *findings);
int compare_findings(const Finding *a, const Finding *b);
