// Where the rules meet the values. A query match says what its node means: @origin marks the value,
// @cure lifts marks, and @use is told to the checks.

#include "flow/evaluator.h"
#include "flow/marks/lineage.h"
#include "flow/torch/model.h"
#include "flow/torch/tensor.h"

const Mark *mark_with_check(const Evaluator *ev, const Value *value, Check check) {
  for (const Mark *mark = value->marks; mark; mark = mark->next)
    if (check_of(ev->library->index, mark->pattern) == check) return mark;
  return NULL;
}

bool node_has_shape(const Node *node, const Shape *shape) {
  for (const Match *match = node->matches; match; match = match->next)
    if (match->shape == shape) return true;
  return false;
}

// A value is marked once by each rule, and a tensor stays behind for one reason.
static bool is_marked_already(const Evaluator *ev, const Value *value, const Pattern *pattern) {
  bool is_about_storing = check_of(ev->library->index, pattern) == CHECK_PLAIN_TENSOR;
  for (const Mark *mark = value->marks; mark; mark = mark->next) {
    if (mark->pattern->rule == pattern->rule && mark->pattern->breaks == pattern->breaks)
      return true;
    if (mark->is_on_layer && check_of(ev->library->index, pattern) == CHECK_NON_LEAF) return true;
  }
  return (pattern->breaks & OPERATION_MOVE) && !is_about_storing && left_behind_mark(value);
}

static Name subject_of(const Trigger *trigger, const Value *value) {
  if (trigger->subject.length) return trigger->subject;
  if (trigger->callee) return trigger->callee->name;
  switch (value->kind) {
  case VALUE_MODULE: return value->module->name;
  case VALUE_LIBRARY: return value->symbol->name;
  case VALUE_FUNCTION: return value->function->name;
  case VALUE_METHOD: return subject_of(trigger, value->callable);
  case VALUE_CLASS: return value->class->name;
  default: return (Name){0};
  }
}

static Mark new_mark(Evaluator *ev, const Pattern *pattern, const Trigger *trigger,
                     const Value *value) {
  Check check = check_of(ev->library->index, pattern);
  ev->mark_count += !ev->mode.importing;
  const Node *origin = trigger->origin ? trigger->origin : trigger->node;
  return (Mark){
      .pattern = pattern,
      .origin = trigger->call ? (Site){trigger->call->site.module, origin} : here(ev, origin),
      .subject = subject_of(trigger, value),
      .is_dormant = check == CHECK_AFTER_FORWARD || check == CHECK_PLAIN_TENSOR ||
                    check == CHECK_PLAIN_CONTAINER,
  };
}

static Name marked_attribute(Evaluator *ev, const Pattern *pattern, const Call *call) {
  array_each (reference, &pattern->named_by) {
    const Argument *given = call ? referenced_argument(call, *reference) : NULL;
    if (given) return text_of(ev, given->value);
  }
  return name_of(pattern->attribute ? pattern->attribute : "");
}

// The mark goes into a slot of the layer, where branches and later stores can reach it.
static void mark_layer(Evaluator *ev, const Pattern *pattern, const Trigger *trigger,
                       const Value *layer) {
  Mark mark = new_mark(ev, pattern, trigger, layer);
  mark.is_on_layer = true;
  const Object *single = object_of(layer);
  Check check = check_of(ev->library->index, pattern);
  // The weight then stays outside the graph until a forward pass computes it with gradients.
  mark.is_dormant |=
      (check == CHECK_MASKED && single && single->frozen == FROZEN_ALL) ||
      ((check == CHECK_MASKED || check == CHECK_RECOMPUTED) && !ev->mode.grad_enabled);
  Name name = marked_attribute(ev, pattern, trigger->call);
  const Value *weight = tensor_value(ev->arena, (Tensor){GRAD_COMPUTED, PLACEMENT_FOLLOWS});
  const Value *value = with_mark(ev->arena, weight, mark);
  value = with_step(ev->arena, value,
                    (Step){STEP_STORED, ++ev->heap.clock, mark.origin, mark.origin.node, name});
  for (uint32_t i = 0; i < alternative_count(layer); i++) {
    Object *object = object_of(alternative_at(layer, i).value);
    if (!object) continue;
    Slot *slot = table_slot(&ev->heap, object->attributes, name);

    slot_write(&ev->heap, slot, value);
    array_push(ev->arena, &ev->marked_layers, object);
  }
}

static bool is_lifted_by(const Pattern *cure, const Mark *mark) {
  const Pattern *origin = mark->pattern;
  return origin->rule == cure->rule && (!cure->attribute || !origin->attribute ||
                                        strcmp(cure->attribute, origin->attribute) == 0);
}

static bool lift_marks(Evaluator *ev, const Pattern *cure, Object *layer, const Call *call) {
  bool lifted = false;
  Name name = marked_attribute(ev, cure, call);
  bool is_one_slot = cure->named_by.count && table_find(layer->attributes, name);
  array_each (slot, &layer->attributes->slots) {
    if (is_one_slot && !name_equals((*slot)->name, name)) continue;
    const Value *held = (*slot)->value;
    for (uint32_t i = 0; i < alternative_count(held); i++) {
      const Mark *mark = alternative_at(held, i).value->marks;
      if (!mark || !is_lifted_by(cure, mark)) continue;
      overwrite(ev, *slot, new_parameter(ev, layer));
      lifted = true;
    }
  }
  return lifted;
}

// If we have lost track of the layer, it could be any that has the mark.
static void cure_layer(Evaluator *ev, const Pattern *cure, const Value *layer, const Call *call) {
  for (uint32_t i = 0; i < alternative_count(layer); i++) {
    const Value *one = alternative_at(layer, i).value;
    bool lifted = object_of(one) && lift_marks(ev, cure, one->object, call);
    if (lifted || one->kind != VALUE_UNKNOWN || (one->object && one->object->whole)) continue;
    ev->heap.work += ev->marked_layers.count;
    array_each (marked, &ev->marked_layers) lift_marks(ev, cure, *marked, call);
  }
}

typedef void LayerAction(Evaluator *ev, const Pattern *pattern, const Trigger *trigger,
                         const Value *layer);

static void cure_named_layer(Evaluator *ev, const Pattern *cure, const Trigger *trigger,
                             const Value *layer) {
  cure_layer(ev, cure, layer, trigger->call);
}

// A pattern concerns the arguments that `on` names, or else the result.
static void act_on_layers(Evaluator *ev, LayerAction *act, const Pattern *pattern,
                          const Trigger *trigger, const Value *result) {
  if (!pattern->on.count) act(ev, pattern, trigger, result);
  array_each (reference, &pattern->on) {
    const Argument *argument =
        trigger->call ? referenced_argument(trigger->call, *reference) : NULL;
    if (argument) act(ev, pattern, trigger, argument->value);
  }
}

static void tell_use(Evaluator *ev, const Pattern *pattern, const Call *call, const Value *result) {
  // A __getstate__ that tries each value keeps only those that work.
  if (ev->mode.trying) note_blind_write(ev);
  if (!call || ev->mode.importing || ev->mode.probe) return;
  if (call->site.module->is_installed) call = call_on_behalf(ev, call);
  if (call) tell(ev, (Event){EVENT_USE, call->site, result, call, pattern});
}

// A hook that does not pickle is reported as a hook, whose cures differ from those of an attribute.
static void mark_hook(Evaluator *ev, const Pattern *pattern, const Call *call) {
  array_each (reference, &pattern->on) {
    Argument *argument = (Argument *)referenced_argument(call, *reference);
    if (!argument || argument->value->kind != VALUE_FUNCTION || !argument->value->marks) continue;
    Mark mark = *argument->value->marks;
    mark.pattern = pattern;
    Value *bare = value_copy(ev->arena, argument->value);
    bare->marks = NULL;
    argument->value = with_mark(ev->arena, bare, mark);
  }
}

// Uses and hooks look at the arguments as they go in. All else looks at what the call has left.
static bool comes_first(const Evaluator *ev, const Pattern *pattern) {
  Check check = check_of(ev->library->index, pattern);
  return check == CHECK_HOOK || (pattern->shape->role == ROLE_USE && check != CHECK_LOAD);
}

// numpy.load(f"{name}.npz")
static bool opens_archive(Evaluator *ev, const Call *call) {
  return call && name_ends_with(text_of(ev, argument_or(call, 0, "file", UNKNOWN)), ".npz");
}

static const Value *apply_pattern(Evaluator *ev, const Pattern *pattern, const Trigger *trigger,
                                  const Value *value) {
  Check check = check_of(ev->library->index, pattern);
  Role role = pattern->shape->role;
  if (role == ROLE_USE || check == CHECK_EVERYWHERE)
    tell_use(ev, pattern, trigger->call, value);
  else if (check == CHECK_SEED)
    set_global_fact(ev, &ev->seeded_at, ++ev->heap.clock);
  else if (check >= CHECK_RANDOM && check <= CHECK_DEMOTED)
    return with_new_lineage(ev, pattern, trigger, value);
  else if ((check == CHECK_STRIDED && !makes_strided(ev, trigger, value)) ||
           (check == CHECK_ARCHIVE && !opens_archive(ev, trigger->call)))
    return value;
  else if (role == ROLE_CURE)
    act_on_layers(ev, cure_named_layer, pattern, trigger, value);
  else if (check == CHECK_HOOK && trigger->call)
    mark_hook(ev, pattern, trigger->call);
  else if (pattern->attribute || pattern->on.count)
    act_on_layers(ev, mark_layer, pattern, trigger, value);
  else if (!is_marked_already(ev, value, pattern))
    return with_mark(ev->arena, value, new_mark(ev, pattern, trigger, value));
  return value;
}

static const Value *try_patterns(Evaluator *ev, const PatternList *patterns, const Match *match,
                                 const Trigger *trigger, const Value *value) {
  if (!patterns->count) return value;
  unsigned kinds = kinds_of(ev, value);
  bool is_call = trigger->callee && !has_trait(trigger->callee, TRAIT_VARIABLE);
  array_each (each, patterns) {
    const Pattern *pattern = *each;
    const PatternFacts *facts = &ev->library->index->facts[pattern->index];
    if (facts->kinds != ~0U && !(facts->kinds & kinds)) continue;
    if (pattern->shape != match->shape || facts->check >= CHECK_ENDLESS_GETATTR) continue;
    if (trigger->callee && comes_first(ev, pattern) != trigger->is_before_call) continue;
    if (facts->names && (facts->names->kind == TEST_CALLS) != is_call) continue;
    if (arguments_allow(pattern, trigger->call) && tests_hold(ev, pattern, match, trigger, value))
      value = apply_pattern(ev, pattern, trigger, value);
  }
  return value;
}

static const Value *apply_to_one(Evaluator *ev, const Trigger *trigger, const Value *value) {
  const Symbol *symbol = trigger->callee;
  if (!symbol && value->kind == VALUE_LIBRARY) symbol = value->symbol;
  for (const Match *match = trigger->node->matches; match; match = match->next) {
    if (match->shape->role == ROLE_FINDING) continue;
    if (!trigger->callee)
      value = try_patterns(ev, &ev->library->index->unnamed[match->shape->index], match, trigger,
                           value);
    if (!symbol) continue;
    value = try_patterns(ev, &symbol->patterns, match, trigger, value);
    if (symbol->parent)
      value = try_patterns(ev, &symbol->parent->member_patterns, match, trigger, value);
  }
  return value;
}

const Value *apply_patterns(Evaluator *ev, const Trigger *trigger, const Value *value) {
  if (!trigger->node || !trigger->node->matches) return value;
  if (value->kind != VALUE_CHOICE) return apply_to_one(ev, trigger, value);
  Choice marked = {0};
  bool has_changed = false;
  for (uint32_t i = 0; i < value->count; i++) {
    Alternative one = value->alternatives[i];
    const Value *result =
        one.value->kind == VALUE_ABSENT ? ABSENT : apply_to_one(ev, trigger, one.value);
    has_changed |= result != one.value;
    choice_add(&marked, result, one.doubt);
  }
  return has_changed ? choice_finish(ev->arena, &marked) : value;
}

const Value *apply_origins(Evaluator *ev, const Node *node, const Value *value) {
  return node && node->matches ? apply_patterns(ev, &(Trigger){.node = node}, value) : value;
}

static bool marks_by_name_alone(const Evaluator *ev, const Pattern *pattern, const Value *value,
                                unsigned kinds) {
  const PatternFacts *facts = &ev->library->index->facts[pattern->index];
  if (pattern->shape->role != ROLE_ORIGIN || pattern->tests.count != 1) return false;
  if (!facts->names) return facts->kinds == KIND_MODULE && (kinds & KIND_MODULE);
  if (facts->names->kind == TEST_CALLS || value->kind != VALUE_LIBRARY) return false;
  array_each (listing, &value->symbol->patterns) {
    if (*listing == pattern) return true;
  }
  return false;
}

const Value *apply_name_origins(Evaluator *ev, Site site, const Value *value) {
  unsigned kinds =
      value->kind == VALUE_MODULE || value->kind == VALUE_LIBRARY ? kinds_of(ev, value) : 0;
  bool is_listed = value->kind == VALUE_LIBRARY && value->symbol->patterns.count;
  if (value->marks || !site.node || (!is_listed && !(kinds & KIND_MODULE))) return value;
  Trigger trigger = {.node = site.node, .call = &(Call){.site = site}};
  array_each (pattern, &ev->library->index->rules->patterns) {
    if (marks_by_name_alone(ev, *pattern, value, kinds))
      return with_mark(ev->arena, value, new_mark(ev, *pattern, &trigger, value));
  }
  return value;
}

const Value *call_library(Evaluator *ev, const Call *call) {
  const Symbol *symbol = call->symbol;
  // Every behaviour is called from here, so that of a method can count on its receiver.
  if (has_trait(symbol, TRAIT_METHOD) && !call->receiver) return UNKNOWN;
  if (has_trait(symbol, TRAIT_DISTINCTIVE) && is_no_dict_view(ev, call)) return UNKNOWN;
  bool has_patterns =
      symbol->patterns.count || (symbol->parent && symbol->parent->member_patterns.count);
  Trigger trigger = {
      .node = call->site.node, .callee = symbol, .call = call, .is_before_call = true};
  if (has_patterns) apply_patterns(ev, &trigger, UNKNOWN);
  const Value *result =
      !symbol->entry.names || symbol->entry.stands_in ? call_package(ev, call) : NULL;
  if (!result)
    result = symbol->entry.behaviour ? symbol->entry.behaviour(ev, call) : library_result(ev, call);
  trigger.is_before_call = false;
  return has_patterns ? apply_patterns(ev, &trigger, result) : result;
}
