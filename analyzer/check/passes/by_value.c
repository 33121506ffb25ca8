// dill and cloudpickle save a function or a class by its code, where pickle needs its name:
//
//   model.act = lambda x: x * 2
//   dill.dump(model, file)
//
// A project that saves such a value only in this way gets a note. Any use of pickle stays an error.

#include "check/pass.h"

extern const Pass by_value_pass;

typedef Array(Place) Anchors;

static bool is_saved_by_code(const Hit *hit) {
  const Value *value = hit->path->value;
  if (value->kind == VALUE_FUNCTION || value->kind == VALUE_CLASS) return true;
  const Class *class = value->kind == VALUE_OBJECT ? value->object->class : NULL;
  return class && (class->is_local || class->is_unfindable) && !value->marks;
}

static bool names_standard_pickle(const Call *call) {
  const Value *module = argument_or(call, 2, "pickle_module", NONE);
  return module->kind == VALUE_LIBRARY && name_is(module->symbol->name, "pickle");
}

static void observe_save(Inspection *in, const Event *event) {
  if (check_of_use(in, event) != CHECK_BY_VALUE || names_standard_pickle(event->call)) return;
  array_each (reference, &event->pattern->on) {
    const Argument *saved = referenced_argument(event->call, *reference);
    Hits hits = saved ? walk_from(in, saved->value, OPERATION_PICKLE) : (Hits){0};
    array_each (hit, &hits) {
      if (!is_saved_by_code(hit)) continue;
      Place anchor = fault_from(in, hit, NULL).finding.anchor;
      Anchors *anchors = pass_record(in, &by_value_pass);
      array_push(&in->result->arena, anchors, anchor);
    }
  }
}

// What makes a deep copy share weights is a fault all the same.
static void excuse(Fault *fault, const Anchors *anchors) {
  Finding *finding = &fault->finding;
  if (finding->use.module || finding->level == LEVEL_NOTE) return;
  array_each (anchor, anchors) {
    if (!same_place(*anchor, finding->anchor) || !(finding->breaks & OPERATION_PICKLE)) continue;
    if (finding->breaks & (OPERATION_DEEPCOPY | OPERATION_ALIAS)) {
      finding->breaks &= ~(Operations)(OPERATION_PICKLE | OPERATION_SEND);
    } else {
      finding->level = LEVEL_NOTE;
      fault->condition = "except with dill or cloudpickle, which the project uses for it";
    }
  }
}

static void excuse_all(Conclusion *conclusion) {
  array_each (result, conclusion->results) {
    const Anchors *anchors = record_of(*result, &by_value_pass);
    for (uint32_t i = 0; anchors && i < conclusion->sightings.count; i++)
      excuse(&conclusion->sightings.items[i].fault, anchors);
  }
}

const Pass by_value_pass = {
    .record_size = sizeof(Anchors), .observe = observe_save, .conclude = excuse_all};
