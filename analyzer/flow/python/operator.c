// Arithmetic and comparisons. Constants are folded, because they decide which layers get built.

#include <math.h>

#include "flow/evaluator.h"
#include "flow/torch/tensor.h"

enum { MAX_REPEATED_ITEMS = 16 };

// Up to here a double holds every integer, so integers can be folded as doubles.
#define LARGEST_EXACT 9e15

static double number_of(const Value *value) {
  return value->kind == VALUE_FLOAT ? value->real : (double)value->integer;
}

static double folded(Operator op, double a, double b) {
  switch (op) {
  case OP_ADD: return a + b;
  case OP_SUBTRACT: return a - b;
  case OP_MULTIPLY: return a * b;
  case OP_DIVIDE: return b != 0 ? a / b : NAN;
  case OP_FLOOR_DIVIDE: return b != 0 ? floor(a / b) : NAN;
  case OP_MODULO: return b != 0 ? a - floor(a / b) * b : NAN;
  case OP_POWER: return pow(a, b);
  default: return NAN;
  }
}

static const Value *fold_numbers(Evaluator *ev, Operator op, const Value *left,
                                 const Value *right) {
  double result = folded(op, number_of(left), number_of(right));
  if (!(fabs(result) < LARGEST_EXACT)) return UNKNOWN;
  bool is_float = left->kind == VALUE_FLOAT || right->kind == VALUE_FLOAT || op == OP_DIVIDE ||
                  result != floor(result);
  return is_float ? float_value(ev->arena, result) : integer_value(ev->arena, (int64_t)result);
}

const Value *unary_operation(Evaluator *ev, Operator op, const Value *operand) {
  if (is_tensor(operand)) return derived_tensor(ev, operand);
  const Value *own = overloaded_unary(ev, op, operand);
  if (own) return own;
  if (op == OP_INVERT) return UNKNOWN;
  return binary_operation(ev, op, integer_value(ev->arena, 0), operand, NULL);
}

static bool is_plain_sequence(const Value *value) {
  return value->kind == VALUE_OBJECT &&
         (value->object->kind == OBJECT_LIST || value->object->kind == OBJECT_TUPLE);
}

static const Value *concatenated(Evaluator *ev, const Value *left, const Value *right) {
  const Value *model = is_plain_sequence(left) ? left : right;
  Elements first = elements_of(ev, left);
  Elements second = elements_of(ev, right);
  const Value *result = container_of(ev, model->object->kind, &first);
  extend_items(ev, result->object, &second);
  SET_FACT(&ev->heap, result->object, is_model, model->object->is_model);
  return result;
}

static const Value *repeated(Evaluator *ev, const Value *sequence, const Value *times) {
  Elements elements = elements_of(ev, sequence);
  const Value *result = new_container(ev, sequence->object->kind, NULL);
  bool is_short =
      times->kind == VALUE_INTEGER && times->integer <= MAX_REPEATED_ITEMS &&
      (times->integer <= 0 || times->integer * elements.items.count <= MAX_REPEATED_ITEMS);
  for (int64_t i = 0; i < (is_short ? times->integer : 1); i++)
    extend_items(ev, result->object, &elements);
  make_inexact(&ev->heap, result->object->items, !is_short);
  return result;
}

static const Value *sequence_operation(Evaluator *ev, Operator op, const Value *left,
                                       const Value *right) {
  if (op == OP_ADD) return concatenated(ev, left, right);
  if (op != OP_MULTIPLY) return UNKNOWN;
  return is_plain_sequence(left) ? repeated(ev, left, right) : repeated(ev, right, left);
}

static const Value *formatted(Evaluator *ev, const Value *template, const Value *operand) {
  Values fields = {0};
  if (!is_plain_sequence(operand)) {
    array_push(ev->arena, &fields, operand);
  } else {
    Elements elements = elements_of(ev, operand);
    array_each (item, &elements.items) array_push(ev->arena, &fields, item->value);
  }
  return filled_template(ev, template, &fields, '%');
}

static const Value *merged_dicts(Evaluator *ev, const Value *left, const Value *right) {
  const Value *result = new_container(ev, OBJECT_DICT, NULL);
  update_items(ev, result->object, left);
  update_items(ev, result->object, right);
  return result;
}

static bool is_of_type(const Value *value, const Symbol *type) {
  return value->kind == VALUE_OBJECT && value->object->type == type;
}

bool is_array(const Value *value) { return value->kind == VALUE_OBJECT && value->object->is_array; }

static const Value *object_operation(Evaluator *ev, Operator op, const Value *left,
                                     const Value *right, const Node *node) {
  if (is_plain_sequence(left) || is_plain_sequence(right))
    return sequence_operation(ev, op, left, right);
  if (op == OP_BIT_OR && left->kind == VALUE_OBJECT && left->object->kind == OBJECT_DICT)
    return merged_dicts(ev, left, right);
  if (op == OP_DIVIDE && is_of_type(left, ev->library->path_type))
    return child_path(ev, left, right, here(ev, node));
  // An unknown operand could be a tensor, which would win.
  if (is_array(left) && (is_array(right) || is_number(usual_value(right)))) return left;
  // total / len(batches)
  if (is_array(left) && op == OP_DIVIDE && is_plain(right)) return left;
  return is_array(right) && is_number(usual_value(left)) ? right : UNKNOWN;
}

// rank % 8, args.layers > 2
static DoubtKind joint_source(const Value *left, const Value *right) {
  return source_of(left) ? source_of(left) : source_of(right);
}

const Value *binary_operation(Evaluator *ev, Operator op, const Value *left, const Value *right,
                              const Node *node) {
  if (is_number(left) && is_number(right)) return fold_numbers(ev, op, left, right);
  const Value *own = overloaded(ev, "", op, left, right, node);
  if (!own) own = overloaded(ev, "r", op, right, left, node);
  if (own) return own;
  if (op == OP_MODULO && is_textual(usual_value(left))) return formatted(ev, left, right);
  if (is_tensor(left) || is_tensor(right))
    return (op == OP_MATMUL ? joined_tensors : combined_tensors)(ev, (const Value *[]){left, right},
                                                                 2, here(ev, node));
  const Value *a = usual_value(left);
  const Value *b = usual_value(right);
  if (is_number(a) && is_number(b))
    return decided_by(ev->arena, joint_source(left, right), fold_numbers(ev, op, a, b));
  if (joint_source(left, right) > DOUBT_CONFIGURATION && a->kind <= VALUE_FLOAT &&
      b->kind <= VALUE_FLOAT)
    return decided_by(ev->arena, joint_source(left, right), NULL);
  if (op == OP_ADD && (is_textual(a) || is_textual(b)))
    return joined_text(ev, &(Values){(const Value *[]){left, right}, 2, 2}, "");
  return object_operation(ev, op, likeliest(left), likeliest(right), node);
}

static Answer ordered(Operator op, int order) {
  switch (op) {
  case OP_LESS: return answer_of(order < 0);
  case OP_LESS_EQUAL: return answer_of(order <= 0);
  case OP_GREATER: return answer_of(order > 0);
  case OP_GREATER_EQUAL: return answer_of(order >= 0);
  default: return answer_of(order == 0);
  }
}

static bool order_of_constants(const Value *a, const Value *b, int *order) {
  if (is_number(a) && is_number(b)) {
    *order = (number_of(a) > number_of(b)) - (number_of(a) < number_of(b));
    return true;
  }
  if (a->kind != VALUE_STRING || b->kind != VALUE_STRING) return false;
  uint32_t shared = a->text.length < b->text.length ? a->text.length : b->text.length;
  *order = shared ? memcmp(a->text.data, b->text.data, shared) : 0;
  if (!*order) *order = (a->text.length > shared) - (b->text.length > shared);
  return true;
}

// Versions are compared as tuples of numbers.
static bool order_of(const Value *a, const Value *b, int *order) {
  if (!is_plain_sequence(a) || !is_plain_sequence(b)) return order_of_constants(a, b, order);
  const Table *first = a->object->items;
  const Table *second = b->object->items;
  if (first->is_inexact || second->is_inexact) return false;
  for (uint32_t i = 0; i < first->slots.count && i < second->slots.count; i++) {
    if (!order_of_constants(first->slots.items[i]->value, second->slots.items[i]->value, order))
      return false;
    if (*order) return true;
  }
  *order = (first->slots.count > second->slots.count) - (first->slots.count < second->slots.count);
  return true;
}

// A value of which we know the identity, so that it differs from any other such value.
static bool is_distinct(const Value *value) {
  if (value->kind == VALUE_LIBRARY) return value->symbol->is_listed && !value->receiver;
  if (value->kind == VALUE_OBJECT)
    return value->object->is_model ||
           (value->object->class && (value->object->class->traits & TRAIT_ENUM));
  return value->kind == VALUE_MODULE || value->kind == VALUE_FUNCTION || value->kind == VALUE_CLASS;
}

// We keep a private attribute as `__name`, and __dict__ has it as `_Class__name`.
static bool is_mangled_as(const Value *private, const Value *mangled) {
  if (private->kind != VALUE_STRING || mangled->kind != VALUE_STRING) return false;
  Name name = private->text;
  Name whole = mangled->text;
  return name_starts_with(name, "__") && !name_ends_with(name, "__") &&
         name_starts_with(whole, "_") && whole.length > name.length &&
         memcmp(whole.data + whole.length - name.length, name.data, name.length) == 0;
}

// f"{folder}/best.pt" == ""
static bool is_never_empty(const Value *text, const Value *empty) {
  if (text->kind != VALUE_TEXT || empty->kind != VALUE_STRING || empty->text.length) return false;
  for (uint32_t i = 0; i < text->text.length; i++)
    if (text->text.data[i] != *WILDCARD) return true;
  return false;
}

Answer are_equal(const Value *a, const Value *b) {
  int order = 0;
  if (same_value(a, b) || is_mangled_as(a, b) || is_mangled_as(b, a)) return YES;
  if (order_of(a, b, &order)) return answer_of(order == 0);
  if (a->kind == VALUE_UNKNOWN || b->kind == VALUE_UNKNOWN) return MAYBE;
  if (a->kind == VALUE_CHOICE || b->kind == VALUE_CHOICE) return MAYBE;
  if (a->kind == VALUE_NONE || b->kind == VALUE_NONE) return NO;
  if (is_never_empty(a, b) || is_never_empty(b, a)) return NO;
  if (is_constant(a) && is_constant(b)) return NO;
  if (is_distinct(a) && is_distinct(b)) return NO;
  bool is_callable_and_constant = (is_constant(a) && b->kind != VALUE_OBJECT && is_distinct(b)) ||
                                  (is_constant(b) && a->kind != VALUE_OBJECT && is_distinct(a));
  return is_callable_and_constant ? NO : MAYBE;
}

static Answer compare_known(Evaluator *ev, Operator op, const Value *left, const Value *right) {
  int order = 0;
  switch (op) {
  case OP_EQUAL:
  case OP_IS: return are_equal(left, right);
  case OP_NOT_EQUAL:
  case OP_IS_NOT: return negated(are_equal(left, right));
  case OP_IN: return contains(ev, right, left);
  case OP_NOT_IN: return negated(contains(ev, right, left));
  default: return order_of(left, right, &order) ? ordered(op, order) : MAYBE;
  }
}

// `a != b` denies `a == b`, and `a >= b` denies `a < b`. What a container holds may change.
static Claim claim_of_comparison(Operator op, const Value *left, const Value *right) {
  uint64_t a = token_of(left);
  uint64_t b = a ? token_of(right) : 0;
  if (!b || op == OP_IN || op == OP_NOT_IN) return 0;
  bool is_denial =
      op == OP_NOT_EQUAL || op == OP_IS_NOT || op == OP_GREATER_EQUAL || op == OP_LESS_EQUAL;
  Claim claim = claim_about(OP_EQUAL, a + b, 0);
  if (op == OP_LESS || op == OP_GREATER_EQUAL) claim = claim_about(OP_LESS, a, b);
  if (op == OP_GREATER || op == OP_LESS_EQUAL) claim = claim_about(OP_LESS, b, a);
  return is_denial ? opposite(claim) : claim;
}

// def forward(self, x, mask)
static bool is_required_input(const Evaluator *ev, const Value *value) {
  const Object *object = value->kind == VALUE_UNKNOWN && !value->usual ? value->object : NULL;
  return object && object->is_argument && ev->mode.running && ev->frame->function &&
         object->site.node == ev->frame->function->node;
}

const Value *comparison(Evaluator *ev, Operator op, const Value *left, const Value *right,
                        const Node *node) {
  if (op < OP_IS && (is_tensor(left) || is_tensor(right)))
    return detached_tensor(ev,
                           combined_tensors(ev, (const Value *[]){left, right}, 2, here(ev, node)));
  if (op < OP_IS && is_array(left) && (is_array(right) || is_number(right))) return left;
  if (op < OP_IS && is_array(right) && is_number(left)) return right;
  // A package keeps tables for its users to add to, and few do.
  if ((op == OP_IN || op == OP_NOT_IN) && is_in_package(ev) && right->kind == VALUE_OBJECT &&
      left->kind == VALUE_STRING && right->object->kind != OBJECT_INSTANCE &&
      is_registry(right->object)) {
    if (right->object->kind == OBJECT_DICT) stored_item(ev, right->object, left);
    if (contains(ev, right, left) == MAYBE) return usually(ev->arena, bool_value(op == OP_NOT_IN));
  }
  Answer answers[MAX_ALTERNATIVES] = {MAYBE};
  for (uint32_t i = 0; i < alternative_count(left); i++)
    answers[i] = compare_known(ev, op, alternative_at(left, i).value, right);
  if (left->kind != VALUE_CHOICE && answers[0] != MAYBE) return value_of_answer(answers[0]);
  Truth truth = truth_by_alternative(left, answers,
                                     compare_known(ev, op, usual_value(left), usual_value(right)));
  if (left->kind == VALUE_CHOICE) return value_of_truth(ev->arena, truth);
  truth.claim = claim_of_comparison(op, left, right);
  // Only a flag can be left out, and so be None.
  DoubtKind source = joint_source(left, right);
  if (source <= DOUBT_CONFIGURATION || right->kind != VALUE_NONE)
    truth.reach[false] = truth.reach[true] = (uint8_t)source;
  // Nobody requires an argument in order to be given None each time.
  if (right == NONE && is_required_input(ev, left))
    truth.reach[op == OP_IS_NOT || op == OP_NOT_EQUAL] = DOUBT_DATA;
  return value_of_truth(ev->arena, truth);
}
