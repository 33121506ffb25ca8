// The commands, and the help that is made from their table and that of the flags.

#include <string.h>

#include "cli/output.h"
#include "report/terminal.h"

enum { HELP_COLUMN = 30 };

const Command COMMANDS[] = {
    {"check", "[PATH ...]", "Check files, notebooks and folders (default: `.`; `-` is stdin)", NULL,
     "Settings:\n"
     "  Options are also read from pickleproof.toml, or from [tool.pickleproof] in\n"
     "  pyproject.toml, under the same names. A flag overrides the file, and\n"
     "  `--no-NAME` turns a switch off. Lists have commas between their items.\n"
     "\n"
     "Exit status:\n"
     "  0  nothing at or above --fail-on\n"
     "  1  something is\n"
     "  2  the check could not be done\n"
     "\n"
     "Examples:\n"
     "  pickleproof check\n"
     "  pickleproof check models/ train.ipynb --torch-version 2.3\n"
     "  pickleproof check --diff --unsafe-fixes\n"
     "  pickleproof check --operations deepcopy,alias,move\n"
     "  pickleproof check --output-format sarif -o pickleproof.sarif\n"
     "  pickleproof check --write-baseline pickleproof-baseline.json\n"
     "  pickleproof check - --stdin-filename models/net.py < edited.py\n",
     run_check},
    {"explain", "[RULE | TEXT]",
     "List the rules, show the page of one, or name those that foretell an exception",
     "queries config isolated color help",
     "Examples:\n"
     "  pickleproof explain\n"
     "  pickleproof explain stored-module\n"
     "  pickleproof explain --queries lint/ my-rule\n"
     "  pickleproof explain \"cannot pickle 'module' object\"\n"
     "  python train.py 2>&1 | pickleproof explain -\n",
     run_explain},
    {"inspect", "FILE ...", "Say what a saved checkpoint holds and whether it will load",
     "torch-version python config isolated color help",
     "Safety:\n"
     "  Nothing in the file is run. This is no malware scanner, though: a file that\n"
     "  it has nothing to say about may still be harmful.\n"
     "\n"
     "Exit status:\n"
     "  0  every file will load\n"
     "  1  one will not, or should not be loaded\n"
     "  2  one could not be read\n"
     "\n"
     "Examples:\n"
     "  pickleproof inspect last.ckpt\n"
     "  pickleproof inspect runs/*.pt --torch-version 2.6 --output-format json\n",
     run_inspect},
    {"server", "", "Speak the Language Server Protocol on standard input and output",
     "select extend-select ignore operations min-level no-baseline torch-version python-version "
     "python follow-packages config isolated unsafe-fixes threads stdio help",
     "Settings:\n"
     "  An editor starts this command. Each open file is checked with the settings\n"
     "  that `pickleproof check FILE` would use, and a flag overrides them.\n"
     "\n"
     "Examples:\n"
     "  pickleproof server\n"
     "  pickleproof server --min-level warning\n",
     run_server},
    {"completions", "SHELL", "Print the completion script for bash, zsh or fish", "help",
     "Examples:\n"
     "  eval \"$(pickleproof completions bash)\"   # in ~/.bashrc\n"
     "  eval \"$(pickleproof completions zsh)\"    # in ~/.zshrc, after compinit\n"
     "  pickleproof completions fish > ~/.config/fish/completions/pickleproof.fish\n",
     run_completions},
    {0},
};

// A command that takes all flags lists them in groups, each of which starts at the flag named here.
static const struct {
  const char *first_flag, *heading;
} GROUPS[] = {
    {"select", "Rules and levels:"}, {"fix", "Fixes:"},      {"torch-version", "The project:"},
    {"exclude", "Files:"},           {"config", "The run:"}, {"output-format", "Output:"},
};

static const char PURPOSE[] = "Find what stops a PyTorch model from being copied, saved, loaded, "
                              "sent to a worker or moved, without running it";

static const char PROGRAM_EPILOGUE[] =
    "Examples:\n"
    "  pickleproof check                   check this folder\n"
    "  pickleproof check models/net.py     check one file, as part of its project\n"
    "  pickleproof explain stored-module   read about a rule\n"
    "  pickleproof inspect last.ckpt       see why a checkpoint does not load\n"
    "  pickleproof check --help            see all options\n";

static void add_heading(Buffer *out, const Style *style, const char *heading) {
  buffer_add_char(out, '\n');
  paint(out, style, INK_GOOD, "%s", heading);
  buffer_add_char(out, '\n');
}

static void add_row(Buffer *out, const Style *style, const char *term, const char *meaning) {
  paint(out, style, INK_CODE, "  %s", term);
  size_t column = strlen(term) + 2;
  if (column + 2 > HELP_COLUMN) {
    buffer_add_char(out, '\n');
    column = 0;
  }
  add_repeated(out, ' ', HELP_COLUMN - column);
  add_wrapped(out, style, HELP_COLUMN, meaning);
}

static void add_flag(Buffer *out, const Style *style, const Flag *flag, Arena *arena) {
  const PickleproofOption *option = &flag->option;
  Buffer term = {0};
  if (flag->letter) buffer_printf(&term, "-%c, ", flag->letter);
  buffer_printf(&term, "--%s", option->name);
  if (option->value_name) buffer_printf(&term, " %s", option->value_name);
  Buffer meaning = {0};
  buffer_add(&meaning, option->help);
  if (option->choices) {
    buffer_add(&meaning, " [");
    for (const char *at = option->choices; *at; at++) {
      if (*at == ' ') buffer_add_char(&meaning, ',');
      buffer_add_char(&meaning, *at);
    }
    buffer_add_char(&meaning, ']');
  }
  add_row(out, style, buffer_finish(&term, arena), buffer_finish(&meaning, arena));
}

// A line that is not indented is a heading.
static void add_epilogue(Buffer *out, const Style *style, const char *text) {
  buffer_add_char(out, '\n');
  for (; *text; text += strcspn(text, "\n") + 1) {
    int length = (int)strcspn(text, "\n");
    paint(out, style, length && *text != ' ' ? INK_GOOD : INK_PLAIN, "%.*s", length, text);
    buffer_add_char(out, '\n');
  }
}

static void add_program_help(Buffer *out, const Style *style, Arena *arena) {
  add_wrapped(out, style, 0, PURPOSE);
  add_heading(out, style, "Usage:");
  buffer_add(out, "  pickleproof COMMAND [OPTIONS]\n");
  add_heading(out, style, "Commands:");
  for (const Command *command = COMMANDS; command->name; command++)
    add_row(out, style, arena_printf(arena, "%s %s", command->name, command->operands),
            command->summary);
  add_heading(out, style, "Options:");
  add_row(out, style, "-V, --version", "Show the version");
  add_row(out, style, "-h, --help", "Show this help");
  add_epilogue(out, style, PROGRAM_EPILOGUE);
}

static void add_command_help(Buffer *out, const Style *style, Invocation *invocation) {
  const Command *command = invocation->command;
  add_wrapped(out, style, 0, command->summary);
  add_heading(out, style, "Usage:");
  buffer_printf(out, "  pickleproof %s [OPTIONS]%s%s\n", command->name,
                *command->operands ? " " : "", command->operands);
  if (command->flags) add_heading(out, style, "Options:");
  Flags flags = flags_of(command, invocation);
  array_each (flag, &flags) {
    for (size_t i = 0; i < COUNT_OF(GROUPS) && !command->flags; i++)
      if (strcmp(GROUPS[i].first_flag, flag->option.name) == 0)
        add_heading(out, style, GROUPS[i].heading);
    add_flag(out, style, flag, &invocation->arena);
  }
  if (command->epilogue) add_epilogue(out, style, command->epilogue);
}

int print_help(Invocation *invocation) {
  Buffer text = {0};
  Style style = style_for(invocation, STANDARD_OUTPUT);
  if (invocation->command)
    add_command_help(&text, &style, invocation);
  else
    add_program_help(&text, &style, &invocation->arena);
  return deliver(&text, NULL);
}
