#include "base/array.h"

#include <string.h>

enum { FIRST_CAPACITY = 4 };

void *array_grown(Arena *arena, void *items, uint32_t *capacity, size_t item_size) {
  size_t used = *capacity * item_size;
  *capacity = *capacity ? *capacity * 2 : FIRST_CAPACITY;
  if (!arena) return must_reallocate(items, *capacity * item_size);
  void *moved = arena_allocate(arena, *capacity * item_size);
  if (used) memcpy(moved, items, used);
  return moved;
}

bool strings_contain(const Strings *strings, const char *wanted) {
  array_each (each, strings)
    if (strcmp(*each, wanted) == 0) return true;
  return false;
}
