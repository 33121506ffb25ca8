// The language server: LSP 3.17, over the public API alone.

#pragma once

#include "pickleproof.h"

// Serves one editor over two file descriptors, and returns the exit status that LSP asks for. The
// options override every project's settings. Call process_prepare() first.
int serve(int input, int output, const PickleproofOptions *options);
