// The layout of what is saved: which keys it has, and which kind of state lies under each.

#include "check/files/files.h"
#include "flow/library/training.h"

enum { MAX_CONTENT_DEPTH = 3 };

typedef struct {
  Inspection *in;
  Guards guards; // around the save
} Reader;

const Content *entry_of(const Content *content, const char *key) {
  array_each (entry, &content->entries) {
    if (strcmp((*entry)->key, key) == 0) return *entry;
  }
  return NULL;
}

static void add_value(const Reader *reader, Content *content, const Value *value, int depth);

static void add_entries(const Reader *reader, Content *content, const Object *dict, int depth) {
  Arena *arena = &reader->in->result->arena;
  // Code that we cannot see may have added to it, as a callback does.
  content->has_more_entries |= dict->items->is_inexact || dict->has_escaped || dict->class ||
                               dict->is_global || dict->view || !depth;
  for (uint32_t i = 0; depth && i < dict->items->slots.count && take_step(&reader->in->ev); i++) {
    const Slot *slot = dict->items->slots.items[i];
    if (!slot->name.length || name_contains(slot->name, WILDCARD) ||
        slot->value->kind == VALUE_ABSENT)
      continue;
    const char *key = name_text(arena, slot->name);
    Content *entry = (Content *)entry_of(content, key);
    if (!entry) {
      entry = arena_copy(arena, &(Content){key, .place = content->place}, sizeof(Content));
      array_push(arena, &content->entries, entry);
    }
    add_value(reader, entry, slot->value, depth - 1);
  }
}

static Form form_of(const Value *value) {
  if (value->kind != VALUE_OBJECT) return FORM_UNKNOWN;
  const Object *object = value->object;
  if (object->is_model) return FORM_MODEL;
  if (object->kind != OBJECT_DICT) return FORM_UNKNOWN;
  if (!object->inner) return FORM_DICT;
  if (object->type) return is_scheduler(object->inner) ? FORM_SCHEDULER : FORM_OPTIMIZER;
  return object->items->slots.count ? FORM_UNKNOWN : FORM_WEIGHTS;
}

static void add_weights(const Reader *reader, Naming *naming, const Object *weights) {
  Evaluator *ev = &reader->in->ev;
  const Demands *state = pass_state(reader->in, &files_pass);
  const Taking *taking = id_map_get(&state->takings, id_of(weights));
  const Object *model = object_of(weights->inner);
  if (taking && taking->unwraps && weights->inner->kind == VALUE_UNKNOWN &&
      !(model && model->is_bare)) {
    naming->is_unwrapped = true;
    return;
  }
  Guards guards = taking ? guards_beyond(ev, &taking->guards, &reader->guards) : (Guards){0};
  array_each (guard, &reader->guards) array_push(ev->arena, &guards, *guard);
  add_naming(reader->in, naming, weights->inner, weights->site, &guards);
}

static void add_value(const Reader *reader, Content *content, const Value *value, int depth) {
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    const Value *one = alternative_at(value, i).value;
    if (one->kind == VALUE_ABSENT || one->kind == VALUE_NONE) continue;
    Form form = form_of(one);
    content->forms |= form;
    if (form == FORM_UNKNOWN) continue;
    const Object *object = one->object;
    if (form != FORM_MODEL && object->site.node)
      content->place = place_of(&reader->in->ev, object->site);
    if (form == FORM_DICT) add_entries(reader, content, object, depth);
    if (form != FORM_WEIGHTS) continue;
    add_weights(reader, &content->naming, object);
    // Its keys may have been renamed in place.
    if (object->is_detached || object->has_escaped) content->forms |= FORM_UNKNOWN;
  }
}

Content *content_of(Inspection *in, const Value *value, Site save) {
  Content *content = arena_new(&in->result->arena, Content);
  content->place = place_of(&in->ev, save);
  add_value(&(Reader){in, guards_around(&in->ev, save)}, content, value, MAX_CONTENT_DEPTH);
  return content;
}
