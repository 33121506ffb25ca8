// pickle finds a class by its name at the top of its file, so the class is given that name or
// place.

#include "fix/closure.h"
#include "fix/cures.h"
#include "fix/layout.h"

bool cure_misnamed_class(Draft *draft) {
  const Spot *call = draft->origin;
  const Spot *target = spot_is(call, NODE_CALL) ? target_of(call) : NULL;
  if (!spot_is(target, NODE_NAME) || scope_around(target)) return false;
  const Spot *given = spot_child(call, 1);
  Name name = target->node->name;
  if (!spot_is(given, NODE_STRING) || name_equals(given->node->name, name) ||
      variable_at(target, name).bindings.count != 1)
    return false;
  // Code may compare `__name__` with the old name.
  Uses mentions = {0};
  add_mentions(&mentions, call->file, file_span(call->file), given->node->name);
  draft_doubt(draft, mentions.spots.count > 1);
  draft_replace(draft, given, quoted(call->file, name));
  return draft_title(draft, "Name the class `%.*s`, as its variable is", NAME_ARG(name));
}

// Whether the name is used for nothing but this class, so that it can become a global.
static bool owns_name(const Spot *class) {
  File *file = class->file;
  Name name = class->node->class_syntax->name;
  Variable variable = variable_at(class, name);
  Span scope = scope_around(class)->node->span;
  Span found;
  return !variable.parameter && variable.bindings.count == 1 &&
         !body_binders(&file->unit->body, name_of("*")) &&
         !find_word(file, (Span){0, scope.start}, name, &found) &&
         !find_word(file, (Span){scope.end, file_span(file).end}, name, &found);
}

// Whether what runs when the class is defined can run earlier, and once.
static bool has_only_methods(const Spot *class) {
  const ClassSyntax *syntax = class->node->class_syntax;
  array_each (base, &syntax->bases)
    if (!can_evaluate_above(class, (*base)->span)) return false;
  array_each (piece, &syntax->body->pieces) {
    const Spot *method = spot_of_piece(class->file, class, piece);
    if (!spot_is(method, NODE_FUNCTION)) return false;
    Span header = {piece->span.start,
                   unit_statement_at(class->file->unit, method->node->span.start).end};
    if (header.end > method->node->function->body->span.start)
      header.end = method->node->function->body->span.start;
    if (!can_evaluate_above(class, header)) return false;
  }
  return !syntax->decorators.count;
}

bool cure_local_class(Draft *draft) {
  const Spot *class = draft->origin;
  if (!spot_is(class, NODE_CLASS) || !spot_is(scope_around(class), NODE_FUNCTION)) return false;
  Closure closure = closure_of(class);
  if (!closure.is_movable || closure.captured.count || !owns_name(class) ||
      !has_only_methods(class))
    return false;
  Name name = class->node->class_syntax->name;
  // Each call used to make a class of its own, whose attributes it could set.
  Variable variable = variable_at(class, name);
  array_each (read, &variable.reads) draft_doubt(draft, attribute_taken_of(*read).length);
  Span body = {class->node->span.start, lines_of(class).end};
  const char *text = reindented(class->file, body, indentation_at(class->file, body.start), "");
  draft_define_above(draft, class,
                     arena_printf(draft->arena, "%s%s", comments_above(class, ""), text));
  draft_remove(draft, class, lines_with_comments(class));
  return draft_title(draft, "Move `%.*s` to the top of the file", NAME_ARG(name));
}
