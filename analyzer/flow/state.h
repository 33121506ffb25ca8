// What one Evaluator holds while its root runs: scopes, functions, classes, calls and frames.

#pragma once

#include "flow/heap.h"
#include "flow/library/library.h"

enum {
  MAX_STEPS = 400000, // for one root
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
  const Piece *running;    // the piece that is running now
  Class *class;            // the class of a class body, or that of a method
  const Value *self;       // a method's first argument
  Map outer_names;         // declared global or nonlocal: Name to the Scope that holds it
  bool is_main;
  IdMap registries; // the modules whose decorators have been run here
} Scope;

typedef enum { BINDS_INSTANCE, BINDS_NOTHING, BINDS_CLASS, BINDS_PROPERTY } Binding;

struct Function {
  Name name;
  const Piece *piece; // until it has been parsed
  const Node *node;
  Scope *scope;           // where it was defined
  const Value **defaults; // by parameter, once evaluated
  Binding binding;
  uint32_t calls;         // so far, in this root
  const Value *setter;    // of a property
  const Value *decorated; // what the project's own decorators make of it, once that was needed
  bool is_local;          // pickle cannot find it by name
  bool has_own_decorators;
  bool is_always_wrapped; // they run also when it is called as a method
  bool is_context_manager;
  bool is_cached; // of a property: its first result becomes an attribute
  bool is_abstract;
  bool without_grad;
};

struct Class {
  Name name;
  Site site;
  Scope *scope;
  Values ancestors; // in resolution order, itself first: classes, library names or unknown
  uint32_t room;    // free places before the ancestors, for the first heir to take
  Names fields;     // of a class that namedtuple() made
  unsigned traits;  // Trait bits, its ancestors' included
  ObjectKind kind;  // of its instances
  bool is_local;
  bool is_unfindable; // made by a call, under a name that its module does not have
  bool is_record;     // its constructor is made from its fields, as a dataclass's is
  bool has_unknown_base;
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
};

typedef struct Context Context;

typedef struct Frame {
  Scope *scope;
  const Function *function; // NULL at the top of a module or class
  struct Frame *caller;
  const Doubt *doubt;  // that this frame's present path lies under
  Fork returns;        // the paths that have returned already
  struct Loop *loop;   // the innermost one
  const Value *result; // of the present path
  Object *yields;
  Context *context;      // the `with` statement whose manager is being made
  const Object *subject; // the model that the call is about, or NULL
  uint32_t open_branches;
  Object *snapshot; // the latest state dict that was taken here
  const Doubt *snapshot_doubt;
  const Name *wanted; // if set, only the statements that may bind this name run
} Frame;

// What the checks want to be told.
typedef struct {
  void *context;
  // A call matched a @use pattern, or a @cure that reaches the whole project.
  void (*use)(void *context, const Pattern *pattern, const Call *call, const Value *result);
  // After the model was moved, a tensor that stayed behind met one that followed.
  void (*mix)(void *context, const Value *stray, Site site);
  // A marked value that was stored here has been overwritten, removed or cured.
  void (*clear)(void *context, Site store);
  // Whether the model's constructor may wait until one of its attributes is read. May be NULL.
  bool (*skips)(void *context, const Class *class, const Call *call);
  // Whether a call of the function may be left out, and give an unknown value. May be NULL.
  bool (*skips_call)(void *context, const Function *function, const Call *call);
} Observer;

struct Evaluator {
  Arena *arena;
  Heap heap;
  Project *project;
  Parser *parser;
  Library *library;
  Observer observer;
  unsigned torch_version;
  const Module *root_module;

  Frame *frame;
  IdMap scopes;         // Module to its Scope
  IdMap started_pieces; // each piece of a module runs once
  IdMap entered;        // the nodes of the functions and classes that were called
  IdMap patches;        // Symbol to what the project has put in its place
  Modules modules_read;
  Modules modules_glanced_at; // so far, only their outlines have mattered
  IdMap glances;              // the same, as a set
  Array(Object *) marked_layers;

  uint64_t steps;
  uint64_t step_share;   // a lower limit than MAX_STEPS, or 0
  uint64_t effort_since; // the step at which the present call of the root began
  uint32_t nesting, call_depth;
  const char *cut_short; // the limit that stopped the root, or NULL

  // How many of each kind of construct enclose the present step.
  uint32_t importing;  // definitions that run because their name was read
  uint32_t trying;     // try blocks with a handler
  uint32_t guarded;    // those among them that handle any error
  uint32_t probing;    // calls made only to learn about an object; they leave no steps or uses
  uint32_t forwarding; // calls of a model

  uint32_t repeating_since; // the clock when a pass that stands for many began, or 0
  bool grad_enabled;
  bool has_default_device; // inside `with torch.device(...)`
  bool has_unseen_hooks;   // some layer that we cannot see has a forward hook
  bool is_built;           // the models are finished, and are now being used
  bool is_moved;           // and .to(device) has been played through on them
  bool is_optional;        // a method is being tried that nobody need ever call
  bool asked_version;
  uint32_t mark_count;
  uint32_t skipped_models;
  uint32_t blind_writes;    // changes to something unknown
  uint32_t updates;         // backward passes and optimizer steps so far
  uint32_t loop_updated_at; // the clock when a loop that trains last ended
  uint32_t missing_keys;    // look-ups that certainly raise KeyError
  uint32_t dropped_arms;    // of undecided branches, because they raise
  uint32_t removals;        // items taken out of containers

  Values *deep_copied;         // if not NULL, it collects the arguments of deepcopy
  uint32_t endless_lookups;    // calls of __getattr__ for a name that it is already looking up
  const struct Lookup *lookup; // the innermost call of a __getattr__
  Array(const Object *) weights_read; // while probing: the models whose parameters were used
};
