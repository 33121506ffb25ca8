// Any bytes as a baseline. What is accepted must read back the same after it has been written.

#include "triage/baseline.h"
#include "fuzz.h"

static const BaselineFile FILE_IN_PROJECT = {"/project/ci/baseline.json", "/project"};

static void require_round_trip(const Identities *entries, Arena *arena) {
  Buffer text = {0};
  Buffer error = {0};
  Identities again = {0};
  BaselineFile file = FILE_IN_PROJECT;
  baseline_print(FILE_IN_PROJECT, entries, &text);
  if (!baseline_parse(&file, text.data, text.length, arena, &again, &error)) abort();
  if (again.count != entries->count) abort();
  Pairing pairing = baseline_pair(entries, &again, arena);
  for (uint32_t i = 0; i < again.count; i++)
    if (!pairing.entry_of[i] || pairing.entry_of[i]->code != again.items[i].code) abort();
  buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  Buffer error = {0};
  Identities entries = {0};
  BaselineFile file = FILE_IN_PROJECT;
  if (baseline_parse(&file, (const char *)data, size, &arena, &entries, &error))
    require_round_trip(&entries, &arena);
  else if (!error.length)
    abort();
  buffer_free(&error);
  arena_free(&arena);
  return 0;
}
