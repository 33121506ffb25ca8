// The table is in parts, each beside the behaviours that its rows name. These are the behaviours
// and tools that several parts use.

#pragma once

#include "flow/evaluator.h"

extern const LibraryEntry built_in_entries[], collection_entries[], iterator_entries[],
    string_entries[], standard_entries[], reflection_entries[], module_entries[], hook_entries[],
    training_entries[], optimizer_entries[], tensor_entries[], numpy_entries[], creation_entries[],
    distribution_entries[], ecosystem_entries[], lightning_entries[], machine_entries[],
    transformers_entries[], pretrained_entries[];
extern const LibraryEntry path_entries[], loader_entries[], hydra_entries[], building_entries[],
    saver_entries[], lightning_file_entries[], command_entries[], mmengine_entries[],
    parallel_entries[];

Behaviour returns_unknown, returns_none, returns_receiver, returns_argument;
// A new object of the callee's type, which holds its arguments if the callee has TRAIT_KEEPS.
Behaviour makes_object;
// A dict, filled as dict(...) fills one.
Behaviour makes_dict;
// A tensor computed from the receiver and the arguments.
Behaviour computes;
// A new tensor, whose size is the first argument.
Behaviour creates;

// Whether it is one of NumPy's arrays, and known to be no scalar.
bool is_sized_array(const Value *value);
// Gives the object each argument of the call as an attribute.
void keep_arguments(Evaluator *ev, Object *object, const Call *call);
// Stores an argument as an attribute; `argument` may be NULL.
void keep_argument(Evaluator *ev, Object *object, Name name, const Argument *argument);
// The object that a constructor is to fill: the receiver of __init__, or else a new one.
const Value *constructed(Evaluator *ev, const Call *call);
// The expression that a method is called on, or NULL if it is not spelled out.
const Node *receiver_node(const Evaluator *ev, const Call *call);
// The value as a layer; one that is unknown can then take marks and hooks.
const Value *as_layer(Evaluator *ev, const Value *value, Site site);
// The attribute that a flag such as "--batch-size" sets. The text is changed.
Name flag_attribute(char *flag);
// Whether the name starts, or ends, with one of the words of a list.
bool has_affix(Name name, const char *affixes, bool is_suffix);
const Value *iterator_over(Evaluator *ev, const Elements *elements);

// Whether the call's `device`, or else a context that covers `least`, is the meta device.
bool is_made_on_meta(const Evaluator *ev, const Call *call, Meta least);

static inline BufferKind buffer_kind(const Value *persistent) {
  return truth_of(persistent).usual == NO ? BUFFER_TRANSIENT : BUFFER_PERSISTENT;
}

static inline const Value *first_argument(const Call *call) {
  return call->arguments.count ? when_absent(call->arguments.items[0].value, UNKNOWN) : UNKNOWN;
}

// Of an operation that is both a function and a method.
static inline const Value *subject_of(const Call *call) {
  return call->receiver ? call->receiver : first_argument(call);
}
