// A function that is no part of a model, and yet is meant for any device. It shows that by asking
// where an argument is:
//
//   def mask_of(lengths):
//       ones = torch.ones(len(lengths), device=lengths.device)
//       return torch.arange(9) < (lengths * ones)[:, None]
//
// It runs once more, with such arguments on another device than the CPU.

#include "check/passes/move.h"
#include "flow/torch/tensor.h"

extern const Pass move_function_pass;

typedef struct {
  const Function *running; // or NULL
} Moved;

typedef struct {
  Evaluator *ev;
  const Function *function;
  Names asked; // the variables whose `device` is read
  bool makes_tensor;
} Survey;

static bool names_device(const Node *call) {
  for (uint32_t i = 1; i < call->count; i++)
    if (call->children[i]->kind == NODE_KEYWORD && name_is(call->children[i]->name, "device"))
      return true;
  return false;
}

// torch.zeros(3), without a device
static bool makes_on_cpu(const Survey *survey, const Node *call) {
  const Node *callee = call->children[0];
  if (callee->kind != NODE_ATTRIBUTE || callee->children[0]->kind != NODE_NAME) return false;
  const Symbol *torch = survey->ev->library->tensor_type->parent;
  return has_trait(listed_member(torch, callee->name), TRAIT_CREATES) && !names_device(call);
}

static bool survey_node(void *context, const Node *node) {
  Survey *survey = context;
  if (node->kind == NODE_CALL) survey->makes_tensor |= makes_on_cpu(survey, node);
  if (node->kind == NODE_ATTRIBUTE && name_is(node->name, "device") &&
      node->children[0]->kind == NODE_NAME)
    array_push(survey->ev->arena, &survey->asked, node->children[0]->name);
  return true;
}

// Settings have a `device` too, and other fields than a tensor has.
static bool is_moved_argument(const Survey *survey, const Parameter *parameter) {
  bool is_asked = false;
  array_each (name, &survey->asked) is_asked |= name_equals(*name, parameter->name);
  return is_asked && parameter->kind <= PARAMETER_KEYWORD_ONLY &&
         is_used_as_tensor(survey->ev, survey->function, parameter);
}

static void run_elsewhere(Inspection *in, const Value *callee) {
  static const Doubt made_up = {.text = "for arguments that are made up"};
  Evaluator *ev = &in->ev;
  const Value *self = callee->kind == VALUE_METHOD ? callee->receiver : NULL;
  const Value *callable = self ? callee->callable : callee;
  if (callable->kind != VALUE_FUNCTION || in->result->root.module->is_test) return;
  if (self && (self->kind != VALUE_OBJECT || self->object->is_model)) return;
  const FunctionSyntax *syntax = function_syntax(ev, callable->function);
  if (!syntax || syntax->parameters.count <= (self != NULL)) return;
  Survey survey = {ev, callable->function};
  node_walk(syntax->body, survey_node, &survey);
  Call call = {.site = here(ev, NULL), .has_more_keywords = true};
  for (uint32_t i = self != NULL; survey.makes_tensor && i < syntax->parameters.count; i++) {
    const Parameter *parameter = &syntax->parameters.items[i];
    if (is_moved_argument(&survey, parameter))
      array_push(ev->arena, &call.arguments, (Argument){parameter->name, input_tensor(ev, false)});
  }
  if (!call.arguments.count) return;

  Moved *moved = pass_state(in, &move_function_pass);
  const Doubt *outer = in->doubt;
  Trial trial = trial_begin(ev);
  ev->mode.is_built = ev->mode.is_moved = true;
  ev->mode.running_since = ev->heap.clock;
  ev->mode.guarded++;
  in->doubt = &made_up;
  moved->running = callable->function;
  call_function(ev, callable->function, self, &call, NULL);
  moved->running = NULL;
  in->doubt = outer;
  trial_end(ev, &trial);
}

// Only a tensor that the function makes itself is surely its own fault.
static bool is_made_in(const Function *function, Site origin) {
  Span whole = function->node->span;
  return origin.module == function->scope->module && origin.node->span.start >= whole.start &&
         origin.node->span.end <= whole.end;
}

static void observe(Inspection *in, const Event *event) {
  Evaluator *ev = &in->ev;
  if (event->kind != EVENT_MIX || ev->mode.probe || ev->mode.running) return;
  const Function *function = ((Moved *)pass_state(in, &move_function_pass))->running;
  const Mark *mark = left_behind_mark(event->value);
  if (!function || event->placement != PLACEMENT_DEFAULT || !is_made_in(function, mark->origin) ||
      check_of(ev->library->index, mark->pattern) != CHECK_NONE)
    return;
  Hit hit = {*mark, path_below_holder(ev, (Path){.value = UNKNOWN}), OPERATION_MOVE};
  Fault fault = fault_from(in, &hit, NULL);
  add_trace_step(in, &fault, event->site, "it meets a tensor that has moved");
  fault.statement = arena_printf(
      &in->result->arena,
      "`%.*s` computes with a tensor made on the CPU, so it fails for arguments on another device",
      NAME_ARG(function->name));
  const Doubt *made_up = in->doubt;
  in->doubt = NULL;
  grade(in, &fault, LEVEL_WARNING, doubt_about_path(ev));
  in->doubt = made_up;
  report_fault(in, &fault);
}

const Pass move_function_pass = {sizeof(Moved), .observe = observe, .after_call = run_elsewhere};
