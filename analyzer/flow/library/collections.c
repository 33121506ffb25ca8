// Lists, tuples, dicts and sets: their constructors and their methods.

#include "flow/library/behaviours.h"
#include "flow/library/training.h"

// A method's receiver as a container, or NULL if it is unknown.
static Object *container_in(Evaluator *ev, const Call *call) {
  const Value *receiver = call->receiver;
  if (receiver->kind == VALUE_OBJECT && receiver->object->kind != OBJECT_INSTANCE)
    return receiver->object;
  note_blind_write(ev);
  return NULL;
}

static void fill_sequence(Evaluator *ev, Object *sequence, const Argument *source) {
  if (!source || usual_value(source->value)->kind == VALUE_NONE) {
    make_inexact(&ev->heap, sequence->items, source && source->value->kind != VALUE_NONE);
    return;
  }
  Elements elements = elements_of(ev, source->value);
  extend_items(ev, sequence, &elements);
}

static const Value *makes_sequence(Evaluator *ev, const Call *call) {
  const Value *sequence = constructed(ev, call);
  fill_sequence(ev, sequence->object, call->arguments.count ? call->arguments.items : NULL);
  return sequence;
}

// sorted() and the like keep the items but not their order.
static const Value *reorders(Evaluator *ev, const Call *call) {
  Elements elements = elements_of(ev, first_argument(call));
  elements.is_exact &= elements.items.count <= 1;
  return container_of(ev, OBJECT_LIST, &elements);
}

static void fill_dict(Evaluator *ev, Object *dict, const Call *call, uint32_t first) {
  make_inexact(&ev->heap, dict->items, call->has_more_keywords || call->has_more_positional);
  for (uint32_t i = first; i < call->arguments.count; i++) {
    const Argument *argument = &call->arguments.items[i];
    const Node *node =
        argument->node && argument->node->kind != NODE_DOUBLE_STARRED ? argument->node : NULL;
    if (argument->keyword.length)
      put_item(ev, dict, string_value(ev->arena, argument->keyword), argument->value, node);
    else if (argument->value->kind != VALUE_NONE)
      update_items(ev, dict, argument->value);
  }
}

const Value *makes_dict(Evaluator *ev, const Call *call) {
  const Value *dict = constructed(ev, call);
  fill_dict(ev, dict->object, call, 0);
  return dict;
}

static const Value *makes_dict_of_keys(Evaluator *ev, const Call *call) {
  const Value *dict = new_container(ev, OBJECT_DICT, call->site.node);
  const Argument *item = find_argument(call, 1, NULL);
  Elements keys = elements_of(ev, first_argument(call));
  if (!keys.is_exact) array_push(ev->arena, &keys.items, (Alternative){UNKNOWN, NULL});
  array_each (key, &keys.items)
    put_item(ev, dict->object, key->value, item ? item->value : NONE, item ? item->node : NULL);
  return dict;
}

static const Value *makes_default_dict(Evaluator *ev, const Call *call) {
  const Value *dict = constructed(ev, call);
  keep_argument(ev, dict->object, name_of("default_factory"), find_argument(call, 0, NULL));
  fill_dict(ev, dict->object, call, 1);
  return dict;
}

static const Value *appends(Evaluator *ev, const Call *call) {
  Object *list = container_in(ev, call);
  if (!list || !call->arguments.count) return NONE;
  const Argument *item = &array_last(&call->arguments);
  append_item(ev, list, item->value, item->node);
  // insert() changes the order.
  make_inexact(&ev->heap, list->items, call->arguments.count > 1);
  return list->is_model ? call->receiver : NONE;
}

static const Value *extends(Evaluator *ev, const Call *call) {
  Object *list = container_in(ev, call);
  if (list) fill_sequence(ev, list, find_argument(call, 0, NULL));
  return NONE;
}

static const Value *clears(Evaluator *ev, const Call *call) {
  Object *container = container_in(ev, call);
  if (!container) return NONE;
  ev->heap.work += container->items->slots.count;
  array_each (slot, &container->items->slots) {
    if (is_shown(container, *slot)) overwrite(ev, *slot, ABSENT);
  }
  return NONE;
}

static const Value *removes_some(Evaluator *ev, const Call *call) {
  Object *container = container_in(ev, call);
  if (container) delete_item(ev, container, UNKNOWN);
  return UNKNOWN;
}

static const Value *item_or_default(Evaluator *ev, Object *container, const Value *key,
                                    const Value *fallback) {
  const Value *item = stored_item(ev, container, key);
  bool is_unseen = item == UNKNOWN && key->kind == VALUE_STRING && !find_item(container, key);
  if (!is_unseen) return replace_absent(ev->arena, item, fallback);
  // A key that nobody is seen to give is usually not there. Settings read from a file may well have
  // it.
  if (container->is_global || container->class) return UNKNOWN;
  return is_constant(fallback) ? usually(ev->arena, fallback) : fallback;
}

// Of settings that we cannot see, a fallback is worth following only if it may hold a fault.
static const Value *gets_from_unknown(Evaluator *ev, const Call *call) {
  const Value *key = first_argument(call);
  const Value *fallback = argument_or(call, 1, "default", NONE);
  note_tested_key(ev, call->receiver, key);
  bool may_hold_fault = fallback->kind == VALUE_OBJECT
                            ? fallback->object->class != NULL
                            : fallback->marks && fallback->kind != VALUE_TENSOR;
  if (key->kind != VALUE_STRING || !may_hold_fault) return UNKNOWN;
  Choice choice = {0};
  choice_add(&choice, UNKNOWN, NULL);
  choice_add(&choice, fallback,
             doubt_saying(ev, arena_printf(ev->arena, "when the key `\"%.*s\"` is missing",
                                           NAME_ARG(key->text))));
  return choice_finish(ev->arena, &choice);
}

// checkpoint.get("model", checkpoint)
static const Value *gets_from_watched(Evaluator *ev, const Call *call) {
  const Value *key = first_argument(call);
  const Value *fallback = argument_or(call, 1, "default", NONE);
  if (key->kind != VALUE_STRING) return UNKNOWN;
  note_tested_key(ev, call->receiver, key);
  tell(ev, (Event){EVENT_READ, call->site, call->receiver, .key = key});
  Choice choice = {0};
  choice_add(&choice, opaque_part(ev, call->receiver->object, key->text), NULL);
  if (is_watched(fallback)) choice_add(&choice, fallback, NULL);
  return choice_finish(ev->arena, &choice);
}

static bool is_watched_unknown(const Value *value) {
  return value->kind == VALUE_UNKNOWN && is_watched(value);
}

static const Value *gets(Evaluator *ev, const Call *call) {
  if (is_watched_unknown(call->receiver)) return gets_from_watched(ev, call);
  if (call->receiver->kind != VALUE_OBJECT) return gets_from_unknown(ev, call);
  return item_or_default(ev, call->receiver->object, first_argument(call),
                         argument_or(call, 1, "default", NONE));
}

static const Value *pops(Evaluator *ev, const Call *call) {
  Object *container = container_in(ev, call);
  if (is_watched_unknown(call->receiver) && first_argument(call)->kind != VALUE_STRING)
    tell(ev, (Event){EVENT_WRITE, call->site, call->receiver, .key = UNKNOWN});
  if (!container) return gets(ev, call);
  const Value *key = argument_or(call, 0, NULL, integer_value(ev->arena, -1));
  const Value *item = item_or_default(ev, container, key, argument_or(call, 1, NULL, UNKNOWN));
  delete_item(ev, container, key);
  return item;
}

static const Value *sets_default(Evaluator *ev, const Call *call) {
  Object *dict = container_in(ev, call);
  const Argument *fallback = find_argument(call, 1, NULL);
  if (!dict || !fallback) return gets_from_unknown(ev, call);
  const Value *item = item_or_default(ev, dict, first_argument(call), fallback->value);
  put_item(ev, dict, first_argument(call), item, item == fallback->value ? fallback->node : NULL);
  return item;
}

static const Value *updates(Evaluator *ev, const Call *call) {
  Object *dict = container_in(ev, call);
  if (dict) fill_dict(ev, dict, call, 0);
  return NONE;
}

static const Value *copies(Evaluator *ev, const Call *call) {
  // The copy of a read-only view is a dict.
  Value *copy = value_copy(ev->arena, shallow_copy(ev, call->receiver));
  if (copy->marks && (copy->marks->pattern->breaks & OPERATION_PICKLE)) copy->marks = NULL;
  return copy;
}

static const Value *reads_item(Evaluator *ev, const Call *call) {
  if (call->receiver->kind != VALUE_OBJECT) return UNKNOWN;
  return required_item(ev, call->receiver->object, first_argument(call), NULL);
}

static const Value *writes_item(Evaluator *ev, const Call *call) {
  Object *container = container_in(ev, call);
  const Argument *item = find_argument(call, 1, NULL);
  if (container && item) store_item(ev, container, first_argument(call), item->value, item->node);
  return NONE;
}

static bool find_sparse_method(void *context, const Node *node) {
  *(bool *)context |= node->kind == NODE_ATTRIBUTE &&
                      name_in_list(node->name, "indices _indices crow_indices coalesce to_sparse");
  return !*(bool *)context;
}

// adjacency.coalesce().values(), series.values(copy=False)
bool is_no_dict_view(const Evaluator *ev, const Call *call) {
  if (!name_is(call->symbol->name, "dict.values") || call->receiver->kind != VALUE_UNKNOWN)
    return false;
  bool is_other = call->arguments.count > 0;
  const Function *function = ev->frame->function;
  const Node *around = function ? function->node->function->body : call->site.node;
  if (around) node_walk(around, find_sparse_method, &is_other);
  return is_other;
}

// keys(), values() and items(); the detail says which of "key" and "value" each element has.
static const Value *views(Evaluator *ev, const Call *call) {
  const Object *dict = call->receiver->kind == VALUE_OBJECT ? call->receiver->object : NULL;
  Name parts = name_of(call->symbol->entry.detail);
  Elements elements = {.is_exact = dict && !dict->items->is_inexact && !is_registry(dict)};
  for (uint32_t i = 0; dict && i < dict->items->slots.count && take_step(ev); i++) {
    const Slot *slot = dict->items->slots.items[i];
    if (!is_shown(dict, slot)) continue;
    Alternative item = {when_present(ev->arena, slot->value), NULL};
    may_be_absent(slot->value, &item.doubt);
    if (name_is(parts, "key"))
      item.value = slot_key(ev, slot);
    else if (!name_is(parts, "value"))
      item.value = tuple_of(ev, slot_key(ev, slot), item.value);
    array_push(ev->arena, &elements.items, item);
  }
  const Value *entry = name_is(parts, "key") ? NULL : state_dict_entry(ev, call->receiver);
  if (entry && !name_is(parts, "value")) entry = tuple_of(ev, UNKNOWN, entry);
  if (entry) array_push(ev->arena, &elements.items, (Alternative){entry, NULL});
  if (is_watched_unknown(call->receiver) && !name_is(parts, "value")) {
    entry = string_value(ev->arena, name_of(ANY_KEY));
    if (!name_is(parts, "key"))
      entry = tuple_of(ev, entry, opaque_part(ev, call->receiver->object, name_of(WILDCARD)));
    array_push(ev->arena, &elements.items, (Alternative){entry, NULL});
  }
  const Value *view = iterator_over(ev, &elements);
  view->object->type = call->symbol;
  return view;
}

static const Value *makes_named_tuple(Evaluator *ev, const Call *call) {
  const Value *class = class_from_call(ev, call, &(Values){0});
  const Value *fields = argument_or(call, 1, "field_names", UNKNOWN);
  class->class->kind = OBJECT_TUPLE;
  class->class->is_record = true;
  const char *words = fields->kind == VALUE_STRING ? name_text(ev->arena, fields->text) : "";
  for (Name word; next_word(&words, &word);) array_push(ev->arena, &class->class->fields, word);
  Elements listed = elements_of(ev, fields);
  array_each (field, &listed.items) {
    Name name = text_of(ev, field->value);
    array_push(ev->arena, &class->class->fields, name);
  }
  return class;
}

enum {
  BUILT_IN = TRAIT_BUILT_IN,
  METHOD = TRAIT_METHOD,
  INITIALIZER = TRAIT_METHOD | TRAIT_INITIALIZES
};

const LibraryEntry collection_entries[] = {
    {"list", makes_sequence, BUILT_IN, OBJECT_LIST},
    {"tuple", makes_sequence, BUILT_IN, OBJECT_TUPLE},
    {"set frozenset", makes_sequence, BUILT_IN, OBJECT_SET},
    {"collections.deque", makes_sequence, 0, OBJECT_LIST},
    {"torch.nn.ModuleList torch.nn.ParameterList", makes_sequence, TRAIT_MODEL, OBJECT_LIST},
    {"list.__init__", makes_sequence, INITIALIZER, OBJECT_LIST},
    {"sorted", reorders, BUILT_IN},
    {"dict", makes_dict, BUILT_IN, OBJECT_DICT},
    {"collections.{OrderedDict Counter UserDict}", makes_dict, 0, OBJECT_DICT},
    {"torch.nn.ModuleDict torch.nn.ParameterDict", makes_dict, TRAIT_MODEL, OBJECT_DICT},
    {"dict.__init__ torch.nn.{ModuleDict ParameterDict}.__init__", makes_dict, INITIALIZER,
     OBJECT_DICT},
    {"torch.nn.{ModuleList ParameterList}.__init__", makes_sequence, INITIALIZER, OBJECT_LIST},
    {"{dict collections.OrderedDict}.fromkeys", makes_dict_of_keys},
    {"collections.defaultdict", makes_default_dict, 0, OBJECT_DICT},
    {"collections.namedtuple", makes_named_tuple},
    {"typing.NamedTuple", makes_named_tuple, TRAIT_RECORD, OBJECT_TUPLE},
    {"list.{append appendleft insert} set.add", appends, METHOD},
    {"list.extend set.update", extends, METHOD},
    {"{list set dict}.clear", clears, METHOD},
    {"list.{remove popleft} set.{remove discard pop} dict.popitem", removes_some, METHOD},
    {"{list dict}.pop", pops, METHOD | TRAIT_DISTINCTIVE},
    {"{list set dict}.copy", copies, METHOD},
    {"{list tuple dict}.__getitem__", reads_item, METHOD},
    {"{list dict}.__setitem__", writes_item, METHOD},
    {"dict.get", gets, METHOD | TRAIT_DISTINCTIVE},
    {"dict.setdefault", sets_default, METHOD | TRAIT_DISTINCTIVE},
    {"dict.update", updates, METHOD},
    {"dict.keys", views, METHOD | TRAIT_DISTINCTIVE, .detail = "key"},
    {"dict.values", views, METHOD | TRAIT_DISTINCTIVE, .detail = "value"},
    {"dict.items", views, METHOD | TRAIT_DISTINCTIVE, .detail = "key value"},
    {0},
};
