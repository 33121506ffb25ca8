// What goes into a checkpoint and what is asked of it. Saving and loading are usually far apart, so
// each root only records them, and load_pairs.c matches the two when all roots are done.

#include "check/passes/load.h"
#include "checkpoint/weights_only.h"

enum { MAX_CHECKPOINT_DEPTH = 5 };

// What is loaded is a whole model if one of these is called on it.
#define MODEL_METHODS "eval train cuda"

typedef struct {
  Inspection *in;
  const Use *use;
  Checkpoint *checkpoint;
} Save;

// What is read from the file is known only when the root ends.
typedef struct {
  Checkpoint checkpoint;
  const Object *content;
} PendingLoad;

typedef Array(PendingLoad) PendingLoads;

static PendingLoads *pending_loads(Inspection *in) { return pass_state(in, &load_pass); }
static FileUse *file_use(Inspection *in) { return pass_record(in, &load_pass); }

static const char *package_of(Arena *arena, const Symbol *symbol) {
  while (symbol->parent && symbol->parent->parent) symbol = symbol->parent;
  return name_text(arena, symbol->name);
}

// The project names a package's class as a library name, whose family is the package.
static const char *family_of_class(Arena *arena, const Class *class) {
  const Module *home = class->site.module;
  return name_text(arena, home && home->is_installed ? module_package(home) : class->name);
}

// The family of a class or of an instance, or NULL.
static const char *family_of(Arena *arena, const Value *value) {
  if (value->kind == VALUE_CLASS) return family_of_class(arena, value->class);
  if (value->kind == VALUE_LIBRARY) return package_of(arena, value->symbol);
  const Object *object = object_of(value);
  if (!object || !(object->class || object->type)) return NULL;
  return object->class ? family_of_class(arena, object->class) : package_of(arena, object->type);
}

static void allow_items(Inspection *in, const Value *list) {
  Arena *arena = &in->result->arena;
  Allowance *allowance = &file_use(in)->allowance;
  if (list->kind != VALUE_OBJECT || !list->object->items->slots.count) {
    allowance->is_open = true;
    return;
  }
  array_each (slot, &list->object->items->slots) {
    const Value *item = (*slot)->value;
    if (item->kind == VALUE_CLASS || item->kind == VALUE_LIBRARY)
      array_push(arena, &allowance->families, family_of(arena, item));
    else
      allowance->is_open = true;
  }
}

static void record_allowance(Inspection *in, const Call *call) {
  const Value *lists = argument_or(call, 0, "safe_globals", UNKNOWN);
  for (uint32_t i = 0; i < alternative_count(lists); i++)
    allow_items(in, alternative_at(lists, i).value);
}

static void refuse(const Save *save, const Mark *mark, const Path *path, const Doubt *doubt) {
  Inspection *in = save->in;
  Fault fault = fault_from(in, &(Hit){*mark, path, OPERATION_LOAD}, save->use);
  grade(in, &fault, LEVEL_ERROR, doubt);
  // A library value may be the result of any call, which says nothing about its class.
  const char *family =
      path->value->kind == VALUE_OBJECT ? family_of(&in->result->arena, path->value) : NULL;
  // An uncalled method is a mistake whichever way it is loaded.
  if (check_of(in->ev.library->index, mark->pattern) == CHECK_NEVER_USEFUL)
    report_fault(in, &fault);
  else
    array_push(&in->result->arena, &save->checkpoint->refused, (Refusal){fault, family});
}

// torch.save({"kind": torch.Tensor, "container": OrderedDict}, path)
static bool is_on_allow_list(Arena *arena, const Symbol *symbol) {
  const char *name = name_text(arena, symbol->name);
  return weights_only_allows_from(name) != ANY_FUTURE_TORCH ||
         weights_only_allows_from(arena_printf(arena, "builtins.%s", name)) != ANY_FUTURE_TORCH;
}

// What the loader would say the value is, or NULL if it takes the value or we cannot tell.
static const char *refused_as(Evaluator *ev, const Value *value) {
  const Object *object = value->kind == VALUE_OBJECT ? value->object : NULL;
  if (value->marks && (value->marks->pattern->breaks & OPERATION_PICKLE)) return NULL;
  if (value->kind == VALUE_FUNCTION || value->kind == VALUE_METHOD) return "a function";
  if (value->kind == VALUE_CLASS) return "a class";
  if (value->kind == VALUE_LIBRARY)
    return kinds_of(ev, value) & (KIND_CLASS | KIND_FUNCTION) &&
                   !has_trait(value->symbol, TRAIT_DTYPE) &&
                   !is_on_allow_list(ev->arena, value->symbol)
               ? "a function or class"
               : NULL;
  const Class *unbuilt = value->kind == VALUE_UNKNOWN ? package_class_of(ev, value) : NULL;
  if (unbuilt) return arena_printf(ev->arena, "an instance of `%.*s`", NAME_ARG(unbuilt->name));
  if (!object || !(object->class || object->is_model)) return NULL;
  if (object->is_model) return "a whole model";
  return arena_printf(ev->arena, "an instance of `%.*s`", NAME_ARG(object->class->name));
}

static void refuse_as(const Save *save, const char *what, const Path *path, const Doubt *doubt) {
  const PatternList *patterns = &save->in->ev.library->index->by_check[CHECK_REFUSED];
  Site origin = {save->use->call->site.module, save->use->argument->node};
  if (patterns->count && origin.node)
    refuse(save, &(Mark){patterns->items[0], origin, name_of(what)}, path, doubt);
}

static const Mark *refused_mark(const Value *value) {
  const Mark *mark = value->marks;
  while (mark && !(mark->pattern->breaks & OPERATION_LOAD)) mark = mark->next;
  return mark;
}

static bool is_always_refused(Evaluator *ev, const Value *value) {
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    const Value *one = alternative_at(value, i).value;
    if (!refused_mark(one) && !refused_as(ev, one)) return false;
  }
  return true;
}

static void search_refused(const Save *save, Path link, const Doubt *doubt, int depth) {
  Evaluator *ev = &save->in->ev;
  const Value *whole = link.value;
  bool is_sure = whole->kind == VALUE_CHOICE && is_always_refused(ev, whole);
  for (uint32_t i = 0; i < alternative_count(whole) && take_step(ev); i++) {
    Alternative one = alternative_at(whole, i);
    if (!one.doubt || (is_sure && !is_unusual(one.doubt))) one.doubt = doubt;
    link.value = one.value;
    const Path *path = path_below_holder(ev, link);
    const Mark *mark = refused_mark(one.value);
    const char *what = mark ? NULL : refused_as(ev, one.value);
    if (mark) refuse(save, mark, path, one.doubt);
    if (what) refuse_as(save, what, path, one.doubt);
    if (mark || what || !depth || one.value->kind != VALUE_OBJECT) continue;
    const Object *container = one.value->object;
    if (container->kind == OBJECT_INSTANCE || container->kind == OBJECT_ITERATOR) continue;
    for (uint32_t at = 0; at < container->items->slots.count; at++) {
      const Slot *slot = container->items->slots.items[at];
      search_refused(save, (Path){path, container, slot, true, at, slot->value}, one.doubt,
                     depth - 1);
    }
  }
}

static Checkpoint checkpoint_at(Inspection *in, const Call *call, const Value *file) {
  Evaluator *ev = &in->ev;
  const Object *object = object_of(file);
  // A file object remembers the path that it was opened with.
  if (object && object->inner && object->type != ev->library->path_type) file = object->inner;
  object = object_of(file);
  // `--resume` is empty by default, and names any file when it is used.
  Name path = text_of(ev, file);
  if (!path.length) path = name_of(WILDCARD);
  return (Checkpoint){.place = place_of(ev, call->site),
                      .path = name_text(&in->result->arena, path),
                      .is_exact =
                          (object && object->inner ? object->inner : file)->kind == VALUE_STRING,
                      .identity = object ? (uint32_t)(id_of(object) >> 3) : 0};
}

static void add_keys(Inspection *in, Checkpoint *checkpoint, const Table *table) {
  Arena *arena = &in->result->arena;
  array_each (slot, &table->slots) {
    Name name = (*slot)->name;
    if (name_in_list(name, MODEL_METHODS) && is_guess(*slot))
      checkpoint->is_model = true;
    else if (name.length && !name_in_list(name, "get pop to " WILDCARD))
      array_push(arena, &checkpoint->keys, name_text(arena, name));
  }
}

static bool is_same_file(const Checkpoint *a, const Checkpoint *b) {
  return a->is_exact && b->is_exact && strcmp(a->path, b->path) == 0;
}

// What is written over before anyone has read it can do no harm.
static void forget_overwritten(Inspection *in, const Checkpoint *later) {
  if (!later->is_exact || path_doubt(&in->ev)) return;
  array_each (load, pending_loads(in)) {
    if (is_same_file(&load->checkpoint, later)) return;
  }
  array_each (save, &file_use(in)->saves) {
    if (is_same_file(save, later)) save->refused.count = 0;
  }
}

static void record_save(Inspection *in, const Use *use) {

  Checkpoint checkpoint = checkpoint_at(in, use->call, argument_or(use->call, 1, "f", UNKNOWN));
  Save save = {in, use, &checkpoint};
  const Value *content = likeliest(use->argument->value);
  search_refused(&save, (Path){.value = use->argument->value}, NULL, MAX_CHECKPOINT_DEPTH);
  const Value *protocol = argument_or(use->call, 3, "pickle_protocol", NONE);
  if (protocol->kind == VALUE_INTEGER && protocol->integer >= FIRST_REFUSED_PROTOCOL)
    refuse_as(&save, "a pickle protocol above 3",
              path_below_holder(&in->ev, (Path){.value = UNKNOWN}), NULL);
  if (content->kind == VALUE_OBJECT && content->object->is_model)
    checkpoint.is_model = true;
  else if (content->kind == VALUE_OBJECT)
    add_keys(in, &checkpoint, content->object->items);
  forget_overwritten(in, &checkpoint);
  array_push(&in->result->arena, &file_use(in)->saves, checkpoint);
}

// The variable is set by code that no root need run, so we look for its name.
static bool turns_default_off(Evaluator *ev) {
  const Module *modules[] = {ev->root_module, ev->frame->scope->module};
  for (size_t i = 0; i < COUNT_OF(modules); i++) {
    const Source *source = unit_of(ev, modules[i])->source;
    if (source_contains(source, name_of("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"))) return true;
  }
  return false;
}

static void record_load(Inspection *in, const Call *call, const Value *content) {
  const Value *weights_only = argument_or(call, -1, "weights_only", NULL);
  bool is_default =
      weights_only ? usual_value(weights_only)->kind == VALUE_NONE : !call->has_more_keywords;
  bool is_explicit = weights_only && truth_of(weights_only).usual == YES;
  if ((!is_default && !is_explicit) || !object_of(content)) return;
  if (!is_explicit && turns_default_off(&in->ev)) return;
  PendingLoad load = {checkpoint_at(in, call, argument_or(call, 0, "f", UNKNOWN)), content->object};
  load.checkpoint.is_explicit = is_explicit;

  array_push(in->ev.arena, pending_loads(in), load);
}

static void finish_loads(Inspection *in) {
  array_each (load, pending_loads(in)) {
    add_keys(in, &load->checkpoint, load->content->attributes);
    array_each (slot, &load->content->items->slots) {
      Arena *arena = &in->result->arena;
      array_push(arena, &load->checkpoint.optional_keys, name_text(arena, (*slot)->name));
    }
    array_push(&in->result->arena, &file_use(in)->loads, load->checkpoint);
  }
}

static void observe_use(Inspection *in, const Event *event) {
  Check check = check_of_use(in, event);
  const PatternList *refusals = &in->ev.library->index->by_check[CHECK_REFUSED];
  if (check == CHECK_EVERYWHERE && refusals->count &&
      refusals->items[0]->rule == event->pattern->rule)
    record_allowance(in, event->call);
  if (in->ev.mode.guarded) return;
  if (check == CHECK_LOAD) record_load(in, event->call, event->value);
  if (check != CHECK_SAVE) return;
  array_each (reference, &event->pattern->on) {
    Use use = {event->call, referenced_argument(event->call, *reference), event->pattern->performs};
    if (use.argument) record_save(in, &use);
  }
}

// Its other half may be anywhere.
static bool has_half_a_pair(const RootResult *result, const PatternIndex *index) {
  (void)index;
  const FileUse *files = record_of(result, &load_pass);
  if (!files) return false;
  array_each (save, &files->saves) {
    if (save->refused.count) return true;
  }
  return files->loads.count > 0;
}

const Pass load_pass = {sizeof(PendingLoads),
                        sizeof(FileUse),
                        .observe = observe_use,
                        .finish_root = finish_loads,
                        .needs_whole_project = has_half_a_pair,
                        .conclude = pair_loads};
