// Which findings the comments in the code silence, and which comments silence nothing.

#pragma once

#include "check/finding.h"
#include "project/settings.h"
#include "source/edit.h"

// The rule that reports a comment which silences nothing. It has no query.
extern const Rule UNUSED_SUPPRESSION;

// A file's comments are read when a finding first touches it. Zero all but the arena.
typedef struct {
  Arena *arena;
  IdMap by_unit;
} Suppressions;

// Whether a comment at the finding's anchor, origin or store silences it. Each one that does
// counts as used.
bool suppressions_silence(Suppressions *suppressions, const Finding *finding);

// The same, for a comment on the statement at this place.
bool suppressions_silence_at(Suppressions *suppressions, const Place *place, const Rule *rule);

typedef struct {
  const Settings *settings;
  const Strings *rule_names; // all that exist
  bool is_complete; // the whole file was analysed, so a finding that is missing is really gone
} UnusedQuery;

// Appends a note for each comment of the file, or rule in one, that is wrong or was never used.
// Call it after every finding has been through suppressions_silence.
void suppressions_report_unused(Suppressions *suppressions, Place file, const UnusedQuery *query,
                                Findings *notes);

// The edit that puts a comment for the rule at this place. Its text is NULL if there is none.
SourceEdit suppression_edit(Suppressions *suppressions, const Place *place, const Rule *rule);
