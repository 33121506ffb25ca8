#include "syntax/known_lines.h"

#include <pthread.h>

#include "base/map.h"

// All is forgotten when it outgrows this. The common lines are soon back.
enum { MAX_BYTES = 12 * 1024 * 1024 };

typedef struct {
  uint32_t count;
  Twig twigs[];
} Cutting;

struct KnownLines {
  pthread_mutex_t lock;
  Map cuttings; // by the line's text
  Arena arena;
};

KnownLines *known_lines_new(void) {
  KnownLines *known = must_allocate_zeroed(1, sizeof(KnownLines));
  pthread_mutex_init(&known->lock, NULL);
  return known;
}

static void forget_all(KnownLines *known) {
  map_free(&known->cuttings);
  arena_free(&known->arena);
}

void known_lines_delete(KnownLines *known) {
  forget_all(known);
  pthread_mutex_destroy(&known->lock);
  free(known);
}

bool known_lines_recall(KnownLines *known, Name line, Tree *tree) {
  pthread_mutex_lock(&known->lock);
  const Cutting *cutting = map_get(&known->cuttings, line);
  for (uint32_t i = 0; cutting && i < cutting->count; i++)
    array_push(NULL, &tree->twigs, cutting->twigs[i]);
  pthread_mutex_unlock(&known->lock);
  return cutting != NULL;
}

void known_lines_keep(KnownLines *known, Name line, const Tree *tree, uint32_t first) {
  uint32_t count = tree->twigs.count - first;
  size_t size = count * sizeof(Twig);
  if (size > MAX_BYTES / 100) return;
  pthread_mutex_lock(&known->lock);
  if (known->arena.reserved > MAX_BYTES) forget_all(known);
  line.data = arena_copy(&known->arena, line.data, line.length);
  Cutting *cutting = arena_allocate(&known->arena, sizeof(Cutting) + size);
  cutting->count = count;
  memcpy(cutting->twigs, twig_at(tree, first), size);
  map_put(NULL, &known->cuttings, line, cutting);
  pthread_mutex_unlock(&known->lock);
}
