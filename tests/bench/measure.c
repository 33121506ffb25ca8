// Runs a command with its output thrown away, and prints its CPU seconds, wall seconds and peak
// bytes. Python cannot do this: a child's peak starts at the size of its parent.
// Usage: measure PROGRAM [ARGUMENT ...]

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
enum { BYTES_PER_RSS_UNIT = 1 };
#else
enum { BYTES_PER_RSS_UNIT = 1024 };
#endif
enum { CANNOT_RUN = 127, KILLED = 128 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int count, char **arguments) {
  if (count < 2) return CANNOT_RUN;
  double start = now();
  pid_t child = fork();
  if (child == 0) {
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere >= 0 && dup2(nowhere, STDOUT_FILENO) >= 0) execv(arguments[1], arguments + 1);
    perror(arguments[1]);
    _exit(CANNOT_RUN);
  }
  int status = 0;
  struct rusage usage;
  if (child < 0 || wait4(child, &status, 0, &usage) < 0) return CANNOT_RUN;
  printf("%f %f %ld\n", seconds(usage.ru_utime) + seconds(usage.ru_stime), now() - start,
         usage.ru_maxrss * BYTES_PER_RSS_UNIT);
  return WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status);
}
