// How to load a refused file as it is. That takes trust in every name that it has, so one name that
// might run code means no allow list at all, and no word of turning `weights_only` off.

#include <ctype.h>

#include "base/path.h"
#include "checkpoint/saved.h"

enum { MAX_ALLOWED_NAMES = 500, MAX_DTYPE_CODE = 8 };

typedef struct {
  SavedFile *file;
  Strings imports, allowed;
  Map names; // that are imported, by full name and by last part
} AllowList;

static void add_once(Arena *arena, Strings *strings, const char *text) {
  if (!strings_contain(strings, text)) array_push(arena, strings, text);
}

// Returns the name that it is imported under. `import torch.optim.adam` would not do, as a package
// may hide its modules.
static const char *imported(AllowList *list, Name full_name) {
  Arena *arena = list->file->arena;
  const char *name = map_get(&list->names, full_name);
  if (name) return name;
  Name module = name_parent(full_name);
  Name last = name_last_part(full_name);
  name = name_text(arena, last);
  if (name_in_list(module, "builtins exceptions")) return name;
  const char *line = arena_printf(arena, "from %.*s import %s", NAME_ARG(module), name);
  if (map_get(&list->names, last) || name_in_list(last, "torch type")) {
    name = arena_printf(arena, "%s_%u", name, list->imports.count);
    line = arena_printf(arena, "%s as %s", line, name);
  }
  map_put(arena, &list->names, full_name, name);
  map_put(arena, &list->names, last, name);
  array_push(arena, &list->imports, line);
  return name;
}

// A pair gives the name in the file, where the class may go by another when it is loaded.
static void allow(AllowList *list, const Named *named) {
  Arena *arena = list->file->arena;
  const Global *global = named->global;
  const char *home = global->full_name;
  if (named->moved_to) home = arena_printf(arena, "%s.%s", named->moved_to, global->name);
  if (named->kind && named->kind->write_as) home = named->kind->write_as;
  bool is_pair = home != global->full_name || fits_patterns(home, "numpy.core. exceptions.");
  const char *name = imported(list, name_of(home));
  add_once(arena, &list->allowed,
           is_pair ? arena_printf(arena, "(%s, \"%s\")", name, global->full_name) : name);
  const char *others = named->kind && named->kind->also_needs ? named->kind->also_needs : "";
  for (Name other; next_word(&others, &other);)
    add_once(arena, &list->allowed, imported(list, other));
}

// numpy.dtype("f8") is of a class of its own, which the pickle does not name.
static void allow_dtype_classes(AllowList *list) {
  Arena *arena = list->file->arena;
  Map seen = {0};
  array_each (item, &list->file->pickle.objects) {
    const Global *maker = maker_of(*item);
    const Item *code = item_at((*item)->made->arguments, 0, ITEM_TEXT);
    if (!maker || !code || strcmp(maker->full_name, "numpy.dtype") != 0) continue;
    // Strings and records have one class, whatever their length.
    int length = *code->text && strchr("USV", *code->text) ? 1 : (int)strlen(code->text);
    Name key = name_of_bytes(code->text, (size_t)length);
    bool is_valid =
        length <= MAX_DTYPE_CODE && is_dotted_name(code->text) && !strchr(code->text, '.');
    if (!is_valid || map_get(&seen, key) || seen.count > MAX_ALLOWED_NAMES) continue;
    map_put(arena, &seen, key, code);
    array_push(arena, &list->allowed,
               arena_printf(arena, "type(%s(\"%.*s\"))", imported(list, name_of(maker->full_name)),
                            NAME_ARG(key)));
  }
}

static void add_python_string(Buffer *out, const char *text) {
  buffer_add_char(out, '"');
  for (; *text; text++) {
    if (*text == '"' || *text == '\\') buffer_add_char(out, '\\');
    if (iscntrl((unsigned char)*text))
      buffer_printf(out, "\\x%02x", *text);
    else
      buffer_add_char(out, *text);
  }
  buffer_add_char(out, '"');
}

static const char *allow_list(SavedFile *file) {
  AllowList list = {file};
  for (uint32_t i = 0; i < file->pickle.globals.count; i++)
    if (file->named[i].is_refused) allow(&list, &file->named[i]);
  allow_dtype_classes(&list);
  paths_sort(&list.imports);
  Buffer code = {0};
  buffer_add(&code, "import torch\n");
  array_each (line, &list.imports) buffer_printf(&code, "%s\n", *line);
  buffer_add(&code, "\nwith torch.serialization.safe_globals([\n");
  array_each (allowed, &list.allowed) buffer_printf(&code, "    %s,\n", *allowed);
  buffer_add(&code, "]):\n    checkpoint = torch.load(");
  add_python_string(&code, file->path);
  bool needs_device = false;
  for (size_t i = 0; i < file->record.device_count; i++)
    needs_device |= strcmp(file->record.devices[i], "cpu") != 0;
  buffer_add(&code, needs_device ? ", map_location=\"cpu\")\n" : ")\n");
  return buffer_finish(&code, file->arena);
}

// The loader makes an allowed class, but puts items only into the plain containers.
static bool cannot_be_filled(const SavedFile *file, const Named *named) {
  const Global *global = named->global;
  if (!named->is_refused) return false;
  if (global->gets_entries && file->torch.newest >= ONLY_PLAIN_DICTS_ARE_FILLED) return true;
  return global->gets_items &&
         (global->is_called || judging_version(file) < LIST_SUBCLASSES_ARE_FILLED);
}

static const Named *first_with(const SavedFile *file,
                               bool (*has)(const SavedFile *, const Named *)) {
  for (uint32_t i = 0; i < file->pickle.globals.count; i++)
    if (has(file, &file->named[i])) return &file->named[i];
  return NULL;
}

static bool is_untrusted(const SavedFile *file, const Named *named) {
  (void)file;
  return named->is_refused && named->trust != TRUST_DATA;
}

static bool is_lost(const SavedFile *file, const Named *named) {
  (void)file;
  return named->whereabouts == HOME_LOST && !named->moved_to;
}

static bool has_obstacle(const SavedFile *file, const char *kind) {
  array_each (obstacle, &file->obstacles)
    if (strcmp((*obstacle)->record.kind, kind) == 0) return true;
  return false;
}

static const char *advice_for(SavedFile *file) {
  Arena *arena = file->arena;
  const Named *untrusted = first_with(file, is_untrusted);
  if (file->format == FORMAT_PICKLE)
    return untrusted
               ? NULL
               : "If you trust the file, read it with `pickle.load`, which lets it run any code.";
  bool is_refused = has_obstacle(file, "refused") || has_obstacle(file, "protocol");
  if (!is_refused && file->format != FORMAT_TAR) return NULL;
  if (!is_strict(file))
    return "This PyTorch uses `weights_only` only when it is asked to. From 2.6 it is the default.";
  if (untrusted)
    return arena_printf(arena,
                        "There is no allow list that is safe to give: nothing shows that `%s` only "
                        "builds data. Have the file saved again with plain values.",
                        untrusted->global->full_name);
  const Named *unfilled = first_with(file, cannot_be_filled);
  if (unfilled || file->defies_allow_lists || file->pickle.globals.count > MAX_ALLOWED_NAMES)
    return arena_printf(
        arena,
        "No allow list makes this file load%s. If you trust it, load it once with "
        "`weights_only=False`, which lets it run any code, and save it again with plain values.",
        unfilled ? arena_printf(arena, ", as the loader puts no items into a `%s`",
                                unfilled->global->full_name)
                 : "");
  file->record.allow_list = allow_list(file);
  return first_with(file, is_lost)
             ? "Once what is missing is back, and if you trust the file, this loads it:"
             : "If you trust the file, this loads it as it is:";
}

void give_advice(SavedFile *file) {
  if (file->pickle.root && !has_obstacle(file, "code") && !has_obstacle(file, "damaged"))
    file->record.advice = advice_for(file);
}
