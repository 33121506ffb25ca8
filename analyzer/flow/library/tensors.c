// Functions and methods of tensors. A name that is not listed gives an unknown value.

#include "flow/library/behaviours.h"
#include "flow/model.h"
#include "flow/tensor.h"

// NumPy's functions that give an array, and not one number, when they are given a size.
#define ARRAY_MAKERS "zeros ones full empty eye arange linspace stack concatenate rand randn"

static const Value *subject_of(const Call *call) {
  return call->receiver ? call->receiver : first_argument(call);
}

// The expression that a method was called on, or NULL.
static const Node *receiver_node(const Evaluator *ev, const Call *call) {
  const Node *node = call->site.node;
  if (!node || node->kind != NODE_CALL || call->site.module != ev->frame->scope->module)
    return NULL;
  const Node *callee = node->children[0];
  bool is_direct = callee->kind == NODE_ATTRIBUTE &&
                   name_equals(callee->name, name_last_part(call->symbol->name));
  if (!is_direct) return NULL;
  // In `t.mul_(a).add_(b)` both calls change `t`.
  const Node *receiver = callee->children[0];
  while (receiver->kind == NODE_CALL && receiver->children[0]->kind == NODE_ATTRIBUTE &&
         name_ends_with(receiver->children[0]->name, "_"))
    receiver = receiver->children[0]->children[0];
  return receiver;
}

static const Value *computes(Evaluator *ev, const Call *call) {
  Values operands = {0};
  if (call->receiver) array_push(ev->arena, &operands, call->receiver);
  array_each (argument, &call->arguments) array_push(ev->arena, &operands, argument->value);
  if (find_argument(call, -1, "return_indices")) return UNKNOWN;
  bool mixes = has_trait(call->symbol, TRAIT_MIXES);
  return combined_tensors(ev, operands.items, operands.count, mixes ? call->site : (Site){0});
}

// The other arguments are sizes or indices, whose gradients and devices do not matter.
static const Value *reshapes(Evaluator *ev, const Call *call) {
  return derived_tensor(ev, subject_of(call));
}

// Whatever it was, the result is no scalar.
static const Value *adds_dimensions(Evaluator *ev, const Call *call) {
  Value *tensor = value_copy(ev->arena, subject_of(call));
  if (tensor->kind == VALUE_TENSOR) tensor->tensor.has_dimensions = true;
  return derived_tensor(ev, tensor);
}

static const Value *reduces(Evaluator *ev, const Call *call) {
  return part_of_tensor(ev, subject_of(call), false);
}

static const Value *detaches(Evaluator *ev, const Call *call) {
  return detached_tensor(ev, subject_of(call));
}

// detach() and `data` share the storage, which matters for an entry of a state dict.
static const Value *shares_storage(Evaluator *ev, const Call *call) {
  const Mark *mark = mark_with_check(ev, subject_of(call), CHECK_SNAPSHOT);
  return mark && mark->state ? subject_of(call) : detaches(ev, call);
}

static const Value *detaches_and_reduces(Evaluator *ev, const Call *call) {
  return detached_tensor(ev, reduces(ev, call));
}

// max(dim), sort() and topk() give values and indices. Without `dim`, max() gives one value.
static const Value *selects(Evaluator *ev, const Call *call) {
  const Value *values = reduces(ev, call);
  const Value *second = argument_or(call, call->receiver ? 0 : 1, "dim", NULL);
  bool may_be_plain = call->symbol->entry.detail;
  if (may_be_plain && (!second || is_tensor(second))) return second ? computes(ev, call) : values;
  if (may_be_plain && usual_value(second)->kind != VALUE_INTEGER) return UNKNOWN;
  values = apply_origins(ev, call->site.node, values);
  const Value *pair = tuple_of(ev, values, detached_tensor(ev, values));
  store_attribute(ev, pair->object, name_of("values"), values, (Store){0});
  return pair;
}

static const Symbol *dtype_in(const Value *value) {
  return value->kind == VALUE_LIBRARY && has_trait(value->symbol, TRAIT_DTYPE) ? value->symbol
                                                                               : NULL;
}

static bool is_sized(const Value *size) {
  if (size->kind != VALUE_OBJECT) return true;
  return size->object->items->is_inexact || size->object->items->slots.count > 0;
}

static Tensor new_tensor(const Evaluator *ev, const Call *call, Tensor tensor) {
  const Argument *device = find_argument(call, -1, "device");
  if (device)
    tensor.placement = (uint8_t)placement_of(device->value);
  else if (call->has_more_keywords || ev->has_default_device)
    tensor.placement = PLACEMENT_UNKNOWN;
  tensor.dtype = dtype_in(argument_or(call, -1, "dtype", NONE));
  Answer needs_grad = truth_of(argument_or(call, -1, "requires_grad", NONE)).usual;
  tensor.grad = needs_grad == YES ? GRAD_LEAF : needs_grad == NO ? GRAD_NONE : GRAD_UNKNOWN;
  return tensor;
}

// torch.zeros(SIZE); with a detail, the first argument is no size and the result is never a scalar.
static const Value *creates(Evaluator *ev, const Call *call) {
  bool has_dimensions = call->symbol->entry.detail || is_sized(first_argument(call));
  return tensor_value(ev->arena, new_tensor(ev, call,
                                            (Tensor){.placement = PLACEMENT_DEFAULT,
                                                     .has_dimensions = has_dimensions,
                                                     .is_scalar = !has_dimensions}));
}

// torch.randint(LOW, HIGH, SIZE), where LOW is optional
static const Value *draws_integers(Evaluator *ev, const Call *call) {
  const Value *size = argument_or(call, 2, "size", argument_or(call, 1, NULL, UNKNOWN));
  Tensor tensor = {.placement = PLACEMENT_DEFAULT, .has_dimensions = is_sized(size)};
  return tensor_value(ev->arena, new_tensor(ev, call, tensor));
}

// torch.tensor(DATA). Unknown data may be a number, or a tensor that stays where it is.
static const Value *creates_from_data(Evaluator *ev, const Call *call) {
  const Value *data = likeliest(first_argument(call));
  const Object *object = object_of(data);
  Name maker = object && object->type ? object->type->name : (Name){0};
  bool has_dimensions =
      (object && object->kind != OBJECT_INSTANCE) ||
      (name_starts_with(maker, "numpy.") && name_in_list(name_last_part(maker), ARRAY_MAKERS));
  bool is_single = is_number(usual_value(data));
  bool is_placed = has_dimensions || is_array(data) || is_single || !ev->is_moved;
  Tensor tensor = {.placement = is_placed ? PLACEMENT_DEFAULT : PLACEMENT_UNKNOWN,
                   .has_dimensions = has_dimensions,
                   .is_scalar = is_single};
  return tensor_value(ev->arena, new_tensor(ev, call, tensor));
}

// torch.normal(MEAN, STD, SIZE), or of tensors
static const Value *draws_normally(Evaluator *ev, const Call *call) {
  return find_argument(call, 2, "size") ? creates(ev, call)
                                        : detached_tensor(ev, computes(ev, call));
}

static const Value *makes_grids(Evaluator *ev, const Call *call) {
  Elements grids = {0};
  const Value *grid = apply_origins(ev, call->site.node, computes(ev, call));
  array_push(ev->arena, &grids.items, (Alternative){grid, NULL});
  return container_of(ev, OBJECT_TUPLE, &grids);
}

// Whether it came with the model's inputs, which are batches and no scalars.
static bool is_input(const Value *value) {
  return value->kind == VALUE_TENSOR && value->tensor.is_input;
}

static const Value *creates_like(Evaluator *ev, const Call *call) {
  const Value *like = detached_tensor(ev, subject_of(call));
  if (!find_argument(call, -1, "device") && !find_argument(call, -1, "requires_grad")) return like;
  Tensor tensor = like->tensor;
  tensor.has_dimensions |= is_input(subject_of(call));
  return tensor_value(ev->arena, new_tensor(ev, call, tensor));
}

static const Value *makes_parameter(Evaluator *ev, const Call *call) {
  Value *parameter = value_copy(ev->arena, new_parameter(ev, NULL));
  Tensor data = tensor_facts(argument_or(call, 0, "data", UNKNOWN));
  parameter->tensor.dtype = data.dtype;
  parameter->tensor.has_dimensions = data.has_dimensions;
  if (truth_of(argument_or(call, 1, "requires_grad", bool_value(true))).usual != YES)
    parameter->tensor.grad = GRAD_UNKNOWN;
  return parameter;
}

static const Value *makes_variable(Evaluator *ev, const Call *call) {
  const Value *data = first_argument(call);
  if (!is_tensor(data)) return UNKNOWN;
  Value *variable = value_copy(ev->arena, detached_tensor(ev, data));
  if (truth_of(argument_or(call, 1, "requires_grad", NONE)).usual == YES)
    variable->tensor.grad = GRAD_LEAF;
  return variable;
}

// A conversion that changes nothing returns the tensor itself, so a parameter stays a leaf.
static const Value *converted(Evaluator *ev, const Value *tensor, const Symbol *dtype,
                              const Doubt *doubt) {
  if (has_trait(dtype, TRAIT_INTEGRAL)) return detached_tensor(ev, tensor);
  Value *result = value_copy(ev->arena, derived_tensor(ev, tensor));
  result->tensor.dtype = dtype;
  if (doubt && tensor_facts(tensor).grad == GRAD_LEAF && !result->tensor.doubt)
    result->tensor.doubt = doubt;
  return result;
}

static const Value *with_dtype(Evaluator *ev, const Value *tensor, const Symbol *dtype) {
  Tensor facts = tensor_facts(tensor);
  const Symbol *present =
      facts.dtype ? facts.dtype : library_symbol(ev->library, name_of("torch.float32"));
  return present == dtype && facts.grad == GRAD_LEAF ? tensor : converted(ev, tensor, dtype, NULL);
}

// half(), long() and so on; the detail is the dtype.
static const Value *casts(Evaluator *ev, const Call *call) {
  return with_dtype(ev, call->receiver,
                    library_symbol(ev->library, name_of(call->symbol->entry.detail)));
}

static const Doubt elsewhere = {.text = "when the device or dtype is not the present one"};

static const Value *sent_to(Evaluator *ev, const Value *tensor, const Value *device) {

  const Value *usual = usual_value(device);
  bool is_cpu = usual->kind == VALUE_DEVICE
                    ? usual->is_cpu
                    : usual->kind == VALUE_STRING && name_is(usual->text, "cpu");
  bool is_away = usual->kind == VALUE_STRING && !is_cpu;
  Placement placement = usual->kind == VALUE_NONE ? PLACEMENT_UNKNOWN : placement_of(device);
  if (is_cpu && tensor_facts(tensor).weight && !ev->is_moved) return tensor;
  Value *sent = value_copy(
      ev->arena, converted(ev, tensor, tensor_facts(tensor).dtype, is_away ? NULL : &elsewhere));
  sent->tensor.has_dimensions |= is_input(tensor);
  return with_placement(ev, sent, placement);
}

// Of `x.dtype` we know only that it is no device.
static bool reads_a_dtype(const Node *node) {
  return node && node->kind == NODE_ATTRIBUTE && name_is(node->name, "dtype");
}

// to(), type() and type_as()
static const Value *converts(Evaluator *ev, const Call *call) {
  const Value *tensor = call->receiver;
  array_each (argument, &call->arguments) {
    if (argument->keyword.length && !name_in_list(argument->keyword, "device dtype other tensor"))
      continue;
    const Symbol *dtype = dtype_in(usual_value(argument->value));
    if (dtype)
      tensor = with_dtype(ev, tensor, dtype);
    else if (reads_a_dtype(argument->node))
      tensor = converted(ev, tensor, NULL, &elsewhere);
    else
      tensor = sent_to(ev, tensor, argument->value);
  }
  if (!call->arguments.count)
    return call->has_more_keywords ? sent_to(ev, tensor, UNKNOWN) : UNKNOWN;
  return tensor;
}

// cuda() and cpu(), which say that the author knows where the tensor is; the detail is the device.
static const Value *sends(Evaluator *ev, const Call *call) {
  // On a model that nobody moves, cpu() copies nothing.
  const Mark *entry = mark_with_check(ev, call->receiver, CHECK_SNAPSHOT);
  const Value *model = entry && entry->state ? entry->state->inner : NULL;
  if (model && model->kind == VALUE_OBJECT && !model->object->was_placed &&
      strcmp(call->symbol->entry.detail, "cpu") == 0)
    return call->receiver;
  const Value *sent =
      sent_to(ev, call->receiver, string_value(ev->arena, name_of(call->symbol->entry.detail)));
  return sent->kind == VALUE_TENSOR && sent->tensor.weight
             ? sent
             : with_placement(ev, sent, PLACEMENT_UNKNOWN);
}

static const Value *changes_in_place(Evaluator *ev, const Call *call) {
  const Node *place = receiver_node(ev, call);
  const Value *tensor = call->receiver;
  const Value *changed = changed_in_place(ev, tensor, computes(ev, call));
  if (changed != tensor && place)
    write_back(ev, place, apply_origins(ev, call->site.node, changed), call->site.node);
  return changed;
}

static const Value *detaches_in_place(Evaluator *ev, const Call *call) {
  const Node *place = receiver_node(ev, call);
  const Value *detached = detached_tensor(ev, call->receiver);
  Mark *mark = (Mark *)mark_with_check(ev, call->receiver, CHECK_NON_LEAF);
  if (mark) mark->is_lifted = true;
  const Weight *weight = tensor_facts(call->receiver).weight;
  if (weight && weight->owner) freeze(ev, weight->owner);
  if (place) write_back(ev, place, detached, call->site.node);
  return detached;
}

static const Value *switches_grad(Evaluator *ev, const Call *call) {
  const Value *flag = argument_or(call, 0, "requires_grad", bool_value(true));
  return set_requires_grad(ev, receiver_node(ev, call), call->receiver, flag);
}

static const Value *gives_device(Evaluator *ev, const Call *call) {
  bool follows = tensor_facts(call->receiver).placement == PLACEMENT_FOLLOWS;
  return device_value(ev->arena, follows ? PLACEMENT_FOLLOWS : PLACEMENT_UNKNOWN);
}

// A device that is named outside `forward` stays what it is, whatever it was made from.
static const Value *makes_device(Evaluator *ev, const Call *call) {
  const Value *name = usual_value(first_argument(call));
  Placement placement = placement_of(first_argument(call));
  if (name->kind == VALUE_UNKNOWN && (!ev->is_moved || ev->importing)) placement = PLACEMENT_FIXED;
  Value *device = value_copy(ev->arena, device_value(ev->arena, placement));
  device->is_cpu = name->kind == VALUE_STRING ? name_is(name->text, "cpu")
                                              : name->kind == VALUE_DEVICE && name->is_cpu;
  return device;
}

static const Value *tells_requires_grad(Evaluator *ev, const Call *call) {
  Tensor facts = tensor_facts(call->receiver);
  return facts.grad >= GRAD_LEAF && !facts.doubt ? usually(ev->arena, bool_value(true)) : UNKNOWN;
}

static const Value *tells_grad_mode(Evaluator *ev, const Call *call) {
  (void)call;
  return usually(ev->arena, bool_value(ev->grad_enabled));
}

// Unlike its kin, set_grad_enabled() acts when it is called.
static const Value *makes_grad_switch(Evaluator *ev, const Call *call) {
  const Value *context = constructed(ev, call);
  context->object->inner = argument_or(call, 0, "mode", bool_value(true));
  if (call->symbol->entry.detail) ev->grad_enabled = truth_of(context->object->inner).usual == YES;
  return context;
}

static const Value *usually_false(Evaluator *ev, const Call *call) {
  (void)call;
  return usually(ev->arena, bool_value(false));
}

static const Value *tests_tensor(Evaluator *ev, const Call *call) {
  const Value *type = &ev->library->tensor_type->value;
  const Value *value = first_argument(call);
  return value_of_truth(
      ev->arena, (Truth){is_instance(ev, value, type), is_instance(ev, usual_value(value), type)});
}

// Gradients hang on a graph of their own only if that is asked for.
static const Value *differentiates(Evaluator *ev, const Call *call) {
  bool keeps_graph = truth_of(argument_or(call, 4, "create_graph", NONE)).usual == YES;
  const Value *outputs = argument_or(call, 0, "outputs", UNKNOWN);
  return keeps_graph ? part_of_tensor(ev, outputs, false) : detached_tensor(ev, outputs);
}

// Such a distribution keeps a normalized or broadcast form of its arguments.
static const Value *keeps_derived(Evaluator *ev, const Call *call) {
  const Value *distribution = makes_object(ev, call);
  array_each (argument, &call->arguments) {
    if (tensor_facts(argument->value).grad != GRAD_LEAF) continue;
    Argument derived = *argument;
    derived.value = apply_origins(ev, call->site.node, derived_tensor(ev, argument->value));
    Name name = argument->keyword.length ? argument->keyword : name_of(call->symbol->entry.detail);
    keep_argument(ev, distribution->object, name, &derived);
  }
  return distribution;
}

// A distribution keeps its arguments. The samples of rsample() hang on their graph, and are on the
// CPU if the arguments are plain numbers.
static const Value *samples(Evaluator *ev, const Call *call) {
  Values operands = {0};
  const Object *distribution = object_of(call->receiver);
  bool has_only_numbers = distribution && distribution->attributes->slots.count;
  for (uint32_t i = 0; distribution && i < distribution->attributes->slots.count; i++) {
    const Value *operand = distribution->attributes->slots.items[i]->value;
    has_only_numbers &= is_number(operand);
    array_push(ev->arena, &operands, operand);
  }
  bool draws = name_ends_with(call->symbol->name, "sample");
  if (draws && has_only_numbers && call->arguments.count) return creates(ev, call);
  const Value *given = first_argument(call);
  if (!draws) array_push(ev->arena, &operands, given);
  const Value *sample =
      part_of_tensor(ev, combined_tensors(ev, operands.items, operands.count, (Site){0}), false);
  return with_placement(ev, call->symbol->entry.detail ? detached_tensor(ev, sample) : sample,
                        PLACEMENT_UNKNOWN);
}

static const Value *checkpoints(Evaluator *ev, const Call *call) {
  Call inner = {.site = call->site, .has_more_positional = call->has_more_positional};
  for (uint32_t i = 1; i < call->arguments.count; i++)
    if (!name_is(call->arguments.items[i].keyword, "use_reentrant"))
      array_push(ev->arena, &inner.arguments, call->arguments.items[i]);
  return call_value(ev, first_argument(call), &inner);
}

static const Value *loads(Evaluator *ev, const Call *call) { return opaque_value(ev, call->site); }

enum { METHOD = TRAIT_METHOD, PROPERTY = TRAIT_METHOD | TRAIT_VARIABLE };

// Most operations are both a function of torch and a method of its tensors.
#define BOTH(names, behaviour, traits, ...)                                                        \
  {"torch.{" names "}", behaviour, (traits), __VA_ARGS__}, {                                       \
    "torch.Tensor.{" names "}", behaviour, (traits) | METHOD, __VA_ARGS__                          \
  }

const LibraryEntry tensor_entries[] = {
    BOTH(
        "add sub mul div true_divide pow matmul mm bmm mv outer addmm baddbmm addcmul addcdiv lerp "
        "maximum minimum where masked_fill atan2 cross kron fmod remainder",
        computes, TRAIT_MIXES, 0),
    {"torch.{cat concat concatenate stack hstack vstack einsum tensordot cdist complex polar}",
     computes, TRAIT_MIXES},
    BOTH("abs neg exp expm1 log log2 log10 log1p sqrt rsqrt square reciprocal sin cos tan tanh "
         "acos asin "
         "atan sinh cosh erf sigmoid relu softmax log_softmax clamp clamp_min clamp_max clip round "
         "floor "
         "ceil sign nan_to_num cumsum cumprod tril triu clone transpose permute t flatten "
         "unflatten flip roll tile repeat_interleave narrow index_select gather movedim "
         "swapaxes inverse conj angle diag diag_embed chunk split view_as_real view_as_complex",
         reshapes, 0, 0),
    BOTH("unsqueeze reshape", adds_dimensions, 0, 0),
    BOTH("absolute negative exp2 erfc erfinv lgamma digamma logit sinc acosh asinh atanh arccos "
         "arcsin "
         "arctan frac trunc logcumsumexp matrix_exp matrix_power pinverse cholesky renorm rot90 "
         "fliplr "
         "flipud ravel moveaxis swapdims broadcast_to take_along_dim tensor_split diff deg2rad "
         "rad2deg",
         reshapes, 0, 0),
    BOTH("nanmean nansum quantile logdet cov corrcoef dist inner take", reduces, 0, 0),
    BOTH("multiply divide subtract logaddexp hypot xlogy addmv addr fmax fmin", computes,
         TRAIT_MIXES, 0),
    {"torch.{dstack column_stack block_diag chain_matmul}", computes, TRAIT_MIXES},
    {"torch.{sparse.mm spmm nn.utils.parameters_to_vector nn.utils.rnn.pad_sequence}", computes},
    {"einops.einsum", computes},
    {"torch.Tensor.{view view_as reshape_as expand expand_as repeat unfold}", adds_dimensions,
     METHOD},
    {"torch.Tensor.{T mT H real imag values logits loss last_hidden_state pooler_output}", reshapes,
     PROPERTY},
    {"einops.{rearrange repeat} torch.{fft.* special.*}", reshapes},
    BOTH("sum mean prod std var norm logsumexp amax amin squeeze unbind select trace dot diagonal "
         "masked_select det",
         reduces, 0, 0),
    {"einops.reduce torch.linalg.*", reduces},
    BOTH("scatter scatter_add index_add index_put masked_scatter", computes, 0, 0),
    BOTH("max min median", selects, 0, .detail = "may be plain"),
    BOTH("sort topk kthvalue", selects, 0, 0),
    {"torch.nn.functional.*", computes},
    {"torch.nn.functional.{linear bilinear conv1d conv2d conv3d conv_transpose1d conv_transpose2d "
     "conv_transpose3d embedding layer_norm mse_loss l1_loss smooth_l1_loss cross_entropy nll_loss "
     "kl_div "
     "binary_cross_entropy binary_cross_entropy_with_logits cosine_similarity grid_sample "
     "scaled_dot_product_attention}",
     computes, TRAIT_MIXES},
    {"torch.nn.functional.one_hot", detaches},
    {"torch.nn.init.*", returns_argument},
    {"torch.utils.checkpoint.checkpoint", checkpoints},

    BOTH("detach", shares_storage, 0, 0),
    BOTH("logical_and logical_or isclose bincount bucketize histc eq ne lt le gt ge isnan isinf "
         "isfinite logical_not argsort bernoulli multinomial "
         "nonzero",
         detaches, 0, 0),
    BOTH("argmax argmin any all count_nonzero", detaches_and_reduces, 0, 0),
    {"torch.Tensor.data", shares_storage, PROPERTY},
    {"torch.Tensor.{indices grad}", detaches, PROPERTY},
    {"torch.autograd.Function.apply", computes},
    {"torch.autograd.grad", differentiates},
    {"torch.is_tensor", tests_tensor},
    {"torch.Tensor.detach_", detaches_in_place, METHOD},
    {"torch.Tensor.{add_ sub_ mul_ div_ lerp_ addcmul_ addcdiv_ masked_fill_}", changes_in_place,
     METHOD | TRAIT_MIXES},
    {"torch.Tensor.{copy_ index_add_ index_copy_ scatter_ scatter_add_}", changes_in_place, METHOD},
    {"torch.Tensor.{zero_ fill_ normal_ uniform_ bernoulli_ clamp_ exp_ log_ triu_ tril_ "
     "unsqueeze_ "
     "fill_diagonal_ contiguous share_memory_}",
     returns_receiver, METHOD},
    {"torch.Tensor.requires_grad_", switches_grad, METHOD},
    {"torch.Tensor.requires_grad", tells_requires_grad, PROPERTY},

    {"torch.{zeros ones empty full rand randn}", creates, TRAIT_CREATES},
    {"torch.{blackman_window bartlett_window arange linspace logspace eye randperm hann_window "
     "hamming_window tril_indices "
     "triu_indices}",
     creates, TRAIT_CREATES, .detail = "never a scalar"},
    {"torch.{Tensor FloatTensor DoubleTensor LongTensor IntTensor BoolTensor ByteTensor "
     "from_numpy}",
     creates, TRAIT_CREATES | TRAIT_EMPTY_BASE},
    {"torch.randint", draws_integers, TRAIT_CREATES},
    {"torch.normal", draws_normally, TRAIT_CREATES},
    {"torch.meshgrid", makes_grids},
    {"torch.{stft istft}", computes, TRAIT_MIXES},
    {"torch.{svd qr svd_lowrank pca_lowrank}", reshapes},
    {"torch.linalg.matrix_rank", detaches_and_reduces},
    {"torch.{tensor as_tensor}", creates_from_data, TRAIT_CREATES},
    {"torch.{zeros_like ones_like empty_like full_like rand_like randn_like randint_like}",
     creates_like},
    {"torch.Tensor.{new new_zeros new_ones new_full new_empty new_tensor}", creates_like, METHOD},
    {"torch.nn.Parameter", makes_parameter},
    {"torch.nn.{Buffer UninitializedParameter}", returns_unknown},
    {"torch.autograd.Variable", makes_variable},

    {"torch.Tensor.{to type type_as}", converts, METHOD},
    {"torch.Tensor.cuda", sends, METHOD, .detail = "cuda"},
    {"torch.Tensor.cpu", sends, METHOD, .detail = "cpu"},
    {"torch.Tensor.float", casts, METHOD, .detail = "torch.float32"},
    {"torch.Tensor.double", casts, METHOD, .detail = "torch.float64"},
    {"torch.Tensor.half", casts, METHOD, .detail = "torch.float16"},
    {"torch.Tensor.bfloat16", casts, METHOD, .detail = "torch.bfloat16"},
    {"torch.Tensor.{long int short byte bool}", casts, METHOD, .detail = "torch.int64"},
    {"torch.{float32 float64 float16 bfloat16 complex64 complex128}", NULL, TRAIT_DTYPE},
    {"torch.{int64 long int32 int int16 int8 uint8 bool}", NULL, TRAIT_DTYPE | TRAIT_INTEGRAL},
    {"torch.Tensor.device", gives_device, PROPERTY},
    {"torch.device", makes_device},

    {"torch.{no_grad inference_mode}", makes_object, TRAIT_NO_GRAD},
    {"torch.{no_grad inference_mode}.__call__", returns_argument, METHOD},
    {"torch.enable_grad", makes_grad_switch, TRAIT_GRAD_SWITCH},
    {"torch.set_grad_enabled", makes_grad_switch, TRAIT_GRAD_SWITCH, .detail = "at once"},
    {"torch.is_grad_enabled", tells_grad_mode},
    {"torch.{jit.is_scripting jit.is_tracing onnx.is_in_onnx_export compiler.is_compiling}",
     usually_false},

    {"torch.distributions.*", makes_object, TRAIT_CLASSES_ONLY | TRAIT_KEEPS,
     .family = "torch.distributions.Distribution"},
    {"torch.distributions.Normal", makes_object, TRAIT_KEEPS,
     .family = "torch.distributions.Distribution", .detail = "loc scale"},
    {"torch.distributions.{Categorical OneHotCategorical Multinomial}", keeps_derived, TRAIT_KEEPS,
     .family = "torch.distributions.Distribution", .detail = "probs"},
    {"torch.distributions.MultivariateNormal", keeps_derived, TRAIT_KEEPS,
     .family = "torch.distributions.Distribution", .detail = "loc"},
    {"torch.distributions.Distribution.{rsample log_prob entropy}", samples, METHOD},
    {"torch.distributions.Distribution.sample", samples, METHOD, .detail = "detached"},
    {"torch.Generator.{manual_seed set_state}", returns_receiver, METHOD},
    {"torch.Tensor.{to_sparse_csr to_sparse_csc}", makes_object, METHOD | TRAIT_DISTINCTIVE},
    {"torch.load", loads},
    {0},
};
