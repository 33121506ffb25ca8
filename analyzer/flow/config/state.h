// What a root knows of configuration files. See config.h.

#pragma once

#include "flow/values/heap.h"

// A way to run the program that the project ships: another file, or another option of a group.
typedef struct {
  uint32_t question;    // which of the root's open choices it answers, counted from 1
  const char *path;     // of the file
  const char *override; // for Hydra: "model=small"
} Offer;

typedef Array(Offer) Offers;

// A file that the command line picks.
typedef struct {
  Site site;
  const char *endings;
  const char *folder;  // where the code looks for it, or NULL
  const Module *usual; // or NULL
  const Object *probe; // the unknown value that stood for it, which remembers the keys read
  uint64_t path;       // the token of the path, or 0
  const Table *base;   // the settings that it is merged into, or NULL
} Question;

// The project's code has come across a setting.
typedef struct {
  Site site;
  const Node *function; // around the site, or NULL
  const Value *setting;
  uint32_t time;
  const Object *built; // if the setting names a class: its instance
} Reading;

typedef struct {
  const Offer *offer;    // the one that this run tries, or NULL for the defaults
  const Doubt *doubt;    // once that offer has been taken
  uint64_t offered_path; // the token of the path that it stands in for, or 0
  uint32_t asked;        // open choices so far
  Array(Question) questions;
  Offers group_options;
  Array(Reading) readings;
  Array(Alternative) models; // the outermost ones that were built after a file had been read
  IdMap includers;           // Module to the setting that brought the file in
  IdMap entry_points;        // the node of a function to what @hydra.main was told
  Map stored;                // "group/name.yaml" to what Hydra's ConfigStore has under that
  const char *search_path;   // that hydra.initialize() has set
  Modules broken;            // files that were loaded and cannot be parsed
  bool is_used;              // it differs from what the next root would start with
  bool has_settings;         // some file has been read
  bool has_trained;          // a framework was told to train
  bool has_built;            // a class was picked by a setting, or a model or dataset has read one
} ConfigState;

struct Evaluator;

// The code at `node` has come across this constant of a configuration.
void note_setting(struct Evaluator *ev, const Node *node, const Value *setting);
// An instance of a class has been built, after some file was read.
void note_instance(struct Evaluator *ev, const Value *instance);
