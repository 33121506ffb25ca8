// The state of loading rules, shared by the steps: query_reader.c splits a file into patterns,
// predicates.c applies their predicates, and shapes.c compiles the structure that is left.

#pragma once

#include "base/map.h"
#include "syntax/compiled.h"

typedef enum {
  WORD_END,
  WORD_OPEN, // ( or [
  WORD_CLOSE,
  WORD_CAPTURE,   // its text is without the @
  WORD_PREDICATE, // (#name, with only the name as its text
  WORD_STRING,    // with its quotes
  WORD_PLAIN,
  WORD_SIGN, // any other character
} WordKind;

typedef struct {
  WordKind kind;
  Name text;
  uint32_t line;
} Word;

typedef Array(Word) Words;

typedef struct {
  Word name;
  Words arguments; // strings are decoded, and end in NUL
} Predicate;

// One pattern as it is read.
typedef struct {
  uint32_t line;
  Words structure;
  Array(Predicate) predicates;
  Names captures; // by number, which is the order of their first use
  TextTests text_tests;
  Buffer key; // equal for patterns of the same shape
} Draft;

// Where a part of the query's text came from.
typedef struct {
  uint32_t offset;
  const char *file;
  Word word;
} Provenance;

typedef struct {
  RuleSet *rules;
  Buffer *error;
  bool is_reference; // see rule_set_new_reference
  Arena scratch;
  const char *file;
  const char *at; // in the file's text
  uint32_t line;
  Map shapes; // by key
  Buffer query;
  Array(Provenance) provenance;
} Loader;

// Writes the error, and returns false.
bool loader_fail(Loader *loader, uint32_t line, const char *format, ...) PRINTF_LIKE(3, 4);

// Each of these returns false after an error.

// At the end of the file, the draft's structure stays empty.
bool read_draft(Loader *loader, Draft *draft);
bool apply_predicates(Loader *loader, Draft *draft, Pattern *pattern);
bool assign_shape(Loader *loader, Draft *draft, Pattern *pattern);
bool compile_shapes(Loader *loader);
// From the syntax that tree-sitter's users know. NULL if it is faulty.
Regex *compile_regex(Loader *loader, Word source);

// NO_CAPTURE if the pattern has none of that name.
uint32_t capture_number(const Draft *draft, Name name);
