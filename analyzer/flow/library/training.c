// What a training loop has besides its model: state dicts, updates and datasets.

#include "flow/library/training.h"
#include "flow/library/behaviours.h"
#include "flow/library/intent.h"

static const Value *makes_loader(Evaluator *ev, const Call *call) {
  // To shuffle it, the loader asks the dataset for its length before any worker starts.
  if (truth_of(argument_or(call, 2, "shuffle", NONE)).usual == YES)
    call_with(ev, &library_symbol(ev->library, name_of("len"))->value, call->site,
              argument_or(call, 0, "dataset", UNKNOWN), NULL, NULL);
  return makes_object(ev, call);
}

// ConcatDataset makes a list of what it is given.
static const Value *joins_datasets(Evaluator *ev, const Call *call) {
  const Argument *datasets = find_argument(call, 0, "datasets");
  const Object *given = datasets ? object_of(datasets->value) : NULL;
  if (!given || given->kind != OBJECT_ITERATOR) return makes_object(ev, call);
  Call listed = {call->site, .symbol = call->symbol};
  const Value *list = &library_symbol(ev->library, name_of("list"))->value;
  add_argument(ev, &listed, call_with(ev, list, call->site, datasets->value, NULL, NULL),
               datasets->node);
  return makes_object(ev, &listed);
}

static const Value *splits_dataset(Evaluator *ev, const Call *call) {
  const Argument *dataset = find_argument(call, 0, "dataset");
  Call making = {call->site};
  if (dataset) add_argument(ev, &making, dataset->value, dataset->node);
  const Value *subset = call_value(
      ev, &library_member(ev->library, call->symbol->parent, name_of("Subset"))->value, &making);
  Elements subsets = {0};
  array_push(ev->arena, &subsets.items, (Alternative){subset, NULL});
  return container_of(ev, OBJECT_LIST, &subsets);
}

// Of a receiver that we know nothing else about, only the name tells that it has no weights.
static bool is_named_as_optimizer(const Evaluator *ev, const Call *call) {
  const Node *node = call->receiver->kind == VALUE_UNKNOWN ? receiver_node(ev, call) : NULL;
  if (!node || (node->kind != NODE_NAME && node->kind != NODE_ATTRIBUTE)) return false;
  return name_suggests(node->name, INTENT_OPTIMIZER);
}

static const Value *gives_state_dict(Evaluator *ev, const Call *call) {
  if (is_named_as_optimizer(ev, call)) return UNKNOWN;
  const Value *state = new_container(ev, OBJECT_DICT, call->site.node);
  make_inexact(&ev->heap, state->object->items, true);
  state->object->inner = call->receiver;
  tell(ev, (Event){EVENT_STATE_DICT, call->site, state});
  return state;
}

static bool was_taken_from(const Object *state, const Object *model) {
  return state && state_dict_model(state) && object_of(state->inner) == model;
}

// The model's own state dict, or a dict that was filled from that.
static bool is_state_of(const Evaluator *ev, const Object *dict, const Object *model) {
  array_each (slot, &dict->items->slots) {
    for (uint32_t i = 0; i < alternative_count((*slot)->value); i++) {
      const Value *item = alternative_at((*slot)->value, i).value;
      const Mark *mark = mark_with_check(ev, item, CHECK_SNAPSHOT);
      if (mark && was_taken_from(mark->state, model)) return true;
    }
  }
  return was_taken_from(dict, model);
}

static const Value *loads_state_dict(Evaluator *ev, const Call *call) {
  Object *model = object_of(call->receiver);
  const Object *state = object_of(likeliest(argument_or(call, 0, "state_dict", UNKNOWN)));
  if (model && !(state && is_state_of(ev, state, model)) && !path_doubt(ev))
    SET_FACT(&ev->heap, model, overwritten_at, ++ev->heap.clock);
  return UNKNOWN;
}

static const Value *updates_weights(Evaluator *ev, const Call *call) {
  if (call->receiver && is_scheduler(call->receiver)) return UNKNOWN;
  set_global_fact(ev, &ev->updates, ev->updates + 1);
  tell(ev, (Event){EVENT_UPDATE, call->site, call->receiver});
  return UNKNOWN;
}

enum { METHOD = TRAIT_METHOD, TELLING = TRAIT_METHOD | TRAIT_DISTINCTIVE };

const LibraryEntry training_entries[] = {
    {"torch.nn.Module.state_dict", gives_state_dict, TELLING},
    {"torch.nn.Module.load_state_dict", loads_state_dict, TELLING},
    {"torch.optim.Optimizer.step", updates_weights, METHOD},
    {"torch.Tensor.backward", updates_weights, TELLING},

    {"torch.utils.data.{Dataset IterableDataset}", makes_object, TRAIT_DATASET | TRAIT_EMPTY_BASE},
    {"torch.utils.data.{Subset ChainDataset}", makes_object, TRAIT_KEEPS, .detail = "dataset"},
    {"torch.utils.data.DataLoader", makes_loader, TRAIT_KEEPS, .detail = "dataset"},
    {"torch.utils.data.{RandomSampler SubsetRandomSampler WeightedRandomSampler}", makes_object,
     TRAIT_KEEPS, .detail = "_"},
    {"torch.utils.data.ConcatDataset", joins_datasets, TRAIT_KEEPS, .detail = "datasets"},
    {"torch.utils.data.random_split", splits_dataset},
    {0},
};
