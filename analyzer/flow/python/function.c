// Defining functions. Their bodies are parsed, and their defaults evaluated, when they are needed.

#include "flow/evaluator.h"

static Value *function_value(Evaluator *ev, Function function) {
  Value *value = value_new(ev->arena, VALUE_FUNCTION);
  value->function = arena_copy(ev->arena, &function, sizeof function);
  return value;
}

const Value *define_lazily(Evaluator *ev, Scope *scope, const Piece *piece) {
  return function_value(ev, (Function){.name = piece->name, .piece = piece, .scope = scope});
}

const FunctionSyntax *function_syntax(Evaluator *ev, Function *function) {
  if (!function->node) function->node = lower_piece(ev, function->scope->module, function->piece);
  const Node *node = function->node;
  return node->kind == NODE_FUNCTION || node->kind == NODE_LAMBDA ? node->function : NULL;
}

static const Value *evaluate_at_import(Evaluator *ev, Scope *scope, const Node *node) {
  if (node->kind > NODE_NAME && node->kind <= NODE_STRING) return evaluate(ev, node);
  ImportTime import;
  import_time_begin(ev, &import, scope);
  const Value *value = evaluate(ev, node);
  import_time_end(ev, &import);
  return value;
}

const Value *default_of(Evaluator *ev, Function *function, uint32_t index) {
  const FunctionSyntax *syntax = function_syntax(ev, function);
  const Node *node = syntax->parameters.items[index].default_value;
  if (!node) return NULL;
  if (!function->defaults)
    function->defaults = arena_new_array(ev->arena, const Value *, syntax->parameters.count);
  if (!function->defaults[index]) {
    function->defaults[index] = UNKNOWN;
    function->defaults[index] = function->is_local ? evaluate_in(ev, function->scope, node)
                                                   : evaluate_at_import(ev, function->scope, node);
  }
  return function->defaults[index];
}

// def NAME(PARAMETERS): BLOCK
// lambda PARAMETERS: EXPRESSION
const Value *define_function(Evaluator *ev, const Node *node) {
  const FunctionSyntax *syntax = node->function;
  Scope *scope = ev->frame->scope;
  bool is_local = scope->kind == SCOPE_FUNCTION && !map_get(&scope->outer_names, syntax->name);
  const Value *value = function_value(
      ev, (Function){.name = syntax->name, .node = node, .scope = scope, .is_local = is_local});
  // Local variables may have changed by the time of a call.
  for (uint32_t i = 0; is_local && i < syntax->parameters.count; i++)
    default_of(ev, value->function, i);
  if (node->kind == NODE_LAMBDA) return value;
  value = apply_origins(ev, node, value);
  for (uint32_t i = syntax->decorators.count; i-- > 0;)
    value = apply_decorator(ev, node, syntax->decorators.items[i], value);
  return value;
}

const Value *found_by_name(Evaluator *ev, const Value *value, Name name) {
  if (value->kind != VALUE_FUNCTION || !value->marks) return value;
  if (value->function->is_local || !name_equals(value->function->name, name)) return value;
  // What also breaks copying is not a matter of names.
  if (value->marks->pattern->breaks & OPERATION_DEEPCOPY) return value;
  Value *found = value_copy(ev->arena, value);
  found->marks = NULL;
  found->steps = NULL;
  return found;
}
