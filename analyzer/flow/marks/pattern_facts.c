#include "flow/marks/pattern_facts.h"

static const char *const check_names[CHECK_COUNT] = {
    [CHECK_NONE] = "",
    [CHECK_ALIAS] = "alias",
    [CHECK_HOOK] = "hook",
    [CHECK_IN_PACKAGE] = "in-package",
    [CHECK_NON_LEAF] = "non-leaf",
    [CHECK_RECOMPUTED] = "recomputed",
    [CHECK_MASKED] = "masked",
    [CHECK_AFTER_FORWARD] = "after-forward",
    [CHECK_PLAIN_TENSOR] = "plain-tensor",
    [CHECK_PLAIN_CONTAINER] = "plain-container",
    [CHECK_STORED_DEVICE] = "stored-device",
    [CHECK_RANDOM] = "random",
    [CHECK_STATISTIC] = "statistic",
    [CHECK_DEMOTED] = "demoted",
    [CHECK_SEED] = "seed",
    [CHECK_STRIDED] = "strided",
    [CHECK_ARCHIVE] = "archive",
    [CHECK_EMPTIES] = "empties",
    [CHECK_SAFETENSORS] = "safetensors",
    [CHECK_SAVE_PRETRAINED] = "save-pretrained",
    [CHECK_SNAPSHOT] = "snapshot",
    [CHECK_NEVER_USEFUL] = "never-useful",
    [CHECK_SAVE] = "save",
    [CHECK_LOAD] = "load",
    [CHECK_RESTORE] = "restore",
    [CHECK_RESUME] = "resume",
    [CHECK_REBUILD] = "rebuild",
    [CHECK_BY_VALUE] = "by-value",
    [CHECK_OLD_PROTOCOL] = "old-protocol",
    [CHECK_SPAWNS] = "spawns",
    [CHECK_MAY_FORK] = "may-fork",
    [CHECK_START_METHOD] = "start-method",
    [CHECK_EVERYWHERE] = "everywhere",
    [CHECK_ENDLESS_GETATTR] = "endless-getattr",
    [CHECK_KEY_ERROR_GETATTR] = "key-error-getattr",
    [CHECK_KEY_ERROR_SETSTATE] = "key-error-setstate",
    [CHECK_NEW_ARGUMENTS] = "new-arguments",
    [CHECK_SCRIPTED_COPY] = "scripted-copy",
    [CHECK_SHALLOW_COPY] = "shallow-copy",
    [CHECK_REFUSED] = "refused",
    [CHECK_WRAPPER_READ] = "wrapper-read",
    [CHECK_WRAPPER_ITEM] = "wrapper-item",
    [CHECK_WRAPPER_WRITE] = "wrapper-write",
    [CHECK_NEEDS_WRAPPER] = "needs-wrapper",
    [CHECK_KEY_PREFIX] = "key-prefix",
    [CHECK_WHOLE_CHECKPOINT] = "whole-checkpoint",
    [CHECK_NO_MODEL] = "no-model",
    [CHECK_WRONG_STATE] = "wrong-state",
    [CHECK_MISSING_KEY] = "missing-key",
    [CHECK_MISSING_ARGUMENT] = "missing-argument",
    [CHECK_LAYER_ON_CPU] = "layer-on-cpu",
    [CHECK_FRESH_WEIGHTS] = "fresh-weights",
    [CHECK_LATE_WEIGHTS] = "late-weights",
    [CHECK_LEFT_EMPTY] = "left-empty",
    [CHECK_NEVER_LOADED] = "never-loaded",
    [CHECK_TIED] = "tied",
    [CHECK_UNDECLARED_TIE] = "undeclared-tie",
    [CHECK_CHANNELS_LAST] = "channels-last",
    [CHECK_NO_TENSOR] = "no-tensor",
    [CHECK_NO_TEXT] = "no-text",
};

unsigned kinds_named(const Names *names) {
  unsigned kinds = 0;
  const char *list = VALUE_KINDS;
  Name word;
  for (unsigned bit = 1; next_word(&list, &word); bit <<= 1) {
    array_each (name, names) kinds |= name_equals(*name, word) ? bit : 0;
  }
  return kinds;
}

// CHECK_COUNT if there is none of that name.
static Check check_named(const char *name) {
  Check check = CHECK_NONE;
  while (name && check < CHECK_COUNT && strcmp(check_names[check], name) != 0) check++;
  return check;
}

static PatternFacts facts_of(const Pattern *pattern) {
  PatternFacts facts = {.check = check_named(pattern->check), .kinds = ~0U};
  array_each (test, &pattern->tests) {
    if (test->negated || test->capture != pattern->shape->role_capture) continue;
    if (test->kind == TEST_IS_KIND)
      facts.kinds &= kinds_named(&test->names);
    else
      facts.names = test;
  }
  return facts;
}

bool pattern_index_build(PatternIndex *index, const RuleSet *rules, Arena *arena, Buffer *error) {
  *index = (PatternIndex){.rules = rules};
  index->facts = arena_new_array(arena, PatternFacts, rules->patterns.count);
  index->unnamed = arena_new_array(arena, PatternList, rules->shapes.count);
  array_each (each, &rules->patterns) {
    const Pattern *pattern = *each;
    PatternFacts facts = facts_of(pattern);
    if (facts.check == CHECK_COUNT) {
      const Rule *rule = pattern->rule;
      buffer_printf(error, "%s:%u: unknown check \"%s\"", rule->path ? rule->path : rule->name,
                    pattern->line, pattern->check);
      return false;
    }
    index->facts[pattern->index] = facts;
    array_push(arena, &index->by_check[facts.check], pattern);
    if (!facts.names && facts.check < CHECK_ENDLESS_GETATTR)
      array_push(arena, &index->unnamed[pattern->shape->index], pattern);
  }
  return true;
}
