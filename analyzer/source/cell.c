// A look at one notebook cell, just deep enough to tell where its statements begin: it follows
// strings, comments and brackets.

#include <ctype.h>

#include "source/notebook.h"

enum { MAX_FIELD_DEPTH = 16 }; // of f-strings inside f-strings

static const char PYTHON_CELL_MAGICS[] =
    "capture debug ipytest memit prun pypy python python3 time timeit";
// IPython runs these without their `%`, unless a variable has the name.
static const char BARE_MAGICS[] =
    "alias autoreload cat cd clear conda config cp dirs env history less ll load load_ext ls "
    "lsmagic mamba matplotlib micromamba mkdir more mv pip pip3 popd pushd pwd pylab reload_ext "
    "reset rm rmdir run set_env store tensorboard time timeit uv who whos";
static const char CONTINUING_KEYWORDS[] = "elif else except finally";

static bool is_in_name(char c) { return isalnum((unsigned char)c) || c == '_' || (c & 0x80); }

static Name word_at(const char *at) {
  size_t length = 0;
  while (is_in_name(at[length])) length++;
  return name_of_bytes(at, length);
}

// The start of the first line that is neither blank nor a comment.
static const char *first_code_line(const char *text) {
  for (;;) {
    const char *first = text + strspn(text, " \t\f");
    const char *end = *first == '#' || *first == '\n' ? strchr(first, '\n') : NULL;
    if (!end) return text;
    text = end + 1;
  }
}

bool cell_is_python(const char *text) {
  const char *first = first_code_line(text);
  first += strspn(first, " \t\f");
  return strncmp(first, "%%", 2) != 0 || name_in_list(word_at(first + 2), PYTHON_CELL_MAGICS);
}

static bool is_bare_magic(const char *at) {
  Name word = word_at(at);
  if (at[word.length] != ' ' || !name_in_list(word, BARE_MAGICS)) return false;
  const char *rest = at + word.length + strspn(at + word.length, " ");
  bool assigns = rest[strspn(rest, "+-*/%&|^<>@")] == '=';
  return !assigns && !strchr("([,:#\\\n", *rest);
}

// "%magic", "!command", "?name", or "names = " before one of the first two.
static bool is_magic(const char *at) {
  if (*at == '%' || *at == '!' || *at == '?') return true;
  while (is_in_name(*at) || *at == ' ' || *at == ',' || *at == '.') at++;
  if (*at != '=') return false;
  at += 1 + strspn(at + 1, " ");
  return *at == '%' || *at == '!';
}

static const char *after_magic(const char *at) {
  const char *end = strchr(at, '\n');
  while (end[-1] == '\\' && end[1]) end = strchr(end + 1, '\n');
  return end + 1;
}

static bool is_formatted(const char *text, const char *quote) {
  const char *start = quote;
  while (start > text && quote - start < 3 && is_in_name(start[-1])) start--;
  size_t length = (size_t)(quote - start);
  return length < 3 && strspn(start, "rRfFtT") == length && strspn(start, "rR") < length;
}

// Returns what follows the string, or NULL if the cell ends in it. A string in single quotes that
// is not closed ends with its line, so it harms no other cell.
static const char *after_string(const char *text, const char *at, int depth) {
  char quote = *at;
  size_t width = at[1] == quote && at[2] == quote ? 3 : 1;
  bool has_fields = depth < MAX_FIELD_DEPTH && is_formatted(text, at);
  size_t braces = 0;
  for (at += width; at && *at;) {
    if (braces && *at == quote && width == 1) {
      at = after_string(text, at, depth + 1);
    } else if (*at == quote && (width == 1 || (at[1] == quote && at[2] == quote))) {
      return at + width;
    } else if (*at == '\n' && width == 1) {
      return at;
    } else if ((*at == '\\' && at[1] != '{') || (!braces && *at == '{' && at[1] == '{')) {
      at += 2;
    } else {
      braces += has_fields && *at == '{';
      braces -= braces && *at == '}';
      at++;
    }
  }
  return NULL;
}

// Returns what follows the logical line. If the cell ends in it, that is NULL and `open` says why.
static const char *after_statement(const char *text, const char *at, OpenEnd *open) {
  size_t depth = 0;
  while (*at) {
    const char *next = at + 1;
    if (*at == '\n' && !depth) return next;
    if (!depth) open->opening = (size_t)(at - text);
    if (*at == '#')
      next = strchr(at, '\n');
    else if (*at == '\\')
      next++;
    else if (*at == '"' || *at == '\'')
      next = after_string(text, at, 0);
    else if (*at == '(' || *at == '[' || *at == '{')
      depth++;
    else if (depth && (*at == ')' || *at == ']' || *at == '}'))
      depth--;
    if (!next) {
      open->opening = (size_t)(at - text);
      open->reason = "syntax error: a string is not closed; the rest of the cell was left out";
      return NULL;
    }
    at = next;
  }
  open->reason = depth ? "syntax error: a bracket is not closed; the rest of the cell was left out"
                       : "syntax error: the cell ends in `\\`; its last statement was left out";
  return NULL;
}

OpenEnd cell_prepare(char *text) {
  size_t margin = strspn(first_code_line(text), " \t");
  OpenEnd open = {0};
  bool follows_decorator = false;
  for (const char *at = text; at && *(at = first_code_line(at));) {
    size_t start = (size_t)(at - text);
    size_t indentation = strspn(at, " \t\f");
    // Python counts indentation from the last form feed.
    if (margin && indentation >= margin) text[start + margin - 1] = '\f';
    at += indentation;
    if (indentation <= margin) {
      if (!follows_decorator && !name_in_list(word_at(at), CONTINUING_KEYWORDS))
        open.statement = start;
      follows_decorator = *at == '@';
      if (is_bare_magic(at)) text[start + indentation] = '%';
    }
    at = is_magic(at) ? after_magic(at) : after_statement(text, at, &open);
  }
  return open;
}
