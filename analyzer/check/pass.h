// A pass is the C half of a rule or an operation: one file in passes/, with state of its own, and
// one entry in the list of pass.c. The roots and the evaluator know no pass by name.

#pragma once

#include "check/inspection.h"

// What all roots have left, for the passes that need more than one.
typedef struct {
  const RootResults *results;
  Project *project;
  Arena *arena;
  Sightings sightings; // a pass may add to them, change them and withdraw them
} Conclusion;

// Any of the functions may be NULL. They stand in the order in which they are called.
typedef struct {
  size_t state_size, record_size;
  // The evaluator has met something.
  void (*observe)(Inspection *in, const Event *event);
  // A function or method that the root tries has returned this.
  void (*inspect_result)(Inspection *in, const Value *result);
  // That call is over; `callee` is the function or the bound method.
  void (*after_call)(Inspection *in, const Value *callee);
  // A model is alive at the end of such a call. It is part of no other that is.
  void (*inspect_model)(Inspection *in, Alternative model);
  // That model is about to be run on samples, in a trial.
  void (*prepare_model)(Inspection *in, Alternative model);
  // It has run, and what it did is about to be undone.
  void (*after_running)(Inspection *in, Alternative model);
  // The root's class has been built and run, and its other methods come next.
  void (*after_building)(Inspection *in, const Value *instance);
  // The instance is a model, and its methods are about to be tried, all within one more trial.
  void (*prepare_methods)(Inspection *in, const Value *instance);
  // One of those methods has been tried, and what it did is about to be undone.
  void (*after_method)(Inspection *in, const Value *instance);
  void (*finish_root)(Inspection *in);
  // Whether code that has nothing to do with this root may change what becomes of its result. A
  // check of a few named files then runs all roots.
  bool (*needs_whole_project)(const RootResult *result, const PatternIndex *index);
  // Likewise, for a record that stands in one of these Modules and whose other half may be
  // anywhere.
  bool (*has_half_in)(const RootResult *result, const IdMap *modules);
  // All roots are done.
  void (*conclude)(Conclusion *conclusion);
} Pass;

extern const Pass *const passes[]; // ends with NULL

#define EACH_PASS(function, ...)                                                                   \
  for (const Pass *const *pass_ = passes; *pass_; pass_++)                                         \
  (*pass_)->function ? (*pass_)->function(__VA_ARGS__) : (void)0

// The pass's `state_size` bytes for this root, zeroed at first. They end with the root's heap. A
// Fact among them is journaled through set_global_fact.
void *pass_state(Inspection *in, const Pass *pass);
// Its `record_size` bytes in the root's result, which may point only into Units and that result's
// arena. Asking makes the record, so ask only with something to keep.
void *pass_record(Inspection *in, const Pass *pass);

// NULL if the pass kept nothing of this root.
static inline const void *record_of(const RootResult *result, const Pass *pass) {
  return id_map_get(&result->records, id_of(pass));
}

// The `check` of the pattern behind an EVENT_USE; CHECK_COUNT for any other event.
static inline Check check_of_use(const Inspection *in, const Event *event) {
  return event->kind == EVENT_USE ? check_of(in->ev.library->index, event->pattern) : CHECK_COUNT;
}
