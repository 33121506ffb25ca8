// torch.nn: layers, containers, and the methods of nn.Module.

#include "flow/library/behaviours.h"
#include "flow/torch/model.h"
#include "flow/torch/tensor.h"
#include "flow/torch/wrapper.h"

static const Value *makes_sequential(Evaluator *ev, const Call *call) {
  const Value *sequential = constructed(ev, call);
  Object *object = sequential->object;
  make_inexact(&ev->heap, object->items, call->has_more_positional);
  array_each (argument, &call->arguments) {
    const Value *named = argument->value;
    if (named->kind != VALUE_OBJECT || named->object->kind != OBJECT_DICT ||
        named->object->is_model) {
      bool is_spelled = argument->node && argument->node->kind != NODE_STARRED;
      append_item(ev, object, named, is_spelled ? argument->node : NULL);
      continue;
    }
    update_items(ev, attribute_view(ev, object, VIEW_ALL)->object, named);
    make_inexact(&ev->heap, object->items, true);
  }
  return sequential;
}

// A layer that `forward` makes is on the CPU, whatever has become of the model.
static void leave_on_default_device(Evaluator *ev, const Call *call, Object *layer) {
  if (!ev->mode.is_moved || ev->mode.importing || ev->mode.has_default_device ||
      call->has_more_keywords || find_argument(call, -1, "device"))
    return;
  Tensor weights = {GRAD_LEAF, PLACEMENT_DEFAULT, .has_dimensions = true};
  array_each (pattern, &ev->library->index->by_check[CHECK_LAYER_ON_CPU]) {
    Mark mark = {*pattern, call->site, name_last_part(call->symbol->name)};
    leave_behind(ev, layer, with_mark(ev->arena, tensor_value(ev->arena, weights), mark));
  }
}

static const Value *makes_layer(Evaluator *ev, const Call *call) {
  const Value *layer = makes_object(ev, call);
  // A normalization without `affine` has no parameters.
  const Value *learns = argument_or(call, -1, "affine", NULL);
  if (!learns) learns = argument_or(call, -1, "elementwise_affine", bool_value(true));
  if (truth_of(learns).usual == NO) SET_FACT(&ev->heap, layer->object, frozen, FROZEN_SOME);
  if (has_unseen_weights(layer->object) && !layer->object->frozen)
    leave_on_default_device(ev, call, layer->object);
  // We would take the indices for a tensor with gradients.
  if (find_argument(call, -1, "return_indices")) layer->object->inner = UNKNOWN;
  array_each (argument, &call->arguments) {
    if (argument->keyword.length && argument->value->kind == VALUE_FUNCTION)
      keep_argument(ev, layer->object, argument->keyword, argument);
    // A loss keeps its weights as a buffer, which a move before now has not taken along.
    if (!ev->mode.is_moved || !name_in_list(argument->keyword, "weight pos_weight")) continue;
    Slot *slot = table_slot(&ev->heap, layer->object->attributes, argument->keyword);
    slot_write(&ev->heap, slot, argument->value);
    set_fact(&ev->heap, layer->object->attributes, &slot->is_buffer, BUFFER_PERSISTENT);
  }
  return layer;
}

// The row's detail names the attribute that takes a deep copy of the first argument.
static const Value *clones_layer(Evaluator *ev, const Call *call) {
  if (!call->arguments.count) return makes_object(ev, call);
  Call with_copy = *call;
  with_copy.arguments.items =
      arena_copy(ev->arena, call->arguments.items, call->arguments.count * sizeof(Argument));
  with_copy.arguments.items[0].value = deep_copy(ev, first_argument(call));
  return makes_object(ev, &with_copy);
}

static const Value *averages_model(Evaluator *ev, const Call *call) {
  const Value *wrapper = clones_layer(ev, call);
  finish_wrapper(ev, wrapper, WRAPPING_AVERAGED, call);
  return wrapper;
}

const Value *as_layer(Evaluator *ev, const Value *value, Site site) {
  if (value->kind != VALUE_CHOICE && !object_of(value)) value = opaque_value(ev, site);
  if (value->kind == VALUE_UNKNOWN) SET_FACT(&ev->heap, value->object, is_model, true);
  return value;
}

// weight_norm and the like change a layer and hand it back.
static const Value *changes_layer(Evaluator *ev, const Call *call) {
  return as_layer(ev, argument_or(call, 0, "module", UNKNOWN), call->site);
}

// global_unstructured gives each (layer, name) its share of one mask.
static const Value *prunes_each(Evaluator *ev, const Call *call) {
  const Symbol *prune =
      library_member(ev->library, call->symbol->parent, name_of("custom_from_mask"));
  Elements pairs = elements_of(ev, argument_or(call, 0, "parameters", UNKNOWN));
  array_each (pair, &pairs.items) {
    const Value *layer = get_item(ev, pair->value, integer_value(ev->arena, 0), NULL);
    const Value *name = get_item(ev, pair->value, integer_value(ev->arena, 1), NULL);
    call_with(ev, &prune->value, call->site, layer, name, NULL);
  }
  return NONE;
}

// Quantization works on a copy unless told otherwise; the detail is the position of `inplace`.
static const Value *changes_copy(Evaluator *ev, const Call *call) {
  const Value *model = as_layer(ev, first_argument(call), call->site);
  const Value *in_place = argument_or(call, call->symbol->entry.detail[0] - '0', "inplace", NONE);
  return truth_of(in_place).usual == YES ? model : deep_copy(ev, model);
}

static const Value *compiles(Evaluator *ev, const Call *call) {
  const Argument *target = find_argument(call, 0, "model");
  if (!target) return makes_object(ev, call);
  bool is_on = truth_of(argument_or(call, -1, "disable", NONE)).known == NO;
  return is_on && target == call->arguments.items ? compiled_model(ev, call) : target->value;
}

static const Value *forwards(Evaluator *ev, const Call *call) {
  return library_forward(ev, call->receiver, call);
}

static const Value *calls_model(Evaluator *ev, const Call *call) {
  return object_of(call->receiver) ? call_model(ev, call->receiver, call) : UNKNOWN;
}

// add_module, register_parameter, and register_buffer, which has a detail
static const Value *registers(Evaluator *ev, const Call *call) {
  Object *model = object_of(call->receiver);
  const Argument *value = find_argument(call, 1, "tensor");
  if (!value) value = find_argument(call, -1, "module");
  if (!value) value = find_argument(call, -1, "param");
  if (!model || !value) return NONE;
  Name name = text_of(ev, argument_or(call, 0, "name", UNKNOWN));
  if (call->symbol->entry.detail)
    set_fact(&ev->heap, model->attributes,
             &table_slot(&ev->heap, model->attributes, name)->is_buffer,
             buffer_kind(argument_or(call, 2, "persistent", bool_value(true))));
  if (model->kind == OBJECT_LIST) make_inexact(&ev->heap, model->items, true);
  store_attribute(ev, model, name, value->value, (Store){call->site.node, value->node});
  return NONE;
}

static Layers layers_or_part(Evaluator *ev, const Value *model, bool deep, bool *is_exact) {
  Object *object = object_of(model);
  *is_exact = object && !object->attributes->is_inexact && !object->items->is_inexact;
  bool has_unseen_layers =
      object && (model->kind == VALUE_UNKNOWN || has_trait(object->type, TRAIT_PARTS));
  if (has_unseen_layers) {
    *is_exact = false;
    const Value *part = opaque_part(ev, object, name_of(WILDCARD));
    if (object_of(part)) SET_FACT(&ev->heap, part->object, is_model, true);
  }
  return layers_of(ev, model, deep);
}

static const Value *generator_of(Evaluator *ev, const Elements *elements) {
  const Value *generator = iterator_over(ev, elements);
  generator->object->is_generator = true;
  return generator;
}

static bool is_named_variant(const Call *call) {
  return name_starts_with(name_last_part(call->symbol->name), "named_");
}

// The layers of a list are named by their places.
static const Value *own_name(Evaluator *ev, const Layer *layer) {
  if (layer->name.length) return string_value(ev->arena, layer->name);
  int64_t place = 0;
  const Table *table = layer->slot->table;
  ev->heap.work += table->slots.count / 4;
  for (uint32_t i = 0; table->slots.items[i] != layer->slot; i++) {
    const Doubt *doubt = NULL;
    if (may_be_absent(table->slots.items[i]->value, &doubt)) return UNKNOWN;
    place++;
  }
  return table->is_inexact ? UNKNOWN : integer_value(ev->arena, place);
}

// The dotted names of a deep list of layers.
static const Value **dotted_names(Evaluator *ev, const Layers *layers) {
  const Value **names = arena_new_array(ev->arena, const Value *, layers->count);
  for (uint32_t i = 0; i < layers->count; i++) {
    const Layer *layer = &layers->items[i];
    const Value *parts[] = {names[layer->parent],
                            i ? own_name(ev, layer) : string_value(ev->arena, name_of(""))};
    uint32_t count = layer->parent ? 2 : 1;
    names[i] = joined_text(ev, &(Values){parts + 2 - count, count, count}, ".");
  }
  return names;
}

static const Value *finds_layer(Evaluator *ev, const Call *call) {
  const Value *layer = call->receiver;
  const Value *path = usual_value(argument_or(call, 0, "target", UNKNOWN));
  if (path->kind != VALUE_STRING) return UNKNOWN;
  for (char *part = name_text(ev->arena, path->text); *part && take_step(ev);) {
    size_t length = strcspn(part, ".");
    char *end = part;
    long place = strtol(part, &end, 10);
    layer = end == part + length ? get_item(ev, layer, integer_value(ev->arena, place), NULL)
                                 : get_attribute(ev, layer, name_of_bytes(part, length), NULL);
    part += length + (part[length] == '.');
  }
  return layer;
}

// children(), and modules(), which has a detail
static const Value *lists_layers(Evaluator *ev, const Call *call) {
  bool deep = call->symbol->entry.detail;
  Elements elements = {0};
  Layers layers = layers_or_part(ev, call->receiver, deep, &elements.is_exact);
  const Value **names = deep && is_named_variant(call) ? dotted_names(ev, &layers) : NULL;
  array_each (layer, &layers) {
    const Value *name = layer->name.length ? string_value(ev->arena, layer->name) : UNKNOWN;
    if (names) name = names[layer - layers.items];
    const Value *item = is_named_variant(call) ? tuple_of(ev, name, layer->value) : layer->value;
    array_push(ev->arena, &elements.items, (Alternative){item, layer->doubt});
  }
  return generator_of(ev, &elements);
}

// One parameter of the model stands for them all.
static const Value *lists_parameters(Evaluator *ev, const Call *call) {
  Object *model = object_of(call->receiver);
  if (model) SET_FACT(&ev->heap, model, is_trained, true);
  if (model) SET_FACT(&ev->heap, model, has_escaped, true);
  if (model) SET_FACT(&ev->heap, model, was_opened, true);
  // Whoever lists the buffers may fill them.
  if (model && call->symbol->entry.detail)
    SET_FACT(&ev->heap, model, handed_over_at, ++ev->heap.clock);
  const Value *parameter = call->symbol->entry.detail
                               ? tensor_value(ev->arena, (Tensor){GRAD_UNKNOWN, PLACEMENT_FOLLOWS,
                                                                  .ingredients = FROM_MODEL})
                               : new_parameter(ev, model);
  Elements elements = {0};
  const Value *item = is_named_variant(call) ? tuple_of(ev, UNKNOWN, parameter) : parameter;
  array_push(ev->arena, &elements.items, (Alternative){item, NULL});
  return generator_of(ev, &elements);
}

static const Value *applies(Evaluator *ev, const Call *call) {
  bool is_exact = false;
  Layers layers = layers_or_part(ev, call->receiver, true, &is_exact);
  for (uint32_t i = layers.count; i-- > 0;)
    call_with(ev, first_argument(call), call->site, layers.items[i].value, NULL, NULL);
  return call->receiver;
}

// eval(), which has a detail, and train()
static const Value *switches_mode(Evaluator *ev, const Call *call) {
  bool to_eval = call->symbol->entry.detail ||
                 truth_of(argument_or(call, 0, "mode", bool_value(true))).usual == NO;
  Layers layers = layers_of(ev, call->receiver, true);
  // A layer with a `train` of its own is told, and passes that on by itself.
  bool *is_told = arena_new_array(ev->arena, bool, layers.count);
  for (uint32_t i = 0; i < layers.count; i++) {
    const Layer *layer = &layers.items[i];
    SET_FACT(&ev->heap, layer->value->object, in_eval_mode, to_eval);
    is_told[i] = is_told[layer->parent];
    const Value *own = i && !is_told[i] ? own_method(ev, layer->value, "train") : NULL;
    if (own) call_with(ev, own, call->site, bool_value(!to_eval), NULL, NULL);
    is_told[i] |= own != NULL;
  }
  return call->receiver;
}

// cuda(), which has a detail, and to()
static const Value *moves(Evaluator *ev, const Call *call) {
  const Value *device = usual_value(argument_or(call, 0, "device", NONE));
  bool is_away = device->kind == VALUE_DEVICE ? !device->is_cpu
                                              : is_textual(device) && !name_is(device->text, "cpu");
  const Value *format = argument_or(call, -1, "memory_format", NULL);
  bool is_channels_last = format && format->kind == VALUE_LIBRARY &&
                          name_is(format->symbol->name, "torch.channels_last");
  Layers layers = layers_of(ev, call->receiver, true);
  array_each (layer, &layers) {
    if (format) SET_FACT(&ev->heap, layer->value->object, is_channels_last, is_channels_last);
    SET_FACT(&ev->heap, layer->value->object, was_placed, true);
    if (is_away || call->symbol->entry.detail)
      SET_FACT(&ev->heap, layer->value->object, was_moved, ++ev->heap.clock);
    if (ev->mode.is_moved) place_by_hand(ev, layer->value->object);
  }
  return call->receiver;
}

static const Value *sets_requires_grad(Evaluator *ev, const Call *call) {
  bool is_on = truth_of(argument_or(call, 0, "requires_grad", bool_value(true))).usual == YES;
  if (!is_on && object_of(call->receiver)) freeze(ev, call->receiver->object, true);
  if (is_on && object_of(call->receiver)) thaw(ev, call->receiver->object);
  return call->receiver;
}

enum {
  METHOD = TRAIT_METHOD,
  TELLING = TRAIT_METHOD | TRAIT_DISTINCTIVE,
  LAYER = TRAIT_MODEL | TRAIT_WEIGHTS,
  NETWORK = TRAIT_MODEL | TRAIT_WEIGHTS | TRAIT_PARTS,
};

const LibraryEntry module_entries[] = {
    {"torch.nn.Module", makes_object, TRAIT_MODEL},
    {"torch.nn.*", makes_layer, TRAIT_MODEL | TRAIT_CLASSES_ONLY},
    {"torch.nn.Identity", makes_object, TRAIT_MODEL | TRAIT_IDENTITY},
    {"torch.nn.{Linear Bilinear LazyLinear Conv1d Conv2d Conv3d LazyConv1d LazyConv2d LazyConv3d "
     "ConvTranspose1d ConvTranspose2d ConvTranspose3d _ConvNd Embedding EmbeddingBag RNN GRU LSTM "
     "RNNBase RNNCell GRUCell LSTMCell}",
     makes_layer, LAYER},
    {"torch.nn.{BatchNorm1d BatchNorm2d BatchNorm3d LazyBatchNorm1d LazyBatchNorm2d "
     "LazyBatchNorm3d "
     "_BatchNorm SyncBatchNorm LayerNorm GroupNorm RMSNorm PReLU}",
     makes_layer, LAYER, .detail = CONSTANT_WEIGHTS},
    {"torch.nn.MultiheadAttention", makes_object, NETWORK},
    {"torch.nn.{TransformerEncoderLayer TransformerDecoderLayer}", makes_object,
     NETWORK | TRAIT_KEEPS, .detail = "_ _ _ _ activation"},
    {"torch.nn.Transformer", makes_object, NETWORK | TRAIT_KEEPS,
     .detail = "_ _ _ _ _ _ activation"},
    {"torch.nn.{TransformerEncoder TransformerDecoder}", clones_layer, NETWORK | TRAIT_KEEPS,
     .detail = "layers[0] _ norm"},
    {"torch.optim.swa_utils.AveragedModel", averages_model, NETWORK | TRAIT_KEEPS,
     .detail = "module _ avg_fn multi_avg_fn"},
    {"torch.nn.Sequential", makes_sequential, TRAIT_MODEL, OBJECT_LIST},
    {"torch.nn.Sequential.__init__", makes_sequential, METHOD | TRAIT_INITIALIZES, OBJECT_LIST},
    {"torch.nn.SyncBatchNorm.convert_sync_batchnorm", returns_argument},
    {"torch.jit.ScriptModule torch.ao.quantization.{QuantStub DeQuantStub}", makes_object,
     TRAIT_MODEL},
    {"torch.compile", compiles},
    {"torch.jit.{script trace trace_module}", returns_argument},

    {"torch.nn.utils.{weight_norm spectral_norm remove_weight_norm remove_spectral_norm} "
     "torch.nn.utils.parametrizations.{weight_norm spectral_norm orthogonal} "
     "torch.nn.utils.parametrize.{register_parametrization remove_parametrizations} "
     "torch.nn.utils.prune.{identity random_unstructured l1_unstructured random_structured "
     "ln_structured "
     "custom_from_mask remove BasePruningMethod.apply} torch.nn.utils.weight_norm.WeightNorm.apply",
     changes_layer},

    {"torch.ao.quantization.prepare", changes_copy, .detail = "1"},
    {"torch.ao.quantization.{prepare_qat convert fuse_modules fuse_modules_qat}", changes_copy,
     .detail = "2"},
    {"torch.ao.quantization.quantize_qat", changes_copy, .detail = "3"},
    {"torch.ao.quantization.{quantize quantize_dynamic}", changes_copy, .detail = "4"},
    {"torch.nn.utils.prune.global_unstructured", prunes_each},

    {"torch.nn.Module.forward", forwards, METHOD},
    {"torch.nn.Module.__call__", calls_model, METHOD},
    {"torch.nn.Module.{add_module register_module register_parameter}", registers, TELLING},
    {"torch.nn.Module.register_buffer", registers, TELLING, .detail = "buffer"},
    {"torch.nn.Module.{children named_children}", lists_layers, TELLING | TRAIT_YIELDS},
    {"torch.nn.Module.{modules named_modules}", lists_layers, TELLING | TRAIT_YIELDS,
     .detail = "deep"},
    {"torch.nn.Module.{parameters named_parameters}", lists_parameters, TELLING | TRAIT_YIELDS},
    {"torch.nn.Module.{buffers named_buffers}", lists_parameters, TELLING | TRAIT_YIELDS,
     .detail = "buffers"},
    {"torch.nn.Module.get_submodule", finds_layer, TELLING},
    {"torch.nn.Module.apply", applies, METHOD},
    {"torch.nn.Module.train", switches_mode, METHOD},
    {"torch.nn.Module.eval", switches_mode, METHOD, .detail = "eval"},
    {"torch.nn.Module.to", moves, METHOD},
    {"torch.nn.Module.cuda", moves, METHOD, .detail = "cuda"},
    {"torch.nn.Module.{type to_empty}", moves, METHOD},
    {"torch.nn.Module.{cpu float half double bfloat16 share_memory}", returns_receiver, METHOD},
    {"torch.nn.Module.requires_grad_", sets_requires_grad, METHOD},
    {"torch.nn.Module.{zero_grad reset_parameters extra_repr flatten_parameters compile}",
     returns_unknown, METHOD},

    {0},
};
