#include "check/passes/state.h"

#include "check/wording.h"

#define STATE_METHODS                                                                              \
  "state_dict load_state_dict get_extra_state _save_to_state_dict _load_from_state_dict "          \
  "on_save_checkpoint on_load_checkpoint"
#define STATE_HOOKS                                                                                \
  "_state_dict_hooks _state_dict_pre_hooks _load_state_dict_pre_hooks _load_state_dict_post_hooks"

bool saves_itself(Evaluator *ev, const Value *model) {
  if (model->kind != VALUE_OBJECT) return false;
  const Object *object = model->object;
  const char *names = STATE_METHODS;
  for (Name name; object->class && next_word(&names, &name);)
    if (class_member(ev, object->class, name, NULL)->kind == VALUE_FUNCTION) return true;
  names = STATE_HOOKS;
  for (Name name; next_word(&names, &name);)
    if (table_find(object->attributes, name)) return true;
  return false;
}

const Path *path_to_attribute(Evaluator *ev, const Value *layer, const Slot *slot,
                              const Value *value) {
  const Path *top = path_below_holder(ev, (Path){.value = layer});
  return path_below_holder(ev, (Path){top, layer->object, slot, .value = value});
}

const Pattern *pattern_with(const Inspection *in, Check check, uint32_t index) {
  const PatternList *patterns = &in->ev.library->index->by_check[check];
  return index < patterns->count ? patterns->items[index] : NULL;
}

void state_about_holder(Inspection *in, Fault *fault, const char *consequence) {
  Arena *arena = &in->result->arena;
  const Finding *finding = &fault->finding;
  const char *what = described(arena, finding->pattern, fault->subject);
  fault->statement = finding->attribute
                         ? arena_printf(arena, "`%s.%s` holds %s, %s", finding->class_name,
                                        finding->attribute, what, consequence)
                         : arena_printf(arena, "The model holds %s, %s", what, consequence);
}

const Doubt *as_setting(Evaluator *ev, const Doubt *doubt) {
  if (!doubt || doubt->kind != DOUBT_UNKNOWN || !doubt->condition.node) return doubt;
  Doubt *setting = arena_copy(ev->arena, doubt, sizeof *doubt);
  setting->kind = DOUBT_CONFIGURATION;
  return setting;
}

const Value *restored_model(const Inspection *in, const Event *event) {
  if (check_of_use(in, event) != CHECK_RESTORE) return NULL;
  const Value *model = event->call->receiver;
  return model && model->kind == VALUE_OBJECT && model->object->is_model ? model : NULL;
}
