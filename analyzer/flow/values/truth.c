// What a test of a value tells: its answer if there is one, and else which question it asks and who
// can make it go either way.

#include "flow/library/library.h"

static Answer object_truth(const Object *object) {
  if (object->is_array) return MAYBE;
  // An instance is true unless its class says otherwise, which few besides containers do.
  if (object->kind == OBJECT_INSTANCE || object->kind == OBJECT_ITERATOR) return YES;
  bool is_certain = !object->items->is_inexact;
  array_each (slot, &object->items->slots) {
    const Doubt *doubt = NULL;
    if ((*slot)->value->kind == VALUE_ABSENT) continue;
    if (!may_be_absent((*slot)->value, &doubt)) return YES;
    is_certain = false;
  }
  return is_certain ? NO : MAYBE;
}

static Answer known_truth(const Value *value) {
  switch (value->kind) {
  case VALUE_NONE: return NO;
  case VALUE_BOOL:
  case VALUE_INTEGER: return answer_of(value->integer != 0);
  case VALUE_FLOAT: return answer_of(value->real != 0);
  case VALUE_STRING: return answer_of(value->text.length > 0);
  case VALUE_TEXT: return value->text.length > 1 ? YES : MAYBE;
  case VALUE_OBJECT: return object_truth(value->object);
  case VALUE_LIBRARY: return value->marks || value->symbol->entry.behaviour ? YES : MAYBE;
  case VALUE_MODULE:
  case VALUE_FUNCTION:
  case VALUE_METHOD:
  case VALUE_CLASS:
  case VALUE_DEVICE: return YES;
  default: return MAYBE;
  }
}

// A container that is filled on the usual path is usually true.
static Answer usual_truth(const Value *value) {
  Answer answer = known_truth(value);
  if (answer != MAYBE || value->kind != VALUE_OBJECT) return answer;
  array_each (slot, &value->object->items->slots) {
    const Value *item = (*slot)->value;
    for (uint32_t i = 0; item->kind == VALUE_CHOICE && i < item->count; i++)
      if (!item->alternatives[i].doubt && item->alternatives[i].value->kind != VALUE_ABSENT)
        return YES;
  }
  return MAYBE;
}

// The claim of the one alternative that gives this answer, if that is all it takes; otherwise 0.
static Claim sole_claim(const Value *choice, const Answer *answers, Answer wanted) {
  Claim claim = 0;
  for (uint32_t i = 0; i < choice->count; i++) {
    const Doubt *doubt = choice->alternatives[i].doubt;
    if (answers[i] == negated(wanted)) continue;
    if (answers[i] == MAYBE || claim || !doubt || !doubt->is_exact || doubt->claims[1]) return 0;
    claim = doubt->claims[0];
  }
  return claim;
}

Truth truth_by_alternative(const Value *value, const Answer *answers, Answer usual) {
  Truth truth = {answers[0], answers[0]};
  for (uint32_t i = 1; i < alternative_count(value); i++)
    if (answers[i] != truth.known) truth.known = MAYBE;
  if (truth.known != MAYBE) return truth;
  truth.usual = usual;
  if (value->kind != VALUE_CHOICE) return truth;
  for (uint32_t i = 0; i < value->count; i++) {
    const Doubt *doubt = value->alternatives[i].doubt;
    if (answers[i] != MAYBE && doubt && is_within_reach(doubt))
      truth.reach[answers[i] == YES] = (uint8_t)doubt->kind;
  }
  truth.claim = sole_claim(value, answers, YES);
  if (!truth.claim) truth.claim = opposite(sole_claim(value, answers, NO));
  return truth;
}

uint64_t token_of(const Value *value) {
  switch (value->kind) {
  case VALUE_UNKNOWN:
    if (value->claim || value == UNKNOWN) return value->claim;
    return claim_about(value->kind, value->object ? id_of(value->object) : id_of(value), 0);
  case VALUE_NONE: return claim_about(value->kind, 0, 0);
  case VALUE_BOOL:
  case VALUE_INTEGER:
  case VALUE_FLOAT: return claim_about(value->kind, (uint64_t)value->integer, 0);
  case VALUE_STRING:
    return claim_about(value->kind, hash_bytes(HASH_SEED, value->text.data, value->text.length), 0);
  default: return 0;
  }
}

Truth truth_of(const Value *value) {
  if (value->kind == VALUE_UNKNOWN) {
    Answer usual = value->usual ? known_truth(value->usual) : MAYBE;
    return (Truth){MAYBE, usual, {value->reach[0], value->reach[1]}, token_of(value)};
  }
  bool is_data =
      value->kind == VALUE_TENSOR || (value->kind == VALUE_OBJECT && value->object->is_array);
  if (is_data) return (Truth){MAYBE, MAYBE, {DOUBT_DATA, DOUBT_DATA}};
  Answer answers[MAX_ALTERNATIVES] = {known_truth(alternative_at(value, 0).value)};
  if (value->kind != VALUE_CHOICE && answers[0] != MAYBE) return (Truth){answers[0], answers[0]};
  for (uint32_t i = 1; i < alternative_count(value); i++)
    answers[i] = known_truth(value->alternatives[i].value);
  return truth_by_alternative(value, answers, usual_truth(usual_value(value)));
}

const Value *value_of_truth(Arena *arena, Truth truth) {
  if (truth.known != MAYBE) return value_of_answer(truth.known);
  if (truth.usual == MAYBE && !truth.claim && !truth.reach[0] && !truth.reach[1]) return UNKNOWN;
  Value value = {VALUE_UNKNOWN, {truth.reach[0], truth.reach[1]}, .claim = truth.claim};
  if (truth.usual != MAYBE) value.usual = value_of_answer(truth.usual);
  return value_copy(arena, &value);
}

Truth negated_truth(Truth truth) {
  return (Truth){negated(truth.known),
                 negated(truth.usual),
                 {truth.reach[1], truth.reach[0]},
                 opposite(truth.claim)};
}

static Answer conjunction(Answer left, Answer right) {
  if (left == NO || right == NO) return NO;
  return left == right ? left : MAYBE;
}

Truth both_true(Truth left, Truth right) {
  if (left.known == YES || right.known == YES) return left.known == YES ? right : left;
  Truth both = {conjunction(left.known, right.known), conjunction(left.usual, right.usual)};
  both.reach[false] = left.reach[false] ? left.reach[false] : right.reach[false];
  uint8_t first = left.usual == YES ? right.reach[true] : left.reach[true];
  uint8_t second = right.usual == YES ? first : right.reach[true];
  both.reach[true] = gravity(first) > gravity(second) ? first : second;
  if (left.claim && right.claim) both.claim = claim_about(NODE_AND, left.claim, right.claim);
  return both;
}

DoubtKind source_of(const Value *value) {
  if (value->kind == VALUE_UNKNOWN && value->reach[0] == value->reach[1]) return value->reach[0];
  return DOUBT_UNKNOWN;
}

const Value *decided_by(Arena *arena, DoubtKind kind, const Value *usual) {
  if (kind < DOUBT_FLAG) return usual ? usually(arena, usual) : UNKNOWN;
  Value value = {VALUE_UNKNOWN, {(uint8_t)kind, (uint8_t)kind}};
  if (usual) value.usual = usually(arena, usual)->usual;
  return value_copy(arena, &value);
}
