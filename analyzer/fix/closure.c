// A closure reads its variables when it is called; `functools.partial` reads them once, and copies
// and saves their values. Names are taken from the tokens, because some code is not lowered.

#include "fix/closure.h"

#include "fix/layout.h"

enum { MAX_DERIVATIONS = 6 };

#define FRAME_WORDS "nonlocal locals eval exec __class__"
#define PLAIN_FUNCTIONS "int float bool str len min max abs round sum tuple range"
#define CHANGING_METHODS "append extend insert add update setdefault pop remove clear put write"

static bool is_plain_value(const Spot *value, int depth);

// Whether the variable holds only arguments, and numbers or the like that are made from them.
static bool is_plain_variable(const Variable *variable, int depth) {
  array_each (binding, &variable->bindings) {
    const Spot *statement = (*binding)->parent;
    if (spot_is(*binding, NODE_FUNCTION)) continue;
    const Spot *value =
        spot_is(statement, NODE_AUGMENTED) ? spot_child(statement, 0) : value_of(*binding);
    if (!is_plain_value(value, depth - 1)) return false;
  }
  return true;
}

static bool is_plain_value(const Spot *value, int depth) {
  if (!value || !depth) return false;
  uint32_t first = 0;
  switch (value->node->kind) {
  case NODE_NAME: {
    Name name = value->node->name;
    if (!scope_owning(value, name)) return true;
    Variable variable = variable_at(value, name);
    // `n = n or 1` is as plain as the argument.
    return !method_of_self(value) && (variable.parameter || is_plain_variable(&variable, depth));
  }
  case NODE_CALL: {
    Name callee = called_name_of(value);
    if (!name_in_list(callee, PLAIN_FUNCTIONS) && !name_starts_with(callee, "math.")) return false;
    first = 1;
    break;
  }
  case NODE_UNKNOWN:
  case NODE_LIST:
  case NODE_SET:
  case NODE_DICT:
  case NODE_COMPREHENSION: return false;
  default: break;
  }
  for (uint32_t i = first; i < value->node->count; i++)
    if (value->node->children[i] && !is_plain_value(spot_child(value, i), depth)) return false;
  return true;
}

static bool is_written_through(const Spot *read) {
  while (spot_is_child(read, NODE_ATTRIBUTE, 0) || spot_is_child(read, NODE_SUBSCRIPT, 0))
    read = read->parent;
  return spot_is_target(read) || (spot_is(read, NODE_ATTRIBUTE) && spot_called(read) &&
                                  name_in_list(read->node->name, CHANGING_METHODS));
}

// An argument with attributes is an object, which a copy must now copy too and may fail to. That is
// no news if the model keeps it anyway.
static bool may_refuse_copy(const Variable *variable, const Spot *read) {
  if (!attribute_taken_of(read).length && !spot_is(read->parent, NODE_WITH_ITEM)) return false;
  array_each (other, &variable->reads)
    if (class_of_attribute(target_of(*other))) return false;
  return true;
}

static void judge_binding(Closure *closure, const Spot *definition, const Spot *binding,
                          const Spot *owner) {
  if (are_exclusive(binding, definition)) return;
  const Spot *statement = spot_statement(binding);
  bool is_comprehension = spot_is(owner, NODE_COMPREHENSION);
  bool is_earlier =
      is_comprehension || (spot_precedes(binding, definition) &&
                           (!spot_holds(statement, definition) || spot_is(statement, NODE_FOR) ||
                            spot_is(statement, NODE_WITH)));
  bool can_be_saved = spot_is(binding, NODE_NAME) || spot_is(binding, NODE_FUNCTION);
  closure->is_movable &= is_earlier && can_be_saved && !spot_is(statement, NODE_DELETE) &&
                         scope_around(binding)->node == owner->node;
  closure->is_in_doubt |= share_loop(binding, definition);
}

static void capture(Closure *closure, const Spot *definition, const Spot *owner, Name name) {
  array_each (known, &closure->captured)
    if (name_equals(*known, name)) return;
  array_push(arena_of(definition), &closure->captured, name);
  Variable variable = scope_variable(owner, name);
  array_each (binding, &variable.bindings) judge_binding(closure, definition, *binding, owner);
  closure->is_in_doubt |=
      !is_bound_at(&variable, definition) || !is_plain_variable(&variable, MAX_DERIVATIONS);
  array_each (read, &variable.reads) {
    if (!spot_holds(definition, *read)) continue;
    if (!variable.bindings.count && method_of_self(*read)) {
      closure->method = owner;
      closure->self = name;
      return;
    }
    closure->is_in_doubt |= is_written_through(*read) || may_refuse_copy(&variable, *read);
  }
}

// Whether the word only names a keyword argument, a parameter, or a part of an import.
static bool is_label(const Spot *spot, Span word) {
  const Node *node = spot->node;
  if (node->kind == NODE_FUNCTION || node->kind == NODE_LAMBDA) {
    array_each (parameter, &node->function->parameters)
      if (parameter->span.start == word.start) return true;
    return node->function->name_span.start == word.start;
  }
  if (node->kind == NODE_CLASS) return node->class_syntax->name_span.start == word.start;
  return node->kind == NODE_KEYWORD || node->kind == NODE_IMPORT || node->kind == NODE_IMPORTED;
}

// Where the token is, if it is the name of a variable; else NULL.
static const Spot *variable_spot(File *file, const Tokens *tokens, const Token *token) {
  if (token->kind != TOKEN_NAME || (token > tokens->items && token[-1].kind == TOKEN_DOT))
    return NULL;
  const Spot *spot = spot_around(file, token->span);
  return spot && !is_label(spot, token->span) ? spot : NULL;
}

// Defaults and annotations are evaluated where the function is defined, and capture nothing.
static Span captured_span(const Spot *definition) {
  Span span = definition->node->span;
  if (spot_is(definition, NODE_CLASS)) return span;
  const Node *body = definition->node->function->body;
  if (body->kind == NODE_BLOCK && !body->count) return (Span){span.end, span.end};
  return (Span){body->kind == NODE_BLOCK
                    ? spot_span(spot_child(spot_below(definition, body), 0)).start
                    : body->span.start,
                span.end};
}

static bool needs_own_frame(const Spot *definition) {
  bool is_class = spot_is(definition, NODE_CLASS);
  Spots spots = spots_within(definition);
  array_each (each, &spots) {
    const Node *node = (*each)->node;
    if (node->kind == NODE_UNKNOWN || node->kind == NODE_NONLOCAL) return true;
    if (node->kind == NODE_FUNCTION && node->function->has_error) return true;
    if (node->kind == NODE_NAME && name_in_list(node->name, FRAME_WORDS)) return true;
    if (!is_class && node->count == 1 && name_is(called_name_of(*each), "super")) return true;
  }
  return false;
}

// A worker that imports the function does not run the block that gives such a global its value.
static bool is_set_under_main_guard(const Spot *spot, Name name) {
  const Spot *top = spot_top(spot);
  const Binder *binder = body_binders(&spot->file->unit->body, name);
  return binder && spot_is(top, NODE_IF) && span_holds(binder->piece->span, top->node->span) &&
         spot_names(spot_child(top, 0), "__main__");
}

Closure closure_of(const Spot *definition) {
  File *file = definition->file;
  Closure closure = {.is_movable = !needs_own_frame(definition)};
  Tokens tokens = tokens_in(file, captured_span(definition));
  array_each (token, &tokens) {
    Name name = source_slice(file->unit->source, token->span);
    closure.needs_class |=
        token->kind == TOKEN_NAME && is_mangled(name) && spot_enclosing(definition, NODE_CLASS);
    const Spot *spot = variable_spot(file, &tokens, token);
    const Spot *owner = spot ? scope_owning(spot, name) : NULL;
    closure.is_in_doubt |= spot && !owner && is_set_under_main_guard(spot, name);
    if (!owner || spot_holds(definition, owner)) continue;
    if (spot_is(definition, NODE_CLASS) && name_equals(name, variable_named_by(definition->node)))
      continue;
    capture(&closure, definition, owner, name);
  }
  return closure;
}

bool can_evaluate_above(const Spot *definition, Span span) {
  File *file = definition->file;
  uint32_t top = spot_span(spot_top(definition)).start;
  Tokens tokens = tokens_in(file, span);
  array_each (token, &tokens) {
    if (!variable_spot(file, &tokens, token)) continue;
    Name name = source_slice(file->unit->source, token->span);
    if (scope_owning(definition, name)) return false;
    for (const Binder *binder = body_binders(&file->unit->body, name); binder;
         binder = binder->next)
      if (binder->piece->span.end > top && piece_rebinds(file, binder->piece, name)) return false;
  }
  return true;
}
