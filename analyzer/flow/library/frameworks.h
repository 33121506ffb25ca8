// What frameworks dictate: the methods that they call, and the objects that they save or send.

#pragma once

#include "flow/evaluator.h"

// A trainer calls it on every model that it trains.
bool is_training_hook(Name method);
// A trainer calls it with gradients off.
bool is_evaluation_hook(Name method);
// What Lightning tells `setup` before it calls this hook for a loader; NULL for any other method.
const char *stage_of_loader(Name method);

typedef enum {
  DUTY_NONE,
  DUTY_WORKERS,   // it is part of what a DataLoader sends to its workers
  DUTY_PROCESSES, // a trainer takes it along to the processes that it spawns
  DUTY_ESTIMATOR, // scikit-learn requires that it can be pickled at any time
} Duty;

// What a library will do with instances of the class, by its bases or the methods that it has.
Duty duty_of(Evaluator *ev, const Class *class);
