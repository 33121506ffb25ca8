// Finds a folder's environment, and the versions to judge it by. Each source is asked in turn, from
// the most deliberate to the least.

#include "base/path.h"
#include "project/regions_state.h"

static const char *const LOCAL_ENVIRONMENTS[] = {".venv", "venv", ".conda", ".pixi/envs/default",
                                                 "env"};

// The first PyTorch that runs on each Python.
static const struct {
  uint32_t torch, python;
} FIRST_SUPPORT[] = {
    {TORCH_VERSION(2, 9), NEWEST_KNOWN_PYTHON},
    {TORCH_VERSION(2, 5), PYTHON_VERSION(3, 13)},
    {TORCH_VERSION(2, 2), PYTHON_VERSION(3, 12)},
    {TORCH_VERSION(2, 0), PYTHON_VERSION(3, 11)},
    {0, PYTHON_VERSION(3, 10)},
};

// In the table of environments, the answer "there is none".
static const Environment NONE = {0};

const Environment *environment_at(Regions *regions, const char *path) {
  if (!path || !*path) return NULL;
  Arena *arena = &regions->arena;
  const Environment *environment = map_get(&regions->environments, name_of(path));
  if (!environment) {
    environment = environment_read(path_absolute(arena, regions->directory, path), arena);
    map_put(arena, &regions->environments, name_of(arena_text(arena, path)),
            environment ? environment : &NONE);
  }
  return environment == &NONE ? NULL : environment;
}

// One without PyTorch is seldom the project's, and only stands in for want of another.
static const Environment *better(const Environment *first, const Environment *second) {
  return !first || (!first->torch && second && second->torch) ? second : first;
}

static const Environment *environment_inside(Regions *regions, const Area *area) {
  const Environment *best = NULL;
  for (size_t i = 0; i < COUNT_OF(LOCAL_ENVIRONMENTS); i++) {
    const char *name = LOCAL_ENVIRONMENTS[i];
    best = better(best, environment_at(regions, path_absolute(&regions->arena, area->path, name)));
  }
  return best;
}

static const Environment *environment_for(Regions *regions, const Area *area) {
  const Environment *best = environment_at(regions, area->settings->python);
  if (best) return best;
  const char *package = area->marks->installed;
  if (package) best = environment_at(regions, path_parent(&regions->arena, package));
  array_each (path, &regions->activated) best = better(best, environment_at(regions, *path));
  return better(better(best, area->local), environment_at(regions, activated_conda_environment()));
}

static const char *range_text(Arena *arena, VersionRange range) {
  const unsigned minors = TORCH_VERSION(1, 0);
  const char *oldest = arena_printf(arena, "%u.%u", range.oldest / minors, range.oldest % minors);
  if (range_is_exact(range)) return oldest;
  return arena_printf(arena, "%s-%u.%u", oldest, range.newest / minors, range.newest % minors);
}

// What is known of one of the two versions.
typedef struct {
  const char *option, *setting;
  Pin pin;
  uint32_t installed;
  VersionRange known;
  unsigned assumed; // if nothing names a version, and it is not the newest
} Evidence;

static KnownVersion version_from(const Evidence *evidence, const Region *region, Arena *arena) {
  const Settings *settings = region->settings;
  bool is_newest = !evidence->assumed || evidence->assumed >= evidence->known.newest;
  unsigned assumed = is_newest ? evidence->known.newest : evidence->assumed;
  VersionRange range = {assumed, assumed};
  const char *file = NULL;
  const char *explanation = is_newest ? "the newest known" : "assumed";
  if (evidence->setting && specifier_range(evidence->setting, &range)) {
    explanation = arena_printf(arena, "from --%s", evidence->option);
    if (!settings_has_flag(settings, evidence->option)) file = settings->path;
  } else if (evidence->pin.path) {
    range = evidence->pin.range;
    file = evidence->pin.path;
  } else if (evidence->installed) {
    range = (VersionRange){evidence->installed, evidence->installed};
    explanation = arena_printf(arena, "from the environment %s", region->environment_name);
  }
  if (file)
    explanation = arena_printf(arena, "from %s", path_relative(arena, settings->directory, file));
  range = range_closed(range, evidence->known);
  return (KnownVersion){range, range_text(arena, range), explanation};
}

static VersionRange pythons_for(VersionRange torch) {
  size_t row = 0;
  while (torch.newest < FIRST_SUPPORT[row].torch) row++;
  return (VersionRange){OLDEST_KNOWN_PYTHON, FIRST_SUPPORT[row].python};
}

const Region *region_with_pins(Regions *regions, const Area *area, const Pin *pins) {
  Arena *arena = &regions->arena;
  const Settings *settings = area->settings;
  const Environment *environment = environment_for(regions, area);
  Buffer key = {0};
  buffer_printf(&key, "%p %p", (const void *)settings, (const void *)environment);
  for (const Pin *pin = pins; pin < pins + PINNED_COUNT; pin++)
    if (pin->path)
      buffer_printf(&key, "\n%td %u %u %s", pin - pins, pin->range.oldest, pin->range.newest,
                    pin->path);
  Region *region = map_get(&regions->regions, name_of(key.data));
  if (region) {
    buffer_free(&key);
    return region;
  }
  region = arena_new(arena, Region);
  map_put(arena, &regions->regions, name_of(buffer_finish(&key, arena)), region);
  *region = (Region){settings, .environment = environment};
  if (environment) {
    const char *inside = path_below(regions->directory, environment->prefix);
    region->environment_name = inside && *inside ? inside : environment->prefix;
  }
  Evidence torch = {"torch-version", settings->torch_version, pins[PINNED_TORCH],
                    environment ? environment->torch : 0,
                    (VersionRange){OLDEST_KNOWN_TORCH, NEWEST_KNOWN_TORCH}};
  region->torch = version_from(&torch, region, arena);
  Evidence python = {"python-version",
                     settings->python_version,
                     pins[PINNED_PYTHON],
                     environment ? environment->python : 0,
                     pythons_for(region->torch.range),
                     ASSUMED_PYTHON};
  region->python = version_from(&python, region, arena);
  const Pin *pin = &pins[PINNED_TRANSFORMERS];
  uint32_t transformers = pin->path     ? pin->range.newest
                          : environment ? environment->transformers
                                        : 0;
  region->has_old_transformers = transformers && transformers < TORCH_VERSION(5, 0);
  return region;
}

// The settings are shared, and the environment that they name may be missing here, as in CI.
static void check_named_environment(Regions *regions, Area *area) {
  const Settings *settings = area->settings;
  bool is_first = !area->parent || area->parent->settings != settings;
  if (!is_first || !settings->python || environment_at(regions, settings->python)) return;
  Arena *arena = &regions->arena;
  const char *message = arena_printf(arena, "`python` names %s, which is no environment",
                                     path_relative(arena, regions->directory, settings->python));
  array_push(arena, &area->problems, (Problem){settings->path, .message = message});
}

// Nothing above a repository belongs to it, and neither does what lies in a home folder or /tmp.
static bool inherits(const Area *area) {
  if (!area->parent || area->marks->repository == area->marks->folder) return false;
  return area->marks->repository || !is_shared_folder(area->parent->path);
}

static void find_marks(Regions *regions, Area *area) {
  if (area->marks) return;
  if (area->parent) find_marks(regions, area->parent);
  area->marks =
      landmarks_below(&regions->arena, area->parent ? area->parent->marks : NULL, area->path);
  check_named_environment(regions, area);
}

const Region *area_region(Regions *regions, Area *area) {
  if (area->region) return area->region;
  find_marks(regions, area);
  if (!area->marks->installed) {
    pins_of_folder(area->path, area->pins, &regions->arena, &area->problems);
    if (!area->marks->package_top) area->local = environment_inside(regions, area);
  }
  if (inherits(area)) {
    Area *parent = area->parent;
    area_region(regions, parent);
    for (Pinned pinned = PINNED_TORCH; pinned < PINNED_COUNT; pinned++)
      pin_refine(&area->pins[pinned], parent->pins[pinned]);
    area->local = better(area->local, parent->local);
    array_each (problem, &parent->problems) array_push(&regions->arena, &area->problems, *problem);
  }
  return area->region = region_with_pins(regions, area, area->pins);
}
