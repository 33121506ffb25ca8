// The fault that raises nothing: a deep copy that goes on computing with the original's weights.
// deepcopy hands functions and weak references over as they are, with all that they point to.

#include "check/inspection.h"
#include "flow/torch/model.h"

static bool has_weights(Evaluator *ev, const Value *model) {
  Layers layers = layers_of(ev, model, true);
  array_each (layer, &layers) {
    const Object *object = layer->value->object;
    if (has_unseen_weights(object)) return true;
    array_each (slot, &object->attributes->slots) {
      const Value *value = likeliest((*slot)->value);
      if (value->kind == VALUE_TENSOR && value->tensor.weight) return true;
    }
  }
  return false;
}

// Whether a call uses weights of the `wanted` objects, other than those of the `own` layers.
static bool call_reads(Evaluator *ev, const Value *callee, const IdMap *wanted, const Layers *own,
                       bool is_hook) {
  Probe probe = {0};
  Trial trial = probe_begin(ev, &probe);
  const Value *result = call_on_samples(ev, callee, here(ev, NULL), NULL);
  if (result && result->kind == VALUE_TENSOR && result->tensor.weight)
    note_weights_read(ev, result->tensor.weight->owner);

  trial_end(ev, &trial);
  // A hook that gives nothing back and leaves its layer alone only watches.
  if (is_hook && result && result->kind == VALUE_NONE && !probe.wrote_blindly) return false;
  bool reads = false;
  for (uint32_t i = 0; i < probe.weights_read.count && !reads; i++) {
    const Object *owner = probe.weights_read.items[i];
    reads = id_map_get(wanted, id_of(owner));
    ev->heap.work += own->count;
    array_each (layer, own) reads &= layer->value->object != owner;
  }

  return reads;
}

// A layer's weak reference to its parent does harm only if `forward` reaches weights through it.
static bool reads_through_reference(Evaluator *ev, const Path *path, const Value *target,
                                    const IdMap *copied) {
  if (!object_of(target) || !id_map_get(copied, id_of(target->object)) || !has_weights(ev, target))
    return false;
  const Value *holder = path->parent ? path->parent->value : UNKNOWN;
  if (!own_method(ev, holder, "forward")) return true;
  Layers own = layers_of(ev, holder, true);
  array_each (layer, &own) {
    if (layer->value->object == target->object) return true;
  }
  return call_reads(ev, holder, copied, &own, false);
}

// The callable is tried, because mentioning `self` is harmless if it only reads a setting.
bool reads_original_weights(Evaluator *ev, const Path *path, const IdMap *copied) {
  const Value *value = path->value;
  if (value->kind == VALUE_OBJECT) {
    value = value->object->inner ? likeliest(value->object->inner) : UNKNOWN;
    if (value->kind != VALUE_METHOD) return reads_through_reference(ev, path, value, copied);
  }
  return call_reads(ev, value, copied, &(Layers){0}, mark_with_check(ev, value, CHECK_HOOK));
}

bool share_weights(Evaluator *ev, const Value *original, const Value *copy) {
  if (copy->kind != VALUE_OBJECT) return false;
  Layers copied = layers_of(ev, copy, true);
  Layers own = layers_of(ev, original, true);
  uint32_t shared = 0;
  uint32_t weighted = 0;
  array_each (layer, &own) {
    if (layer == own.items && own.count > 1 && copy->object != original->object) continue;
    if (!take_step(ev) || !has_weights(ev, layer->value)) continue;
    weighted++;
    array_each (other, &copied) shared += other->value->object == layer->value->object;
  }
  // To share one part, such as a frozen encoder, is what such methods are written for.
  return weighted && shared == weighted;
}
