#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"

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
  pthread_t thread;
} Worker;

static void *work(void *argument) {
  const Worker *worker = argument;
  Loop *loop = worker->loop;
  for (;;) {
    size_t index = atomic_fetch_add(&loop->next, 1);
    if (index >= loop->count) return NULL;
    loop->task(loop->context, index, worker->number);
  }
}

void parallel_for(size_t count, unsigned threads, ParallelTask *task, void *context) {
  if (threads > count) threads = (unsigned)count;
  Loop loop = {.count = count, .task = task, .context = context};
  Worker *workers = must_allocate_zeroed(threads, sizeof(Worker));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  unsigned started = 0;
  for (; started < threads; started++) {
    workers[started] = (Worker){.loop = &loop, .number = started};
    if (pthread_create(&workers[started].thread, &attributes, work, &workers[started])) break;
  }
  // Where the system refuses threads, slow is better than nothing.
  if (!started) work(&(Worker){.loop = &loop});
  for (unsigned i = 0; i < started; i++) pthread_join(workers[i].thread, NULL);
  pthread_attr_destroy(&attributes);
  free(workers);
}

unsigned available_cores(void) {
#ifdef CPU_COUNT
  // A job on a cluster is usually allowed fewer cores than the machine has.
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (unsigned)CPU_COUNT(&allowed);
#endif
  long cores = sysconf(_SC_NPROCESSORS_ONLN);
  return cores > 0 ? (unsigned)cores : 1;
}
