// Runs one root. A module runs as a script, a function is called with its defaults, and a class is
// built and then has each of its methods tried on the fresh instance.

#include "check/inspection.h"

// Methods that a training framework calls on every model, and those that it calls without
// gradients.
#define TRAINING_METHODS                                                                           \
  "training_step setup configure_model configure_optimizers on_fit_start on_train_start "          \
  "on_train_epoch_start on_train_batch_start on_train_batch_end"
#define EVALUATION_PREFIXES "validation_ test_ predict_ on_validation_ on_test_ on_predict_"

static void add_value(Evaluator *ev, Values *values, const Value *value) {
  if (value) array_push(ev->arena, values, value);
}

// Nobody can copy a model that never leaves its function. One that was scripted or compiled as a
// whole is meant to be saved in another way.
static bool is_scaffolding(const Evaluator *ev, const Scope *scope, const Value *value) {
  if (value->kind != VALUE_OBJECT || !value->object->is_model) return false;
  return value->marks ||
         (scope->kind == SCOPE_FUNCTION && !value->object->has_escaped && !ev->updates);
}

static void add_variables(Evaluator *ev, Values *values, const Scope *scope) {
  static const Doubt if_kept = {.text = "if the model is kept and copied or saved"};
  if (!scope) return;
  array_each (slot, &scope->names->slots) {
    const Value *value = (*slot)->value;
    bool is_own = scope->self != value && is_scaffolding(ev, scope, value);
    add_value(ev, values, is_own ? only_under(ev->arena, value, &if_kept) : value);
  }
}

static const Doubt *after_calling(Evaluator *ev, Name function) {
  return doubt_saying(ev,
                      arena_printf(ev->arena, "once `%.*s()` has been called", NAME_ARG(function)));
}

// A model from before `since`, or one that was passed in, has the fault only if `optional` holds.
static void check_models(Inspection *in, const Values *values, uint32_t since,
                         const Doubt *optional) {
  Models models = outermost_models(&in->ev, values);
  array_each (model, &models) {
    bool is_new =
        model->value->kind == VALUE_OBJECT && model->value->object->attributes->birth > since;
    if (!is_new && !model->doubt) model->doubt = optional;
    inspect_model(in, *model);
    // One that is built only under an option is tried by the root of its own class.
    if (is_new && (!model->doubt || models.count == 1)) exercise_model(in, *model);
  }
}

// A function that returns a model has built it for its caller, and its other models are
// scaffolding.
static void check_call(Inspection *in, const Value *callee, Name name, const Doubt *optional) {
  Evaluator *ev = &in->ev;
  Scope *locals = NULL;
  uint32_t since = ev->heap.clock;
  uint32_t updates = ev->updates;
  ev->effort_since = ev->steps;
  uint32_t mark_count = ev->mark_count;
  const Value *result = call_on_samples(ev, callee, here(ev, NULL), &locals);
  Values values = {0};
  Values dropped = {0};
  add_value(ev, &values, result);
  note_leak(in, result);
  for (uint32_t i = 0; locals && i < locals->names->slots.count; i++) {
    const Value *variable = locals->names->slots.items[i]->value;
    if (variable->kind == VALUE_UNKNOWN) note_leak(in, variable);
  }
  bool has_receiver = callee->kind == VALUE_METHOD && callee->receiver->kind == VALUE_OBJECT;
  if (has_receiver && ev->mark_count != mark_count && !in->is_class_hot)
    note_leak(in, callee->receiver);
  if (result) check_snapshots(in, result, NULL, true);
  bool is_program =
      ev->updates != updates || name_contains(name, "main") || name_contains(name, "train");
  if (!outermost_models(ev, &values).count)
    add_variables(ev, is_program ? &values : &dropped, locals);
  if (callee->kind == VALUE_METHOD) add_value(ev, &values, callee->receiver);
  if (callee->kind == VALUE_METHOD && ev->mark_count == mark_count) return;
  if (!optional && callee->kind != VALUE_METHOD) optional = after_calling(ev, name);
  check_models(in, &values, since, optional);
  Models unused = outermost_models(ev, &dropped);
  array_each (model, &unused) {
    bool is_own = model->value->kind == VALUE_OBJECT;
    inspect_model(in,
                  (Alternative){model->value, is_own || !optional
                                                  ? doubt_saying(ev, "if it outlives this function")
                                                  : optional});
  }
}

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
  check_call(in, method, piece->name, is_routine ? NULL : after_calling(ev, piece->name));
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

static void check_dataset(Inspection *in, const Value *dataset) {
  Hits hits = walk_from(in, dataset, OPERATION_SEND);
  report_hits(in, &hits,
              doubt_saying(&in->ev, "when it is given to `DataLoader` workers that are not forked"),
              NULL);
}

static void check_class(Inspection *in, const Value *class) {
  Evaluator *ev = &in->ev;
  const Body *body = class->class->scope->body;
  ev->effort_since = ev->steps;
  if (class->class->traits & TRAIT_ENUM) return;
  const Value *instance = bare_instance(ev, class->class, class->class->site);
  instance->object->is_sample = true;
  in->is_helper = !instance->object->is_model;
  if (instance->object->is_model && is_abstract(ev, instance))
    in->doubt = doubt_saying(ev, "in a subclass that keeps it");
  if (initialize(ev, instance, &(Call){.site = here(ev, NULL), .has_more_keywords = true})) {
    Values values = {0};
    add_value(ev, &values, instance);
    check_models(in, &values, 0, after_calling(ev, class->class->name));
    if (class->class->traits & TRAIT_DATASET) check_dataset(in, instance);
  }
  note_leak(in, instance);
  if (!in->is_hot && body_binders(body, name_of("__getattr__")))
    in->is_hot = walk_from(in, instance, OPERATION_DEEPCOPY).count > 0;
  note_heat(in, class->class->name, (Name){0});
  in->is_class_hot = in->is_hot;
  in->has_fault |= in->is_hot && (instance->object->class->traits & TRAIT_DATASET);
  in->can_acquit = instance->object->is_model;
  in->cleared_by_use = in->cleared.count;
  // Public methods go first, so that the private ones are seen with their real arguments.
  for (int wants_private = 0; wants_private <= 1; wants_private++) {
    array_each (piece, &body->pieces) {
      if (name_starts_with(piece->name, "_") == wants_private && !ev->cut_short)
        try_method(in, instance, piece);
    }
  }
}

static void check_function(Inspection *in, const Value *function, Name name) {
  check_call(in, function, name, NULL);
  in->is_hot |= decorated_function(&in->ev, function)->marks != NULL;
  note_heat(in, name, (Name){0});
}

// A function or class under an `if` or a `try` has no root of its own.
static void check_guarded_definition(Inspection *in, const Value *value, Name name) {
  const Scope *globals = in->ev.frame->scope;
  bool is_class = value->kind == VALUE_CLASS && value->class->site.module == globals->module &&
                  value->class->site.node->kind == NODE_CLASS;
  bool is_function = value->kind == VALUE_FUNCTION && value->function->scope == globals;
  if (!(is_class && name_equals(value->class->name, name)) &&
      !(is_function && name_equals(value->function->name, name)))
    return;
  Trial trial = trial_begin(&in->ev);
  if (is_class)
    check_class(in, value);
  else
    check_function(in, value, name);
  trial_end(&in->ev, &trial);
  in->doubt = NULL;
  in->can_acquit = in->is_class_hot = in->is_helper = false;
}

static void check_global(Inspection *in, const Slot *slot, bool has_faulty_model) {
  const Binder *binder = body_binders(in->ev.frame->scope->body, slot->name);
  if (!binder || binder->piece->kind != PIECE_STATEMENT) return;
  in->is_hot = in->has_strays = false;
  for (uint32_t i = 0; i < alternative_count(slot->value); i++) {
    const Value *value = alternative_at(slot->value, i).value;
    in->is_hot |= has_faulty_model && object_of(value) && value->object->is_model;
    // An import that is only guarded hands on no more than any other does.
    if (value->kind != VALUE_IMPORT &&
        !(value->marks && value->marks->origin.node->kind == NODE_IMPORTED))
      note_leak(in, value);
    note_heat(in, slot->name, (Name){0});
    check_guarded_definition(in, value, slot->name);
  }
}

static void check_script(Inspection *in, Scope *scope) {
  Values values = {0};
  run_module(&in->ev, scope);
  add_variables(&in->ev, &values, scope);
  // To script a whole model is the purpose of an export, which then saves it in its own way.
  array_each (value, &values) {
    if ((*value)->marks && (*value)->kind == VALUE_OBJECT && (*value)->object->is_model)
      *value = object_value(in->ev.arena, (*value)->object);
  }
  check_models(in, &values, 0, doubt_saying(&in->ev, "if this is a model"));
  bool has_faulty_model = in->has_fault;
  for (uint32_t i = 0, count = scope->names->slots.count; i < count; i++)
    check_global(in, scope->names->slots.items[i], has_faulty_model);
}

// Not through its name, which a later definition may have taken.
static void check_definition(Inspection *in, const Piece *piece) {
  Evaluator *ev = &in->ev;
  Scope *scope = ev->frame->scope;
  const Node *node = in->result->node = lower_piece(ev, scope->module, piece);
  if (node->kind != NODE_FUNCTION && node->kind != NODE_CLASS) return;
  const Value *value = scope_get(ev, scope, piece->name);
  if (node->kind == NODE_FUNCTION) {
    if (value->kind != VALUE_FUNCTION || function_syntax(ev, value->function) != node->function)
      value = define_function(ev, node);
    check_function(in, value, piece->name);
    return;
  }
  if (value->kind != VALUE_CLASS || value->class->site.node != node) value = define_class(ev, node);
  check_class(in, value);
}

static void observe_clear(void *context, Site store) {
  Inspection *in = context;
  array_push(in->ev.arena, &in->cleared, store);
}

static bool is_convicted(const RootResult *result, Place store) {
  array_each (fault, &result->faults) {
    if (fault->finding.level > LEVEL_NOTE && same_place(fault->finding.store, store)) return true;
  }
  return false;
}

static void record_acquittals(Inspection *in) {
  RootResult *result = in->result;
  if (!in->can_acquit || in->doubt || in->ev.cut_short) return;
  for (uint32_t i = 0; i < in->cleared_by_use; i++) {
    Place store = place_of(&in->ev, in->cleared.items[i]);
    bool is_repeat = result->cleared.count && same_place(array_last(&result->cleared), store);
    if (!is_repeat && !is_convicted(result, store))
      array_push(&result->arena, &result->cleared, store);
  }
  for (uint32_t i = 0; result->cleared.count && i < in->ev.entered.capacity; i++) {
    const IdMapEntry *entry = &in->ev.entered.entries[i];
    if (entry->key) array_push(&result->arena, &result->entered, entry->value);
  }
}

typedef struct {
  bool asked_version, is_unsure;
} Ending;

static Ending run_under(const Worker *worker, RootResult *result, VersionRange torch,
                        unsigned version, const Survey *survey) {
  Arena arena = {0};
  Inspection in = {.torch = torch, .result = result, .survey = survey};
  in.ev = (Evaluator){
      .arena = &arena,
      .project = worker->project,
      .parser = worker->parser,
      .library = worker->library,
      .observer = {&in, observe_use, observe_mix, observe_clear, observe_skips, observe_skips_call},
      .torch_version = version,
      .step_share = worker->step_share,
      .root_module = result->root.module};
  evaluator_start(&in.ev);
  if (result->root.piece)
    check_definition(&in, result->root.piece);
  else
    check_script(&in, in.ev.frame->scope);
  finish_loads(&in);
  finish_resets(&in);
  record_acquittals(&in);
  array_each (module, &in.ev.modules_read)
    array_push(NULL, &result->reads, (ModuleRead){*module, module_revision(*module)});
  result->steps += steps_spent(&in.ev);
  if (in.ev.cut_short) result->cut_short = in.ev.cut_short;
  arena_free(&arena);
  return (Ending){in.ev.asked_version, in.is_unsure};
}

static unsigned known_version(unsigned version) {
  if (version < OLDEST_KNOWN_TORCH)
    return version < TORCH_VERSION(1, 0) ? OLDEST_KNOWN_TORCH : version;
  return version > NEWEST_KNOWN_TORCH ? NEWEST_KNOWN_TORCH : version;
}

RootResult *run_root(const Worker *worker, Root root, VersionRange torch, const Survey *survey) {
  RootResult *result = must_allocate_zeroed(1, sizeof(RootResult));
  result->root = root;
  unsigned newest = known_version(torch.newest);
  unsigned oldest = known_version(torch.oldest);
  Ending ending = run_under(worker, result, torch, newest, survey);
  if (ending.asked_version && oldest != newest)
    ending.is_unsure |= run_under(worker, result, torch, oldest, survey).is_unsure;
  if (!ending.is_unsure) return result;
  root_result_delete(result);
  return run_root(worker, root, torch, NULL);
}

void root_result_delete(RootResult *result) {
  if (!result) return;
  arena_free(&result->arena);
  array_free(&result->reads);
  array_free(&result->shortcuts);
  free(result);
}
