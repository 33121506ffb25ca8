// The tree of symbols, filled from the table and from the names that the rules list.

#include "flow/library/library.h"

#include "project/stdlib.h"

enum { MAX_NAME_LENGTH = 200 };

static bool is_private(Name name) { return name_starts_with(name, "__"); }

static Symbol *add_symbol(Library *library, Symbol *parent, Name part) {
  Symbol *symbol = arena_new(&library->arena, Symbol);
  part.data = name_text(&library->arena, part);
  symbol->name = name_join(&library->arena, parent->name, part);
  symbol->parent = parent;
  symbol->value = (Value){.kind = VALUE_LIBRARY, .symbol = symbol};
  symbol->descendant_entry = parent->descendant_entry;
  symbol->is_module = parent == &library->root && is_standard_library(part);
  map_put(&library->arena, &parent->members, part, symbol);
  return symbol;
}

static void set_entry(Library *library, Symbol *symbol, const LibraryEntry *entry) {
  symbol->entry = *entry;
  if (entry->family) symbol->family = library_symbol(library, name_of(entry->family));
}

static bool is_class_name(Name name) {
  uint32_t first = name_starts_with(name, "_") && name.length > 1;
  return name.length && name.data[first] >= 'A' && name.data[first] <= 'Z';
}

static void apply_wildcards(Library *library, Symbol *symbol) {
  const Symbol *parent = symbol->parent;
  Name part = name_last_part(symbol->name);
  const LibraryEntry *entry =
      parent->member_entry ? parent->member_entry : parent->descendant_entry;
  if (!entry || symbol->entry.names || symbol->is_module || is_private(part)) return;
  if ((entry->traits & TRAIT_CLASSES_ONLY) && !is_class_name(part)) return;
  if (entry->row_for) entry = entry->row_for(symbol);
  if (entry) set_entry(library, symbol, entry);
}

static bool is_listed_model(const Library *library, Name name) {
  array_each (listed, &library->model_classes) {
    if (name_is(name, *listed)) return true;
  }
  return false;
}

static Symbol *member_of(Library *library, const Symbol *parent, Name name) {
  Symbol *symbol = map_get(&parent->members, name);
  if (symbol) return symbol;
  symbol = add_symbol(library, (Symbol *)parent, name);
  if (library->is_complete)
    apply_wildcards(library, symbol);
  else
    array_push(&library->arena, &library->listed, symbol);
  if (is_listed_model(library, symbol->name)) symbol->entry.traits |= TRAIT_MODEL;
  return symbol;
}

const Symbol *library_member(Library *library, const Symbol *parent, Name name) {
  // A chain of unknown calls would otherwise grow names without end.
  return parent->name.length > MAX_NAME_LENGTH ? parent : member_of(library, parent, name);
}

static Symbol *symbol_below(Library *library, const Symbol *symbol, Name dotted) {
  for (uint32_t start = 0, end = 0; start < dotted.length; start = end + 1) {
    for (end = start; end < dotted.length && dotted.data[end] != '.';) end++;
    symbol = library_member(library, symbol, name_of_bytes(dotted.data + start, end - start));
  }
  return (Symbol *)symbol;
}

const Symbol *library_symbol(Library *library, Name dotted) {
  return symbol_below(library, &library->root, dotted);
}

const Symbol *listed_member(const Symbol *parent, Name name) {
  const Symbol *symbol = map_get(&parent->members, name);
  return symbol && symbol->is_listed ? symbol : NULL;
}

bool library_name_covers(Library *library, Name listed, const Symbol *symbol) {
  if (!name_ends_with(listed, ".*")) return library_symbol(library, listed) == symbol;
  return library_symbol(library, name_parent(listed)) == symbol->parent;
}

// Is told each name that a row spells, as its parent and its last part.
typedef void NameAction(Library *library, Symbol *parent, Name last, const void *row);

static const char *end_of_word(const char *text) {
  for (bool in_braces = false; *text && (in_braces || *text != ' '); text++)
    if (*text == '{' || *text == '}') in_braces = *text == '{';
  return text;
}

// word = part ("." part)*, part = NAME | "{" DOTTED_NAME ... "}"
static void expand(Library *library, Symbol *parent, const char *start, const char *end,
                   NameAction *act, const void *row) {
  bool is_group = *start == '{';
  const char *stop = memchr(start, is_group ? '}' : '.', (size_t)(end - start));
  if (!stop) stop = end;
  const char *rest = stop + is_group + 1;
  for (const char *word = start + is_group; word < stop;) {
    const char *word_end = memchr(word, ' ', (size_t)(stop - word));
    Name name = name_of_bytes(word, (size_t)((word_end ? word_end : stop) - word));
    if (rest < end)
      expand(library, symbol_below(library, parent, name), rest, end, act, row);
    else
      act(library, symbol_below(library, parent, name_parent(name)), name_last_part(name), row);
    word += name.length + 1;
  }
}

static void for_each_name(Library *library, const char *names, NameAction *act, const void *row) {
  while (*names) {
    const char *end = end_of_word(names);
    if (end > names) expand(library, &library->root, names, end, act, row);
    names = *end ? end + 1 : end;
  }
}

static void add_alias(Library *library, Symbol *parent, Name last, const void *row) {
  const LibraryAlias *alias = row;
  map_put(&library->arena, &parent->members, last,
          library_symbol(library, name_of(alias->canonical)));
}

static void add_module(Library *library, Symbol *parent, Name last, const void *row) {
  (void)row;
  Symbol *symbol = member_of(library, parent, last);
  symbol->is_module = symbol->is_listed = true;
}

static void add_entry(Library *library, Symbol *parent, Name last, const void *row) {
  const LibraryEntry *entry = row;
  if (name_is(last, "*")) {
    parent->member_entry = entry;
  } else if (name_is(last, "**")) {
    parent->descendant_entry = entry;
  } else {
    Symbol *symbol = member_of(library, parent, last);
    symbol->is_listed = true;
    symbol->is_module = false;
    set_entry(library, symbol, entry);
    if (entry->traits & TRAIT_DISTINCTIVE)
      map_put(&library->arena, &library->distinctive, last, symbol);
  }
}

static void add_pattern(Library *library, const Pattern *pattern, Name listed) {
  bool is_wildcard = name_ends_with(listed, ".*");
  Symbol *symbol =
      symbol_below(library, &library->root, is_wildcard ? name_parent(listed) : listed);
  PatternList *patterns = is_wildcard ? &symbol->member_patterns : &symbol->patterns;
  if (!patterns->count || array_last(patterns) != pattern)
    array_push(&library->arena, patterns, pattern);
  symbol->is_listed = true;
}

static void add_patterns(Library *library) {
  array_each (pattern, &library->index->rules->patterns) {
    const ValueTest *test = library->index->facts[(*pattern)->index].names;
    if (!test) continue;
    array_each (name, &test->names) add_pattern(library, *pattern, *name);
  }
}

static void add_table(Library *library) {
  for (const LibraryAlias *alias = library_aliases; alias->names; alias++)
    for_each_name(library, alias->names, add_alias, alias);
  for (const char *const *modules = library_modules; *modules; modules++)
    for_each_name(library, *modules, add_module, NULL);
  for (const LibraryEntry *const *part = library_table; *part; part++)
    for (const LibraryEntry *entry = *part; entry->names; entry++)
      for_each_name(library, entry->names, add_entry, entry);
  for (const LibraryFeature *feature = library_features; feature->name; feature++) {
    Symbol *symbol = symbol_below(library, &library->root, name_of(feature->name));
    symbol->since = feature->since;
    symbol->is_listed = true;
  }
}

// Wildcards come last, so that the order of the rows does not matter. Parents precede children.
static void spread_wildcards(Library *library) {
  for (uint32_t i = 0; i < library->listed.count; i++) {
    Symbol *symbol = library->listed.items[i];
    if (!symbol->descendant_entry) symbol->descendant_entry = symbol->parent->descendant_entry;
    apply_wildcards(library, symbol);
  }
  library->is_complete = true;
}

Library *library_new(const PatternIndex *index, const Strings *model_classes) {
  static const char *const containers[] = {"object", "list", "tuple", "set", "dict", "iter"};
  Library *library = must_allocate_zeroed(1, sizeof(Library));
  library->index = index;
  library->model_classes = *model_classes;
  library->root.value = (Value){.kind = VALUE_LIBRARY, .symbol = &library->root};
  add_table(library);
  add_patterns(library);
  spread_wildcards(library);
  library->module_type = library_symbol(library, name_of("torch.nn.Module"));
  library->tensor_type = library_symbol(library, name_of("torch.Tensor"));
  library->string_type = library_symbol(library, name_of("str"));
  library->path_type = library_symbol(library, name_of("pathlib.Path"));
  library->object_type = library_symbol(library, name_of("object"));
  library->function_type = library_symbol(library, name_of("types.FunctionType"));
  for (size_t i = 0; i < COUNT_OF(containers); i++)
    library->container_types[i] = library_symbol(library, name_of(containers[i]));
  return library;
}

void library_delete(Library *library) {
  if (!library) return;
  arena_free(&library->arena);
  free(library);
}
