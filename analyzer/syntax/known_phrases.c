#include "syntax/known_phrases.h"

#include "base/lock.h"
#include "base/map.h"

// All is forgotten when it outgrows this. The common phrases are soon back.
enum { MAX_BYTES = 8 * 1024 * 1024 };

typedef struct {
  uint32_t count;
  Twig twigs[];
} Cutting;

struct KnownPhrases {
  Lock lock;
  Map cuttings; // by the phrase's text
  Arena arena;
};

KnownPhrases *known_phrases_new(void) {
  KnownPhrases *known = must_allocate_zeroed(1, sizeof(KnownPhrases));
  lock_init(&known->lock);
  return known;
}

static void forget_all(KnownPhrases *known) {
  map_free(&known->cuttings);
  arena_free(&known->arena);
}

void known_phrases_delete(KnownPhrases *known) {
  forget_all(known);
  lock_destroy(&known->lock);
  free(known);
}

bool known_phrases_recall(KnownPhrases *known, Name phrase, Tree *tree) {
  lock_take(&known->lock);
  const Cutting *cutting = map_get(&known->cuttings, phrase);
  for (uint32_t i = 0; cutting && i < cutting->count; i++)
    array_push(NULL, &tree->twigs, cutting->twigs[i]);
  lock_release(&known->lock);
  return cutting != NULL;
}

void known_phrases_keep(KnownPhrases *known, Name phrase, const Tree *tree, uint32_t first) {
  uint32_t count = tree->twigs.count - first;
  size_t size = count * sizeof(Twig);
  if (size > MAX_BYTES / 100) return;
  lock_take(&known->lock);
  if (known->arena.reserved > MAX_BYTES) forget_all(known);
  phrase.data = arena_copy(&known->arena, phrase.data, phrase.length);
  Cutting *cutting = arena_allocate(&known->arena, sizeof(Cutting) + size);
  cutting->count = count;
  memcpy(cutting->twigs, twig_at(tree, first), size);
  map_put(NULL, &known->cuttings, phrase, cutting);
  lock_release(&known->lock);
}
