// Lowers functions, lambdas and classes.

#include "syntax/lower.h"

// name, '*' name or '**' name, and then (':' type)? ('=' default)?
static Parameter lower_parameter(Lowering *l, Kid kid, ParameterKind kind) {
  Parameter parameter = {.kind = kind};
  bool has_default =
      kid.construct == IS_default_parameter || kid.construct == IS_typed_default_parameter;
  bool has_type =
      kid.construct == IS_typed_parameter || kid.construct == IS_typed_default_parameter;
  Kid name = kid;
  if (has_default || has_type) {
    Kids kids = kids_of(l, kid);
    name = kid_at(l, kids, 0);
    if (has_type) parameter.annotation = kid_at(l, kids, 1).span;
    if (has_default) parameter.default_value = lower(l, kid_at(l, kids, kids.count - 1));
  }
  if (name.construct != IS_identifier) {
    parameter.kind = name.first == TOKEN_STAR ? PARAMETER_REST : PARAMETER_KEYWORDS;
    name = kid_at(l, kids_of(l, name), 0);
  }
  parameter.name = kid_name(l, name);
  parameter.span = name.span;
  return parameter;
}

static void lower_parameters(Lowering *l, Kid list, FunctionSyntax *function) {
  Kids kids = kids_of(l, list);
  if (!kids.count) return;
  function->parameters.items = arena_new_array(l->arena, Parameter, kids.count);
  function->parameters.capacity = kids.count;
  ParameterKind kind = PARAMETER_PLAIN;
  for (uint32_t i = 0; i < kids.count; i++) {
    Kid kid = kid_at(l, kids, i);
    if (kid.construct == IS_positional_separator) {
      array_each (earlier, &function->parameters) earlier->kind = PARAMETER_POSITIONAL_ONLY;
    } else if (kid.construct != IS_keyword_separator) {
      array_push(l->arena, &function->parameters, lower_parameter(l, kid, kind));
    }
    if (kid.first == TOKEN_STAR) kind = PARAMETER_KEYWORD_ONLY;
  }
}

// 'lambda' parameters? ':' body, or 'def' name type_parameters? parameters type? ':' body
static Node *lower_function(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  uint32_t losses = l->losses;
  FunctionSyntax *function = arena_new(l->arena, FunctionSyntax);
  function->is_async = kid.first == TOKEN_ASYNC;
  if (kind == NODE_LAMBDA) {
    function->name = name_of("<lambda>");
    function->name_span = (Span){kid.span.start, kid.span.start + sizeof "lambda" - 1};
    if (kids.count > 1) lower_parameters(l, kid_at(l, kids, 0), function);
  } else {
    function->name = kid_name(l, kid_at(l, kids, 0));
    function->name_span = kid_at(l, kids, 0).span;
    bool is_generic = kid_at(l, kids, 1).construct != IS_parameters;
    lower_parameters(l, kid_at(l, kids, 1 + is_generic), function);
  }
  FunctionSyntax *outer = l->function;
  l->function = function;
  function->body = lower(l, kid_at(l, kids, kids.count - 1));
  l->function = outer;
  function->has_error = l->losses > losses;
  Node *node = new_node(l, kind, kid.span, 0);
  node->function = function;
  return node;
}

// 'class' name type_parameters? argument_list? ':' block
static Node *lower_class(Lowering *l, Kid kid, NodeKind kind) {
  Kids kids = kids_of(l, kid);
  uint32_t index = INDEX_AT(&l->outline->classes, OutlinedClass, span.start, kid.span.start);
  const OutlinedClass *outlined = &l->outline->classes.items[index];
  ClassSyntax *syntax = arena_new(l->arena, ClassSyntax);
  syntax->name = kid_name(l, kid_at(l, kids, 0));
  syntax->name_span = kid_at(l, kids, 0).span;
  syntax->body = outlined->body;
  Kid arguments = kid_at(l, kids, kids.count - 2);
  if (arguments.construct == IS_argument_list) {
    Kids bases = kids_of(l, arguments);
    syntax->bases = lower_list(l, bases, bases.count);
  }
  if (!l->skips_class_body) {
    Kids statements = kids_of(l, kid_at(l, kids, kids.count - 1));
    lower_pieces(l, statements, syntax->body->pieces.items, syntax->body->pieces.count);
  }
  Node *node = new_node(l, kind, outlined->span, 0);
  node->class_syntax = syntax;
  return node;
}

// decorator+ definition
static Node *lower_decorated(Lowering *l, Kid kid, NodeKind kind) {
  (void)kind;
  Kids kids = kids_of(l, kid);
  Nodes decorators = lower_list(l, kids, kids.count - 1);
  l->depth--;
  Node *node = lower(l, kid_at(l, kids, kids.count - 1));
  l->depth++;
  // Nobody else has seen the definition yet.
  if (node->kind == NODE_FUNCTION) ((FunctionSyntax *)node->function)->decorators = decorators;
  if (node->kind == NODE_CLASS) ((ClassSyntax *)node->class_syntax)->decorators = decorators;
  return node;
}

const Recipe definition_recipes[CONSTRUCT_COUNT] = {
    [IS_lambda] = {lower_function, NODE_LAMBDA},
    [IS_function_definition] = {lower_function, NODE_FUNCTION},
    [IS_class_definition] = {lower_class, NODE_CLASS},
    [IS_decorated_definition] = {lower_decorated},
    [IS_decorator] = {lower_inside},
};
