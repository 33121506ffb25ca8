// Where the code mentions a word. The text is searched first, and only what holds it is parsed.

#pragma once

#include "fix/scope.h"
#include "fix/word_index.h"

// Where the word stands whole in the span, from `span.start` on; false if nowhere.
bool find_word(const File *file, Span span, Name word, Span *found);
// Whether the code has one of the `words` as an attribute, a keyword, a string, an import or a
// built-in. The user's own variables do not count.
bool spot_names(const Spot *spot, const char *words);

// Adds the names, attributes, strings, imports and definitions in the span that are the word.
void add_mentions(Uses *uses, File *file, Span span, Name word);

// The project's attributes of that name on objects other than `self`, and strings that name them.
// Those of imported modules are left out.
Uses outside_uses(Round *round, Name attribute, Reach reach);
// The string of `getattr(x, "name")` and its like.
bool names_attribute(const Spot *string);
Spots methods_named(Round *round, Name name);
// Where the project names these members of a library.
Spots project_mentions(Round *round, const char *words);

// The expressions of the project that may mean this function or class of a module.
Uses references_to(const Spot *definition);
// The expressions of the project that read this key of any dict: `d["key"]`, `d.get("key")`.
Uses readers_of_key(Round *round, Name key);
