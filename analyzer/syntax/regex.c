// Translates the regular expressions that query writers know into POSIX ones. What would make the
// C library take exponential time or memory is refused.

#include <ctype.h>
#include <limits.h>

#include "syntax/loader.h"

// The library copies what a count or a `+` repeats, so the copies multiply.
enum { MAX_REGEX_BYTES = 1000, MAX_REGEX_GROUPS = 16, MAX_EXPANDED_SIZE = 2000 };

typedef struct {
  const char *at;
  Buffer out;
  const char *fault;
  bool is_anchored;
} Translation;

static const char *class_for(char letter) {
  switch (tolower((unsigned char)letter)) {
  case 'd': return "0-9";
  case 'w': return "[:alnum:]_";
  case 's': return "[:space:]";
  default: return NULL;
  }
}

static void translate_escape(Translation *t) {
  char letter = *t->at;
  if (!letter) t->fault = "it ends in a backslash";
  if (t->fault) return;
  t->at++;
  if (class_for(letter))
    buffer_printf(&t->out, "[%s%s]", isupper((unsigned char)letter) ? "^" : "", class_for(letter));
  else if (letter == 'n' || letter == 't')
    buffer_add_char(&t->out, letter == 'n' ? '\n' : '\t');
  else if (letter == 'b' || strchr("\\^$.|?*+()[]{}", letter))
    buffer_printf(&t->out, "\\%c", letter);
  else if (isalnum((unsigned char)letter))
    t->fault = "of the escapes, only \\d \\w \\s \\D \\W \\S \\b \\n and \\t are known";
  else
    buffer_add_char(&t->out, letter);
}

// Reads one member of a set. Returns its byte, or -1 for a class, which is added to `classes`.
static int take_member(Translation *t, Buffer *classes) {
  const char *at = t->at++;
  const char *class_end = strncmp(at, "[:", 2) == 0 ? strstr(at + 2, ":]") : NULL;
  if (class_end) {
    t->at = class_end + 2;
    buffer_append(classes, at, (size_t)(t->at - at));
    return -1;
  }
  // `[.-.]` and `[=a=]` are the character inside.
  if (at[0] == '[' && at[1] && strchr(".=", at[1]) && at[2] && at[3] == at[1] && at[4] == ']') {
    t->at += 4;
    return (unsigned char)at[2];
  }
  if (at[0] != '\\' || !at[1]) return (unsigned char)at[0];
  unsigned char letter = (unsigned char)*t->at++;
  if (letter == 'n' || letter == 't') return letter == 'n' ? '\n' : '\t';
  if (!isalnum(letter)) return letter;
  if (class_for((char)letter) && islower(letter))
    buffer_add(classes, class_for((char)letter));
  else
    t->fault = "between brackets, only the escapes \\d \\w \\s \\n and \\t are known";
  return -1;
}

// POSIX has no escapes between brackets: `]`, `[`, `^` and `-` are plain only in certain places.
static void write_set(Buffer *out, bool is_negated, const bool *members, const char *classes) {
  Buffer set = {0};
  buffer_printf(&set, "%s%s", members[']'] ? "]" : "", classes);
  for (int c = 1; c <= UCHAR_MAX; c++)
    if (members[c] && !strchr("][^-", c)) buffer_add_char(&set, (char)c);
  if (members['[']) buffer_add_char(&set, '[');
  if (!set.length && !is_negated && members['^'])
    buffer_add(out, members['-'] ? "[-^]" : "\\^");
  else
    buffer_printf(out, "[%s%s%s%s]", is_negated ? "^" : "", buffer_text(&set),
                  members['^'] ? "^" : "", members['-'] ? "-" : "");
  buffer_free(&set);
}

static void translate_set(Translation *t) {
  bool members[UCHAR_MAX + 1] = {0};
  Buffer classes = {0};
  bool is_negated = *t->at == '^';
  t->at += is_negated;
  for (const char *start = t->at; *t->at && (*t->at != ']' || t->at == start);) {
    int first = take_member(t, &classes);
    int last = first;
    if (first >= 0 && t->at[0] == '-' && t->at[1] && t->at[1] != ']') {
      t->at++;
      last = take_member(t, &classes);
    }
    if (last < first) t->fault = "a range between brackets ends before it starts";
    for (int c = first; c >= 0 && c <= last; c++) members[c] = true;
  }
  if (*t->at)
    t->at++;
  else
    t->fault = "a `[` is not closed";
  write_set(&t->out, is_negated, members, buffer_text(&classes));
  buffer_free(&classes);
}

// Returns how many copies the repetition that follows makes. A lazy one matches the same texts.
static size_t translate_repetition(Translation *t) {
  if (!*t->at || !strchr("*+?{", *t->at)) return 1;
  size_t copies = *t->at == '+' ? 2 : 1;
  size_t length = 1;
  if (*t->at == '{') {
    length += strspn(t->at + 1, "0123456789,");
    for (size_t i = 0; i < length; i++) {
      size_t count = strtoul(t->at + i + 1, NULL, 10);
      if (count >= copies) copies = count < MAX_EXPANDED_SIZE ? count + 1 : MAX_EXPANDED_SIZE;
    }
    if (t->at[length] == '}') length++;
  }
  buffer_append(&t->out, t->at, length);
  t->at += length;
  if (*t->at == '?') t->at++;
  return copies;
}

// Translates up to the end of the group, and returns its size with all copies.
static size_t translate_group(Translation *t, int depth) {
  size_t size = 1;
  while (*t->at && !t->fault && (*t->at != ')' || !depth)) {
    char c = *t->at++;
    size_t item = 1;
    if (strchr("*+?{", c)) {
      t->fault = "there is nothing to repeat";
    } else if (c == '\\') {
      translate_escape(t);
    } else if (c == '[') {
      translate_set(t);
    } else if (c == ')') {
      t->fault = "a `)` closes no group";
    } else {
      t->is_anchored |= c == '^';
      buffer_add_char(&t->out, c);
    }
    if (c == '(') {
      if (strncmp(t->at, "?:", 2) == 0) t->at += 2;
      if (depth == MAX_REGEX_GROUPS) t->fault = "its groups are nested too deeply";
      item = translate_group(t, depth + 1);
      if (*t->at == ')') buffer_add_char(&t->out, *t->at++);
    }
    size += item * translate_repetition(t);
    if (size > MAX_EXPANDED_SIZE) t->fault = "it repeats too much";
  }
  return size;
}

Regex *compile_regex(Loader *loader, Word source) {
  static const char ignore_case[] = "(?i)";
  bool ignores_case = name_starts_with(source.text, ignore_case);
  Translation t = {.at = source.text.data + (ignores_case ? sizeof ignore_case - 1 : 0)};
  if (source.text.length > MAX_REGEX_BYTES) t.fault = "it is too long";
  translate_group(&t, 0);
  // A search would start again at each byte, and take quadratic time on a long text.
  const char *posix = t.is_anchored
                          ? buffer_text(&t.out)
                          : arena_printf(&loader->scratch, "^.*(%s)", buffer_text(&t.out));
  Buffer reason = {0};
  Regex *regex = t.fault ? NULL : regex_new(posix, ignores_case, &reason);
  if (!regex)
    loader_fail(loader, source.line, "bad regular expression: %s", t.fault ? t.fault : reason.data);
  buffer_free(&reason);
  buffer_free(&t.out);
  return regex;
}
