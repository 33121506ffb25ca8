// The mutable state of one root: objects, the tables that hold their slots, and a journal of
// writes. To follow both arms of an undecided branch, a Fork runs each, undoes its writes, and at
// last joins what the arms wrote. All that changes goes through the journal, so that neither the
// order of two arms nor that of two trials can matter.

#pragma once

#include "flow/values/value.h"

typedef struct Table Table;

enum { BEGINNING = 1 }; // on the clock

// A flag, a count or a time, which only set_fact changes. Where arms differ, the greatest holds.
typedef const uint32_t Fact;

// A variable, an attribute or an item. A slot is never removed: its value becomes ABSENT.
typedef struct {
  Name name;        // empty for an item of a sequence, or one whose key is no string
  const Value *key; // of an item of a dict, or NULL
  const Value *value;
  const Table *table;
  const Value *guess;  // what was made up when the attribute was read from something unknown
  Fact is_buffer;      // BufferKind
  bool is_versioned;   // of a module or class: another version of PyTorch may give another value
  bool is_resolved;    // of a module or class: all the pieces that bind it have run
  uint32_t stamp;      // scratch space for forks
  const Value **joins; // likewise
} Slot;

static inline bool is_guess(const Slot *slot) { return slot->value == slot->guess; }

struct Table {
  Array(Slot *) slots;
  Map index; // by name, once there are many
  uint64_t name_bits;
  uint32_t birth;
  Fact is_inexact;  // it may hold more than is listed, or in another order
  bool is_finished; // of a call that has returned, so its writes need no undoing
};

typedef enum {
  OBJECT_INSTANCE,
  OBJECT_LIST,
  OBJECT_TUPLE,
  OBJECT_SET,
  OBJECT_DICT,
  OBJECT_ITERATOR, // its items can be read, but copying and pickling do not see them
} ObjectKind;

// A dict that shows some of a model's attributes: `_modules`, `_parameters` or `_buffers`.
#define MODEL_TABLES "_modules _parameters _buffers"
typedef enum { VIEW_ALL, VIEW_MODULES, VIEW_PARAMETERS, VIEW_BUFFERS } View;

// Which of a model's parameters need no gradient. "Some" is also what doubt comes to.
typedef enum { FROZEN_NONE, FROZEN_ALL, FROZEN_SOME } Frozen;

// Which wrapper an object is; see torch/wrapper.h.
typedef enum {
  WRAPPING_NONE,
  WRAPPING_PARALLEL,
  WRAPPING_DISTRIBUTED,
  WRAPPING_AVERAGED,
  WRAPPING_OTHER, // another library's
} Wrapping;

struct Object {
  ObjectKind kind;
  Class *class;          // if the project defines it
  const Symbol *type;    // otherwise the library call that made it, or NULL
  const Symbol *made_by; // of an instance of a package's class: the name that the project called
  Site site;             // where it was made
  Table *attributes;
  Table *items;
  const Value *inner; // what it wraps or points to, out of sight of copying and pickling
  Slot *hook;         // of a handle: the slot that remove() empties
  Name schema;        // of an unknown argument: the class that its annotation names
  Object *whole;      // of an unknown part of a library's model: that model
  View view;
  uint8_t wrapping;  // Wrapping
  bool is_by_launch; // a wrapper that a library makes only in a run of several processes
  bool is_bare;      // an unknown model that is in no wrapper
  bool is_watched;   // the observer is told of each read, write and call that gets it
  bool is_argument;  // an unknown one of the root itself
  bool is_opaque;    // attributes that nobody was seen to set may exist
  bool is_generator;
  bool is_array;        // one of NumPy's values
  bool is_global;       // made while a module was imported
  bool is_registry;     // a global dict that was empty when it was first asked for a key
  bool stands_for_many; // like blocks that a loop builds; see torch/repeats.c
  bool is_sample;       // built only to try its class, so a subclass may differ

  Fact is_model;       // an unknown object becomes one by being used as one
  Fact has_escaped;    // it was stored, or passed to code that we cannot see
  Fact is_detached;    // of a state dict: it no longer follows the model in `inner`
  Fact has_lost_items; // of a dict: some were taken out
  Fact was_reworked;   // of a dict: it held items, and some were replaced under keys that we cannot
                       // tell
  // The rest is about models.
  Fact in_eval_mode;
  Fact frozen;         // Frozen
  Fact is_trained;     // it was called with gradients on, or gave away its parameters
  Fact was_placed;     // the project calls .to() on it, with whatever device
  Fact was_moved;      // the clock when it last called .to(device)
  Fact overwritten_at; // the clock when weights were last loaded or set by hand
  Fact called_at;      // the clock at its last call
  Fact is_on_meta;     // its own weights have no memory
  Fact is_channels_last;
  Fact handed_over_at; // the clock when code that we cannot see last got it
  Fact was_opened;     // its weights were reached for, and may have been set by hand
  Slot *left_behind;   // if .to() misses it: a tensor that stands for its weights; or NULL
};

typedef struct {
  Slot *slot;
  const Value *value;
} Write;

typedef struct {
  Fact *fact;
  const Table *owner;
  uint32_t value;
} FactWrite;

// A place in the journals.
typedef struct {
  uint32_t slots, facts, tables;
  const Premise *assumed;
} Bookmark;

typedef struct {
  Arena *arena;
  Array(Write) journal; // with the values that were overwritten
  Array(FactWrite) fact_journal;
  Array(Table *) tables;  // those that were made during the imports now under way
  const Premise *assumed; // on the present path
  uint32_t imports;
  uint32_t clock;     // ticks for each table and each step
  uint32_t watermark; // younger tables are unknown to every open fork, and need no journal
  uint32_t stamp;
  uint64_t work; // slots visited, which counts against the limit on steps
} Heap;

Table *table_new(Heap *heap);
Object *object_new(Heap *heap, ObjectKind kind, Site site);

Slot *table_find(const Table *table, Name name);
// The value of that name, or ABSENT.
const Value *table_get(const Table *table, Name name);
// Finds the slot, or adds it as ABSENT.
Slot *table_slot(Heap *heap, Table *table, Name name);
// Adds an ABSENT slot without a name.
Slot *table_append(Heap *heap, Table *table);
void slot_write(Heap *heap, Slot *slot, const Value *value);

static inline void table_put(Heap *heap, Table *table, Name name, const Value *value) {
  slot_write(heap, table_slot(heap, table, name), value);
}

// A fact is as old as its owner: for an object, the table of its attributes.
void set_fact(Heap *heap, const Table *owner, Fact *fact, uint32_t value);
#define SET_FACT(heap, object, field, value)                                                       \
  set_fact((heap), (object)->attributes, &(object)->field, (value))

static inline void make_inexact(Heap *heap, Table *table, bool condition) {
  if (condition) set_fact(heap, table, &table->is_inexact, true);
}

static inline Bookmark heap_bookmark(const Heap *heap) {
  return (Bookmark){heap->journal.count, heap->fact_journal.count, heap->tables.count,
                    heap->assumed};
}

// Between these two, time runs before the program's start: no fork that is open undoes the writes,
// and every later one takes the new tables for old.
Bookmark heap_begin_import(Heap *heap);
void heap_end_import(Heap *heap, Bookmark start);

// The end of one arm.
typedef struct {
  Array(Write) writes; // with the values that the arm left
  Array(FactWrite) facts;
  const Value *result;
  const Doubt *doubt;
  const Premise *assumed;
  uint32_t time;
} Outcome;

typedef struct {
  Bookmark start;
  uint32_t birth; // tables from this time on belong to one arm alone
  Array(Outcome) outcomes;
} Fork;

Fork fork_begin(Heap *heap);
// A fork for the early exits of a function or a loop. Its arms share the objects that they make.
Fork fork_begin_exits(const Heap *heap);
// Whether anything but a plain value has gone, since then, into an object that was there before.
bool has_stored_since(const Heap *heap, const Fork *fork);
// Notes the present state as an outcome.
void fork_capture(Heap *heap, Fork *fork, const Value *result, const Doubt *doubt);
// Goes back to the state in which the fork began.
void fork_undo(Heap *heap, const Fork *fork);
// After fork_undo: writes what the outcomes have in common, and returns their joined results.
const Value *fork_join(Heap *heap, const Fork *fork);
