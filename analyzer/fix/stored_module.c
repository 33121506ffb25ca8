// `self.F = F` goes. Its uses name the module directly if all are in sight; if not, the class holds
// the module, since a class is not copied or saved with its instances.

#include "fix/cures.h"
#include "fix/holder.h"
#include "fix/layout.h"

static const Spot *root_of(const Spot *dotted) {
  while (spot_is(dotted, NODE_ATTRIBUTE)) dotted = spot_child(dotted, 0);
  return dotted;
}

static bool is_imported_global(const Spot *name) {
  if (!spot_is(name, NODE_NAME) || scope_owning(name, name->node->name)) return false;
  Variable variable = variable_at(name, name->node->name);
  bool is_imported = false;
  array_each (binding, &variable.bindings) {
    if (scope_around(*binding) || !spot_precedes(*binding, spot_top(name))) return false;
    is_imported |= spot_is(*binding, NODE_IMPORTED);
  }
  return is_imported;
}

static bool can_use_directly(const AttributeUses *uses, const Spot *class, Name variable) {
  array_each (read, &uses->reads)
    if (class_of_attribute(*read)->node != class->node || scope_owning(*read, variable))
      return false;
  return !uses->is_partial && !uses->outside.count && !family_of(class)->has_unknown_base;
}

static void remove_store(FixDraft *draft, const Spot *statement) {
  File *file = statement->file;
  Span span = statement->node->span;
  const char *after = file->text + span.end;
  uint32_t gap = (uint32_t)strspn(after, " \t");
  if (after[gap] != '#')
    draft_remove(draft, statement, lines_of(statement));
  else if (may_empty_block(statement))
    draft_replace(draft, statement, "pass");
  else
    draft_edit(draft, file, (Span){span.start, span.end + gap}, "");
}

// An optional import may have left the name without a value when the class is defined.
static bool is_always_imported(const Spot *name) {
  Variable variable = variable_at(name, name->node->name);
  array_each (binding, &variable.bindings)
    if (!spot_statement(*binding)->parent) return true;
  return false;
}

static bool move_to_class(FixDraft *draft, const Spot *target, const Spot *module) {
  const Spot *class = class_of_attribute(target);
  const Body *body = class->node->class_syntax->body;
  const Spot *first = spot_of_piece(class->file, class, body->pieces.items);
  Name name = target->node->name;
  // In the body of the class, the new name would hide a global from defaults and decorators.
  if (body_binders(body, root_of(module)->node->name) ||
      (!name_equals(name, spot_text(module)) && body_binders(&class->file->unit->body, name)) ||
      !is_always_imported(root_of(module)) || family_defines(family_of(class), "__slots__"))
    return false;
  uint32_t at = lines_with_comments(first).start;
  draft_edit(draft, class->file, (Span){at, at},
             arena_printf(draft->arena, "%s%.*s = %.*s\n\n", indentation_at(class->file, at),
                          NAME_ARG(name), NAME_ARG(spot_text(module))));
  return draft_title(draft, "Keep the module on the class, not on each instance");
}

bool cure_stored_module(FixDraft *draft) {
  const Spot *module = draft->anchor;
  const Spot *target = target_of(module);
  const Spot *class = class_of_attribute(target);
  const Spot *statement = module->parent;
  if (!class || !is_imported_global(root_of(module)) || !spot_is(statement->parent, NODE_BLOCK) ||
      !stands_alone(statement) || name_contains(spot_text(statement), "\n"))
    return false;
  AttributeUses uses = attribute_uses(target, REACH_ANY);
  if (uses.stores.count != 1 || uses.is_in_class) return false;
  remove_store(draft, statement);
  Trail *holders = holder_trail(draft->arena, 0);
  trail_add_instances(holders, class);
  draft_doubt(draft, !trail_is_clear(holders));
  // `try: self.F` may count on the attribute being missing.
  array_each (read, &uses.reads) draft_doubt(draft, spot_enclosing(*read, NODE_TRY));
  if (!can_use_directly(&uses, class, root_of(module)->node->name)) {
    // Code may test whether the attribute is there yet, or put a layer in its place.
    draft_doubt(draft, !follows_base_init(target) ||
                           statement->parent->parent->node->kind != NODE_FUNCTION);
    array_each (use, &uses.outside) draft_doubt(draft, spot_is_target(*use));
    return move_to_class(draft, target, module);
  }
  const char *spelling = text_in(module->file, module->node->span);
  array_each (read, &uses.reads) draft_replace(draft, *read, spelling);
  return draft_title(draft, "Use `%s` directly, and do not store it", spelling);
}
