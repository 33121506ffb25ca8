// Hydra composes settings from a folder: a primary file, whose defaults list picks one option of
// each group, and overrides.
//
//   defaults:
//     - model: small          # model/small.yaml, under the key `model`
//     - override /optimizer: adam
//     - _self_

#include "base/file.h"
#include "base/path.h"
#include "flow/config/config.h"

enum { MAX_INCLUDE_DEPTH = 12 };

typedef struct {
  Evaluator *ev;
  const char *folder;
  Map choices;           // a group to the option that overrides its default
  Map groups;            // those that some defaults list names
  const Value *settings; // NULL while the overrides are being collected
} Composer;

// Where a file stands among the groups, and where its content goes.
typedef struct {
  Name group, package;
  int depth;
} Spot;

static Name after(Name name, size_t skipped) {
  return name_of_bytes(name.data + skipped, name.length - skipped);
}

static bool take_prefix(Name *name, const char *prefix) {
  bool is_there = name_starts_with(*name, prefix);
  if (is_there) *name = after(*name, strlen(prefix));
  return is_there;
}

// Cuts "left<sign>right" down to the left part, and gives the right one. No data if there is none.
static Name cut_at(Name *name, const char *sign) {
  const char *at = name_find(*name, name_of(sign));
  if (!at) return (Name){0};
  Name right = after(*name, (size_t)(at - name->data) + 1);
  *name = name_of_bytes(name->data, (size_t)(at - name->data));
  return right;
}

static Name below(Evaluator *ev, Name group, Name path) {
  if (take_prefix(&path, "/") || !group.length) return path;
  if (!path.length) return group;
  return name_of(arena_printf(ev->arena, "%.*s/%.*s", NAME_ARG(group), NAME_ARG(path)));
}

static Name package_below(Evaluator *ev, Name outer, Name package) {
  if (take_prefix(&package, "_global_")) outer = (Name){0};
  take_prefix(&package, "_here_");
  char *dotted = name_text(ev->arena, package);
  for (char *slash = dotted; (slash = strchr(slash, '/'));) *slash = '.';
  dotted += *dotted == '.';
  return *dotted ? name_join(ev->arena, outer, name_of(dotted)) : outer;
}

// # @package _global_
static Name declared_package(Evaluator *ev, const Module *file, Name otherwise) {
  for (const char *at = unit_of(ev, file)->source->text; *(at += strspn(at, " \n")) == '#';
       at += strcspn(at, "\n")) {
    Name line = name_of_bytes(at + strspn(at, "# "), strcspn(at + strspn(at, "# "), "\n"));
    if (!take_prefix(&line, "@package ") || name_contains(line, "_group_")) continue;
    return package_below(ev, (Name){0}, name_of_bytes(line.data, strcspn(line.data, " \n")));
  }
  return otherwise;
}

static void include(Composer *c, Spot spot, const Value *option, bool has_fixed_package);

static void include_options(Composer *c, Spot spot, const Value *options, bool has_fixed_package) {
  const Object *list = known_list(options);
  if (!list) include(c, spot, options, has_fixed_package);
  for (uint32_t i = 0; list && i < list->items->slots.count; i++)
    include(c, spot, list->items->slots.items[i]->value, has_fixed_package);
}

// - [override] [optional] GROUP[@PACKAGE]: OPTION
static void include_group(Composer *c, Spot outer, Name key, const Value *option) {
  Evaluator *ev = c->ev;
  bool is_override = take_prefix(&key, "override ");
  take_prefix(&key, "optional ");
  Name id = below(ev, outer.group, key);
  Name package = cut_at(&key, "@");
  const Value *chosen = map_get(&c->choices, id);
  if (name_starts_with(id, "hydra/")) return;
  if (is_override && !chosen) map_put(ev->arena, &c->choices, id, option);
  if (is_override) return;
  map_put(ev->arena, &c->groups, id, c);
  Spot spot = {below(ev, outer.group, key),
               package_below(ev, outer.package, package.data ? package : key), outer.depth};
  include_options(c, spot, chosen ? chosen : option, package.data != NULL);
}

// - [GROUP/]FILE[@PACKAGE]
static void include_file(Composer *c, Spot outer, const Value *entry) {
  Evaluator *ev = c->ev;
  Name path = entry->text;
  Name package = cut_at(&path, "@");
  const char *name = path_name(name_text(ev->arena, path));
  Name group = name_of_bytes(path.data, path.length - strlen(name));
  if (group.length > 1) group = name_of_bytes(group.data, group.length - 1);
  Spot spot = {below(ev, outer.group, group),
               package_below(ev, outer.package, package.data ? package : group), outer.depth};
  Value *option = value_copy(ev->arena, entry);
  option->text = name_of(name);
  include(c, spot, option, package.data != NULL);
}

static void add_content(Composer *c, Spot spot, const Value *content) {
  if (c->settings && content != NONE) put_setting(c->ev, c->settings, spot.package, content);
}

// What is not in the folder may have been put in the ConfigStore by code that has not run.
static void add_unseen(Composer *c, Spot spot) {
  const Value *unseen = empty_settings(c->ev, NULL);
  make_inexact(&c->ev->heap, unseen->object->items, true);
  add_content(c, spot, unseen);
}

static void include(Composer *c, Spot spot, const Value *option, bool has_fixed_package) {
  Evaluator *ev = c->ev;
  if (option->kind == VALUE_NONE || !take_step(ev)) return;
  Name path = below(ev, spot.group, text_of(ev, option));
  if (!name_ends_with(path, ".yaml")) path = name_join(ev->arena, path, name_of("yaml"));
  const Module *file = spot.depth ? included_file(ev, c->folder, path, option) : NULL;
  const Value *stored = spot.depth-- ? map_get(&ev->config.stored, path) : NULL;
  if (!file && !stored) {
    add_unseen(c, spot);
    return;
  }
  const Value *content = file ? settings_in(ev, file, NULL) : converted(ev, stored, NULL);
  if (file && !has_fixed_package) spot.package = declared_package(ev, file, spot.package);
  const Object *defaults = known_list(setting_of(content, "defaults"));
  if (defaults) table_put(&ev->heap, content->object->items, name_of("defaults"), ABSENT);
  bool has_self = false;
  for (uint32_t i = 0; defaults && i < defaults->items->slots.count; i++) {
    const Value *entry = defaults->items->slots.items[i]->value;
    const Table *pair = known_dict(entry) ? entry->object->items : NULL;
    if (pair && pair->slots.count) {
      include_group(c, spot, pair->slots.items[0]->name, pair->slots.items[0]->value);
    } else if (entry->kind == VALUE_STRING && name_is(entry->text, "_self_")) {
      add_content(c, spot, content);
      has_self = true;
    } else if (entry->kind == VALUE_STRING) {
      include_file(c, spot, entry);
    }
  }
  if (!has_self) add_content(c, spot, content);
}

typedef struct {
  Name key;
  const Value *value; // ABSENT to delete
  bool is_group;
} Override;

// "model=small", "+trainer.steps=3", "~logger"
static Override parsed_override(Composer *c, Name key) {
  Evaluator *ev = c->ev;
  bool deletes = take_prefix(&key, "~");
  while (take_prefix(&key, "+")) continue;
  Name text = cut_at(&key, "=");
  Name group = key;
  cut_at(&group, "@");
  const char *folder = path_absolute(ev->arena, c->folder, name_text(ev->arena, group));
  Override override = {key, deletes ? ABSENT : parsed_setting(ev, text)};
  override.is_group = file_kind(folder) == FILE_FOLDER;
  if (override.is_group)
    map_put(ev->arena, &c->choices, key,
            deletes || override.value == NONE ? NONE : string_value(ev->arena, text));
  return override;
}

static void apply_override(Composer *c, const Override *override) {
  if (override->is_group) return;
  Object *holder = known_dict(setting_at(c->ev, c->settings, name_parent(override->key)));
  if (override->value != ABSENT)
    put_setting(c->ev, c->settings, override->key, override->value);
  else if (holder)
    table_put(&c->ev->heap, holder->items, name_last_part(override->key), ABSENT);
}

// Each file in the folder of a group can be picked on the command line.
static void offer_options(Composer *c) {
  Evaluator *ev = c->ev;
  Strings files = files_below(ev->project, c->folder, ".yaml", ev->arena);
  array_each (path, &files) {
    const char *inside = path_below(c->folder, *path);
    const char *name = path_name(inside);
    if (name == inside || id_map_get(&ev->units, id_of(project_file(ev->project, *path)))) continue;
    Name group = name_of_bytes(inside, (size_t)(name - inside) - 1);
    // experiment=vision/small
    Name outer = name_of_bytes(inside, strcspn(inside, "/"));
    if (!map_get(&c->groups, group) && map_get(&c->groups, outer)) group = outer;
    if (name_starts_with(group, "hydra") ||
        (!map_get(&c->groups, group) && group.length > outer.length))
      continue;
    const char *override =
        arena_printf(ev->arena, "%.*s=%s", NAME_ARG(group), inside + group.length + 1);
    array_push(ev->arena, &ev->config.group_options, (Offer){ev->config.asked, *path, override});
  }
}

// Without a `config_name`, --config-name picks one of the files at the top of the folder.
static void offer_primaries(Composer *c) {
  Evaluator *ev = c->ev;
  Strings files = files_below(ev->project, c->folder, ".yaml", ev->arena);
  array_each (path, &files) {
    if (strcmp(path_parent(ev->arena, *path), c->folder) == 0)
      array_push(ev->arena, &ev->config.group_options, (Offer){ev->config.asked, *path, ""});
  }
}

static const Value *composed(Composer *c, const Value *primary, const Names *texts) {
  Evaluator *ev = c->ev;
  Array(Override) overrides = {0};
  array_each (text, texts) array_push(ev->arena, &overrides, parsed_override(c, *text));
  Spot top = {.depth = MAX_INCLUDE_DEPTH};
  // An option may override a group that comes before it, so all are read twice.
  for (int pass = 0; pass < 2; pass++) {
    c->groups = (Map){0};
    if (pass) c->settings = empty_settings(ev, OMEGACONF);
    include(c, top, primary, false);
    array_each (override, &overrides) {
      if (override->is_group && !map_get(&c->groups, override->key))
        include_group(c, top, override->key, NONE);
    }
  }
  array_each (override, &overrides) apply_override(c, override);
  interpolate(ev, c->settings);
  return c->settings;
}

// A relative path starts at the file that spells it.
static const char *settings_folder(Evaluator *ev, const Module *caller, const Value *path) {
  Name text = path->kind == VALUE_NONE ? name_of(".") : text_of(ev, path);
  if (name_contains(text, WILDCARD)) return located(ev, text);
  const char *start = path_parent(ev->arena, caller->path);
  return located(ev, name_of(path_absolute(ev->arena, start, name_text(ev->arena, text))));
}

static bool has_primary(Evaluator *ev, const char *folder, const Value *name) {
  if (!folder || usual_value(name)->kind != VALUE_STRING) return false;
  Name file = text_of(ev, name);
  if (!name_ends_with(file, ".yaml")) file = name_join(ev->arena, file, name_of("yaml"));
  return included_file(ev, folder, file, NULL) || map_get(&ev->config.stored, file);
}

const Value *entry_point_settings(Evaluator *ev, const Function *function) {
  const Call *options = id_map_get(&ev->config.entry_points, id_of(function->node));
  if (!options) return NULL;
  const Value *path = argument_or(options, 0, "config_path", NONE);
  const Value *name = argument_or(options, 1, "config_name", NONE);
  Composer composer = {ev, settings_folder(ev, options->site.module, path)};
  Names overrides = {0};
  if (name == NONE && composer.folder) {
    if (takes_offer(ev, options->site))
      return composed(&composer,
                      string_value(ev->arena, name_of(path_name(ev->config.offer->path))),
                      &overrides);
    if (!ev->config.offer && !ev->root_definition) offer_primaries(&composer);
  }
  if (!has_primary(ev, composer.folder, name))
    return unknown_settings(ev, options->site, NULL, OMEGACONF);
  if (takes_offer(ev, options->site))
    array_push(ev->arena, &overrides, name_of(ev->config.offer->override));
  const Value *settings = composed(&composer, name, &overrides);
  // The script's own root runs the function too.
  if (!ev->config.offer && !ev->root_definition) offer_options(&composer);
  return settings;
}

// @hydra.main(config_path="conf", config_name="train"), in two steps
static const Value *keeps_options(Evaluator *ev, const Call *call) {
  const Value *decorator = constructed(ev, call);
  id_map_put(ev->arena, &ev->config.entry_points, id_of(decorator->object),
             arena_copy(ev->arena, call, sizeof *call));
  ev->config.is_used = true;
  return decorator;
}

static const Value *makes_entry_point(Evaluator *ev, const Call *call) {
  const Value *function = first_argument(call);
  const Call *options = id_map_get(&ev->config.entry_points, id_of(call->receiver->object));
  if (options && function->kind == VALUE_FUNCTION && function_syntax(ev, function->function))
    id_map_put(ev->arena, &ev->config.entry_points, id_of(function->function->node), options);
  return function;
}

// The detail is the keyword of the folder.
static const Value *initializes(Evaluator *ev, const Call *call) {
  const Value *path = argument_or(call, 0, call->symbol->entry.detail, NONE);
  ev->config.search_path = settings_folder(ev, call->site.module, path);
  ev->config.is_used = true;
  return UNKNOWN;
}

static const Value *composes(Evaluator *ev, const Call *call) {
  const Value *name = argument_or(call, 0, "config_name", NONE);
  Composer composer = {ev, ev->config.search_path};
  if (!has_primary(ev, composer.folder, name))
    return unknown_settings(ev, call->site, NULL, OMEGACONF);
  const Value *given = argument_or(call, 1, "overrides", NONE);
  Elements listed = elements_of(ev, given);
  Names overrides = {0};
  array_each (each, &listed.items) {
    Name text = text_of(ev, each->value);
    if (!name_starts_with(text, WILDCARD)) array_push(ev->arena, &overrides, text);
  }
  return composed(&composer, name, &overrides);
}

// ConfigStore.instance().store(name="small", node=Small, group="model")
static const Value *stores(Evaluator *ev, const Call *call) {
  const Value *name = argument_or(call, 0, "name", UNKNOWN);
  const Value *group = argument_or(call, 2, "group", NONE);
  const Value *node = schema_settings(ev, argument_or(call, 1, "node", UNKNOWN), call->site);
  if (name->kind != VALUE_STRING || !known_dict(node) || find_argument(call, 3, "package"))
    return NONE;
  Name path = below(ev, group == NONE ? (Name){0} : text_of(ev, group), name->text);
  map_put(ev->arena, &ev->config.stored, name_join(ev->arena, path, name_of("yaml")), node);
  ev->config.is_used = ev->config.has_settings = true;
  return NONE;
}

const LibraryEntry hydra_entries[] = {
    {"hydra.main", keeps_options, TRAIT_DECORATOR},
    {"hydra.main.__call__", makes_entry_point, TRAIT_METHOD},
    {"hydra.initialize", initializes, .detail = "config_path"},
    {"hydra.initialize_config_dir", initializes, .detail = "config_dir"},
    {"hydra.core.config_store.ConfigStore.instance", makes_object},
    {"hydra.core.config_store.ConfigStore.instance.store", stores, TRAIT_METHOD},
    {"hydra.compose", composes},
    {0},
};
