// The pass that records each torch.save and torch.load: which file it means, and what for.

#include "check/files/files.h"

#include "check/passes/wrapper.h"
#include "flow/config/config.h"
#include "flow/library/intent.h"
#include "flow/torch/model.h"

enum { MAX_WRAPPERS = 4, MAX_PURPOSE_CALLS = 2 };

FileUse *file_use(Inspection *in) {
  FileUse *files = pass_record(in, &files_pass);
  files->root = in->result->root;
  files->index = in->ev.library->index;
  return files;
}

static CodeId code_id(const Node *node) {
  return node ? (CodeId)node->span.start << 32 | node->span.end : 0;
}

static ClassId class_id(Evaluator *ev, const Class *class) {
  Place place = class ? place_of(ev, class->site) : (Place){0};
  return place.unit ? place.unit->source->text + place.span.start : NULL;
}

// A model that rewrites its keys, that is a wrapper of the project's own, or that a module's
// statements may have compiled.
static bool names_its_own_way(Evaluator *ev, const Value *model) {
  const Table *attributes = model->object->attributes;
  const Slot *module = table_find(attributes, name_of("module"));
  if (model->object->is_global || (module && !is_guess(module))) return true;
  array_each (slot, &attributes->slots) {
    if (name_contains((*slot)->name, "state_dict_") && name_ends_with((*slot)->name, "hooks"))
      return true;
  }
  return own_method(ev, model, "_load_from_state_dict") ||
         own_method(ev, model, "_save_to_state_dict");
}

// False if the guards may have ruled the wrapping out.
static bool note_wrapping(Inspection *in, Prefix *prefix, const Value *wrapper,
                          const Guards *at_use) {
  Site site = is_compiled(wrapper) ? *wrapper->compiled_at : wrapper->object->site;
  const Guards *at_wrapping = wrapping_guards(in, site.node);
  if (!at_wrapping) return false;
  Guards own = guards_beyond(&in->ev, at_wrapping, at_use);
  Guards others = guards_beyond(&in->ev, at_use, at_wrapping);
  if (follow_wrapping(&others, &own)) return false;
  const Guard *guard = deciding_guard(&own);
  if (prefix->call && (prefix->condition || !guard)) return true;
  prefix->wrapping = place_of(&in->ev, site);
  prefix->call = code_id(site.node);
  for (const Step *step = wrapper->steps; step; step = step->previous)
    prefix->is_handed_out |= step->kind == STEP_RETURNED;
  if (!guard) return true;
  prefix->needs_option = wrapping_option(in, site.node) != NULL;
  prefix->chooser = code_id(guard->function);
  prefix->condition =
      arena_printf(&in->result->arena, "when `%s` is %s", quoted_source(in, guard->condition),
                   guard->holds ? "true" : "false");
  return true;
}

typedef struct {
  Inspection *in;
  Naming *naming;
  const Guards *guards;
} Namer;

static void add_prefix(const Namer *namer, Prefix prefix) {
  array_each (known, &namer->naming->prefixes) {
    if (strcmp(known->text, prefix.text) == 0) return;
  }
  array_push(&namer->in->result->arena, &namer->naming->prefixes, prefix);
}

static Prefix prefix_within(Arena *arena, Prefix outer, const Value *wrapper) {
  outer.text =
      arena_printf(arena, "%s%s", outer.text, is_compiled(wrapper) ? "_orig_mod." : "module.");
  if (wrapper->object->is_by_launch && !outer.condition) outer.condition = WHEN_LAUNCHED;
  return outer;
}

static void add_prefixes(const Namer *namer, const Value *model, Prefix outer, int depth) {
  Evaluator *ev = &namer->in->ev;
  for (uint32_t i = 0; i < alternative_count(model); i++) {
    const Value *one = alternative_at(model, i).value;
    Prefix prefix = outer;
    if (is_wrapper(one) || is_compiled(one)) {
      prefix = prefix_within(&namer->in->result->arena, outer, one);
      if (depth && note_wrapping(namer->in, &prefix, one, namer->guards))
        add_prefixes(namer, wrapped_model(ev, one), prefix, depth - 1);
      else
        namer->naming->has_unknown = true;
    } else if (one->kind == VALUE_OBJECT && one->object->is_model && !names_its_own_way(ev, one)) {
      if (one->object->class) namer->naming->class = class_id(ev, one->object->class);
      add_prefix(namer, prefix);
    } else if (one->kind == VALUE_UNKNOWN &&
               (*outer.text || (one->object && one->object->is_bare))) {
      add_prefix(namer, prefix);
    } else {
      namer->naming->has_unknown = true;
    }
  }
}

void add_naming(Inspection *in, Naming *naming, const Value *model, Site use,
                const Guards *guards) {
  add_prefixes(&(Namer){in, naming, guards}, model, (Prefix){"", .use = place_of(&in->ev, use)},
               MAX_WRAPPERS);
}

typedef struct {
  Name model;
  bool found;
} Unwrapping;

// net = model.module if is_wrapped else model, net = getattr(model, "module", model)
static bool find_unwrapping(void *context, const Node *node) {
  Unwrapping *search = context;
  search->found |= node->kind == NODE_ASSIGN && node->children[1]->kind == NODE_NAME &&
                   name_equals(node->children[1]->name, search->model) &&
                   mentions(node->children[0], name_of("module"));
  return !search->found;
}

bool unwraps_receiver(Evaluator *ev, Site call) {
  const Node *callee = call.node && call.node->kind == NODE_CALL ? call.node->children[0] : NULL;
  const Node *code = running_code(ev, ev->frame);
  if (!callee || callee->kind != NODE_ATTRIBUTE || !code) return false;
  const Node *model = callee->children[0];
  if (model->kind == NODE_ATTRIBUTE && name_is(model->name, "module"))
    return !name_is(term_of(model->children[0]), "self");
  Unwrapping search = {term_of(model)};
  if (model->kind == NODE_NAME) node_walk(code, find_unwrapping, &search);
  Guards guards = guards_around(ev, call);
  array_each (guard, &guards) {
    search.found |= guard->is_local && mentions(guard->other_arm, name_of("module")) &&
                    mentions(guard->other_arm, callee->name) &&
                    mentions(guard->other_arm, search.model);
  }
  return search.found;
}

static void note_state_dict(Inspection *in, const Event *event) {
  Demands *state = pass_state(in, &files_pass);
  Taking taking = {guards_around(&in->ev, event->site), unwraps_receiver(&in->ev, event->site)};
  id_map_put(in->ev.arena, &state->takings, id_of(event->value->object),
             arena_copy(in->ev.arena, &taking, sizeof taking));
}

static ClassId owner_of_call(Evaluator *ev) {
  const Scope *scope = ev->frame->scope;
  const Object *self = scope->self ? object_of(scope->self) : NULL;
  return class_id(ev, self && self->class ? self->class : scope->class);
}

static Checkpoint *checkpoint_at(Inspection *in, const Call *call, int position,
                                 Operations performed) {
  Evaluator *ev = &in->ev;
  bool is_pickled = performed != OPERATION_RESTORE;
  const Value *file = argument_or(call, position, is_pickled ? "f" : "filename", UNKNOWN);
  const Object *object = object_of(file);
  // A file object remembers the path that it was opened with.
  if (object && object->inner && object->type != ev->library->path_type) file = object->inner;
  object = object_of(file);
  // `--resume` is empty by default, and names any file when it is used.
  Name path = text_of(ev, file);
  if (!path.length) path = name_of(WILDCARD);
  Checkpoint checkpoint = {.root = file_use(in),
                           .place = place_of(ev, call->site),
                           .path = name_text(&in->result->arena, path),
                           .is_pickled = is_pickled,
                           .is_exact = (object && object->inner ? object->inner : file)->kind ==
                                       VALUE_STRING,
                           .identity = object ? (uint32_t)(id_of(object) >> 3) : 0,
                           .owner = owner_of_call(ev)};
  checkpoint.plain_name = plain_name(checkpoint.path);
  return arena_copy(&in->result->arena, &checkpoint, sizeof checkpoint);
}

static bool is_same_file(const Checkpoint *a, const Checkpoint *b) {
  return a->is_exact && b->is_exact && strcmp(a->path, b->path) == 0;
}

// What is written over before anyone has read it can do no harm.
static void forget_overwritten(Inspection *in, const Checkpoint *later) {
  if (!later->is_exact || path_doubt(&in->ev) || in->ev.config.offer) return;
  array_each (load, &file_use(in)->loads) {
    if (is_same_file(*load, later)) return;
  }
  array_each (save, &file_use(in)->saves) {
    if (is_same_file(*save, later)) (*save)->refused.count = 0;
  }
}

// Each further configuration runs the same lines again, and its files are not those of the others.
static bool is_repeated(Inspection *in, Checkpoint *const *earlier, uint32_t count, Site site) {
  for (uint32_t i = 0; in->ev.config.offer && i < count; i++)
    if (same_place(earlier[i]->place, place_of(&in->ev, site))) return true;
  return false;
}

static void add_kin(Inspection *in, Checkpoint *save, const Value *model) {
  const Class *class = model->kind == VALUE_OBJECT ? model->object->class : NULL;
  for (uint32_t i = 0; class && i < class->ancestors.count; i++) {
    const Value *base = class->ancestors.items[i];
    if (base->kind == VALUE_CLASS && !base->class->scope->module->is_installed)
      array_push(&in->result->arena, &save->kin, class_id(&in->ev, base->class));
  }
}

// A framework's weights are an unknown value with the model inside.
static void record_kin(Inspection *in, Checkpoint *save, const Value *checkpoint) {
  const Value *weights = setting_of(checkpoint, "state_dict");
  const Value *model =
      weights->kind == VALUE_UNKNOWN && weights->object ? weights->object->inner : NULL;
  if (!model || model->kind != VALUE_OBJECT || !model->object->is_model) return;
  add_kin(in, save, model);
  Layers parts = layers_of(&in->ev, model, false);
  array_each (part, &parts) add_kin(in, save, part->value);
}

// torch.save(VALUE, FILE)
static void record_save(Inspection *in, const Use *use) {
  Checkpoint *save = checkpoint_at(in, use->call, 1, use->performed);
  if (!save->place.module) return;
  save->content = content_of(in, use->argument->value, use->call->site);
  if (save->is_pickled) record_refusals(in, use, save);
  if (save->refused.count) record_kin(in, save, use->argument->value);
  const FileUse *files = file_use(in);
  if (!save->refused.count &&
      is_repeated(in, files->saves.items, files->saves.count, use->call->site))
    return;
  forget_overwritten(in, save);
  array_push(&in->result->arena, &file_use(in)->saves, save);
}

static void hear_purpose(Purpose *purpose, Name name) {
  if (name_suggests(name, INTENT_FOREIGN_FILE))
    *purpose = PURPOSE_FOREIGN;
  else if (!*purpose && name_suggests(name, INTENT_RESUME))
    *purpose = PURPOSE_RESUME;
}

static bool find_purpose(void *context, const Node *node) {
  hear_purpose(context, node->kind == NODE_STRING ? node->name : term_of(node));
  return true;
}

// Only the names around a load say whose file an option is for: `args.resume`, `args.pretrained`.
static Purpose purpose_of(Evaluator *ev, const Call *call) {
  Purpose purpose = PURPOSE_UNKNOWN;
  Guards guards = guards_around(ev, call->site);
  array_each (guard, &guards) {
    if (guard->is_local && guard->holds && !guard->is_passed)
      node_walk(guard->condition.node, find_purpose, &purpose);
  }
  const Node *node = call->site.node;
  const Frame *frame = ev->frame;
  for (int i = 0; i <= MAX_PURPOSE_CALLS && frame && node; i++) {
    node_walk(node, find_purpose, &purpose);
    if (frame->function) hear_purpose(&purpose, frame->function->name);
    if (purpose) break;
    node = frame->called_at.node;
    frame = frame->caller;
  }
  return purpose;
}

// torch.load(FILE)
static void record_load(Inspection *in, const Event *event) {
  const Call *call = event->call;
  const Value *content = event->value;
  Evaluator *ev = &in->ev;
  if (!object_of(content) || !call->site.node) return;
  const FileUse *files = file_use(in);
  if (is_repeated(in, files->loads.items, files->loads.count, call->site)) return;
  const Value *weights_only = argument_or(call, -1, "weights_only", NULL);
  bool is_default =
      weights_only ? usual_value(weights_only)->kind == VALUE_NONE : !call->has_more_keywords;
  is_default &= !find_argument(call, 2, "pickle_module");
  Checkpoint *load = checkpoint_at(in, call, 0, event->pattern->performs);
  load->is_explicit = weights_only && truth_of(weights_only).usual == YES;
  load->is_strict = (load->is_explicit || (is_default && is_strict_by_default(ev))) &&
                    !is_recovered(ev, call->site, "UnpicklingError PickleError");
  load->purpose = purpose_of(ev, call);
  load->demand = watch_loaded(in, pass_state(in, &files_pass), content->object, call->site);
  array_push(&in->result->arena, &file_use(in)->loads, load);
}

static void note_restored(Inspection *in, const Value *model) {
  const FileUse *files = record_of(in->result, &files_pass);
  Checkpoint *load = files && files->loads.count ? array_last(&files->loads) : NULL;
  const Object *object = model ? object_of(likeliest(model)) : NULL;
  if (load && !load->restored && object) load->restored = class_id(&in->ev, object->class);
}

static void observe(Inspection *in, const Event *event) {
  if (in->ev.mode.probe) return;
  if (record_of(in->result, &files_pass)) observe_demand(in, pass_state(in, &files_pass), event);
  if (event->kind == EVENT_STATE_DICT) note_state_dict(in, event);
  Check check = check_of_use(in, event);
  const PatternList *refusals = &in->ev.library->index->by_check[CHECK_REFUSED];
  if (check == CHECK_EVERYWHERE && refusals->count &&
      refusals->items[0]->rule == event->pattern->rule)
    record_allowance(in, event->call);
  if (check == CHECK_LOAD) record_load(in, event);
  if (check == CHECK_RESTORE) note_restored(in, event->call->receiver);
  if (check != CHECK_SAVE) return;
  array_each (reference, &event->pattern->on) {
    Use use = {event->call, referenced_argument(event->call, *reference), event->pattern->performs};
    if (use.argument) record_save(in, &use);
  }
}

static void note_own_format(Inspection *in, const Value *instance) {
  if (body_binders(instance->object->class->scope->body, name_of("load_state_dict")))
    file_use(in)->has_own_state_format = true;
}

static void finish_root(Inspection *in) {
  if (!record_of(in->result, &files_pass)) return;
  FileUse *files = file_use(in);
  finish_demands(in, pass_state(in, &files_pass));
  if (!files->saves.count && !files->loads.count) return;
  Arena *arena = &in->result->arena;
  const IdMap *entered = &in->ev.entered;
  for (uint32_t i = 0; i < entered->capacity; i++)
    if (entered->entries[i].value)
      id_map_put(arena, &files->passed, code_id(entered->entries[i].value), files);
  array_each (call, wrapping_calls(in)) id_map_put(arena, &files->passed, code_id(*call), files);
}

static void conclude(Conclusion *conclusion) {
  Arena *arena = conclusion->arena;
  Traffic traffic = {conclusion};
  array_each (result, conclusion->results) {
    const FileUse *files = record_of(*result, &files_pass);
    if (!files) continue;
    array_push(arena, &traffic.roots, files);
    array_each (save, &files->saves) array_push(arena, &traffic.saves, *save);
    array_each (load, &files->loads) array_push(arena, &traffic.loads, *load);
  }
  conclude_loads(&traffic);
  conclude_restores(&traffic);
}

const Pass files_pass = {sizeof(Demands),
                         sizeof(FileUse),
                         .observe = observe,
                         .after_building = note_own_format,
                         .finish_root = finish_root,
                         .has_half_in = has_half_in,
                         .conclude = conclude};
