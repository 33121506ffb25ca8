// Lists, tuples, sets and dicts: filling them and looping over them. A container whose length we
// lost track of is `inexact`, and its items then stand for all that it may hold.

#include "flow/evaluator.h"
#include "flow/marks/lineage.h"
#include "flow/torch/tensor.h"

const Value *new_container(Evaluator *ev, ObjectKind kind, const Node *node) {
  Object *object = object_new(&ev->heap, kind, here(ev, node));
  object->is_global = ev->mode.importing;
  return object_value(ev->arena, object);
}

const Value *tuple_of(Evaluator *ev, const Value *first, const Value *second) {
  const Value *tuple = new_container(ev, OBJECT_TUPLE, NULL);
  append_item(ev, tuple->object, first, NULL);
  append_item(ev, tuple->object, second, NULL);
  return tuple;
}

const Value *container_of(Evaluator *ev, ObjectKind kind, const Elements *elements) {
  const Value *container = new_container(ev, kind, NULL);
  extend_items(ev, container->object, elements);
  return container;
}

// ParameterList and ParameterDict wrap any other tensor in a new parameter.
static const Value *as_parameter(Evaluator *ev, Object *container, const Value *item) {
  Choice choice = {0};
  for (uint32_t i = 0; i < alternative_count(item); i++) {
    Alternative one = alternative_at(item, i);
    if (one.value->kind == VALUE_TENSOR && one.value->tensor.weight)
      one.value->tensor.weight->owner = container;
    else if (one.value->kind == VALUE_TENSOR)
      one.value = new_parameter(ev, container);
    choice_add(&choice, one.value, one.doubt);
  }
  return choice_finish(ev->arena, &choice);
}

static const Value *as_item(Evaluator *ev, Object *container, const Value *item, const Node *node,
                            Name key) {
  if (container->is_model && container->kind != OBJECT_INSTANCE && is_tensor(item))
    item = as_parameter(ev, container, item);

  return stepped(ev, item, (Step){STEP_ITEM, .site = here(ev, node), .chosen = node, .name = key});
}

void append_item(Evaluator *ev, Object *container, const Value *item, const Node *node) {
  ev->heap.work += 2;
  // A pass of a loop may happen any number of times, unless the container is that pass's own.
  make_inexact(&ev->heap, container->items, container->items->birth < ev->mode.repeating_since);
  item = as_item(ev, container, item, node, (Name){0});
  slot_write(&ev->heap, table_append(&ev->heap, container->items), item);
}

static const Value *guarded_item(Evaluator *ev, Alternative item) {
  return item.doubt ? only_under(ev->arena, item.value, item.doubt) : item.value;
}

void extend_items(Evaluator *ev, Object *container, const Elements *elements) {
  make_inexact(&ev->heap, container->items, !elements->is_exact);
  array_each (item, &elements->items) {
    if (take_step(ev)) append_item(ev, container, guarded_item(ev, *item), NULL);
  }
}

Slot *find_item(const Object *container, const Value *key) {
  key = usual_value(key);
  if (is_textual(key)) return table_find(container->items, key->text);
  array_each (slot, &container->items->slots) {
    if ((*slot)->key && same_value((*slot)->key, key)) return *slot;
  }
  return NULL;
}

void put_item(Evaluator *ev, Object *dict, const Value *key, const Value *item, const Node *node) {
  const Value *usual = usual_value(key);
  make_inexact(&ev->heap, dict->items,
               key->kind == VALUE_UNKNOWN || key->kind == VALUE_TEXT || key->kind == VALUE_CHOICE);
  if (!is_textual(usual)) ev->heap.work += dict->items->slots.count / 8;
  Slot *slot =
      is_textual(usual) ? table_slot(&ev->heap, dict->items, usual->text) : find_item(dict, key);
  if (!slot) {
    slot = table_append(&ev->heap, dict->items);
    slot->key = usual;
  }
  overwrite(ev, slot, as_item(ev, dict, item, node, slot->name));
}

bool is_shown(const Object *container, const Slot *slot) {
  if (slot->value->kind == VALUE_ABSENT || is_guess(slot)) return false;
  const Value *value = likeliest(slot->value);
  switch (container->view) {
  case VIEW_MODULES: return object_of(value) && object_of(value)->is_model;
  case VIEW_PARAMETERS: return value->kind == VALUE_TENSOR && value->tensor.weight;
  case VIEW_BUFFERS: return slot->is_buffer;
  default: return true;
  }
}

const Value *slot_key(Evaluator *ev, const Slot *slot) {
  if (slot->key) return slot->key;
  return slot->name.data ? string_value(ev->arena, slot->name) : UNKNOWN;
}

static void update_from_pairs(Evaluator *ev, Object *dict, const Value *source) {
  Elements pairs = elements_of(ev, source);
  make_inexact(&ev->heap, dict->items, !pairs.is_exact);
  array_each (pair, &pairs.items) {
    Elements parts = elements_of(ev, pair->value);
    if (!parts.is_exact || parts.items.count != 2)
      make_inexact(&ev->heap, dict->items, true);
    else
      put_item(ev, dict, parts.items.items[0].value,
               guarded_item(ev, (Alternative){parts.items.items[1].value, pair->doubt}), NULL);
  }
}

const Value *state_dict_model(const Object *state) {
  return state->is_detached ? NULL : state->inner;
}

const Value *state_dict_entry(Evaluator *ev, const Value *dict) {
  const Mark *mark = dict->kind == VALUE_OBJECT ? mark_with_check(ev, dict, CHECK_SNAPSHOT) : NULL;
  if (!mark || !state_dict_model(dict->object)) return NULL;
  Mark shared = *mark;
  shared.state = dict->object;
  return with_mark(ev->arena, tensor_value(ev->arena, (Tensor){GRAD_NONE}), shared);
}

// settings = dict(DEFAULTS); settings.update(given)
static void loosen_flags(Evaluator *ev, const Object *dict) {
  ev->heap.work += dict->items->slots.count;
  array_each (slot, &dict->items->slots) {
    const Value *value = (*slot)->value;
    if (value->kind == VALUE_NONE || value->kind == VALUE_BOOL)
      slot_write(&ev->heap, *slot, usually(ev->arena, value));
  }
}

void update_items(Evaluator *ev, Object *dict, const Value *source) {
  source = as_dict(ev, likeliest(source));
  if (source->kind == VALUE_OBJECT && source->object->items->is_inexact && !dict->view)
    loosen_flags(ev, dict);
  if (source->kind != VALUE_OBJECT || source->object->kind != OBJECT_DICT) {
    update_from_pairs(ev, dict, source);
    return;
  }
  const Value *entry = state_dict_entry(ev, source);
  if (entry) put_item(ev, dict, UNKNOWN, entry, NULL);
  const Table *items = source->object->items;
  make_inexact(&ev->heap, dict->items, items->is_inexact);
  for (uint32_t i = 0, count = items->slots.count; i < count && take_step(ev); i++) {
    const Slot *slot = items->slots.items[i];
    if (!is_shown(source->object, slot)) continue;
    const Value *key = slot_key(ev, slot);
    const Slot *old = find_item(dict, key);
    put_item(ev, dict, key, old ? replace_absent(ev->arena, slot->value, old->value) : slot->value,
             NULL);
  }
}

static Elements one_for_all(Evaluator *ev, const Value *element) {
  Elements elements = {.is_exact = false};
  array_push(ev->arena, &elements.items, (Alternative){element, NULL});
  return elements;
}

static Elements stored_elements(Evaluator *ev, const Object *container) {
  Elements elements = {.is_exact = !container->items->is_inexact && !container->is_registry};
  ev->heap.work += (uint64_t)container->items->slots.count * 2;
  array_each (slot, &container->items->slots) {
    if (!is_shown(container, *slot)) continue;
    const Doubt *doubt = NULL;
    may_be_absent((*slot)->value, &doubt);
    const Value *element = container->kind == OBJECT_DICT ? slot_key(ev, *slot)
                                                          : when_present(ev->arena, (*slot)->value);
    array_push(ev->arena, &elements.items, (Alternative){element, doubt});
  }
  return elements;
}

// The elements of one of several iterables: by position if they all have the same length.
static bool starts_with_items(const Elements *whole, const Elements *start) {
  if (!whole->is_exact || !start->is_exact || whole->items.count <= start->items.count)
    return false;
  for (uint32_t i = 0; i < start->items.count; i++)
    if (!same_value(whole->items.items[i].value, start->items.items[i].value)) return false;
  return true;
}

// After `if flag: names += ("size",)`, only the last name is in doubt.
static Elements with_doubtful_end(Elements longer, uint32_t sure, const Doubt *doubt) {
  for (uint32_t i = sure; i < longer.items.count; i++) longer.items.items[i].doubt = doubt;
  return longer;
}

static Elements elements_of_each(Evaluator *ev, const Value *choice) {
  const Value *usual = usual_value(choice);
  if (usual->kind == VALUE_OBJECT) return elements_of(ev, usual);
  Elements all[MAX_ALTERNATIVES] = {0};
  bool are_alike = true;
  for (uint32_t i = 0; i < choice->count; i++) {
    all[i] = elements_of(ev, choice->alternatives[i].value);
    are_alike &= all[i].is_exact && all[i].items.count == all[0].items.count;
  }
  for (uint32_t i = 0; i < 2 && choice->count == 2; i++) {
    if (starts_with_items(&all[i], &all[1 - i]))
      return with_doubtful_end(all[i], all[1 - i].items.count, choice->alternatives[i].doubt);
  }
  Elements joined = {.is_exact = are_alike};
  for (uint32_t at = 0; at < (are_alike ? all[0].items.count : 1); at++) {
    Choice element = {0};
    for (uint32_t i = 0; i < choice->count; i++)
      choice_add(&element, are_alike ? all[i].items.items[at].value : any_element(ev, &all[i]),
                 choice->alternatives[i].doubt);
    const Value *value = choice_finish(ev->arena, &element);
    array_push(ev->arena, &joined.items, (Alternative){value, NULL});
  }
  return joined;
}

static Elements plain_elements(Evaluator *ev, const Value *iterable) {
  if (!take_step(ev)) return (Elements){0};
  if (iterable->kind == VALUE_CHOICE) return elements_of_each(ev, iterable);
  if (iterable->kind == VALUE_TENSOR) return one_for_all(ev, element_of_tensor(ev, iterable));
  Object *object = object_of(as_dict(ev, iterable));
  if (!object) return (Elements){0};
  if (object->is_array) return one_for_all(ev, iterable);
  const Value *iterator = own_iterator(ev, iterable);
  const Value *next = next_item(ev, iterator ? iterator : iterable);
  if (next) return one_for_all(ev, next);
  if (iterator)
    return object_of(iterator) && !iterator->object->class ? stored_elements(ev, iterator->object)
                                                           : (Elements){0};
  if (object->kind != OBJECT_INSTANCE) return stored_elements(ev, object);
  if (object->type) tell(ev, (Event){EVENT_ITERATE, object->site, iterable});
  return object->is_opaque ? one_for_all(ev, opaque_part(ev, object, name_of(WILDCARD)))
                           : (Elements){0};
}

// The parts of a random draw are random too: `q, r = torch.linalg.qr(noise)`.
Elements elements_of(Evaluator *ev, const Value *iterable) {
  Elements elements = plain_elements(ev, iterable);
  const Lineage *lineage = iterable->lineage;
  if (!lineage || lineage->weight) return elements;
  if (!elements.items.count && !elements.is_exact) elements = one_for_all(ev, UNKNOWN);
  array_each (item, &elements.items) item->value = with_lineage(ev, item->value, lineage);
  return elements;
}

const Value *any_element(Evaluator *ev, const Elements *elements) {
  if (elements->items.count <= 1)
    return elements->items.count ? elements->items.items[0].value : UNKNOWN;
  const Doubt *doubt = doubt_saying(ev, "depending on which item of a list is taken");
  Choice choice = {0};
  array_each (item, &elements->items) choice_add(&choice, item->value, doubt);
  return choice_finish(ev->arena, &choice);
}

static Answer text_contains(Evaluator *ev, const Value *text, const Value *part) {
  if (part->kind != VALUE_STRING) return MAYBE;
  if (name_contains(text->text, name_text(ev->arena, part->text))) return YES;
  return text->kind == VALUE_STRING ? NO : MAYBE;
}

// Other modules may add to a registry that starts empty.
bool is_registry(const Object *container) {
  if (container->is_registry) return true;
  if (!container->is_global || container->kind == OBJECT_TUPLE) return false;
  array_each (slot, &container->items->slots) {
    if ((*slot)->value->kind != VALUE_ABSENT) return false;
  }
  return true;
}

void note_tested_key(Evaluator *ev, const Value *container, const Value *key) {
  if (container->kind == VALUE_UNKNOWN && container->object && key->kind == VALUE_STRING)
    table_slot(&ev->heap, container->object->items, key->text);
}

Answer contains(Evaluator *ev, const Value *container, const Value *item) {
  note_tested_key(ev, container, item);
  if (is_textual(container)) return text_contains(ev, container, item);
  if (container->kind != VALUE_OBJECT || container->object->kind == OBJECT_INSTANCE) return MAYBE;
  const Object *object = container->object;
  bool is_open = object->items->is_inexact || is_registry(object);
  Answer answer = is_open ? MAYBE : NO;
  if (object->kind == OBJECT_DICT && item->kind == VALUE_STRING) {
    const Slot *slot = table_find(object->items, item->text);
    const Doubt *doubt = NULL;
    if (!slot || !is_shown(object, slot)) return answer;
    return may_be_absent(slot->value, &doubt) ? MAYBE : YES;
  }
  Elements elements = stored_elements(ev, object);
  array_each (element, &elements.items) {
    Answer same = are_equal(element->value, item);
    if (same == YES && !element->doubt) return YES;
    if (same != NO) answer = MAYBE;
  }
  return answer;
}
