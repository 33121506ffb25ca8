// The rules' patterns, sorted for the evaluator: which kinds of value each one asks for, and which
// C function completes it.

#pragma once

#include "syntax/rules.h"

// The values of `#set! check`. docs/queries.md describes each.
typedef enum {
  CHECK_NONE,
  CHECK_ALIAS,
  CHECK_HOOK,
  CHECK_IN_PACKAGE,
  CHECK_NON_LEAF,
  CHECK_RECOMPUTED,
  CHECK_MASKED,
  CHECK_AFTER_FORWARD,
  CHECK_PLAIN_TENSOR,
  CHECK_PLAIN_CONTAINER,
  CHECK_STORED_DEVICE,
  CHECK_RANDOM,
  CHECK_STATISTIC,
  CHECK_DEMOTED,
  CHECK_SEED,
  CHECK_STRIDED,
  CHECK_ARCHIVE,
  CHECK_EMPTIES,
  CHECK_SAFETENSORS,
  CHECK_SAVE_PRETRAINED,
  CHECK_SNAPSHOT,
  CHECK_NEVER_USEFUL,
  CHECK_SAVE,
  CHECK_LOAD,
  CHECK_RESTORE,
  CHECK_RESUME,
  CHECK_REBUILD,
  CHECK_BY_VALUE,
  CHECK_OLD_PROTOCOL,
  CHECK_SPAWNS,
  CHECK_MAY_FORK,
  CHECK_START_METHOD,
  CHECK_EVERYWHERE,
  // From here on, patterns put no marks: check/ looks for them when it meets their case.
  CHECK_ENDLESS_GETATTR,
  CHECK_KEY_ERROR_GETATTR,
  CHECK_KEY_ERROR_SETSTATE,
  CHECK_NEW_ARGUMENTS,
  CHECK_SCRIPTED_COPY,
  CHECK_SHALLOW_COPY,
  CHECK_REFUSED,
  CHECK_WRAPPER_READ,
  CHECK_WRAPPER_ITEM,
  CHECK_WRAPPER_WRITE,
  CHECK_NEEDS_WRAPPER,
  CHECK_KEY_PREFIX,
  CHECK_WHOLE_CHECKPOINT,
  CHECK_NO_MODEL,
  CHECK_WRONG_STATE,
  CHECK_MISSING_KEY,
  CHECK_MISSING_ARGUMENT,
  CHECK_LAYER_ON_CPU,
  CHECK_FRESH_WEIGHTS,
  CHECK_LATE_WEIGHTS,
  CHECK_LEFT_EMPTY,
  CHECK_NEVER_LOADED,
  CHECK_TIED,
  CHECK_UNDECLARED_TIE,
  CHECK_CHANNELS_LAST,
  CHECK_NO_TENSOR,
  CHECK_NO_TEXT,
  CHECK_COUNT,
} Check;

// The words of VALUE_KINDS, in that order.
typedef enum {
  KIND_MODULE = 1 << 0,
  KIND_FUNCTION = 1 << 1,
  KIND_LOCAL_FUNCTION = 1 << 2,
  KIND_UNFINDABLE_METHOD = 1 << 3,
  KIND_PARAMETER_METHOD = 1 << 4,
  KIND_CLASS = 1 << 5,
  KIND_LOCAL_CLASS = 1 << 6,
  KIND_UNFINDABLE_CLASS = 1 << 7,
  KIND_MODEL = 1 << 8,
  KIND_TENSOR = 1 << 9,
  KIND_NON_LEAF_TENSOR = 1 << 10,
  KIND_PLAIN_TENSOR = 1 << 11,
  KIND_DEFAULT_DEVICE_TENSOR = 1 << 12,
  KIND_FIXED_DEVICE_TENSOR = 1 << 13,
  KIND_DEVICE = 1 << 14,
  KIND_GENERATOR = 1 << 15,
  KIND_CONTAINER = 1 << 16,
  KIND_CONSTANT = 1 << 17,
  KIND_OBJECT = 1 << 18,
  KIND_NUMPY_VALUE = 1 << 19,
} Kind;

typedef struct {
  Check check;
  unsigned kinds; // the role capture must be of one of these; all bits if the pattern does not ask
  const ValueTest *names; // the predicate that lists library names for the role capture, or NULL
} PatternFacts;

typedef Array(const Pattern *) PatternList;

typedef struct {
  const RuleSet *rules;
  PatternFacts *facts;  // by Pattern.index
  PatternList *unnamed; // by Shape.index: the patterns that no list of names leads to
  PatternList by_check[CHECK_COUNT];
} PatternIndex;

// False if a pattern names an unknown check, with "FILE:LINE: reason" in `error`.
bool pattern_index_build(PatternIndex *index, const RuleSet *rules, Arena *arena, Buffer *error);
unsigned kinds_named(const Names *names);

static inline Check check_of(const PatternIndex *index, const Pattern *pattern) {
  return index->facts[pattern->index].check;
}
