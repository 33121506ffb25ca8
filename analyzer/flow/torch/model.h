// What is special about an nn.Module: it registers layers and parameters, runs hooks around
// `forward`, and has attributes that PyTorch gives it.

#pragma once

#include "flow/evaluator.h"

typedef struct {
  Name name;
  const Value *value;
  const Doubt *doubt; // under which it is there
  uint32_t parent;    // in a deep list, the index of the layer that holds it
  const Slot *slot;   // in which it is held
} Layer;

typedef Array(Layer) Layers;

// The layers that the model registered itself, or with `deep` the model and all below it.
Layers layers_of(Evaluator *ev, const Value *model, bool deep);
// Whether it is, or derives from, a library's layer with parameters.
bool has_unseen_weights(const Object *object);
// Whether it is one of torch.nn's own, and so no pretrained network.
bool is_torch_layer(const Object *object);
bool is_frozen(const Object *object);
// `is_whole` if every parameter is meant.
void freeze(Evaluator *ev, Object *model, bool is_whole);
void thaw(Evaluator *ev, Object *model);
void note_weights_read(Evaluator *ev, const Object *owner);

// A tensor that stands for the weights of a layer that .to() has missed, or NULL.
const Value *weights_left_behind(const Object *layer);
void leave_behind(Evaluator *ev, Object *layer, const Value *weights);
// For a layer that `forward` itself sends to a device.
void place_by_hand(Evaluator *ev, Object *layer);

// An attribute that PyTorch provides, or ABSENT.
const Value *model_attribute(Evaluator *ev, Object *model, Name name);
// The value as a model holds it. `statement` is the assignment, or NULL.
const Value *adopt(Evaluator *ev, Object *model, const Slot *slot, const Value *value,
                   const Node *statement);

const Value *call_model(Evaluator *ev, const Value *model, const Call *call);
// For a network whose code we cannot see: runs the forward hooks that its parts were given.
void run_unseen_hooks(Evaluator *ev, const Value *network, const Call *call);
// The `forward` of a library's layer.
const Value *library_forward(Evaluator *ev, const Value *model, const Call *call);
// What something that the model was given makes of a tensor: one on the same device.
const Value *output_of_unknown_part(Evaluator *ev, const Call *call);
// Stands in for a method of PreTrainedModel whose source is there and is not followed.
const Value *pretrained_errand(Evaluator *ev, const Function *function, const Value *self,
                               const Call *call);
// A tensor that is computed from the call's arguments, and perhaps from the layer's weights.
const Value *guessed_output(Evaluator *ev, Object *layer, const Call *call, bool has_weights);
void run_forward_hooks(Evaluator *ev, const Value *layer, const Call *call, const Value *output);

// As instantiate(), but like blocks that a loop builds are built only twice.
const Value *build_model(Evaluator *ev, const Value *class, const Call *call);
