#include "select/vocabulary.h"

#include "base/lanes.h"

// Code has about one distinct word in 60 bytes, so this leaves some 30 bits to each.
enum { BYTES_PER_BIT = 2, FEWEST_BITS = 2048 };
enum { BLOCK = 64, BATCH = 16 * BLOCK };

// Of a long word, only the length and the first and last eight bytes count. Eight bytes must be
// readable at `word`.
static inline uint64_t key_of(const char *word, uint32_t length) {
  uint32_t counted = length < 8 ? length : 8;
  uint64_t mask = UINT64_MAX >> (64 - 8 * counted);
  uint64_t key = ((eight_at(word) & mask) + length) * UINT64_C(0x9e3779b97f4a7c15);
  key =
      (key ^ key >> 29 ^ (eight_at(word + length - counted) & mask)) * UINT64_C(0xbf58476d1ce4e5b9);
  return key ^ key >> 32;
}

uint64_t word_key(Name word) {
  if (word.length >= 8) return key_of(word.data, word.length);
  if (!word.length) return 0;
  char padded[8] = {0};
  memcpy(padded, word.data, word.length);
  return key_of(padded, word.length);
}

// All three bits of a key lie in one cell, which costs one memory access.
static uint64_t bits_of(uint64_t key) {
  return UINT64_C(1) << (key >> 58) | UINT64_C(1) << (key >> 52 & 63) |
         UINT64_C(1) << (key >> 46 & 63);
}

// A bit for each of the BLOCK bytes from `start` that belongs to a word.
static uint64_t word_bytes(const Source *source, uint32_t start) {
  const char *bytes = source->text + start;
  char last_block[BLOCK];
  if (source->length - start < BLOCK)
    bytes = memcpy(memset(last_block, 0, BLOCK), bytes, source->length - start);
  uint64_t found = 0;
  for (unsigned i = 0; i < BLOCK; i += LANE_COUNT) {
    Lanes lanes = lanes_at(bytes + i);
    found |= (uint64_t)(name_lanes(lanes) | true_lanes((Lanes)(lanes >= 0x80))) << i;
  }
  return found;
}

static void add_word(Vocabulary *vocabulary, const Source *source, Span span) {
  uint64_t key = source->length - span.start >= 8
                     ? key_of(source->text + span.start, span.end - span.start)
                     : word_key(source_text(source, span));
  vocabulary->bits[key & vocabulary->mask] |= bits_of(key);
}

Vocabulary vocabulary_of(const Source *source) {
  uint32_t size = FEWEST_BITS;
  while (size < source->length / BYTES_PER_BIT) size *= 2;
  Vocabulary vocabulary = {must_allocate_zeroed(size / 64, sizeof(uint64_t)), size / 64 - 1};
  uint32_t edges[BATCH + BLOCK + 1]; // where words begin and end, in turn
  uint32_t count = 0;
  uint64_t was_in_word = 0;
  for (uint32_t start = 0; start <= source->length; start += BLOCK) {
    uint64_t in_word = word_bytes(source, start);
    for (uint64_t left = in_word ^ (in_word << 1 | was_in_word); left; left &= left - 1)
      edges[count++] = start + (uint32_t)__builtin_ctzll(left);
    was_in_word = in_word >> (BLOCK - 1);
    if (count < BATCH && start + BLOCK <= source->length) continue;
    for (uint32_t i = 0; i + 1 < count; i += 2)
      add_word(&vocabulary, source, (Span){edges[i], edges[i + 1]});
    if (count % 2) edges[0] = edges[count - 1];
    count %= 2;
  }
  return vocabulary;
}

void vocabulary_free(Vocabulary *vocabulary) {
  free(vocabulary->bits);
  *vocabulary = (Vocabulary){0};
}

// The key 0 stands for no word.
bool may_contain(const Vocabulary *vocabulary, uint64_t key) {
  return !key || (vocabulary->bits[key & vocabulary->mask] & bits_of(key)) == bits_of(key);
}
