// Which pieces of a project are worth running, judged by their words.
//
// A piece is *relevant* if it has a clue of its own (clues.h), or names something that is *hot*.
// A definition is hot once running it has shown a fault, or a marked value that its callers get.
// So heat climbs from a fault to the code that builds, configures or copies the faulty model, and
// stops at the first caller where nothing comes of it.

#pragma once

#include <stdatomic.h>

#include "select/clues.h"
#include "select/vocabulary.h"

// A name that has become hot.
typedef struct {
  const Module *module;
  Name name;
  Name owner;       // the class, if the name is a method's
  bool is_hidden;   // its module's __all__ leaves it out, so only a direct import reaches it
  bool is_quiet;    // it is not to be skipped, but makes nothing else relevant
  bool is_holder;   // a class that is no model, which matters only where an instance is kept
  bool is_keeper;   // such a class that is not hot, but keeps tensors for the model that builds it
  bool is_uncalled; // a function that is a fault to keep, and none to call
  bool is_wrapper;  // a decorator that may store on the model whose method it wraps
} HotName;

typedef Array(HotName) HotNames;
// The names that are being spread, grouped by their spelling.
typedef Array(struct HotWord) HotWords;

typedef struct {
  const Module *module;
  uint32_t revision;
  Vocabulary vocabulary; // kept from run to run, as long as the revision holds
  // The rest lasts for one run.
  bool is_present;
  atomic_uint users; // the files that import it; see is_shared
  Arena arena;
  const Unit *unit; // NULL until a piece of the file is looked at
  IdMap states;     // Piece to its PieceState
  Map hot;          // the file's own hot names
  uint32_t changes; // to `hot`
  HotNames news;    // those that are still to be spread
} SurveyedFile;

typedef struct {
  Project *project;
  unsigned threads;
  IdMap files;                   // Module to its SurveyedFile; on the heap
  Array(SurveyedFile *) present; // the files of this run, in order
  bool is_contagious;            // whatever names something relevant is as good as hot
  HotNames spreading;
} Survey;

// Each thread's Library, by the thread's number.
typedef Library *LibrarySource(void *context, unsigned thread);

void survey_begin(Survey *survey, const Modules *modules);
void survey_free(Survey *survey);

// Makes each piece with a clue relevant.
void survey_clues(Survey *survey, LibrarySource *library, void *context);
// Makes the whole module relevant, and all that can reach it. False if that is more than `limit`
// definitions.
bool survey_reach(Survey *survey, const Modules *modules, uint32_t limit);
// False if the name was hot already.
bool survey_add_heat(Survey *survey, HotName name);
// Makes the pieces that name something newly hot relevant.
void survey_spread(Survey *survey);

// These may be asked from any thread, between the calls above. A class is relevant if a member is.
bool is_relevant(const Survey *survey, const Module *module, const Piece *piece);
bool is_hot(const Survey *survey, const Module *module, Name name);
bool has_relevant_pieces(const Survey *survey, const Module *module);
bool is_hot_method(const Survey *survey, const Module *module, Name class, Name method);
// Whether so much of the project stands on the module that its details cannot be followed for each.
bool is_shared(const Survey *survey, const Module *module);
bool names_a_use(const Survey *survey, const Module *module, const Piece *method);
bool is_surveyed(const Survey *survey, const Module *module);

// For mentions.c, which does the spreading within one file.
PieceState *state_of(SurveyedFile *file, const Piece *piece);
void add_file_heat(SurveyedFile *file, HotName name);
// Draws the consequences of the pieces that have become relevant.
void settle_file(const Survey *survey, SurveyedFile *file);
void spread_into(const Survey *survey, SurveyedFile *file, const HotWords *words);
HotWords words_of(const HotNames *names, Arena *arena);
