// `pickleproof explain`: the list of the rules, the page of one, or those behind an exception.

#include <string.h>

#include "base/nearest.h"
#include "cli/output.h"
#include "report/terminal.h"

enum { COLUMN_GAP = 2, MAX_NAME_COLUMN = 36 };

typedef Array(const PickleproofRule *) RuleList;

// Completion scripts rely on it that a rule's name, and nothing else, starts a line of the list.
static void add_list(const RuleList *rules, unsigned indent, const Style *style, Buffer *out,
                     Arena *arena) {
  unsigned column = 0;
  array_each (rule, rules) {
    unsigned width = visible_width((*rule)->name) + COLUMN_GAP;
    if (width > column && width <= MAX_NAME_COLUMN) column = width;
  }
  array_each (each, rules) {
    const PickleproofRule *rule = *each;
    unsigned width = visible_width(rule->name);
    add_repeated(out, ' ', indent);
    paint(out, style, INK_STRONG, "%s", rule->name);
    add_repeated(out, ' ', width < column ? column - width : 1);
    add_wrapped(out, style, indent + column,
                arena_printf(arena, "%s%s", rule->summary, rule->is_selected ? "" : " (off)"));
  }
}

static const char OTHER_WAYS[] =
    "`pickleproof.why(model, \"deepcopy\")` finds the culprit in a live object, and "
    "`pickleproof inspect FILE` in a checkpoint";

static void add_command(Buffer *out, const Style *style, const char *purpose, const char *command) {
  buffer_printf(out, "\n%s\n", purpose);
  paint(out, style, INK_CODE, "  %s", command);
  buffer_add_char(out, '\n');
}

static int explain_exception(Invocation *invocation, const PickleproofProject *project,
                             const char *text) {
  Arena *arena = &invocation->arena;
  RuleList rules = {0};
  Buffer command = {0};
  for (const PickleproofRule *rule;
       (rule = pickleproof_project_rule_foretelling(project, text, rules.count));) {
    buffer_printf(&command, "%s%s", rules.count ? "," : "pickleproof check --select ", rule->name);
    array_push(arena, &rules, rule);
  }
  if (!rules.count) return complain("no rule foretells that exception; %s", OTHER_WAYS);
  buffer_add(&command, " --min-level note --no-baseline");

  Buffer out = {0};
  Style style = style_for(invocation, STANDARD_OUTPUT);
  buffer_add(&out, rules.count > 1 ? "These rules foretell" : "This rule foretells");
  buffer_add(&out, " that exception:\n");
  add_list(&rules, COLUMN_GAP, &style, &out, arena);
  add_command(&out, &style, "To find the place in your project:", buffer_finish(&command, arena));
  add_command(&out, &style, "To read about the cure:",
              arena_printf(arena, "pickleproof explain %s", rules.items[0]->name));
  buffer_add_char(&out, '\n');
  add_wrapped(&out, &style, 0,
              arena_printf(arena, "If the source does not show it, %s.", OTHER_WAYS));
  return deliver(&out, NULL);
}

static int explain_standard_input(Invocation *invocation, const PickleproofProject *project) {
  Buffer text = {0};
  int status = read_standard_input(&text);
  // A log that PowerShell wrote has a zero byte after each letter.
  size_t kept = 0;
  for (size_t i = 0; i < text.length; i++)
    if (text.data[i]) text.data[kept++] = text.data[i];
  buffer_truncate(&text, kept);
  if (!status && !kept) status = complain("standard input is empty; a traceback needs `2>&1`");
  if (!status) status = explain_exception(invocation, project, buffer_text(&text));
  buffer_free(&text);
  return status;
}

static int refuse_name(const RuleList *rules, const char *name, Arena *arena) {
  Strings names = {0};
  array_each (rule, rules) array_push(arena, &names, (*rule)->name);
  return complain("there is no rule `%s`; did you mean `%s`?", name,
                  nearest_name(name, names.items, names.count));
}

static int explain(Invocation *invocation, const PickleproofProject *project) {
  Arena *arena = &invocation->arena;
  RuleList rules = {0};
  while (pickleproof_project_rule(project, rules.count))
    array_push(arena, &rules, pickleproof_project_rule(project, rules.count));
  Buffer out = {0};
  Style style = style_for(invocation, STANDARD_OUTPUT);
  const Strings *operands = &invocation->operands;
  if (!operands->count) {
    add_list(&rules, 0, &style, &out, arena);
    return deliver(&out, NULL);
  }
  const PickleproofRule *rule = pickleproof_project_find_rule(project, operands->items[0]);
  if (rule && operands->count > 1) return complain("`explain` takes one rule at a time");
  if (rule) {
    render_markdown(rule->page, &style, &out);
    return deliver(&out, NULL);
  }
  // An exception may come without quotes around it.
  array_each (operand, operands) buffer_printf(&out, "%s%s", out.length ? " " : "", *operand);
  const char *text = buffer_finish(&out, arena);
  if (strcmp(text, "-") == 0) return explain_standard_input(invocation, project);
  bool is_one_word = !strpbrk(text, " :\n");
  if (is_one_word && !name_ends_with(name_of(text), "Error"))
    return refuse_name(&rules, text, arena);
  return explain_exception(invocation, project, text);
}

int run_explain(Invocation *invocation) {
  pickleproof_options_set(invocation->options, "no-baseline", "true", NULL);
  PickleproofProject *project = NULL;
  char *error = NULL;
  if (pickleproof_project_open(NULL, invocation->options, &project, &error))
    return complain_of(error);
  int status = explain(invocation, project);
  pickleproof_project_delete(project);
  return status;
}
