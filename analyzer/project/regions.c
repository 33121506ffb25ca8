// The tree of folders that were asked about, and the nearest settings of each.

#include "base/file.h"
#include "base/path.h"
#include "project/regions_state.h"

static const WalkOptions *walk_options_in(void *regions, const char *folder) {
  return &regions_settings(regions, folder)->walk;
}

// NULL if a flag is wrong.
static Settings *settings_from_flags(Regions *regions, Buffer *error) {
  Settings *settings = settings_new(regions->directory);
  settings->walk.in_folder = walk_options_in;
  settings->walk.context = regions;
  array_each (flag, &regions->flags) {
    if (settings_set(settings, flag->name, flag->value, error)) continue;
    settings_delete(settings);
    return NULL;
  }
  return settings;
}

static bool names_environment(Regions *regions, const Settings *settings, Buffer *error) {
  if (!settings_has_flag(settings, "python") || environment_at(regions, settings->python))
    return true;
  buffer_printf(error, "`--python` must name an environment or its interpreter, and %s %s",
                path_relative(&regions->arena, regions->directory, settings->python),
                file_kind(settings->python) == FILE_MISSING ? "does not exist"
                                                            : "has no folder of packages");
  return false;
}

Regions *regions_new(const char *directory, const GivenOptions *flags, Buffer *error) {
  Regions *regions = must_allocate_zeroed(1, sizeof(Regions));
  Arena *arena = &regions->arena;
  regions->directory = arena_text(arena, directory);
  regions->activated = activated_virtual_environments(arena);
  array_each (flag, flags)
    array_push(arena, &regions->flags,
               (GivenOption){arena_text(arena, flag->name), arena_text(arena, flag->value)});
  Settings *settings = settings_from_flags(regions, error);
  if (settings) array_push(arena, &regions->settings, settings);
  if (settings && settings_load_named(settings, error) &&
      names_environment(regions, settings, error))
    return regions;
  regions_delete(regions);
  return NULL;
}

void regions_delete(Regions *regions) {
  if (!regions) return;
  array_each (settings, &regions->settings) settings_delete(*settings);
  arena_free(&regions->arena);
  free(regions);
}

static uint64_t with_text(uint64_t digest, const char *text) {
  return text ? hash_bytes(digest, text, strlen(text) + 1) : hash_bytes(digest, "", 1);
}

static uint64_t with_settings_file(uint64_t digest, const Settings *settings) {
  return hash_word(with_text(digest, settings->path), settings->digest);
}

static void read_own_settings(Regions *regions, Area *area) {
  Buffer error = {0};
  Settings *own = settings_from_flags(regions, &error);
  bool is_valid = settings_load_from(own, area->path, &error);
  if (is_valid && own->path) {
    own->outer = area->settings->path ? area->settings : NULL;
    array_push(&regions->arena, &regions->settings, own);
    area->settings = own;
    area->error = NULL;
    area->settings_digest = with_settings_file(area->settings_digest, own);
    return;
  }
  if (!is_valid) area->error = buffer_finish(&error, &regions->arena);
  settings_delete(own);
}

static Area *area_at(Regions *regions, const char *path) {
  Area *area = map_get(&regions->areas, name_of(path));
  if (area) return area;
  Arena *arena = &regions->arena;
  const char *above = path_parent(arena, path);
  Area *parent = above ? area_at(regions, above) : NULL;
  const Settings *flags = regions->settings.items[0];
  area = arena_new(arena, Area);
  *area = (Area){arena_text(arena, path), parent, parent ? parent->settings : flags,
                 parent ? parent->error : NULL,
                 parent ? parent->settings_digest : with_settings_file(HASH_SEED, flags)};
  map_put(arena, &regions->areas, name_of(area->path), area);
  array_push(arena, &regions->area_list, area);
  if (!flags->isolated && !flags->config && folder_may_have_settings(path))
    read_own_settings(regions, area);
  return area;
}

const Settings *regions_settings(Regions *regions, const char *folder) {
  return area_at(regions, folder)->settings;
}

const char *regions_error(Regions *regions, const char *folder) {
  return area_at(regions, folder)->error;
}

const Region *region_of_folder(Regions *regions, const char *folder) {
  return area_region(regions, area_at(regions, folder));
}

const Region *region_of_file(Regions *regions, const Source *source) {
  Arena scratch = {0};
  const char *folder = path_parent(&scratch, source->path);
  Area *area = area_at(regions, folder ? folder : source->path);
  const Region *region = area_region(regions, area);
  PinFile script = {&scratch};
  pins_of_script(&script, source->text);
  Pin pins[PINNED_COUNT];
  bool has_own = false;
  for (Pinned pinned = PINNED_TORCH; pinned < PINNED_COUNT; pinned++) {
    pins[pinned] = (Pin){.path = source->path};
    if (entries_range(&script.of[pinned], &pins[pinned].range))
      has_own = true;
    else
      pins[pinned] = area->pins[pinned];
  }
  if (has_own) region = region_with_pins(regions, area, pins);
  if (script.fault) {
    Region *marked = arena_copy(&regions->arena, region, sizeof *region);
    marked->script_problem =
        pin_problem(&regions->arena, source->path, script.fault_line, script.fault);
    region = marked;
  }
  arena_free(&scratch);
  return region;
}

void regions_add_problems(Regions *regions, const char *folder, Arena *arena, Problems *problems) {
  Area *area = area_at(regions, folder);
  area_region(regions, area);
  array_each (problem, &area->problems) {
    bool is_new = true;
    array_each (known, problems) is_new = is_new && strcmp(known->path, problem->path) != 0;
    if (is_new) array_push(arena, problems, *problem);
  }
}

static uint64_t environment_digest(uint64_t digest, const Environment *environment) {
  if (!environment) return digest;
  array_each (site, &environment->sites) digest = with_text(digest, *site);
  array_each (folder, &environment->added) digest = with_text(digest, *folder);
  for (uint32_t i = 0; i < environment->mapped.capacity; i++)
    digest = with_text(digest, environment->mapped.entries[i].value);
  return digest;
}

static uint64_t area_digest(Regions *regions, Area *area, bool with_region) {
  uint64_t digest = with_text(area->settings_digest, area->error);
  if (!with_region) return digest;
  const Region *region = area_region(regions, area);
  digest = with_text(with_text(digest, region->torch.text), region->torch.explanation);
  if (region->has_old_transformers) digest = with_text(digest, "transformers 4");
  digest = with_text(with_text(digest, region->python.text), region->python.explanation);
  array_each (problem, &area->problems) digest = with_text(digest, problem->message);
  return environment_digest(digest, region->environment);
}

uint64_t regions_digest(Regions *regions, const char *folder) {
  return area_digest(regions, area_at(regions, folder), true);
}

bool regions_agree(Regions *old, Regions *fresh) {
  array_each (area, &old->area_list) {
    bool with_region = (*area)->region != NULL;
    if (area_digest(old, *area, with_region) !=
        area_digest(fresh, area_at(fresh, (*area)->path), with_region))
      return false;
  }
  return true;
}
