// The table of options, and the one way to set them. Private to this folder.

#pragma once

#include "project/settings.h"

typedef enum {
  OPTION_SWITCH,
  OPTION_NEGATED_SWITCH, // the field says the opposite
  OPTION_CHOICE,
  OPTION_LEVEL,
  OPTION_COUNT,
  OPTION_VERSION,
  OPTION_PATH,
  // The rest are lists.
  OPTION_PATHS,
  OPTION_CLASSES,
  OPTION_OPERATIONS,
  OPTION_PATTERNS,
  OPTION_RULES,
  OPTION_FILE_IGNORES,
} OptionType;

typedef struct {
  const char *name;
  OptionType type;
  bool accumulates; // a flag adds to the file's list, and does not replace it
  bool is_flag_only;
  size_t offset;       // of the field in Settings
  const char *choices; // with spaces between
} Option;

// One option being set, by a flag (line 0) or by the file.
typedef struct {
  Settings *settings;
  const Option *option;
  uint32_t line;
  Buffer *error;
} Assignment;

// NULL, with the error written, if there is no such option.
const Option *option_named(Settings *settings, const char *name, uint32_t line, Buffer *error);
static inline bool option_is_list(const Option *option) { return option->type >= OPTION_PATHS; }

// Notes that the option is given. False if a flag overrides this assignment.
bool assignment_begin(const Assignment *assignment);
// Sets a value, or adds one item to a list.
bool assign(const Assignment *assignment, const char *text);
// Starts an entry of `per-file-ignores`, to which `assign` then adds rules.
bool assign_ignored_files(const Assignment *assignment, const char *pattern);
// Writes "FILE:LINE: `option` " or "`--option` " and the message. Returns false.
bool assignment_fail(const Assignment *assignment, const char *format, ...) PRINTF_LIKE(2, 3);
// Writes "FILE:LINE: ", unless the line is 0.
void add_settings_place(const Settings *settings, uint32_t line, Buffer *error);
