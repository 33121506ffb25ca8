// The options: one row of the table each, and one function for each type of value.

#include <stddef.h>

#include "base/nearest.h"
#include "base/path.h"
#include "project/options.h"
#include "project/specifier.h"
#include "source/landmarks.h"

enum { MAX_THREADS = 1024 };

static const char LEVELS[] = "note warning error"; // in the order of Level
static const char EVERY_RULE[] = "ALL";

#define AT(field) .offset = offsetof(Settings, field)

static const Option OPTIONS[] = {
    {"output-format", OPTION_CHOICE, AT(output_format), "text concise json sarif github gitlab"},
    {"torch-version", OPTION_VERSION, AT(torch_version)},
    {"python-version", OPTION_VERSION, AT(python_version)},
    {"python", OPTION_PATH, AT(python)},
    {"follow-packages", OPTION_NEGATED_SWITCH, AT(skips_packages)},
    {"select", OPTION_RULES, AT(select)},
    {"extend-select", OPTION_RULES, AT(extend_select), .accumulates = true},
    {"ignore", OPTION_RULES, AT(ignore), .accumulates = true},
    {"per-file-ignores", OPTION_FILE_IGNORES, AT(per_file_ignores)},
    {"operations", OPTION_OPERATIONS, AT(operations)},
    {"min-level", OPTION_LEVEL, AT(min_level), LEVELS},
    {"fail-on", OPTION_LEVEL, AT(fail_on), LEVELS},
    {"exit-zero", OPTION_SWITCH, AT(exit_zero)},
    {"exclude", OPTION_PATTERNS, AT(walk.exclude)},
    {"extend-exclude", OPTION_PATTERNS, AT(walk.extend_exclude), .accumulates = true},
    {"force-exclude", OPTION_SWITCH, AT(walk.force_exclude)},
    {"respect-gitignore", OPTION_NEGATED_SWITCH, AT(walk.skip_gitignore)},
    {"queries", OPTION_PATHS, AT(queries)},
    {"baseline", OPTION_PATH, AT(baseline)},
    {"fix", OPTION_SWITCH, AT(fix)},
    {"unsafe-fixes", OPTION_SWITCH, AT(unsafe_fixes)},
    {"threads", OPTION_COUNT, AT(threads)},
    {"source-roots", OPTION_PATHS, AT(source_roots)},
    {"model-classes", OPTION_CLASSES, AT(model_classes)},
    {"config", OPTION_PATH, AT(config), .is_flag_only = true},
    {"isolated", OPTION_SWITCH, AT(isolated), .is_flag_only = true},
};

_Static_assert(COUNT_OF(OPTIONS) <= 64, "each option has a bit in Settings.from_flags");

Settings *settings_new(const char *directory) {
  Settings *settings = must_allocate_zeroed(1, sizeof *settings);
  settings->directory = settings->walk.directory = arena_text(&settings->arena, directory);
  settings->output_format = "text";
  settings->operations = ALL_OPERATIONS;
  settings->min_level = LEVEL_NOTE;
  settings->fail_on = LEVEL_WARNING;
  return settings;
}

void settings_delete(Settings *settings) {
  if (!settings) return;
  arena_free(&settings->arena);
  free(settings);
}

static const Option *find_option(const char *name) {
  for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
    if (strcmp(OPTIONS[i].name, name) == 0) return &OPTIONS[i];
  return NULL;
}

static uint64_t bit_of(const Option *option) { return UINT64_C(1) << (option - OPTIONS); }

bool settings_has_flag(const Settings *settings, const char *name) {
  const Option *option = find_option(name);
  return option && (settings->from_flags & bit_of(option));
}

void add_settings_place(const Settings *settings, uint32_t line, Buffer *error) {
  if (!line) return;
  Arena arena = {0};
  buffer_printf(error, "%s:%u: ", path_relative(&arena, settings->directory, settings->path), line);
  arena_free(&arena);
}

const Option *option_named(Settings *settings, const char *name, uint32_t line, Buffer *error) {
  const Option *option = find_option(name);
  if (option && !(line && option->is_flag_only)) return option;
  add_settings_place(settings, line, error);
  if (option) {
    buffer_printf(error, "`%s` is not a setting; give it as the flag `--%s`", name, name);
    return NULL;
  }
  const char *names[COUNT_OF(OPTIONS)];
  size_t count = 0;
  for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
    if (!(line && OPTIONS[i].is_flag_only)) names[count++] = OPTIONS[i].name;
  buffer_printf(error, "unknown %s `%s`; did you mean `%s`?", line ? "setting" : "option", name,
                nearest_name(name, names, count));
  return NULL;
}

bool assignment_fail(const Assignment *assignment, const char *format, ...) {
  add_settings_place(assignment->settings, assignment->line, assignment->error);
  buffer_printf(assignment->error, "`%s%s` ", assignment->line ? "" : "--",
                assignment->option->name);
  va_list arguments;
  va_start(arguments, format);
  buffer_vprintf(assignment->error, format, arguments);
  va_end(arguments);
  return false;
}

static void *field_of(const Assignment *assignment) {
  return (char *)assignment->settings + assignment->option->offset;
}

// What relative paths start at.
static const char *base_of(const Assignment *assignment) {
  return assignment->line ? assignment->settings->walk.root : assignment->settings->directory;
}

bool assignment_begin(const Assignment *assignment) {
  Settings *settings = assignment->settings;
  const Option *option = assignment->option;
  bool has_flag = settings->from_flags & bit_of(option);
  if (assignment->line && has_flag && !option->accumulates) return false;
  if (option->type == OPTION_OPERATIONS && !has_flag) settings->operations = 0;
  if (option->offset == offsetof(Settings, walk.exclude)) settings->walk.replaces_defaults = true;
  *(assignment->line ? &settings->from_file : &settings->from_flags) |= bit_of(option);
  return true;
}

// The place of `text` among the words of `choices`, or -1 with the error written.
static int choose(const Assignment *assignment, const char *choices, const char *text) {
  Arena *arena = &assignment->settings->arena;
  Strings words = {0};
  for (Name word; next_word(&choices, &word);) {
    if (name_is(word, text)) return (int)words.count;
    array_push(arena, &words, name_text(arena, word));
  }
  assignment_fail(assignment, "cannot be `%s`; did you mean `%s`? It takes ", text,
                  nearest_name(text, words.items, words.count));
  for (uint32_t i = 0; i < words.count; i++) {
    const char *before = i + 1 < words.count ? ", " : " or ";
    buffer_printf(assignment->error, "%s%s", i ? before : "", words.items[i]);
  }
  return -1;
}

static bool assign_word(const Assignment *assignment, const char *text) {
  const Option *option = assignment->option;
  int index = choose(assignment, option->choices ? option->choices : "false true", text);
  if (index < 0) return false;
  void *field = field_of(assignment);
  if (option->type == OPTION_CHOICE)
    *(const char **)field = text;
  else if (option->type == OPTION_LEVEL)
    *(Level *)field = (Level)index;
  else
    *(bool *)field = index == (option->type == OPTION_SWITCH);
  return true;
}

static bool assign_count(const Assignment *assignment, const char *text) {
  char *end = NULL;
  unsigned long count = strtoul(text, &end, 10);
  if (*text < '0' || *text > '9' || *end || count < 1 || count > MAX_THREADS)
    return assignment_fail(assignment, "must be a number from 1 to %d, not `%s`", MAX_THREADS,
                           text);
  *(unsigned *)field_of(assignment) = (unsigned)count;
  return true;
}

static bool assign_version(const Assignment *assignment, const char *text) {
  VersionRange range;
  bool lacks_minor = !text[strspn(text, "0123456789")];
  bool is_python = assignment->option->offset == offsetof(Settings, python_version);
  if (lacks_minor || !specifier_range(text, &range) || range_is_all(range) ||
      (is_python && range.newest < PYTHON_VERSION(3, 0)))
    return assignment_fail(
        assignment, "must be a version such as `%s` or a range such as `%s`, not `%s`",
        is_python ? "3.12" : "2.6", is_python ? ">=3.10,<3.14" : ">=2.1,<2.6", text);
  *(const char **)field_of(assignment) = text;
  return true;
}

static bool assign_path(const Assignment *assignment, const char *text) {
  if (!*text) return assignment_fail(assignment, "needs a path that is not empty");
  Arena *arena = &assignment->settings->arena;
  const char *path = path_absolute(arena, base_of(assignment), text);
  if (assignment->option->type == OPTION_PATH)
    *(const char **)field_of(assignment) = path;
  else
    array_push(arena, (Strings *)field_of(assignment), path);
  return true;
}

static bool assign_class(const Assignment *assignment, const char *text) {
  for (const char *at = text;; at++) {
    Name part = name_of_bytes(at, strcspn(at, "."));
    if (!is_importable(part))
      return assignment_fail(assignment, "takes dotted names such as `mylib.BaseModel`, not `%s`",
                             text);
    at += part.length;
    if (!*at) break;
  }
  array_push(&assignment->settings->arena, (Strings *)field_of(assignment), text);
  return true;
}

static bool assign_operation(const Assignment *assignment, const char *text) {
  Buffer names = {0};
  for (int i = 0; i < OPERATION_COUNT; i++)
    buffer_printf(&names, "%s ", operation_name((Operation)(1 << i)));
  int index = choose(assignment, names.data, text);
  buffer_free(&names);
  if (index >= 0) assignment->settings->operations |= 1U << index;
  return index >= 0;
}

static bool add_pattern(const Assignment *assignment, PathPatterns *patterns, const char *text) {
  const char *fault =
      path_patterns_add(&assignment->settings->arena, patterns, base_of(assignment), text);
  return !fault || assignment_fail(assignment, "has the invalid pattern `%s`: %s", text, fault);
}

bool assign_ignored_files(const Assignment *assignment, const char *pattern) {
  Settings *settings = assignment->settings;
  FileIgnore ignore = {.is_negated = *pattern == '!'};
  if (!add_pattern(assignment, &ignore.files, pattern + ignore.is_negated)) return false;
  array_push(&settings->arena, &settings->per_file_ignores, ignore);
  return true;
}

static bool assign_rule(const Assignment *assignment, RuleMentions *rules, const char *text) {
  RuleMention mention = {text, assignment->option->name, assignment->line};
  array_push(&assignment->settings->arena, rules, mention);
  return true;
}

bool assign(const Assignment *assignment, const char *text) {
  Settings *settings = assignment->settings;
  text = arena_text(&settings->arena, text);
  switch (assignment->option->type) {
  case OPTION_COUNT: return assign_count(assignment, text);
  case OPTION_VERSION: return assign_version(assignment, text);
  case OPTION_PATH:
  case OPTION_PATHS: return assign_path(assignment, text);
  case OPTION_CLASSES: return assign_class(assignment, text);
  case OPTION_OPERATIONS: return assign_operation(assignment, text);
  case OPTION_PATTERNS: return add_pattern(assignment, field_of(assignment), text);
  case OPTION_RULES: return assign_rule(assignment, field_of(assignment), text);
  case OPTION_FILE_IGNORES:
    return assign_rule(assignment, &array_last(&settings->per_file_ignores).rules, text);
  default: return assign_word(assignment, text);
  }
}

// Takes the text up to the next comma outside braces, without the spaces around it.
static char *next_item(Arena *arena, const char **list) {
  const char *start = *list + strspn(*list, " ");
  const char *end = start;
  for (int depth = 0; *end && (depth > 0 || *end != ','); end++)
    depth += (*end == '{') - (*end == '}');
  *list = end + (*end == ',');
  while (end > start && end[-1] == ' ') end--;
  return name_text(arena, name_of_bytes(start, (size_t)(end - start)));
}

static bool assign_list(const Assignment *assignment, const char *list) {
  bool is_by_file = assignment->option->type == OPTION_FILE_IGNORES;
  bool has_files = false;
  while (*list) {
    char *item = next_item(&assignment->settings->arena, &list);
    if (!*item) continue;
    char *colon = is_by_file ? strrchr(item, ':') : NULL;
    if (is_by_file && !colon && !has_files)
      return assignment_fail(assignment, "takes PATTERN:RULE, not `%s`", item);
    if (colon) {
      *colon = '\0';
      has_files = true;
      if (!assign_ignored_files(assignment, item)) return false;
    }
    if (!assign(assignment, colon ? colon + 1 : item)) return false;
  }
  return true;
}

bool settings_set(Settings *settings, const char *name, const char *value, Buffer *error) {
  Assignment assignment = {settings, option_named(settings, name, 0, error), 0, error};
  if (!assignment.option) return false;
  // An empty shell variable must not turn the check off unnoticed.
  bool chooses_faults = assignment.option->offset == offsetof(Settings, select) ||
                        assignment.option->offset == offsetof(Settings, operations);
  if (chooses_faults && !value[strspn(value, ", ")])
    return assignment_fail(&assignment, "needs at least one name");
  assignment_begin(&assignment);
  return option_is_list(assignment.option) ? assign_list(&assignment, value)
                                           : assign(&assignment, value);
}

static bool check_mentions(const Settings *settings, const RuleMentions *mentions,
                           const Strings *known, Buffer *error) {
  array_each (mention, mentions) {
    bool is_known = strcmp(mention->name, EVERY_RULE) == 0;
    array_each (name, known) is_known |= strcmp(*name, mention->name) == 0;
    if (is_known) continue;
    add_settings_place(settings, mention->line, error);
    buffer_printf(error, "unknown rule `%s` in `%s%s`", mention->name, mention->line ? "" : "--",
                  mention->option);
    const char *nearest = strcmp(mention->name, "all") == 0
                              ? EVERY_RULE
                              : nearest_name(mention->name, known->items, known->count);
    if (nearest) buffer_printf(error, "; did you mean `%s`?", nearest);
    return false;
  }
  return true;
}

bool settings_check_rules(const Settings *settings, const Strings *known, Buffer *error) {
  array_each (ignore, &settings->per_file_ignores) {
    if (!check_mentions(settings, &ignore->rules, known, error)) return false;
  }
  return check_mentions(settings, &settings->select, known, error) &&
         check_mentions(settings, &settings->extend_select, known, error) &&
         check_mentions(settings, &settings->ignore, known, error);
}

// How much the list says about the rule: a flag counts for more than the file, and within either,
// the rule's own name for more than ALL. 0 if it says nothing.
static int weight_of(const RuleMentions *mentions, const char *rule) {
  int most = 0;
  array_each (mention, mentions) {
    bool is_named = strcmp(mention->name, rule) == 0;
    if (!is_named && strcmp(mention->name, EVERY_RULE) != 0) continue;
    int weight = 1 + is_named + (mention->line ? 0 : 2);
    if (weight > most) most = weight;
  }
  return most;
}

static bool is_selected(const Settings *settings, const char *rule) {
  enum { WEIGHT_OF_FILE = 2 };
  int selected = weight_of(&settings->select, rule);
  int extended = weight_of(&settings->extend_select, rule);
  int ignored = weight_of(&settings->ignore, rule);
  // --select starts afresh, as in ruff.
  if (settings_has_flag(settings, "select") && extended <= WEIGHT_OF_FILE) extended = 0;
  bool has_select = (settings->from_flags | settings->from_file) & bit_of(find_option("select"));
  return (!has_select && !ignored) || selected > ignored || extended > ignored;
}

bool settings_enable_rule(const Settings *settings, const char *rule, const char *path) {
  array_each (ignore, &settings->per_file_ignores) {
    if (path && weight_of(&ignore->rules, rule) &&
        path_patterns_cover(&ignore->files, path) != ignore->is_negated)
      return false;
  }
  return is_selected(settings, rule);
}
