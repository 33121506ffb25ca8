// Settings come from flags and from one file, pickleproof.toml or [tool.pickleproof] in
// pyproject.toml. One table of options serves both, and a flag overrides the file.
//
// Use: settings_new, settings_set for each flag, a settings_load function, and once the rules are
// loaded, settings_check_rules. Each error is one line; one in the file starts with "FILE:LINE: ".

#pragma once

#include "source/walk.h"
#include "syntax/rules.h"

// A rule's name, and where it was written.
typedef struct {
  const char *name;
  const char *option; // "select"
  uint32_t line;      // in the settings file; 0 for a flag
} RuleMention;

typedef Array(RuleMention) RuleMentions;

typedef struct {
  PathPatterns files;
  bool is_negated; // the rules are ignored in all other files
  RuleMentions rules;
} FileIgnore;

// Paths are absolute. Strings that are not set are NULL.
typedef struct Settings {
  const char *directory;        // the working directory
  const char *path;             // of the settings file that was read
  uint64_t digest;              // of that file
  const struct Settings *outer; // from the next file further up, or NULL

  const char *output_format;                  // "text" by default; always one of the valid words
  const char *torch_version, *python_version; // as written: "2.3" or ">=2.1,<2.6"
  const char *python;                         // the environment
  bool skips_packages;
  RuleMentions select, extend_select, ignore;
  Array(FileIgnore) per_file_ignores;
  Operations operations; // all by default
  Level min_level, fail_on;
  bool exit_zero, fix, unsafe_fixes;
  unsigned threads; // 0 for one per core
  const char *baseline;
  Strings queries, source_roots, model_classes;
  WalkOptions walk; // exclude, extend-exclude, force-exclude and respect-gitignore

  const char *config; // the settings file to read, in place of the nearest
  bool isolated;      // read none

  uint64_t from_flags, from_file; // the options that were set: private to this folder
  Arena arena;
} Settings;

Settings *settings_new(const char *directory);
void settings_delete(Settings *settings);

// Sets an option as a flag does; `name` has no leading dashes. A list is separated by commas, and
// grows when set again. `per-file-ignores` takes "PATTERN:RULE,PATTERN:RULE". Relative paths start
// at the working directory. A switch takes "true" or "false".
bool settings_set(Settings *settings, const char *name, const char *value, Buffer *error);

bool settings_has_flag(const Settings *settings, const char *name);

// Reads the file that `config` names, if it names one.
bool settings_load_named(Settings *settings, Buffer *error);
// Whether it is worth trying settings_load_from.
bool folder_may_have_settings(const char *folder);
// Reads the settings file of this very folder. `path` stays NULL if it has none.
bool settings_load_from(Settings *settings, const char *folder, Buffer *error);
// Reads `text` as the settings file at `path`.
bool settings_parse(Settings *settings, const char *path, const char *text, size_t length,
                    Buffer *error);

// False if a rule is mentioned that is not among the `known` names.
bool settings_check_rules(const Settings *settings, const Strings *known, Buffer *error);
// Whether the rule's findings are wanted in the file at the absolute `path`, or, if that is NULL,
// in general.
bool settings_enable_rule(const Settings *settings, const char *rule, const char *path);
