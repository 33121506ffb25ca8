// What transformers does with a model of the project's own class when it saves and loads it.

#include "flow/library/behaviours.h"
#include "flow/torch/model.h"
#include "flow/torch/tensor.h"

static void call_method_of(Evaluator *ev, const char *dotted, const Value *model, Site site) {
  const Symbol *method = library_symbol(ev->library, name_of(dotted));
  call_library(ev, &(Call){.site = site, .symbol = method, .receiver = model});
}

// The base class computes the tables of a layer that it takes for a rotary embedding.
static const Value *initializes_layer(Evaluator *ev, const Call *call) {
  const Object *layer = object_of(first_argument(call));
  if (!layer || !layer->class || !name_contains(layer->class->name, "RotaryEmbedding") ||
      !table_find(layer->attributes, name_of("original_inv_freq")))
    return NONE;
  const char *names = "inv_freq original_inv_freq";
  for (Name name; next_word(&names, &name);)
    table_put(&ev->heap, layer->attributes, name,
              tensor_value(ev->arena, (Tensor){GRAD_NONE, PLACEMENT_FOLLOWS}));
  return NONE;
}

// From version 5 it builds the model on the meta device, loads it, and leaves the rest to
// `_init_weights`.
static const Value *loads_pretrained(Evaluator *ev, const Call *call) {
  if (!call->receiver || call->receiver->kind != VALUE_CLASS) return UNKNOWN;
  bool empties = !project_versions(ev->project, call->site.module).has_old_transformers;
  Call construction = {.site = call->site, .has_more_keywords = true};
  add_argument(ev, &construction, argument_or(call, -1, "config", opaque_value(ev, call->site)),
               NULL);
  Mode outer = ev->mode;
  ev->mode.meta = empties ? META_ALL : META_NOTHING;
  const Value *model = instantiate(ev, call->receiver, &construction);
  ev->mode = outer;
  if (model->kind != VALUE_OBJECT || !empties) return model;
  call_method_of(ev, "transformers.PreTrainedModel._move_missing_keys_from_meta_to_device", model,
                 call->site);
  call_method_of(ev, "torch.nn.Module.load_state_dict", model, call->site);
  const Value *initialize = get_attribute(ev, model, name_of("_init_weights"), NULL);
  Layers layers = layers_of(ev, model, true);
  array_each (layer, &layers) {
    if (layer->value->object->class)
      call_with(ev, initialize, call->site, layer->value, NULL, NULL);
  }
  return model;
}

// An `Auto` class may load it again.
static const Value *remembers_folder(Evaluator *ev, const Call *call) {
  ev->packages.saved_folder = path_doubt(ev) ? NULL : argument_or(call, 0, "save_directory", NULL);
  ev->packages.saved_model = call->receiver;
  return NONE;
}

const Value *pretrained_errand(Evaluator *ev, const Function *function, const Value *self,
                               const Call *call) {
  const Class *base = function->scope->class;
  const Class *class = !self                       ? NULL
                       : self->kind == VALUE_CLASS ? self->class
                       : object_of(self)           ? self->object->class
                                                   : NULL;
  if (!base || !class || class->site.module->is_installed ||
      !name_is(base->name, "PreTrainedModel"))
    return UNKNOWN;
  const Symbol *type = library_symbol(ev->library, name_of("transformers.PreTrainedModel"));
  Call errand = *call;
  errand.symbol = listed_member(type, function->name);
  errand.receiver = self;
  return errand.symbol ? call_library(ev, &errand) : UNKNOWN;
}

const LibraryEntry pretrained_entries[] = {
    {"transformers.PreTrainedModel.from_pretrained", loads_pretrained, .detail = CLASS_METHOD},
    {"transformers.PreTrainedModel._init_weights", initializes_layer, TRAIT_METHOD},
    {"transformers.PreTrainedModel.save_pretrained", remembers_folder, TRAIT_METHOD},
    {"transformers.PreTrainedModel.{push_to_hub "
     "_move_missing_keys_from_meta_to_device}",
     returns_none, TRAIT_METHOD},
    {0},
};
