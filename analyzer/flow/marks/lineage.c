// A lineage follows contents through whatever computes with them, known to the library table or
// not. It ends where they meet the model's input, and when they are overwritten in place.

#include "flow/marks/lineage.h"

#include "flow/torch/tensor.h"

enum { MAX_ITEM_DEPTH = 2 };

#define ARRAY_PACKAGES "torch numpy scipy einops"
#define COPYING_BUILT_INS "list tuple sorted"
// These look at no more than the size, type and device of what they are given.
#define MEASURING                                                                                  \
  "size dim numel nelement element_size get_device new zeros ones empty full eye arange "          \
  "linspace is_tensor register_buffer"
// Of their arguments these take only the size, type or device.
#define IMITATING "to type type_as view_as expand_as reshape_as view reshape expand repeat"
#define OVERWRITING                                                                                \
  "copy_ fill_ zero_ set_ normal_ uniform_ bernoulli_ random_ exponential_ cauchy_ log_normal_ "   \
  "geometric_"
#define ACCUMULATING "add_ sub_ lerp_ addcmul_"
#define SHOWING_CONTENTS "data T mT H real imag values indices"

static Check kind_of(const Evaluator *ev, const Lineage *lineage) {
  return check_of(ev->library->index, lineage->mark.pattern);
}

// What is watched comes first, and a parameter says more than the draw that filled it.
static const Lineage *stronger(const Evaluator *ev, const Lineage *a, const Lineage *b) {
  if (!a || !b) return a ? a : b;
  if (!a->watcher != !b->watcher) return a->watcher ? a : b;
  if (!a->doubt != !b->doubt) return a->doubt ? b : a;
  return kind_of(ev, b) > kind_of(ev, a) ? b : a;
}

static const Lineage *own_lineage(const Value *value) {
  const Lineage *lineage = value->lineage;
  if (!lineage || lineage->mark.is_lifted) return NULL;
  bool is_registered =
      (lineage->weight && lineage->weight->owner) ||
      (value->kind == VALUE_TENSOR && value->tensor.weight && value->tensor.weight->owner);
  return is_registered ? NULL : lineage;
}

static const Lineage *lineage_within(Evaluator *ev, const Value *value, int depth) {
  const Lineage *found = own_lineage(value);
  if (value->kind == VALUE_OBJECT && value->object->kind != OBJECT_INSTANCE && depth && !found &&
      !value->object->is_model) {
    array_each (slot, &value->object->items->slots)
      found = stronger(ev, found, lineage_within(ev, (*slot)->value, depth - 1));
  }
  if (value->kind != VALUE_CHOICE) return found;
  const Doubt *doubt = NULL;
  bool is_usual = false;
  bool is_everywhere = true;
  for (uint32_t i = 0; i < value->count; i++) {
    Alternative one = value->alternatives[i];
    const Lineage *own = lineage_within(ev, one.value, depth);
    is_everywhere &= own || one.value->kind == VALUE_ABSENT;
    if (!own) continue;
    found = stronger(ev, found, own);
    is_usual |= !one.doubt;
    doubt = one.doubt;
  }
  if (!found || is_usual || is_everywhere || found->doubt || found->watcher) return found;
  Lineage *doubted = arena_copy(ev->arena, found, sizeof(Lineage));
  doubted->doubt = doubt;
  return doubted;
}

const Lineage *lineage_of(Evaluator *ev, const Value *value) {
  return lineage_within(ev, value, MAX_ITEM_DEPTH);
}

// Numbers that we cannot see may be in any of these.
static bool holds_numbers(const Value *value) {
  if (value->kind == VALUE_OBJECT) return !value->object->is_model && !value->object->class;
  return value->kind == VALUE_TENSOR || value->kind == VALUE_UNKNOWN;
}

const Value *with_lineage(Evaluator *ev, const Value *value, const Lineage *lineage) {
  if (value->kind == VALUE_CHOICE) {
    Choice each = {0};
    for (uint32_t i = 0; i < value->count; i++)
      choice_add(&each, with_lineage(ev, value->alternatives[i].value, lineage),
                 value->alternatives[i].doubt);
    return choice_finish(ev->arena, &each);
  }
  if (value->lineage == lineage || !holds_numbers(value)) return value;
  Value *traced = value_copy(ev->arena, value);
  traced->lineage = lineage;
  return traced;
}

static const Object *outermost_model_at_work(const Evaluator *ev) {
  const Object *model = NULL;
  for (const Frame *frame = ev->frame; frame && !frame->is_import; frame = frame->caller) {
    const Object *self = frame->scope->self ? object_of(frame->scope->self) : NULL;
    if (self && self->is_model) model = self;
  }
  return model;
}

// nn.Parameter(torch.zeros(3, device=device)).to(device) changes nothing.
static const Doubt *doubt_about_parameter(const Call *call) {
  static const Doubt placed = {.text = "unless it is on that device already"};
  const Value *data = argument_or(call, 0, "data", UNKNOWN);
  return tensor_facts(data).placement == PLACEMENT_DEFAULT ? NULL : &placed;
}

// np.random.default_rng(0)
static bool is_seeded_generator(const Call *call, const Value *made) {
  const Symbol *type = made->kind == VALUE_OBJECT ? made->object->type : NULL;
  return type && name_in_list(type->name, "numpy.random.default_rng numpy.random.RandomState") &&
         argument_or(call, 0, "seed", NONE)->kind != VALUE_NONE;
}

const Value *with_new_lineage(Evaluator *ev, const Pattern *pattern, const Trigger *trigger,
                              const Value *value) {
  const Call *call = trigger->call;
  if (!call || ev->mode.importing) return value;
  Lineage made = {{pattern, call->site, trigger->callee ? trigger->callee->name : (Name){0}}};
  Check check = kind_of(ev, &made);
  if (check == CHECK_STATISTIC && !(tensor_facts(value).ingredients & FROM_INPUT)) return value;
  if (check == CHECK_RANDOM && is_seeded_generator(call, value)) return value;
  if (check == CHECK_DEMOTED) {
    if (value->kind != VALUE_TENSOR || value->tensor.grad != GRAD_LEAF) return value;
    made.weight = value->tensor.weight;
    made.doubt = doubt_about_parameter(call);
  }
  made.maker = check == CHECK_STATISTIC ? NULL : outermost_model_at_work(ev);
  made.seeded_at = ev->seeded_at;
  return with_lineage(ev, value, arena_copy(ev->arena, &made, sizeof made));
}

// NAME, NAME.ATTRIBUTE, and either with `.data` or a subscript behind it. NULL for anything else.
static Slot *slot_named(const Evaluator *ev, const Node *place) {
  if (place->kind == NODE_NAME) return table_find(ev->frame->scope->names, place->name);
  if (place->kind == NODE_SUBSCRIPT ||
      (place->kind == NODE_ATTRIBUTE && name_is(place->name, "data")))
    return slot_named(ev, place->children[0]);
  const Slot *owner = place->kind == NODE_ATTRIBUTE ? slot_named(ev, place->children[0]) : NULL;
  return owner && owner->value->kind == VALUE_OBJECT
             ? table_find(owner->value->object->attributes, place->name)
             : NULL;
}

// All who share the memory see that the old contents are gone. The new ones are known only under
// the name that was used. A parameter stays one, whatever fills it.
static const Value *fill(Evaluator *ev, const Node *place, const Value *target,
                         const Lineage *source) {
  const Lineage *old = lineage_within(ev, target, 0);
  if (old && kind_of(ev, old) == CHECK_DEMOTED) return with_lineage(ev, target, old);
  for (uint32_t i = 0; old && i < alternative_count(target); i++) {
    const Lineage *each = alternative_at(target, i).value->lineage;
    if (each) set_global_fact(ev, &each->mark.is_lifted, true);
  }
  if (source && (source->watcher || kind_of(ev, source) == CHECK_DEMOTED)) source = NULL;
  Slot *slot = source && place ? slot_named(ev, place) : NULL;
  if (slot && !is_guess(slot) && !tensor_facts(slot->value).weight)
    slot_write(&ev->heap, slot, with_lineage(ev, slot->value, source));
  return source ? with_lineage(ev, target, source) : target;
}

void trace_filling(Evaluator *ev, const Node *place, const Value *target, const Value *source) {
  const Value *likely = likeliest(target);
  if (likely->kind == VALUE_TENSOR || is_array(likely) || likely->lineage)
    fill(ev, place, target, lineage_of(ev, source));
}

// What an operation has seen of its operands so far.
typedef struct {
  const Lineage *lineage;
  bool meets_input;
} Heritage;

static void inherit(Evaluator *ev, Heritage *heritage, const Value *operand, Site site, int depth) {
  const Lineage *own = lineage_within(ev, operand, depth);
  if (!own) {
    heritage->meets_input |=
        operand->kind == VALUE_TENSOR && (operand->tensor.ingredients & FROM_INPUT);
    return;
  }
  if (own->watcher) tell(ev, (Event){EVENT_CONTENTS, site, .lineage = own});
  // A running mean is what it was, and a statistic too.
  bool is_update = heritage->lineage && (kind_of(ev, own) == CHECK_STATISTIC) !=
                                            (kind_of(ev, heritage->lineage) == CHECK_STATISTIC);
  if (!is_update)
    heritage->lineage = stronger(ev, heritage->lineage, own);
  else if (kind_of(ev, own) == CHECK_STATISTIC)
    heritage->lineage = own;
}

static const Value *with_heritage(Evaluator *ev, const Value *result, Heritage heritage) {
  return heritage.lineage ? with_lineage(ev, result, heritage.meets_input ? NULL : heritage.lineage)
                          : result;
}

const Value *traced_operation(Evaluator *ev, const Node *node, const Value *left,
                              const Value *right, const Value *result) {
  if (is_constant(result)) return result;
  bool is_subscript = node->kind == NODE_SUBSCRIPT;
  // The items of a list have lineages of their own.
  if (is_subscript && left->kind == VALUE_OBJECT && !is_array(left) && !left->lineage)
    return result;
  if (node->kind == NODE_COMPARE && node->op >= OP_IS) return result;
  Heritage heritage = {0};
  inherit(ev, &heritage, left, here(ev, node), 0);
  inherit(ev, &heritage, right, here(ev, node), is_subscript);
  return strides_after_operation(ev, node, left, right, with_heritage(ev, result, heritage));
}

const Value *traced_attribute(Evaluator *ev, const Node *node, const Value *owner,
                              const Value *result) {
  if (owner->kind != VALUE_TENSOR && owner->kind != VALUE_UNKNOWN && !owner->lineage) return result;
  const Lineage *lineage = own_lineage(owner);
  if (lineage && name_in_list(node->name, SHOWING_CONTENTS))
    result = with_lineage(ev, result, lineage);
  return strides_after_attribute(ev, node, owner, result);
}

static bool is_array_function(const Symbol *symbol) {
  const Symbol *package = symbol;
  while (package->parent && package->parent->parent) package = package->parent;
  return name_in_list(package->name, package == symbol ? COPYING_BUILT_INS : ARRAY_PACKAGES);
}

static bool only_measures(Name name) {
  return name_ends_with(name, "_like") || name_starts_with(name, "new_") ||
         name_starts_with(name, "is_") || name_in_list(name, MEASURING);
}

static bool may_matter(Evaluator *ev, const Value *owner, const Call *call, const Value *result) {
  if (result->lineage || (owner && lineage_within(ev, owner, 0))) return true;
  int depth = result->kind == VALUE_TENSOR || is_array(result) ? MAX_ITEM_DEPTH : 0;
  array_each (argument, &call->arguments) {
    if (lineage_within(ev, argument->value, depth)) return true;
  }
  return false;
}

static const Lineage *drawn_by(const Call *call, const Value *result) {
  const Lineage *lineage = likeliest(result)->lineage;
  return lineage && lineage->mark.origin.node == call->site.node ? lineage : NULL;
}

// `self.mean` in self.mean.mul_(0.9).add_(batch_mean)
static const Node *changed_place(const Node *call) {
  while (call->kind == NODE_CALL && call->children[0]->kind == NODE_ATTRIBUTE &&
         name_ends_with(call->children[0]->name, "_"))
    call = call->children[0]->children[0];
  return call;
}

// `owner` is a tensor or an array, or NULL for a function.
static const Value *inherited_by_call(Evaluator *ev, const Value *owner, Name name,
                                      const Call *call, const Value *result) {
  const Lineage *drawn = drawn_by(call, result);
  const Argument *first = find_argument(call, 0, "tensor");
  if (owner && name_in_list(name, OVERWRITING)) {
    const Lineage *source = drawn || !first ? drawn : lineage_of(ev, first->value);
    return with_lineage(
        ev, result,
        lineage_within(ev, fill(ev, call->site.node->children[0]->children[0], owner, source), 0));
  }
  if (!owner && first && (name_ends_with(name, "_") || (drawn && name_is(name, "shuffle"))))
    return with_lineage(ev, result,
                        lineage_within(ev, fill(ev, first->node, first->value, drawn), 0));
  if (only_measures(name)) return result;
  Heritage heritage = {0};
  if (owner) inherit(ev, &heritage, owner, call->site, 0);
  for (uint32_t i = 0; i < call->arguments.count && !(owner && name_in_list(name, IMITATING)); i++)
    inherit(ev, &heritage, call->arguments.items[i].value, call->site, MAX_ITEM_DEPTH);
  if (owner && name_in_list(name, ACCUMULATING) && heritage.lineage && !heritage.meets_input &&
      kind_of(ev, heritage.lineage) == CHECK_STATISTIC && !heritage.lineage->watcher)
    fill(ev, changed_place(call->site.node), owner, heritage.lineage);
  return drawn ? result : with_heritage(ev, result, heritage);
}

const Value *traced_call(Evaluator *ev, const Value *owner, const Value *callee, const Call *call,
                         const Value *result) {
  const Node *named = call->site.node->children[0];
  const Value *likely = owner ? likeliest(owner) : NONE;
  // A generator hands its lineage to its draws. One that a model keeps draws anew at each call.
  bool is_draw = is_array(result) && likely->lineage && !likely->lineage->watcher;
  bool is_method =
      is_draw || likely->kind == VALUE_TENSOR || likely->kind == VALUE_UNKNOWN || is_array(likely);
  bool is_function = callee->kind == VALUE_LIBRARY && !callee->receiver;
  // The project's own code is followed, and its layers compute with what they are given.
  bool is_layer = object_of(callee) && !(callee->object->is_model && callee->object->class);
  if (!is_method && !is_function && !is_layer) return result;
  Name name = is_function ? name_last_part(callee->symbol->name)
              : is_method ? named->name
                          : (Name){0};
  if (may_matter(ev, is_method ? owner : NULL, call, result) &&
      (!is_function || drawn_by(call, result) || name_ends_with(name, "_") ||
       is_array_function(callee->symbol))) {
    const Value *traced = inherited_by_call(ev, is_method ? owner : NULL, name, call, result);
    // What an unknown function makes of its arguments is anybody's guess.
    if (is_function || likely->kind != VALUE_UNKNOWN || likely->lineage)
      result = is_method || is_function ? traced : result;
  }
  if (!is_method && !is_function) return result;
  return strides_after_call(ev, is_method ? owner : argument_or(call, 0, "input", NONE), name, call,
                            result);
}
