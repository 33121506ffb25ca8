// State that a class loses on its own is no loss if the project makes up for it:
//
//   torch.manual_seed(0)     # the same draw as in training
//   model = Reservoir()
//   model.load_state_dict(saved)
//
// The class's own root cannot see that, so the root that does leaves an excuse.

#include "check/passes/state.h"

extern const Pass excuse_pass;

typedef struct {
  Place store;
  const char *condition;
} Excuse;

typedef struct {
  Array(Excuse) excuses;
  Nodes entered; // all that the root called
} Excuses;

void excuse_store(Inspection *in, Site store, const char *condition) {
  // Tests arrange things as no user does.
  if (!store.node || in->result->root.module->is_test) return;
  Excuses *record = pass_record(in, &excuse_pass);
  Place place = place_of(&in->ev, store);
  array_each (excuse, &record->excuses) {
    if (same_place(excuse->store, place)) return;
  }
  array_push(&in->result->arena, &record->excuses,
             (Excuse){place, arena_text(&in->result->arena, condition)});
}

static void record_entered(Inspection *in) {
  if (!record_of(in->result, &excuse_pass)) return;
  Excuses *record = pass_record(in, &excuse_pass);
  for (uint32_t i = 0; i < in->ev.entered.capacity; i++) {
    const IdMapEntry *entry = &in->ev.entered.entries[i];
    if (entry->key) array_push(&in->result->arena, &record->entered, entry->value);
  }
}

// Nothing makes up for a parameter that is not trained.
static bool can_be_excused(const Fault *fault) {
  const char *check = fault->finding.pattern->check;
  return !(check && strcmp(check, "demoted") == 0) && fault->finding.breaks == OPERATION_RESTORE &&
         fault->finding.level > LEVEL_NOTE && fault->finding.store.module;
}

static bool waits_for_excuse(const RootResult *result, const PatternIndex *index) {
  (void)index;
  array_each (fault, &result->faults) {
    if (can_be_excused(fault)) return true;
  }
  return false;
}

static const Excuse *excuse_for(const Excuses *record, const Sighting *sighting) {
  bool is_covered = !sighting->fault.finding.use.module;
  array_each (excuse, &record->excuses) {
    if (!same_place(excuse->store, sighting->fault.finding.store)) continue;
    array_each (node, &record->entered) is_covered |= *node == sighting->result->node;
    return is_covered ? excuse : NULL;
  }
  return NULL;
}

static void apply_excuses(Conclusion *conclusion) {
  array_each (result, conclusion->results) {
    const Excuses *record = record_of(*result, &excuse_pass);
    if (!record) continue;
    array_each (sighting, &conclusion->sightings) {
      Fault *fault = &sighting->fault;
      const Excuse *excuse =
          sighting->result && can_be_excused(fault) ? excuse_for(record, sighting) : NULL;
      if (!excuse) continue;
      fault->finding.level = LEVEL_NOTE;
      fault->condition = excuse->condition;
    }
  }
}

const Pass excuse_pass = {.record_size = sizeof(Excuses),
                          .finish_root = record_entered,
                          .needs_whole_project = waits_for_excuse,
                          .conclude = apply_excuses};
