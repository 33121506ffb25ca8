// A class is built with its defaults, and then each of its methods is tried on the fresh instance.

#include "check/pass.h"
#include "flow/library/frameworks.h"
#include "flow/torch/wrapper.h"

const Value *method_to_try(Evaluator *ev, const Value *instance, const Class *class,
                           const Piece *piece) {
  bool is_special = name_starts_with(piece->name, "__") && !name_is(piece->name, "__call__");
  if (piece->kind != PIECE_FUNCTION || is_special) return NULL;
  const Value *member = scope_get(ev, class->scope, piece->name);
  if (member->kind != VALUE_FUNCTION || member->function->binding == BINDS_PROPERTY) return NULL;

  if (instance->object->is_model && name_is(piece->name, "forward")) return NULL;
  const Value *method = get_attribute(ev, instance, piece->name, NULL);
  return method->kind == VALUE_METHOD || method->kind == VALUE_FUNCTION ? method : NULL;
}

void call_each_method(Inspection *in, const Value *instance) {
  Evaluator *ev = &in->ev;
  array_each (piece, &instance->object->class->scope->body->pieces) {
    const Value *method = method_to_try(ev, instance, instance->object->class, piece);
    if (!method) continue;
    Trial trial = trial_begin(ev);
    call_on_samples(ev, method, here(ev, NULL), NULL);
    trial_end(ev, &trial);
  }
}

// A method that building and running the model has called is tried without a move: it belongs to
// the time before one, or has been seen after one with its real arguments.
static void try_method(Inspection *in, const Value *instance, const Piece *piece, bool was_seen) {
  Evaluator *ev = &in->ev;
  const Value *method =
      ev->cut_short ? NULL : method_to_try(ev, instance, instance->object->class, piece);
  if (!method) return;
  bool is_routine = instance->object->is_model && is_training_hook(piece->name);
  Trial trial = trial_begin(ev);
  ev->mode.is_built = true;
  if (instance->object->is_model && !was_seen) begin_running(ev, instance);
  ev->mode.is_optional = !is_routine && instance->object->is_model;
  ev->mode.grad_enabled = !is_evaluation_hook(piece->name);
  // Lightning asks for the loaders once `setup` has made the datasets.
  const char *stage = stage_of_loader(piece->name);
  const Value *setup = stage ? own_method(ev, instance, "setup") : NULL;
  if (setup)
    call_with(ev, setup, here(ev, NULL), string_value(ev->arena, name_of(stage)), NULL, NULL);
  check_call(in, method, is_routine ? NULL : after_calling(ev, piece->name));
  EACH_PASS(after_method, in, instance);
  trial_end(ev, &trial);
}

static bool was_entered(Evaluator *ev, const Piece *piece) {
  return piece->kind == PIECE_FUNCTION &&
         id_map_get(&ev->entered, id_of(lower_piece(ev, ev->root_module, piece)));
}

// Public methods go first. A private one that they call has then been seen with real arguments.
static void try_methods(Inspection *in, const Value *instance) {
  Evaluator *ev = &in->ev;
  const Body *body = instance->object->class->scope->body;
  Array(const Piece *) seen = {0}, unseen = {0}, private = {0};
  array_each (piece, &body->pieces) {
    if (piece->kind != PIECE_FUNCTION || name_starts_with(piece->name, "_")) continue;
    if (was_entered(ev, piece))
      array_push(ev->arena, &seen, piece);
    else
      array_push(ev->arena, &unseen, piece);
  }
  array_each (piece, &seen) try_method(in, instance, *piece, true);
  Trial trial = trial_begin(ev);
  if (instance->object->is_model) EACH_PASS(prepare_methods, in, instance);
  array_each (piece, &unseen) try_method(in, instance, *piece, false);
  array_each (piece, &body->pieces) {
    if (piece->kind == PIECE_FUNCTION && name_starts_with(piece->name, "_") &&
        !was_entered(ev, piece))
      array_push(ev->arena, &private, piece);
  }
  array_each (piece, &private) try_method(in, instance, *piece, false);
  trial_end(ev, &trial);
}

#define BLANKS " \t\r\n\\"

// `.NAME(`, however it is spaced
static bool calls_method(Name text, const char *name) {
  const char *end = text.data + text.length;
  for (const char *at = text.data;
       (at = name_find((Name){at, (uint32_t)(end - at)}, name_of(name)));) {
    const char *before = at;
    while (before > text.data && strchr(BLANKS, before[-1])) before--;
    at += strlen(name);
    if (before > text.data && before[-1] == '.' && at[strspn(at, BLANKS)] == '(') return true;
  }
  return false;
}

static bool may_use_files(Evaluator *ev, const Module *module, Span code) {
  Name text = source_slice(unit_of(ev, module)->source, code);
  return calls_method(text, "save") || calls_method(text, "load");
}

// A base class's own root does not see the wrapper that this class puts around a model, nor that
// one of the two reads the files that the other writes.
static void try_inherited_methods(Inspection *in, const Value *instance, bool has_wrapper) {
  Evaluator *ev = &in->ev;
  const Class *class = instance->object->class;
  array_each (base, &class->ancestors) {
    if ((*base)->kind != VALUE_CLASS || (*base)->class == class) continue;
    const Scope *scope = (*base)->class->scope;
    if (scope->module->is_installed) continue;
    array_each (piece, &scope->body->pieces) {
      if (!has_wrapper && !may_use_files(ev, scope->module, piece->span)) continue;
      const Value *method =
          ev->cut_short ? NULL : method_to_try(ev, instance, (*base)->class, piece);
      if (!method || method->kind != VALUE_METHOD || method->callable->kind != VALUE_FUNCTION ||
          method->callable->function->scope != scope ||
          id_map_get(&ev->entered, id_of(method->callable->function->node)))
        continue;
      Trial trial = trial_begin(ev);
      ev->mode.is_built = true;
      call_on_samples(ev, method, here(ev, NULL), NULL);
      trial_end(ev, &trial);
    }
  }
}

static bool holds_wrapper(const Value *instance) {
  array_each (slot, &instance->object->attributes->slots) {
    for (uint32_t i = 0; i < alternative_count((*slot)->value); i++) {
      const Value *one = alternative_at((*slot)->value, i).value;
      if (is_wrapper(one) || is_compiled(one)) return true;
    }
  }
  return false;
}

static bool only_raises(const FunctionSyntax *syntax) {
  return syntax && syntax->body && syntax->body->count == 1 &&
         syntax->body->children[0]->kind == NODE_RAISE;
}

static bool is_unwritten(Evaluator *ev, const Value *method) {
  if (method->kind != VALUE_FUNCTION) return false;
  return method->function->is_abstract || only_raises(function_syntax(ev, method->function));
}

// A subclass that fills in what its base left open, and still has no `forward`, is used without
// one.
static bool fills_a_gap(Evaluator *ev, const Class *class) {
  array_each (piece, &class->scope->body->pieces) {
    if (piece->kind == PIECE_FUNCTION &&
        is_unwritten(ev, class_member(ev, class, piece->name, class)) &&
        !is_unwritten(ev, class_member(ev, class, piece->name, NULL)))
      return true;
  }
  return false;
}

static bool is_abstract(Evaluator *ev, const Value *instance) {
  const Value *forward = own_method(ev, instance, "forward");
  if (!forward || !is_unwritten(ev, forward->callable)) return false;
  return forward->callable->function->is_abstract || !fills_a_gap(ev, instance->object->class);
}

static void check_built(Inspection *in, const Value *instance) {
  Evaluator *ev = &in->ev;
  const Class *class = instance->object->class;
  if (initialize(ev, instance, &(Call){.site = here(ev, NULL), .has_more_keywords = true})) {
    check_models(in, &(Values){&instance, 1, 1}, 0, after_calling(ev, class->name));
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
  Site site = class->class->site;
  bool has_wrapper = holds_wrapper(instance);
  if (has_wrapper || (site.node && may_use_files(ev, site.module, site.node->span)))
    try_inherited_methods(in, instance, has_wrapper);
}
