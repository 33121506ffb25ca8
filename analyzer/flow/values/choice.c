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
         a->has_dimensions == b->has_dimensions && !a->doubt == !b->doubt &&
         is_within_reach(a->doubt) == is_within_reach(b->doubt);
}

static bool same_lineage(const Lineage *a, const Lineage *b) {
  return a == b || (a && b && a->mark.pattern == b->mark.pattern && a->watcher == b->watcher);
}

static bool are_interchangeable(const Value *a, const Value *b) {
  if (a == b) return true;
  if (a->kind != b->kind || !same_marks(a, b) || !same_lineage(a->lineage, b->lineage))
    return false;
  if (a->kind == VALUE_TENSOR) return same_tensor(&a->tensor, &b->tensor);
  if (a->kind == VALUE_DEVICE) return a->device == b->device;
  return same_value(a, b) && (!object_of(a) || !a->compiled_at == !b->compiled_at);
}

static int remoteness(const Doubt *inner, const Doubt *outer) {
  const Doubt *doubt = graver(inner, outer);
  return doubt ? 2 * gravity(doubt->kind) + (is_unusual(inner) || is_unusual(outer)) : 0;
}

static void put_alternative(Choice *choice, uint32_t index, Alternative added, const Doubt *outer) {
  choice->items[index] = (Alternative){added.value, added.doubt ? added.doubt : outer};
  choice->outer[index] = added.doubt ? outer : NULL;
}

static void add_alternative(Choice *choice, Alternative added, const Doubt *outer) {
  const Doubt *doubt = graver(added.doubt, outer);
  for (uint32_t i = 0; i < choice->count; i++) {
    if (!are_interchangeable(choice->items[i].value, added.value)) continue;
    choice->merged |= 1U << i;
    if (!doubt ||
        remoteness(added.doubt, outer) < remoteness(choice->items[i].doubt, choice->outer[i]))
      put_alternative(choice, i, added, outer);
    return;
  }
  // The last place is kept for the unknown value that stands for all that did not fit.
  if (choice->count < MAX_ALTERNATIVES - 1) {
    put_alternative(choice, choice->count++, added, outer);
    return;
  }
  for (uint32_t i = 0; i < choice->count && (!doubt || added.value->marks); i++) {
    Alternative old = choice->items[i];
    if (!old.doubt || (old.value->marks && doubt)) continue;
    put_alternative(choice, i, added, outer);
    choice->overflow = old.doubt;
    return;
  }
  if (doubt) choice->overflow = doubt;
}

void choice_add(Choice *choice, const Value *value, const Doubt *doubt) {
  for (uint32_t i = 0; i < alternative_count(value); i++)
    add_alternative(choice, alternative_at(value, i), doubt);
}

void choice_add_on_path(Choice *choice, const Value *value, const Doubt *doubt,
                        const Premise *assumed) {
  uint32_t possible = 0;
  for (uint32_t i = 0; assumed && value->kind == VALUE_CHOICE && i < value->count; i++) {
    Alternative one = value->alternatives[i];
    if (is_settled(one.doubt, assumed)) {
      possible = 1U << i;
      break;
    }
    if (!is_refuted(one.doubt, assumed)) possible |= 1U << i;
  }
  for (uint32_t i = 0; i < alternative_count(value); i++)
    if (!possible || (possible >> i & 1)) add_alternative(choice, alternative_at(value, i), doubt);
}

bool is_plain(const Value *value) {
  if (value->marks || value->lineage) return false;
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

// An item that stands for several paths is not tied to the conditions of any one.
static const Doubt *whole_doubt(Arena *arena, const Choice *choice, uint32_t index) {
  const Doubt *doubt = both_doubts(arena, choice->items[index].doubt, choice->outer[index]);
  if (!doubt || !doubt->claims[0] || !(choice->merged >> index & 1)) return doubt;
  Doubt loose = {doubt->condition, doubt->holds, doubt->is_unusual, false,
                 doubt->kind,      doubt->text};
  return arena_copy(arena, &loose, sizeof loose);
}

const Value *choice_finish(Arena *arena, Choice *choice) {
  if (choice->overflow) {
    choice->merged |= 1U << choice->count;
    choice->items[choice->count++] = (Alternative){UNKNOWN, choice->overflow};
  }
  if (choice->count <= 1) return choice->count ? choice->items[0].value : ABSENT;
  Value value = {.kind = VALUE_CHOICE, .alternatives = choice->items, .count = choice->count};
  // Constants that the platform picks stay apart, as they may be a guard: `0 if windows else 4`.
  bool blurs = true;
  for (uint32_t i = 0; i < choice->count; i++) {
    Alternative one = choice->items[i];
    blurs &= is_plain(one.value) && !(one.doubt && one.doubt->kind == DOUBT_PLATFORM);
  }
  if (blurs) return blurred(arena, &value);
  for (uint32_t i = 0; i < choice->count; i++)
    choice->items[i].doubt = whole_doubt(arena, choice, i);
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
