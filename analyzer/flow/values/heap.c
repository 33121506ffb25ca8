// Tables and the journal.

#include "flow/values/heap.h"

enum { INDEXED_FROM = 12 };

Table *table_new(Heap *heap) {
  Table *table = arena_new(heap->arena, Table);
  table->birth = ++heap->clock;
  if (heap->imports) array_push(heap->arena, &heap->tables, table);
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

void set_fact(Heap *heap, const Table *owner, Fact *fact, uint32_t value) {
  if (*fact == value) return;
  if (owner->birth <= heap->watermark)
    array_push(heap->arena, &heap->fact_journal, (FactWrite){fact, owner, *fact});
  *(uint32_t *)fact = value;
}

Bookmark heap_begin_import(Heap *heap) {
  heap->imports++;
  Bookmark start = heap_bookmark(heap);
  heap->assumed = NULL;
  return start;
}

void heap_end_import(Heap *heap, Bookmark start) {
  heap->imports--;
  heap->assumed = start.assumed;
  heap->journal.count = start.slots;
  heap->fact_journal.count = start.facts;
  while (heap->tables.count > start.tables)
    heap->tables.items[--heap->tables.count]->birth = BEGINNING;
}
