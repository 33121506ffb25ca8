// Trying code out: calling it with made-up arguments, and undoing what it did.

#include "check/inspection.h"
#include "flow/torch/tensor.h"

Trial trial_begin(Evaluator *ev) { return (Trial){fork_begin(&ev->heap), ev->mode}; }

void trial_end(Evaluator *ev, const Trial *trial) {
  fork_undo(&ev->heap, &trial->fork);
  ev->mode = trial->mode;
}

Trial probe_begin(Evaluator *ev, Probe *probe) {
  Trial trial = trial_begin(ev);
  ev->mode.probe = probe;
  return trial;
}

const Value *call_on_samples(Evaluator *ev, const Value *callee, Site site, Scope **locals) {
  Call call = {.site = site, .has_more_keywords = true};
  if (callee->kind == VALUE_FUNCTION)
    return call_function(ev, callee->function, NULL, &call, locals);
  bool is_model = callee->kind == VALUE_OBJECT && callee->object->is_model;
  const Value *method = is_model ? own_method(ev, callee, "forward") : callee;
  bool is_own = method && method->kind == VALUE_METHOD && method->callable->kind == VALUE_FUNCTION;
  const Object *receiver = is_own ? object_of(method->receiver) : NULL;
  if (!is_own)
    add_argument(ev, &call, input_tensor(ev, false), NULL);
  else if (receiver && receiver->is_model)
    add_sample_tensors(ev, &call, method);
  if (is_model || !is_own) return call_value(ev, callee, &call);
  return call_function(ev, method->callable->function, method->receiver, &call, locals);
}
