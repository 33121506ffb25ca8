// Objects that are no models, but are made to be saved or sent: datasets, transforms, samplers,
// callbacks, estimators, and whatever pickles itself. The class's bases and methods tell which.
//
// What is sent is judged as it is built, since a method that opens a file in the worker is the very
// cure. What is saved is also judged after each of its methods.

#include "check/pass.h"
#include "flow/library/frameworks.h"

extern const Pass holders_pass;

typedef struct {
  const Object *watched; // the instance whose methods are being listened to, or NULL
  bool saves_itself;
  uint32_t mark_count; // when the instance was last walked
} Holders;

static const Doubt in_workers = {
    .kind = DOUBT_PLATFORM, .text = "when it is given to `DataLoader` workers that are not forked"};
static const Doubt if_in_workers = {
    .text = "when it is given to `DataLoader` workers that are not forked"};
static const Doubt in_processes = {.kind = DOUBT_PLATFORM,
                                   .text = "when training spawns its processes"};

// pickle.dump(self, file), torch.save(self.__dict__, path)
static void observe_save(Inspection *in, const Event *event) {
  if (event->kind != EVENT_USE || !(event->pattern->performs & OPERATION_PICKLE)) return;
  Holders *holders = pass_state(in, &holders_pass);
  array_each (reference, &event->pattern->on) {
    const Argument *argument = referenced_argument(event->call, *reference);
    const Object *saved = argument && holders->watched ? object_of(argument->value) : NULL;
    holders->saves_itself |=
        saved && (saved == holders->watched || saved->items == holders->watched->attributes);
  }
}

static bool has_mark(const Hits *hits, const Hit *wanted) {
  array_each (hit, hits) {
    if (hit->mark.origin.node == wanted->mark.origin.node && is_within_reach(hit->doubt))
      return true;
  }
  return false;
}

// What one method leaves and another clears, as `open` and `close` do, is not there to stay.
static void doubt_cleared(Inspection *in, const Value *instance, Hits *hits) {
  static const Doubt until_cleared = {.text = "until another method clears it"};
  Hits left = walk_from(in, instance, OPERATION_PICKLE);
  array_each (hit, hits) {
    if (is_within_reach(hit->doubt) && !has_mark(&left, hit)) hit->doubt = &until_cleared;
  }
}

// Calls each method, inherited ones too, for what it does to `hits` and whether it saves the
// object.
static bool listen_to_methods(Inspection *in, const Value *instance, Hits *hits) {
  static const Doubt in_this_order = {.text = "if the methods are called in this order"};
  Evaluator *ev = &in->ev;
  Holders *holders = pass_state(in, &holders_pass);
  const Doubt *outer = in->doubt;
  in->doubt = &in_this_order;
  holders->watched = instance->object;
  holders->saves_itself = false;
  array_each (ancestor, &instance->object->class->ancestors) {
    const Body *body = (*ancestor)->kind == VALUE_CLASS ? (*ancestor)->class->scope->body : NULL;
    for (uint32_t i = 0; body && i < body->pieces.count && !ev->cut_short; i++) {
      const Value *method = method_to_try(ev, instance, (*ancestor)->class, &body->pieces.items[i]);
      if (!method) continue;
      Trial trial = trial_begin(ev);
      ev->mode.guarded++;
      call_on_samples(ev, method, here(ev, NULL), NULL);
      if (hits && ev->heap.journal.count > trial.fork.start.slots)
        doubt_cleared(in, instance, hits);
      trial_end(ev, &trial);
    }
  }
  holders->watched = NULL;
  in->doubt = outer;
  return holders->saves_itself;
}

static bool has_own_protocol(Evaluator *ev, const Value *instance) {
  return own_method(ev, instance, "__getstate__") || own_method(ev, instance, "__setstate__") ||
         own_method(ev, instance, "__reduce__");
}

// def __call__(self, sample): ... return sample
static bool maps_one_value(Evaluator *ev, const Value *instance) {
  const Value *call = own_method(ev, instance, "__call__");
  if (!call || call->callable->kind != VALUE_FUNCTION) return false;
  const FunctionSyntax *syntax = function_syntax(ev, call->callable->function);
  if (!syntax || syntax->parameters.count < 2 || syntax->parameters.items[1].default_value ||
      syntax->parameters.items[1].kind > PARAMETER_PLAIN)
    return false;
  // An engine or a decorator is called as well, but has more to it than that.
  array_each (piece, &instance->object->class->scope->body->pieces) {
    if (piece->kind == PIECE_FUNCTION && !name_starts_with(piece->name, "_")) return false;
  }
  return !outermost_models(ev, &(Values){&instance, 1, 1}).count;
}

// A model among the parts is judged as a model.
static void report(Inspection *in, const Hits *hits, const Doubt *doubt, const Node *offered) {
  array_each (hit, hits) {
    if (!take_step(&in->ev)) return;
    Fault fault = fault_from(in, hit, NULL);
    if (fault.is_in_model) continue;
    fault.offered = offered;
    grade(in, &fault, LEVEL_WARNING, graver(hit->doubt, doubt));
    report_fault(in, &fault);
  }
}

static void check_saved(Inspection *in, const Value *instance, bool is_fresh) {
  Evaluator *ev = &in->ev;
  Hits hits = walk_from(in, instance, OPERATION_PICKLE);
  if (!hits.count) return;
  bool is_estimator = duty_of(ev, instance->object->class) == DUTY_ESTIMATOR;
  bool is_saved = is_estimator || has_own_protocol(ev, instance);
  // Only a class that is known to be saved is worth trying each pair of methods on.
  if (!is_saved && !listen_to_methods(in, instance, NULL)) return;
  if (!is_fresh) listen_to_methods(in, instance, &hits);
  report(in, &hits, NULL, is_estimator ? NULL : instance->object->class->site.node);
}

static void check_sent(Inspection *in, const Value *instance) {
  Evaluator *ev = &in->ev;
  Duty duty = duty_of(ev, instance->object->class);
  const Doubt *doubt = duty == DUTY_WORKERS     ? &in_workers
                       : duty == DUTY_PROCESSES ? &in_processes
                                                : NULL;
  if (!doubt && !maps_one_value(ev, instance)) return;
  Hits hits = walk_from(in, instance, OPERATION_SEND);
  report(in, &hits, doubt ? doubt : &if_in_workers, instance->object->class->site.node);
}

static void check_built(Inspection *in, const Value *instance) {
  Holders *holders = pass_state(in, &holders_pass);
  if (instance->object->is_model || in->result->root.module->is_test) return;
  check_sent(in, instance);
  check_saved(in, instance, true);
  holders->mark_count = in->ev.mark_count;
}

static void check_after_method(Inspection *in, const Value *instance) {
  Holders *holders = pass_state(in, &holders_pass);
  if (instance->object->is_model || in->result->root.module->is_test) return;
  bool may_have_changed = holders->mark_count != in->ev.mark_count ||
                          duty_of(&in->ev, instance->object->class) == DUTY_ESTIMATOR;
  if (may_have_changed && !(instance->object->class->traits & TRAIT_DATASET))
    check_saved(in, instance, false);
  holders->mark_count = in->ev.mark_count;
}

// return transforms.Compose([...])
static void check_result(Inspection *in, const Value *result) {
  const Value *value = likeliest(result);
  if (value->kind != VALUE_OBJECT || !has_trait(value->object->type, TRAIT_TRANSFORM)) return;
  Hits hits = walk_from(in, result, OPERATION_SEND);
  report_hits(in, &hits, &if_in_workers, NULL);
}

const Pass holders_pass = {sizeof(Holders), .observe = observe_save, .inspect_result = check_result,
                           .after_building = check_built, .after_method = check_after_method};
