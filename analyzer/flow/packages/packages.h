// Installed packages. To the project, a name from a package is a library name like any other, which
// the table and the rules may know. Only when it is called or inherited from, and they do not know
// better, is its source looked up and evaluated as the project's own would be.

#pragma once

#include "flow/state.h"

static inline bool is_in_package(const Evaluator *ev) {
  return ev->frame->scope->module->is_installed;
}

// source.c

// What the package's source defines under this name. NULL if the table is to speak for it.
const Value *package_source(Evaluator *ev, const Symbol *symbol);
// The same for a value that may be such a name; otherwise the value itself.
const Value *source_or_name(Evaluator *ev, const Value *value);
// The class of what a call into a package gave, if its constructor was not worth running; or NULL.
const Class *package_class_of(Evaluator *ev, const Value *value);
// A name that an installed module has by a star import, or loads on demand; or ABSENT.
const Value *package_export(Evaluator *ev, const Module *module, Name name);
// What the table or the rules list for a class of a package, or NULL.
const Symbol *listed_twin(Evaluator *ev, const Module *module, Name name);
// The row that speaks for a class method of a package's class, also inside that package; or NULL.
const Symbol *described_member(Evaluator *ev, const Class *class, Name name);
// Whether the name is one of a package whose source may be read.
bool may_have_source(const Symbol *symbol);
// Whether the table says all that matters, so that the source is left alone.
bool is_described(const Symbol *symbol);

// calls.c

// The result of a library call by the package's source. NULL if that does not tell.
const Value *call_package(Evaluator *ev, const Call *call);
// The same for a callee that has been looked up, of which `call` has the name.
const Value *call_source(Evaluator *ev, const Value *callee, const Call *call);
// Notes that the project builds on a name whose package was not found.
void note_unread_package(Evaluator *ev, const Symbol *symbol);
// Runs `forward` of a network that the project took from a package, for what that does to it. The
// result is the table's guess, which unlike a half-known one always carries the gradient.
const Value *package_forward(Evaluator *ev, const Value *model, const Call *call);

// visit.c

// Runs a package's function for the project, within a limit of its own. NULL if it raises or takes
// too long; then it has changed nothing.
const Value *visit_function(Evaluator *ev, Function *function, const Value *self, const Call *call,
                            Scope **locals);

// Whether a package's function is worth its time. This may end the present visit.
bool visit_goes_into(Evaluator *ev, const Function *function, const Object *subject);

typedef struct {
  uint32_t index, idle_calls;
  bool had_met_model;
  uint64_t steps, work, step_limit;
  Fork fork;
} OpenVisit;

// False if the root has spent all that it may in packages.
bool visit_begin(Evaluator *ev, Site site, OpenVisit *visit);
// False, with all undone, if the visit reached a limit.
bool visit_end(Evaluator *ev, const OpenVisit *visit);
// The project's call that was running a package's code at that time. No node if there was none.
Site visit_at(const Evaluator *ev, uint32_t time);
// A package's call as one that the project makes at its own call. NULL unless it is certain.
const Call *call_on_behalf(Evaluator *ev, const Call *call);
