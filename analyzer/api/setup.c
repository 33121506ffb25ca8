// Reads a Setup. Changes are noticed by content, as the times of a file may not show a quick edit.

#include "api/setup.h"

#include "base/file.h"
#include "base/path.h"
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

static uint64_t digest_of(Setup *setup) {
  const Settings *settings = setup->settings;
  uint64_t digest = with_file(with_file(HASH_SEED, settings->path), settings->baseline);
  digest = with_text(with_text(digest, setup->torch.text), setup->torch.explanation);
  array_each (folder, &settings->queries) digest = with_queries(digest, *folder, &setup->arena);
  return with_text(digest, setup->root);
}

Setup *setup_read(const char *directory, const PickleproofOptions *options, Buffer *error) {
  Setup *setup = must_allocate_zeroed(1, sizeof(Setup));
  Arena *arena = &setup->arena;
  setup->settings = settings_new(directory);
  Strings paths = {0};
  array_each (path, &options->paths)
    array_push(arena, &paths, path_absolute(arena, directory, *path));
  if (!paths.count) array_push(arena, &paths, directory);

  bool is_valid = true;
  array_each (each, &options->assignments)
    is_valid = is_valid && settings_set(setup->settings, each->name, each->value, error);
  if (!is_valid || !settings_load(setup->settings, &paths, error)) {
    setup_delete(setup);
    return NULL;
  }
  if (options->no_baseline) setup->settings->baseline = NULL;
  setup->torch = torch_version_find(setup->settings, &paths, arena);
  setup->root = find_project_root(&paths, arena);
  setup->digest = digest_of(setup);
  return setup;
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

static bool load_rules(Setup *setup, Buffer *error) {
  setup->rule_set = rule_set_new(embedded_queries, &setup->settings->queries, error);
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

static bool load_baseline(Setup *setup, Buffer *error) {
  const Settings *settings = setup->settings;
  if (!settings->baseline) return true;
  Buffer reason = {0};
  BaselineFile file = {settings->baseline, setup->root};
  if (baseline_read(file, &setup->arena, &setup->baseline, &reason)) return true;
  buffer_printf(error, "cannot read the baseline %s: %s",
                path_relative(&setup->arena, settings->directory, file.path), buffer_text(&reason));
  if (file_kind(file.path) == FILE_MISSING) buffer_add(error, "; `--write-baseline` makes one");
  buffer_free(&reason);
  return false;
}

bool setup_complete(Setup *setup, const PickleproofOptions *options, Buffer *error) {
  setup->values = options_in_effect(options, setup->settings, &setup->arena);
  return load_rules(setup, error) && load_baseline(setup, error);
}

void setup_delete(Setup *setup) {
  if (!setup) return;
  if (setup->rule_set) rule_set_delete(setup->rule_set);
  settings_delete(setup->settings);
  arena_free(&setup->arena);
  free(setup);
}
