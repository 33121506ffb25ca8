// Dies as the program might: `crash overflow|null|abort main|worker [PATH]`.

#include "base/crash.h"

#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "base/process.h"

static volatile size_t zero;

static size_t descend(const volatile char *above) {
  volatile char frame[512] = {*above};
  return zero ? 0 : descend(frame) + (size_t)frame[zero];
}

static void die(void *context, size_t index, unsigned worker) {
  (void)index, (void)worker;
  char **arguments = context;
  crash_note_file(arguments[3]);
  crash_note_file(crash_note_file("finished.py"));
  if (strcmp(arguments[1], "overflow") == 0) zero = descend("");
  if (strcmp(arguments[1], "null") == 0) *(volatile char *)zero = 0; // NOLINT: that is the point
  abort();
}

int main(int argc, char **argv) {
  process_prepare(&argc, &argv);
  if (argc < 3) return 2;
  crash_install_handlers("1.2.3");
  if (strcmp(argv[2], "main") == 0) die((void *)argv, 0, 0);
  crash_note_file("on-another-thread.py");
  parallel_for(1, 1, die, (void *)argv);
  return 0;
}
