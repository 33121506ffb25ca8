// A pickle is a program for a small stack machine. This runs it with nothing imported and nothing
// called: a name stays a name, and a call becomes a record of the call.

#pragma once

#include "base/map.h"
#include "base/stream.h"

enum {
  MAX_PICKLE_INSTRUCTIONS = 50000000,
  MAX_PICKLE_MEBIBYTES = 256, // of items
  MAX_PICKLE_STACK = 4000000,
  MAX_PICKLE_MEMO = 4000000,
  MAX_PICKLE_NAMES = 20000,
  MAX_PICKLE_TEXT = 512, // bytes that are kept of a string; the rest is stepped over
  MAX_ITEM_DEPTH = 200,  // that walks follow; a pickle itself may nest without limit
};

typedef enum {
  ITEM_CONSTANT, // .text: None, True, False, or a number that is too long for .integer
  ITEM_INTEGER,
  ITEM_REAL,
  ITEM_TEXT,
  ITEM_BYTES, // only the length is kept
  ITEM_TUPLE,
  ITEM_LIST,
  ITEM_SET,
  ITEM_DICT, // .items holds each key followed by its value
  ITEM_GLOBAL,
  ITEM_OBJECT,
  ITEM_PERSISTENT, // .id: what PyTorch keeps outside the pickle, such as a tensor's data
} ItemKind;

typedef struct Item Item;
typedef Array(Item *) Items;

// A class or function that the pickle names, and all that the pickle does with it.
typedef struct {
  const char *module, *name; // as Python 3 has them
  const char *full_name;
  uint32_t index; // in Pickle.globals
  bool is_called;
  bool is_called_freely; // with more than one word or number, which is all that an enum takes
  bool is_instantiated;  // by `__new__` alone, which only a class has
  bool gets_items, gets_entries;
} Global;

typedef struct {
  Item *maker, *arguments;
  Item *state; // or NULL
  Items items, entries;
  bool is_call; // and not an instantiation
} Made;

struct Item {
  uint8_t kind;   // ItemKind
  uint8_t opcode; // of the instruction that made it
  uint32_t visit; // for walks to mark
  union {
    int64_t integer;
    double real;
    struct {
      const char *text; // ends in NUL, and need not be UTF-8
      uint64_t length;  // in the file
    };
    Items items;
    Global *global;
    Made *made;
    Item *id;
  };
};

typedef enum { PICKLE_WHOLE, PICKLE_CUT, PICKLE_BROKEN, PICKLE_TOO_LARGE } PickleEnd;

typedef struct {
  Item *root; // NULL unless it is whole
  PickleEnd end;
  unsigned protocol; // 0 stands for 1 too
  Array(Global *) globals;
  Items objects, persistents; // in the order in which they are made
  bool uses_opcode[UINT8_MAX + 1];
  bool has_undecodable_text; // a `str` of Python 2 that is not UTF-8
  uint32_t visits;           // the last mark that a walk has taken
} Pickle;

// Reads one pickle, and leaves the stream after it.
Pickle pickle_read(Stream *stream, Arena *arena);

// The name of what made the object, or NULL.
static inline Global *maker_of(const Item *item) {
  bool is_named = item->kind == ITEM_OBJECT && item->made->maker->kind == ITEM_GLOBAL;
  return is_named ? item->made->maker->global : NULL;
}

// The item of a tuple or a list, if there is one and it is of that kind.
const Item *item_at(const Item *sequence, uint32_t index, ItemKind kind);
// The keys and values of a dictionary, or of an object that is filled like one. May be NULL.
const Items *entries_of(const Item *item);
