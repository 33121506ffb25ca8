// The evaluator's limits and its few shared tools.

#include "flow/evaluator.h"

static void keep_imports(Evaluator *ev, const Evaluator *earlier) {
  ev->heap.clock = earlier->heap.clock;
  ev->heap.stamp = earlier->heap.stamp;
  ev->patches = earlier->patches;
  ev->scopes = earlier->scopes;
  ev->imports_run = earlier->imports_run;
  ev->units = earlier->units;
  ev->modules_read = earlier->modules_read;
  ev->has_searched_names = earlier->has_searched_names;

  array_each (layer, &earlier->marked_layers) {
    if ((*layer)->is_global) array_push(ev->arena, &ev->marked_layers, *layer);
  }
}

void evaluator_start(Evaluator *ev, const Evaluator *earlier) {
  ev->heap.arena = ev->arena;
  ev->step_limit = MAX_STEPS;
  ev->mode.grad_enabled = true;
  ev->patches = table_new(&ev->heap);
  if (earlier) keep_imports(ev, earlier);
  ev->frame = arena_new(ev->arena, Frame);
  ev->frame->scope = module_scope(ev, ev->root_module);
}

const Unit *unit_of(Evaluator *ev, const Module *module) {
  const Unit *unit = id_map_get(&ev->units, id_of(module));
  return unit ? unit : project_unit(ev->project, module);
}

static bool is_method(const Unit *unit, const Piece *piece) {
  uintptr_t offset = (uintptr_t)piece - (uintptr_t)unit->body.pieces.items;
  return piece->kind == PIECE_FUNCTION && offset >= unit->body.pieces.count * sizeof(Piece);
}

const Node *lower_piece(Evaluator *ev, const Module *module, const Piece *piece) {
  PrivateMethods *methods = module == ev->root_module ? ev->private_methods : NULL;
  const Node *node = methods ? id_map_get(&methods->nodes, id_of(piece)) : NULL;
  if (node || (node = piece->node)) return node;
  const Unit *unit = unit_of(ev, module);
  if (!methods || !is_method(unit, piece)) return unit_lower(unit, piece, ev->parser);
  node = unit_lower_into(unit, piece, ev->parser, &methods->arena);
  id_map_put(&methods->arena, &methods->nodes, id_of(piece), node);
  return node;
}

const Doubt *path_doubt(const Evaluator *ev) {
  const Doubt *doubt = NULL;
  for (const Frame *frame = ev->frame; frame && !needs_option(doubt); frame = frame->caller) {
    doubt = graver(doubt, frame->doubt);
    if (frame->is_import) break;
  }
  return doubt;
}

void import_time_begin(Evaluator *ev, ImportTime *import, Scope *scope) {
  import->frame = (Frame){.scope = scope, .caller = ev->frame, .is_import = true};
  import->outer = ev->mode;
  import->outer_asked_version = ev->import_asked_version;
  ev->import_asked_version = false;
  import->start = heap_begin_import(&ev->heap);
  ev->frame = &import->frame;
  ev->mode = (Mode){.importing = true, .grad_enabled = true};
}

bool import_time_end(Evaluator *ev, const ImportTime *import) {
  ev->frame = import->frame.caller;
  ev->mode = import->outer;
  heap_end_import(&ev->heap, import->start);
  bool asked_version = ev->import_asked_version;
  ev->import_asked_version = import->outer_asked_version;
  if (asked_version) ask_version(ev);
  return asked_version;
}

const Doubt *doubt_saying(Evaluator *ev, const char *text) {
  return arena_copy(ev->arena, &(Doubt){.text = text}, sizeof(Doubt));
}

const Value *stepped(Evaluator *ev, const Value *value, Step step) {
  if (ev->mode.probe || !step.site.node) return value;
  step.time = ++ev->heap.clock;
  return with_step(ev->arena, value, step);
}

void ask_version(Evaluator *ev) {
  VersionInterest interest =
      ev->frame->ownership == OTHER_METHOD ? ASKED_BY_OTHER_CLASS : ASKED_BY_ROOT;
  if (ev->mode.importing)
    ev->import_asked_version = true;
  else if (interest > ev->version_interest)
    ev->version_interest = interest;
}

bool torch_has(Evaluator *ev, const Symbol *symbol) {
  if (symbol->since) ask_version(ev);
  return symbol->since <= ev->torch_version;
}

Value *opaque_value(Evaluator *ev, Site site) {
  Value *value = value_new(ev->arena, VALUE_UNKNOWN);
  value->object = object_new(&ev->heap, OBJECT_INSTANCE, site);
  value->object->is_opaque = true;
  return value;
}
