// A call such as `torch.set_default_device(...)` silences its rule in the whole project.

#include "check/pass.h"

extern const Pass global_cure_pass;

typedef Array(const Rule *) Rules;

// An allow list cures only what it names, which is the business of load.c.
static bool cures_whole_rule(const Pattern *cure) {
  array_each (pattern, &cure->rule->patterns) {
    if ((*pattern)->breaks & OPERATION_LOAD) return false;
  }
  return true;
}

static void observe_cure(Inspection *in, const Event *event) {
  if (check_of_use(in, event) != CHECK_EVERYWHERE || !cures_whole_rule(event->pattern)) return;
  Rules *cured = pass_record(in, &global_cure_pass);
  array_push(&in->result->arena, cured, event->pattern->rule);
}

static bool can_be_cured(const RootResult *result, const PatternIndex *index) {
  array_each (fault, &result->faults) {
    array_each (cure, &index->by_check[CHECK_EVERYWHERE]) {
      if ((*cure)->rule == fault->finding.rule) return true;
    }
  }
  return false;
}

static void withdraw_cured(Conclusion *conclusion) {
  IdMap cured = {0};
  array_each (result, conclusion->results) {
    const Rules *rules = record_of(*result, &global_cure_pass);
    if (!rules) continue;
    array_each (rule, rules) id_map_put(conclusion->arena, &cured, id_of(*rule), *rule);
  }
  array_each (sighting, &conclusion->sightings)
    sighting->is_withdrawn |= id_map_get(&cured, id_of(sighting->fault.finding.rule)) != NULL;
}

const Pass global_cure_pass = {.record_size = sizeof(Rules),
                               .observe = observe_cure,
                               .needs_whole_project = can_be_cured,
                               .conclude = withdraw_cured};
