// Fits logical lines into blocks, and cuts the blocks of the module and of its classes into pieces.
// A statement that is not Python becomes a hole, with its block and its remaining clauses.

#include "syntax/outline.h"

enum {
  NO_COLUMN = -1,
  // A block, a bracket or an operator adds at most this many nodes to a path of the lowered tree.
  NODES_PER_STEP = 4,
};

static const char bad_indentation[] = "syntax error: the indentation matches no block";
static const char missing_block[] = "syntax error: an indented block must follow";
static const char missing_handler[] = "syntax error: `try` needs `except` or `finally`";
static const char missing_definition[] = "syntax error: a decorator needs a definition";
static const char stray_clause[] = "syntax error: this clause continues no statement";
static const char too_deep[] = "blocks are nested beyond the limit of " LIMIT_TEXT(MAX_INDENTATION);
static const char too_long[] =
    "the file is longer than the limit of " LIMIT_TEXT(MAX_FILE_TOKENS) " tokens";

typedef struct {
  Name name;
  uint32_t piece; // in Outliner.pieces
} Binding;

// The arrays are on the heap. `pieces` and `bindings` are stacks: a class takes its own off the
// top.
typedef struct {
  const Source *source;
  Arena *arena;
  LineReader reader;
  Line line;        // the last one read
  bool has_next;    // there is another line
  Indentation next; // and this is its indentation
  Outline outline;
  OutlinedImports imports;
  Array(Piece) pieces;
  Array(Binding) bindings;
} Outliner;

typedef enum { SCOPE_MODULE, SCOPE_CLASS, SCOPE_FUNCTION } Scope;

typedef struct {
  Scope scope;
  bool has_pieces; // it is the body of the module or a class, and not of a statement in them
  bool is_match;
  uint8_t level;
  uint32_t steps;         // enclosing blocks and earlier `elif`s, which all deepen the lowered tree
  int64_t header_columns; // lines that are indented further belong to the block
  Indentation indentation;
} Block;

static void read_block(Outliner *o, Block block);

static uint32_t outlined_end(const Outliner *o) { return array_last(&o->outline.lines).span.end; }

static void add_fault(Outliner *o, uint32_t offset, const char *message) {
  array_push(NULL, &o->outline.faults, (SyntaxFault){offset, message});
}

static void read_line(Outliner *o, bool is_case) {
  line_reader_read(&o->reader, is_case, &o->line);
  o->line.indentation = o->next;
  o->has_next = line_reader_peek(&o->reader, &o->next);
  if (!o->has_next || o->reader.tokens_read <= MAX_FILE_TOKENS) return;
  add_fault(o, o->reader.lexer.at, too_long);
  array_last(&o->outline.faults).ends_file = true;
  o->has_next = false;
}

static bool next_is_deeper(const Outliner *o, int64_t columns) {
  return o->has_next && o->next.columns > columns;
}

// The first token of the next line, if that line continues the block.
static TokenKind next_token_in(Outliner *o, const Block *block) {
  if (!o->has_next || o->next.columns != block->indentation.columns) return TOKEN_END;
  return line_reader_first_token(&o->reader);
}

static bool is_definition(TokenKind keyword) {
  return keyword == TOKEN_DEF || keyword == TOKEN_CLASS;
}

static void bind(Outliner *o, const Block *block, Name name) {
  if (block->scope == SCOPE_FUNCTION) return;
  array_push(NULL, &o->bindings, (Binding){name, o->pieces.count - 1});
}

static void bind_noted(Outliner *o, const Block *block, const Token *first, const Token *end) {
  if (block->scope == SCOPE_FUNCTION) return;
  for (const Token *token = first; token < end; token++)
    if (token->notes & NOTE_BINDS) bind(o, block, source_slice(o->source, token->span));
}

static void begin_piece(Outliner *o, const Block *block, PieceKind kind, Span span) {
  if (block->has_pieces) array_push(NULL, &o->pieces, (Piece){.kind = (uint8_t)kind, .span = span});
}

static void end_piece(Outliner *o, const Block *block) {
  if (block->has_pieces) array_last(&o->pieces).span.end = outlined_end(o);
}

static void record_line(Outliner *o, const Block *block, TokenKind keyword) {
  OutlinedLine line = {o->line.span, block->level, (uint8_t)keyword, block->is_match};
  array_push(NULL, &o->outline.lines, line);
  if ((block->steps + o->line.syntax.height + 2) * NODES_PER_STEP > MAX_NODE_DEPTH)
    array_push(NULL, &o->outline.suspects, line.span.start);
}

// The name that a broken line was probably meant to define.
static const Token *intended_name(const Token *token) {
  if (token->kind == TOKEN_ASYNC) token++;
  if (is_definition(token->kind)) return token[1].kind == TOKEN_NAME ? token + 1 : NULL;
  return token->kind == TOKEN_NAME && token[1].kind == TOKEN_ASSIGN ? token : NULL;
}

// Makes a hole of the present line and of all that depends on it.
static void read_hole(Outliner *o, const Block *block, const char *fault) {
  add_fault(o, o->line.fault ? o->line.fault_offset : o->line.span.start, fault);
  begin_piece(o, block, PIECE_STATEMENT, o->line.span);
  const Token *name = intended_name(o->line.tokens);
  if (name) bind(o, block, source_slice(o->source, name->span));
  record_line(o, block, TOKEN_ERROR);
  while (next_is_deeper(o, block->indentation.columns) || starts_clause(next_token_in(o, block))) {
    read_line(o, false);
    array_last(&o->outline.lines).span.end = o->line.span.end;
  }
  end_piece(o, block);
}

// `pass`, a docstring or a magic.
static bool does_nothing(const Token *first, const Token *end) {
  if (first->kind == TOKEN_PASS || first->kind == TOKEN_MAGIC) return true;
  for (; first->kind == TOKEN_OPEN_PAREN && end[-1].kind == TOKEN_CLOSE_PAREN; end--) first++;
  if (first == end) return false;
  while (first < end && first->kind == TOKEN_STRING) first++;
  return first == end;
}

static void add_imports(Outliner *o, const Block *block, const Token *first) {
  uint32_t known = o->imports.count;
  read_imports(o->source, first, o->arena, &o->imports);
  for (uint32_t i = known; i < o->imports.count; i++) {
    o->imports.items[i].is_global = block->scope == SCOPE_MODULE;
    bind(o, block, import_binding(&o->imports.items[i].import));
  }
}

static void read_simple_statements(Outliner *o, const Block *block) {
  if (block->scope == SCOPE_FUNCTION && !o->line.syntax.has_import) return;
  const Token *first = o->line.tokens + o->line.syntax.simple_start;
  while (first->kind != TOKEN_END) {
    const Token *end = first;
    while (end->kind != TOKEN_END && end->kind != TOKEN_SEMICOLON) end++;
    bool is_import = first->kind == TOKEN_IMPORT || first->kind == TOKEN_FROM;
    Span span = {first->span.start, end[-1].span.end};
    if (!does_nothing(first, end))
      begin_piece(o, block, is_import ? PIECE_IMPORT : PIECE_STATEMENT, span);
    if (is_import) add_imports(o, block, first);
    bind_noted(o, block, first, end);
    first = end + (end->kind == TOKEN_SEMICOLON);
  }
}

static bool opens_block(const Line *line) {
  return line->syntax.keyword != TOKEN_END && line->syntax.keyword != TOKEN_AT &&
         line->tokens[line->syntax.simple_start].kind == TOKEN_END;
}

// Why the present line cannot be used, or NULL.
static const char *line_fault(const Outliner *o, const Block *block) {
  if (o->line.fault || !opens_block(&o->line)) return o->line.fault;
  if (!next_is_deeper(o, o->line.indentation.columns)) return missing_block;
  return block->level >= MAX_INDENTATION ? too_deep : NULL;
}

// What the present header governs: the rest of its line, or the block below it.
static void read_suite(Outliner *o, const Block *outer, Block inner) {
  inner.steps++;
  if (!opens_block(&o->line)) {
    read_simple_statements(o, &inner);
    return;
  }
  inner.is_match = o->line.syntax.keyword == TOKEN_MATCH;
  inner.level = outer->level + 1;
  inner.header_columns = o->line.indentation.columns;
  // A header that stands too far left must not take in the rest of the outer block.
  if (inner.header_columns < outer->indentation.columns &&
      next_is_deeper(o, outer->indentation.columns))
    inner.header_columns = outer->indentation.columns;
  inner.indentation = o->next;
  read_block(o, inner);
}

static void read_header(Outliner *o, const Block *block) {
  record_line(o, block, o->line.syntax.keyword);
  bind_noted(o, block, o->line.tokens, o->line.tokens + o->line.syntax.simple_start);
}

static void *settled(Arena *arena, const void *items, uint32_t count, size_t size) {
  return count ? arena_copy(arena, items, count * size) : NULL;
}

// Moves the pieces and bindings from the given ones on into the body.
static void finish_body(Outliner *o, Body *body, uint32_t first_piece, uint32_t first_binding) {
  uint32_t count = o->pieces.count - first_piece;
  if (count)
    body->pieces.items = settled(o->arena, o->pieces.items + first_piece, count, sizeof(Piece));
  body->pieces.count = body->pieces.capacity = count;
  Map binders = {0};
  while (o->bindings.count > first_binding) {
    Binding binding = o->bindings.items[--o->bindings.count];
    Binder binder = {&body->pieces.items[binding.piece - first_piece],
                     map_get(&binders, binding.name)};
    if (binder.next && binder.next->piece == binder.piece) continue;
    map_put(NULL, &binders, binding.name, arena_copy(o->arena, &binder, sizeof binder));
  }
  body->binders = binders;
  body->binders.entries = settled(o->arena, binders.entries, binders.capacity, sizeof(MapEntry));
  map_free(&binders);
  o->pieces.count = first_piece;
}

static const Body *read_class_body(Outliner *o, const Block *block) {
  Body *body = arena_new(o->arena, Body);
  uint32_t index = o->outline.classes.count;
  uint32_t header_end = o->line.tokens[o->line.syntax.simple_start - 1].span.end;
  array_push(NULL, &o->outline.classes, (OutlinedClass){o->line.span, header_end, body});
  uint32_t first_piece = o->pieces.count;
  uint32_t first_binding = o->bindings.count;
  read_suite(o, block, (Block){.scope = SCOPE_CLASS, .has_pieces = true});
  finish_body(o, body, first_piece, first_binding);
  o->outline.classes.items[index].span.end = outlined_end(o);
  return body;
}

static void read_definition(Outliner *o, const Block *block, uint32_t start) {
  bool is_class = o->line.syntax.keyword == TOKEN_CLASS;
  bool is_decorated = start != o->line.span.start;
  Name name = source_slice(o->source, intended_name(o->line.tokens)->span);
  begin_piece(o, block, is_class ? PIECE_CLASS : PIECE_FUNCTION, (Span){start, start});
  read_header(o, block);
  const Body *body = is_class ? read_class_body(o, block) : NULL;
  if (!is_class) read_suite(o, block, (Block){.scope = SCOPE_FUNCTION, .steps = block->steps});
  end_piece(o, block);
  if (!block->has_pieces) return;
  Piece *piece = &array_last(&o->pieces);
  piece->name = name;
  piece->body = body;
  piece->is_decorated = is_decorated;
}

// Turns the lines from `first` on into one hole.
static void drop_decorators(Outliner *o, const Block *block, uint32_t first) {
  OutlinedLine *hole = &o->outline.lines.items[first];
  hole->span.end = outlined_end(o);
  hole->keyword = TOKEN_ERROR;
  o->outline.lines.count = first + 1;
  begin_piece(o, block, PIECE_STATEMENT, hole->span);
}

// True if the line that ended the decorators has been read and still needs its place.
static bool read_decorated(Outliner *o, const Block *block) {
  uint32_t first = o->outline.lines.count;
  uint32_t start = o->line.span.start;
  uint32_t columns = o->line.indentation.columns;
  bool has_line = true;
  while (has_line && o->line.syntax.keyword == TOKEN_AT && !o->line.fault) {
    record_line(o, block, TOKEN_AT);
    has_line = o->has_next && o->next.columns == columns;
    if (has_line) read_line(o, false);
  }
  bool is_broken = has_line && line_fault(o, block);
  if (has_line && !is_broken && is_definition(o->line.syntax.keyword)) {
    read_definition(o, block, start);
    return false;
  }
  if (!is_broken) add_fault(o, array_last(&o->outline.lines).span.start, missing_definition);
  drop_decorators(o, block, first);
  return has_line;
}

static bool may_follow(TokenKind opening, TokenKind previous, TokenKind clause) {
  switch (clause) {
  case TOKEN_ELIF: return previous == TOKEN_IF || previous == TOKEN_ELIF;
  case TOKEN_EXCEPT: return previous == TOKEN_TRY || previous == TOKEN_EXCEPT;
  case TOKEN_FINALLY: return opening == TOKEN_TRY && previous != TOKEN_FINALLY;
  case TOKEN_ELSE:
    return previous == TOKEN_IF || previous == TOKEN_ELIF || previous == TOKEN_FOR ||
           previous == TOKEN_WHILE || previous == TOKEN_EXCEPT;
  default: return false;
  }
}

static void read_compound(Outliner *o, const Block *block) {
  TokenKind opening = o->line.syntax.keyword;
  uint32_t start = o->line.span.start;
  begin_piece(o, block, PIECE_STATEMENT, o->line.span);
  Block clauses = *block;
  for (TokenKind previous = opening;; previous = o->line.syntax.keyword, clauses.steps++) {
    read_header(o, &clauses);
    read_suite(o, block, (Block){.scope = block->scope, .steps = clauses.steps});
    end_piece(o, block);
    if (!may_follow(opening, previous, next_token_in(o, block))) {
      if (previous == TOKEN_TRY) add_fault(o, start, missing_handler);
      return;
    }
    read_line(o, false);
    if (line_fault(o, block)) break;
  }
  read_hole(o, block, line_fault(o, block));
}

static void read_statement(Outliner *o, const Block *block) {
  TokenKind keyword = o->line.syntax.keyword;
  const char *fault = line_fault(o, block);
  if (!fault && starts_clause(keyword)) fault = stray_clause;
  if (fault) {
    read_hole(o, block, fault);
  } else if (keyword == TOKEN_END) {
    record_line(o, block, keyword);
    read_simple_statements(o, block);
  } else if (is_definition(keyword)) {
    read_definition(o, block, o->line.span.start);
  } else if (keyword != TOKEN_AT) {
    read_compound(o, block);
  } else if (read_decorated(o, block)) {
    read_statement(o, block);
  }
}

static void read_block(Outliner *o, Block block) {
  while (next_is_deeper(o, block.header_columns)) {
    bool is_aligned = o->next.columns == block.indentation.columns &&
                      o->next.characters == block.indentation.characters;
    read_line(o, block.is_match);
    TokenKind keyword = o->line.syntax.keyword;
    // IPython reads a magic at any indentation.
    if (is_aligned || o->line.fault || o->line.tokens->kind == TOKEN_MAGIC) {
      read_statement(o, &block);
    } else if (is_definition(keyword) || keyword == TOKEN_AT) {
      add_fault(o, o->line.span.start, bad_indentation);
      read_statement(o, &block);
    } else {
      read_hole(o, &block, bad_indentation);
    }
  }
}

static void read_module(Outliner *o, uint32_t distrusted_string) {
  o->outline.lines.count = o->outline.classes.count = o->outline.faults.count = 0;
  o->outline.suspects.count = o->imports.count = o->pieces.count = o->bindings.count = 0;
  line_reader_start(&o->reader, o->source, (Span){0, o->source->length});
  o->reader.distrusted_string = distrusted_string;
  o->has_next = line_reader_peek(&o->reader, &o->next);
  read_block(o, (Block){.scope = SCOPE_MODULE, .has_pieces = true, .header_columns = NO_COLUMN});
}

// Copies an array from the heap into the arena.
#define SETTLE(arena, to, from)                                                                    \
  ((to)->items = settled((arena), (from)->items, (from)->count, sizeof *(from)->items),            \
   (to)->count = (to)->capacity = (from)->count, array_free(from))

void outline_unit(Unit *unit, Outline *outline, Arena *arena) {
  Outliner o = {.source = unit->source, .arena = arena};
  read_module(&o, 0);
  if (o.reader.has_unclosed_string && o.reader.doubtful_string)
    read_module(&o, o.reader.doubtful_string);
  finish_body(&o, &unit->body, 0, 0);
  SETTLE(arena, &unit->imports, &o.imports);
  SETTLE(arena, &unit->directives, &o.reader.directives);
  SETTLE(arena, &outline->lines, &o.outline.lines);
  SETTLE(arena, &outline->classes, &o.outline.classes);
  SETTLE(arena, &outline->faults, &o.outline.faults);
  SETTLE(arena, &outline->suspects, &o.outline.suspects);
  array_free(&o.pieces);
  array_free(&o.bindings);
  line_reader_free(&o.reader);
}

uint32_t index_at_offset(const void *items, uint32_t count, size_t size, size_t start_field,
                         uint32_t offset) {
  uint32_t low = 0;
  for (uint32_t high = count; high - low > 1;) {
    uint32_t middle = low + (high - low) / 2;
    uint32_t start;
    memcpy(&start, (const char *)items + middle * size + start_field, sizeof start);
    *(start <= offset ? &low : &high) = middle;
  }
  return low;
}
