// A safetensors file is the length of a header, the header in JSON, and the tensors without a gap:
//
//   {"fc.weight": {"dtype": "F32", "shape": [2, 4], "data_offsets": [0, 32]}, "__metadata__": {}}

#include <cJSON.h>
#include <inttypes.h>

#include "base/file.h"
#include "checkpoint/saved.h"

enum { MAX_HEADER_MEBIBYTES = 32 };
static const double LARGEST_EXACT_NUMBER = 9007199254740992.0;

typedef struct {
  uint64_t start, end;
} Extent;

static bool read_count(const cJSON *json, uint64_t *count) {
  double value = cJSON_GetNumberValue(json);
  if (!(value >= 0 && value <= LARGEST_EXACT_NUMBER)) return false;
  *count = (uint64_t)value;
  return true;
}

// The bits of an element are in the name of its type: F32, BF16, F8_E4M3.
static bool has_size(const cJSON *tensor, uint64_t bytes) {
  const char *type = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(tensor, "dtype"));
  const cJSON *shape = cJSON_GetObjectItemCaseSensitive(tensor, "shape");
  if (!type || !cJSON_IsArray(shape)) return false;
  uint64_t bits = strtoull(type + strcspn(type, "0123456789"), NULL, 10);
  if (strcmp(type, "BOOL") == 0) bits = 8;
  for (const cJSON *side = shape->child; side; side = side->next) {
    uint64_t length = 0;
    if (!read_count(side, &length) || __builtin_mul_overflow(bits, length, &bits)) return false;
  }
  return bits == bytes * 8;
}

static bool read_extent(const cJSON *tensor, Extent *extent) {
  const cJSON *offsets = cJSON_GetObjectItemCaseSensitive(tensor, "data_offsets");
  return read_count(cJSON_GetArrayItem(offsets, 0), &extent->start) &&
         read_count(cJSON_GetArrayItem(offsets, 1), &extent->end) && extent->start <= extent->end &&
         has_size(tensor, extent->end - extent->start);
}

static int compare_extents(const void *a, const void *b) {
  const Extent *x = a;
  const Extent *y = b;
  if (x->start != y->start) return x->start < y->start ? -1 : 1;
  return (x->end > y->end) - (x->end < y->end);
}

// What is wrong with the header, or NULL.
static const char *read_tensors(SavedFile *file, const cJSON *header, const Stream *stream) {
  Arena *arena = file->arena;
  KeyedTensors tensors = {0};
  Array(Extent) extents = {0};
  for (const cJSON *tensor = header->child; tensor; tensor = tensor->next) {
    if (strcmp(tensor->string, "__metadata__") == 0) continue;
    const char *key = arena_printf(arena, "%.*s", MAX_PICKLE_TEXT, tensor->string);
    Extent extent;
    if (!read_extent(tensor, &extent))
      return arena_printf(arena, "the type, shape and place of `%s` do not agree", key);
    array_push(arena, &extents, extent);
    array_push(arena, &tensors, (KeyedTensor){key, extent.end - extent.start});
  }
  describe_weights(file, &tensors);
  array_sort(&extents, compare_extents);
  uint64_t end = 0;
  array_each (extent, &extents) {
    if (extent->start != end) return "the tensors overlap, or have a gap between them";
    end = extent->end;
  }
  file->record.tensor_count = tensors.count;
  file->record.tensor_bytes = end;
  if (end == stream_left(stream)) return NULL;
  return arena_printf(arena, "the file is %s: it has %" PRIu64 " bytes, and should have %" PRIu64,
                      end > stream_left(stream) ? "cut short" : "too long", stream->size,
                      stream->at + end);
}

void read_safetensors(SavedFile *file, Stream *stream) {
  uint64_t length = 0;
  stream_read_number(stream, sizeof length, &length);
  if (length > stream_left(stream)) {
    add_damage(file, "the file is cut short within its header");
    return;
  }
  if (length > (uint64_t)MAX_HEADER_MEBIBYTES * MEBIBYTE) {
    file->limit = arena_printf(file->arena, "its header is larger than the limit of %d MiB",
                               MAX_HEADER_MEBIBYTES);
    return;
  }
  char *text = must_allocate((size_t)length + 1);
  cJSON *header = cJSON_ParseWithLength(text, stream_read(stream, text, (size_t)length));
  const char *fault =
      cJSON_IsObject(header) ? read_tensors(file, header, stream) : "the header is not valid JSON";
  if (fault) add_damage(file, fault);
  cJSON_Delete(header);
  free(text);
}
