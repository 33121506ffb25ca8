// Allocation. Running out of memory ends the process here, so that no caller checks for NULL.

#pragma once

#include <stddef.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Release the result of these with free().
void *must_allocate(size_t size);
void *must_allocate_zeroed(size_t count, size_t size);
void *must_reallocate(void *block, size_t size);
char *must_duplicate(const char *text);

// An arena owns many allocations that end together. A zeroed Arena is empty and ready for use.
// It is not safe to allocate from one arena on two threads.
typedef struct ArenaBlock ArenaBlock;
typedef struct {
  ArenaBlock *blocks;
  char *next;
  size_t room;     // bytes left at `next`
  size_t reserved; // bytes taken from the system so far
} Arena;

// For arena_allocate, when the present block is full.
void *arena_allocate_anew(Arena *arena, size_t size);

// Zeroed memory, aligned for pointers and doubles.
static inline void *arena_allocate(Arena *arena, size_t size) {
  size_t aligned = (size + sizeof(double) - 1) & ~(sizeof(double) - 1);
  if (aligned >= arena->room) return arena_allocate_anew(arena, size);
  void *result = arena->next;
  arena->next += aligned;
  arena->room -= aligned;
  return result;
}

static inline void *arena_copy(Arena *arena, const void *data, size_t size) {
  void *copy = arena_allocate(arena, size);
  return size ? memcpy(copy, data, size) : copy;
}

// Releases everything and leaves the arena empty.
void arena_free(Arena *arena);

#define arena_new(arena, Type) ((Type *)arena_allocate((arena), sizeof(Type)))
#define arena_new_array(arena, Type, count)                                                        \
  ((Type *)arena_allocate((arena), sizeof(Type) * (count)))
