// Some faults show only if whoever uses a definition goes on in a certain way:
//
//   def batches(data, workers=0):
//       return DataLoader(data, num_workers=workers, collate_fn=lambda rows: rows)
//
// What is left to the project's users may be used in any way that it offers. If the project calls
// it itself, those calls tell what happens, and the definition's own warning becomes a note.

#include "check/pass.h"

extern const Pass callers_pass;

static void record_calls(Inspection *in) {
  const RootResult *result = in->result;
  if (result->root.module->is_test || (result->node && result->node->kind == NODE_CLASS)) return;
  for (uint32_t i = 0; i < in->ev.entered.capacity; i++) {
    const IdMapEntry *entry = &in->ev.entered.entries[i];
    if (!entry->key || entry->value == result->node) continue;
    Nodes *called = pass_record(in, &callers_pass);
    array_push(&in->result->arena, called, entry->value);
  }
}

static bool waits_for_callers(const RootResult *result, const PatternIndex *index) {
  (void)index;
  array_each (fault, &result->faults) {
    if (fault->offered && fault->finding.level > LEVEL_NOTE) return true;
  }
  return false;
}

static void leave_to_callers(Conclusion *conclusion) {
  IdMap offered = {0}; // Node to the RootResults that call it
  array_each (sighting, &conclusion->sightings) {
    const Node *node = sighting->fault.offered;
    if (node)
      id_map_put(conclusion->arena, &offered, id_of(node),
                 arena_new(conclusion->arena, RootResults));
  }
  array_each (result, conclusion->results) {
    const Nodes *called = offered.count ? record_of(*result, &callers_pass) : NULL;
    for (uint32_t i = 0; called && i < called->count; i++) {
      RootResults *callers = id_map_get(&offered, id_of(called->items[i]));
      if (callers) array_push(conclusion->arena, callers, *result);
    }
  }
  array_each (sighting, &conclusion->sightings) {
    if (!sighting->fault.offered) continue;
    const RootResults *callers = id_map_get(&offered, id_of(sighting->fault.offered));
    array_each (caller, callers) {
      if (*caller != sighting->result) sighting->fault.finding.level = LEVEL_NOTE;
    }
  }
}

const Pass callers_pass = {.record_size = sizeof(Nodes),
                           .finish_root = record_calls,
                           .needs_whole_project = waits_for_callers,
                           .conclude = leave_to_callers};
