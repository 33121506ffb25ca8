// Matching findings to a baseline's entries, and bringing a baseline up to date.

#include "triage/baseline.h"

#include "base/file.h"
#include "base/path.h"

// The entries that share a key, in their order.
typedef struct Candidate {
  uint32_t index;
  struct Candidate *next;
} Candidate;

static uint64_t key_of(const Identity *identity, bool with_code) {
  uint64_t hash = identity_hash(identity, identity->path);
  if (with_code) hash = hash_bytes(hash, &identity->code, sizeof identity->code);
  return hash ? hash : 1;
}

static void pair_by(bool with_code, const Identities *entries, const Identities *findings,
                    Pairing *pairing, Arena *arena) {
  IdMap candidates = {0};
  for (uint32_t i = entries->count; i-- > 0;) {
    if (pairing->is_taken[i]) continue;
    uint64_t key = key_of(&entries->items[i], with_code);
    Candidate *candidate = arena_new(arena, Candidate);
    *candidate = (Candidate){i, id_map_get(&candidates, key)};
    id_map_put(arena, &candidates, key, candidate);
  }
  for (uint32_t i = 0; i < findings->count && candidates.count; i++) {
    if (pairing->entry_of[i]) continue;
    uint64_t key = key_of(&findings->items[i], with_code);
    const Candidate *candidate = id_map_get(&candidates, key);
    if (!candidate) continue;
    id_map_put(arena, &candidates, key, candidate->next);
    pairing->entry_of[i] = &entries->items[candidate->index];
    pairing->is_taken[candidate->index] = true;
  }
}

// An older baseline has an entry for each rule, and the gravest of them counts.
static void take_folded(const Identities *entries, const Identity *finding, uint32_t index,
                        Pairing *pairing) {
  for (uint32_t i = 0; i < entries->count; i++) {
    const Identity *entry = &entries->items[i];
    if (pairing->is_taken[i] || entry->code != finding->code ||
        strcmp(entry->rule, finding->rule) == 0 || strcmp(entry->path, finding->path) != 0 ||
        strcmp(entry->scope, finding->scope) != 0 ||
        (*entry->attribute && strcmp(entry->attribute, finding->attribute) != 0))
      continue;
    pairing->is_taken[i] = true;
    if (!pairing->entry_of[index] || pairing->entry_of[index]->level < entry->level)
      pairing->entry_of[index] = entry;
  }
}

// Findings whose code is unchanged choose first. So of two that are alike, the one that was added
// is reported, also if it stands above the other.
Pairing baseline_pair(const Identities *entries, const Identities *findings, Arena *arena) {
  Pairing pairing = {arena_new_array(arena, const Identity *, findings->count + 1),
                     arena_new_array(arena, bool, entries->count + 1)};
  pair_by(true, entries, findings, &pairing, arena);
  pair_by(false, entries, findings, &pairing, arena);
  for (uint32_t i = 0; i < findings->count; i++)
    if (findings->items[i].is_folded) take_folded(entries, &findings->items[i], i, &pairing);
  return pairing;
}

bool coverage_includes(const Coverage *coverage, const Identity *entry) {
  const Map *rules = map_get(&coverage->files, name_of(entry->path));
  if (rules) return map_get(rules, name_of(entry->rule)) != NULL;
  array_each (path, &coverage->paths)
    if (path_below(*path, entry->path)) return file_kind(entry->path) == FILE_MISSING;
  return false;
}

bool baseline_update(BaselineFile file, const Identities *findings, const Coverage *coverage,
                     size_t *count, Buffer *error) {
  Arena arena = {0};
  Identities old = {0};
  Identities kept = {0};
  // What is there and cannot be read may hold the entries of other files, or be no baseline at all.
  bool done = file_kind(file.path) != FILE_REGULAR || baseline_read(&file, &arena, &old, error);
  if (done) {
    Pairing pairing = baseline_pair(&old, findings, &arena);
    array_each (finding, findings) array_push(&arena, &kept, *finding);
    for (uint32_t i = 0; i < old.count; i++)
      if (!pairing.is_taken[i] && !coverage_includes(coverage, &old.items[i]))
        array_push(&arena, &kept, old.items[i]);
    Buffer text = {0};
    baseline_print(file, &kept, &text);
    done = file_write(file.path, text.data, text.length, error);
    buffer_free(&text);
  } else {
    buffer_add(error, "; it was left as it is");
  }
  *count = kept.count;
  arena_free(&arena);
  return done;
}
