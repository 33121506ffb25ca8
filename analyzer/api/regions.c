// Tells a report which versions and environments its files were judged by.

#include "api/report.h"
#include "base/path.h"

static bool same_text(const char *a, const char *b) { return a == b || (a && b && !strcmp(a, b)); }

static PickleproofRegion *record_of(PickleproofReport *report, const Region *region) {
  array_each (known, &report->regions) {
    if (same_text(known->torch_version, region->torch.text) &&
        same_text(known->torch_source, region->torch.explanation) &&
        same_text(known->python_version, region->python.text) &&
        same_text(known->python_source, region->python.explanation) &&
        same_text(known->environment, region->environment_name) &&
        known->follows_packages != region->settings->skips_packages)
      return known;
  }
  Arena *arena = &report->arena;
  PickleproofRegion record = {
      .torch_version = arena_text(arena, region->torch.text),
      .torch_source = arena_text(arena, region->torch.explanation),
      .python_version = arena_text(arena, region->python.text),
      .python_source = arena_text(arena, region->python.explanation),
      .environment = region->environment_name ? arena_text(arena, region->environment_name) : NULL,
      .follows_packages = !region->settings->skips_packages,
  };
  array_push(arena, &report->regions, record);
  return &array_last(&report->regions);
}

static int compare_regions(const void *left, const void *right) {
  const PickleproofRegion *a = left;
  const PickleproofRegion *b = right;
  if (a->files != b->files) return a->files < b->files ? 1 : -1;
  int order = strcmp(a->torch_source, b->torch_source);
  return order ? order : strcmp(a->python_source, b->python_source);
}

void report_add_regions(PickleproofReport *report, const Engine *engine, const Modules *named,
                        Arena *arena, Problems *problems) {
  array_each (module, named) {
    const Region *region = project_region(engine->code, *module);
    record_of(report, region)->files++;
    if (region->script_problem.message) array_push(arena, problems, region->script_problem);
    regions_add_problems(engine->setup->regions, path_parent(arena, (*module)->path), arena,
                         problems);
  }
  array_sort(&report->regions, compare_regions);
}

const PickleproofRegion *pickleproof_report_region(const PickleproofReport *report, size_t index) {
  return index < report->regions.count ? &report->regions.items[index] : NULL;
}

const char *pickleproof_report_unread_package(const PickleproofReport *report, size_t index) {
  return index < report->unread_packages.count ? report->unread_packages.items[index] : NULL;
}
