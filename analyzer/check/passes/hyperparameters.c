// Lightning's `load_from_checkpoint` builds the class again, from the arguments that
// `save_hyperparameters()` recorded and those that it is given. Any other is missing.

#include "check/guards.h"
#include "check/pass.h"
#include "check/statement.h"

#define RECORDING_CALL "save_hyperparameters"
// With any of these a class may keep its arguments in a way of its own.
#define OWN_WAYS "hparams _hparams hyper_parameters _set_hparams"

typedef struct {
  const Node *recording; // the one call of save_hyperparameters
  bool is_unclear;
} Habits;

static bool find_habit(void *context, const Node *node) {
  Habits *habits = context;
  if (node->kind == NODE_CALL && name_is(term_of(node->children[0]), RECORDING_CALL)) {
    habits->is_unclear |= habits->recording != NULL;
    habits->recording = node;
  }
  bool is_store = node->kind == NODE_ASSIGN && name_in_list(term_of(node->children[1]), OWN_WAYS);
  bool is_update = node->kind == NODE_ATTRIBUTE && name_is(node->name, "update") &&
                   name_in_list(term_of(node->children[0]), OWN_WAYS);
  habits->is_unclear |= is_store || is_update;
  return true;
}

static Habits habits_of(Evaluator *ev, const Class *class) {
  Habits habits = {0};
  array_each (ancestor, &class->ancestors) {
    if ((*ancestor)->kind != VALUE_CLASS) {
      habits.is_unclear |= (*ancestor)->kind != VALUE_LIBRARY || !(*ancestor)->symbol->entry.names;
      continue;
    }
    const Scope *scope = (*ancestor)->class->scope;
    if (scope->module->is_installed) continue;
    array_each (piece, &scope->body->pieces) {
      habits.is_unclear |= name_is(piece->name, "on_save_checkpoint");
      node_walk(lower_piece(ev, scope->module, piece), find_habit, &habits);
    }
  }
  return habits;
}

// save_hyperparameters(ignore=["backbone"]), save_hyperparameters("rate")
static bool is_left_out(const Node *recording, Name parameter) {
  bool lists_others = false;
  for (uint32_t i = 1; i < recording->count; i++) {
    const Node *argument = recording->children[i];
    if (argument->kind == NODE_KEYWORD && name_is(argument->name, "ignore"))
      return mentions(argument->children[0], parameter);
    if (argument->kind == NODE_KEYWORD) continue;
    if (argument->kind != NODE_STRING || name_equals(argument->name, parameter)) return false;
    lists_others = true;
  }
  return lists_others;
}

static void check_class_at(Inspection *in, const Call *call, const Class *class) {
  Evaluator *ev = &in->ev;
  const Value *constructor = class_member(ev, class, name_of("__init__"), NULL);
  const FunctionSyntax *syntax =
      constructor->kind == VALUE_FUNCTION ? function_syntax(ev, constructor->function) : NULL;
  Habits habits = habits_of(ev, class);
  if (!syntax || habits.is_unclear) return;
  Arena *arena = &in->result->arena;
  Buffer missing = {0};
  const char *first = NULL;
  for (uint32_t i = 1; i < syntax->parameters.count; i++) {
    const Parameter *parameter = &syntax->parameters.items[i];
    if (parameter->default_value || parameter->kind > PARAMETER_KEYWORD_ONLY ||
        referenced_argument(call, (ArgumentRef){-1, parameter->name}) ||
        (habits.recording && !is_left_out(habits.recording, parameter->name)))
      continue;
    buffer_printf(&missing, "%s`%.*s`", first ? ", " : "", NAME_ARG(parameter->name));
    if (!first) first = name_text(arena, parameter->name);
  }
  if (!first) return;
  const char *statement = arena_printf(
      arena, "`%.*s` needs %s, which it does not save and `load_from_checkpoint` is not given",
      NAME_ARG(class->name), buffer_finish(&missing, arena));
  Fault fault = stated_fault(ev->library->index, CHECK_MISSING_ARGUMENT, place_of(ev, call->site),
                             first, statement);
  if (!fault.finding.pattern) return;
  fault.root = in->result->root;
  Site definition = {constructor->function->scope->module, constructor->function->node};
  fault.finding.origin = place_of(ev, definition);
  add_trace_step(in, &fault, definition, "the constructor that is called");
  add_trace_step(in, &fault, call->site, "built again here");
  grade(in, &fault, path_doubt(ev) ? LEVEL_WARNING : LEVEL_ERROR, NULL);
  report_fault(in, &fault);
}

// CLASS.load_from_checkpoint(PATH, KEYWORD=ARGUMENT)
static void observe(Inspection *in, const Event *event) {
  if (check_of_use(in, event) != CHECK_REBUILD) return;
  Evaluator *ev = &in->ev;
  const Call *call = event->call;
  const Node *callee = call->site.node->kind == NODE_CALL ? call->site.node->children[0] : NULL;
  if (!callee || callee->kind != NODE_ATTRIBUTE || call->has_more_keywords ||
      find_argument(call, 2, "hparams_file") || is_recovered(ev, call->site, "TypeError"))
    return;
  Probe probe = {0};
  Trial trial = probe_begin(ev, &probe);
  const Value *classes = evaluate_operand(ev, callee->children[0]);
  trial_end(ev, &trial);
  // `cls` may well be a subclass that saves what this class does not.
  if (classes == ev->frame->scope->self) return;
  for (uint32_t i = 0; i < alternative_count(classes); i++) {
    const Value *one = alternative_at(classes, i).value;
    if (one->kind == VALUE_CLASS) check_class_at(in, call, one->class);
  }
}

const Pass hyperparameters_pass = {.observe = observe};
