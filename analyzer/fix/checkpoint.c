// What goes into a checkpoint or a snapshot. A value is made plain where it is put into its
// container, so that other uses of it stay as they are; whoever reads that key may notice.

#include "fix/consumers.h"
#include "fix/cures.h"
#include "fix/layout.h"

#define NUMPY_REDUCTIONS "numpy.mean numpy.median numpy.std numpy.var"

typedef struct {
  const char *what;     // as the rule's pattern calls the value
  const char *function; // or NULL
  const char *method;
} Conversion;

static const Conversion CONVERSIONS[] = {
    {"a namespace", "vars"},
    {"a path", "str"},
    {"`torch.__version__`", "str"},
    {"a NumPy value", NULL, "tolist"},
};

// Unlike `tolist`, it also takes the plain number that a best score starts as.
static const Conversion TO_FLOAT = {NULL, "float"};

bool cure_snapshot(Draft *draft) {
  const Spot *call = draft->origin;
  if (!spot_is(call, NODE_CALL) || call_keyword(call->node, "destination")) return false;
  draft_doubt(draft, call->node->count > 1);
  // Code that reaches for the tensors may mean to follow the model's weights, or to write them.
  Uses consumers = consumers_of(call);
  array_each (each, &consumers.spots)
    draft_doubt(draft, spot_is_child(*each, NODE_SUBSCRIPT, 0) ||
                           spot_is_child(*each, NODE_ATTRIBUTE, 0) ||
                           spot_is((*each)->parent, NODE_RETURN));
  draft_wrap(draft, call, draft_spell(draft, call, "copy.deepcopy"));
  return draft_title(draft, "Keep a deep copy of the state dict");
}

// The key that the value is put under, or an empty name.
static Name key_of(const Spot *value) {
  const Spot *target = target_of(value);
  const Spot *key = spot_is(target, NODE_SUBSCRIPT) ? spot_child(target, 1) : NULL;
  if (spot_is_child(value, NODE_PAIR, 1)) key = spot_child(value->parent, 0);
  if (spot_is(value->parent, NODE_KEYWORD)) return value->parent->node->name;
  return spot_is(key, NODE_STRING) ? key->node->name : (Name){0};
}

// What the project does with the value when it has loaded it.
static Uses uses_after_loading(const Spot *value) {
  Name key = key_of(value);
  if (!key.length) return (Uses){.is_partial = true};
  Uses readers = readers_of_key(value->file->round, key);
  Uses uses = {.is_partial = readers.is_partial};
  array_each (reader, &readers.spots) {
    Uses consumers = consumers_of(*reader);
    uses.is_partial |= consumers.is_partial;
    array_each (each, &consumers.spots) array_push(arena_of(value), &uses.spots, *each);
  }
  return uses;
}

bool cure_uncalled_method(Draft *draft) {
  const Spot *method = draft->origin;
  if (!spot_is(method, NODE_ATTRIBUTE) || !name_is(method->node->name, "state_dict")) return false;
  Uses consumers = consumers_of(method);
  array_each (each, &consumers.spots) {
    if (spot_called(*each)) return false;
    Uses later = uses_after_loading(*each);
    array_each (use, &later.spots)
      draft_doubt(draft, spot_called(*use) || name_is(attribute_taken_of(*use), "__self__"));
  }
  draft_replace(draft, method, arena_printf(draft->arena, "%.*s()", NAME_ARG(spot_text(method))));
  return draft_title(draft, "Call `state_dict()`");
}

static const Conversion *conversion_for(const Draft *draft) {
  const Spot *origin = draft->origin;
  if (name_in_list(called_name_of(origin), NUMPY_REDUCTIONS) && origin->node->count == 2)
    return &TO_FLOAT;
  for (size_t i = 0; i < COUNT_OF(CONVERSIONS); i++)
    if (name_starts_with(name_of(draft->finding->pattern->what), CONVERSIONS[i].what))
      return &CONVERSIONS[i];
  return NULL;
}

static bool is_number(const Spot *value) {
  if (spot_is(value, NODE_UNARY)) value = spot_child(value, 0);
  return spot_is(value, NODE_INTEGER) || spot_is(value, NODE_FLOAT) ||
         name_is(called_name_of(value), "float");
}

// Whether the expression may also be something that the conversion would refuse or spoil.
static bool may_be_other(const Spot *value, const Conversion *conversion) {
  Spots stores = {0};
  if (class_of_attribute(value)) {
    stores = attribute_uses(value, REACH_ASSIGN).stores;
  } else if (spot_is(value, NODE_NAME)) {
    Variable variable = variable_at(value, value->node->name);
    if (variable.parameter)
      return variable.parameter->default_value || variable.bindings.count ||
             references_to(scope_owning(value, value->node->name)).spots.count > 1;
    stores = variable.bindings;
  }
  uint32_t kinds = 0;
  array_each (store, &stores) {
    const Spot *stored = value_of(*store);
    if (spot_is(stored, NODE_CONDITIONAL) || spot_is(stored, NODE_OR)) return true;
    kinds += conversion != &TO_FLOAT || !is_number(stored);
  }
  return kinds > 1 || spot_is(value, NODE_SUBSCRIPT);
}

bool cure_refused_value(Draft *draft) {
  const Conversion *conversion = conversion_for(draft);
  const Spot *value = held_value(draft);
  // An attribute is not there for the checkpoint alone.
  if (!conversion || !value || spot_is(target_of(choice_around(value)), NODE_ATTRIBUTE) ||
      (conversion->function && !is_built_in_at(value, conversion->function)))
    return false;
  Uses later = uses_after_loading(choice_around(value));
  draft_doubt(draft, later.is_partial || may_be_other(value, conversion));
  array_each (use, &later.spots)
    draft_doubt(draft, conversion != &TO_FLOAT || attribute_taken_of(*use).length);
  if (!conversion->function) {
    draft_call_method(draft, value, conversion->method);
    return draft_title(draft, "Save the plain value, with `.%s()`", conversion->method);
  }
  draft_wrap(draft, value, conversion->function);
  return draft_title(draft, "Save the plain value, with `%s(...)`", conversion->function);
}
