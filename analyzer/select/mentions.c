// Finds the pieces of one file that name something hot. Names are compared as words. Imports serve
// only to rule out a namesake, and to follow an alias.

#include "flow/evaluator.h"
#include "select/survey.h"

enum { MAX_SEARCHED_WORDS = 16, FEW_NAMESAKES = 16 };

typedef struct {
  const HotName *hot;
  uint64_t key; // of a word that another file must have to see it, or 0
} Candidate;

typedef Array(Candidate) Candidates;

typedef struct HotWord {
  uint64_t key;
  Candidates methods, globals;
  IdMap by_home; // if the globals are many: by their Module, and by each part of its name
} HotWord;

// A word to look for, and where it must stand to count.
typedef struct {
  bool is_bare, is_dotted;
  bool is_method;        // so it is dotted, and a test of its result passes nothing on
  bool is_everywhere;    // and not only where a value is kept
  bool is_beyond_models; // and not only where a model's constructor builds one
  bool is_called;
  bool is_keeper, is_wrapper;
} Watch;

typedef struct {
  const Survey *survey;
  SurveyedFile *file;
  Map watches;
  Arena arena;
  WordReader reader;
  const HotName *hot;   // that is being set watches for
  bool builds_model;    // the piece is the constructor of a class with a `forward`
  bool keeps_locals;    // what the piece puts in a variable may end up in a model or a use
  bool runs_decorators; // those of classes and methods run only if they are brief wrappers
} Search;

// `forward` or `load` may be anybody's method; `enable_gradient_checkpointing` hardly is.
static bool is_distinctive(Name method) {
  return method.length > 2 && memchr(method.data + 2, '_', method.length - 2) &&
         !name_ends_with(method, "__");
}

static Candidate candidate_for(const HotName *name) {
  if (name->owner.length && !is_distinctive(name->name))
    return (Candidate){name, word_key(name->owner)};
  if (name->is_hidden && !name->module->is_package)
    return (Candidate){name, word_key(name_last_part(name->module->name))};
  return (Candidate){name};
}

static uint64_t part_key(Name part) { return (uint64_t)part.hash << 1 | 1; }

static void file_under(HotWord *word, uint64_t key, Candidate candidate, Arena *arena) {
  Candidates *list = id_map_get(&word->by_home, key);
  if (!list) list = arena_new(arena, Candidates);
  id_map_put(arena, &word->by_home, key, list);
  array_push(arena, list, candidate);
}

static void index_homes(HotWord *word, Arena *arena) {
  array_each (candidate, &word->globals) {
    const Module *home = candidate->hot->module;
    file_under(word, id_of(home), *candidate, arena);
    for (Name dotted = home->name; dotted.length; dotted = name_parent(dotted))
      file_under(word, part_key(name_last_part(dotted)), *candidate, arena);
  }
}

HotWords words_of(const HotNames *names, Arena *arena) {
  HotWords words = {arena_new_array(arena, HotWord, names->count), 0, names->count};
  Map by_name = {0};
  array_each (name, names) {
    HotWord *word = map_get(&by_name, name->name);
    if (!word) {
      word = &words.items[words.count++];
      word->key = word_key(name->name);
      map_put(arena, &by_name, name->name, word);
    }
    Candidates *list = name->owner.length ? &word->methods : &word->globals;
    array_push(arena, list, candidate_for(name));
  }
  array_each (word, &words)
    if (word->globals.count > FEW_NAMESAKES) index_homes(word, arena);
  return words;
}

static Watch *watch_for(Search *search, Name word) {
  Watch *watch = map_get(&search->watches, word);
  if (!watch) watch = arena_new(&search->arena, Watch);
  map_put(&search->arena, &search->watches, word, watch);
  watch->is_beyond_models |= !search->hot->is_keeper;
  watch->is_keeper |= search->hot->is_keeper;
  watch->is_wrapper |= search->hot->is_wrapper;
  watch->is_called |= !search->hot->is_uncalled;
  watch->is_everywhere |= !search->hot->is_holder;
  return watch;
}

// Whether the module may hand on the hot name, and not another of the same spelling.
static bool may_provide(const Search *search, const Module *module, const HotName *hot) {
  if (!module || module == hot->module) return module;
  if (hot->is_hidden) return false;
  const Binder *binder =
      body_binders(&project_unit(search->survey->project, module)->body, hot->name);
  return !binder || binder->piece->kind > PIECE_CLASS;
}

static Name last_name_of(const Import *import) {
  return import->member.length ? import->member : name_last_part(import->module);
}

// Whether the import may bind the hot name's module, or a package above it.
static bool may_bind_module(const Import *import, const Module *home) {
  return name_has_part(home->name, '.', last_name_of(import));
}

static void watch_imports(Search *search, const HotName *hot) {
  SurveyedFile *file = search->file;
  bool is_shadowed = body_binders(&file->unit->body, hot->name);
  array_each (each, &file->unit->imports) {
    const Import *import = &each->import;
    if (may_bind_module(import, hot->module)) watch_for(search, hot->name)->is_dotted = true;
    bool is_star = name_is(import->member, "*");
    if (is_star ? is_shadowed : !name_equals(import->member, hot->name)) continue;
    if (!may_provide(
            search,
            imported_module(search->survey->project, file->module, import->level, import->module),
            hot))
      continue;
    Name local = is_star ? hot->name : import_binding(import);
    watch_for(search, local)->is_bare = true;
    bool is_new_name = !name_equals(local, hot->name) || hot->is_hidden;
    if (each->is_global && !is_star && is_new_name)
      add_file_heat(file, (HotName){file->module, local, .is_holder = hot->is_holder,
                                    .is_keeper = hot->is_keeper, .is_uncalled = hot->is_uncalled,
                                    .is_wrapper = hot->is_wrapper});
  }
}

static void watch(Search *search, const HotName *hot) {
  search->hot = hot;
  if (hot->owner.length)
    watch_for(search, hot->name)->is_method = true;
  else if (hot->module == search->file->module)
    watch_for(search, hot->name)->is_bare = true;
  else
    watch_imports(search, hot);
}

static bool is_mention(const Search *search, const Token *line, const Token *token) {
  const Watch *watch =
      token->kind == TOKEN_NAME ? map_get(&search->watches, word_of(&search->reader, token)) : NULL;
  if (!watch || (!watch->is_called && token[1].kind == TOKEN_OPEN_PAREN)) return false;
  if (line->kind == TOKEN_AT && !search->runs_decorators && !watch->is_wrapper) return false;
  if (!watch->is_beyond_models && !(search->builds_model && token[1].kind == TOKEN_OPEN_PAREN))
    return false;
  bool is_kept =
      search->keeps_locals || line->kind == TOKEN_RETURN || is_word(&search->reader, line, "self");
  if (!watch->is_everywhere && !is_kept) return false;
  bool is_used =
      token[1].kind == TOKEN_OPEN_PAREN || !only_consumes(line) || line->kind == TOKEN_FOR;
  if (!is_used || is_in_annotation(line, token)) return false;
  if (token[-1].kind == TOKEN_DOT)
    return watch->is_dotted || (watch->is_method && !only_consumes(line));
  bool is_defined_here = token[-1].kind == TOKEN_DEF || token[-1].kind == TOKEN_CLASS;
  return watch->is_bare && !is_defined_here && token[1].kind != TOKEN_ASSIGN;
}

static bool has_mention(Search *search, Span span) {
  word_reader_start(&search->reader, search->file->unit, span);
  for (const Token *line; (line = next_line(&search->reader));) {
    if (line->kind == TOKEN_IMPORT || line->kind == TOKEN_FROM) continue;
    for (const Token *token = line; token->kind != TOKEN_END; token++)
      if (is_mention(search, line, token)) return true;
  }
  return false;
}

// Lexing is slower than a plain search, so that comes first.
static bool may_mention(const Search *search, Span span) {
  Name text = source_text(search->file->unit->source, span);
  if (search->watches.count > MAX_SEARCHED_WORDS) return true;
  for (uint32_t i = 0; i < search->watches.capacity; i++) {
    Name word = search->watches.entries[i].key;
    if (word.length && name_find(text, word)) return true;
  }
  return false;
}

static bool has_mention_of(Search *search, Name word, Span span) {
  const Unit *unit = search->file->unit;
  for (const char *at; (at = name_find(source_text(unit->source, span), word));) {
    uint32_t offset = (uint32_t)(at - unit->source->text);
    Span line = unit_line_from(unit, offset);
    if (line.start >= span.end) break;
    if (line.start < span.start) line.start = span.start;
    if (line.end > span.end) line.end = span.end;
    if (has_mention(search, line)) return true;
    span.start = line.end > offset ? line.end : offset + 1;
  }
  return false;
}

// With few words to watch, only the lines that hold one are lexed.
static bool mentions(Search *search, Span span) {
  if (search->watches.count > MAX_SEARCHED_WORDS) return has_mention(search, span);
  for (uint32_t i = 0; i < search->watches.capacity; i++) {
    Name word = search->watches.entries[i].key;
    if (word.length && has_mention_of(search, word, span)) return true;
  }
  return false;
}

static bool search_span(Search *search, const Piece *piece, Span span, bool runs_decorators) {
  if (is_relevant(search->survey, search->file->module, piece)) return false;
  const PieceState *state = id_map_get(&search->file->states, id_of(piece));
  search->runs_decorators = runs_decorators;
  search->keeps_locals = runs_decorators || piece->kind == PIECE_CLASS ||
                         name_is(piece->name, "__init__") || (state && state->has_use);
  if (!mentions(search, span)) return false;
  state_of(search->file, piece)->is_relevant = true;
  return true;
}

// A helper that keeps what it is handed gets its tensors in `forward`, which need not name it.
static bool wake_forward(Search *search, const Piece *constructor, const Piece *forward) {
  if (is_relevant(search->survey, search->file->module, forward) ||
      !may_mention(search, constructor->span))
    return false;
  word_reader_start(&search->reader, search->file->unit, constructor->span);
  for (const Token *line; (line = next_line(&search->reader));) {
    for (const Token *token = line; token->kind != TOKEN_END; token++) {
      if (token->kind != TOKEN_NAME || token[1].kind != TOKEN_OPEN_PAREN) continue;
      const Watch *watch = map_get(&search->watches, word_of(&search->reader, token));
      if (!watch || !watch->is_keeper) continue;
      state_of(search->file, forward)->is_relevant = true;
      return true;
    }
  }
  return false;
}

static bool search_piece(Search *search, const Piece *piece) {
  if (piece->kind != PIECE_CLASS)
    return piece->kind != PIECE_IMPORT && search_span(search, piece, piece->span, true);
  if (!may_mention(search, piece->span)) return false;
  const Body *body = piece->body;
  Span header = {piece->span.start,
                 body->pieces.count ? body->pieces.items[0].span.start : piece->span.end};
  bool found = search_span(search, piece, header, false);
  const Binder *forward = body_binders(body, name_of("forward"));
  array_each (member, &body->pieces) {
    search->builds_model = forward && name_is(member->name, "__init__");
    found |= search_span(search, member, member->span, false);
    if (forward && search->builds_model) found |= wake_forward(search, member, forward->piece);
  }
  search->builds_model = false;
  return found;
}

// Outlines the file, unless its vocabulary was wrong about the word.
static bool look_into(const Search *search, Name word) {
  SurveyedFile *file = search->file;
  if (file->unit) return true;
  if (!source_contains(project_source(search->survey->project, file->module), word)) return false;
  file->unit = project_unit(search->survey->project, file->module);
  return true;
}

static void watch_each(Search *search, const Candidates *candidates) {
  SurveyedFile *file = search->file;
  if (!candidates) return;
  array_each (candidate, candidates) {
    const HotName *hot = candidate->hot;
    if (hot->module != file->module && candidate->key &&
        !may_contain(&file->vocabulary, candidate->key))
      continue;
    if (!look_into(search, hot->name)) return;
    watch(search, hot);
    // No other method of this name could add to the watch.
    if (hot->owner.length && !hot->is_holder && !hot->is_keeper) return;
  }
}

// Where each of a thousand scripts has its own `Net`, a file looks only at those it can reach.
static void watch_namesakes(Search *search, const HotWord *word) {
  SurveyedFile *file = search->file;
  if (!look_into(search, word->globals.items[0].hot->name)) return;
  watch_each(search, id_map_get(&word->by_home, id_of(file->module)));
  array_each (each, &file->unit->imports) {
    Name last = last_name_of(&each->import);
    if (name_is(last, "*") || name_equals(last, word->globals.items[0].hot->name)) {
      watch_each(search, &word->globals);
      return;
    }
    watch_each(search, id_map_get(&word->by_home, part_key(last)));
  }
}

void spread_into(const Survey *survey, SurveyedFile *file, const HotWords *words) {
  Search search = {survey, file};
  array_each (word, words) {
    if (!may_contain(&file->vocabulary, word->key)) continue;
    watch_each(&search, &word->methods);
    if (word->by_home.count)
      watch_namesakes(&search, word);
    else
      watch_each(&search, &word->globals);
  }
  bool found = false;
  for (uint32_t i = 0; search.watches.count && i < file->unit->body.pieces.count; i++)
    found |= search_piece(&search, &file->unit->body.pieces.items[i]);
  if (found) settle_file(survey, file);
  word_reader_free(&search.reader);
  arena_free(&search.arena);
}
