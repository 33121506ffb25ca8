// Stands in for libFuzzer, so that any compiler can replay a target's saved inputs as tests.
// Usage: TARGET FILE ...

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "fuzz.h"

// A replay never mutates; this only lets a target with its own mutator link.
// NOLINTNEXTLINE(readability-non-const-parameter)
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity) {
  (void)data;
  (void)capacity;
  return size;
}

// The block has the input's exact size, so that AddressSanitizer sees a read past its end.
static int replay(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) return -1;
  struct stat status;
  size_t size = fstat(fileno(file), &status) == 0 ? (size_t)status.st_size : 0;
  uint8_t *data = must_allocate(size);
  int outcome = fread(data, 1, size, file) == size ? 0 : -1;
  (void)fclose(file);
  if (outcome == 0) LLVMFuzzerTestOneInput(data, size);
  free(data);
  return outcome;
}

int main(int count, char **arguments) {
  for (int i = 1; i < count; i++) {
    // The last name printed is the input that crashed.
    (void)fprintf(stderr, "%s\n", arguments[i]);
    if (replay(arguments[i]) == 0) continue;
    perror(arguments[i]);
    return EXIT_FAILURE;
  }
  printf("%d passed, 0 failed\n", count - 1);
  return count > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
