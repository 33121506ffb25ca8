// The list of passes, and the memory that each has to itself.

#include "check/pass.h"

extern const Pass scripted_copy_pass, by_value_pass, acquittal_pass, best_model_pass, callers_pass,
    holders_pass, copying_pass, global_cure_pass, installed_pass, files_pass, hyperparameters_pass,
    wrapper_pass, move_pass, snapshot_pass, optimizer_state_pass, move_function_pass;

extern const Pass unsaved_pass, new_weights_pass, meta_pass, safetensors_pass, excuse_pass,
    one_cause_pass, repeats_pass;

const Pass *const passes[] = {
    &snapshot_pass,
    &copying_pass,
    &wrapper_pass,
    &files_pass,
    &hyperparameters_pass,
    &move_pass,
    &move_function_pass,
    &unsaved_pass,
    &new_weights_pass,
    &meta_pass,
    &safetensors_pass,
    &global_cure_pass,
    &scripted_copy_pass,
    &by_value_pass,
    &holders_pass,
    &best_model_pass,
    &optimizer_state_pass,
    &acquittal_pass,
    &callers_pass,
    &excuse_pass,
    &repeats_pass,
    &one_cause_pass,
    // The last, as it judges what the others leave.
    &installed_pass,
    NULL,
};

static void *memory_of(Arena *arena, IdMap *map, const Pass *pass, size_t size) {
  void *memory = id_map_get(map, id_of(pass));
  if (memory) return memory;
  memory = arena_allocate(arena, size);
  id_map_put(arena, map, id_of(pass), memory);
  return memory;
}

void *pass_state(Inspection *in, const Pass *pass) {
  return memory_of(in->ev.arena, &in->states, pass, pass->state_size);
}

void *pass_record(Inspection *in, const Pass *pass) {
  return memory_of(&in->result->arena, &in->result->records, pass, pass->record_size);
}
