// What posix/ and windows/ each provide for the rest of base/. Private to this folder.

#pragma once

#include "base/file.h"

enum {
  MAX_TEMPORARY_NAMES = 1000,
  COARSEST_CLOCK_SECONDS = 2, // some file systems keep times no finer
};

// For reading, without waiting on a FIFO or a device. Returns a descriptor or -1. `error` may be
// NULL.
int open_regular_file(const char *path, uint64_t *size, Buffer *error);
void close_descriptor(int descriptor);
// Describes the errno value unless `error` is NULL, and returns false.
bool fail_with_errno(int number, Buffer *error);

typedef struct Thread Thread;
// NULL if the system refuses.
Thread *thread_start(size_t stack_bytes, void (*run)(void *), void *argument);
// Waits for its end, and frees it.
void thread_join(Thread *thread);
