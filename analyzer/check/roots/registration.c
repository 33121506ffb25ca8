// Whether a definition is put into a registry, where other code finds it without naming it.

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

static bool keeps_definition(Evaluator *ev, const Node *decorator, Name name) {
  const Value *definition = scope_get(ev, ev->frame->scope, name);
  call_with(ev, evaluate(ev, decorator), here(ev, decorator), definition, NULL, NULL);
  for (uint32_t i = 0; i < ev->scopes.capacity; i++) {
    const Scope *scope = ev->scopes.entries[i].value;
    if (scope && table_holds(ev, scope->names, definition, MAX_REGISTRY_DEPTH)) return true;
  }
  return false;
}

// `known` has the nodes of the decorators that were found to keep nothing.
static bool registers(Evaluator *ev, const Node *decorator, Name name, IdMap *known, Arena *arena) {
  const Node *named = decorator->kind == NODE_CALL ? decorator->children[0] : decorator;
  const Value *callee = likeliest(evaluate_operand(ev, named));
  if (callee->kind == VALUE_METHOD) callee = callee->callable;
  // MODELS.register_module, where MODELS comes from a library
  if (callee->kind != VALUE_FUNCTION)
    return named->kind == NODE_ATTRIBUTE && (callee->kind != VALUE_LIBRARY || callee->receiver);
  function_syntax(ev, callee->function);
  if (id_map_get(known, id_of(callee->function->node))) return false;
  id_map_put(arena, known, id_of(callee->function->node), known);
  return keeps_definition(ev, decorator, name);
}

bool is_registered(const Worker *worker, Root definition, IdMap *known, Arena *arena) {
  Arena scratch = {0};
  Evaluator ev = {.arena = &scratch,
                  .project = worker->project,
                  .parser = worker->parser,
                  .library = worker->library,
                  .torch_version = NEWEST_KNOWN_TORCH,
                  .root_module = definition.module};
  evaluator_start(&ev, NULL);
  const Node *node = lower_piece(&ev, definition.module, definition.piece);
  bool found = false;
  if (node->kind == NODE_CLASS || node->kind == NODE_FUNCTION) {
    const Nodes *decorators =
        node->kind == NODE_CLASS ? &node->class_syntax->decorators : &node->function->decorators;
    array_each (decorator, decorators)
      found = found || registers(&ev, *decorator, definition.piece->name, known, arena);
  }
  arena_free(&scratch);
  return found;
}
