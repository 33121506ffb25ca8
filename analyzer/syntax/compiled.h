// The shapes of a RuleSet in the form in which they are matched.

#pragma once

#include <tree_sitter/api.h>

#include "base/regex.h"
#include "syntax/known_phrases.h"
#include "syntax/rules.h"

const TSLanguage *tree_sitter_python(void);

enum { NO_CAPTURE = UINT16_MAX };

// #eq?, #any-of? or #match?. It must hold for every node of its capture.
typedef struct {
  uint32_t capture;
  bool negated;
  uint32_t other_capture; // what #eq? compares with, or NO_CAPTURE
  const Regex *regex;
  Names texts;
} TextTest;

typedef Array(TextTest) TextTests;

typedef struct {
  Shape shape;
  Match shared; // serves every match where the role is the only capture
  uint32_t capture_count;
  TextTests tests;
  bool has_optional_parts; // so a capture may have no node, and pass its tests
} CompiledShape;

struct CompiledQuery {
  // A shape that is one type of node and nothing more needs no query: lowering looks it up here.
  const Match **by_symbol;
  TSQuery *query;                      // of the other shapes; NULL if there are none
  Array(const CompiledShape *) shapes; // by the query's pattern index
  uint32_t *capture_numbers;           // by the query's capture id
  Array(Regex *) regexes;
  // A user's query may look at anything, so files are then parsed whole and in full detail.
  bool needs_whole_files;
  KnownPhrases *known_phrases; // here, because all the parsers of a project have this in common
};

static inline const CompiledShape *compiled_shape(const Shape *shape) {
  return (const CompiledShape *)shape;
}

// `list` with one more match, in the order of the shapes. Lists share their tails.
const Match *with_match(Arena *arena, const Match *list, const Match *added);
