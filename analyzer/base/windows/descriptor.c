// Descriptors are the C library's, but reading and writing go to their handles, so no line end is
// ever translated.

#include "base/descriptor.h"

#include <errno.h>
#include <io.h>

#include "base/system.h"
#include "base/windows/win32.h"

enum { LARGEST_TRANSFER = 1 << 24, CONSOLE_UNITS = 8192, AHEAD_BYTES = 1 << 20, CHUNK = 1 << 16 };

static HANDLE handle_of(int descriptor) {
  return (HANDLE)_get_osfhandle(descriptor); // NOLINT(performance-no-int-to-ptr)
}

static DWORD at_most(size_t count, DWORD most) { return count < most ? (DWORD)count : most; }

static int read_handle(HANDLE handle, void *bytes, size_t room, size_t *count) {
  DWORD done = 0;
  bool is_read = ReadFile(handle, bytes, at_most(room, LARGEST_TRANSFER), &done, NULL);
  *count = done;
  if (is_read || GetLastError() == ERROR_HANDLE_EOF) return 0;
  int failure = last_errno();
  return failure == EPIPE ? 0 : failure;
}

// Windows cannot wait for a pipe with a time limit. So once somebody asks whether standard input
// has anything, a thread reads it ahead.
static struct {
  SRWLOCK lock;
  CONDITION_VARIABLE changed;
  Thread *reader;
  Buffer bytes;
  size_t taken;
  bool is_at_end;
  int failure;
} ahead;

static bool wait_for_change(DWORD milliseconds) {
  return SleepConditionVariableSRW(&ahead.changed, &ahead.lock, milliseconds, 0);
}

static void read_ahead(void *unused) {
  (void)unused;
  static char chunk[CHUNK];
  for (size_t count = 1; count;) {
    int failure = read_handle(handle_of(STANDARD_INPUT), chunk, sizeof chunk, &count);
    AcquireSRWLockExclusive(&ahead.lock);
    while (ahead.bytes.length >= AHEAD_BYTES) wait_for_change(INFINITE);
    buffer_append(&ahead.bytes, chunk, count);
    ahead.is_at_end = !count;
    ahead.failure = failure;
    ReleaseSRWLockExclusive(&ahead.lock);
    WakeAllConditionVariable(&ahead.changed);
  }
}

// The lock must be held.
static bool wait_for_input(DWORD milliseconds) {
  while (!ahead.bytes.length && !ahead.is_at_end)
    if (!wait_for_change(milliseconds)) return false;
  return true;
}

bool descriptor_has_input(int descriptor, int milliseconds) {
  if (descriptor != STANDARD_INPUT) return true;
  if (!ahead.reader && GetFileType(handle_of(descriptor)) != FILE_TYPE_DISK)
    ahead.reader = thread_start(0, read_ahead, NULL);
  if (!ahead.reader) return true;
  AcquireSRWLockExclusive(&ahead.lock);
  bool has_input = wait_for_input(milliseconds < 0 ? INFINITE : (DWORD)milliseconds);
  ReleaseSRWLockExclusive(&ahead.lock);
  return has_input;
}

int descriptor_read(int descriptor, void *bytes, size_t room, size_t *count) {
  if (descriptor != STANDARD_INPUT || !ahead.reader)
    return read_handle(handle_of(descriptor), bytes, room, count);
  AcquireSRWLockExclusive(&ahead.lock);
  wait_for_input(INFINITE);
  *count = at_most(room, (DWORD)(ahead.bytes.length - ahead.taken));
  memcpy(bytes, buffer_text(&ahead.bytes) + ahead.taken, *count);
  ahead.taken += *count;
  if (ahead.taken == ahead.bytes.length) buffer_truncate(&ahead.bytes, ahead.taken = 0);
  int failure = *count ? 0 : ahead.failure;
  ReleaseSRWLockExclusive(&ahead.lock);
  WakeAllConditionVariable(&ahead.changed);
  return failure;
}

// A console would read bytes in its own code page.
static int write_console(HANDLE console, const char *bytes, size_t length) {
  Arena arena = {0};
  size_t left = 0;
  const wchar_t *text = to_wide(&arena, bytes, length, &left);
  int failure = 0;
  for (DWORD done = 0; left && !failure; text += done, left -= done) {
    DWORD units = at_most(left, CONSOLE_UNITS);
    units -= units < left && IS_HIGH_SURROGATE(text[units - 1]);
    if (!WriteConsoleW(console, text, units, &done, NULL)) failure = last_errno();
  }
  arena_free(&arena);
  return failure;
}

int descriptor_write(int descriptor, const void *bytes, size_t length) {
  HANDLE handle = handle_of(descriptor);
  if (descriptor_is_terminal(descriptor)) return write_console(handle, bytes, length);
  const char *at = bytes;
  for (DWORD done = 0; length; at += done, length -= done)
    if (!WriteFile(handle, at, at_most(length, LARGEST_TRANSFER), &done, NULL)) return last_errno();
  return 0;
}

// Not _isatty(), which counts NUL as well.
bool descriptor_is_terminal(int descriptor) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(descriptor), &mode);
}

// Turns them on, which consoles allow since Windows 10.
bool descriptor_takes_escapes(int descriptor) {
  HANDLE console = handle_of(descriptor);
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) &&
         SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

unsigned descriptor_width(int descriptor) {
  CONSOLE_SCREEN_BUFFER_INFO screen;
  if (!GetConsoleScreenBufferInfo(handle_of(descriptor), &screen)) return 0;
  return (unsigned)(screen.srWindow.Right - screen.srWindow.Left + 1);
}
