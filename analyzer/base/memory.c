#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__SANITIZE_ADDRESS__)
#define EXACT_BLOCKS 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define EXACT_BLOCKS 1
#endif
#endif
// Under AddressSanitizer each allocation is a block of its own, or overruns would go unseen.
#ifndef EXACT_BLOCKS
#define EXACT_BLOCKS 0
#endif

enum { FIRST_BLOCK = 1024, LARGEST_BLOCK = 64 * 1024 };

struct ArenaBlock {
  ArenaBlock *previous;
  char data[];
};

static void *checked(void *block) {
  if (block) return block;
  (void)fputs("pickleproof: out of memory\n", stderr);
  abort();
}

void *must_allocate(size_t size) { return checked(malloc(size ? size : 1)); }

void *must_allocate_zeroed(size_t count, size_t size) {
  return checked(calloc(count ? count : 1, size ? size : 1));
}

void *must_reallocate(void *block, size_t size) { return checked(realloc(block, size ? size : 1)); }

char *must_duplicate(const char *text) {
  size_t size = strlen(text) + 1;
  return memcpy(must_allocate(size), text, size);
}

static char *add_block(Arena *arena, size_t size) {
  ArenaBlock *block = must_allocate_zeroed(1, sizeof(ArenaBlock) + size);
  block->previous = arena->blocks;
  arena->blocks = block;
  arena->reserved += size;
  return block->data;
}

// Blocks grow slowly, because thousands of arenas live at once and most stay small.
static size_t next_block_size(const Arena *arena) {
  size_t size = arena->reserved / 4 + FIRST_BLOCK;
  return size < LARGEST_BLOCK ? size : LARGEST_BLOCK;
}

void *arena_allocate_anew(Arena *arena, size_t size) {
  size_t block_size = next_block_size(arena);
  if (EXACT_BLOCKS || size > block_size / 2) return add_block(arena, size);
  arena->next = add_block(arena, block_size);
  arena->room = block_size;
  return arena_allocate(arena, size);
}

void arena_free(Arena *arena) {
  while (arena->blocks) {
    ArenaBlock *previous = arena->blocks->previous;
    free(arena->blocks);
    arena->blocks = previous;
  }
  *arena = (Arena){0};
}
