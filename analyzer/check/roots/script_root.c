// A module's statements run as the main program.

#include "check/inspection.h"

// A function or class under an `if` or a `try` has no root of its own.
static void check_guarded_definition(Inspection *in, const Value *value, Name name) {
  const Scope *globals = in->ev.frame->scope;
  bool is_class = value->kind == VALUE_CLASS && value->class->site.module == globals->module &&
                  value->class->site.node->kind == NODE_CLASS;
  bool is_function = value->kind == VALUE_FUNCTION && value->function->scope == globals;
  if (!(is_class && name_equals(value->class->name, name)) &&
      !(is_function && name_equals(value->function->name, name)))
    return;
  Trial trial = trial_begin(&in->ev);
  if (is_class)
    check_class(in, value);
  else
    check_function(in, value, name);
  trial_end(&in->ev, &trial);
  in->doubt = NULL;
}

static void check_global(Inspection *in, const Slot *slot) {
  const Binder *binder = body_binders(in->ev.frame->scope->body, slot->name);
  if (!binder || binder->piece->kind != PIECE_STATEMENT) return;
  for (uint32_t i = 0; i < alternative_count(slot->value); i++) {
    const Value *value = alternative_at(slot->value, i).value;
    if (value->kind == VALUE_FUNCTION && value->marks)
      check_function(in, value, slot->name);
    else
      check_guarded_definition(in, value, slot->name);
  }
}

// Only a script is run with each configuration, and its `main()` has returned by now.
static void add_configured_models(Evaluator *ev, Values *values) {
  array_each (model, &ev->config.models) {
    if (ev->root_module->is_test || (!model->value->object->has_escaped && !ev->updates)) continue;
    array_push(ev->arena, values,
               model->doubt ? only_under(ev->arena, model->value, model->doubt) : model->value);
  }
}

void check_script(Inspection *in, Scope *scope) {
  Values values = {0};
  run_module(&in->ev, scope);
  add_variables(&in->ev, &values, scope);
  add_configured_models(&in->ev, &values);
  check_models(in, &values, 0, doubt_saying(&in->ev, "if this is a model"));

  for (uint32_t i = 0, count = scope->names->slots.count; i < count; i++)
    check_global(in, scope->names->slots.items[i]);
}
