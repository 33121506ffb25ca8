// From an exception to the rules.

#include "syntax/foretell.h"

#include "api/project.h"

const PickleproofRule *pickleproof_project_rule_foretelling(const PickleproofProject *project,
                                                            const char *text, size_t index) {
  Arena arena = {0};
  Rules rules = rules_foretelling(project->engine.setup->rule_set, text, &arena);
  const PickleproofRule *rule =
      index < rules.count ? pickleproof_project_find_rule(project, rules.items[index]->name) : NULL;
  arena_free(&arena);
  return rule;
}
