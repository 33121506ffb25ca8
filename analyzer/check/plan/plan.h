// Which roots a check needs.

#pragma once

#include "check/schedule.h"

// `results` gets, in a fixed order, all that bear on the named files. False if cancelled.
bool run_planned_roots(Scheduler *scheduler, const CheckRequest *request, Arena *arena,
                       RootResults *results);
