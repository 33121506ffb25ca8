// Spells a library's name with the imports that a file has, or adds one where a person would.

#include "fix/layout.h"
#include "fix/search.h"
#include "project/stdlib.h"

// Whether the global is bound by nothing but imports, one of which surely runs before the spot.
static bool is_steady_import(const Spot *spot, const OutlinedImport *import) {
  Name variable = import_variable(&import->import);
  bool is_there = false;
  for (const Binder *binder = body_binders(&spot->file->unit->body, variable); binder;
       binder = binder->next) {
    const Piece *piece = binder->piece;
    if (!piece_rebinds(spot->file, piece, variable)) continue;
    if (piece->kind != PIECE_IMPORT) return false;
    is_there |= piece->span.start <= import->offset && import->offset < piece->span.end;
  }
  array_each (other, &spot->file->unit->imports) {
    if (other->is_global && name_equals(import_variable(&other->import), variable) &&
        !name_equals(import_value(&other->import, arena_of(spot)),
                     import_value(&import->import, arena_of(spot))))
      return false;
  }
  return is_there && import->offset < spot->node->span.start && !scope_owning(spot, variable);
}

// The shortest spelling, or NULL.
static const char *spell_with_imports(const Spot *spot, const char *dotted) {
  const char *best = NULL;
  array_each (each, &spot->file->unit->imports) {
    Name value = import_value(&each->import, arena_of(spot));
    if (!each->is_global || !value.length || strncmp(dotted, value.data, value.length) != 0)
      continue;
    const char *rest = dotted + value.length;
    if ((*rest && *rest != '.') || !is_steady_import(spot, each)) continue;
    Name variable = import_variable(&each->import);
    if (!best || variable.length + strlen(rest) < strlen(best))
      best = arena_printf(arena_of(spot), "%.*s%s", NAME_ARG(variable), rest);
  }
  return best;
}

static bool is_free(const Spot *spot, Name name) {
  const Body *body = &spot->file->unit->body;
  if (body_binders(body, name) || scope_owning(spot, name)) return false;
  Span found;
  return !body_binders(body, name_of("*")) ||
         !find_word(spot->file, file_span(spot->file), name, &found);
}

static bool imports_standard(const Spot *statement) {
  if (!spot_is(statement, NODE_IMPORT) || !statement->node->count) return false;
  const Import *first = statement->node->children[0]->import;
  return !first->level && is_standard_library(import_variable(&(Import){.module = first->module}));
}

// Whether the new statement belongs below this import: the standard library comes first, sorted.
static bool goes_below(const Spot *import, const char *statement, bool is_standard) {
  Name text = spot_text(import);
  if (!is_standard || name_starts_with(text, "from __future__")) return true;
  return imports_standard(import) && name_starts_with(text, "import") &&
         strncmp(text.data, statement, text.length) < 0;
}

static void add_import(FixDraft *draft, const Spot *spot, const char *statement, bool is_standard) {
  File *file = spot->file;
  const Spot *above = NULL;
  const Spot *below = NULL;
  array_each (piece, &file->unit->body.pieces) {
    below = spot_of_piece(file, NULL, piece);
    if (piece->kind != PIECE_IMPORT || lines_of(below).end > spot->node->span.start ||
        !goes_below(below, statement, is_standard))
      break;
    above = below;
  }
  if (!below) return;
  if (above && !(name_starts_with(spot_text(above), "from __future__") && stands_alone(below))) {
    uint32_t end = lines_of(above).end - 1;
    draft_edit(draft, file, (Span){end, end}, arena_printf(draft->arena, "\n%s", statement));
    return;
  }
  uint32_t start = lines_with_comments(below).start;
  const char *gap = is_standard && imports_standard(below) ? "" : "\n";
  draft_edit(draft, file, (Span){start, start},
             arena_printf(draft->arena, "%s\n%s", statement, gap));
}

const char *draft_spell(FixDraft *draft, const Spot *spot, const char *dotted) {
  const char *spelling = spell_with_imports(spot, dotted);
  if (spelling) return spelling;
  Arena *arena = draft->arena;
  Name module = name_parent(name_of(dotted));
  Name package = name_parent(module);
  Name variable = name_last_part(module);
  Buffer statement = {0};
  if (package.length) buffer_printf(&statement, "from %.*s ", NAME_ARG(package));
  buffer_printf(&statement, "import %.*s", NAME_ARG(variable));
  if (!is_free(spot, variable)) {
    do variable = name_of(arena_printf(arena, "_%.*s", NAME_ARG(variable)));
    while (body_binders(&spot->file->unit->body, variable) || scope_owning(spot, variable));
    buffer_printf(&statement, " as %.*s", NAME_ARG(variable));
  }
  add_import(draft, spot, buffer_finish(&statement, arena), is_standard_library(module));
  return arena_printf(arena, "%.*s%s", NAME_ARG(variable), dotted + module.length);
}
