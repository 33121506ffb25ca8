// The evaluator runs Python code on what can be known without running it.
//
// It goes from the top down with the real arguments, and builds no summaries, so `del self.x`, a
// removed hook and forwarded **kwargs need no theory of their own. Doubt is silent: an unknown
// value has no mark, and an unknown call neither keeps nor repairs its arguments.
//
// One Evaluator serves one root. All that it makes lives in that root's arena.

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
  Array(Object *) marked_layers;

  uint64_t steps;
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

// evaluator.c

// Fills in the rest, once the fields down to `root_module` are set.
void evaluator_start(Evaluator *ev);
// Counts a step. False once a limit has been reached.
bool take_step(Evaluator *ev);
const Unit *unit_of(Evaluator *ev, const Module *module);
const Node *lower_piece(Evaluator *ev, const Module *module, const Piece *piece);
// The doubt that the present path lies under, in this call or in one around it.
const Doubt *path_doubt(const Evaluator *ev);
const Doubt *doubt_saying(Evaluator *ev, const char *text);
// Records a step, except while probing.
const Value *stepped(Evaluator *ev, const Value *value, Step step);
// Whether the PyTorch that is being assumed has this name.
bool torch_has(Evaluator *ev, const Symbol *symbol);
// An unknown value that remembers what is done to it.
Value *opaque_value(Evaluator *ev, Site site);

static inline Site here(const Evaluator *ev, const Node *node) {
  return (Site){ev->frame->scope->module, node};
}

// scope.c

Scope *module_scope(Evaluator *ev, const Module *module);
Scope *scope_new(Evaluator *ev, ScopeKind kind, Scope *outer);
// The value that the scope itself gives the name, or ABSENT.
const Value *scope_get(Evaluator *ev, Scope *scope, Name name);
const Value *look_up_name(Evaluator *ev, Name name);
void bind_name(Evaluator *ev, Name name, const Value *value);
void declare_outer_names(Evaluator *ev, const Node *declaration);
// Whether the statement may give the name a value, or change the one that it has.
bool may_bind(const Node *node, Name name);
// Runs a module as the main program.
void run_module(Evaluator *ev, Scope *scope);
// Runs one piece of a module or class, unless it has run.
void run_piece(Evaluator *ev, Scope *scope, const Piece *piece);
// Runs those decorators of a module's definitions that come from where a registry does.
void run_decorators(Evaluator *ev, Scope *scope, const Module *registry_home);
// The same for the imported modules that may register something under this key.
void run_registrations(Evaluator *ev, Name key, const Module *registry_home);
const Value *evaluate_in(Evaluator *ev, Scope *scope, const Node *node);

// import.c

// The project's module that an import means, or NULL for a library's.
const Module *imported_module(Project *project, const Module *importer, uint32_t level,
                              Name dotted);
// False if the import is known to fail.
bool execute_import(Evaluator *ev, const Node *statement);
// The value of a module's slot, once the imports that wait in it are done.
const Value *finish_imports(Evaluator *ev, Scope *scope, Slot *slot);
const Value *import_by_name(Evaluator *ev, Name dotted);
const Value *module_attribute(Evaluator *ev, const Module *module, Name name);
const Value *star_imported(Evaluator *ev, Scope *scope, Name name);

// expression.c, operator.c, text.c

const Value *evaluate(Evaluator *ev, const Node *node);
// For a callee or the left side of a dot, which nothing can keep and so needs no mark.
const Value *evaluate_operand(Evaluator *ev, const Node *node);
Truth evaluate_condition(Evaluator *ev, const Node *node);
const Value *unary_operation(Evaluator *ev, Operator op, const Value *operand);
const Value *binary_operation(Evaluator *ev, Operator op, const Value *left, const Value *right,
                              const Node *node);
const Value *comparison(Evaluator *ev, Operator op, const Value *left, const Value *right);
// Whether it is one of NumPy's values.
bool is_array(const Value *value);
Answer are_equal(const Value *a, const Value *b);
// What str() would give, with a wildcard for what is not known.
Name text_of(Evaluator *ev, const Value *value);
// The texts of `parts` with `separator` between them.
const Value *joined_text(Evaluator *ev, const Values *parts, const char *separator);
// Fills in the fields of a `%` template, or of a str.format one.
const Value *filled_template(Evaluator *ev, const Value *template, const Values *fields,
                             char opener);

// A pathlib.Path with the marks of `like`.
const Value *path_with_text(Evaluator *ev, const Value *like, const Value *text, Site site);
const Value *child_path(Evaluator *ev, const Value *path, const Value *name, Site site);

// branch.c, narrow.c, statement.c, context.c, loop.c, assign.c

typedef enum { FLOW_NEXT, FLOW_RETURN, FLOW_BREAK, FLOW_CONTINUE, FLOW_RAISE, FLOW_GONE } Flow;

// An undecided branch. Each arm runs between branch_enter and branch_leave.
typedef struct {
  Fork fork;
  const Doubt *outer_doubt;
  bool has_exit;
} Branch;

Branch branch_begin(Evaluator *ev);
void branch_enter(Evaluator *ev, Branch *branch, const Doubt *doubt);
void branch_leave(Evaluator *ev, Branch *branch, Flow flow, const Value *result);
// Joins the arms that go on, and returns their result, or NULL if there is no such arm.
const Value *branch_end(Evaluator *ev, Branch *branch);
// The doubt of the arm on which the condition `holds`; NULL if that is the usual arm.
const Doubt *arm_doubt(Evaluator *ev, const Node *condition, Truth truth, bool holds);
// Joins the present path, if it goes on, with those that left through `exits`.
const Value *join_exits(Evaluator *ev, Fork *exits, bool goes_on, const Value *result,
                        const Doubt *doubt);

// Keeps of a tested choice the alternatives for which the condition is as `holds` says.
void narrow(Evaluator *ev, const Node *condition, bool holds);

// The early returns of a block that has a clean-up. That runs between exits_gather and exits_end.
typedef struct {
  Fork outer;
  const Doubt *outer_doubt, *doubt;
  const Value *result;
} Exits;

Exits exits_begin(Evaluator *ev);
void exits_gather(Evaluator *ev, Exits *exits, Flow flow);
void exits_end(Evaluator *ev, const Exits *exits);

Flow execute_with(Evaluator *ev, const Node *node);
const Value *enter_context(Evaluator *ev, const Value *manager, Site site);
void leave_context(Evaluator *ev, const Value *manager, Site site);
// Runs the block of the `with` statement that waits for this `yield`, if there is one.
void yield_to_block(Evaluator *ev, const Value *yielded);

typedef struct Loop {
  Fork exits;
  const Doubt *outer_doubt;
} Loop;

Flow execute(Evaluator *ev, const Node *node);
Flow execute_for(Evaluator *ev, const Node *node);
Flow execute_while(Evaluator *ev, const Node *node);
const Value *evaluate_comprehension(Evaluator *ev, const Node *node);

// Where a store happens, and the expression that gave its value.
typedef struct {
  const Node *target, *chosen, *statement;
} Store;

void assign_to(Evaluator *ev, Store store, const Value *value);
void execute_assignment(Evaluator *ev, const Node *node);
void execute_augmented(Evaluator *ev, const Node *node);
void execute_delete(Evaluator *ev, const Node *target);
// Writes a slot, and tells the observer if that drops a marked value.
void overwrite(Evaluator *ev, Slot *slot, const Value *value);
// Stands for an in-place change of the tensor that `place` names.
void write_back(Evaluator *ev, const Node *place, const Value *value, const Node *chosen);

// function.c, call.c, parameters.c, annotation.c

const Value *define_lazily(Evaluator *ev, Scope *scope, const Piece *piece);
const Value *define_function(Evaluator *ev, const Node *node);
const FunctionSyntax *function_syntax(Evaluator *ev, Function *function);
// A function as other code gets it, which a decorator of the project's may have replaced.
const Value *decorated_function(Evaluator *ev, const Value *value);
// Drops the marks of a wrapper that ends up under the name which pickle will look for.
const Value *found_by_name(Evaluator *ev, const Value *value, Name name);
const Value *default_of(Evaluator *ev, Function *function, uint32_t index);

// The library name that a decorator is or calls, or NULL.
const Symbol *decorator_symbol(Evaluator *ev, const Node *decorator);

const Value *evaluate_call(Evaluator *ev, const Node *node);
const Value *call_value(Evaluator *ev, const Value *callee, const Call *call);
// `self` may be NULL. Returns NULL if every path raises. `locals`, if given, gets the call's scope.
const Value *call_function(Evaluator *ev, Function *function, const Value *self, const Call *call,
                           Scope **locals);
// Calls with up to three positional arguments that the code does not spell out.
const Value *call_with(Evaluator *ev, const Value *callee, Site site, const Value *first,
                       const Value *second, const Value *third);
// Notes that code which we cannot see has got the arguments.
void let_escape(const Call *call);
void add_argument(Evaluator *ev, Call *call, const Value *value, const Node *node);
// NULL if the argument is not given. `position` may be -1 and `keyword` NULL.
const Argument *find_argument(const Call *call, int position, const char *keyword);
const Value *argument_or(const Call *call, int position, const char *keyword,
                         const Value *fallback);

// The value as the caller gets it from `return operand`.
const Value *returned_value(Evaluator *ev, const Value *value, const Node *operand);
void bind_parameters(Evaluator *ev, Function *function, Scope *scope, const Value *self,
                     const Call *call);
// An argument that may be anything, and is usually `usual` if that is not NULL.
const Value *unknown_argument(Evaluator *ev, const Function *function, const Parameter *parameter,
                              const Value *usual);
Name annotation_of(Evaluator *ev, const Function *function, const Parameter *parameter);
Name annotated_type(Name annotation);
// The default that the annotated class of an unknown argument gives an attribute, or NULL.
const Value *usual_setting(Evaluator *ev, const Object *settings, Name name);

// class.c, record.c, instance.c

const Value *define_class(Evaluator *ev, const Node *node);
// A class that a call such as namedtuple() makes.
Value *make_class(Evaluator *ev, Name name, const Values *bases, Site site);
// The same, with the name that the call gives first.
const Value *class_from_call(Evaluator *ev, const Call *call, const Values *bases);
// Searches the ancestors, starting behind `after` if that is given. ABSENT if none has the name.
const Value *class_member(Evaluator *ev, const Class *class, Name name, const Class *after);
// The project's own method of that name, bound to the instance, or NULL.
const Value *own_method(Evaluator *ev, const Value *instance, const char *name);
// The same, or else the method that the table lists for a library's object.
const Value *special_method(Evaluator *ev, const Value *instance, const char *name);
const Value *bare_instance(Evaluator *ev, Class *class, Site site);
const Value *instantiate(Evaluator *ev, const Value *class, const Call *call);
// Runs the constructor. False if it raises.
bool initialize(Evaluator *ev, const Value *instance, const Call *call);
// Runs a constructor that has been put off.
void catch_up(Evaluator *ev, const Value *instance);
void initialize_record(Evaluator *ev, const Value *instance, const Call *call);
// The method that instances of a library's type have under this name, or NULL.
const Symbol *inherited_method(const Evaluator *ev, const Symbol *type, ObjectKind kind,
                               bool is_model, Name name);
Answer is_instance(Evaluator *ev, const Value *value, const Value *type);

// attribute.c, store.c

const Value *get_attribute(Evaluator *ev, const Value *value, Name name, const Node *node);
// For an attribute that is about to be called. Its name may then tell what an unknown value is.
const Value *get_method(Evaluator *ev, const Value *value, Name name, const Node *node);
const Value *type_of(const Value *value);
Truth has_attribute(Evaluator *ev, const Value *value, Name name);
void set_attribute(Evaluator *ev, const Value *target, Name name, const Value *value, Store store);
// Bypasses __setattr__ and properties.
void store_attribute(Evaluator *ev, Object *object, Name name, const Value *value, Store store);
void delete_attribute(Evaluator *ev, const Value *target, Name name);
const Value *bound_method(Evaluator *ev, const Value *callable, const Value *receiver);
const Value *library_method(Evaluator *ev, const Symbol *symbol, const Value *receiver);
// The object's __dict__.
const Value *attribute_view(Evaluator *ev, Object *object, View view);
// That of a module, whose names are looked up only when they are asked for.
const Value *namespace_of(Evaluator *ev, const Value *module);
// The part of an unknown object that has this name; the same one each time.
const Value *opaque_part(Evaluator *ev, Object *object, Name name);

// container.c

// What a loop over a value would see. Each item's doubt is that under which it is there.
typedef struct {
  Array(Alternative) items;
  bool is_exact;
} Elements;

const Value *new_container(Evaluator *ev, ObjectKind kind, const Node *node);
const Value *tuple_of(Evaluator *ev, const Value *first, const Value *second);
const Value *container_of(Evaluator *ev, ObjectKind kind, const Elements *elements);
// `node` is the expression that gave the item, or NULL if the item only changes containers.
void append_item(Evaluator *ev, Object *container, const Value *item, const Node *node);
void extend_items(Evaluator *ev, Object *container, const Elements *elements);
void put_item(Evaluator *ev, Object *dict, const Value *key, const Value *item, const Node *node);
void update_items(Evaluator *ev, Object *dict, const Value *source);
// A tensor that stands for the entries of a state dict, or NULL for any other value.
const Value *state_dict_entry(Evaluator *ev, const Value *dict);
// Whether the slot holds something that the container shows.
bool is_shown(const Object *container, const Slot *slot);
Slot *find_item(const Object *container, const Value *key);
const Value *slot_key(Evaluator *ev, const Slot *slot);
Elements elements_of(Evaluator *ev, const Value *iterable);
// One value that stands for any of the elements.
const Value *any_element(Evaluator *ev, const Elements *elements);
bool is_registry(const Object *container);
Answer contains(Evaluator *ev, const Value *container, const Value *item);

// copy.c

// What copy.deepcopy and copy.copy give.
const Value *deep_copy(Evaluator *ev, const Value *value);
const Value *shallow_copy(Evaluator *ev, const Value *value);

// subscript.c

const Value *evaluate_subscript(Evaluator *ev, const Node *node);
const Value *get_item(Evaluator *ev, const Value *container, const Value *key, const Node *node);
// As get_item, without __getitem__. ABSENT if the key is certainly missing.
const Value *stored_item(Evaluator *ev, Object *container, const Value *key);
// As stored_item, where a missing key raises or asks a defaultdict's factory.
const Value *required_item(Evaluator *ev, Object *container, const Value *key, const Node *node);
// As set_item, without __setitem__.
void store_item(Evaluator *ev, Object *container, const Value *key, const Value *item,
                const Node *node);
void set_item(Evaluator *ev, const Value *container, const Value *key, const Value *item,
              Store store);
void delete_item(Evaluator *ev, Object *container, const Value *key);

// marks.c, predicates.c

// A moment at which @origin patterns are tried on a value.
typedef struct {
  const Node *node;     // whose matches are tried
  const Node *origin;   // what the marks point at, if not that node
  Name subject;         // what messages call the value, if not its own name
  const Symbol *callee; // of a call, or a definition's decorator
  const Call *call;
  bool is_before_call;
} Occasion;

// Each returns the value with the marks that it earns.
const Value *apply_occasion(Evaluator *ev, const Occasion *occasion, const Value *value);
const Value *apply_origins(Evaluator *ev, const Node *node, const Value *value);
// The marks that a name would have earned, for a module or function that was looked up by a string.
const Value *apply_name_origins(Evaluator *ev, Site site, const Value *value);
// Makes a library call, with all that the patterns on its node say about it.
const Value *call_library(Evaluator *ev, const Call *call);
// What a library call gives if the table has no behaviour for it.
const Value *library_result(Evaluator *ev, const Call *call);
// The Kind bits of a value that is no choice.
unsigned kinds_of(Evaluator *ev, const Value *value);
// Whether the pattern's predicates hold for a match; `value` is that of the role capture.
bool tests_hold(Evaluator *ev, const Pattern *pattern, const Match *match, const Occasion *occasion,
                const Value *value);
// Whether the call's arguments agree with the pattern's `unless` and `given`.
bool arguments_allow(const Pattern *pattern, const Call *call);
// The argument that a property such as `on` names, or NULL.
const Argument *referenced_argument(const Call *call, ArgumentRef reference);
bool node_has_shape(const Node *node, const Shape *shape);
// The newest mark of the value whose pattern names this check, or NULL.
const Mark *mark_with_check(const Evaluator *ev, const Value *value, Check check);
