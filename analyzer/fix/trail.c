// Steps wait in a queue, and each is taken once. Attributes on objects other than `self` are found
// by their name in the whole project, which is dear, so that comes last and only if all is clear.

#include "fix/trail.h"

// A step of a Nesting. A tuple's places and a dict's keys are told apart, so that
// `return model, loss` does not make the loss a model.
enum { STEP_BITS = 12, MAX_STEPS = 5, STEP_MASK = (1 << STEP_BITS) - 1 };
enum { ANY_ITEM = 1, RESULT, FIRST_PLACE, FIRST_KEY = 256 };

enum { MAX_WALKS_OF_CLASS = 100 };

#define SAME_ITEMS "list tuple reversed iter dict collections.OrderedDict collections.deque"
#define BLIND_METHODS "keys append appendleft extend insert clear update add reverse"

static Nesting wrapped(Nesting nesting, uint64_t step) { return nesting << STEP_BITS | step; }
static Nesting inner(Nesting nesting) { return nesting >> STEP_BITS; }
static uint64_t outer_step(Nesting nesting) { return nesting & STEP_MASK; }

Nesting among_items(Nesting nesting) { return wrapped(nesting, ANY_ITEM); }
Nesting among_pairs(Nesting nesting) { return among_items(wrapped(nesting, FIRST_PLACE + 1)); }

static uint64_t step_at(int64_t place) {
  return place >= 0 && place < FIRST_KEY - FIRST_PLACE ? FIRST_PLACE + (uint64_t)place : ANY_ITEM;
}

static uint64_t step_for_key(Trail *trail, const Spot *key) {
  if (!spot_is(key, NODE_STRING) || !key->node->name.length) return ANY_ITEM;
  uint64_t *step = map_get(&trail->keys, key->node->name);
  if (step) return *step;
  uint64_t next = FIRST_KEY + trail->keys.count;
  if (next > STEP_MASK) return ANY_ITEM;
  map_put(arena_of(key), &trail->keys, key->node->name,
          arena_copy(arena_of(key), &next, sizeof next));
  return next;
}

static bool may_select(Nesting nesting, uint64_t step) {
  return step == ANY_ITEM || outer_step(nesting) == ANY_ITEM || outer_step(nesting) == step;
}

static uint32_t place_of(const Spot *spot) {
  uint32_t place = 0;
  while (spot->parent->node->children[place] != spot->node) place++;
  return place;
}

typedef struct Visit {
  Nesting nesting;
  const struct Visit *next;
} Visit;

// `subject` is a node, or a part of one for what is done once for all of a variable or a class.
static bool is_new(Trail *trail, Arena *arena, const void *subject, Nesting nesting) {
  const Visit *first = id_map_get(&trail->seen, id_of(subject));
  for (const Visit *visit = first; visit; visit = visit->next)
    if (visit->nesting == nesting) return false;
  bool is_too_deep = nesting >> STEP_BITS * (MAX_STEPS - 1);
  trail->is_in_doubt |= is_too_deep;
  id_map_put(arena, &trail->seen, id_of(subject),
             arena_copy(arena, &(Visit){nesting, first}, sizeof(Visit)));
  return !is_too_deep;
}

void trail_add(Trail *trail, const Spot *value, Nesting nesting) {
  if (value && !spot_is_target(value) && is_new(trail, arena_of(value), value->node, nesting))
    array_push(arena_of(value), &trail->pending, (TrailStep){value, nesting});
}

static bool goes_to(Trail *trail, const Spot *value, Nesting nesting) {
  trail_add(trail, value, nesting);
  return true;
}

static void add_all(Trail *trail, const Spots *values, Nesting nesting) {
  array_each (value, values) trail_add(trail, *value, nesting);
}

static void add_variable(Trail *trail, const Spot *scope, Name name, Nesting nesting) {
  Variable variable = scope_variable(scope, name);
  add_all(trail, &variable.reads, nesting);
  // `self.total += value` reads its target too.
  array_each (binding, &variable.bindings)
    if (spot_is((*binding)->parent, NODE_AUGMENTED)) trail_add(trail, (*binding)->parent, nesting);
  trail->is_in_doubt |= spot_is(scope, NODE_CLASS) || scope_reads_its_frame(scope);
}

static void pass(Trail *trail, Callee callee, int64_t place, Name keyword, Nesting nesting);

// A decorator of the project gets the definition as its argument.
static void add_definition(Trail *trail, const Spot *definition, Nesting nesting) {
  const Node *node = definition->node;
  if (!is_new(trail, arena_of(definition), &node->span, nesting)) return;
  Uses mentions = mentions_of(definition);
  trail->is_in_doubt |= mentions.is_partial;
  add_all(trail, &mentions.spots, nesting);
  if (node->kind != NODE_FUNCTION && node->kind != NODE_CLASS) return;
  const Nodes *decorators =
      node->kind == NODE_CLASS ? &node->class_syntax->decorators : &node->function->decorators;
  array_each (decorator, decorators) {
    Callees callees = callees_of(spot_below(definition, *decorator));
    array_each (callee, &callees.found) pass(trail, *callee, 0, (Name){0}, nesting);
  }
}

void trail_add_instances(Trail *trail, const Spot *class) {
  if (!is_new(trail, arena_of(class), class->node->class_syntax, 0)) return;
  array_push(arena_of(class), &trail->by_name, (TrailStep){class, 0});
}

// Each fix in a class walks all of it, which would take for ever in one with thousands of faults.
static bool may_walk(const Spot *class) {
  Round *round = class->file->round;
  uint32_t *walks = id_map_get(&round->walks, id_of(class->node));
  if (!walks) walks = arena_new(round->arena, uint32_t);
  id_map_put(round->arena, &round->walks, id_of(class->node), walks);
  return ++*walks <= MAX_WALKS_OF_CLASS;
}

static void add_selves(Trail *trail, const Spot *class) {
  if (!may_walk(class)) {
    trail->is_in_doubt = true;
    return;
  }
  Spots spots = spots_within(class);
  array_each (spot, &spots) {
    const Spot *method = spot_enclosing(*spot, NODE_FUNCTION);
    if (!method) continue;
    const FunctionSyntax *syntax = method->node->function;
    if (method_of_self(*spot) || name_is(called_name_of(*spot), "super"))
      trail_add(trail, *spot, 0);
    else if (spot_is(*spot, NODE_NAME) && syntax->parameters.count &&
             name_equals((*spot)->node->name, syntax->parameters.items[0].name) &&
             has_decorator(method, "classmethod"))
      trail_add(trail, *spot, wrapped(0, RESULT));
  }
}

static void add_family(Trail *trail, const Spot *class) {
  const Family *family = family_of(class);
  for (uint32_t i = 0; i < family->classes.count; i++) {
    const Spot *relative = family->classes.items[i];
    if (is_new(trail, arena_of(class), relative->node->class_syntax->body, 0))
      add_selves(trail, relative);
    if (!i || i >= family->ancestors) add_definition(trail, relative, wrapped(0, RESULT));
  }
  // These see each value that is stored or read.
  trail->is_in_doubt |=
      family->is_partial || family_defines(family, "__setattr__ __getattribute__");
}

void trail_add_object(Trail *trail, const Spot *object, Nesting nesting) {
  if (spot_is(object, NODE_SUBSCRIPT)) {
    trail_add_object(trail, spot_child(object, 0), among_items(nesting));
    return;
  }
  if (!is_new(trail, arena_of(object), &object->node->count, nesting)) return;
  Spots sources = sources_of(object);
  array_each (each, &sources) {
    const Spot *source = *each;
    if (method_of_self(source))
      trail_add_instances(trail, method_of_self(source)->parent);
    else if (spot_is(source, NODE_NAME) || spot_is(source, NODE_ATTRIBUTE))
      trail_add_store(trail, source, nesting);
    else if (spot_is(source, NODE_SUBSCRIPT))
      trail_add_object(trail, source, nesting);
    else if (!is_constant(source))
      trail_add(trail, source, nesting);
    const Spot *made = spot_is(source, NODE_CALL) ? definition_of(spot_child(source, 0)) : NULL;
    if (spot_is(made, NODE_CLASS) && !nesting) trail_add_instances(trail, made);
  }
}

static void add_attribute(Trail *trail, const Spot *target, Nesting nesting) {
  if (!is_new(trail, arena_of(target), &target->node->name, nesting)) return;
  const Spot *class = class_of_attribute(target);
  if (class) {
    AttributeUses uses = own_attribute_uses(class, target->node->name);
    add_all(trail, &uses.reads, nesting);
    add_all(trail, &uses.outside, nesting);
    trail->is_in_doubt |= uses.is_partial || uses.is_in_class;
  }
  array_push(arena_of(target), &trail->by_name, (TrailStep){target, nesting});
  if (trail->holders) trail_add_object(trail->holders, spot_child(target, 0), 0);
}

static void add_by_name(Trail *trail, const Spot *target, Nesting nesting) {
  Round *round = target->file->round;
  Name name = target->node->name;
  Uses uses = outside_uses(round, name, REACH_ANY);
  array_each (use, &uses.spots) {
    const Spot *call = call_taking(*use);
    if (!spot_is(*use, NODE_STRING))
      trail_add(trail, *use, nesting);
    else if (name_is(called_name_of(call), "getattr"))
      trail_add(trail, call, nesting);
    else
      trail->is_in_doubt |= name_ends_with(called_name_of(call), "attrgetter");
  }
  trail->is_in_doubt |= uses.is_partial;
  if (class_of_attribute(target)) return;
  uses = outside_uses(round, name, REACH_SELF);
  add_all(trail, &uses.spots, nesting);
  trail->is_in_doubt |= uses.is_partial;
}

// `a, b = value`
static void unpack(Trail *trail, const Spot *targets, Nesting nesting) {
  bool is_shifted = false;
  for (uint32_t i = 0; i < targets->node->count; i++) {
    const Spot *item = spot_child(targets, i);
    is_shifted |= spot_is(item, NODE_STARRED);
    if (spot_is(item, NODE_STARRED))
      trail_add_store(trail, spot_child(item, 0), among_items(inner(nesting)));
    else if (may_select(nesting, is_shifted ? ANY_ITEM : step_at(i)))
      trail_add_store(trail, item, inner(nesting));
  }
}

void trail_add_store(Trail *trail, const Spot *target, Nesting nesting) {
  Name name = variable_named_by(target->node);
  const Spot *scope = name.length ? scope_owning(target, name) : NULL;
  if (scope)
    add_variable(trail, scope, name, nesting);
  else if (name.length)
    add_definition(trail, target, nesting);
  else if (spot_is(target, NODE_ATTRIBUTE))
    add_attribute(trail, target, nesting);
  else if (spot_is(target, NODE_SUBSCRIPT))
    trail_add_object(trail, spot_child(target, 0),
                     wrapped(nesting, step_for_key(trail, spot_child(target, 1))));
  else
    unpack(trail, target, nesting);
}

// `place` is -1 for a keyword. With neither, any parameter may get the value.
static void pass(Trail *trail, Callee callee, int64_t place, Name keyword, Nesting nesting) {
  const FunctionSyntax *syntax = callee.function->node->function;
  bool is_spread = place < 0 && !keyword.length;
  for (uint32_t i = callee.bound; i < syntax->parameters.count; i++) {
    const Parameter *parameter = &syntax->parameters.items[i];
    bool collects = parameter->kind >= PARAMETER_REST;
    bool takes = keyword.length ? parameter->kind == PARAMETER_KEYWORDS ||
                                      name_equals(parameter->name, keyword)
                                : parameter->kind == PARAMETER_REST || i == place + callee.bound;
    if (!takes && !is_spread) continue;
    add_variable(trail, callee.function, parameter->name,
                 collects ? among_items(nesting) : nesting);
    if (!is_spread) return;
  }
}

// Each of these returns whether it knows what becomes of the value.

static bool follow_argument(Trail *trail, const Spot *argument, Nesting nesting, bool is_spread) {
  const Spot *call = argument->parent;
  const Spot *callee = spot_child(call, 0);
  int64_t place = place_of(argument) - 1;
  Name method = called_method(call);
  if (name_is(called_name_of(call), "functools.partial")) {
    if (!place) return goes_to(trail, call, nesting);
    callee = spot_child(call, 1), place--;
  }
  Callees callees = callees_of(callee);
  Name keyword = spot_is(argument, NODE_KEYWORD) ? argument->node->name : (Name){0};
  for (uint32_t i = 1; i < place_of(argument); i++)
    is_spread |= call->node->children[i]->kind == NODE_STARRED && !keyword.length;
  array_each (each, &callees.found)
    pass(trail, *each, is_spread || keyword.length ? -1 : place, keyword, nesting);
  bool adds_one = name_in_list(method, "append appendleft insert setdefault") ||
                  (name_is(method, "update") && keyword.length);
  if (imported_name_of(callee).length || !(adds_one || name_in_list(method, "extend update")))
    return !callees.has_others;
  trail_add_object(trail, spot_child(spot_child(call, 0), 0),
                   among_items(adds_one ? nesting : inner(nesting)));
  if (name_is(method, "setdefault")) trail_add(trail, call, nesting);
  return true;
}

// A class, or a function that returns the value.
static bool follow_maker(Trail *trail, const Spot *maker, Nesting nesting) {
  Name taken = attribute_taken_of(maker);
  if (spot_called(maker)) return goes_to(trail, maker->parent, inner(nesting));
  // `Net.from_config(...)` may make one too.
  if (taken.length && spot_called(maker->parent))
    trail_add(trail, maker->parent->parent, inner(nesting));
  return (taken.length && !name_is(taken, "__dict__")) || spot_is(maker->parent, NODE_CLASS) ||
         spot_is(maker->parent, NODE_COMPARE) ||
         name_in_list(called_name_of(call_taking(maker)), "isinstance issubclass super");
}

static bool follow_container_method(Trail *trail, const Spot *call, Nesting nesting) {
  Name method = called_method(call);
  if (name_in_list(method, "get pop popleft setdefault")) {
    if (may_select(nesting, step_for_key(trail, spot_child(call, 1))))
      trail_add(trail, call, inner(nesting));
  } else if (name_in_list(method, "values copy items")) {
    trail_add(trail, call, (name_is(method, "items") ? among_pairs : among_items)(inner(nesting)));
  } else {
    return name_in_list(method, BLIND_METHODS);
  }
  return true;
}

// list(CONTAINER), zip(CONTAINER, other), len(CONTAINER)
static bool follow_built_in(Trail *trail, const Spot *container, Nesting item) {
  const Spot *call = call_taking(container);
  if (!call) return false;
  Name callee = called_name_of(call);
  if (call == container->parent && name_in_list(callee, SAME_ITEMS)) {
    // `dict(pairs)` takes the second of each.
    bool takes_pairs = name_in_list(name_last_part(callee), "dict OrderedDict") &&
                       outer_step(item) == FIRST_PLACE + 1;
    trail_add(trail, call, among_items(takes_pairs ? inner(item) : item));
  } else if (name_in_list(callee, "enumerate zip")) {
    int64_t place = name_is(callee, "zip") ? place_of(container) - 1 : 1;
    trail_add(trail, call, among_items(wrapped(item, step_at(place))));
  } else if (name_is(callee, "next")) {
    trail_add(trail, call, item);
  } else {
    return name_in_list(callee, "len bool isinstance");
  }
  return true;
}

static bool follow_container(Trail *trail, const Spot *container, Nesting nesting) {
  const Spot *parent = container->parent;
  Nesting item = inner(nesting);
  if (spot_is_child(container, NODE_SUBSCRIPT, 0)) {
    const Spot *index = spot_child(parent, 1);
    uint64_t step =
        spot_is(index, NODE_INTEGER) ? step_at(index->node->integer) : step_for_key(trail, index);
    if (may_select(nesting, step))
      trail_add(trail, parent, spot_is(index, NODE_SLICE) ? among_items(item) : item);
  } else if (spot_is_child(container, NODE_FOR, 1) ||
             spot_is_child(container, NODE_FOR_CLAUSE, 1)) {
    if (outer_step(nesting) < FIRST_KEY) trail_add_store(trail, spot_child(parent, 0), item);
  } else if (spot_is(parent, NODE_STARRED) || spot_is(parent, NODE_DOUBLE_STARRED)) {
    if (spot_is(parent->parent, NODE_CALL)) return follow_argument(trail, parent, item, true);
    if (spot_is(parent->parent, NODE_YIELD)) return false;
    trail_add(trail, parent->parent, among_items(item));
  } else if (spot_is(parent, NODE_BINARY)) {
    trail_add(trail, parent, among_items(item));
  } else if (spot_is(parent, NODE_ATTRIBUTE)) {
    return spot_called(parent) && follow_container_method(trail, parent->parent, nesting);
  } else {
    return follow_built_in(trail, container, item) || is_only_tested(container) ||
           (spot_is_child(container, NODE_COMPARE, 1) && parent->node->op >= OP_IN);
  }
  return true;
}

// Python and PyTorch call these methods without naming them.
static bool follow_result(Trail *trail, const Spot *function, Nesting nesting) {
  if (spot_is(function, NODE_LAMBDA)) return goes_to(trail, function, wrapped(nesting, RESULT));
  if (!spot_is(function, NODE_FUNCTION)) return false;
  Name name = function->node->function->name;
  if (spot_is(function->parent, NODE_CLASS) &&
      (name_is(name, "forward") || (name_starts_with(name, "__") && !is_mangled(name))))
    return false;
  bool is_property = has_decorator(function, "property cached_property");
  add_definition(trail, function, is_property ? nesting : wrapped(nesting, RESULT));
  return true;
}

// `def f(scale=value)`
static bool follow_default(Trail *trail, const Spot *value, Nesting nesting) {
  array_each (parameter, &value->parent->node->function->parameters)
    if (parameter->default_value == value->node) {
      add_variable(trail, value->parent, parameter->name, nesting);
      return true;
    }
  return spot_is(value->parent, NODE_LAMBDA) && follow_result(trail, value->parent, nesting);
}

static bool follow_assignment(Trail *trail, const Spot *statement, Nesting nesting) {
  for (uint32_t i = 1; i < statement->node->count; i++) {
    const Spot *target = spot_child(statement, i);
    if (!nesting && (spot_is(target, NODE_TUPLE) || spot_is(target, NODE_LIST))) return false;
    trail_add_store(trail, target, nesting);
  }
  return true;
}

static bool follow_step(Trail *trail, const Spot *value, Nesting nesting) {
  const Spot *parent = value->parent;
  if (spot_is(value, NODE_AUGMENTED)) {
    trail_add_store(trail, spot_child(value, 1), nesting);
    return true;
  }
  if (!parent) return true;
  if (nesting &&
      (outer_step(nesting) == RESULT ? follow_maker : follow_container)(trail, value, nesting))
    return true;
  switch (parent->node->kind) {
  case NODE_ASSIGN:
  case NODE_ANNOTATED: return follow_assignment(trail, parent, nesting);
  case NODE_AUGMENTED: return nesting && follow_assignment(trail, parent, nesting);
  case NODE_WALRUS: trail_add_store(trail, spot_child(parent, 0), nesting); // fall through
  case NODE_OR:
  case NODE_AND: return goes_to(trail, parent, nesting);
  case NODE_CONDITIONAL: return place_of(value) && goes_to(trail, parent, nesting);
  case NODE_TUPLE: return goes_to(trail, parent, wrapped(nesting, step_at(place_of(value))));
  case NODE_LIST: return goes_to(trail, parent, among_items(nesting));
  case NODE_COMPREHENSION:
    return parent->node->op != OP_MAKE_SET && goes_to(trail, parent, among_items(nesting));
  case NODE_PAIR:
    if (!place_of(value)) return false;
    trail_add(trail, parent->parent, wrapped(nesting, step_for_key(trail, spot_child(parent, 0))));
    return true;
  case NODE_RETURN: return follow_result(trail, scope_around(parent), nesting);
  case NODE_YIELD: return follow_result(trail, scope_around(parent), among_items(nesting));
  case NODE_FUNCTION:
  case NODE_LAMBDA: return follow_default(trail, value, nesting);
  case NODE_KEYWORD:
    if (name_is(called_name_of(parent->parent), "dict"))
      return goes_to(trail, parent->parent, among_items(nesting));
    return call_taking(value) && follow_argument(trail, parent, nesting, false);
  case NODE_CALL: return !spot_called(value) && follow_argument(trail, value, nesting, false);
  default: return false;
  }
}

bool is_only_tested(const Spot *use) {
  const Spot *parent = use->parent;
  if (spot_is(parent, NODE_COMPARE))
    return parent->node->children[0]->kind == NODE_NONE ||
           parent->node->children[1]->kind == NODE_NONE;
  return spot_is(parent, NODE_BLOCK) || spot_is(parent, NODE_NOT) || spot_is(parent, NODE_ASSERT) ||
         spot_is(parent, NODE_IF) || spot_is(parent, NODE_WHILE) ||
         spot_is(parent, NODE_IF_CLAUSE) || spot_is_child(use, NODE_CONDITIONAL, 0);
}

// After a doubt, a value is still followed nearby: some uses rule a fix out altogether.
bool trail_is_clear(Trail *trail) {
  uint32_t taken = 0;
  uint32_t named = 0;
  while (!trail->is_in_doubt || (trail->holders != trail && taken < trail->pending.count)) {
    if (taken < trail->pending.count) {
      TrailStep step = trail->pending.items[taken++];
      if (!may_look(step.spot->file->round)) return false;
      if (follow_step(trail, step.spot, step.nesting)) continue;
      if (!step.nesting) array_push(arena_of(step.spot), &trail->uses, step.spot);
      if (!trail->is_harmless(trail, step.spot, step.nesting)) trail->is_in_doubt = true;
    } else if (named < trail->by_name.count) {
      TrailStep step = trail->by_name.items[named++];
      if (spot_is(step.spot, NODE_CLASS))
        add_family(trail, step.spot);
      else
        add_by_name(trail, step.spot, step.nesting);
    } else {
      return !trail->holders || trail->holders == trail || trail_is_clear(trail->holders);
    }
  }
  return false;
}

bool has_only_uses(const Spot *value, UseTest *is_harmless, void *context) {
  Trail trail = {is_harmless, context};
  trail_add(&trail, value, 0);
  return trail_is_clear(&trail);
}
