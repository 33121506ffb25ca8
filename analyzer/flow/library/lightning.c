// Lightning copies and pickles on its user's behalf. These behaviours make the calls that it would
// make, at the place of the user's call, so that the queries see them.

#include "flow/config/config.h"
#include "flow/library/savers.h"

static const Value *named(Evaluator *ev, const char *dotted) {
  return &library_symbol(ev->library, name_of(dotted))->value;
}

// A strategy is given by a name such as "ddp_spawn", or as an object with a start method.
static bool spawns(Evaluator *ev, const Value *strategy) {
  const Object *object = object_of(strategy);
  if (object && strategy->kind == VALUE_OBJECT)
    strategy = table_get(object->attributes, name_of("start_method"));
  strategy = usual_value(strategy);
  return strategy->kind == VALUE_STRING && name_contains(text_of(ev, strategy), "spawn");
}

static void set_up(Evaluator *ev, const Value *callback, const Call *fit, const Argument *model) {
  const Object *object = object_of(callback);
  const Symbol *setup =
      object && object->type ? listed_member(object->type, name_of("setup")) : NULL;
  if (setup)
    call_with(ev, library_method(ev, setup, callback), fit->site, fit->receiver, model->value,
              NULL);
}

static const Value *fits(Evaluator *ev, const Call *call) {
  const Object *trainer = object_of(call->receiver);
  const Argument *model = find_argument(call, 0, "model");
  if (!trainer || !model) return NONE;
  ev->config.has_trained = true;
  if (object_of(model->value)) SET_FACT(&ev->heap, model->value->object, has_escaped, true);
  if (spawns(ev, table_get(trainer->attributes, name_of("strategy"))))
    call_with(ev, named(ev, "multiprocessing.spawn"), call->site, UNKNOWN, model->value, NULL);
  const Value *callbacks = table_get(trainer->attributes, name_of("callbacks"));
  set_up(ev, callbacks, call, model);
  Elements listed = elements_of(ev, callbacks);
  array_each (callback, &listed.items) {
    if (!callback->doubt) set_up(ev, callback->value, call, model);
  }
  use_checkpoints(ev, call, true);
  return NONE;
}

static bool is_recorded(Evaluator *ev, const Call *call, Name parameter) {
  const Value *name = string_value(ev->arena, parameter);
  const Value *ignored = argument_or(call, -1, "ignore", NONE);
  if (ignored != NONE && (ignored->kind == VALUE_STRING ? are_equal(ignored, name)
                                                        : contains(ev, ignored, name)) != NO)
    return false;
  bool is_chosen = !find_argument(call, 0, NULL);
  array_each (argument, &call->arguments)
    is_chosen |= !argument->keyword.length && are_equal(argument->value, name) == YES;
  return is_chosen;
}

static void record(Evaluator *ev, const Call *call, Object *recorded, Name name,
                   const Value *value) {
  if (name.length && value->kind != VALUE_ABSENT && is_recorded(ev, call, name))
    put_item(ev, recorded, string_value(ev->arena, name), value, call->site.node);
}

static void record_items(Evaluator *ev, const Call *call, Object *recorded, const Table *items) {
  for (uint32_t i = 0; i < items->slots.count; i++)
    record(ev, call, recorded, items->slots.items[i]->name, items->slots.items[i]->value);
}

// The constructors of subclasses count too, and the innermost has the last word.
static void add_arguments_of(Evaluator *ev, const Call *call, const Frame *frame,
                             Object *recorded) {
  if (!frame || !frame->function || !name_is(frame->function->name, "__init__") ||
      !frame->scope->self || !same_value(frame->scope->self, call->receiver))
    return;
  add_arguments_of(ev, call, frame->caller, recorded);
  const FunctionSyntax *syntax = frame->function->node->function;
  for (uint32_t i = 1; i < syntax->parameters.count; i++) {
    const Parameter *parameter = &syntax->parameters.items[i];
    const Value *value = table_get(frame->scope->names, parameter->name);
    if (parameter->kind == PARAMETER_KEYWORDS && known_dict(value))
      record_items(ev, call, recorded, known_dict(value)->items);
    else if (parameter->kind != PARAMETER_REST && parameter->kind != PARAMETER_KEYWORDS)
      record(ev, call, recorded, parameter->name, value);
  }
}

// save_hyperparameters() deep-copies the arguments of the constructor that calls it. Given one dict
// or namespace, it takes the items of that.
static const Value *records_arguments(Evaluator *ev, const Call *call) {
  if (call->has_more_keywords) return NONE;
  const Value *recorded = new_container(ev, OBJECT_DICT, call->site.node);
  const Value *whole = usual_value(argument_or(call, 0, NULL, NONE));
  const Object *given = whole->kind == VALUE_OBJECT ? whole->object : NULL;
  if (given && (given->kind == OBJECT_DICT || !given->class))
    record_items(ev, &(Call){call->site}, recorded->object,
                 given->kind == OBJECT_DICT ? given->items : given->attributes);
  else
    add_arguments_of(ev, call, ev->frame, recorded->object);
  call_with(ev, named(ev, "copy.deepcopy"), call->site, recorded, NULL, NULL);
  keep_hyperparameters(ev, call->receiver, recorded);
  return NONE;
}

const LibraryEntry lightning_entries[] = {
    {"lightning.LightningModule", makes_object, TRAIT_MODEL | TRAIT_LIGHTNING},
    {"lightning.{LightningModule LightningDataModule}.save_hyperparameters", records_arguments,
     TRAIT_METHOD},
    {"lightning.Trainer lightning.strategies.DDPStrategy", makes_object, TRAIT_KEEPS},
    {"lightning.Trainer.fit", fits, TRAIT_METHOD},
    {"lightning.callbacks.{StochasticWeightAveraging WeightAveraging EMAWeightAveraging}",
     makes_object},
    {0},
};
