// Frameworks that save and load for their user. Each behaviour makes the torch.save or torch.load
// that the framework would, at the place of the user's call.

#include "flow/library/savers.h"

#include "flow/config/config.h"
#include "flow/torch/wrapper.h"

static const Value *call_torch(Evaluator *ev, const char *function, Call *call) {
  return call_value(ev, &library_symbol(ev->library, name_of(function))->value, call);
}

void save_to(Evaluator *ev, Site site, const Value *content, const Value *path) {
  Call call = {site};
  add_argument(ev, &call, content, site.node);
  add_argument(ev, &call, path, NULL);
  call_torch(ev, "torch.save", &call);
}

// From 2.6 on Lightning leaves the choice to PyTorch.
void load_from(Evaluator *ev, const Call *own, const Value *path) {
  unsigned version = project_lightning_version(ev->project, ev->root_module, ev->arena);
  if (version && version < TORCH_VERSION(2, 6)) return;
  Call call = {own->site, .has_more_keywords = own->has_more_keywords};
  add_argument(ev, &call, path, NULL);
  const Argument *choice = find_argument(own, -1, "weights_only");
  if (choice) array_push(ev->arena, &call.arguments, *choice);
  call_torch(ev, "torch.load", &call);
}

// Fabric saves the state dict of whatever has one.
static const Value *saves_state(Evaluator *ev, const Call *call) {
  const Object *state = known_dict(argument_or(call, 1, "state", UNKNOWN));
  if (!state) return NONE;
  const Value *checkpoint = new_container(ev, OBJECT_DICT, NULL);
  make_inexact(&ev->heap, checkpoint->object->items, true);
  array_each (slot, &state->items->slots) {
    const Value *value = likeliest((*slot)->value);
    const Object *object = object_of(value);
    bool is_stateful =
        object && (object->is_model || own_method(ev, value, "state_dict") ||
                   (object->class && object->class->has_unknown_base) ||
                   (object->type && name_starts_with(object->type->name, "torch.")) ||
                   (value->kind == VALUE_UNKNOWN && !is_settings_object(object)));
    if ((*slot)->name.length)
      table_put(&ev->heap, checkpoint->object->items, (*slot)->name,
                is_stateful ? UNKNOWN : (*slot)->value);
  }
  save_to(ev, call->site, checkpoint, argument_or(call, 0, "path", UNKNOWN));
  return NONE;
}

// fabric.launch(train, options)
static const Value *launches(Evaluator *ev, const Call *call) {
  const Argument *function = find_argument(call, 0, NULL);
  if (!function) return NONE;
  Call start = {call->site, .has_more_positional = call->has_more_positional,
                .has_more_keywords = call->has_more_keywords};
  add_argument(ev, &start, call->receiver, NULL);
  array_each (argument, &call->arguments) {
    if (argument != function) array_push(ev->arena, &start.arguments, *argument);
  }
  return call_value(ev, function->value, &start);
}

static const Value *loads_state(Evaluator *ev, const Call *call) {
  load_from(ev, call, argument_or(call, 0, "path", UNKNOWN));
  return UNKNOWN;
}

static const Value *saves_object(Evaluator *ev, const Call *call) {
  if (truth_of(argument_or(call, -1, "safe_serialization", NONE)).known == NO)
    save_to(ev, call->site, argument_or(call, 0, "obj", UNKNOWN),
            argument_or(call, 1, "f", UNKNOWN));
  return NONE;
}

// A model comes back as it is, or with several processes in a wrapper that we do not follow.
static const Value *prepared(Evaluator *ev, const Value *value) {
  static const Doubt distributed = {.kind = DOUBT_RANK, .text = "with several processes"};
  const Object *object = object_of(likeliest(value));
  if (!object || !object->is_model) return UNKNOWN;
  Choice either = {0};
  choice_add(&either, value, NULL);
  choice_add(&either, UNKNOWN, &distributed);
  return choice_finish(ev->arena, &either);
}

// model, optimizer = accelerator.prepare(model, optimizer)
static const Value *prepares(Evaluator *ev, const Call *call) {
  let_escape(ev, call);
  if (call->has_more_positional) return UNKNOWN;
  if (!find_argument(call, 1, NULL)) return prepared(ev, first_argument(call));
  const Value *results = new_container(ev, OBJECT_TUPLE, NULL);
  array_each (argument, &call->arguments) {
    if (!argument->keyword.length)
      append_item(ev, results->object, prepared(ev, argument->value), NULL);
  }
  return results;
}

static const Value *unwraps(Evaluator *ev, const Call *call) {
  const Value *model = likeliest(first_argument(call));
  return is_wrapper(model) ? wrapped_model(ev, model) : first_argument(call);
}

// accelerator.register_for_checkpointing(progress)
static const Value *registers_state(Evaluator *ev, const Call *call) {
  Object *accelerator = object_of(call->receiver);
  array_each (argument, &call->arguments) {
    if (accelerator) append_item(ev, accelerator, argument->value, NULL);
  }
  return NONE;
}

static const Value *saves_registered(Evaluator *ev, const Call *call) {
  const Object *accelerator = object_of(call->receiver);
  for (uint32_t i = 0; accelerator && i < accelerator->items->slots.count; i++) {
    const Value *state = own_method(ev, accelerator->items->slots.items[i]->value, "state_dict");
    if (state)
      save_to(ev, call->site, call_with(ev, state, call->site, NULL, NULL, NULL),
              string_value(ev->arena, name_of(WILDCARD "/custom_checkpoint.pkl")));
  }
  return UNKNOWN;
}

// For when the package is not there to be read. The detail names the attribute of the copy.
static const Value *averages(Evaluator *ev, const Call *call) {
  const Argument *model = find_argument(call, 0, "model");
  const Value *average = makes_object(ev, call);
  if (model && !find_argument(call, 1, "ema_model") && !find_argument(call, -1, "lazy_init_ema")) {
    Call copy = {call->site};
    add_argument(ev, &copy, model->value, model->node);
    store_attribute(ev, average->object, name_of(call->symbol->entry.detail),
                    call_torch(ev, "copy.deepcopy", &copy), (Store){0});
  }
  return average;
}

// peft's wrapper holds the model as `base_model.model`.
static const Value *adapts(Evaluator *ev, const Call *call) {
  const Value *adapted = constructed(ev, call);
  const Value *tuner = constructed(ev, call);
  keep_argument(ev, tuner->object, name_of("model"), find_argument(call, 0, "model"));
  store_attribute(ev, adapted->object, name_of("base_model"), tuner, (Store){0});
  return adapted;
}

static const Value *gives_adapted(Evaluator *ev, const Call *call) {
  const Value *tuner = get_attribute(ev, call->receiver, name_of("base_model"), NULL);
  return get_attribute(ev, tuner, name_of("model"), NULL);
}

// The wrapper passes on what it does not have.
static const Value *asks_adapted(Evaluator *ev, const Call *call) {
  Name name = name_last_part(call->symbol->name);
  return call_value(ev, get_method(ev, gives_adapted(ev, call), name, NULL), call);
}

#define ADAPTERS "peft.{get_peft_model PeftModel.from_pretrained}"

enum { NETWORK = TRAIT_MODEL | TRAIT_WEIGHTS | TRAIT_PARTS };

const LibraryEntry saver_entries[] = {
    {"lightning.Fabric", makes_object},
    {"lightning.Fabric.launch", launches, TRAIT_METHOD},
    {"lightning.Fabric.save", saves_state, TRAIT_METHOD},
    {"lightning.Fabric.load", loads_state, TRAIT_METHOD},
    {"lightning.Fabric.{setup setup_module} accelerate.Accelerator.{prepare prepare_model}",
     prepares, TRAIT_METHOD},
    {"accelerate.Accelerator", makes_object},
    {"accelerate.Accelerator.unwrap_model", unwraps, TRAIT_METHOD},
    {"accelerate.Accelerator.register_for_checkpointing", registers_state, TRAIT_METHOD},
    {"accelerate.Accelerator.save_state", saves_registered, TRAIT_METHOD},
    {"accelerate.Accelerator.save", saves_object, TRAIT_METHOD},
    {"accelerate.utils.save", saves_object},
    {"mmengine.model.{ExponentialMovingAverage StochasticWeightAverage MomentumAnnealingEMA}",
     averages, NETWORK, .detail = "module", .stands_in = true},
    {"ema_pytorch.{EMA KarrasEMA}", averages, NETWORK, .detail = "ema_model", .stands_in = true},
    {"peft.{LoraConfig AdaLoraConfig IA3Config PrefixTuningConfig PromptTuningConfig}",
     makes_configuration, .stands_in = true},
    {ADAPTERS, adapts, NETWORK},
    {ADAPTERS ".{get_base_model merge_and_unload unload}", gives_adapted, TRAIT_METHOD},
    {ADAPTERS
     ".{enable_input_require_grads disable_input_require_grads gradient_checkpointing_enable}",
     asks_adapted, TRAIT_METHOD},
    {0},
};
