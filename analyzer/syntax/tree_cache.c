#include "syntax/tree_cache.h"

// A tree takes about 90 times the room of its digest.
enum { GENERATION_BYTES = 64 * 1024, LARGEST_DIGEST = GENERATION_BYTES / 8 };

static void free_generation(TreeGeneration *generation) {
  for (uint32_t i = 0; i < generation->trees.capacity; i++)
    ts_tree_delete(generation->trees.entries[i].value);
  map_free(&generation->trees);
  arena_free(&generation->keys);
  generation->bytes = 0;
}

static void keep(TreeCache *cache, Name digest, const TSTree *tree) {
  TSTree *copy = ts_tree_copy(tree);
  if (cache->young.bytes + digest.length > GENERATION_BYTES) {
    free_generation(&cache->old);
    cache->old = cache->young;
    cache->young = (TreeGeneration){0};
  }
  digest.data = arena_copy(&cache->young.keys, digest.data, digest.length);
  map_put(NULL, &cache->young.trees, digest, copy);
  cache->young.bytes += digest.length;
}

void tree_cache_offer(TreeCache *cache, Name digest, const TSTree *tree) {
  uint32_t *offered = &cache->offered[digest.hash % OFFERS_REMEMBERED];
  if (*offered == digest.hash && digest.length <= LARGEST_DIGEST) keep(cache, digest, tree);
  *offered = digest.hash;
}

TSTree *tree_cache_get(TreeCache *cache, Name digest) {
  const TSTree *young = map_get(&cache->young.trees, digest);
  if (young) return ts_tree_copy(young);
  const TSTree *old = map_get(&cache->old.trees, digest);
  TSTree *tree = old ? ts_tree_copy(old) : NULL;
  if (tree) keep(cache, digest, tree);
  return tree;
}

void tree_cache_free(TreeCache *cache) {
  free_generation(&cache->young);
  free_generation(&cache->old);
}
