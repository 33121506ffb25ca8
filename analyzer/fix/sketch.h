// A sketch tells, at the cost of a few bits, which files cannot mention a word. A fix often asks
// the whole project about a name, and reading all of it each time would cost more than the check.

#pragma once

#include "fix/spot.h"

typedef enum {
  REACH_ANY,    // imported, or an attribute of something other than `self`
  REACH_ASSIGN, // such an attribute that may be assigned to
} Reach;

Sketches *sketches_new(unsigned threads);
void sketches_delete(Sketches *sketches);

// The files of the project that may reach for the word. A few of them do not.
Modules files_reaching(Round *round, Name word, Reach reach);

// Whether the text around the word at `span` is that of such an attribute, or names one for
// `getattr` and its like.
bool text_reaches(const char *text, Span span, Reach reach);

static inline bool is_word_byte(char c) {
  return c == '_' || (c & 0x80) || (c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}
