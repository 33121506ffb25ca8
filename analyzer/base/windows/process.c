#include "base/process.h"

#include <fcntl.h>
#include <io.h>

#include "base/descriptor.h"
#include "base/lock.h"
#include "base/map.h"
#include "base/windows/win32.h"

// What the C library's own start-up calls; no header declares it. CommandLineToArgvW() would load
// the whole of the graphical shell.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-*)
int __wgetmainargs(int *count, wchar_t ***arguments, wchar_t ***variables, int expands, int *mode);

// The arguments and each value that a variable has had. They last as long as the process.
static struct {
  Lock lock;
  Arena arena;
  Map texts;
} kept;

static char *keep(const wchar_t *wide) {
  Arena scratch = {0};
  const char *text = from_wide(&scratch, wide);
  lock_take(&kept.lock);
  char *copy = map_get(&kept.texts, name_of(text));
  if (!copy) {
    copy = arena_text(&kept.arena, text);
    map_put(&kept.arena, &kept.texts, name_of(copy), copy);
  }
  lock_release(&kept.lock);
  arena_free(&scratch);
  return copy;
}

// Those that main() is given have lost the letters that the system's code page lacks.
static void read_arguments(int *count, char ***arguments) {
  int found = 0;
  wchar_t **wide = NULL;
  wchar_t **variables = NULL;
  if (__wgetmainargs(&found, &wide, &variables, 0, &(int){0}) < 0 || !wide) return;
  *count = found;
  *arguments = arena_new_array(&kept.arena, char *, (size_t)found + 1);
  for (int i = 0; i < found; i++) (*arguments)[i] = keep(wide[i]);
}

void process_prepare(int *count, char ***arguments) {
  // No dialog about a drive without a disk.
  SetErrorMode(SEM_FAILCRITICALERRORS);
  for (int stream = STANDARD_INPUT; stream <= STANDARD_ERROR; stream++) {
    (void)_setmode(stream, _O_BINARY);
    // For `--color always`, which does not ask.
    if (stream != STANDARD_INPUT) descriptor_takes_escapes(stream);
  }
  finish_writes_on_interrupt();
  read_arguments(count, arguments);
}

const char *process_variable(const char *name) {
  Arena arena = {0};
  const wchar_t *wide_name = to_wide(&arena, name, strlen(name), NULL);
  DWORD room = GetEnvironmentVariableW(wide_name, NULL, 0);
  wchar_t *wide = arena_new_array(&arena, wchar_t, room + 1);
  bool is_set = room && GetEnvironmentVariableW(wide_name, wide, room) < room;
  const char *value = is_set ? keep(wide) : NULL;
  arena_free(&arena);
  return value;
}

// In the order of Git for Windows.
const char *home_folder(void) {
  const char *home = process_variable("HOME");
  return home && *home ? home : process_variable("USERPROFILE");
}

bool process_is_gone(int32_t id) {
  HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)id);
  if (!process) return GetLastError() == ERROR_INVALID_PARAMETER;
  bool has_ended = WaitForSingleObject(process, 0) == WAIT_OBJECT_0;
  CloseHandle(process);
  return has_ended;
}

double clock_seconds(void) {
  LARGE_INTEGER ticks;
  LARGE_INTEGER per_second;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&per_second);
  return (double)ticks.QuadPart / (double)per_second.QuadPart;
}
