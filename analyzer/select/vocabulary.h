// Which words a file may contain: a Bloom filter over its text, comments and strings included.
// It rules a file out at a twentieth of the cost of outlining it.

#pragma once

#include "source/source.h"

typedef struct {
  uint64_t *bits; // on the heap
  uint32_t mask;
} Vocabulary;

Vocabulary vocabulary_of(const Source *source);
void vocabulary_free(Vocabulary *vocabulary);
// A word's key, to be worked out once and tried on many files.
uint64_t word_key(Name word);
bool may_contain(const Vocabulary *vocabulary, uint64_t key);
