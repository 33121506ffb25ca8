// Reads a Setup. Changes are noticed by content, as the times of a file may not show a quick edit.

#include "api/setup.h"

#include "base/file.h"
#include "base/path.h"
#include "source/landmarks.h"
#include "triage/suppression.h"

enum { MAX_INPUT_MEBIBYTES = 64 };

static uint64_t with_text(uint64_t digest, const char *text) {
  return text ? hash_bytes(digest, text, strlen(text) + 1) : hash_bytes(digest, "", 1);
}

static uint64_t with_file(uint64_t digest, const char *path) {
  if (!path) return digest;
  Buffer content = {0};
  bool was_read = file_read(path, MAX_INPUT_MEBIBYTES, &content, NULL);
  digest = hash_bytes(with_text(digest, was_read ? path : NULL), content.data, content.length);
  buffer_free(&content);
  return digest;
}

static uint64_t with_queries(uint64_t digest, const char *folder, Arena *arena) {
  FolderEntries entries = {0};
  int failure = folder_list(folder, arena, &entries);
  digest = hash_bytes(digest, &failure, sizeof failure);
  // A sum, because the entries come in no order.
  array_each (entry, &entries) {
    Name name = name_of(entry->name);
    if (name_ends_with(name, ".scm") || name_ends_with(name, ".md"))
      digest += with_file(HASH_SEED, path_join(arena, folder, entry->name));
  }
  return digest;
}

static uint64_t digest_of(Setup *setup, const char *folder) {
  const Settings *settings = setup->settings;
  uint64_t digest = with_file(regions_digest(setup->regions, folder), settings->baseline);
  array_each (each, &settings->queries) digest = with_queries(digest, *each, &setup->arena);
  return with_text(digest, setup->root);
}

static uint64_t inputs_digest(const Setup *setup) {
  Arena scratch = {0};
  uint64_t digest = HASH_SEED;
  array_each (folder, &setup->queries) digest = with_queries(digest, *folder, &scratch);
  array_each (path, &setup->baseline_paths) digest = with_file(digest, *path);
  arena_free(&scratch);
  return digest;
}

static bool has_all(const Strings *whole, const Strings *part) {
  array_each (item, part)
    if (!strings_contain(whole, *item)) return false;
  return true;
}

bool setup_lacks(const Setup *setup, const Settings *settings) {
  return !has_all(&setup->queries, &settings->queries) ||
         !has_all(&setup->model_classes, &settings->model_classes);
}

static void add_new(Arena *arena, Strings *whole, const Strings *part) {
  array_each (item, part)
    if (!strings_contain(whole, *item)) array_push(arena, whole, arena_text(arena, *item));
}

void setup_extend(Setup *setup, const Settings *settings) {
  add_new(&setup->arena, &setup->queries, &settings->queries);
  add_new(&setup->arena, &setup->model_classes, &settings->model_classes);
}

Setup *setup_read(const char *directory, const PickleproofOptions *options, Buffer *error) {
  Setup *setup = must_allocate_zeroed(1, sizeof(Setup));
  Arena *arena = &setup->arena;
  Strings paths = {0};
  array_each (path, &options->paths)
    array_push(arena, &paths, path_absolute(arena, directory, *path));
  if (!paths.count) array_push(arena, &paths, directory);
  const char *folder = common_folder(arena, &paths, directory);

  setup->regions = regions_new(directory, &options->assignments, error);
  const char *fault = setup->regions ? regions_error(setup->regions, folder) : NULL;
  if (fault) buffer_add(error, fault);
  if (fault || !setup->regions) {
    setup_delete(setup);
    return NULL;
  }
  setup->region = region_of_folder(setup->regions, folder);
  setup->settings = setup->region->settings;
  setup->reads_baselines = !options->no_baseline;
  setup->root = find_project_root(&paths, arena);
  setup->digest = digest_of(setup, folder);
  setup_extend(setup, setup->settings);
  return setup;
}

bool setup_is_current(Setup *setup, Setup *fresh) {
  return setup->digest == fresh->digest && regions_agree(setup->regions, fresh->regions) &&
         setup->inputs_digest == inputs_digest(setup);
}

// A value that is followed is a warning until the project is seen to copy or save it.
static PickleproofLevel default_level(const Rule *rule) {
  Level highest = LEVEL_NOTE;
  array_each (each, &rule->patterns) {
    Role role = (*each)->shape->role;
    Level level = (*each)->level;
    if (role == ROLE_CURE) continue;
    if (role != ROLE_FINDING && level > LEVEL_WARNING) level = LEVEL_WARNING;
    if (level > highest) highest = level;
  }
  return (PickleproofLevel)highest;
}

static void add_rule(Setup *setup, const Rule *rule) {
  array_push(
      &setup->arena, &setup->rules,
      (PickleproofRule){.name = rule->name,
                        .summary = rule->summary,
                        .page = rule->page,
                        .path = rule->path,
                        .default_level = default_level(rule),
                        .is_selected = settings_enable_rule(setup->settings, rule->name, NULL)});
}

static int compare_rules(const void *left, const void *right) {
  return strcmp(((const PickleproofRule *)left)->name, ((const PickleproofRule *)right)->name);
}

static bool load_rules(Setup *setup, bool is_eager, Buffer *error) {
  setup->rule_set =
      (is_eager ? rule_set_new_reference : rule_set_new)(embedded_queries, &setup->queries, error);
  if (!setup->rule_set) return false;
  const Rule *namesake = rule_set_find(setup->rule_set, name_of(UNUSED_SUPPRESSION.name));
  if (namesake) {
    buffer_printf(error, "%s:1: a built-in rule has this name", namesake->path);
    return false;
  }
  array_each (rule, &setup->rule_set->rules)
    if ((*rule)->reports) add_rule(setup, *rule);
  add_rule(setup, &UNUSED_SUPPRESSION);
  array_sort(&setup->rules, compare_rules);
  array_each (rule, &setup->rules) array_push(&setup->arena, &setup->rule_names, rule->name);
  return settings_check_rules(setup->settings, &setup->rule_names, error);
}

// NULL on failure.
static const Identities *load_baseline(Setup *setup, const char *path, Buffer *error) {
  Arena *arena = &setup->arena;
  Identities *entries = map_get(&setup->baselines, name_of(path));
  if (entries) return entries;
  if (!strings_contain(&setup->baseline_paths, path)) {
    array_push(arena, &setup->baseline_paths, path);
    setup->inputs_digest = with_file(setup->inputs_digest, path);
  }
  entries = arena_new(arena, Identities);
  Buffer reason = {0};
  if (baseline_read(&(BaselineFile){path, setup->root}, arena, entries, &reason)) {
    map_put(arena, &setup->baselines, name_of(path), entries);
    return entries;
  }
  buffer_printf(error, "cannot read the baseline %s: %s",
                path_relative(arena, setup->settings->directory, path), buffer_text(&reason));
  if (file_kind(path) == FILE_MISSING) buffer_add(error, "; `--write-baseline` makes one");
  buffer_free(&reason);
  return NULL;
}

bool setup_add_baselines(Setup *setup, const Settings *settings, Arena *arena, Baselines *baselines,
                         Buffer *error) {
  for (const Settings *each = settings; each && setup->reads_baselines; each = each->outer) {
    if (!each->baseline || (each != settings && file_kind(each->baseline) == FILE_MISSING))
      continue;
    const Identities *entries = load_baseline(setup, each->baseline, error);
    if (!entries) return false;
    array_remove(baselines, entries);
    array_push(arena, baselines, entries);
  }
  return true;
}

bool setup_complete(Setup *setup, const PickleproofOptions *options, Buffer *error) {
  setup->values = options_in_effect(options, setup->settings, &setup->arena);
  setup->inputs_digest = inputs_digest(setup);
  Baselines unused = {0};
  return load_rules(setup, options->eager, error) &&
         setup_add_baselines(setup, setup->settings, &setup->arena, &unused, error);
}

void setup_delete(Setup *setup) {
  if (!setup) return;
  setup_delete(setup->replaced);
  if (setup->rule_set) rule_set_delete(setup->rule_set);
  regions_delete(setup->regions);
  arena_free(&setup->arena);
  free(setup);
}
