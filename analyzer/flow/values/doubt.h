// Why something may not happen, and what kind of reason that is.
//
// The kind decides the level. Some machine has no GPU and some batch is short, so a fault behind
// such a test is an alarm that quotes it. One behind an option that nobody passes is a note.

#pragma once

#include "project/project.h"

typedef struct {
  const Module *module;
  const Node *node; // NULL if there is no such place
} Site;

typedef enum {
  DOUBT_UNKNOWN,
  DOUBT_OPTION, // that nobody is seen to pass
  // The rest are within reach: someone runs the project in that way.
  DOUBT_FLAG, // of the project's own command line
  DOUBT_CONFIGURATION,
  DOUBT_HARDWARE,
  DOUBT_PLATFORM,
  DOUBT_RANK,
  DOUBT_MODE, // training or evaluation
  DOUBT_DATA,
} DoubtKind;

// That some test came out true. Equal tests have equal claims, and the lowest bit negates one.
// 0 stands for a test that cannot be recognised.
typedef uint64_t Claim;

static inline Claim opposite(Claim claim) { return claim ? claim ^ 1 : 0; }
Claim claim_about(uint64_t topic, uint64_t left, uint64_t right);

// What the present path has taken to be so, newest first.
typedef struct Premise {
  Claim claim;
  const struct Premise *earlier;
} Premise;

bool is_assumed(const Premise *assumed, Claim claim);

enum { MAX_CLAIMS = 4 };

// Of several conditions that must all hold, it quotes the one that is hardest to meet.
typedef struct {
  Site condition; // an expression that must be true, or false
  bool holds;
  bool is_unusual; // the defaults pick the other arm
  bool is_exact;   // the claims are all that it takes
  DoubtKind kind;
  const char *text;         // or a clause of its own: "once `freeze()` has been called"
  Claim claims[MAX_CLAIMS]; // the unused ones are 0
  bool hides_hardware;      // one of the conditions that it does not quote tests the hardware
} Doubt;

static inline bool is_unusual(const Doubt *doubt) { return doubt && doubt->is_unusual; }
static inline bool needs_option(const Doubt *doubt) { return doubt && doubt->kind == DOUBT_OPTION; }
static inline bool is_within_reach(const Doubt *doubt) {
  return !doubt || doubt->kind >= DOUBT_FLAG;
}

static inline bool tests_hardware(const Doubt *doubt) {
  return doubt && (doubt->kind == DOUBT_HARDWARE || doubt->hides_hardware);
}

// The greater, the less likely it is that anyone meets the condition.
static inline int gravity(DoubtKind kind) {
  return kind == DOUBT_OPTION ? 4 : kind == DOUBT_UNKNOWN ? 3 : kind == DOUBT_FLAG ? 2 : 1;
}

// Of two doubts that something lies under, the one that decides its level; in a tie, `inner`.
static inline const Doubt *graver(const Doubt *inner, const Doubt *outer) {
  return !inner || (outer && gravity(outer->kind) > gravity(inner->kind)) ? outer : inner;
}

// The same, with the claims of both.
const Doubt *both_doubts(Arena *arena, const Doubt *inner, const Doubt *outer);
// Whether the path has taken a turn that the doubt rules out, or all those that it asks for.
bool is_refuted(const Doubt *doubt, const Premise *assumed);
bool is_settled(const Doubt *doubt, const Premise *assumed);
bool share_a_test(const Doubt *a, const Doubt *b);
// Whether every path meets one of the conditions: `c`, `not c and d`, `not c and not d`.
bool cover_all_paths(const Doubt *const *doubts, uint32_t count);
