// What the weights-only loader would refuse of a value that is saved, and what the program does to
// make it accept more.

#include "check/files/files.h"
#include "checkpoint/weights_only.h"
#include "flow/config/config.h"
#include "flow/torch/model.h"

enum { MAX_CHECKPOINT_DEPTH = 6 };

#define REFUSED_TYPES "argparse.Namespace types.SimpleNamespace numpy.ndarray omegaconf.DictConfig"
#define OFF_SWITCH "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"

typedef struct {
  Inspection *in;
  const Use *use;
  Checkpoint *checkpoint;
} Save;

static Name package_of(const Symbol *symbol) {
  while (symbol->parent && symbol->parent->parent) symbol = symbol->parent;
  return symbol->name;
}

static void allow_items(Arena *arena, Allowance *allowance, const Value *list) {
  if (list->kind != VALUE_OBJECT || !list->object->items->slots.count) {
    allowance->is_open = true;
    return;
  }
  allowance->is_open |= list->object->items->is_inexact;
  array_each (slot, &list->object->items->slots) {
    const Value *item = (*slot)->value;
    if (item->kind == VALUE_CLASS) {
      array_push(arena, &allowance->names, name_text(arena, item->class->name));
    } else if (item->kind == VALUE_LIBRARY) {
      array_push(arena, &allowance->names, name_text(arena, name_last_part(item->symbol->name)));
      array_push(arena, &allowance->names, name_text(arena, package_of(item->symbol)));
    } else {
      allowance->is_open = true;
    }
  }
}

// torch.serialization.add_safe_globals([Namespace])
void record_allowance(Inspection *in, const Call *call) {
  Allowance allowance = {call->site.module};
  const Value *lists = argument_or(call, 0, "safe_globals", UNKNOWN);
  for (uint32_t i = 0; i < alternative_count(lists); i++)
    allow_items(&in->result->arena, &allowance, alternative_at(lists, i).value);
  array_push(&in->result->arena, &file_use(in)->allowances, allowance);
}

// os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"
//
// The variable is set by code that no root need run, so we look for its name.
static bool turns_default_off(const Source *source) {
  Name text = {source->text, source->length};
  const char *found = name_find(text, name_of(OFF_SWITCH));
  if (!found) return false;
  const char *value = found + strlen(OFF_SWITCH);
  value += strspn(value, "\"'] =,:");
  return !name_in_list(name_of_bytes(value, strcspn(value, "\"'")), "0 false False no n");
}

bool is_strict_by_default(Evaluator *ev) {
  return !turns_default_off(unit_of(ev, ev->root_module)->source) &&
         !turns_default_off(unit_of(ev, ev->frame->scope->module)->source);
}

// The classes that pickle names for what a library's call gives, where that is not the callee.
static const struct {
  const char *maker, *needs;
} made_by[] = {
    {"pathlib.Path", "PosixPath WindowsPath"},  {"argparse.ArgumentParser.parse_args", "Namespace"},
    {"argparse.Namespace", "Namespace"},        {"types.SimpleNamespace", "SimpleNamespace"},
    {"collections.defaultdict", "defaultdict"},
};

// If we do not know the class, anything of its package will do.
static Name needed_for(const Object *object) {
  if (object->class) return object->class->name;
  for (size_t i = 0; i < COUNT_OF(made_by); i++)
    if (name_is(object->type->name, made_by[i].maker)) return name_of(made_by[i].needs);
  bool is_layer = object->is_model && name_starts_with(object->type->name, "torch.nn.");
  return is_layer ? name_last_part(object->type->name) : package_of(object->type);
}

static Refusal refusal_of(Inspection *in, const Fault *fault, const Value *value) {
  Arena *arena = &in->result->arena;
  Refusal refusal = {*fault, .hopeless_from = ANY_FUTURE_TORCH};
  refusal.is_annotated = value->kind == VALUE_UNKNOWN && value->object &&
                         value->object->is_argument && !value->object->is_model;
  if (value->kind != VALUE_OBJECT) return refusal;
  if (is_array(value)) {
    array_push(arena, &refusal.needs, "_reconstruct scalar");
    array_push(arena, &refusal.needs, "dtype");
    return refusal;
  }
  Layers parts = layers_of(&in->ev, value, true);
  for (uint32_t i = 0; i < (value->object->is_model ? parts.count : 1); i++) {
    const Value *part = parts.items[i].value;
    if (part->kind != VALUE_OBJECT || parts.items[i].doubt) continue;
    if (part->object->class || part->object->type)
      array_push(arena, &refusal.needs, name_text(arena, needed_for(part->object)));
  }
  if (value->object->kind == OBJECT_DICT && value->object->items->slots.count)
    refusal.hopeless_from = ONLY_PLAIN_DICTS_ARE_FILLED;
  return refusal;
}

// Lightning writes the checkpoint, so the cure lies in what it is told to record.
static const char *hyperparameter_help(Arena *arena, const Path *path) {
  for (; path->parent && path->parent->parent; path = path->parent) {
    const Slot *entry = path->parent->slot;
    if (path->slot && entry && !path->parent->parent->parent &&
        name_in_list(entry->name, "hyper_parameters datamodule_hyper_parameters"))
      return arena_printf(arena,
                          "Pass a plain value, or leave it out with `save_hyperparameters(ignore="
                          "[\"%.*s\"])` and give it again when you load. If you trust the file, "
                          "load it with `weights_only=False`.",
                          NAME_ARG(path->slot->name));
  }
  return NULL;
}

static void refuse(const Save *save, const Mark *mark, const Path *path, const Doubt *doubt) {
  Inspection *in = save->in;
  Fault fault = fault_from(in, &(Hit){*mark, path, OPERATION_LOAD}, save->use);
  fault.help = hyperparameter_help(&in->result->arena, path);
  grade(in, &fault, LEVEL_ERROR, doubt);
  // An uncalled method is a mistake whichever way it is loaded.
  if (check_of(in->ev.library->index, mark->pattern) != CHECK_NEVER_USEFUL)
    array_push(&in->result->arena, &save->checkpoint->refused, refusal_of(in, &fault, path->value));
  else if (!in->ev.mode.guarded)
    report_fault(in, &fault);
}

// torch.save({"kind": torch.Tensor, "container": OrderedDict}, path)
static bool is_on_allow_list(Arena *arena, const Symbol *symbol) {
  const char *name = name_text(arena, symbol->name);
  return weights_only_allows_from(name) != ANY_FUTURE_TORCH ||
         weights_only_allows_from(arena_printf(arena, "builtins.%s", name)) != ANY_FUTURE_TORCH;
}

// def save(config: Config, mean: np.ndarray)
static bool is_annotated_as_refused(Evaluator *ev, const Value *value) {
  const Object *object = value->kind == VALUE_UNKNOWN && !value->usual ? value->object : NULL;
  const Value *type = object && object->schema.length ? annotated_value(ev, object) : UNKNOWN;
  if (type->kind == VALUE_LIBRARY) return name_in_list(type->symbol->name, REFUSED_TYPES);
  // What a TypedDict or a protocol describes may be a plain value.
  return type->kind == VALUE_CLASS && type->class->kind != OBJECT_DICT &&
         (type->class->is_record || (type->class->traits & TRAIT_MODEL));
}

static bool is_refused_name(Evaluator *ev, const Value *value) {
  return (kinds_of(ev, value) & (KIND_CLASS | KIND_FUNCTION)) &&
         !has_trait(value->symbol, TRAIT_DTYPE) && !is_on_allow_list(ev->arena, value->symbol);
}

// Of a library's object that the loader is known to refuse; otherwise NULL.
static const Symbol *refused_type(const Value *value) {
  const Object *object = object_of(value);
  const Symbol *type = object ? object->type : NULL;
  if (!type || is_settings_object(object)) return type;
  bool is_refused = has_trait(type, TRAIT_TRANSFORM) || name_is(type->name, "functools.partial");
  return is_refused && value->kind == VALUE_OBJECT ? type : NULL;
}

// What the loader would say the value is, or NULL if it takes the value or we cannot tell.
static const char *refused_as(Evaluator *ev, const Value *value) {
  if (value->kind == VALUE_UNKNOWN && value->object && value->object->whole == value->object)
    return "a whole model";
  const Object *object = value->kind == VALUE_OBJECT ? value->object : NULL;
  if (value->marks && (value->marks->pattern->breaks & OPERATION_PICKLE)) return NULL;
  if (value->kind == VALUE_FUNCTION || value->kind == VALUE_METHOD) return "a function";
  if (value->kind == VALUE_CLASS) return "a class";
  if (value->kind == VALUE_LIBRARY)
    return is_refused_name(ev, value) ? "a function or class" : NULL;
  const Symbol *type = refused_type(value);
  if (type)
    return arena_printf(ev->arena, "an instance of `%.*s`", NAME_ARG(name_last_part(type->name)));
  const Class *unbuilt = value->kind == VALUE_UNKNOWN ? package_class_of(ev, value) : NULL;
  if (unbuilt) return arena_printf(ev->arena, "an instance of `%.*s`", NAME_ARG(unbuilt->name));
  if (value->kind == VALUE_UNKNOWN && value->object &&
      name_ends_with(value->object->schema, "nn.Module"))
    return "a whole model";
  if (is_annotated_as_refused(ev, value))
    return arena_printf(ev->arena, "an instance of `%.*s`",
                        NAME_ARG(name_last_part(value->object->schema)));
  if (!object || !(object->class || object->is_model)) return NULL;
  // We cannot tell whether an allow list has it.
  if (object->type && name_is(object->type->name, ANY_LAYER)) return NULL;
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

static void search_refused(const Save *save, Path link, const Doubt *doubt, int depth);

// What a layer's `get_extra_state` returns is an entry of the state dict.
static void search_extra_states(const Save *save, const Path *state, const Doubt *doubt,
                                int depth) {
  Evaluator *ev = &save->in->ev;
  Layers layers = layers_of(ev, state->value->object->inner, true);
  array_each (layer, &layers) {
    const Value *method = own_method(ev, layer->value, "get_extra_state");
    if (!method) continue;
    Trial trial = trial_begin(ev);
    Slot *slot = table_slot(&ev->heap, table_new(&ev->heap), name_of("_extra_state"));
    slot->value = call_with(ev, method, save->use->call->site, NULL, NULL, NULL);
    search_refused(save, (Path){state, state->value->object, slot, true, 0, slot->value},
                   graver(layer->doubt, doubt), depth);
    trial_end(ev, &trial);
  }
}

static void search_refused(const Save *save, Path link, const Doubt *doubt, int depth) {
  Evaluator *ev = &save->in->ev;
  const Value *whole = link.value;
  bool is_sure = whole->kind == VALUE_CHOICE && is_always_refused(ev, whole);
  for (uint32_t i = 0; i < alternative_count(whole) && take_step(ev); i++) {
    Alternative one = alternative_at(whole, i);
    one.doubt = is_sure && !is_unusual(one.doubt) ? doubt : graver(one.doubt, doubt);
    link.value = one.value;
    const Path *path = path_below_holder(ev, link);
    const Mark *mark = refused_mark(one.value);
    const char *what = mark ? NULL : refused_as(ev, one.value);
    if (mark) refuse(save, mark, path, one.doubt);
    if (what) refuse_as(save, what, path, one.doubt);
    if (mark || what || !depth || one.value->kind != VALUE_OBJECT) continue;
    const Object *container = one.value->object;
    if (container->kind == OBJECT_INSTANCE || container->kind == OBJECT_ITERATOR) continue;
    if (container->inner && !container->type) search_extra_states(save, path, one.doubt, depth - 1);
    for (uint32_t at = 0; at < container->items->slots.count; at++) {
      const Slot *slot = container->items->slots.items[at];
      search_refused(save, (Path){path, container, slot, true, at, slot->value}, one.doubt,
                     depth - 1);
    }
  }
}

// pickle.HIGHEST_PROTOCOL, -1, 5
static bool is_refused_protocol(const Value *protocol) {
  if (protocol->kind == VALUE_LIBRARY)
    return name_in_list(protocol->symbol->name, "pickle.HIGHEST_PROTOCOL pickle.DEFAULT_PROTOCOL");
  return protocol->kind == VALUE_INTEGER &&
         (protocol->integer < 0 || protocol->integer >= FIRST_REFUSED_PROTOCOL);
}

void record_refusals(Inspection *in, const Use *use, Checkpoint *save) {
  Save search = {in, use, save};
  search_refused(&search, (Path){.value = use->argument->value}, NULL, MAX_CHECKPOINT_DEPTH);
  if (!is_refused_protocol(argument_or(use->call, 3, "pickle_protocol", NONE))) return;
  uint32_t count = save->refused.count;
  refuse_as(&search, "a pickle protocol above 3",
            path_below_holder(&in->ev, (Path){.value = UNKNOWN}), NULL);
  if (save->refused.count > count) array_last(&save->refused).hopeless_from = 0;
}
