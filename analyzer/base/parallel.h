// A parallel loop.

#pragma once

#include <stddef.h>

// `worker` is below the thread count, and no two tasks with the same `worker` run at once.
typedef void ParallelTask(void *context, size_t index, unsigned worker);

// Runs `task` for each index below `count`, and returns when all are done. Tasks always run on
// new threads, whose stacks are large enough for the deepest syntax and calls that are accepted.
void parallel_for(size_t count, unsigned threads, ParallelTask *task, void *context);

unsigned available_cores(void);
