#include "select/vocabulary.h"

// Code has about one distinct word in 60 bytes, so this leaves some 30 bits to each.
enum { BYTES_PER_BIT = 2, FEWEST_BITS = 512, EDGE = 8 };

static bool is_word_byte(unsigned char c) {
  static const uint64_t set[4] = {0x03ff000000000000, 0x07fffffe87fffffe, UINT64_MAX, UINT64_MAX};
  return set[c >> 6] >> (c & 63) & 1;
}

// The length and both ends tell words apart well enough, and need no loop.
static inline uint64_t key_of(const char *word, size_t length) {
  uint64_t first = 0;
  uint64_t last = 0;
  if (length >= EDGE) {
    memcpy(&first, word, EDGE);
    memcpy(&last, word + length - EDGE, EDGE);
  } else {
    for (size_t i = 0; i < length; i++) first = first << 8 | (unsigned char)word[i];
  }
  uint64_t key = ((first + length) * UINT64_C(0x9e3779b97f4a7c15)) ^ last;
  key = (key ^ key >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
  return key ^ key >> 32;
}

uint64_t word_key(Name word) { return key_of(word.data, word.length); }

// All three bits of a key lie in one cell, which costs one memory access.
static uint64_t bits_of(uint64_t key) {
  return UINT64_C(1) << (key >> 58) | UINT64_C(1) << (key >> 52 & 63) |
         UINT64_C(1) << (key >> 46 & 63);
}

Vocabulary vocabulary_of(const Source *source) {
  uint32_t size = FEWEST_BITS;
  while (size < source->length / BYTES_PER_BIT) size *= 2;
  Vocabulary vocabulary = {must_allocate_zeroed(size / 64, sizeof(uint64_t)), size / 64 - 1};
  for (const char *at = source->text; *at;) {
    while (*at == ' ') at++;
    const char *start = at;
    while (is_word_byte((unsigned char)*at)) at++;
    if (at == start) {
      at += *at != '\0';
      continue;
    }
    uint64_t key = key_of(start, (size_t)(at - start));
    vocabulary.bits[key & vocabulary.mask] |= bits_of(key);
  }
  return vocabulary;
}

void vocabulary_free(Vocabulary *vocabulary) {
  free(vocabulary->bits);
  *vocabulary = (Vocabulary){0};
}

bool may_contain(const Vocabulary *vocabulary, uint64_t key) {
  return (vocabulary->bits[key & vocabulary->mask] & bits_of(key)) == bits_of(key);
}
