// What one root found. It outlives the root's heap, so it points only into Units and its own arena.

#pragma once

#include "check/finding.h"

// A piece of code that is evaluated on its own: a function, a class, or a module's statements.
typedef struct {
  const Module *module;
  const Piece *piece; // NULL for the statements
  bool has_no_models; // its file is examined only because it copies or pickles
} Root;

typedef Array(Root) Roots;

// One sighting of a fault. The sightings of one cause are merged, and only then put into words.
typedef struct {
  Finding finding;       // without message, label and remark
  const char *statement; // what a pass says in place of the usual sentence, or NULL
  const char *help;      // likewise, in place of the pattern's cure
  const char *package;   // the installed one that makes the value, or NULL
  const char *subject;   // the module, function or callee that the pattern's `what` names
  const char *spelled;   // the user's name for the value, where no class of theirs holds it
  const char *location;  // where in a saved container the value is, if no object holds it
  const char *condition; // what it takes for the fault to show, or NULL
  const char *use_name;  // the call that copies, saves, sends or loads

  Operations performed; // what that call does
  uint32_t depth;       // of the attribute's path
  unsigned python;      // the version whose exception is quoted
  bool is_in_model;
  bool is_near;           // the named class is not from a distant part of the project
  bool is_own_code;       // the named class, and not one of its bases, stores the value
  bool rests_on_own_code; // it is certain, or depends on a condition that the project wrote
  bool may_fork;          // it is sent to a process whose start method the call leaves open
  bool is_outgrown;       // the newest PyTorch that the project allows no longer has it
  bool is_silent;         // nothing is raised, whatever the pattern says
  const Node *offered; // a definition whose callers, if there are any, know better; see callers.c
  Root root;
} Fault;

typedef Array(Fault) Faults;

typedef struct {
  const Module *module;
  uint32_t revision;
} ModuleRead;

typedef struct {
  Root root;
  const Node *node; // of the root's own definition
  Arena arena;
  Faults faults;
  IdMap records;         // Pass to what it keeps for the end of the run; see pass.h
  const char *cut_short; // the limit that it reached, or NULL
  Array(ModuleRead) reads;
  bool has_searched_names;  // so it also depends on which names the other files bind
  Modules broken_files;     // configurations that it loads, and that cannot be parsed
  Strings tried_files;      // the configurations that it was run with besides its usual one
  const char *untried_file; // the first for which its limit left no room, or NULL
  Strings unread_packages;  // that its models depend on, and that were not found
} RootResult;

typedef Array(RootResult *) RootResults;

// A fault with the root that saw it.
typedef struct {
  Fault fault;
  const RootResult *result; // NULL for a fault that took two roots to see
  bool is_withdrawn;
} Sighting;

typedef Array(Sighting) Sightings;

void root_result_delete(RootResult *result);

static inline int compare_numbers(uint32_t a, uint32_t b) { return (a > b) - (a < b); }

static inline bool same_place(Place a, Place b) {
  return a.module == b.module && a.span.start == b.span.start && a.span.end == b.span.end;
}

// Whether the finding or its trace stands in one of the Modules.
static inline bool runs_through(const Finding *finding, const IdMap *modules) {
  array_each (step, &finding->trace) {
    if (step->place.module && id_map_get(modules, id_of(step->place.module))) return true;
  }
  return (finding->anchor.module && id_map_get(modules, id_of(finding->anchor.module))) ||
         (finding->store.module && id_map_get(modules, id_of(finding->store.module)));
}

static inline bool versions_overlap(VersionRange a, VersionRange b) {
  return a.oldest <= b.newest && b.oldest <= a.newest;
}

static inline bool holds_under(const Pattern *pattern, Versions versions) {
  return versions_overlap(pattern->torch, versions.torch) &&
         versions_overlap(pattern->python, versions.python);
}
