// Matching never recurses. After a mismatch only the latest `*` and the latest `**/` need another
// try, so the time is bounded by the product of the two lengths.

#include "source/glob.h"

#include <ctype.h>

#include "base/buffer.h"
#include "base/path.h"

enum { MAX_PATTERN_LENGTH = 1024, MAX_CHOICES = 256 };

static const struct {
  const char *name;
  int (*holds)(int);
} CLASSES[] = {
    {"[:alnum:]", isalnum}, {"[:alpha:]", isalpha}, {"[:blank:]", isblank},
    {"[:cntrl:]", iscntrl}, {"[:digit:]", isdigit}, {"[:graph:]", isgraph},
    {"[:lower:]", islower}, {"[:print:]", isprint}, {"[:punct:]", ispunct},
    {"[:space:]", isspace}, {"[:upper:]", isupper}, {"[:xdigit:]", isxdigit},
};

static unsigned char take_literal(const char **pattern) {
  if (**pattern == '\\' && (*pattern)[1]) ++*pattern;
  return (unsigned char)*(*pattern)++;
}

// Takes one class, range or character of a set, and says whether it holds `c`.
static bool take_member(const char **pattern, unsigned char c) {
  for (size_t i = 0; **pattern == '[' && i < COUNT_OF(CLASSES); i++) {
    size_t length = strlen(CLASSES[i].name);
    if (strncmp(*pattern, CLASSES[i].name, length) != 0) continue;
    *pattern += length;
    return c < 0x80 && CLASSES[i].holds(c);
  }
  unsigned char low = take_literal(pattern);
  if (**pattern != '-' || !(*pattern)[1] || (*pattern)[1] == ']') return c == low;
  ++*pattern;
  unsigned char high = take_literal(pattern);
  return c == low || (c >= low && c <= high);
}

// Takes a set from after its `[`. One that is not closed holds nothing.
static bool take_set(const char **pattern, unsigned char c) {
  bool is_negated = **pattern == '!' || **pattern == '^';
  *pattern += is_negated;
  bool holds = false;
  do {
    if (!**pattern) return false;
    holds |= take_member(pattern, c);
  } while (**pattern != ']');
  ++*pattern;
  return holds != is_negated;
}

// Takes whatever stands for one character, and says whether that can be `c`.
static bool take_one(const char **pattern, char c, bool spans_parts) {
  char first = **pattern;
  if (!first || (first == '\\' && !(*pattern)[1])) return false;
  if (first != '?' && first != '[') return take_literal(pattern) == (unsigned char)c;
  ++*pattern;
  return (first == '?' || take_set(pattern, (unsigned char)c)) && (spans_parts || c != '/');
}

typedef struct {
  const char *pattern, *text;
} Point;

// Lets the latest `*` take one more character, or else the latest `**/` one more part.
static bool try_again(Point *at, Point *star, Point *parts, bool spans_parts) {
  if (star->text && *star->text && (spans_parts || *star->text != '/')) {
    star->text++;
    *at = *star;
    return true;
  }
  const char *slash = parts->text && !(spans_parts && star->text) ? strchr(parts->text, '/') : NULL;
  if (!slash) return false;
  parts->text = slash + 1;
  *star = (Point){0};
  *at = *parts;
  return true;
}

static bool matches(const char *pattern, const char *text, bool spans_parts) {
  Point at = {pattern, text};
  Point star = {0};
  Point parts = {0};
  while (*at.pattern || *at.text) {
    if (*at.pattern != '*') {
      if (*at.text && take_one(&at.pattern, *at.text, spans_parts))
        at.text++;
      else if (!try_again(&at, &star, &parts, spans_parts))
        return false;
      continue;
    }
    size_t stars = strspn(at.pattern, "*");
    bool starts_part = stars > 1 && (at.pattern == pattern || at.pattern[-1] == '/');
    at.pattern += stars;
    if (starts_part && !*at.pattern) return true;
    star = at;
    if (starts_part && *at.pattern == '/') {
      at.pattern++;
      parts = at;
      star = (Point){0};
    }
  }
  return true;
}

bool glob_matches(const char *pattern, const char *path) { return matches(pattern, path, false); }

// Leading `/`, `./` and `../` move the base, whose own characters are never wildcards.
static void add_plain(Arena *arena, PathPatterns *patterns, const char *base, const char *text) {
  bool is_anchored = strchr(text, '/') != NULL;
  const char *inside = path_is_absolute(text) ? path_below(base, text) : NULL;
  if (inside) text = inside;
  size_t moves = path_volume_length(text);
  for (size_t dots; (dots = strspn(text + moves, ".")) <= 2 && text[moves + dots] == '/';)
    moves += dots + 1;
  base = path_absolute(arena, base, name_text(arena, name_of_bytes(text, moves)));
  const char *pattern = path_tidy(arena, text + moves);
  array_push(arena, patterns, (PathPattern){pattern, base, is_anchored});
}

// Finds a pair of braces with no others inside. `*open` is NULL if there is none.
static const char *find_choice(const char *text, const char **open, const char **close) {
  *open = NULL;
  for (const char *at = text; *at;) {
    if (*at == '[') {
      const char *set = ++at;
      (void)take_set(&at, 0);
      if (at - set < 2 || at[-1] != ']') return "a `[` is not closed";
      continue;
    }
    if (*at == '{') *open = at;
    *close = at;
    if (*at == '}' && *open) return NULL;
    (void)take_literal(&at);
  }
  return *open ? "a `{` is not closed" : NULL;
}

// Where a backslash separates folders, it escapes only what a name may hold as well.
static const char *with_slashes(Arena *arena, const char *pattern) {
  char *copy = arena_text(arena, pattern);
  for (char *at = copy; *at; at++)
    if (path_is_separator(*at) && !(at[1] && strchr("[]{},", at[1]))) *at = '/';
  return copy;
}

const char *path_patterns_add(Arena *arena, PathPatterns *patterns, const char *base,
                              const char *text) {
  if (!*text) return "it is empty";
  if (strlen(text) > MAX_PATTERN_LENGTH) return "it is too long";
  Strings pending = {0};
  array_push(arena, &pending, with_slashes(arena, text));
  for (uint32_t i = 0; i < pending.count; i++) {
    const char *whole = pending.items[i];
    const char *open = NULL;
    const char *close = NULL;
    const char *fault = find_choice(whole, &open, &close);
    if (fault) return fault;
    if (!open) add_plain(arena, patterns, base, whole);
    for (const char *at = open; at && at < close;) {
      if (pending.count > MAX_CHOICES) return "it has too many choices";
      const char *choice = ++at;
      while (at < close && *at != ',') at++;
      array_push(arena, &pending,
                 arena_printf(arena, "%.*s%.*s%s", (int)(open - whole), whole, (int)(at - choice),
                              choice, close + 1));
    }
  }
  return NULL;
}

static bool pattern_matches(const PathPattern *pattern, const char *path) {
  const char *inside = path_below(pattern->base, path);
  if (inside && !*inside) return !*pattern->pattern;
  return (inside && matches(pattern->pattern, inside, true)) ||
         (!pattern->is_anchored && matches(pattern->pattern, path_name(path), true));
}

bool path_patterns_match(const PathPatterns *patterns, const char *path) {
  array_each (pattern, patterns) {
    if (pattern_matches(pattern, path)) return true;
  }
  return false;
}

static bool pattern_covers(const PathPattern *pattern, const char *path) {
  char *shortened = must_duplicate(path);
  bool covers = pattern_matches(pattern, shortened);
  for (char *slash; !covers && (slash = strrchr(shortened, '/'));) {
    *slash = '\0';
    if (!path_below(pattern->base, shortened)) break;
    covers = pattern_matches(pattern, shortened);
  }
  free(shortened);
  return covers;
}

bool path_patterns_cover(const PathPatterns *patterns, const char *path) {
  array_each (pattern, patterns) {
    if (pattern_covers(pattern, path)) return true;
  }
  return false;
}
