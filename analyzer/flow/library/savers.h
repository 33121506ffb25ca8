// What Lightning's own file needs of the checkpoints that frameworks write.

#pragma once

#include "flow/library/behaviours.h"

// Keeps what save_hyperparameters() has recorded, for `hparams` and for the checkpoints.
void keep_hyperparameters(Evaluator *ev, const Value *owner, const Value *recorded);
// The checkpoints that Trainer.fit() and its kin read and write.
void use_checkpoints(Evaluator *ev, const Call *call, bool trains);
