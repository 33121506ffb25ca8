// From what each root saw to one finding for each cause.

#pragma once

#include "check/fault.h"

// Appends the findings of `results`, which must be in a fixed order, sorted by place and rule.
void merge_results(const RootResults *results, VersionRange torch, Arena *arena,
                   Findings *findings);
// Appends what the project's own torch.load calls refuse of what it saves (loads.c).
void match_loads(const RootResults *results, VersionRange torch, Arena *arena, Faults *faults);
int compare_findings(const Finding *a, const Finding *b);
