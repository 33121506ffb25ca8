// What posix/ and windows/ each provide for the rest of base/. Private to this folder.

#pragma once

#include "base/file.h"

enum { MAX_TEMPORARY_NAMES = 1000 };

// For reading, without waiting on a FIFO or a device. Returns a descriptor or -1. `error` may be
// NULL.
int open_regular_file(const char *path, uint64_t *size, Buffer *error);
void close_descriptor(int descriptor);
// Describes the errno value unless `error` is NULL, and returns false.
bool fail_with_errno(int number, Buffer *error);
void refuse_special_file(bool is_pipe, Buffer *error);
// From numbers that change with a file, and the time since they last did.
FileStamp stamp_of(const int64_t *facts, size_t count, int64_t age_seconds);
const char *temporary_beside(Arena *arena, const char *path, unsigned long process, int attempt);
// Where a file answers to several spellings, gives the last part the one that its folder lists.
void respell_last_part(Buffer *path);

// Installs the handlers of crash.h.
void catch_faults(void);
// Every thread runs its work through this, so that the handlers outlive an overflow of its stack.
void run_with_crash_stack(void (*run)(void *), void *argument);
// What a handler prints. NULL for all but the first thread that asks.
const char *last_words(const char *cause);

typedef struct Thread Thread;
// NULL if the system refuses.
Thread *thread_start(size_t stack_bytes, void (*run)(void *), void *argument);
// Waits for its end, and frees it.
void thread_join(Thread *thread);
