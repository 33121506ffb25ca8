// Views that are plainly not contiguous. The mark starts at a transpose or a slice of columns,
// lasts through the few operations that keep the order in memory, and is gone after any other.

#include "flow/marks/lineage.h"
#include "flow/torch/tensor.h"

#define KEEPING_ORDER                                                                              \
  "clone detach cpu cuda to float half bfloat16 double type data requires_grad_ Parameter Buffer"
// A copy of a view with gaps has none, where that of a transposed one is still transposed.
#define KEEPING_GAPS "detach data requires_grad_ Parameter Buffer"

static bool is_one(const Value *value) {
  return value->kind == VALUE_INTEGER && value->integer == 1;
}

bool has_one_long_axis(const Call *call) {
  uint32_t long_axes = 0;
  array_each (argument, &call->arguments) {
    const Value *size = argument->value;
    if (argument->keyword.length) continue;
    if (size->kind != VALUE_OBJECT) {
      long_axes += !is_one(size);
      continue;
    }
    array_each (slot, &size->object->items->slots) long_axes += !is_one((*slot)->value);
  }
  return long_axes <= 1 || (has_trait(call->symbol, TRAIT_CREATES) && call->symbol->entry.detail);
}

static const Mark *strided_mark(const Evaluator *ev, const Value *value) {
  return value->marks ? mark_with_check(ev, value, CHECK_STRIDED) : NULL;
}

// Nothing that `forward` computes is saved, and a second transpose may undo the first.
static bool can_be_strided(const Evaluator *ev, const Value *subject) {
  return !ev->mode.forwarding && !strided_mark(ev, subject) && !tensor_facts(subject).is_slender &&
         (subject->kind == VALUE_TENSOR || subject->kind == VALUE_UNKNOWN);
}

bool makes_strided(Evaluator *ev, const Trigger *trigger, const Value *value) {
  const Call *call = trigger->call;
  if (!call || (value->kind != VALUE_TENSOR && value->kind != VALUE_UNKNOWN)) return false;
  return can_be_strided(ev, call->receiver ? call->receiver : argument_or(call, 0, "input", NONE));
}

static const Value *without_mark(Evaluator *ev, const Value *value, const Mark *dropped) {
  Value *bare = value_copy(ev->arena, value);
  bare->marks = NULL;
  const Value *result = bare;
  for (const Mark *mark = value->marks; mark; mark = mark->next)
    if (mark != dropped) result = with_mark(ev->arena, result, *mark);
  return result;
}

static const Value *keeping(Evaluator *ev, const Mark *mark, Name name, const Value *result) {
  bool has_gaps = mark->origin.node->kind == NODE_SUBSCRIPT;
  bool keeps = name_in_list(name, has_gaps ? KEEPING_GAPS : KEEPING_ORDER);
  const Mark *own = strided_mark(ev, result);
  if (own && !keeps) return without_mark(ev, result, own);
  return keeps && !own && result->kind != VALUE_CHOICE ? with_mark(ev->arena, result, *mark)
                                                       : result;
}

// Of something unknown, such as an entry of a checkpoint, the name of the method has to tell.
static const Value *as_tensor_member(Evaluator *ev, const Value *owner, const Call *call, Name name,
                                     const Value *result) {
  const Symbol *symbol = listed_member(ev->library->tensor_type, name);
  if (!symbol || !symbol->patterns.count ||
      check_of(ev->library->index, symbol->patterns.items[0]) != CHECK_STRIDED)
    return result;
  Call member = *call;
  member.receiver = owner;
  return apply_patterns(ev, &(Trigger){.node = call->site.node, .callee = symbol, .call = &member},
                        result);
}

const Value *strides_after_call(Evaluator *ev, const Value *subject, Name name, const Call *call,
                                const Value *result) {
  const Mark *mark = strided_mark(ev, subject);
  if (mark)
    return keeping(ev, mark, find_argument(call, -1, "memory_format") ? (Name){0} : name, result);
  bool is_method = call->site.node->children[0]->kind == NODE_ATTRIBUTE && result == UNKNOWN;
  return subject->kind == VALUE_UNKNOWN && is_method && !ev->mode.forwarding
             ? as_tensor_member(ev, subject, call, name, result)
             : result;
}

const Value *strides_after_attribute(Evaluator *ev, const Node *node, const Value *owner,
                                     const Value *result) {
  const Mark *mark = strided_mark(ev, owner);
  if (mark) return keeping(ev, mark, node->name, result);
  if (ev->mode.forwarding || node->name.length > strlen("mT")) return result;
  return as_tensor_member(ev, owner, &(Call){.site = here(ev, node)}, node->name, result);
}

static bool is_whole_axis(const Node *index) {
  return index->kind == NODE_SLICE && !index->children[0] && !index->children[1] &&
         !index->children[2];
}

// [:, :2], [::2]
static bool leaves_gaps(const Node *index) {
  if (index->kind == NODE_SLICE) {
    const Node *step = index->children[2];
    return step && step->kind == NODE_INTEGER && step->integer > 1;
  }
  return index->kind == NODE_TUPLE && index->count == 2 && is_whole_axis(index->children[0]) &&
         index->children[1]->kind == NODE_SLICE && !is_whole_axis(index->children[1]);
}

const Value *strides_after_operation(Evaluator *ev, const Node *node, const Value *left,
                                     const Value *right, const Value *result) {
  if (ev->mode.forwarding || result->kind != VALUE_TENSOR) return result;
  if (node->kind == NODE_SUBSCRIPT) {
    const PatternList *patterns = &ev->library->index->by_check[CHECK_STRIDED];
    if (!patterns->count || !leaves_gaps(node->children[1]) || !can_be_strided(ev, left))
      return result;
    return with_mark(ev->arena, result,
                     (Mark){patterns->items[0], here(ev, node), name_of("slice")});
  }
  // w.T * 2
  const Mark *mark = is_number(right)  ? strided_mark(ev, left)
                     : is_number(left) ? strided_mark(ev, right)
                                       : NULL;
  return mark ? keeping(ev, mark, name_of("clone"), result) : result;
}
