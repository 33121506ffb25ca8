// CONTAINER[KEY]: reading, writing and deleting items.

#include "flow/evaluator.h"
#include "flow/marks/lineage.h"
#include "flow/torch/tensor.h"

// How far into an item we look for a reason to drop it.
enum { DROPPED_DEPTH = 2 };

static const Value *sequence_item(Evaluator *ev, Object *sequence, const Value *key) {
  Elements elements = elements_of(ev, object_value(ev->arena, sequence));
  int64_t count = elements.items.count;
  const Value *usual = usual_value(key);
  bool is_certain = elements.is_exact;
  array_each (item, &elements.items) is_certain &= !item->doubt;
  if (usual->kind != VALUE_INTEGER || !count) return any_element(ev, &elements);
  int64_t index = usual->integer < 0 ? usual->integer + count : usual->integer;
  const Value *item = index >= 0 && index < count ? elements.items.items[index].value : UNKNOWN;
  if (is_certain && key == usual) return item;
  // Of constants the place matters. One layer of a list is as good as another.
  if (is_constant(usual_value(item))) return is_certain ? usually(ev->arena, item) : UNKNOWN;
  return any_element(ev, &elements);
}

static const Doubt *key_doubt(Evaluator *ev, const Slot *slot) {
  if (!slot->name.length) return doubt_saying(ev, "when that entry is the one picked");
  return doubt_saying(ev,
                      arena_printf(ev->arena, "when the key is `\"%.*s\"`", NAME_ARG(slot->name)));
}

// A table of classes can be long, and each of them is checked on its own anyway.
static bool is_worth_following(const Object *dict, const Value *value) {
  const Value *likely = likeliest(value);
  return likely->marks || likely->kind == VALUE_TENSOR ||
         (likely->kind == VALUE_OBJECT && !dict->is_global);
}

static const Value *any_entry(Evaluator *ev, const Object *dict, const Slot *usual) {
  Choice choice = {0};
  // A real __dict__ has more entries than we know of.
  bool is_complete = !ev->mode.probe;
  ev->heap.work += dict->items->slots.count;
  if (usual) choice_add(&choice, when_present(ev->arena, usual->value), NULL);
  array_each (slot, &dict->items->slots) {
    if (*slot == usual || !is_shown(dict, *slot)) continue;
    if (!is_worth_following(dict, (*slot)->value))
      is_complete = false;
    else
      choice_add(&choice, when_present(ev->arena, (*slot)->value), key_doubt(ev, *slot));
  }
  if (!is_complete || !choice.count)
    choice_add(&choice, UNKNOWN, doubt_saying(ev, "for another key"));
  return choice_finish(ev->arena, &choice);
}

static const Value *dict_item(Evaluator *ev, Object *dict, const Value *key) {
  const Value *usual = usual_value(key);
  dict->is_registry = is_registry(dict);
  if (dict->is_registry && usual->kind == VALUE_STRING) run_registrations(ev, dict, usual);
  const Slot *slot = find_item(dict, key);
  if (slot && !is_shown(dict, slot)) slot = NULL;
  bool is_known =
      key->kind != VALUE_UNKNOWN && key->kind != VALUE_TEXT && key->kind != VALUE_CHOICE;
  if (!is_known) return any_entry(ev, dict, slot);
  if (slot) return slot->value;
  return dict->items->is_inexact || dict->is_registry ? UNKNOWN : ABSENT;
}

const Value *stored_item(Evaluator *ev, Object *container, const Value *key) {
  return container->kind == OBJECT_DICT ? dict_item(ev, container, key)
                                        : sequence_item(ev, container, key);
}

const Value *required_item(Evaluator *ev, Object *container, const Value *key, const Node *node) {
  const Value *item = when_present(ev->arena, stored_item(ev, container, key));
  if (item->kind != VALUE_ABSENT && item != UNKNOWN) return item;
  const Value *factory = table_get(container->attributes, name_of("default_factory"));
  if (factory->kind == VALUE_ABSENT) {
    // We keep a model's layers among its attributes, so its own tables are not in its __dict__.
    if (key->kind == VALUE_STRING && name_in_list(key->text, MODEL_TABLES)) note_blind_write(ev);
    bool is_dunder = key->kind == VALUE_STRING && name_starts_with(key->text, "__");
    if (ev->mode.probe && !ev->mode.trying && !path_doubt(ev))
      ev->mode.probe->misses_key |= item->kind == VALUE_ABSENT || is_dunder;
    return UNKNOWN;
  }
  item = call_with(ev, factory, here(ev, node), NULL, NULL, NULL);
  put_item(ev, container, key, item, NULL);
  return item;
}

static const Value *item_of_each(Evaluator *ev, const Value *choice, const Value *key,
                                 const Node *node) {
  Choice results = {0};
  for (uint32_t i = 0; i < choice->count; i++) {
    Alternative one = choice->alternatives[i];
    if (one.value->kind != VALUE_NONE)
      choice_add(&results, get_item(ev, one.value, key, node), one.doubt);
  }
  return choice_finish(ev->arena, &results);
}

static const Value *loaded_module(Evaluator *ev, const Value *name, const Node *node) {
  if (name->kind != VALUE_STRING || !name->text.length) return UNKNOWN;
  return apply_name_origins(ev, here(ev, node), import_by_name(ev, name->text));
}

const Value *get_item(Evaluator *ev, const Value *container, const Value *key, const Node *node) {
  if (container->kind == VALUE_CHOICE) return item_of_each(ev, container, key, node);
  // What an unseen layer returns may be a dict, and may hand on the labels that it was given.
  if (container->kind == VALUE_TENSOR && key->kind == VALUE_STRING &&
      !listed_member(ev->library->tensor_type, key->text))
    return UNKNOWN;
  if (container->kind == VALUE_TENSOR) return indexed_tensor(ev, container, key, node);
  if (container->kind == VALUE_LIBRARY && name_is(container->symbol->name, "sys.modules"))
    return loaded_module(ev, key, node);
  if (container->kind == VALUE_CLASS && (container->class->traits & TRAIT_ENUM) &&
      key->kind == VALUE_STRING)
    return get_attribute(ev, container, key->text, NULL);
  Object *object = object_of(container);
  if (!object) return part_of_unknown(ev, container);
  const Value *own = object->kind == OBJECT_INSTANCE ? special_method(ev, container, "__getitem__")
                                                     : own_method(ev, container, "__getitem__");
  if (own) return call_with(ev, own, here(ev, node), key, NULL, NULL);
  if (object->kind != OBJECT_INSTANCE) return required_item(ev, object, key, node);
  if (has_trait(object->type, TRAIT_ARRAY)) return container;
  const Symbol *read = object->type ? listed_member(object->type, name_of("__getitem__")) : NULL;
  if (read)
    return call_with(ev, library_method(ev, read, container), here(ev, node), key, NULL, NULL);
  if (!object->is_opaque) return UNKNOWN;
  return opaque_part(ev, object, key->kind == VALUE_STRING ? key->text : name_of(WILDCARD));
}

// False if the bound is not known.
static bool slice_bound(Evaluator *ev, const Node *node, int64_t count, int64_t *bound) {
  const Value *value = node ? evaluate(ev, node) : NONE;
  if (value->kind != VALUE_INTEGER) return value->kind == VALUE_NONE;
  *bound = value->integer < 0 ? value->integer + count : value->integer;
  if (*bound < 0) *bound = 0;
  if (*bound > count) *bound = count;
  return true;
}

// SEQUENCE[LOW:HIGH:STEP]
static const Value *sliced(Evaluator *ev, const Value *sequence, const Node *slice) {
  Elements elements = elements_of(ev, sequence);
  int64_t low = 0;
  int64_t high = elements.items.count;
  bool has_bounds = slice_bound(ev, slice->children[0], elements.items.count, &low) &&
                    slice_bound(ev, slice->children[1], elements.items.count, &high);
  elements.is_exact &= has_bounds && !slice->children[2];
  if (elements.is_exact && elements.items.count) {
    elements.items.items += low;
    elements.items.count = high > low ? (uint32_t)(high - low) : 0;
  }
  const Value *result = container_of(ev, sequence->object->kind, &elements);
  SET_FACT(&ev->heap, result->object, is_model, sequence->object->is_model);
  if (!sequence->object->class) result->object->type = sequence->object->type;
  return result;
}

// TEXT[INDEX], TEXT[LOW:HIGH]
static const Value *part_of_text(Evaluator *ev, Name text, const Node *index) {
  int64_t low = 0;
  int64_t high = text.length;
  bool is_slice = index->kind == NODE_SLICE;
  for (uint32_t i = 0; i < text.length; i++)
    if ((unsigned char)text.data[i] >= 0x80) return UNKNOWN;
  if (!slice_bound(ev, is_slice ? index->children[0] : index, text.length, &low)) return UNKNOWN;
  if (is_slice && (index->children[2] || !slice_bound(ev, index->children[1], text.length, &high)))
    return UNKNOWN;
  if (!is_slice && low < high) high = low + 1;
  if (high <= low) return string_value(ev->arena, name_of(""));
  return string_value(ev->arena, name_of_bytes(text.data + low, (size_t)(high - low)));
}

const Value *evaluate_subscript(Evaluator *ev, const Node *node) {
  const Value *container = evaluate_operand(ev, node->children[0]);
  const Node *index = node->children[1];
  const Value *likely = likeliest(container);
  if (container->kind == VALUE_STRING) return part_of_text(ev, container->text, index);
  if (index->kind != NODE_SLICE || is_tensor(likely) || likely->lineage) {
    const Value *key = evaluate_operand(ev, index);
    if (is_watched(container)) tell(ev, (Event){EVENT_READ, here(ev, node), container, .key = key});
    check_index(ev, container, key, node);
    return traced_operation(ev, node, container, key, get_item(ev, container, key, node));
  }
  if (likely->kind == VALUE_OBJECT &&
      (likely->object->kind == OBJECT_LIST || likely->object->kind == OBJECT_TUPLE))
    return sliced(ev, likely, index);
  return object_of(likely) && object_of(likely)->whole ? likely : part_of_unknown(ev, container);
}

// Whether the value has a mark, or is a tuple or record around one that has.
static bool is_marked(const Value *value, int depth) {
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    const Value *one = alternative_at(value, i).value;
    if (one->marks) return true;
    if (one->kind != VALUE_OBJECT || one->object->is_model || !depth) continue;
    const Object *holder = one->object;
    array_each (slot,
                &(holder->kind == OBJECT_INSTANCE ? holder->attributes : holder->items)->slots) {
      if (is_marked((*slot)->value, depth - 1)) return true;
    }
  }
  return false;
}

// The slot of a sequence at a known index, or NULL.
static Slot *slot_at(const Object *sequence, const Value *key) {
  if (key->kind != VALUE_INTEGER || sequence->items->is_inexact) return NULL;
  int64_t count = 0;
  array_each (slot, &sequence->items->slots) count += is_shown(sequence, *slot);
  int64_t index = key->integer < 0 ? key->integer + count : key->integer;
  array_each (slot, &sequence->items->slots) {
    if (is_shown(sequence, *slot) && index-- == 0) return *slot;
  }
  return NULL;
}

// We cannot tell which item is meant, so it may be any of those that matter.
static void drop_marked_items(Evaluator *ev, Object *container) {
  note_blind_write(ev);
  make_inexact(&ev->heap, container->items, true);
  array_each (slot, &container->items->slots) {
    if (is_marked((*slot)->value, DROPPED_DEPTH)) overwrite(ev, *slot, UNKNOWN);
  }
}

// tensors[key] = value.contiguous(), in a loop over what it holds already
static bool replaces_own_item(const Evaluator *ev, const Object *dict) {
  return ev->frame->loop && dict->items->slots.count &&
         dict->items->birth < ev->mode.repeating_since;
}

void store_item(Evaluator *ev, Object *container, const Value *key, const Value *item,
                const Node *node) {
  ev->heap.work += container->kind == OBJECT_DICT ? 0 : container->items->slots.count;
  if (container->kind == OBJECT_DICT) {
    if (!is_constant(usual_value(key)) && !find_item(container, key) && truth_of(item).known == NO)
      drop_marked_items(ev, container);
    if (key->kind != VALUE_STRING && (container->inner || replaces_own_item(ev, container)))
      SET_FACT(&ev->heap, container, was_reworked, true);
    // The entries of a state dict are being replaced, most likely by copies.
    if (key->kind != VALUE_STRING && !item->marks)
      SET_FACT(&ev->heap, container, is_detached, true);
    put_item(ev, container, key, item, node);
    return;
  }
  Slot *slot = slot_at(container, key);
  if (slot) {
    overwrite(ev, slot,
              stepped(ev, item, (Step){STEP_ITEM, .site = here(ev, node), .chosen = node}));
    return;
  }
  drop_marked_items(ev, container);
  append_item(ev, container, item, node);
}

void set_item(Evaluator *ev, const Value *container, const Value *key, const Value *item,
              Store store) {
  if (is_watched(container))
    tell(ev, (Event){EVENT_WRITE, here(ev, store.target), container, .key = key});
  check_index(ev, container, key, store.target);
  for (uint32_t i = 0; i < alternative_count(container); i++) {
    const Value *one = alternative_at(container, i).value;
    const Value *own = own_method(ev, one, "__setitem__");
    if (own) {
      Call call = {.site = here(ev, store.target)};
      add_argument(ev, &call, key, NULL);
      add_argument(ev, &call, item, store.chosen);
      call_value(ev, own, &call);
    } else if (one->kind == VALUE_TENSOR) {
      copy_into_tensor(ev, store.target->children[0], one, item, store.chosen);
    } else if (one->kind == VALUE_OBJECT && one->object->kind != OBJECT_INSTANCE) {
      store_item(ev, one->object, key, item, store.chosen);
    } else {
      note_blind_write(ev);
    }
  }
}

// `_Class__name` is how a private attribute appears in __dict__.
static Slot *unmangled_item(const Object *dict, const Value *key) {
  if (key->kind != VALUE_STRING || !name_starts_with(key->text, "_")) return NULL;
  for (uint32_t i = 1; i + 2 < key->text.length; i++)
    if (key->text.data[i] == '_' && key->text.data[i + 1] == '_')
      return table_find(dict->items, name_of_bytes(key->text.data + i, key->text.length - i));
  return NULL;
}

void delete_item(Evaluator *ev, Object *container, const Value *key) {
  ev->heap.work += container->items->slots.count / 4;
  ev->removals++;
  bool is_dict = container->kind == OBJECT_DICT;
  SET_FACT(&ev->heap, container, has_lost_items, true);
  Slot *slot = is_dict ? find_item(container, key) : slot_at(container, key);
  if (!slot && is_dict) slot = unmangled_item(container, key);
  if (slot)
    overwrite(ev, slot, ABSENT);
  else if (!is_dict || (!is_constant(key) && container->items->slots.count))
    drop_marked_items(ev, container);
}
