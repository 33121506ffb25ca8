// Calls: evaluating the arguments, finding out what the callee is, and running a function's body
// with its parameters bound.

#include "flow/evaluator.h"
#include "flow/marks/lineage.h"
#include "flow/torch/model.h"
#include "flow/torch/tensor.h"

// A wrapper may rightly appear twice on the stack. More is taken for recursion, and is unknown.
// A descent through the layers of a model ends by itself, and may go deeper.
enum { MAX_ACTIVATIONS = 2, MAX_DESCENT = 8 };

void add_argument(Evaluator *ev, Call *call, const Value *value, const Node *node) {
  array_push(ev->arena, &call->arguments, (Argument){.value = value, .node = node});
}

const Argument *referenced_argument(const Call *call, ArgumentRef reference) {
  int position = 0;
  array_each (argument, &call->arguments) {
    bool is_meant = argument->keyword.length ? name_equals(argument->keyword, reference.keyword)
                                             : position++ == reference.position;
    if (is_meant) return argument;
  }
  return NULL;
}

const Argument *find_argument(const Call *call, int position, const char *keyword) {
  return referenced_argument(call, (ArgumentRef){position, keyword ? name_of(keyword) : (Name){0}});
}

const Value *argument_or(const Call *call, int position, const char *keyword,
                         const Value *fallback) {
  const Argument *argument = find_argument(call, position, keyword);
  return argument ? when_absent(argument->value, fallback) : fallback;
}

// *ARGUMENTS
static void add_unpacked(Evaluator *ev, Call *call, const Node *node) {
  Elements elements = elements_of(ev, evaluate(ev, node->children[0]));
  call->has_more_positional |= !elements.is_exact;
  array_each (item, &elements.items) {
    const Value *value =
        item->doubt ? only_under(ev->arena, item->value, item->doubt) : item->value;
    add_argument(ev, call, value, node);
  }
}

// **KEYWORDS
static void add_unpacked_keywords(Evaluator *ev, Call *call, const Node *node) {
  const Value *dict = as_dict(ev, likeliest(evaluate(ev, node->children[0])));
  bool is_known = dict->kind == VALUE_OBJECT && dict->object->kind == OBJECT_DICT;
  call->has_more_keywords |= !is_known || dict->object->items->is_inexact;
  if (!is_known) return;
  ev->heap.work += dict->object->items->slots.count;
  array_each (slot, &dict->object->items->slots) {
    if (!(*slot)->name.length || (*slot)->value->kind == VALUE_ABSENT) continue;
    array_push(ev->arena, &call->arguments, (Argument){(*slot)->name, (*slot)->value, node});
  }
}

// CALLEE(ARGUMENT, KEYWORD=ARGUMENT, *ARGUMENTS, **KEYWORDS)
const Value *evaluate_call(Evaluator *ev, const Node *node) {
  const Node *named = node->children[0];
  const Value *owner = named->kind == NODE_ATTRIBUTE ? evaluate_owner(ev, named) : NULL;
  const Value *callee = as_called(ev, owner ? get_method(ev, owner, named->name, named)
                                            : evaluate_operand(ev, named));
  Call call = {.site = here(ev, node)};
  for (uint32_t i = 1; i < node->count; i++) {
    const Node *argument = node->children[i];
    if (argument->kind == NODE_STARRED) {
      add_unpacked(ev, &call, argument);
    } else if (argument->kind == NODE_DOUBLE_STARRED) {
      add_unpacked_keywords(ev, &call, argument);
    } else if (argument->kind == NODE_KEYWORD) {
      const Value *value = evaluate(ev, argument->children[0]);
      array_push(ev->arena, &call.arguments,
                 (Argument){argument->name, value, argument->children[0]});
    } else {
      add_argument(ev, &call, evaluate(ev, argument), argument);
    }
  }
  if (is_watched(callee)) tell(ev, (Event){EVENT_READ, call.site, callee});
  const Value *result = traced_call(ev, owner, callee, &call, call_value(ev, callee, &call));
  array_each (argument, &call.arguments) {
    if (is_watched(argument->value))
      tell(ev, (Event){EVENT_PASS, call.site, argument->value, .key = callee});
  }
  return apply_patterns(ev, &(Trigger){.node = node, .call = &call}, result);
}

const Value *call_with(Evaluator *ev, const Value *callee, Site site, const Value *first,
                       const Value *second, const Value *third) {
  Call call = {.site = site};
  if (first) add_argument(ev, &call, first, NULL);
  if (second) add_argument(ev, &call, second, NULL);
  if (third) add_argument(ev, &call, third, NULL);
  return call_value(ev, callee, &call);
}

static const Value *call_each(Evaluator *ev, const Value *choice, const Call *call) {
  Branch branch = branch_begin(ev);
  for (uint32_t i = 0; i < choice->count; i++) {
    Alternative one = choice->alternatives[i];
    if (one.value->kind == VALUE_ABSENT || is_constant(one.value)) continue;
    enter_alternative(ev, &branch, choice, i);
    branch_leave(ev, &branch, FLOW_NEXT, call_value(ev, one.value, call));
  }
  const Value *result = branch_end(ev, &branch);
  return result ? result : UNKNOWN;
}

static const Value *call_method(Evaluator *ev, const Value *method, const Call *call) {
  if (method->callable->kind == VALUE_FUNCTION)
    return call_function(ev, method->callable->function, method->receiver, call, NULL);
  Call extended = *call;
  extended.arguments.items = NULL;
  extended.arguments.count = extended.arguments.capacity = 0;
  add_argument(ev, &extended, method->receiver, NULL);
  array_each (argument, &call->arguments) array_push(ev->arena, &extended.arguments, *argument);
  return call_value(ev, method->callable, &extended);
}

static const Value *call_library_name(Evaluator *ev, const Value *callee, const Call *call) {
  Call resolved = *call;
  resolved.symbol = callee->symbol;
  resolved.receiver = callee->receiver;
  // dict.update(self, ...), nn.Module.__init__(self)
  bool is_unbound = !resolved.receiver && has_trait(resolved.symbol, TRAIT_METHOD);
  if (is_unbound && call->arguments.count && !call->arguments.items[0].keyword.length) {
    resolved.receiver = call->arguments.items[0].value;
    resolved.arguments.items++;
    resolved.arguments.capacity = --resolved.arguments.count;
  }
  return call_library(ev, &resolved);
}

void let_escape(Evaluator *ev, const Call *call) {
  array_each (argument, &call->arguments) {
    Object *object = object_of(likeliest(argument->value));
    if (object) SET_FACT(&ev->heap, object, has_escaped, true);
    if (object && object->is_model) SET_FACT(&ev->heap, object, handed_over_at, ++ev->heap.clock);
  }
}

static const Value *call_object(Evaluator *ev, const Value *callee, const Call *call) {
  Object *object = callee->object;
  if (callee->kind == VALUE_UNKNOWN) let_escape(ev, call);
  if (!object) return part_of_unknown(ev, callee);
  const Value *own = own_method(ev, callee, "__call__");
  if (own) return call_value(ev, bound_method(ev, as_called(ev, own->callable), callee), call);
  if ((object->is_model || object->is_opaque) && ev->mode.grad_enabled)
    SET_FACT(&ev->heap, object, is_trained, true);
  SET_FACT(&ev->heap, object, called_at, ev->heap.clock);
  if (object->is_model || object->whole) return call_model(ev, callee, call);
  if (object->is_opaque) run_unseen_hooks(ev, callee, call);
  if (ev->mode.is_moved && is_stored_setting(callee)) return output_of_unknown_part(ev, call);
  const Symbol *method = object->type ? listed_member(object->type, name_of("__call__")) : NULL;
  return method ? call_value(ev, library_method(ev, method, callee), call) : UNKNOWN;
}

static const Value *dispatch(Evaluator *ev, const Value *callee, const Call *call) {
  switch (callee->kind) {
  case VALUE_FUNCTION: return call_function(ev, callee->function, NULL, call, NULL);
  case VALUE_METHOD: return call_method(ev, callee, call);
  case VALUE_CLASS:
    return (callee->class->traits & TRAIT_MODEL ? build_model : instantiate)(ev, callee, call);
  case VALUE_LIBRARY: return call_library_name(ev, callee, call);
  case VALUE_CHOICE: return call_each(ev, callee, call);
  case VALUE_UNKNOWN:
  case VALUE_OBJECT: return call_object(ev, callee, call);
  default: return UNKNOWN;
  }
}

const Value *call_value(Evaluator *ev, const Value *callee, const Call *call) {
  if (!take_step(ev)) return UNKNOWN;
  ev->nesting++;
  const Value *result = dispatch(ev, callee, call);
  ev->nesting--;
  return result && result->kind != VALUE_ABSENT ? result : UNKNOWN;
}

// A value that a function merely hands back was not chosen by the call that passed it in.
const Value *returned_value(Evaluator *ev, const Value *value, const Node *operand) {
  const Frame *frame = ev->frame;
  if (!frame->function) return value;
  const Step *last = value->steps;
  if (last && last->kind == STEP_PASSED && last->time > frame->scope->names->birth) {
    Value *unchanged = value_copy(ev->arena, value);
    unchanged->steps = last->previous;
    return unchanged;
  }
  return stepped(ev, value,
                 (Step){STEP_RETURNED, .site = here(ev, operand), .name = frame->function->name});
}

// The model that a call is about, or NULL.
static const Object *subject_of(const Value *self, const Call *call) {
  const Object *subject = self && self->kind == VALUE_OBJECT ? self->object : NULL;
  for (uint32_t i = 0; i < call->arguments.count; i++) {
    const Value *value = call->arguments.items[i].value;
    if (value->kind == VALUE_OBJECT && value->object->is_model) return value->object;
  }
  return subject && subject->is_model ? subject : NULL;
}

// Builders and mergers call themselves for each level of a configuration.
static bool is_handed_settings(const Evaluator *ev, const Call *call) {
  for (uint32_t i = 0; ev->config.has_settings && i < call->arguments.count; i++) {
    const Value *value = call->arguments.items[i].value;
    if (value->steps && is_constant(value)) return true;
    if (value->kind == VALUE_OBJECT && !value->object->is_model &&
        value->object->items->slots.count && !value->object->items->is_inexact)
      return true;
  }
  return false;
}

static bool may_enter(Evaluator *ev, const Function *function, const Object *subject,
                      const Call *call) {
  if (ev->call_depth >= MAX_CALL_DEPTH) {
    ev->cut_short = "call depth";
    return false;
  }
  uint32_t activations = 0;
  bool descends = subject;
  for (const Frame *frame = ev->frame; frame; frame = frame->caller) {
    if (!frame->function || frame->function->node != function->node) continue;
    activations++;
    descends = descends && frame->subject != subject &&
               subject->attributes->birth < frame->scope->names->birth;
  }
  return activations < MAX_ACTIVATIONS ||
         (activations < MAX_DESCENT && (descends || is_handed_settings(ev, call)));
}

static const Value *run_body(Evaluator *ev, const Node *body) {
  Frame *frame = ev->frame;
  if (body && body->kind != NODE_BLOCK) return returned_value(ev, evaluate(ev, body), body);
  Flow flow = execute(ev, body);
  bool goes_on = flow != FLOW_RAISE && flow != FLOW_GONE;
  return join_exits(ev, &frame->returns, goes_on, flow == FLOW_RETURN ? frame->result : NONE,
                    frame->doubt);
}

// A generator's body runs at once, and what it yields becomes the items of its result.
static const Value *run_generator(Evaluator *ev, const Function *function, const Node *body) {
  const Value *generator = new_container(ev, OBJECT_ITERATOR, function->node);
  ev->frame->yields = generator->object;
  generator->object->is_generator = true;
  run_body(ev, body);
  return function->has_own_decorators ? UNKNOWN : generator;
}

const Value *call_function(Evaluator *ev, Function *function, const Value *self, const Call *call,
                           Scope **locals) {
  if (is_far_fetched(ev, function, self, call)) {
    note_blind_write(ev);
    return UNKNOWN;
  }
  if (function->scope->module->is_installed && !is_in_package(ev) && function_syntax(ev, function))
    return visit_function(ev, function, self, call, locals);
  return run_unless_chore(ev, function, self, call, locals);
}

const Value *run_function(Evaluator *ev, Function *function, const Value *self, const Call *call,
                          Scope **locals) {
  const FunctionSyntax *syntax = function_syntax(ev, function);
  const Object *subject = subject_of(self, call);
  if (!syntax || !may_enter(ev, function, subject, call)) return UNKNOWN;
  if (function->scope->module->is_installed && !visit_goes_into(ev, function, subject))
    return pretrained_errand(ev, function, self, call);
  id_map_put(ev->arena, &ev->entered, id_of(function->node), function->node);
  Scope *scope = scope_new(ev, SCOPE_FUNCTION, function->scope);
  bind_parameters(ev, function, scope, self, call);
  if (locals) *locals = scope;

  Frame frame = {.scope = scope, .function = function, .caller = ev->frame, .subject = subject};
  frame.called_at = call->site;
  frame.ownership = ownership_of(ev, function, call);
  frame.returns = fork_begin_exits(&ev->heap);
  bool grad_enabled = ev->mode.grad_enabled;
  ev->mode.grad_enabled &= !function->without_grad;
  ev->frame = &frame;
  ev->call_depth++;
  ev->calls += !ev->mode.importing;
  const Value *result =
      syntax->is_generator ? run_generator(ev, function, syntax->body) : run_body(ev, syntax->body);
  ev->call_depth--;
  ev->frame = frame.caller;
  if (function->without_grad) ev->mode.grad_enabled = grad_enabled;
  scope->names->is_finished = true;
  // What a syntax error hid may have been the cure.
  if (syntax->has_error) note_blind_write(ev);
  return result;
}
