// Lowers statements, other than definitions and the cases of a `match`.

#include "syntax/lower.h"

static Node *lower_nothing(Lowering *l, Kid kid, NodeKind kind) {
  (void)l, (void)kid, (void)kind;
  return NULL;
}

static bool is_docstring(Lowering *l, Kid kid) {
  while (kid.construct == IS_parenthesized_expression) kid = kid_at(l, kids_of(l, kid), 0);
  if (kid.first != TOKEN_STRING) return false;
  if (kid.construct != IS_concatenated_string) return kid.construct == IS_string;
  Kids strings = kids_of(l, kid);
  for (uint32_t i = 0; i < strings.count; i++)
    if (kid_at(l, strings, i).first != TOKEN_STRING) return false;
  return true;
}

static Node *lower_expression_statement(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  if (kids.separators) return node_of_kids(l, kind, kid.span, kids, 0, 0);
  if (is_docstring(l, kid_at(l, kids, 0))) return NULL;
  l->depth--;
  Node *node = lower(l, kid_at(l, kids, 0));
  l->depth++;
  return node;
}

// target ':' type ('=' value)?
static Node *lower_annotated(Lowering *l, Kid kid, Kids kids) {
  Node *node = new_node(l, NODE_ANNOTATED, kid.span, 2);
  node->name = kid_name(l, kid_at(l, kids, 1));
  node->children[0] = lower(l, kid_at(l, kids, 2));
  node->children[1] = lower(l, kid_at(l, kids, 0));
  return node;
}

// target '=' (value | assignment). The kids of the whole chain lie side by side, in pairs.
static Node *lower_assignment(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  if (kid_at(l, kids, 1).before == TOKEN_COLON) return lower_annotated(l, kid, kids);
  while (kid_at(l, kids, kids.count - 1).construct == IS_assignment)
    kids.count += kids_of(l, kid_at(l, kids, kids.count - 1)).count;
  Node *node = new_node(l, kind, kid.span, 1 + kids.count / 2);
  for (uint32_t i = 1; i < node->count; i++) {
    node->children[i] = lower(l, kid_at(l, kids, 2 * i - 2));
    if (i > 1) stand_for(l, kid_at(l, kids, 2 * i - 3), node);
  }
  node->children[0] = lower(l, kid_at(l, kids, kids.count - 1));
  return node;
}

// The operator is the one token between the target and the value, less its `=`.
static Operator augmenting_operator(const Lowering *l, Kid target, Kid value) {
  const char *text = l->unit->source->text;
  Lexer lexer;
  lexer_start(&lexer, text, (Span){target.span.end, value.span.start});
  Span span = lexer_next(&lexer).span;
  char symbol[sizeof "**="] = {text[span.start]};
  if (span.end - span.start > 2) symbol[1] = symbol[0];
  lexer_start(&lexer, symbol, (Span){0, 1});
  return operator_of(lexer_next(&lexer).kind);
}

static Node *lower_augmented(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  Node *node = new_node(l, kind, kid.span, 2);
  node->op = (uint8_t)augmenting_operator(l, kid_at(l, kids, 0), kid_at(l, kids, 1));
  node->children[0] = lower(l, kid_at(l, kids, 1));
  node->children[1] = lower(l, kid_at(l, kids, 0));
  return node;
}

// 'type' name parameters? '=' type. The name gets an unknown value.
static Node *lower_type_alias(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  Lexer lexer;
  lexer_start(&lexer, l->unit->source->text, kid_at(l, kids, 0).span);
  Node *target = new_node(l, NODE_NAME, lexer_next(&lexer).span, 0);
  target->name = source_slice(l->unit->source, target->span);
  Node *node = new_node(l, kind, kid.span, 2);
  node->children[0] = lower_leaf(l, kid_at(l, kids, 1), NODE_UNKNOWN);
  node->children[1] = target;
  return node;
}

static Node *lower_delete(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  if (kid_at(l, kids, 0).construct == IS_expression_list) kids = kids_of(l, kid_at(l, kids, 0));
  return node_of_kids(l, kind, kid.span, kids, 0, 0);
}

// The outline has read the imports already.
static Node *lower_import(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  uint32_t from = kid.construct == IS_import_from_statement;
  Node *node = new_node(l, kind, kid.span, kids.count - from);
  for (uint32_t i = 0; i < node->count; i++) {
    Kid name = kid_at(l, kids, from + i);
    Node *imported = new_node(l, NODE_IMPORTED, name.span, 0);
    uint32_t index = INDEX_AT(&l->unit->imports, OutlinedImport, offset, name.span.start);
    imported->import = &l->unit->imports.items[index].import;
    node->children[i] = stand_for(l, name, imported);
  }
  return node;
}

// Kids in the order of the children, the last of which may be missing.
static Node *lower_loop(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  Node *node = new_node(l, kind, kid.span, kind == NODE_FOR ? 4 : 3);
  for (uint32_t i = 0; i < node->count; i++) node->children[i] = lower(l, kid_at(l, kids, i));
  return node;
}

static Node *branch(Lowering *l, Kids kids, Span span, uint32_t levels) {
  Node *node = new_node(l, NODE_IF, span, 3);
  node->children[0] = lower_below(l, kid_at(l, kids, 0), levels);
  node->children[1] = lower_below(l, kid_at(l, kids, 1), levels);
  return node;
}

// 'if' condition block elif_clause* else_clause?
static Node *lower_if(Lowering *l, Kid kid, NodeKind kind) {
  enum { BRANCH_LEVELS = 8 }; // room for what the last branch holds
  (void)kind;
  Kids kids = kids_of(l, kid);
  Node *first = branch(l, kids, kid.span, 0);
  Node *last = first;
  for (uint32_t i = 2; i < kids.count; i++) {
    Kid clause = kid_at(l, kids, i);
    Span rest = {clause.span.start, kid.span.end};
    if (clause.construct == IS_else_clause) {
      last->children[2] = lower_below(l, clause, i - 2);
    } else if (is_too_deep(l, rest, i + BRANCH_LEVELS)) {
      last->children[2] = new_node(l, NODE_UNKNOWN, rest, 0);
      break;
    } else {
      Node *next = stand_for(l, clause, branch(l, kids_of(l, clause), rest, i - 1));
      last->children[2] = next;
      last = next;
    }
  }
  return first;
}

// 'try' block except_clause* else_clause? finally_clause?
static Node *lower_try(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  Node *node = new_node(l, kind, kid.span, 2 + kids.count);
  node->count = 3;
  node->children[0] = lower(l, kid_at(l, kids, 0));
  for (uint32_t i = 1; i < kids.count; i++) {
    Kid clause = kid_at(l, kids, i);
    uint32_t place = clause.construct == IS_else_clause ? 1 : 2;
    if (clause.construct == IS_except_clause) place = node->count++;
    node->children[place] = lower(l, clause);
  }
  return node;
}

// Lowers `value ('as' target)?` into the node's first two children.
static void lower_aliased(Lowering *l, Kid kid, Node *node) {
  Kid inner = kid;
  while (inner.construct == IS_parenthesized_expression) inner = kid_at(l, kids_of(l, inner), 0);
  if (inner.construct != IS_as_pattern) {
    node->children[0] = lower(l, kid);
    return;
  }
  Kids kids = kids_of(l, inner);
  node->children[0] = lower(l, kid_at(l, kids, 0));
  node->children[1] = lower(l, kid_at(l, kids, 1));
}

// 'except' '*'? (type ('as' name)? | type (',' type)*)? block
static Node *lower_handler(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  Kid block = kid_at(l, kids, kids.count - 1);
  kids.count--;
  Node *node = new_node(l, kind, kid.span, 3);
  if (kids.count == 1) {
    lower_aliased(l, kid_at(l, kids, 0), node);
  } else if (kid_at(l, kids, 1).before == TOKEN_AS) {
    for (uint32_t i = 0; i < 2; i++) node->children[i] = lower(l, kid_at(l, kids, i));
  } else if (kids.count) {
    node->children[0] = implied_tuple(l, kids, 0);
  }
  node->children[2] = lower(l, block);
  return node;
}

static Node *lower_with_item(Lowering *l, Kid kid, NodeKind kind) {
  Node *node = new_node(l, kind, kid.span, 2);
  lower_aliased(l, kid_at(l, kids_of(l, kid), 0), node);
  return node;
}

// 'with' with_clause block
static Node *lower_with(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  Node *node = node_of_kids(l, kind, kid.span, kids_of(l, kid_at(l, kids, 0)), 0, 1);
  node->children[0] = lower(l, kid_at(l, kids, 1));
  return node;
}

// 'match' subject (',' subject)* ','? ':' block
static Node *lower_match(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  Kid block = kid_at(l, kids, kids.count - 1);
  kids.count--;
  const Node *subject =
      kids.separators > 2 ? implied_tuple(l, kids, 0) : lower(l, kid_at(l, kids, 0));
  Node *node = node_of_kids(l, kind, kid.span, kids_of(l, block), 0, 1);
  node->children[0] = subject;
  return node;
}

const Recipe statement_recipes[CONSTRUCT_COUNT] = {
    [IS_block] = {lower_children, NODE_BLOCK},
    [IS_pass_statement] = {lower_nothing},
    [IS_expression_statement] = {lower_expression_statement, NODE_TUPLE},
    [IS_assignment] = {lower_assignment, NODE_ASSIGN},
    [IS_augmented_assignment] = {lower_augmented, NODE_AUGMENTED},
    [IS_type_alias_statement] = {lower_type_alias, NODE_ASSIGN},
    [IS_delete_statement] = {lower_delete, NODE_DELETE},
    [IS_return_statement] = {lower_first_child, NODE_RETURN},
    [IS_raise_statement] = {lower_first_child, NODE_RAISE},
    [IS_assert_statement] = {lower_first_child, NODE_ASSERT},
    [IS_break_statement] = {lower_leaf, NODE_BREAK},
    [IS_continue_statement] = {lower_leaf, NODE_CONTINUE},
    [IS_global_statement] = {lower_children, NODE_GLOBAL},
    [IS_nonlocal_statement] = {lower_children, NODE_NONLOCAL},
    [IS_import_statement] = {lower_import, NODE_IMPORT},
    [IS_import_from_statement] = {lower_import, NODE_IMPORT},
    [IS_future_import_statement] = {lower_import, NODE_IMPORT},
    [IS_if_statement] = {lower_if, NODE_IF},
    [IS_else_clause] = {lower_inside},
    [IS_while_statement] = {lower_loop, NODE_WHILE},
    [IS_for_statement] = {lower_loop, NODE_FOR},
    [IS_try_statement] = {lower_try, NODE_TRY},
    [IS_except_clause] = {lower_handler, NODE_HANDLER},
    [IS_finally_clause] = {lower_inside},
    [IS_with_statement] = {lower_with, NODE_WITH},
    [IS_with_item] = {lower_with_item, NODE_WITH_ITEM},
    [IS_match_statement] = {lower_match, NODE_MATCH},
    [IS_case_clause] = {lower_case, NODE_CASE},
};
