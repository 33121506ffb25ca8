// Settings from files and flags, and their errors.

#include "expect.h"
#include "scratch.h"

#include "project/regions.h"

static bool parse(Settings *settings, const char *name, const char *text, Buffer *error) {
  const char *rules[] = {"stored-lambda", "stored-module"};
  return settings_parse(settings, path_join(&settings->arena, "/p", name), text, strlen(text),
                        error) &&
         settings_check_rules(settings, &(Strings){rules, 2, 2}, error);
}

// `flags` is "name=value name=value".
static Settings *settings_of(const char *flags, const char *pyproject) {
  Settings *settings = settings_new("/p/sub");
  Buffer error = {0};
  for (Name flag; next_word(&flags, &flag);) {
    char *name = name_text(&settings->arena, flag);
    char *value = strchr(name, '=');
    *value++ = '\0';
    settings_set(settings, name, value, &error);
  }
  parse(settings, "pyproject.toml", pyproject, &error);
  EXPECT_TEXT(error.data, NULL);
  buffer_free(&error);
  return settings;
}

static void expect_error(const char *name, const char *text, const char *wanted) {
  Settings *settings = settings_new("/p");
  Buffer error = {0};
  EXPECT(!(strchr(name, '.') ? parse(settings, name, text, &error)
                             : settings_set(settings, name, text, &error)));
  if (!strstr(buffer_text(&error), wanted)) EXPECT_TEXT(error.data, wanted);
  buffer_free(&error);
  settings_delete(settings);
}

static void each_kind_of_value_is_read(void) {
  Settings *settings = settings_of("", "\xEF\xBB\xBF[tool.'pickleproof'] # ours\r\n"
                                       "torch-version = 2.10\r\n"
                                       "operations = [\n'deepcopy', # why\n\"move\",\n]\n"
                                       "fail-on = '''error'''\n"
                                       "baseline = \"\"\"\nb\\u00e9\\\n   .json\"\"\"\n"
                                       "respect-gitignore = false\n"
                                       "threads = 3");
  EXPECT_TEXT(settings->torch_version, "2.10");
  EXPECT_NUMBER(settings->operations, OPERATION_DEEPCOPY | OPERATION_MOVE);
  EXPECT_TEXT(settings->baseline, "/p/bé.json");
  EXPECT(settings->fail_on == LEVEL_ERROR && settings->walk.skip_gitignore &&
         settings->threads == 3);
  settings_delete(settings);
}

static void the_table_may_be_written_in_any_way(void) {
  const char *const texts[] = {
      "tool.pickleproof.fix = true",
      "[tool]\npickleproof = {\n  fix = true, # TOML 1.1\n}",
      "[tool.x]\na = \"\\e\\x41\"\nt = 07:32\nb = {c = 1,\n}\na = 2\n[tool.pickleproof]\nfix = "
      "true",
      "s = '''\n[tool.pickleproof]\nfix = 1\n'''\n[tool.pickleproof.per-file-ignores]\n"
      "[tool.pickleproof]\nfix = true",
  };
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    Settings *settings = settings_of("", texts[i]);
    EXPECT(settings->fix);
    settings_delete(settings);
  }
}

static void flags_override_the_file(void) {
  Settings *settings =
      settings_of("min-level=note queries=a queries=b operations=load extend-exclude=x",
                  "[tool.pickleproof]\nmin-level = 'error'\nqueries = ['c']\n"
                  "operations = ['move']\nextend-exclude = ['y']");
  EXPECT(settings->min_level == LEVEL_NOTE && settings->operations == OPERATION_LOAD);
  if (EXPECT_NUMBER(settings->queries.count, 2))
    EXPECT_TEXT(settings->queries.items[1], "/p/sub/b");
  EXPECT_NUMBER(settings->walk.extend_exclude.count, 2);
  settings_delete(settings);
}

static bool enables(const char *flags, const char *table, const char *path) {
  Buffer text = {0};
  buffer_printf(&text, "[tool.pickleproof]\n%s", table);
  Settings *settings = settings_of(flags, text.data);
  bool is_enabled = settings_enable_rule(settings, "stored-module", path);
  settings_delete(settings);
  buffer_free(&text);
  return is_enabled;
}

static void rules_are_chosen_as_in_ruff(void) {
  EXPECT(enables("", "", NULL));
  EXPECT(!enables("", "select = []", NULL));
  EXPECT(!enables("", "select = ['ALL']\nignore = ['stored-module']", NULL));
  EXPECT(!enables("ignore=stored-lambda", "ignore = ['stored-module']", NULL));
  EXPECT(enables("select=stored-module", "ignore = ['stored-module']", NULL));
  EXPECT(enables("extend-select=stored-module", "select = ['stored-lambda']", NULL));
  EXPECT(!enables("select=stored-lambda", "extend-select = ['stored-module']", NULL));
  EXPECT(!enables("", "per-file-ignores = {tests = ['ALL']}", "/p/tests/a.py"));
  EXPECT(enables("", "per-file-ignores = {'!src/**' = ['ALL']}", "/p/src/a.py"));
  EXPECT(!enables("per-file-ignores=x/*.py:stored-module", "", "/p/sub/x/a.py"));
}

static void errors_name_the_line_and_the_nearest_name(void) {
  const char *file = "pickleproof.toml";
  expect_error(file, "\nmin_levle = 'note'",
               "pickleproof.toml:2: unknown setting `min_levle`; did you mean `min-level`?");
  expect_error(file, "ignore = [\n'stored-lambda',\n'stored-modul']",
               ":3: unknown rule `stored-modul` in `ignore`; did you mean `stored-module`?");
  expect_error(file, "fail-on = 'warn'", ":1: `fail-on` cannot be `warn`; did you mean `warning`?");
  expect_error(file, "select = 'a'", "`select` must be a list, not a string");
  expect_error(file, "select = [1]", "takes strings");
  expect_error(file, "fix = true\nfix = false", ":2: `fix` is already set, on line 1");
  expect_error(file, "[per-file-ignores]\n[per-file-ignores]",
               ":2: `per-file-ignores` is already set");
  expect_error(file, "fix = true\nfail-on = error", ":2: not valid TOML");
  expect_error(file, "baseline = \"\\ud800\"", "escape");
  expect_error(file, "exclude = ['[a']", "invalid pattern `[a`");
  expect_error(file, "fix\u00A0= true", "no-break space");
  expect_error(file, "fix = true\rthreads = 1", "CR alone");
  expect_error(file, "isolated = true", "give it as the flag");
  expect_error(file, "[tool.pickleproof]", "is for pyproject.toml");
  expect_error("pyproject.toml", "[x]\na = [\n[tool.pickleproof]", ":2: not valid TOML");
  expect_error("threads", "0", "`--threads` must be a number from 1 to 1024");
  expect_error("torch-version", "two", "must be a version");
  expect_error("python-version", "2.6", "such as `3.12`");
  expect_error("pyproject.toml", "[a]\rb = 1\r[tool.pickleproof]\rfix = true\r", "CR alone");
  expect_error("pickleproof.toml", "# ours\rfix = true\r", "CR alone");
  expect_error("operations", "move,pikle", "did you mean `pickle`?");
  expect_error("select", "", "needs at least one name");
  expect_error("model-classes", "a..B", "dotted names");
}

static const char *loaded(Scratch *scratch, const char *folder) {
  Regions *regions = regions_new(scratch->root, &(GivenOptions){0}, NULL);
  const char *path = regions_settings(regions, scratch_path(scratch, folder))->path;
  if (path) path = path_relative(&scratch->arena, scratch->root, path);
  regions_delete(regions);
  return path;
}

static void the_nearest_file_with_settings_wins(void) {
  Scratch scratch = scratch_new();
  scratch_touch(&scratch, "pickleproof.toml a/x.py b/x.py");
  scratch_write(&scratch, "pyproject.toml", "[tool.pickleproof]");
  scratch_write(&scratch, "a/pyproject.toml", "[tool.pickleproof]");
  scratch_write(&scratch, "b/pyproject.toml", "[dependency-groups]\ndev = ['pickleproof']");
  EXPECT_TEXT(loaded(&scratch, "a/deep"), "a/pyproject.toml");
  EXPECT_TEXT(loaded(&scratch, "b"), "pickleproof.toml");
  EXPECT_TEXT(loaded(&scratch, "."), "pickleproof.toml");
  scratch_delete(&scratch);
}

int main(void) {
  RUN(each_kind_of_value_is_read);
  RUN(the_table_may_be_written_in_any_way);
  RUN(flags_override_the_file);
  RUN(rules_are_chosen_as_in_ruff);
  RUN(errors_name_the_line_and_the_nearest_name);
  RUN(the_nearest_file_with_settings_wins);
  return finish_tests();
}
