// Settings as values: making, converting and merging trees of dicts and lists.
//
// Where keys can be read as attributes, the object has one table for both.

#include "flow/config/config.h"
#include "flow/library/intent.h"

#define OMEGACONF_LIST "omegaconf.ListConfig"

bool is_settings_object(const Object *object) {
  Behaviour *maker = object && object->type ? object->type->entry.behaviour : NULL;
  return maker == makes_settings || maker == makes_configuration;
}

const Value *makes_configuration(Evaluator *ev, const Call *call) {
  const Value *settings = opaque_value(ev, call->site);
  settings->object->type = call->symbol;
  return settings;
}

static Object *known_container(const Value *value, ObjectKind kind) {
  value = usual_value(value);
  bool is_known = value->kind == VALUE_OBJECT && value->object->kind == kind;
  return is_known && !value->object->is_model ? value->object : NULL;
}

Object *known_dict(const Value *value) { return known_container(value, OBJECT_DICT); }

const Object *known_list(const Value *value) {
  const Object *list = known_container(value, OBJECT_LIST);
  return list ? list : known_container(value, OBJECT_TUPLE);
}

const Value *setting_of(const Value *dict, const char *key) {
  const Object *object = known_dict(dict);
  return object ? when_absent(table_get(object->items, name_of(key)), ABSENT) : ABSENT;
}

static const Value *empty_container(Evaluator *ev, ObjectKind kind, const char *type) {
  const Value *value = new_container(ev, kind, NULL);
  if (type && kind != OBJECT_DICT) type = strcmp(type, OMEGACONF) == 0 ? OMEGACONF_LIST : NULL;
  if (type) value->object->type = library_symbol(ev->library, name_of(type));
  if (type && kind == OBJECT_DICT) value->object->items = value->object->attributes;
  return value;
}

const Value *empty_settings(Evaluator *ev, const char *type) {
  return empty_container(ev, OBJECT_DICT, type);
}

static const Value *convert(Evaluator *ev, const Value *value, const char *type, int depth) {
  const Object *source = known_dict(value) ? known_dict(value) : known_list(value);
  if (!source || value->kind != VALUE_OBJECT || (source->class && depth < MAX_DATA_DEPTH))
    return value;
  if (!depth || !take_step(ev)) return UNKNOWN;
  const Value *copy = empty_container(ev, source->kind, type);
  if (source->site.node) copy->object->site = source->site;
  make_inexact(&ev->heap, copy->object->items, source->items->is_inexact);
  for (uint32_t i = 0; i < source->items->slots.count; i++) {
    const Slot *slot = source->items->slots.items[i];
    if (!is_shown(source, slot)) continue;
    const Value *item = convert(ev, slot->value, type, depth - 1);
    if (source->kind == OBJECT_DICT)
      put_item(ev, copy->object, slot_key(ev, slot), item, NULL);
    else
      append_item(ev, copy->object, item, NULL);
  }
  return copy;
}

const Value *converted(Evaluator *ev, const Value *value, const char *type) {
  return convert(ev, value, type, MAX_DATA_DEPTH);
}

// None stays the one value that the evaluator compares with.
const Value *set_at(Evaluator *ev, const Value *value, Site site) {
  if (!is_constant(value) || value->kind == VALUE_NONE || !site.node) return value;
  Value *setting = value_copy(ev->arena, value);
  setting->steps = arena_copy(ev->arena, &(Step){STEP_IMPORTED, .site = site}, sizeof(Step));
  return setting;
}

// <<: *defaults
static void merge_anchors(Evaluator *ev, Object *dict, const Value *merged) {
  const Object *source = known_dict(merged);
  const Object *list = known_list(merged);
  make_inexact(&ev->heap, dict->items, !source && !list);
  for (uint32_t i = 0; list && i < list->items->slots.count; i++)
    merge_anchors(ev, dict, list->items->slots.items[i]->value);
  for (uint32_t i = 0; source && i < source->items->slots.count; i++) {
    const Slot *slot = source->items->slots.items[i];
    if (!find_item(dict, slot_key(ev, slot)))
      put_item(ev, dict, slot_key(ev, slot), slot->value, NULL);
  }
}

// data_parallel: false, n_gpu: 1
//
// Each user sets these for their own machine, so the file gives only the default.
static bool is_for_one_machine(const Node *entry, const Value *value) {
  return entry->kind == NODE_PAIR && entry->children[0]->kind == NODE_STRING &&
         (value->kind == VALUE_BOOL || value->kind == VALUE_INTEGER) &&
         name_suggests(entry->children[0]->name, INTENT_PARALLELISM);
}

const Value *value_of_data(Evaluator *ev, Site site, const char *type) {
  const Node *node = site.node;
  if (node->kind != NODE_DICT && node->kind != NODE_LIST) return evaluate_operand(ev, node);
  const Value *value =
      empty_container(ev, node->kind == NODE_DICT ? OBJECT_DICT : OBJECT_LIST, type);
  for (uint32_t i = 0; i < node->count; i++) {
    const Node *child = node->children[i];
    const Node *inner = node->kind == NODE_DICT ? child->children[child->count - 1] : child;
    const Value *item = value_of_data(ev, (Site){site.module, inner}, type);
    if (is_for_one_machine(child, item)) item = decided_by(ev->arena, DOUBT_HARDWARE, item);
    item = set_at(ev, item, (Site){site.module, child});
    if (item->kind == VALUE_OBJECT) item->object->site = (Site){site.module, child};
    if (node->kind == NODE_LIST)
      append_item(ev, value->object, item, NULL);
    else if (child->kind == NODE_PAIR)
      put_item(ev, value->object, evaluate_operand(ev, child->children[0]), item, NULL);
    else
      merge_anchors(ev, value->object, item);
  }
  return value;
}

static const char *type_name(const Object *dict) {
  if (dict->class) return dict->items == dict->attributes ? YACS : NULL;
  return is_settings_object(dict) ? dict->type->name.data : NULL;
}

static void merge(Evaluator *ev, Object *target, const Object *source, int depth) {
  make_inexact(&ev->heap, target->items, source->items->is_inexact || !depth);
  for (uint32_t i = 0; depth && i < source->items->slots.count && take_step(ev); i++) {
    const Slot *slot = source->items->slots.items[i];
    if (!is_shown(source, slot) || name_is(slot->name, "_delete_")) continue;
    const Value *key = slot_key(ev, slot);
    const Slot *old = find_item(target, key);
    if (!known_dict(slot->value)) {
      put_item(ev, target, key, converted(ev, slot->value, type_name(target)), NULL);
      continue;
    }
    const Value *replaces = setting_of(slot->value, "_delete_");
    bool is_kept = old && known_dict(old->value) && truth_of(replaces).known != YES;
    const Value *part = is_kept ? old->value : empty_settings(ev, type_name(target));
    if (!is_kept) part->object->site = known_dict(slot->value)->site;
    if (!is_kept) put_item(ev, target, key, part, NULL);
    merge(ev, known_dict(part), known_dict(slot->value), depth - 1);
  }
}

void merge_settings(Evaluator *ev, Object *target, const Value *source) {
  if (known_dict(source))
    merge(ev, target, known_dict(source), MAX_DATA_DEPTH);
  else if (source->kind != VALUE_NONE)
    blur_settings(ev, target);
}

static void blur(Evaluator *ev, Object *settings, int depth) {
  make_inexact(&ev->heap, settings->items, true);
  for (uint32_t i = 0; depth && i < settings->items->slots.count && take_step(ev); i++) {
    Slot *slot = settings->items->slots.items[i];
    if (is_constant(slot->value)) slot_write(&ev->heap, slot, usually(ev->arena, slot->value));
    if (known_dict(slot->value)) blur(ev, known_dict(slot->value), depth - 1);
  }
}

void blur_settings(Evaluator *ev, Object *settings) { blur(ev, settings, MAX_DATA_DEPTH); }

const Value *setting_at(Evaluator *ev, const Value *root, Name dotted) {
  Name parent = name_parent(dotted);
  if (!dotted.length || !take_step(ev)) return root;
  ev->nesting++;
  const Value *holder = setting_at(ev, root, parent);
  ev->nesting--;
  const Value *key = parsed_setting(ev, name_last_part(dotted));
  if (known_list(holder) && key->kind == VALUE_INTEGER) return get_item(ev, holder, key, NULL);
  if (!known_dict(holder)) return holder->kind == VALUE_UNKNOWN ? UNKNOWN : ABSENT;
  return table_get(known_dict(holder)->items, name_last_part(dotted));
}

void put_setting(Evaluator *ev, const Value *root, Name dotted, const Value *value) {
  Object *top = known_dict(root);
  if (!top || !take_step(ev)) return;
  if (!dotted.length) {
    merge_settings(ev, top, value);
    return;
  }
  const Value *wrapper = empty_settings(ev, NULL);
  table_put(&ev->heap, wrapper->object->items, name_last_part(dotted), value);
  ev->nesting++;
  put_setting(ev, root, name_parent(dotted), wrapper);
  ev->nesting--;
}

const Value *parsed_setting(Evaluator *ev, Name text) {
  if (name_contains_any(text, "[ { \" ' " WILDCARD)) return UNKNOWN;
  return evaluate_operand(ev, plain_scalar(ev->arena, text));
}

// EasyDict(options), CfgNode(), and their __init__ for a subclass
const Value *makes_settings(Evaluator *ev, const Call *call) {
  const Symbol *type = call->receiver ? call->symbol->parent : call->symbol;
  const Argument *content = find_argument(call, 0, NULL);
  if (content && !known_dict(content->value) && content->value->kind != VALUE_NONE &&
      !call->receiver)
    return known_list(content->value)
               ? converted(ev, content->value, type->name.data)
               : converted_unknown(ev, content->value, call->site, type->name.data);
  const Value *value = call->receiver ? call->receiver : empty_settings(ev, type->name.data);
  Object *settings = known_dict(value);
  if (!settings) return UNKNOWN;
  settings->items = settings->attributes;
  make_inexact(&ev->heap, settings->items, call->has_more_keywords);
  if (content) merge_settings(ev, settings, content->value);
  array_each (argument, &call->arguments) {
    if (argument->keyword.length && !name_is(argument->keyword, "new_allowed"))
      table_put(&ev->heap, settings->items, argument->keyword,
                converted(ev, argument->value, type->name.data));
  }
  return value;
}
