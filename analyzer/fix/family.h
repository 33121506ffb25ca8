// The classes whose code runs with the same `self`, and what they do with an attribute.

#pragma once

#include "fix/search.h"

typedef struct {
  Spots classes;         // the class, its subclasses, and the bases of these, within the project
  bool is_model;         // the class derives from nn.Module
  bool has_library_base; // other than nn.Module: we cannot see which names that one uses
  bool has_unknown_base; // nor whether it runs its children, as Sequential does
  bool is_partial;       // there may be more
  uint32_t ancestors;    // the first of `classes` are the class itself and its bases
} Family;

const Family *family_of(const Spot *class);
// Whether any of the classes has one of the `words` in its text.
bool family_has_word(const Family *family, const char *words);
// Whether the body of any of them binds one of the `names`.
bool family_defines(const Family *family, const char *names);
// The method that the class itself defines, or NULL.
const Spot *method_named(const Spot *class, Name name);

// The function, lambda or class of the project that an expression surely means, or NULL.
const Spot *definition_of(const Spot *spot);

// The class of `self`, if the spot is `self.NAME`; else NULL.
const Spot *class_of_attribute(const Spot *spot);
// Whether the spot lies directly in an `__init__`, after its last call of a base's `__init__`.
bool follows_base_init(const Spot *spot);

typedef struct {
  Spots reads, stores; // through `self`, in the family
  Spots outside;       // through other objects, which may or may not be of the family
  bool is_in_class;    // the body of a class gives the name a value
  bool is_partial;     // there may be more, as through `getattr`
} AttributeUses;

// For the `self.NAME` at the spot.
AttributeUses attribute_uses(const Spot *attribute, Reach reach);
AttributeUses class_attribute_uses(const Spot *class, Name name, Reach reach);
// Only those through `self`.
AttributeUses own_attribute_uses(const Spot *class, Name name);
