// Reads logical lines: the tokens up to a newline outside brackets, checked against the grammar.
// It knows IPython's additions, and where to go on after a bracket or string that is never closed.

#pragma once

#include "syntax/grammar.h"

typedef Array(Span) Spans;

typedef struct {
  uint32_t columns;    // with tab stops of 8
  uint32_t characters; // a tab counts 1; Python demands that both measures agree
} Indentation;

typedef struct {
  Span span; // from the first token to the last
  Indentation indentation;
  Token *tokens; // they end in TOKEN_END, and last until the next line is read
  LineSyntax syntax;
  const char *fault; // why the line cannot be checked, or NULL
  uint32_t fault_offset;
} Line;

// Release a reader with line_reader_free. A zeroed one can be started, and started again.
typedef struct {
  const Source *source;
  Lexer lexer;
  Array(Token) tokens;
  Spans directives;
  uint32_t tokens_read, rewinds;
  // A lost closing quote pairs the later ones wrongly. The reader notes the string that it would
  // blame, and takes the one that it is told to distrust as unclosed. Both are offsets plus one.
  uint32_t doubtful_string, distrusted_string;
  bool has_faults, has_unclosed_string;
} LineReader;

void line_reader_start(LineReader *reader, const Source *source, Span span);
// Moves to the next line and measures it. False at the end.
bool line_reader_peek(LineReader *reader, Indentation *indentation);
// Reads the line that line_reader_peek found.
void line_reader_read(LineReader *reader, bool is_case, Line *line);
// The first token of the line that line_reader_peek found.
TokenKind line_reader_first_token(LineReader *reader);
void line_reader_free(LineReader *reader);
