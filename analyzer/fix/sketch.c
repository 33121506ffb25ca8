// Each file has a Bloom filter, made on first need and kept until the file changes.

#include "fix/sketch.h"

#include "base/parallel.h"

enum { SKETCH_WORDS = 128, SKETCH_BITS = 64 * SKETCH_WORDS, MAX_ATTR_CALL_BYTES = 100 };

static const char ATTR_CALL[] = "attr("; // getattr, hasattr, setattr and delattr

struct Sketch {
  uint64_t bits[SKETCH_WORDS];
  uint32_t revision;
  const Module *module;
};

typedef Array(Sketch *) SketchList;

struct Sketches {
  IdMap by_module;
  unsigned threads;
  Arena arena;
};

Sketches *sketches_new(unsigned threads) {
  Sketches *sketches = must_allocate_zeroed(1, sizeof *sketches);
  sketches->threads = threads;
  return sketches;
}

void sketches_delete(Sketches *sketches) {
  arena_free(&sketches->arena);
  free(sketches);
}

static uint32_t bit_of(Name word, Reach reach, unsigned probe) {
  return ((word.hash >> 16 * probe) + reach) % SKETCH_BITS;
}

static void add_word(Sketch *sketch, Name word, Reach reach) {
  for (unsigned probe = 0; probe < 2; probe++) {
    uint32_t bit = bit_of(word, reach, probe);
    sketch->bits[bit / 64] |= UINT64_C(1) << bit % 64;
  }
}

static bool has_bit(const Sketch *sketch, uint32_t bit) {
  return sketch->bits[bit / 64] >> bit % 64 & 1;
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

static bool is_quoted_in_attr_call(const char *text, Span span) {
  char quote = text[span.start - 1];
  if ((quote != '"' && quote != '\'') || text[span.end] != quote) return false;
  for (uint32_t at = span.start; at-- && span.start - at < MAX_ATTR_CALL_BYTES;)
    if (strncmp(text + at, ATTR_CALL, sizeof ATTR_CALL - 1) == 0) return true;
  return false;
}

bool text_reaches(const char *text, Span span, Reach reach) {
  if (!span.start) return false;
  if (text[span.start - 1] != '.') return is_quoted_in_attr_call(text, span);
  return !follows_self(text, span.start - 1) &&
         (reach == REACH_ANY || may_be_assigned(text + span.end));
}

static void add_word_at(Sketch *sketch, const char *text, const char *start) {
  const char *end = start;
  while (is_word_byte(*end)) end++;
  Span span = {(uint32_t)(start - text), (uint32_t)(end - text)};
  if (end == start || !text_reaches(text, span, REACH_ANY)) return;
  Name word = name_of_bytes(start, (size_t)(end - start));
  add_word(sketch, word, REACH_ANY);
  if (text_reaches(text, span, REACH_ASSIGN)) add_word(sketch, word, REACH_ASSIGN);
}

typedef struct {
  Project *project;
  SketchList stale;
} Drawing;

static void draw_sketch(void *context, size_t index, unsigned thread) {
  const Drawing *drawing = context;
  (void)thread;
  Sketch *sketch = drawing->stale.items[index];
  const Unit *unit = project_unit(drawing->project, sketch->module);
  const char *text = unit->source->text;
  *sketch = (Sketch){.revision = module_revision(sketch->module), .module = sketch->module};
  array_each (each, &unit->imports) add_word(sketch, each->import.member, REACH_ANY);
  for (const char *dot = strchr(text, '.'); dot; dot = strchr(dot + 1, '.'))
    if (!follows_self(text, (uint32_t)(dot - text))) add_word_at(sketch, text, dot + 1);
  Name rest = {text, unit->source->length};
  for (const char *call; (call = name_find(rest, name_of(ATTR_CALL)));) {
    rest = (Name){call + 1, (uint32_t)(text + unit->source->length - (call + 1))};
    for (const char *at = call; *at && at < call + MAX_ATTR_CALL_BYTES; at++)
      if (*at == '"' || *at == '\'') add_word_at(sketch, text, at + 1);
  }
}

// In the order of `round->all`.
static Sketch **current_sketches(Round *round) {
  Sketches *sketches = round->sketches;
  Drawing drawing = {round->project};
  SketchList all = {0};
  array_each (module, round->all) {
    Sketch *sketch = id_map_get(&sketches->by_module, id_of(*module));
    bool is_current = sketch && sketch->revision == module_revision(*module);
    if (!sketch) {
      sketch = arena_new(&sketches->arena, Sketch);
      sketch->module = *module;
      id_map_put(&sketches->arena, &sketches->by_module, id_of(*module), sketch);
    }
    if (!is_current) array_push(round->arena, &drawing.stale, sketch);
    array_push(round->arena, &all, sketch);
  }
  if (drawing.stale.count)
    parallel_for(drawing.stale.count, sketches->threads, draw_sketch, &drawing);
  return all.items;
}

// Kept for the round, so that no question has to go through all the files again.
static const SketchList *sketches_with(Round *round, uint32_t bit) {
  SketchList *list = id_map_get(&round->by_bit, bit + 1);
  if (list) return list;
  if (!round->drawn) round->drawn = current_sketches(round);
  list = arena_new(round->arena, SketchList);
  id_map_put(round->arena, &round->by_bit, bit + 1, list);
  for (uint32_t i = 0; i < round->all->count; i++)
    if (has_bit(round->drawn[i], bit)) array_push(round->arena, list, round->drawn[i]);
  return list;
}

Modules files_reaching(Round *round, Name word, Reach reach) {
  const SketchList *candidates = sketches_with(round, bit_of(word, reach, 0));
  Modules found = {0};
  array_each (sketch, candidates)
    if (has_bit(*sketch, bit_of(word, reach, 1)))
      array_push(round->arena, &found, (*sketch)->module);
  return found;
}
