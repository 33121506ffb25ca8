// A part is not at fault if the model that uses it takes the value away again:
//
//   self.block = Block()        # stores a lambda as `act`
//   self.block.act = nn.ReLU()
//
// The part's own root sees only the first half, so its warning becomes a note.

#include "check/pass.h"

extern const Pass acquittal_pass;

typedef struct {
  Array(Site) stores; // whose marked value was taken away again
  uint32_t by_model;  // how many of them by building and running the root's model
} Cleared;

typedef struct {
  Array(Place) stores;
  Nodes entered; // all that the root called
} Acquittal;

static void observe_clear(Inspection *in, const Event *event) {
  if (event->kind != EVENT_CLEAR) return;
  Cleared *cleared = pass_state(in, &acquittal_pass);
  array_push(in->ev.arena, &cleared->stores, event->site);
}

static void count_cleared(Inspection *in, const Value *instance) {
  Cleared *cleared = pass_state(in, &acquittal_pass);
  if (instance->object->is_model && in->result->root.piece && !in->doubt)
    cleared->by_model = cleared->stores.count;
}

static bool is_convicted(const RootResult *result, Place store) {
  array_each (fault, &result->faults) {
    if (fault->finding.level > LEVEL_NOTE && same_place(fault->finding.store, store)) return true;
  }
  return false;
}

static void record_acquittals(Inspection *in) {
  const Cleared *cleared = pass_state(in, &acquittal_pass);
  Arena *arena = &in->result->arena;
  Acquittal *record = NULL;
  for (uint32_t i = 0; i < cleared->by_model && !in->ev.cut_short; i++) {
    Place store = place_of(&in->ev, cleared->stores.items[i]);
    bool is_repeat = record && same_place(array_last(&record->stores), store);
    if (is_repeat || is_convicted(in->result, store)) continue;
    record = pass_record(in, &acquittal_pass);
    array_push(arena, &record->stores, store);
  }
  for (uint32_t i = 0; record && i < in->ev.entered.capacity; i++) {
    const IdMapEntry *entry = &in->ev.entered.entries[i];
    if (entry->key) array_push(arena, &record->entered, entry->value);
  }
}

static bool acquits(const Acquittal *acquittal, const Sighting *sighting) {
  bool has_cleared = false;
  array_each (store, &acquittal->stores)
    has_cleared |= same_place(*store, sighting->fault.finding.store);
  for (uint32_t i = 0; has_cleared && i < acquittal->entered.count; i++)
    if (acquittal->entered.items[i] == sighting->result->node) return true;
  return false;
}

static void acquit(Conclusion *conclusion) {
  Array(const Acquittal *) all = {0};
  array_each (result, conclusion->results) {
    const Acquittal *acquittal = record_of(*result, &acquittal_pass);
    if (acquittal) array_push(conclusion->arena, &all, acquittal);
  }
  array_each (sighting, &conclusion->sightings) {
    Fault *fault = &sighting->fault;
    for (uint32_t i = 0; i < all.count && fault->finding.level == LEVEL_WARNING; i++) {
      if (!sighting->result || !acquits(all.items[i], sighting)) continue;
      fault->finding.level = LEVEL_NOTE;
      fault->condition = "when used outside the model that cures it";
    }
  }
}

const Pass acquittal_pass = {sizeof(Cleared),
                             sizeof(Acquittal),
                             .observe = observe_clear,
                             .after_building = count_cleared,
                             .finish_root = record_acquittals,
                             .conclude = acquit};
