#include <process.h>

#include "base/lock.h"
#include "base/parallel.h"
#include "base/system.h"
#include "base/windows/win32.h"

_Static_assert(sizeof(Lock) == sizeof(SRWLOCK), "a Lock must hold an SRWLOCK");

void lock_init(Lock *lock) { InitializeSRWLock((SRWLOCK *)lock); }
void lock_destroy(Lock *lock) { (void)lock; }
void lock_take(Lock *lock) { AcquireSRWLockExclusive((SRWLOCK *)lock); }
void lock_release(Lock *lock) { ReleaseSRWLockExclusive((SRWLOCK *)lock); }

struct Thread {
  HANDLE handle;
  void (*run)(void *);
  void *argument;
};

static unsigned __stdcall enter(void *argument) {
  const Thread *thread = argument;
  run_with_crash_stack(thread->run, thread->argument);
  return 0;
}

Thread *thread_start(size_t stack_bytes, void (*run)(void *), void *argument) {
  Thread *thread = must_allocate(sizeof *thread);
  *thread = (Thread){.run = run, .argument = argument};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as numbers
  thread->handle = (HANDLE)_beginthreadex(NULL, (unsigned)stack_bytes, enter, thread,
                                          STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  if (thread->handle) return thread;
  free(thread);
  return NULL;
}

void thread_join(Thread *thread) {
  WaitForSingleObject(thread->handle, INFINITE);
  CloseHandle(thread->handle);
  free(thread);
}

unsigned available_cores(void) {
  DWORD_PTR allowed = 0;
  DWORD_PTR all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
  // The mask is empty for a process that spans several groups of 64 cores.
  unsigned cores = allowed ? (unsigned)__builtin_popcountll(allowed)
                           : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
  return cores ? cores : 1;
}
