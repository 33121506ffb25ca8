// The file's text as a person laid it out: lines, indentation, parentheses, quotes and comments.

#pragma once

#include "fix/draft.h"
#include "syntax/lexer.h"

typedef Array(Token) Tokens;

// With comments and line ends.
Tokens tokens_in(const File *file, Span span);
const char *text_in(const File *file, Span span);
Span line_at(const File *file, uint32_t offset);
// Of the line around `offset`.
const char *indentation_at(const File *file, uint32_t offset);
// What the file indents a block by.
const char *indentation_step(const File *file);
// The word in the quotes that the file prefers.
const char *quoted(File *file, Name word);

// The statement's lines with their last line end, and any indented comments that close its block.
Span lines_of(const Spot *statement);
// The same with its decorators and the comments directly above it.
Span lines_with_comments(const Spot *statement);
// Those comments, with a new indentation.
const char *comments_above(const Spot *statement, const char *indentation);
// Whether no other statement and no `if ...:` shares its lines.
bool stands_alone(const Spot *statement);
// The expression with the parentheses that only group it.
Span span_with_parentheses(const Spot *expression);

// The text with `from` at the start of each line replaced by `to`. Strings stay as they are, but
// for docstrings.
const char *reindented(const File *file, Span span, const char *from, const char *to);

// Whether the statement opens a block that fixes may leave empty, and so must become `pass`.
bool may_empty_block(const Spot *statement);
// Takes out the `lines` of a statement, leaving `pass` if its block would be empty.
void draft_remove(FixDraft *draft, const Spot *statement, Span lines);
// Puts the lines of a definition at the top level, above the statement that holds the spot.
void draft_define_above(FixDraft *draft, const Spot *spot, const char *definition);
// Puts the lines of a definition below the method, in the same class.
void draft_define_below(FixDraft *draft, const Spot *method, const char *definition);
// `expression` becomes `function(expression)`.
void draft_wrap(FixDraft *draft, const Spot *expression, const char *function);
// `expression` becomes `expression.method()`.
void draft_call_method(FixDraft *draft, const Spot *expression, const char *method);
