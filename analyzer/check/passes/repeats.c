// Warnings that would say nothing new.
//
//   gradient = surrogate.sigmoid()   # returns a local function
//   layers = [Neuron(gradient), nn.Linear(4, 4), Neuron(gradient)]
//
// The cure of a local function or class is at its definition, however many models take it. So the
// first warning in each file tells of the others. And what a test builds ends with the test, unless
// it is copied, saved or sent there. Both become notes, which comments and baselines still match.

#include "check/pass.h"
#include "check/statement.h"

static bool is_test_material(const Fault *fault) {
  const Finding *finding = &fault->finding;
  const Module *maker = finding->origin.module;
  const Piece *test = fault->root.piece;
  if (!test || (finding->class_name && name_is(test->name, finding->class_name))) return false;
  return finding->level == LEVEL_WARNING && fault->root.module->is_test &&
         (finding->anchor.module->is_test || (maker && maker->is_test)) && !finding->performed &&
         !finding->rule->path && !(finding->breaks & (OPERATION_WRAP | OPERATION_SAVE));
}

static bool is_cured_at_definition(const Finding *finding) {
  return !finding->rule->path && finding->origin.module && !finding->origin.module->is_installed &&
         name_in_list(name_of(finding->rule->name), "local-function local-class");
}

static int by_definition(const Finding *a, const Finding *b) {
  int order = strcmp(a->anchor.module->path, b->anchor.module->path);
  if (!order) order = strcmp(a->origin.module->path, b->origin.module->path);
  return order ? order : compare_numbers(a->origin.span.start, b->origin.span.start);
}

static int by_definition_and_anchor(const void *left, const void *right) {
  const Finding *a = &(*(Sighting *const *)left)->fault.finding;
  const Finding *b = &(*(Sighting *const *)right)->fault.finding;
  int order = by_definition(a, b);
  return order ? order : compare_numbers(a->anchor.span.start, b->anchor.span.start);
}

static uint64_t place_key(Place place) {
  return id_of(place.unit->source->text + place.span.start);
}

static uint64_t anchor_key(const Finding *finding) { return place_key(finding->anchor); }

static void mark_as_repeat(Fault *fault) {
  fault->finding.level = LEVEL_NOTE;
  fault->condition = "as a finding further up in this file says";
}

// All are warnings of one definition in one file. Those before `repeats` share the first anchor.
static void fold(Conclusion *conclusion, Sighting **all, uint32_t count, const IdMap *used) {
  uint32_t repeats = 1;
  while (repeats < count &&
         anchor_key(&all[repeats]->fault.finding) == anchor_key(&all[0]->fault.finding))
    repeats++;
  for (uint32_t i = repeats; i < count; i++) {
    const Finding *later = &all[i]->fault.finding;
    if (id_map_get(used, anchor_key(later)) || (later->breaks & ~all[0]->fault.finding.breaks))
      continue;
    mark_as_repeat(&all[i]->fault);
    for (uint32_t j = 0; j < repeats; j++)
      append_trace_step(conclusion->arena, &all[j]->fault, later->anchor, "and here");
  }
}

// self.head = nn.Sequential(nn.Linear(4, 4), nn.Linear(4, 2))   # in `forward`
//
// The first of such layers is the one that fails.
static void fold_new_layers(Conclusion *conclusion) {
  IdMap first = {0}; // the call of the layers, to the Finding that stands first
  for (int is_folding = 0; is_folding < 2; is_folding++) {
    array_each (sighting, &conclusion->sightings) {
      Finding *finding = &sighting->fault.finding;
      const char *check = finding->pattern->check;
      if (sighting->is_withdrawn || finding->level == LEVEL_NOTE || !finding->use.module ||
          !check || strcmp(check, "layer-on-cpu") != 0)
        continue;
      uint64_t call = place_key(finding->use);
      const Finding *known = id_map_get(&first, call);
      if (!known || known->anchor.span.start > finding->anchor.span.start)
        id_map_put(conclusion->arena, &first, call, finding);
      else if (is_folding && known->anchor.module == finding->anchor.module &&
               !same_place(known->anchor, finding->anchor))
        mark_as_repeat(&sighting->fault);
    }
  }
}

static void conclude(Conclusion *conclusion) {
  Array(Sighting *) warnings = {0};
  IdMap used = {0}; // the anchors of what the project copies, saves or sends
  array_each (sighting, &conclusion->sightings) {
    Fault *fault = &sighting->fault;
    if (sighting->is_withdrawn) continue;
    if (is_test_material(fault)) fault->finding.level = LEVEL_NOTE;
    if (!is_cured_at_definition(&fault->finding) || fault->finding.level == LEVEL_NOTE) continue;
    if (fault->finding.use.module)
      id_map_put(conclusion->arena, &used, anchor_key(&fault->finding), sighting);
    else
      array_push(conclusion->arena, &warnings, sighting);
  }
  fold_new_layers(conclusion);
  array_sort(&warnings, by_definition_and_anchor);
  for (uint32_t start = 0, end = 0; start < warnings.count; start = end) {
    const Finding *first = &warnings.items[start]->fault.finding;
    while (end < warnings.count && !by_definition(first, &warnings.items[end]->fault.finding))
      end++;
    fold(conclusion, warnings.items + start, end - start, &used);
  }
}

const Pass repeats_pass = {.conclude = conclude};
