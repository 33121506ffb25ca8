// directive = "#" "pickleproof:" ("ignore" | "ignore-file") ["[" rule {"," rule} "]"] [reason]
//
// A slip must not silence more than was meant, so whatever looks like a list but is none is a flaw.

#include "triage/directive.h"

#include <ctype.h>

#include "base/buffer.h"
#include "base/nearest.h"

#define PREFIX "pickleproof:"

enum { MAX_RULES = 100, MAX_DIRECTIVES = 8 }; // in one list, and on one line

static const char *const VERBS[] = {"ignore", "ignore-file"};

typedef struct {
  const char *text;
  uint32_t at, end;
} Reader;

static char peek(const Reader *reader) {
  return reader->at < reader->end ? reader->text[reader->at] : '\0';
}

static void skip(Reader *reader, const char *characters) {
  while (peek(reader) && strchr(characters, peek(reader))) reader->at++;
}

static Name read_until(Reader *reader, const char *stops) {
  uint32_t start = reader->at;
  while (peek(reader) && !strchr(stops, peek(reader))) reader->at++;
  return name_of_bytes(reader->text + start, reader->at - start);
}

// Returns the flaw, if there is one.
static const char *read_rules(Reader *reader, Directive *directive, Arena *arena) {
  reader->at++;
  for (skip(reader, " \t,"); peek(reader) != ']'; skip(reader, " \t,")) {
    uint32_t start = reader->at;
    Name name = read_until(reader, " \t,]#");
    if (!name.length) return "its list of rules has no closing `]`";
    if (directive->rules.count == MAX_RULES)
      return arena_printf(arena, "it names more than the limit of %d rules", MAX_RULES);
    array_push(arena, &directive->rules, (NamedRule){name, {start, reader->at}});
    directive->span.end = reader->at;
  }
  directive->span.end = ++reader->at;
  return directive->rules.count ? NULL : "its list of rules is empty";
}

// Whether the rest starts as `(rule)`, `=rule` or `rule-name` would.
static bool looks_like_list(Reader *reader) {
  if (peek(reader) && strchr("(={", peek(reader))) return true;
  skip(reader, ": \t");
  Name word = read_until(reader, " \t#");
  return word.length && islower((unsigned char)word.data[0]) && name_contains(word, "-");
}

static void read_directive(Reader *reader, Directive *directive, Arena *arena) {
  skip(reader, " \t");
  Name verb = read_until(reader, " \t[({=:#");
  directive->span.end = reader->at;
  directive->is_for_file = name_is(verb, "ignore-file");
  skip(reader, " \t");
  if (!directive->is_for_file && !name_is(verb, "ignore")) {
    const char *nearest = nearest_name(name_text(arena, verb), VERBS, COUNT_OF(VERBS));
    directive->flaw = arena_printf(arena, "`" PREFIX "` must be followed by `%s[RULE]`", nearest);
  } else if (peek(reader) == '[') {
    directive->flaw = read_rules(reader, directive, arena);
  } else if (looks_like_list(reader)) {
    directive->flaw = "rules are named in square brackets, as in `ignore[RULE]`";
  }
}

void directives_read(const char *text, Span comment, Arena *arena, Directives *directives) {
  Reader reader = {text, comment.start, comment.end};
  uint32_t limit = directives->count + MAX_DIRECTIVES;
  for (read_until(&reader, "#"); peek(&reader); read_until(&reader, "#")) {
    Directive directive = {.span.start = reader.at};
    skip(&reader, "#");
    skip(&reader, " \t");
    size_t length = strlen(PREFIX);
    if (reader.end - reader.at < length || memcmp(text + reader.at, PREFIX, length) != 0) continue;
    reader.at += length;
    read_directive(&reader, &directive, arena);
    if (directives->count == limit)
      directive.flaw = arena_printf(arena, "a line may hold only %d like it", MAX_DIRECTIVES);
    array_push(arena, directives, directive);
    if (directives->count > limit) return;
  }
}
