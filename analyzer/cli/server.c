// `pickleproof server`: the language server, on standard input and output.

#include "lsp/server.h"

#include "cli/output.h"

int run_server(Invocation *invocation) {
  if (invocation->operands.count)
    return complain("`server` takes no paths; the editor says which files are open");
  if (descriptor_is_terminal(STANDARD_INPUT))
    return complain("`server` is for an editor to start; did you mean `pickleproof check`?");
  return serve(STANDARD_INPUT, STANDARD_OUTPUT, invocation->options);
}
