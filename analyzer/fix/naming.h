// Names for the functions that fixes define: telling, private, and free.

#pragma once

#include "fix/statements.h"

// What the function is for, from its own name or from where the lambda stands.
Name name_for(const Spot *function);
// `_purpose`, numbered if the file or another fix has it.
const char *new_global_name(File *file, Name purpose);
// The same for a method, which must not meet a name of any class in the family.
const char *new_method_name(const Spot *class, Name purpose);

// Whether it is `lambda x: x`.
bool is_identity(const Spot *spot);
