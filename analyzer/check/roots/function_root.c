// A function is called with its defaults, and the models that it leaves behind are inspected.

#include "check/pass.h"

static void add_value(Evaluator *ev, Values *values, const Value *value) {
  if (value) array_push(ev->arena, values, value);
}

static bool is_of_test(const Class *class) {
  if (!class || !class->is_local) return false;
  Name file = name_last_part(class->site.module->name);
  return name_starts_with(file, "test_") || name_ends_with(file, "_test");
}

// Nobody can copy a model that never leaves its function. One that was scripted or compiled as a
// whole is meant to be saved in another way, and a test's own class ends with the test.
static bool is_scaffolding(const Evaluator *ev, const Scope *scope, const Value *value) {
  if (value->kind != VALUE_OBJECT || !value->object->is_model) return false;
  if (is_of_test(value->object->class)) return true;
  return value->marks ||
         (scope->kind == SCOPE_FUNCTION && !value->object->has_escaped && !ev->updates);
}

void add_variables(Evaluator *ev, Values *values, const Scope *scope) {
  static const Doubt if_kept = {.text = "if the model is kept and copied or saved"};
  if (!scope) return;
  array_each (slot, &scope->names->slots) {
    const Value *value = (*slot)->value;
    bool is_own = scope->self != value && is_scaffolding(ev, scope, likeliest(value));
    add_value(ev, values, is_own ? only_under(ev->arena, value, &if_kept) : value);
  }
}

const Doubt *after_calling(Evaluator *ev, Name function) {
  return doubt_saying(ev,
                      arena_printf(ev->arena, "once `%.*s()` has been called", NAME_ARG(function)));
}

// A model from before `since`, or one that was passed in, has the fault only if `optional` holds.
void check_models(Inspection *in, const Values *values, uint32_t since, const Doubt *optional) {
  Models models = outermost_models(&in->ev, values);
  array_each (model, &models) {
    bool is_new =
        model->value->kind == VALUE_OBJECT && model->value->object->attributes->birth > since;
    if (!is_new) model->doubt = graver(model->doubt, optional);
    EACH_PASS(inspect_model, in, *model);
    // One that is built only under an option is tried by the root of its own class.
    if (is_new && (!needs_option(model->doubt) || models.count == 1)) exercise_model(in, *model);
  }
}

// A function that returns a model has built it for its caller, and its other models are
// scaffolding.
void check_call(Inspection *in, const Value *callee, const Doubt *optional) {
  Evaluator *ev = &in->ev;
  Scope *locals = NULL;
  uint32_t since = ev->heap.clock;
  uint32_t mark_count = ev->mark_count;
  Fork before = fork_begin(&ev->heap);

  const Value *result = call_on_samples(ev, callee, here(ev, NULL), &locals);

  if (result) EACH_PASS(inspect_result, in, result);
  EACH_PASS(after_call, in, callee);
  Values values = {0};
  add_value(ev, &values, result);
  if (!outermost_models(ev, &values).count) add_variables(ev, &values, locals);
  if (callee->kind == VALUE_METHOD && callee->receiver->kind != VALUE_CLASS) {
    if (!has_stored_since(&ev->heap, &before) && ev->mark_count == mark_count) return;
    add_value(ev, &values, callee->receiver);
  }
  check_models(in, &values, since, optional);
}

void check_function(Inspection *in, const Value *function, Name name) {
  function_syntax(&in->ev, function->function);
  in->ev.root_definition = function->function->node;
  check_call(in, function, after_calling(&in->ev, name));
}
