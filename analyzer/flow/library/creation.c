// Making tensors and converting them, which settles their device and their dtype.

#include "flow/library/behaviours.h"
#include "flow/library/probed.h"
#include "flow/marks/lineage.h"
#include "flow/torch/tensor.h"
#include "flow/torch/wrapper.h"

static const Symbol *dtype_in(const Value *value) {
  return value->kind == VALUE_LIBRARY && has_trait(value->symbol, TRAIT_DTYPE) ? value->symbol
                                                                               : NULL;
}

static bool is_sized(const Value *size) {
  if (size->kind != VALUE_OBJECT || size->object->kind == OBJECT_INSTANCE) return true;
  return size->object->items->is_inexact || size->object->items->slots.count > 0;
}

typedef struct {
  Name name;
  uint32_t mentions, as_tensor;
} Mentions;

static bool count_mentions(void *context, const Node *node) {
  Mentions *mentions = context;
  const Node *owner = node->kind == NODE_ATTRIBUTE ? node->children[0] : NULL;
  mentions->mentions += node->kind == NODE_NAME && name_equals(node->name, mentions->name);
  mentions->as_tensor += owner && owner->kind == NODE_NAME &&
                         name_equals(owner->name, mentions->name) &&
                         name_in_list(node->name, "device dtype shape size dim ndim");
  return true;
}

// Where an example tensor or a LightningModule is while a model is built, is not where the model
// will be moved to. Settings that name a device are another matter, and have other fields too.
static bool is_borrowed_too_early(const Evaluator *ev, const Node *node) {
  const Function *function = ev->frame->function;
  const Scope *scope = ev->frame->scope;
  if (ev->mode.is_built || !function || !scope->class || !name_is(function->name, "__init__") ||
      !node || node->kind != NODE_ATTRIBUTE || !name_is(node->name, "device") ||
      node->children[0]->kind != NODE_NAME)
    return false;
  Mentions mentions = {node->children[0]->name};
  if (table_get(scope->names, mentions.name) == scope->self)
    return scope->class->traits & TRAIT_LIGHTNING;
  node_walk(function->node->function->body, count_mentions, &mentions);
  return mentions.mentions == mentions.as_tensor;
}

static bool find_device_test(void *context, const Node *node) {
  *(bool *)context |= node->kind == NODE_ATTRIBUTE && name_in_list(node->name, "is_cuda is_cpu");
  return true;
}

// `"cuda" if x.is_cuda else "cpu"` follows the input, though it looks as fixed as any other name.
static Placement placement_here(const Evaluator *ev, const Value *device) {
  Placement placement = placement_of(device);
  // A method with `device=None` is told its device as a model is.
  if (ev->mode.is_moved && device->kind == VALUE_UNKNOWN && device->usual == NONE)
    return PLACEMENT_GIVEN;
  bool asks_a_tensor = false;
  if (placement >= PLACEMENT_FIXED && ev->mode.is_moved && ev->frame->function)
    node_walk(ev->frame->function->node->function->body, find_device_test, &asks_a_tensor);
  return asks_a_tensor ? PLACEMENT_UNKNOWN : placement;
}

static Placement placement_given(const Evaluator *ev, const Argument *device) {
  if (is_stored_setting(device->value)) return PLACEMENT_GIVEN;
  if (device->value->kind == VALUE_UNKNOWN && is_borrowed_too_early(ev, device->node))
    return PLACEMENT_FIXED;
  return placement_here(ev, device->value);
}

bool is_made_on_meta(const Evaluator *ev, const Call *call, Meta least) {
  const Value *device = argument_or(call, -1, "device", NONE);
  if (device->kind == VALUE_DEVICE) return device->meta;
  if (device->kind == VALUE_STRING) return name_is(device->text, "meta");
  return usual_value(device)->kind == VALUE_NONE && ev->mode.meta >= least;
}

// These take their memory from the CPU whatever the default device is.
static bool is_legacy_maker(const Call *call) { return has_trait(call->symbol, TRAIT_EMPTY_BASE); }

static Tensor new_tensor(const Evaluator *ev, const Call *call, Tensor tensor) {
  const Argument *device = find_argument(call, -1, "device");
  if (device)
    tensor.placement = (uint8_t)placement_given(ev, device);
  else if (call->has_more_keywords || ev->mode.has_default_device)
    tensor.placement = PLACEMENT_UNKNOWN;
  if (is_made_on_meta(ev, call, META_ALL) && !is_legacy_maker(call))
    tensor.ingredients |= FROM_META;
  tensor.is_slender = has_one_long_axis(call);
  tensor.dtype = dtype_in(argument_or(call, -1, "dtype", NONE));
  Answer needs_grad = truth_of(argument_or(call, -1, "requires_grad", NONE)).usual;
  tensor.grad = needs_grad == YES ? GRAD_LEAF : needs_grad == NO ? GRAD_NONE : GRAD_UNKNOWN;
  return tensor;
}

// torch.zeros(SIZE); with a detail, the first argument is no size and the result is never a scalar.
const Value *creates(Evaluator *ev, const Call *call) {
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

// x.shape, x.shape[2:], x.size()
static bool spells_sizes(const Node *node) {
  if (node->kind == NODE_SUBSCRIPT)
    return node->children[1]->kind == NODE_SLICE && spells_sizes(node->children[0]);
  if (node->kind == NODE_CALL && node->count == 1)
    return node->children[0]->kind == NODE_ATTRIBUTE && name_is(node->children[0]->name, "size");
  return node->kind == NODE_ATTRIBUTE && name_is(node->name, "shape");
}

// self.mean, which the model was given and keeps as it is
static bool is_kept_argument(const Evaluator *ev, const Value *value, const Node *node) {
  if (!is_stored_setting(value) || !value->object || !value->object->is_argument) return false;
  const Slot *slot = node && node->kind == NODE_ATTRIBUTE ? slot_named_by(ev, node) : NULL;
  return slot && !slot->is_buffer;
}

// torch.tensor(DATA). Unknown data may be a number, or a tensor that stays where it is.
static const Value *creates_from_data(Evaluator *ev, const Call *call) {
  const Value *data = likeliest(first_argument(call));
  const Object *object = object_of(data);
  const Node *node = call->arguments.count ? call->arguments.items[0].node : NULL;
  bool has_dimensions = (object && object->kind != OBJECT_INSTANCE) || is_sized_array(data) ||
                        (node && spells_sizes(node));
  bool is_single = is_number(usual_value(data));
  bool is_placed = has_dimensions || is_array(data) || is_single || !ev->mode.is_moved ||
                   is_kept_argument(ev, data, node);
  Tensor tensor = {.placement = is_placed ? PLACEMENT_DEFAULT : PLACEMENT_UNKNOWN,
                   .has_dimensions = has_dimensions,
                   .is_scalar = is_single};
  return tensor_value(ev->arena, new_tensor(ev, call, tensor));
}

// torch.as_tensor(DATA) hands a tensor on, with its graph.
static const Value *adopts_data(Evaluator *ev, const Call *call) {
  const Value *data = first_argument(call);
  if (!is_tensor(data)) return creates_from_data(ev, call);
  Call conversion = *call;
  conversion.arguments.items++;
  conversion.arguments.capacity = --conversion.arguments.count;
  const Symbol *to = listed_member(ev->library->tensor_type, name_of("to"));
  return conversion.arguments.count ? call_value(ev, library_method(ev, to, data), &conversion)
                                    : data;
}

// torch.normal(MEAN, STD, SIZE), or of tensors
static const Value *draws_normally(Evaluator *ev, const Call *call) {
  return find_argument(call, 2, "size") ? creates(ev, call) : computes(ev, call);
}

static const Value *makes_grids(Evaluator *ev, const Call *call) {
  Elements grids = {0};
  const Value *grid = apply_origins(ev, call->site.node, computes(ev, call));
  array_push(ev->arena, &grids.items, (Alternative){grid, NULL});
  return container_of(ev, OBJECT_TUPLE, &grids);
}

static const Value *creates_like(Evaluator *ev, const Call *call) {
  const Value *like = detached_tensor(ev, subject_of(call));
  if (!find_argument(call, -1, "device") && !find_argument(call, -1, "requires_grad")) return like;
  Tensor tensor = like->tensor;
  tensor.has_dimensions |= is_input(subject_of(call));
  return tensor_value(ev->arena, new_tensor(ev, call, tensor));
}

static const Value *makes_lazy_parameter(Evaluator *ev, const Call *call) {
  return call->arguments.count ? UNKNOWN : new_parameter(ev, NULL);
}

static const Value *makes_parameter(Evaluator *ev, const Call *call) {
  Value *parameter = value_copy(ev->arena, new_parameter(ev, NULL));
  Tensor data = tensor_facts(argument_or(call, 0, "data", UNKNOWN));
  parameter->tensor.dtype = data.dtype;
  parameter->tensor.has_dimensions = data.has_dimensions;
  parameter->tensor.is_slender = data.is_slender;
  parameter->tensor.weight->memory = data.weight ? data.weight : data.view_of;
  parameter->tensor.ingredients |= ev->mode.meta ? FROM_META : data.ingredients & FROM_META;
  if (truth_of(argument_or(call, 1, "requires_grad", bool_value(true))).usual != YES)
    parameter->tensor.grad = GRAD_UNKNOWN;
  return parameter;
}

static const Value *makes_buffer(Evaluator *ev, const Call *call) {
  const Value *data = argument_or(call, 0, "data", UNKNOWN);
  Value *buffer =
      value_copy(ev->arena, data->kind == VALUE_TENSOR ? data : detached_tensor(ev, data));
  buffer->tensor.buffer =
      (uint8_t)buffer_kind(argument_or(call, 1, "persistent", bool_value(true)));
  return buffer;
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
  Placement placement = usual->kind == VALUE_NONE ? PLACEMENT_UNKNOWN : placement_here(ev, device);
  if (is_cpu && usual == device && tensor_facts(tensor).weight && !ev->mode.is_moved) return tensor;
  Value *sent = value_copy(
      ev->arena, converted(ev, tensor, tensor_facts(tensor).dtype, is_away ? NULL : &elsewhere));
  sent->tensor.has_dimensions |= is_input(tensor);
  return with_placement(ev, sent, placement);
}

// Of `x.dtype` we know only that it is no device.
static bool reads_a_dtype(const Node *node) {
  return node && node->kind == NODE_ATTRIBUTE && name_is(node->name, "dtype");
}

// x.type(torch.FloatTensor), which names a device too
static bool names_cpu_type(const Argument *argument) {
  const Value *type = argument->value;
  return type->kind == VALUE_LIBRARY && has_trait(type->symbol, TRAIT_CREATES) && argument->node &&
         argument->node->kind == NODE_ATTRIBUTE && !name_is(argument->node->name, "Tensor") &&
         name_equals(argument->node->name, name_last_part(type->symbol->name));
}

// x.type(torch.LongTensor): whole numbers have no gradient.
static const Value *without_graph_as(Evaluator *ev, const Value *tensor, const Value *type) {
  bool is_whole = type->kind == VALUE_LIBRARY &&
                  name_in_list(name_last_part(type->symbol->name),
                               "LongTensor IntTensor ShortTensor CharTensor ByteTensor BoolTensor");
  return is_whole ? with_dtype(ev, tensor, library_symbol(ev->library, name_of("torch.int64")))
                  : tensor;
}

static const Value *with_cpu_type(Evaluator *ev, const Value *tensor, const Argument *type) {
  Value *sent =
      value_copy(ev->arena, sent_to(ev, without_graph_as(ev, tensor, type->value), type->value));
  if (sent->kind != VALUE_TENSOR || !ev->mode.is_moved) return sent;
  sent->tensor.placement = PLACEMENT_DEFAULT;
  sent->tensor.has_dimensions |= (sent->tensor.ingredients & FROM_BATCH) != 0;
  return sent;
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
    else if (names_cpu_type(argument))
      tensor = with_cpu_type(ev, tensor, argument);
    else if (reads_a_dtype(argument->node))
      tensor = converted(ev, tensor, NULL, &elsewhere);
    else
      tensor = sent_to(ev, without_graph_as(ev, tensor, argument->value), argument->value);
  }
  if (!call->arguments.count)
    return call->has_more_keywords ? sent_to(ev, tensor, UNKNOWN) : UNKNOWN;
  return tensor;
}

// cuda() and cpu(), which say that the author knows where the tensor is; the detail is the device.
static const Value *sends(Evaluator *ev, const Call *call) {
  // On a model that nobody moves, cpu() copies nothing.
  const Mark *entry = mark_with_check(ev, call->receiver, CHECK_SNAPSHOT);
  const Value *model = entry && entry->state ? state_dict_model(entry->state) : NULL;
  if (model && model->kind == VALUE_OBJECT && !model->object->was_placed &&
      strcmp(call->symbol->entry.detail, "cpu") == 0)
    return call->receiver;
  const Value *sent =
      sent_to(ev, call->receiver, string_value(ev->arena, name_of(call->symbol->entry.detail)));
  return sent->kind == VALUE_TENSOR && sent->tensor.weight
             ? sent
             : with_placement(ev, sent, PLACEMENT_UNKNOWN);
}

static bool is_kept_by_model(const Evaluator *ev, const Value *tensor) {
  const Mark *mark = mark_with_check(ev, tensor, CHECK_PLAIN_TENSOR);
  return mark && !mark->is_dormant;
}

static const Value *gives_device(Evaluator *ev, const Call *call) {
  Placement placement = tensor_facts(call->receiver).placement;
  if (stays_behind(placement) && !(ev->mode.is_moved && is_kept_by_model(ev, call->receiver)))
    placement = PLACEMENT_UNKNOWN;
  Value *device = value_copy(ev->arena, device_value(ev->arena, placement));
  device->is_cpu = placement == PLACEMENT_DEFAULT;
  if (device->is_cpu) device->device = PLACEMENT_FIXED;
  return device;
}

// A device that is named outside `forward` stays what it is, whatever it was made from.
static const Value *device_named(Evaluator *ev, const Value *given) {
  const Value *name = usual_value(given);
  Placement placement = placement_of(given);
  if (name->kind == VALUE_UNKNOWN && (!ev->mode.is_moved || ev->mode.importing))
    placement = given->object || given->kind == VALUE_CHOICE ? PLACEMENT_GIVEN : PLACEMENT_FIXED;
  Value *device = value_copy(ev->arena, device_value(ev->arena, placement));
  device->is_cpu = name->kind == VALUE_STRING ? name_is(name->text, "cpu")
                                              : name->kind == VALUE_DEVICE && name->is_cpu;
  device->is_cpu &= name == given;
  if (given->kind == VALUE_DEVICE) device->meta = given->meta;
  if (given->kind == VALUE_STRING && name_is(given->text, "meta")) device->meta = META_ALL;
  return device;
}

static const Value *makes_device(Evaluator *ev, const Call *call) {
  return device_named(ev, first_argument(call));
}

// Accelerate's context leaves buffers and other tensors alone, unless it is asked not to.
static const Value *makes_meta_context(Evaluator *ev, const Call *call) {
  Value *device = value_new(ev->arena, VALUE_DEVICE);
  bool covers_all = truth_of(argument_or(call, 0, "include_buffers", NONE)).known == YES;
  device->meta = covers_all ? META_ALL : META_WEIGHTS;
  return device;
}

static const Value *makes_generator(Evaluator *ev, const Call *call) {
  const Value *generator = makes_object(ev, call);
  const Value *device = argument_or(call, 0, "device", string_value(ev->arena, name_of("cpu")));
  table_put(&ev->heap, generator->object->attributes, name_of("device"), device_named(ev, device));
  return generator;
}

enum { METHOD = TRAIT_METHOD, PROPERTY = TRAIT_METHOD | TRAIT_VARIABLE };

const LibraryEntry creation_entries[] = {
    {CREATES_FUNCTIONS, creates, TRAIT_CREATES},
    {CREATES_SIZED_FUNCTIONS, creates, TRAIT_CREATES, .detail = "never a scalar"},
    {"torch.{Tensor FloatTensor DoubleTensor LongTensor IntTensor BoolTensor ByteTensor "
     "HalfTensor}",
     creates, TRAIT_CREATES | TRAIT_EMPTY_BASE, .detail = "never a scalar"},
    {"torch.from_numpy", creates, TRAIT_CREATES | TRAIT_EMPTY_BASE},
    {"torch.nn.Transformer.generate_square_subsequent_mask", creates, TRAIT_CREATES,
     .detail = "never a scalar"},
    {"torch.randint", draws_integers, TRAIT_CREATES},
    {"torch.normal", draws_normally, TRAIT_CREATES},
    {"torch.meshgrid", makes_grids},
    {COPIES_DATA_FUNCTIONS, creates_from_data, TRAIT_CREATES},
    {ADOPTS_DATA_FUNCTIONS, adopts_data, TRAIT_CREATES},
    {CREATES_LIKE_FUNCTIONS, creates_like},
    {CREATES_LIKE_METHODS " torch.Tensor.new", creates_like, METHOD},
    {"torch.nn.Parameter", makes_parameter},
    {"torch.nn.Buffer", makes_buffer},
    {"torch.nn.UninitializedParameter", makes_lazy_parameter},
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
    {"accelerate.{init_empty_weights big_modeling.init_empty_weights}", makes_meta_context},
    {"torch.Generator", makes_generator},

    {0},
};
