// The evaluator's limits and its few shared tools.

#include "flow/evaluator.h"

// Journal entries are far cheaper than steps.
enum { WORK_PER_STEP = 8 };

void evaluator_start(Evaluator *ev) {
  ev->heap.arena = ev->arena;
  ev->step_limit = MAX_STEPS;
  ev->mode.grad_enabled = true;
  ev->patches = table_new(&ev->heap);
  ev->frame = arena_new(ev->arena, Frame);
  ev->frame->scope = module_scope(ev, ev->root_module);
}

uint64_t steps_spent(const Evaluator *ev) { return ev->steps + ev->heap.work / WORK_PER_STEP; }

bool take_step(Evaluator *ev) {
  if (ev->cut_short) return false;
  ev->steps++;
  if (steps_spent(ev) > ev->step_limit) ev->cut_short = "steps";
  if (ev->nesting >= MAX_NESTING) ev->cut_short = "nesting";
  return !ev->cut_short;
}

const Unit *unit_of(Evaluator *ev, const Module *module) {
  return project_unit(ev->project, module);
}

const Node *lower_piece(Evaluator *ev, const Module *module, const Piece *piece) {
  return unit_lower(unit_of(ev, module), piece, ev->parser);
}

const Doubt *path_doubt(const Evaluator *ev) {
  for (const Frame *frame = ev->frame; frame; frame = frame->caller)
    if (frame->doubt || frame->is_import) return frame->doubt;
  return NULL;
}

void import_time_begin(Evaluator *ev, ImportTime *import, Scope *scope) {
  import->frame = (Frame){.scope = scope, .caller = ev->frame, .is_import = true};
  import->outer = ev->mode;
  import->start = heap_begin_import(&ev->heap);
  ev->frame = &import->frame;
  ev->mode = (Mode){.importing = true, .grad_enabled = true};
}

void import_time_end(Evaluator *ev, const ImportTime *import) {
  ev->frame = import->frame.caller;
  ev->mode = import->outer;
  heap_end_import(&ev->heap, import->start);
}

const Doubt *doubt_saying(Evaluator *ev, const char *text) {
  return arena_copy(ev->arena, &(Doubt){.text = text}, sizeof(Doubt));
}

const Value *stepped(Evaluator *ev, const Value *value, Step step) {
  if (ev->mode.probe || !step.site.node) return value;
  step.time = ++ev->heap.clock;
  return with_step(ev->arena, value, step);
}

bool torch_has(Evaluator *ev, const Symbol *symbol) {
  ev->asked_version |= symbol->since != 0;
  return symbol->since <= ev->torch_version;
}

Value *opaque_value(Evaluator *ev, Site site) {
  Value *value = value_new(ev->arena, VALUE_UNKNOWN);
  value->object = object_new(&ev->heap, OBJECT_INSTANCE, site);
  value->object->is_opaque = true;
  return value;
}
