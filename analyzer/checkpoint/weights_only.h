// What `torch.load` takes under `weights_only`, by version. `check` and `inspect` both ask here.

#pragma once

#include "syntax/rules.h"

enum {
  WEIGHTS_ONLY_BY_DEFAULT = TORCH_VERSION(2, 6),
  FIRST_REFUSED_PROTOCOL = 4,
  // Before this, an allowed class could be filled like a dictionary.
  ONLY_PLAIN_DICTS_ARE_FILLED = TORCH_VERSION(2, 10),
  LIST_SUBCLASSES_ARE_FILLED = TORCH_VERSION(2, 14),
  SAFETENSORS_BY_EXTENSION = TORCH_VERSION(2, 13),
};

// The first version that takes a class or function of this full name unasked, or ANY_FUTURE_TORCH.
unsigned weights_only_allows_from(const char *name);
// The same for an instruction of pickle.
unsigned weights_only_reads_from(uint8_t opcode);

// Whether the name fits one of the patterns, which have spaces between them. `*` stands for any
// part of one identifier, and a pattern that ends in a dot takes everything below it.
bool fits_patterns(const char *name, const char *patterns);
