// Made-up arguments for a model's methods. Which of them are tensors shows in their annotations and
// in what the method does with them.

#include "check/inspection.h"
#include "flow/torch/model.h"
#include "flow/torch/tensor.h"

// How many calls of the model's own methods an argument is followed through.
enum { MAX_HANDOVERS = 2 };

// Strings, containers and batches have none of these.
#define TENSOR_ATTRIBUTES                                                                          \
  "shape size dim ndim device dtype view reshape permute transpose unsqueeze squeeze contiguous "  \
  "float long mean sum std flatten expand repeat chunk masked_fill type_as detach clone pow"
#define INTEGER_METHODS "long int eq ne"

// What a method does with one of its parameters.
typedef struct {
  Evaluator *ev;
  const Value *self;
  const Function *function;
  Name name;
  int handovers;
  bool is_tensor;        // it is used as only a tensor can be
  bool is_other;         // it is used as no tensor can be
  bool is_integer;       // it is used as indices or labels, which have no gradient
  bool has_other_fields; // than those of a tensor that the table knows
} Usage;

static void study(Usage *usage, const Function *function, Name parameter);

static Function *as_written(Function *function) {
  return function->wrapped ? function->wrapped : function;
}

static bool is_it(const Usage *usage, const Node *node) {
  return node && node->kind == NODE_NAME && name_equals(node->name, usage->name);
}

// self.NAME, or NULL
static const Value *own_part(const Usage *usage, const Node *node) {
  if (!usage->self) return NULL;
  const Name self = usage->function->node->function->parameters.items[0].name;
  if (node->kind != NODE_ATTRIBUTE || node->children[0]->kind != NODE_NAME ||
      !name_equals(node->children[0]->name, self))
    return NULL;
  const Object *model = usage->self->object;
  const Value *part = table_get(model->attributes, node->name);
  if (part->kind == VALUE_ABSENT && model->class)
    part = class_member(usage->ev, model->class, node->name, NULL);
  return likeliest(part);
}

// torch.nn.functional.NAME, under whichever alias, or NULL
static const Symbol *library_function(const Usage *usage, const Node *node) {
  if (node->kind == NODE_ATTRIBUTE) {
    const Symbol *parent = library_function(usage, node->children[0]);
    return parent ? library_member(usage->ev->library, parent, node->name) : NULL;
  }
  if (node->kind != NODE_NAME) return NULL;
  Scope *globals = module_scope(usage->ev, usage->function->scope->module);
  const Value *value = scope_get(usage->ev, globals, node->name);
  return value->kind == VALUE_LIBRARY ? value->symbol : NULL;
}

// self.helper(PARAMETER)
static void follow_handover(Usage *usage, Function *helper, uint32_t position) {
  const FunctionSyntax *syntax = function_syntax(usage->ev, helper);
  if (!syntax || helper->binding != BINDS_INSTANCE || position >= syntax->parameters.count ||
      usage->handovers == MAX_HANDOVERS)
    return;
  Usage inner = {usage->ev, usage->self, .handovers = usage->handovers + 1};
  study(&inner, helper, syntax->parameters.items[position].name);
  usage->is_tensor |= inner.is_tensor && !inner.is_other;
  usage->is_integer |= inner.is_integer;
}

// CALLEE(..., PARAMETER, ...)
static void study_argument(Usage *usage, const Node *callee, uint32_t position) {
  const Value *part = own_part(usage, callee);
  if (part && part->kind == VALUE_FUNCTION)
    follow_handover(usage, as_written(part->function), position);
  const Object *layer = part && part->kind == VALUE_OBJECT ? part->object : NULL;
  const Symbol *symbol = layer ? layer->type : library_function(usage, callee);
  if (!symbol || !name_starts_with(symbol->name, "torch.")) return;
  Name name = name_last_part(symbol->name);
  bool is_label = position == 2 && name_in_list(name, "cross_entropy nll_loss CrossEntropyLoss");
  bool is_operand = position == 1 && (layer || name_ends_with(name, "_like") ||
                                      name_is(symbol->parent->name, "torch.nn.functional"));
  usage->is_tensor |= is_label || is_operand ||
                      (position == 1 && has_trait(symbol, TRAIT_MIXES) &&
                       name_in_list(name, "matmul mm bmm where"));
  usage->is_integer |= is_label || name_in_list(name, "Embedding embedding one_hot");
}

// PARAMETER[:, 0], PARAMETER["key"], TENSOR[PARAMETER]
static void study_subscript(Usage *usage, const Node *node) {
  const Node *index = node->children[1];
  usage->is_integer |= is_it(usage, index);
  for (uint32_t i = 0; index->kind == NODE_TUPLE && i < index->count; i++)
    usage->is_integer |= is_it(usage, index->children[i]);
  if (!is_it(usage, node->children[0])) return;
  usage->is_tensor |= index->kind == NODE_TUPLE;
  usage->is_other |= index->kind == NODE_STRING;
}

static bool study_node(void *context, const Node *node) {
  Usage *usage = context;
  if (node->kind == NODE_SUBSCRIPT) study_subscript(usage, node);
  if (node->kind == NODE_ATTRIBUTE && is_it(usage, node->children[0])) {
    usage->is_tensor |= name_in_list(node->name, TENSOR_ATTRIBUTES);
    usage->has_other_fields |= !listed_member(usage->ev->library->tensor_type, node->name) &&
                               !name_in_list(node->name, TENSOR_ATTRIBUTES " is_cuda tolist");
    usage->is_integer |= name_in_list(node->name, INTEGER_METHODS);
    usage->is_other |= name_in_list(node->name, "keys items get pop append");
  }
  if (node->kind == NODE_BINARY && node->op == OP_MATMUL)
    usage->is_tensor |= is_it(usage, node->children[0]) || is_it(usage, node->children[1]);
  for (uint32_t i = 1; node->kind == NODE_CALL && i < node->count; i++) {
    if (!is_it(usage, node->children[i])) continue;
    const Symbol *maker = library_function(usage, node->children[0]);
    const Node *callee = node->children[0];
    // torch.zeros(PARAMETER), range(PARAMETER)
    usage->is_other |= has_trait(maker, TRAIT_CREATES) ||
                       (callee->kind == NODE_NAME && name_is(callee->name, "range"));
    study_argument(usage, callee, i);
  }
  return true;
}

static void study(Usage *usage, const Function *function, Name parameter) {
  usage->function = function;
  usage->name = parameter;
  node_walk(function->node->function->body, study_node, usage);
}

// NULL if the parameter may as well be something else.
static const Value *sample_for(Evaluator *ev, const Value *method, uint32_t index) {
  Function *function = as_written(method->callable->function);
  const Parameter *parameter = &function->node->function->parameters.items[index];
  if (parameter->default_value || parameter->kind > PARAMETER_KEYWORD_ONLY) return NULL;
  Name annotation = annotation_of(ev, function, parameter);
  Name type = annotated_type(annotation);
  if (annotation.length && !name_ends_with(type, "Tensor")) return NULL;
  Usage usage = {ev, method->receiver};
  study(&usage, function, parameter->name);
  bool is_main_input = index == 1 && name_is(function->name, "forward") && !usage.is_other;
  if (!annotation.length && !usage.is_tensor && !is_main_input) return NULL;
  return input_tensor(ev, !usage.is_integer && !name_ends_with(type, "LongTensor"));
}

bool is_used_as_tensor(Evaluator *ev, const Function *function, const Parameter *parameter) {
  Name annotation = annotation_of(ev, function, parameter);
  if (annotation.length) return name_ends_with(annotated_type(annotation), "Tensor");
  Usage usage = {ev};
  study(&usage, function, parameter->name);
  return !usage.is_other && !usage.has_other_fields;
}

void add_sample_tensors(Evaluator *ev, Call *call, const Value *method) {
  const FunctionSyntax *syntax = function_syntax(ev, as_written(method->callable->function));
  for (uint32_t i = 1; syntax && i < syntax->parameters.count; i++) {
    const Parameter *parameter = &syntax->parameters.items[i];
    const Value *tensor = sample_for(ev, method, i);
    if (!tensor) continue;
    // Hooks see only positional arguments.
    Name keyword = call->arguments.count == i - 1 && parameter->kind != PARAMETER_KEYWORD_ONLY
                       ? (Name){0}
                       : parameter->name;
    array_push(ev->arena, &call->arguments, (Argument){keyword, tensor, NULL});
  }
}
