// The parameters of a function that is moved, with those that it gains for what it captured.

#pragma once

#include "fix/closure.h"

typedef struct {
  Span parameters;       // as they are written, without parentheses
  uint32_t colon;        // that ends the header
  const char *text;      // the new parameters
  const char *arguments; // what `functools.partial` must give them: ", a=a"; "" if nothing
  uint32_t required;     // the parameters before the first whose default `partial` now gives
  bool binds_defaults;
} Signature;

// `self`, unless it is empty, comes first and is left out of `arguments`. False if the header
// cannot be moved. Further lines of it get the new `indentation`.
bool signature_of(const Spot *function, const Closure *closure, Name self, const char *indentation,
                  Signature *signature);
// Whether a default may differ if it is evaluated once, at the top of the file.
bool has_moving_default(const Spot *function);
