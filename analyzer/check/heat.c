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

static bool is_foreign(const Inspection *in, const Module *module) {
  return in->survey && module != in->ev.root_module && is_shared(in->survey, module);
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

static bool is_warm_class(Inspection *in, const Class *class) {
  return class->scope->enclosing->kind == SCOPE_MODULE &&
         !is_cold(in, class->scope->enclosing, class->name, class);
}

static bool has_warm_marks(const Inspection *in, const Value *value, bool is_argument) {
  for (const Mark *mark = value->marks; mark; mark = mark->next) {
    Check check = check_of(in->ev.library->index, mark->pattern);
    if (!is_argument && in->survey && is_shared(in->survey, mark->origin.module)) continue;
    // Nearly every method returns a non-leaf tensor.
    if ((mark->pattern->breaks & KEPT_FAULTS) && (is_argument || check != CHECK_NON_LEAF))
      return true;
  }
  return value->kind == VALUE_TENSOR &&
         (is_argument || (!in->is_helper && value->tensor.has_dimensions && stray_mark(value)));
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
  if (object->class && probe->is_argument && is_warm_class(probe->in, object->class)) return true;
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
  case VALUE_CLASS: return is_warm_class(probe->in, value->class);
  case VALUE_METHOD: return probe->is_argument;
  case VALUE_LIBRARY:
    return value->symbol->patterns.count && !has_trait(value->symbol, TRAIT_MODEL);
  case VALUE_UNKNOWN:
  case VALUE_OBJECT: return is_warm_object(probe, value, depth);
  default: return false;
  }
}

static bool has_warm_argument(Inspection *in, const Call *call, const Value *except) {
  array_each (argument, &call->arguments) {
    if (except && same_value(argument->value, except)) continue;
    if (is_warm(&(Probe){in, true}, argument->value, MAX_WARMTH_DEPTH)) return true;
  }
  return false;
}

bool observe_skips(void *context, const Class *class, const Call *call) {
  Inspection *in = context;
  return in->survey && !has_warm_argument(in, call, NULL) && is_cold_class(in, class);
}

// The base class of a whole library does much in its constructor, and the same for every model. Its
// methods run, but what they call in turn does not, unless that is hot or a subclass's own.
bool observe_skips_call(void *context, const Function *function, const Call *call) {
  Inspection *in = context;
  const Scope *caller = in->ev.frame->scope;
  const Scope *home = function->scope;
  if (!in->survey || !caller->class || caller->kind != SCOPE_FUNCTION ||
      home->kind == SCOPE_FUNCTION)
    return false;
  if (!is_foreign(in, caller->module) || home->module == in->ev.root_module ||
      in->ev.marked_layers.count)
    return false;
  if (function->binding == BINDS_PROPERTY || name_starts_with(function->name, "__")) return false;
  if (home->class && !is_foreign(in, home->module) && (home->class->traits & TRAIT_MODEL))
    return false;
  Name owner = home->class ? home->class->name : (Name){0};
  if (is_hot_method(in->survey, home->module, owner, function->name) ||
      has_warm_argument(in, call, caller->self))
    return false;
  note_shortcut(in, (Shortcut){home->module, function->name, .owner = owner}, function);
  return true;
}

static bool rests_on_shortcut(const Inspection *in, const Hit *hit) {
  if ((hit->breaks & OPERATION_ALIAS) && in->ev.skipped_models) return true;
  if (hit->path->value->kind == VALUE_TENSOR && hit->path->value->tensor.is_guessed) return true;
  for (const Path *link = hit->path; link; link = link->parent)
    if (link->holder && link->holder->pending) return true;
  return false;
}

// An option of such a base class would otherwise make every model hot.
void note_fault(Inspection *in, const Hit *hit, const Use *use) {
  bool is_shared_option =
      hit->doubt && in->survey && is_shared(in->survey, hit->mark.origin.module);
  // What merely stays behind in a move concerns a caller only if that reads it.
  bool is_mere_note =
      hit->breaks == OPERATION_MOVE && !in->ev.is_moved && hit->path->value->kind != VALUE_DEVICE;
  in->has_strays |= is_mere_note;
  const Step *last = hit->path->value->steps;
  bool is_old =
      !use && hit->path->holder && hit->mark.is_on_layer && last && last->time < in->since;
  in->is_hot |= !is_shared_option && !is_mere_note && !is_old;
  in->has_fault |= in->is_hot;
  in->is_unsure |= !is_shared_option && rests_on_shortcut(in, hit);
}

bool skips_method(Inspection *in, const Module *module, const Piece *method) {
  if (!in->survey || is_relevant(in->survey, module, method)) return false;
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
  HotName heat = {in->result->root.module, name, owner, .is_quiet = !in->is_hot,
                  .is_holder = in->is_helper && !owner.length && !in->has_fault};
  if (in->is_hot || (in->has_strays && !owner.length))
    array_push(&in->result->arena, &in->result->heat, heat);
}

void note_unpicklable_function(Inspection *in, Name name) {
  array_push(&in->result->arena, &in->result->heat,
             (HotName){in->result->root.module, name, .is_uncalled = true});
}

bool has_stale_shortcut(const Survey *survey, const RootResult *result) {
  array_each (shortcut, &result->shortcuts) {
    if (!survey) return true;
    if (shortcut->method ? is_relevant(survey, shortcut->module, shortcut->method)
                         : is_hot_method(survey, shortcut->module, shortcut->owner, shortcut->name))
      return true;
  }
  return false;
}
