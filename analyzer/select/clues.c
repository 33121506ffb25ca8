#include "select/clues.h"

// What is passed to one of these is used up, and not kept.
#define CONSUMERS                                                                                  \
  "sum len list tuple set frozenset sorted any all max min next dict join isinstance update "      \
  "extend OrderedDict ModuleList Sequential print copy_ groupby"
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
  bool has_use, keeps_argument;
  Home home;
  bool has_private_value;
  bool is_special;     // a method such as __post_init__
  Map weighty;         // names that were given a parameter or a layer
  Map managed;         // names that a `with` has bound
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
    if (is_among(scan, outer - 1, "Parameter Buffer register_buffer copy_")) return false;
  if (scan->home == IN_HELPER ||
      (opening[1].kind == TOKEN_OPEN_BRACKET && opening[2].kind == TOKEN_CLOSE_BRACKET &&
       is_among(scan, opening - 1, "rand randn zeros ones")))
    return false;
  if (scan->setting == IN_CONSTRUCTOR || scan->setting == IN_STATEMENT) return true;
  const Token *closing = closing_token(opening);
  for (const Token *token = opening; token < closing; token++)
    if (token[1].kind == TOKEN_ASSIGN && is_word(scan->reader, token, "device"))
      return is_fixed_device(scan, token + 2);
  bool is_placed = closing->kind != TOKEN_END && closing[1].kind == TOKEN_DOT &&
                   is_among(scan, closing + 2, "to cuda type_as");
  return !is_placed;
}

// As in `torch.finfo(dtype).max`.
static bool is_only_read(const Token *opening) {
  const Token *closing = closing_token(opening);
  return closing->kind != TOKEN_END && closing[1].kind == TOKEN_DOT &&
         closing[2].kind == TOKEN_NAME && closing[3].kind != TOKEN_OPEN_PAREN;
}

static bool is_library_clue(Scan *scan, const Symbol *symbol, bool is_module, const Token *first,
                            const Token *last) {
  bool is_called = last[1].kind == TOKEN_OPEN_PAREN;
  if (is_module && !is_called)
    return !is_consumed(scan, first) && !is_argument_of(scan, first, "getattr hasattr");
  if (!symbol) return false;
  array_each (pattern, &symbol->patterns) scan->has_use |= (*pattern)->shape->role == ROLE_USE;
  if (has_trait(symbol, TRAIT_CREATES)) return is_called && may_stay_behind(scan, first, last + 1);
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

// A store outside a constructor may keep a tensor. In a helper that is no clue of its own.
static bool is_kept_by_model(Scan *scan) {
  scan->keeps_argument |= scan->home == IN_HELPER && !scan->is_special &&
                          map_get(&scan->finder->imported, name_of("torch"));
  return scan->home != IN_HELPER;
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
  if (name_is(name, "to"))
    return scan->setting != IN_STATEMENT && scan->home != IN_HELPER &&
           is_fixed_device(scan, token + 2);
  if (scan->setting != IN_METHOD) return false;
  bool stores = name_in_list(name, STORING_CALLS) ||
                (is_own_attribute(scan, scan->line) && name_in_list(name, ADDING_METHODS));
  return stores && is_kept_by_model(scan);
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
    if (name_is(name, "iter") && !is_consumed(scan, token)) return true;
    if (name_is(name, "setattr") && scan->setting != IN_CONSTRUCTOR) return is_kept_by_model(scan);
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

static bool has_comma(const Token *opening) {
  const Token *closing = closing_token(opening);
  for (const Token *token = opening + 1; token < closing; token++) {
    if (token->kind == TOKEN_COMMA) return true;
    if (token_opens(token->kind)) token = closing_token(token);
  }
  return false;
}

// A list, dict or tuple that is empty, or whose items may be layers.
static bool starts_collection(const Scan *scan, const Token *value) {
  if (is_among(scan, value, "list dict tuple OrderedDict")) return true;
  if (value->kind == TOKEN_NAME)
    return value[1].kind == TOKEN_END && map_get(&scan->collections, word(scan, value));
  if (!token_opens(value->kind) || (value->kind == TOKEN_OPEN_PAREN && !has_comma(value)))
    return false;
  for (const Token *token = value + 1; token->kind != TOKEN_END && token->kind != TOKEN_FOR;
       token++) {
    bool is_item =
        token->kind == TOKEN_NAME && token[-1].kind != TOKEN_DOT && token[1].kind != TOKEN_DOT;
    if (is_item || token->kind == TOKEN_OPEN_PAREN || is_word(scan->reader, token, "self"))
      return true;
  }
  return token_closes(value[1].kind);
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

static bool is_dotted_name(const Token *token) {
  while (token->kind == TOKEN_NAME && token[1].kind == TOKEN_DOT) token += 2;
  return token->kind == TOKEN_NAME && token[1].kind == TOKEN_END;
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
  if (scan->setting != IN_CONSTRUCTOR) {
    bool is_harmless = is_constant || (scan->is_setter && is_dotted_name(value)) ||
                       (is_own_attribute(scan, value) && is_dotted_name(value));
    bool is_on_result = scan->setting == IN_METHOD && line->kind == TOKEN_NAME &&
                        name_contains(word(scan, line), "out");
    return !is_harmless && !is_on_result && is_kept_by_model(scan);
  }
  if (!is_own_attribute(scan, line) || scan->home == IN_HELPER) return false;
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

// with MANAGER as NAME: what is opened here matters only if NAME is stored.
static bool note_managed(Scan *scan) {
  bool found = false;
  for (const Token *token = scan->line; token->kind != TOKEN_END; token++) {
    if (token->kind == TOKEN_AS)
      map_put(scan->finder->arena, &scan->managed, word(scan, token + 1), scan);
    if (!is_word(scan->reader, token, "open")) found |= is_token_clue(scan, token);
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
  if (line->kind == TOKEN_WITH) return note_managed(scan);
  scan->assign = find_assign(line);
  if (scan->assign && scan->managed.count && scan->assign[1].kind == TOKEN_NAME &&
      scan->assign[2].kind == TOKEN_END && map_get(&scan->managed, word(scan, scan->assign + 1)))
    return true;
  bool found = scan->assign && is_store_clue(scan);
  bool has_value = false;
  for (const Token *token = line; token->kind != TOKEN_END; token++)
    has_value |= is_token_clue(scan, token);
  // What a helper's method keeps to itself matters only if the method also builds or uses
  // something.
  bool is_private = scan->home == IN_HELPER && scan->setting == IN_METHOD &&
                    line->kind != TOKEN_RETURN && line->kind != TOKEN_YIELD &&
                    !is_own_attribute(scan, line);
  scan->has_private_value |= has_value && is_private;
  found |= has_value && !is_private;
  if (scan->assign && scan->assign[-1].kind == TOKEN_NAME && scan->setting != IN_METHOD)
    note_target(scan, scan->assign - 1, scan->assign + 1);
  return found;
}

// Most wrappers are harmless as decorators. The rules name the others on the definition itself.
static bool has_decorator_clue(const Scan *scan) {
  for (const Token *token = scan->line; token->kind != TOKEN_END; token++) {
    const Symbol *symbol = token->kind == TOKEN_NAME
                               ? map_get(&scan->finder->words->functions, word(scan, token))
                               : NULL;
    for (uint32_t i = 0; symbol && i < symbol->patterns.count; i++)
      if (symbol->patterns.items[i]->breaks & OPERATION_DEEPCOPY) return true;
  }
  return false;
}

bool may_be_model(const ClueFinder *finder, const Piece *class) {
  static const char *const signs[] = {"Module", "Model", "Layer", "Block",
                                      "Net",    "nn.",   "Conv",  "Linear"};
  const Body *body = class->body;
  if (body_binders(body, name_of("forward")) || body_binders(body, name_of("training_step")))
    return true;
  const char *text = finder->unit->source->text;
  Span header = {class->span.start,
                 body->pieces.count ? body->pieces.items[0].span.start : class->span.end};
  word_reader_start(finder->reader, finder->unit, header);
  const Token *line = next_line(finder->reader);
  while (line && line->kind != TOKEN_CLASS) line = next_line(finder->reader);
  if (!line || line[1].kind == TOKEN_END || line[2].kind != TOKEN_OPEN_PAREN) return false;
  const Token *closing = closing_token(line + 2);
  Name bases = {text + line[2].span.start,
                closing->kind == TOKEN_END ? 0 : closing->span.start - line[2].span.start};
  for (size_t i = 0; i < COUNT_OF(signs); i++)
    if (name_contains(bases, signs[i])) return !name_contains(bases, "Output");
  return memmem(text + class->span.start, class->span.end - class->span.start, "nn.", 3);
}

static Setting setting_of(const Piece *piece, bool is_method) {
  if (piece->kind != PIECE_FUNCTION) return IN_STATEMENT;
  if (!is_method) return IN_FUNCTION;
  return name_is(piece->name, "__init__") ? IN_CONSTRUCTOR : IN_METHOD;
}

static bool touches_model(const ClueFinder *finder, const Piece *piece) {
  static const char *const signs[] = {
      "odel",       "odule",  "net",      "Net",    "layer", "hook",     "nn.",  "torch.save",
      "torch.load", "Loader", "deepcopy", "pickle", "spawn", "Process(", "Pool", "_dict()"};
  word_reader_start(finder->reader, finder->unit, piece->span);
  for (const Token *token; (token = next_line(finder->reader));) {
    for (; token->kind != TOKEN_END; token++) {
      // With the next two tokens, for the signs that have a dot or a bracket.
      const Token *last = token[1].kind == TOKEN_END   ? token
                          : token[2].kind == TOKEN_END ? token + 1
                                                       : token + 2;
      Name text = {finder->reader->text + token->span.start, last->span.end - token->span.start};
      for (size_t i = 0;
           token->kind == TOKEN_NAME && last->kind != TOKEN_STRING && i < COUNT_OF(signs); i++)
        if (name_contains(text, signs[i])) return true;
    }
  }
  return false;
}

PieceState find_clue(const ClueFinder *finder, const Piece *piece, Home home) {
  if (piece->kind == PIECE_IMPORT) return (PieceState){0};
  bool is_method = home != IN_MODULE;
  Scan scan = {finder,
               finder->reader,
               setting_of(piece, is_method),
               .home = home,
               .is_special =
                   name_starts_with(piece->name, "__") && !name_is(piece->name, "__call__"),
               .is_setter = name_starts_with(piece->name, "set_")};
  bool found = is_method && name_in_list(piece->name, PROTOCOL_METHODS);
  bool has_header = piece->kind != PIECE_FUNCTION;
  word_reader_start(finder->reader, finder->unit, piece->span);
  while ((!found || is_method) && (scan.line = next_line(finder->reader))) {
    TokenKind first = scan.line->kind == TOKEN_ASYNC ? scan.line[1].kind : scan.line->kind;
    scan.assign = NULL;
    if (first == TOKEN_AT) {
      scan.is_setter |= scan.line[2].kind == TOKEN_DOT;
      found |= !is_method && has_decorator_clue(&scan);
    } else if (first == TOKEN_DEF || first == TOKEN_CLASS) {
      found |=
          has_header || (scan.reader->tokens.count <= MAX_LINE_TOKENS && has_default_clue(&scan));
      has_header = true;
    } else {
      found |= has_line_clue(&scan) || (is_method && is_among(&scan, scan.line, PROTOCOL_METHODS));
    }
  }
  found = found || (scan.has_private_value && touches_model(finder, piece));
  return (PieceState){scan.calls, found, scan.has_use, scan.keeps_argument};
}
