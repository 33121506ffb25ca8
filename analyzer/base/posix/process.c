#include "base/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/file.h"

// Each root frees all that it took. glibc would hand that back, and fault it in again for the next.
static void keep_freed_memory(void) {
#ifdef __GLIBC__
  mallopt(M_TOP_PAD, 4 * MEBIBYTE);
  mallopt(M_TRIM_THRESHOLD, 32 * MEBIBYTE);
  mallopt(M_MMAP_THRESHOLD, 4 * MEBIBYTE);
#endif
}

// NOLINTNEXTLINE(readability-non-const-parameter): Windows replaces them
void process_prepare(int *count, char ***arguments) {
  (void)count;
  (void)arguments;
  // A closed pipe or a limit on file size must fail a write, not end the process without a word.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  keep_freed_memory();
}

const char *process_variable(const char *name) { return getenv(name); }

const char *home_folder(void) { return getenv("HOME"); }

bool process_is_gone(int32_t id) { return kill(id, 0) != 0 && errno == ESRCH; }

double clock_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
