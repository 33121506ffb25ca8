// The handler runs on a stack of its own, since the thread's may be what has run out. Then the
// signal takes its course, so that a shell, a debugger and a core file see it as usual.

#include <signal.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/system.h"

enum { HANDLER_STACK_BYTES = 128 * 1024 };

static const struct {
  int number;
  const char *cause;
} FAULTS[] = {
    {SIGSEGV, "a segmentation fault"},  {SIGBUS, "a bus error"}, {SIGFPE, "an arithmetic fault"},
    {SIGILL, "an illegal instruction"}, {SIGTRAP, "a trap"},     {SIGABRT, "an abort"},
};

static bool is_catching;

static void on_fault(int number) {
  size_t i = 0;
  while (i + 1 < COUNT_OF(FAULTS) && FAULTS[i].number != number) i++;
  const char *words = last_words(FAULTS[i].cause);
  if (words)
    descriptor_write(STANDARD_ERROR, words, strlen(words));
  else
    sleep(1); // another thread is saying them
  (void)signal(number, SIG_DFL);
  (void)raise(number);
}

void catch_faults(void) {
  static char main_stack[HANDLER_STACK_BYTES];
  struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_ONSTACK};
  struct sigaction earlier;
  if (sigaction(SIGSEGV, NULL, &earlier) != 0 || earlier.sa_handler != SIG_DFL) return;
  sigaltstack(&(stack_t){.ss_sp = main_stack, .ss_size = sizeof main_stack}, NULL);
  for (size_t i = 0; i < COUNT_OF(FAULTS); i++) sigaction(FAULTS[i].number, &action, NULL);
  is_catching = true;
}

void run_with_crash_stack(void (*run)(void *), void *argument) {
  if (!is_catching) {
    run(argument);
    return;
  }
  // The top of this thread's stack is still there when its bottom is overrun.
  char room[HANDLER_STACK_BYTES];
  stack_t stack = {.ss_sp = room, .ss_size = sizeof room};
  sigaltstack(&stack, NULL);
  run(argument);
  stack.ss_flags = SS_DISABLE;
  sigaltstack(&stack, NULL);
}
