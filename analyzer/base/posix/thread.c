#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "base/lock.h"
#include "base/parallel.h"
#include "base/system.h"

void lock_init(Lock *lock) { pthread_mutex_init(lock, NULL); }
void lock_destroy(Lock *lock) { pthread_mutex_destroy(lock); }
void lock_take(Lock *lock) { pthread_mutex_lock(lock); }
void lock_release(Lock *lock) { pthread_mutex_unlock(lock); }

struct Thread {
  pthread_t id;
  void (*run)(void *);
  void *argument;
};

static void *enter(void *argument) {
  const Thread *thread = argument;
  run_with_crash_stack(thread->run, thread->argument);
  return NULL;
}

Thread *thread_start(size_t stack_bytes, void (*run)(void *), void *argument) {
  Thread *thread = must_allocate(sizeof *thread);
  *thread = (Thread){.run = run, .argument = argument};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  int failure = pthread_create(&thread->id, &attributes, enter, thread);
  pthread_attr_destroy(&attributes);
  if (!failure) return thread;
  free(thread);
  return NULL;
}

void thread_join(Thread *thread) {
  pthread_join(thread->id, NULL);
  free(thread);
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
