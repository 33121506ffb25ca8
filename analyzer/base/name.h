// A Name is a borrowed run of bytes with its hash: an identifier, a dotted name or a map key.
// It need not end in NUL, so print it with "%.*s" and NAME_ARG.

#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/array.h"

typedef struct {
  const char *data;
  uint32_t length;
  uint32_t hash;
} Name;

typedef Array(Name) Names;

#define NAME_ARG(name) (int)(name).length, (name).data ? (name).data : ""

// FNV-1a. Fingerprints are stored by users, so this function must never change.
#define HASH_SEED UINT64_C(0xcbf29ce484222325)
static inline uint64_t hash_bytes(uint64_t hash, const void *data, size_t length) {
  const unsigned char *bytes = data;
  for (size_t i = 0; i < length; i++) hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3);
  return hash;
}

static inline Name name_of_bytes(const char *data, size_t length) {
  uint64_t hash = hash_bytes(HASH_SEED, data, length);
  return (Name){data, (uint32_t)length, (uint32_t)(hash ^ (hash >> 32))};
}

static inline Name name_of(const char *text) { return name_of_bytes(text, strlen(text)); }

// Most names are too short to repay a call of memcmp, so their two ends are compared in place.
static inline bool same_bytes(const char *a, const char *b, uint32_t length) {
  if (length > 16) return memcmp(a, b, length) == 0;
  if (length >= 8) return memcmp(a, b, 8) == 0 && memcmp(a + length - 8, b + length - 8, 8) == 0;
  if (length >= 4) return memcmp(a, b, 4) == 0 && memcmp(a + length - 4, b + length - 4, 4) == 0;
  return !length ||
         (a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1]);
}

static inline bool name_equals(Name a, Name b) {
  return a.hash == b.hash && a.length == b.length &&
         (a.data == b.data || same_bytes(a.data, b.data, a.length));
}

// A set of names in 64 bits. It may seem to hold others too.
static inline uint64_t name_bit(Name name) { return UINT64_C(1) << (name.hash >> 26); }

static inline bool name_starts_with(Name name, const char *prefix) {
  size_t length = strlen(prefix);
  return name.length >= length && (!length || memcmp(name.data, prefix, length) == 0);
}

static inline bool name_is(Name name, const char *text) {
  return name.length == strlen(text) && name_starts_with(name, text);
}

bool name_ends_with(Name name, const char *suffix);
// Where `part` first stands in the name, or NULL. Neither needs its hash.
const char *name_find(Name name, Name part);

static inline bool name_contains(Name name, const char *part) {
  return name_find(name, (Name){part, (uint32_t)strlen(part)}) != NULL;
}

bool name_contains_any(Name name, const char *words);
// Whether a name such as "a.b.c" has this among its parts.
bool name_has_part(Name whole, char separator, Name part);
// Whether the name is one of the words of `list`, which are separated by single spaces.
bool name_in_list(Name name, const char *list);
// Takes the next word off `*list`, skipping white space and commas. False at the end.
bool next_word(const char **list, Name *word);
// "a.b.c" has the last part "c" and the parent "a.b". A plain name has an empty parent.
Name name_last_part(Name dotted);
Name name_parent(Name dotted);
// "first.second", in the arena.
Name name_join(Arena *arena, Name first, Name second);
// A copy that ends in NUL.
char *name_text(Arena *arena, Name name);
