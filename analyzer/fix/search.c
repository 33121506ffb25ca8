// The text is searched for the word, and each place is then confirmed in the tree.

#include "fix/search.h"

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

static Uses mentions_in_project(Round *round, Name word, Reach reach) {
  Uses uses = {0};
  Modules modules = files_reaching(round, word, reach);
  array_each (module, &modules) {
    File *file = file_of(round, *module);
    for (Span rest = file_span(file), found; find_word(file, rest, word, &found);
         rest.start = found.end)
      if (text_reaches(file->unit, found, reach)) add_mention(&uses, file, found, word);
  }
  return uses;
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
  Uses uses = {0};
  for (Name word; next_word(&words, &word);) {
    Modules modules = files_reaching(round, word, REACH_ANY);
    array_each (module, &modules)
      add_mentions(&uses, file_of(round, *module), file_span(file_of(round, *module)), word);
  }
  return uses.spots;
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
  array_each (module, &starred) {
    if (source_contains(file_of(round, *module)->unit->source, name))
      array_push(round->arena, &modules, *module);
  }
  IdMap seen = {0};
  id_map_put(round->arena, &seen, id_of(definition->file->module), definition);
  Uses uses = {0};
  add_references(&uses, definition->file, name);
  for (uint32_t i = 0; i < modules.count && !uses.is_partial; i++) {
    if (id_map_get(&seen, id_of(modules.items[i]))) continue;
    id_map_put(round->arena, &seen, id_of(modules.items[i]), definition);
    add_references(&uses, file_of(round, modules.items[i]), name);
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

Uses readers_of_key(Round *round, Name key) {
  Uses all = mentions_in_project(round, key, REACH_STRING);
  Uses uses = {.is_partial = all.is_partial};
  array_each (spot, &all.spots)
    if (reader_with(*spot)) array_push(round->arena, &uses.spots, reader_with(*spot));
  return uses;
}
