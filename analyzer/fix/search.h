// Where the code mentions a word. The text is searched first, and only what holds it is parsed.

#pragma once

#include "fix/scope.h"
#include "fix/sketch.h"

// Where the word stands whole in the span, from `span.start` on; false if nowhere.
bool find_word(const File *file, Span span, Name word, Span *found);
// Whether the spot's text has one of the `words`, which are separated by spaces.
bool spot_has_word(const Spot *spot, const char *words);

// Adds the names, attributes, strings, imports and definitions in the span that are the word.
void add_mentions(Uses *uses, File *file, Span span, Name word);

// The project's attributes of that name on objects other than `self`, and strings that name them.
// Those of imported modules are left out.
Uses outside_uses(Round *round, Name attribute, Reach reach);
// Whether the project has any attribute among the `words` on an object other than `self`.
bool project_reaches_for(Round *round, const char *words);

// The expressions of the project that may mean this function or class of a module.
Uses references_to(const Spot *definition);
// The expressions of the project that read this key of any dict: `d["key"]`, `d.get("key")`.
Uses readers_of_key(Round *round, Name key);
