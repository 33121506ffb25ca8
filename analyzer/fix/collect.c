// A view of a dict, or a generator, is collected by `list(...)`. A list no longer follows the dict,
// is computed at once, and can be read twice: the fix is safe where none of that shows.

#include "fix/consumers.h"
#include "fix/cures.h"
#include "fix/layout.h"

enum { MAX_CALLERS = 3 };

#define READING_FUNCTIONS                                                                          \
  "len list tuple set frozenset dict sorted reversed enumerate zip sum min max any all iter"
#define READING_METHODS "keys values items get copy"
#define MODEL_GENERATORS                                                                           \
  "parameters named_parameters buffers named_buffers children named_children modules "             \
  "named_modules"
#define ENDLESS_WORDS "while count cycle repeat"

static bool only_reads_items(const Spot *spot) {
  if (spot_is_child(spot, NODE_FOR, 1) || spot_is_child(spot, NODE_FOR_CLAUSE, 1) ||
      spot_is(spot->parent, NODE_STARRED) || spot_is(spot->parent, NODE_DOUBLE_STARRED))
    return true;
  if (spot_is_child(spot, NODE_COMPARE, 1))
    return spot->parent->node->op == OP_IN || spot->parent->node->op == OP_NOT_IN;
  const Spot *call = call_taking(spot);
  return name_in_list(called_name_of(call), READING_FUNCTIONS) ||
         name_is(called_method(call), "join");
}

static bool leaves_dict_alone(const Spot *spot) {
  if (spot_is_child(spot, NODE_SUBSCRIPT, 0)) return !spot_is_target(spot->parent);
  if (spot_is_child(spot, NODE_ATTRIBUTE, 0))
    return name_in_list(spot->parent->node->name, READING_METHODS);
  return only_reads_items(spot) || name_starts_with(called_name_of(call_taking(spot)), "torch.nn.");
}

static bool may_change_after(const Spot *dict, const Spot *moment, int callers);

// Which argument is the dict is not worked out: none that the callers pass may change.
static bool may_change_in_callers(const Spot *function, int callers) {
  bool is_constructor =
      name_is(function->node->function->name, "__init__") && spot_is(function->parent, NODE_CLASS);
  if (!callers || (is_constructor && family_of(function->parent)->has_subclasses)) return true;
  Uses references = references_to(is_constructor ? function->parent : function);
  array_each (reference, &references.spots) {
    const Spot *call = spot_called(*reference);
    for (uint32_t i = 1; call && i < call->node->count; i++) {
      const Spot *argument = spot_child(call, i);
      if (spot_is(argument, NODE_KEYWORD)) argument = spot_child(argument, 0);
      if (may_change_after(argument, call, callers - 1)) return true;
    }
  }
  return references.is_partial;
}

static bool may_change_after(const Spot *dict, const Spot *moment, int callers) {
  if (!spot_is(dict, NODE_NAME) && !spot_is(dict, NODE_ATTRIBUTE))
    return spot_is(dict, NODE_SUBSCRIPT) || spot_is(dict, NODE_CONDITIONAL) ||
           spot_is(dict, NODE_OR) || name_is(called_name_of(dict), "vars") ||
           spot_is(dict, NODE_STARRED) || spot_is(dict, NODE_DOUBLE_STARRED);
  Uses consumers = consumers_of_variable(dict);
  array_each (each, &consumers.spots)
    if (!leaves_dict_alone(*each) && !runs_before(*each, moment) && !spot_holds(moment, *each))
      return true;
  if (consumers.is_partial || !spot_is(dict, NODE_NAME)) return consumers.is_partial;
  const Spot *scope = scope_owning(dict, dict->node->name);
  Variable variable = variable_at(dict, dict->node->name);
  array_each (binding, &variable.bindings) {
    const Spot *value = value_of(*binding);
    if (!value || spot_is(value, NODE_NAME) || spot_is(value, NODE_ATTRIBUTE)) return true;
  }
  return variable.parameter && may_change_in_callers(scope, callers);
}

bool cure_dict_view(Draft *draft) {
  const Spot *view = draft->origin;
  if (!called_method(view).length || !is_built_in_at(view, "list")) return false;
  Uses consumers = consumers_of(view);
  array_each (each, &consumers.spots) {
    const Spot *parent = (*each)->parent;
    // Keys and items are sets too, and a list is not.
    bool is_set = spot_is(parent, NODE_BINARY) || spot_is(parent, NODE_ATTRIBUTE) ||
                  (spot_is(parent, NODE_COMPARE) && parent->node->op < OP_IS);
    if (is_set) return false;
    draft_doubt(draft, !only_reads_items(*each));
  }
  draft_doubt(draft, consumers.is_partial ||
                         may_change_after(spot_child(spot_child(view, 0), 0), view, MAX_CALLERS));
  draft_wrap(draft, view, "list");
  return draft_title(draft, "Collect the items with `list(...)`");
}

// `self.parameters()` would also give those that are made after it was called.
static bool is_settled(const Spot *iterable) {
  if (name_is(called_name_of(iterable), "range")) return true;
  if (!name_in_list(called_method(iterable), MODEL_GENERATORS)) return false;
  const Spot *model = spot_child(spot_child(iterable, 0), 0);
  if (!method_of_self(model)) return true;
  Variable self = variable_at(model, model->node->name);
  array_each (read, &self.reads)
    if (spot_precedes(iterable, *read)) return false;
  return true;
}

// Whether it gives the same items now as later, and does nothing else.
static bool is_timeless(const Spot *generator) {
  if (!spot_is(generator, NODE_COMPREHENSION)) return is_settled(generator);
  const Spot *iterable = spot_child(spot_child(generator, 1), 1);
  Spots spots = spots_within(generator);
  array_each (each, &spots) {
    if (spot_holds(iterable, *each)) continue;
    if (spot_is(*each, NODE_CALL) || spot_is(*each, NODE_ATTRIBUTE)) return false;
    const Spot *owner =
        spot_is(*each, NODE_NAME) ? scope_owning(*each, (*each)->node->name) : generator;
    if (!owner || owner->node != generator->node) return false;
  }
  return is_settled(iterable);
}

static bool may_be_endless(const Spot *iterable, int depth) {
  if (!depth) return true;
  Spots spots = spots_within(iterable);
  array_each (each, &spots) {
    const Spot *callee = spot_is(*each, NODE_CALL) ? definition_of(spot_child(*each, 0)) : NULL;
    bool is_generator = spot_is(callee, NODE_FUNCTION) && callee->node->function->is_generator;
    const Spot *source = is_generator ? callee : sole_value_of(*each);
    if (source && !spot_holds(iterable, source) && may_be_endless(source, depth - 1)) return true;
  }
  return spot_has_word(iterable, ENDLESS_WORDS " async await");
}

// PyTorch takes a list wherever it takes a generator. The project's own code may call `next`.
static bool goes_to_torch(const Spot *value) {
  while (spot_is(value->parent, NODE_PAIR) || spot_is(value->parent, NODE_DICT) ||
         spot_is(value->parent, NODE_LIST))
    value = value->parent;
  return name_starts_with(called_name_of(call_taking(value)), "torch.");
}

static void write_list(Draft *draft, const Spot *generator, bool keeps_position) {
  Arena *arena = draft->arena;
  draft->is_void |= name_is(called_name_of(call_taking(generator)), "list");
  const char *text = text_in(generator->file, generator->node->span);
  bool has_parentheses = spot_is(generator, NODE_COMPREHENSION);
  text = arena_printf(arena, has_parentheses ? "list%s" : "list(%s)", text);
  if (keeps_position) text = arena_printf(arena, "iter(%s)", text);
  // In `f(x for x in xs)` they are the call's too.
  const Spot *call = call_taking(generator);
  if (call && call->node->span.end == generator->node->span.end)
    text = arena_printf(arena, "(%s)", text);
  draft_replace(draft, generator, text);
}

bool cure_generator(Draft *draft) {
  const Spot *generator = draft->origin;
  bool is_in_sight = spot_is(generator, NODE_COMPREHENSION) ||
                     name_in_list(called_method(generator), MODEL_GENERATORS) ||
                     (spot_is(generator, NODE_CALL) && definition_of(spot_child(generator, 0)));
  if (!is_in_sight || may_be_endless(generator, MAX_CALLERS) ||
      !is_built_in_at(generator, "list") || !is_built_in_at(generator, "iter"))
    return false;
  Uses consumers = consumers_of(generator);
  bool is_stepped = false;
  bool may_be_read_twice = consumers.spots.count > 1;
  array_each (each, &consumers.spots) {
    if (spot_is_child(*each, NODE_ATTRIBUTE, 0)) return false; // `send`, `close`
    bool steps = name_is(called_name_of(call_taking(*each)), "next");
    is_stepped |= steps;
    draft_doubt(draft, !steps && !only_reads_items(*each) && !goes_to_torch(*each));
    may_be_read_twice |= class_of_attribute(*each) || spot_enclosing(*each, NODE_FOR) ||
                         spot_enclosing(*each, NODE_WHILE);
  }
  draft_doubt(draft, consumers.is_partial || !is_timeless(generator));
  draft_doubt(draft, !is_stepped && may_be_read_twice);
  write_list(draft, generator, is_stepped);
  return draft_title(draft, "Collect the items with `%s`",
                     is_stepped ? "iter(list(...))" : "list(...)");
}
