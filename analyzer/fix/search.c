// A search gives up, and says so, when a word is too common for all its places to be parsed.

#include "fix/search.h"

enum { MAX_MENTIONS = 64 };

bool find_word(const File *file, Span span, Name word, Span *found) {
  const char *text = file->text;
  while (word.length && span.start < span.end) {
    const char *at = name_find((Name){text + span.start, span.end - span.start}, word);
    if (!at) break;
    *found = (Span){(uint32_t)(at - text), (uint32_t)(at - text) + word.length};
    span.start = found->start + 1;
    if (!is_word_byte(at[word.length]) && (at == text || !is_word_byte(at[-1]))) return true;
  }
  return false;
}

bool spot_has_word(const Spot *spot, const char *words) {
  const char *text = spot->file->text;
  Span span = spot->node->span;
  for (uint32_t at = span.start; at < span.end; at++) {
    uint32_t start = at;
    while (at < span.end && is_word_byte(text[at])) at++;
    if (at > start && name_in_list(name_of_bytes(text + start, at - start), words)) return true;
  }
  return false;
}

static void add_mention(Uses *uses, File *file, Span span, Name word) {
  const Spot *spot = spot_around(file, span);
  if (!spot) return;
  const Node *node = spot->node;
  bool is_word = spot_is(spot, NODE_IMPORTED) || name_equals(variable_named_by(node), word);
  if (node->kind == NODE_ATTRIBUTE || node->kind == NODE_STRING)
    is_word = name_equals(node->name, word);
  if (is_word) array_push(file->round->arena, &uses->spots, spot);
  uses->is_partial |= spot_hides_code(spot);
}

void add_mentions(Uses *uses, File *file, Span span, Name word) {
  for (Span found; find_word(file, span, word, &found); span.start = found.end)
    add_mention(uses, file, found, word);
}

typedef struct {
  File *file;
  Span span;
} Hit;

typedef Array(Hit) Hits;

// Stops once it has more than `limit`.
static Hits outside_hits(Round *round, Name word, Reach reach, uint32_t limit) {
  Hits hits = {0};
  Modules modules = files_reaching(round, word, reach);
  for (uint32_t i = 0; i < modules.count && hits.count <= limit; i++) {
    File *file = file_of(round, modules.items[i]);
    for (Span rest = file_span(file), found; find_word(file, rest, word, &found);
         rest.start = found.end)
      if (text_reaches(file->text, found, reach))
        array_push(round->arena, &hits, (Hit){file, found});
  }
  return hits;
}

static Uses mentions_at(const Hits *hits, Name word) {
  Uses uses = {.is_partial = hits->count > MAX_MENTIONS};
  if (uses.is_partial) return uses;
  array_each (hit, hits) add_mention(&uses, hit->file, hit->span, word);
  return uses;
}

Uses outside_uses(Round *round, Name attribute, Reach reach) {
  Hits hits = outside_hits(round, attribute, reach, MAX_MENTIONS);
  Uses all = mentions_at(&hits, attribute);
  Uses uses = {.is_partial = all.is_partial};
  array_each (spot, &all.spots) {
    bool is_of_object = spot_is(*spot, NODE_ATTRIBUTE) && !imported_name_of(*spot).length;
    if (is_of_object || spot_is(*spot, NODE_STRING)) array_push(round->arena, &uses.spots, *spot);
  }
  return uses;
}

bool project_reaches_for(Round *round, const char *words) {
  for (Name word; next_word(&words, &word);)
    if (outside_hits(round, word, REACH_ANY, 0).count) return true;
  return false;
}

static void add_references(Uses *uses, File *file, Name name) {
  Uses all = {0};
  add_mentions(&all, file, file_span(file), name);
  array_each (each, &file->unit->imports) {
    const Import *import = &each->import;
    if (name_equals(import->member, name) && import->alias.length &&
        !name_equals(import->alias, name))
      add_mentions(&all, file, file_span(file), import->alias);
  }
  uses->is_partial |= all.is_partial;
  array_each (spot, &all.spots)
    if (spot_is(*spot, NODE_NAME) || spot_is(*spot, NODE_ATTRIBUTE))
      array_push(file->round->arena, &uses->spots, *spot);
}

Uses references_to(const Spot *definition) {
  Round *round = definition->file->round;
  Name name = variable_named_by(definition->node);
  Modules modules = files_reaching(round, name, REACH_ANY);
  Modules starred = files_reaching(round, name_of("*"), REACH_ANY);
  array_each (module, &starred) array_push(round->arena, &modules, *module);
  IdMap seen = {0};
  id_map_put(round->arena, &seen, id_of(definition->file->module), definition);
  Uses uses = {0};
  add_references(&uses, definition->file, name);
  for (uint32_t i = 0; i < modules.count && !uses.is_partial; i++) {
    if (id_map_get(&seen, id_of(modules.items[i]))) continue;
    id_map_put(round->arena, &seen, id_of(modules.items[i]), definition);
    add_references(&uses, file_of(round, modules.items[i]), name);
    uses.is_partial |= uses.spots.count > MAX_MENTIONS;
  }
  return uses;
}

static const Spot *reader_with(const Spot *key) {
  if (spot_is_child(key, NODE_SUBSCRIPT, 1))
    return spot_is_target(key->parent) ? NULL : key->parent;
  bool is_lookup =
      spot_is_child(key, NODE_CALL, 1) && name_in_list(called_method(key->parent), "get pop");
  return is_lookup ? key->parent : NULL;
}

static bool is_quote(char c) { return c == '"' || c == '\''; }

Uses readers_of_key(Round *round, Name key) {
  Hits hits = {0};
  for (uint32_t i = 0; i < round->all->count && hits.count <= MAX_MENTIONS; i++) {
    File *file = file_of(round, round->all->items[i]);
    for (Span rest = file_span(file), found; find_word(file, rest, key, &found);
         rest.start = found.end)
      if (found.start && is_quote(file->text[found.start - 1]) && is_quote(file->text[found.end]))
        array_push(round->arena, &hits, (Hit){file, found});
  }
  Uses all = mentions_at(&hits, key);
  Uses uses = {.is_partial = all.is_partial};
  array_each (spot, &all.spots)
    if (reader_with(*spot)) array_push(round->arena, &uses.spots, reader_with(*spot));
  return uses;
}
