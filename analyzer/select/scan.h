// The state of the search for clues in one piece. Private to this folder.

#pragma once

#include "select/clues.h"

typedef enum {
  IN_STATEMENT, // of a module or a class
  IN_FUNCTION,
  IN_METHOD,
  IN_CONSTRUCTOR,
} Setting;

// What a name was last given.
typedef enum {
  HOLDS_OTHER,
  HOLDS_PARAMETER,
  HOLDS_LAYER,
  HOLDS_COLLECTION,
  HOLDS_CONTEXT,
  HOLDS_STRAY,
  HOLDS_FUNCTION
} Holding;

typedef struct {
  const ClueFinder *finder;
  const WordReader *reader;
  Setting setting;
  Home home;
  bool is_setter;    // a method that is there to store its argument
  bool is_special;   // a method such as __post_init__
  bool is_decorated; // the line before was a decorator
  bool is_short;
  PieceState state;    // so far
  Map holdings;        // Name to its Holding
  uint32_t strays;     // names that hold a tensor which nothing has placed yet
  const Token *line;   // the present one
  const Token *assign; // its `=`, or NULL
} Scan;

static inline Name word(const Scan *scan, const Token *token) {
  return word_of(scan->reader, token);
}

static inline bool is_among(const Scan *scan, const Token *token, const char *list) {
  Name text = {scan->reader->text + token->span.start, token->span.end - token->span.start};
  return token->kind == TOKEN_NAME && name_in_list(text, list);
}

static inline bool is_own_attribute(const Scan *scan, const Token *token) {
  return is_word(scan->reader, token, "self") && token[1].kind == TOKEN_DOT;
}

// clues.c

Holding holding_of(const Scan *scan, Name name);
void set_holding(Scan *scan, Name name, Holding holding);
// Whether the token stands directly in the brackets of a call of one of these.
bool is_argument_of(const Scan *scan, const Token *token, const char *callees);

// value_clues.c: lambdas, modules, generators, and the names that the rules list

bool is_value_clue(Scan *scan, const Token *token, Name name);
bool is_decorator_clue(const Scan *scan);

// tensor_clues.c: tensors that may hang on the graph, or stay behind in a move

bool is_tensor_clue(Scan *scan, const Token *token, Name name);
// For a call that makes a tensor, from `first` to the bracket that opens its arguments.
bool is_creation_clue(Scan *scan, const Token *first, const Token *opening);
// For a line with an `=`.
bool is_store_clue(Scan *scan);
void note_target(Scan *scan);
