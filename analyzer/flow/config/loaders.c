// The libraries that read a file into settings: PyYAML, json, tomllib, OmegaConf and yacs.

#include "base/path.h"
#include "flow/config/config.h"

enum { MAX_BASE_FILES = 8, MAX_SCHEMA_DEPTH = 8 };

// json.load(stream, object_hook=lambda fields: SimpleNamespace(**fields))
static const Value *through_hook(Evaluator *ev, const Value *value, const Value *hook, Site site) {
  const Object *container = known_dict(value) ? known_dict(value) : known_list(value);
  if (!container) return value;
  array_each (slot, &container->items->slots)
    slot_write(&ev->heap, *slot, through_hook(ev, (*slot)->value, hook, site));
  return known_dict(value) ? call_with(ev, hook, site, value, NULL, NULL) : value;
}

// The detail lists the endings of the files.
static const Value *loads(Evaluator *ev, const Call *call) {
  Question *question = NULL;
  const Module *file =
      picked_file(ev, call, first_argument(call), call->symbol->entry.detail, &question);
  if (!file) return unknown_settings(ev, call->site, question, NULL);
  const Value *content = settings_in(ev, file, NULL);
  const Value *hook = argument_or(call, -1, "object_hook", NONE);
  return hook == NONE ? content : through_hook(ev, content, hook, call->site);
}

static const Value *loads_omegaconf(Evaluator *ev, const Call *call) {
  Question *question = NULL;
  const Module *file = picked_file(ev, call, first_argument(call), YAML_FILES " .json", &question);
  const Value *content = file ? settings_in(ev, file, OMEGACONF) : UNKNOWN;
  if (content == NONE) return empty_settings(ev, OMEGACONF);
  if (content == UNKNOWN) return unknown_settings(ev, call->site, question, OMEGACONF);
  interpolate(ev, content);
  return content;
}

// spec_from_file_location("settings", path) stands for the module that it will make.
static const Value *finds_module(Evaluator *ev, const Call *call) {
  Question *question = NULL;
  const Module *file =
      picked_file(ev, call, argument_or(call, 1, "location", UNKNOWN), ".py", &question);
  const Value *finder = constructed(ev, call);
  if (file) finder->object->inner = value_copy(ev->arena, &(Value){VALUE_MODULE, .module = file});
  return finder;
}

static const Value *loads_module(Evaluator *ev, const Call *call) {
  const Object *finder = object_of(subject_of(call));
  return finder && finder->inner ? finder->inner : makes_object(ev, call);
}

// A dataclass, or an instance of one, stands for its fields.
static const Value *fields_of(Evaluator *ev, const Value *value, Site site, int depth) {
  if (value->kind == VALUE_CLASS && value->class->is_record)
    value = call_with(ev, value, site, NULL, NULL, NULL);
  if (value->kind != VALUE_OBJECT || !value->object->class || !value->object->class->is_record)
    return value;
  const Value *fields = empty_settings(ev, NULL);
  make_inexact(&ev->heap, fields->object->items, !depth);
  for (uint32_t i = 0; depth && i < value->object->attributes->slots.count; i++) {
    const Slot *slot = value->object->attributes->slots.items[i];
    table_put(&ev->heap, fields->object->items, slot->name,
              fields_of(ev, slot->value, site, depth - 1));
  }
  return fields;
}

const Value *schema_settings(Evaluator *ev, const Value *value, Site site) {
  return fields_of(ev, value, site, MAX_SCHEMA_DEPTH);
}

static const Value *creates_omegaconf(Evaluator *ev, const Call *call) {
  if (!call->arguments.count) return empty_settings(ev, OMEGACONF);
  const Value *content = schema_settings(ev, first_argument(call), call->site);
  if (content->kind == VALUE_UNKNOWN && content->object && content->object->inner)
    return loads_omegaconf(ev, call);
  if (!known_dict(content) && !known_list(content))
    return unknown_settings(ev, call->site, NULL, OMEGACONF);
  content = converted(ev, usual_value(content), OMEGACONF);
  interpolate(ev, content);
  return content;
}

// "model.width=4". Overrides that we cannot see are not there unless someone types them.
static const Value *parses_overrides(Evaluator *ev, const Call *call) {
  const Value *settings = empty_settings(ev, OMEGACONF);
  Elements overrides = elements_of(ev, first_argument(call));
  array_each (each, &overrides.items) {
    const char *text = name_text(ev->arena, text_of(ev, each->value));
    const char *sign = strchr(text, '=');
    if (sign)
      put_setting(ev, settings, name_of_bytes(text, (size_t)(sign - text)),
                  parsed_setting(ev, name_of(sign + 1)));
  }
  return settings;
}

static const Value *merges(Evaluator *ev, const Call *call) {
  const Value *merged = empty_settings(ev, OMEGACONF);
  array_each (argument, &call->arguments) {
    const Value *part = schema_settings(ev, likeliest(argument->value), call->site);
    Question *question = question_behind(ev, part);
    bool is_first = !merged->object->items->slots.count;
    if (is_first && !known_dict(part))
      return question ? part : unknown_settings(ev, call->site, NULL, OMEGACONF);
    if (question) question->base = merged->object->items;
    merge_settings(ev, merged->object, part);
  }
  if (call->has_more_positional && !merged->object->items->slots.count)
    return unknown_settings(ev, call->site, NULL, OMEGACONF);
  interpolate(ev, merged);
  return merged;
}

// OmegaConf.to_container(settings), settings.to_dict()
static const Value *makes_plain(Evaluator *ev, const Call *call) {
  const Value *settings = subject_of(call);
  if (known_dict(settings) || known_list(settings))
    return converted(ev, usual_value(settings), NULL);
  return converted_unknown(ev, settings, call->site, NULL);
}

static const Value *selects(Evaluator *ev, const Call *call) {
  const Value *key = argument_or(call, 1, "key", UNKNOWN);
  if (key->kind != VALUE_STRING) return UNKNOWN;
  return replace_absent(ev->arena, setting_at(ev, first_argument(call), key->text),
                        argument_or(call, -1, "default", NONE));
}

static const Value *updates(Evaluator *ev, const Call *call) {
  const Value *key = argument_or(call, 1, "key", UNKNOWN);
  if (key->kind != VALUE_STRING) return NONE;
  put_setting(ev, first_argument(call), key->text, argument_or(call, 2, "value", NONE));
  interpolate(ev, first_argument(call));
  return NONE;
}

// _BASE_: "../base.yaml"
static void merge_file(Evaluator *ev, Object *settings, const Module *file, int depth) {
  const Value *content = file && depth ? settings_in(ev, file, NULL) : UNKNOWN;
  const Value *base = setting_of(content, "_BASE_");
  if (file && base->kind == VALUE_STRING)
    merge_file(ev, settings,
               included_file(ev, path_parent(ev->arena, file->path), base->text, base), depth - 1);
  merge_settings(ev, settings, content);
}

static const Value *loads_yacs(Evaluator *ev, const Call *call) {
  Question *question = NULL;
  const Module *file = picked_file(ev, call, first_argument(call), YAML_FILES, &question);
  return file ? settings_in(ev, file, YACS) : unknown_settings(ev, call->site, question, YACS);
}

static const Value *merges_file(Evaluator *ev, const Call *call) {
  Object *settings = known_dict(call->receiver);
  if (!settings) return NONE;
  Question *question = NULL;
  const Module *file = picked_file(ev, call, first_argument(call), YAML_FILES, &question);
  if (question) question->base = settings->items;
  merge_file(ev, settings, file, MAX_BASE_FILES);
  return NONE;
}

// ["MODEL.WIDTH", 4, ...]
static const Value *merges_list(Evaluator *ev, const Call *call) {
  Elements words = elements_of(ev, first_argument(call));
  for (uint32_t i = 0; words.is_exact && i + 1 < words.items.count; i += 2) {
    const Value *value = words.items.items[i + 1].value;
    if (value->kind == VALUE_STRING)
      value = name_is(value->text, "None") ? NONE : parsed_setting(ev, value->text);
    put_setting(ev, call->receiver, text_of(ev, words.items.items[i].value), value);
  }
  return NONE;
}

static const Value *merges_other(Evaluator *ev, const Call *call) {
  if (known_dict(call->receiver))
    merge_settings(ev, known_dict(call->receiver), first_argument(call));
  return NONE;
}

// settings.merge_with(other), settings.merge_with_dotlist(["width=4"])
static const Value *merges_in_place(Evaluator *ev, const Call *call) {
  Object *settings = known_dict(call->receiver);
  if (!settings) return NONE;
  if (call->symbol->entry.detail) merge_settings(ev, settings, parses_overrides(ev, call));
  for (uint32_t i = 0; !call->symbol->entry.detail && i < call->arguments.count; i++)
    merge_settings(ev, settings, call->arguments.items[i].value);
  interpolate(ev, call->receiver);
  return NONE;
}

static const Value *clones(Evaluator *ev, const Call *call) {
  return deep_copy(ev, call->receiver);
}

// munchify(options)
static const Value *makes_family(Evaluator *ev, const Call *call) {
  return call_value(ev, &call->symbol->family->value, call);
}

#define SETTINGS_TYPES                                                                             \
  "{omegaconf.DictConfig yacs.config.CfgNode mmengine.ConfigDict easydict.EasyDict addict.Dict "   \
  "munch.Munch box.Box ml_collections.ConfigDict}"

const LibraryEntry loader_entries[] = {
    {"yaml.{load safe_load full_load unsafe_load}", loads, .detail = YAML_FILES " .json"},
    {"ruamel.yaml.YAML.load", loads, TRAIT_METHOD, .detail = YAML_FILES},
    {"{json json5 ujson orjson}.{load loads}", loads, .detail = ".json"},
    {"{tomllib tomli toml}.{load loads}", loads, .detail = ".toml"},
    {"importlib.{util.spec_from_file_location machinery.SourceFileLoader}", finds_module},
    {"importlib.util.module_from_spec", loads_module},
    {"importlib.machinery.SourceFileLoader.load_module", loads_module, TRAIT_METHOD},

    {SETTINGS_TYPES, makes_settings, 0, OBJECT_DICT},
    {SETTINGS_TYPES ".__init__", makes_settings, TRAIT_METHOD, OBJECT_DICT},
    {SETTINGS_TYPES ".{to_dict toDict}", makes_plain, TRAIT_METHOD},
    {"omegaconf.ListConfig", makes_settings, 0, OBJECT_LIST},
    {"{mmengine mmcv}.Config", makes_family, .family = MMENGINE},
    {"ml_collections.{create FrozenConfigDict}", makes_family,
     .family = "ml_collections.ConfigDict"},
    {"munch.{munchify Munch.fromDict}", makes_family, .family = "munch.Munch"},

    {"omegaconf.OmegaConf.load", loads_omegaconf},
    {"omegaconf.OmegaConf.{create structured}", creates_omegaconf},
    {"omegaconf.OmegaConf.{from_cli from_dotlist}", parses_overrides},
    {"omegaconf.OmegaConf.{merge unsafe_merge}", merges},
    {"omegaconf.OmegaConf.{to_container to_object}", makes_plain},
    {OMEGACONF ".merge_with", merges_in_place, TRAIT_METHOD},
    {OMEGACONF ".merge_with_dotlist", merges_in_place, TRAIT_METHOD, .detail = "overrides"},
    {"omegaconf.OmegaConf.select", selects},
    {"omegaconf.OmegaConf.update", updates},

    {"yacs.config.{load_cfg CfgNode.load_cfg}", loads_yacs},
    {"yacs.config.CfgNode.merge_from_file", merges_file, TRAIT_METHOD},
    {"yacs.config.CfgNode.merge_from_list", merges_list, TRAIT_METHOD},
    {"yacs.config.CfgNode.merge_from_other_cfg", merges_other, TRAIT_METHOD},
    {"yacs.config.CfgNode.clone", clones, TRAIT_METHOD},
    {0},
};
