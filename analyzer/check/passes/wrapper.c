// Code that takes a wrapper for its model, or a model for its wrapper.
//
//   model = nn.DataParallel(model)
//   model.sample()                  the wrapper has no such attribute
//   model.temperature = 0.5         the model never sees it
//   model.module.sample()           fails wherever the first line has not run
//
// The evaluator has dealt with branches that take the wrapper off (flow/torch/unwrapping.c). Any
// other condition that may be about the wrapping keeps the pass quiet.

#include "check/passes/wrapper.h"

#include "check/statement.h"
#include "flow/library/intent.h"

#define OVERRIDDEN_PRIVATES                                                                        \
  "_apply _call_impl _get_name _load_from_state_dict _named_members _replicate_for_data_parallel " \
  "_run_forward _save_to_state_dict"

// An attribute that the project puts on a wrapper, and may read from it anywhere.
typedef struct {
  Place wrapping;
  const char *name;
  const Pattern *cures;
} Addition;

typedef Array(Addition) Additions;

// One use of a value that is, or may be, a wrapper.
typedef struct {
  Inspection *in;
  Site site;
  const Value *owner;
  Alternative wrapper;        // no value if the model is never wrapped
  Guards of_use, of_wrapping; // each without those that are around both
  const Doubt *option;        // that the fault needs and that nobody is seen to pass, or NULL
} Access;

static Access access_at(Inspection *in, const Event *event, Alternative wrapper) {
  Evaluator *ev = &in->ev;
  Access access = {in, event->site, event->value, wrapper, guards_around(ev, event->site)};
  const Guards *of_wrapping =
      wrapper.value ? wrapping_guards(in, wrapper.value->object->site.node) : NULL;
  if (!of_wrapping) return access;
  access.option = wrapping_option(in, wrapper.value->object->site.node);
  access.of_wrapping = guards_beyond(ev, of_wrapping, &access.of_use);
  access.of_use = guards_beyond(ev, &access.of_use, of_wrapping);
  return access;
}

static bool is_guarded(const Access *access) {
  return examine_model(&access->of_use, access->site.node->children[0]) ||
         follow_wrapping(&access->of_use, &access->of_wrapping);
}

// step % 100 == 0, score > best, path is not None, rank == 0
static bool is_about_progress(const Node *condition) {
  if (condition->kind == NODE_AND || condition->kind == NODE_OR)
    return is_about_progress(condition->children[0]) && is_about_progress(condition->children[1]);
  if (condition->kind != NODE_COMPARE) return false;
  const Node *right = condition->children[1];
  if (right->kind == NODE_INTEGER) return condition->op == OP_EQUAL && !right->integer;
  return right->kind != NODE_STRING && right->kind != NODE_UNARY && right->kind != NODE_NONE &&
         right->kind != NODE_TRUE && right->kind != NODE_FALSE;
}

static bool find_machine_word(void *context, const Node *node) {
  Name name = node->kind == NODE_STRING ? node->name : term_of(node);
  *(bool *)context |= name_suggests(name, INTENT_MACHINES);
  return true;
}

static bool is_about_machines(const Node *condition) {
  bool found = false;
  node_walk(condition, find_machine_word, &found);
  return found;
}

// `gpus < 2 and is_last`, but not `rank == 0 and is_last`
static bool counts_machines(const Node *condition) {
  if (condition->kind == NODE_AND || condition->kind == NODE_OR)
    return counts_machines(condition->children[0]) || counts_machines(condition->children[1]);
  return !is_about_progress(condition) && is_about_machines(condition);
}

// A flag that may go with the wrapping under another name, or NULL. Code for a wrapper stands where
// such a flag is on, and code for a bare model where it is off. If the machines alone decide about
// the wrapping, only another question about them can go with it.
static const Guard *possible_guard(const Access *access, bool needs_wrapper) {
  bool is_by_machines = access->wrapper.value;
  array_each (guard, &access->of_wrapping)
    is_by_machines &= guard->is_passed || is_about_machines(guard->condition.node);
  array_each (guard, &access->of_use) {
    const Node *condition = guard->condition.node;
    if (is_by_machines && !counts_machines(condition)) continue;
    bool is_flag = condition->kind != NODE_COMPARE;
    if (guard->is_passed ? !guard->is_local || !term_of(condition).length
                         : !guard->is_local && !guard->other_arm)
      continue;
    if (is_about_progress(condition)) continue;
    if (counts_machines(condition)) return guard;
    if (is_flag && guard->holds != needs_wrapper) continue;
    // `if args.resume: torch.load(args.resume)`
    if (guard->arm && shares_term(condition, guard->arm)) continue;
    if (is_flag || needs_wrapper || guard->other_arm || condition->children[1]->kind != NODE_NONE)
      return guard;
  }
  return NULL;
}

static const char *wrapper_name(const Access *access) {
  const Object *wrapper = access->wrapper.value->object;
  Name name = wrapper->class ? wrapper->class->name : name_last_part(wrapper->type->name);
  return name_text(&access->in->result->arena, name);
}

static const char *owner_text(const Access *access) {
  return quoted_source(access->in, (Site){access->site.module, access->site.node->children[0]});
}

// The fault shows where the wrapping has happened, or where it has not.
static void report(const Access *access, Check check, const char *subject, const char *statement) {
  Inspection *in = access->in;
  Arena *arena = &in->result->arena;
  bool needs_wrapper = check == CHECK_NEEDS_WRAPPER;
  Fault fault = stated_fault(in->ev.library->index, check, place_of(&in->ev, access->site), subject,
                             statement);
  if (!fault.finding.pattern) return;
  fault.root = in->result->root;
  const Value *wrapper = access->wrapper.value;
  if (wrapper) {
    fault.finding.origin = place_of(&in->ev, wrapper->object->site);
    add_trace_step(in, &fault, wrapper->object->site,
                   arena_printf(arena, "wrapped in `%s`", wrapper_name(access)));
    add_steps(in, &fault, wrapper->steps);
  }
  add_trace_step(in, &fault, access->site, check == CHECK_WRAPPER_WRITE ? "set here" : "read here");
  bool is_by_launch = wrapper && wrapper->object->is_by_launch;
  bool is_sure = access->owner->kind != VALUE_CHOICE && !is_by_launch;
  const Guard *wrapping = is_sure ? NULL : deciding_guard(&access->of_wrapping);
  const Guard *guard =
      wrapping || is_by_launch || !wrapper ? possible_guard(access, needs_wrapper) : NULL;
  if (guard && !wrapper) return;
  const Doubt *doubt = access->option;
  if (guard)
    doubt = doubt_saying(&in->ev, arena_printf(in->ev.arena, "unless `%s` sees to that",
                                               quoted_source(in, guard->condition)));
  grade(in, &fault, is_sure && !path_doubt(&in->ev) ? LEVEL_ERROR : LEVEL_WARNING, doubt);
  if (wrapping && !fault.condition)
    fault.condition = arena_printf(arena, "when `%s` is %s", quoted_source(in, wrapping->condition),
                                   wrapping->holds != needs_wrapper ? "true" : "false");
  if (is_by_launch && !doubt) fault.condition = WHEN_LAUNCHED;
  report_fault(in, &fault);
}

// A wrapper's private names are many, so such a name counts only if it is the model's own method.
static bool is_own_private(Evaluator *ev, const Value *wrapper, Name name) {
  const Value *model = likeliest(wrapped_model(ev, wrapper));
  return !name_starts_with(name, "__") && !name_in_list(name, OVERRIDDEN_PRIVATES) &&
         own_method(ev, model, name_text(ev->arena, name));
}

static bool may_have(Evaluator *ev, const Value *wrapper, Name name) {
  const Object *object = wrapper->object;
  const Slot *slot = table_find(object->attributes, name);
  if (object->class &&
      (class_member(ev, object->class, name, NULL)->kind != VALUE_ABSENT ||
       own_method(ev, wrapper, "__getattr__") || own_method(ev, wrapper, "__getattribute__")))
    return true;
  return (name_starts_with(name, "_") && !is_own_private(ev, wrapper, name)) ||
         is_given_by_torch(object->wrapping, name) || object->attributes->is_inexact ||
         (slot && !is_guess(slot) && slot->value->kind != VALUE_ABSENT);
}

// model.sample, model[0]
static void check_read(Inspection *in, const Event *event, Alternative wrapper) {
  const Node *node = event->site.node;
  bool is_item = node->kind == NODE_SUBSCRIPT;
  if (is_item ? wrapper.value->object->class != NULL : may_have(&in->ev, wrapper.value, node->name))
    return;
  Access access = access_at(in, event, wrapper);
  if (is_guarded(&access) ||
      is_recovered(&in->ev, event->site, is_item ? "TypeError" : "AttributeError"))
    return;
  Arena *arena = &in->result->arena;
  const char *name = is_item ? NULL : name_text(arena, node->name);
  const char *statement =
      arena_printf(arena, "`%s` is a `%s`, which does not pass %s on to the model inside it",
                   owner_text(&access), wrapper_name(&access),
                   is_item ? "indexing" : arena_printf(arena, "`%s`", name));
  report(&access, is_item ? CHECK_WRAPPER_ITEM : CHECK_WRAPPER_READ, name, statement);
}

// Whether we know all that the model has, and `module` is none of it.
static bool lacks_module(Evaluator *ev, const Value *model) {
  if (model->kind != VALUE_OBJECT || !model->object->is_model || model->object->is_sample ||
      model->object->is_global)
    return false;
  const Object *object = model->object;
  if (table_find(object->attributes, name_of("module")) &&
      !is_guess(table_find(object->attributes, name_of("module"))))
    return false;
  if (!object->class) return has_trait(object->type, TRAIT_MODEL);
  return !object->is_opaque && !object->attributes->is_inexact &&
         class_member(ev, object->class, name_of("module"), NULL)->kind == VALUE_ABSENT &&
         !own_method(ev, model, "__getattr__");
}

// Code that we have left out may have replaced a model that some object holds.
static bool was_stored(const Value *model) {
  for (const Step *step = model->steps; step; step = step->previous)
    if (step->kind >= STEP_ITEM) return true;
  return false;
}

// `if a: wrap` and `if not a: wrap otherwise` may between them cover every path.
static bool leaves_some_bare(const Access *access) {
  for (uint32_t i = 0; i < access->owner->count; i++) {
    const Value *other = access->owner->alternatives[i].value;
    if (!is_wrapper(other) || other == access->wrapper.value) continue;
    const Guards *guards = wrapping_guards(access->in, other->object->site.node);
    if (!guards) return false;
    Guards own = guards_beyond(&access->in->ev, guards, &access->of_wrapping);
    if (follow_wrapping(&own, &access->of_wrapping)) return false;
  }
  return access->of_wrapping.count > 0;
}

// model.module
static void check_unwrapping(Inspection *in, const Event *event) {
  Evaluator *ev = &in->ev;
  Alternative wrapper = {0};
  const Value *bare = NULL;
  const Doubt *option = NULL;
  for (uint32_t i = 0; i < alternative_count(event->value); i++) {
    Alternative one = alternative_at(event->value, i);
    if (is_wrapper(one.value)) {
      wrapper = one;
    } else if (lacks_module(ev, one.value) ||
               (object_of(one.value) && one.value->object->is_bare)) {
      option = needs_option(one.doubt) && (option || !bare) ? one.doubt : NULL;
      bare = one.value;
    }
  }
  // A script that takes Accelerate's wrapper for granted is launched in several processes.
  if (!bare || (wrapper.value && wrapper.value->object->is_by_launch)) return;
  if (!wrapper.value && (event->value != bare || !lacks_module(ev, bare) || was_stored(bare) ||
                         bare == ev->frame->scope->self))
    return;
  Access access = access_at(in, event, wrapper);
  access.option = option;
  if (wrapper.value && !leaves_some_bare(&access)) return;
  if (is_guarded(&access) || is_recovered(ev, event->site, "AttributeError")) return;
  const char *statement =
      arena_printf(&in->result->arena, "`%s` is not %s, so it has no `module`", owner_text(&access),
                   wrapper.value ? "always wrapped" : "wrapped");
  report(&access, CHECK_NEEDS_WRAPPER, "module", statement);
}

// width = model.fc.in_features
// model.fc = nn.Linear(width, 2)
//
// The first line has raised by then.
static bool was_read_in_vain(const Inspection *in, const Addition *addition) {
  array_each (fault, &in->result->faults) {
    if (fault->finding.pattern == addition->cures && fault->subject &&
        fault->finding.level > LEVEL_NOTE &&
        same_place(fault->finding.origin, addition->wrapping) &&
        strcmp(fault->subject, addition->name) == 0)
      return true;
  }
  return false;
}

// model.temperature = 0.5
static void check_write(Inspection *in, const Event *event, Alternative wrapper) {
  Arena *arena = &in->result->arena;
  Name name = event->key->text;
  Addition addition = {place_of(&in->ev, wrapper.value->object->site), name_text(arena, name)};
  const PatternList *reads = &in->ev.library->index->by_check[CHECK_WRAPPER_READ];
  if (reads->count) addition.cures = reads->items[0];
  bool is_misplaced =
      event->site.node && event->site.node->kind == NODE_ATTRIBUTE &&
      !wrapper.value->object->class && !is_given_by_torch(wrapper.value->object->wrapping, name) &&
      is_meant_for_model(in, event, likeliest(wrapped_model(&in->ev, wrapper.value)));
  if (is_misplaced && was_read_in_vain(in, &addition)) return;
  array_push(arena, (Additions *)pass_record(in, &wrapper_pass), addition);
  if (!is_misplaced) return;
  Access access = access_at(in, event, wrapper);
  if (is_guarded(&access)) return;
  const char *statement = arena_printf(
      arena, "`%s` is a `%s`, so the model inside it silently goes on with its own `%s`",
      owner_text(&access), wrapper_name(&access), addition.name);
  report(&access, CHECK_WRAPPER_WRITE, addition.name, statement);
}

static void observe(Inspection *in, const Event *event) {
  if (event->kind == EVENT_WRAP) record_wrapping(in, event);
  if ((event->kind != EVENT_READ && event->kind != EVENT_WRITE) || in->ev.mode.probe) return;
  const Node *node = event->site.node;
  bool is_read = event->kind == EVENT_READ;
  if (is_read && node->kind == NODE_ATTRIBUTE && name_is(node->name, "module")) {
    check_unwrapping(in, event);
    return;
  }
  for (uint32_t i = 0; i < alternative_count(event->value); i++) {
    Alternative one = alternative_at(event->value, i);
    if (!is_wrapper(one.value) || is_refuted(one.doubt, in->ev.heap.assumed)) continue;
    if (is_read && node->kind != NODE_CALL)
      check_read(in, event, one);
    else if (!is_read && event->stored && is_textual(event->key))
      check_write(in, event, one);
  }
}

// Methods are tried in no order. A function has run what comes before it, and other scripts that
// wrap with the same helper are nothing to it.
static bool is_added(const Conclusion *conclusion, const Fault *fault) {
  bool is_of_class = fault->root.piece && fault->root.piece->kind == PIECE_CLASS;
  array_each (result, conclusion->results) {
    if (!is_of_class && (*result)->root.module != fault->root.module) continue;
    const Additions *additions = record_of(*result, &wrapper_pass);
    for (uint32_t i = 0; additions && i < additions->count; i++) {
      const Addition *added = &additions->items[i];
      if (added->cures == fault->finding.pattern &&
          same_place(added->wrapping, fault->finding.origin) &&
          strcmp(added->name, fault->subject) == 0)
        return true;
    }
  }
  return false;
}

static bool is_about_wrapping(const Fault *fault) {
  return fault->finding.breaks == OPERATION_WRAP && fault->subject;
}

// The reads of one name through one wrapper have one cause, and the first in each file tells of the
// others.
static bool is_repeated_by(const Fault *first, const Fault *later) {
  const Finding *a = &first->finding;
  const Finding *b = &later->finding;
  return is_about_wrapping(later) && a->pattern == b->pattern && a->origin.module &&
         same_place(a->origin, b->origin) && a->anchor.module == b->anchor.module &&
         a->anchor.span.start < b->anchor.span.start &&
         (a->level == LEVEL_NOTE) == (b->level == LEVEL_NOTE) &&
         strcmp(first->subject, later->subject) == 0;
}

static void conclude(Conclusion *conclusion) {
  Array(Sighting *) own = {0};
  array_each (sighting, &conclusion->sightings) {
    const Fault *fault = &sighting->fault;
    if (!is_about_wrapping(fault)) continue;
    if (is_added(conclusion, fault))
      sighting->is_withdrawn = true;
    else
      array_push(conclusion->arena, &own, sighting);
  }
  array_each (first, &own) {
    array_each (later, &own) {
      if (!is_repeated_by(&(*first)->fault, &(*later)->fault)) continue;
      (*later)->is_withdrawn = true;
      append_trace_step(conclusion->arena, &(*first)->fault, (*later)->fault.finding.anchor,
                        "and here");
    }
  }
}

static bool may_be_added(const RootResult *result, const PatternIndex *index) {
  (void)index;
  array_each (fault, &result->faults) {
    if (is_about_wrapping(fault)) return true;
  }
  return false;
}

const Pass wrapper_pass = {sizeof(Wrappings), sizeof(Additions), .observe = observe,
                           .needs_whole_project = may_be_added, .conclude = conclude};
