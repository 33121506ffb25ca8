// Trying code out: calling it with made-up arguments, and undoing what it did.

#include "check/inspection.h"
#include "flow/torch/tensor.h"

// Without an annotation, an argument is a tensor if it has one of these names, or is used as one.
#define TENSOR_NAMES "x y z input inputs hidden_states image images img query logits pred target"
#define TENSOR_ATTRIBUTES                                                                          \
  "shape size dim device dtype view reshape permute transpose unsqueeze squeeze contiguous float " \
  "mean sum flatten expand"

// Inputs that are whole numbers, and so have no gradient.
static const char *const integer_words[] = {"ids",   "idx",    "ind",   "pos", "len",
                                            "label", "target", "token", "step"};

Trial trial_begin(Evaluator *ev) { return (Trial){fork_begin(&ev->heap), ev->mode}; }

void trial_end(Evaluator *ev, const Trial *trial) {
  fork_undo(&ev->heap, &trial->fork);
  ev->mode = trial->mode;
}

Trial probe_begin(Evaluator *ev, Probe *probe) {
  Trial trial = trial_begin(ev);
  ev->mode.probe = probe;
  return trial;
}

typedef struct {
  Name name;
  bool found;
} Search;

static bool find_tensor_use(void *context, const Node *node) {
  Search *search = context;
  const Node *base = node->kind == NODE_ATTRIBUTE ? node->children[0] : NULL;
  search->found |= base && base->kind == NODE_NAME && name_equals(base->name, search->name) &&
                   name_in_list(node->name, TENSOR_ATTRIBUTES);
  return !search->found;
}

static bool is_tensor_parameter(Evaluator *ev, const Function *function,
                                const Parameter *parameter) {
  if (parameter->default_value || parameter->kind > PARAMETER_KEYWORD_ONLY) return false;
  Name annotation = annotation_of(ev, function, parameter);
  if (annotation.length) return name_ends_with(annotated_type(annotation), "Tensor");
  Search search = {parameter->name, name_in_list(parameter->name, TENSOR_NAMES)};
  if (!search.found) node_walk(function->node->function->body, find_tensor_use, &search);
  return search.found;
}

static bool may_need_grad(Name name) {
  for (size_t i = 0; i < COUNT_OF(integer_words); i++)
    if (name_contains(name, integer_words[i])) return false;
  return true;
}

static void add_sample_tensors(Evaluator *ev, Call *call, Function *function) {
  const FunctionSyntax *syntax = function_syntax(ev, function);
  for (uint32_t i = 1; syntax && i < syntax->parameters.count; i++) {
    const Parameter *parameter = &syntax->parameters.items[i];
    if (!is_tensor_parameter(ev, function, parameter)) continue;
    const Value *tensor = input_tensor(ev, may_need_grad(parameter->name));
    // Hooks see only positional arguments.
    Name keyword = call->arguments.count == i - 1 && parameter->kind != PARAMETER_KEYWORD_ONLY
                       ? (Name){0}
                       : parameter->name;
    array_push(ev->arena, &call->arguments, (Argument){keyword, tensor, NULL});
  }
}

static Function *as_written(Function *function) {
  return function->wrapped ? function->wrapped : function;
}

const Value *call_on_samples(Evaluator *ev, const Value *callee, Site site, Scope **locals) {
  Call call = {.site = site, .has_more_keywords = true};
  if (callee->kind == VALUE_FUNCTION)
    return call_function(ev, callee->function, NULL, &call, locals);
  bool is_model = callee->kind == VALUE_OBJECT && callee->object->is_model;
  const Value *method = is_model ? own_method(ev, callee, "forward") : callee;
  bool is_own = method && method->kind == VALUE_METHOD && method->callable->kind == VALUE_FUNCTION;
  const Object *receiver = is_own ? object_of(method->receiver) : NULL;
  if (!is_own)
    add_argument(ev, &call, input_tensor(ev, false), NULL);
  else if (receiver && receiver->is_model)
    add_sample_tensors(ev, &call, as_written(method->callable->function));
  if (is_model || !is_own) return call_value(ev, callee, &call);
  return call_function(ev, method->callable->function, method->receiver, &call, locals);
}
