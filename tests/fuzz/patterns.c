// Ignore files and the settings' patterns. The first line of the input is a path, and the rest an
// ignore file. Simple patterns are also compared with a slow matcher that tries every choice.
// The whole input is read as git's index too.

#include "fuzz.h"

#include "base/path.h"
#include "source/git_index.h"
#include "source/gitignore.h"
#include "source/glob.h"

enum { MAX_COMPARED_LENGTH = 14 };

static bool slowly_matches(const char *pattern, const char *text, bool starts_part) {
  if (*pattern != '*') {
    if (!*pattern || !*text) return *pattern == *text;
    return (*pattern == '?' ? *text != '/' : *pattern == *text) &&
           slowly_matches(pattern + 1, text + 1, *pattern == '/');
  }
  const char *rest = pattern + strspn(pattern, "*");
  bool spans = starts_part && rest - pattern > 1 && (!*rest || *rest == '/');
  if (spans && !*rest) return true;
  for (const char *at = text;; at++) {
    bool may_stop = !spans || at == text || at[-1] == '/';
    if (may_stop && slowly_matches(rest + spans, at, spans)) return true;
    if (!*at || (!spans && *at == '/')) return false;
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  TrackedPaths tracked = git_index_parse(&arena, data, size);
  array_each (path, &tracked) {
    if (!git_index_has(&tracked, *path, false)) abort();
  }
  char *name = name_text(&arena, name_of_bytes((const char *)data, size));
  char *rules = strchr(name, '\n');
  if (rules) {
    *rules++ = '\0';
    const char *path = path_absolute(&arena, "/project", name);
    (void)ignore_matches(ignore_parse(&arena, NULL, "/project", rules), path, size % 2);
    PathPatterns patterns = {0};
    if (!path_patterns_add(&arena, &patterns, "/project", rules) &&
        path_patterns_match(&patterns, path) && !path_patterns_cover(&patterns, path))
      abort();
    if (strcmp(path_absolute(&arena, "/a/b", path_relative(&arena, "/a/b", path)), path) != 0)
      abort();
    if (size <= 2 * MAX_COMPARED_LENGTH && !strpbrk(rules, "[\\") &&
        glob_matches(rules, name) != slowly_matches(rules, name, true))
      abort();
  }
  arena_free(&arena);
  return 0;
}
