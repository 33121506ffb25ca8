// Tells whether one logical line is Python. It builds nothing, and so runs on every line of every
// file: that finds syntax errors without parsing, and keeps tree-sitter out of its error recovery,
// which is slow and may swallow the code that follows. On the way it leaves notes on the tokens.

#pragma once

#include "syntax/lexer.h"

// Token.notes. Token.opens and Token.closes count the parentheses that tree-sitter must be shown
// around the token, where it would otherwise group the expression wrongly.
enum {
  NOTE_BINDS = 1 << 0,      // a name that the line may give a value
  NOTE_ANNOTATION = 1 << 1, // a part of a type
  NOTE_HIDDEN = 1 << 2,     // what tree-sitter cannot read, as a type parameter's default
  NOTE_BARE_STAR = 1 << 3,  // a `*` where tree-sitter allows only a name to follow
};

typedef struct {
  // What opens the compound statement or clause, `async` aside: a keyword, or TOKEN_AT for a
  // decorator. TOKEN_END for a line of simple statements.
  TokenKind keyword;
  uint32_t simple_start; // the token at which the simple statements begin, after any header
  uint32_t height;       // no expression is nested or chained more deeply
  bool has_import;
  const Token *error; // the first token that cannot be right, or NULL
} LineSyntax;

// `tokens` end in TOKEN_END and have no comments or newlines. `is_case` says that the line stands
// directly in a `match`.
LineSyntax check_line(const char *text, Token *tokens, bool is_case);

// The rest is shared by the two halves of the grammar.

typedef struct {
  const char *text;
  Token *at;
  Token *error;
  Token stop;       // `at` rests here after an error, which ends every loop
  uint32_t depth;   // of the open expressions
  uint32_t links;   // operators and trailers of the innermost open expression
  uint32_t tallest; // the height of its tallest part
  bool in_pattern;
} Grammar;

// What an expression could be the target of.
typedef enum {
  FORM_NAME,    // anything
  FORM_MEMBER,  // anything but `:=`
  FORM_TARGETS, // `=`, `for` and `del`
  FORM_STARRED, // the same, as an item
  FORM_VALUE,   // nothing
  FORM_LOOSE,   // nothing, and it is a conditional or a lambda
} Form;

static inline void grammar_fail(Grammar *g) {
  if (!g->error) g->error = g->at;
  g->at = &g->stop;
}

static inline bool grammar_accept(Grammar *g, TokenKind kind) {
  if (g->at->kind != kind) return false;
  g->at++;
  return true;
}

static inline void grammar_expect(Grammar *g, TokenKind kind) {
  if (!grammar_accept(g, kind)) grammar_fail(g);
}

// These two concern the tokens from `first` up to the present one.
void grammar_note(Grammar *g, Token *first, unsigned note);
void grammar_group(Grammar *g, Token *first);

bool grammar_at_expression(const Grammar *g);
Form grammar_expression(Grammar *g);
Form grammar_named_expression(Grammar *g);
Form grammar_expression_list(Grammar *g);
Form grammar_list_or_yield(Grammar *g);
void grammar_target(Grammar *g);
void grammar_target_list(Grammar *g);
void grammar_annotation(Grammar *g);
void grammar_arguments(Grammar *g);
void grammar_parameters(Grammar *g, TokenKind closer);
