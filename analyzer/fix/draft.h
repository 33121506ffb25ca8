// A FixDraft is a fix in the making. It starts out safe, and any doubt makes it unsafe.

#pragma once

#include "fix/fix.h"
#include "fix/scope.h"

typedef struct {
  const Finding *finding;
  const Spot *anchor, *origin, *held, *use; // NULL where the finding has none
  Arena *arena;
  File *file; // that of the edits
  Fix fix;
  bool is_void; // it cannot be written after all
} FixDraft;

// Fills in the draft, or returns false if the cure is not mechanical.
typedef bool Cure(FixDraft *draft);

static inline void draft_doubt(FixDraft *draft, bool is_in_doubt) {
  draft->fix.is_safe &= !is_in_doubt;
}

// Names the fix. Returns true, so that a cure can end with it.
bool draft_title(FixDraft *draft, const char *format, ...) PRINTF_LIKE(2, 3);

// An edit that repeats an earlier one is dropped.
void draft_edit(FixDraft *draft, File *file, Span span, const char *text);
void draft_replace(FixDraft *draft, const Spot *spot, const char *text);

// How to write the library's `dotted` name at the spot. Adds an import if there is none.
const char *draft_spell(FixDraft *draft, const Spot *spot, const char *dotted);
