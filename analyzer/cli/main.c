// Finds the command that was asked for, and runs it.

#include <signal.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/file.h"
#include "base/name.h"
#include "base/nearest.h"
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
  if (access(name, F_OK) == 0) {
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

// Each root frees all that it took. glibc would hand that back, and fault it in again for the next.
static void keep_freed_memory(void) {
#ifdef __GLIBC__
  mallopt(M_TOP_PAD, 4 * MEBIBYTE);
  mallopt(M_TRIM_THRESHOLD, 32 * MEBIBYTE);
  mallopt(M_MMAP_THRESHOLD, 4 * MEBIBYTE);
#endif
}

int main(int argc, char **argv) {
  // A closed pipe or a limit on file size must fail a write, not end the process without a word.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  keep_freed_memory();
  Invocation invocation = {.options = pickleproof_options_new()};
  int status = dispatch(&invocation, argc - 1, argv + 1);
  pickleproof_options_delete(invocation.options);
  arena_free(&invocation.arena);
  return status;
}
