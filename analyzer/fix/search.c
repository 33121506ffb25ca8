// The text is searched for the word, and each place is then confirmed in the tree.

#include "fix/search.h"

// A word that stands in more places has uses that nobody follows.
enum { MAX_MENTIONS = 200 };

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

bool spot_names(const Spot *spot, const char *words) {
  Spots spots = spots_within(spot);
  array_each (each, &spots) {
    bool is_label = spot_is(*each, NODE_ATTRIBUTE) || spot_is(*each, NODE_KEYWORD) ||
                    spot_is(*each, NODE_STRING);
    if (name_in_list(is_label ? (*each)->node->name : name_last_part(imported_name_of(*each)),
                     words))
      return true;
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
  char after = file->text[span.end];
  bool is_string_prefix =
      span.start && (after == '"' || after == '\'') && file->text[span.start - 1] != after;
  uses->is_partial |= spot_hides_code(spot) && !is_string_prefix;
}

void add_mentions(Uses *uses, File *file, Span span, Name word) {
  for (Span found; find_word(file, span, word, &found); span.start = found.end)
    add_mention(uses, file, found, word);
}

static bool is_full(Uses *uses) {
  uses->is_partial |= uses->spots.count > MAX_MENTIONS;
  return uses->spots.count > MAX_MENTIONS;
}

// Many fixes ask the project about the same word. `question` tells their searches apart.
static Uses *remembered(Round *round, Name word, uint64_t question, bool *is_new) {
  uint64_t key = hash_bytes(HASH_SEED ^ question, word.data, word.length) | 1;
  Uses *uses = id_map_get(&round->searches, key);
  *is_new = !uses;
  if (!uses) uses = arena_new(round->arena, Uses);
  id_map_put(round->arena, &round->searches, key, uses);
  return uses;
}

// Whoever adds to the copy gets an array of their own.
static Uses lent(const Uses *uses) {
  Uses copy = *uses;
  copy.spots.capacity = copy.spots.count;
  return copy;
}

enum { ASK_ANYWHERE = 1 << 8, ASK_REFERENCES = 1 << 9 }; // the other questions are a Reach

static Uses mentions_in_project(Round *round, Name word, Reach reach) {
  bool is_new;
  Uses *uses = remembered(round, word, reach, &is_new);
  Modules modules = is_new ? files_reaching(round, word, reach) : (Modules){0};
  array_each (module, &modules) {
    File *file = file_of(round, *module);
    for (Span rest = file_span(file), found; !is_full(uses) && find_word(file, rest, word, &found);
         rest.start = found.end)
      if (text_reaches(file->unit, found, reach)) add_mention(uses, file, found, word);
  }
  return lent(uses);
}

bool names_attribute(const Spot *string) {
  Name callee = spot_is(string, NODE_STRING) ? called_name_of(call_taking(string)) : (Name){0};
  return name_in_list(callee, "getattr hasattr setattr delattr operator.attrgetter");
}

Uses outside_uses(Round *round, Name attribute, Reach reach) {
  Uses all = mentions_in_project(round, attribute, reach);
  Uses uses = {.is_partial = all.is_partial};
  array_each (spot, &all.spots) {
    bool is_of_object = spot_is(*spot, NODE_ATTRIBUTE) && !imported_name_of(*spot).length;
    if (is_of_object || names_attribute(*spot)) array_push(round->arena, &uses.spots, *spot);
  }
  return uses;
}

Spots methods_named(Round *round, Name name) {
  Uses all = mentions_in_project(round, name, REACH_DEFINITION);
  Spots methods = {0};
  array_each (spot, &all.spots)
    if (spot_is(*spot, NODE_FUNCTION) && spot_is((*spot)->parent, NODE_CLASS))
      array_push(round->arena, &methods, *spot);
  return methods;
}

Spots project_mentions(Round *round, const char *words) {
  bool is_new;
  Uses *uses = remembered(round, name_of(words), ASK_ANYWHERE, &is_new);
  for (Name word; is_new && next_word(&words, &word);) {
    Modules modules = files_reaching(round, word, REACH_ANY);
    array_each (module, &modules)
      add_mentions(uses, file_of(round, *module), file_span(file_of(round, *module)), word);
  }
  return lent(uses).spots;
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

static const Uses *references_in(File *file, Name name) {
  bool is_new;
  Uses *uses = remembered(file->round, name, id_of(file) << 16, &is_new);
  if (is_new) add_references(uses, file, name);
  return uses;
}

// The files that import the name, by itself or with a star, or have it as an attribute.
static Uses references_from_outside(Round *round, Name name) {
  bool is_new;
  Uses *uses = remembered(round, name, ASK_REFERENCES, &is_new);
  if (!is_new) return *uses;
  Modules modules = files_reaching(round, name, REACH_ANY);
  Modules starred = files_reaching(round, name_of("*"), REACH_ANY);
  array_each (module, &starred) {
    if (source_contains(file_of(round, *module)->unit->source, name))
      array_push(round->arena, &modules, *module);
  }
  IdMap seen = {0};
  for (uint32_t i = 0; i < modules.count && !is_full(uses) && !uses->is_partial; i++) {
    if (id_map_get(&seen, id_of(modules.items[i]))) continue;
    id_map_put(round->arena, &seen, id_of(modules.items[i]), uses);
    add_references(uses, file_of(round, modules.items[i]), name);
  }
  return *uses;
}

Uses references_to(const Spot *definition) {
  File *home = definition->file;
  Name name = variable_named_by(definition->node);
  Uses uses = lent(references_in(home, name));
  if (is_full(&uses)) uses.spots.capacity = uses.spots.count = MAX_MENTIONS;
  Uses others = uses.is_partial ? (Uses){0} : references_from_outside(home->round, name);
  uses.is_partial |= others.is_partial;
  for (uint32_t i = 0; i < others.spots.count && !is_full(&uses); i++)
    if (others.spots.items[i]->file != home)
      array_push(home->round->arena, &uses.spots, others.spots.items[i]);
  return uses;
}

static const Spot *reader_with(const Spot *key) {
  if (spot_is_child(key, NODE_SUBSCRIPT, 1))
    return spot_is_target(key->parent) ? NULL : key->parent;
  bool is_lookup =
      spot_is_child(key, NODE_CALL, 1) && name_in_list(called_method(key->parent), "get pop");
  return is_lookup ? key->parent : NULL;
}

Uses readers_of_key(Round *round, Name key) {
  Uses all = mentions_in_project(round, key, REACH_STRING);
  Uses uses = {.is_partial = all.is_partial};
  array_each (spot, &all.spots)
    if (reader_with(*spot)) array_push(round->arena, &uses.spots, reader_with(*spot));
  return uses;
}
