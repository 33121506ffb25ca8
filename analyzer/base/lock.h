// Locks. Threads themselves are started by parallel.h.

#pragma once

#ifdef _WIN32
typedef void *Lock; // an SRWLOCK
#else
#include <pthread.h>
typedef pthread_mutex_t Lock;
#endif

// A lock is not recursive, and must not be moved between these two.
void lock_init(Lock *lock);
void lock_destroy(Lock *lock);

void lock_take(Lock *lock);
void lock_release(Lock *lock);
