// All that the command line prints goes through here, so that no failed write is overlooked.

#pragma once

#include "base/descriptor.h"
#include "cli/cli.h"

// Prints one line to standard error, and returns EXIT_TROUBLE.
int complain(const char *format, ...) PRINTF_LIKE(1, 2);
// The same for an error of the library, which it frees.
int complain_of(char *error);

// For the file descriptor `stream`; -1 stands for a file.
Style style_for(const Invocation *invocation, int stream);

// These free the text. The first returns EXIT_CLEAN, or complains. `path` NULL is standard output.
int deliver(Buffer *text, const char *path);
void tell(Buffer *text); // on standard error

// A line on a terminal that shows how far a check has come, once it has taken a while.
typedef struct {
  double next_update; // in seconds
  bool is_shown;
} ProgressLine;

void progress_start(ProgressLine *line, PickleproofProject *project);
void progress_end(ProgressLine *line);
