// Both a rule's text and the user's are cut into words, so that quotes, colours and line breaks do
// not matter, and the wordings of all versions of Python are brought to one:
//
//   can't pickle _thread.lock objects      cannot pickle '_thread.lock' object
//   Can't get local object 'f.<locals>.g'  Can't pickle local object <function f.<locals>.g at 0x1>
//
// In a rule's text `...` and `{}` stand for a few words. A rule gives way to one that explains the
// same words and more: `cannot pickle '{}' object` to `cannot pickle 'module' object`.

#include "syntax/foretell.h"

#include <ctype.h>

enum {
  MAX_TEXT = 1 << 18, // bytes, from the end, where a traceback has its exception
  MAX_SKIPPED_WORDS = 40,
  MAX_MATCHED_WORDS = 64,
  TELLING_WORDS = 3,      // fewer than these say nothing without the exception's type
  TELLING_PART_WORDS = 5, // of a message that is cut off
};

enum { COPYING = OPERATION_DEEPCOPY | OPERATION_PICKLE | OPERATION_SEND };
static const char COPYING_WORDS[] = "pickle pickled pickleable cloudpickle dill copy deepcopy "
                                    "serialize serialization Serialization multiprocessing load";

typedef struct {
  Name text;         // empty for a wildcard
  bool is_qualifier; // `_io` in `_io.TextIOWrapper`
  bool is_ending;    // it follows a wildcard directly: `...DataLoaderIter`
  bool is_name;      // the wildcard is `{}`, which is what the rule's pattern matched
} Token;

typedef Array(Token) Tokens;

// Earlier rows apply first. Words have single spaces between them.
static const char *const REWORDINGS[][2] = {
    {"Can t", "cannot"},
    {"can t", "cannot"},
    {"Cannot", "cannot"},
    {"cannot get local", "cannot pickle local"},
    {"cannot serialize", "cannot pickle"},
    {"objects", "object"},
    {"instances", "object"},
    {"odict_keys", "dict_keys"},
    {"odict_values", "dict_values"},
    {"odict_items", "dict_items"},
    {"pickle weakref object", "pickle ReferenceType object"},
    {"local object function", "local object"},
    {"local object class", "local object"},
    {"it s not found as", "attribute lookup"},
    {"NoneType object has no attribute", "None"}, // which no rule means by "any class"
};

static bool is_word_byte(char c) { return isalnum((unsigned char)c) || c == '_'; }

static size_t word_length(const char *at) {
  if (strncmp(at, "<locals>", strlen("<locals>")) == 0 ||
      strncmp(at, "<lambda>", strlen("<lambda>")) == 0)
    return strlen("<locals>");
  size_t length = 0;
  while (is_word_byte(at[length])) length++;
  return length;
}

// `rewording` is a row of REWORDINGS, and applies if the tokens end with its first half.
static void reword(Arena *arena, Tokens *tokens, const char *const *rewording) {
  uint32_t count = 1;
  for (const char *at = rewording[0]; *at; at++) count += *at == ' ';
  if (count > tokens->count) return;
  const Token *token = tokens->items + tokens->count - count;
  Name word;
  for (const char *words = rewording[0]; next_word(&words, &word); token++)
    if (!name_equals(token->text, word)) return;
  tokens->count -= count;
  for (const char *words = rewording[1]; next_word(&words, &word);)
    array_push(arena, tokens, (Token){word});
}

static Tokens tokens_of(Arena *arena, const char *at, const char *end, bool has_wildcards) {
  Tokens tokens = {0};
  const char *after_wildcard = NULL;
  while (at < end) {
    size_t length = word_length(at);
    if (length) {
      bool is_qualifier = at[length] == '.' && word_length(at + length + 1);
      bool is_ending = at == after_wildcard;
      // Whether a helper is private changes between versions.
      size_t skipped = at[0] == '_' && isalpha((unsigned char)at[1]);
      array_push(arena, &tokens,
                 (Token){name_of_bytes(at + skipped, length - skipped), is_qualifier, is_ending});
      for (size_t i = 0; i < COUNT_OF(REWORDINGS); i++) reword(arena, &tokens, REWORDINGS[i]);
    } else if (has_wildcards && (strncmp(at, "...", 3) == 0 || strncmp(at, "{}", 2) == 0)) {
      array_push(arena, &tokens, (Token){.is_name = *at == '{'});
      length = *at == '{' ? 2 : 3;
      after_wildcard = at + length;
    } else if (at[0] == '\x1b' && at[1] == '[') {
      length = 3 + strspn(at + 2, "0123456789;");
    }
    at += length ? length : 1;
  }
  return tokens;
}

// One text of one pattern.
typedef struct {
  const Pattern *pattern;
  Name type; // "TypeError", or empty
  Tokens tokens;
} Forecast;

typedef struct {
  const Pattern *pattern;
  uint32_t at[MAX_MATCHED_WORDS]; // the words of the user's text that it explains, in order
  uint32_t count;
  uint32_t score;
  bool has_wildcard, has_name;
  bool is_unlikely; // it takes a name in lower case for that of a class
} Fit;

static bool is_marker(Name word) { return word.length && word.data[0] == '<'; }

static bool is_about_classes(const Pattern *pattern) {
  array_each (test, &pattern->tests)
    if (test->kind == TEST_IS_KIND && !test->negated && name_ends_with(*test->names.items, "class"))
      return true;
  return false;
}

// Python 3.14 leaves out what follows the name in `attribute lookup f on m failed`.
static bool is_optional_rest(const Tokens *wanted, uint32_t from) {
  for (; from < wanted->count; from++) {
    Name word = wanted->items[from].text;
    if (word.length && !name_in_list(word, "on failed")) return false;
  }
  return true;
}

static bool is_same_word(const Token *wanted, Name given) {
  if (!wanted->is_ending || given.length < wanted->text.length)
    return name_equals(wanted->text, given);
  return memcmp(given.data + given.length - wanted->text.length, wanted->text.data,
                wanted->text.length) == 0;
}

// Matches the words from `*from` up to the next wildcard, at `*at`. Either side may leave out the
// modules before a name.
static bool match_run(const Tokens *wanted, uint32_t *from, const Tokens *text, uint32_t *at,
                      Fit *fit) {
  uint32_t w = *from;
  uint32_t t = *at;
  uint32_t count = fit->count;
  while (w < wanted->count && wanted->items[w].text.length) {
    const Token *word = &wanted->items[w];
    bool is_cut_off = t == text->count && count >= TELLING_PART_WORDS;
    if (count > TELLING_WORDS && w > *from && (is_cut_off || is_optional_rest(wanted, w))) {
      w = wanted->count;
      break;
    }
    if (t == text->count || t - *at > MAX_MATCHED_WORDS) return false;
    const Token *given = &text->items[t];
    if (is_same_word(word, given->text)) {
      if (count < MAX_MATCHED_WORDS) fit->at[count++] = t;
      w++, t++;
    } else if (w > *from && given->is_qualifier && !wanted->items[w - 1].is_qualifier) {
      t++;
    } else if (w > *from && word->is_qualifier && !text->items[t - 1].is_qualifier) {
      w++;
    } else {
      return false;
    }
  }
  *from = w, *at = t, fit->count = count;
  return true;
}

static bool match_at(const Forecast *forecast, const Tokens *text, uint32_t at, Fit *fit) {
  const Tokens *wanted = &forecast->tokens;
  fit->count = 0;
  fit->is_unlikely = false;
  uint32_t reach = 0;
  for (uint32_t from = 0; from < wanted->count;) {
    const Token *token = &wanted->items[from];
    if (!token->text.length) {
      fit->has_wildcard = true;
      fit->has_name |= token->is_name;
      if (at == text->count && fit->count > TELLING_WORDS) return true;
      if (token->is_name && at < text->count && is_about_classes(forecast->pattern)) {
        char initial = text->items[at].text.data[0];
        if (initial == '<') return false;
        fit->is_unlikely |=
            islower((unsigned char)initial) && at && text->items[at - 1].is_qualifier;
      }
      reach = fit->count ? MAX_SKIPPED_WORDS : 0;
      from++;
    } else if (match_run(wanted, &from, text, &at, fit)) {
      reach = 0;
    } else if (!reach-- || ++at >= text->count) {
      return fit->count > TELLING_WORDS && is_optional_rest(wanted, from);
    }
  }
  return true;
}

static bool has_type_before(const Forecast *forecast, const Tokens *text, uint32_t at) {
  return at && name_equals(text->items[at - 1].text, forecast->type);
}

// The last place where the whole forecast stands in the text.
static bool match_whole(const Forecast *forecast, const Tokens *text, Fit *fit) {
  for (uint32_t at = text->count; at--;) {
    if (!match_at(forecast, text, at, fit)) continue;
    bool has_type = has_type_before(forecast, text, at);
    if (fit->count < TELLING_WORDS && !has_type && fit->count < text->count) continue;
    fit->score = fit->is_unlikely ? 1 : 2 * fit->count + has_type;
    if (!fit->count) fit->at[fit->count++] = at;
    return true;
  }
  return false;
}

// The longest stretch that the two have in common, if it is long, or is all that the user gave.
static uint32_t shared_stretch(const Forecast *forecast, const Tokens *text) {
  const Tokens *wanted = &forecast->tokens;
  uint32_t best = text->count == 1 && name_equals(text->items[0].text, forecast->type);
  for (uint32_t t = 0; t < text->count; t++) {
    for (uint32_t w = 0; w < wanted->count; w++) {
      uint32_t length = 0;
      while (t + length < text->count && w + length < wanted->count &&
             name_equals(text->items[t + length].text, wanted->items[w + length].text))
        length++;
      bool is_all = length > 1 && length + has_type_before(forecast, text, t) == text->count;
      if (length > best && (is_all || length >= TELLING_PART_WORDS)) best = length;
    }
  }
  return best;
}

typedef Array(Forecast) Forecasts;

// The texts have ` | ` between them.
static void add_forecasts(Arena *arena, const Pattern *pattern, const char *texts, Forecasts *all) {
  while (texts && *texts) {
    const char *bar = strstr(texts, " | ");
    const char *end = bar ? bar : texts + strlen(texts);
    size_t length = word_length(texts);
    Name type = name_of_bytes(texts, texts[length] == ':' ? length : 0);
    array_push(arena, all,
               (Forecast){pattern, type, tokens_of(arena, texts + type.length, end, true)});
    texts = bar ? bar + strlen(" | ") : NULL;
  }
}

// `<locals>` is in every local name, and `<lambda>` is a name that `{}` can stand for.
static bool gives_way(const Fit *fit, const Fit *other, const Tokens *text) {
  uint32_t shared = 0;
  bool has_more = false;
  for (uint32_t i = 0; i < other->count; i++) {
    while (shared < fit->count && fit->at[shared] < other->at[i] &&
           is_marker(text->items[fit->at[shared]].text))
      shared++;
    if (shared < fit->count && fit->at[shared] == other->at[i])
      shared++;
    else
      has_more |= !name_in_list(text->items[other->at[i]].text,
                                fit->has_name ? "<locals> <lambda>" : "<locals>");
  }
  return fit->has_wildcard && shared == fit->count && has_more;
}

// Whether it is of the type that the rule opens with, and not one of its rarer exceptions.
static bool is_typical(const Fit *fit) {
  const char *first = fit->pattern->rule->patterns.items[0]->raises;
  const char *own = fit->pattern->raises;
  return first && own && strncmp(first, own, word_length(first)) == 0;
}

static int compare_fits(const void *a, const void *b) {
  const Fit *x = a;
  const Fit *y = b;
  if (x->score != y->score) return x->score > y->score ? -1 : 1;
  if (is_typical(x) != is_typical(y)) return is_typical(x) ? -1 : 1;
  return strcmp(x->pattern->rule->name, y->pattern->rule->name);
}

// A `RecursionError` has many causes, and a whole traceback shows whether copying was going on.
static bool rules_out_copying(const Tokens *text) {
  bool is_traceback = false;
  array_each (token, text) {
    if (name_in_list(token->text, COPYING_WORDS)) return false;
    is_traceback |= name_is(token->text, "Traceback");
  }
  return is_traceback;
}

typedef Array(Fit) Fits;

static Fits fits_of(Arena *arena, const Forecasts *forecasts, const Tokens *text) {
  Fits fits = {0};
  array_each (forecast, forecasts) {
    Fit fit = {forecast->pattern};
    if (match_whole(forecast, text, &fit)) array_push(arena, &fits, fit);
  }
  if (fits.count) return fits;
  uint32_t best = 1;
  array_each (forecast, forecasts) {
    uint32_t score = shared_stretch(forecast, text);
    if (score > best) fits.count = 0, best = score;
    if (score == best) array_push(arena, &fits, (Fit){forecast->pattern, .score = score});
  }
  return fits;
}

Rules rules_foretelling(const RuleSet *rules, const char *text, Arena *arena) {
  size_t length = strlen(text);
  Tokens words =
      tokens_of(arena, text + (length > MAX_TEXT ? length - MAX_TEXT : 0), text + length, false);
  bool is_other_work = rules_out_copying(&words);
  Forecasts forecasts = {0};
  array_each (each, &rules->patterns) {
    const Pattern *pattern = *each;
    if (pattern->shape->role != ROLE_ORIGIN && pattern->shape->role != ROLE_FINDING) continue;
    if (is_other_work && pattern->breaks && !(pattern->breaks & ~COPYING)) continue;
    add_forecasts(arena, pattern, pattern->raises, &forecasts);
    add_forecasts(arena, pattern, pattern->also_raises, &forecasts);
  }
  Fits fits = fits_of(arena, &forecasts, &words);
  array_sort(&fits, compare_fits);
  Rules found = {0};
  array_each (fit, &fits) {
    bool is_needless = false;
    array_each (other, &fits) is_needless |= gives_way(fit, other, &words);
    array_each (rule, &found) is_needless |= *rule == fit->pattern->rule;
    if (!is_needless) array_push(arena, &found, fit->pattern->rule);
  }
  return found;
}
