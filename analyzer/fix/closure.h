// What a local function or class takes from the functions around it, and so whether it can move.

#pragma once

#include "fix/statements.h"

typedef struct {
  Names captured;     // in order of appearance, `self` included
  const Spot *method; // whose `self` is captured, or NULL
  Name self;
  bool is_movable;
  bool needs_class; // it has `__private` names, which mean something else outside the class
  bool is_in_doubt; // given its variables' values at the definition, it may act otherwise
} Closure;

Closure closure_of(const Spot *definition);

// Whether the names in `span`, which is part of the definition, mean the same and have their values
// above the statement of the module that holds it.
bool can_evaluate_above(const Spot *definition, Span span);
