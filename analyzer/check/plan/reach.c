#include "check/plan/reach.h"

#include <ctype.h>

#include "base/path.h"
#include "syntax/outline.h"

typedef struct ReachedName {
  const File *file;
  Name name;
} ReachedName;

Reach reach_new(const ImportGraph *graph, Project *project, Arena *arena) {
  return (Reach){graph, project, arena, .names = arena_new_array(arena, Map, graph->files.count)};
}

static bool is_name_byte(char c) { return c == '_' || isalnum((unsigned char)c) || c & 0x80; }

// The next place at which `word` stands whole, from `from` on; or NULL.
static const char *find_word(const Source *source, const char *from, Name word) {
  const char *end = source->text + source->length;
  for (; (from = name_find((Name){from, (uint32_t)(end - from)}, word)); from++) {
    bool starts = from == source->text || !is_name_byte(from[-1]);
    if (starts && (from + word.length == end || !is_name_byte(from[word.length]))) return from;
  }
  return NULL;
}

static const Piece *piece_at(const File *file, uint32_t offset) {
  const Body *body = &file->unit->body;
  if (!body->pieces.count) return NULL;
  const Piece *piece = body->pieces.items + INDEX_AT(&body->pieces, Piece, span.start, offset);
  return piece->span.start <= offset && offset < piece->span.end ? piece : NULL;
}

static void add_name(Reach *reach, const File *file, Name name) {
  if (map_get(&reach->names[file->index], name)) return;
  map_put(reach->arena, &reach->names[file->index], name, file);
  array_push(reach->arena, &reach->waiting, (ReachedName){file, name});
}

// By piece, the names that it binds. What an import binds does not depend on the code around it.
static const Names *names_bound_in(Reach *reach, const File *file) {
  Names *bound = id_map_get(&reach->definers, id_of(file));
  if (bound) return bound;
  const Body *body = &file->unit->body;
  bound = arena_new_array(reach->arena, Names, body->pieces.count);
  Map imported = {0};
  array_each (each, &file->imports)
    map_put(reach->arena, &imported, import_binding(each->import), file);
  for (uint32_t i = 0; i < body->binders.capacity; i++) {
    const MapEntry *entry = &body->binders.entries[i];
    if (!entry->value || map_get(&imported, entry->key) || name_starts_with(entry->key, "__"))
      continue;
    for (const Binder *binder = entry->value; binder; binder = binder->next)
      array_push(reach->arena, &bound[binder->piece - body->pieces.items], entry->key);
  }
  id_map_put(reach->arena, &reach->definers, id_of(file), bound);
  return bound;
}

static void add_piece(Reach *reach, const File *file, const Piece *piece) {
  if (!piece || piece->kind == PIECE_IMPORT || is_reached(reach, piece)) return;
  id_map_put(reach->arena, &reach->pieces, id_of(piece), piece);
  if (piece->is_decorated)
    array_push(reach->arena, &reach->decorated, (struct ReachedPiece){file, piece});
  if (piece->kind != PIECE_STATEMENT) {
    add_name(reach, file, piece->name);
    return;
  }
  array_each (name, &names_bound_in(reach, file)[piece - file->unit->body.pieces.items])
    add_name(reach, file, *name);
}

// An import hands on only its own name, though the `if` or `try` around it binds many.
static bool is_in_import(const File *file, uint32_t offset) {
  Name statement = source_slice(file->unit->source, unit_line_from(file->unit, offset));
  return name_starts_with(statement, "from ") || name_starts_with(statement, "import ");
}

// "Net" leads nowhere by itself: whoever looks it up uses a module as a whole, or `globals()`.
static bool is_quote(char c) { return c == '"' || c == '\''; }

// Whether a star import takes the name. An `__all__` that is worked out may have any.
static bool is_exported(const File *file, Name member) {
  const Binder *all = body_binders(&file->unit->body, name_of("__all__"));
  if (!all || all->next) return true;
  Name list = source_slice(file->unit->source, all->piece->span);
  return name_find(list, member) || name_contains_any(list, "+ ( *");
}

// `models.Net` picks one member, and `getattr(models, name)` or `models.__dict__` any.
static bool picks_member(Name rest) {
  return name_starts_with(rest, ".") && !name_starts_with(rest, ".__");
}

typedef enum { AS_NAME, AS_MEMBER, AS_WHOLE } Mention;

static void add_mentions(Reach *reach, const File *file, Name word, Mention mention) {
  const Source *source = file->unit->source;
  for (const char *at = source->text; (at = find_word(source, at, word)); at += word.length) {
    uint32_t offset = (uint32_t)(at - source->text);
    const Piece *piece = piece_at(file, offset);
    if (!piece || piece->kind == PIECE_IMPORT || is_reached(reach, piece)) continue;
    Name rest = {at + word.length, source->length - offset - word.length};
    char before = offset ? at[-1] : '\n';
    if (is_quote(before) || (mention == AS_MEMBER && before != '.') ||
        (mention == AS_WHOLE && picks_member(rest)))
      continue;
    if (piece->kind != PIECE_STATEMENT || !is_in_import(file, offset))
      add_piece(reach, file, piece);
  }
}

// import zoo.nets; zoo.nets.Net()
static void follow_module(Reach *reach, const Edge *edge, Name name, bool is_first) {
  const Import *import = edge->import;
  bool is_spelled = import->alias.length || import->member.length;
  Name module = is_spelled ? import_binding(import) : name_last_part(import->module);
  add_mentions(reach, edge->importer, name, AS_MEMBER);
  if (is_first) add_mentions(reach, edge->importer, module, AS_WHOLE);
}

static const File *package_around(const Reach *reach, const File *file) {
  const char *folder = path_parent(reach->arena, file->module->path);
  if (file->module->is_package) folder = path_parent(reach->arena, folder);
  const char *path = arena_printf(reach->arena, "%s/__init__.py", folder);
  return import_graph_file(reach->graph, project_module(reach->project, path));
}

static void follow_name(Reach *reach, const File *file, Name name) {
  bool is_first = !id_map_get(&reach->pieces, id_of(file));
  id_map_put(reach->arena, &reach->pieces, id_of(file), file);
  add_mentions(reach, file, name, AS_NAME);
  if (is_first) add_mentions(reach, file, name_of("globals"), AS_NAME);
  array_each (edge, &file->importers) {
    if (edge->binds_module)
      follow_module(reach, edge, name, is_first);
    else if (name_is(edge->import->member, "*") && is_exported(file, name))
      add_name(reach, edge->importer, name);
    else if (name_equals(edge->import->member, name))
      add_name(reach, edge->importer, import_binding(edge->import));
  }
  // A submodule is an attribute of its package.
  for (const File *outer = file; (outer = package_around(reach, outer));) {
    array_each (edge, &outer->importers) {
      if (edge->binds_module) add_mentions(reach, edge->importer, name, AS_MEMBER);
    }
  }
}

static void follow_names(Reach *reach) {
  while (reach->waiting.count) {
    ReachedName next = reach->waiting.items[--reach->waiting.count];
    follow_name(reach, next.file, next.name);
  }
}

void reach_file(Reach *reach, const File *file) {
  array_each (piece, &file->unit->body.pieces) add_piece(reach, file, piece);
  // `import config` may be where a trace begins.
  array_each (each, &file->imports) {
    if (!each->import->member.length || each->submodule)
      add_name(reach, file, import_binding(each->import));
  }
  follow_names(reach);
}

void reach_offset(Reach *reach, const File *file, uint32_t offset) {
  add_piece(reach, file, piece_at(file, offset));
  follow_names(reach);
}

void reach_name(Reach *reach, const File *file, Name name) {
  add_name(reach, file, name);
  follow_names(reach);
}

void reach_within(Reach *reach, const File *file, Name name) {
  array_each (piece, &file->unit->body.pieces) {
    if (name_is(name, "*")) add_piece(reach, file, piece);
  }
  add_name(reach, file, name);
  while (reach->waiting.count)
    add_mentions(reach, file, reach->waiting.items[--reach->waiting.count].name, AS_NAME);
}
