#include "base/windows/win32.h"

#include <errno.h>

#include "base/name.h"

// A folder's path must leave room for a name of 12 characters.
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13 };

wchar_t *to_wide(Arena *arena, const char *text, size_t length, size_t *count) {
  wchar_t *wide = arena_new_array(arena, wchar_t, length + 1);
  int units = length ? MultiByteToWideChar(CP_UTF8, 0, text, (int)length, wide, (int)length) : 0;
  if (count) *count = (size_t)units;
  return wide;
}

char *from_wide(Arena *arena, const wchar_t *text) {
  int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
  char *narrow = arena_allocate(arena, (size_t)size + 1);
  WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
  return narrow;
}

static const wchar_t *widen(Arena *arena, const char *text) {
  return to_wide(arena, text, strlen(text), NULL);
}

const wchar_t *wide_path(Arena *arena, const char *path) {
  // To the system, a drive alone is the working directory on it.
  if (path[0] && path[1] == ':' && !path[2]) path = arena_printf(arena, "%s/", path);
  const wchar_t *given = widen(arena, path);
  DWORD room = GetFullPathNameW(given, 0, NULL, NULL);
  wchar_t *full = arena_new_array(arena, wchar_t, room + 1);
  DWORD length = room ? GetFullPathNameW(given, room, full, NULL) : 0;
  if (!length || length >= room) return given;
  if (length <= LONGEST_PLAIN_PATH || wcsncmp(full, L"\\\\?\\", 4) == 0) return full;
  const char *text = from_wide(arena, full);
  bool is_share = text[0] == '\\';
  return widen(arena, arena_printf(arena, "\\\\?\\%s%s", is_share ? "UNC" : "", text + is_share));
}

char *path_from_wide(Arena *arena, const wchar_t *path) {
  char *text = from_wide(arena, path);
  for (char *at = text; (at = strchr(at, '\\'));) *at = '/';
  if (name_starts_with(name_of(text), "//?/UNC/"))
    return arena_printf(arena, "/%s", text + strlen("//?/UNC"));
  return name_starts_with(name_of(text), "//?/") ? text + strlen("//?/") : text;
}

int last_errno(void) {
  switch (GetLastError()) {
  case ERROR_FILE_NOT_FOUND:
  case ERROR_PATH_NOT_FOUND:
  case ERROR_INVALID_NAME:
  case ERROR_INVALID_DRIVE:
  case ERROR_BAD_PATHNAME:
  case ERROR_BAD_NETPATH:
  case ERROR_BAD_NET_NAME:
  case ERROR_NOT_READY: return ENOENT;
  case ERROR_ACCESS_DENIED:
  case ERROR_CANT_ACCESS_FILE: return EACCES;
  case ERROR_SHARING_VIOLATION:
  case ERROR_LOCK_VIOLATION: return EBUSY;
  case ERROR_FILE_EXISTS:
  case ERROR_ALREADY_EXISTS: return EEXIST;
  case ERROR_DIRECTORY: return ENOTDIR;
  case ERROR_DISK_FULL:
  case ERROR_HANDLE_DISK_FULL: return ENOSPC;
  case ERROR_WRITE_PROTECT: return EROFS;
  case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
  case ERROR_BROKEN_PIPE:
  case ERROR_PIPE_NOT_CONNECTED:
  case ERROR_NO_DATA: return EPIPE;
  case ERROR_INVALID_HANDLE: return EBADF;
  default: return EIO;
  }
}
