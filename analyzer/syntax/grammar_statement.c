// Python's statements, as far as one logical line goes. How lines fit together is the outline's
// concern.

#include "syntax/grammar.h"

static bool ends_operand(TokenKind kind) {
  return kind == TOKEN_NAME || kind == TOKEN_STRING || token_closes(kind);
}

// Notes the names that the targets from `first` on begin with: a, b and c in `a, (b.x, c[i])`.
static void note_targets(Grammar *g, Token *first) {
  if (g->error) return;
  uint32_t trailer_depth = 0;
  for (Token *token = first; token < g->at; token++) {
    TokenKind before = token > first ? token[-1].kind : TOKEN_END;
    if (token_opens(token->kind) && (trailer_depth || ends_operand(before))) trailer_depth++;
    if (token_closes(token->kind) && trailer_depth) trailer_depth--;
    if (token->kind == TOKEN_NAME && !trailer_depth && before != TOKEN_DOT)
      token->notes |= NOTE_BINDS;
  }
}

static void bound_name(Grammar *g) {
  if (g->at->kind == TOKEN_NAME) g->at->notes |= NOTE_BINDS;
  grammar_expect(g, TOKEN_NAME);
}

static void names(Grammar *g, TokenKind separator) {
  do grammar_expect(g, TOKEN_NAME);
  while (grammar_accept(g, separator));
}

// 'import' (dotted_name ('as' NAME)?),+
static void plain_import(Grammar *g) {
  do {
    names(g, TOKEN_DOT);
    if (grammar_accept(g, TOKEN_AS)) grammar_expect(g, TOKEN_NAME);
  } while (grammar_accept(g, TOKEN_COMMA));
}

// 'from' '.'* dotted_name? 'import' ('*' | members | '(' members ','? ')')
static void from_import(Grammar *g) {
  bool is_relative = false;
  while (grammar_accept(g, TOKEN_DOT) || grammar_accept(g, TOKEN_ELLIPSIS)) is_relative = true;
  if (!is_relative || g->at->kind == TOKEN_NAME) names(g, TOKEN_DOT);
  grammar_expect(g, TOKEN_IMPORT);
  if (grammar_accept(g, TOKEN_STAR)) return;
  bool is_enclosed = grammar_accept(g, TOKEN_OPEN_PAREN);
  do {
    grammar_expect(g, TOKEN_NAME);
    if (grammar_accept(g, TOKEN_AS)) grammar_expect(g, TOKEN_NAME);
  } while (grammar_accept(g, TOKEN_COMMA) && !(is_enclosed && g->at->kind == TOKEN_CLOSE_PAREN));
  if (is_enclosed) grammar_expect(g, TOKEN_CLOSE_PAREN);
}

// ('[' (('*' | '**')? NAME (':' expression)? ('=' annotation)?),+ ']')?
static void type_parameters(Grammar *g) {
  if (!grammar_accept(g, TOKEN_OPEN_BRACKET)) return;
  Token *first = g->at;
  do {
    if (!grammar_accept(g, TOKEN_STAR)) grammar_accept(g, TOKEN_DOUBLE_STAR);
    grammar_expect(g, TOKEN_NAME);
    if (grammar_accept(g, TOKEN_COLON)) grammar_expression(g);
    Token *equals = g->at;
    if (grammar_accept(g, TOKEN_ASSIGN)) grammar_annotation(g);
    grammar_note(g, equals, NOTE_HIDDEN);
  } while (grammar_accept(g, TOKEN_COMMA) && g->at->kind != TOKEN_CLOSE_BRACKET);
  grammar_note(g, first, NOTE_ANNOTATION);
  grammar_expect(g, TOKEN_CLOSE_BRACKET);
}

// 'type' NAME type_parameters '=' annotation
static void type_alias(Grammar *g) {
  g->at++->kind = TOKEN_TYPE;
  bound_name(g);
  type_parameters(g);
  grammar_expect(g, TOKEN_ASSIGN);
  grammar_annotation(g);
}

// target ':' annotation ('=' value)? | target '+=' value | (targets '=')* value
static void assignment_or_expression(Grammar *g) {
  Token *first = g->at;
  if (first->kind == TOKEN_NAME) {
    if (first[1].kind == TOKEN_NAME && token_is_word(g->text, first, "type")) {
      type_alias(g);
      return;
    }
    if (first[1].kind == TOKEN_DOT || first[1].kind == TOKEN_OPEN_BRACKET)
      first->notes |= NOTE_BINDS;
    if (first[1].kind == TOKEN_WALRUS) grammar_fail(g);
  }
  Form form = grammar_list_or_yield(g);
  if (form <= FORM_MEMBER && (g->at->kind == TOKEN_COLON || g->at->kind == TOKEN_AUGMENTED)) {
    note_targets(g, first);
    if (grammar_accept(g, TOKEN_COLON)) {
      grammar_annotation(g);
      if (g->at->kind != TOKEN_ASSIGN) return;
    }
    g->at++;
    grammar_list_or_yield(g);
    return;
  }
  for (; form <= FORM_TARGETS && g->at->kind == TOKEN_ASSIGN; g->links++) {
    note_targets(g, first);
    first = ++g->at;
    form = grammar_list_or_yield(g);
  }
}

// expression (separator expression)?
static void one_or_two(Grammar *g, TokenKind separator) {
  grammar_expression(g);
  if (grammar_accept(g, separator)) grammar_expression(g);
}

static void simple_statement(Grammar *g, LineSyntax *line) {
  Token *first = g->at++;
  line->has_import |= first->kind == TOKEN_IMPORT || first->kind == TOKEN_FROM;
  switch (first->kind) {
  case TOKEN_PASS:
  case TOKEN_BREAK:
  case TOKEN_CONTINUE: break;
  case TOKEN_IMPORT: plain_import(g); break;
  case TOKEN_FROM: from_import(g); break;
  case TOKEN_GLOBAL:
  case TOKEN_NONLOCAL: names(g, TOKEN_COMMA); break;
  case TOKEN_ASSERT: one_or_two(g, TOKEN_COMMA); break;
  case TOKEN_RETURN:
    if (grammar_at_expression(g)) grammar_expression_list(g);
    break;
  case TOKEN_RAISE:
    if (grammar_at_expression(g)) one_or_two(g, TOKEN_FROM);
    break;
  case TOKEN_DEL:
    grammar_target_list(g);
    note_targets(g, first + 1);
    break;
  default: g->at = first; assignment_or_expression(g);
  }
}

// The expression before an `as`, which tree-sitter would attach to its last operand.
static void expression_before_as(Grammar *g) {
  Token *first = g->at;
  if (grammar_expression(g) >= FORM_VALUE && g->at->kind == TOKEN_AS) {
    uint32_t depth = 0;
    bool is_loose = false;
    for (const Token *token = first; token < g->at; token++) {
      depth += token_opens(token->kind) - token_closes(token->kind);
      is_loose |= !depth && token->kind >= TOKEN_AND;
    }
    if (is_loose) grammar_group(g, first);
  }
}

static void hide_last_comma(Grammar *g) {
  if (!g->error && g->at[-1].kind == TOKEN_COMMA) g->at[-1].notes |= NOTE_HIDDEN;
}

// Whether the parentheses at `open` can only hold the items of a `with`. Without `as` or a last
// comma, the items read as an expression just as well.
static bool encloses_items(const Token *open) {
  if (open->kind != TOKEN_OPEN_PAREN) return false;
  bool is_tuple = false;
  const Token *token = open + 1;
  for (uint32_t depth = 1; depth && token->kind != TOKEN_END; token++) {
    if (token->kind == TOKEN_AS) return true;
    bool starts_item = depth == 1 && (token == open + 1 || token[-1].kind == TOKEN_COMMA);
    is_tuple |= starts_item && (token->kind == TOKEN_STAR || token->kind == TOKEN_YIELD ||
                                token[1].kind == TOKEN_WALRUS);
    depth += token_opens(token->kind) - token_closes(token->kind);
  }
  return !is_tuple && token->kind == TOKEN_COLON && token[-2].kind == TOKEN_COMMA;
}

// (expression ('as' target)?),+ with or without parentheses
static void with_items(Grammar *g) {
  bool is_enclosed = encloses_items(g->at) && grammar_accept(g, TOKEN_OPEN_PAREN);
  do {
    expression_before_as(g);
    if (!grammar_accept(g, TOKEN_AS)) continue;
    Token *target = g->at;
    grammar_target(g);
    note_targets(g, target);
  } while (grammar_accept(g, TOKEN_COMMA) && !(is_enclosed && g->at->kind == TOKEN_CLOSE_PAREN));
  if (!is_enclosed) return;
  hide_last_comma(g);
  grammar_expect(g, TOKEN_CLOSE_PAREN);
}

// ('*'? expression ('as' NAME | (',' expression)*))?
static void except_clause(Grammar *g) {
  if (g->at->kind == TOKEN_COLON) return;
  grammar_accept(g, TOKEN_STAR);
  expression_before_as(g);
  if (grammar_accept(g, TOKEN_AS)) {
    bound_name(g);
    return;
  }
  while (grammar_accept(g, TOKEN_COMMA) && g->at->kind != TOKEN_COLON) grammar_expression(g);
  hide_last_comma(g);
}

// patterns ('if' named_expression)?
static void case_clause(Grammar *g) {
  Token *first = g->at;
  g->in_pattern = true;
  grammar_expression_list(g);
  g->in_pattern = false;
  for (Token *token = first; !g->error && token < g->at; token++) {
    TokenKind after = token[1].kind;
    if (token->kind == TOKEN_NAME && token[-1].kind != TOKEN_DOT && after != TOKEN_DOT &&
        after != TOKEN_OPEN_PAREN && after != TOKEN_ASSIGN && !token_is_word(g->text, token, "_"))
      token->notes |= NOTE_BINDS;
  }
  if (grammar_accept(g, TOKEN_IF)) grammar_named_expression(g);
}

static void for_header(Grammar *g) {
  Token *targets = g->at;
  grammar_target_list(g);
  note_targets(g, targets);
  grammar_expect(g, TOKEN_IN);
  grammar_expression_list(g);
}

// NAME type_parameters '(' parameters ('->' annotation)?
static void function_header(Grammar *g) {
  bound_name(g);
  type_parameters(g);
  grammar_expect(g, TOKEN_OPEN_PAREN);
  grammar_parameters(g, TOKEN_CLOSE_PAREN);
  if (grammar_accept(g, TOKEN_ARROW)) grammar_annotation(g);
}

// NAME type_parameters ('(' arguments)?
static void class_header(Grammar *g) {
  bound_name(g);
  type_parameters(g);
  if (grammar_accept(g, TOKEN_OPEN_PAREN)) grammar_arguments(g);
}

static void condition(Grammar *g) { grammar_named_expression(g); }
static void subject(Grammar *g) { grammar_expression_list(g); }
static void nothing(Grammar *g) { (void)g; }

// What stands between each keyword and its colon.
static void (*const headers[TOKEN_KIND_COUNT])(Grammar *) = {
    [TOKEN_IF] = condition,       [TOKEN_ELIF] = condition,   [TOKEN_WHILE] = condition,
    [TOKEN_ELSE] = nothing,       [TOKEN_TRY] = nothing,      [TOKEN_FINALLY] = nothing,
    [TOKEN_FOR] = for_header,     [TOKEN_WITH] = with_items,  [TOKEN_EXCEPT] = except_clause,
    [TOKEN_MATCH] = subject,      [TOKEN_CASE] = case_clause, [TOKEN_DEF] = function_header,
    [TOKEN_CLASS] = class_header,
};

// No simple statement ends in a colon.
static bool is_match_header(const char *text, const Token *token) {
  if (!token_is_word(text, token, "match")) return false;
  while (token[1].kind != TOKEN_END) token++;
  return token->kind == TOKEN_COLON;
}

static TokenKind opening_keyword(Grammar *g, bool is_case) {
  Token *first = g->at;
  if (is_case && token_is_word(g->text, first, "case")) first->kind = TOKEN_CASE;
  if (is_match_header(g->text, first)) first->kind = TOKEN_MATCH;
  if (is_case && first->kind != TOKEN_CASE) grammar_fail(g);
  if (grammar_accept(g, TOKEN_ASYNC)) {
    TokenKind kind = g->at->kind;
    if (kind != TOKEN_DEF && kind != TOKEN_FOR && kind != TOKEN_WITH) grammar_fail(g);
  }
  return headers[g->at->kind] || g->at->kind == TOKEN_AT ? g->at++->kind : TOKEN_END;
}

LineSyntax check_line(const char *text, Token *tokens, bool is_case) {
  Grammar g = {.text = text, .at = tokens};
  LineSyntax line = {.keyword = opening_keyword(&g, is_case)};
  if (line.keyword == TOKEN_AT) {
    grammar_named_expression(&g);
  } else if (line.keyword != TOKEN_END) {
    headers[line.keyword](&g);
    grammar_expect(&g, TOKEN_COLON);
  }
  line.height = g.tallest + g.links;
  if (!g.error) line.simple_start = (uint32_t)(g.at - tokens);
  while (g.at->kind != TOKEN_END && line.keyword != TOKEN_AT && line.keyword != TOKEN_MATCH) {
    g.links = 0;
    simple_statement(&g, &line);
    if (g.tallest + g.links > line.height) line.height = g.tallest + g.links;
    if (!grammar_accept(&g, TOKEN_SEMICOLON)) break;
  }
  if (g.at->kind != TOKEN_END) grammar_fail(&g);
  line.error = g.error;
  return line;
}
