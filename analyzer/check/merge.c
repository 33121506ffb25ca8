#include "check/merge.h"

#include "check/inspection.h"
#include "check/wording.h"

typedef struct {
  Fault fault;
  const RootResult *result; // NULL for a fault that took two roots to see
  uint32_t order;
} Sighting;

typedef Array(Sighting) Sightings;

// What one part of the project settles for all of it.
typedef struct {
  RootResults starters; // the roots that choose a start method
  IdMap cured_rules;
  RootResults acquitters;
} Settled;

static int compare_numbers(uint32_t a, uint32_t b) { return (a > b) - (a < b); }

int compare_findings(const Finding *a, const Finding *b) {
  int order = a->anchor.module == b->anchor.module
                  ? 0
                  : strcmp(a->anchor.module->path, b->anchor.module->path);
  if (!order) order = compare_numbers(a->anchor.span.start, b->anchor.span.start);
  if (!order) order = strcmp(a->rule->name, b->rule->name);
  return order ? order : compare_numbers(a->anchor.span.end, b->anchor.span.end);
}

static int compare_sightings(const void *left, const void *right) {
  const Sighting *a = left;
  const Sighting *b = right;
  int order = compare_findings(&a->fault.finding, &b->fault.finding);
  return order ? order : compare_numbers(a->order, b->order);
}

static Settled settle(const RootResults *results, Arena *scratch) {
  Settled settled = {0};
  array_each (result, results) {
    if ((*result)->start_methods) array_push(scratch, &settled.starters, *result);
    array_each (rule, &(*result)->cured_rules)
      id_map_put(scratch, &settled.cured_rules, id_of(*rule), *rule);
    if ((*result)->cleared.count) array_push(scratch, &settled.acquitters, *result);
  }
  return settled;
}

// A choice holds for the code that its own program reaches, and not for other scripts.
static unsigned start_methods_for(const Settled *settled, const Fault *fault) {
  unsigned methods = 0;
  array_each (starter, &settled->starters) {
    array_each (read, &(*starter)->reads)
      methods |= read->module == fault->root.module ? (*starter)->start_methods : 0;
  }
  return methods;
}

static void add_sighting(const Settled *settled, Arena *scratch, Sightings *all,
                         Sighting sighting) {
  Fault *fault = &sighting.fault;
  if (id_map_get(&settled->cured_rules, id_of(fault->finding.rule))) return;
  unsigned start_methods = fault->may_fork ? start_methods_for(settled, fault) : 0;
  if (start_methods == START_FORK) return;
  if (start_methods == START_SPAWN) {
    fault->may_fork = false;
    if (fault->finding.level == LEVEL_WARNING) fault->finding.level = fault->finding.pattern->level;
  }
  sighting.order = all->count;
  array_push(scratch, all, sighting);
}

static bool acquits(const RootResult *acquitter, const Sighting *sighting) {
  bool has_cleared = false;
  array_each (store, &acquitter->cleared)
    has_cleared |= same_place(*store, sighting->fault.finding.store);
  if (!has_cleared || !sighting->result) return false;
  array_each (node, &acquitter->entered) {
    if (*node == sighting->result->node) return true;
  }
  return false;
}

// A part is not at fault if the model that uses it takes the value away again.
static bool is_acquitted(const Settled *settled, const Sighting *group, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    bool is_excused = group[i].fault.finding.level == LEVEL_NOTE;
    array_each (acquitter, &settled->acquitters)
      is_excused = is_excused || acquits(*acquitter, &group[i]);
    if (!is_excused) return false;
  }
  return true;
}

static Fault merged(const Settled *settled, const Sighting *group, uint32_t count) {
  Fault fault = group[0].fault;
  for (uint32_t i = 1; i < count; i++) merge_sightings(&fault, &group[i].fault);
  if (fault.finding.level == LEVEL_WARNING && is_acquitted(settled, group, count)) {
    fault.finding.level = LEVEL_NOTE;
    fault.condition = "when used outside the model that cures it";
  }
  return fault;
}

void merge_results(const RootResults *results, VersionRange torch, Arena *arena,
                   Findings *findings) {
  Arena scratch = {0};
  Settled settled = settle(results, &scratch);
  Sightings all = {0};
  Faults refused = {0};
  array_each (result, results) {
    array_each (fault, &(*result)->faults)
      add_sighting(&settled, &scratch, &all, (Sighting){*fault, *result});
  }
  match_loads(results, torch, &scratch, &refused);
  array_each (fault, &refused) add_sighting(&settled, &scratch, &all, (Sighting){*fault, NULL});
  array_sort(&all, compare_sightings);
  for (uint32_t start = 0, end = 0; start < all.count; start = end) {
    const Finding *first = &all.items[start].fault.finding;
    while (end < all.count && compare_findings(first, &all.items[end].fault.finding) == 0) end++;
    Fault fault = merged(&settled, &all.items[start], end - start);
    Finding finding = worded(arena, &fault);
    array_push(arena, findings, finding);
  }
  arena_free(&scratch);
}
