// A line's hash is a polynomial over the next hundred UTF-16 units of the file that are not blanks.

#include "report/line_hash.h"

#include <inttypes.h>

#include "base/map.h"
#include "base/utf8.h"

enum {
  WINDOW = 100,
  BASE = 37,
  END_OF_FILE = 0xFFFF,
  FIRST_ASTRAL = 0x10000,
  HIGH_SURROGATES = 0xD800,
  LOW_SURROGATES = 0xDC00,
};

typedef Array(uint16_t) Units;

static void push_character(Units *units, uint32_t code_point) {
  if (code_point < FIRST_ASTRAL) {
    array_push(NULL, units, (uint16_t)code_point);
    return;
  }
  array_push(NULL, units, (uint16_t)(HIGH_SURROGATES + ((code_point - FIRST_ASTRAL) >> 10)));
  array_push(NULL, units, (uint16_t)(LOW_SURROGATES + (code_point & 0x3FF)));
}

// Without blanks, and with LF for every line end.
static Units significant_units(const Buffer *file) {
  Units units = {0};
  const char *at = buffer_text(file);
  for (const char *end = at + file->length; at < end;) {
    uint32_t code_point = 0;
    size_t size = utf8_decode_text(at, &code_point);
    at += size ? size : 1;
    if (!size) code_point = REPLACEMENT_CHARACTER;
    if (code_point == '\r' && *at == '\n') continue;
    if (code_point == ' ' || code_point == '\t') continue;
    push_character(&units, code_point == '\r' ? '\n' : code_point);
  }
  push_character(&units, END_OF_FILE);
  return units;
}

Strings line_hashes(const Buffer *file, Arena *arena) {
  Strings hashes = {0};
  IdMap occurrences = {0};
  Units units = significant_units(file);
  for (uint32_t start = 0; start < units.count; start++) {
    if (start && units.items[start - 1] != '\n') continue;
    uint64_t hash = 0;
    for (uint32_t i = start; i < start + WINDOW; i++)
      hash = hash * BASE + (i < units.count ? units.items[i] : 0);
    uint64_t key = hash ? hash : 1;
    unsigned *count = id_map_get(&occurrences, key);
    if (!count) id_map_put(arena, &occurrences, key, count = arena_new(arena, unsigned));
    array_push(arena, &hashes, arena_printf(arena, "%" PRIx64 ":%u", hash, ++*count));
  }
  array_free(&units);
  return hashes;
}
