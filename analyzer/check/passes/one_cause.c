// One line may lose state, stop deep copies and fail after a move:
//
//   self.token = nn.Parameter(torch.randn(8)).to(device)
//
// That is one finding. It says what is lost, which is the worst of the three and has a cure that
// mends them all. It keeps the rule and the identity of the other fault, so that comments and
// baselines which name that one go on working. If there are two others, it answers to both.

#include "check/pass.h"

// The more a rule says about a line, the higher. 0 if it is about something else.
static int rank_as_other(const Fault *fault) {
  const Pattern *pattern = fault->finding.pattern;
  if (pattern->breaks & OPERATION_RESTORE) return 0;
  if (pattern->check && strcmp(pattern->check, "non-leaf") == 0) return 2;
  return pattern->breaks == OPERATION_MOVE;
}

static bool is_about_lost_state(const Fault *fault) {
  return fault->finding.pattern->breaks == OPERATION_RESTORE && fault->statement;
}

static bool is_graver(const Fault *a, const Fault *b) {
  if (!b || a->finding.level != b->finding.level) return !b || a->finding.level > b->finding.level;
  return rank_as_other(a) > rank_as_other(b);
}

static void fold(Conclusion *conclusion, Place anchor) {
  Array(Sighting *) here = {0};
  const Fault *loss = NULL;
  const Fault *other = NULL;
  const Rule *of_move = NULL;
  array_each (sighting, &conclusion->sightings) {
    const Fault *fault = &sighting->fault;
    if (sighting->is_withdrawn || !same_place(fault->finding.anchor, anchor)) continue;
    if (!is_about_lost_state(fault) && !rank_as_other(fault)) continue;
    array_push(conclusion->arena, &here, sighting);
    if (rank_as_other(fault) == 1) of_move = fault->finding.rule;
    const Fault **best = is_about_lost_state(fault) ? &loss : &other;
    if (is_graver(fault, *best)) *best = fault;
  }
  if (!other) return;
  const Fault said = *loss;
  const Fault named = *other;
  bool is_loss_told = said.finding.level > LEVEL_NOTE || named.finding.level == LEVEL_NOTE;
  array_each (each, &here) {
    Fault *fault = &(*each)->fault;
    Finding *finding = &fault->finding;
    bool is_loss = is_about_lost_state(fault);
    if (!is_loss_told) {
      (*each)->is_withdrawn |= is_loss;
      continue;
    }
    (*each)->is_withdrawn |= !is_loss && finding->level == LEVEL_NOTE;
    finding->rule = named.finding.rule;
    if (of_move != finding->rule) finding->folded = of_move;
    finding->holder_class = named.finding.holder_class;
    finding->holder_attribute = named.finding.holder_attribute;
    if (named.finding.level > LEVEL_NOTE) finding->raises = named.finding.pattern->raises;
    if (is_loss) continue;
    finding->pattern = said.finding.pattern;
    fault->subject = said.subject;
    fault->statement = said.statement;
  }
}

static void fold_all(Conclusion *conclusion) {
  IdMap folded = {0};
  array_each (sighting, &conclusion->sightings) {
    Place anchor = sighting->fault.finding.anchor;
    if (sighting->is_withdrawn || !is_about_lost_state(&sighting->fault)) continue;
    uint64_t key = id_of(anchor.unit->source->text + anchor.span.start);
    if (id_map_get(&folded, key)) continue;
    id_map_put(conclusion->arena, &folded, key, sighting);
    fold(conclusion, anchor);
  }
}

const Pass one_cause_pass = {.conclude = fold_all};
