// transformers, for when its source is not there or would not tell: its loaders download files and
// pick classes by what those hold.

#include "flow/config/config.h"

enum { NETWORK = TRAIT_MODEL | TRAIT_WEIGHTS | TRAIT_PARTS };

// It has thousands of classes, whose names say what they are.
#define FOREIGN_PREFIXES "TF Flax DataCollator"
#define DATA_SUFFIXES "Output Outputs Processor Tokenizer Pipeline CacheLayer"
#define LAYER_SUFFIXES "Layer Block Attention Encoder Decoder Embeddings MLP Norm Pooler Head"
#define TEXT_TASKS                                                                                 \
  "ForCausalLM ForMaskedLM ForSeq2SeqLM ForSequenceClassification ForTokenClassification "         \
  "ForQuestionAnswering LMHeadModel"
#define FACTORY_METHODS "from_pretrained from_config _from_config"

// As in BertForMaskedLM, but not in Mask2Former.
static bool names_a_task(Name name) {
  for (uint32_t i = 1; i + strlen("For") < name.length; i++) {
    char next = name.data[i + strlen("For")];
    if (memcmp(name.data + i, "For", strlen("For")) == 0 && next >= 'A' && next <= 'Z') return true;
  }
  return false;
}

// `config: BertConfig`, or in older releases `config_class = BertConfig`. NULL if there is neither.
static const Value *configuration_class(Evaluator *ev, const Class *model) {
  array_each (ancestor, &model->ancestors) {
    if ((*ancestor)->kind != VALUE_CLASS) continue;
    Scope *scope = (*ancestor)->class->scope;
    const Value *named = scope_get(ev, scope, name_of("config_class"));
    array_each (piece, &scope->body->pieces) {
      const Node *node =
          piece->kind == PIECE_STATEMENT ? lower_piece(ev, scope->module, piece) : NULL;
      if (named->kind != VALUE_CLASS && node && node->kind == NODE_ANNOTATED &&
          name_is(node->children[1]->name, "config") && node->name.length)
        named = scope_get(ev, module_scope(ev, scope->module),
                          name_of_bytes(node->name.data, node->name.length));
    }
    if (named->kind == VALUE_CLASS) return named;
  }
  return NULL;
}

static Call keywords_of(Evaluator *ev, const Call *call) {
  Call keywords = {.site = call->site, .has_more_keywords = call->has_more_keywords};
  array_each (argument, &call->arguments) {
    if (argument->keyword.length) array_push(ev->arena, &keywords.arguments, *argument);
  }
  return keywords;
}

// What a checkpoint's configuration says is not known, and is mostly the defaults.
static const Value *loaded_configuration(Evaluator *ev, const Class *model, const Call *call) {
  const Value *class = configuration_class(ev, model);
  if (!class) return UNKNOWN;
  Call settings = keywords_of(ev, call);
  settings.has_more_keywords = true;
  return call_value(ev, class, &settings);
}

// The class that one of the package's tables of names has for a model type, or NULL.
static const Value *class_named_in(Evaluator *ev, const Value *table, const Value *type) {
  const Value *name = type->kind == VALUE_STRING ? get_item(ev, table, type, NULL) : UNKNOWN;
  if (name->kind != VALUE_STRING) return NULL;
  const Symbol *package = library_symbol(ev->library, name_of("transformers"));
  return package_source(ev, library_member(ev->library, package, name->text));
}

// `call` has the settings as keywords. NULL if the type is not known.
static const Value *configuration_of_type(Evaluator *ev, const Value *type, const Call *call) {
  const Symbol *table = library_symbol(
      ev->library, name_of("transformers.models.auto.configuration_auto.CONFIG_MAPPING_NAMES"));
  const Value *names = type->kind == VALUE_STRING ? package_source(ev, table) : NULL;
  const Value *class = names ? class_named_in(ev, names, type) : NULL;
  return class ? build_named(ev, type, class, call) : NULL;
}

static const Value *some_configuration(Evaluator *ev, Site site) {
  const Symbol *type = library_symbol(ev->library, name_of("transformers.PretrainedConfig"));
  return makes_configuration(ev, &(Call){site, type});
}

// AutoConfig.for_model("bert", hidden_size=8)
static const Value *configures_type(Evaluator *ev, const Call *call) {
  Call settings = keywords_of(ev, call);
  const Value *made =
      configuration_of_type(ev, argument_or(call, 0, "model_type", UNKNOWN), &settings);
  return made ? made : some_configuration(ev, call->site);
}

// What `from_pretrained` reads in a folder that the project ships or has just written; or NULL.
static const Value *shipped_configuration(Evaluator *ev, const Call *call) {
  const Value *path = argument_or(call, 0, "pretrained_model_name_or_path", UNKNOWN);
  const Value *saved = ev->packages.saved_folder;
  if (saved && path != UNKNOWN && same_value(saved, path))
    return get_attribute(ev, ev->packages.saved_model, name_of("config"), NULL);
  const Module *file = file_in_folder(ev, path, "config.json");
  if (!file) return NULL;
  const Value *content = settings_in(ev, file, NULL);
  Call settings = keywords_of(ev, call);
  add_keywords(ev, &settings, content, "model_type");
  return configuration_of_type(ev, setting_of(content, "model_type"), &settings);
}

static const Value *loads_configuration(Evaluator *ev, const Call *call) {
  const Value *shipped = shipped_configuration(ev, call);
  return shipped ? shipped : some_configuration(ev, call->site);
}

static const Value *makes_network(Evaluator *ev, const Call *call) {
  const Value *network = makes_object(ev, call);
  table_put(&ev->heap, network->object->attributes, name_of("config"),
            some_configuration(ev, call->site));
  return network;
}

// AutoModel.from_config(BertConfig()) builds a BertModel. Any other class stands for itself.
static const Value *class_to_build(Evaluator *ev, const Value *class, const Value *configuration) {
  if (class->class->traits & TRAIT_MODEL) return class;
  const Value *type = get_attribute(ev, configuration, name_of("model_type"), NULL);
  if (type->kind != VALUE_STRING) return NULL;
  const Value *mapping = get_attribute(ev, class, name_of("_model_mapping"), NULL);
  return class_named_in(ev, get_attribute(ev, mapping, name_of("_model_mapping"), NULL), type);
}

static const Value *built_from_source(Evaluator *ev, const Call *call, const Symbol *owner) {
  const Value *class = package_source(ev, owner);
  if (!class || class->kind != VALUE_CLASS) return NULL;
  bool is_loaded = name_ends_with(call->symbol->name, ".from_pretrained");
  const Value *configuration = argument_or(call, is_loaded ? -1 : 0, "config", UNKNOWN);
  const Value *shipped =
      is_loaded && configuration == UNKNOWN ? shipped_configuration(ev, call) : NULL;
  if (shipped) configuration = shipped;
  class = class_to_build(ev, class, configuration);
  if (!class || class->kind != VALUE_CLASS) return NULL;
  if (configuration == UNKNOWN) configuration = loaded_configuration(ev, class->class, call);
  Call construction = {.site = call->site, .symbol = owner};
  add_argument(ev, &construction, configuration, NULL);
  return call_source(ev, class, &construction);
}

// BertModel.from_pretrained(...) gives a BertModel.
static const Value *makes_instance(Evaluator *ev, const Call *call) {
  Call construction = *call;
  construction.symbol = call->symbol->parent;
  const Value *model = built_from_source(ev, call, construction.symbol);
  if (model) return model;
  note_unread_package(ev, construction.symbol);
  return makes_network(ev, &construction);
}

// HfArgumentParser((ModelArguments, TrainingArguments)) gives one of each. The detail has the
// endings of the file that is read, and without one the command line is.
static const Value *parses_arguments(Evaluator *ev, const Call *call) {
  const char *endings = call->symbol->entry.detail;
  Question *question = NULL;
  const Module *file =
      endings ? picked_file(ev, call, first_argument(call), endings, &question) : NULL;
  const Value *settings = file ? settings_in(ev, file, NULL) : UNKNOWN;
  const Value *types = get_attribute(ev, call->receiver, name_of("dataclass_types"), NULL);
  Elements classes = known_list(types) ? elements_of(ev, types) : (Elements){.is_exact = true};
  if (!known_list(types)) array_push(ev->arena, &classes.items, (Alternative){types});
  array_each (class, &classes.items) {
    Call making = {call->site};
    add_keywords(ev, &making, settings, "");
    class->value = call_value(ev, class->value, &making);
  }
  if (truth_of(argument_or(call, 1, "return_remaining_strings", NONE)).known == YES && !endings)
    array_push(ev->arena, &classes.items, (Alternative){UNKNOWN});
  return container_of(ev, OBJECT_TUPLE, &classes);
}

// Its source is a long loop under hundreds of options, none of which changes what a model holds.
static const Value *makes_trainer(Evaluator *ev, const Call *call) {
  const Value *trainer = constructed(ev, call);
  let_escape(ev, call);
  keep_argument(ev, trainer->object, name_of("model"), find_argument(call, 0, "model"));
  keep_argument(ev, trainer->object, name_of("args"), find_argument(call, 1, "args"));
  return trainer;
}

static const Value *trains(Evaluator *ev, const Call *call) {
  (void)call;
  ev->config.has_trained = true;
  return UNKNOWN;
}

// From version 5 it hooks the embeddings of a model that reads tokens.
static const Value *enables_checkpointing(Evaluator *ev, const Call *call) {
  const Object *model = object_of(call->receiver);
  if (!model || !model->type || !has_affix(model->type->name, TEXT_TASKS, true) ||
      project_versions(ev->project, call->site.module).has_old_transformers)
    return NONE;
  const Symbol *hooking =
      listed_member(call->symbol->parent, name_of("enable_input_require_grads"));
  call_library(ev, &(Call){.site = call->site, .symbol = hooking, .receiver = call->receiver});
  return NONE;
}

enum { TELLING = TRAIT_METHOD | TRAIT_DISTINCTIVE };

static const LibraryEntry base_row = {"a base of models", makes_object, TRAIT_MODEL,
                                      .family = "transformers.PreTrainedModel", .stands_in = true};
static const LibraryEntry network_row = {"a network", makes_network, NETWORK, .stands_in = true};
static const LibraryEntry factory_row = {"a class method", makes_instance};
static const LibraryEntry settings_row = {"a configuration", makes_configuration,
                                          .stands_in = true};
static const LibraryEntry settings_factory_row = {"a class method", loads_configuration};

static const LibraryEntry *transformers_row(const Symbol *symbol) {
  Name name = name_last_part(symbol->name);
  if (has_trait(symbol->parent, TRAIT_MODEL))
    return name_in_list(name, FACTORY_METHODS) ? &factory_row : NULL;
  if (symbol->parent->entry.behaviour == makes_configuration)
    return name_is(name, "from_pretrained") ? &settings_factory_row : NULL;
  if (name_ends_with(name, "Config")) return &settings_row;
  if (has_affix(name, FOREIGN_PREFIXES, false) || has_affix(name, DATA_SUFFIXES, true)) return NULL;
  if (has_affix(name, "PreTrainedModel PretrainedModel", true)) return &base_row;
  if (name_ends_with(name, "Model") || names_a_task(name)) return &network_row;
  bool is_modeling = name_starts_with(name_last_part(symbol->parent->name), "modeling_");
  return is_modeling && has_affix(name, LAYER_SUFFIXES, true) ? &network_row : NULL;
}

const LibraryEntry transformers_entries[] = {
    {"transformers.{PreTrainedModel GradientCheckpointingLayer}", makes_object, TRAIT_MODEL,
     .stands_in = true},
    // The rules mark and cure the result.
    {"transformers.PreTrainedModel.{enable_input_require_grads disable_input_require_grads}",
     returns_receiver, TELLING, .stands_in = true},
    {"transformers.PreTrainedModel.gradient_checkpointing_enable", enables_checkpointing, TELLING,
     .stands_in = true},
    {"transformers.{Trainer Seq2SeqTrainer}", makes_trainer},
    {"transformers.{Trainer Seq2SeqTrainer}.train", trains, TRAIT_METHOD},
    {"transformers.HfArgumentParser", makes_object, TRAIT_KEEPS, .detail = "dataclass_types"},
    {"transformers.HfArgumentParser.parse_args_into_dataclasses", parses_arguments, TRAIT_METHOD},
    {"transformers.HfArgumentParser.{parse_json_file parse_yaml_file}", parses_arguments,
     TRAIT_METHOD, .detail = ".json " YAML_FILES},
    {"transformers.AutoConfig.for_model", configures_type},
    {"transformers.**", .row_for = transformers_row},
    {0},
};
