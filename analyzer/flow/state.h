// What one Evaluator holds while its root runs: scopes, functions, classes, calls and frames.

#pragma once

#include "flow/config/state.h"
#include "flow/library/library.h"
#include "flow/values/heap.h"

enum {
  MAX_STEPS = 1200000, // for one root
  MAX_CALL_DEPTH = 64,
  MAX_NESTING = 2000, // of expressions, statements and calls together; this bounds the C stack
};

typedef enum { SCOPE_MODULE, SCOPE_CLASS, SCOPE_FUNCTION } ScopeKind;

typedef struct Scope {
  ScopeKind kind;
  Table *names;
  const Module *module;
  struct Scope *enclosing; // where names are looked up next; never a class
  const Body *body;        // of a module or class, whose pieces run when their names are read
  uint8_t *started;        // by piece of the body: each runs once
  const Piece *running;    // the piece that is running now

  Class *class;      // the class of a class body, or that of a method
  const Value *self; // a method's first argument
  Map outer_names;   // declared global or nonlocal: Name to the Scope that holds it
  bool is_main;

} Scope;

typedef enum { BINDS_INSTANCE, BINDS_NOTHING, BINDS_CLASS, BINDS_PROPERTY } MethodKind;

struct Function {
  Name name;
  const Piece *piece; // until it has been parsed
  const Node *node;
  Scope *scope;           // where it was defined
  const Value **defaults; // by parameter, once evaluated
  MethodKind binding;

  const Value *setter;    // of a property
  const Value *decorated; // what the project's own decorators make of it, once that was needed
  Function *wrapped;      // of such a wrapper: the function as it was written
  uint8_t effects;        // as a decorator, once that was asked
  bool is_local;          // pickle cannot find it by name
  bool has_own_decorators;
  bool is_always_wrapped; // they run also when it is only called
  bool is_context_manager;
  bool is_cached; // of a property: its first result becomes an attribute
  bool is_abstract;
  bool without_grad;
};

struct Class {
  Name name;
  Site site;
  Scope *scope;
  Values ancestors;       // in resolution order, itself first: classes, library names or unknown
  uint32_t room;          // free places before the ancestors, for the first heir to take
  const Class *metaclass; // if the project defines it
  Names fields;           // of a class that namedtuple() made
  unsigned traits;        // Trait bits, its ancestors' included
  ObjectKind kind;        // of its instances
  bool is_local;
  bool is_unfindable; // its module does not have it under its name
  bool is_record;     // its constructor is made from its fields, as a dataclass's is
  bool has_unknown_base;
  const Symbol *twin; // of a package's class: what the table lists for it, or NULL
};

typedef struct {
  Name keyword; // empty for a positional argument
  const Value *value;
  const Node *node; // NULL for one that the code does not spell out
} Argument;

struct Call {
  Site site;
  const Symbol *symbol;  // of a library callee
  const Value *receiver; // of a library method
  Array(Argument) arguments;
  bool has_more_positional, has_more_keywords; // something unknown was unpacked
  Site passed_on_to; // the call inside a package that does this for the project, if any
};

typedef struct Context Context;

// Whose code a frame runs, as the root sees it. See python/options.c.
typedef enum { OWN_CODE, OTHER_FUNCTION, OTHER_METHOD } Ownership;

typedef struct Frame {
  Scope *scope;
  const Function *function; // NULL at the top of a module or class
  struct Frame *caller;
  Site called_at;
  const Doubt *doubt;  // that this frame's present path lies under
  Fork returns;        // the paths that have returned already
  struct Loop *loop;   // the innermost one
  const Value *result; // of the present path
  Object *yields;
  Context *context;      // the `with` statement whose manager is being made
  const Object *subject; // the model that the call is about, or NULL
  uint32_t open_branches;
  Ownership ownership;
  bool needs_option;  // the present path lies behind one that nobody passes
  bool is_import;     // the frames below it have nothing to do with it
  const Name *wanted; // if set, only the statements that may bind this name run
} Frame;

// What the evaluator tells the checks, as it happens.
typedef enum {
  EVENT_USE,       // `call` matched `pattern`, a @use or a @cure of the whole project; gave `value`
  EVENT_MIX,       // after a move, the tensor `value` that stayed behind met one that followed
  EVENT_CONTENTS,  // contents whose `lineage` is watched are used
  EVENT_NEW_LAYER, // the library layer `value`, which the running model has just made, is called
  EVENT_CLEAR,     // the marked value that was stored at `site` has been dropped or cured
  EVENT_STATE_DICT, // `value` is a state dict that has just been taken
  EVENT_UPDATE,     // a backward pass from `value`, or a step of that optimizer
  EVENT_OPTIMIZE,   // an optimizer is made for the parameters `value`
  EVENT_LOOP_EXIT,  // the present path breaks out of its loop, or returns from within it
  EVENT_LOOP_END,   // a loop of unknown length, begun at `time`, has ended
  EVENT_ITERATE,    // a loop begins over `value`, an object of a library
  EVENT_RENAME,     // `value`, a model in training, is assigned to `site` under a doubt
  EVENT_WRAP,       // `value` is a wrapper or a compiled model that has just been made
  // These three are about a `value` that may be watched.
  EVENT_READ,  // it is called, or its attribute or its item `key` is read; also for any `.module`
  EVENT_WRITE, // its attribute or item `key` gets `stored`, or is taken out
  EVENT_PASS,  // it has been an argument of the callee `key`
} EventKind;

typedef struct {
  EventKind kind;
  Site site;
  const Value *value;
  const Call *call;
  const Pattern *pattern;
  uint32_t time;
  const Value *key, *stored;
  const Lineage *lineage; // of EVENT_CONTENTS
  const Tensor *mixed;    // of EVENT_MIX: the result
  Placement placement;    // and where `value` is
} Event;

typedef struct {
  void *context;
  void (*tell)(void *context, const Event *event); // may be NULL
} Observer;

// A call made only to learn about an object, as of its __getstate__. It leaves no steps in traces
// and performs no @use, and this is what it ran into.
typedef struct {
  bool wrote_blindly; // it changed something that we cannot see
  bool misses_key;    // a look-up certainly raises KeyError
  bool dropped_arm;   // of an undecided branch, because the arm raises
  bool is_endless;    // __getattr__ was asked for a name that it is already looking up
  Values deep_copied; // the arguments of deepcopy
  Array(const Object *) weights_read; // the models whose parameters were used
} Probe;

// What encloses the present step. Whoever changes it keeps a copy, and puts that back.
typedef struct {
  Probe *probe;                // or NULL
  const struct Lookup *lookup; // the innermost call of a __getattr__
  const Object *running;       // the model that is being tried after a move, or NULL
  uint32_t running_since;      // the clock when that began
  uint32_t trying;             // try blocks with a handler
  uint32_t guarded;            // those among them that handle any error
  uint32_t forwarding;         // calls of a model
  uint32_t repeating_since;    // the clock when a pass that stands for many began, or 0
  bool importing;              // a definition runs because its name was read
  bool grad_enabled;
  bool has_default_device; // inside `with torch.device(...)`
  uint8_t meta;            // Meta
  bool is_built;           // the models are finished, and are now being used
  bool is_moved;           // and .to(device) has been played through on them
  bool is_optional;        // a method is being tried that nobody need ever call
} Mode;

// A call from the project into an installed package. See packages/visit.c.
typedef struct {
  Site site;
  uint32_t start, end; // on the clock
} Visit;

typedef struct {
  Array(Visit) visits;
  IdMap sources;  // Symbol to what the package defines under that name, or UNKNOWN
  IdMap too_long; // the nodes of the functions whose visit reached its limit
  Map unread;     // the names of the packages that mattered and were not found
  const Value *saved_folder, *saved_model; // of the last `save_pretrained`, or NULL
  uint64_t steps;
  uint32_t idle_calls; // of the present visit, while it has met no model
  bool has_met_model;
  bool is_closed; // no package is read
} PackageState;

// Who has asked for the version of PyTorch. Another class asks again in its own root.
typedef enum { ASKED_BY_NONE, ASKED_BY_OTHER_CLASS, ASKED_BY_ROOT } VersionInterest;

// Methods that are parsed for one task only. Most are needed by no other, and would fill the
// memory.
typedef struct {
  Arena arena;
  IdMap nodes; // by Piece
} PrivateMethods;

struct Evaluator {
  Arena *arena;
  Heap heap;
  Project *project;
  Parser *parser;
  Library *library;
  Observer observer;
  unsigned torch_version;
  VersionRange python; // that the root's file may run under: see PYTHON_VERSION
  const Module *root_module;
  PrivateMethods *private_methods; // for those of `root_module`; or NULL

  const Node *root_definition; // the function or class that is being tried, or NULL
  Frame *frame;
  Mode mode;
  Table *patches;        // what the project has put in the place of library names; the oldest table
  Fact updates;          // backward passes and optimizer steps so far
  Fact seeded_at;        // the clock when a global seed was last set
  Fact has_unseen_hooks; // some layer that we cannot see has a forward hook

  IdMap scopes; // Module to its Scope

  IdMap imports_run; // the Binders of single names in lists of imports
  IdMap registered;  // the definitions whose decorators have run for a registry
  IdMap units;       // Module to its Unit, for those in `modules_read`
  IdMap entered;     // the nodes of the functions and classes that were called
  IdMap repeats;     // see torch/repeats.c
  IdMap chores;      // see python/chores.c
  Modules modules_read;
  Array(Object *) marked_layers;
  VersionInterest version_interest;
  bool import_asked_version; // the innermost import has
  bool has_searched_names;   // it has asked which names a module binds, without reading the module
  bool has_uses;
  bool has_wrappers;    // some model has been wrapped or compiled
  uint32_t mark_count;  // of those made since import time
  uint32_t calls;       // of the project's functions
  uint32_t deeds;       // models made, and events that are about more than one value
  uint32_t removals;    // items taken out of containers
  uint32_t kept_states; // state dicts that were stored where a later pass of a loop finds them

  PackageState packages;
  ConfigState config;
  uint64_t steps, step_limit;
  uint32_t nesting, call_depth;
  const char *cut_short; // the limit that stopped the root, or NULL
};
