// A view of a dict, or a generator, is collected by `list(...)`. A list no longer follows the dict,
// is computed at once, and can be read twice: the fix is safe where none of that shows.

#include "fix/cures.h"
#include "fix/holder.h"
#include "fix/layout.h"

enum { MAX_GENERATORS = 3 };

#define READING_FUNCTIONS                                                                          \
  "len list tuple set frozenset dict sorted reversed enumerate zip sum min max any all iter"
#define READING_METHODS "keys values items get copy"
#define MODEL_GENERATORS                                                                           \
  "parameters named_parameters buffers named_buffers children named_children modules "             \
  "named_modules"
#define ENDLESS_WORDS "count cycle repeat"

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

// The context is the expression that takes the view or makes the generator.
static bool leaves_items_alone(Trail *trail, const Spot *use, Nesting nesting) {
  const Spot *moment = trail->context;
  if (nesting) return false;
  if (runs_before(use, moment) || spot_holds(moment, use) || spot_called(use)) return true;
  if (spot_is_child(use, NODE_SUBSCRIPT, 0)) return !spot_is_target(use->parent);
  return name_in_list(attribute_taken_of(use), READING_METHODS " " MODEL_GENERATORS) ||
         only_reads_items(use) || is_only_tested(use);
}

static bool is_new_collection(const Spot *source) {
  Name callee = name_last_part(library_callee_of(source));
  return is_literal(source) || makes_layer(source) || name_in_list(callee, "dict OrderedDict") ||
         name_is(called_method(source), "state_dict");
}

// Whether the dict or the layer was made in sight, and nothing changes it after the moment.
static bool stays_as_it_is(const Spot *collection, const Spot *moment) {
  Trail trail = {leaves_items_alone, (void *)moment,
                 holder_trail(arena_of(moment), CHANGES_CHILDREN | CHANGES_BUFFERS)};
  trail_add_object(&trail, collection, 0);
  return all_sources(collection, is_new_collection) && trail_is_clear(&trail);
}

static bool only_reads_view(Trail *trail, const Spot *use, Nesting nesting) {
  (void)trail;
  return !nesting && (only_reads_items(use) || is_only_tested(use));
}

bool cure_dict_view(FixDraft *draft) {
  const Spot *view = draft->origin;
  if (!called_method(view).length || !is_built_in_at(view, "list")) return false;
  Trail trail = {only_reads_view, NULL, holder_trail(draft->arena, 0)};
  trail_add(&trail, view, 0);
  draft_doubt(draft,
              !trail_is_clear(&trail) || !stays_as_it_is(spot_child(spot_child(view, 0), 0), view));
  array_each (each, &trail.uses) {
    const Spot *parent = (*each)->parent;
    // Keys and items are sets too, and a list is not.
    bool is_set = spot_is(parent, NODE_BINARY) || spot_is(parent, NODE_ATTRIBUTE) ||
                  (spot_is(parent, NODE_COMPARE) && parent->node->op < OP_IS);
    if (is_set) return false;
  }
  draft_wrap(draft, view, "list");
  return draft_title(draft, "Collect the items with `list(...)`");
}

// `self.parameters()` would also give those that are made after it was called.
static bool is_settled(const Spot *iterable) {
  if (name_is(called_name_of(iterable), "range")) return true;
  if (!name_in_list(called_method(iterable), MODEL_GENERATORS)) return false;
  const Spot *model = spot_child(spot_child(iterable, 0), 0);
  if (!method_of_self(model)) return stays_as_it_is(model, iterable);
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
    if (spot_is(*each, NODE_WHILE) || spot_is(*each, NODE_AWAIT) ||
        (is_generator && callee->node->function->is_async))
      return true;
    if (source && !spot_holds(iterable, source) && may_be_endless(source, depth - 1)) return true;
  }
  return spot_names(iterable, ENDLESS_WORDS);
}

static bool is_stepped_through(const Spot *use) {
  return name_is(called_name_of(call_taking(use)), "next");
}

// An optimizer refuses a generator that is used up, so a second one cannot have been made of it.
static bool goes_to_optimizer(const Spot *use) {
  return name_starts_with(called_name_of(call_taking(use)), "torch.optim.");
}

static bool only_draws_items(Trail *trail, const Spot *use, Nesting nesting) {
  (void)trail;
  return goes_to_optimizer(use) || (!nesting && (is_stepped_through(use) || only_reads_items(use)));
}

static void write_list(FixDraft *draft, const Spot *generator, bool keeps_position) {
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

bool cure_generator(FixDraft *draft) {
  const Spot *generator = draft->origin;
  const Spot *maker =
      spot_is(generator, NODE_CALL) ? definition_of(spot_child(generator, 0)) : NULL;
  if (spot_is(maker, NODE_FUNCTION) && has_decorator(maker, "contextmanager asynccontextmanager"))
    return false;
  bool is_in_sight = maker || spot_is(generator, NODE_COMPREHENSION) ||
                     name_in_list(called_method(generator), MODEL_GENERATORS);
  if (!is_in_sight || may_be_endless(generator, MAX_GENERATORS) ||
      !is_built_in_at(generator, "list") || !is_built_in_at(generator, "iter"))
    return false;
  Trail trail = {only_draws_items, NULL, holder_trail(draft->arena, 0)};
  trail_add(&trail, generator, 0);
  draft_doubt(draft, !trail_is_clear(&trail) || !is_timeless(generator));
  bool is_stepped = false;
  bool may_be_read_twice = trail.uses.count > 1;
  array_each (each, &trail.uses) {
    if (spot_is_child(*each, NODE_ATTRIBUTE, 0)) return false; // `send`, `close`
    is_stepped |= is_stepped_through(*each);
    may_be_read_twice |= !goes_to_optimizer(*each);
  }
  draft_doubt(draft, !is_stepped && may_be_read_twice);
  write_list(draft, generator, is_stepped);
  return draft_title(draft, "Collect the items with `%s`",
                     is_stepped ? "iter(list(...))" : "list(...)");
}
