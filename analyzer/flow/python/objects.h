// What objects hold: attributes and items, and copies of both.

#pragma once

#include "flow/state.h"

// attribute.c, store.c

const Value *get_attribute(Evaluator *ev, const Value *value, Name name, const Node *node);
// For an attribute that is about to be called. Its name may then tell what an unknown value is.
const Value *get_method(Evaluator *ev, const Value *value, Name name, const Node *node);
const Value *type_of(const Evaluator *ev, const Value *value);
Truth has_attribute(Evaluator *ev, const Value *value, Name name);
void set_attribute(Evaluator *ev, const Value *target, Name name, const Value *value, Store store);
// For a class that is given another's `__qualname__`, so that pickle finds it.
const Value *findable_class(Evaluator *ev, const Value *class);
// Bypasses __setattr__ and properties.
void store_attribute(Evaluator *ev, Object *object, Name name, const Value *value, Store store);
void delete_attribute(Evaluator *ev, const Value *target, Name name);
const Value *bound_method(Evaluator *ev, const Value *callable, const Value *receiver);
const Value *library_method(Evaluator *ev, const Symbol *symbol, const Value *receiver);
// The object's __dict__.
const Value *attribute_view(Evaluator *ev, Object *object, View view);
// That of a module, whose names are looked up only when they are asked for.
const Value *namespace_of(Evaluator *ev, const Value *module);
// Such a namespace, or an object that acts as a mapping, with all its keys looked up. Any other
// value is returned as it is.
const Value *as_dict(Evaluator *ev, const Value *value);
// An attribute, item or result of a bare unknown value, which depends on what that depends on.
const Value *part_of_unknown(Evaluator *ev, const Value *whole);
// The part of an unknown object that has this name; the same one each time.
const Value *opaque_part(Evaluator *ev, Object *object, Name name);

// container.c

// What a loop over a value would see. Each item's doubt is that under which it is there.
typedef struct {
  Array(Alternative) items;
  bool is_exact;
} Elements;

const Value *new_container(Evaluator *ev, ObjectKind kind, const Node *node);
const Value *tuple_of(Evaluator *ev, const Value *first, const Value *second);
const Value *container_of(Evaluator *ev, ObjectKind kind, const Elements *elements);
// `node` is the expression that gave the item, or NULL if the item only changes containers.
void append_item(Evaluator *ev, Object *container, const Value *item, const Node *node);
void extend_items(Evaluator *ev, Object *container, const Elements *elements);
void put_item(Evaluator *ev, Object *dict, const Value *key, const Value *item, const Node *node);
void update_items(Evaluator *ev, Object *dict, const Value *source);
// The model whose tensors a state dict shares, or NULL.
const Value *state_dict_model(const Object *state);
// A tensor that stands for the entries of a state dict, or NULL for any other value.
const Value *state_dict_entry(Evaluator *ev, const Value *dict);
// Whether the slot holds something that the container shows.
bool is_shown(const Object *container, const Slot *slot);
Slot *find_item(const Object *container, const Value *key);
const Value *slot_key(Evaluator *ev, const Slot *slot);
Elements elements_of(Evaluator *ev, const Value *iterable);
// One value that stands for any of the elements.
const Value *any_element(Evaluator *ev, const Elements *elements);
bool is_registry(const Object *container);
// An unknown value gets an empty item for each key that the code only looks for in it.
void note_tested_key(Evaluator *ev, const Value *container, const Value *key);
Answer contains(Evaluator *ev, const Value *container, const Value *item);

// copy.c

// What copy.deepcopy and copy.copy give.
const Value *deep_copy(Evaluator *ev, const Value *value);
const Value *shallow_copy(Evaluator *ev, const Value *value);

// subscript.c

const Value *evaluate_subscript(Evaluator *ev, const Node *node);
const Value *get_item(Evaluator *ev, const Value *container, const Value *key, const Node *node);
// As get_item, without __getitem__. ABSENT if the key is certainly missing.
const Value *stored_item(Evaluator *ev, Object *container, const Value *key);
// As stored_item, where a missing key raises or asks a defaultdict's factory.
const Value *required_item(Evaluator *ev, Object *container, const Value *key, const Node *node);
// As set_item, without __setitem__.
void store_item(Evaluator *ev, Object *container, const Value *key, const Value *item,
                const Node *node);
void set_item(Evaluator *ev, const Value *container, const Value *key, const Value *item,
              Store store);
void delete_item(Evaluator *ev, Object *container, const Value *key);
