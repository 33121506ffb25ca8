// Reads import statements from their tokens, so that the import graph needs no parsing.

#include "syntax/outline.h"

// Reads NAME ('.' NAME)* and moves past it.
static Name dotted_name(const Source *source, const Token **cursor, Arena *arena) {
  const Token *first = *cursor;
  const Token *last = first;
  while (last[1].kind == TOKEN_DOT) last += 2;
  *cursor = last + 1;
  uint32_t length = 0;
  for (const Token *token = first; token <= last; token++)
    length += token->span.end - token->span.start;
  Span span = {first->span.start, last->span.end};
  if (length == span.end - span.start) return source_slice(source, span);
  Buffer joined = {0};
  for (const Token *token = first; token <= last; token++)
    buffer_append(&joined, source->text + token->span.start, token->span.end - token->span.start);
  return name_of(buffer_finish(&joined, arena));
}

void read_imports(const Source *source, const Token *token, Arena *arena,
                  OutlinedImports *imports) {
  Import shared = {.module = name_of(""), .member = name_of(""), .alias = name_of("")};
  bool is_from = token->kind == TOKEN_FROM;
  if (is_from) {
    for (token++; token->kind == TOKEN_DOT || token->kind == TOKEN_ELLIPSIS; token++)
      shared.level += token->span.end - token->span.start;
    if (token->kind == TOKEN_NAME) shared.module = dotted_name(source, &token, arena);
    if (token[1].kind == TOKEN_OPEN_PAREN) token++;
  }
  // `token` is on what comes before each name: `import`, `(` or a comma.
  do {
    if ((++token)->kind == TOKEN_CLOSE_PAREN) return;
    OutlinedImport found = {.import = shared, .offset = token->span.start};
    *(is_from ? &found.import.member : &found.import.module) = dotted_name(source, &token, arena);
    if (token->kind == TOKEN_AS) {
      found.import.alias = source_slice(source, token[1].span);
      token += 2;
    }
    array_push(NULL, imports, found);
  } while (token->kind == TOKEN_COMMA);
}

Name import_binding(const Import *import) {
  if (import->alias.length) return import->alias;
  if (import->member.length) return import->member;
  const char *dot = memchr(import->module.data, '.', import->module.length);
  if (!dot) return import->module;
  return name_of_bytes(import->module.data, (size_t)(dot - import->module.data));
}
