// A class is built with its defaults, and then each of its methods is tried on the fresh instance.

#include "check/inspection.h"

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

static const Value *untried_method(Evaluator *ev, const Value *instance, const Piece *piece) {
  bool is_special = name_starts_with(piece->name, "__") && !name_is(piece->name, "__call__");
  if (piece->kind != PIECE_FUNCTION || is_special) return NULL;
  Class *class = instance->object->class;
  const Value *member = scope_get(ev, class->scope, piece->name);
  if (member->kind != VALUE_FUNCTION || member->function->binding == BINDS_PROPERTY) return NULL;
  const Node *node = member->function->node;
  if (node && id_map_get(&ev->entered, id_of(node)) && name_starts_with(piece->name, "_"))
    return NULL;
  if (instance->object->is_model && name_is(piece->name, "forward")) return NULL;
  const Value *method = get_attribute(ev, instance, piece->name, NULL);
  return method->kind == VALUE_METHOD || method->kind == VALUE_FUNCTION ? method : NULL;
}

// A keeper of the best weights takes them in one call and hands them back in a later one.
static void try_after_training(Inspection *in, const Value *instance) {
  Evaluator *ev = &in->ev;
  ev->updates++;
  array_each (piece, &instance->object->class->scope->body->pieces) {
    const Value *method = untried_method(ev, instance, piece);
    if (!method) continue;
    Trial trial = trial_begin(ev);
    call_on_samples(ev, method, here(ev, NULL), NULL);
    trial_end(ev, &trial);
  }
}

// Any method of a trainer may copy or save the faulty model that it holds. A model's own seldom do.
static bool is_worth_trying(Inspection *in, const Object *instance, const Piece *method) {
  if (!in->result->root.piece) return true;
  bool may_use = !instance->is_model || name_in_list(method->name, TRAINING_METHODS) ||
                 (in->survey && names_a_use(in->survey, in->ev.root_module, method));
  return (in->has_fault && may_use) || !skips_method(in, in->ev.root_module, method);
}

static void try_method(Inspection *in, const Value *instance, const Piece *piece) {
  Evaluator *ev = &in->ev;
  if (piece->kind != PIECE_FUNCTION || !is_worth_trying(in, instance->object, piece)) return;
  const Value *method = untried_method(ev, instance, piece);
  if (!method) return;
  in->is_hot = false;
  bool is_routine = instance->object->is_model && name_in_list(piece->name, TRAINING_METHODS);
  bool had_snapshot = holds_snapshot(ev, instance->object);
  Trial trial = trial_begin(ev);
  ev->is_built = true;
  ev->is_optional = !is_routine && (instance->object->is_model || !in->has_fault);
  ev->grad_enabled = !is_evaluation_step(piece->name);
  check_call(in, method, is_routine ? NULL : after_calling(ev, piece->name));
  if (!had_snapshot && holds_snapshot(ev, instance->object)) try_after_training(in, instance);
  trial_end(ev, &trial);
  ev->is_optional = false;
  Name class = instance->object->class->name;
  bool is_implicit = is_routine || name_is(piece->name, "__call__");
  note_heat(in, is_implicit ? class : piece->name, is_implicit ? (Name){0} : class);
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
  note_leak(in, instance);
  if (!in->is_hot && body_binders(class->scope->body, name_of("__getattr__")))
    in->is_hot = walk_from(in, instance, OPERATION_DEEPCOPY).count > 0;
  note_heat(in, class->name, (Name){0});
  in->is_class_hot = in->is_hot;
  in->has_fault |= in->is_hot && is_dataset;
}

void check_class(Inspection *in, const Value *class) {
  Evaluator *ev = &in->ev;
  if (class->class->traits & TRAIT_ENUM) return;
  const Value *instance = bare_instance(ev, class->class, class->class->site);
  instance->object->is_sample = true;
  ev->effort_since = ev->steps;
  in->since = 0;
  in->is_helper = !instance->object->is_model;
  if (instance->object->is_model && is_abstract(ev, instance))
    in->doubt = doubt_saying(ev, "in a subclass that keeps it");
  check_built(in, instance);
  in->can_acquit = instance->object->is_model;
  in->cleared_by_use = in->cleared.count;
  // Public methods go first, so that the private ones are seen with their real arguments.
  for (int wants_private = 0; wants_private <= 1; wants_private++) {
    array_each (piece, &class->class->scope->body->pieces) {
      if (name_starts_with(piece->name, "_") == wants_private && !ev->cut_short)
        try_method(in, instance, piece);
    }
  }
}
