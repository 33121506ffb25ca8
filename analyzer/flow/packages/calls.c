// Calls into packages. Their source adds to what the table guesses, and never takes from it: where
// the evaluation comes to nothing, the guess stands.

#include "flow/evaluator.h"
#include "flow/torch/model.h"
#include "flow/torch/tensor.h"

static const Module *home_of(const Value *callee) {
  if (callee->kind == VALUE_METHOD) callee = callee->callable;
  if (callee->kind == VALUE_OBJECT && callee->object->class)
    return callee->object->class->site.module;
  if (callee->kind == VALUE_CLASS) return callee->class->site.module;
  return callee->kind == VALUE_FUNCTION ? callee->function->scope->module : NULL;
}

// A model or a marked value goes in, or the result may well be kept by a model.
static bool touches_models(const Evaluator *ev, const Call *call) {
  array_each (argument, &call->arguments) {
    const Value *value = likeliest(argument->value);
    if (value->kind == VALUE_OBJECT && value->object->is_model) return true;
  }
  const Frame *frame = ev->frame;
  const Object *self = frame->scope->self ? object_of(frame->scope->self) : NULL;
  return self && frame->function && name_is(frame->function->name, "__init__") &&
         (self->is_model || (self->class && (self->class->traits & TRAIT_DATASET)));
}

// Most of an environment plots, logs and downloads, and has no bearing on a model.
static bool is_worth_running(Evaluator *ev, const Value *callee, const Call *call) {
  const Module *home = home_of(callee);
  if (!home) return false;
  if (callee->kind == VALUE_CLASS && (callee->class->traits & (TRAIT_MODEL | TRAIT_DATASET)))
    return true;
  if (has_trait(call->symbol, TRAIT_MODEL) || touches_models(ev, call)) return true;
  const Module *top = project_package(ev->project, ev->root_module, module_package(home));
  return module_mentions_torch(ev->project, home) ||
         (top && module_mentions_torch(ev->project, top));
}

static bool has_model(const Value *value) {
  value = likeliest(value);
  return value->kind == VALUE_OBJECT && value->object->is_model;
}

const Value *call_source(Evaluator *ev, const Value *callee, const Call *call) {
  uint32_t since = ev->heap.clock;
  const Value *result = call_value(ev, callee, call);
  let_escape(ev, call);
  if (has_trait(call->symbol, TRAIT_MODEL) ? !has_model(result)
                                           : likeliest(result)->kind == VALUE_UNKNOWN)
    return NULL;
  for (uint32_t i = 0; i < alternative_count(result) && !is_in_package(ev); i++) {
    Object *made = object_of(alternative_at(result, i).value);
    if (made && made->class && made->attributes->birth > since) made->made_by = call->symbol;
  }
  return result;
}

const Value *call_package(Evaluator *ev, const Call *call) {
  if (call->receiver) return NULL;
  const Value *callee = package_source(ev, call->symbol);
  if (callee) return is_worth_running(ev, callee, call) ? call_source(ev, callee, call) : NULL;
  if (has_trait(call->symbol, TRAIT_MODEL) || touches_models(ev, call))
    note_unread_package(ev, call->symbol);
  return NULL;
}

// The project's hooks on layers that `forward` was not seen to reach.
static void run_remaining_hooks(Evaluator *ev, const Value *model, const Call *call,
                                const Value *output, uint32_t since) {
  Layers layers = layers_of(ev, model, true);
  for (uint32_t i = 1; i < layers.count; i++) {
    const Value *layer = layers.items[i].value;
    if (layer->kind == VALUE_OBJECT && layer->object->called_at < since)
      run_forward_hooks(ev, layer, call, output);
  }
}

const Value *package_forward(Evaluator *ev, const Value *model, const Call *call) {
  Object *object = model->object;
  uint32_t since = ++ev->heap.clock;
  // A move that is only played through can show no fault that the project has to fear.
  if (!ev->mode.is_moved || object->was_moved)
    call_value(ev, get_attribute(ev, model, name_of("forward"), NULL), call);
  const Value *output = guessed_output(ev, object, call, true);
  run_remaining_hooks(ev, model, call, output, since);
  return output;
}
