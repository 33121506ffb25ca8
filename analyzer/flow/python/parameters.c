// MethodKind a call's arguments to a function's parameters.

#include "flow/config/config.h"
#include "flow/torch/wrapper.h"

typedef struct {
  Evaluator *ev;
  Function *function;
  const Call *call;
  Name callee;         // as a trace names it
  const Value **bound; // by parameter
  Object *rest, *keywords;
} Arguments;

static const Value *passed(const Arguments *state, const Argument *argument) {
  Site site = {state->call->site.module, argument->node};
  return stepped(state->ev, argument->value,
                 (Step){STEP_PASSED, .site = site, .name = state->callee});
}

static bool takes_position(const Parameter *parameter) {
  return parameter->kind == PARAMETER_POSITIONAL_ONLY || parameter->kind == PARAMETER_PLAIN;
}

static void bind_positional(Arguments *state, uint32_t position, const Value *value) {
  const FunctionSyntax *syntax = state->function->node->function;
  if (position < syntax->parameters.count && takes_position(&syntax->parameters.items[position]))
    state->bound[position] = value;
  else if (state->rest)
    append_item(state->ev, state->rest, value, NULL);
}

static void bind_keyword(Arguments *state, Name keyword, const Value *value) {
  const FunctionSyntax *syntax = state->function->node->function;
  for (uint32_t i = 0; i < syntax->parameters.count; i++) {
    const Parameter *parameter = &syntax->parameters.items[i];
    bool takes_keyword =
        parameter->kind == PARAMETER_PLAIN || parameter->kind == PARAMETER_KEYWORD_ONLY;
    if (!takes_keyword || !name_equals(parameter->name, keyword)) continue;
    state->bound[i] = value;
    return;
  }
  if (state->keywords) table_put(&state->ev->heap, state->keywords->items, keyword, value);
}

static void make_collectors(Arguments *state) {
  const FunctionSyntax *syntax = state->function->node->function;
  for (uint32_t i = 0; i < syntax->parameters.count; i++) {
    ParameterKind kind = syntax->parameters.items[i].kind;
    if (kind != PARAMETER_REST && kind != PARAMETER_KEYWORDS) continue;
    bool is_rest = kind == PARAMETER_REST;
    state->bound[i] = new_container(state->ev, is_rest ? OBJECT_TUPLE : OBJECT_DICT, NULL);
    *(is_rest ? &state->rest : &state->keywords) = state->bound[i]->object;
  }
}

// The default applies unless an argument that we cannot see replaces it.
static const Value *default_argument(const Arguments *state, uint32_t index) {
  Evaluator *ev = state->ev;
  const Parameter *parameter = &state->function->node->function->parameters.items[index];
  Site site = {state->function->scope->module, parameter->default_value};
  const Value *value = default_of(ev, state->function, index);
  const Value *flag = value ? NULL : flag_for(ev, state->function, parameter->name);
  if (flag) return flag;
  bool may_be_given = state->call->has_more_keywords || state->call->has_more_positional;
  if (!value || (may_be_given && is_constant(value)))
    return unknown_argument(ev, state->function, parameter, value);
  if (may_be_given && value->kind == VALUE_DEVICE && value->device == PLACEMENT_FIXED &&
      !value->meta)
    value = device_value(ev->arena, PLACEMENT_GIVEN);
  return stepped(ev, value, (Step){STEP_PASSED, .site = site, .name = state->callee});
}

// An argument out of **kwargs may be there on only some paths.
static const Value *final_value(const Arguments *state, uint32_t index) {
  const Value *value = state->bound[index];
  const Doubt *doubt = NULL;
  if (state->ev->config.entry_points.count && !index && (!value || value->kind == VALUE_UNKNOWN)) {
    const Value *settings = entry_point_settings(state->ev, state->function);
    if (settings) return settings;
  }
  if (!value) return default_argument(state, index);
  if (!may_be_absent(value, &doubt)) return value;
  return replace_absent(state->ev->arena, value, default_argument(state, index));
}

static Name callee_name(const Function *function, const Value *self) {
  const Object *object = self ? object_of(self) : NULL;
  bool is_constructor = object && function->scope->class && name_is(function->name, "__init__");
  return is_constructor ? function->scope->class->name : function->name;
}

void bind_parameters(Evaluator *ev, Function *function, Scope *scope, const Value *self,
                     const Call *call) {
  const FunctionSyntax *syntax = function->node->function;
  uint32_t count = syntax->parameters.count;
  Arguments state = {ev, function, call, callee_name(function, self)};
  state.bound = arena_new_array(ev->arena, const Value *, count);
  make_collectors(&state);
  uint32_t position = 0;
  // A compiled model hands its methods on to the original.
  if (self && is_compiled(self)) self = wrapped_model(ev, self);
  if (self) bind_positional(&state, position++, self);
  array_each (argument, &call->arguments) {
    // Of a list of unknown length we cannot tell which item meets which parameter.
    bool is_adrift =
        call->has_more_positional && argument->node && argument->node->kind == NODE_STARRED;
    if (argument->keyword.length)
      bind_keyword(&state, argument->keyword, passed(&state, argument));
    else
      bind_positional(&state, is_adrift ? count : position++, passed(&state, argument));
  }
  if (state.rest) make_inexact(&ev->heap, state.rest->items, call->has_more_positional);
  if (state.keywords) make_inexact(&ev->heap, state.keywords->items, call->has_more_keywords);
  for (uint32_t i = 0; i < count; i++)
    table_put(&ev->heap, scope->names, syntax->parameters.items[i].name, final_value(&state, i));
  ev->heap.work += (uint64_t)count * (call->arguments.count + 1) / 4;
  if (function->scope->kind == SCOPE_CLASS && count)
    scope->self = self ? self : table_get(scope->names, syntax->parameters.items[0].name);
}
