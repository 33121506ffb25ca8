// How far options that nobody passes are followed.
//
// Options multiply with each call, and what lies behind one is a note at most. Every class and
// function is a root, so each tries its own options, and takes other code with its defaults:
//
//   - the root's own code runs both arms, and makes the calls in them
//   - another function runs both arms, as it may return a faulty value, but calls nothing there
//   - another class's method runs only the arm that the defaults pick
//   - a method that the root's class inherits calls nothing under a doubt
//
// An arm that is within reach (see values/doubt.h) is no such option, and always runs.
//
// A call that is handed a marked value is always made, and runs both arms, since the callee's own
// root has no such value.

#include "flow/evaluator.h"

enum { MAX_NESTED_DOUBTS = 3, MAX_CARRIED_DEPTH = 1 };

// Nearly every tensor is marked, and what is done with one does not depend on who sent it.
static bool carries_mark(Evaluator *ev, const Value *value, int depth) {
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    const Value *one = alternative_at(value, i).value;
    if (one->kind != VALUE_TENSOR && one->marks && (one->marks->pattern->breaks & OPERATION_PICKLE))
      return true;
    if (one->kind != VALUE_OBJECT || one->object->is_model || !depth) continue;
    ev->heap.work += one->object->items->slots.count;
    array_each (slot, &one->object->items->slots) {
      if (carries_mark(ev, (*slot)->value, depth - 1)) return true;
    }
  }
  return false;
}

static bool is_handed_mark(Evaluator *ev, const Call *call) {
  array_each (argument, &call->arguments) {
    if (carries_mark(ev, argument->value, MAX_CARRIED_DEPTH)) return true;
  }
  return false;
}

static bool is_handed_model(const Evaluator *ev, const Call *call) {
  array_each (argument, &call->arguments) {
    const Value *value = likeliest(argument->value);
    const Value *self = ev->frame->scope->self;
    if (value->kind == VALUE_OBJECT && value->object->is_model &&
        !(self && same_value(value, self)))
      return true;
  }
  return false;
}

static bool lies_in_root(const Evaluator *ev, const Function *function) {
  const Node *root = ev->root_definition;
  Span span = function->node ? function->node->span : function->piece->span;
  return root && function->scope->module == ev->root_module && root->span.start <= span.start &&
         span.end <= root->span.end;
}

Ownership ownership_of(Evaluator *ev, const Function *function, const Call *call) {
  if (lies_in_root(ev, function)) return OWN_CODE;
  if (is_handed_mark(ev, call)) return OTHER_FUNCTION;
  return function->scope->class || ev->frame->ownership == OTHER_METHOD ? OTHER_METHOD
                                                                        : OTHER_FUNCTION;
}

// if norm is None: raise ValueError(...)
static bool refuses(const Node *block) {
  return block && block->kind == NODE_BLOCK && block->count &&
         block->children[block->count - 1]->kind == NODE_RAISE;
}

Answer settled_answer(const Evaluator *ev, Truth truth, const Node *then, const Node *otherwise) {
  if (truth.known != MAYBE || ev->frame->ownership != OTHER_METHOD || ev->mode.probe)
    return truth.known;
  if (truth.reach[truth.usual == NO]) return MAYBE;
  return refuses(truth.usual == YES ? then : otherwise) ? MAYBE : truth.usual;
}

// A method that is left out might have cured it.
static bool holds_fault(Evaluator *ev, const Value *self) {
  if (!self || self->kind != VALUE_OBJECT) return false;
  ev->heap.work += self->object->attributes->slots.count;
  array_each (slot, &self->object->attributes->slots) {
    const Mark *mark = likeliest((*slot)->value)->marks;
    if (mark && (mark->pattern->breaks & (OPERATION_DEEPCOPY | OPERATION_PICKLE))) return true;
  }
  return false;
}

bool matters(Evaluator *ev, const Value *value) {
  const Value *one = likeliest(value);
  const Object *object = object_of(one);
  return (object && (object->is_model || object->is_watched || holds_fault(ev, one))) ||
         carries_mark(ev, value, MAX_CARRIED_DEPTH);
}

// A method of a base class, while a class is being tried. The base is a root of its own.
static bool is_inherited(const Evaluator *ev, const Frame *frame) {
  const Value *self = frame->scope->self;
  return frame->ownership == OTHER_METHOD && self && self->kind == VALUE_OBJECT &&
         self->object->class != frame->scope->class && ev->root_definition &&
         ev->root_definition->kind == NODE_CLASS;
}

static bool has_many_doubts(const Evaluator *ev) {
  uint32_t doubts = ev->mode.is_optional;
  for (const Frame *frame = ev->frame; frame && !frame->is_import; frame = frame->caller)
    doubts += !is_within_reach(frame->doubt);
  return doubts >= MAX_NESTED_DOUBTS;
}

bool is_far_fetched(Evaluator *ev, const Function *function, const Value *self, const Call *call) {
  const Frame *caller = ev->frame;
  if (ev->mode.probe) return false;
  if (caller->ownership != OWN_CODE && caller->needs_option) return !is_handed_mark(ev, call);
  bool is_left_to_base =
      !is_within_reach(caller->doubt) && is_inherited(ev, caller) && !lies_in_root(ev, function);
  if (!is_left_to_base && (!has_many_doubts(ev) || is_handed_model(ev, call))) return false;
  return !is_handed_mark(ev, call) && !holds_fault(ev, self);
}
