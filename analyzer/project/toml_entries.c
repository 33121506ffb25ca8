// An entry ends at the first line break outside strings and brackets.

#include "project/toml_entries.h"

#include <string.h>

// What follows the string at `at`. One that may not span lines ends with its line at the latest.
static char *after_string(char *at) {
  char quote = *at;
  bool is_long = at[1] == quote && at[2] == quote;
  for (at += is_long ? 3 : 1; *at && (is_long || *at != '\n'); at++) {
    if (*at == '\\' && quote == '"' && at[1] != '\n')
      at++;
    else if (*at == quote && !is_long)
      return at + 1;
    else if (*at == quote && at[1] == quote && at[2] == quote)
      return at + strspn(at, quote == '"' ? "\"" : "'");
  }
  return at;
}

static char *after_blank(char *at, bool overwrite) {
  size_t length = *at == '#' ? strcspn(at, "\n") : 1;
  if (overwrite) memset(at, ' ', length);
  return at + length;
}

static bool is_blank(char c) { return c && strchr(" \t\r\n#", c); }

bool toml_next_entry(char *text, TomlEntry *entry) {
  char *at = text + entry->end;
  while (is_blank(*at)) at = after_blank(at, false);
  if (!*at) return false;
  *entry = (TomlEntry){.start = (size_t)(at - text)};
  char brackets[MAX_TOML_DEPTH + 1] = {0};
  size_t depth = 0;
  char *last = at; // the latest character that is not blank
  while (*at && (depth || *at != '\n')) {
    bool in_table = depth <= MAX_TOML_DEPTH && brackets[depth] == '{';
    if (is_blank(*at)) {
      at = after_blank(at, in_table);
      continue;
    }
    if (*at == '}' && in_table && *last == ',') *last = ' ';
    if (*at == '[' || *at == '{') {
      entry->is_too_deep |= ++depth > MAX_TOML_DEPTH;
      if (depth <= MAX_TOML_DEPTH) brackets[depth] = *at;
    }
    depth -= depth && (*at == ']' || *at == '}');
    last = at;
    at = *at == '"' || *at == '\'' ? after_string(at) : at + 1;
  }
  entry->is_open = !*at;
  entry->end = (size_t)(at - text) + !entry->is_open;
  return true;
}
