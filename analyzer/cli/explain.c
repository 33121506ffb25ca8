// `pickleproof explain`: the list of the rules, or the page of one.

#include <string.h>
#include <unistd.h>

#include "base/nearest.h"
#include "cli/output.h"
#include "report/terminal.h"

enum { COLUMN_GAP = 2, MAX_NAME_COLUMN = 36 };

// Completion scripts rely on it that a rule's name, and nothing else, starts a line.
static void add_list(const PickleproofProject *project, const Strings *names, const Style *style,
                     Buffer *out, Arena *arena) {
  unsigned column = 0;
  array_each (name, names) {
    unsigned width = visible_width(*name) + COLUMN_GAP;
    if (width > column && width <= MAX_NAME_COLUMN) column = width;
  }
  for (size_t i = 0; i < names->count; i++) {
    const PickleproofRule *rule = pickleproof_project_rule(project, i);
    unsigned width = visible_width(rule->name);
    paint(out, style, INK_STRONG, "%s", rule->name);
    add_repeated(out, ' ', width < column ? column - width : 1);
    add_wrapped(out, style, column,
                arena_printf(arena, "%s%s", rule->summary, rule->is_selected ? "" : " (off)"));
  }
}

static int explain(Invocation *invocation, const PickleproofProject *project) {
  Strings names = {0};
  for (size_t i = 0; pickleproof_project_rule(project, i); i++)
    array_push(&invocation->arena, &names, pickleproof_project_rule(project, i)->name);
  Buffer text = {0};
  Style style = style_for(invocation, STDOUT_FILENO);
  if (!invocation->operands.count) {
    add_list(project, &names, &style, &text, &invocation->arena);
    return deliver(&text, NULL);
  }
  const char *name = invocation->operands.items[0];
  const PickleproofRule *rule = pickleproof_project_find_rule(project, name);
  if (!rule)
    return complain("there is no rule `%s`; did you mean `%s`?", name,
                    nearest_name(name, names.items, names.count));
  render_markdown(rule->page, &style, &text);
  return deliver(&text, NULL);
}

int run_explain(Invocation *invocation) {
  if (invocation->operands.count > 1) return complain("`explain` takes one rule at a time");
  pickleproof_options_set(invocation->options, "no-baseline", "true", NULL);
  PickleproofProject *project = NULL;
  char *error = NULL;
  if (pickleproof_project_open(NULL, invocation->options, &project, &error))
    return complain_of(error);
  int status = explain(invocation, project);
  pickleproof_project_delete(project);
  return status;
}
