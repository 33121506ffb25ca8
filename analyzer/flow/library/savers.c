// Frameworks that save and load for their user. Each behaviour makes the torch.save or torch.load
// that the framework would, at the place of the user's call.
//
// Lightning names its files itself, and a class loads only its own. So such a save and such a load
// both get a path that is made from the name of the class, which pairs them.

#include "flow/library/savers.h"

#include "flow/config/config.h"
#include "flow/torch/wrapper.h"

enum { MAX_SEARCH_DEPTH = 5 };

#define RECORD "_hparams_initial"

static const Value *call_torch(Evaluator *ev, const char *function, Call *call) {
  return call_value(ev, &library_symbol(ev->library, name_of(function))->value, call);
}

static void save_to(Evaluator *ev, Site site, const Value *content, const Value *path) {
  Call call = {site};
  add_argument(ev, &call, content, site.node);
  add_argument(ev, &call, path, NULL);
  call_torch(ev, "torch.save", &call);
}

// From 2.6 on Lightning leaves the choice to PyTorch.
static void load_from(Evaluator *ev, const Call *own, const Value *path) {
  unsigned version = project_lightning_version(ev->project, ev->root_module, ev->arena);
  if (version && version < TORCH_VERSION(2, 6)) return;
  Call call = {own->site, .has_more_keywords = own->has_more_keywords};
  add_argument(ev, &call, path, NULL);
  const Argument *choice = find_argument(own, -1, "weights_only");
  if (choice) array_push(ev->arena, &call.arguments, *choice);
  call_torch(ev, "torch.load", &call);
}

static const Value *path_named(Evaluator *ev, Name stem) {
  return string_value(ev->arena,
                      name_of(arena_printf(ev->arena, WILDCARD "/%.*s.ckpt", NAME_ARG(stem))));
}

static bool holds_mark(Evaluator *ev, const Value *value, Operations breaks, int depth) {
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    const Value *one = alternative_at(value, i).value;
    for (const Mark *mark = one->marks; mark; mark = mark->next)
      if (mark->pattern->breaks & breaks) return true;
    const Object *object = object_of(one);
    if (!object || !depth || !take_step(ev)) continue;
    array_each (slot, &(object->items->slots.count ? object->items : object->attributes)->slots) {
      if (holds_mark(ev, (*slot)->value, breaks, depth - 1)) return true;
    }
  }
  return false;
}

// The record is out of sight of the walk, as training drops from it what cannot be pickled.
void keep_hyperparameters(Evaluator *ev, const Value *owner, const Value *recorded) {
  if (owner->kind != VALUE_OBJECT) return;
  const Value *holder = opaque_value(ev, here(ev, NULL));
  holder->object->inner = recorded;
  table_put(&ev->heap, owner->object->attributes, name_of(RECORD), holder);
  const Value *shown = opaque_value(ev, here(ev, NULL));
  array_each (slot, &recorded->object->items->slots) {
    const Value *value = (*slot)->value;
    bool is_setting = is_plain(value) || is_settings_object(object_of(value));
    if (is_setting && (*slot)->name.length)
      table_put(&ev->heap, shown->object->attributes, (*slot)->name, value);
  }
  table_put(&ev->heap, owner->object->attributes, name_of("hparams"), shown);
}

static void add_hyperparameters(Evaluator *ev, Object *checkpoint, const char *key,
                                const Value *owner) {
  const Object *object = owner ? object_of(likeliest(owner)) : NULL;
  const Object *holder =
      object ? object_of(usual_value(table_get(object->attributes, name_of(RECORD)))) : NULL;
  if (!holder || !holder->inner) return;
  const Value *kept = new_container(ev, OBJECT_DICT, NULL);
  array_each (slot, &holder->inner->object->items->slots) {
    if (!holds_mark(ev, (*slot)->value, OPERATION_PICKLE, MAX_SEARCH_DEPTH))
      table_put(&ev->heap, kept->object->items, (*slot)->name, (*slot)->value);
  }
  table_put(&ev->heap, checkpoint->items, name_of(key), kept);
}

// Callbacks and the data module add their own state.
static void add_state(Evaluator *ev, Site site, Object *checkpoint, const Value *owner) {
  const Value *state = own_method(ev, owner, "state_dict");
  if (state)
    table_put(&ev->heap, checkpoint->items, owner->object->class->name,
              call_with(ev, state, site, NULL, NULL, NULL));
}

// return [optimizer], [{"scheduler": scheduler}]
static void add_optimizers(Evaluator *ev, Site site, Object *states, const Value *value,
                           int depth) {
  const Object *object = object_of(usual_value(value));
  if (!object || !depth) return;
  if (object->type && object->type->family &&
      name_is(object->type->family->name, "torch.optim.Optimizer")) {
    const Value *method = get_method(ev, usual_value(value), name_of("state_dict"), NULL);
    append_item(ev, states, call_with(ev, method, site, NULL, NULL, NULL), NULL);
  }
  for (uint32_t i = 0; i < object->items->slots.count; i++)
    add_optimizers(ev, site, states, object->items->slots.items[i]->value, depth - 1);
}

static void add_training_state(Evaluator *ev, Site site, Object *checkpoint, const Value *model) {
  table_put(&ev->heap, checkpoint->items, name_of("state_dict"), UNKNOWN);
  const Value *configure = own_method(ev, model, "configure_optimizers");
  if (!configure) return;
  const Value *states = new_container(ev, OBJECT_LIST, NULL);
  add_optimizers(ev, site, states->object, call_with(ev, configure, site, NULL, NULL, NULL),
                 MAX_SEARCH_DEPTH);
  table_put(&ev->heap, checkpoint->items, name_of("optimizer_states"), states);
}

static Elements callbacks_of(Evaluator *ev, const Table *trainer) {
  const Value *given = likeliest(table_get(trainer, name_of("callbacks")));
  Elements callbacks = {0};
  if (known_list(given)) return elements_of(ev, given);
  array_push(ev->arena, &callbacks.items, (Alternative){given});
  return callbacks;
}

// ModelCheckpoint tells where the files are, and may be told what to call them.
static void keep_files(Evaluator *ev, Site site, Object *keeper, const Value *checkpoint,
                       const Value *path) {
  table_put(&ev->heap, keeper->attributes, name_of("best_model_path"), path);
  table_put(&ev->heap, keeper->attributes, name_of("last_model_path"), path);
  const Value *name = usual_value(table_get(keeper->attributes, name_of("filename")));
  if (name->kind == VALUE_STRING && !name_contains(name->text, "{"))
    save_to(ev, site, checkpoint, path_named(ev, name->text));
  if (truth_of(when_absent(table_get(keeper->attributes, name_of("save_last")), NONE)).usual == YES)
    save_to(ev, site, checkpoint, path_named(ev, name_of("last")));
}

// The trainer remembers the call that gave it its model.
static void save_checkpoint(Evaluator *ev, const Call *call, const Value *path) {
  const Table *trainer = call->receiver->object->attributes;
  const Value *model = usual_value(table_get(trainer, name_of("lightning_module")));
  if (model->kind != VALUE_OBJECT || !model->object->class) return;
  const Value *checkpoint = new_container(ev, OBJECT_DICT, NULL);
  make_inexact(&ev->heap, checkpoint->object->items, true);
  add_hyperparameters(ev, checkpoint->object, "hyper_parameters", model);
  add_training_state(ev, call->site, checkpoint->object, model);
  add_hyperparameters(ev, checkpoint->object, "datamodule_hyper_parameters",
                      table_get(trainer, name_of("datamodule")));
  add_state(ev, call->site, checkpoint->object,
            usual_value(table_get(trainer, name_of("datamodule"))));
  Elements callbacks = callbacks_of(ev, trainer);
  array_each (callback, &callbacks.items) {
    if (callback->doubt) continue;
    add_state(ev, call->site, checkpoint->object, callback->value);
    const Value *hook = own_method(ev, callback->value, "on_save_checkpoint");
    if (hook) call_with(ev, hook, call->site, call->receiver, model, checkpoint);
  }
  const Value *hook = own_method(ev, model, "on_save_checkpoint");
  if (hook) call_with(ev, hook, call->site, checkpoint, NULL, NULL);
  const Value *own_path = path_named(ev, model->object->class->name);
  save_to(ev, call->site, checkpoint, own_path);
  if (path) {
    save_to(ev, call->site, checkpoint, path);
    return;
  }
  const Value *keeper = opaque_part(ev, call->receiver->object, name_of("checkpoint_callback"));
  if (object_of(keeper)) keep_files(ev, call->site, keeper->object, checkpoint, own_path);
  array_each (callback, &callbacks.items) {
    Object *object = object_of(callback->value);
    if (object && object->type &&
        name_is(object->type->name, "lightning.callbacks.ModelCheckpoint"))
      keep_files(ev, call->site, object, checkpoint, own_path);
  }
}

static const Value *saves_checkpoint(Evaluator *ev, const Call *call) {
  if (object_of(call->receiver))
    save_checkpoint(ev, call, argument_or(call, 0, "filepath", UNKNOWN));
  return NONE;
}

void use_checkpoints(Evaluator *ev, const Call *call, bool trains) {
  Object *trainer = object_of(call->receiver);
  if (!trainer) return;
  const Value *given = argument_or(call, 0, "model", NULL);
  const Value *data = argument_or(call, -1, "datamodule", argument_or(call, 1, NULL, NULL));
  if (given) table_put(&ev->heap, trainer->attributes, name_of("lightning_module"), given);
  if (data) table_put(&ev->heap, trainer->attributes, name_of("datamodule"), data);
  const Value *model = usual_value(table_get(trainer->attributes, name_of("lightning_module")));
  if (model->kind != VALUE_OBJECT || !model->object->class) return;
  // Without a model, test() takes the best checkpoint.
  const Value *path = argument_or(call, -1, "ckpt_path", given || trains ? NONE : UNKNOWN);
  if (path->kind != VALUE_NONE) load_from(ev, call, path_named(ev, model->object->class->name));
  const Value *is_on = table_get(trainer->attributes, name_of("enable_checkpointing"));
  if (trains && truth_of(is_on).usual != NO) save_checkpoint(ev, call, NULL);
}

static const Value *evaluates(Evaluator *ev, const Call *call) {
  use_checkpoints(ev, call, false);
  return UNKNOWN;
}

// CLASS.load_from_checkpoint(PATH)
static const Value *loads_own_checkpoint(Evaluator *ev, const Call *call) {
  const Value *class = call->receiver ? call->receiver : UNKNOWN;
  if (class->kind == VALUE_CLASS) load_from(ev, call, path_named(ev, class->class->name));
  return makes_object(ev, call);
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
    {"lightning.Trainer.save_checkpoint", saves_checkpoint, TRAIT_METHOD},
    {"lightning.Trainer.{test validate predict}", evaluates, TRAIT_METHOD},
    {"lightning.LightningModule.load_from_checkpoint", loads_own_checkpoint,
     .detail = CLASS_METHOD},
    {"lightning.callbacks.ModelCheckpoint", makes_object, TRAIT_KEEPS,
     .detail = "dirpath filename"},
    {"lightning.Fabric", makes_object},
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
