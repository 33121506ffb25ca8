// Each file has a Bloom filter, made on first need and kept until the file changes.

#include "fix/word_index.h"

#include "base/parallel.h"

enum { FILTER_WORDS = 256, FILTER_BITS = 64 * FILTER_WORDS };

struct FileWords {
  uint64_t bits[FILTER_WORDS];
  uint32_t revision;
  const Module *module;
};

typedef Array(FileWords *) FileWordsList;

struct WordIndex {
  IdMap by_module;
  unsigned threads;
  Arena arena;
};

WordIndex *word_index_new(unsigned threads) {
  WordIndex *word_index = must_allocate_zeroed(1, sizeof *word_index);
  word_index->threads = threads;
  return word_index;
}

void word_index_delete(WordIndex *word_index) {
  arena_free(&word_index->arena);
  free(word_index);
}

static uint32_t bit_of(Name word, Reach reach, unsigned probe) {
  return ((word.hash >> 16 * probe) + reach) % FILTER_BITS;
}

static void add_word(FileWords *words, Name word, Reach reach) {
  for (unsigned probe = 0; probe < 2; probe++) {
    uint32_t bit = bit_of(word, reach, probe);
    words->bits[bit / 64] |= UINT64_C(1) << bit % 64;
  }
}

static bool has_bit(const FileWords *words, uint32_t bit) {
  return words->bits[bit / 64] >> bit % 64 & 1;
}

static bool follows_self(const char *text, uint32_t dot) {
  uint32_t length = sizeof "self" - 1;
  return dot >= length && memcmp(text + dot - length, "self", length) == 0 &&
         (dot == length || !is_word_byte(text[dot - length - 1]));
}

// `a.word = 1` or `a.word, b = 1, 2`.
static bool may_be_assigned(const char *after) {
  while (*after == ' ') after++;
  if (*after == ',') after += strcspn(after, "()[]=\n");
  return after[0] == '=' && after[1] != '=';
}

static bool is_quoted(const char *text, Span span) {
  char quote = text[span.start - 1];
  return (quote == '"' || quote == '\'') && text[span.end] == quote;
}

bool text_reaches(const Unit *unit, Span span, Reach reach) {
  const char *text = unit->source->text;
  if (!span.start) return false;
  if (reach == REACH_STRING) return is_quoted(text, span);
  if (reach == REACH_DEFINITION)
    return span.start > 3 && !strncmp(text + span.start - 4, "def ", 4);
  if (text[span.start - 1] != '.')
    return reach != REACH_SELF && is_quoted(text, span) &&
           name_contains(source_slice(unit->source, unit_statement_at(unit, span.start)), "attr");
  return follows_self(text, span.start - 1) == (reach == REACH_SELF) &&
         (reach != REACH_ASSIGN || may_be_assigned(text + span.end));
}

static void add_word_at(FileWords *words, const char *text, const char *start) {
  const char *end = start;
  while (is_word_byte(*end)) end++;
  if (end == start || (start[-1] != '.' && start[-1] != ' ' && *end != start[-1])) return;
  Name word = name_of_bytes(start, (size_t)(end - start));
  if (start[-1] == ' ') {
    add_word(words, word, REACH_DEFINITION);
  } else if (start[-1] != '.') {
    add_word(words, word, REACH_STRING);
  } else if (follows_self(text, (uint32_t)(start - 1 - text))) {
    add_word(words, word, REACH_SELF);
  } else {
    add_word(words, word, REACH_ANY);
    if (may_be_assigned(end)) add_word(words, word, REACH_ASSIGN);
  }
}

typedef struct {
  Project *project;
  FileWordsList stale;
} Indexing;

static void index_file(void *context, size_t index, unsigned thread) {
  const Indexing *indexing = context;
  (void)thread;
  FileWords *words = indexing->stale.items[index];
  const Unit *unit = project_unit(indexing->project, words->module);
  const char *text = unit->source->text;
  *words = (FileWords){.revision = module_revision(words->module), .module = words->module};
  array_each (each, &unit->imports) add_word(words, each->import.member, REACH_ANY);
  for (const char *at = text; (at = strpbrk(at, ".\"'"));) add_word_at(words, text, ++at);
  for (const char *at = text; (at = strstr(at, "def "));) add_word_at(words, text, at += 4);
}

// In the order of `round->all`.
static FileWords **current_words(Round *round) {
  WordIndex *word_index = round->word_index;
  Indexing indexing = {round->project};
  FileWordsList all = {0};
  array_each (module, round->all) {
    FileWords *words = id_map_get(&word_index->by_module, id_of(*module));
    bool is_current = words && words->revision == module_revision(*module);
    if (!words) {
      words = arena_new(&word_index->arena, FileWords);
      words->module = *module;
      id_map_put(&word_index->arena, &word_index->by_module, id_of(*module), words);
    }
    if (!is_current) array_push(round->arena, &indexing.stale, words);
    array_push(round->arena, &all, words);
  }
  if (indexing.stale.count)
    parallel_for(indexing.stale.count, word_index->threads, index_file, &indexing);
  return all.items;
}

static bool has_word(const FileWords *words, Name word, Reach reach) {
  return has_bit(words, bit_of(word, reach, 0)) && has_bit(words, bit_of(word, reach, 1));
}

Modules files_reaching(Round *round, Name word, Reach reach) {
  if (!round->indexed) round->indexed = current_words(round);
  Modules found = {0};
  for (uint32_t i = 0; i < round->all->count; i++) {
    const FileWords *words = round->indexed[i];
    if (has_word(words, word, reach) ||
        (reach <= REACH_ASSIGN && has_word(words, word, REACH_STRING)))
      array_push(round->arena, &found, words->module);
  }
  return found;
}
