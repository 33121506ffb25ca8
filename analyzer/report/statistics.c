// How many findings each rule has, the most frequent first.

#include <string.h>

#include "report/json.h"
#include "report/terminal.h"

typedef struct {
  const PickleproofRule *rule;
  size_t total, by_level[PICKLEPROOF_ERROR + 1];
} RuleCount;

typedef Array(RuleCount) RuleCounts;

static int compare_counts(const void *left, const void *right) {
  const RuleCount *a = left;
  const RuleCount *b = right;
  if (a->total != b->total) return a->total > b->total ? -1 : 1;
  return strcmp(a->rule->name, b->rule->name);
}

static RuleCounts count_by_rule(const Results *results) {
  RuleCounts counts = {0};
  array_each (rule, &results->rules) {
    RuleCount count = {.rule = *rule};
    array_each (finding, &results->findings) {
      if (strcmp((*finding)->rule->name, (*rule)->name) != 0) continue;
      count.total++;
      count.by_level[(*finding)->level]++;
    }
    if (count.total) array_push(NULL, &counts, count);
  }
  array_sort(&counts, compare_counts);
  return counts;
}

void render_statistics(const Results *results, const Style *style, Rendering *out) {
  RuleCounts counts = count_by_rule(results);
  if (counts.count) {
    paint(&out->text, style, INK_STRONG, "  total   errors warnings    notes  rule");
    buffer_add_char(&out->text, '\n');
  }
  array_each (count, &counts) {
    buffer_printf(&out->text, "%7zu", count->total);
    for (int level = PICKLEPROOF_ERROR; level >= PICKLEPROOF_NOTE; level--) {
      size_t number = count->by_level[level];
      paint(&out->text, style, number ? level_ink(level) : INK_FAINT, " %8zu", number);
    }
    paint(&out->text, style, INK_PLAIN, "  %s", count->rule->name);
    buffer_add_char(&out->text, '\n');
  }
  array_free(&counts);
  render_summary(results, style, &out->text);
}

void render_statistics_json(const Results *results, const Style *style, Rendering *out) {
  (void)style;
  RuleCounts counts = count_by_rule(results);
  cJSON *list = cJSON_CreateArray();
  array_each (count, &counts) {
    cJSON *row = json_append_object(list);
    json_add_text(row, "rule", count->rule->name);
    json_add_number(row, "total", count->total);
    json_add_number(row, "errors", count->by_level[PICKLEPROOF_ERROR]);
    json_add_number(row, "warnings", count->by_level[PICKLEPROOF_WARNING]);
    json_add_number(row, "notes", count->by_level[PICKLEPROOF_NOTE]);
  }
  array_free(&counts);
  json_emit(list, &out->text);
}
