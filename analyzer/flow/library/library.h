// What the evaluator knows of code outside the project: Python's built-ins, PyTorch and the rest.
//
// Each dotted name is one Symbol, whichever alias reached it. The table (table.c) says how values
// move through a name, and the rules say which names are risks, so no fact has two homes. A Library
// grows as names are met; each thread has its own.

#pragma once

#include "flow/marks/pattern_facts.h"
#include "flow/values/heap.h"

typedef struct Evaluator Evaluator;
typedef struct Call Call;
typedef const Value *Behaviour(Evaluator *ev, const Call *call);

typedef enum {
  TRAIT_MODEL = 1 << 0,   // a subclass of nn.Module
  TRAIT_WEIGHTS = 1 << 1, // its instances have parameters that we cannot see
  TRAIT_PARTS = 1 << 2,   // and layers that we cannot see
  TRAIT_DATASET = 1 << 3,
  TRAIT_RECORD = 1 << 4, // its subclasses, or those that it decorates, are built from fields
  TRAIT_ENUM = 1 << 5,
  TRAIT_EMPTY_BASE = 1 << 6,  // as a base class it adds nothing that matters here
  TRAIT_METHOD = 1 << 7,      // its first argument is its receiver
  TRAIT_DISTINCTIVE = 1 << 8, // a method whose name alone tells what its receiver is
  TRAIT_KEEPS = 1 << 9,       // its result holds its arguments
  TRAIT_BUILT_IN = 1 << 10,
  TRAIT_LIGHTNING = 1 << 11,   // a trainer calls its hooks
  TRAIT_NO_GRAD = 1 << 12,     // as a context or a decorator it turns gradients off
  TRAIT_GRAD_SWITCH = 1 << 13, // it turns them on, unless its argument is false
  TRAIT_DTYPE = 1 << 14,
  TRAIT_INTEGRAL = 1 << 15, // a dtype that cannot have gradients
  TRAIT_MIXES = 1 << 16,    // a tensor function whose operands must be on one device
  TRAIT_ABSTRACT = 1 << 17,
  TRAIT_CONTEXT = 1 << 18,      // it makes a context manager of a generator function
  TRAIT_ARRAY = 1 << 19,        // arithmetic on its result gives another such value
  TRAIT_CATCHES_ALL = 1 << 20,  // an exception class that covers failures to copy and pickle
  TRAIT_DECORATOR = 1 << 21,    // its behaviour matters when it decorates a function
  TRAIT_FIELD = 1 << 22,        // its result describes a field of a dataclass
  TRAIT_VARIABLE = 1 << 23,     // reading it runs its behaviour, as a property does
  TRAIT_IDENTITY = 1 << 24,     // a layer that returns its input
  TRAIT_CLASSES_ONLY = 1 << 25, // of a wildcard: it covers only names that start with a capital
  TRAIT_INITIALIZES = 1 << 26,  // an __init__, which fills its receiver
  TRAIT_TRANSFORM = 1 << 27,    // its instances are made to be a part of a dataset
  TRAIT_YIELDS = 1 << 29,       // it gives a generator
  TRAIT_CREATES = 1 << 30,      // it makes a tensor from nothing
} Trait;

// A row of the table. In `names`, "a.*" is any member of `a` that no other row names, "a.**" any
// name below it, and "{a b}.{c d}" is short for "a.c a.d b.c b.d".
typedef struct LibraryEntry {
  const char *names;
  Behaviour *behaviour;
  unsigned traits;
  ObjectKind kind;    // of its instances
  const char *family; // the type whose methods its results have
  const char *detail; // for the behaviour
  // Of a wildcard that tells its names apart by their form: the row for this one, or NULL.
  const struct LibraryEntry *(*row_for)(const Symbol *symbol);
  bool stands_in;     // the row is a guess, for when the package's source is not there
  bool wraps_classes; // as a decorator it puts a function under the name of a class
} LibraryEntry;

// The detail of a row whose behaviour gets the project's class as its receiver.
#define CLASS_METHOD "class method"
// The class that stands for `getattr(nn, name)`.
#define ANY_LAYER "torch.nn.Layer"
// That of a layer whose weights start the same each time.
#define CONSTANT_WEIGHTS "constant weights"

typedef struct {
  const char *names, *canonical;
} LibraryAlias;

// A name that PyTorch gained at some point, and that programs therefore test for.
typedef struct {
  const char *name;
  unsigned since;
} LibraryFeature;

// Functions of a package that only fetch files, pick kernels, fill weights or write docstrings, and
// at great length.
typedef struct {
  const char *package, *functions;
} LibraryErrands;

// Each ends with a row of zeros.
extern const LibraryErrands library_errands[];
extern const LibraryEntry *const library_table[];
extern const LibraryAlias library_aliases[];
extern const LibraryFeature library_features[];
// The submodules that programs reach as attributes, or by `from package import module`.
extern const char *const library_modules[];
// The packages for which the table speaks alone, also if they are installed.
extern const char library_never_read[];

struct Symbol {
  Name name;
  Symbol *parent;
  Map members;
  LibraryEntry entry;
  const Symbol *family;
  const LibraryEntry *member_entry, *descendant_entry; // for "name.*" and "name.**"
  PatternList patterns, member_patterns;               // whose predicates list this name
  unsigned since;
  bool is_listed; // by name, in the table or in a rule
  bool is_module;
  Value value;
};

typedef struct {
  Arena arena;
  Symbol root;
  Array(Symbol *) listed; // the symbols that were made before `is_complete`
  bool is_complete;
  Map distinctive; // the last part of each TRAIT_DISTINCTIVE name, to its Symbol
  const PatternIndex *index;
  Strings model_classes;
  const Symbol *module_type, *tensor_type, *string_type, *path_type;
  const Symbol *object_type, *function_type;
  const Symbol *container_types[OBJECT_ITERATOR + 1]; // by ObjectKind
} Library;

Library *library_new(const PatternIndex *index, const Strings *model_classes);
void library_delete(Library *library);

const Symbol *library_member(Library *library, const Symbol *parent, Name name);
const Symbol *library_symbol(Library *library, Name dotted);
// The member, if the table or a rule lists it by name; otherwise NULL.
const Symbol *listed_member(const Symbol *parent, Name name);
// Whether a name that a predicate lists, which may end in ".*", covers the symbol.
bool library_name_covers(Library *library, Name listed, const Symbol *symbol);

static inline bool has_trait(const Symbol *symbol, unsigned traits) {
  return symbol && (symbol->entry.traits & traits);
}
