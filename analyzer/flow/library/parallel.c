// What puts a model into a wrapper to train it on several devices, and what takes it out again.

#include "flow/library/behaviours.h"
#include "flow/torch/wrapper.h"

// DataParallel and its kin hold a model as `module`, and call it.
static const Value *wraps_model(Evaluator *ev, const Call *call) {
  const Value *wrapper = makes_object(ev, call);
  finish_wrapper(ev, wrapper, wrapping_by(call->symbol), call);
  return wrapper;
}

// model, optimizer = amp.initialize(model, optimizer)
static const Value *patches_in_place(Evaluator *ev, const Call *call) {
  const Value *optimizer = argument_or(call, 1, "optimizers", NONE);
  return optimizer == NONE ? first_argument(call) : tuple_of(ev, first_argument(call), optimizer);
}

// On GPUs, Accelerate wraps only a model that has something to train. One that has given away its
// parameters is such a one, in a program that may well run in several processes.
static bool is_for_training(const Value *value) {
  const Object *object = object_of(value);
  return object && object->was_opened && !object->wrapping && !object->frozen &&
         !object->in_eval_mode && !is_compiled(value);
}

static const Value *prepared(Evaluator *ev, const Call *call, const Argument *argument) {
  static const Doubt launched = {.kind = DOUBT_RANK, .text = WHEN_LAUNCHED};
  const Value *model = argument->value;
  for (uint32_t i = 0; i < alternative_count(model); i++)
    if (!is_for_training(alternative_at(model, i).value)) return UNKNOWN;
  if (ev->mode.importing || find_argument(call, -1, "evaluation_mode")) return UNKNOWN;
  const Symbol *type = library_symbol(ev->library, name_of("torch.nn.DistributedDataParallel"));
  Call wrapping = {call->site};
  add_argument(ev, &wrapping, model, argument->node);
  const Value *wrapper = call_value(ev, &type->value, &wrapping);
  if (!is_wrapper(wrapper)) return UNKNOWN;
  wrapper->object->is_by_launch = true;
  Choice choice = {0};
  choice_add(&choice, model, NULL);
  choice_add(&choice, wrapper, &launched);
  return choice_finish(ev->arena, &choice);
}

// model, optimizer, loader = accelerator.prepare(model, optimizer, loader)
static const Value *prepares(Evaluator *ev, const Call *call) {
  Elements results = {.is_exact = true};
  array_each (argument, &call->arguments) {
    if (!argument->keyword.length)
      array_push(ev->arena, &results.items, (Alternative){prepared(ev, call, argument)});
  }
  if (call->has_more_positional || !results.items.count) return UNKNOWN;
  return results.items.count == 1 ? results.items.items[0].value
                                  : container_of(ev, OBJECT_TUPLE, &results);
}

// accelerator.unwrap_model(model), which may or may not leave it compiled
static const Value *unwraps(Evaluator *ev, const Call *call) {
  const Value *model = unwrapped_if_wrapped(ev, first_argument(call), name_of("module"));
  for (uint32_t i = 0; i < alternative_count(model); i++)
    if (is_compiled(alternative_at(model, i).value)) return UNKNOWN;
  return model;
}

const LibraryEntry parallel_entries[] = {
    {"torch.nn.{DataParallel DistributedDataParallel} apex.parallel.DistributedDataParallel "
     "mmcv.parallel.{MMDataParallel MMDistributedDataParallel} "
     "mmengine.model.MMDistributedDataParallel",
     wraps_model, TRAIT_MODEL | TRAIT_KEEPS, .detail = "module"},
    {"apex.amp.initialize", patches_in_place},
    {"accelerate.Accelerator.{prepare prepare_model}", prepares, TRAIT_METHOD},
    {"accelerate.Accelerator.unwrap_model", unwraps, TRAIT_METHOD},
    {0},
};

Wrapping wrapping_by(const Symbol *class) {
  if (class->entry.behaviour != wraps_model) return WRAPPING_NONE;
  if (!name_starts_with(class->name, "torch.")) return WRAPPING_OTHER;
  return name_contains(class->name, "Distributed") ? WRAPPING_DISTRIBUTED : WRAPPING_PARALLEL;
}
