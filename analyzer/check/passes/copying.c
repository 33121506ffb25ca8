// Copying, pickling and sending. Every model is walked as these would walk it, and so is whatever
// the project itself hands to them. There a fault is an error.

#include "check/pass.h"

extern const Pass copying_pass;

enum { WHOLE_OBJECT = OPERATION_DEEPCOPY | OPERATION_ALIAS | OPERATION_PICKLE | OPERATION_SEND };

typedef enum { START_FORK = 1, START_SPAWN = 2 } StartMethod;

typedef struct {
  unsigned start_methods; // the StartMethod bits that the root sets for its program
} Starts;

// A DataLoader sends its dataset each time a loop over it begins. It is judged as it was made only
// if no such loop is seen.
typedef struct {
  const Pattern *pattern;
  Call call;
  uint32_t made_at;
  Faults faults;
} Loader;

typedef Array(Loader) Loaders;

// Few models are sent to a process, so what only that breaks waits for a call that does.
static void doubt_sending(Hits *hits) {
  static const Doubt if_sent = {.text = "when it is sent to another process"};
  array_each (hit, hits) {
    bool breaks_more = hit->breaks != OPERATION_SEND;
    for (uint32_t i = 0; i < hits->count && !breaks_more; i++)
      breaks_more = hits->items[i].breaks != OPERATION_SEND &&
                    hits->items[i].mark.pattern == hit->mark.pattern &&
                    hits->items[i].mark.origin.node == hit->mark.origin.node;
    if (!breaks_more) hit->doubt = graver(hit->doubt, &if_sent);
  }
}

// torch.save writes protocol 2, and everything else a newer one.
static void drop_old_protocol_hits(const Inspection *in, Hits *hits) {
  uint32_t kept = 0;
  array_each (hit, hits) {
    if (check_of(in->ev.library->index, hit->mark.pattern) != CHECK_OLD_PROTOCOL)
      hits->items[kept++] = *hit;
  }
  hits->count = kept;
}

static void inspect_model(Inspection *in, Alternative model) {
  Hits hits = walk_from(in, model.value, WHOLE_OBJECT);
  doubt_sending(&hits);
  report_hits(in, &hits, model.doubt, NULL);
}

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
  if (!given) given = argument_or(call, -1, "mp_context", NULL);
  if (!given) given = call->receiver;
  return given ? start_method_named(given) : 0;
}

// num_workers=0 if sys.platform == "win32" else 4
static bool is_off_by_platform(const Value *value) {
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    Alternative one = alternative_at(value, i);
    if (one.doubt && one.doubt->kind == DOUBT_PLATFORM && truth_of(one.value).known == NO)
      return true;
  }
  return false;
}

static bool is_guarded_by_platform(const Evaluator *ev, const Pattern *pattern, const Call *call) {
  array_each (reference, &pattern->given) {
    const Argument *given = referenced_argument(call, *reference);
    if (given && is_off_by_platform(given->value)) return true;
  }
  return path_doubt(ev) && path_doubt(ev)->kind == DOUBT_PLATFORM;
}

// An argument that the use depends on may be among unknown keywords, or be off by default. Whoever
// forwards it means it to be used.
static const Doubt *doubt_about(Evaluator *ev, const Pattern *pattern, const Call *call) {
  array_each (reference, &pattern->given) {
    const Argument *given = referenced_argument(call, *reference);
    if (given &&
        (object_of(given->value) || truth_of(when_present(ev->arena, given->value)).usual != NO))
      continue;
    Doubt doubt = {.kind = DOUBT_FLAG};
    doubt.text = arena_printf(ev->arena, "when `%.*s` is passed", NAME_ARG(reference->keyword));
    return arena_copy(ev->arena, &doubt, sizeof doubt);
  }
  return NULL;
}

static const Node *outermost_function(const Evaluator *ev) {
  const Node *node = NULL;
  for (const Frame *frame = ev->frame; frame; frame = frame->caller)
    if (frame->function) node = frame->function->node;
  return node;
}

// What a new process may inherit, such as a lock of multiprocessing, cannot follow through a queue.
static void add_uninherited(Inspection *in, const Call *call, const Value *value, Hits *hits) {
  if (!call->receiver || !call->symbol ||
      !name_contains_any(call->symbol->name, "multiprocessing. concurrent.futures."))
    return;
  Hits pickled = walk_from(in, value, OPERATION_PICKLE);
  array_each (hit, &pickled) {
    hit->breaks = OPERATION_SEND;
    if (!(hit->mark.pattern->breaks & OPERATION_SEND)) array_push(in->ev.arena, hits, *hit);
  }
}

static Faults faults_of_use(Inspection *in, const Pattern *pattern, const Call *call) {
  Faults faults = {0};
  Check check = check_of(in->ev.library->index, pattern);
  unsigned start_method =
      check == CHECK_MAY_FORK || check == CHECK_SPAWNS ? start_method_of(call) : 0;
  if (start_method == START_FORK || in->ev.mode.guarded) return faults;
  Use use = {call, .performed = pattern->performs,
             .may_fork = check == CHECK_MAY_FORK && !start_method};
  if (use.may_fork && is_guarded_by_platform(&in->ev, pattern, call)) return faults;
  Operations operations = use.performed & OPERATION_DEEPCOPY ? OPERATION_ALIAS : 0;
  array_each (reference, &pattern->on) {
    use.argument = referenced_argument(call, *reference);
    if (!use.argument) continue;
    Hits hits = walk_from(in, use.argument->value, operations | use.performed);
    if (check == CHECK_NONE) add_uninherited(in, call, use.argument->value, &hits);
    if (check != CHECK_SAVE) drop_old_protocol_hits(in, &hits);
    const Doubt *doubt = doubt_about(&in->ev, pattern, call);
    if (doubt) use.offered = outermost_function(&in->ev);
    add_faults(in, &hits, doubt, &use, &faults);
  }
  return faults;
}

static void report_all(Inspection *in, const Faults *faults) {
  array_each (fault, faults) report_fault(in, fault);
}

static void check_arguments(Inspection *in, const Pattern *pattern, const Call *call) {
  Faults faults = faults_of_use(in, pattern, call);
  if (!pattern->given.count || !(pattern->performs & OPERATION_SEND)) {
    report_all(in, &faults);
    return;
  }
  Loaders *loaders = pass_state(in, &copying_pass);
  array_push(in->ev.arena, loaders, (Loader){pattern, *call, in->ev.heap.clock, faults});
}

// for batch in loader
static void start_workers(Inspection *in, const Object *object) {
  Loaders *loaders = pass_state(in, &copying_pass);
  for (uint32_t i = loaders->count; i-- > 0;) {
    Loader loader = loaders->items[i];
    if (loader.call.site.node != object->site.node || loader.made_at > object->attributes->birth)
      continue;
    if (in->ev.mode.probe || in->ev.mode.guarded) return;
    loaders->items[i].faults.count = 0;
    Faults faults = faults_of_use(in, loader.pattern, &loader.call);
    report_all(in, &faults);
    return;
  }
}

static void report_idle_loaders(Inspection *in) {
  const Loaders *loaders = pass_state(in, &copying_pass);
  array_each (loader, loaders) {
    array_each (fault, &loader->faults) keep_fault(in, fault);
  }
}

// A program that spawns only in some runs, or once some method is called, forks in the others.
static void note_start_method(Inspection *in, unsigned method) {
  const Node *root = in->result->node;
  if (method == START_SPAWN && (path_doubt(&in->ev) || (root && root->kind == NODE_CLASS))) return;
  ((Starts *)pass_record(in, &copying_pass))->start_methods |= method;
}

static void observe_use(Inspection *in, const Event *event) {
  if (event->kind == EVENT_ITERATE) start_workers(in, event->value->object);
  if (event->kind != EVENT_USE) return;
  Check check = check_of_use(in, event);
  if (check == CHECK_START_METHOD) {
    note_start_method(in, start_method_named(argument_or(event->call, 0, "method", UNKNOWN)));
  } else if (event->pattern->performs & WHOLE_OBJECT && check != CHECK_RESTORE &&
             check != CHECK_BY_VALUE) {
    check_arguments(in, event->pattern, event->call);
  }
}

static bool waits_for_start_method(const RootResult *result, const PatternIndex *index) {
  (void)index;
  array_each (fault, &result->faults) {
    if (fault->may_fork) return true;
  }
  return false;
}

// From Python 3.14 on, no platform forks by default.
static bool never_forks(const Conclusion *conclusion, const Fault *fault) {
  Versions versions = project_versions(conclusion->project, fault->root.module);
  return versions.python.oldest >= PYTHON_VERSION(3, 14);
}

// A choice holds for the code that its own program reaches, and not for other scripts.
static void apply_start_methods(Conclusion *conclusion) {
  IdMap chosen = {0}; // Module to its Starts
  array_each (result, conclusion->results) {
    const Starts *own = record_of(*result, &copying_pass);
    for (uint32_t i = 0; own && i < (*result)->reads.count; i++) {
      uint64_t module = id_of((*result)->reads.items[i].module);
      Starts *starts = id_map_get(&chosen, module);
      if (!starts) starts = arena_new(conclusion->arena, Starts);
      starts->start_methods |= own->start_methods;
      id_map_put(conclusion->arena, &chosen, module, starts);
    }
  }
  static const Starts by_default = {START_SPAWN};
  array_each (sighting, &conclusion->sightings) {
    Fault *fault = &sighting->fault;
    const Starts *starts = fault->may_fork ? id_map_get(&chosen, id_of(fault->root.module)) : NULL;
    if (!starts && fault->may_fork && never_forks(conclusion, fault)) starts = &by_default;
    if (!starts) continue;
    sighting->is_withdrawn |= starts->start_methods == START_FORK;
    if (starts->start_methods != START_SPAWN) continue;
    fault->may_fork = false;
    if (fault->finding.level == LEVEL_WARNING && !fault->condition)
      fault->finding.level = fault->finding.pattern->level;
  }
}

const Pass copying_pass = {.state_size = sizeof(Loaders),
                           .record_size = sizeof(Starts),
                           .finish_root = report_idle_loaders,
                           .observe = observe_use,
                           .inspect_model = inspect_model,
                           .needs_whole_project = waits_for_start_method,
                           .conclude = apply_start_methods};
