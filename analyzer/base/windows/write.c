// A write goes to a new file beside the old one, which is then renamed over it.

#include <errno.h>
#include <fcntl.h>
#include <io.h>

#include "base/descriptor.h"
#include "base/system.h"
#include "base/windows/win32.h"

enum {
  // A virus scanner or an indexer holds a file for a moment, and it cannot be replaced meanwhile.
  RENAME_ATTEMPTS = 40,
  RENAME_PAUSE_MILLISECONDS = 25,
  KEPT_ATTRIBUTES =
      FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED,
};

// Shared by all who have a temporary file.
static SRWLOCK writing;

// It runs on a thread of its own, and the process ends when it returns.
static BOOL WINAPI on_interrupt(DWORD event) {
  (void)event;
  AcquireSRWLockExclusive(&writing);
  return FALSE;
}

void finish_writes_on_interrupt(void) { SetConsoleCtrlHandler(on_interrupt, TRUE); }

// Closes the file. Returns 0 or an errno value.
static int write_all(HANDLE handle, const char *bytes, size_t length, bool to_disk) {
  int file = _open_osfhandle((intptr_t)handle, _O_WRONLY);
  if (file < 0) {
    CloseHandle(handle);
    return EMFILE;
  }
  int failure = descriptor_write(file, bytes, length);
  if (!failure && to_disk && !FlushFileBuffers(handle) && GetLastError() != ERROR_INVALID_FUNCTION)
    failure = last_errno();
  _close(file);
  return failure;
}

// Who may use the file, or NULL for whoever its folder allows.
static void *access_list_of(Arena *arena, const wchar_t *path) {
  DWORD size = 0;
  GetFileSecurityW(path, DACL_SECURITY_INFORMATION, NULL, 0, &size);
  void *list = arena_allocate(arena, size);
  return size && GetFileSecurityW(path, DACL_SECURITY_INFORMATION, list, size, &size) ? list : NULL;
}

static int rename_over(const wchar_t *temporary, const wchar_t *path) {
  for (int attempt = 1; !MoveFileExW(temporary, path, MOVEFILE_REPLACE_EXISTING); attempt++) {
    int failure = last_errno();
    if ((failure != EACCES && failure != EBUSY) || attempt == RENAME_ATTEMPTS) return failure;
    Sleep(RENAME_PAUSE_MILLISECONDS);
  }
  return 0;
}

// Returns 0 or an errno value.
static int replace(Arena *arena, const char *path, const char *bytes, size_t length) {
  const char *real = file_real_path(arena, path);
  if (!real) real = path_from_wide(arena, wide_path(arena, path));
  const wchar_t *target = wide_path(arena, real);
  DWORD attributes = GetFileAttributesW(target);
  if (attributes == INVALID_FILE_ATTRIBUTES) attributes = 0;
  if (attributes & FILE_ATTRIBUTE_READONLY) return EACCES;
  SECURITY_ATTRIBUTES security = {sizeof security, access_list_of(arena, target)};
  int failure = EEXIST;
  for (int attempt = 0; failure == EEXIST && attempt < MAX_TEMPORARY_NAMES; attempt++) {
    const wchar_t *temporary =
        wide_path(arena, temporary_beside(arena, real, GetCurrentProcessId(), attempt));
    HANDLE file = CreateFileW(temporary, GENERIC_WRITE, 0, &security, CREATE_NEW,
                              attributes & KEPT_ATTRIBUTES, NULL);
    if (file == INVALID_HANDLE_VALUE) {
      failure = last_errno();
      continue;
    }
    failure = write_all(file, bytes, length, true);
    if (!failure) failure = rename_over(temporary, target);
    if (failure) DeleteFileW(temporary);
  }
  return failure;
}

bool file_write(const char *path, const void *bytes, size_t length, Buffer *error) {
  Arena arena = {0};
  FileKind kind = file_kind(path);
  int failure = EISDIR;
  if (kind == FILE_SPECIAL) {
    HANDLE device = CreateFileW(wide_path(&arena, path), GENERIC_WRITE, FILE_SHARE_WRITE, NULL,
                                OPEN_EXISTING, 0, NULL);
    failure =
        device == INVALID_HANDLE_VALUE ? last_errno() : write_all(device, bytes, length, false);
  } else if (kind != FILE_FOLDER) {
    AcquireSRWLockShared(&writing);
    failure = replace(&arena, path, bytes, length);
    ReleaseSRWLockShared(&writing);
  }
  arena_free(&arena);
  return !failure || fail_with_errno(failure, error);
}
