// Which variable a name means, by Python's rules of scope.

#pragma once

#include "fix/spot.h"

// The function, lambda, comprehension or class in whose scope the spot is evaluated; NULL for the
// module.
const Spot *scope_around(const Spot *spot);
// The scope whose variable `name` is, seen from the spot; NULL for a global or a built-in.
const Spot *scope_owning(const Spot *spot, Name name);

typedef struct {
  const Parameter *parameter; // or NULL
  Spots bindings;             // targets, definitions and imports, inner scopes' included
  Spots reads;
} Variable;

Variable scope_variable(const Spot *scope, Name name);
// The variable that `name` is at the spot. Of a global, only its own file is searched.
Variable variable_at(const Spot *spot, Name name);
bool is_built_in_at(const Spot *spot, const char *name);
// False for a statement that only starts with the global's name, as `torch.manual_seed(0)` does.
bool piece_rebinds(const File *file, const Piece *piece, Name name);

// Python renames `__name` inside a class.
static inline bool is_mangled(Name name) {
  return name_starts_with(name, "__") && !name_ends_with(name, "__");
}

// What a name, a definition or an import reads or binds; empty for any other node.
Name variable_named_by(const Node *node);
// The value that a local variable is given, if it is assigned once and is no parameter; else NULL.
const Spot *sole_value_of(const Spot *name);
// The method whose first parameter the name at this spot is, or NULL.
const Spot *method_of_self(const Spot *spot);

// The dotted name that an expression has through imports, as "torch.nn.Module" for `nn.Module`. A
// built-in has its own name. Empty for anything else.
Name imported_name_of(const Spot *spot);
// The same for what a call calls; empty if the spot is no call.
Name called_name_of(const Spot *spot);
// The variable that an import binds, and the dotted name of its value: empty if it is relative.
Name import_variable(const Import *import);
Name import_value(const Import *import, Arena *arena);
// Whether it calls `locals()` or the like, which read variables without naming them.
bool scope_reads_its_frame(const Spot *scope);
// The expressions that the function or lambda returns.
Spots returned_values(const Spot *function);
