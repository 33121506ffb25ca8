// Growable arrays. A zeroed array is empty. Each lives in an arena, or on the heap if the arena is
// NULL; always pass the same one. The macros evaluate `array` more than once.

#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"

#define Array(Type)                                                                                \
  struct {                                                                                         \
    Type *items;                                                                                   \
    uint32_t count, capacity;                                                                      \
  }

// Returns `items`, moved if need be so that one more fits.
void *array_grown(Arena *arena, void *items, uint32_t *capacity, size_t item_size);

// The item must not itself push onto the same array.
#define array_push(arena, array, ...)                                                              \
  ((void)((array)->count == (array)->capacity &&                                                   \
          ((array)->items = array_grown((arena), (void *)(array)->items, &(array)->capacity,       \
                                        sizeof(__typeof__(*(array)->items))))),                    \
   (void)((array)->items[(array)->count] = (__VA_ARGS__)), (void)(array)->count++)

#define array_last(array) ((array)->items[(array)->count - 1])

// `item` points to each element in turn. The array must not grow meanwhile.
#define array_each(item, array)                                                                    \
  for (__typeof__(*(array)->items) *item = (array)->items;                                         \
       (item) && (item) < (array)->items + (array)->count; (item)++)

// Takes out the elements that equal `value`, which must not itself be read from the array.
#define array_remove(array, value)                                                                 \
  do {                                                                                             \
    uint32_t kept_ = 0;                                                                            \
    array_each (each_, array)                                                                      \
      if (*each_ != (value)) (array)->items[kept_++] = *each_;                                     \
    (array)->count = kept_;                                                                        \
  } while (0)

#define array_sort(array, compare)                                                                 \
  ((array)->count > 1 ? qsort((void *)(array)->items, (array)->count,                              \
                              sizeof(__typeof__(*(array)->items)), (compare))                      \
                      : (void)0)

// Only for arrays on the heap.
#define array_free(array)                                                                          \
  (free((void *)(array)->items), (void)((array)->items = NULL),                                    \
   (void)((array)->count = (array)->capacity = 0))

typedef Array(const char *) Strings;

bool strings_contain(const Strings *strings, const char *wanted);
