// The calls with which a project copies, saves, sends or loads a value. Here a fault is an error.

#include "check/inspection.h"

static unsigned start_method_named(const Value *value) {
  const Object *context = object_of(value);
  if (context && context->inner) value = context->inner;
  if (usual_value(value)->kind != VALUE_STRING) return 0;
  return name_is(usual_value(value)->text, "fork") ? START_FORK : START_SPAWN;
}

// The method that the call itself asks for, by an argument or by the context that it is made on.
static unsigned start_method_of(const Call *call) {
  const Value *given = argument_or(call, -1, "start_method", NULL);
  if (!given) given = argument_or(call, -1, "multiprocessing_context", NULL);
  if (!given) given = call->receiver;
  return given ? start_method_named(given) : 0;
}

// An argument that the use depends on may be among unknown keywords, or be off by default.
static const Doubt *doubt_about(Evaluator *ev, const Pattern *pattern, const Call *call) {
  array_each (reference, &pattern->given) {
    const Argument *given = referenced_argument(call, *reference);
    // An option of the command line has an object, and is there to be used.
    if (!given ||
        (!object_of(given->value) && truth_of(when_present(ev->arena, given->value)).usual == NO))
      return doubt_saying(
          ev, arena_printf(ev->arena, "when `%.*s` is passed", NAME_ARG(reference->keyword)));
  }
  return NULL;
}

static void check_argument(Inspection *in, Check check, const Use *use, const Doubt *doubt) {
  const Value *value = use->argument->value;
  if (check == CHECK_RESTORE || check == CHECK_SAVE)
    check_snapshots(in, value, use, check == CHECK_SAVE);
  if (check == CHECK_RESTORE || in->ev.guarded) return;
  Operations operations = use->performed;
  if (operations & OPERATION_DEEPCOPY) operations |= OPERATION_ALIAS;
  Hits hits = walk_from(in, value, operations);
  report_hits(in, &hits, doubt, use);
  if (check == CHECK_SAVE) record_save(in, use);
}

static void record_project_fact(Inspection *in, const Pattern *pattern, Check check,
                                const Call *call) {
  RootResult *result = in->result;
  const PatternList *refusals = &in->ev.library->index->by_check[CHECK_REFUSED];
  if (check == CHECK_EVERYWHERE && refusals->count && refusals->items[0]->rule == pattern->rule)
    record_allowance(in, call);
  else if (check == CHECK_EVERYWHERE)
    array_push(&result->arena, &result->cured_rules, pattern->rule);
  else
    result->start_methods |= start_method_named(argument_or(call, 0, "method", UNKNOWN));
}

void observe_use(void *context, const Pattern *pattern, const Call *call, const Value *result) {
  Inspection *in = context;
  Check check = check_of(in->ev.library->index, pattern);
  if (check == CHECK_EVERYWHERE || check == CHECK_START_METHOD) {
    record_project_fact(in, pattern, check, call);
    return;
  }
  if (check == CHECK_LOAD) {
    if (!in->ev.guarded) record_load(in, call, result);
    return;
  }
  unsigned start_method =
      check == CHECK_MAY_FORK || check == CHECK_SPAWNS ? start_method_of(call) : 0;
  if (start_method == START_FORK) return;
  Use use = {call, .performed = pattern->performs,
             .may_fork = check == CHECK_MAY_FORK && !start_method};
  array_each (reference, &pattern->on) {
    use.argument = referenced_argument(call, *reference);
    if (use.argument) check_argument(in, check, &use, doubt_about(&in->ev, pattern, call));
  }
}
