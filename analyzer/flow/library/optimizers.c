// Optimizers and schedulers. Their state dicts hold their options, of which we keep those that the
// weights-only loader would refuse.

#include "flow/library/behaviours.h"
#include "flow/library/training.h"

static bool is_scheduler_type(const Symbol *type) {
  return type && (name_contains(type->name, "lr_scheduler") || name_ends_with(type->name, "SWALR"));
}

bool is_scheduler(const Value *value) {
  const Object *object = object_of(value);
  if (!object || !object->class) return object && is_scheduler_type(object->type);
  array_each (ancestor, &object->class->ancestors) {
    if ((*ancestor)->kind == VALUE_LIBRARY && is_scheduler_type((*ancestor)->symbol)) return true;
  }
  return false;
}

// The alternative that cannot be saved or loaded, or NULL.
static const Value *refused_option(const Value *value) {
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    Alternative one = alternative_at(value, i);
    const Mark *mark = one.value->marks;
    if (mark && (mark->pattern->breaks & (OPERATION_LOAD | OPERATION_PICKLE)) &&
        !is_unusual(one.doubt))
      return one.value;
  }
  return NULL;
}

static void put_option(Evaluator *ev, Object *options, Name name, const Value *value) {
  const Value *refused = refused_option(value);
  if (refused) put_item(ev, options, string_value(ev->arena, name), refused, NULL);
}

static const Value *open_container(Evaluator *ev, ObjectKind kind, const Call *call) {
  const Value *container = new_container(ev, kind, NULL);
  container->object->site = call->site;
  make_inexact(&ev->heap, container->object->items, true);
  return container;
}

// One group stands for all. An optimizer turns the `params` of each into a list, in place.
static const Value *makes_optimizer(Evaluator *ev, const Call *call) {
  const Value *group = open_container(ev, OBJECT_DICT, call);
  const Value *given = likeliest(argument_or(call, 0, "params", UNKNOWN));
  tell(ev, (Event){EVENT_OPTIMIZE, call->site, given});
  for (uint32_t i = 0; given->kind == VALUE_OBJECT && i < given->object->items->slots.count; i++) {
    const Object *options = object_of(likeliest(given->object->items->slots.items[i]->value));
    Slot *parameters = options ? table_find(options->items, name_of("params")) : NULL;
    if (!parameters) continue;
    overwrite(ev, parameters, UNKNOWN);
    array_each (slot, &options->items->slots)
      put_option(ev, group->object, (*slot)->name, (*slot)->value);
  }
  put_option(ev, group->object, name_of("lr"), argument_or(call, 1, NULL, UNKNOWN));
  array_each (argument, &call->arguments) {
    if (argument->keyword.length && !name_is(argument->keyword, "params"))
      put_option(ev, group->object, argument->keyword, argument->value);
  }
  const Value *groups = open_container(ev, OBJECT_LIST, call);
  append_item(ev, groups->object, group, NULL);
  const Value *optimizer = makes_object(ev, call);
  table_put(&ev->heap, optimizer->object->attributes, name_of("param_groups"), groups);
  return optimizer;
}

// LambdaLR(optimizer, lambda epoch: np.cos(epoch)) makes the rate a NumPy value.
static const Value *makes_scaling_scheduler(Evaluator *ev, const Call *call) {
  const Value *scheduler = makes_object(ev, call);
  const Value *rule = argument_or(call, 1, "lr_lambda", UNKNOWN);
  const Object *optimizer = object_of(likeliest(argument_or(call, 0, "optimizer", UNKNOWN)));
  const Value *groups =
      optimizer ? table_get(optimizer->attributes, name_of("param_groups")) : ABSENT;
  if (rule->kind != VALUE_FUNCTION && rule->kind != VALUE_METHOD) return scheduler;
  const Value *factor = refused_option(call_with(ev, rule, call->site, UNKNOWN, NULL, NULL));
  if (!factor) return scheduler;
  table_put(&ev->heap, scheduler->object->attributes, name_of("_last_lr"), factor);
  if (groups->kind != VALUE_OBJECT) return scheduler;
  array_each (group, &groups->object->items->slots) {
    if ((*group)->value->kind == VALUE_OBJECT)
      put_option(ev, (*group)->value->object, name_of("lr"), factor);
  }
  return scheduler;
}

// PyTorch's schedulers leave out the functions that they are given.
static bool is_left_out(Name attribute) {
  return name_in_list(attribute, "lr_lambdas lr_lambda scale_fn");
}

static const Value *gives_state(Evaluator *ev, const Call *call) {
  const Object *owner = object_of(call->receiver);
  if (!owner) return UNKNOWN;
  const Value *state = open_container(ev, OBJECT_DICT, call);
  state->object->type = call->symbol;
  state->object->inner = call->receiver;
  bool has_all_attributes = is_scheduler(call->receiver);
  array_each (slot, &owner->attributes->slots) {
    Name name = (*slot)->name;
    bool is_kept = has_all_attributes && !name_in_list(name, "optimizer schedulers args[0]") &&
                   !is_left_out(name);
    if (is_kept && !owner->class)
      put_option(ev, state->object, name, (*slot)->value);
    else if (is_kept || (name_is(name, "param_groups") && !is_guess(*slot)))
      put_item(ev, state->object, string_value(ev->arena, name), (*slot)->value, NULL);
  }
  return state;
}

#define OPTIMIZER "torch.optim.Optimizer"

const LibraryEntry optimizer_entries[] = {
    {"torch.optim.*", makes_optimizer, TRAIT_CLASSES_ONLY, .family = OPTIMIZER},
    {"torch.optim.lr_scheduler.*", makes_object, TRAIT_CLASSES_ONLY | TRAIT_KEEPS,
     .family = OPTIMIZER, .detail = "optimizer lr_lambdas"},
    {"torch.optim.lr_scheduler.{LambdaLR MultiplicativeLR}", makes_scaling_scheduler, TRAIT_KEEPS,
     .family = OPTIMIZER, .detail = "optimizer lr_lambdas"},
    {"torch.optim.swa_utils.SWALR", makes_object, .family = OPTIMIZER},
    {"torch.optim.{Optimizer swa_utils.SWALR}.state_dict", gives_state, TRAIT_METHOD},
    {"torch.optim.Optimizer.load_state_dict", returns_unknown, TRAIT_METHOD},
    {0},
};
