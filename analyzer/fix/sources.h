// Where a value comes from, and which of the project's functions a call runs.

#pragma once

#include "fix/statements.h"

// The expressions that may have made the value, found backwards through variables, attributes of
// `self`, parameters and returns. One that cannot be followed further stands for itself.
Spots sources_of(const Spot *value);
// Whether the test holds for each of them, or for any.
bool all_sources(const Spot *value, bool test(const Spot *source));
bool any_source(const Spot *value, bool test(const Spot *source));
// None, a truth value, a number or a text.
bool is_constant(const Spot *spot);
// A constant, or a display or comprehension.
bool is_literal(const Spot *spot);

// A function as a call reaches it. `bound` of its parameters have their values already.
typedef struct {
  const Spot *function;
  uint32_t bound;
} Callee;

typedef struct {
  Array(Callee) found;
  bool has_others; // it may also run a library's code, or code that is not known
} Callees;

Callees callees_of(const Spot *callee);
// The dotted name of the built-in or the installed package's function that is called; else empty.
Name library_callee_of(const Spot *call);
// The expressions that may mean the function, the method or the class.
Uses mentions_of(const Spot *definition);
bool has_decorator(const Spot *function, const char *names);
