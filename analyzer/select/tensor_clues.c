// Clues to tensors that may hang on the autograd graph, or stay behind when the model moves.

#include "select/scan.h"

#define STORING_CALLS "setattr __setattr__ register_buffer"
#define ADDING_METHODS "append extend add update insert setdefault put copy_ add_ mul_ lerp_"
#define PLACING_METHODS "to cuda type_as"

// A device that another file's base class stores makes that class hot, and so its heirs relevant.
static bool is_stored_attribute(const Scan *scan, const Token *self) {
  const Source *source = scan->finder->unit->source;
  Span target = {self->span.start, self[2].span.end};
  const char *pattern =
      arena_printf(scan->finder->arena, "%.*s =", NAME_ARG(source_slice(source, target)));
  return source_contains(source, name_of(pattern));
}

// Whether the expression at `token` may be a device that was chosen beforehand.
static bool is_fixed_device(const Scan *scan, const Token *token) {
  if (token->kind != TOKEN_NAME) return token->kind == TOKEN_STRING || token->kind == TOKEN_NONE;
  if (is_own_attribute(scan, token))
    return token[2].kind == TOKEN_NAME && token[3].kind != TOKEN_DOT &&
           name_contains(word(scan, token + 2), "dev") && is_stored_attribute(scan, token);
  bool is_global = body_binders(&scan->finder->unit->body, word(scan, token));
  return is_global && (token[1].kind != TOKEN_DOT || is_word(scan->reader, token + 2, "device"));
}

static bool is_registered(const Scan *scan, const Token *token) {
  for (token = opening_token(token); token->kind != TOKEN_END; token = opening_token(token))
    if (is_among(scan, token - 1, "Parameter Buffer register_buffer copy_")) return true;
  return false;
}

// By a method further along its chain, as in `torch.ones(n).tril().to(x.device)`.
static bool is_placed(const Scan *scan, const Token *closing) {
  while (closing->kind != TOKEN_END) {
    if (closing[1].kind == TOKEN_DOT && is_among(scan, closing + 2, PLACING_METHODS)) return true;
    if (closing[1].kind == TOKEN_DOT && closing[2].kind == TOKEN_NAME)
      closing += 2;
    else if (token_opens(closing[1].kind))
      closing = closing_token(closing + 1);
    else
      return false;
  }
  return false;
}

// A scalar mixes with any device. Of unknown data the evaluator assumes that it may be one.
static bool may_be_scalar(const Scan *scan, const Token *opening) {
  bool is_from_data = is_among(scan, opening - 1, "tensor as_tensor");
  if (is_from_data) return opening[1].kind == TOKEN_INTEGER || opening[1].kind == TOKEN_FLOAT;
  return token_opens(opening[1].kind) && token_closes(opening[2].kind);
}

// A tensor that may stay behind shows only when `forward` runs, so that is no clue of the method's
// own. One that goes into a variable is no clue either, if the variable is placed later.
static bool note_stray(Scan *scan) {
  if (scan->setting == IN_CONSTRUCTOR || scan->setting == IN_STATEMENT) return true;
  if (scan->assign != scan->line + 1) {
    scan->strays++;
  } else if (holding_of(scan, word(scan, scan->line)) != HOLDS_STRAY) {
    set_holding(scan, word(scan, scan->line), HOLDS_STRAY);
    scan->strays++;
  }
  return false;
}

bool is_creation_clue(Scan *scan, const Token *first, const Token *opening) {
  if (scan->home == IN_HELPER || is_registered(scan, first) || may_be_scalar(scan, opening))
    return false;
  if (scan->setting == IN_CONSTRUCTOR || scan->setting == IN_STATEMENT) return true;
  const Token *closing = closing_token(opening);
  for (const Token *token = opening; token < closing; token++)
    if (token[1].kind == TOKEN_ASSIGN && is_word(scan->reader, token, "device"))
      return is_fixed_device(scan, token + 2) && note_stray(scan);
  return !is_placed(scan, closing) && note_stray(scan);
}

// NAME.to(DEVICE)
static bool is_placing_clue(Scan *scan, const Token *method) {
  if (scan->setting == IN_STATEMENT || scan->home == IN_HELPER) return false;
  if (is_fixed_device(scan, method + 2)) {
    scan->strays++;
    return scan->setting == IN_CONSTRUCTOR;
  }
  const Token *receiver = start_of_chain(method);
  bool names_device =
      !is_word(scan->reader, method + 2, "dtype") && !is_word(scan->reader, method + 2, "torch");
  if (names_device && receiver->kind == TOKEN_NAME &&
      holding_of(scan, word(scan, receiver)) == HOLDS_STRAY) {
    set_holding(scan, word(scan, receiver), HOLDS_OTHER);
    scan->strays--;
  }
  return false;
}

static bool is_parameter_word(Name name) {
  return name_starts_with(name, "weight") || name_is(name, "bias") ||
         name_ends_with(name, "_weight");
}

// Whether a value that may hang on the graph is being computed with, and kept.
static bool computes_with_weight(const Scan *scan, const Token *token, Name name) {
  Holding holding = holding_of(scan, name);
  bool is_weight = holding == HOLDS_PARAMETER ? token[1].kind != TOKEN_END
                   : holding == HOLDS_LAYER
                       ? token[1].kind == TOKEN_OPEN_PAREN
                       : token[-1].kind == TOKEN_DOT && is_parameter_word(name) &&
                             !is_among(scan, token - 2, "config cfg args");
  if (!is_weight || (token[1].kind == TOKEN_DOT &&
                     is_among(scan, token + 2, "data shape size device dtype detach")))
    return false;
  return (scan->assign && token > scan->assign) || scan->line->kind == TOKEN_RETURN ||
         is_argument_of(scan, token, STORING_CALLS " append");
}

// As in `nn.Parameter(...) * 0.02`.
static bool is_used_further(const Token *parameter) {
  const Token *closing = closing_token(parameter + 1);
  TokenKind before = start_of_chain(parameter)[-1].kind;
  TokenKind after = closing->kind == TOKEN_END ? TOKEN_END : closing[1].kind;
  bool is_operand =
      (before >= TOKEN_PLUS && before <= TOKEN_AT) || (after >= TOKEN_PLUS && after <= TOKEN_AT);
  return is_operand || after == TOKEN_DOT || after == TOKEN_OPEN_BRACKET;
}

static bool imports_torch(const Unit *unit) {
  array_each (each, &unit->imports) {
    Name module = each->import.module;
    if (name_is(module, "torch") || name_starts_with(module, "torch.")) return true;
  }
  return false;
}

// A store outside a constructor may keep a tensor. In a helper that is no clue of its own.
static bool is_kept_by_model(Scan *scan) {
  scan->state.keeps_argument |=
      scan->home == IN_HELPER && !scan->is_special && imports_torch(scan->finder->unit);
  scan->state.stores_on_self |=
      scan->setting == IN_FUNCTION && scan->is_short && is_own_attribute(scan, scan->line);
  return scan->home != IN_HELPER;
}

// Whether some item from `first` on may be a layer. Numbers, settings and `dict(...)` are none.
static bool may_hold_layer(const Scan *scan, const Token *first) {
  for (const Token *token = first; token->kind != TOKEN_END && token->kind != TOKEN_FOR; token++) {
    if (token->kind != TOKEN_NAME) continue;
    if (is_among(scan, token, "dict int float len str range")) {
      if (token[1].kind == TOKEN_OPEN_PAREN) token = closing_token(token + 1);
      if (token->kind == TOKEN_END) break;
      continue;
    }
    bool is_bare = token[-1].kind != TOKEN_DOT && token[1].kind != TOKEN_DOT;
    if (is_bare || token[1].kind == TOKEN_OPEN_PAREN || is_word(scan->reader, token, "self"))
      return true;
  }
  return false;
}

static bool is_call_clue(Scan *scan, const Token *token, Name name) {
  if (name_is(name, "Parameter")) return is_used_further(token);
  bool is_method = token[-1].kind == TOKEN_DOT;
  if (is_method && name_in_list(name, PLACING_METHODS)) return is_placing_clue(scan, token);
  if (is_method && scan->home == IN_MODEL && name_in_list(name, "sample rsample"))
    return note_stray(scan);
  bool adds = is_method && is_own_attribute(scan, scan->line) && name_in_list(name, ADDING_METHODS);
  if (scan->setting == IN_CONSTRUCTOR)
    return adds && scan->home == IN_MODEL &&
           holding_of(scan, word(scan, scan->line + 2)) == HOLDS_COLLECTION &&
           may_hold_layer(scan, token + 1);
  if (scan->setting == IN_STATEMENT) return false;
  return (adds || name_in_list(name, STORING_CALLS)) && is_kept_by_model(scan);
}

bool is_tensor_clue(Scan *scan, const Token *token, Name name) {
  bool is_called = token[1].kind == TOKEN_OPEN_PAREN;
  if (is_called && is_call_clue(scan, token, name)) return true;
  if (scan->setting == IN_METHOD) return false;
  if (name_starts_with(name, "requires_grad"))
    return (is_called || token[1].kind == TOKEN_ASSIGN) && token[2].kind != TOKEN_FALSE;
  return token[1].kind != TOKEN_ASSIGN && computes_with_weight(scan, token, name);
}

static bool has_comma(const Token *opening) {
  const Token *closing = closing_token(opening);
  for (const Token *token = opening + 1; token < closing; token++) {
    if (token->kind == TOKEN_COMMA) return true;
    if (token_opens(token->kind)) token = closing_token(token);
  }
  return false;
}

static bool starts_collection(const Scan *scan, const Token *value) {
  if (is_among(scan, value, "list dict tuple OrderedDict")) return true;
  if (value->kind == TOKEN_NAME)
    return value[1].kind == TOKEN_END && holding_of(scan, word(scan, value)) == HOLDS_COLLECTION;
  return token_opens(value->kind) && (value->kind != TOKEN_OPEN_PAREN || has_comma(value));
}

// self.NAME = [LAYER], or self.NAME[KEY] = LAYER and self.NAME += [LAYER] of an empty one
static bool stores_layers(const Scan *scan, const Token *value) {
  if (holding_of(scan, word(scan, scan->line + 2)) == HOLDS_COLLECTION)
    return may_hold_layer(scan, value);
  return starts_collection(scan, value) &&
         may_hold_layer(scan, value + (value[1].kind != TOKEN_END));
}

void note_target(Scan *scan) {
  const Token *target = scan->assign - 1;
  const Token *last = scan->assign + 1;
  if (target->kind != TOKEN_NAME || scan->setting == IN_METHOD) return;
  if (scan->assign->kind == TOKEN_ASSIGN && starts_collection(scan, last))
    set_holding(scan, word(scan, target), HOLDS_COLLECTION);
  while (last->kind == TOKEN_NAME && last[1].kind == TOKEN_DOT && last[2].kind == TOKEN_NAME)
    last += 2;
  if (last->kind != TOKEN_NAME || last[1].kind != TOKEN_OPEN_PAREN) return;
  char initial = scan->reader->text[last->span.start];
  if (is_word(scan->reader, last, "Parameter"))
    set_holding(scan, word(scan, target), HOLDS_PARAMETER);
  else if (initial >= 'A' && initial <= 'Z' && target[-1].kind == TOKEN_DOT)
    set_holding(scan, word(scan, target), HOLDS_LAYER);
}

static bool is_dotted_name(const Token *token) {
  while (token->kind == TOKEN_NAME && token[1].kind == TOKEN_DOT) token += 2;
  return token->kind == TOKEN_NAME && token[1].kind == TOKEN_END;
}

static bool stores_attribute(const Scan *scan) {
  for (const Token *token = scan->line; token < scan->assign && token->kind != TOKEN_COLON;
       token++) {
    if (token->kind == TOKEN_DOT) return true;
    if (token->kind == TOKEN_OPEN_BRACKET && token > scan->line) token = closing_token(token);
  }
  return false;
}

static bool stores_device(const Scan *scan) {
  for (const Token *token = scan->line; token->kind != TOKEN_END; token++) {
    if (is_word(scan->reader, token, "device")) return true;
    if (token_opens(token->kind)) token = closing_token(token);
    if (token->kind == TOKEN_END) break;
  }
  return false;
}

// self.NAME, which a decorator may have renamed.
static bool is_decorated_method(const Scan *scan, const Token *value) {
  const Body *class = scan->finder->class_body;
  if (!class || !is_own_attribute(scan, value) || value[2].kind != TOKEN_NAME ||
      value[3].kind != TOKEN_END)
    return false;
  const Binder *binder = body_binders(class, word(scan, value + 2));
  return binder && binder->piece->is_decorated;
}

bool is_store_clue(Scan *scan) {
  const Token *value = scan->assign + 1;
  if (scan->setting == IN_STATEMENT || value->kind == TOKEN_END || !stores_attribute(scan))
    return false;
  if (value->kind == TOKEN_NAME && value[1].kind == TOKEN_END &&
      holding_of(scan, word(scan, value)) == HOLDS_CONTEXT)
    return true;
  if (is_decorated_method(scan, value)) return true;
  if (scan->setting == IN_CONSTRUCTOR)
    return scan->home == IN_MODEL && is_own_attribute(scan, scan->line) &&
           (stores_device(scan) || stores_layers(scan, value));
  bool is_constant = value->kind != TOKEN_NAME && value[1].kind == TOKEN_END;
  bool is_rebinding = (scan->is_setter || is_own_attribute(scan, value)) && is_dotted_name(value);
  bool is_on_result = scan->setting == IN_METHOD && name_contains(word(scan, scan->line), "out");
  return !is_constant && !is_rebinding && !is_on_result && is_kept_by_model(scan);
}
