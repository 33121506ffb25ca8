// Joining the values that the arms of a branch left in one place. A choice stays small: equal
// alternatives become one, and constants, which can hold no fault, blur into one unknown value.

#include "flow/values/value.h"

static bool same_marks(const Value *a, const Value *b) {
  if (!a->marks || !b->marks) return a->marks == b->marks;
  if (a->marks->pattern != b->marks->pattern) return false;
  // Any one of the ways to compute a tensor will do, but each store of it is a cause of its own.
  bool is_stored = a->steps && a->steps->kind >= STEP_ITEM;
  if (a->kind == VALUE_TENSOR && !is_stored && !a->marks->is_on_layer) return true;
  return a->marks->origin.node == b->marks->origin.node &&
         (a->steps ? a->steps->site.node : NULL) == (b->steps ? b->steps->site.node : NULL);
}

static bool same_tensor(const Tensor *a, const Tensor *b) {
  return a->grad == b->grad && a->placement == b->placement && a->weight == b->weight &&
         a->has_dimensions == b->has_dimensions && !a->doubt == !b->doubt;
}

static bool are_interchangeable(const Value *a, const Value *b) {
  if (a == b) return true;
  if (a->kind != b->kind || !same_marks(a, b)) return false;
  if (a->kind == VALUE_TENSOR) return same_tensor(&a->tensor, &b->tensor);
  if (a->kind == VALUE_DEVICE) return a->device == b->device;
  return same_value(a, b) && (!object_of(a) || !a->compiled_at == !b->compiled_at);
}

static void add_alternative(Choice *choice, Alternative added) {
  for (uint32_t i = 0; i < choice->count; i++) {
    if (!are_interchangeable(choice->items[i].value, added.value)) continue;
    if (!added.doubt || (is_unusual(choice->items[i].doubt) && !is_unusual(added.doubt)))
      choice->items[i] = added;
    return;
  }
  // The last place is kept for the unknown value that stands for all that did not fit.
  if (choice->count < MAX_ALTERNATIVES - 1) {
    choice->items[choice->count++] = added;
    return;
  }
  for (uint32_t i = 0; i < choice->count && (!added.doubt || added.value->marks); i++) {
    Alternative old = choice->items[i];
    if (!old.doubt || (old.value->marks && added.doubt)) continue;
    choice->items[i] = added;
    choice->overflow = old.doubt;
    return;
  }
  if (added.doubt) choice->overflow = added.doubt;
}

void choice_add(Choice *choice, const Value *value, const Doubt *doubt) {
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    Alternative added = alternative_at(value, i);
    if (!added.doubt) added.doubt = doubt;
    add_alternative(choice, added);
  }
}

bool is_plain(const Value *value) {
  if (value->marks) return false;
  return is_constant(value) || value->kind == VALUE_TEXT ||
         (value->kind == VALUE_UNKNOWN && !value->object);
}

// "run.pt" and "saved/run.pt" still name one file. Empty if the texts do not all end in one name.
static Name shared_file_name(const Value *choice) {
  Name shared = {0};
  for (uint32_t i = 0; i < choice->count; i++) {
    Name path = choice->alternatives[i].value->text;
    uint32_t start = path.length;
    while (start && path.data[start - 1] != '/') start--;
    Name name = name_of_bytes(path.data + start, path.length - start);
    if (i && !name_equals(name, shared)) return (Name){0};
    shared = name;
  }
  return name_contains(shared, ".") && !name_starts_with(shared, WILDCARD) ? shared : (Name){0};
}

static const Value *blurred(Arena *arena, const Value *choice) {
  const Value *usual = usually(arena, choice);
  if (usual != UNKNOWN) return usual;
  for (uint32_t i = 0; i < choice->count; i++)
    if (!is_textual(choice->alternatives[i].value)) return UNKNOWN;
  return string_value(
      arena, name_of(arena_printf(arena, WILDCARD "%.*s", NAME_ARG(shared_file_name(choice)))));
}

const Value *choice_finish(Arena *arena, Choice *choice) {
  if (choice->overflow) choice->items[choice->count++] = (Alternative){UNKNOWN, choice->overflow};
  if (choice->count <= 1) return choice->count ? choice->items[0].value : ABSENT;
  Value value = {.kind = VALUE_CHOICE, .alternatives = choice->items, .count = choice->count};
  bool all_plain = true;
  for (uint32_t i = 0; i < choice->count; i++) all_plain &= is_plain(choice->items[i].value);
  if (all_plain) return blurred(arena, &value);
  value.alternatives = arena_copy(arena, choice->items, choice->count * sizeof(Alternative));
  return value_copy(arena, &value);
}

bool may_be_absent(const Value *value, const Doubt **doubt) {
  if (value->kind != VALUE_CHOICE) return value->kind == VALUE_ABSENT;
  bool found = false;
  bool is_usual = false;
  for (uint32_t i = 0; i < value->count; i++) {
    Alternative one = value->alternatives[i];
    if (one.value->kind == VALUE_ABSENT)
      found = true;
    else if (one.doubt)
      *doubt = one.doubt;
    else
      is_usual = true;
  }
  if (is_usual || !found) *doubt = NULL;
  return found;
}

const Value *replace_absent(Arena *arena, const Value *value, const Value *otherwise) {
  Choice choice = {0};
  for (uint32_t i = 0; i < alternative_count(value); i++) {
    Alternative one = alternative_at(value, i);
    const Value *kept = one.value->kind == VALUE_ABSENT ? otherwise : one.value;
    if (kept->kind != VALUE_ABSENT) choice_add(&choice, kept, one.doubt);
  }
  return choice_finish(arena, &choice);
}

const Value *when_present(Arena *arena, const Value *value) {
  const Doubt *doubt = NULL;
  if (value->kind != VALUE_CHOICE || !may_be_absent(value, &doubt)) return value;
  return replace_absent(arena, value, ABSENT);
}

const Value *when_absent(const Value *value, const Value *otherwise) {
  const Doubt *doubt = NULL;
  if (!may_be_absent(value, &doubt)) return value;
  return usual_value(value)->kind == VALUE_ABSENT ? otherwise : likeliest(value);
}

const Value *only_under(Arena *arena, const Value *value, const Doubt *doubt) {
  Choice choice = {0};
  choice_add(&choice, value, doubt);
  choice_add(&choice, ABSENT, NULL);
  return choice_finish(arena, &choice);
}
