// Functions and methods of tensors. Most are listed in probed.h, by what they were seen to do.
// A name that is not listed gives an unknown value.

#include "flow/library/behaviours.h"
#include "flow/library/probed.h"
#include "flow/marks/lineage.h"
#include "flow/torch/model.h"
#include "flow/torch/tensor.h"

// Other operations take a scalar from the CPU wherever they run.
#define WITHOUT_SCALARS                                                                            \
  "cat concat stack matmul mm bmm linear conv1d conv2d conv3d cross_entropy nll_loss"

const Value *computes(Evaluator *ev, const Call *call) {
  Values operands = {0};
  if (call->receiver) array_push(ev->arena, &operands, call->receiver);
  array_each (argument, &call->arguments) array_push(ev->arena, &operands, argument->value);
  if (find_argument(call, -1, "return_indices")) return UNKNOWN;
  bool mixes = has_trait(call->symbol, TRAIT_MIXES);
  if (mixes && name_in_list(name_last_part(call->symbol->name), WITHOUT_SCALARS))
    return joined_tensors(ev, operands.items, operands.count, call->site);
  return combined_tensors(ev, operands.items, operands.count, mixes ? call->site : (Site){0});
}

// The other arguments are sizes or indices, whose gradients and devices do not matter.
static const Value *reshapes(Evaluator *ev, const Call *call) {
  return derived_tensor(ev, subject_of(call));
}

// Whatever it was, the result is no scalar.
static const Value *adds_dimensions(Evaluator *ev, const Call *call) {
  Value *tensor = value_copy(ev->arena, subject_of(call));
  if (tensor->kind == VALUE_TENSOR) {
    tensor->tensor.has_dimensions = true;
    tensor->tensor.is_slender = has_one_long_axis(call);
  }
  return derived_tensor(ev, tensor);
}

static const Value *reduces(Evaluator *ev, const Call *call) {
  return part_of_tensor(ev, subject_of(call), false);
}

static const Value *computes_and_reduces(Evaluator *ev, const Call *call) {
  const Value *result = computes(ev, call);
  return result->kind == VALUE_TENSOR ? part_of_tensor(ev, result, false) : result;
}

static const Value *compares(Evaluator *ev, const Call *call) {
  return detached_tensor(ev, computes(ev, call));
}

static const Value *detaches(Evaluator *ev, const Call *call) {
  return detached_tensor(ev, subject_of(call));
}

// detach() and `data` share the storage, which matters for an entry of a state dict.
static const Value *shares_storage(Evaluator *ev, const Call *call) {
  const Mark *mark = mark_with_check(ev, subject_of(call), CHECK_SNAPSHOT);
  if (mark && mark->state) return subject_of(call);
  Tensor facts = tensor_facts(subject_of(call));
  Value *view = value_copy(ev->arena, detaches(ev, call));
  view->tensor.view_of = facts.weight ? facts.weight : facts.view_of;
  return view;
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
  const Mark *mark = mark_with_check(ev, call->receiver, CHECK_NON_LEAF);
  if (mark) set_global_fact(ev, &mark->is_lifted, true);
  const Weight *weight = tensor_facts(call->receiver).weight;
  if (weight && weight->owner) freeze(ev, weight->owner, false);
  if (place) write_back(ev, place, detached, call->site.node);
  return detached;
}

static const Value *switches_grad(Evaluator *ev, const Call *call) {
  const Value *flag = argument_or(call, 0, "requires_grad", bool_value(true));
  return set_requires_grad(ev, receiver_node(ev, call), call->receiver, flag);
}

static const Value *tells_requires_grad(Evaluator *ev, const Call *call) {
  Tensor facts = tensor_facts(call->receiver);
  return facts.grad >= GRAD_LEAF && !facts.doubt ? usually(ev->arena, bool_value(true)) : UNKNOWN;
}

static const Value *tells_grad_mode(Evaluator *ev, const Call *call) {
  (void)call;
  return usually(ev->arena, bool_value(ev->mode.grad_enabled));
}

// Unlike its kin, set_grad_enabled() acts when it is called.
static const Value *makes_grad_switch(Evaluator *ev, const Call *call) {
  const Value *context = constructed(ev, call);
  context->object->inner = argument_or(call, 0, "mode", bool_value(true));
  if (call->symbol->entry.detail)
    ev->mode.grad_enabled = truth_of(context->object->inner).usual == YES;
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
  const Value *seeds = argument_or(call, 2, "grad_outputs", NONE);
  combined_tensors(ev, (const Value *[]){outputs, seeds}, 2, call->site);
  return keeps_graph ? part_of_tensor(ev, outputs, false) : detached_tensor(ev, outputs);
}

// pad_packed_sequence(packed) and einops.pack(tensors) give sizes as well.
static const Value *repacks(Evaluator *ev, const Call *call) {
  const Value *tensor = apply_origins(ev, call->site.node, reduces(ev, call));
  return tuple_of(ev, tensor, UNKNOWN);
}

static const Value *checkpoints_sequence(Evaluator *ev, const Call *call) {
  return call_with(ev, first_argument(call), call->site, argument_or(call, 2, "input", UNKNOWN),
                   NULL, NULL);
}

static const Value *checkpoints(Evaluator *ev, const Call *call) {
  Call inner = {.site = call->site, .has_more_positional = call->has_more_positional};
  for (uint32_t i = 1; i < call->arguments.count; i++)
    if (!name_is(call->arguments.items[i].keyword, "use_reentrant"))
      array_push(ev->arena, &inner.arguments, call->arguments.items[i]);
  return call_value(ev, first_argument(call), &inner);
}

// The function's own `forward` runs without gradients, and matters only for its devices.
static const Value *applies_function(Evaluator *ev, const Call *call) {
  Call inner = *call;
  inner.receiver = NULL;
  const Value *result = computes(ev, &inner);
  if (!ev->mode.is_moved || !call->receiver || call->receiver->kind != VALUE_CLASS) return result;
  const Class *class = call->receiver->class;
  const Value *forward = class_member(ev, class, name_of("forward"), NULL);
  if (forward->kind != VALUE_FUNCTION) return result;
  bool has_context =
      class_member(ev, class, name_of("setup_context"), NULL)->kind != VALUE_FUNCTION;
  Mode outer = ev->mode;
  ev->mode.grad_enabled = false;
  call_function(ev, forward->function, has_context ? opaque_value(ev, call->site) : NULL, &inner,
                NULL);
  ev->mode = outer;
  return result;
}

static const Value *loads(Evaluator *ev, const Call *call) { return opaque_value(ev, call->site); }

enum { METHOD = TRAIT_METHOD, PROPERTY = TRAIT_METHOD | TRAIT_VARIABLE };

// Most operations are both a function of torch and a method of its tensors.
#define BOTH(group, behaviour, traits, ...)                                                        \
  {group##_FUNCTIONS, behaviour, (traits), __VA_ARGS__}, {                                         \
    group##_METHODS, behaviour, (traits) | METHOD, __VA_ARGS__                                     \
  }

const LibraryEntry tensor_entries[] = {
    BOTH(COMPUTES, computes, 0, 0),
    BOTH(MIXES, computes, TRAIT_MIXES, 0),
    BOTH(MIXES_AND_REDUCES, computes_and_reduces, TRAIT_MIXES, 0),
    BOTH(MAPS, reshapes, 0, 0),
    BOTH(EXPANDS, adds_dimensions, 0, 0),
    BOTH(REDUCES, reduces, 0, 0),
    BOTH(SELECTS, selects, 0, 0),
    BOTH(SELECTS_OR_REDUCES, selects, TRAIT_MIXES, .detail = "may be plain"),
    BOTH(DETACHES, detaches, 0, 0),
    BOTH(DETACHES_AND_REDUCES, detaches_and_reduces, 0, 0),
    BOTH(COMPARES, compares, TRAIT_MIXES, 0),
    {PASSES_FUNCTIONS, returns_argument},
    {PASSES_METHODS " " CHANGES_ALONE_METHODS, returns_receiver, METHOD},
    {CHANGES_METHODS, changes_in_place, METHOD},
    {CHANGES_AND_MIXES_METHODS, changes_in_place, METHOD | TRAIT_MIXES},

    // These need arguments that no sample has, belong to other libraries, or have been removed.
    {"torch.nn.functional.* torch.{sparse.mm nn.utils.parameters_to_vector "
     "nn.utils.rnn.pad_sequence} einops.einsum",
     computes},
    {"torch.{stft istft nn.functional.grid_sample scatter_reduce linalg.solve_triangular}",
     computes, TRAIT_MIXES},
    {"torch.Tensor.scatter_reduce", computes, METHOD | TRAIT_MIXES},
    {"torch.Tensor.scatter_reduce_", changes_in_place, METHOD | TRAIT_MIXES},
    {"torch.{cholesky qr renorm} einops.{rearrange repeat}", reshapes},
    {"torch.Tensor.{cholesky qr renorm}", reshapes, METHOD},
    {"einops.{reduce unpack}", reduces},
    {"einops.pack torch.nn.utils.rnn.pad_packed_sequence", repacks},
    {"torch.utils.checkpoint.checkpoint_sequential", checkpoints_sequence},
    // Their second operand, a batch, has dimensions.
    {"torch.Tensor.{view_as reshape_as}", adds_dimensions, METHOD},
    {"torch.Tensor.{T mT H real imag values logits loss last_hidden_state pooler_output}", reshapes,
     PROPERTY},
    {"torch.nn.init.*", returns_argument},
    {"torch.utils.checkpoint.checkpoint", checkpoints},

    {"torch.detach", shares_storage},
    {"torch.Tensor.detach", shares_storage, METHOD},
    {"torch.Tensor.data", shares_storage, PROPERTY},
    {"torch.Tensor.{indices grad}", detaches, PROPERTY},
    {"torch.autograd.Function.apply", applies_function, .detail = CLASS_METHOD},
    {"torch.autograd.grad", differentiates},
    {"torch.is_tensor", tests_tensor},
    {"torch.Tensor.detach_", detaches_in_place, METHOD},
    {"torch.Tensor.requires_grad_", switches_grad, METHOD},
    {"torch.Tensor.requires_grad", tells_requires_grad, PROPERTY},

    {"torch.{no_grad inference_mode}", makes_object, TRAIT_NO_GRAD, .wraps_classes = true},
    {"torch.{no_grad inference_mode}.__call__", returns_argument, METHOD},
    {"torch.enable_grad", makes_grad_switch, TRAIT_GRAD_SWITCH},
    {"torch.set_grad_enabled", makes_grad_switch, TRAIT_GRAD_SWITCH, .detail = "at once"},
    {"torch.is_grad_enabled", tells_grad_mode},
    {"torch.{jit.is_scripting jit.is_tracing onnx.is_in_onnx_export compiler.is_compiling "
     "compiler.is_dynamo_compiling compiler.is_exporting _C._is_tracing _dynamo.is_compiling} "
     "torchvision._is_tracing",
     usually_false},

    {"torch.Generator.{manual_seed set_state}", returns_receiver, METHOD},
    {"torch.Tensor.{to_sparse_csr to_sparse_csc}", makes_object, METHOD | TRAIT_DISTINCTIVE},
    {"torch.load safetensors.torch.load_file", loads},
    {0},
};
