// The parts of the table, and the behaviours that they share.

#include "flow/library/behaviours.h"

// A later row replaces an earlier one, so the lists that were generated come first.
const LibraryEntry *const library_table[] = {
    tensor_entries,
    built_in_entries,
    collection_entries,
    iterator_entries,
    string_entries,
    standard_entries,
    reflection_entries,
    module_entries,
    hook_entries,
    training_entries,
    optimizer_entries,
    numpy_entries,
    creation_entries,
    distribution_entries,
    ecosystem_entries,
    lightning_entries,
    machine_entries,
    transformers_entries,
    pretrained_entries,
    path_entries,
    loader_entries,
    hydra_entries,
    building_entries,
    saver_entries,
    lightning_file_entries,
    mmengine_entries,
    command_entries,
    parallel_entries,
    NULL,
};

const Value *returns_unknown(Evaluator *ev, const Call *call) {
  (void)ev, (void)call;
  return UNKNOWN;
}

const Value *returns_none(Evaluator *ev, const Call *call) {
  (void)ev, (void)call;
  return NONE;
}

const Value *returns_receiver(Evaluator *ev, const Call *call) {
  (void)ev;
  return call->receiver ? call->receiver : UNKNOWN;
}

const Value *returns_argument(Evaluator *ev, const Call *call) {
  (void)ev;
  return first_argument(call);
}

void keep_argument(Evaluator *ev, Object *object, Name name, const Argument *argument) {
  if (argument)
    store_attribute(ev, object, name, argument->value, (Store){argument->node, argument->node});
}

// The row's detail names the attributes that the positional arguments become.
void keep_arguments(Evaluator *ev, Object *object, const Call *call) {
  const char *names = call->symbol->entry.detail ? call->symbol->entry.detail : "";
  unsigned position = 0;
  array_each (argument, &call->arguments) {
    Name name = argument->keyword;
    if (!name.length && !next_word(&names, &name))
      name = name_of(arena_printf(ev->arena, "args[%u]", position++));
    if (!name_is(name, "_")) keep_argument(ev, object, name, argument);
  }
}

const Node *receiver_node(const Evaluator *ev, const Call *call) {
  const Node *node = call->site.node;
  if (!node || node->kind != NODE_CALL || call->site.module != ev->frame->scope->module)
    return NULL;
  const Node *callee = node->children[0];
  bool is_direct = callee->kind == NODE_ATTRIBUTE &&
                   name_equals(callee->name, name_last_part(call->symbol->name));
  if (!is_direct) return NULL;
  // In `t.mul_(a).add_(b)` both calls change `t`.
  const Node *receiver = callee->children[0];
  while (receiver->kind == NODE_CALL && receiver->children[0]->kind == NODE_ATTRIBUTE &&
         name_ends_with(receiver->children[0]->name, "_"))
    receiver = receiver->children[0]->children[0];
  return receiver;
}

const Value *constructed(Evaluator *ev, const Call *call) {
  const LibraryEntry *entry = &call->symbol->entry;
  if (call->receiver && call->receiver->kind == VALUE_OBJECT && (entry->traits & TRAIT_INITIALIZES))
    return call->receiver;
  Object *object = object_new(&ev->heap, entry->kind, call->site);
  object->type = call->symbol;
  SET_FACT(&ev->heap, object, is_model, has_trait(call->symbol, TRAIT_MODEL));
  if (has_trait(call->symbol, TRAIT_WEIGHTS))
    SET_FACT(&ev->heap, object, is_on_meta, is_made_on_meta(ev, call, META_WEIGHTS));
  object->is_array = entry->traits & TRAIT_ARRAY;
  object->is_opaque = entry->kind == OBJECT_INSTANCE;
  object->is_global = ev->mode.importing;
  return object_value(ev->arena, object);
}

const Value *makes_object(Evaluator *ev, const Call *call) {
  const Value *value = constructed(ev, call);
  if (has_trait(call->symbol, TRAIT_KEEPS)) keep_arguments(ev, value->object, call);
  return value;
}

const Value *library_result(Evaluator *ev, const Call *call) {
  const Symbol *symbol = call->symbol;
  if (symbol->entry.names || symbol->patterns.count) return makes_object(ev, call);
  let_escape(ev, call);
  Value *result = opaque_value(ev, call->site);
  result->object->type = symbol;
  return result;
}

const Value *iterator_over(Evaluator *ev, const Elements *elements) {
  return container_of(ev, OBJECT_ITERATOR, elements);
}
