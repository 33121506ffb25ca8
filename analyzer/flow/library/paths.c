// Taking paths and dotted names apart, as code does on its way to a file or a class.

#include "base/path.h"
#include "flow/config/config.h"

enum { MAX_PARENTS = 6 };

static const Value *text_like(Evaluator *ev, const Value *original, const char *start,
                              const char *end) {
  const Value *text = string_value(ev->arena, name_of_bytes(start, (size_t)(end - start)));
  if (original->kind == VALUE_OBJECT && original->object->inner) original = original->object->inner;
  return is_textual(original) ? text : usually(ev->arena, text);
}

// The last part of a path that ends in a wildcard may be several.
static const Value *folder_of(Evaluator *ev, const Value *path) {
  const char *text = name_text(ev->arena, text_of(ev, path));
  const char *slash = strrchr(text, '/');
  bool is_known =
      slash && slash > text + 1 && !strstr(slash, WILDCARD) && strcmp(slash, "/..") != 0;
  return is_known ? text_like(ev, path, text, slash) : UNKNOWN;
}

static const Value *gives_folder_name(Evaluator *ev, const Call *call) {
  return folder_of(ev, first_argument(call));
}

static const Value *splits_path(Evaluator *ev, const Call *call) {
  const Symbol *basename = listed_member(call->symbol->parent, name_of("basename"));
  return tuple_of(ev, gives_folder_name(ev, call), call_value(ev, &basename->value, call));
}

static const Value *gives_parent(Evaluator *ev, const Call *call) {
  return path_with_text(ev, call->receiver, folder_of(ev, call->receiver), call->site);
}

static const Value *gives_parents(Evaluator *ev, const Call *call) {
  const Value *parents = new_container(ev, OBJECT_TUPLE, NULL);
  const Value *path = call->receiver;
  for (int i = 0; i < MAX_PARENTS; i++) {
    path = path_with_text(ev, path, folder_of(ev, path), call->site);
    append_item(ev, parents->object, path, NULL);
  }
  return parents;
}

static const Value *gives_sibling(Evaluator *ev, const Call *call) {
  return child_path(ev, gives_parent(ev, call), first_argument(call), call->site);
}

// Path.suffix, and os.path.splitext()
static const Value *gives_ending(Evaluator *ev, const Call *call) {
  const Value *path = subject_of(call);
  const char *text = name_text(ev->arena, text_of(ev, path));
  const char *dot = strrchr(text, '.');
  if (!dot || strpbrk(dot, "/" WILDCARD)) return UNKNOWN;
  const Value *ending = text_like(ev, path, dot, dot + strlen(dot));
  return call->receiver ? ending : tuple_of(ev, text_like(ev, path, text, dot), ending);
}

static const Value *replaces_ending(Evaluator *ev, const Call *call) {
  const char *text = name_text(ev->arena, text_of(ev, call->receiver));
  const char *name = path_name(text);
  const char *dot = strrchr(name, '.');
  const Value *parts[] = {text_like(ev, call->receiver, text, dot ? dot : name + strlen(name)),
                          first_argument(call)};
  return path_with_text(ev, call->receiver, joined_text(ev, &(Values){parts, 2, 2}, ""),
                        call->site);
}

static const Value *gives_working_folder(Evaluator *ev, const Call *call) {
  const Value *text = string_value(ev->arena, name_of(WORKING_FOLDER));
  return call->symbol->parent == ev->library->path_type
             ? path_with_text(ev, UNKNOWN, text, call->site)
             : text;
}

// importlib.resources.files("zoo")
static const Value *gives_package_folder(Evaluator *ev, const Call *call) {
  const Value *package = first_argument(call);
  if (package->kind == VALUE_STRING && package->text.length)
    package = import_by_name(ev, package->text);
  if (package->kind != VALUE_MODULE || package->module->is_installed) return UNKNOWN;
  const char *path = package->module->path;
  if (path_is_source(path)) path = path_parent(ev->arena, path);
  Name folder = name_of(arena_printf(ev->arena, WILDCARD "%s", path));
  return path_with_text(ev, UNKNOWN, string_value(ev->arena, folder), call->site);
}

// Only of the project's own configuration files do we know that they are there.
static const Value *tests_existence(Evaluator *ev, const Call *call) {
  Name path = text_of(ev, subject_of(call));
  bool is_there = has_affix(path, YAML_FILES " .json .toml", true) && located(ev, path);
  return is_there ? usually(ev->arena, bool_value(true)) : UNKNOWN;
}

static const Value *opens_path(Evaluator *ev, const Call *call) {
  const Value *file = constructed(ev, call);
  file->object->inner = call->receiver;
  return file;
}

// The content is unknown, but a loader can tell which file it is from.
static const Value *reads_content(Evaluator *ev, const Call *call) {
  const Value *content = opaque_value(ev, call->site);
  content->object->inner = call->receiver;
  return content;
}

// rsplit(".", 1) and rpartition("."); partition("."), whose detail is "first"
static const Value *splits_once(Evaluator *ev, const Call *call) {
  const char *detail = call->symbol->entry.detail;
  const Value *whole = call->receiver;
  const Value *separator = first_argument(call);
  const Value *most = argument_or(call, 1, "maxsplit", UNKNOWN);
  if (usual_value(whole)->kind != VALUE_STRING || separator->kind != VALUE_STRING ||
      separator->text.length != 1 ||
      (!detail && (most->kind != VALUE_INTEGER || most->integer != 1)))
    return UNKNOWN;
  const char *text = name_text(ev->arena, text_of(ev, whole));
  bool takes_first = detail && strcmp(detail, "first") == 0;
  const char *at = (takes_first ? strchr : strrchr)(text, *separator->text.data);
  if (!at) return UNKNOWN;
  const Value *parts = new_container(ev, detail ? OBJECT_TUPLE : OBJECT_LIST, NULL);
  append_item(ev, parts->object, text_like(ev, whole, text, at), NULL);
  if (detail) append_item(ev, parts->object, separator, NULL);
  append_item(ev, parts->object, text_like(ev, whole, at + 1, at + strlen(at)), NULL);
  return parts;
}

static const Value *joins(Evaluator *ev, const Call *call) {
  if (call->receiver->kind != VALUE_STRING || !known_list(first_argument(call))) return UNKNOWN;
  Elements elements = elements_of(ev, first_argument(call));
  Values parts = {0};
  array_each (part, &elements.items) {
    if (part->doubt || part->value->kind != VALUE_STRING) return UNKNOWN;
    array_push(ev->arena, &parts, part->value);
  }
  return elements.is_exact ? joined_text(ev, &parts, name_text(ev->arena, call->receiver->text))
                           : UNKNOWN;
}

// __import__("zoo.nets", fromlist=["Net"])
static const Value *imports_by_name(Evaluator *ev, const Call *call) {
  const Value *name = first_argument(call);
  if (name->kind != VALUE_STRING || !name->text.length || name_starts_with(name->text, ".") ||
      find_argument(call, 4, "level"))
    return makes_object(ev, call);
  const char *dotted = name_text(ev->arena, name->text);
  bool is_whole = truth_of(argument_or(call, 3, "fromlist", NONE)).known == YES;
  return import_by_name(ev, is_whole ? name->text : name_of_bytes(dotted, strcspn(dotted, ".")));
}

enum { PROPERTY = TRAIT_METHOD | TRAIT_VARIABLE };

const LibraryEntry path_entries[] = {
    {"os.path.dirname", gives_folder_name},
    {"os.path.split", splits_path},
    {"os.path.splitext", gives_ending},
    {"os.path.{exists isfile}", tests_existence},
    {"pathlib.Path.{exists is_file}", tests_existence, TRAIT_METHOD},
    {"pathlib.Path.parent", gives_parent, PROPERTY},
    {"pathlib.Path.parents", gives_parents, PROPERTY},
    {"pathlib.Path.suffix", gives_ending, PROPERTY},
    {"pathlib.Path.with_suffix", replaces_ending, TRAIT_METHOD},
    {"pathlib.Path.cwd os.getcwd hydra.utils.get_original_cwd", gives_working_folder},
    {"{importlib.resources importlib_resources}.files", gives_package_folder},
    {"pathlib.Path.with_name", gives_sibling, TRAIT_METHOD},
    {"pathlib.Path.open", opens_path, TRAIT_METHOD, .family = "open"},
    {"pathlib.Path.{read_text read_bytes} open.read", reads_content, TRAIT_METHOD},
    {"str.rsplit", splits_once, TRAIT_METHOD},
    {"str.rpartition", splits_once, TRAIT_METHOD, .detail = "last"},
    {"str.partition", splits_once, TRAIT_METHOD, .detail = "first"},
    {"str.join", joins, TRAIT_METHOD},
    {"__import__", imports_by_name, TRAIT_BUILT_IN},
    {0},
};
