// Hash maps to pointers, keyed by Name or by number. A zeroed map is empty, and a missing key reads
// as NULL. Each lives in an arena, or on the heap if the arena is NULL. Key bytes are borrowed.

#pragma once

#include "base/name.h"

typedef struct {
  Name key; // `data` is NULL in a free entry
  void *value;
} MapEntry;

typedef struct {
  MapEntry *entries;
  uint32_t count, capacity;
  uint64_t key_bits; // most lookups miss, and in a small map this tells without a probe
} Map;

// The key's entry, or the free one that it would take. The map must not be empty.
MapEntry *map_probe(const Map *map, Name key);

static inline void *map_get(const Map *map, Name key) {
  return map->key_bits & name_bit(key) ? map_probe(map, key)->value : NULL;
}

void map_put(Arena *arena, Map *map, Name key, const void *value);
// Only for maps on the heap.
void map_free(Map *map);

typedef struct {
  uint64_t key; // 0 in a free entry
  void *value;
} IdMapEntry;

typedef struct {
  IdMapEntry *entries;
  uint32_t count, capacity;
} IdMap;

// Keys must not be 0.
void *id_map_get(const IdMap *map, uint64_t key);
void id_map_put(Arena *arena, IdMap *map, uint64_t key, const void *value);
void id_map_free(IdMap *map);

static inline uint64_t id_of(const void *pointer) { return (uint64_t)(uintptr_t)pointer; }
