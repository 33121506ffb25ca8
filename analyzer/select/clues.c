#include "select/clues.h"

// What is passed to one of these is used up, and not kept.
#define CONSUMERS                                                                                  \
  "sum len list tuple set frozenset sorted any all max min next dict join isinstance update "      \
  "extend OrderedDict ModuleList Sequential print"
#define PROTOCOL_METHODS "__getattr__ __deepcopy__"
#define STORING_CALLS "setattr __setattr__ register_buffer"
#define ADDING_METHODS "append extend add update insert setdefault put copy_ add_ mul_ lerp_"
#define CLASS_MAKERS "namedtuple NamedTuple make_dataclass"

typedef enum {
  IN_STATEMENT, // of a module or a class
  IN_FUNCTION,
  IN_METHOD,
  IN_CONSTRUCTOR,
} Setting;

typedef struct {
  const ClueFinder *finder;
  const WordReader *reader;
  Setting setting;
  bool is_setter; // a method that is there to store its argument
  uint64_t calls;
  bool has_use;
  Map weighty;         // names that were given a parameter or a layer
  Map collections;     // local names that were given a list or a dict
  const Token *line;   // the present one
  const Token *assign; // its `=`, or NULL
} Scan;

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
  array_each (pattern, &symbol->patterns) {
    if (is_clue_pattern(library, *pattern)) return true;
  }
  return symbol->parent && symbol->parent->member_patterns.count;
}

ClueWords clue_words(const Library *library, Arena *arena) {
  ClueWords words = {0};
  array_each (symbol, &library->listed) {
    Name word = name_last_part((*symbol)->name);
    if (!is_clue_symbol(library, *symbol) || name_is(word, "__call__")) continue;
    const Symbol *parent = (*symbol)->parent;
    bool is_method = has_trait(*symbol, TRAIT_METHOD) ||
                     (parent->parent && !parent->is_module && parent->is_listed);
    Map *map = is_method ? &words.methods : &words.functions;
    // A bare `open` is the built-in, whichever libraries have one too.
    if (!has_trait(map_get(map, word), TRAIT_BUILT_IN)) map_put(arena, map, word, *symbol);
  }
  return words;
}

static Name word(const Scan *scan, const Token *token) { return word_of(scan->reader, token); }

static bool is_among(const Scan *scan, const Token *token, const char *list) {
  return token->kind == TOKEN_NAME && name_in_list(word(scan, token), list);
}

static bool is_own_attribute(const Scan *scan, const Token *token) {
  return is_word(scan->reader, token, "self") && token[1].kind == TOKEN_DOT;
}

// The bracket that encloses the token, or the TOKEN_END before the line.
static const Token *opening_token(const Token *token) {
  for (int depth = 0; (--token)->kind != TOKEN_END;) {
    depth += token_closes(token->kind) - token_opens(token->kind);
    if (depth < 0) break;
  }
  return token;
}

static bool is_argument_of(const Scan *scan, const Token *token, const char *callees) {
  const Token *opening = opening_token(token);
  return opening->kind == TOKEN_OPEN_PAREN && is_among(scan, opening - 1, callees);
}

// `first` is the start of an expression.
static bool is_consumed(const Scan *scan, const Token *first) {
  if (only_consumes(scan->line) || first[-1].kind == TOKEN_IN || first[-1].kind == TOKEN_STAR)
    return true;
  const Token *opening = opening_token(first);
  return opening->kind == TOKEN_OPEN_FIELD || is_argument_of(scan, first, CONSUMERS);
}

// Whether the expression at `token` may be a device that was chosen beforehand.
static bool is_fixed_device(const Scan *scan, const Token *token) {
  if (token->kind != TOKEN_NAME) return token->kind == TOKEN_STRING || token->kind == TOKEN_NONE;
  if (is_own_attribute(scan, token))
    return token[3].kind != TOKEN_DOT && name_contains(word(scan, token + 2), "dev");
  bool is_global = body_binders(&scan->finder->unit->body, word(scan, token));
  return is_global && (token[1].kind != TOKEN_DOT || is_word(scan->reader, token + 2, "device"));
}

// `opening` begins the arguments of a call that makes a tensor.
static bool may_stay_behind(const Scan *scan, const Token *first, const Token *opening) {
  for (const Token *outer = opening_token(first); outer->kind != TOKEN_END;
       outer = opening_token(outer))
    if (is_among(scan, outer - 1, "Parameter Buffer register_buffer")) return false;
  if (scan->setting == IN_CONSTRUCTOR || scan->setting == IN_STATEMENT) return true;
  const Token *closing = closing_token(opening);
  for (const Token *token = opening; token < closing; token++)
    if (token[1].kind == TOKEN_ASSIGN && is_word(scan->reader, token, "device"))
      return is_fixed_device(scan, token + 2);
  bool is_placed = closing->kind != TOKEN_END && closing[1].kind == TOKEN_DOT &&
                   is_among(scan, closing + 2, "to cuda type_as");
  return !is_placed;
}

static bool is_library_clue(Scan *scan, const Symbol *symbol, bool is_module, const Token *first,
                            const Token *last) {
  bool is_called = last[1].kind == TOKEN_OPEN_PAREN;
  if (is_module && !is_called)
    return !is_consumed(scan, first) && !is_argument_of(scan, first, "getattr hasattr");
  if (!symbol) return false;
  array_each (pattern, &symbol->patterns) scan->has_use |= (*pattern)->shape->role == ROLE_USE;
  if (has_trait(symbol, TRAIT_CREATES)) return is_called && may_stay_behind(scan, first, last + 1);
  if (is_clue_symbol(scan->finder->library, symbol)) return !only_consumes(scan->line);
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

static const Token *start_of_chain(const Token *token) {
  while (token[-1].kind == TOKEN_DOT || token_opens(token->kind)) {
    token -= token[-1].kind == TOKEN_DOT ? 2 : 1;
    if (token->kind == TOKEN_END) return token + 1;
    if (token_closes(token->kind)) token = opening_token(token);
    if (token->kind == TOKEN_END) return token + 1;
    if (token_opens(token->kind) && token[-1].kind != TOKEN_NAME && !token_closes(token[-1].kind))
      break;
  }
  return token;
}

static bool is_parameter_word(Name name) {
  return name_starts_with(name, "weight") || name_is(name, "bias") ||
         name_ends_with(name, "_weight");
}

// Whether a value that may hang on the graph is being computed with, and kept.
static bool computes_with_weight(const Scan *scan, const Token *token, Name name) {
  bool is_kept = (scan->assign && token > scan->assign) || scan->line->kind == TOKEN_RETURN ||
                 is_argument_of(scan, token, STORING_CALLS);
  if (!is_kept || scan->setting == IN_METHOD) return false;
  if (token[1].kind == TOKEN_DOT &&
      is_among(scan, token + 2, "data shape size device dtype detach"))
    return false;
  if (map_get(&scan->weighty, name))
    return token[1].kind != TOKEN_DOT && token[1].kind != TOKEN_COMMA &&
                   token[1].kind != TOKEN_CLOSE_PAREN
               ? token[1].kind != TOKEN_END
               : map_get(&scan->weighty, name) == scan;
  return token[-1].kind == TOKEN_DOT && is_parameter_word(name) &&
         !is_among(scan, token - 2, "config cfg args");
}

// `.name`, on whatever receiver.
static bool is_attribute_clue(Scan *scan, const Token *token, Name name) {
  bool is_called = token[1].kind == TOKEN_OPEN_PAREN;
  if (is_word(scan->reader, token - 2, "self")) {
    scan->calls |= name_bit(name);
    if (!is_called && name_starts_with(name, "__") && !name_ends_with(name, "__")) return true;
  }
  if (computes_with_weight(scan, token, name)) return true;
  if (!is_called) return false;
  if (map_get(&scan->finder->words->methods, name))
    return !is_consumed(scan, start_of_chain(token));
  if (name_is(name, "to")) return scan->setting != IN_STATEMENT && is_fixed_device(scan, token + 2);
  if (scan->setting != IN_METHOD) return false;
  return name_in_list(name, STORING_CALLS) ||
         (is_own_attribute(scan, scan->line) && name_in_list(name, ADDING_METHODS));
}

static bool is_name_clue(Scan *scan, const Token *token) {
  Name name = word(scan, token);
  if (scan->setting != IN_METHOD && name_starts_with(name, "requires_grad"))
    return token[1].kind == TOKEN_OPEN_PAREN
               ? token[2].kind != TOKEN_FALSE
               : token[1].kind == TOKEN_ASSIGN && token[2].kind != TOKEN_FALSE;
  if (token[1].kind == TOKEN_OPEN_PAREN) {
    if (name_in_list(name, CLASS_MAKERS) ||
        (name_is(name, "type") && token[2].kind == TOKEN_STRING))
      return true;
    if (name_is(name, "setattr") && scan->setting != IN_CONSTRUCTOR) return true;
    const Token *closing = name_is(name, "Parameter") ? closing_token(token + 1) : NULL;
    bool is_whole_value =
        closing && (closing->kind == TOKEN_END || closing[1].kind == TOKEN_END ||
                    closing[1].kind == TOKEN_IF || closing[1].kind == TOKEN_COMMA ||
                    token_closes(closing[1].kind) || closing[1].kind == TOKEN_FOR);
    TokenKind before = closing ? start_of_chain(token)[-1].kind : TOKEN_END;
    if (closing && (!is_whole_value || (before >= TOKEN_PLUS && before <= TOKEN_AT))) return true;
  }
  if (token[-1].kind == TOKEN_DOT) return is_attribute_clue(scan, token, name);
  if (token[1].kind == TOKEN_ASSIGN) return false;
  // As in `EMA(self)`.
  scan->has_use |= name_is(name, "self") && token[1].kind != TOKEN_DOT;
  return (scan->weighty.count && computes_with_weight(scan, token, name)) ||
         is_named_clue(scan, token, name);
}

static bool starts_collection(const Scan *scan, const Token *value) {
  if (value->kind == TOKEN_OPEN_BRACKET || value->kind == TOKEN_OPEN_BRACE) return true;
  if (value->kind == TOKEN_OPEN_PAREN)
    return value[1].kind == TOKEN_NAME && value[2].kind != TOKEN_END &&
           (value[2].kind == TOKEN_OPEN_PAREN || is_word(scan->reader, value + 1, "nn"));
  return is_among(scan, value, "list dict tuple OrderedDict") ||
         (value->kind == TOKEN_NAME && value[1].kind == TOKEN_END &&
          map_get(&scan->collections, word(scan, value)));
}

// Notes what the target now holds. A parameter's entry is the scan itself, a layer's its line.
static void note_target(Scan *scan, const Token *target, const Token *value) {
  Arena *arena = scan->finder->arena;
  const Token *last = value;
  while (last->kind == TOKEN_NAME && last[1].kind == TOKEN_DOT && last[2].kind == TOKEN_NAME)
    last += 2;
  if (last->kind == TOKEN_NAME && last[1].kind == TOKEN_OPEN_PAREN) {
    char initial = scan->reader->text[last->span.start];
    if (is_word(scan->reader, last, "Parameter"))
      map_put(arena, &scan->weighty, word(scan, target), scan);
    else if (initial >= 'A' && initial <= 'Z' && target[-1].kind == TOKEN_DOT)
      map_put(arena, &scan->weighty, word(scan, target), scan->reader);
  }
  if (target == scan->line && starts_collection(scan, value))
    map_put(arena, &scan->collections, word(scan, target), scan);
}

// TARGET = VALUE
static bool is_store_clue(Scan *scan) {
  const Token *value = scan->assign + 1;
  const Token *line = scan->line;
  bool stores_attribute = false;
  for (const Token *token = line; token < scan->assign && token->kind != TOKEN_COLON; token++)
    stores_attribute |= token->kind == TOKEN_DOT &&
                        (scan->setting != IN_METHOD || opening_token(token)->kind == TOKEN_END);
  bool is_constant =
      value->kind != TOKEN_NAME && value->kind != TOKEN_END && value[1].kind == TOKEN_END;
  if (scan->setting == IN_STATEMENT || !stores_attribute) return false;
  if (scan->setting != IN_CONSTRUCTOR)
    return !is_constant && !(scan->is_setter && value[1].kind == TOKEN_END);
  if (!is_own_attribute(scan, line)) return false;
  for (const Token *token = line; token->kind != TOKEN_END; token++)
    if (is_word(scan->reader, token, "device") && token[1].kind != TOKEN_COMMA &&
        token[1].kind != TOKEN_CLOSE_PAREN && opening_token(token)->kind == TOKEN_END)
      return true;
  return starts_collection(scan, value);
}

static const Token *find_assign(const Token *line) {
  for (const Token *token = line; token->kind != TOKEN_END; token++) {
    if (token->kind == TOKEN_ASSIGN || token->kind == TOKEN_AUGMENTED) return token;
    if (token_opens(token->kind)) token = closing_token(token);
    if (token->kind == TOKEN_END) break;
  }
  return NULL;
}

static bool is_token_clue(Scan *scan, const Token *token) {
  switch (token->kind) {
  case TOKEN_NAME: return is_name_clue(scan, token);
  case TOKEN_LAMBDA:
    return !(token[-1].kind == TOKEN_ASSIGN && is_among(scan, token - 2, "key default_factory"));
  case TOKEN_YIELD: return true;
  case TOKEN_FOR: {
    const Token *opening = opening_token(token);
    return opening->kind == TOKEN_OPEN_PAREN && !is_among(scan, opening - 1, CONSUMERS) &&
           !only_consumes(scan->line);
  }
  default: return false;
  }
}

// Of a signature only the defaults count. Annotations name modules that nothing keeps.
static bool has_default_clue(Scan *scan) {
  bool in_default = false;
  bool found = false;
  int depth = 0;
  for (const Token *token = scan->line; token->kind != TOKEN_END; token++) {
    depth += token_opens(token->kind) - token_closes(token->kind);
    if (depth <= 1 && (token->kind == TOKEN_ASSIGN || token->kind == TOKEN_COMMA || !depth))
      in_default = token->kind == TOKEN_ASSIGN;
    found = found || (in_default && is_token_clue(scan, token));
  }
  return found;
}

// Lines are searched from each token back to its bracket, so a very long one is not searched.
enum { MAX_LINE_TOKENS = 2000 };

static bool has_line_clue(Scan *scan) {
  const Token *line = scan->line;
  if (line->kind == TOKEN_IMPORT || line->kind == TOKEN_FROM) return false;
  if (scan->reader->tokens.count > MAX_LINE_TOKENS) {
    for (const Token *token = line; token->kind != TOKEN_END; token++)
      if (token->kind == TOKEN_LAMBDA || token->kind == TOKEN_DOT) return true;
    return false;
  }
  scan->assign = find_assign(line);
  bool found = scan->assign && is_store_clue(scan);
  for (const Token *token = line; token->kind != TOKEN_END; token++)
    found |= is_token_clue(scan, token);
  if (scan->assign && scan->assign[-1].kind == TOKEN_NAME && scan->setting != IN_METHOD)
    note_target(scan, scan->assign - 1, scan->assign + 1);
  return found;
}

static Setting setting_of(const Piece *piece, bool is_method) {
  if (piece->kind != PIECE_FUNCTION) return IN_STATEMENT;
  if (!is_method) return IN_FUNCTION;
  return name_is(piece->name, "__init__") ? IN_CONSTRUCTOR : IN_METHOD;
}

PieceState find_clue(const ClueFinder *finder, const Piece *piece, bool is_method) {
  if (piece->kind == PIECE_IMPORT) return (PieceState){0};
  Scan scan = {finder, finder->reader, setting_of(piece, is_method),
               .is_setter = name_starts_with(piece->name, "set_")};
  bool found = is_method && name_in_list(piece->name, PROTOCOL_METHODS);
  bool has_header = piece->kind != PIECE_FUNCTION;
  word_reader_start(finder->reader, finder->unit, piece->span);
  while ((!found || is_method) && (scan.line = next_line(finder->reader))) {
    TokenKind first = scan.line->kind == TOKEN_ASYNC ? scan.line[1].kind : scan.line->kind;
    scan.assign = NULL;
    if (first == TOKEN_AT && is_method) {
      scan.is_setter |= scan.line[2].kind == TOKEN_DOT;
    } else if (first == TOKEN_DEF || first == TOKEN_CLASS) {
      found |=
          has_header || (scan.reader->tokens.count <= MAX_LINE_TOKENS && has_default_clue(&scan));
      has_header = true;
    } else {
      found |= has_line_clue(&scan) || (is_method && is_among(&scan, scan.line, PROTOCOL_METHODS));
    }
  }
  return (PieceState){scan.calls, found, scan.has_use};
}
