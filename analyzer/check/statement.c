#include "check/statement.h"

Fault stated_fault(const PatternIndex *index, Check check, Place anchor, const char *subject,
                   const char *statement) {
  const PatternList *patterns = &index->by_check[check];
  if (!patterns->count) return (Fault){0};
  const Pattern *pattern = patterns->items[0];
  return (Fault){.finding = {.rule = pattern->rule,
                             .pattern = pattern,
                             .breaks = pattern->breaks,
                             .anchor = anchor,
                             .holder_attribute = subject},
                 .subject = subject,
                 .statement = statement};
}

void append_trace_step(Arena *arena, Fault *fault, Place place, const char *message) {
  Finding *finding = &fault->finding;
  if (!place.module) return;
  array_each (step, &finding->trace) {
    if (same_place(step->place, place)) return;
  }
  finding->trace.items =
      arena_copy(arena, finding->trace.items, finding->trace.count * sizeof(TraceStep));
  finding->trace.capacity = finding->trace.count;
  array_push(arena, &finding->trace, (TraceStep){place, message});
}
