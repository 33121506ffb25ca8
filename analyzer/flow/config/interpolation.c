// OmegaConf's `${model.width}` and `${..width}`. A resolver such as `${oc.env:HOME}` is unknown.
//
// OmegaConf looks these up each time they are read. We do when files are loaded or merged, and find
// the template again through the setting's step.

#include "flow/config/config.h"

enum { MAX_REFERENCE_CHAIN = 8 };

// A place in the tree.
typedef struct Nest {
  const Value *container;
  const struct Nest *outer;
} Nest;

typedef struct {
  Evaluator *ev;
  const Value *root;
  bool has_changed;
} Filling;

// As the file has it, or empty.
static Name template_of(const Value *value) {
  if (value->marks || value->kind > VALUE_TEXT) return (Name){0};
  const Node *node = value->steps ? value->steps->site.node : NULL;
  if (node && node->kind == NODE_PAIR) node = node->children[1];
  Name text = node && node->kind == NODE_STRING ? node->name : (Name){0};
  if (!node && value->kind == VALUE_STRING) text = value->text;
  return name_contains(text, "${") || name_is(text, "???") ? text : (Name){0};
}

static const Value *referenced(const Filling *filling, const Nest *nest, Name key) {
  if (!key.length || name_contains_any(key, ": $ [")) return UNKNOWN;
  const Value *start = filling->root;
  for (; name_starts_with(key, "."); nest = nest->outer) {
    if (!nest) return UNKNOWN;
    start = nest->container;
    key = name_of_bytes(key.data + 1, key.length - 1);
  }
  const Value *value = key.length ? setting_at(filling->ev, start, key) : ABSENT;
  bool is_pending = value->kind == VALUE_STRING && name_contains(value->text, "${");
  return value->kind == VALUE_ABSENT || is_pending ? UNKNOWN : value;
}

static const Value *filled(const Filling *filling, const Nest *nest, Name rest) {
  Evaluator *ev = filling->ev;
  Values parts = {0};
  while (rest.length) {
    bool is_field = name_starts_with(rest, "${");
    const char *end = name_find(rest, name_of(is_field ? "}" : "${"));
    if (is_field && !end) return UNKNOWN;
    size_t length = end ? (size_t)(end - rest.data) : rest.length;
    const Value *part = is_field
                            ? referenced(filling, nest, name_of_bytes(rest.data + 2, length - 2))
                            : string_value(ev->arena, name_of_bytes(rest.data, length));
    if (part == UNKNOWN) return UNKNOWN;
    array_push(ev->arena, &parts, part);
    rest = name_of_bytes(rest.data + length + is_field, rest.length - length - is_field);
  }
  return parts.count == 1 ? parts.items[0] : joined_text(ev, &parts, "");
}

static void fill_slot(Filling *filling, const Nest *nest, Slot *slot, Name template) {
  Evaluator *ev = filling->ev;
  const Value *found = name_is(template, "???") ? UNKNOWN : filled(filling, nest, template);
  // A part that was taken out of its tree keeps what it was given there.
  bool is_filled = slot->value->kind != VALUE_STRING || !name_equals(slot->value->text, template);
  if ((found->kind == VALUE_UNKNOWN && is_filled) || same_value(found, slot->value)) return;
  const Value *value = converted(ev, found, OMEGACONF);
  if (slot->value->steps && value->kind <= VALUE_TEXT && value->kind != VALUE_NONE) {
    Step step = {STEP_IMPORTED, .site = slot->value->steps->site, .previous = found->steps};
    Value *traced = value_copy(ev->arena, value);
    traced->steps = arena_copy(ev->arena, &step, sizeof step);
    value = traced;
  }
  slot_write(&ev->heap, slot, value);
  filling->has_changed = true;
}

static void fill_below(Filling *filling, const Nest *nest, int depth) {
  const Value *value = nest->container;
  const Object *container = known_dict(value) ? known_dict(value) : known_list(value);
  if (!container || !depth || !take_step(filling->ev)) return;
  array_each (slot, &container->items->slots) {
    Name template = template_of((*slot)->value);
    if (template.length)
      fill_slot(filling, nest, *slot, template);
    else
      fill_below(filling, &(Nest){(*slot)->value, nest}, depth - 1);
  }
}

// A reference to a dict around itself would grow with each round, so the rounds are few.
void interpolate(Evaluator *ev, const Value *root) {
  Filling filling = {ev, root, true};
  for (int round = 0; round < MAX_REFERENCE_CHAIN && filling.has_changed; round++) {
    filling.has_changed = false;
    fill_below(&filling, &(Nest){root}, MAX_DATA_DEPTH);
  }
}
