// What the syntax layer refuses. Each refusal is a problem that names the limit, and
// docs/parsing.md lists them. They are macros so that messages can quote them.

#pragma once

// CPython's own limits. Far beyond them, tree-sitter's scanner overruns its buffer.
#define MAX_INDENTATION 100
#define MAX_BRACKETS 200
#define MAX_STRING_NESTING 50

// Operators, calls and attributes on top of one another. Queries take quadratic time on these.
#define MAX_CHAIN 2000
// A tree takes up to 300 bytes for each token.
#define MAX_STATEMENT_TOKENS 500000
#define MAX_FILE_TOKENS 1000000
#define MAX_SYNTAX_ERRORS 20

// Work for each byte that tree-sitter reads, in its own operations.
#define MAX_PARSE_STEPS 100
#define MAX_QUERY_STEPS 100
// Matches that have begun and not ended. Each step of a query compares all pairs of them.
#define MAX_OPEN_MATCHES 256

#define QUOTED(text) #text
#define LIMIT_TEXT(limit) QUOTED(limit)
