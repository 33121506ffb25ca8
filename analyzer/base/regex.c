#include "base/regex.h"

#include <stdlib.h>

#ifdef _WIN32
#include <tre.h>
#define regcomp tre_regcomp
#define regerror tre_regerror
#define regexec tre_regexec
#define regfree tre_regfree
#else
#include <regex.h>
#endif

#ifdef REG_ENHANCED
enum { FLAGS = REG_EXTENDED | REG_NOSUB | REG_ENHANCED }; // macOS knows \b only with this
#else
enum { FLAGS = REG_EXTENDED | REG_NOSUB };
#endif

struct Regex {
  regex_t compiled;
};

Regex *regex_new(const char *pattern, bool ignores_case, Buffer *error) {
  Regex *regex = must_allocate(sizeof *regex);
  int status = regcomp(&regex->compiled, pattern, FLAGS | (ignores_case ? REG_ICASE : 0));
  if (!status) return regex;
  char reason[128];
  regerror(status, &regex->compiled, reason, sizeof reason);
  buffer_add(error, reason);
  free(regex);
  return NULL;
}

void regex_delete(Regex *regex) {
  regfree(&regex->compiled);
  free(regex);
}

bool regex_finds(const Regex *regex, const char *text) {
  return regexec(&regex->compiled, text, 0, NULL, 0) == 0;
}
