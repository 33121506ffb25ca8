// A deep copy of TorchScript code clones the parameters, which puts them on the graph:
//
//   student = copy.deepcopy(torch.jit.trace(model, sample))
//   torch.optim.SGD(student.parameters())
//
// The copy runs well, so it is reported only when an optimizer gets it.

#include "check/pass.h"

extern const Pass scripted_copy_pass;

typedef struct {
  Site site;
  const Object *original;
  uint32_t time;
} Copy;

typedef Array(Copy) Copies;

static const Pattern *own_pattern(const Inspection *in) {
  const PatternList *patterns = &in->ev.library->index->by_check[CHECK_SCRIPTED_COPY];
  return patterns->count ? patterns->items[0] : NULL;
}

// The rule's other models, which fail only under some versions, are compiled and not scripted.
static bool is_scripted(const Inspection *in, const Value *model) {
  const Pattern *pattern =
      model->kind == VALUE_OBJECT && model->marks ? model->marks->pattern : NULL;
  return pattern && own_pattern(in) && pattern->rule == own_pattern(in)->rule &&
         pattern->torch.newest == ANY_FUTURE_TORCH;
}

static void note_copy(Inspection *in, const Event *event) {
  const Value *model = argument_or(event->call, 0, NULL, UNKNOWN);
  if (!is_scripted(in, model) || model->object->frozen || !in->ev.mode.grad_enabled) return;
  Copies *copies = pass_state(in, &scripted_copy_pass);
  array_push(in->ev.arena, copies, (Copy){event->site, model->object, in->ev.heap.clock});
}

static void check_optimizer(Inspection *in, const Event *event) {
  const Copies *copies = pass_state(in, &scripted_copy_pass);
  if (!copies->count) return;
  Elements given = elements_of(&in->ev, event->value);
  const Value *first = any_element(&in->ev, &given);
  const Weight *weight = first->kind == VALUE_TENSOR ? first->tensor.weight : NULL;
  const Object *model = weight ? weight->owner : NULL;
  array_each (copy, copies) {
    if (!model || model->site.node != copy->original->site.node ||
        model->attributes->birth != copy->time + 1)
      continue;
    Hit hit = {{own_pattern(in), copy->site}, &(Path){.value = UNKNOWN}, OPERATION_DEEPCOPY};
    Fault fault = fault_from(in, &hit, NULL);
    fault.statement = "The parameters of this copy of TorchScript code are no leaves, so the "
                      "optimizer refuses them";
    add_trace_step(in, &fault, event->site, "given to an optimizer");
    grade(in, &fault, LEVEL_ERROR, NULL);
    report_fault(in, &fault);
  }
}

static void observe(Inspection *in, const Event *event) {
  if (event->kind == EVENT_USE && event->pattern->performs == OPERATION_DEEPCOPY)
    note_copy(in, event);
  if (event->kind == EVENT_OPTIMIZE) check_optimizer(in, event);
}

const Pass scripted_copy_pass = {sizeof(Copies), .observe = observe};
