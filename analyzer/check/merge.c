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

void merge_results(const RootResults *results, VersionRange torch, Arena *arena,
                   Findings *findings) {
  Arena scratch = {0};
  Conclusion conclusion = {results, torch, &scratch};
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
  for (uint32_t i = 0; i < all.count;) {
    Fault fault = *all.items[i++];
    while (i < all.count && compare_findings(&fault.finding, &all.items[i]->finding) == 0)
      merge_sightings(&fault, all.items[i++]);
    Finding finding = worded(arena, &fault);
    array_push(arena, findings, finding);
  }
  arena_free(&scratch);
}
