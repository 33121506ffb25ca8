// The passes have their last word, and then the sightings with one rule and anchor become one.

#include "check/merge.h"

#include "check/pass.h"
#include "check/wording.h"

int compare_findings(const Finding *a, const Finding *b) {
  int order = a->anchor.module == b->anchor.module
                  ? 0
                  : strcmp(a->anchor.module->path, b->anchor.module->path);
  if (!order) order = compare_numbers(a->anchor.span.start, b->anchor.span.start);
  if (!order) order = strcmp(a->rule->name, b->rule->name);
  return order ? order : compare_numbers(a->anchor.span.end, b->anchor.span.end);
}

// The faults lie in one array, so their addresses keep the order of the roots.
static int by_cause(const void *left, const void *right) {
  const Fault *a = *(const Fault *const *)left;
  const Fault *b = *(const Fault *const *)right;
  int order = compare_findings(&a->finding, &b->finding);
  return order ? order : (a > b) - (a < b);
}

// Notes the use and the files of a sighting. True if any of them is new.
static bool is_new_route(const Finding *finding, IdMap *seen, Arena *scratch) {
  uint32_t known = seen->count;
  const Place *use = &finding->use;
  if (use->module)
    id_map_put(scratch, seen, id_of(use->unit->source->text + use->span.start), finding);
  array_each (step, &finding->trace) id_map_put(scratch, seen, id_of(step->place.module), finding);
  return seen->count > known;
}

// The sightings all have one cause. Those with a use come first among the routes.
static Finding merged(const Fault *const *sightings, uint32_t count, Arena *arena, Arena *scratch) {
  Fault best = *sightings[0];
  for (uint32_t i = 1; i < count; i++) merge_sightings(&best, sightings[i]);
  Finding finding = worded(arena, &best);
  finding.is_from_tests = true;
  IdMap seen = {0};
  is_new_route(&finding, &seen, scratch);
  for (uint32_t i = 0; i < 2 * count; i++) {
    const Fault *fault = sightings[i % count];
    finding.is_from_tests &= fault->root.module->is_test;
    bool has_its_turn = (fault->finding.use.module != NULL) == (i < count);
    bool is_as_grave = fault->finding.level > LEVEL_NOTE || finding.level == LEVEL_NOTE;
    if (has_its_turn && is_as_grave && is_new_route(&fault->finding, &seen, scratch))
      array_push(arena, &finding.routes, worded(arena, fault));
  }
  return finding;
}

void merge_results(const RootResults *results, Project *project, Arena *arena, Findings *findings) {
  Arena scratch = {0};
  Conclusion conclusion = {results, project, &scratch};
  array_each (result, results) {
    array_each (fault, &(*result)->faults)
      array_push(&scratch, &conclusion.sightings, (Sighting){*fault, *result});
  }
  EACH_PASS(conclude, &conclusion);
  Array(const Fault *) all = {0};
  array_each (sighting, &conclusion.sightings) {
    if (!sighting->is_withdrawn) array_push(&scratch, &all, &sighting->fault);
  }
  array_sort(&all, by_cause);
  for (uint32_t start = 0, end = 0; start < all.count; start = end) {
    const Finding *first = &all.items[start]->finding;
    while (end < all.count && compare_findings(first, &all.items[end]->finding) == 0) end++;
    array_push(arena, findings, merged(all.items + start, end - start, arena, &scratch));
  }
  arena_free(&scratch);
}
