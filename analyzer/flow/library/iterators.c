// Ranges and iterators, and the functions that take their items.

#include "flow/library/behaviours.h"

// A longer range runs as one pass. A package builds the stages of a backbone in such a loop, and no
// root of its own tries those that the first pass does not.
enum { MAX_UNROLLED_RANGE = 3, MAX_UNROLLED_IN_PACKAGE = 5 };

static const Value *makes_range(Evaluator *ev, const Call *call) {
  bool has_start = call->arguments.count > 1;
  const Value *start = has_start ? first_argument(call) : integer_value(ev->arena, 0);
  const Value *stop = argument_or(call, has_start, NULL, UNKNOWN);
  const Value *range = new_container(ev, OBJECT_LIST, NULL);
  range->object->type = call->symbol;
  const Value *count = binary_operation(ev, OP_SUBTRACT, stop, start, NULL);
  int64_t most = is_in_package(ev) ? MAX_UNROLLED_IN_PACKAGE : MAX_UNROLLED_RANGE;
  if (count->kind == VALUE_INTEGER && count->integer <= most && call->arguments.count < 3) {
    for (int64_t i = 0; i < count->integer; i++)
      append_item(ev, range->object,
                  binary_operation(ev, OP_ADD, start, integer_value(ev->arena, i), NULL), NULL);
    return range;
  }
  if (stop->kind == VALUE_INTEGER && call->arguments.count < 3)
    range->object->inner = integer_value(ev->arena, stop->integer - 1);
  append_item(ev, range->object, usually(ev->arena, start), NULL);
  make_inexact(&ev->heap, range->object->items, true);
  return range;
}

// An iterator that is copied or pickled takes its sources along.
static const Value *lazy_result(Evaluator *ev, const Call *call, const Elements *elements) {
  const Value *iterator = iterator_over(ev, elements);
  iterator->object->type = call->symbol;
  array_each (argument, &call->arguments) {
    Step step = {STEP_ITEM, .site = {call->site.module, argument->node}, .chosen = argument->node};
    table_append(&ev->heap, iterator->object->attributes)->value =
        stepped(ev, argument->value, step);
  }
  return iterator;
}

static const Value *iterates(Evaluator *ev, const Call *call) {
  const Value *source = likeliest(first_argument(call));
  const Object *object = object_of(source);
  if (object && object->kind == OBJECT_ITERATOR && !object->type) return source;
  const Value *own = own_iterator(ev, source);
  if (own) return own;
  const Symbol *method =
      object && object->type ? listed_member(object->type, name_of("__iter__")) : NULL;
  if (method) {
    tell(ev, (Event){EVENT_ITERATE, object->site, source});
    return call_with(ev, library_method(ev, method, source), call->site, NULL, NULL, NULL);
  }
  Elements elements = elements_of(ev, source);
  // An iterator over a dict or one of its views pickles as a list of what is left.
  return object && object->kind == OBJECT_ITERATOR ? iterator_over(ev, &elements)
                                                   : lazy_result(ev, call, &elements);
}

static const Value *reverses(Evaluator *ev, const Call *call) {
  Elements elements = elements_of(ev, first_argument(call));
  Alternative *items = elements.items.items;
  for (uint32_t low = 0, high = elements.items.count; low + 1 < high; low++, high--) {
    Alternative swapped = items[low];
    items[low] = items[high - 1];
    items[high - 1] = swapped;
  }
  return iterator_over(ev, &elements);
}

static Elements at_least_one(Evaluator *ev, const Value *iterable) {
  Elements elements = elements_of(ev, iterable);
  if (!elements.is_exact && !elements.items.count)
    array_push(ev->arena, &elements.items, (Alternative){UNKNOWN, NULL});
  return elements;
}

static const Value *enumerates(Evaluator *ev, const Call *call) {
  Elements elements = at_least_one(ev, first_argument(call));
  const Value *start = argument_or(call, 1, "start", integer_value(ev->arena, 0));
  bool is_counted = elements.is_exact;
  for (uint32_t i = 0; i < elements.items.count; i++) {
    Alternative *item = &elements.items.items[i];
    const Value *index = binary_operation(ev, OP_ADD, start, integer_value(ev->arena, i), NULL);
    item->value = tuple_of(ev, is_counted ? index : usually(ev->arena, index), item->value);
    is_counted &= !item->doubt;
  }
  return lazy_result(ev, call, &elements);
}

// Sources of unknown length are cycled, so that each known item meets something.
static const Value *zips(Evaluator *ev, const Call *call) {
  Array(Elements) sources = {0};
  Elements rows = {.is_exact = !call->has_more_positional};
  uint32_t shortest = UINT32_MAX;
  uint32_t longest = 0;
  array_each (argument, &call->arguments) {
    if (argument->keyword.length) continue;
    Elements source = at_least_one(ev, argument->value);
    array_push(ev->arena, &sources, source);
    rows.is_exact &= source.is_exact;
    if (source.is_exact && source.items.count < shortest) shortest = source.items.count;
    if (source.items.count > longest) longest = source.items.count;
  }
  for (uint32_t i = 0; i < shortest && i < longest && take_step(ev); i++) {
    const Value *row = new_container(ev, OBJECT_TUPLE, NULL);
    array_each (source, &sources) {
      const Value *item = source->items.items[i % source->items.count].value;
      append_item(ev, row->object,
                  !source->is_exact && is_constant(item) ? usually(ev->arena, item) : item, NULL);
    }
    make_inexact(&ev->heap, row->object->items, call->has_more_positional);
    array_push(ev->arena, &rows.items, (Alternative){row, NULL});
  }
  return lazy_result(ev, call, &rows);
}

static const Value *maps(Evaluator *ev, const Call *call) {
  Elements elements = at_least_one(ev, argument_or(call, 1, NULL, UNKNOWN));
  array_each (item, &elements.items)
    item->value = call_with(ev, first_argument(call), call->site, item->value, NULL, NULL);
  return lazy_result(ev, call, &elements);
}

static const Value *filters(Evaluator *ev, const Call *call) {
  Elements elements = elements_of(ev, argument_or(call, 1, NULL, UNKNOWN));
  const Doubt *doubt = doubt_saying(ev, "when the filter lets it through");
  Elements kept = {.is_exact = elements.is_exact};
  array_each (item, &elements.items) {
    const Value *test = first_argument(call);
    Answer passes = truth_of(test->kind == VALUE_NONE
                                 ? item->value
                                 : call_with(ev, test, call->site, item->value, NULL, NULL))
                        .known;
    if (passes != NO)
      array_push(ev->arena, &kept.items,
                 (Alternative){item->value, passes == YES ? item->doubt : doubt});
  }
  return lazy_result(ev, call, &kept);
}

static const Value *folds(Evaluator *ev, const Call *call) {
  Elements elements = at_least_one(ev, argument_or(call, 1, NULL, UNKNOWN));
  const Value *total = argument_or(call, 2, "initial", NULL);
  array_each (item, &elements.items)
    total = total ? call_with(ev, first_argument(call), call->site, total, item->value, NULL)
                  : item->value;
  return total ? total : UNKNOWN;
}

static const Value *chains(Evaluator *ev, const Call *call) {
  Elements all = {.is_exact = !call->has_more_positional};
  array_each (argument, &call->arguments) {
    Elements part = elements_of(ev, argument->value);
    all.is_exact &= part.is_exact;
    array_each (item, &part.items) array_push(ev->arena, &all.items, *item);
  }
  return lazy_result(ev, call, &all);
}

static const Value *gives_next(Evaluator *ev, const Call *call) {
  const Value *own = next_item(ev, first_argument(call));
  if (own) return own;
  Elements elements = elements_of(ev, first_argument(call));
  const Value *item = elements.items.count ? elements.items.items[0].value : UNKNOWN;
  if (item->kind == VALUE_TENSOR) return item;
  return is_constant(item) ? UNKNOWN : any_element(ev, &elements);
}

const LibraryEntry iterator_entries[] = {
    {"range", makes_range, TRAIT_BUILT_IN},
    {"iter", iterates, TRAIT_BUILT_IN},
    {"next", gives_next, TRAIT_BUILT_IN},
    {"reversed", reverses, TRAIT_BUILT_IN},
    {"enumerate", enumerates, TRAIT_BUILT_IN},
    {"zip", zips, TRAIT_BUILT_IN},
    {"map", maps, TRAIT_BUILT_IN},
    {"filter", filters, TRAIT_BUILT_IN},
    {"itertools.chain", chains},
    {"functools.reduce", folds},
    {"tqdm.{tqdm auto.tqdm notebook.tqdm}", returns_argument},
    {0},
};
