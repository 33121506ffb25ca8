// What one root found. It outlives the root's heap, so it points only into Units and its own arena.

#pragma once

#include "check/finding.h"
#include "select/survey.h"

// A piece of code that is evaluated on its own: a function, a class, or a module's statements.
typedef struct {
  const Module *module;
  const Piece *piece; // NULL for the statements
} Root;

typedef Array(Root) Roots;

// One sighting of a fault. The sightings of one cause are merged, and only then put into words.
typedef struct {
  Finding finding;       // without message, label and remark
  const char *subject;   // the module, function or callee that the pattern's `what` names
  const char *location;  // where in a saved container the value is, if no object holds it
  const char *condition; // why this is only a note
  const char *use_name;  // the call that copies, saves, sends or loads
  const char *family;    // of a value that the loader refuses: see Allowance; NULL if unknown
  Operations performed;  // what that call does
  uint32_t depth;        // of the attribute's path
  bool is_in_model;
  bool is_near;     // the named class is not from a distant part of the project
  bool is_own_code; // the named class, and not one of its bases, stores the value
  bool may_fork;    // it is sent to a process whose start method the call leaves open
  Root root;
} Fault;

typedef Array(Fault) Faults;

// A file that the project writes with torch.save or reads with torch.load.
typedef struct {
  Place place;
  const char *path;      // with wildcards
  bool is_exact;         // no option can change the path
  uint32_t identity;     // within its root, of an unknown path or a buffer; otherwise 0
  Strings keys;          // that are saved, or that are read after loading
  Strings optional_keys; // that a load tests for, and so can do without
  bool is_model;         // a whole model is saved, or what is loaded is used as one
  Faults refused;        // of a save: what the weights-only loader would refuse
  bool is_explicit;      // of a load: it passes weights_only=True
} Checkpoint;

typedef Array(Checkpoint) Checkpoints;

// What the project tells the weights-only loader to accept. A family is a class of the project, or
// a whole package outside it.
typedef struct {
  Strings families;
  bool is_open; // it allows something that we cannot name
} Allowance;

typedef struct {
  const Module *module;
  uint32_t revision;
} ModuleRead;

// A definition that a root took to be cold, or a method that it did not try.
typedef struct {
  const Module *module;
  Name name;
  const Piece *method;
  Name owner; // the class of `name`, if that is a method
} Shortcut;

typedef enum { START_FORK = 1, START_SPAWN = 2 } StartMethod;

typedef struct {
  Root root;
  Arena arena;
  Faults faults;
  Checkpoints saves, loads;
  Allowance allowance;
  // Stores whose marked value a model class took away again, and all that it called on the way.
  Array(Place) cleared;
  Nodes entered;
  const Node *node;                // of the root's own definition
  Array(const Rule *) cured_rules; // for the whole project
  unsigned start_methods;          // StartMethod bits
  const char *cut_short;           // the limit that it reached, or NULL
  uint64_t steps;
  Array(ModuleRead) reads;   // on the heap
  Array(Shortcut) shortcuts; // on the heap
  HotNames heat;
} RootResult;

typedef Array(RootResult *) RootResults;

void root_result_delete(RootResult *result);

static inline bool same_place(Place a, Place b) {
  return a.module == b.module && a.span.start == b.span.start && a.span.end == b.span.end;
}

static inline bool versions_overlap(VersionRange a, VersionRange b) {
  return a.oldest <= b.newest && b.oldest <= a.newest;
}
