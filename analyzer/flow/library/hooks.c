// Registering and removing the hooks of layers and tensors. model.c runs them.

#include "flow/library/behaviours.h"

static const Value *add_hook(Evaluator *ev, const Call *call, const Value *hooks) {
  const Argument *hook = find_argument(call, 0, "hook");
  const Value *handle = constructed(ev, call);
  if (!hook || hooks->kind != VALUE_OBJECT) return handle;
  Slot *slot = table_append(&ev->heap, hooks->object->items);
  Step step = {STEP_STORED, .site = call->site, .chosen = hook->node};
  slot_write(&ev->heap, slot, stepped(ev, hook->value, step));
  handle->object->hook = slot;
  // A handle is pickled with the whole table that its hook is in.
  table_put(&ev->heap, handle->object->attributes, name_of("hooks_dict_ref"), hooks);
  return handle;
}

// The detail names the table that takes the hook.
static const Value *hooks_layer(Evaluator *ev, const Call *call) {
  const Value *layer = as_layer(ev, call->receiver, call->site);
  if (layer->kind == VALUE_UNKNOWN) set_global_fact(ev, &ev->has_unseen_hooks, true);
  return add_hook(ev, call, get_attribute(ev, layer, name_of(call->symbol->entry.detail), NULL));
}

static const Value *hooks_tensor(Evaluator *ev, const Call *call) {
  return add_hook(ev, call, new_container(ev, OBJECT_DICT, NULL));
}

static const Value *removes_hook(Evaluator *ev, const Call *call) {
  const Object *handle = object_of(call->receiver);
  if (handle && handle->hook) overwrite(ev, handle->hook, ABSENT);
  return NONE;
}

enum { METHOD = TRAIT_METHOD, TELLING = TRAIT_METHOD | TRAIT_DISTINCTIVE };

#define HANDLE "torch.utils.hooks.RemovableHandle"

const LibraryEntry hook_entries[] = {
    {"torch.nn.Module.register_forward_hook", hooks_layer, TELLING, .family = HANDLE,
     .detail = "_forward_hooks"},
    {"torch.nn.Module.register_forward_pre_hook", hooks_layer, TELLING, .family = HANDLE,
     .detail = "_forward_pre_hooks"},
    {"torch.nn.Module.{register_backward_hook register_full_backward_hook}", hooks_layer, TELLING,
     .family = HANDLE, .detail = "_backward_hooks"},
    {"torch.nn.Module.register_full_backward_pre_hook", hooks_layer, TELLING, .family = HANDLE,
     .detail = "_backward_pre_hooks"},
    {"torch.nn.Module.{_register_state_dict_hook register_state_dict_post_hook}", hooks_layer,
     TELLING, .family = HANDLE, .detail = "_state_dict_hooks"},
    {"torch.nn.Module.register_state_dict_pre_hook", hooks_layer, TELLING, .family = HANDLE,
     .detail = "_state_dict_pre_hooks"},
    {"torch.nn.Module.{_register_load_state_dict_pre_hook register_load_state_dict_pre_hook}",
     hooks_layer, TELLING, .family = HANDLE, .detail = "_load_state_dict_pre_hooks"},
    {"torch.nn.Module.register_load_state_dict_post_hook", hooks_layer, TELLING, .family = HANDLE,
     .detail = "_load_state_dict_post_hooks"},
    {"torch.Tensor.{register_hook register_post_accumulate_grad_hook}", hooks_tensor, METHOD,
     .family = HANDLE},
    {HANDLE ".{remove __exit__}", removes_hook, METHOD},

    {0},
};
