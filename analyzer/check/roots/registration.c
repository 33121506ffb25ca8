// The registries that a definition is put into, where other code finds it without naming it.

#include "check/inspection.h"

enum { MAX_REGISTRY_DEPTH = 3 };

static bool holds(Evaluator *ev, const Value *value, const Value *definition, int depth);

static bool table_holds(Evaluator *ev, const Table *table, const Value *definition, int depth) {
  array_each (slot, &table->slots) {
    if (!take_step(ev) || holds(ev, likeliest((*slot)->value), definition, depth)) return true;
  }
  return false;
}

static bool holds(Evaluator *ev, const Value *value, const Value *definition, int depth) {
  if (depth < MAX_REGISTRY_DEPTH && same_value(value, definition)) return true;
  if (depth && value->kind == VALUE_CLASS)
    return table_holds(ev, value->class->scope->names, definition, depth - 1);
  return depth && value->kind == VALUE_OBJECT &&
         (table_holds(ev, value->object->items, definition, depth - 1) ||
          table_holds(ev, value->object->attributes, definition, depth - 1));
}

// Returns whether it has found any.
static bool add_holders(Evaluator *ev, const Value *definition, Registries *registries) {
  uint32_t count = registries->globals.count;
  array_each (module, &ev->modules_read) {
    const Scope *scope = id_map_get(&ev->scopes, id_of(*module));
    if (!scope) continue;
    array_each (slot, &scope->names->slots) {
      if (holds(ev, likeliest((*slot)->value), definition, MAX_REGISTRY_DEPTH))
        array_push(registries->arena, &registries->globals,
                   (struct Global){*module, (*slot)->name});
    }
  }
  return registries->globals.count > count;
}

static void try_decorator(Evaluator *ev, const Node *decorator, Name name, Registries *registries) {
  const Node *named = decorator->kind == NODE_CALL ? decorator->children[0] : decorator;
  const Value *callee = likeliest(evaluate_operand(ev, named));
  if (callee->kind == VALUE_METHOD) callee = callee->callable;
  if (callee->kind != VALUE_FUNCTION) {
    // MODELS.register_module, where MODELS comes from a library
    registries->has_unseen |=
        named->kind == NODE_ATTRIBUTE && (callee->kind != VALUE_LIBRARY || callee->receiver);
    return;
  }
  function_syntax(ev, callee->function);
  if (id_map_get(&registries->plain, id_of(callee->function->node))) return;
  const Value *definition = scope_get(ev, ev->frame->scope, name);
  call_with(ev, evaluate(ev, decorator), here(ev, decorator), definition, NULL, NULL);
  if (!add_holders(ev, definition, registries))
    id_map_put(registries->arena, &registries->plain, id_of(callee->function->node), registries);
  registries->has_unseen |= ev->cut_short != NULL;
}

void find_registries(const Worker *worker, Root definition, Registries *registries) {
  Arena scratch = {0};
  Evaluator ev = {.arena = &scratch,
                  .project = worker->project,
                  .parser = worker->parser,
                  .library = worker->library,
                  .torch_version = NEWEST_KNOWN_TORCH,
                  .root_module = definition.module};
  evaluator_start(&ev, NULL);
  const Node *node = lower_piece(&ev, definition.module, definition.piece);
  if (node->kind == NODE_CLASS || node->kind == NODE_FUNCTION) {
    const Nodes *decorators =
        node->kind == NODE_CLASS ? &node->class_syntax->decorators : &node->function->decorators;
    array_each (decorator, decorators)
      try_decorator(&ev, *decorator, definition.piece->name, registries);
  }
  arena_free(&scratch);
}
