// The twigs of the phrases that have been parsed, for all threads to share.

#pragma once

#include "base/name.h"
#include "syntax/tree.h"

typedef struct KnownPhrases KnownPhrases;

KnownPhrases *known_phrases_new(void);
void known_phrases_delete(KnownPhrases *known);

// Appends the phrase's twigs to the tree, placed as if the text began with the phrase. False if the
// phrase is not known.
bool known_phrases_recall(KnownPhrases *known, Name phrase, Tree *tree);
// Copies the phrase, and the tree's twigs from `first` on.
void known_phrases_keep(KnownPhrases *known, Name phrase, const Tree *tree, uint32_t first);
