// Forks: undoing what one arm wrote, and joining what all of them did.

#include "flow/values/heap.h"

Fork fork_begin(Heap *heap) {
  heap->watermark = heap->clock;
  return (Fork){.start = heap_bookmark(heap), .birth = heap->clock + 1};
}

Fork fork_begin_exits(const Heap *heap) {
  return (Fork){.start = heap_bookmark(heap), .birth = UINT32_MAX};
}

// Whether the table is one that all arms see.
static bool is_shared(const Fork *fork, const Table *table) {
  return table->birth < fork->birth && !table->is_finished;
}

static bool is_private(const Fork *fork, const Table *table) {
  return table->birth >= fork->birth && !table->is_finished;
}

bool has_stored_since(const Heap *heap, const Fork *fork) {
  for (uint32_t i = fork->start.slots; i < heap->journal.count; i++) {
    const Slot *slot = heap->journal.items[i].slot;
    if (is_shared(fork, slot->table) && !is_plain(slot->value)) return true;
  }
  return false;
}

static void capture_facts(Heap *heap, const Fork *fork, Outcome *outcome) {
  heap->work += heap->fact_journal.count - fork->start.facts;
  for (uint32_t i = fork->start.facts; i < heap->fact_journal.count; i++) {
    FactWrite write = heap->fact_journal.items[i];
    write.value = *write.fact;
    if (is_shared(fork, write.owner)) array_push(heap->arena, &outcome->facts, write);
  }
}

static void undo_facts(Heap *heap, const Fork *fork) {
  FactWrite *journal = heap->fact_journal.items;
  for (uint32_t i = heap->fact_journal.count; i-- > fork->start.facts;)
    if (is_shared(fork, journal[i].owner)) *(uint32_t *)journal[i].fact = journal[i].value;
  uint32_t kept = fork->start.facts;
  for (uint32_t i = kept; i < heap->fact_journal.count; i++)
    if (is_private(fork, journal[i].owner)) journal[kept++] = journal[i];
  heap->fact_journal.count = kept;
}

static uint32_t fact_after(Heap *heap, const Outcome *outcome, Fact *fact) {
  heap->work += outcome->facts.count / 8;
  array_each (write, &outcome->facts) {
    if (write->fact == fact) return write->value;
  }
  return *fact;
}

// A fact rises with any arm, and falls only as far as all of them let it.
static void join_fact(Heap *heap, const Fork *fork, const Outcome *own, FactWrite write) {
  array_each (other, &fork->outcomes) {
    if (write.value >= *write.fact) break;
    uint32_t value = other == own ? 0 : fact_after(heap, other, write.fact);
    if (value > write.value) write.value = value;
  }
  set_fact(heap, write.owner, write.fact, write.value);
}

void fork_capture(Heap *heap, Fork *fork, const Value *result, const Doubt *doubt) {
  Outcome outcome = {
      .result = result, .doubt = doubt, .assumed = heap->assumed, .time = heap->clock};
  heap->watermark = heap->clock;
  heap->work += heap->journal.count - fork->start.slots;
  heap->stamp++;
  for (uint32_t i = fork->start.slots; i < heap->journal.count; i++) {
    Slot *slot = heap->journal.items[i].slot;
    if (slot->stamp == heap->stamp || !is_shared(fork, slot->table)) continue;
    slot->stamp = heap->stamp;
    array_push(heap->arena, &outcome.writes, (Write){slot, slot->value});
  }
  capture_facts(heap, fork, &outcome);
  array_push(heap->arena, &fork->outcomes, outcome);
}

// What an arm did to its own objects stays done, and stays in the journal for the exits around it.
void fork_undo(Heap *heap, const Fork *fork) {
  Write *journal = heap->journal.items;
  for (uint32_t i = heap->journal.count; i-- > fork->start.slots;) {
    Slot *slot = journal[i].slot;
    if (is_shared(fork, slot->table)) slot->value = journal[i].value;
  }
  uint32_t kept = fork->start.slots;
  for (uint32_t i = fork->start.slots; i < heap->journal.count; i++)
    if (is_private(fork, journal[i].slot->table)) journal[kept++] = journal[i];
  heap->journal.count = kept;
  heap->assumed = fork->start.assumed;
  undo_facts(heap, fork);
}

static const Value *joined_slot(Heap *heap, const Fork *fork, const Slot *slot) {
  Choice choice = {0};
  for (uint32_t i = 0; i < fork->outcomes.count; i++) {
    const Outcome *outcome = &fork->outcomes.items[i];
    if (slot->table->birth > outcome->time) continue;
    choice_add_on_path(&choice, slot->joins[i] ? slot->joins[i] : slot->value, outcome->doubt,
                       outcome->assumed);
  }
  return choice_finish(heap->arena, &choice);
}

static bool all_agree(const Fork *fork, const Slot *slot) {
  for (uint32_t i = 1; i < fork->outcomes.count; i++)
    if (slot->joins[i] != slot->joins[0]) return false;
  return true;
}

const Value *fork_join(Heap *heap, const Fork *fork) {
  uint32_t count = fork->outcomes.count;
  Array(Slot *) written = {0};
  Choice results = {0};
  heap->stamp++;
  for (uint32_t i = 0; i < count; i++) {
    const Outcome *outcome = &fork->outcomes.items[i];
    if (outcome->result)
      choice_add_on_path(&results, outcome->result, outcome->doubt, outcome->assumed);
    array_each (write, &outcome->facts) join_fact(heap, fork, outcome, *write);
    array_each (write, &outcome->writes) {
      Slot *slot = write->slot;
      if (slot->stamp != heap->stamp) {
        slot->stamp = heap->stamp;
        slot->joins = arena_new_array(heap->arena, const Value *, count);
        array_push(heap->arena, &written, slot);
      }
      slot->joins[i] = write->value;
    }
  }
  if (count == 1) heap->assumed = fork->outcomes.items[0].assumed;
  heap->work += (uint64_t)written.count * count;
  array_each (slot, &written) {
    bool agreed = all_agree(fork, *slot);
    slot_write(heap, *slot, agreed ? (*slot)->joins[0] : joined_slot(heap, fork, *slot));
  }
  return choice_finish(heap->arena, &results);
}
