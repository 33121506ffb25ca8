// Every name of the library table is read, called and stored, with no receiver and with arguments
// of every wrong kind. None may crash, and the faulty model beside them must still be found.

#include "expect.h"
#include "scratch.h"

#include "check/checker.h"
#include "flow/library/library.h"

static const char *const arguments[] = {
    "",           "None",          "1, 'a', 2.5",   "u, u, u, u",        "t, t, t",
    "m, m, m, m", "[], {}, ()",    "f, f, f",       "Net, Net, Net",     "torch, len, torch.relu",
    "*u, **u",    "a=1, device=t", "t if u else m", "'a', (1,), {1: f}",
};

static const char head[] = "import torch\n"
                           "class Net(torch.nn.Module):\n"
                           "  def __init__(self): self.f = lambda: 0\n"
                           "def values(): return torch.ones(2), torch.nn.Linear(1, 1), values\n";

static void add_uses(Buffer *text, const Symbol *symbol, unsigned number) {
  const Symbol *package = symbol;
  while (package->parent->parent) package = package->parent;
  buffer_printf(text, "def try_%u(u):\n  t, m, f = values()\n", number);
  if (!has_trait(package, TRAIT_BUILT_IN))
    buffer_printf(text, "  import %.*s\n", NAME_ARG(package->name));
  buffer_printf(text, "  m.kept = x = %.*s\n", NAME_ARG(symbol->name));
  for (size_t i = 0; i < COUNT_OF(arguments); i++)
    buffer_printf(text, "  m.made = x(%s)\n", arguments[i]);
  buffer_add(text, "  @x\n  class Heir(x): y = x\n  @x\n  def g(): pass\n  Heir(t).y(g(t))\n");
  buffer_printf(text, "  %.*s = x\n  return m\n", NAME_ARG(symbol->name));
}

static void no_name_crashes(void) {
  Scratch scratch = scratch_new();
  Buffer error = {0};
  RuleSet *rules = rule_set_new(embedded_queries, NULL, &error);
  PatternIndex index;
  EXPECT(pattern_index_build(&index, rules, &scratch.arena, &error));
  Library *library = library_new(&index, &(Strings){0});
  Project *project = project_new(scratch.root, NULL);
  CheckRequest request = {0};
  enum { NAMES_IN_FILE = 200 };
  for (uint32_t first = 0; first < library->listed.count; first += NAMES_IN_FILE) {
    Buffer text = {0};
    buffer_add(&text, head);
    for (uint32_t i = first; i < first + NAMES_IN_FILE && i < library->listed.count; i++)
      add_uses(&text, library->listed.items[i], i);
    const char *name = arena_printf(&scratch.arena, "names%05u.py", first);
    const char *path = scratch_write(&scratch, name, buffer_text(&text));
    array_push(&scratch.arena, &request.all, project_module(project, path));
    buffer_free(&text);
  }
  request.named = request.all;
  Checker *checker = checker_new(project, rules, &(CheckOptions){.threads = 2}, &error);
  CheckResult result = {0};
  EXPECT(checker_run(checker, &request, &scratch.arena, &result));
  unsigned found = 0;
  array_each (finding, &result.findings)
    found += finding->attribute && strcmp(finding->attribute, "f") == 0;
  EXPECT(request.all.count > 5);
  EXPECT(found >= request.all.count);

  checker_delete(checker);
  project_delete(project);
  library_delete(library);
  rule_set_delete(rules);
  scratch_delete(&scratch);
}

int main(void) {
  RUN(no_name_crashes);
  return finish_tests();
}
