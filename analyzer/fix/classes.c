// pickle finds a class by its name at the top of its file, so the class is given that name or
// place.

#include "fix/closure.h"
#include "fix/cures.h"
#include "fix/holder.h"
#include "fix/layout.h"
#include "fix/signature.h"

// The name shows in `repr()` and `__name__`, but not in the fields and items.
static bool ignores_class_name(Trail *trail, const Spot *use, Nesting nesting) {
  Name taken = attribute_taken_of(use);
  const Spot *parent = use->parent;
  if (nesting || name_starts_with(taken, "__")) return false;
  // `Size(2, 3)`, `size._replace(...)`, or the member `Mode.FAST` of an enum.
  if (spot_called(use) ||
      (taken.length &&
       (name_starts_with(taken, "_") ||
        (spot_is(use, NODE_NAME) && name_equals(use->node->name, *(Name *)trail->context)))))
    trail_add(trail, parent, 0);
  return spot_called(use) || taken.length || is_only_tested(use) ||
         spot_is(parent, NODE_SUBSCRIPT) || spot_is(parent, NODE_STARRED) ||
         spot_is(parent, NODE_ASSIGN) || spot_is(parent, NODE_COMPARE) ||
         spot_is(parent, NODE_FOR) || spot_is(parent, NODE_FOR_CLAUSE) ||
         name_in_list(called_name_of(call_taking(use)), "isinstance len tuple list sum torch.save");
}

bool cure_misnamed_class(FixDraft *draft) {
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
  Trail trail = {ignores_class_name, &name, holder_trail(draft->arena, CHANGES_CHILDREN)};
  trail_add(&trail, call, 0);
  draft_doubt(draft, !trail_is_clear(&trail));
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

bool cure_local_class(FixDraft *draft) {
  const Spot *class = draft->origin;
  if (!spot_is(class, NODE_CLASS) || !spot_is(scope_around(class), NODE_FUNCTION)) return false;
  Closure closure = closure_of(class);
  if (!closure.is_movable || closure.captured.count || !owns_name(class) ||
      !has_only_methods(class))
    return false;
  Name name = class->node->class_syntax->name;
  // Each call used to make a class of its own, whose attributes it could set.
  Variable variable = variable_at(class, name);
  array_each (read, &variable.reads)
    draft_doubt(draft,
                !spot_called(*read) && !name_is(called_name_of(call_taking(*read)), "super"));
  array_each (piece, &class->node->class_syntax->body->pieces) {
    const Spot *method = spot_of_piece(class->file, class, piece);
    draft_doubt(draft,
                has_moving_default(method) ||
                    (piece->is_decorated && !has_decorator(method, "property staticmethod")));
  }
  Trail *instances = holder_trail(draft->arena, family_of(class)->is_model ? 0 : CHANGES_CHILDREN);
  trail_add_instances(instances, class);
  draft_doubt(draft, !trail_is_clear(instances));
  Span body = {class->node->span.start, lines_of(class).end};
  const char *text = reindented(class->file, body, indentation_at(class->file, body.start), "");
  draft_define_above(draft, class,
                     arena_printf(draft->arena, "%s%s", comments_above(class, ""), text));
  draft_remove(draft, class, lines_with_comments(class));
  return draft_title(draft, "Move `%.*s` to the top of the file", NAME_ARG(name));
}
