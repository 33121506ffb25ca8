// What a wrapper holds, and which attributes it has of its own.

#include "flow/torch/wrapper.h"

// The public names under any version of PyTorch. test_wrapper_names.py compares them with the real
// ones.
static const char *const own_names[] = {
    [WRAPPING_NONE] =
        "T_destination add_module apply bfloat16 buffers call_super_init children compile cpu cuda "
        "double dump_patches eval extra_repr float forward get_buffer get_extra_state "
        "get_parameter get_submodule half ipu load_state_dict modules mtia named_buffers "
        "named_children named_modules named_parameters parameters register_backward_hook "
        "register_buffer register_forward_hook register_forward_pre_hook "
        "register_full_backward_hook register_full_backward_pre_hook "
        "register_load_state_dict_post_hook register_load_state_dict_pre_hook register_module "
        "register_parameter register_state_dict_post_hook register_state_dict_pre_hook "
        "requires_grad_ set_extra_state set_submodule share_memory state_dict to to_empty train "
        "training type xpu zero_grad",
    [WRAPPING_PARALLEL] =
        "device_ids dim gather module output_device parallel_apply replicate scatter "
        "src_device_obj",
    [WRAPPING_DISTRIBUTED] =
        "batched_grad_copy broadcast_bucket_size broadcast_buffers bucket_bytes_cap "
        "bucket_bytes_cap_default bucket_bytes_cap_list device device_ids device_mesh device_type "
        "dim find_unused_parameters forward_sync_buffers gather gradient_as_bucket_view "
        "is_multi_device_module join join_device join_hook join_process_group logger "
        "mixed_precision module modules_buffers named_module_buffers no_sync output_device "
        "parameters_to_ignore process_group reducer register_comm_hook require_backward_grad_sync "
        "require_forward_param_sync scatter skip_all_reduce_unused_params static_graph to_kwargs "
        "use_side_stream_for_tensor_copies will_sync_module_buffers",
    [WRAPPING_AVERAGED] = "avg_fn module multi_avg_fn n_averaged update_parameters use_buffers",
    [WRAPPING_OTHER] =
        "allreduce_params callback_queued delay_allreduce detect_anomalous_params "
        "disable_allreduce enable_allreduce needs_refresh test_step train_step val_step world_size",
};

bool is_given_by_torch(Wrapping wrapping, Name name) {
  if (wrapping == WRAPPING_OTHER &&
      (is_given_by_torch(WRAPPING_PARALLEL, name) || is_given_by_torch(WRAPPING_DISTRIBUTED, name)))
    return true;
  return name_in_list(name, own_names[WRAPPING_NONE]) || name_in_list(name, own_names[wrapping]);
}

const Value *known_bare(Evaluator *ev, const Value *value, Site site) {
  if (value->kind == VALUE_CHOICE) {
    Choice choice = {0};
    for (uint32_t i = 0; i < value->count; i++)
      choice_add(&choice, known_bare(ev, value->alternatives[i].value, site),
                 value->alternatives[i].doubt);
    return choice_finish(ev->arena, &choice);
  }
  if (value->kind != VALUE_UNKNOWN) return value;
  if (!value->object) value = opaque_value(ev, site);
  value->object->is_bare = true;
  return value;
}

// Whoever wraps a model takes it for one that is not wrapped yet. So it was that all along, also on
// the paths that do not wrap it.
static const Value *bare_argument(Evaluator *ev, const Call *call) {
  const Argument *model = call->arguments.items;
  const Value *bare = known_bare(ev, when_present(ev->arena, model->value), call->site);
  bool is_spelled = model->node && call->site.module == ev->frame->scope->module;
  Slot *slot = is_spelled ? slot_named_by(ev, model->node) : NULL;
  if (!slot || slot->value != model->value || slot->value->kind != VALUE_UNKNOWN ||
      slot->value->object)
    return bare;
  bare->object->attributes->birth = bare->object->items->birth = slot->table->birth;
  return slot->value = bare;
}

// if one_node: model = DataParallel(model)
// if many_nodes: model = DistributedDataParallel(model)
static const Value *without_wrappers(Evaluator *ev, const Value *model) {
  Choice bare = {0};
  for (uint32_t i = 0; i < alternative_count(model); i++) {
    Alternative one = alternative_at(model, i);
    if (!is_wrapper(one.value)) choice_add(&bare, one.value, one.doubt);
  }
  return bare.count ? choice_finish(ev->arena, &bare) : model;
}

void finish_wrapper(Evaluator *ev, const Value *wrapper, Wrapping wrapping, const Call *call) {
  Object *object = wrapper->object;
  Slot *model = table_find(object->attributes, name_of("module"));
  bool calls_model = model && wrapping != WRAPPING_AVERAGED;
  if (calls_model) object->inner = model->value;
  // A module's statements run in any order when their names are read, so some that come before the
  // wrapping would see it. The root of that module runs them as they stand.
  if (ev->mode.importing) return;
  if (calls_model && !object->class && !call->arguments.items[0].keyword.length) {
    const Value *bare = bare_argument(ev, call);
    if (!object_of(model->value) && bare->kind == VALUE_UNKNOWN) slot_write(&ev->heap, model, bare);
    slot_write(&ev->heap, model, without_wrappers(ev, model->value));
    object->inner = model->value;
  }
  object->wrapping = wrapping;
  object->is_watched = ev->has_wrappers = true;
  tell(ev, (Event){EVENT_WRAP, call->site, wrapper});
}

void finish_own_wrapper(Evaluator *ev, const Value *instance, const Call *call) {
  const Object *object = instance->object;
  if (!object->is_model || !table_find(object->attributes, name_of("module"))) return;
  array_each (base, &object->class->ancestors) {
    Wrapping wrapping =
        (*base)->kind == VALUE_LIBRARY ? wrapping_by((*base)->symbol) : WRAPPING_NONE;
    if (wrapping && !object->wrapping) finish_wrapper(ev, instance, wrapping, call);
  }
}

const Value *wrapped_model(Evaluator *ev, const Value *wrapper) {
  if (!is_compiled(wrapper))
    return when_absent(table_get(wrapper->object->attributes, name_of("module")), UNKNOWN);
  Value *original = value_copy(ev->arena, wrapper);
  original->compiled_at = NULL;
  return original;
}

const Value *compiled_model(Evaluator *ev, const Call *call) {
  if (ev->mode.importing) return call->arguments.items[0].value;
  Site site = call->site;
  const Value *model = bare_argument(ev, call);
  const Site *compiled_at = arena_copy(ev->arena, &site, sizeof site);
  Choice choice = {0};
  for (uint32_t i = 0; i < alternative_count(model); i++) {
    Alternative one = alternative_at(model, i);
    if (object_of(one.value) && (one.value->object->is_bare || one.value->object->is_model)) {
      Value *compiled = value_copy(ev->arena, one.value);
      compiled->compiled_at = compiled_at;
      one.value = compiled;
      ev->has_wrappers = true;
      tell(ev, (Event){EVENT_WRAP, site, compiled});
    }
    choice_add(&choice, one.value, one.doubt);
  }
  return choice_finish(ev->arena, &choice);
}
