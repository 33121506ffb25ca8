// The evaluator runs Python code on what can be known without running it.
//
// It goes from the top down with the real arguments, and builds no summaries, so `del self.x`, a
// removed hook and forwarded **kwargs need no theory of their own. Doubt is silent: an unknown
// value has no mark, and an unknown call neither keeps nor repairs its arguments.
//
// One Evaluator serves one root. All that it makes lives in its arena.

#pragma once

#include "flow/marks/marks.h"
#include "flow/packages/packages.h"
#include "flow/python/calls.h"
#include "flow/python/control.h"
#include "flow/python/objects.h"

// Fills in the rest, once the fields down to `private_methods` are set. `earlier` may be NULL, or
// an evaluator for the same module and arena whose root has been undone: its imports then stay.
void evaluator_start(Evaluator *ev, const Evaluator *earlier);

static inline uint64_t steps_spent(const Evaluator *ev) {
  enum { WORK_PER_STEP = 8 }; // journal entries are far cheaper than steps
  return ev->steps + ev->heap.work / WORK_PER_STEP;
}

// Counts a step. False once a limit has been reached.
static inline bool take_step(Evaluator *ev) {
  if (ev->cut_short) return false;
  ev->steps++;
  if (steps_spent(ev) > ev->step_limit) ev->cut_short = "steps";
  if (ev->nesting >= MAX_NESTING) ev->cut_short = "nesting";
  return !ev->cut_short;
}

const Unit *unit_of(Evaluator *ev, const Module *module);
const Node *lower_piece(Evaluator *ev, const Module *module, const Piece *piece);
// The doubt that the present path lies under, in this call or in one around it.
const Doubt *path_doubt(const Evaluator *ev);
const Doubt *doubt_saying(Evaluator *ev, const char *text);
// Records a step, except while probing.
const Value *stepped(Evaluator *ev, const Value *value, Step step);
// Notes that the outcome may differ under another PyTorch.
void ask_version(Evaluator *ev);
// Whether the PyTorch that is being assumed has this name.
bool torch_has(Evaluator *ev, const Symbol *symbol);
// An unknown value that remembers what is done to it.
Value *opaque_value(Evaluator *ev, Site site);

static inline Site here(const Evaluator *ev, const Node *node) {
  return (Site){ev->frame->scope->module, node};
}

static inline void tell(Evaluator *ev, Event event) {
  ev->has_uses |= event.kind == EVENT_USE;
  ev->deeds += !ev->mode.importing && (event.kind < EVENT_LOOP_EXIT || event.kind == EVENT_WRAP);
  if (ev->observer.tell) ev->observer.tell(ev->observer.context, &event);
}

static inline bool is_watched(const Value *value) {
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    const Object *object = object_of(alternative_at(value, i).value);
    if (object && object->is_watched) return true;
  }
  return false;
}

// For a fact about the whole program.
static inline void set_global_fact(Evaluator *ev, Fact *fact, uint32_t value) {
  set_fact(&ev->heap, ev->patches, fact, value);
}

// Something that we cannot see may have changed.
static inline void note_blind_write(Evaluator *ev) {
  if (ev->mode.probe) ev->mode.probe->wrote_blindly = true;
}

// Code that really ran at import time, and runs now because a name is read. The state of the code
// that asks for it must not show, and a branch around that code must not undo it.
typedef struct {
  Frame frame;
  Mode outer;
  Bookmark start;
  bool outer_asked_version;
} ImportTime;

void import_time_begin(Evaluator *ev, ImportTime *import, Scope *scope);
// Returns whether the code asked for the version, in which case its caller has too.
bool import_time_end(Evaluator *ev, const ImportTime *import);
