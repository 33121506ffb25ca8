// OpenMMLab's way: configurations that are Python files, and registries that build from them.
//
//   _base_ = ["../_base_/resnet.py"]
//   model = dict(head=dict(type="LinearHead", classes=5))

#include "base/path.h"
#include "flow/config/config.h"

enum { MAX_BASE_DEPTH = 12 };

// The part of `dict(key=...)` or `{"key": ...}` that gives the key its value, or NULL.
static const Node *entry_for(const Node *spelled, Name key) {
  if (!spelled || (spelled->kind != NODE_CALL && spelled->kind != NODE_DICT)) return NULL;
  for (uint32_t i = 0; i < spelled->count; i++) {
    const Node *entry = spelled->children[i];
    const Node *name = entry->kind == NODE_PAIR ? entry->children[0] : entry;
    if (name->kind == (entry == name ? NODE_KEYWORD : NODE_STRING) && name_equals(name->name, key))
      return entry;
  }
  return NULL;
}

// {{_base_.width}}
static const Value *unbraced(const Value *value) {
  const Value *inner = value;
  for (int i = 0; i < 2; i++) {
    if (inner->kind != VALUE_OBJECT || inner->object->kind != OBJECT_SET ||
        inner->object->items->slots.count != 1)
      return value;
    inner = inner->object->items->slots.items[0]->value;
  }
  return inner;
}

// Gives each constant of the settings the line that spells it.
static void place_settings(Evaluator *ev, const Value *settings, Site spelled) {
  const Object *container = known_dict(settings) ? known_dict(settings) : known_list(settings);
  const Node *node = spelled.node;
  for (uint32_t i = 0; container && node && i < container->items->slots.count; i++) {
    Slot *slot = container->items->slots.items[i];
    bool is_item = (node->kind == NODE_LIST || node->kind == NODE_TUPLE) && i < node->count;
    const Node *entry = is_item ? node->children[i] : entry_for(node, slot->name);
    slot_write(&ev->heap, slot, unbraced(slot->value));
    if (!entry) continue;
    if (!slot->value->steps)
      slot_write(&ev->heap, slot, set_at(ev, slot->value, (Site){spelled.module, entry}));
    place_settings(ev, slot->value,
                   (Site){spelled.module, is_item ? entry : entry->children[entry->count - 1]});
  }
}

static const Value *python_settings(Evaluator *ev, const Module *file, int depth);

// The file's statements see `_base_` as the settings that it names.
static const Value *base_settings(Evaluator *ev, Scope *scope, int depth) {
  const Value *settings = empty_settings(ev, MMENGINE);
  Name name = name_of("_base_");
  const Binder *binder = body_binders(scope->body, name);
  const Node *statement = binder ? lower_piece(ev, scope->module, binder->piece) : NULL;
  make_inexact(&ev->heap, settings->object->items, body_binders(scope->body, name_of("*")));
  if (!statement || statement->kind != NODE_ASSIGN) return settings;
  const Value *named = evaluate_in(ev, scope, statement->children[0]);
  Elements paths = elements_of(ev, named);
  if (!known_list(named)) array_push(ev->arena, &paths.items, (Alternative){named});
  array_each (path, &paths.items) {
    const Value *chosen = set_at(ev, path->value, (Site){scope->module, statement->children[1]});
    const Module *file =
        included_file(ev, path_parent(ev->arena, scope->module->path), text_of(ev, chosen), chosen);
    if (file && depth)
      merge_settings(ev, settings->object, python_settings(ev, file, depth - 1));
    else
      make_inexact(&ev->heap, settings->object->items, true);
  }
  run_piece(ev, scope, binder->piece);
  table_put(&ev->heap, scope->names, name, settings);
  scope_get(ev, scope, name);
  return settings;
}

static const Value *python_settings(Evaluator *ev, const Module *file, int depth) {
  if (!take_step(ev)) return UNKNOWN;
  if (!path_is_source(file->path)) return settings_in(ev, file, MMENGINE);
  ev->config.has_settings = true;
  Scope *scope = module_scope(ev, file);
  const Value *settings = base_settings(ev, scope, depth);
  const Value *own = empty_settings(ev, NULL);
  array_each (piece, &scope->body->pieces) {
    const Node *node = piece->kind == PIECE_STATEMENT ? lower_piece(ev, file, piece) : NULL;
    if (!node || node->kind != NODE_ASSIGN || node->children[1]->kind != NODE_NAME) continue;
    Name name = node->children[1]->name;
    if (name_is(name, "_base_")) continue;
    const Value *value = converted(ev, unbraced(scope_get(ev, scope, name)), NULL);
    place_settings(ev, value, (Site){file, node->children[0]});
    table_put(&ev->heap, own->object->items, name, set_at(ev, value, (Site){file, node}));
  }
  merge_settings(ev, settings->object, own);
  return settings;
}

static const Value *loads_file(Evaluator *ev, const Call *call) {
  Question *question = NULL;
  const Value *path = argument_or(call, 0, "filename", UNKNOWN);
  const Module *file = picked_file(ev, call, path, ".py .json " YAML_FILES, &question);
  if (question) question->endings = ".py";
  return file ? python_settings(ev, file, MAX_BASE_DEPTH)
              : unknown_settings(ev, call->site, question, NULL);
}

// {"model.head.classes": 5}
static const Value *merges_options(Evaluator *ev, const Call *call) {
  const Object *options = known_dict(first_argument(call));
  for (uint32_t i = 0; options && i < options->items->slots.count; i++) {
    const Slot *slot = options->items->slots.items[i];
    if (slot->name.length && is_shown(options, slot))
      put_setting(ev, call->receiver, slot->name, slot->value);
  }
  return NONE;
}

static const Value *registers(Evaluator *ev, const Call *call);

// The registry that a decorator is a method of, or NULL.
static const Value *registry_of(Evaluator *ev, Scope *scope, const Node *decorator) {
  const Node *method = decorator->kind == NODE_CALL ? decorator->children[0] : decorator;
  if (method->kind != NODE_ATTRIBUTE) return NULL;
  const Value *callee = evaluate_in(ev, scope, method);
  if (callee->kind != VALUE_LIBRARY || callee->symbol->entry.behaviour != registers) return NULL;
  return callee->receiver ? callee->receiver : &callee->symbol->parent->value;
}

static bool registers_as(const Piece *piece, const Node *decorator, Name key) {
  bool has_name = false;
  for (uint32_t i = 1; decorator->kind == NODE_CALL && i < decorator->count; i++) {
    const Node *name = decorator->children[i];
    if (name->kind == NODE_KEYWORD) name = name->children[0];
    bool is_list = name->kind == NODE_LIST || name->kind == NODE_TUPLE;
    for (uint32_t j = 0; j < (is_list ? name->count : 1); j++) {
      const Node *one = is_list ? name->children[j] : name;
      if (one->kind == NODE_STRING && name_equals(one->name, key)) return true;
      has_name |= one->kind == NODE_STRING;
    }
  }
  return !has_name && name_equals(piece->name, key);
}

typedef struct {
  const Value *registry; // NULL for any
  Name key;
  const Value *found;
  size_t rank;
} Search;

// Registries have parents and scopes. The very registry is best, and then the nearest file.
static void search_file(Evaluator *ev, Search *search, const Module *file) {
  enum { SAME_REGISTRY = 1 << 20 };
  Scope *scope = module_scope(ev, file);
  size_t shared = 1;
  while (file->path[shared] && file->path[shared] == ev->root_module->path[shared]) shared++;
  array_each (piece, &scope->body->pieces) {
    const Node *node = piece->is_decorated ? lower_piece(ev, file, piece) : NULL;
    if (!node || (node->kind != NODE_CLASS && node->kind != NODE_FUNCTION)) continue;
    array_each (decorator, node->kind == NODE_CLASS ? &node->class_syntax->decorators
                                                    : &node->function->decorators) {
      const Value *registry =
          registers_as(piece, *decorator, search->key) ? registry_of(ev, scope, *decorator) : NULL;
      if (!registry) continue;
      bool is_same = search->registry && same_value(registry, search->registry);
      size_t rank = shared + (is_same ? SAME_REGISTRY : 0);
      if (rank > search->rank)
        *search = (Search){search->registry, search->key, scope_get(ev, scope, piece->name), rank};
    }
  }
}

static const Value *registered(Evaluator *ev, const Value *registry, const Value *name) {
  if (usual_value(name)->kind != VALUE_STRING) return name->kind >= VALUE_LIBRARY ? name : UNKNOWN;
  Search search = {registry, name_last_part(text_of(ev, name)), UNKNOWN};
  const Object *object = registry ? object_of(registry) : NULL;
  if (object && table_get(object->items, search.key) != ABSENT)
    return when_present(ev->arena, table_get(object->items, search.key));
  Modules files = project_definers(ev->project, search.key, ev->arena);
  array_each (file, &files) {
    if (!(*file)->is_test || *file == ev->root_module) search_file(ev, &search, *file);
  }
  return search.found->kind == VALUE_ABSENT ? UNKNOWN : search.found;
}

static const Value *built_from(Evaluator *ev, const Call *call, const Value *registry,
                               const Value *settings, const Value *defaults) {
  const Value *name = setting_of(settings, "type");
  if (name == ABSENT) name = setting_of(defaults, "type");
  if (name == ABSENT) return build_named(ev, UNKNOWN, UNKNOWN, call);
  Call made = {call->site};
  add_keywords(ev, &made, settings, "type _scope_");
  add_keywords(ev, &made, defaults, "type _scope_");
  return build_named(ev, name, registered(ev, registry, name), &made);
}

static const Value *own_registry(const Call *call) {
  return call->receiver ? call->receiver : &call->symbol->parent->value;
}

// MODELS.build(dict(type="Net", width=4))
static const Value *builds(Evaluator *ev, const Call *call) {
  return built_from(ev, call, own_registry(call), argument_or(call, 0, "cfg", UNKNOWN),
                    argument_or(call, -1, "default_args", NONE));
}

static const Value *builds_with(Evaluator *ev, const Call *call) {
  return built_from(ev, call, argument_or(call, 1, "registry", NULL),
                    argument_or(call, 0, "cfg", UNKNOWN),
                    argument_or(call, 2, "default_args", NONE));
}

static const Value *gets(Evaluator *ev, const Call *call) {
  return registered(ev, own_registry(call), first_argument(call));
}

// As a decorator it is found by search_file. MODELS.register_module("Conv", module=Conv) runs.
static const Value *registers(Evaluator *ev, const Call *call) {
  const Value *class = argument_or(call, -1, "module", NULL);
  Object *registry = call->receiver ? object_of(call->receiver) : NULL;
  if (!class || !registry) return class ? class : UNKNOWN;
  const Value *name =
      argument_or(call, 0, "name", get_attribute(ev, class, name_of("__name__"), NULL));
  table_put(&ev->heap, registry->items, text_of(ev, name), class);
  return class;
}

// The runner builds the model, and its EMAHook copies it.
static const Value *makes_runner(Evaluator *ev, const Call *call) {
  const Value *settings = argument_or(call, 0, "cfg", UNKNOWN);
  const Value *runner = constructed(ev, call);
  const Value *model =
      built_from(ev, call, NULL, get_attribute(ev, settings, name_of("model"), NULL), NONE);
  store_attribute(ev, runner->object, name_of("model"), model, (Store){0});
  Elements hooks = elements_of(ev, setting_of(settings, "custom_hooks"));
  array_each (hook, &hooks.items) {
    if (name_is(text_of(ev, setting_of(hook->value, "type")), "EMAHook"))
      call_with(ev, &library_symbol(ev->library, name_of("copy.deepcopy"))->value, call->site,
                model, NULL, NULL);
  }
  return runner;
}

static const Value *trains(Evaluator *ev, const Call *call) {
  ev->config.has_trained = true;
  return get_attribute(ev, call->receiver, name_of("model"), NULL);
}

#define REGISTRY_TYPES "{mmengine.Registry mmcv.utils.Registry fvcore.common.registry.Registry}"
#define REGISTRIES "mmengine.{MODELS DATASETS TRANSFORMS HOOKS TASK_UTILS FUNCTIONS}"

const LibraryEntry mmengine_entries[] = {
    {"{mmengine mmcv mmcv.utils}.Config.fromfile", loads_file},
    {"mmengine.ConfigDict.merge_from_dict", merges_options, TRAIT_METHOD},
    {REGISTRY_TYPES, makes_object},
    {REGISTRY_TYPES ".build", builds, TRAIT_METHOD},
    {REGISTRY_TYPES ".get", gets, TRAIT_METHOD},
    {REGISTRY_TYPES ".{register_module register}", registers, TRAIT_METHOD},
    {REGISTRIES ".build", builds},
    {REGISTRIES ".get", gets},
    {REGISTRIES ".register_module", registers},
    {"{mmengine mmcv mmcv.utils}.build_from_cfg", builds_with},
    {"mmengine.runner.Runner.from_cfg", makes_runner},
    {"mmengine.runner.Runner.from_cfg.train", trains, TRAIT_METHOD},
    {0},
};
