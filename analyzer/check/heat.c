// The shortcuts within a root, and what the root tells the survey (see select/survey.h).
//
// A model class that is not hot, given nothing that is, can add no fault. Its constructor waits
// until an attribute is read, and a call of it gives some tensor. Each such choice is recorded, so
// that the root runs again if the survey learns better. A fault that rests on one makes it run
// again without shortcuts.

#include "check/inspection.h"
#include "flow/tensor.h"

enum { MAX_WARMTH_DEPTH = 4 };
enum { KEPT_FAULTS = OPERATION_DEEPCOPY | OPERATION_PICKLE | OPERATION_SEND | OPERATION_ALIAS };

static void note_shortcut(Inspection *in, Shortcut shortcut, const void *key) {
  if (id_map_get(&in->shortcuts, id_of(key))) return;
  id_map_put(in->ev.arena, &in->shortcuts, id_of(key), key);
  array_push(NULL, &in->result->shortcuts, shortcut);
}

static bool is_cold(Inspection *in, const Scope *home, Name name, const void *key) {
  if (!in->survey || home->kind != SCOPE_MODULE || !is_surveyed(in->survey, home->module))
    return false;
  if (is_hot(in->survey, home->module, name)) return false;
  note_shortcut(in, (Shortcut){home->module, name}, key);
  return true;
}

static bool is_cold_class(Inspection *in, const Class *class) {
  const Binder *binder = body_binders(&unit_of(&in->ev, class->site.module)->body, class->name);
  bool is_root = binder && !binder->next && binder->piece->body == class->scope->body;
  return is_root && is_cold(in, class->scope->enclosing, class->name, class);
}

static bool has_warm_marks(const Inspection *in, const Value *value, bool is_argument) {
  for (const Mark *mark = value->marks; mark; mark = mark->next) {
    Check check = check_of(in->ev.library->index, mark->pattern);
    // Nearly every method returns a non-leaf tensor.
    if ((mark->pattern->breaks & KEPT_FAULTS) && (is_argument || check != CHECK_NON_LEAF))
      return true;
  }
  return value->kind == VALUE_TENSOR &&
         (is_argument || (value->tensor.has_dimensions && stray_mark(value)));
}

typedef struct {
  Inspection *in;
  bool is_argument; // of a constructor, which may keep or change it; otherwise a result
} Probe;

static bool is_warm(const Probe *probe, const Value *value, int depth);

static bool has_warm_slot(const Probe *probe, const Table *table, int depth) {
  array_each (slot, &table->slots) {
    if (!take_step(&probe->in->ev) || is_warm(probe, (*slot)->value, depth)) return true;
  }
  return false;
}

static bool is_warm_object(const Probe *probe, const Value *value, int depth) {
  const Object *object = value->object;
  if (!object) return false;
  if (object->is_model) return probe->is_argument && !object->pending;
  if (object->class && probe->is_argument && !is_cold_class(probe->in, object->class)) return true;
  // Settings are read often and written seldom, and looking through them each time would be slow.
  if (!depth || (value->kind == VALUE_UNKNOWN && !object->was_written)) return false;
  return has_warm_slot(probe, object->attributes, depth - 1) ||
         has_warm_slot(probe, object->items, depth - 1);
}

static bool is_warm(const Probe *probe, const Value *value, int depth) {
  if (has_warm_marks(probe->in, value, probe->is_argument)) return true;
  switch (value->kind) {
  case VALUE_CHOICE:
    for (uint32_t i = 0; i < value->count; i++)
      if (is_warm(probe, value->alternatives[i].value, depth)) return true;
    return false;
  case VALUE_FUNCTION: {
    const Function *function = value->function;
    return function->scope->kind == SCOPE_MODULE &&
           !is_cold(probe->in, function->scope, function->name, function);
  }
  case VALUE_CLASS: return !is_cold_class(probe->in, value->class);
  case VALUE_METHOD: return probe->is_argument;
  case VALUE_LIBRARY:
    return value->symbol->patterns.count && !has_trait(value->symbol, TRAIT_MODEL);
  case VALUE_UNKNOWN:
  case VALUE_OBJECT: return is_warm_object(probe, value, depth);
  default: return false;
  }
}

bool observe_skips(void *context, const Class *class, const Call *call) {
  Inspection *in = context;
  if (!in->survey) return false;
  array_each (argument, &call->arguments) {
    if (is_warm(&(Probe){in, true}, argument->value, MAX_WARMTH_DEPTH)) return false;
  }
  return is_cold_class(in, class);
}

bool skips_method(Inspection *in, const Module *module, const Piece *method) {
  if (!in->survey || in->is_hot || is_relevant(in->survey, module, method)) return false;
  note_shortcut(in, (Shortcut){module, .method = method}, method);
  return true;
}

bool skips_forward(Inspection *in, const Object *layer) {
  if (layer->pending) return true;
  if (table_find(layer->attributes, name_of("_forward_hooks")) ||
      table_find(layer->attributes, name_of("_forward_pre_hooks")))
    return false;
  if (table_find(layer->attributes, name_of("forward"))) return false;
  if (!layer->class) return true;
  array_each (ancestor, &layer->class->ancestors) {
    const Scope *scope = (*ancestor)->kind == VALUE_CLASS ? (*ancestor)->class->scope : NULL;
    const Binder *forward = scope ? body_binders(scope->body, name_of("forward")) : NULL;
    if (forward && (layer->class->is_local || !skips_method(in, scope->module, forward->piece)))
      return false;
  }
  return true;
}

void note_leak(Inspection *in, const Value *value) {
  if (value && !in->is_hot) in->is_hot = is_warm(&(Probe){in, false}, value, MAX_WARMTH_DEPTH);
}

void note_heat(Inspection *in, Name name, Name owner) {
  if (in->is_hot)
    array_push(&in->result->arena, &in->result->heat,
               (HotName){in->result->root.module, name, owner});
}

bool rests_on_shortcut(const Inspection *in, const Hit *hit) {
  if ((hit->breaks & OPERATION_ALIAS) && in->ev.skipped_models) return true;
  if (hit->path->value->kind == VALUE_TENSOR && hit->path->value->tensor.is_guessed) return true;
  for (const Path *link = hit->path; link; link = link->parent)
    if (link->holder && link->holder->pending) return true;
  return false;
}

bool has_stale_shortcut(const Survey *survey, const RootResult *result) {
  array_each (shortcut, &result->shortcuts) {
    if (!survey) return true;
    if (shortcut->method ? is_relevant(survey, shortcut->module, shortcut->method)
                         : is_hot(survey, shortcut->module, shortcut->name))
      return true;
  }
  return false;
}
