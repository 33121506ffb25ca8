// The search through a piece, line by line.

#include "select/scan.h"

#define PROTOCOL_METHODS "__getattr__ __deepcopy__"
#define CACHING_DECORATORS "cached_property"

enum {
  // Lines are searched from each token back to its bracket, so a very long one is not searched.
  MAX_LINE_TOKENS = 2000,
  // A method of up to this many bytes may be there just to hand a new value to another class.
  SHORT_METHOD = 700,
};

Holding holding_of(const Scan *scan, Name name) {
  const Holding *holding = map_get(&scan->holdings, name);
  return holding ? *holding : HOLDS_OTHER;
}

void set_holding(Scan *scan, Name name, Holding holding) {
  Arena *arena = scan->finder->arena;
  map_put(arena, &scan->holdings, name, arena_copy(arena, &holding, sizeof holding));
}

bool is_argument_of(const Scan *scan, const Token *token, const char *callees) {
  const Token *opening = opening_token(token);
  return opening->kind == TOKEN_OPEN_PAREN && is_among(scan, opening - 1, callees);
}

static bool is_token_clue(Scan *scan, const Token *token) {
  if (token->kind == TOKEN_AS && token[1].kind == TOKEN_NAME)
    set_holding(scan, word(scan, token + 1), HOLDS_CONTEXT);
  if (token->kind != TOKEN_NAME)
    return token->kind >= TOKEN_FOR && is_value_clue(scan, token, (Name){0});
  if (is_word(scan->reader, token, "self")) {
    // A bare one is handed on, as in `EMA(self)`.
    if (token[1].kind == TOKEN_DOT)
      scan->state.calls |= name_bit(word(scan, token + 2));
    else
      scan->state.has_use = true;
    return false;
  }
  Name name = word(scan, token);
  if (token[1].kind != TOKEN_OPEN_PAREN && token[-1].kind != TOKEN_DOT &&
      holding_of(scan, name) == HOLDS_FUNCTION)
    return !(token[-1].kind == TOKEN_ASSIGN && is_among(scan, token - 2, "key")) &&
           !is_argument_of(scan, token, "apply");
  bool is_tensor = is_tensor_clue(scan, token, name);
  return is_value_clue(scan, token, name) || is_tensor;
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

static bool names_any(const Scan *scan, TokenKind first, TokenKind second) {
  for (const Token *token = scan->line; token->kind != TOKEN_END; token++)
    if (token->kind == first || token->kind == second) return true;
  return false;
}

typedef enum { NO_CLUE, PRIVATE_CLUE, CLUE } Clue;

// What a helper's method keeps to itself matters only if the method also builds or uses something.
static Clue line_clue(Scan *scan) {
  const Token *line = scan->line;
  if (line->kind == TOKEN_IMPORT || line->kind == TOKEN_FROM) return NO_CLUE;
  if (scan->reader->tokens.count > MAX_LINE_TOKENS)
    return names_any(scan, TOKEN_LAMBDA, TOKEN_DOT) ? CLUE : NO_CLUE;
  scan->assign = find_assign(line);
  bool is_store = scan->assign && (is_store_clue(scan) || is_among(scan, line, PROTOCOL_METHODS));
  bool has_value = false;
  for (const Token *token = line; token->kind != TOKEN_END; token++)
    has_value |= is_token_clue(scan, token);
  if (scan->assign) note_target(scan);
  if (is_store || !has_value) return is_store ? CLUE : NO_CLUE;
  bool is_returned = line->kind == TOKEN_RETURN || line->kind == TOKEN_YIELD;
  bool is_handed_on =
      is_own_attribute(scan, line) ||
      (is_returned && (scan->is_short || names_any(scan, TOKEN_LAMBDA, TOKEN_LAMBDA)));
  return scan->home == IN_HELPER && scan->setting == IN_METHOD && !is_handed_on ? PRIVATE_CLUE
                                                                                : CLUE;
}

// The bracket that opens the class's bases, or NULL.
static const Token *bases_of(const ClueFinder *finder, const Piece *class) {
  word_reader_start(finder->reader, finder->unit, class->span);
  const Token *line = next_line(finder->reader);
  while (line && line->kind != TOKEN_CLASS) line = next_line(finder->reader);
  return line && line[1].kind == TOKEN_NAME && line[2].kind == TOKEN_OPEN_PAREN ? line + 2 : NULL;
}

bool inherits_clue(const ClueFinder *finder, const Piece *class) {
  const Token *bases = bases_of(finder, class);
  if (!bases) return false;
  Scan scan = {finder, finder->reader, .line = bases - 2};
  for (const Token *token = bases; token->kind != TOKEN_END; token++)
    if (token->kind == TOKEN_NAME && is_value_clue(&scan, token, word(&scan, token))) return true;
  return false;
}

bool may_be_model(const ClueFinder *finder, const Piece *class) {
  static const char *const signs[] = {"Module", "Model", "Layer", "Block",
                                      "Net",    "nn.",   "Conv",  "Linear"};
  if (body_binders(class->body, name_of("forward")) ||
      body_binders(class->body, name_of("training_step")))
    return true;
  const char *text = finder->unit->source->text;
  const Token *opening = bases_of(finder, class);
  const Token *closing = opening ? closing_token(opening) : NULL;
  if (!closing || closing->kind == TOKEN_END) return false;
  Name bases = {text + opening->span.start, closing->span.start - opening->span.start};
  for (size_t i = 0; i < COUNT_OF(signs); i++)
    if (name_contains(bases, signs[i])) return !name_contains(bases, "Output");
  return name_contains(source_text(finder->unit->source, class->span), "nn.");
}

static bool touches_model(const ClueFinder *finder, const Piece *piece) {
  static const char *const signs[] = {"odel", "odule", "net",  "Net",   "layer", "hook",
                                      "Load", "copy",  "dump", "spawn", "Pool",  "state_dict"};
  word_reader_start(finder->reader, finder->unit, piece->span);
  for (const Token *token; (token = next_line(finder->reader));) {
    for (; token->kind != TOKEN_END; token++) {
      Name name = token->kind == TOKEN_NAME ? word_of(finder->reader, token) : (Name){0};
      if (name_in_list(name, "nn save load Process set_start_method")) return true;
      for (size_t i = 0; name.length && i < COUNT_OF(signs); i++)
        if (name_contains(name, signs[i])) return true;
    }
  }
  return false;
}

static Scan scan_for(const ClueFinder *finder, const Piece *piece, Home home) {
  Scan scan = {finder, finder->reader, IN_STATEMENT, home};
  scan.is_short = piece->span.end - piece->span.start <= SHORT_METHOD;
  if (piece->kind != PIECE_FUNCTION) return scan;
  scan.setting = home == IN_MODULE                  ? IN_FUNCTION
                 : name_is(piece->name, "__init__") ? IN_CONSTRUCTOR
                                                    : IN_METHOD;
  scan.is_special = name_starts_with(piece->name, "__") && !name_is(piece->name, "__call__");
  scan.is_setter = name_starts_with(piece->name, "set_");
  return scan;
}

static Clue next_clue(Scan *scan, bool *has_header) {
  TokenKind first = scan->line->kind == TOKEN_ASYNC ? scan->line[1].kind : scan->line->kind;
  bool is_decorated = scan->is_decorated;
  scan->is_decorated = first == TOKEN_AT;
  scan->assign = NULL;
  if (first == TOKEN_AT) {
    scan->is_setter |= scan->line[1].kind == TOKEN_NAME && scan->line[2].kind == TOKEN_DOT;
    // Like a stray tensor, what such a property keeps shows only when `forward` runs.
    const Token *last = &array_last(&scan->reader->tokens) - 1;
    scan->strays += scan->home == IN_MODEL && is_among(scan, last, CACHING_DECORATORS);
    return scan->home == IN_MODULE && is_decorator_clue(scan) ? CLUE : NO_CLUE;
  }
  if (first != TOKEN_DEF && first != TOKEN_CLASS) return line_clue(scan);
  bool is_nested = *has_header;
  *has_header = true;
  // A local function is harmless as long as it is only called.
  if (is_nested && scan->line->kind == TOKEN_DEF && !is_decorated &&
      scan->setting != IN_STATEMENT) {
    set_holding(scan, word(scan, scan->line + 1), HOLDS_FUNCTION);
    return NO_CLUE;
  }
  return is_nested || scan->reader->tokens.count > MAX_LINE_TOKENS || has_default_clue(scan)
             ? CLUE
             : NO_CLUE;
}

PieceState find_clue(const ClueFinder *finder, const Piece *piece, Home home) {
  if (piece->kind == PIECE_IMPORT) return (PieceState){0};
  Scan scan = scan_for(finder, piece, home);
  Clue best = home != IN_MODULE && name_in_list(piece->name, PROTOCOL_METHODS) ? CLUE : NO_CLUE;
  bool has_header = piece->kind != PIECE_FUNCTION;
  word_reader_start(finder->reader, finder->unit, piece->span);
  while ((best < CLUE || home != IN_MODULE || scan.is_short) &&
         (scan.line = next_line(finder->reader))) {
    Clue clue = next_clue(&scan, &has_header);
    if (clue > best) best = clue;
  }
  bool is_open_to_others = home == IN_MODULE || scan.is_short;
  scan.state.makes_stray = scan.strays > 0;
  scan.state.is_relevant = best == CLUE || (best == PRIVATE_CLUE && touches_model(finder, piece)) ||
                           (scan.strays && is_open_to_others);
  return scan.state;
}
