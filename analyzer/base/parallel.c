#include "base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/system.h"

enum { STACK_BYTES = 16 * 1024 * 1024 };

typedef struct {
  atomic_size_t next;
  size_t count;
  ParallelTask *task;
  void *context;
} Loop;

typedef struct {
  Loop *loop;
  unsigned number;
  Thread *thread;
} Worker;

static void work(void *argument) {
  const Worker *worker = argument;
  Loop *loop = worker->loop;
  for (;;) {
    size_t index = atomic_fetch_add(&loop->next, 1);
    if (index >= loop->count) return;
    loop->task(loop->context, index, worker->number);
  }
}

void parallel_for(size_t count, unsigned threads, ParallelTask *task, void *context) {
  if (threads > count) threads = (unsigned)count;
  Loop loop = {.count = count, .task = task, .context = context};
  Worker *workers = must_allocate_zeroed(threads, sizeof(Worker));
  unsigned started = 0;
  for (; started < threads; started++) {
    workers[started] = (Worker){.loop = &loop, .number = started};
    workers[started].thread = thread_start(STACK_BYTES, work, &workers[started]);
    if (!workers[started].thread) break;
  }
  // Where the system refuses threads, slow is better than nothing.
  if (!started) work(&(Worker){.loop = &loop});
  for (unsigned i = 0; i < started; i++) thread_join(workers[i].thread);
  free(workers);
}
