// Trees by their digest. A digest has no names or values in it, so imports, class headers and the
// functions that are copied from model to model come back again and again, and are parsed once.

#pragma once

#include <tree_sitter/api.h>

#include "base/map.h"

typedef struct {
  Map trees; // digest to TSTree
  Arena keys;
  size_t bytes; // of the digests
} TreeGeneration;

enum { OFFERS_REMEMBERED = 8192 };

// A zeroed one is empty. When `young` is full, `old` is dropped, except for what was used since.
typedef struct {
  TreeGeneration young, old;
  uint32_t offered[OFFERS_REMEMBERED]; // hashes of digests
} TreeCache;

// A tree that the caller must delete, or NULL.
TSTree *tree_cache_get(TreeCache *cache, Name digest);
// Keeps a copy of the tree if it has been offered before, since most are never needed again.
void tree_cache_offer(TreeCache *cache, Name digest, const TSTree *tree);
void tree_cache_free(TreeCache *cache);
