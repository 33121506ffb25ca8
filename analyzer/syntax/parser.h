// Runs tree-sitter on a digest: the parse, and then the query. Both count their steps.

#pragma once

#include "syntax/compiled.h"
#include "syntax/digest.h"
#include "syntax/tree.h"

enum {
  STEPS_PER_REPORT = 100, // how often tree-sitter reports its progress
  SPARE_BYTES = 1000,     // so that short texts have steps enough
};

// A twig with what lowering asks of it.
typedef struct {
  uint32_t twig; // NO_TWIG where there is no such kid
  Span span;
  TSSymbol symbol;
  uint8_t construct;  // Construct
  uint8_t first;      // the TokenKind that it begins with
  uint8_t before;     // that of the nearest punctuation before it in its parent, or TOKEN_END
  uint8_t separators; // how much punctuation precedes it there, modulo 256
} Kid;

// A query's match whose text predicates hold. Its captures are in Parser.captures.
typedef struct {
  const CompiledShape *shape;
  uint32_t first_capture;
} RawMatch;

struct Parser {
  const CompiledQuery *compiled;
  TSParser *parser;
  TSQueryCursor *query_cursor;
  uint8_t *constructs; // by symbol
  Digest digest;
  Tree tree;       // of the digest
  bool runs_query; // on the present digest
  TSTree *queried; // the same as tree-sitter gave it, if there is a query
  Buffer text;     // scratch
  Array(char) phrase;
  Array(uint32_t) places; // in the digest, of each byte of the phrase and of its end
  Array(Kid) kids;
  Array(RawMatch) matches;
  Array(TSNode) captures; // by capture number; `id` is NULL where there is none
};

// Fills Parser.tree, without errors. A line that tree-sitter cannot read becomes a hole. Appends
// what was lost to `faults`, which is on the heap. False if all was.
bool parser_parse(Parser *parser, DigestRequest request, Faults *faults);
// False if the file lacks a text that each pattern of the query asks for.
bool query_may_match(const CompiledQuery *compiled, const Source *source);
// Fills Parser.matches. Returns the limit that cut the query short, or NULL.
const char *parser_query(Parser *parser, const Source *source);
Span parser_span(const Parser *parser, TSNode node);

// The rest is shared by parser.c, phrase.c and graft.c.

typedef struct {
  int64_t steps_left;
  uint32_t reports_in_error;
  uint32_t error_byte;
} ParseProgress;

// A tree without errors, or NULL with the place to blame in `progress`.
TSTree *parse_text(Parser *parser, Name text, ParseProgress *progress);
// Appends the line's twigs to Parser.tree. Returns the first, or NO_TWIG. Arguments and parameters
// get no count of their commas.
uint32_t plant_line(Parser *parser, const DigestLine *line, ParseProgress *progress);
// Fills Parser.tree from the trees of the digest's lines. False if one does not parse or fit.
bool graft_lines(Parser *parser, ParseProgress progress);

static inline Construct construct_at(const Parser *parser, uint32_t twig) {
  return twig ? parser->constructs[twig_at(&parser->tree, twig)->symbol] : IS_OTHER;
}
