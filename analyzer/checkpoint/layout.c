// What a checkpoint holds, one level deep: each top-level key with its value or its tensors.

#include <ctype.h>
#include <inttypes.h>

#include "checkpoint/saved.h"

enum {
  MAX_ENTRIES = 100,
  MAX_STEPS = 20000000,
  MAX_SHOWN_TEXT = 48,
  MAX_SHOWN_KEYS = 6,
  MAX_DEVICES = 16
};

// What DataParallel, DDP and torch.compile put before the keys.
#define WRAPPER_NAMES "module _orig_mod"

static bool is_identifier(const char *text, size_t length) {
  for (size_t i = 0; i < length; i++)
    if (!isalnum((unsigned char)text[i]) && text[i] != '_') return false;
  return length && !isdigit((unsigned char)*text);
}

bool is_dotted_name(const char *text) {
  size_t length = strcspn(text, ".");
  return is_identifier(text, length) && (!text[length] || is_dotted_name(text + length + 1));
}

static void add_quoted(Buffer *out, const char *text, size_t most) {
  buffer_add_char(out, '\'');
  const char *at = text;
  // A character is never cut in two.
  for (; *at && ((size_t)(at - text) < most || (*at & 0xC0) == 0x80); at++) {
    if (*at == '\'' || *at == '\\') buffer_add_char(out, '\\');
    buffer_add_char(out, *at);
  }
  buffer_add(out, *at ? "'..." : "'");
}

// False if the item is not one short value.
static bool add_plain_value(Buffer *out, const Item *item, size_t most) {
  switch (item->kind) {
  case ITEM_CONSTANT: buffer_add(out, item->text); return true;
  case ITEM_INTEGER: buffer_printf(out, "%" PRId64, item->integer); return true;
  case ITEM_REAL: buffer_printf(out, "%g", item->real); return true;
  case ITEM_TEXT: add_quoted(out, item->text, most); return true;
  default: return false;
  }
}

void add_key_to_path(Buffer *path, const Item *key) {
  if (key->kind == ITEM_TEXT && is_identifier(key->text, strlen(key->text))) {
    buffer_printf(path, "%s%s", path->length ? "." : "", key->text);
    return;
  }
  buffer_add_char(path, '[');
  if (!add_plain_value(path, key, MAX_PICKLE_TEXT)) buffer_add(path, "...");
  buffer_add_char(path, ']');
}

/* Weights */

// How much all the keys share, up to a dot. AveragedModel has one key beside its `module.`.
static Name shared_start(const KeyedTensors *tensors) {
  Name shared = {0};
  array_each (tensor, tensors) {
    if (strcmp(tensor->key, "n_averaged") == 0) continue;
    if (!shared.data) shared = name_of(tensor->key);
    uint32_t length = 0;
    while (length < shared.length && shared.data[length] == tensor->key[length]) length++;
    while (length && shared.data[length - 1] != '.') length--;
    shared.length = length;
  }
  return shared;
}

// Up to the last wrapper, as in `model._orig_mod.`; else the first part, unless it is one layer's.
static const char *prefix_of(Arena *arena, const KeyedTensors *tensors) {
  Name shared = shared_start(tensors);
  uint32_t length = 0;
  for (uint32_t at = 0; at < shared.length;) {
    Name part = name_of_bytes(shared.data + at, strcspn(shared.data + at, "."));
    at += part.length + 1;
    if (name_in_list(part, WRAPPER_NAMES) || (!length && strchr(shared.data + at, '.')))
      length = at;
  }
  return length ? name_text(arena, (Name){shared.data, length}) : NULL;
}

static PickleproofEntry *add_entry(SavedFile *file, const char *key) {
  if (file->entries.count == MAX_ENTRIES) {
    file->record.more_entries++;
    return NULL;
  }
  PickleproofEntry *entry = arena_new(file->arena, PickleproofEntry);
  entry->key = key;
  array_push(file->arena, &file->entries, entry);
  return entry;
}

// Hundreds of keys say less than their first parts: `layer1.*`.
void describe_weights(SavedFile *file, const KeyedTensors *tensors) {
  const char *prefix = prefix_of(file->arena, tensors);
  file->record.content = "a state dict";
  file->record.prefix = prefix;
  Map groups = {0};
  array_each (tensor, tensors) {
    const char *key = tensor->key;
    size_t length = prefix && name_starts_with(name_of(key), prefix) ? strlen(prefix) : 0;
    length += strcspn(key + length, ".");
    Name group = name_of_bytes(key, length + (key[length] == '.'));
    PickleproofEntry *entry = map_get(&groups, group);
    if (!entry) {
      Buffer shown = {0};
      bool is_plain = isalnum((unsigned char)*key) || *key == '_';
      buffer_printf(&shown, is_plain ? "%.*s%s" : "'%.*s%s'", NAME_ARG(group),
                    key[length] ? "*" : "");
      entry = add_entry(file, buffer_finish(&shown, file->arena));
      if (!entry) entry = arena_new(file->arena, PickleproofEntry);
      map_put(NULL, &groups, group, entry);
    }
    entry->tensor_count++;
    entry->tensor_bytes += tensor->bytes;
  }
  map_free(&groups);
}

// The tensors of a dictionary, if most of its values are tensors under names.
static KeyedTensors weights_in(Arena *arena, const Item *item) {
  KeyedTensors tensors = {0};
  const Items *entries = entries_of(item);
  for (uint32_t i = 0; entries && i < entries->count; i += 2) {
    uint64_t bytes = 0;
    if (entries->items[i]->kind == ITEM_TEXT && tensor_size(entries->items[i + 1], &bytes))
      array_push(arena, &tensors, (KeyedTensor){entries->items[i]->text, bytes});
  }
  return entries && tensors.count > entries->count / 4 ? tensors : (KeyedTensors){0};
}

/* Other entries */

typedef struct {
  uint32_t visit;
  size_t steps, count;
  uint64_t bytes;
} Tally;

static void count_tensors(Item *item, int depth, Tally *tally);

static void count_in_all(const Items *items, int depth, Tally *tally) {
  tally->steps += items->count;
  array_each (item, items) count_tensors(*item, depth, tally);
}

static void count_tensors(Item *item, int depth, Tally *tally) {
  if (!item || item->kind < ITEM_TUPLE || item->visit == tally->visit || depth > MAX_ITEM_DEPTH)
    return;
  item->visit = tally->visit;
  uint64_t bytes = 0;
  if (tensor_size(item, &bytes)) {
    tally->count++;
    tally->bytes += bytes;
  } else if (item->kind <= ITEM_DICT) {
    count_in_all(&item->items, depth + 1, tally);
  } else if (item->kind == ITEM_OBJECT) {
    count_tensors(item->made->arguments, depth + 1, tally);
    count_tensors(item->made->state, depth + 1, tally);
    count_in_all(&item->made->items, depth + 1, tally);
    count_in_all(&item->made->entries, depth + 1, tally);
  }
}

static Tally tally_of(SavedFile *file, Item *item) {
  Tally tally = {++file->pickle.visits};
  count_tensors(item, 0, &tally);
  return tally;
}

static void add_keys(Buffer *out, const Items *entries) {
  for (uint32_t i = 0; i < entries->count && i < 2 * MAX_SHOWN_KEYS; i += 2) {
    buffer_add(out, i ? ", " : "{");
    if (!add_plain_value(out, entries->items[i], MAX_SHOWN_TEXT)) buffer_add(out, "...");
  }
  if (entries->count > 2 * MAX_SHOWN_KEYS)
    buffer_printf(out, " and %u more", entries->count / 2 - MAX_SHOWN_KEYS);
  buffer_add(out, entries->count ? "}" : "{}");
}

static void add_object(Buffer *out, const SavedFile *file, const Item *item) {
  const Global *maker = maker_of(item);
  const KnownKind *kind = maker ? file->named[maker->index].kind : NULL;
  if (is_model(item))
    buffer_printf(out, "a whole model, %s", maker ? maker->full_name : "of an unnamed class");
  else if (kind && kind->what)
    buffer_add(out, kind->what);
  else
    buffer_add(out, maker ? maker->full_name : "an object");
}

// NULL where the count of tensors says it all.
static const char *summary_of(SavedFile *file, const Item *item) {
  static const char *const SEQUENCES[] = {
      [ITEM_TUPLE] = "tuple", [ITEM_LIST] = "list", [ITEM_SET] = "set"};
  Buffer text = {0};
  uint64_t bytes = 0;
  if (tensor_size(item, &bytes)) return NULL;
  if (entries_of(item))
    add_keys(&text, entries_of(item));
  else if (item->kind >= ITEM_TUPLE && item->kind <= ITEM_SET)
    buffer_printf(&text, "a %s of %u", SEQUENCES[item->kind], item->items.count);
  else if (item->kind == ITEM_GLOBAL)
    buffer_add(&text, item->global->full_name);
  else if (item->kind == ITEM_OBJECT)
    add_object(&text, file, item);
  else if (!add_plain_value(&text, item, MAX_SHOWN_TEXT))
    buffer_add(&text, item->kind == ITEM_BYTES ? "bytes" : "a storage");
  return buffer_finish(&text, file->arena);
}

// Entries may all share one huge value, so `steps` counts the work on them together.
static void describe_entry(SavedFile *file, const Item *key, Item *value, size_t *steps) {
  if (*steps > MAX_STEPS || file->entries.count == MAX_ENTRIES) {
    file->record.more_entries++;
    return;
  }
  Buffer path = {0};
  add_key_to_path(&path, key);
  PickleproofEntry *entry = add_entry(file, buffer_finish(&path, file->arena));
  Arena scratch = {0};
  KeyedTensors weights = weights_in(&scratch, value);
  entry->prefix = prefix_of(file->arena, &weights);
  entry->summary = weights.count ? "a state dict" : summary_of(file, value);
  arena_free(&scratch);
  Tally tally = tally_of(file, value);
  entry->tensor_count = tally.count;
  entry->tensor_bytes = tally.bytes;
  *steps += tally.steps;
  if (key->kind == ITEM_TEXT && strcmp(key->text, "pytorch-lightning_version") == 0 &&
      file->format == FORMAT_ZIP)
    file->record.description = "a Lightning checkpoint";
}

static void sum_storages(SavedFile *file) {
  Strings devices = {0};
  Storages storages = storages_of(file);
  uint64_t total = 0;
  array_each (storage, &storages) {
    total += storage->bytes;
    if (devices.count < MAX_DEVICES && !strings_contain(&devices, storage->device))
      array_push(file->arena, &devices, storage->device);
  }
  // Tensors may share their data, and a slice is saved with all that it was cut from.
  if (total) file->record.tensor_bytes = total;
  file->record.devices = devices.items;
  file->record.device_count = devices.count;
}

// A dictionary with one tensor beside the epoch is no state dict, but one with dotted keys is.
static bool is_only_weights(const Item *root, const KeyedTensors *weights) {
  return weights->count &&
         (weights->count == entries_of(root)->count / 2 || strchr(weights->items[0].key, '.'));
}

void describe_layout(SavedFile *file) {
  Item *root = file->pickle.root;
  Tally whole = tally_of(file, root);
  file->record.tensor_count = whole.count;
  if (!file->record.tensor_bytes) file->record.tensor_bytes = whole.bytes;
  sum_storages(file);

  KeyedTensors weights = weights_in(file->arena, root);
  if (is_only_weights(root, &weights)) {
    describe_weights(file, &weights);
    return;
  }
  const Items *entries = entries_of(root);
  size_t steps = 0;
  const char *summary = entries ? "a dictionary" : summary_of(file, root);
  file->record.content = summary ? summary : "a tensor";
  for (uint32_t i = 0; entries && i < entries->count; i += 2)
    describe_entry(file, entries->items[i], entries->items[i + 1], &steps);
  bool is_sequence = root->kind == ITEM_TUPLE || root->kind == ITEM_LIST;
  for (uint32_t i = 0; is_sequence && whole.count && i < root->items.count; i++)
    describe_entry(file, &(Item){ITEM_INTEGER, .integer = i}, root->items.items[i], &steps);
}
