// Splits a query file into patterns, and lifts the predicates out of each. It checks only that
// brackets and quotes pair up: tree-sitter judges the structure later.

#include <ctype.h>

#include "syntax/loader.h"

// tree-sitter reads a pattern recursively, and its analysis grows quickly with the size.
enum { MAX_PATTERN_DEPTH = 32, MAX_PATTERN_WORDS = 1000 };

bool loader_fail(Loader *loader, uint32_t line, const char *format, ...) {
  buffer_printf(loader->error, "%s:%u: ", loader->file, line);
  va_list arguments;
  va_start(arguments, format);
  buffer_vprintf(loader->error, format, arguments);
  va_end(arguments);
  return false;
}

static void skip_blanks(Loader *loader) {
  for (;; loader->at++) {
    if (*loader->at == ';') loader->at += strcspn(loader->at, "\n");
    if (*loader->at == '\n') loader->line++;
    if (!isspace((unsigned char)*loader->at)) return;
  }
}

static size_t name_length(const char *text, const char *signs) {
  size_t length = 0;
  while (text[length] && (isalnum((unsigned char)text[length]) || strchr(signs, text[length])))
    length++;
  return length;
}

// 0 if the line does not close the string.
static size_t string_length(const char *text) {
  for (size_t length = 1; text[length] && text[length] != '\n'; length++) {
    if (text[length] == '"') return length + 1;
    if (text[length] == '\\' && text[length + 1] && text[length + 1] != '\n') length++;
  }
  return 0;
}

static Word take_word(Loader *loader, WordKind kind, size_t skipped, size_t length) {
  Word word = {kind, name_of_bytes(loader->at + skipped, length), loader->line};
  loader->at += skipped + length;
  return word;
}

static Word next_query_word(Loader *loader) {
  skip_blanks(loader);
  const char *at = loader->at;
  if (!*at) return take_word(loader, WORD_END, 0, 0);
  if (*at == '(' || *at == '[') {
    Word open = take_word(loader, WORD_OPEN, 0, 1);
    skip_blanks(loader);
    if (*at == '[' || *loader->at != '#') return open;
    return take_word(loader, WORD_PREDICATE, 1, name_length(loader->at + 1, "_-?!"));
  }
  if (*at == ')' || *at == ']') return take_word(loader, WORD_CLOSE, 0, 1);
  if (*at == '@' && name_length(at + 1, "_-."))
    return take_word(loader, WORD_CAPTURE, 1, name_length(at + 1, "_-."));
  if (*at == '"' && string_length(at)) return take_word(loader, WORD_STRING, 0, string_length(at));
  if (name_length(at, "_")) return take_word(loader, WORD_PLAIN, 0, name_length(at, "_-./"));
  return take_word(loader, WORD_SIGN, 0, 1);
}

// An unknown escape keeps its backslash, so that a regular expression needs no doubled ones.
static Name decoded(Arena *arena, Name quoted) {
  static const char escapes[] = "nrt\"\\";
  static const char values[] = "\n\r\t\"\\";
  char *text = arena_allocate(arena, quoted.length);
  size_t length = 0;
  for (uint32_t i = 1; i + 1 < quoted.length; i++) {
    const char *escape = quoted.data[i] == '\\' ? strchr(escapes, quoted.data[i + 1]) : NULL;
    if (escape) i++;
    text[length++] = *(escape ? values + (escape - escapes) : quoted.data + i);
  }
  return name_of_bytes(text, length);
}

static bool fail_at(Loader *loader, Word word) {
  if (name_is(word.text, "\"")) return loader_fail(loader, word.line, "a string is never closed");
  if (!isgraph((unsigned char)word.text.data[0]))
    return loader_fail(loader, word.line, "syntax error at a stray character");
  return loader_fail(loader, word.line, "syntax error at `%.*s`", NAME_ARG(word.text));
}

static bool read_predicate(Loader *loader, Draft *draft, Word name) {
  Predicate predicate = {.name = name};
  for (;;) {
    Word word = next_query_word(loader);
    if (word.kind == WORD_CLOSE && name_is(word.text, ")")) break;
    if (word.kind == WORD_END || word.kind == WORD_PREDICATE || word.kind == WORD_OPEN)
      return loader_fail(loader, name.line, "`(#%.*s` is never closed", NAME_ARG(name.text));
    if (word.kind == WORD_CLOSE || word.kind == WORD_SIGN) return fail_at(loader, word);
    Arena *arena = &loader->rules->arena;
    if (word.kind == WORD_STRING) word.text = decoded(arena, word.text);
    if (word.kind == WORD_PLAIN) word.text.data = name_text(arena, word.text);
    array_push(&loader->scratch, &predicate.arguments, word);
  }
  array_push(&loader->scratch, &draft->predicates, predicate);
  return true;
}

uint32_t capture_number(const Draft *draft, Name name) {
  for (uint32_t i = 0; i < draft->captures.count; i++)
    if (name_equals(draft->captures.items[i], name)) return i;
  return NO_CAPTURE;
}

static bool is_sign_of(Word word, const char *signs) {
  return word.kind == WORD_SIGN && strchr(signs, word.text.data[0]);
}

// Outside all brackets: whether the word begins the next pattern.
static bool ends_pattern(const Draft *draft, Word word) {
  if (word.kind == WORD_END) return true;
  if (!draft->structure.count || is_sign_of(array_last(&draft->structure), ":")) return false;
  return word.kind == WORD_OPEN || word.kind == WORD_STRING || word.kind == WORD_PLAIN;
}

// Whether the last node has a quantifier already. tree-sitter loops for ever on two.
static bool is_quantified(const Words *words) {
  uint32_t count = words->count;
  while (count && words->items[count - 1].kind == WORD_CAPTURE) count--;
  return count && is_sign_of(words->items[count - 1], "*+?");
}

// Moves `*end` back over one element of a pattern, and tells whether that can match nothing.
static bool may_be_empty(const Word *words, uint32_t *end) {
  bool is_optional = false;
  for (; *end && (words[*end - 1].kind == WORD_CAPTURE || words[*end - 1].kind == WORD_SIGN);
       --*end)
    is_optional |= is_sign_of(words[*end - 1], "*?");
  if (!*end || words[*end - 1].kind == WORD_OPEN) return true;
  Word last = words[--*end];
  if (last.kind != WORD_CLOSE) return is_optional;
  bool all = true;
  bool any = false;
  while (words[*end - 1].kind != WORD_OPEN) {
    bool is_empty = may_be_empty(words, end);
    all &= is_empty;
    any |= is_empty;
    if (is_sign_of(words[*end - 1], ":") && words[*end - 2].kind == WORD_PLAIN) *end -= 2;
  }
  --*end;
  return is_optional || (name_is(last.text, "]") ? any : all);
}

static bool check_quantifier(Loader *loader, const Words *words, Word word) {
  if (is_quantified(words)) return fail_at(loader, word);
  uint32_t end = words->count;
  if (!is_sign_of(word, "+") || !may_be_empty(words->items, &end)) return true;
  // tree-sitter would loop for ever on this too.
  return loader_fail(loader, word.line, "`+` repeats what may match nothing; use `*`");
}

static bool add_word(Loader *loader, Draft *draft, Word word, Words *open) {
  if (word.kind == WORD_SIGN && !is_sign_of(word, "*+?:.!")) return fail_at(loader, word);
  if (is_sign_of(word, "*+?") && !check_quantifier(loader, &draft->structure, word)) return false;
  // No token is spelled so, and tree-sitter's search for one would read out of bounds.
  if (word.kind == WORD_STRING && (name_is(word.text, "\"\"") || name_contains(word.text, "\\0")))
    return fail_at(loader, word);
  if (word.kind == WORD_OPEN) array_push(&loader->scratch, open, word);
  if (word.kind == WORD_CLOSE) {
    if (!open->count || name_is(array_last(open).text, "(") != name_is(word.text, ")"))
      return fail_at(loader, word);
    open->count--;
  }
  if (open->count > MAX_PATTERN_DEPTH)
    return loader_fail(loader, word.line, "the pattern is nested beyond the limit of %d",
                       MAX_PATTERN_DEPTH);
  if (draft->structure.count == MAX_PATTERN_WORDS)
    return loader_fail(loader, word.line, "the pattern is longer than the limit of %d words",
                       MAX_PATTERN_WORDS);
  if (word.kind == WORD_CAPTURE && capture_number(draft, word.text) == NO_CAPTURE)
    array_push(&loader->scratch, &draft->captures, word.text);
  if (!draft->structure.count) draft->line = word.line;
  array_push(&loader->scratch, &draft->structure, word);
  return true;
}

bool read_draft(Loader *loader, Draft *draft) {
  Words open = {0};
  for (;;) {
    const char *at = loader->at;
    uint32_t line = loader->line;
    Word word = next_query_word(loader);
    if (!open.count && ends_pattern(draft, word)) {
      loader->at = at;
      loader->line = line;
      return true;
    }
    if (word.kind == WORD_END)
      return loader_fail(loader, open.items[0].line, "`%.*s` is never closed",
                         NAME_ARG(open.items[0].text));
    if (word.kind == WORD_PREDICATE && !draft->structure.count)
      return loader_fail(loader, word.line, "a predicate must follow a pattern");
    bool is_read = word.kind == WORD_PREDICATE ? read_predicate(loader, draft, word)
                                               : add_word(loader, draft, word, &open);
    if (!is_read) return false;
  }
}
