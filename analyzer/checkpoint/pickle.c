// The instructions of all protocols, from 0 to 5, as a table: how each one's argument is written,
// and what it does.

#include "checkpoint/pickle.h"

#include <ctype.h>

#include "base/file.h"
#include "base/utf8.h"

enum { LINE = -1, MAX_WORD = 40, SMALL_INTEGERS = 256, NEWEST_PROTOCOL = 5 };

typedef struct {
  Stream *stream;
  Arena *arena;
  Pickle pickle;
  Items stack;
  Array(uint32_t) marks;
  IdMap memo;
  Map globals;
  Item *small_integers[SMALL_INTEGERS];
  bool has_ended;
  // The instruction at hand, and its argument.
  uint8_t opcode;
  int variant;
  uint64_t number;
  const char *line;
} Machine;

static void end(Machine *m, PickleEnd how) {
  if (!m->has_ended) m->pickle.end = how;
  m->has_ended = true;
}

static Item *new_item(Machine *m, ItemKind kind) {
  Item *item = arena_new(m->arena, Item);
  *item = (Item){kind, m->opcode};
  return item;
}

static Item *push(Machine *m, Item *item) {
  array_push(NULL, &m->stack, item);
  return item;
}

static uint32_t floor_of(const Machine *m) { return m->marks.count ? array_last(&m->marks) : 0; }

// After a fault these go on with an empty tuple, so that no instruction has to check.
static Item *top(Machine *m) {
  if (m->stack.count > floor_of(m)) return array_last(&m->stack);
  end(m, PICKLE_BROKEN);
  return push(m, new_item(m, ITEM_TUPLE));
}

static Item *pop(Machine *m) {
  Item *item = top(m);
  m->stack.count--;
  return item;
}

// Takes `count` items off the stack, or with a negative count all down to the mark.
static Items pop_many(Machine *m, int count) {
  uint32_t present = m->stack.count - floor_of(m);
  if (count < 0 ? !m->marks.count : present < (uint32_t)count) {
    end(m, PICKLE_BROKEN);
    return (Items){0};
  }
  uint32_t taken = count < 0 ? present : (uint32_t)count;
  m->marks.count -= count < 0;
  m->stack.count -= taken;
  return (Items){taken ? m->stack.items + m->stack.count : NULL, taken, taken};
}

static Item *container(Machine *m, ItemKind kind, Items items) {
  Item *item = new_item(m, kind);
  item->items = items;
  if (items.count)
    item->items.items = arena_copy(m->arena, (void *)items.items, items.count * sizeof(Item *));
  return item;
}

static const char *kept_text(Machine *m, char *bytes, size_t length) {
  for (size_t i = 0; i < length; i++)
    if (!bytes[i]) bytes[i] = '?';
  return name_text(m->arena, (Name){bytes, (uint32_t)length});
}

static const char *read_line(Machine *m) {
  char kept[MAX_PICKLE_TEXT];
  size_t length = 0;
  char c = 0;
  while (stream_read(m->stream, &c, 1) && c != '\n')
    if (length < sizeof kept) kept[length++] = c;
  if (c != '\n') end(m, PICKLE_CUT);
  return kept_text(m, kept, length);
}

// Reads the start of the `m->number` bytes that follow, and steps over the rest.
static size_t read_counted(Machine *m, char *kept, size_t room) {
  if (m->number > stream_left(m->stream)) {
    end(m, PICKLE_CUT);
    return 0;
  }
  size_t length = stream_read(m->stream, kept, m->number < room ? (size_t)m->number : room);
  m->stream->at += m->number - length;
  return length;
}

/* Plain values */

static void do_constant(Machine *m) {
  static const char *const NAMES[] = {"None", "True", "False", "a very large number"};
  push(m, new_item(m, ITEM_CONSTANT))->text = NAMES[m->variant];
}

static void push_integer(Machine *m, int64_t integer) {
  push(m, new_item(m, ITEM_INTEGER))->integer = integer;
}

static void do_integer(Machine *m) {
  push_integer(m, m->line ? strtoll(m->line, NULL, 10) : (int32_t)(uint32_t)m->number);
}

static void do_small_integer(Machine *m) {
  Item **shared = &m->small_integers[m->number];
  if (*shared) {
    push(m, *shared);
    return;
  }
  do_integer(m);
  *shared = top(m);
}

static void do_long(Machine *m) {
  char bytes[sizeof(int64_t)];
  size_t length = read_counted(m, bytes, sizeof bytes);
  uint64_t bits = length && (bytes[length - 1] & 0x80) ? UINT64_MAX : 0;
  while (length--) bits = bits << 8 | (unsigned char)bytes[length];
  if (m->number > sizeof bytes)
    do_constant(m);
  else
    push_integer(m, (int64_t)bits);
}

static void do_real(Machine *m) {
  Item *item = push(m, new_item(m, ITEM_REAL));
  uint64_t bits = __builtin_bswap64(m->number);
  memcpy(&item->real, &bits, sizeof bits);
  if (m->line) item->real = strtod(m->line, NULL);
}

static void do_text(Machine *m) {
  char kept[MAX_PICKLE_TEXT];
  Item *item = push(m, new_item(m, ITEM_TEXT));
  item->text = m->line ? m->line : kept_text(m, kept, read_counted(m, kept, sizeof kept));
  item->length = m->line ? strlen(m->line) : m->number;
}

static void do_quoted_text(Machine *m) {
  size_t length = strlen(m->line);
  if (length >= 2) m->line = name_text(m->arena, (Name){m->line + 1, (uint32_t)length - 2});
  do_text(m);
}

static void do_old_text(Machine *m) {
  do_text(m);
  const char *text = top(m)->text;
  // What is kept of a longer string may end within a character.
  const char *last = text + strlen(text) - (m->number > MAX_PICKLE_TEXT && *text ? 4 : 0);
  while (text < last && utf8_length(text)) text += utf8_length(text);
  m->pickle.has_undecodable_text |= text < last;
}

static void do_bytes(Machine *m) {
  char none = 0;
  read_counted(m, &none, 0);
  push(m, new_item(m, ITEM_BYTES))->length = m->number;
}

/* Containers */

static void do_empty(Machine *m) { push(m, new_item(m, m->variant)); }
static void do_tuple(Machine *m) { push(m, container(m, ITEM_TUPLE, pop_many(m, m->variant))); }

static void do_marked(Machine *m) {
  Items items = pop_many(m, -1);
  if (m->variant == ITEM_DICT && items.count % 2) end(m, PICKLE_BROKEN);
  push(m, container(m, m->variant, items));
}

static void add_items(Machine *m, bool are_entries) {
  Items added = pop_many(m, m->variant);
  Item *target = top(m);
  bool suits = are_entries ? target->kind == ITEM_DICT
                           : target->kind == ITEM_LIST || target->kind == ITEM_SET;
  if ((!suits && target->kind != ITEM_OBJECT) || (are_entries && added.count % 2))
    end(m, PICKLE_BROKEN);
  if (m->has_ended) return;
  Items *items = &target->items;
  if (!suits) items = are_entries ? &target->made->entries : &target->made->items;
  array_each (item, &added) array_push(m->arena, items, *item);
  Global *maker = maker_of(target);
  if (maker) *(are_entries ? &maker->gets_entries : &maker->gets_items) = true;
}

static void do_append(Machine *m) { add_items(m, false); }
static void do_set_items(Machine *m) { add_items(m, true); }

/* Names and calls */

// Protocol 2, which torch.save uses, writes the names of Python 2.
static void modernize(const char **module, const char **name) {
  static const char *const MODULES[][2] = {{"__builtin__", "builtins"},
                                           {"copy_reg", "copyreg"},
                                           {"commands", "subprocess"},
                                           {"cPickle", "pickle"}};
  static const char *const BUILT_INS[][2] = {
      {"xrange", "range"}, {"unicode", "str"}, {"long", "int"}};
  for (size_t i = 0; i < COUNT_OF(BUILT_INS) && strcmp(*module, "__builtin__") == 0; i++)
    if (strcmp(*name, BUILT_INS[i][0]) == 0) *name = BUILT_INS[i][1];
  for (size_t i = 0; i < COUNT_OF(MODULES); i++)
    if (strcmp(*module, MODULES[i][0]) == 0) *module = MODULES[i][1];
}

static Item *global_item(Machine *m, const char *module, const char *name) {
  modernize(&module, &name);
  // `a.b` in the module `m` is not `b` in `m.a`.
  Name key = name_of(arena_printf(m->arena, "%s\n%s", module, name));
  Global *global = map_get(&m->globals, key);
  if (!global) {
    global = arena_new(m->arena, Global);
    *global = (Global){module, name, arena_printf(m->arena, "%s.%s", module, name),
                       m->pickle.globals.count};
    map_put(NULL, &m->globals, key, global);
    array_push(m->arena, &m->pickle.globals, global);
  }
  Item *item = new_item(m, ITEM_GLOBAL);
  item->global = global;
  return item;
}

static void do_global(Machine *m) {
  const char *name = read_line(m);
  if (!m->has_ended) push(m, global_item(m, m->line, name));
}

static void do_stack_global(Machine *m) {
  const Item *name = pop(m);
  const Item *module = pop(m);
  if (name->kind == ITEM_TEXT && module->kind == ITEM_TEXT)
    push(m, global_item(m, module->text, name->text));
  else
    end(m, PICKLE_BROKEN);
}

static void do_extension(Machine *m) {
  push(m, global_item(m, "copyreg", arena_printf(m->arena, "extension_%u", (unsigned)m->number)));
}

static bool is_word_or_number(const Item *item) {
  if (item->kind != ITEM_TEXT) return item->kind <= ITEM_REAL;
  for (const char *at = item->text; *at; at++)
    if (!isalnum((unsigned char)*at) && *at != '_' && *at != '-') return false;
  return item->length <= MAX_WORD;
}

// Old files have a model's class as ("module", class, its file, its source).
static Item *class_behind(Item *maker) {
  const Item *class = maker->kind == ITEM_PERSISTENT ? item_at(maker->id, 1, ITEM_GLOBAL) : NULL;
  return class ? maker->id->items.items[1] : maker;
}

// Python 2 wrote a state dict as OrderedDict([[key, value], ...]).
static void take_pairs(Machine *m, Made *made) {
  const Item *pairs = item_at(made->arguments, 0, ITEM_LIST);
  if (!pairs) return;
  array_each (each, &pairs->items) {
    const Item *pair = *each;
    if ((pair->kind != ITEM_LIST && pair->kind != ITEM_TUPLE) || pair->items.count != 2) {
      end(m, PICKLE_BROKEN);
      return;
    }
    array_each (part, &pair->items) array_push(m->arena, &made->entries, *part);
  }
  made->arguments = new_item(m, ITEM_TUPLE);
}

static void push_made(Machine *m, Item *maker, Item *arguments, bool is_call) {
  Item *item = push(m, new_item(m, ITEM_OBJECT));
  item->made = arena_new(m->arena, Made);
  *item->made = (Made){class_behind(maker), arguments, .is_call = is_call};
  array_push(m->arena, &m->pickle.objects, item);
  Global *global = maker_of(item);
  if (!global) return;
  if (strcmp(global->full_name, "collections.OrderedDict") == 0) take_pairs(m, item->made);
  const Items *given = arguments->kind == ITEM_TUPLE ? &arguments->items : NULL;
  bool is_simple =
      given && (!given->count || (given->count == 1 && is_word_or_number(*given->items)));
  global->is_called |= is_call;
  global->is_called_freely |= is_call && !is_simple;
  global->is_instantiated |= !is_call;
}

// The variant is the number of operands after the maker, or 0 for a call.
static void do_make(Machine *m) {
  if (m->variant == 2) pop(m);
  Item *arguments = pop(m);
  push_made(m, pop(m), arguments, !m->variant);
}

// The class is named on two lines, or else stands first after the mark.
static void do_old_instance(Machine *m) {
  Items given = pop_many(m, -1);
  Item *maker = NULL;
  if (m->line) {
    maker = global_item(m, m->line, read_line(m));
  } else if (given.count) {
    maker = *given.items++;
    given.capacity = --given.count;
  }
  if (maker)
    push_made(m, maker, container(m, ITEM_TUPLE, given), true);
  else
    end(m, PICKLE_BROKEN);
}

static void do_build(Machine *m) {
  Item *state = pop(m);
  Item *target = top(m);
  if (target->kind == ITEM_OBJECT)
    target->made->state = state;
  else
    end(m, PICKLE_BROKEN);
}

static void do_persistent(Machine *m) {
  if (m->line) do_text(m);
  Item *id = pop(m);
  Item *item = push(m, new_item(m, ITEM_PERSISTENT));
  item->id = id;
  array_push(m->arena, &m->pickle.persistents, item);
}

/* The stack and the memo */

static void do_nothing(Machine *m) { (void)m; }
static void do_mark(Machine *m) { array_push(NULL, &m->marks, m->stack.count); }
static void do_duplicate(Machine *m) { push(m, top(m)); }
static void do_pop(Machine *m) { pop_many(m, m->stack.count > floor_of(m) ? m->variant : -1); }

static uint64_t memo_key(const Machine *m) {
  return (uint32_t)(m->line ? strtoull(m->line, NULL, 10) : m->number) + UINT64_C(1);
}

static void do_put(Machine *m) { id_map_put(NULL, &m->memo, memo_key(m), top(m)); }
static void do_memoize(Machine *m) { id_map_put(NULL, &m->memo, m->memo.count + 1, top(m)); }

static void do_get(Machine *m) {
  Item *item = id_map_get(&m->memo, memo_key(m));
  if (item)
    push(m, item);
  else
    end(m, PICKLE_BROKEN);
}

static void do_protocol(Machine *m) {
  m->pickle.protocol = (unsigned)m->number;
  if (m->number > NEWEST_PROTOCOL) end(m, PICKLE_BROKEN);
}

static void do_stop(Machine *m) {
  Item *root = pop(m);
  if (!m->has_ended) m->pickle.root = root;
  end(m, PICKLE_WHOLE);
}

static const struct {
  void (*run)(Machine *m);
  int argument; // its size in bytes, or LINE
  int variant;
} INSTRUCTIONS[UINT8_MAX + 1] = {
    ['N'] = {do_constant, 0, 0},        // NONE
    [0x88] = {do_constant, 0, 1},       // NEWTRUE
    [0x89] = {do_constant, 0, 2},       // NEWFALSE
    ['I'] = {do_integer, LINE},         // INT
    ['L'] = {do_integer, LINE},         // LONG
    ['J'] = {do_integer, 4},            // BININT
    ['K'] = {do_small_integer, 1},      // BININT1
    ['M'] = {do_integer, 2},            // BININT2
    [0x8a] = {do_long, 1, 3},           // LONG1
    [0x8b] = {do_long, 4, 3},           // LONG4
    ['F'] = {do_real, LINE},            // FLOAT
    ['G'] = {do_real, 8},               // BINFLOAT
    ['S'] = {do_quoted_text, LINE},     // STRING
    ['T'] = {do_old_text, 4},           // BINSTRING
    ['U'] = {do_old_text, 1},           // SHORT_BINSTRING
    ['V'] = {do_text, LINE},            // UNICODE
    ['X'] = {do_text, 4},               // BINUNICODE
    [0x8c] = {do_text, 1},              // SHORT_BINUNICODE
    [0x8d] = {do_text, 8},              // BINUNICODE8
    ['B'] = {do_bytes, 4},              // BINBYTES
    ['C'] = {do_bytes, 1},              // SHORT_BINBYTES
    [0x8e] = {do_bytes, 8},             // BINBYTES8
    [0x96] = {do_bytes, 8},             // BYTEARRAY8
    [0x97] = {do_bytes},                // NEXT_BUFFER
    [0x98] = {do_nothing},              // READONLY_BUFFER
    [')'] = {do_empty, 0, ITEM_TUPLE},  // EMPTY_TUPLE
    [']'] = {do_empty, 0, ITEM_LIST},   // EMPTY_LIST
    ['}'] = {do_empty, 0, ITEM_DICT},   // EMPTY_DICT
    [0x8f] = {do_empty, 0, ITEM_SET},   // EMPTY_SET
    [0x85] = {do_tuple, 0, 1},          // TUPLE1
    [0x86] = {do_tuple, 0, 2},          // TUPLE2
    [0x87] = {do_tuple, 0, 3},          // TUPLE3
    ['t'] = {do_marked, 0, ITEM_TUPLE}, // TUPLE
    ['l'] = {do_marked, 0, ITEM_LIST},  // LIST
    ['d'] = {do_marked, 0, ITEM_DICT},  // DICT
    [0x91] = {do_marked, 0, ITEM_SET},  // FROZENSET
    ['a'] = {do_append, 0, 1},          // APPEND
    ['e'] = {do_append, 0, -1},         // APPENDS
    [0x90] = {do_append, 0, -1},        // ADDITEMS
    ['s'] = {do_set_items, 0, 2},       // SETITEM
    ['u'] = {do_set_items, 0, -1},      // SETITEMS
    ['c'] = {do_global, LINE},          // GLOBAL
    [0x93] = {do_stack_global},         // STACK_GLOBAL
    [0x82] = {do_extension, 1},         // EXT1
    [0x83] = {do_extension, 2},         // EXT2
    [0x84] = {do_extension, 4},         // EXT4
    ['R'] = {do_make, 0, 0},            // REDUCE
    [0x81] = {do_make, 0, 1},           // NEWOBJ
    [0x92] = {do_make, 0, 2},           // NEWOBJ_EX
    ['i'] = {do_old_instance, LINE},    // INST
    ['o'] = {do_old_instance},          // OBJ
    ['b'] = {do_build},                 // BUILD
    ['P'] = {do_persistent, LINE},      // PERSID
    ['Q'] = {do_persistent},            // BINPERSID
    ['('] = {do_mark},                  // MARK
    ['2'] = {do_duplicate},             // DUP
    ['0'] = {do_pop, 0, 1},             // POP
    ['1'] = {do_pop, 0, -1},            // POP_MARK
    ['p'] = {do_put, LINE},             // PUT
    ['q'] = {do_put, 1},                // BINPUT
    ['r'] = {do_put, 4},                // LONG_BINPUT
    [0x94] = {do_memoize},              // MEMOIZE
    ['g'] = {do_get, LINE},             // GET
    ['h'] = {do_get, 1},                // BINGET
    ['j'] = {do_get, 4},                // LONG_BINGET
    [0x80] = {do_protocol, 1},          // PROTO
    [0x95] = {do_nothing, 8},           // FRAME
    ['.'] = {do_stop},                  // STOP
};

static void step(Machine *m) {
  if (!stream_read(m->stream, &m->opcode, 1)) end(m, PICKLE_CUT);
  if (!INSTRUCTIONS[m->opcode].run) end(m, PICKLE_BROKEN);
  if (m->has_ended) return;
  int argument = INSTRUCTIONS[m->opcode].argument;
  m->variant = INSTRUCTIONS[m->opcode].variant;
  m->number = 0;
  m->line = argument == LINE ? read_line(m) : NULL;
  if (argument > 0 && !stream_read_number(m->stream, (size_t)argument, &m->number))
    end(m, PICKLE_CUT);
  if (m->has_ended) return;
  m->pickle.uses_opcode[m->opcode] = true;
  INSTRUCTIONS[m->opcode].run(m);
}

static bool is_too_large(const Machine *m) {
  return m->arena->reserved > (size_t)MAX_PICKLE_MEBIBYTES * MEBIBYTE ||
         m->stack.count + m->marks.count > MAX_PICKLE_STACK || m->memo.count > MAX_PICKLE_MEMO ||
         m->globals.count > MAX_PICKLE_NAMES;
}

Pickle pickle_read(Stream *stream, Arena *arena) {
  Machine m = {stream, arena};
  for (int steps = 0; !m.has_ended; steps++) {
    if (steps == MAX_PICKLE_INSTRUCTIONS || is_too_large(&m))
      end(&m, PICKLE_TOO_LARGE);
    else
      step(&m);
  }
  array_free(&m.stack);
  array_free(&m.marks);
  id_map_free(&m.memo);
  map_free(&m.globals);
  return m.pickle;
}

const Item *item_at(const Item *sequence, uint32_t index, ItemKind kind) {
  if (!sequence || (sequence->kind != ITEM_TUPLE && sequence->kind != ITEM_LIST)) return NULL;
  const Item *item = index < sequence->items.count ? sequence->items.items[index] : NULL;
  return item && item->kind == kind ? item : NULL;
}

const Items *entries_of(const Item *item) {
  if (item->kind == ITEM_DICT) return &item->items;
  return item->kind == ITEM_OBJECT && item->made->entries.count ? &item->made->entries : NULL;
}
