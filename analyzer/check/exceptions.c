// The rules quote the exceptions of Python 3.13. Other versions have other words for some.

#include "check/wording.h"

typedef struct {
  VersionRange python;
  const char *usual, *own;
} Rewording;

#define BEFORE(minor)                                                                              \
  { 0, PYTHON_VERSION(3, (minor)-1) }
#define FROM(minor)                                                                                \
  { PYTHON_VERSION(3, minor), ANY_FUTURE_TORCH }

static const Rewording REWORDINGS[] = {
    {BEFORE(11), "memoryview objects", "'memoryview' object"},
    {BEFORE(11), "code objects", "'code' object"},
    {BEFORE(12), "Can't get local object", "Can't pickle local object"},
    {BEFORE(12), "'TextIOWrapper' instances", "'_io.TextIOWrapper' object"},
    {BEFORE(12), "'...' instances", "'_io...' object"},
    {BEFORE(12), "'_ctypes.CArgObject'", "'CArgObject'"},
    {BEFORE(13), "'_thread._ThreadHandle'", "'_thread.lock'"},
    {FROM(14), "AttributeError: Can't get local object '",
     "PicklingError: Can't pickle local object <..."},
    {FROM(14), "_createenviron", "_create_environ_mapping"},
    {FROM(14), "attribute lookup ", "it's not found as ..."},
    {FROM(14), " on ... failed", ""},
};

static const char *replaced(Arena *arena, const char *text, const char *old, const char *new) {
  const char *at = strstr(text, old);
  return at ? arena_printf(arena, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old)) : text;
}

const char *raised_under(Arena *arena, const char *text, unsigned python) {
  if (!text || !python) return text;
  for (const Rewording *row = REWORDINGS; row < REWORDINGS + COUNT_OF(REWORDINGS); row++) {
    if (versions_overlap(row->python, (VersionRange){python, python}))
      text = replaced(arena, text, row->usual, row->own);
  }
  // The object is now shown by its repr(), and no longer by its name in quotes.
  if (strstr(text, "local object <..."))
    text = arena_printf(arena, "%.*s...>", (int)strlen(text) - 1, text);
  return replaced(arena, text, "......", "...");
}
