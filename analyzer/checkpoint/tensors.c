// How PyTorch's own objects look in a pickle.

#include "checkpoint/saved.h"

static const struct {
  unsigned size;
  const char *types;
} ELEMENTS[] = {
    {16, "ComplexDoubleStorage complex128"},
    {8, "DoubleStorage LongStorage ComplexFloatStorage float64 int64 uint64 complex64"},
    {4, "FloatStorage IntStorage QInt32Storage float32 int32 uint32 complex32"},
    {2, "HalfStorage BFloat16Storage ShortStorage float16 bfloat16 int16 uint16 bits16"},
};

// Of a storage's class or a dtype.
static unsigned element_size(const Item *type) {
  for (size_t i = 0; i < COUNT_OF(ELEMENTS); i++)
    if (name_in_list(name_of(type->global->name), ELEMENTS[i].types)) return ELEMENTS[i].size;
  return 1;
}

// A file may claim any size, and sums of them must not wrap round.
static uint64_t product(uint64_t size, int64_t count) {
  static const uint64_t MOST = UINT64_C(1) << 44;
  bool is_sane = count >= 0 && !__builtin_mul_overflow(size, (uint64_t)count, &size);
  return is_sane && size < MOST ? size : MOST;
}

// ("storage", torch.FloatStorage, "0", "cuda:0", 1024)
bool storage_of(const Item *item, Storage *storage) {
  const Item *id = item && item->kind == ITEM_PERSISTENT ? item->id : NULL;
  const Item *tag = item_at(id, 0, ITEM_TEXT);
  const Item *type = item_at(id, 1, ITEM_GLOBAL);
  const Item *key = item_at(id, 2, ITEM_TEXT);
  const Item *device = item_at(id, 3, ITEM_TEXT);
  const Item *count = item_at(id, 4, ITEM_INTEGER);
  if (!tag || !type || !key || !device || !count || strcmp(tag->text, "storage") != 0) return false;
  unsigned size = element_size(type);
  *storage = (Storage){key->text, device->text, product(size, count->integer), size};
  return true;
}

Storages storages_of(const SavedFile *file) {
  Storages storages = {0};
  Map seen = {0};
  array_each (item, &file->pickle.persistents) {
    Storage storage;
    if (!storage_of(*item, &storage) || map_get(&seen, name_of(storage.key))) continue;
    map_put(NULL, &seen, name_of(storage.key), *item);
    array_push(file->arena, &storages, storage);
  }
  map_free(&seen);
  return storages;
}

enum { MAX_DIMENSIONS = 64, MAX_WRAPPERS = 3 };

// _rebuild_tensor_v2(storage, offset, shape, strides, ...), and in v3 a dtype as the seventh.
static uint64_t dense_size(const Item *arguments) {
  // In a plain pickle the storage is a checkpoint of its own: _load_from_bytes(b"...").
  const Item *nested = item_at(arguments, 0, ITEM_OBJECT);
  const Item *bytes = nested ? item_at(nested->made->arguments, 0, ITEM_BYTES) : NULL;
  if (bytes) return bytes->length;
  Storage storage;
  const Item *shape = item_at(arguments, 2, ITEM_TUPLE);
  if (!shape || !storage_of(item_at(arguments, 0, ITEM_PERSISTENT), &storage)) return 0;
  const Item *dtype = item_at(arguments, 6, ITEM_GLOBAL);
  uint64_t size = dtype ? element_size(dtype) : storage.element_size;
  for (uint32_t i = 0; i < MAX_DIMENSIONS && item_at(shape, i, ITEM_INTEGER); i++)
    size = product(size, item_at(shape, i, ITEM_INTEGER)->integer);
  return size;
}

static uint64_t size_from(const Item *arguments, int wrappers) {
  // _rebuild_parameter(tensor, ...)
  const Item *inner = item_at(arguments, 0, ITEM_OBJECT);
  uint64_t size = dense_size(arguments);
  if (size || !wrappers) return size;
  if (inner) return size_from(inner->made->arguments, wrappers - 1);
  // _rebuild_from_type_v2(function, class, its arguments, state)
  return dense_size(item_at(arguments, 2, ITEM_TUPLE));
}

bool tensor_size(const Item *item, uint64_t *bytes) {
  *bytes = 0;
  // The tar format keeps whole tensors outside the pickle, by number.
  if (item->kind == ITEM_PERSISTENT) return item->id->kind != ITEM_TUPLE;
  const Global *maker = maker_of(item);
  if (!maker || strncmp(maker->module, "torch", strlen("torch")) != 0) return false;
  if (!fits_patterns(
          maker->full_name,
          "torch._utils._rebuild_* torch._tensor._rebuild_* "
          "torch.nn.parameter.*Parameter torch.*Tensor torch.jit._pickle.build_tensor_from_id"))
    return false;
  *bytes = size_from(item->made->arguments, MAX_WRAPPERS);
  return true;
}

bool is_model(const Item *item) {
  enum { MAX_KEYS_BEFORE = 32 };
  const Item *state = item->kind == ITEM_OBJECT ? item->made->state : NULL;
  if (!state || state->kind != ITEM_DICT) return false;
  for (uint32_t i = 0; i < state->items.count && i < 2 * MAX_KEYS_BEFORE; i += 2) {
    const Item *key = state->items.items[i];
    if (key->kind == ITEM_TEXT && strcmp(key->text, "_parameters") == 0) return true;
  }
  return false;
}
