#include "flow/heap.h"

enum { INDEXED_FROM = 12 };

Table *table_new(Heap *heap) {
  Table *table = arena_new(heap->arena, Table);
  table->birth = ++heap->clock;
  return table;
}

Object *object_new(Heap *heap, ObjectKind kind, Site site) {
  Object *object = arena_new(heap->arena, Object);
  object->kind = kind;
  object->site = site;
  object->attributes = table_new(heap);
  object->items = table_new(heap);
  return object;
}

Slot *table_find(const Table *table, Name name) {
  if (!(table->name_bits & name_bit(name))) return NULL;
  if (table->index.count) return map_get(&table->index, name);
  array_each (slot, &table->slots) {
    if ((*slot)->name.data && name_equals((*slot)->name, name)) return *slot;
  }
  return NULL;
}

const Value *table_get(const Table *table, Name name) {
  const Slot *slot = table_find(table, name);
  return slot ? slot->value : ABSENT;
}

Slot *table_append(Heap *heap, Table *table) {
  Slot *slot = arena_new(heap->arena, Slot);
  slot->value = ABSENT;
  slot->table = table;
  array_push(heap->arena, &table->slots, slot);
  return slot;
}

Slot *table_slot(Heap *heap, Table *table, Name name) {
  Slot *slot = table_find(table, name);
  if (slot) return slot;
  slot = table_append(heap, table);
  slot->name = name.data ? name : name_of("");
  table->name_bits |= name_bit(slot->name);
  if (table->index.count) {
    map_put(heap->arena, &table->index, name, slot);
  } else if (table->slots.count >= INDEXED_FROM) {
    array_each (each, &table->slots) {
      if ((*each)->name.data) map_put(heap->arena, &table->index, (*each)->name, *each);
    }
  }
  return slot;
}

void slot_write(Heap *heap, Slot *slot, const Value *value) {
  if (slot->value == value) return;
  if (slot->table->birth <= heap->watermark)
    array_push(heap->arena, &heap->journal, (Write){slot, slot->value});
  slot->value = value;
}

Fork fork_begin(Heap *heap) {
  heap->watermark = heap->clock;
  return (Fork){.start = heap->journal.count, .birth = heap->clock + 1};
}

Fork fork_begin_exits(const Heap *heap) {
  return (Fork){.start = heap->journal.count, .birth = UINT32_MAX};
}

static bool is_shared(const Fork *fork, const Slot *slot) {
  return slot->table->birth < fork->birth;
}

void fork_capture(Heap *heap, Fork *fork, const Value *result, const Doubt *doubt) {
  Outcome outcome = {.result = result, .doubt = doubt, .time = heap->clock};
  heap->watermark = heap->clock;
  heap->work += heap->journal.count - fork->start;
  heap->stamp++;
  for (uint32_t i = fork->start; i < heap->journal.count; i++) {
    Slot *slot = heap->journal.items[i].slot;
    if (slot->stamp == heap->stamp || !is_shared(fork, slot) || slot->table->is_finished) continue;
    slot->stamp = heap->stamp;
    array_push(heap->arena, &outcome.writes, (Write){slot, slot->value});
  }
  array_push(heap->arena, &fork->outcomes, outcome);
}

// What an arm did to its own objects stays done, and stays in the journal for the exits around it.
void fork_undo(Heap *heap, const Fork *fork) {
  Write *journal = heap->journal.items;
  for (uint32_t i = heap->journal.count; i-- > fork->start;) {
    Slot *slot = journal[i].slot;
    if (is_shared(fork, slot) && !slot->table->is_finished) slot->value = journal[i].value;
  }
  uint32_t kept = fork->start;
  for (uint32_t i = fork->start; i < heap->journal.count; i++) {
    const Slot *slot = journal[i].slot;
    if (!is_shared(fork, slot) && !slot->table->is_finished) journal[kept++] = journal[i];
  }
  heap->journal.count = kept;
}

static const Value *joined_slot(Heap *heap, const Fork *fork, const Slot *slot) {
  Choice choice = {0};
  for (uint32_t i = 0; i < fork->outcomes.count; i++) {
    const Outcome *outcome = &fork->outcomes.items[i];
    if (slot->table->birth > outcome->time) continue;
    choice_add(&choice, slot->joins[i] ? slot->joins[i] : slot->value, outcome->doubt);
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
    if (outcome->result) choice_add(&results, outcome->result, outcome->doubt);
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
  heap->work += (uint64_t)written.count * count;
  array_each (slot, &written) {
    bool agreed = all_agree(fork, *slot);
    slot_write(heap, *slot, agreed ? (*slot)->joins[0] : joined_slot(heap, fork, *slot));
  }
  return choice_finish(heap->arena, &results);
}
