#include "select/survey.h"

#include "base/parallel.h"
#include "flow/evaluator.h"

enum { USERS_OF_SHARED_MODULE = 40 };

static SurveyedFile *file_of(const Survey *survey, const Module *module) {
  return id_map_get(&survey->files, id_of(module));
}

static void end_run(SurveyedFile *file) {
  arena_free(&file->arena);
  *file = (SurveyedFile){file->module, file->revision, file->vocabulary};
}

void survey_begin(Survey *survey, const Modules *modules) {
  array_each (file, &survey->present) end_run(*file);
  survey->present.count = 0;
  survey->is_contagious = false;
  array_each (module, modules) {
    SurveyedFile *file = file_of(survey, *module);
    if (!file) {
      file = must_allocate_zeroed(1, sizeof(SurveyedFile));
      id_map_put(NULL, &survey->files, id_of(*module), file);
    }
    if (file->revision != module_revision(*module)) vocabulary_free(&file->vocabulary);
    file->module = *module;
    file->revision = module_revision(*module);
    file->is_present = true;
    array_push(NULL, &survey->present, file);
  }
}

void survey_free(Survey *survey) {
  for (uint32_t i = 0; i < survey->files.capacity; i++) {
    SurveyedFile *file = survey->files.entries[i].value;
    if (!file) continue;
    arena_free(&file->arena);
    vocabulary_free(&file->vocabulary);
    free(file);
  }
  id_map_free(&survey->files);
  array_free(&survey->present);
  array_free(&survey->spreading);
}

PieceState *state_of(SurveyedFile *file, const Piece *piece) {
  PieceState *state = id_map_get(&file->states, id_of(piece));
  if (state) return state;
  state = arena_new(&file->arena, PieceState);
  id_map_put(&file->arena, &file->states, id_of(piece), state);
  return state;
}

static bool is_relevant_in(const SurveyedFile *file, const Piece *piece) {
  const PieceState *state = id_map_get(&file->states, id_of(piece));
  return state && state->is_relevant;
}

bool is_relevant(const Survey *survey, const Module *module, const Piece *piece) {
  const SurveyedFile *file = file_of(survey, module);
  return file && is_relevant_in(file, piece);
}

bool is_hot(const Survey *survey, const Module *module, Name name) {
  const SurveyedFile *file = file_of(survey, module);
  return file && map_get(&file->hot, name);
}

bool has_relevant_pieces(const Survey *survey, const Module *module) {
  return file_of(survey, module)->states.count > 0;
}

static Name method_key(Name class, Name method) {
  return (Name){method.data, method.length, method.hash + class.hash};
}

bool is_hot_method(const Survey *survey, const Module *module, Name class, Name method) {
  return is_hot(survey, module, method_key(class, method));
}

// Where few files have been outlined, those that have the module's name in them stand in. The
// count is stored plus one, so that zero means "not yet".
bool is_shared(const Survey *survey, const Module *module) {
  SurveyedFile *file = file_of(survey, module);
  if (!file || !file->is_present) return false;
  if (!survey->is_contagious) return file->users > USERS_OF_SHARED_MODULE;
  if (file->states.count) return false;
  if (!file->users) {
    uint64_t key = word_key(name_last_part(module->name));
    unsigned users = 1;
    array_each (other, &survey->present)
      users += (*other)->vocabulary.bits && may_contain(&(*other)->vocabulary, key);
    file->users = users;
  }
  return file->users > USERS_OF_SHARED_MODULE + 1;
}

bool names_a_use(const Survey *survey, const Module *module, const Piece *method) {
  const PieceState *state = id_map_get(&file_of(survey, module)->states, id_of(method));
  return survey->is_contagious || (state && state->has_use);
}

bool is_surveyed(const Survey *survey, const Module *module) {
  const SurveyedFile *file = file_of(survey, module);
  return file && file->is_present;
}

static bool is_left_out_of_all(const SurveyedFile *file, Name name) {
  const Binder *binder = body_binders(&file->unit->body, name_of("__all__"));
  if (!binder) return false;
  for (; binder; binder = binder->next) {
    if (name_find(source_text(file->unit->source, binder->piece->span), name)) return false;
  }
  return true;
}

// Methods of one name are told apart by their class.
void add_file_heat(SurveyedFile *file, HotName name) {
  Name key = method_key(name.owner, name.name);
  // The entry of a name that may still get hotter is the map itself.
  const void *entry = map_get(&file->hot, key);
  bool is_mild = name.is_quiet || name.is_keeper || name.is_uncalled;
  if (entry && (entry == file || is_mild)) return;
  map_put(&file->arena, &file->hot, key, is_mild ? (void *)&file->hot : file);
  file->changes++;
  if (name.is_quiet) return;
  name.is_hidden |= !name.owner.length && is_left_out_of_all(file, name.name);
  array_push(&file->arena, &file->news, name);
}

bool survey_add_heat(Survey *survey, HotName name) {
  SurveyedFile *file = file_of(survey, name.module);
  uint32_t changes = file->changes;
  add_file_heat(file, name);
  // All that could name it is relevant already.
  if (survey->is_contagious) file->news.count = 0;
  return file->changes != changes;
}

// The methods that are relevant, or with `strays` those that make one, and all that call them.
static uint64_t callers_of_marked(SurveyedFile *file, const Piece *class, bool strays) {
  uint64_t marked = 0;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    array_each (member, &class->body->pieces) {
      PieceState *state = id_map_get(&file->states, id_of(member));
      bool *flag = !state ? NULL : strays ? &state->makes_stray : &state->is_relevant;
      if (!flag || (!*flag && !(state->calls & marked))) continue;
      *flag = true;
      has_grown |= !(marked & name_bit(member->name));
      marked |= name_bit(member->name);
      if (strays && name_in_list(member->name, "forward __init__ __call__"))
        state->is_relevant = true;
    }
  }
  return marked;
}

// A method that calls a relevant one decides with which arguments.
static void settle_class(SurveyedFile *file, const Piece *class) {
  callers_of_marked(file, class, true);
  if (callers_of_marked(file, class, false)) state_of(file, class)->is_relevant = true;
}

void settle_file(const Survey *survey, SurveyedFile *file) {
  const Body *body = &file->unit->body;
  array_each (piece, &body->pieces) {
    if (piece->kind == PIECE_CLASS) settle_class(file, piece);
  }
  for (uint32_t i = 0; survey->is_contagious && i < body->binders.capacity; i++) {
    const MapEntry *entry = &body->binders.entries[i];
    for (const Binder *binder = entry->value; binder; binder = binder->next) {
      const Piece *piece = binder->piece;
      if (!is_relevant_in(file, piece) || name_is(entry->key, "*") ||
          name_starts_with(entry->key, "__"))
        continue;
      HotName name = {file->module, entry->key, .is_hidden = piece->kind == PIECE_IMPORT};
      add_file_heat(file, name);
    }
  }
}

typedef struct {
  Survey *survey;
  ClueWords words;
  LibrarySource *library;
  void *context;
} ClueSearch;

static void note_state(SurveyedFile *file, const Piece *piece, PieceState state) {
  if (state.is_relevant || state.calls || state.has_use || state.makes_stray)
    *state_of(file, piece) = state;
}

// A helper that keeps what it is handed matters to the models that hold one.
static void find_clues_in_class(ClueFinder finder, SurveyedFile *file, const Piece *class) {
  Home home = may_be_model(&finder, class) ? IN_MODEL : IN_HELPER;
  if (home == IN_HELPER && inherits_clue(&finder, class)) {
    state_of(file, class)->is_relevant = true;
    add_file_heat(file, (HotName){file->module, class->name});
  }
  finder.class_body = class->body;
  array_each (member, &class->body->pieces) {
    PieceState state = find_clue(&finder, member, home);
    note_state(file, member, state);
    if (state.keeps_argument)
      add_file_heat(file,
                    (HotName){file->module, class->name, .is_holder = true, .is_keeper = true});
  }
}

static void find_clues_in(const ClueFinder *finder, SurveyedFile *file) {
  array_each (piece, &file->unit->body.pieces) {
    PieceState state =
        piece->kind == PIECE_CLASS ? (PieceState){0} : find_clue(finder, piece, IN_MODULE);
    note_state(file, piece, state);
    if (piece->kind == PIECE_CLASS) find_clues_in_class(*finder, file, piece);
    if ((state.returns_lambda || state.stores_on_self) && piece->kind == PIECE_FUNCTION)
      add_file_heat(file, (HotName){file->module, piece->name, .is_wrapper = state.stores_on_self});
  }
}

static void count_users(const Survey *survey, const SurveyedFile *user) {
  const Module *previous = NULL;
  array_each (each, &user->unit->imports) {
    const Module *module =
        imported_module(survey->project, user->module, each->import.level, each->import.module);
    SurveyedFile *file = module && module != previous ? file_of(survey, module) : NULL;
    if (file) file->users++;
    previous = module;
  }
}

static void find_clues(void *context, size_t index, unsigned thread) {
  const ClueSearch *search = context;
  SurveyedFile *file = search->survey->present.items[index];
  Project *project = search->survey->project;
  Library *library = search->library(search->context, thread);
  Arena scratch = {0};
  WordReader reader = {0};
  file->unit = project_unit(project, file->module);
  ClueFinder finder = {library,    &search->words,
                       file->unit, imported_names(project, library, file->module, &scratch),
                       &reader,    &scratch};
  find_clues_in(&finder, file);
  settle_file(search->survey, file);
  count_users(search->survey, file);
  word_reader_free(&reader);
  arena_free(&scratch);
}

void survey_clues(Survey *survey, LibrarySource *library, void *context) {
  Arena scratch = {0};
  ClueSearch search = {survey, clue_words(library(context, 0), &scratch), library, context};
  parallel_for(survey->present.count, survey->threads, find_clues, &search);
  arena_free(&scratch);
}

typedef struct {
  Survey *survey;
  HotWords words;
} Spread;

static void spread_task(void *context, size_t index, unsigned thread) {
  const Spread *spread = context;
  SurveyedFile *file = spread->survey->present.items[index];
  (void)thread;
  if (!file->vocabulary.bits)
    file->vocabulary = vocabulary_of(project_source(spread->survey->project, file->module));
  spread_into(spread->survey, file, &spread->words);
}

static bool spread_once(Survey *survey) {
  survey->spreading.count = 0;
  array_each (file, &survey->present) {
    array_each (name, &(*file)->news) array_push(NULL, &survey->spreading, *name);
    (*file)->news.count = 0;
  }
  if (!survey->spreading.count) return false;
  Arena scratch = {0};
  Spread spread = {survey, words_of(&survey->spreading, &scratch)};
  parallel_for(survey->present.count, survey->threads, spread_task, &spread);
  arena_free(&scratch);
  return true;
}

void survey_spread(Survey *survey) {
  while (spread_once(survey)) continue;
}

static void make_relevant(SurveyedFile *file, const Body *body) {
  array_each (piece, &body->pieces) {
    state_of(file, piece)->is_relevant = true;
    if (piece->kind == PIECE_CLASS && body == &file->unit->body) make_relevant(file, piece->body);
  }
}

bool survey_reach(Survey *survey, const Modules *modules, uint32_t limit) {
  survey->is_contagious = true;
  array_each (module, modules) {
    SurveyedFile *file = file_of(survey, *module);
    if (!file) continue;
    file->unit = project_unit(survey->project, *module);
    make_relevant(file, &file->unit->body);
    settle_file(survey, file);
  }
  for (uint32_t reached = 0; spread_once(survey);) {
    array_each (name, &survey->spreading) reached += !name->is_hidden;
    if (reached > limit) return false;
  }
  // So far "hot" has only meant "reached".
  array_each (file, &survey->present) (*file)->hot = (Map){0};
  return true;
}
