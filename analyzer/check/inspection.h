// The state of the checks while one root runs, and the calls between them.

#pragma once

#include "check/fault.h"
#include "flow/evaluator.h"

// How a walk got to a value. The first link has no holder.
typedef struct Path {
  const struct Path *parent;
  const Object *holder;
  const Slot *slot; // NULL for the receiver of a bound method
  bool is_item;
  uint32_t index;
  const Value *value;
} Path;

// A mark that a walk has met.
typedef struct {
  Mark mark;
  const Path *path;
  Operations breaks;
  const Doubt *doubt;
} Hit;

typedef Array(Hit) Hits;

// What the project does to a value, if that is how the walk began.
typedef struct {
  const Call *call;
  const Argument *argument;
  Operations performed;
  bool may_fork;
  const Node *offered; // as in Fault
} Use;

typedef struct {
  Evaluator ev;
  VersionRange torch;
  RootResult *result;
  IdMap faults_at;    // a hash of rule and anchor, to the fault's index in the result
  IdMap states;       // Pass to its state
  const Doubt *doubt; // that all findings lie under for now, or NULL
} Inspection;

// roots/root.c

typedef struct {
  Project *project;
  Parser *parser;
  Library *library;

  bool is_rationed; // roots get only a small part of their steps
} Worker;

// Runs roots of one module, and fills in a result for each. `is_reference` takes no shortcut.
void run_roots(const Worker *worker, const Root *roots, uint32_t count, bool is_reference,
               RootResult **results);

// Where decorators put definitions, so that other code finds them without their names.
typedef struct {
  Arena *arena;
  Array(struct Global {
    const Module *module;
    Name name;
  }) globals;
  bool has_unseen; // one is a library's, and any code may ask it
  IdMap plain;     // the nodes of the decorators that were found to keep nothing
} Registries;

void find_registries(const Worker *worker, Root definition, Registries *registries);
// Notes the files that the evaluation depended on, so that a change to one outdates the result.
void record_reads(RootResult *result, const Evaluator *ev);

// roots/function_root.c, class_root.c, script_root.c

void check_function(Inspection *in, const Value *function, Name name);
void check_class(Inspection *in, const Value *class);
// The bound method that a piece of `class`, or of one of its bases, defines; NULL if not worth a
// try.
const Value *method_to_try(Evaluator *ev, const Value *instance, const Class *class,
                           const Piece *piece);
// Calls each method that the instance's class defines on samples, in a trial of its own.
void call_each_method(Inspection *in, const Value *instance);
void check_script(Inspection *in, Scope *scope);
// What the call does to a model that was there before it holds only under `optional`.
void check_call(Inspection *in, const Value *callee, const Doubt *optional);
void check_models(Inspection *in, const Values *values, uint32_t since, const Doubt *optional);
void add_variables(Evaluator *ev, Values *values, const Scope *scope);
const Doubt *after_calling(Evaluator *ev, Name function);

// roots/trial.c

// Runs code on the present state, and leaves no trace of it.
typedef struct {
  Fork fork;
  Mode mode;
} Trial;

Trial trial_begin(Evaluator *ev);
void trial_end(Evaluator *ev, const Trial *trial);
// The same, for a call that is made only to learn about an object.
Trial probe_begin(Evaluator *ev, Probe *probe);
// Calls a function with what its signature suggests: tensors, defaults and unknown values.
const Value *call_on_samples(Evaluator *ev, const Value *callee, Site site, Scope **locals);

// roots/samples.c

bool is_used_as_tensor(Evaluator *ev, const Function *function, const Parameter *parameter);
// Adds a tensor for each parameter of a model's bound method that surely takes one.
void add_sample_tensors(Evaluator *ev, Call *call, const Value *method);

// roots/models.c

// The models in `values` that no other of them contains.
typedef Array(Alternative) Models;
Models outermost_models(Evaluator *ev, const Values *values);

// Runs the model on samples, and lets the passes report what that shows.
void exercise_model(Inspection *in, Alternative model);
// From here to the end of the trial, the model is in use, and has been moved to another device.
void begin_running(Evaluator *ev, const Value *model);

// objects/walk.c, protocol.c, alias.c

// All that the operations would stumble over.
Hits walk_from(Inspection *in, const Value *value, Operations operations);
const Path *path_below_holder(Evaluator *ev, Path link);

// What an operation sees of an instance whose class may take matters into its own hands.
typedef struct {
  bool is_hidden;     // we cannot tell
  bool names_class;   // the class itself must be found by name
  const Value *state; // what __getstate__ or __reduce__ gives; NULL for the usual attributes
  bool is_whole;      // the state covers a model's items too
} Protocol;

// These two run the class's methods, and need a Trial around them.
Protocol follow_protocol(Inspection *in, const Path *path, Operations operations, Hits *hits);
// The attributes that the class's own __setstate__ sets by itself, or NULL.
const Table *rebuilt_attributes(Evaluator *ev, const Value *instance);
// Whether a copy of the value would go on using weights of the `copied` objects.
bool reads_original_weights(Evaluator *ev, const Path *path, const IdMap *copied);
// Whether the two models have a parameter in common.
bool share_weights(Evaluator *ev, const Value *original, const Value *copy);

// anchor.c, grade.c

Place place_of(Evaluator *ev, Site site);
// Works out whom to blame, by which name and through which steps. `use` may be NULL.
Fault fault_from(Inspection *in, const Hit *hit, const Use *use);
// The path from the value of `top` to that of `bottom`, as in "fc.weight"; NULL if it is empty.
const char *path_between(Arena *arena, const Path *top, const Path *bottom);
// The expression by which the user's code knows the value (spelling.c), or NULL.
const char *users_name(Inspection *in, const Hit *hit, const Use *use);
// Puts the lines of configuration files that led to the fault before its trace.
void add_settings(Inspection *in, const Hit *hit, const Use *use, Fault *fault);
void add_trace_step(Inspection *in, Fault *fault, Site site, const char *message);
// Adds the steps that a value has taken, up to this one.
void add_steps(Inspection *in, Fault *fault, const Step *last);
// The code, on one line and cut short, in the arena of the root's result.
const char *quoted_source(Inspection *in, Site site);
// Sets the level, which doubts, versions and the pattern may lower.
void grade(Inspection *in, Fault *fault, Level level, const Doubt *doubt);
// Keeps the fault, unless the root has seen a better case of it.
void report_fault(Inspection *in, const Fault *fault);
// The same, for one that was found before any limit was reached.
void keep_fault(Inspection *in, const Fault *fault);
// Adds a graded fault for each hit.
void add_faults(Inspection *in, const Hits *hits, const Doubt *doubt, const Use *use,
                Faults *faults);
void report_hits(Inspection *in, const Hits *hits, const Doubt *doubt, const Use *use);
// Makes `kept` the better of the two, with all that either is known to break.
void merge_sightings(Fault *kept, const Fault *other);
