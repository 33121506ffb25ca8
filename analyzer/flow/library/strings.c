// Strings, paths and version numbers.

#include <ctype.h>

#include "flow/library/behaviours.h"
#include "flow/library/training.h"
#include "source/glob.h"

static const Value *as_known_as(Evaluator *ev, const Value *operand, const Value *result) {
  return is_textual(operand) ? result : usually(ev->arena, result);
}

static Values positional_values(Evaluator *ev, const Call *call) {
  Values values = {0};
  array_each (argument, &call->arguments) {
    if (!argument->keyword.length) array_push(ev->arena, &values, argument->value);
  }
  return values;
}

static const Value *to_string(Evaluator *ev, const Call *call) {
  const Value *operand = call->receiver ? call->receiver : first_argument(call);
  if (operand->kind == VALUE_CLASS && operand->class->site.module)
    return string_value(ev->arena, name_of(arena_printf(ev->arena, "<class '%.*s.%.*s'>",
                                                        NAME_ARG(operand->class->site.module->name),
                                                        NAME_ARG(operand->class->name))));
  const Value *text = joined_text(ev, &(Values){&operand, 1, 1}, "");
  return text->kind == VALUE_TEXT && text->text.length == 1 ? UNKNOWN : text;
}

static const Value *formats(Evaluator *ev, const Call *call) {
  Values fields = positional_values(ev, call);
  return filled_template(ev, call->receiver, &fields, '{');
}

// lower(), and upper(), which has a detail
static const Value *changes_case(Evaluator *ev, const Call *call) {
  Name text = text_of(ev, call->receiver);
  char *changed = name_text(ev->arena, text);
  for (uint32_t i = 0; i < text.length; i++) {
    int c = (unsigned char)changed[i];
    changed[i] = (char)(call->symbol->entry.detail ? toupper(c) : tolower(c));
  }
  return as_known_as(ev, call->receiver,
                     string_value(ev->arena, name_of_bytes(changed, text.length)));
}

// startswith(), and endswith(), which has a detail
static const Value *tests_affix(Evaluator *ev, const Call *call) {
  const Value *text = usual_value(call->receiver);
  const Value *affix = first_argument(call);
  if (text->kind != VALUE_STRING || affix->kind != VALUE_STRING) return UNKNOWN;
  const char *wanted = name_text(ev->arena, affix->text);
  bool found = call->symbol->entry.detail ? name_ends_with(text->text, wanted)
                                          : name_starts_with(text->text, wanted);
  return as_known_as(ev, call->receiver, bool_value(found));
}

static const Value *finds(Evaluator *ev, const Call *call) {
  const Value *part = first_argument(call);
  if (call->receiver->kind != VALUE_STRING || part->kind != VALUE_STRING ||
      call->arguments.count > 1)
    return UNKNOWN;
  const char *text = name_text(ev->arena, call->receiver->text);
  const char *found = strstr(text, name_text(ev->arena, part->text));
  return integer_value(ev->arena, found ? found - text : -1);
}

// key.removeprefix("module."), key.replace("_orig_mod.", "")
static const Value *strips_wrapper(Evaluator *ev, const Call *call) {
  const Value *prefix = first_argument(call);
  const Value *new = argument_or(call, 1, NULL, NULL);
  bool is_key =
      call->receiver->kind == VALUE_TEXT && name_starts_with(call->receiver->text, ANY_KEY);
  if (!is_key || prefix->kind != VALUE_STRING || (new &&truth_of(new).known != NO) ||
      !name_in_list(prefix->text, "module. _orig_mod."))
    return UNKNOWN;
  return joined_text(ev, &(Values){(const Value *[]){call->receiver, prefix}, 2, 2}, "");
}

static const Value *replaces(Evaluator *ev, const Call *call) {
  if (call->receiver->kind == VALUE_TEXT) return strips_wrapper(ev, call);
  const Value *text = usual_value(call->receiver);
  const Value *old = first_argument(call);
  const Value *new = argument_or(call, 1, NULL, UNKNOWN);
  if (text->kind != VALUE_STRING || old->kind != VALUE_STRING || !old->text.length) return UNKNOWN;
  if (!name_find(text->text, old->text)) return call->receiver;
  if (new->kind != VALUE_STRING || call->arguments.count != 2) return UNKNOWN;
  Values parts = {0};
  Name rest = text->text;
  for (const char *at; (at = name_find(rest, old->text)) && take_step(ev);) {
    array_push(ev->arena, &parts,
               string_value(ev->arena, name_of_bytes(rest.data, (size_t)(at - rest.data))));
    rest.length -= (uint32_t)(at - rest.data) + old->text.length;
    rest.data = at + old->text.length;
  }
  array_push(ev->arena, &parts, string_value(ev->arena, name_of_bytes(rest.data, rest.length)));
  return as_known_as(ev, call->receiver, joined_text(ev, &parts, name_text(ev->arena, new->text)));
}

// strip() and its kin, in the common case that they find nothing to change.
static const Value *tidies(Evaluator *ev, const Call *call) {
  const Value *text = usual_value(call->receiver);
  const Value *unwanted = argument_or(call, 0, NULL, string_value(ev->arena, name_of(" \t\r\n")));
  if (text->kind != VALUE_STRING || unwanted->kind != VALUE_STRING) return UNKNOWN;
  bool changes = strpbrk(name_text(ev->arena, text->text), name_text(ev->arena, unwanted->text));
  return changes ? UNKNOWN : call->receiver;
}

static const Value *tests_capitals(Evaluator *ev, const Call *call) {
  (void)ev;
  if (call->receiver->kind != VALUE_STRING) return UNKNOWN;
  bool has_capital = false;
  for (uint32_t i = 0; i < call->receiver->text.length; i++) {
    unsigned char c = (unsigned char)call->receiver->text.data[i];
    if (c >= 0x80) return UNKNOWN;
    if (islower(c)) return bool_value(false);
    has_capital |= isupper(c) != 0;
  }
  return bool_value(has_capital);
}

static const Value *splits(Evaluator *ev, const Call *call) {
  const Value *text = call->receiver;
  const Value *separator = first_argument(call);
  const Value *most = argument_or(call, 1, "maxsplit", integer_value(ev->arena, -1));
  bool is_simple = text->kind == VALUE_STRING && most->kind == VALUE_INTEGER &&
                   separator->kind == VALUE_STRING && separator->text.length == 1;
  if (!is_simple) return UNKNOWN;
  const Value *parts = new_container(ev, OBJECT_LIST, NULL);
  for (uint32_t start = 0, end = 0; start <= text->text.length && take_step(ev); start = end + 1) {
    for (end = start; end < text->text.length && text->text.data[end] != separator->text.data[0];)
      end++;
    if (parts->object->items->slots.count == most->integer) end = text->text.length;
    append_item(ev, parts->object,
                string_value(ev->arena, name_of_bytes(text->text.data + start, end - start)), NULL);
  }
  return parts;
}

static const Value *gives_file_name(Evaluator *ev, const Call *call) {
  const Value *path = first_argument(call);
  if (path->kind != VALUE_STRING) return UNKNOWN;
  const char *slash = strrchr(name_text(ev->arena, path->text), '/');
  return slash ? string_value(ev->arena, name_of(slash + 1)) : path;
}

// A plain name, as that of a model in a registry, is all path.
static const Value *splits_address(Evaluator *ev, const Call *call) {
  const Value *address = first_argument(call);
  if (address->kind != VALUE_STRING || name_contains_any(address->text, ": ? # ; //"))
    return UNKNOWN;
  Value *parts = opaque_value(ev, call->site);
  table_put(&ev->heap, parts->object->attributes, name_of("scheme"),
            string_value(ev->arena, name_of("")));
  table_put(&ev->heap, parts->object->attributes, name_of("path"), address);
  return parts;
}

static const Value *matches_pattern(Evaluator *ev, const Call *call) {
  const Value *text = first_argument(call);
  const Value *pattern = argument_or(call, 1, "pat", UNKNOWN);
  if (text->kind != VALUE_STRING || pattern->kind != VALUE_STRING ||
      name_contains_any(text->text, "/ \\"))
    return UNKNOWN;
  return bool_value(
      glob_matches(name_text(ev->arena, pattern->text), name_text(ev->arena, text->text)));
}

static const Value *joins_path(Evaluator *ev, const Call *call) {
  Values parts = positional_values(ev, call);
  return joined_text(ev, &parts, "/");
}

static const Value *makes_path(Evaluator *ev, const Call *call) {
  return path_with_text(ev, UNKNOWN, call->arguments.count ? joins_path(ev, call) : UNKNOWN,
                        call->site);
}

static const Value *extends_path(Evaluator *ev, const Call *call) {
  return child_path(ev, call->receiver, joins_path(ev, call), call->site);
}

static const Value *gives_home(Evaluator *ev, const Call *call) {
  return path_with_text(ev, UNKNOWN, UNKNOWN, call->site);
}

static const Value *gives_torch_version(Evaluator *ev, const Call *call) {
  (void)call;
  ask_version(ev);
  unsigned unit = TORCH_VERSION(1, 0);
  return string_value(ev->arena,
                      name_of(arena_printf(ev->arena, "%u.%u.0", ev->torch_version / unit,
                                           ev->torch_version % unit)));
}

// A version is a tuple of three numbers, which compares in the right way.
static const Value *parses_version(Evaluator *ev, const Call *call) {
  const Value *text = first_argument(call);
  if (text->kind != VALUE_STRING) return text->kind == VALUE_OBJECT ? text : UNKNOWN;
  const Value *version = new_container(ev, OBJECT_TUPLE, NULL);
  char *rest = name_text(ev->arena, text->text);
  for (int i = 0; i < 3; i++) {
    append_item(ev, version->object, integer_value(ev->arena, strtol(rest, &rest, 10)), NULL);
    rest += *rest == '.';
  }
  store_attribute(ev, version->object, name_of("base_version"), text, (Store){0});
  return version;
}

const LibraryEntry string_entries[] = {
    {"str", to_string, TRAIT_BUILT_IN},
    {"os.fspath os.path.{abspath expanduser realpath normpath} hydra.utils.to_absolute_path",
     to_string},
    {"str.format", formats, TRAIT_METHOD},
    {"str.lower", changes_case, TRAIT_METHOD},
    {"str.upper", changes_case, TRAIT_METHOD, .detail = "upper"},
    {"str.startswith", tests_affix, TRAIT_METHOD},
    {"str.endswith", tests_affix, TRAIT_METHOD, .detail = "end"},
    {"str.split", splits, TRAIT_METHOD},
    {"str.isupper", tests_capitals, TRAIT_METHOD},
    {"str.find", finds, TRAIT_METHOD},
    {"str.{strip lstrip rstrip}", tidies, TRAIT_METHOD},
    {"str.removeprefix", strips_wrapper, TRAIT_METHOD},
    {"str.replace", replaces, TRAIT_METHOD},
    {"fnmatch.{fnmatch fnmatchcase}", matches_pattern},
    {"os.path.join", joins_path},
    {"os.path.basename", gives_file_name},
    {"urllib.parse.{urlsplit urlparse}", splits_address},
    {"pathlib.Path", makes_path},
    {"pathlib.Path.home", gives_home},
    {"pathlib.Path.joinpath", extends_path, TRAIT_METHOD},
    {"pathlib.Path.{resolve absolute expanduser}", returns_receiver, TRAIT_METHOD},
    {"pathlib.Path.as_posix", to_string, TRAIT_METHOD},
    {"torch.__version__", gives_torch_version, TRAIT_VARIABLE},
    {"packaging.version.{parse Version} distutils.version.LooseVersion", parses_version},
    {0},
};
