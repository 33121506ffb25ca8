// The checkpoints that Lightning's Trainer writes and reads.
//
// Lightning names its files itself, and a class loads only its own. So such a save and such a load
// both get a path that is made from the name of the class, which pairs them. The path that a
// callback tells is made from the program's name too: what other programs write is not found there.

#include "flow/config/config.h"
#include "flow/library/savers.h"

enum { MAX_SEARCH_DEPTH = 5 };

#define KEEPER "lightning.callbacks.ModelCheckpoint"

static const Value *path_named(Evaluator *ev, Name stem) {
  return string_value(ev->arena,
                      name_of(arena_printf(ev->arena, WILDCARD "/%.*s.ckpt", NAME_ARG(stem))));
}

static const Value *path_of_this_run(Evaluator *ev, const Class *class) {
  unsigned program = (unsigned)name_of(ev->root_module->path).hash;
  return path_named(ev,
                    name_of(arena_printf(ev->arena, "%.*s of %x", NAME_ARG(class->name), program)));
}

// The file that the class is restored from, when `given` names it.
static const Value *path_to_restore(Evaluator *ev, const Class *class, const Value *given) {
  const Value *own = path_of_this_run(ev, class);
  for (uint32_t i = 0; i < alternative_count(given); i++) {
    const Value *one = alternative_at(given, i).value;
    if (is_textual(one) && (name_equals(one->text, own->text) || name_is(one->text, "best")))
      return own;
  }
  return path_named(ev, class->name);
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

// `hparams` has settings as they are. All else lies out of sight of the walk, behind an unknown
// value, as training drops from it what cannot be pickled.
void keep_hyperparameters(Evaluator *ev, const Value *owner, const Value *recorded) {
  if (owner->kind != VALUE_OBJECT) return;
  const Value *kept = new_container(ev, OBJECT_DICT, NULL);
  kept->object->items = kept->object->attributes;
  kept->object->is_opaque = true;
  make_inexact(&ev->heap, kept->object->items, true);
  array_each (slot, &recorded->object->items->slots) {
    const Value *value = (*slot)->value;
    if (!is_plain(value) && !is_settings_object(object_of(value))) {
      value = opaque_value(ev, here(ev, NULL));
      value->object->inner = (*slot)->value;
    }
    table_put(&ev->heap, kept->object->items, (*slot)->name, value);
  }
  table_put(&ev->heap, owner->object->attributes, name_of("hparams"), kept);
}

static void add_hyperparameters(Evaluator *ev, Object *checkpoint, const char *key,
                                const Value *owner) {
  const Object *object = object_of(likeliest(owner));
  const Object *kept =
      object ? known_dict(table_get(object->attributes, name_of("hparams"))) : NULL;
  if (!kept) return;
  const Value *saved = new_container(ev, OBJECT_DICT, NULL);
  array_each (slot, &kept->items->slots) {
    const Value *value = (*slot)->value;
    const Object *cover = value->kind == VALUE_UNKNOWN ? value->object : NULL;
    if (cover && !cover->type && cover->inner) value = cover->inner;
    if (is_shown(kept, *slot) && !holds_mark(ev, value, OPERATION_PICKLE, MAX_SEARCH_DEPTH))
      table_put(&ev->heap, saved->object->items, (*slot)->name, value);
  }
  table_put(&ev->heap, checkpoint->items, name_of(key), saved);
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

static void add_training_state(Evaluator *ev, Site site, Object *checkpoint, const Value *model,
                               const Elements *callbacks) {
  array_each (callback, &callbacks->items) {
    if (!callback->doubt) add_state(ev, site, checkpoint, callback->value);
  }
  const Value *configure = own_method(ev, model, "configure_optimizers");
  if (!configure) return;
  const Value *states = new_container(ev, OBJECT_LIST, NULL);
  add_optimizers(ev, site, states->object, call_with(ev, configure, site, NULL, NULL, NULL),
                 MAX_SEARCH_DEPTH);
  table_put(&ev->heap, checkpoint->items, name_of("optimizer_states"), states);
}

// NULL unless the callback is a ModelCheckpoint.
static Object *keeper_of(const Value *callback) {
  Object *object = object_of(callback);
  return object && object->type && name_is(object->type->name, KEEPER) ? object : NULL;
}

static bool is_on(const Object *keeper, const char *option) {
  return truth_of(when_absent(table_get(keeper->attributes, name_of(option)), NONE)).usual == YES;
}

static bool keep_only_weights(const Elements *callbacks) {
  bool answer = false;
  array_each (callback, &callbacks->items) {
    const Object *keeper = keeper_of(callback->value);
    if (keeper && !is_on(keeper, "save_weights_only")) return false;
    answer |= keeper != NULL;
  }
  return answer;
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
  if (is_on(keeper, "save_last")) save_to(ev, site, checkpoint, path_named(ev, name_of("last")));
}

// The trainer remembers the call that gave it its model.
static void save_checkpoint(Evaluator *ev, const Call *call, const Value *path) {
  const Table *trainer = call->receiver->object->attributes;
  const Value *model = usual_value(table_get(trainer, name_of("lightning_module")));
  if (model->kind != VALUE_OBJECT || !model->object->class) return;
  const Value *checkpoint = new_container(ev, OBJECT_DICT, NULL);
  make_inexact(&ev->heap, checkpoint->object->items, true);
  add_hyperparameters(ev, checkpoint->object, "hyper_parameters", model);
  const Value *weights = opaque_value(ev, call->site);
  weights->object->inner = model;
  table_put(&ev->heap, checkpoint->object->items, name_of("state_dict"), weights);
  add_hyperparameters(ev, checkpoint->object, "datamodule_hyper_parameters",
                      table_get(trainer, name_of("datamodule")));
  add_state(ev, call->site, checkpoint->object,
            usual_value(table_get(trainer, name_of("datamodule"))));
  Elements callbacks = callbacks_of(ev, trainer);
  bool has_only_weights = path ? truth_of(argument_or(call, 1, "weights_only", NONE)).usual != NO
                               : keep_only_weights(&callbacks);
  if (!has_only_weights) add_training_state(ev, call->site, checkpoint->object, model, &callbacks);
  array_each (callback, &callbacks.items) {
    if (callback->doubt || has_only_weights) continue;
    const Value *hook = own_method(ev, callback->value, "on_save_checkpoint");
    if (hook) call_with(ev, hook, call->site, call->receiver, model, checkpoint);
  }
  const Value *hook = own_method(ev, model, "on_save_checkpoint");
  if (hook) call_with(ev, hook, call->site, checkpoint, NULL, NULL);
  save_to(ev, call->site, checkpoint, path_named(ev, model->object->class->name));
  const Value *own_path = path_of_this_run(ev, model->object->class);
  save_to(ev, call->site, checkpoint, path ? path : own_path);
  if (path) return;
  const Value *keeper = opaque_part(ev, call->receiver->object, name_of("checkpoint_callback"));
  if (object_of(keeper)) keep_files(ev, call->site, keeper->object, checkpoint, own_path);
  array_each (callback, &callbacks.items) {
    if (keeper_of(callback->value))
      keep_files(ev, call->site, callback->value->object, checkpoint, own_path);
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
  const Value *usual = given || trains ? NONE : path_of_this_run(ev, model->object->class);
  const Value *path = argument_or(call, -1, "ckpt_path", usual);
  if (path->kind != VALUE_NONE)
    load_from(ev, call, path_to_restore(ev, model->object->class, path));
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
  const Value *path = argument_or(call, 0, "checkpoint_path", UNKNOWN);
  if (class->kind == VALUE_CLASS) load_from(ev, call, path_to_restore(ev, class->class, path));
  return makes_object(ev, call);
}

const LibraryEntry lightning_file_entries[] = {
    {"lightning.Trainer.save_checkpoint", saves_checkpoint, TRAIT_METHOD},
    {"lightning.Trainer.{test validate predict}", evaluates, TRAIT_METHOD},
    {"lightning.LightningModule.load_from_checkpoint", loads_own_checkpoint,
     .detail = CLASS_METHOD},
    {KEEPER, makes_object, TRAIT_KEEPS, .detail = "dirpath filename"},
    {0},
};
