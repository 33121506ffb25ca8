// From the argument of a loader to a file of the project.

#include "base/file.h"
#include "base/path.h"
#include "flow/config/config.h"

enum { MAX_WRAPPINGS = 4 }; // the content of a file that was opened by a Path with a text

// These call a function with the command line, so its own root stands for the program.
#define CALLING_PARSERS "click fire typer tyro absl jsonargparse"

// The text of a path, of an open file or of a file's content. NULL if it is none of these.
static const Value *path_text_of(const Value *value) {
  for (int i = 0; i < MAX_WRAPPINGS && object_of(value) && value->object->inner; i++)
    value = value->object->inner;
  return is_textual(value) || value->kind == VALUE_UNKNOWN ? value : NULL;
}

const char *located(Evaluator *ev, Name path) {
  bool is_from_file = name_starts_with(path, WILDCARD); // see built_in_name
  const char *text = name_text(ev->arena, path) + is_from_file;
  bool is_anchored = path_is_absolute(text) || name_starts_with(path, WORKING_FOLDER "/");
  if (!*text || strstr(text, WILDCARD) || (is_from_file && !is_anchored)) return NULL;
  return project_locate(ev->project, ev->root_module, text, ev->arena);
}

static const Module *file_at(Evaluator *ev, const char *path) {
  return path && file_kind(path) == FILE_REGULAR ? project_file(ev->project, path) : NULL;
}

static bool imports_any(Evaluator *ev, const Module *module, const char *packages) {
  array_each (each, &unit_of(ev, module)->imports) {
    if (!each->import.level && name_in_list(each->import.module, packages)) return true;
  }
  return false;
}

// @click.command(), fire.Fire(main)
static bool is_handed_over(Evaluator *ev, const FunctionSyntax *function) {
  const char *passed = arena_printf(ev->arena, "(%.*s)", NAME_ARG(function->name));
  return function->decorators.count ||
         source_contains(unit_of(ev, ev->root_module)->source, name_of(passed));
}

// A helper's unknown argument is its caller's choice, and no file is offered for it.
static bool has_command_line(Evaluator *ev) {
  if (ev->root_module->is_test || ev->mode.probe) return false;
  if (ev->root_definition)
    return ev->root_definition->kind == NODE_FUNCTION &&
           is_handed_over(ev, ev->root_definition->function) &&
           imports_any(ev, ev->root_module, CALLING_PARSERS);
  array_each (module, &ev->modules_read) {
    if (!(*module)->is_installed &&
        (imports_any(ev, *module, "argparse") ||
         source_contains(unit_of(ev, *module)->source, name_of("sys.argv["))))
      return true;
  }
  return false;
}

bool takes_offer(Evaluator *ev, Site site) {
  ConfigState *state = &ev->config;
  state->asked++;
  if (!state->offer || state->offer->question != state->asked) return false;
  const char *top = project_boundary(ev->project, ev->root_module, ev->arena);
  Doubt doubt = {.condition = site, .kind = DOUBT_CONFIGURATION};
  doubt.text = arena_printf(ev->arena, "with the configuration `%s`",
                            path_relative(ev->arena, top, state->offer->path));
  state->doubt = arena_copy(ev->arena, &doubt, sizeof doubt);
  return true;
}

Question *open_question(Evaluator *ev, Question question) {
  while (ev->config.questions.count + 1 < ev->config.asked)
    array_push(ev->arena, &ev->config.questions, (Question){0});
  array_push(ev->arena, &ev->config.questions, question);
  return &array_last(&ev->config.questions);
}

// "configs/*.yaml" is looked for in "configs".
static const char *known_folder(Evaluator *ev, Name path) {
  uint32_t length = 0;
  for (uint32_t i = 1; i < path.length && path.data[i] != *WILDCARD; i++)
    if (path.data[i] == '/') length = i;
  return length ? located(ev, name_of_bytes(path.data, length)) : NULL;
}

static bool may_end_in(Name path, const char *endings) {
  return !path.length || name_ends_with(path, WILDCARD) || has_affix(path, endings, true);
}

const Module *picked_file(Evaluator *ev, const Call *call, const Value *path, const char *endings,
                          Question **question) {
  *question = NULL;
  const Value *text = path_text_of(likeliest(path));
  if (!text) return NULL;
  Name name = text_of(ev, text);
  if (!may_end_in(name, endings)) return NULL;
  const Module *usual = has_affix(name, endings, true) ? file_at(ev, located(ev, name)) : NULL;
  // A package reads the project's file only if it is told which.
  if (is_in_package(ev)) return usual;
  ev->config.is_used = true;
  // Of `run_folder + "/config.yaml"` only the folder is open, and it is none that is shipped.
  const char *file_name = path_name(name_text(ev->arena, name));
  bool is_fixed = is_textual(text) && !strstr(file_name, WILDCARD);
  if (is_fixed || !has_command_line(ev)) return usual;
  // A program may load the file of one option in several places.
  uint64_t token = token_of(text);
  array_each (earlier, &ev->config.questions) {
    if (token && earlier->path == token && strstr(endings, earlier->endings)) *question = earlier;
  }
  if (*question) return usual;
  if ((token && token == ev->config.offered_path) || takes_offer(ev, call->site)) {
    ev->config.offered_path = token;
    return file_at(ev, ev->config.offer->path);
  }
  Question open = {call->site, endings, known_folder(ev, name), usual, .path = token};
  if (usual) open.folder = path_parent(ev->arena, usual->path);
  *question = open_question(ev, open);
  return usual;
}

const Value *unknown_settings(Evaluator *ev, Site site, Question *question, const char *type) {
  const Value *value = opaque_value(ev, site);
  if (question && question->probe) value->object->attributes = question->probe->attributes;
  if (type) value->object->type = library_symbol(ev->library, name_of(type));
  if (question) question->probe = value->object;
  return value;
}

Question *question_behind(Evaluator *ev, const Value *value) {
  array_each (question, &ev->config.questions) {
    const Object *object = object_of(value);
    if (question->probe && object && question->probe->attributes == object->attributes)
      return question;
  }
  return NULL;
}

const Value *converted_unknown(Evaluator *ev, const Value *value, Site site, const char *type) {
  Question *question = question_behind(ev, value);
  bool is_unread = question && !question->probe->attributes->slots.count;
  return unknown_settings(ev, site, is_unread ? question : NULL, type);
}

const Module *included_file(Evaluator *ev, const char *folder, Name path, const Value *chosen) {
  const char *whole = path_absolute(ev->arena, folder, name_text(ev->arena, path));
  const Module *file = file_at(ev, located(ev, name_of(whole)));
  if (file && chosen && chosen->steps)
    id_map_put(ev->arena, &ev->config.includers, id_of(file), chosen);
  return file;
}

const Module *file_in_folder(Evaluator *ev, const Value *folder, const char *name) {
  const Value *text = is_in_package(ev) ? NULL : path_text_of(likeliest(folder));
  const char *found = text ? located(ev, text_of(ev, text)) : NULL;
  return found ? file_at(ev, path_join(ev->arena, found, name)) : NULL;
}

const Value *settings_in(Evaluator *ev, const Module *file, const char *type) {
  ev->config.is_used = ev->config.has_settings = true;
  read_module(ev, file);
  const Data *data = project_data(ev->project, file);
  if (data->problem.message) array_push(ev->arena, &ev->config.broken, file);
  return data->root ? value_of_data(ev, (Site){file, data->root}, type) : UNKNOWN;
}

void note_setting(Evaluator *ev, const Node *node, const Value *setting) {
  const Function *function = ev->frame->function;
  if (!node || ev->mode.probe || setting->marks) return;
  const Class *class = ev->frame->scope->class;
  ev->config.has_built |= class && (class->traits & (TRAIT_MODEL | TRAIT_DATASET));
  array_push(ev->arena, &ev->config.readings,
             (Reading){here(ev, node), function ? function->node : NULL, setting, ev->heap.clock});
}

void note_instance(Evaluator *ev, const Value *instance) {
  if (!instance->object->is_model || ev->mode.probe || ev->mode.forwarding) return;
  for (const Frame *frame = ev->frame; frame; frame = frame->caller) {
    const Object *builder = frame->scope->self ? object_of(frame->scope->self) : NULL;
    if (builder && builder->is_model) return;
  }
  array_push(ev->arena, &ev->config.models, (Alternative){instance, path_doubt(ev)});
}
