// The command line: a table of commands, one list of flags for each, and what they were given.

#pragma once

#include "report/report.h"

enum { EXIT_CLEAN = 0, EXIT_FINDINGS = 1, EXIT_TROUBLE = 2 };

typedef struct Command Command;

// What the user asked for. Strings point into argv, and are NULL if they were not given.
typedef struct {
  const Command *command;
  Strings operands;
  PickleproofOptions *options; // the flags that the library knows
  const char *output_file, *stdin_filename, *write_baseline, *color, *inspect_format;
  bool diff, quiet, statistics, show_files, show_settings, stdio, help;
  Arena arena;
} Invocation;

struct Command {
  const char *name;
  const char *operands; // as help shows them: "[PATH ...]"
  const char *summary;
  const char *flags;    // the names of those that it takes, with spaces between; NULL for a check's
  const char *epilogue; // of its help
  int (*run)(Invocation *invocation);
};

// The last has a NULL name.
extern const Command COMMANDS[];

int run_check(Invocation *invocation);
int run_explain(Invocation *invocation);
int run_inspect(Invocation *invocation);
int run_server(Invocation *invocation);
int run_completions(Invocation *invocation);

// Appends all of it. Returns EXIT_CLEAN, or complains.
int read_standard_input(Buffer *text);

// Of the program, if `invocation` has no command.
int print_help(Invocation *invocation);

typedef struct {
  PickleproofOption option;
  char letter;   // of the short form, or '\0'
  bool is_own;   // the library does not know it
  size_t offset; // in Invocation, if it is the command line's own
} Flag;

typedef Array(Flag) Flags;

Flags flags_of(const Command *command, Invocation *invocation);

// Reads what follows the command's name. On failure it has complained.
bool parse_arguments(Invocation *invocation, int count, char **arguments);
