// Any bytes as a saved checkpoint. So that the pickle's reader is reached under each verdict, they
// are also tried as the content of a file in the older format.

#include <stdlib.h>
#include <string.h>

#include "checkpoint/saved.h"
#include "fuzz.h"

static const char LEGACY_START[] =
    "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.\x80\x02M\xe9\x03.\x80\x02}.";
static const char LEGACY_END[] = "\x80\x02].";

static void inspect(const void *data, size_t size, unsigned torch) {
  Arena arena = {0};
  SavedFile file = {"model.pt", {torch, torch}, &arena};
  Stream stream = stream_of_bytes(data, size);
  inspect_saved_file(&file, &stream, NULL);
  const PickleproofCheckpoint *record = &file.record;
  bool names_code = false;
  for (size_t i = 0; i < record->obstacle_count; i++)
    names_code |= strcmp(record->obstacles[i]->kind, "code") == 0;
  if (names_code && (record->loads || record->advice || record->allow_list)) abort();
  if (record->loads && !record->content) abort();
  arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  inspect(data, size, OLDEST_KNOWN_TORCH);
  Buffer legacy = {0};
  buffer_append(&legacy, LEGACY_START, sizeof LEGACY_START - 1);
  if (size) buffer_append(&legacy, data, size);
  buffer_append(&legacy, LEGACY_END, sizeof LEGACY_END - 1);
  inspect(legacy.data, legacy.length, NEWEST_KNOWN_TORCH);
  buffer_free(&legacy);
  return 0;
}
