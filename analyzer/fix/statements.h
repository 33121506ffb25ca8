// What a statement assigns to what, and in which order statements run.

#pragma once

#include "fix/draft.h"
#include "fix/family.h"

// The outermost `a if c else b`, `a or b` that may give the value; else the spot itself.
const Spot *choice_around(const Spot *value);
// The only target that a statement assigns the value to, or NULL.
const Spot *target_of(const Spot *value);
// The value that a statement assigns to the target, or NULL if it is not spelled out.
const Spot *value_of(const Spot *target);
// The expression that gives the faulty value to its holder. NULL if it is unpacked or merged into
// something, or is a choice whose faulty side is not known.
const Spot *held_value(const FixDraft *draft);

// Whether at most one of the two runs in one pass, as they lie in different branches of an `if`.
bool are_exclusive(const Spot *a, const Spot *b);
// Whether a loop or a comprehension holds both.
bool share_loop(const Spot *a, const Spot *b);
// Whether `earlier` lies in the same function and can only run before `later`.
bool runs_before(const Spot *earlier, const Spot *later);
// Whether the variable surely has a value when the spot is reached.
bool is_bound_at(const Variable *variable, const Spot *spot);
