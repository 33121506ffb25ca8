// Reads layout from the text and its tokens, since the lowered tree keeps none of it.

#include "fix/layout.h"

#include "fix/statements.h"

#define BLANKS " \t"

Tokens tokens_in(const File *file, Span span) {
  Tokens tokens = {0};
  Lexer lexer;
  lexer_start(&lexer, file->text, span);
  for (Token token = lexer_next(&lexer); token.kind != TOKEN_END; token = lexer_next(&lexer))
    array_push(file->round->arena, &tokens, token);
  return tokens;
}

const char *text_in(const File *file, Span span) {
  return name_text(file->round->arena, source_slice(file->unit->source, span));
}

Span line_at(const File *file, uint32_t offset) {
  return source_line_at(file->unit->source, offset);
}

// The first character of the line that is no blank.
static const char *line_content(const File *file, uint32_t offset) {
  const char *start = file->text + line_at(file, offset).start;
  return start + strspn(start, BLANKS);
}

const char *indentation_at(const File *file, uint32_t offset) {
  uint32_t end = (uint32_t)(line_content(file, offset) - file->text);
  return text_in(file, (Span){line_at(file, offset).start, end});
}

const char *indentation_step(const File *file) {
  array_each (piece, &file->unit->body.pieces) {
    if (piece->kind != PIECE_FUNCTION && piece->kind != PIECE_CLASS) continue;
    for (uint32_t at = piece->span.start; at < piece->span.end;) {
      at = unit_statement_at(file->unit, at).end;
      at = line_at(file, at).end + 1;
      if (at < piece->span.end && !strchr("#\n", *line_content(file, at)) &&
          *indentation_at(file, at))
        return indentation_at(file, at);
    }
  }
  return "    ";
}

const char *quoted(File *file, Name word) {
  if (!file->quote) {
    int lead = 0;
    for (const char *at = strpbrk(file->text, "\"'"); at; at = strpbrk(at + 1, "\"'"))
      if (at > file->text && strchr("([=", at[-1])) lead += *at == '"' ? 1 : -1;
    file->quote = lead < 0 ? '\'' : '"';
  }
  return arena_printf(file->round->arena, "%c%.*s%c", file->quote, NAME_ARG(word), file->quote);
}

Span lines_of(const Spot *statement) {
  const File *file = statement->file;
  Span span = statement->node->span;
  span = (Span){line_at(file, span.start).start, line_at(file, span.end).end + 1};
  size_t depth = strlen(indentation_at(file, span.start));
  bool has_block = spot_is(statement, NODE_FUNCTION) || spot_is(statement, NODE_CLASS);
  while (has_block && span.end < file->unit->source->length &&
         *line_content(file, span.end) == '#' && strlen(indentation_at(file, span.end)) > depth)
    span.end = line_at(file, span.end).end + 1;
  return span;
}

static bool in_same_cell(const File *file, uint32_t a, uint32_t b) {
  const Source *source = file->unit->source;
  return !source->is_notebook || source_position(source, a).cell == source_position(source, b).cell;
}

// Comments that open the file are about the file, and `#!` and `# coding:` must stay first.
static uint32_t start_of_comments(const File *file, uint32_t line) {
  uint32_t start = line;
  const char *indentation = indentation_at(file, line);
  while (start && *line_content(file, start - 1) == '#' && in_same_cell(file, start - 1, line) &&
         strcmp(indentation_at(file, start - 1), indentation) == 0 &&
         unit_statement_at(file->unit, start - 1).start == line_at(file, start - 1).start)
    start = line_at(file, start - 1).start;
  return start ? start : line;
}

Span lines_with_comments(const Spot *statement) {
  const File *file = statement->file;
  Span lines = lines_of(statement);
  uint32_t first = spot_span(statement).start;
  first = line_at(file, unit_statement_at(file->unit, first).start).start;
  return (Span){start_of_comments(file, first), lines.end};
}

const char *comments_above(const Spot *statement, const char *indentation) {
  const File *file = statement->file;
  Buffer out = {0};
  for (uint32_t at = lines_with_comments(statement).start; *line_content(file, at) == '#';
       at = line_at(file, at).end + 1) {
    const char *comment = line_content(file, at);
    buffer_printf(&out, "%s%.*s\n", indentation, (int)strcspn(comment, "\n"), comment);
  }
  return buffer_finish(&out, file->round->arena);
}

bool stands_alone(const Spot *statement) {
  const File *file = statement->file;
  Span span = statement->node->span;
  const char *after = file->text + span.end;
  return line_content(file, span.start) == file->text + span.start &&
         strchr("#\n", after[strspn(after, BLANKS)]);
}

Span span_with_parentheses(const Spot *expression) {
  const char *text = expression->file->text;
  Span span = expression->node->span;
  bool is_argument = spot_is(expression->parent, NODE_CALL) && !spot_called(expression);
  bool is_grouped = span.start && text[span.start - 1] == '(' && text[span.end] == ')';
  return is_grouped && !is_argument ? (Span){span.start - 1, span.end + 1} : span;
}

static void add_reindented(Buffer *out, Name text, const char *from, const char *to) {
  for (uint32_t i = 0; i < text.length; i++) {
    buffer_add_char(out, text.data[i]);
    const char *next = text.data + i + 1;
    if (text.data[i] != '\n' || i + 1 == text.length || *next == '\n' ||
        strncmp(next, from, strlen(from)) != 0)
      continue;
    buffer_add(out, to);
    i += (uint32_t)strlen(from);
  }
}

// Whether white space inside the token is part of a value.
static bool is_verbatim(const File *file, const Token *token) {
  if (token->kind != TOKEN_STRING) return token->kind == TOKEN_FSTRING_TEXT;
  Span statement = unit_statement_at(file->unit, token->span.start);
  return statement.start != token->span.start || statement.end != token->span.end;
}

const char *reindented(const File *file, Span span, const char *from, const char *to) {
  const Source *source = file->unit->source;
  Buffer out = {0};
  Tokens tokens = tokens_in(file, span);
  array_each (token, &tokens) {
    if (!is_verbatim(file, token)) continue;
    add_reindented(&out, source_slice(source, (Span){span.start, token->span.start}), from, to);
    buffer_add(&out, text_in(file, token->span));
    span.start = token->span.end;
  }
  add_reindented(&out, source_slice(source, span), from, to);
  return buffer_finish(&out, file->round->arena);
}

static bool is_blank_line(const File *file, uint32_t offset) {
  return offset < file->unit->source->length && *line_content(file, offset) == '\n';
}

bool may_empty_block(const Spot *statement) {
  const Node *block = statement->parent->node;
  if (block->children[0] != statement->node) return false;
  for (uint32_t i = 1; i < block->count; i++) {
    const Spot *other = spot_child(statement->parent, i);
    bool may_go = spot_is(other, NODE_FUNCTION) || spot_is(other, NODE_CLASS) ||
                  (spot_is(other, NODE_ASSIGN) && imported_name_of(spot_child(other, 0)).length);
    if (!may_go) return false;
  }
  return true;
}

void draft_remove(FixDraft *draft, const Spot *statement, Span lines) {
  File *file = statement->file;
  const char *rest = "";
  bool opens_block = statement->parent->node->children[0] == statement->node;
  if (may_empty_block(statement))
    rest = arena_printf(draft->arena, "%spass\n", indentation_at(file, lines.start));
  else if (is_blank_line(file, lines.end) &&
           (opens_block || is_blank_line(file, lines.start - 1)) &&
           in_same_cell(file, lines.start, lines.end))
    lines.end = line_at(file, lines.end).end + 1;
  draft_edit(draft, file, lines, rest);
}

void draft_define_above(FixDraft *draft, const Spot *spot, const char *definition) {
  File *file = spot->file;
  uint32_t at = lines_with_comments(spot_top(spot)).start;
  bool needs_gap = at && !is_blank_line(file, at - 1) && in_same_cell(file, at - 1, at);
  draft_edit(draft, file, (Span){at, at},
             arena_printf(draft->arena, "%s%s\n\n", needs_gap ? "\n\n" : "", definition));
}

void draft_define_below(FixDraft *draft, const Spot *method, const char *definition) {
  File *file = method->file;
  uint32_t at = lines_of(method).end;
  if (at == file_span(file).end || (is_blank_line(file, at) && in_same_cell(file, at - 1, at))) {
    draft_edit(draft, file, (Span){at, at}, arena_printf(draft->arena, "\n%s", definition));
    return;
  }
  // The next line is in another cell, or another fix may put a definition above it.
  draft_edit(draft, file, (Span){at - 1, at - 1},
             arena_printf(draft->arena, "\n\n%.*s", (int)strlen(definition) - 1, definition));
}

void draft_wrap(FixDraft *draft, const Spot *expression, const char *function) {
  // What has not cured it once will not do so twice.
  const Spot *calls[] = {expression, call_taking(expression)};
  for (size_t i = 0; i < COUNT_OF(calls); i++)
    draft->is_void |=
        spot_is(calls[i], NODE_CALL) && name_is(spot_text(spot_child(calls[i], 0)), function);
  const char *text = text_in(expression->file, expression->node->span);
  draft_replace(draft, expression, arena_printf(draft->arena, "%s(%s)", function, text));
}

void draft_call_method(FixDraft *draft, const Spot *expression, const char *method) {
  draft->is_void |= name_is(called_method(expression), method);
  bool binds_tightly = spot_is(expression, NODE_NAME) || spot_is(expression, NODE_CALL) ||
                       spot_is(expression, NODE_ATTRIBUTE) || spot_is(expression, NODE_SUBSCRIPT);
  const char *text = text_in(expression->file, expression->node->span);
  draft_replace(draft, expression,
                arena_printf(draft->arena, binds_tightly ? "%s.%s()" : "(%s).%s()", text, method));
}
