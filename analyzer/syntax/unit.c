// A unit's life: outlined when it is made, and lowered on demand under its lock. A piece's node is
// published only when it is complete, so reading one that is there takes no lock.

#include "syntax/unit.h"

#include <stdatomic.h>

#include "base/crash.h"
#include "base/lock.h"
#include "base/path.h"
#include "syntax/lower.h"

// A fault that only parsing shows.
typedef struct {
  SyntaxFault fault;
  Span parsed; // what was being parsed
} LateFault;

enum { QUERIED = 1, NOT_QUERIED }; // whether a user's query could match in the file

struct UnitState {
  Source *source;
  Outline outline;
  Lock lock; // guards what follows
  Arena arena;
  Array(LateFault) late_faults;
  DirectMatches findings; // of the whole-file parse
  bool was_parsed_whole;
  atomic_int queried;
};

Unit *unit_new(Source *source) {
  Arena arena = {0};
  Unit *unit = arena_new(&arena, Unit);
  unit->source = source;
  unit->state = arena_new(&arena, UnitState);
  unit->state->source = source;
  unit->notes = arena_new(&arena, UnitNotes);
  lock_init(&unit->state->lock);
  if (!path_is_data(source->path)) outline_unit(unit, &unit->state->outline, &arena);
  array_each (each, &unit->imports) {
    if (name_is(each->import.member, "*")) array_push(&arena, &unit->stars, &each->import);
  }
  unit->state->arena = arena;
  return unit;
}

void unit_delete(Unit *unit) {
  if (!unit) return;
  source_delete(unit->state->source);
  lock_destroy(&unit->state->lock);
  Arena arena = unit->state->arena;
  arena_free(&arena);
}

static void publish(const Piece *piece, const Node *node) {
  if (!atomic_load_explicit(&piece->node, memory_order_relaxed))
    atomic_store_explicit(&((Piece *)piece)->node, node, memory_order_release);
}

static void free_lists(Lowering *l) {
  array_free(&l->pieces);
  array_free(&l->faults);
  array_free(&l->findings);
}

static bool is_parsed_whole(const Unit *unit, const Parser *parser) {
  const CompiledQuery *compiled = parser->compiled;
  if (!compiled->needs_whole_files || path_is_data(unit->source->path)) return false;
  if (!unit->state->queried)
    unit->state->queried = query_may_match(compiled, unit->source) ? QUERIED : NOT_QUERIED;
  return unit->state->queried == QUERIED;
}

// Parses `span`, which holds the given pieces, and publishes what can be lowered.
static void parse_and_lower(Lowering l, Span span, const Piece *pieces, uint32_t count) {
  UnitState *state = l.unit->state;
  l.outline = &state->outline;
  l.arena = &state->arena;
  DigestRequest request = {.source = l.unit->source, .outline = l.outline, .span = span};
  request.is_complete = is_parsed_whole(l.unit, l.parser);
  const char *earlier = crash_note_file(l.unit->source->path);
  if (parser_parse(l.parser, request, &l.faults)) lower_tree(&l, pieces, count);
  crash_note_file(earlier);
  array_each (fault, &l.faults) array_push(l.arena, &state->late_faults, (LateFault){*fault, span});
  for (uint32_t i = l.findings.count; i-- > 0;)
    array_push(l.arena, &state->findings, l.findings.items[i]);
  // The pieces of a class come before the class, so whoever sees it finds them lowered.
  array_each (lowered, &l.pieces) publish(lowered->piece, lowered->node);
  free_lists(&l);
}

static void lower_whole_if_needed(const Unit *unit, Parser *parser) {
  if (!is_parsed_whole(unit, parser) || unit->state->was_parsed_whole) return;
  unit->state->was_parsed_whole = true;
  const Outline *outline = &unit->state->outline;
  bool is_cut = outline->faults.count && array_last(&outline->faults).ends_file;
  Span span = {0, unit->source->length};
  if (is_cut && outline->lines.count) span.end = array_last(&outline->lines).span.end;
  parse_and_lower((Lowering){.unit = unit, .parser = parser}, span, unit->body.pieces.items,
                  unit->body.pieces.count);
}

static uint32_t class_header_end(const Outline *outline, const Piece *piece) {
  // Decorators hold no class, so this is the first one from the piece's start on.
  const OutlinedClass *found = outline->classes.items + INDEX_AT(&outline->classes, OutlinedClass,
                                                                 span.start, piece->span.start);
  return found[found->body != piece->body].header_end;
}

static void lower_piece(const Unit *unit, const Piece *piece, Parser *parser) {
  Lowering l = {.unit = unit, .parser = parser, .skips_class_body = piece->body != NULL};
  Span span = piece->span;
  if (piece->body) span.end = class_header_end(&unit->state->outline, piece);
  parse_and_lower(l, span, piece, 1);
  if (piece->node) return;
  Node *unknown = arena_new(&unit->state->arena, Node);
  unknown->span = piece->span;
  publish(piece, unknown);
}

const Node *unit_lower(const Unit *unit, const Piece *piece, Parser *parser) {
  const Node *node = atomic_load_explicit(&piece->node, memory_order_acquire);
  if (node) return node;
  lock_take(&unit->state->lock);
  lower_whole_if_needed(unit, parser);
  if (!piece->node) lower_piece(unit, piece, parser);
  lock_release(&unit->state->lock);
  return piece->node;
}

static void lower_body(const Unit *unit, const Body *body, Parser *parser) {
  array_each (piece, &body->pieces) {
    unit_lower(unit, piece, parser);
    if (piece->body) lower_body(unit, piece->body, parser);
  }
}

void unit_lower_all(const Unit *unit, Parser *parser) {
  // A file of comments has no piece that would ask for this.
  lock_take(&unit->state->lock);
  lower_whole_if_needed(unit, parser);
  lock_release(&unit->state->lock);
  lower_body(unit, &unit->body, parser);
}

static bool gather_findings(void *context, const Node *node) {
  DirectMatches *found = context;
  for (const Match *match = node->matches; match; match = match->next)
    if (match->shape->role == ROLE_FINDING)
      array_push(NULL, found, (DirectMatch){node->span, node, match});
  return true;
}

static void gather_in_body(const Body *body, DirectMatches *found) {
  array_each (piece, &body->pieces) node_walk(piece->node, gather_findings, found);
}

static int compare_numbers(uint32_t a, uint32_t b) { return (a > b) - (a < b); }

static int by_place(const void *left, const void *right) {
  const DirectMatch *a = left;
  const DirectMatch *b = right;
  int order = compare_numbers(a->span.start, b->span.start);
  if (!order) order = compare_numbers(b->span.end, a->span.end);
  if (!order) order = compare_numbers(a->match->shape->index, b->match->shape->index);
  return order ? order : (a->node == NULL) - (b->node == NULL);
}

void unit_direct_matches(const Unit *unit, Parser *parser, Arena *arena, DirectMatches *matches) {
  unit_lower_all(unit, parser);
  DirectMatches found = {0};
  if (is_parsed_whole(unit, parser)) {
    array_each (match, &unit->state->findings) array_push(NULL, &found, *match);
  } else {
    gather_in_body(&unit->body, &found);
    array_each (outlined, &unit->state->outline.classes) gather_in_body(outlined->body, &found);
  }
  array_sort(&found, by_place);
  array_each (match, &found) {
    bool is_repeat = match > found.items && !match->match->captures && !by_place(match - 1, match);
    if (!is_repeat) array_push(arena, matches, *match);
  }
  array_free(&found);
}

static bool holds(Span span, uint32_t offset) { return offset >= span.start && offset < span.end; }

// Lowers the pieces around `offset`, from the outermost in.
static void lower_around(const Unit *unit, uint32_t offset, Parser *parser) {
  for (const Body *body = &unit->body; body && body->pieces.count;) {
    const Piece *piece = body->pieces.items + INDEX_AT(&body->pieces, Piece, span.start, offset);
    if (!holds(piece->span, offset)) return;
    unit_lower(unit, piece, parser);
    body = piece->body;
  }
}

static bool is_suspect(const Outline *outline, Span span) {
  if (!outline->suspects.count) return false;
  const uint32_t *offsets = outline->suspects.items;
  return holds(
      span,
      offsets[index_at_offset(offsets, outline->suspects.count, sizeof *offsets, 0, span.end - 1)]);
}

// Lowering a class fills in the pieces of its Body, which belongs to the unit.
static bool holds_class(const Outline *outline, Span span) {
  if (!outline->classes.count) return false;
  uint32_t last = INDEX_AT(&outline->classes, OutlinedClass, span.start, span.end - 1);
  return holds(span, outline->classes.items[last].span.start);
}

const Node *unit_lower_into(const Unit *unit, const Piece *piece, Parser *parser, Arena *arena) {
  const Outline *outline = &unit->state->outline;
  if (is_parsed_whole(unit, parser) || holds_class(outline, piece->span) ||
      is_suspect(outline, piece->span))
    return unit_lower(unit, piece, parser);
  Lowering l = {.unit = unit, .parser = parser, .outline = outline, .arena = arena};
  DigestRequest request = {.source = unit->source, .outline = outline, .span = piece->span};
  if (parser_parse(parser, request, &l.faults)) lower_tree(&l, piece, 1);
  const Node *node = l.pieces.count ? array_last(&l.pieces).node : NULL;
  free_lists(&l);
  return node ? node : unit_lower(unit, piece, parser);
}

// Late faults count only for what this function itself has parsed, so that the answer does not
// depend on what others happened to lower.
static void gather_faults(const Unit *unit, Parser *parser, Faults *faults) {
  UnitState *state = unit->state;
  bool is_whole = is_parsed_whole(unit, parser);
  if (is_whole) unit_lower_all(unit, parser);
  array_each (offset, &state->outline.suspects) lower_around(unit, *offset, parser);
  array_each (fault, &state->outline.faults) array_push(NULL, faults, *fault);
  lock_take(&state->lock);
  array_each (late, &state->late_faults) {
    if (is_whole || is_suspect(&state->outline, late->parsed))
      array_push(NULL, faults, late->fault);
  }
  lock_release(&state->lock);
}

static int by_offset(const void *left, const void *right) {
  const SyntaxFault *a = left;
  const SyntaxFault *b = right;
  int order = compare_numbers(a->offset, b->offset);
  return order ? order : strcmp(a->message, b->message);
}

static void add_problem(const Source *source, Position at, const char *message, Arena *arena,
                        Problems *problems) {
  Problem problem = {arena_text(arena, source->path), at.cell, at.line, message};
  array_push(arena, problems, problem);
}

void unit_problems(const Unit *unit, Parser *parser, Arena *arena, Problems *problems) {
  const Source *source = unit->source;
  if (path_is_data(source->path)) return; // it matters only to code that loads it
  if (source->problem.message) {
    Position at = {.cell = source->problem.cell, .line = source->problem.line};
    add_problem(source, at, arena_text(arena, source->problem.message), arena, problems);
  }
  array_each (gap, &source->gaps)
    add_problem(source, (Position){gap->cell, gap->line}, gap->message, arena, problems);
  Faults faults = {0};
  gather_faults(unit, parser, &faults);
  array_sort(&faults, by_offset);
  uint32_t listed = 0;
  uint32_t next_line = 0;
  array_each (fault, &faults) {
    if ((fault->offset < next_line || listed > MAX_SYNTAX_ERRORS) && !fault->ends_file) continue;
    next_line = source_line_at(source, fault->offset).end + 1;
    const char *outcome = "the rest of the file was checked";
    if (listed++ == MAX_SYNTAX_ERRORS)
      outcome = "errors past the limit of " LIMIT_TEXT(MAX_SYNTAX_ERRORS) " are not listed";
    if (fault->ends_file) outcome = "the rest of it was not checked";
    add_problem(source, source_position(source, fault->offset),
                arena_printf(arena, "%s; %s", fault->message, outcome), arena, problems);
  }
  array_free(&faults);
}

// The logical line that holds `offset`, or else the next one; NULL if there is none.
static const OutlinedLine *line_from(const Outline *outline, uint32_t offset) {
  if (!outline->lines.count) return NULL;
  uint32_t index = INDEX_AT(&outline->lines, OutlinedLine, span.start, offset);
  if (offset > outline->lines.items[index].span.end) index++;
  return index < outline->lines.count ? &outline->lines.items[index] : NULL;
}

Span unit_statement_at(const Unit *unit, uint32_t offset) {
  Span physical = source_line_at(unit->source, offset);
  const Outline *outline = &unit->state->outline;
  if (!outline->lines.count) return physical;
  uint32_t index = INDEX_AT(&outline->lines, OutlinedLine, span.start, physical.end);
  Span logical = outline->lines.items[index].span;
  return logical.start <= physical.end && logical.end > physical.start ? logical : physical;
}

Span unit_line_from(const Unit *unit, uint32_t offset) {
  const OutlinedLine *line = line_from(&unit->state->outline, offset);
  return line ? line->span : (Span){unit->source->length, unit->source->length};
}

static Name defined_name(const Source *source, const OutlinedLine *line) {
  Lexer lexer;
  lexer_start(&lexer, source->text, line->span);
  Token token = lexer_next(&lexer);
  while (token.kind != TOKEN_NAME && token.kind != TOKEN_END) token = lexer_next(&lexer);
  return source_slice(source, token.span);
}

const char *unit_scope_at(const Unit *unit, uint32_t offset, Arena *arena) {
  const Outline *outline = &unit->state->outline;
  const OutlinedLine *line = line_from(outline, offset);
  if (!line) return "";
  // Between two lines, the offset lies outside what the second one defines.
  uint32_t level = line->level + (offset >= line->span.start);
  while (line->keyword == TOKEN_AT) line++;
  Name scope = name_of("");
  for (size_t i = (size_t)(line - outline->lines.items) + 1; level && i-- > 0;) {
    line = &outline->lines.items[i];
    if (line->level >= level) continue;
    level = line->level;
    if (line->keyword == TOKEN_DEF || line->keyword == TOKEN_CLASS)
      scope = name_join(arena, defined_name(unit->source, line), scope);
  }
  return name_text(arena, scope);
}
