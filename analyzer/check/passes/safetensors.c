// What safetensors refuses to write. It takes one flat dictionary of contiguous tensors that share
// no memory, and metadata that is all text. `save_pretrained` sees to the order in memory, and to
// the ties that the class declares.

#include "check/passes/state.h"
#include "check/wording.h"
#include "flow/torch/tensor.h"

enum { MAX_LAYER_DEPTH = 32 };

// The patterns of the check `tied`, in the order of their query.
typedef enum { SHARED_WEIGHT, SHARED_LAYER } Tie;

typedef struct {
  Inspection *in;
  Use use;
  bool keeps_order; // the tensors are written as they lie in memory
  Check tie_check;
  IdMap first_paths; // a layer or a Weight to the Path by which it was first reached
} Save;

// `model.save_pretrained(save_directory=path)` has no argument to point at.
static Site saved_at(const Save *save) {
  const Argument *argument = save->use.argument;
  return argument ? (Site){save->use.call->site.module, argument->node} : save->use.call->site;
}

static void report(const Save *save, Hit hit, const char *statement) {
  Inspection *in = save->in;
  if (!hit.mark.pattern || !hit.mark.origin.node) return;
  Fault fault = fault_from(in, &hit, &save->use);
  Arena *arena = &in->result->arena;
  const Finding *finding = &fault.finding;
  const char *what = described(arena, hit.mark.pattern, fault.subject);
  if (statement)
    fault.statement = arena_printf(arena, "%s %s, so %s fails", statement, what, fault.use_name);
  else if (finding->attribute)
    state_about_holder(in, &fault, arena_printf(arena, "so %s fails", fault.use_name));
  grade(in, &fault, LEVEL_ERROR, hit.doubt);
  report_fault(in, &fault);
}

static Site stored_at(const Value *value) {
  const Step *step = value->steps;
  return step ? (Site){step->site.module, step->chosen ? step->chosen : step->site.node}
              : (Site){0};
}

static uint32_t time_of(const Path *path) {
  return path->value->steps ? path->value->steps->time : 0;
}

// The later of the two stores is the one that ties.
static void meet(Save *save, const void *shared, const Path *path, Tie tie, const Doubt *doubt) {
  const Hit *first = id_map_get(&save->first_paths, id_of(shared));
  if (!first) {
    Hit hit = {.path = path, .doubt = doubt};
    id_map_put(save->in->ev.arena, &save->first_paths, id_of(shared),
               arena_copy(save->in->ev.arena, &hit, sizeof hit));
    return;
  }
  // Two arms of one branch may each have stored it in a place of their own.
  if (first->path->slot == path->slot || (first->doubt && doubt && first->doubt != doubt)) return;
  const Path *later = time_of(first->path) > time_of(path) ? first->path : path;
  Site origin = stored_at(later->value);
  if (!origin.node && later->parent) origin = later->holder->site;
  Mark mark = {pattern_with(save->in, save->tie_check, tie), origin, .is_on_layer = true};
  report(save, (Hit){mark, later, OPERATION_SAVE, graver(doubt, first->doubt)}, NULL);
}

// nn.Conv2d(3, 8, 3), whose weight has more than one order in memory
static bool has_wide_kernel(const Object *layer) {
  const Node *call = layer->site.node;
  if (!is_torch_layer(layer))
    return has_trait(layer->type, TRAIT_PARTS) &&
           name_starts_with(layer->type->name, "torchvision.");
  if (!name_ends_with(layer->type->name, "Conv2d") || !call || call->kind != NODE_CALL)
    return false;
  for (uint32_t i = 1; i < call->count; i++) {
    const Node *argument = call->children[i];
    bool is_keyword = argument->kind == NODE_KEYWORD;
    if (is_keyword && name_is(argument->name, "groups")) return false;
    bool counts =
        is_keyword ? name_in_list(argument->name, "in_channels kernel_size") : i == 1 || i == 3;
    const Node *size = is_keyword ? argument->children[0] : argument;
    if (counts && size->kind == NODE_INTEGER && size->integer == 1) return false;
  }
  return true;
}

static bool has_keys(Evaluator *ev, const Value *model) {
  Layers layers = layers_of(ev, model, true);
  array_each (layer, &layers) {
    if (has_unseen_weights(layer->value->object) && layer->value->object->frozen != FROZEN_SOME)
      return true;
    array_each (slot, &layer->value->object->attributes->slots) {
      if ((*slot)->value->kind == VALUE_TENSOR && (*slot)->value->tensor.weight) return true;
    }
  }
  return false;
}

static void check_layer(Save *save, const Path *path, const Doubt *doubt, int depth);

static void check_part(Save *save, Path link, const Doubt *doubt, int depth) {
  Evaluator *ev = &save->in->ev;
  const Value *value = link.value;
  if (value->kind == VALUE_OBJECT && value->object->is_model) {
    const Path *path = path_below_holder(ev, link);
    bool is_again = id_map_get(&save->first_paths, id_of(value->object));
    if (is_again && value->object->stands_for_many) return;
    if (!is_again || has_keys(ev, value)) meet(save, value->object, path, SHARED_LAYER, doubt);
    if (!is_again && depth) check_layer(save, path, doubt, depth - 1);
  }
  if (value->kind != VALUE_TENSOR ||
      (!value->tensor.weight && link.slot->is_buffer != BUFFER_PERSISTENT))
    return;
  const Path *path = path_below_holder(ev, link);
  const Weight *weight = value->tensor.weight;
  if (weight) meet(save, weight->memory ? weight->memory : weight, path, SHARED_WEIGHT, doubt);
  const Mark *strided = save->keeps_order ? mark_with_check(ev, value, CHECK_STRIDED) : NULL;
  if (strided) report(save, (Hit){*strided, path, OPERATION_SAVE, doubt}, NULL);
}

static void check_table(Save *save, const Path *path, const Table *table, const Doubt *doubt,
                        int depth) {
  const Object *holder = path->value->object;
  for (uint32_t at = 0; at < table->slots.count && take_step(&save->in->ev); at++) {
    const Slot *slot = table->slots.items[at];
    for (uint32_t i = 0; i < alternative_count(slot->value); i++) {
      Alternative one = alternative_at(slot->value, i);
      check_part(save, (Path){path, holder, slot, table == holder->items, at, one.value},
                 graver(one.doubt, doubt), depth);
    }
  }
}

static void check_layer(Save *save, const Path *path, const Doubt *doubt, int depth) {
  Evaluator *ev = &save->in->ev;
  const Object *layer = path->value->object;
  if (saves_itself(ev, path->value)) return;
  // Which of the weights the patterns of a declaration cover is more than we can tell.
  bool declares_ties =
      layer->class &&
      (class_member(ev, layer->class, name_of("_tied_weights_keys"), NULL)->kind != VALUE_ABSENT ||
       table_find(layer->attributes, name_of("_tied_weights_keys")));
  if (declares_ties && save->tie_check == CHECK_UNDECLARED_TIE) return;
  if (save->keeps_order && layer->is_channels_last && has_wide_kernel(layer)) {
    Mark mark = {pattern_with(save->in, CHECK_CHANNELS_LAST, 0), saved_at(save)};
    report(save,
           (Hit){mark, path_below_holder(ev, (Path){.value = UNKNOWN}), OPERATION_SAVE, doubt},
           "The state dict holds");
  }
  check_table(save, path, layer->attributes, doubt, depth);
  check_table(save, path, layer->items, doubt, depth);
}

static void check_model(Save *save, const Value *model) {
  for (uint32_t i = 0; model && i < alternative_count(model); i++) {
    Alternative one = alternative_at(model, i);
    save->first_paths = (IdMap){0};
    if (one.value->kind == VALUE_OBJECT && one.value->object->is_model)
      check_layer(save, path_below_holder(&save->in->ev, (Path){.value = one.value}), one.doubt,
                  MAX_LAYER_DEPTH);
  }
}

// What the value is, if it is plainly no tensor; otherwise NULL.
static const char *other_than_tensor(const Value *value) {
  if (is_number(value)) return "a number";
  if (is_textual(value)) return "a string";
  if (value->kind == VALUE_NONE) return "`None`";
  if (value->kind != VALUE_OBJECT) return NULL;
  const Object *object = value->object;
  if (object->is_array) return "a NumPy value";
  if (object->is_model) return "a model";
  if (object->kind == OBJECT_INSTANCE || object->kind == OBJECT_ITERATOR) return NULL;
  return object->kind == OBJECT_DICT ? "a dictionary" : "a sequence";
}

static void report_entry(const Save *save, Check check, const Path *path, const char *what,
                         const Doubt *doubt) {
  Site origin = stored_at(path->value);
  if (!origin.node || path->value->steps->kind != STEP_ITEM)
    origin = path->holder ? path->holder->site : (Site){0};
  if (!origin.node) origin = saved_at(save);
  Mark mark = {pattern_with(save->in, check, 0), origin, name_of(what), .is_on_layer = true};
  Arena *arena = save->in->ev.arena;
  Name key = path->slot ? path->slot->name : (Name){0};
  const char *whole = check == CHECK_NO_TEXT ? "metadata" : "dictionary";
  const char *opening =
      !path->slot ? "What is saved is"
      : key.length && !name_contains(key, WILDCARD)
          ? arena_printf(arena, "The %s's entry `\"%.*s\"` is", whole, NAME_ARG(key))
          : arena_printf(arena, "An entry of the %s is", whole);
  report(save, (Hit){mark, path, OPERATION_SAVE, doubt}, opening);
}

static void check_entry(Save *save, const Path *path, const Doubt *doubt, Check check) {
  Evaluator *ev = &save->in->ev;
  const Value *value = path->value;
  if (check == CHECK_NO_TEXT) {
    const Value *usual = usual_value(value);
    const char *what = usual->kind == VALUE_TENSOR ? "a tensor"
                       : is_textual(usual)         ? NULL
                                           : other_than_tensor(is_number(usual) ? usual : value);
    if (what) report_entry(save, check, path, what, doubt);
    return;
  }
  const char *what = other_than_tensor(value);
  if (what) report_entry(save, check, path, what, doubt);
  const Mark *strided = mark_with_check(ev, value, CHECK_STRIDED);
  if (strided) {
    Mark mark = *strided;
    mark.is_on_layer = true;
    report(save, (Hit){mark, path, OPERATION_SAVE, doubt}, "The dictionary holds");
  }
  if (value->kind != VALUE_TENSOR) return;
  const Weight *weight = value->tensor.weight ? value->tensor.weight : value->tensor.view_of;
  if (weight && path->slot->name.length && !name_contains(path->slot->name, WILDCARD))
    meet(save, weight->memory ? weight->memory : weight, path, SHARED_WEIGHT, doubt);
  // An entry that a test lets through may well be there without its twin.
  const Mark *entry = mark_with_check(ev, value, CHECK_SNAPSHOT);
  if (!entry || !entry->state || doubt || entry->state->has_lost_items ||
      path->holder->has_lost_items)
    return;
  save->keeps_order = false;
  check_model(save, state_dict_model(entry->state));
}

static void check_entries(Save *save, const Value *dict, const Doubt *doubt, Check check) {
  Evaluator *ev = &save->in->ev;
  const Path *top = path_below_holder(ev, (Path){.value = dict});
  const Table *items = dict->object->items;
  for (uint32_t at = 0; at < items->slots.count; at++) {
    const Slot *slot = items->slots.items[at];
    for (uint32_t i = 0; i < alternative_count(slot->value); i++) {
      Alternative one = alternative_at(slot->value, i);
      Path link = {top, dict->object, slot, true, at, one.value};
      check_entry(save, path_below_holder(ev, link), graver(one.doubt, doubt), check);
    }
  }
}

// Entries that were replaced under keys which we cannot tell may be any of those that we know.
static bool is_settled_dict(const Value *value) {
  return value->kind == VALUE_OBJECT && value->object->kind == OBJECT_DICT &&
         !value->object->is_model && !value->object->was_reworked;
}

// save_file(tensors, path, metadata)
static void check_file(Inspection *in, const Event *event) {
  Save save = {in,
               {event->call, find_argument(event->call, 0, "tensors"), OPERATION_SAVE},
               true,
               CHECK_TIED};
  bool takes_model = name_is(name_last_part(event->call->symbol->name), "save_model");
  const Value *tensors = save.use.argument && !takes_model ? save.use.argument->value : UNKNOWN;
  for (uint32_t i = 0; i < alternative_count(tensors); i++) {
    Alternative one = alternative_at(tensors, i);
    if (one.value->kind == VALUE_OBJECT && one.value->object->is_model)
      report_entry(&save, CHECK_NO_TENSOR, path_below_holder(&in->ev, (Path){.value = one.value}),
                   "a model", one.doubt);
    if (!is_settled_dict(one.value)) continue;
    if (!one.doubt && !one.value->object->has_lost_items)
      check_model(&save, state_dict_model(one.value->object));
    check_entries(&save, one.value, one.doubt, CHECK_NO_TENSOR);
  }
  bool has_path = !name_is(name_last_part(event->call->symbol->name), "save");
  save.use.argument = find_argument(event->call, has_path ? 2 : 1, "metadata");
  if (save.use.argument && is_settled_dict(save.use.argument->value))
    check_entries(&save, save.use.argument->value, NULL, CHECK_NO_TEXT);
}

static void observe(Inspection *in, const Event *event) {
  Check check = check_of_use(in, event);
  if (in->ev.mode.guarded) return;
  if (check == CHECK_SAFETENSORS) check_file(in, event);
  if (check != CHECK_SAVE_PRETRAINED || !event->call->receiver) return;
  Argument model = {.value = event->call->receiver, .node = event->site.node};
  Save save = {in, {event->call, &model, OPERATION_SAVE}, .tie_check = CHECK_UNDECLARED_TIE};
  check_model(&save, model.value);
}

const Pass safetensors_pass = {.observe = observe};
