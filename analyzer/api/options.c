// The public face of the options: their descriptions, from which help and completions are made,
// and their values as text. project/settings.c parses them.

#include "api/options.h"

#define LEVELS "note warning error"

typedef enum {
  STORED_TEXT,
  STORED_SWITCH,
  STORED_OPPOSITE,   // a switch that is stored negated
  STORED_OWN_SWITCH, // in PickleproofOptions, not in Settings
  STORED_NUMBER,
  STORED_LEVEL,
  STORED_OPERATIONS,
  STORED_STRINGS,
  STORED_RULES,
  STORED_PATTERNS,
  STORED_FILE_IGNORES,
} Storage;

typedef struct {
  PickleproofOption description;
  Storage storage;
  size_t offset;
} Option;

#define IN(field) offsetof(Settings, field)

// In the order that help shows them.
static const Option OPTIONS[] = {
    {{"select", "RULES", NULL, "Report only these rules", true}, STORED_RULES, IN(select)},
    {{"extend-select", "RULES", NULL, "Report these rules too", true},
     STORED_RULES,
     IN(extend_select)},
    {{"ignore", "RULES", NULL, "Do not report these rules", true}, STORED_RULES, IN(ignore)},
    {{"per-file-ignores", "PATTERN:RULE", NULL, "Do not report a rule in the files that match",
      true},
     STORED_FILE_IGNORES,
     IN(per_file_ignores)},
    {{"operations", "LIST", "deepcopy pickle send load alias move",
      "What the project does with its objects; other faults drop to notes", true},
     STORED_OPERATIONS,
     IN(operations)},
    {{"min-level", "LEVEL", LEVELS, "The mildest level that is shown (default: note)"},
     STORED_LEVEL,
     IN(min_level)},
    {{"fail-on", "LEVEL", LEVELS, "The mildest level that fails the run (default: warning)"},
     STORED_LEVEL,
     IN(fail_on)},
    {{"exit-zero", NULL, NULL, "Exit with 0 even if there are findings"},
     STORED_SWITCH,
     IN(exit_zero)},
    {{"baseline", "FILE", NULL, "Hide the findings that are recorded in this file"},
     STORED_TEXT,
     IN(baseline)},
    {{"no-baseline", NULL, NULL, "Show the findings of the baseline too"},
     STORED_OWN_SWITCH,
     offsetof(PickleproofOptions, no_baseline)},
    {{"fix", NULL, NULL, "Apply the safe fixes, and report what remains"}, STORED_SWITCH, IN(fix)},
    {{"unsafe-fixes", NULL, NULL, "Include the fixes that may change behaviour"},
     STORED_SWITCH,
     IN(unsafe_fixes)},
    {{"torch-version", "X.Y", NULL,
      "The PyTorch to judge by (default: the project's pins or environment, else the newest)"},
     STORED_TEXT,
     IN(torch_version)},
    {{"python-version", "X.Y", NULL, "The Python to judge by (default: found in the same way)"},
     STORED_TEXT,
     IN(python_version)},
    {{"python", "PATH", NULL,
      "The environment, or its interpreter, whose packages the code uses; it is never run"},
     STORED_TEXT,
     IN(python)},
    {{"follow-packages", NULL, NULL, "Read the source of installed packages (the default)"},
     STORED_OPPOSITE,
     IN(skips_packages)},
    {{"queries", "DIR", NULL, "Add the .scm rules in this folder", true},
     STORED_STRINGS,
     IN(queries)},
    {{"model-classes", "NAMES", NULL, "More base classes that make a model, by dotted name", true},
     STORED_STRINGS,
     IN(model_classes)},
    {{"source-roots", "DIR", NULL, "Look for imported modules in this folder first", true},
     STORED_STRINGS,
     IN(source_roots)},
    {{"exclude", "PATTERNS", NULL, "Skip these files and folders, in place of the usual ones",
      true},
     STORED_PATTERNS,
     IN(walk.exclude)},
    {{"extend-exclude", "PATTERNS", NULL, "Skip these files and folders too", true},
     STORED_PATTERNS,
     IN(walk.extend_exclude)},
    {{"force-exclude", NULL, NULL, "Skip excluded files even if they are named"},
     STORED_SWITCH,
     IN(walk.force_exclude)},
    {{"respect-gitignore", NULL, NULL, "Skip what git ignores (the default)"},
     STORED_OPPOSITE,
     IN(walk.skip_gitignore)},
    {{"config", "FILE", NULL, "Read this settings file, not the nearest one"},
     STORED_TEXT,
     IN(config)},
    {{"isolated", NULL, NULL, "Read no settings file"}, STORED_SWITCH, IN(isolated)},
    {{"threads", "N", NULL, "How many threads to use (default: one per core)"},
     STORED_NUMBER,
     IN(threads)},
    {{"eager", NULL, NULL, "Parse and evaluate everything: slower, and meant to find the same"},
     STORED_OWN_SWITCH,
     offsetof(PickleproofOptions, eager)},
    {{"output-format", "FORMAT", "text concise json sarif github gitlab",
      "The format of the report (default: text)"},
     STORED_TEXT,
     IN(output_format)},
};

const char *pickleproof_version(void) { return PICKLEPROOF_VERSION; }

const char *pickleproof_level_name(PickleproofLevel level) {
  if (level == PICKLEPROOF_ERROR) return "error";
  return level == PICKLEPROOF_WARNING ? "warning" : "note";
}

PickleproofStatus fail_with(PickleproofStatus status, Buffer *message, char **error) {
  if (error) *error = must_duplicate(buffer_text(message));
  buffer_free(message);
  return status;
}

PickleproofOptions *pickleproof_options_new(void) {
  return must_allocate_zeroed(1, sizeof(PickleproofOptions));
}

void pickleproof_options_delete(PickleproofOptions *options) {
  if (!options) return;
  arena_free(&options->arena);
  free(options);
}

const PickleproofOption *pickleproof_options_describe(const PickleproofOptions *options,
                                                      size_t index) {
  (void)options;
  return index < COUNT_OF(OPTIONS) ? &OPTIONS[index].description : NULL;
}

static void assign(PickleproofOptions *options, const char *name, const char *value) {
  Arena *arena = &options->arena;
  array_push(arena, &options->assignments,
             (GivenOption){arena_text(arena, name), arena_text(arena, value)});
}

static bool set_own_switch(bool *field, const char *name, const char *value, Buffer *error) {
  if (strcmp(value, "true") != 0 && strcmp(value, "false") != 0) {
    buffer_printf(error, "`%s` is `true` or `false`, not `%s`", name, value);
    return false;
  }
  *field = value[0] == 't';
  return true;
}

static bool set_option(PickleproofOptions *options, const char *name, const char *value,
                       Buffer *error) {
  for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++)
    if (option->storage == STORED_OWN_SWITCH && strcmp(option->description.name, name) == 0)
      return set_own_switch((bool *)((char *)options + option->offset), name, value, error);
  // Where relative paths start is not known yet, and does not decide whether a value is valid.
  Settings *trial = settings_new("/");
  bool is_valid = settings_set(trial, name, value, error);
  settings_delete(trial);
  if (is_valid) assign(options, name, value);
  return is_valid;
}

PickleproofStatus pickleproof_options_set(PickleproofOptions *options, const char *name,
                                          const char *value, char **error) {
  Buffer message = {0};
  if (set_option(options, name, value, &message)) return PICKLEPROOF_OK;
  return fail_with(PICKLEPROOF_INVALID, &message, error);
}

void pickleproof_options_add_path(PickleproofOptions *options, const char *path) {
  array_push(&options->arena, &options->paths, arena_text(&options->arena, path));
}

PickleproofOptions *pickleproof_options_copy(const PickleproofOptions *options) {
  PickleproofOptions *copy = pickleproof_options_new();
  if (!options) return copy;
  array_each (each, &options->assignments) assign(copy, each->name, each->value);
  array_each (path, &options->paths) pickleproof_options_add_path(copy, *path);
  copy->eager = options->eager;
  copy->no_baseline = options->no_baseline;
  return copy;
}

static void add_item(Buffer *list, const char *item) {
  buffer_printf(list, "%s%s", list->length ? "," : "", item);
}

static void add_file_ignore(Buffer *list, const FileIgnore *ignore) {
  array_each (files, &ignore->files) {
    array_each (rule, &ignore->rules) {
      add_item(list, ignore->is_negated ? "!" : "");
      buffer_printf(list, "%s:%s", files->pattern, rule->name);
    }
  }
}

static void add_list(Buffer *out, Storage storage, const void *field, const Settings *settings) {
  if (storage == STORED_STRINGS) {
    array_each (item, (const Strings *)field) add_item(out, *item);
  } else if (storage == STORED_RULES) {
    array_each (rule, (const RuleMentions *)field) add_item(out, rule->name);
  } else if (storage == STORED_PATTERNS) {
    array_each (pattern, (const PathPatterns *)field) add_item(out, pattern->pattern);
  } else if (storage == STORED_OPERATIONS) {
    for (unsigned i = 0; i < OPERATION_COUNT; i++)
      if (settings->operations & 1U << i) add_item(out, operation_name((Operation)(1U << i)));
  } else {
    array_each (ignore, &settings->per_file_ignores) add_file_ignore(out, ignore);
  }
}

static void add_value(Buffer *out, const Option *option, const void *field,
                      const Settings *settings) {
  switch (option->storage) {
  case STORED_TEXT:
    if (*(const char *const *)field) buffer_add(out, *(const char *const *)field);
    break;
  case STORED_SWITCH:
  case STORED_OWN_SWITCH: buffer_add(out, *(const bool *)field ? "true" : "false"); break;
  case STORED_OPPOSITE: buffer_add(out, *(const bool *)field ? "false" : "true"); break;
  case STORED_NUMBER:
    if (*(const unsigned *)field) buffer_printf(out, "%u", *(const unsigned *)field);
    break;
  case STORED_LEVEL:
    buffer_add(out, pickleproof_level_name((PickleproofLevel) * (const Level *)field));
    break;
  default: add_list(out, option->storage, field, settings);
  }
}

Map options_in_effect(const PickleproofOptions *options, const Settings *settings, Arena *arena) {
  Map values = {0};
  for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++) {
    const char *owner =
        option->storage == STORED_OWN_SWITCH ? (const char *)options : (const char *)settings;
    Buffer value = {0};
    add_value(&value, option, owner + option->offset, settings);
    if (value.length)
      map_put(arena, &values, name_of(option->description.name), buffer_finish(&value, arena));
    buffer_free(&value);
  }
  if (options->no_baseline) map_put(arena, &values, name_of("baseline"), NULL);
  return values;
}
