// A class is built with its defaults, and then each of its methods is tried on the fresh instance.

#include "check/pass.h"

// Methods that a training framework calls on every model, and those that it calls without
// gradients.
#define TRAINING_METHODS                                                                           \
  "training_step setup configure_model configure_optimizers on_fit_start on_train_start "          \
  "on_train_epoch_start on_train_batch_start on_train_batch_end"
#define EVALUATION_PREFIXES "validation_ test_ predict_ on_validation_ on_test_ on_predict_"

#define TRANSFORM_WORDS "Transform Augment Collat"

static bool is_evaluation_step(Name name) {
  const char *prefixes = EVALUATION_PREFIXES;
  for (Name prefix; next_word(&prefixes, &prefix);)
    if (name.length > prefix.length && memcmp(name.data, prefix.data, prefix.length) == 0)
      return true;
  return false;
}

static const Value *method_to_try(Evaluator *ev, const Value *instance, const Piece *piece) {
  bool is_special = name_starts_with(piece->name, "__") && !name_is(piece->name, "__call__");
  if (piece->kind != PIECE_FUNCTION || is_special) return NULL;
  Class *class = instance->object->class;
  const Value *member = scope_get(ev, class->scope, piece->name);
  if (member->kind != VALUE_FUNCTION || member->function->binding == BINDS_PROPERTY) return NULL;

  if (instance->object->is_model && name_is(piece->name, "forward")) return NULL;
  const Value *method = get_attribute(ev, instance, piece->name, NULL);
  return method->kind == VALUE_METHOD || method->kind == VALUE_FUNCTION ? method : NULL;
}

void call_each_method(Inspection *in, const Value *instance) {
  Evaluator *ev = &in->ev;
  array_each (piece, &instance->object->class->scope->body->pieces) {
    const Value *method = method_to_try(ev, instance, piece);
    if (!method) continue;
    Trial trial = trial_begin(ev);
    call_on_samples(ev, method, here(ev, NULL), NULL);
    trial_end(ev, &trial);
  }
}

static void try_method(Inspection *in, const Value *instance, const Piece *piece) {
  Evaluator *ev = &in->ev;
  const Value *method = ev->cut_short ? NULL : method_to_try(ev, instance, piece);
  if (!method) return;
  bool is_routine = instance->object->is_model && name_in_list(piece->name, TRAINING_METHODS);
  Trial trial = trial_begin(ev);
  ev->mode.is_built = true;
  ev->mode.is_optional = !is_routine && instance->object->is_model;
  ev->mode.grad_enabled = !is_evaluation_step(piece->name);
  check_call(in, method, is_routine ? NULL : after_calling(ev, piece->name));
  EACH_PASS(after_method, in, instance);
  trial_end(ev, &trial);
}

// Public methods go first. A private one that they call has then been seen with real arguments.
static void try_methods(Inspection *in, const Value *instance) {
  const Body *body = instance->object->class->scope->body;
  Array(const Piece *) unseen = {0};
  array_each (piece, &body->pieces) {
    if (!name_starts_with(piece->name, "_")) try_method(in, instance, piece);
  }
  array_each (piece, &body->pieces) {
    if (piece->kind == PIECE_FUNCTION && name_starts_with(piece->name, "_") &&
        !id_map_get(&in->ev.entered, id_of(lower_piece(&in->ev, in->ev.root_module, piece))))
      array_push(in->ev.arena, &unseen, piece);
  }
  array_each (piece, &unseen) try_method(in, instance, *piece);
}

static bool only_raises(const FunctionSyntax *syntax) {
  return syntax && syntax->body && syntax->body->count == 1 &&
         syntax->body->children[0]->kind == NODE_RAISE;
}

static bool is_abstract(Evaluator *ev, const Value *instance) {
  const Value *forward = own_method(ev, instance, "forward");
  if (!forward) return false;
  Function *function = forward->callable->function;
  return function->is_abstract || only_raises(function_syntax(ev, function));
}

// A transform has no base class that tells, only the names in its family.
static bool is_transform(Evaluator *ev, const Value *instance) {
  if (instance->object->is_model || !own_method(ev, instance, "__call__")) return false;
  array_each (ancestor, &instance->object->class->ancestors) {
    const Value *one = *ancestor;
    Name name = one->kind == VALUE_CLASS ? one->class->name : one->symbol->name;
    if (name_contains_any(name, TRANSFORM_WORDS) && !name_contains(name, "Transformer"))
      return true;
  }
  return false;
}

static void check_built(Inspection *in, const Value *instance) {
  Evaluator *ev = &in->ev;
  const Class *class = instance->object->class;
  bool is_dataset = class->traits & TRAIT_DATASET;
  if (initialize(ev, instance, &(Call){.site = here(ev, NULL), .has_more_keywords = true})) {
    check_models(in, &(Values){&instance, 1, 1}, 0, after_calling(ev, class->name));
    if (is_dataset || is_transform(ev, instance)) check_for_workers(in, instance);
  }
}

void check_class(Inspection *in, const Value *class) {
  Evaluator *ev = &in->ev;
  if (class->class->traits & TRAIT_ENUM) return;
  const Value *instance = bare_instance(ev, class->class, class->class->site);
  instance->object->is_sample = true;
  ev->root_definition = class->class->site.node;

  if (instance->object->is_model && is_abstract(ev, instance))
    in->doubt = doubt_saying(ev, "in a subclass that keeps it");
  check_built(in, instance);
  EACH_PASS(after_building, in, instance);
  try_methods(in, instance);
}
