// Lowers a case of a `match`. Of its pattern, only the compared values and the bound names remain.

#include "syntax/lower.h"

// In the order in which one alternative overrules another.
typedef enum { COMPARES, IS_STRUCTURAL, TAKES_ALL } PatternKind;

static Node *lower_dotted_name(Lowering *l, Kid kid, Kids names) {
  if (is_too_deep(l, kid.span, names.count + 1)) return lower_leaf(l, kid, NODE_UNKNOWN);
  Node *node = lower(l, kid_at(l, names, 0));
  for (uint32_t i = 1; i < names.count; i++) {
    Kid name = kid_at(l, names, i);
    Node *attribute = new_node(l, NODE_ATTRIBUTE, (Span){kid.span.start, name.span.end}, 1);
    attribute->name = kid_name(l, name);
    attribute->children[0] = node;
    node = attribute;
  }
  return node;
}

static Node *lower_literal(Lowering *l, Kid kid) {
  Node *literal = lower_below(l, kid, 2);
  if (kid.before != TOKEN_MINUS) return literal;
  Node *negated = new_node(l, NODE_UNARY, kid.span, 1);
  negated->op = OP_SUBTRACT;
  negated->children[0] = literal;
  return negated;
}

static PatternKind gather_literals(Lowering *l, Kid pattern, Nodes *literals);

static PatternKind gather_alternatives(Lowering *l, Kid pattern, Kids kids, Nodes *literals) {
  // The wildcard is punctuation to the grammar, and can only come last.
  uint32_t end = twig_at(&l->parser->tree, pattern.twig)->end;
  const Origin *last = &l->parser->digest.origins[end - 1];
  bool has_wildcard =
      last->kind == TOKEN_NAME && kid_at(l, kids, kids.count - 1).span.end != last->span.end;
  PatternKind kind = has_wildcard ? TAKES_ALL : COMPARES;
  for (uint32_t i = 0; i < kids.count; i++) {
    PatternKind alternative = gather_literals(l, kid_at(l, kids, i), literals);
    if (alternative > kind) kind = alternative;
  }
  return kind;
}

static PatternKind gather_literals(Lowering *l, Kid pattern, Nodes *literals) {
  Kids kids = kids_of(l, pattern);
  const Node *literal = NULL;
  switch (pattern.construct) {
  case IS_case_pattern:
  case IS_union_pattern: return gather_alternatives(l, pattern, kids, literals);
  case IS_tuple_pattern:
    if (kids.count != 1 || kids.separators != 2) return IS_STRUCTURAL;
    return gather_literals(l, kid_at(l, kids, 0), literals);
  case IS_as_pattern: return gather_literals(l, kid_at(l, kids, 0), literals);
  case IS_dotted_name:
    if (kids.count == 1) return TAKES_ALL;
    literal = lower_dotted_name(l, pattern, kids);
    break;
  case IS_string:
  case IS_concatenated_string:
  case IS_integer:
  case IS_float:
  case IS_true:
  case IS_false:
  case IS_none: literal = lower_literal(l, pattern); break;
  default: return IS_STRUCTURAL;
  }
  array_push(NULL, literals, literal);
  return COMPARES;
}

static void gather_captures(Lowering *l, Kid pattern, Nodes *captures) {
  if (pattern.construct == IS_identifier) {
    const Node *name = lower(l, pattern);
    array_push(NULL, captures, name);
    return;
  }
  if (pattern.construct == IS_string) return;
  Kids kids = kids_of(l, pattern);
  if (pattern.construct == IS_dotted_name && kids.count > 1) return;
  bool is_labelled =
      pattern.construct == IS_class_pattern || pattern.construct == IS_keyword_pattern;
  for (uint32_t i = is_labelled; i < kids.count; i++)
    gather_captures(l, kid_at(l, kids, i), captures);
}

static Node *take_tuple(Lowering *l, Span span, Nodes *items) {
  Node *tuple = new_node(l, NODE_TUPLE, span, items->count);
  for (uint32_t i = 0; i < items->count; i++) tuple->children[i] = items->items[i];
  items->count = 0;
  return tuple;
}

// 'case' pattern (',' pattern)* ','? if_clause? ':' block
Node *lower_case(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  Node *node = new_node(l, kind, kid.span, 4);
  node->children[3] = lower(l, kid_at(l, kids, kids.count - 1));
  kids.count--;
  Kid guard = kid_at(l, kids, kids.count - 1);
  if (guard.construct == IS_if_clause) {
    node->children[2] = stand_for(l, guard, lower_inside(l, guard, kind));
    kids.count--;
  }
  Kid first = kid_at(l, kids, 0);
  Span span = {first.span.start, kid_at(l, kids, kids.count - 1).span.end};
  Nodes nodes = {0};
  bool is_readable = kids.separators == 2 && kid.first != TOKEN_ERROR;
  PatternKind pattern = is_readable ? gather_literals(l, first, &nodes) : IS_STRUCTURAL;
  if (pattern != COMPARES) nodes.count = 0;
  if (pattern != IS_STRUCTURAL) node->children[0] = take_tuple(l, span, &nodes);
  for (uint32_t i = 0; i < kids.count; i++) gather_captures(l, kid_at(l, kids, i), &nodes);
  node->children[1] = take_tuple(l, span, &nodes);
  array_free(&nodes);
  return node;
}
