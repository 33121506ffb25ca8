#include <signal.h>

#include "base/system.h"
#include "base/windows/win32.h"

enum { HANDLER_STACK_BYTES = 64 * 1024, ABORT_STATUS = 3, PATIENCE_MILLISECONDS = 1000 };

// NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): on Windows, abort() calls its handler directly
static void die(const char *cause, UINT status) {
  static wchar_t wide[4096];
  const char *words = last_words(cause);
  HANDLE stream = GetStdHandle(STD_ERROR_HANDLE);
  DWORD done = 0;
  if (!words) {
    Sleep(PATIENCE_MILLISECONDS); // another thread is saying them
  } else if (GetConsoleMode(stream, &done)) {
    MultiByteToWideChar(CP_UTF8, 0, words, -1, wide, COUNT_OF(wide) - 1);
    WriteConsoleW(stream, wide, (DWORD)wcslen(wide), &done, NULL);
  } else {
    WriteFile(stream, words, (DWORD)strlen(words), &done, NULL);
  }
  TerminateProcess(GetCurrentProcess(), status);
}
// NOLINTEND(bugprone-signal-handler,cert-sig30-c)

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception) {
  DWORD code = exception->ExceptionRecord->ExceptionCode;
  const char *cause = "an exception";
  if (code == EXCEPTION_STACK_OVERFLOW) cause = "a stack overflow";
  if (code == EXCEPTION_ACCESS_VIOLATION) cause = "an access violation";
  die(cause, code);
  return EXCEPTION_EXECUTE_HANDLER;
}

// Finding that nobody handles it would take more stack than is left.
static LONG WINAPI on_any_exception(EXCEPTION_POINTERS *exception) {
  bool is_overflow = exception->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW;
  return is_overflow ? on_exception(exception) : EXCEPTION_CONTINUE_SEARCH;
}

static void on_abort(int number) {
  (void)number;
  die("an abort", ABORT_STATUS); // NOLINT(bugprone-signal-handler,cert-sig30-c): it is synchronous
}

// What the filter may still use once the stack has overflowed.
static void reserve_stack(void) { SetThreadStackGuarantee(&(ULONG){HANDLER_STACK_BYTES}); }

void catch_faults(void) {
  reserve_stack();
  AddVectoredExceptionHandler(TRUE, on_any_exception);
  SetUnhandledExceptionFilter(on_exception);
  (void)signal(SIGABRT, on_abort);
}

void run_with_crash_stack(void (*run)(void *), void *argument) {
  reserve_stack();
  run(argument);
}
