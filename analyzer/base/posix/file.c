// A write goes to a new file beside the old one, which is then renamed over it.

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/path.h"
#include "base/system.h"

enum {
  MAX_LINKS = 40,
};

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

static FileKind kind_of_mode(mode_t mode) {
  if (S_ISREG(mode)) return FILE_REGULAR;
  return S_ISDIR(mode) ? FILE_FOLDER : FILE_SPECIAL;
}

FileKind file_kind(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 ? kind_of_mode(status.st_mode) : FILE_MISSING;
}

bool folder_is_public(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && (status.st_mode & S_ISVTX);
}

char *file_real_path(Arena *arena, const char *path) {
  char real[PATH_MAX];
  return realpath(path, real) ? arena_text(arena, real) : NULL;
}

char *path_working_directory(Arena *arena) {
  char *directory = getcwd(NULL, 0);
  char *copy = directory ? arena_text(arena, directory) : NULL;
  free(directory);
  return copy;
}

// Names are taken as they are written.
void respell_last_part(Buffer *path) { (void)path; }

FileStamp file_stamp(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) return (FileStamp){0};
  int64_t facts[] = {(int64_t)status.st_ino, status.st_size,        status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  return stamp_of(facts, COUNT_OF(facts), (int64_t)time(NULL) - status.st_ctim.tv_sec);
}

static bool measure_regular(int file, uint64_t *size, Buffer *error) {
  struct stat status;
  if (fstat(file, &status) != 0) return fail_with_errno(errno, error);
  if (S_ISDIR(status.st_mode)) return fail_with_errno(EISDIR, error);
  *size = (uint64_t)status.st_size;
  if (!S_ISREG(status.st_mode)) refuse_special_file(S_ISFIFO(status.st_mode), error);
  return S_ISREG(status.st_mode);
}

int open_regular_file(const char *path, uint64_t *size, Buffer *error) {
  int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (file < 0) fail_with_errno(errno, error);
  if (file < 0 || measure_regular(file, size, error)) return file;
  close(file);
  return -1;
}

void close_descriptor(int descriptor) { close(descriptor); }

// Closes the file. Returns 0 or an errno value.
static int write_all(int file, const char *bytes, size_t length, bool to_disk) {
  int failure = descriptor_write(file, bytes, length);
  if (!failure && to_disk && fsync(file) != 0 && errno != EINVAL && errno != ENOTSUP)
    failure = errno;
  if (close(file) != 0 && !failure) failure = errno;
  return failure;
}

// Where a chain of links ends, which need not exist. NULL if it is a loop.
static const char *follow_links(Arena *arena, const char *path) {
  for (int i = 0; i < MAX_LINKS; i++) {
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target - 1);
    if (length <= 0) return path;
    int folder_length = target[0] == '/' ? 0 : (int)(path_name(path) - path);
    path = arena_printf(arena, "%.*s%.*s", folder_length, path, (int)length, target);
  }
  return NULL;
}

static int create_beside(Arena *arena, const char *path, mode_t mode, const char **created) {
  for (int attempt = 0; attempt < MAX_TEMPORARY_NAMES; attempt++) {
    *created = temporary_beside(arena, path, (unsigned long)getpid(), attempt);
    int file = open(*created, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file >= 0 || errno != EEXIST) return file;
  }
  return -1;
}

// `old` is NULL for a new file. Returns 0 or an errno value.
static int replace(Arena *arena, const char *path, const struct stat *old, const char *bytes,
                   size_t length) {
  path = follow_links(arena, path);
  if (!path) return ELOOP;
  // Renaming would get round a file's own protection.
  if (old && access(path, W_OK) != 0) return errno;
  const char *temporary = NULL;
  int file = create_beside(arena, path, old ? 0600 : 0666, &temporary);
  if (file < 0) return errno;
  if (old) {
    // Not everyone may give a file away, and not every file system has modes.
    if (fchown(file, old->st_uid, old->st_gid) != 0) (void)!fchown(file, (uid_t)-1, old->st_gid);
    (void)fchmod(file, old->st_mode & 07777);
  }
  int failure = write_all(file, bytes, length, true);
  if (!failure && rename(temporary, path) != 0) failure = errno;
  if (failure) unlink(temporary);
  return failure;
}

bool file_write(const char *path, const void *bytes, size_t length, Buffer *error) {
  struct stat old;
  bool exists = stat(path, &old) == 0;
  int failure = 0;
  if (exists && !S_ISREG(old.st_mode)) {
    int file = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    failure = file < 0 ? errno : write_all(file, bytes, length, false);
  } else {
    Arena arena = {0};
    // Ctrl-C waits until the temporary file is gone.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    failure = replace(&arena, path, exists ? &old : NULL, bytes, length);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    arena_free(&arena);
  }
  return !failure || fail_with_errno(failure, error);
}

static void classify(DIR *folder, const struct dirent *found, FolderEntry *entry) {
  if (found->d_type == DT_REG || found->d_type == DT_DIR) {
    entry->kind = found->d_type == DT_REG ? FILE_REGULAR : FILE_FOLDER;
    return;
  }
  struct stat status;
  if (fstatat(dirfd(folder), entry->name, &status, AT_SYMLINK_NOFOLLOW) != 0) return;
  entry->is_link = S_ISLNK(status.st_mode);
  if (entry->is_link && fstatat(dirfd(folder), entry->name, &status, 0) != 0) return;
  entry->kind = kind_of_mode(status.st_mode);
}

int folder_list(const char *path, Arena *arena, FolderEntries *entries) {
  DIR *folder = opendir(path);
  if (!folder) return errno;
  for (;;) {
    errno = 0;
    const struct dirent *found = readdir(folder);
    if (!found) break;
    if (strcmp(found->d_name, ".") == 0 || strcmp(found->d_name, "..") == 0) continue;
    FolderEntry entry = {arena_text(arena, found->d_name), FILE_MISSING, false};
    classify(folder, found, &entry);
    array_push(arena, entries, entry);
  }
  int failure = errno;
  closedir(folder);
  return failure;
}
