// Open addressing with linear probing. Capacities are powers of two, at most three quarters full.

#include "base/map.h"

enum { FIRST_CAPACITY = 8 };

static bool is_crowded(uint32_t count, uint32_t capacity) { return count >= capacity / 4 * 3; }

static uint32_t doubled(uint32_t capacity) { return capacity ? capacity * 2 : FIRST_CAPACITY; }

static void *new_entries(Arena *arena, size_t count, size_t size) {
  return arena ? arena_allocate(arena, count * size) : must_allocate_zeroed(count, size);
}

MapEntry *map_probe(const Map *map, Name key) {
  uint32_t mask = map->capacity - 1;
  uint32_t i = key.hash & mask;
  while (map->entries[i].key.data && !name_equals(map->entries[i].key, key)) i = (i + 1) & mask;
  return &map->entries[i];
}

static void grow_map(Arena *arena, Map *map) {
  Map old = *map;
  map->capacity = doubled(old.capacity);
  map->entries = new_entries(arena, map->capacity, sizeof(MapEntry));
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.entries[i].key.data) *map_probe(map, old.entries[i].key) = old.entries[i];
  if (!arena) free(old.entries);
}

void map_put(Arena *arena, Map *map, Name key, const void *value) {
  if (!key.data) key.data = "";
  if (is_crowded(map->count, map->capacity)) grow_map(arena, map);
  MapEntry *entry = map_probe(map, key);
  if (!entry->key.data) map->count++;
  map->key_bits |= name_bit(key);
  *entry = (MapEntry){key, (void *)value};
}

void map_free(Map *map) {
  free(map->entries);
  *map = (Map){0};
}

static IdMapEntry *find_id(const IdMap *map, uint64_t key) {
  uint32_t mask = map->capacity - 1;
  uint32_t i = (uint32_t)((key * UINT64_C(0x9e3779b97f4a7c15)) >> 32) & mask;
  while (map->entries[i].key && map->entries[i].key != key) i = (i + 1) & mask;
  return &map->entries[i];
}

static void grow_id_map(Arena *arena, IdMap *map) {
  IdMap old = *map;
  map->capacity = doubled(old.capacity);
  map->entries = new_entries(arena, map->capacity, sizeof(IdMapEntry));
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.entries[i].key) *find_id(map, old.entries[i].key) = old.entries[i];
  if (!arena) free(old.entries);
}

void *id_map_get(const IdMap *map, uint64_t key) {
  return map->count ? find_id(map, key)->value : NULL;
}

void id_map_put(Arena *arena, IdMap *map, uint64_t key, const void *value) {
  if (is_crowded(map->count, map->capacity)) grow_id_map(arena, map);
  IdMapEntry *entry = find_id(map, key);
  if (!entry->key) map->count++;
  *entry = (IdMapEntry){key, (void *)value};
}

void id_map_free(IdMap *map) {
  free(map->entries);
  *map = (IdMap){0};
}
