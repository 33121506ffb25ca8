// `pickleproof server`: the language server, on standard input and output.

#include "lsp/server.h"

#include <unistd.h>

#include "cli/output.h"

int run_server(Invocation *invocation) {
  if (invocation->operands.count)
    return complain("`server` takes no paths; the editor says which files are open");
  if (isatty(STDIN_FILENO))
    return complain("`server` is for an editor to start; did you mean `pickleproof check`?");
  return serve(STDIN_FILENO, STDOUT_FILENO, invocation->options);
}
