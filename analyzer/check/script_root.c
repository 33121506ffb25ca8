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
  in->can_acquit = in->is_class_hot = in->is_helper = false;
}

// An import that is guarded hands on no more than any other does. `backend = numpy` does.
static bool is_only_imported(const Value *value, Name name) {
  if (value->kind == VALUE_IMPORT) return true;
  const Node *origin = value->marks ? value->marks->origin.node : NULL;
  return origin && origin->kind == NODE_IMPORTED &&
         name_equals(import_binding(origin->import), name);
}

static void check_global(Inspection *in, const Slot *slot, bool has_faulty_model) {
  const Binder *binder = body_binders(in->ev.frame->scope->body, slot->name);
  if (!binder || binder->piece->kind != PIECE_STATEMENT) return;
  in->is_hot = in->has_strays = false;
  for (uint32_t i = 0; i < alternative_count(slot->value); i++) {
    const Value *value = alternative_at(slot->value, i).value;
    in->is_hot |= has_faulty_model && object_of(value) && value->object->is_model;
    if (value->kind == VALUE_FUNCTION && value->marks) {
      note_unpicklable_function(in, slot->name);
      check_function(in, value, slot->name);
      continue;
    }
    if (!is_only_imported(value, slot->name)) note_leak(in, value);
    note_heat(in, slot->name, (Name){0});
    check_guarded_definition(in, value, slot->name);
  }
}

void check_script(Inspection *in, Scope *scope) {
  Values values = {0};
  run_module(&in->ev, scope);
  add_variables(&in->ev, &values, scope);
  check_models(in, &values, 0, doubt_saying(&in->ev, "if this is a model"));
  bool has_faulty_model = in->has_fault;
  for (uint32_t i = 0, count = scope->names->slots.count; i < count; i++)
    check_global(in, scope->names->slots.items[i], has_faulty_model);
}
