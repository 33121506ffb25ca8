// A Finding is one cause of failure, graded and worded, before settings and comments filter it.

#pragma once

#include "project/project.h"

typedef struct {
  const Module *module; // NULL if there is no such place
  const Unit *unit;
  Span span;
} Place;

typedef struct {
  Place place;
  const char *message;
} TraceStep;

// Strings that do not apply are NULL. Code in messages stands in backticks.
typedef struct Finding {
  const Rule *rule;
  const Pattern *pattern;
  Level level;
  Operations breaks;
  Operations performed;   // what the project does at `use`
  Place anchor;           // where the value was chosen, which is where the finding is shown
  Place origin;           // where it was made
  Place store;            // where an object took it
  Place held;             // the expression by which it entered its nearest holder or container
  Place use;              // where the project does what breaks
  const char *class_name; // of the object that holds the value
  const char *attribute;  // the whole path from that object: "decoder.rnn.weight"
  // The same from the nearest object. These stay as they are when a model is wrapped in another.
  const char *holder_class, *holder_attribute;
  const char *message; // one sentence, which quotes the condition if there is one
  const char *label;   // a few words to put under the anchor
  const char *raises;
  const char *help;
  const char *remark; // a further fact, such as that saving `state_dict()` still works
  Array(TraceStep) trace;
  // The same fault as it was also seen: at each other use, and on the way through each other file.
  Array(struct Finding) routes;
  bool is_from_tests; // only test code leads to it
  const Rule *folded; // another rule whose finding at the anchor this one stands for, or NULL
} Finding;

typedef Array(Finding) Findings;
