// A Trail follows a value forwards through the project: through variables, attributes, containers,
// arguments and results. Wherever something else is done with it, the cure is asked whether that
// use is one it knows to be harmless. Any other use, and any place where the value gets out of
// sight, is a doubt.

#pragma once

#include "fix/sources.h"

// How the value lies in an expression: 0 if it is the expression, else one step for each container
// around it or function that returns it.
typedef uint64_t Nesting;

typedef struct Trail Trail;
// It may go on with `trail_add`, if the use hands the value on.
typedef bool UseTest(Trail *trail, const Spot *use, Nesting nesting);

typedef struct {
  const Spot *spot;
  Nesting nesting;
} TrailStep;

typedef Array(TrailStep) TrailSteps;

struct Trail {
  UseTest *is_harmless;
  void *context;
  Trail *holders; // gets the objects that take the value as an attribute; may be NULL, or itself
  Spots uses;     // of the value itself that were seen, harmless or not
  bool is_in_doubt;
  // Private to trail.c.
  TrailSteps pending, by_name;
  IdMap seen;
  Map keys;
};

// The expression gives the value.
void trail_add(Trail *trail, const Spot *value, Nesting nesting);
// The variable, definition or attribute takes it.
void trail_add_store(Trail *trail, const Spot *target, Nesting nesting);
// The value is the object that the expression gives, under all its other names too.
void trail_add_object(Trail *trail, const Spot *object, Nesting nesting);
// The value is any instance of the class.
void trail_add_instances(Trail *trail, const Spot *class);
// Follows all that was added, and then the holders. True if no doubt came up.
bool trail_is_clear(Trail *trail);
// The same for one expression.
bool has_only_uses(const Spot *value, UseTest *is_harmless, void *context);

// As an item of a list, and as the second of each pair in one.
Nesting among_items(Nesting nesting);
Nesting among_pairs(Nesting nesting);

// `if value:`, `value is None`, or a statement that drops it.
bool is_only_tested(const Spot *use);
