// An index of a few bits for each file, which tells the files that cannot mention a word. A fix
// often asks the whole project about a name, and reading all of it each time would cost more than
// the check.

#pragma once

#include "fix/spot.h"

typedef enum {
  REACH_ANY,        // imported, or an attribute of something other than `self`
  REACH_ASSIGN,     // such an attribute that may be assigned to
  REACH_SELF,       // an attribute of `self`
  REACH_DEFINITION, // the name of a function
  REACH_STRING,     // a whole string
} Reach;

WordIndex *word_index_new(unsigned threads);
void word_index_delete(WordIndex *word_index);

// The files of the project that may reach for the word. A few of them do not.
Modules files_reaching(Round *round, Name word, Reach reach);

// Whether the text around the word at `span` is that of such an attribute, or names one for
// `getattr` and its like.
bool text_reaches(const Unit *unit, Span span, Reach reach);

static inline bool is_word_byte(char c) {
  return c == '_' || (c & 0x80) || (c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}
