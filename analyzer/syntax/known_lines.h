// The twigs of the digest lines that have been parsed, for all threads to share.

#pragma once

#include "base/name.h"
#include "syntax/tree.h"

typedef struct KnownLines KnownLines;

KnownLines *known_lines_new(void);
void known_lines_delete(KnownLines *known);

// Appends the line's twigs to the tree, placed as if the text began with the line. False if the
// line is not known.
bool known_lines_recall(KnownLines *known, Name line, Tree *tree);
// Copies the line, and the tree's twigs from `first` on.
void known_lines_keep(KnownLines *known, Name line, const Tree *tree, uint32_t first);
