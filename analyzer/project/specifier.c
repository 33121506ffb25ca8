// A range is kept to the minor version, and holds each one of which some release is allowed.

#include "project/specifier.h"

#include <ctype.h>

enum { LAST_MINOR = 999, MAX_NUMBER = 998 };

typedef struct {
  unsigned major, minor, patch;
  int parts; // how many numbers were written
  bool has_wildcard;
} Version;

static bool take_version(const char **at, Version *version) {
  *version = (Version){0};
  unsigned *const numbers[] = {&version->major, &version->minor, &version->patch};
  *at += **at == 'v';
  while (version->parts < (int)COUNT_OF(numbers) && isdigit((unsigned char)**at)) {
    char *end = NULL;
    unsigned long number = strtoul(*at, &end, 10);
    if (number > MAX_NUMBER) return false;
    *numbers[version->parts++] = (unsigned)number;
    *at = end + (end[0] == '.' && isdigit((unsigned char)end[1]));
  }
  // What may follow is ".*", "rc1", ".post100", "+cu121", or conda's "=build". Only after a patch
  // number may it start with a letter of any kind, so that "2.x" and "2.6abc" are refused.
  const char *rest = *at;
  *at += strcspn(*at, " \t,|<>)");
  Name tail = name_of_bytes(rest, (size_t)(*at - rest));
  version->has_wildcard = name_contains(tail, "*");
  bool is_release = name_starts_with(tail, "rc") || name_starts_with(tail, ".dev") ||
                    name_starts_with(tail, ".post") || name_starts_with(tail, ".*") ||
                    (tail.length > 1 && strchr("ab", *rest) && isdigit((unsigned char)rest[1]));
  return version->parts > 0 &&
         (!tail.length || version->parts == 3 || is_release || strchr("+=*", *rest));
}

static bool clause_range(Name sign, Version version, VersionRange *range) {
  unsigned own = TORCH_VERSION(version.major, version.minor);
  unsigned last_of_major = TORCH_VERSION(version.major, LAST_MINOR);
  bool is_whole_major = version.parts == 1 && (version.has_wildcard || !name_is(sign, "=="));
  *range = ALL_VERSIONS;
  if (name_in_list(sign, ">= >"))
    range->oldest = own;
  else if (name_is(sign, "<="))
    range->newest = own;
  else if (name_is(sign, "<"))
    range->newest = version.patch || !own ? own : own - 1;
  else if (name_is(sign, "^"))
    *range = (VersionRange){own, version.major ? last_of_major : own};
  else if (name_is(sign, "~="))
    *range = (VersionRange){own, version.parts < 3 ? last_of_major : own};
  else if (!sign.length || name_in_list(sign, "== === = ~"))
    *range = (VersionRange){own, is_whole_major ? last_of_major : own};
  else
    return name_is(sign, "!=");
  return true;
}

// Takes clauses that must all hold, up to a `|` or the end.
static bool take_clauses(const char **at, VersionRange *range) {
  *range = ALL_VERSIONS;
  while (*(*at += strspn(*at, " \t,()")) && **at != '|') {
    Name sign = name_of_bytes(*at, strspn(*at, "<>=!~^"));
    *at += sign.length;
    *at += strspn(*at, " \t");
    Version version;
    VersionRange clause;
    if (**at == '*') {
      ++*at;
      continue;
    }
    if (!take_version(at, &version) || !clause_range(sign, version, &clause)) return false;
    bool drops_minor = name_is(sign, "!=") && version.has_wildcard && version.parts == 2;
    if (drops_minor && range->oldest == (uint32_t)TORCH_VERSION(version.major, version.minor))
      clause.oldest = range->oldest + 1;
    if (!range_narrow(range, clause)) return false;
  }
  return true;
}

VersionRange range_closed(VersionRange range, VersionRange known) {
  if (range.newest % (LAST_MINOR + 1) == LAST_MINOR) {
    // The oldest known version of PyTorch is also the last of PyTorch 1.
    range.newest = range.newest > known.newest ? known.newest : known.oldest;
    if (range.newest < range.oldest) range.newest = range.oldest;
  }
  if (!range.oldest) range.oldest = range.newest < known.oldest ? range.newest : known.oldest;
  return range;
}

bool range_narrow(VersionRange *range, VersionRange other) {
  if (other.oldest > range->newest || other.newest < range->oldest) return false;
  if (other.oldest > range->oldest) range->oldest = other.oldest;
  if (other.newest < range->newest) range->newest = other.newest;
  return true;
}

void range_widen(VersionRange *range, VersionRange other) {
  if (other.oldest < range->oldest) range->oldest = other.oldest;
  if (other.newest > range->newest) range->newest = other.newest;
}

bool specifier_range(const char *text, VersionRange *range) {
  *range = (VersionRange){ANY_FUTURE_TORCH, 0};
  do {
    VersionRange choice;
    text += strspn(text, "|");
    if (!take_clauses(&text, &choice)) return false;
    range_widen(range, choice);
  } while (*text);
  return range->newest != 0;
}
