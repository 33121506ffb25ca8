// Standard input, whole.

#include <errno.h>
#include <stdio.h>

#include "base/file.h"
#include "cli/output.h"

enum { MAX_STDIN_MEBIBYTES = 256, READ_SIZE = 1 << 14 };

int read_standard_input(Buffer *text) {
  char block[READ_SIZE];
  for (size_t size; (size = fread(block, 1, sizeof block, stdin));) {
    buffer_append(text, block, size);
    if (text->length > (size_t)MAX_STDIN_MEBIBYTES * MEBIBYTE)
      return complain("cannot read standard input: it is larger than the limit of %d MiB",
                      MAX_STDIN_MEBIBYTES);
  }
  if (!ferror(stdin)) return EXIT_CLEAN;
  Buffer reason = {0};
  describe_errno(errno, &reason);
  int status = complain("cannot read standard input: %s", reason.data);
  buffer_free(&reason);
  return status;
}
