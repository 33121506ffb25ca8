#include "select/vocabulary.h"

// Code has about one distinct word in 60 bytes, so this leaves some 30 bits to each.
enum { BYTES_PER_BIT = 2, FEWEST_BITS = 512, BATCH = 1024 };

static bool is_word_byte(unsigned char c) {
  return c == '_' || c >= 0x80 || (c >= '0' && c <= '9') ||
         ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static inline uint64_t key_of(uint64_t sum) {
  uint64_t key = sum * UINT64_C(0x9e3779b97f4a7c15);
  key = (key ^ key >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
  return key ^ key >> 32;
}

static inline uint64_t with_byte(uint64_t sum, char c) {
  return (sum << 7 | sum >> 57) ^ (unsigned char)c;
}

uint64_t word_key(Name word) {
  uint64_t sum = 0;
  for (uint32_t i = 0; i < word.length; i++) sum = with_byte(sum, word.data[i]);
  return key_of(sum);
}

// All three bits of a key lie in one cell, which costs one memory access.
static uint64_t bits_of(uint64_t key) {
  return UINT64_C(1) << (key >> 58) | UINT64_C(1) << (key >> 52 & 63) |
         UINT64_C(1) << (key >> 46 & 63);
}

Vocabulary vocabulary_of(const Source *source) {
  uint32_t size = FEWEST_BITS;
  while (size < source->length / BYTES_PER_BIT) size *= 2;
  Vocabulary vocabulary = {must_allocate_zeroed(size / 64, sizeof(uint64_t)), size / 64 - 1};
  bool is_word[UINT8_MAX + 1];
  for (unsigned c = 0; c <= UINT8_MAX; c++) is_word[c] = is_word_byte((unsigned char)c);
  // Where a word ends cannot be predicted, so this loop has no branch for it.
  uint64_t sums[BATCH + 1];
  uint64_t sum = 0;
  for (uint32_t start = 0; start <= source->length; start += BATCH) {
    uint32_t end = source->length - start < BATCH ? source->length + 1 : start + BATCH;
    uint32_t count = 0;
    for (uint32_t i = start; i < end; i++) {
      uint64_t in_word = -(uint64_t)is_word[(unsigned char)source->text[i]];
      sums[count] = sum;
      count += (sum & ~in_word) != 0;
      sum = with_byte(sum, source->text[i]) & in_word;
    }
    for (uint32_t i = 0; i < count; i++) {
      uint64_t key = key_of(sums[i]);
      vocabulary.bits[key & vocabulary.mask] |= bits_of(key);
    }
  }
  return vocabulary;
}

void vocabulary_free(Vocabulary *vocabulary) {
  free(vocabulary->bits);
  *vocabulary = (Vocabulary){0};
}

// A sum of 0 stands for the gap between words, so the rare word that has it is never noted.
bool may_contain(const Vocabulary *vocabulary, uint64_t key) {
  return !key || (vocabulary->bits[key & vocabulary->mask] & bits_of(key)) == bits_of(key);
}
