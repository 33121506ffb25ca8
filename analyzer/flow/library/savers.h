// Saves and loads that a framework makes for its user.

#pragma once

#include "flow/library/behaviours.h"

// savers.c

// torch.save(content, path), at the place of the user's call
void save_to(Evaluator *ev, Site site, const Value *content, const Value *path);
// torch.load(path) as Lightning calls it. `own` is the user's call, which may pass `weights_only`.
void load_from(Evaluator *ev, const Call *own, const Value *path);

// lightning_files.c

// Keeps what save_hyperparameters() has recorded, for `hparams` and for the checkpoints.
void keep_hyperparameters(Evaluator *ev, const Value *owner, const Value *recorded);
// The checkpoints that Trainer.fit() and its kin read and write.
void use_checkpoints(Evaluator *ev, const Call *call, bool trains);
