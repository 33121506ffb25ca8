// Lowers expressions, and the targets that look like them.

#include "syntax/literal.h"
#include "syntax/lower.h"

static const uint8_t operators[TOKEN_KIND_COUNT] = {
    [TOKEN_PLUS] = OP_ADD,
    [TOKEN_MINUS] = OP_SUBTRACT,
    [TOKEN_STAR] = OP_MULTIPLY,
    [TOKEN_SLASH] = OP_DIVIDE,
    [TOKEN_DOUBLE_SLASH] = OP_FLOOR_DIVIDE,
    [TOKEN_PERCENT] = OP_MODULO,
    [TOKEN_DOUBLE_STAR] = OP_POWER,
    [TOKEN_AT] = OP_MATMUL,
    [TOKEN_SHIFT_LEFT] = OP_SHIFT_LEFT,
    [TOKEN_SHIFT_RIGHT] = OP_SHIFT_RIGHT,
    [TOKEN_AMPERSAND] = OP_BIT_AND,
    [TOKEN_BAR] = OP_BIT_OR,
    [TOKEN_CARET] = OP_BIT_XOR,
    [TOKEN_TILDE] = OP_INVERT,
    [TOKEN_EQUAL] = OP_EQUAL,
    [TOKEN_NOT_EQUAL] = OP_NOT_EQUAL,
    [TOKEN_LESS] = OP_LESS,
    [TOKEN_LESS_EQUAL] = OP_LESS_EQUAL,
    [TOKEN_GREATER] = OP_GREATER,
    [TOKEN_GREATER_EQUAL] = OP_GREATER_EQUAL,
    [TOKEN_IS] = OP_IS,
    [TOKEN_IS_NOT] = OP_IS_NOT,
    [TOKEN_IN] = OP_IN,
    [TOKEN_NOT_IN] = OP_NOT_IN,
};

Operator operator_of(TokenKind kind) { return operators[kind]; }

static Node *lower_identifier(Lowering *l, Kid kid, NodeKind kind) {
  if (kid.first == TOKEN_ERROR) l->losses++;
  if (kid.first != TOKEN_NAME) return new_node(l, NODE_UNKNOWN, kid.span, 0);
  Node *node = new_node(l, kind, kid.span, 0);
  node->name = kid_name(l, kid);
  return node;
}

static Node *lower_number(Lowering *l, Kid kid, NodeKind kind) {
  Node *node = new_node(l, kind, kid.span, 0);
  decode_number(l->unit->source->text, node);
  return node;
}

// object '.' name, or name '=' value
static Node *lower_named(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  uint32_t name_index = kind == NODE_ATTRIBUTE;
  Node *node = new_node(l, kind, kid.span, 1);
  node->name = kid_name(l, kid_at(l, kids, name_index));
  node->children[0] = lower(l, kid_at(l, kids, !name_index));
  return node;
}

// object '[' index (',' index)* ','? ']'
static Node *lower_subscript(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  Node *node = new_node(l, kind, kid.span, 2);
  node->children[0] = lower(l, kid_at(l, kids, 0));
  bool is_tuple = kids.separators > 2 || kid_at(l, kids, 1).first == TOKEN_STAR;
  node->children[1] = is_tuple ? implied_tuple(l, kids, 1) : lower(l, kid_at(l, kids, 1));
  return node;
}

// low? ':' high? (':' step?)?
static Node *lower_slice(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  Node *node = new_node(l, kind, kid.span, 3);
  for (uint32_t i = 0; i < kids.count; i++) {
    Kid bound = kid_at(l, kids, i);
    node->children[bound.separators] = lower(l, bound);
  }
  return node;
}

// callee (argument_list | generator_expression)
static Node *lower_call(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  Kid arguments = kid_at(l, kids, 1);
  if (arguments.construct != IS_argument_list) return node_of_kids(l, kind, kid.span, kids, 0, 0);
  const Node *callee = lower(l, kid_at(l, kids, 0));
  Node *node = node_of_kids(l, kind, kid.span, kids_of(l, arguments), 0, 1);
  node->children[0] = callee;
  return node;
}

// As a target, `(a)` is read as a tuple too.
static Node *lower_tuple(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  if (kids.count == 1 && kids.separators == 2) return lower(l, kid_at(l, kids, 0));
  return node_of_kids(l, kind, kid.span, kids, 0, 0);
}

static Node *lower_comprehension(Lowering *l, Kid kid, NodeKind kind) {
  Node *node = lower_children(l, kid, kind);
  node->op = OP_MAKE_GENERATOR;
  if (kid.construct == IS_list_comprehension) node->op = OP_MAKE_LIST;
  if (kid.construct == IS_set_comprehension) node->op = OP_MAKE_SET;
  if (kid.construct == IS_dictionary_comprehension) node->op = OP_MAKE_DICT;
  return node;
}

// 'for' target 'in' iterable. The grammar also takes Python 2's list of iterables, which is how it
// may read the comma in `f(x for x in y, )`.
static Node *lower_for_clause(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  kids.count = 2;
  return node_of_kids(l, kind, kid.span, kids, 0, 0);
}

static Node *lower_unary(Lowering *l, Kid kid, NodeKind kind) {
  Kid operand = kid_at(l, kids_of(l, kid), 0);
  // The digest writes some stars as `not`.
  Node *node = new_node(l, operand.before == TOKEN_STAR ? NODE_STARRED : kind, kid.span, 1);
  if (kind == NODE_UNARY) node->op = operators[operand.before];
  node->children[0] = lower(l, operand);
  return node;
}

static Node *lower_binary(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  TokenKind symbol = kid_at(l, kids, 1).before;
  Node *node = node_of_kids(l, symbol == TOKEN_OR ? NODE_OR : kind, kid.span, kids, 0, 0);
  node->op = operators[symbol];
  return node;
}

static Node *pair_of(Lowering *l, NodeKind kind, Span span, const Node *left, const Node *right) {
  Node *node = new_node(l, kind, span, 2);
  node->children[0] = left;
  node->children[1] = right;
  return node;
}

// operand (operator operand)+
static Node *lower_comparison(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  uint32_t levels = kids.count - 2;
  if (levels && is_too_deep(l, kid.span, levels + 1)) return lower_leaf(l, kid, NODE_UNKNOWN);
  const Node *left = lower_below(l, kid_at(l, kids, 0), levels);
  Node *chain = NULL;
  for (uint32_t i = 1; i < kids.count; i++) {
    Kid operand = kid_at(l, kids, i);
    uint32_t sharings = l->sharings;
    const Node *right = lower_below(l, operand, levels);
    Span span = {kid_at(l, kids, i - 1).span.start, operand.span.end};
    Node *comparison = pair_of(l, kind, span, left, right);
    comparison->op = operators[operand.before];
    span.start = kid.span.start;
    chain = chain ? pair_of(l, NODE_AND, span, chain, comparison) : comparison;
    // Sharing what itself shares would double a walk's work at each level.
    left = l->sharings == sharings ? right : lower_leaf(l, operand, NODE_UNKNOWN);
  }
  l->sharings += levels;
  return chain;
}

// then 'if' condition 'else' otherwise
static Node *lower_conditional(Lowering *l, Kid kid, NodeKind kind) {
  Node *node = lower_children(l, kid, kind);
  const Node *then = node->children[0];
  node->children[0] = node->children[1];
  node->children[1] = then;
  return node;
}

// 'yield' 'from'? value?
static Node *lower_yield(Lowering *l, Kid kid, NodeKind kind) {
  if (l->function) l->function->is_generator = true;
  Kid value = kid_at(l, kids_of(l, kid), 0);
  Node *node = new_node(l, kind, kid.span, 1);
  Node *holder = node;
  if (value.before == TOKEN_FROM) {
    holder = new_node(l, NODE_STARRED, value.span, 1);
    node->children[0] = holder;
  }
  holder->children[0] = lower_below(l, value, holder != node);
  return node;
}

const Recipe expression_recipes[CONSTRUCT_COUNT] = {
    [IS_identifier] = {lower_identifier, NODE_NAME},
    [IS_none] = {lower_leaf, NODE_NONE},
    [IS_true] = {lower_leaf, NODE_TRUE},
    [IS_false] = {lower_leaf, NODE_FALSE},
    [IS_ellipsis] = {lower_leaf, NODE_ELLIPSIS},
    [IS_integer] = {lower_number, NODE_INTEGER},
    [IS_float] = {lower_number, NODE_FLOAT},
    [IS_string] = {lower_string, NODE_STRING},
    [IS_concatenated_string] = {lower_string, NODE_STRING},
    [IS_attribute] = {lower_named, NODE_ATTRIBUTE},
    [IS_subscript] = {lower_subscript, NODE_SUBSCRIPT},
    [IS_slice] = {lower_slice, NODE_SLICE},
    [IS_call] = {lower_call, NODE_CALL},
    [IS_keyword_argument] = {lower_named, NODE_KEYWORD},
    [IS_list_splat] = {lower_first_child, NODE_STARRED},
    [IS_list_splat_pattern] = {lower_first_child, NODE_STARRED},
    [IS_dictionary_splat] = {lower_first_child, NODE_DOUBLE_STARRED},
    [IS_parenthesized_expression] = {lower_inside},
    [IS_as_pattern_target] = {lower_inside},
    [IS_tuple] = {lower_tuple, NODE_TUPLE},
    [IS_tuple_pattern] = {lower_tuple, NODE_TUPLE},
    [IS_expression_list] = {lower_children, NODE_TUPLE},
    [IS_pattern_list] = {lower_children, NODE_TUPLE},
    [IS_list] = {lower_children, NODE_LIST},
    [IS_list_pattern] = {lower_children, NODE_LIST},
    [IS_set] = {lower_children, NODE_SET},
    [IS_dictionary] = {lower_children, NODE_DICT},
    [IS_pair] = {lower_children, NODE_PAIR},
    [IS_list_comprehension] = {lower_comprehension, NODE_COMPREHENSION},
    [IS_set_comprehension] = {lower_comprehension, NODE_COMPREHENSION},
    [IS_dictionary_comprehension] = {lower_comprehension, NODE_COMPREHENSION},
    [IS_generator_expression] = {lower_comprehension, NODE_COMPREHENSION},
    [IS_for_in_clause] = {lower_for_clause, NODE_FOR_CLAUSE},
    [IS_if_clause] = {lower_first_child, NODE_IF_CLAUSE},
    [IS_unary_operator] = {lower_unary, NODE_UNARY},
    [IS_not_operator] = {lower_unary, NODE_NOT},
    [IS_binary_operator] = {lower_binary, NODE_BINARY},
    [IS_boolean_operator] = {lower_binary, NODE_AND},
    [IS_comparison_operator] = {lower_comparison, NODE_COMPARE},
    [IS_conditional_expression] = {lower_conditional, NODE_CONDITIONAL},
    [IS_named_expression] = {lower_children, NODE_WALRUS},
    [IS_await] = {lower_first_child, NODE_AWAIT},
    [IS_yield] = {lower_yield, NODE_YIELD},
};
