// Finds what keeps a pickle from loading, and by which paths it is reached.
//
// The verdict comes from the names that the pickle has, wherever they stand. The walk only finds
// the entries to blame: `args`, and not the twelve classes inside a model or an array.

#include "checkpoint/saved.h"

enum { MAX_PATHS = 10000, MAX_PATH_LENGTH = 1000, MAX_OBSTACLES = 1000 };

typedef struct {
  SavedFile *file;
  Buffer path;
  uint32_t visit;
  uint32_t path_count;
  Obstacle *unreadable; // values that take an instruction which the loader lacks
} Walk;

static void add_path(Walk *walk, Obstacle *obstacle) {
  if (!obstacle) return;
  const char *path = buffer_text(&walk->path);
  if (obstacle->paths.count && strcmp(array_last(&obstacle->paths), path) == 0) return;
  Arena *arena = walk->file->arena;
  if (walk->path_count++ < MAX_PATHS)
    array_push(arena, &obstacle->paths, arena_printf(arena, "%.*s", MAX_PATH_LENGTH, path));
  else
    obstacle->record.more_paths++;
}

typedef struct {
  const char *what, *cure;
} Wording;

// `item` is where the name was first met, or NULL.
static Wording wording_of(Arena *arena, const Named *named, const Item *item) {
  const Global *global = named->global;
  const char *name = global->full_name;
  const KnownKind *kind = named->kind;
  if (item && is_model(item))
    return (Wording){arena_printf(arena, "a whole model (`%s`)", name), "Save its `state_dict()`."};
  if (!item || item->kind == ITEM_GLOBAL)
    return (Wording){arena_printf(arena, "the %s `%s`", is_class(named) ? "class" : "name", name),
                     "Save its name as a string, and look it up after loading."};
  const char *instance = arena_printf(arena, "an instance of `%s`", name);
  if (kind && kind->cure)
    return (Wording){kind->what ? arena_printf(arena, "%s (`%s`)", kind->what, name) : instance,
                     kind->cure};
  if (strcmp(name, "builtins.getattr") == 0)
    return (Wording){"a method, or something else that is found by `builtins.getattr`",
                     "Save its name as a string, and look it up after loading."};
  if (!is_class(named))
    return (Wording){arena_printf(arena, "a call of `%s`", name),
                     "Save plain values in its place."};
  const Made *made = item->made;
  if (made->entries.count) return (Wording){instance, "Save `dict(...)` of it."};
  if (made->items.count) return (Wording){instance, "Save `list(...)` of it."};
  if (made->state)
    return (Wording){instance, "Save its fields as a dictionary, such as `vars(...)` of it."};
  return (Wording){instance, made->is_call ? "Save a plain value, such as an enum's `value`."
                                           : "Save plain values, such as `tuple(...)` of it."};
}

static Obstacle *add_named(SavedFile *file, const Named *named, const char *kind, bool blocks,
                           const char *message, const char *help) {
  Obstacle *obstacle = add_obstacle(file, kind, blocks, message, help);
  obstacle->record.name = named->global->full_name;
  return obstacle;
}

static Obstacle *refusal_of(SavedFile *file, const Named *named, const Item *item) {
  Arena *arena = file->arena;
  if (named->trust == TRUST_NEVER)
    return add_named(
        file, named, "code", true,
        arena_printf(arena, "the file names `%s`, which can run code or reach outside the program",
                     named->global->full_name),
        "Do not load the file, and do not allow this. Ask whoever made it for the weights alone.");
  Wording wording = wording_of(arena, named, item);
  // Nobody loads a plain pickle with `weights_only`.
  bool blocks = is_strict(file) && file->format != FORMAT_PICKLE;
  return add_named(file, named, "refused", blocks,
                   arena_printf(arena, "`weights_only` refuses %s", wording.what), wording.cure);
}

static Obstacle *absence_of(SavedFile *file, const Named *named) {
  Arena *arena = file->arena;
  const Global *global = named->global;
  const char *found = !named->moved_to ? NULL
                                       : arena_printf(arena, "The project has a `%s` in `%s`.",
                                                      global->name, named->moved_to);
  if (named->whereabouts == HOME_UNSURE)
    return add_named(file, named, "foreign", false,
                     arena_printf(arena, "the file needs `%s`, which this project does not have",
                                  global->full_name),
                     "It loads only where that is installed.");
  if (named->whereabouts == HOME_MAIN)
    return add_named(
        file, named, "main", true,
        arena_printf(arena, "`%s` lived in `__main__`, the script or notebook that saved the file",
                     global->name),
        arena_printf(arena, "Only a script that defines or imports `%s` itself can load it.%s%s",
                     global->name, found ? " " : "", found ? found : ""));
  return add_named(
      file, named, "missing", true,
      arena_printf(arena, "the file needs `%s`, but %s", global->full_name, named->why_lost),
      found ? arena_printf(arena, "%s If it is the same, let `%s` import it from there.", found,
                           global->module)
            : "Bring it back under that name, or install the package that has it.");
}

static bool is_refused(const SavedFile *file, const Named *named) {
  return named->trust == TRUST_NEVER || (named->is_refused && file->format != FORMAT_TORCHSCRIPT);
}

// Within a refused entry only what is worse is blamed again. `walk` is NULL if there is no path.
static void meet(SavedFile *file, Walk *walk, Named *named, const Item *item, bool is_inner) {
  named->is_met = true;
  bool has_room = file->obstacles.count < MAX_OBSTACLES;
  bool is_blamed = is_refused(file, named) && (!is_inner || named->trust != TRUST_DATA);
  if (is_blamed && !named->refusal && (has_room || named->trust == TRUST_NEVER))
    named->refusal = refusal_of(file, named, item);
  if (is_blamed && walk) add_path(walk, named->refusal);
  if (named->whereabouts < HOME_UNSURE || named->trust == TRUST_NEVER) return;
  if (!named->absence && has_room) named->absence = absence_of(file, named);
  if (walk) add_path(walk, named->absence);
}

static void visit(Walk *walk, Item *item, int depth, bool is_inner);

static void visit_under(Walk *walk, const Item *key, Item *item, int depth, bool is_inner) {
  size_t length = walk->path.length;
  bool may_be_blamed = item->kind >= ITEM_BYTES || item->kind == ITEM_CONSTANT || walk->unreadable;
  if (!may_be_blamed) return;
  if (!is_inner && length < MAX_PATH_LENGTH) add_key_to_path(&walk->path, key);
  visit(walk, item, depth + 1, is_inner);
  buffer_truncate(&walk->path, length);
}

static void visit_items(Walk *walk, const Items *items, int depth, bool is_inner) {
  for (uint32_t i = 0; i < items->count; i++)
    visit_under(walk, &(Item){ITEM_INTEGER, .integer = i}, items->items[i], depth, is_inner);
}

static void visit_entries(Walk *walk, const Items *entries, int depth, bool is_inner) {
  for (uint32_t i = 0; i < entries->count; i += 2) {
    visit_under(walk, entries->items[i], entries->items[i], depth, is_inner);
    visit_under(walk, entries->items[i], entries->items[i + 1], depth, is_inner);
  }
}

// The parts of a recipe have no names, so they stand at the path of their object.
static void visit_parts(Walk *walk, Item *parts, int depth, bool is_inner) {
  if (!parts || parts->kind != ITEM_TUPLE) {
    if (parts) visit(walk, parts, depth + 1, is_inner);
    return;
  }
  if (parts->visit == walk->visit) return;
  parts->visit = walk->visit;
  array_each (part, &parts->items) visit(walk, *part, depth + 1, is_inner);
}

static void visit_object(Walk *walk, Item *item, int depth, bool is_inner) {
  Made *made = item->made;
  const Global *maker = maker_of(item);
  const KnownKind *kind = maker ? walk->file->named[maker->index].kind : NULL;
  bool is_blamed = maker && is_refused(walk->file, &walk->file->named[maker->index]);
  bool is_closed = is_blamed && (is_model(item) || (kind && !kind->holds_entries));
  if (!maker) visit(walk, made->maker, depth + 1, is_inner);
  bool is_tuple = is_blamed && !made->is_call && made->arguments->kind == ITEM_TUPLE;
  if (is_tuple)
    visit(walk, made->arguments, depth + 1, is_inner || is_closed);
  else
    visit_parts(walk, made->arguments, depth, is_inner || is_blamed);
  visit_parts(walk, made->state, depth, is_inner || is_closed);
  visit_items(walk, &made->items, depth, is_inner || is_closed);
  visit_entries(walk, &made->entries, depth, is_inner || is_closed);
}

static void visit(Walk *walk, Item *item, int depth, bool is_inner) {
  SavedFile *file = walk->file;
  const Global *global = item->kind == ITEM_GLOBAL ? item->global : maker_of(item);
  if (global) meet(file, walk, &file->named[global->index], item, is_inner);
  if (walk->unreadable && weights_only_reads_from(item->opcode) > judging_version(file))
    add_path(walk, walk->unreadable);
  if (item->visit == walk->visit || depth > MAX_ITEM_DEPTH) return;
  item->visit = walk->visit;
  if (item->kind == ITEM_DICT)
    visit_entries(walk, &item->items, depth, is_inner);
  else if (item->kind >= ITEM_TUPLE && item->kind <= ITEM_SET)
    visit_items(walk, &item->items, depth, is_inner);
  else if (item->kind == ITEM_PERSISTENT)
    visit_parts(walk, item->id, depth, is_inner);
  else if (item->kind == ITEM_OBJECT)
    visit_object(walk, item, depth, is_inner);
}

// Returns the obstacle if it is single values that the loader cannot read.
static Obstacle *check_instructions(SavedFile *file) {
  const Pickle *pickle = &file->pickle;
  int opcode = 0;
  while (opcode <= UINT8_MAX &&
         (!pickle->uses_opcode[opcode] || weights_only_reads_from(opcode) <= judging_version(file)))
    opcode++;
  if (opcode > UINT8_MAX || (file->format != FORMAT_ZIP && file->format != FORMAT_LEGACY))
    return NULL;
  file->defies_allow_lists = true;
  bool is_whole_file = pickle->protocol >= FIRST_REFUSED_PROTOCOL || pickle->protocol < 2;
  const char *message =
      is_whole_file ? arena_printf(file->arena,
                                   "`weights_only` does not read pickle protocol %u, whatever the "
                                   "file holds (\"Unsupported operand\")",
                                   pickle->protocol ? pickle->protocol : 1)
                    : arena_printf(file->arena,
                                   "`weights_only` lacks an instruction that a value needs "
                                   "(\"Unsupported operand %d\")",
                                   opcode);
  Obstacle *obstacle =
      add_obstacle(file, "protocol", is_strict(file), message,
                   pickle->protocol == 2 ? "Save the value as a string, a list or a tensor."
                                         : "Save it without `pickle_protocol`.");
  return is_whole_file ? NULL : obstacle;
}

// What no PyTorch writes, and so no entry is blamed for.
static void check_shape(SavedFile *file) {
  if (file->format != FORMAT_ZIP && file->format != FORMAT_LEGACY) return;
  bool is_odd = false;
  Storage storage;
  array_each (item, &file->pickle.persistents) is_odd |= !storage_of(*item, &storage);
  array_each (item, &file->pickle.objects) is_odd |= !maker_of(*item);
  if (!is_odd) return;
  file->defies_allow_lists = true;
  array_each (obstacle, &file->obstacles)
    if ((*obstacle)->record.blocks || (*obstacle)->record.name) return;
  add_obstacle(file, "protocol", true, "the pickle is not built as `torch.save` builds one", NULL);
}

void find_refusals(SavedFile *file) {
  Walk walk = {file, .visit = ++file->pickle.visits};
  walk.unreadable = check_instructions(file);
  if (file->pickle.root) visit(&walk, file->pickle.root, 0, false);
  buffer_free(&walk.path);
  for (uint32_t i = 0; i < file->pickle.globals.count; i++) {
    Named *named = &file->named[i];
    // Of a pickle that breaks off, only what would have run by then matters.
    if (!named->is_met && (file->pickle.root || named->trust == TRUST_NEVER))
      meet(file, NULL, named, NULL, false);
  }
  check_shape(file);
}
