// Finds each pattern's shape among those seen so far, and compiles the new ones. Captures are
// renamed to their numbers, so that patterns which differ only in those names share a shape.

#include "syntax/loader.h"

static const char *const role_names[] = {"origin", "use", "cure", "finding"}; // by Role

static bool find_role(Loader *loader, const Draft *draft, Shape *shape) {
  const char *found = NULL;
  for (size_t role = 0; role < COUNT_OF(role_names); role++) {
    uint32_t number = capture_number(draft, name_of(role_names[role]));
    if (number == NO_CAPTURE) continue;
    if (found)
      return loader_fail(loader, draft->line, "the pattern has both @%s and @%s; it may have one",
                         found, role_names[role]);
    found = role_names[role];
    shape->role = (Role)role;
    shape->role_capture = number;
  }
  return found ||
         loader_fail(loader, draft->line,
                     "the pattern needs one of the captures @origin, @use, @cure and @finding");
}

// tree-sitter would find these too, but it leaks memory when it does.
static bool check_fields(Loader *loader, const Words *words) {
  for (uint32_t i = 1; i < words->count; i++) {
    Word field = words->items[i - 1];
    if (field.kind == WORD_PLAIN && name_is(words->items[i].text, ":") &&
        !ts_language_field_id_for_name(tree_sitter_python(), field.text.data, field.text.length))
      return loader_fail(loader, field.line, "unknown field `%.*s`", NAME_ARG(field.text));
  }
  return true;
}

// Drops the parentheses that only held a single node and its predicates together.
static void unwrap(Words *words) {
  if (words->count < 4 || !name_is(words->items[0].text, "(") || words->items[1].kind != WORD_OPEN)
    return;
  uint32_t at = 2;
  for (int depth = 1; depth; at++)
    depth += (words->items[at].kind == WORD_OPEN) - (words->items[at].kind == WORD_CLOSE);
  while (words->items[at].kind == WORD_CAPTURE) at++;
  if (at != words->count - 1) return;
  words->items++;
  words->count -= 2;
}

static void write_word(Buffer *out, const Draft *draft, Word word) {
  if (word.kind == WORD_CAPTURE)
    buffer_printf(out, "@%u ", capture_number(draft, word.text));
  else
    buffer_printf(out, "%.*s ", NAME_ARG(word.text));
}

// The type of node if the pattern is `(type) @role` and nothing more, or else 0.
static TSSymbol sole_symbol(const Draft *draft) {
  const Word *words = draft->structure.items;
  if (draft->structure.count != 4 || draft->text_tests.count || !name_is(words[0].text, "(") ||
      words[1].kind != WORD_PLAIN || words[2].kind != WORD_CLOSE)
    return 0;
  const TSLanguage *python = tree_sitter_python();
  TSSymbol symbol =
      ts_language_symbol_for_name(python, words[1].text.data, words[1].text.length, true);
  bool is_plain = symbol < ts_language_symbol_count(python) &&
                  ts_language_symbol_type(python, symbol) == TSSymbolTypeRegular;
  return is_plain ? symbol : 0;
}

static void add_to_query(Loader *loader, const Draft *draft, const CompiledShape *shape) {
  array_push(&loader->rules->arena, &loader->rules->compiled->shapes, shape);
  array_each (word, &draft->structure) {
    Provenance provenance = {(uint32_t)loader->query.length, loader->file, *word};
    array_push(&loader->scratch, &loader->provenance, provenance);
    write_word(&loader->query, draft, *word);
  }
}

static CompiledShape *add_shape(Loader *loader, const Draft *draft, Shape model) {
  RuleSet *rules = loader->rules;
  CompiledShape *shape = arena_new(&rules->arena, CompiledShape);
  *shape = (CompiledShape){model, {&shape->shape}, draft->captures.count, draft->text_tests};
  shape->shape.index = rules->shapes.count;
  shape->has_optional_parts = loader->is_reference;
  array_each (word, &draft->structure)
    shape->has_optional_parts |= name_in_list(word->text, "? * [");
  array_push(&rules->arena, &rules->shapes, &shape->shape);
  // A user's @finding may be on a node that is never lowered, such as a comment.
  bool needs_query = loader->is_reference || (model.role == ROLE_FINDING && rules->has_user_rules);
  TSSymbol symbol = needs_query ? 0 : sole_symbol(draft);
  const Match **matches = &rules->compiled->by_symbol[symbol];
  if (symbol)
    *matches = with_match(&rules->arena, *matches, &shape->shared);
  else
    add_to_query(loader, draft, shape);
  return shape;
}

bool assign_shape(Loader *loader, Draft *draft, Pattern *pattern) {
  Shape model = {0};
  if (!find_role(loader, draft, &model) || !check_fields(loader, &draft->structure)) return false;
  unwrap(&draft->structure);
  buffer_printf(&draft->key, " %s %u ", role_names[model.role], model.role_capture);
  array_each (word, &draft->structure) write_word(&draft->key, draft, *word);
  Name key = name_of(buffer_finish(&draft->key, &loader->scratch));
  CompiledShape *shape = map_get(&loader->shapes, key);
  if (!shape) {
    shape = add_shape(loader, draft, model);
    map_put(&loader->scratch, &loader->shapes, key, shape);
  }
  pattern->shape = &shape->shape;
  array_push(&loader->rules->arena, &shape->shape.patterns, pattern);
  return true;
}

static const Provenance *provenance_of(const Loader *loader, uint32_t offset) {
  const Provenance *found = loader->provenance.items;
  while (found < &array_last(&loader->provenance) && found[1].offset <= offset) found++;
  return found;
}

static bool fail_to_compile(Loader *loader, uint32_t offset, TSQueryError error) {
  const Provenance *at = provenance_of(loader, offset);
  loader->file = at->file;
  const char *reason = "syntax error at";
  if (error == TSQueryErrorNodeType) reason = "unknown type of node";
  if (error == TSQueryErrorField) reason = "unknown field";
  if (error == TSQueryErrorStructure) {
    reason = "the pattern can never match: Python has no such place for";
    if (at->word.kind == WORD_OPEN) at++;
  }
  return loader_fail(loader, at->word.line, "%s `%s%.*s`", reason,
                     at->word.kind == WORD_CAPTURE ? "@" : "", NAME_ARG(at->word.text));
}

bool compile_shapes(Loader *loader) {
  CompiledQuery *compiled = loader->rules->compiled;
  if (!compiled->shapes.count) return true;
  uint32_t offset = 0;
  TSQueryError error = TSQueryErrorNone;
  compiled->query = ts_query_new(tree_sitter_python(), loader->query.data,
                                 (uint32_t)loader->query.length, &offset, &error);
  if (!compiled->query) return fail_to_compile(loader, offset, error);
  if (ts_query_pattern_count(compiled->query) != compiled->shapes.count)
    return fail_to_compile(loader, (uint32_t)loader->query.length, TSQueryErrorSyntax);
  uint32_t count = ts_query_capture_count(compiled->query);
  compiled->capture_numbers = arena_new_array(&loader->rules->arena, uint32_t, count);
  for (uint32_t id = 0; id < count; id++) {
    uint32_t length = 0;
    const char *name = ts_query_capture_name_for_id(compiled->query, id, &length);
    compiled->capture_numbers[id] = (uint32_t)strtoul(name, NULL, 10);
  }
  compiled->needs_whole_files = loader->rules->has_user_rules || loader->is_reference;
  return true;
}
