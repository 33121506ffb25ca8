// The logic of conditions. A doubt is a conjunction of claims, and a path a list of them.

#include "flow/values/doubt.h"

static uint64_t mixed(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
  return hash ^ (hash >> 29);
}

Claim claim_about(uint64_t topic, uint64_t left, uint64_t right) {
  return (mixed(mixed(mixed(1, topic), left), right) << 2) | 2;
}

bool is_assumed(const Premise *assumed, Claim claim) {
  for (; assumed; assumed = assumed->earlier)
    if (assumed->claim == claim) return true;
  return false;
}

static void add_claim(Doubt *doubt, Claim claim) {
  for (int i = 0; i < MAX_CLAIMS; i++) {
    if (doubt->claims[i] && doubt->claims[i] != claim) continue;
    doubt->claims[i] = claim;
    return;
  }
  doubt->is_exact = false;
}

const Doubt *both_doubts(Arena *arena, const Doubt *inner, const Doubt *outer) {
  if (!inner || !outer || inner == outer) return inner ? inner : outer;
  Doubt *both = arena_copy(arena, graver(inner, outer), sizeof(Doubt));
  const Doubt *other = graver(inner, outer) == inner ? outer : inner;
  both->is_unusual |= other->is_unusual;
  both->hides_hardware |= tests_hardware(other);
  both->is_exact &= other->is_exact;
  for (int i = 0; i < MAX_CLAIMS && other->claims[i]; i++) add_claim(both, other->claims[i]);
  return both;
}

bool is_refuted(const Doubt *doubt, const Premise *assumed) {
  for (int i = 0; doubt && i < MAX_CLAIMS && doubt->claims[i]; i++)
    if (is_assumed(assumed, opposite(doubt->claims[i]))) return true;
  return false;
}

// The first of the doubt's claims that is not assumed, or 0.
static Claim open_claim(const Doubt *doubt, const Premise *assumed) {
  for (int i = 0; i < MAX_CLAIMS && doubt->claims[i]; i++)
    if (!is_assumed(assumed, doubt->claims[i])) return doubt->claims[i];
  return 0;
}

bool is_settled(const Doubt *doubt, const Premise *assumed) {
  return doubt && doubt->is_exact && !open_claim(doubt, assumed);
}

bool share_a_test(const Doubt *a, const Doubt *b) {
  for (int i = 0; i < MAX_CLAIMS && a->claims[i]; i++)
    for (int j = 0; j < MAX_CLAIMS; j++)
      if ((a->claims[i] | 1) == (b->claims[j] | 1)) return true;
  return false;
}

static bool cover_paths(const Doubt *const *doubts, uint32_t count, const Premise *assumed,
                        int depth) {
  Claim next = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (!doubts[i]->is_exact || is_refuted(doubts[i], assumed)) continue;
    next = open_claim(doubts[i], assumed);
    if (!next) return true;
  }
  return next && depth &&
         cover_paths(doubts, count, &(Premise){opposite(next), assumed}, depth - 1) &&
         cover_paths(doubts, count, &(Premise){next, assumed}, depth - 1);
}

bool cover_all_paths(const Doubt *const *doubts, uint32_t count) {
  return cover_paths(doubts, count, NULL, MAX_CLAIMS + 1);
}
