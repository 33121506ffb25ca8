// Asking about files and folders, and opening them.

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

#include "base/caseless.h"
#include "base/path.h"
#include "base/system.h"
#include "base/windows/win32.h"

enum {
  SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
  TICKS_PER_SECOND = 10000000,
  LONGEST_PATH = 32768,
};

// Follows links, opens folders too, and keeps nobody from saving the file. Sets errno on failure.
static HANDLE open_handle(const char *path, DWORD access) {
  Arena arena = {0};
  HANDLE handle = CreateFileW(wide_path(&arena, path), access, SHARE_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
  int failure = last_errno();
  arena_free(&arena);
  errno = failure;
  return handle;
}

static FileKind kind_of_attributes(DWORD attributes) {
  return attributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
}

static FileKind kind_of_handle(HANDLE handle, uint64_t *size) {
  BY_HANDLE_FILE_INFORMATION facts;
  if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &facts))
    return FILE_SPECIAL;
  *size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
  return kind_of_attributes(facts.dwFileAttributes);
}

static FileKind kind_of_target(const char *link) {
  HANDLE handle = open_handle(link, FILE_READ_ATTRIBUTES);
  if (handle == INVALID_HANDLE_VALUE) return FILE_MISSING;
  uint64_t size = 0;
  FileKind kind = kind_of_handle(handle, &size);
  CloseHandle(handle);
  return kind;
}

FileKind file_kind(const char *path) {
  Arena arena = {0};
  const wchar_t *wide = wide_path(&arena, path);
  // NUL, CON and named pipes. Even a look at a pipe would use up a connection.
  bool is_device = wcsncmp(wide, L"\\\\.\\", 4) == 0;
  DWORD attributes = is_device ? 0 : GetFileAttributesW(wide);
  int failure = last_errno();
  arena_free(&arena);
  errno = failure;
  if (is_device) return FILE_SPECIAL;
  if (attributes == INVALID_FILE_ATTRIBUTES) return FILE_MISSING;
  return attributes & FILE_ATTRIBUTE_REPARSE_POINT ? kind_of_target(path)
                                                   : kind_of_attributes(attributes);
}

static char *normalized(Arena *arena, const wchar_t *path) {
  return path_absolute(arena, "/", path_from_wide(arena, path));
}

bool folder_is_public(const char *path) {
  Arena arena = {0};
  wchar_t temporary[MAX_PATH + 1];
  bool is_temporary = GetTempPathW(COUNT_OF(temporary), temporary) - 1 < MAX_PATH &&
                      strcmp(normalized(&arena, temporary), path) == 0;
  const char *on_volume = path + path_volume_length(path);
  bool is_customary = caseless_equals(on_volume, "/temp") || caseless_equals(on_volume, "/tmp");
  arena_free(&arena);
  return is_temporary || is_customary;
}

char *file_real_path(Arena *arena, const char *path) {
  HANDLE handle = open_handle(path, FILE_READ_ATTRIBUTES);
  if (handle == INVALID_HANDLE_VALUE) return NULL;
  wchar_t real[LONGEST_PATH];
  DWORD length = GetFinalPathNameByHandleW(handle, real, LONGEST_PATH, 0);
  CloseHandle(handle);
  // Some drivers, such as those of RAM disks, cannot tell.
  return normalized(arena, length && length < LONGEST_PATH ? real : wide_path(arena, path));
}

char *path_working_directory(Arena *arena) {
  wchar_t directory[LONGEST_PATH];
  DWORD length = GetCurrentDirectoryW(LONGEST_PATH, directory);
  return length && length < LONGEST_PATH ? normalized(arena, directory) : NULL;
}

static HANDLE find_first(const wchar_t *pattern, WIN32_FIND_DATAW *found) {
  return FindFirstFileExW(pattern, FindExInfoBasic, found, FindExSearchNameMatch, NULL, 0);
}

void respell_last_part(Buffer *path) {
  const char *name = path_name(path->data);
  if (strpbrk(name, "*?<>\"")) return;
  Arena arena = {0};
  WIN32_FIND_DATAW found;
  HANDLE search = find_first(wide_path(&arena, path->data), &found);
  if (search != INVALID_HANDLE_VALUE) {
    FindClose(search);
    buffer_truncate(path, (size_t)(name - path->data));
    buffer_add(path, from_wide(&arena, found.cFileName));
  }
  arena_free(&arena);
}

FileStamp file_stamp(const char *path) {
  HANDLE handle = open_handle(path, FILE_READ_ATTRIBUTES);
  if (handle == INVALID_HANDLE_VALUE) return (FileStamp){0};
  BY_HANDLE_FILE_INFORMATION file = {0};
  FILE_BASIC_INFO times = {0};
  GetFileInformationByHandle(handle, &file);
  GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times);
  CloseHandle(handle);
  int64_t written = times.LastWriteTime.QuadPart;
  // FAT keeps no time of change.
  int64_t changed = times.ChangeTime.QuadPart ? times.ChangeTime.QuadPart : written;
  int64_t facts[] = {file.nFileIndexHigh, file.nFileIndexLow, file.nFileSizeLow, written, changed};
  FILETIME now;
  GetSystemTimeAsFileTime(&now);
  int64_t ticks = (int64_t)((uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) - changed;
  return stamp_of(facts, COUNT_OF(facts), ticks / TICKS_PER_SECOND);
}

int open_regular_file(const char *path, uint64_t *size, Buffer *error) {
  HANDLE handle = open_handle(path, GENERIC_READ);
  if (handle == INVALID_HANDLE_VALUE) {
    fail_with_errno(errno, error);
    return -1;
  }
  FileKind kind = kind_of_handle(handle, size);
  int file = kind == FILE_REGULAR ? _open_osfhandle((intptr_t)handle, _O_RDONLY) : -1;
  if (file >= 0) return file;
  if (kind != FILE_SPECIAL)
    fail_with_errno(kind == FILE_FOLDER ? EISDIR : errno, error);
  else
    refuse_special_file(GetFileType(handle) == FILE_TYPE_PIPE, error);
  CloseHandle(handle);
  return -1;
}

void close_descriptor(int descriptor) { _close(descriptor); }

static FolderEntry entry_of(Arena *arena, const char *folder, const WIN32_FIND_DATAW *found) {
  FolderEntry entry = {from_wide(arena, found->cFileName),
                       kind_of_attributes(found->dwFileAttributes)};
  // Symbolic links and junctions. OneDrive's files are reparse points too, but no links.
  entry.is_link = found->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
                  (!found->dwReserved0 || IsReparseTagNameSurrogate(found->dwReserved0));
  if (entry.is_link) entry.kind = kind_of_target(path_join(arena, folder, entry.name));
  return entry;
}

int folder_list(const char *path, Arena *arena, FolderEntries *entries) {
  Arena scratch = {0};
  WIN32_FIND_DATAW found = {0};
  HANDLE search = find_first(wide_path(&scratch, path_join(&scratch, path, "*")), &found);
  // The top of an empty drive lacks even `.` and `..`.
  int failure = GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : last_errno();
  arena_free(&scratch);
  if (search == INVALID_HANDLE_VALUE) return file_kind(path) == FILE_REGULAR ? ENOTDIR : failure;
  do {
    if (wcscmp(found.cFileName, L".") == 0 || wcscmp(found.cFileName, L"..") == 0) continue;
    FolderEntry entry = entry_of(arena, path, &found);
    array_push(arena, entries, entry);
  } while (FindNextFileW(search, &found));
  failure = GetLastError() == ERROR_NO_MORE_FILES ? 0 : last_errno();
  FindClose(search);
  return failure;
}
