// Clues to values that do not copy or pickle.

#include "select/scan.h"

// What is passed to one of these is used up, and not kept.
#define CONSUMERS                                                                                  \
  "sum len list tuple set frozenset sorted any all max min next dict join isinstance update "      \
  "extend OrderedDict ModuleList Sequential print groupby"
#define CLASS_MAKERS "namedtuple NamedTuple make_dataclass"

// Sources of faults, and the uses that must be seen even where no fault comes from.
static bool is_clue_pattern(const Library *library, const Pattern *pattern) {
  Check check = check_of(library->index, pattern);
  if (pattern->shape->role == ROLE_ORIGIN)
    return check != CHECK_HOOK && pattern->breaks != OPERATION_LOAD;
  return check == CHECK_SAVE || check == CHECK_LOAD || check == CHECK_EVERYWHERE ||
         check == CHECK_START_METHOD;
}

static bool is_clue_symbol(const Library *library, const Symbol *symbol) {
  if (has_trait(symbol, TRAIT_YIELDS)) return true;
  // Its result stands for a whole module, as a context does for multiprocessing.
  if (symbol->family && symbol->family->is_module) return true;
  array_each (pattern, &symbol->patterns) {
    if (is_clue_pattern(library, *pattern)) return true;
  }
  return symbol->parent && symbol->parent->member_patterns.count;
}

static bool is_clue_when_called(const Library *library, const Symbol *symbol) {
  array_each (pattern, &symbol->patterns) {
    if (is_clue_pattern(library, *pattern) &&
        library->index->facts[(*pattern)->index].names->kind == TEST_CALLS)
      return true;
  }
  return has_trait(symbol, TRAIT_YIELDS);
}

ClueWords clue_words(const Library *library, Arena *arena) {
  ClueWords words = {0};
  array_each (symbol, &library->listed) {
    Name word = name_last_part((*symbol)->name);
    if (!is_clue_symbol(library, *symbol) || name_is(word, "__call__")) continue;
    const Symbol *parent = (*symbol)->parent;
    bool is_method = has_trait(*symbol, TRAIT_METHOD) ||
                     (parent->parent && !parent->is_module && parent->is_listed);
    if (is_method && !is_clue_when_called(library, *symbol)) continue;
    Map *map = is_method ? &words.methods : &words.functions;
    // A bare `open` is the built-in, whichever libraries have one too.
    if (!has_trait(map_get(map, word), TRAIT_BUILT_IN)) map_put(arena, map, word, *symbol);
  }
  return words;
}

// `first` is the start of an expression.
static bool is_consumed(const Scan *scan, const Token *first) {
  if (only_consumes(scan->line) || first[-1].kind == TOKEN_IN || first[-1].kind == TOKEN_STAR)
    return true;
  const Token *opening = opening_token(first);
  return opening->kind == TOKEN_OPEN_FIELD || is_argument_of(scan, first, CONSUMERS);
}

// As in `torch.finfo(dtype).max`.
static bool is_only_read(const Token *opening) {
  const Token *closing = closing_token(opening);
  return closing->kind != TOKEN_END && closing[1].kind == TOKEN_DOT &&
         closing[2].kind == TOKEN_NAME && closing[3].kind != TOKEN_OPEN_PAREN;
}

// Whether a rule lists a member of the module or class as breaking one of these.
static bool has_listed_member(const Symbol *symbol, Operations breaks) {
  for (uint32_t i = 0; i < symbol->members.capacity; i++) {
    const Symbol *member = symbol->members.entries[i].value;
    if (member && member->patterns.count && (member->patterns.items[0]->breaks & breaks))
      return true;
  }
  return false;
}

static bool is_library_clue(Scan *scan, const Symbol *symbol, bool is_module, const Token *first,
                            const Token *last) {
  bool is_called = last[1].kind == TOKEN_OPEN_PAREN;
  if (is_module && !is_called && is_argument_of(scan, first, "getattr"))
    return symbol && has_listed_member(symbol, OPERATION_PICKLE);
  if (is_module && !is_called)
    return !is_consumed(scan, first) && !is_argument_of(scan, first, "hasattr");
  if (!symbol) return false;
  // A subclass inherits the risks and the uses of a library's class.
  if (scan->line->kind == TOKEN_CLASS)
    return !has_trait(symbol, TRAIT_MODEL | TRAIT_BUILT_IN) &&
           (symbol->patterns.count || has_listed_member(symbol, OPERATION_DEEPCOPY));
  array_each (pattern, &symbol->patterns)
    scan->state.has_use |= (*pattern)->shape->role == ROLE_USE;
  if (has_trait(symbol, TRAIT_CREATES)) return is_called && is_creation_clue(scan, first, last + 1);
  if (is_clue_symbol(scan->finder->library, symbol))
    return !only_consumes(scan->line) && !(is_called && is_only_read(last + 1));
  // torch.no_grad()(function)
  const Symbol *call = is_called ? listed_member(symbol, name_of("__call__")) : NULL;
  const Token *closing = call && call->patterns.count ? closing_token(last + 1) : NULL;
  return closing && closing->kind != TOKEN_END && closing[1].kind == TOKEN_OPEN_PAREN;
}

// A dotted name that starts with an imported or built-in one.
static bool is_named_clue(Scan *scan, const Token *first, Name name) {
  const ClueFinder *finder = scan->finder;
  const Imported *imported = map_get(&finder->imported, name);
  if (!imported) {
    const Symbol *symbol =
        first[1].kind == TOKEN_OPEN_PAREN ? map_get(&finder->words->functions, name) : NULL;
    return has_trait(symbol, TRAIT_BUILT_IN);
  }
  const Symbol *symbol = imported->symbol;
  bool is_module = imported->is_module;
  const Token *last = first;
  for (; last[1].kind == TOKEN_DOT && last[2].kind == TOKEN_NAME; last += 2) {
    Name part = word(scan, last + 2);
    if (!imported->symbol && map_get(&finder->words->functions, part)) return true;
    if (symbol && symbol->member_patterns.count) return true;
    symbol = symbol ? map_get(&symbol->members, part) : NULL;
    is_module = symbol && symbol->is_module;
  }
  return is_library_clue(scan, symbol, is_module, first, last);
}

// `.name`, on whatever receiver.
static bool is_attribute_clue(const Scan *scan, const Token *token, Name name) {
  if (token[1].kind == TOKEN_OPEN_PAREN)
    return map_get(&scan->finder->words->methods, name) &&
           !is_consumed(scan, start_of_chain(token));
  if (name_is(name, "modules") && token[1].kind == TOKEN_OPEN_BRACKET)
    return scan->assign && token > scan->assign;
  return name_starts_with(name, "__") && !name_ends_with(name, "__") &&
         is_word(scan->reader, token - 2, "self");
}

static bool is_name_clue(Scan *scan, const Token *token, Name name) {
  if (token[1].kind == TOKEN_OPEN_PAREN) {
    if (name_in_list(name, CLASS_MAKERS)) return true;
    if (name_is(name, "type") &&
        (token[2].kind == TOKEN_STRING || token[2].kind == TOKEN_OPEN_FSTRING))
      return true;
    if (name_is(name, "iter")) return !is_consumed(scan, token);
    // What a `with` opens matters only if its name is stored.
    if (name_is(name, "open") && scan->line->kind == TOKEN_WITH) return false;
  }
  if (token[-1].kind == TOKEN_DOT) return is_attribute_clue(scan, token, name);
  return token[1].kind != TOKEN_ASSIGN && is_named_clue(scan, token, name);
}

bool is_value_clue(Scan *scan, const Token *token, Name name) {
  switch (token->kind) {
  case TOKEN_NAME: return is_name_clue(scan, token, name);
  case TOKEN_LAMBDA:
    if (token[-1].kind == TOKEN_ASSIGN && is_among(scan, token - 2, "key")) return false;
    scan->state.returns_lambda |= scan->line->kind == TOKEN_RETURN && token[-1].kind == TOKEN_COLON;
    return true;
  case TOKEN_YIELD: return true;
  case TOKEN_FOR:
    return opening_token(token)->kind == TOKEN_OPEN_PAREN &&
           !is_argument_of(scan, token, CONSUMERS) && !only_consumes(scan->line) &&
           !(scan->assign && scan->line[1].kind == TOKEN_COMMA);
  default: return false;
  }
}

// Most wrappers are harmless as decorators. The rules name the others on the definition itself.
bool is_decorator_clue(const Scan *scan) {
  for (const Token *token = scan->line; token->kind != TOKEN_END; token++) {
    const Symbol *symbol = token->kind == TOKEN_NAME
                               ? map_get(&scan->finder->words->functions, word(scan, token))
                               : NULL;
    for (uint32_t i = 0; symbol && i < symbol->patterns.count; i++)
      if (symbol->patterns.items[i]->breaks & OPERATION_DEEPCOPY) return true;
  }
  return false;
}
