// Python's expressions, by recursive descent. Precedence does not decide whether a line is valid,
// so most binary operators share one loop.

#include "syntax/grammar.h"

static const bool starts_expression[TOKEN_KIND_COUNT] = {
    [TOKEN_NAME] = true,         [TOKEN_INTEGER] = true,      [TOKEN_FLOAT] = true,
    [TOKEN_STRING] = true,       [TOKEN_OPEN_FSTRING] = true, [TOKEN_OPEN_PAREN] = true,
    [TOKEN_OPEN_BRACKET] = true, [TOKEN_OPEN_BRACE] = true,   [TOKEN_ELLIPSIS] = true,
    [TOKEN_TILDE] = true,        [TOKEN_PLUS] = true,         [TOKEN_MINUS] = true,
    [TOKEN_STAR] = true,         [TOKEN_NOT] = true,          [TOKEN_NONE] = true,
    [TOKEN_TRUE] = true,         [TOKEN_FALSE] = true,        [TOKEN_AWAIT] = true,
    [TOKEN_LAMBDA] = true,       [TOKEN_MAGIC] = true,
};

static Form operations(Grammar *g);

bool grammar_at_expression(const Grammar *g) { return starts_expression[g->at->kind]; }

void grammar_note(Grammar *g, Token *first, unsigned note) {
  if (g->error) return;
  for (Token *token = first; token < g->at; token++) token->notes |= note;
}

void grammar_group(Grammar *g, Token *first) {
  if (g->error) return;
  if (first->opens == UINT8_MAX || g->at[-1].closes == UINT8_MAX) return;
  first->opens++;
  g->at[-1].closes++;
}

static bool at_name_before(const Grammar *g, TokenKind kind) {
  return g->at->kind == TOKEN_NAME && g->at[1].kind == kind;
}

static bool at_comprehension(const Grammar *g) {
  return g->at->kind == TOKEN_FOR || g->at->kind == TOKEN_ASYNC;
}

// ('async'? 'for' targets 'in' operations ('if' operations)*)+
static void comprehension(Grammar *g) {
  while (at_comprehension(g)) {
    grammar_accept(g, TOKEN_ASYNC);
    grammar_expect(g, TOKEN_FOR);
    grammar_target_list(g);
    grammar_expect(g, TOKEN_IN);
    do operations(g);
    while (grammar_accept(g, TOKEN_IF));
  }
}

// '*' expression | named_expression. tree-sitter may bind the star to the first name alone, and
// outside a call or a display it allows nothing else.
static Form item(Grammar *g, bool is_bare) {
  Token *star = g->at;
  if (!grammar_accept(g, TOKEN_STAR)) return grammar_named_expression(g);
  Form form = grammar_expression(g);
  if (form > FORM_MEMBER || star[1].kind != TOKEN_NAME) {
    if (is_bare) star->notes |= NOTE_BARE_STAR;
    if (!is_bare && star[1].kind == TOKEN_NAME) grammar_group(g, star + 1);
  }
  return form <= FORM_TARGETS ? FORM_STARRED : FORM_VALUE;
}

// The rest of a list of items whose first has the given form.
static Form more_items(Grammar *g, Form first, bool is_bare) {
  bool are_targets = first <= FORM_STARRED;
  while (grammar_accept(g, TOKEN_COMMA) && grammar_at_expression(g))
    are_targets &= item(g, is_bare) <= FORM_STARRED;
  return are_targets ? FORM_TARGETS : FORM_VALUE;
}

Form grammar_expression_list(Grammar *g) {
  Form form = item(g, true);
  return g->at->kind == TOKEN_COMMA ? more_items(g, form, true) : form;
}

// 'yield' 'from' expression | 'yield' expression_list? | expression_list
Form grammar_list_or_yield(Grammar *g) {
  if (!grammar_accept(g, TOKEN_YIELD)) return grammar_expression_list(g);
  if (grammar_accept(g, TOKEN_FROM))
    grammar_expression(g);
  else if (grammar_at_expression(g))
    grammar_expression_list(g);
  return FORM_VALUE;
}

// What follows '(' or '[' in an atom.
static Form sequence(Grammar *g, TokenKind closer) {
  if (grammar_accept(g, closer)) return FORM_TARGETS;
  bool is_round = closer == TOKEN_CLOSE_PAREN;
  bool is_starred = g->at->kind == TOKEN_STAR;
  Form form = is_round && g->at->kind == TOKEN_YIELD ? grammar_list_or_yield(g) : item(g, false);
  if (at_comprehension(g) && !is_starred) {
    comprehension(g);
    form = FORM_VALUE;
  } else if (!is_round || g->at->kind == TOKEN_COMMA) {
    form = more_items(g, form, false);
  } else if (is_starred) {
    grammar_fail(g);
  }
  grammar_expect(g, closer);
  return form == FORM_LOOSE ? FORM_VALUE : form;
}

// '**' expression | expression ':' expression
static void dictionary_item(Grammar *g) {
  if (!grammar_accept(g, TOKEN_DOUBLE_STAR)) {
    grammar_expression(g);
    grammar_expect(g, TOKEN_COLON);
  }
  grammar_expression(g);
}

// What follows '{'.
static void set_or_dictionary(Grammar *g) {
  if (grammar_accept(g, TOKEN_CLOSE_BRACE)) return;
  bool is_unpacked = g->at->kind == TOKEN_STAR || g->at->kind == TOKEN_DOUBLE_STAR;
  if (g->at->kind != TOKEN_DOUBLE_STAR) item(g, false);
  bool is_dictionary = grammar_accept(g, is_unpacked ? TOKEN_DOUBLE_STAR : TOKEN_COLON);
  if (is_dictionary) grammar_expression(g);
  if (at_comprehension(g) && !is_unpacked)
    comprehension(g);
  else if (!is_dictionary)
    more_items(g, FORM_VALUE, false);
  else
    while (grammar_accept(g, TOKEN_COMMA) && g->at->kind != TOKEN_CLOSE_BRACE) dictionary_item(g);
  grammar_expect(g, TOKEN_CLOSE_BRACE);
}

// (text | '{' list_or_yield '='? conversion? (':' fstring_parts)? '}')*
static void fstring_parts(Grammar *g) {
  for (;;) {
    grammar_accept(g, TOKEN_FSTRING_TEXT);
    if (!grammar_accept(g, TOKEN_OPEN_FIELD)) return;
    grammar_list_or_yield(g);
    grammar_accept(g, TOKEN_ASSIGN);
    grammar_accept(g, TOKEN_CONVERSION);
    if (grammar_accept(g, TOKEN_FORMAT_COLON)) fstring_parts(g);
    grammar_expect(g, TOKEN_CLOSE_FIELD);
  }
}

static void strings(Grammar *g) {
  for (;;) {
    if (grammar_accept(g, TOKEN_STRING)) continue;
    if (!grammar_accept(g, TOKEN_OPEN_FSTRING)) return;
    fstring_parts(g);
    grammar_expect(g, TOKEN_CLOSE_FSTRING);
  }
}

static Form atom(Grammar *g) {
  switch (g->at->kind) {
  case TOKEN_NAME: g->at++; return FORM_NAME;
  case TOKEN_OPEN_PAREN: g->at++; return sequence(g, TOKEN_CLOSE_PAREN);
  case TOKEN_OPEN_BRACKET: g->at++; return sequence(g, TOKEN_CLOSE_BRACKET);
  case TOKEN_OPEN_BRACE:
    g->at++;
    set_or_dictionary(g);
    break;
  case TOKEN_STRING:
  case TOKEN_OPEN_FSTRING: strings(g); break;
  case TOKEN_INTEGER:
  case TOKEN_FLOAT:
  case TOKEN_NONE:
  case TOKEN_TRUE:
  case TOKEN_FALSE:
  case TOKEN_ELLIPSIS:
  case TOKEN_MAGIC: g->at++; break;
  default: grammar_fail(g);
  }
  return FORM_VALUE;
}

// What follows '(' in a call or a class header.
void grammar_arguments(Grammar *g) {
  bool after_keyword = false;
  bool after_unpacking = false;
  for (bool is_first = true; g->at->kind != TOKEN_CLOSE_PAREN; is_first = false) {
    if (at_name_before(g, TOKEN_ASSIGN)) {
      g->at += 2;
      grammar_expression(g);
      after_keyword = true;
    } else if (grammar_accept(g, TOKEN_DOUBLE_STAR)) {
      grammar_expression(g);
      after_keyword = after_unpacking = true;
    } else {
      bool is_starred = g->at->kind == TOKEN_STAR;
      if (is_starred ? after_unpacking : after_keyword) grammar_fail(g);
      item(g, false);
      if (is_first && !is_starred && at_comprehension(g)) {
        comprehension(g);
        break;
      }
    }
    if (!grammar_accept(g, TOKEN_COMMA)) break;
  }
  grammar_expect(g, TOKEN_CLOSE_PAREN);
}

// What follows '[' in a subscript: (item | expression? ':' expression? (':' expression?)?),+ ']'
static void indices(Grammar *g) {
  do {
    if (g->at->kind != TOKEN_COLON) item(g, true);
    for (int colons = 0; colons < 2 && grammar_accept(g, TOKEN_COLON); colons++)
      if (grammar_at_expression(g)) grammar_expression(g);
  } while (grammar_accept(g, TOKEN_COMMA) && g->at->kind != TOKEN_CLOSE_BRACKET);
  grammar_expect(g, TOKEN_CLOSE_BRACKET);
}

// atom ('.' NAME | '(' arguments | '[' indices)*
static Form primary(Grammar *g) {
  for (Form form = atom(g);; g->links++) {
    if (grammar_accept(g, TOKEN_DOT)) {
      grammar_expect(g, TOKEN_NAME);
      form = FORM_MEMBER;
    } else if (grammar_accept(g, TOKEN_OPEN_PAREN)) {
      grammar_arguments(g);
      form = FORM_VALUE;
    } else if (grammar_accept(g, TOKEN_OPEN_BRACKET)) {
      indices(g);
      form = FORM_MEMBER;
    } else {
      return form;
    }
  }
}

void grammar_target(Grammar *g) {
  grammar_accept(g, TOKEN_STAR);
  if (primary(g) > FORM_TARGETS) grammar_fail(g);
}

void grammar_target_list(Grammar *g) {
  do grammar_target(g);
  while (grammar_accept(g, TOKEN_COMMA) && grammar_at_expression(g));
}

static bool binary_operator(Grammar *g) {
  TokenKind kind = g->at->kind;
  if (kind < TOKEN_PLUS || kind > TOKEN_NOT) return false;
  if (kind == TOKEN_NOT && g->at[1].kind != TOKEN_IN) return false;
  g->at++;
  if (kind == TOKEN_NOT) g->at++->kind = TOKEN_NOT_IN;
  if (kind == TOKEN_IS && g->at->kind == TOKEN_NOT) g->at++->kind = TOKEN_IS_NOT;
  return true;
}

static bool is_sign(TokenKind kind) {
  return kind == TOKEN_MINUS || kind == TOKEN_PLUS || kind == TOKEN_TILDE;
}

// 'await'? primary, after any signs
static Form operand(Grammar *g) {
  const Token *first = g->at;
  for (; is_sign(g->at->kind); g->links++) g->at++;
  if (g->at == first && first->kind != TOKEN_AWAIT) return primary(g);
  Token *awaited = g->at;
  grammar_accept(g, TOKEN_AWAIT);
  primary(g);
  if (awaited->kind == TOKEN_AWAIT && g->at->kind == TOKEN_DOUBLE_STAR) grammar_group(g, awaited);
  return FORM_VALUE;
}

// Operands, with the operators up to `&` between them. tree-sitter ranks `^` above `&`.
static Form arithmetic(Grammar *g, bool follows_caret) {
  Token *first = g->at;
  Form form = operand(g);
  bool has_and = false;
  for (; g->at->kind >= TOKEN_PLUS && g->at->kind <= TOKEN_AMPERSAND; g->links++) {
    has_and |= g->at++->kind == TOKEN_AMPERSAND;
    operand(g);
    form = FORM_VALUE;
  }
  if (has_and && (follows_caret || g->at->kind == TOKEN_CARET)) grammar_group(g, first);
  return form;
}

// 'not'* arithmetic (operator 'not'* arithmetic)*, with `not` only where a condition begins
static Form operations(Grammar *g) {
  const Token *first = g->at;
  for (TokenKind before = TOKEN_AND;; g->links++) {
    for (; (before == TOKEN_AND || before == TOKEN_OR) && g->at->kind == TOKEN_NOT; g->links++)
      g->at++;
    bool is_alone = g->at == first;
    Form form = arithmetic(g, before == TOKEN_CARET);
    before = g->at->kind;
    if (!binary_operator(g)) return is_alone ? form : FORM_VALUE;
  }
}

void grammar_annotation(Grammar *g) {
  Token *first = g->at;
  grammar_accept(g, TOKEN_STAR);
  grammar_expression(g);
  grammar_note(g, first, NOTE_ANNOTATION);
}

// NAME (':' annotation)?
static void parameter_name(Grammar *g, TokenKind closer) {
  grammar_expect(g, TOKEN_NAME);
  if (closer != TOKEN_COLON && grammar_accept(g, TOKEN_COLON)) grammar_annotation(g);
}

// The parameters of a function, which end at ')', or those of a lambda, which end at ':'.
void grammar_parameters(Grammar *g, TokenKind closer) {
  bool after_star = false;
  bool after_default = false;
  for (bool is_first = true; g->at->kind != closer; is_first = false) {
    if (grammar_accept(g, TOKEN_DOUBLE_STAR)) {
      parameter_name(g, closer);
      grammar_accept(g, TOKEN_COMMA);
      break;
    }
    if (!after_star && grammar_accept(g, TOKEN_STAR)) {
      if (g->at->kind != TOKEN_COMMA || g->at[1].kind != TOKEN_NAME) parameter_name(g, closer);
      after_star = true;
    } else if (is_first || after_star || !grammar_accept(g, TOKEN_SLASH)) {
      parameter_name(g, closer);
      bool has_default = grammar_accept(g, TOKEN_ASSIGN);
      if (has_default) grammar_expression(g);
      if (after_default && !has_default && !after_star) grammar_fail(g);
      after_default |= has_default;
    }
    if (!grammar_accept(g, TOKEN_COMMA)) break;
  }
  grammar_expect(g, closer);
}

// 'lambda' parameters expression | operations ('if' operations 'else' expression)?
// A pattern of a `case` reads as an expression too, but has `as` in place of `if`.
static Form unmeasured_expression(Grammar *g) {
  if (grammar_accept(g, TOKEN_LAMBDA)) {
    grammar_parameters(g, TOKEN_COLON);
  } else {
    Form form = operations(g);
    if (g->in_pattern && grammar_accept(g, TOKEN_AS)) grammar_expect(g, TOKEN_NAME);
    if (g->in_pattern || !grammar_accept(g, TOKEN_IF)) return form;
    operations(g);
    grammar_expect(g, TOKEN_ELSE);
  }
  Token *tail = g->at;
  if (grammar_expression(g) == FORM_LOOSE && tail->kind == TOKEN_LAMBDA) grammar_group(g, tail);
  return FORM_LOOSE;
}

Form grammar_expression(Grammar *g) {
  uint32_t outer_links = g->links;
  uint32_t outer_tallest = g->tallest;
  g->links = g->tallest = 0;
  if (++g->depth > MAX_CHAIN) grammar_fail(g);
  Form form = unmeasured_expression(g);
  g->depth--;
  uint32_t height = g->tallest + g->links + 1;
  g->tallest = height > outer_tallest ? height : outer_tallest;
  g->links = outer_links;
  return form;
}

// (NAME ':=')? expression
Form grammar_named_expression(Grammar *g) {
  if (!at_name_before(g, TOKEN_WALRUS)) return grammar_expression(g);
  g->at->notes |= NOTE_BINDS;
  g->at += 2;
  Token *value = g->at;
  if (grammar_expression(g) == FORM_LOOSE) grammar_group(g, value);
  return FORM_VALUE;
}
