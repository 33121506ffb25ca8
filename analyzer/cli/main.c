// Finds the command that was asked for, and runs it.

#include "base/crash.h"
#include "base/file.h"
#include "base/name.h"
#include "base/nearest.h"
#include "base/process.h"
#include "cli/output.h"

static int print_version(void) {
  Buffer text = {0};
  buffer_printf(&text, "pickleproof %s\n", pickleproof_version());
  return deliver(&text, NULL);
}

// Complains if there is none.
static const Command *find_command(const char *name, Arena *arena) {
  Strings names = {0};
  for (const Command *command = COMMANDS; command->name; command++) {
    if (strcmp(command->name, name) == 0) return command;
    array_push(arena, &names, command->name);
  }
  if (file_kind(name) != FILE_MISSING) {
    complain("there is no command `%s`; did you mean `pickleproof check %s`?", name, name);
  } else if (name[0] == '-') {
    complain("`%s` is not `--help` or `--version`; other options follow a command, such as `check`",
             name);
  } else {
    complain("there is no command `%s`; did you mean `%s`?", name,
             nearest_name(name, names.items, names.count));
  }
  return NULL;
}

static int dispatch(Invocation *invocation, int count, char **arguments) {
  if (count <= 0) return complain("name a command, such as `check`; `--help` lists them");
  Name first = name_of(arguments[0]);
  if (name_in_list(first, "--version -V version")) return print_version();
  bool wants_help = name_in_list(first, "--help -h help");
  if (wants_help && count == 1) return print_help(invocation);
  invocation->command = find_command(arguments[wants_help ? 1 : 0], &invocation->arena);
  if (!invocation->command) return EXIT_TROUBLE;
  if (!wants_help && !parse_arguments(invocation, count - 1, arguments + 1)) return EXIT_TROUBLE;
  if (wants_help || invocation->help) return print_help(invocation);
  return invocation->command->run(invocation);
}

int main(int argc, char **argv) {
  process_prepare(&argc, &argv);
  crash_install_handlers(pickleproof_version());
  Invocation invocation = {.options = pickleproof_options_new()};
  int status = dispatch(&invocation, argc - 1, argv + 1);
  pickleproof_options_delete(invocation.options);
  arena_free(&invocation.arena);
  return status;
}
