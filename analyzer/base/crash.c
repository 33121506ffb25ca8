#include "base/crash.h"

#include <stdatomic.h>

#include "base/system.h"

enum { LONGEST_MESSAGE = 4096 };

static const char *program_version;
static _Thread_local const char *current_file;

void crash_install_handlers(const char *version) {
  program_version = version;
  catch_faults();
}

const char *crash_note_file(const char *path) {
  const char *earlier = current_file;
  current_file = path;
  return earlier;
}

// The heap may be damaged, so nothing is allocated.
const char *last_words(const char *cause) {
  static atomic_flag is_said = ATOMIC_FLAG_INIT;
  static char message[LONGEST_MESSAGE];
  if (atomic_flag_test_and_set(&is_said)) return NULL;
  const char *file = current_file;
  const char *lines[][6] = {
      {"pickleproof: crashed with ", cause, file ? " while working on " : "", file},
      {"This is a bug in pickleproof ", program_version, ". Please report it, with the command",
       file ? " and, if you may share it, that file." : " that you ran."},
      {file ? "Until it is mended, `--extend-exclude` can leave the file out." : NULL},
  };
  size_t length = 0;
  for (size_t i = 0; i < COUNT_OF(lines) && lines[i][0]; i++) {
    for (const char *const *part = lines[i]; *part; part++)
      for (const char *at = *part; *at && length < sizeof message - COUNT_OF(lines) - 1; at++)
        message[length++] = (char)((unsigned char)*at < ' ' ? '?' : *at);
    message[length++] = '\n';
  }
  return message;
}
