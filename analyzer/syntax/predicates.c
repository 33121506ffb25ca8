// Applies a pattern's predicates: tests of text go to its shape, and tests of values and `#set!`
// properties to the Pattern itself.

#include <ctype.h>

#include "syntax/loader.h"

enum { MAX_POSITION = 255, MAX_VERSION_PART = 999 };

static const char *const level_names[] = {"note", "warning", "error"};

static bool set_text(Loader *loader, Word value, void *field) {
  (void)loader;
  *(const char **)field = value.text.data;
  return true;
}

static bool fail_on_operation(Loader *loader, uint32_t line, Name word) {
  Buffer known = {0};
  add_operation_names(&known);
  return loader_fail(loader, line, "unknown operation `%.*s`; use %s", NAME_ARG(word),
                     buffer_finish(&known, &loader->scratch));
}

static bool set_operations(Loader *loader, Word value, void *field) {
  const char *list = value.text.data;
  for (Name word; next_word(&list, &word);) {
    if (!operation_named(word)) return fail_on_operation(loader, value.line, word);
    *(Operations *)field |= operation_named(word);
  }
  return true;
}

static bool set_level(Loader *loader, Word value, void *field) {
  for (size_t i = 0; i < COUNT_OF(level_names); i++) {
    if (!name_is(value.text, level_names[i])) continue;
    *(Level *)field = (Level)i;
    return true;
  }
  return loader_fail(loader, value.line, "unknown level `%s`; use note, warning or error",
                     value.text.data);
}

static bool read_number(const char **text, unsigned long most, unsigned *number) {
  if (!isdigit((unsigned char)**text)) return false;
  char *end = NULL;
  unsigned long value = strtoul(*text, &end, 10);
  *text = end;
  *number = (unsigned)value;
  return value <= most;
}

// ('<' | '<=' | '>' | '>=' | '==') MAJOR '.' MINOR
static bool narrow_range(const char **text, VersionRange *range) {
  char relation = *(*text)++;
  bool is_inclusive = **text == '=';
  if (!strchr("<>=", relation) || (relation == '=' && !is_inclusive)) return false;
  *text += is_inclusive;
  *text += strspn(*text, " ");
  unsigned major = 0;
  unsigned minor = 0;
  if (!read_number(text, MAX_VERSION_PART, &major) || !major || *(*text)++ != '.' ||
      !read_number(text, MAX_VERSION_PART, &minor))
    return false;
  unsigned version = TORCH_VERSION(major, minor);
  if (relation != '<') range->oldest = version + !is_inclusive;
  if (relation != '>') range->newest = version - !is_inclusive;
  return range->oldest <= range->newest;
}

static bool set_versions(Loader *loader, Word value, void *field) {
  for (const char *text = value.text.data; *(text += strspn(text, " ,"));)
    if (!narrow_range(&text, field))
      return loader_fail(loader, value.line,
                         "`%s` is no range of versions, such as \"<2.4\" or \">=2.3,<2.6\"",
                         value.text.data);
  return true;
}

// POSITION? KEYWORD?, up to a comma or the end
static bool read_argument(const char **text, ArgumentRef *argument) {
  *argument = (ArgumentRef){.position = -1};
  *text += strspn(*text, " ");
  unsigned position = 0;
  if (isdigit((unsigned char)**text)) {
    if (!read_number(text, MAX_POSITION, &position)) return false;
    argument->position = (int)position;
  }
  const char *keyword = *text += strspn(*text, " ");
  while (isalnum((unsigned char)**text) || **text == '_') ++*text;
  argument->keyword = name_of_bytes(keyword, (size_t)(*text - keyword));
  *text += strspn(*text, " ");
  return (argument->position >= 0 || argument->keyword.length) && (!**text || **text == ',');
}

static bool set_arguments(Loader *loader, Word value, void *field) {
  ArgumentRefs *arguments = field;
  const char *text = value.text.data;
  do {
    ArgumentRef argument;
    if (!read_argument(&text, &argument))
      return loader_fail(loader, value.line,
                         "`%s` is no list of arguments, such as \"0 module\" or \"1 args, kwargs\"",
                         value.text.data);
    array_push(&loader->rules->arena, arguments, argument);
  } while (*text++);
  return true;
}

#define PROPERTY(name, setter)                                                                     \
  { #name, offsetof(Pattern, name), setter }
static const struct {
  const char *name;
  size_t field;
  bool (*set)(Loader *loader, Word value, void *field);
} properties[] = {
    PROPERTY(breaks, set_operations),
    PROPERTY(performs, set_operations),
    PROPERTY(torch, set_versions),
    PROPERTY(python, set_versions),
    PROPERTY(level, set_level),
    PROPERTY(on, set_arguments),
    PROPERTY(unless, set_arguments),
    PROPERTY(given, set_arguments),
    PROPERTY(what, set_text),
    PROPERTY(message, set_text),
    PROPERTY(raises, set_text),
    PROPERTY(help, set_text),
    PROPERTY(attribute, set_text),
    PROPERTY(conversion, set_text),
    PROPERTY(check, set_text),
    {"named-by", offsetof(Pattern, named_by), set_arguments},
    {"also-raises", offsetof(Pattern, also_raises), set_text},
};

static bool set_property(Loader *loader, const Predicate *predicate, Pattern *pattern) {
  const Word *arguments = predicate->arguments.items;
  if (predicate->arguments.count != 2 || arguments[0].kind == WORD_CAPTURE ||
      arguments[1].kind == WORD_CAPTURE)
    return loader_fail(loader, predicate->name.line, "`#set!` takes a property and one value");
  for (size_t i = 0; i < COUNT_OF(properties); i++)
    if (name_is(arguments[0].text, properties[i].name))
      return properties[i].set(loader, arguments[1], (char *)pattern + properties[i].field);
  return loader_fail(loader, arguments[0].line, "unknown property `%s`", arguments[0].text.data);
}

// The tests of values come first, in the order of TestKind.
enum { TEXT_EQUALS = TEST_IS_KIND + 1, TEXT_ANY_OF, TEXT_MATCHES, TEST_COUNT };
static const char *const test_names[TEST_COUNT] = {"resolves-to?", "calls?",  "is-kind?",
                                                   "eq?",          "any-of?", "match?"};

static bool find_capture(Loader *loader, const Draft *draft, Word word, uint32_t *number) {
  *number = capture_number(draft, word.text);
  return *number != NO_CAPTURE ||
         loader_fail(loader, word.line, "the pattern has no capture @%.*s", NAME_ARG(word.text));
}

// Reads what follows the first capture into `test`, whichever kind of test it will be.
static bool read_operands(Loader *loader, const Draft *draft, const Predicate *predicate, int kind,
                          TextTest *test) {
  const Words *arguments = &predicate->arguments;
  Word name = predicate->name;
  bool takes_one = kind == TEXT_EQUALS || kind == TEXT_MATCHES;
  if (arguments->count < 2 || (takes_one && arguments->count > 2) ||
      arguments->items[0].kind != WORD_CAPTURE)
    return loader_fail(loader, name.line, "`#%.*s` takes a capture and %s", NAME_ARG(name.text),
                       takes_one ? "one string" : "at least one string");
  if (!find_capture(loader, draft, arguments->items[0], &test->capture)) return false;
  for (uint32_t i = 1; i < arguments->count; i++) {
    Word word = arguments->items[i];
    if (word.kind == WORD_CAPTURE && kind == TEXT_EQUALS)
      return find_capture(loader, draft, word, &test->other_capture);
    if (word.kind == WORD_CAPTURE)
      return loader_fail(loader, word.line, "`#%.*s` takes only one capture", NAME_ARG(name.text));
    if (kind == TEST_IS_KIND && !name_in_list(word.text, VALUE_KINDS))
      return loader_fail(loader, word.line, "unknown kind `%s`; use one of: " VALUE_KINDS,
                         word.text.data);
    array_push(&loader->rules->arena, &test->texts, word.text);
  }
  return true;
}

static bool add_text_test(Loader *loader, Draft *draft, const Predicate *predicate, int kind,
                          TextTest test) {
  Arena *arena = &loader->rules->arena;
  if (kind == TEXT_MATCHES) {
    Regex *regex = compile_regex(loader, predicate->arguments.items[1]);
    if (!regex) return false;
    array_push(arena, &loader->rules->compiled->regexes, regex);
    test.regex = regex;
  }
  array_push(arena, &draft->text_tests, test);
  buffer_printf(&draft->key, "#%.*s %u %u", NAME_ARG(predicate->name.text), test.capture,
                test.other_capture);
  array_each (text, &test.texts) buffer_printf(&draft->key, " %u:%s", text->length, text->data);
  return true;
}

static bool add_test(Loader *loader, Draft *draft, const Predicate *predicate, Pattern *pattern) {
  static const char negation[] = "not-";
  Name name = predicate->name.text;
  TextTest test = {.negated = name_starts_with(name, negation), .other_capture = NO_CAPTURE};
  size_t skipped = test.negated ? sizeof negation - 1 : 0;
  Name positive = name_of_bytes(name.data + skipped, name.length - skipped);
  int kind = 0;
  while (kind < TEST_COUNT && !name_is(positive, test_names[kind])) kind++;
  if (kind == TEST_COUNT)
    return loader_fail(loader, predicate->name.line, "unknown predicate `#%.*s`", NAME_ARG(name));
  if (!read_operands(loader, draft, predicate, kind, &test)) return false;
  if (kind >= TEXT_EQUALS) return add_text_test(loader, draft, predicate, kind, test);
  ValueTest value_test = {(TestKind)kind, test.negated, test.capture, test.texts};
  array_push(&loader->rules->arena, &pattern->tests, value_test);
  return true;
}

bool apply_predicates(Loader *loader, Draft *draft, Pattern *pattern) {
  array_each (predicate, &draft->predicates) {
    bool is_applied = name_is(predicate->name.text, "set!")
                          ? set_property(loader, predicate, pattern)
                          : add_test(loader, draft, predicate, pattern);
    if (!is_applied) return false;
  }
  return true;
}
