// Building objects from settings that name their class: Hydra's `_target_`, and `class_path` with
// `init_args`. The calls are made at the place of the user's call, so that the queries see them.

#include "flow/config/config.h"

#define HYDRA_KEYS "_target_ _partial_ _args_ _recursive_ _convert_"

static const Value *library_name(Evaluator *ev, const char *dotted) {
  return &library_symbol(ev->library, name_of(dotted))->value;
}

static const Value *imported_from_root(Evaluator *ev, Name dotted) {
  const Module *module = imported_module(ev->project, ev->root_module, 0, dotted);
  if (!module) return import_by_name(ev, dotted);
  return value_copy(ev->arena, &(Value){VALUE_MODULE, .module = module});
}

// "package.module.Class", "package.module:Class"
const Value *object_named(Evaluator *ev, const Value *dotted, Site site) {
  if (usual_value(dotted)->kind != VALUE_STRING)
    return dotted->kind == VALUE_CLASS ? dotted : UNKNOWN;
  const Value *value = NULL;
  for (const char *at = name_text(ev->arena, text_of(ev, dotted)); *at; at += *at != '\0') {
    Name part = name_of_bytes(at, strcspn(at, ".:"));
    if (!part.length || !take_step(ev)) return UNKNOWN;
    value = value ? get_attribute(ev, value, part, NULL) : imported_from_root(ev, part);
    at += part.length;
  }
  return value ? apply_name_origins(ev, site, decorated_function(ev, value)) : UNKNOWN;
}

void add_keywords(Evaluator *ev, Call *call, const Value *dict, const char *except) {
  const Object *source = known_dict(dict);
  bool is_missing = dict == ABSENT || dict->kind == VALUE_NONE;
  call->has_more_keywords |= source ? source->items->is_inexact : !is_missing;
  for (uint32_t i = 0; source && i < source->items->slots.count; i++) {
    const Slot *slot = source->items->slots.items[i];
    if (slot->name.length && is_shown(source, slot) && !name_in_list(slot->name, except) &&
        !referenced_argument(call, (ArgumentRef){-1, slot->name}))
      array_push(ev->arena, &call->arguments, (Argument){slot->name, slot->value, call->site.node});
  }
}

const Value *build_named(Evaluator *ev, const Value *name, const Value *callee, const Call *call) {
  if (!callee || callee == UNKNOWN) {
    let_escape(ev, call);
    return opaque_value(ev, call->site);
  }
  ConfigState *state = &ev->config;
  uint32_t place = state->readings.count;
  if (name->steps) note_setting(ev, call->site.node, name);
  bool is_noted = state->readings.count > place;
  state->has_built |= callee->kind == VALUE_CLASS;
  const Value *built = call_value(ev, callee, call);
  if (is_noted) state->readings.items[place].built = object_of(built);
  return built;
}

typedef struct {
  Site site;
  const char *containers; // the type that dicts and lists get, or NULL for plain ones
  int depth;
} Build;

static const Value *instantiated(Evaluator *ev, Build build, const Value *node, Call *call);

static const Value *with_parts_built(Evaluator *ev, Build build, const Value *node) {
  if (node->kind != VALUE_OBJECT || (!known_dict(node) && !known_list(node))) return node;
  if (!build.depth-- || !take_step(ev)) return UNKNOWN;
  if (setting_of(node, "_target_") != ABSENT)
    return instantiated(ev, build, node, &(Call){build.site});
  const Value *copy = converted(ev, node, build.containers);
  for (uint32_t i = 0; copy->kind == VALUE_OBJECT && i < copy->object->items->slots.count; i++) {
    Slot *slot = copy->object->items->slots.items[i];
    slot_write(&ev->heap, slot, with_parts_built(ev, build, slot->value));
  }
  return copy;
}

static const Value *control_key(const Value *node, const Call *call, const char *key) {
  return argument_or(call, -1, key, setting_of(node, key));
}

// `call` has the arguments that the code gives, which win over those of the settings.
static const Value *instantiated(Evaluator *ev, Build build, const Value *node, Call *call) {
  const Value *target = control_key(node, call, "_target_");
  const Value *conversion = control_key(node, call, "_convert_");
  const Value *recursive = control_key(node, call, "_recursive_");
  if (conversion != ABSENT)
    build.containers = name_is(text_of(ev, conversion), "none") ? OMEGACONF : NULL;
  const Value *callee = object_named(ev, target, build.site);
  bool is_partial = truth_of(control_key(node, call, "_partial_")).known == YES;
  Call made = {build.site, .has_more_positional = call->has_more_positional,
               .has_more_keywords = call->has_more_keywords};
  if (is_partial) add_argument(ev, &made, callee, build.site.node);
  Elements listed = elements_of(ev, setting_of(node, "_args_"));
  for (uint32_t i = 0; !find_argument(call, 0, NULL) && i < listed.items.count; i++)
    add_argument(ev, &made, listed.items.items[i].value, build.site.node);
  array_each (argument, &call->arguments) {
    if (!argument->keyword.length || !name_in_list(argument->keyword, HYDRA_KEYS))
      array_push(ev->arena, &made.arguments, *argument);
  }
  add_keywords(ev, &made, node, HYDRA_KEYS);
  array_each (argument, &made.arguments) {
    argument->value = truth_of(recursive).known == NO
                          ? converted(ev, argument->value, build.containers)
                          : with_parts_built(ev, build, argument->value);
  }
  return build_named(ev, target, is_partial ? library_name(ev, "functools.partial") : callee,
                     &made);
}

static const Value *instantiates(Evaluator *ev, const Call *call) {
  const Value *node = usual_value(argument_or(call, 0, "config", UNKNOWN));
  Build build = {call->site, OMEGACONF, MAX_DATA_DEPTH};
  if (node->kind == VALUE_NONE) return NONE;
  if (!known_dict(node) && !known_list(node)) return build_named(ev, UNKNOWN, UNKNOWN, call);
  Call rest = *call;
  rest.arguments.items++;
  rest.arguments.capacity = --rest.arguments.count;
  if (control_key(node, &rest, "_target_") != ABSENT) return instantiated(ev, build, node, &rest);
  return node->object->items->is_inexact ? build_named(ev, UNKNOWN, UNKNOWN, call)
                                         : with_parts_built(ev, build, node);
}

static const Value *locates(Evaluator *ev, const Call *call) {
  return object_named(ev, first_argument(call), call->site);
}

// eval("nets." + name), for a dotted name and nothing else
static const Value *evaluates_name(Evaluator *ev, const Call *call) {
  const Value *code = first_argument(call);
  if (code->kind != VALUE_STRING || call->arguments.count > 1) return UNKNOWN;
  const Value *value = NULL;
  const char *at = name_text(ev->arena, code->text);
  if (strpbrk(at, " ()[]{}+-*/,'\"")) return UNKNOWN;
  for (; *at && take_step(ev); at += *at != '\0') {
    Name part = name_of_bytes(at, strcspn(at, "."));
    value = value ? get_attribute(ev, value, part, NULL) : look_up_name(ev, part);
    at += part.length;
  }
  return value ? apply_name_origins(ev, call->site, decorated_function(ev, value)) : UNKNOWN;
}

// {class_path: nets.Net, init_args: {...}}. With a `class`, the settings may be just its arguments.
static const Value *from_class_path(Evaluator *ev, Call *call, const Value *node,
                                    const Value *class, int depth) {
  const Value *name = setting_of(node, "class_path");
  if (name == ABSENT && !class) return node;
  if (!depth) return UNKNOWN;
  add_keywords(ev, call, name == ABSENT ? node : setting_of(node, "init_args"), "");
  array_each (argument, &call->arguments)
    argument->value = from_class_path(ev, &(Call){call->site}, argument->value, NULL, depth - 1);
  return build_named(ev, name, name == ABSENT ? class : object_named(ev, name, call->site), call);
}

// instantiate_class(model.parameters(), settings)
static const Value *instantiates_class(Evaluator *ev, const Call *call) {
  Call made = {call->site};
  const Value *arguments = argument_or(call, 0, "args", UNKNOWN);
  bool is_tuple = arguments->kind == VALUE_OBJECT && arguments->object->kind == OBJECT_TUPLE;
  Elements listed = elements_of(ev, arguments);
  if (!is_tuple) add_argument(ev, &made, arguments, NULL);
  for (uint32_t i = 0; is_tuple && i < listed.items.count; i++)
    add_argument(ev, &made, listed.items.items[i].value, NULL);
  return from_class_path(ev, &made, argument_or(call, 1, "init", UNKNOWN), UNKNOWN, MAX_DATA_DEPTH);
}

static const Value *trainer_for(Evaluator *ev, Site site, const Value *settings) {
  Call call = {site};
  add_keywords(ev, &call, settings, "");
  array_each (argument, &call.arguments) {
    const Object *list = known_list(argument->value);
    for (uint32_t i = 0; list && i < list->items->slots.count; i++) {
      Slot *slot = list->items->slots.items[i];
      slot_write(&ev->heap, slot,
                 from_class_path(ev, &(Call){site}, slot->value, NULL, MAX_DATA_DEPTH));
    }
  }
  return call_value(ev, library_name(ev, "lightning.Trainer"), &call);
}

// LightningCLI(Model) is a whole program, whose `--config` picks a file with a `model`.
static const Value *runs_command_line(Evaluator *ev, const Call *call) {
  Value *program = opaque_value(ev, call->site);
  if (ev->root_definition) return program;
  ev->config.is_used = true;
  if (!takes_offer(ev, call->site)) {
    Question *question = open_question(ev, (Question){call->site, YAML_FILES});
    get_attribute(ev, unknown_settings(ev, call->site, question, NULL), name_of("model"), NULL);
    return program;
  }
  const Value *settings = settings_in(ev, project_file(ev->project, ev->config.offer->path), NULL);
  const Value *model =
      from_class_path(ev, &(Call){call->site}, setting_of(settings, "model"),
                      argument_or(call, 0, "model_class", UNKNOWN), MAX_DATA_DEPTH);
  store_attribute(ev, program->object, name_of("model"), model, (Store){0});
  const Value *trainer = trainer_for(ev, call->site, setting_of(settings, "trainer"));
  call_with(ev, get_method(ev, trainer, name_of("fit"), NULL), call->site, model, NULL, NULL);
  return program;
}

const LibraryEntry building_entries[] = {
    {"hydra.utils.{instantiate call}", instantiates},
    {"hydra.utils.{get_class get_method get_object} pydoc.locate pkgutil.resolve_name", locates},
    {"eval", evaluates_name, TRAIT_BUILT_IN},
    {"lightning.cli.instantiate_class", instantiates_class},
    {"lightning.cli.LightningCLI", runs_command_line},
    {0},
};
