// Bases are followed through imports; subclasses are found among the references to a class.

#include "fix/family.h"

enum { MAX_INDIRECTIONS = 8, MAX_RELATIVES = 100 };

// Library classes, by the last part of their names, that leave a model's children alone.
#define PLAIN_MODELS "Module LightningModule PreTrainedModel ModelMixin"
// Those that add no private names either.
#define BARE_BASES "Module object ABC Generic"

static const Spot *follow(const Spot *spot, int depth);
static const Spot *follow_global(File *file, Name name, int depth);

static const Spot *follow_import(const File *file, const Import *import, Name member, int depth) {
  Round *round = file->round;
  const Module *module =
      project_import(round->project, file->module, import->level, import->module);
  return module ? follow_global(file_of(round, module), member, depth - 1) : NULL;
}

static const Spot *follow_global(File *file, Name name, int depth) {
  if (depth <= 0) return NULL;
  const Binder *binder = body_binders(&file->unit->body, name);
  if (binder && binder->piece->name.length) return spot_of_piece(file, NULL, binder->piece);
  array_each (each, &file->unit->imports) {
    const Import *import = &each->import;
    const Spot *found = NULL;
    if (!binder && name_is(import->member, "*"))
      found = follow_import(file, import, name, depth / 2);
    else if (import->member.length && name_equals(import_variable(import), name))
      found = follow_import(file, import, import->member, depth);
    if (found) return found;
  }
  return NULL;
}

// For `module.name`.
static const Spot *follow_member(const Spot *spot, int depth) {
  const Spot *object = spot_child(spot, 0);
  Import import = {.module = imported_name_of(object)};
  array_each (each, &spot->file->unit->imports) {
    const Import *relative = &each->import;
    if (relative->level && name_equals(import_variable(relative), spot_text(object)))
      import =
          (Import){relative->level, name_join(arena_of(spot), relative->module, relative->member)};
  }
  return import.module.length ? follow_import(spot->file, &import, spot->node->name, depth) : NULL;
}

const Spot *method_named(const Spot *class, Name name) {
  const Binder *binder = body_binders(class->node->class_syntax->body, name);
  bool is_method = binder && !binder->next && binder->piece->kind == PIECE_FUNCTION;
  return is_method ? spot_of_piece(class->file, class, binder->piece) : NULL;
}

static const Spot *follow_name(const Spot *spot, int depth) {
  if (!scope_owning(spot, spot->node->name))
    return follow_global(spot->file, spot->node->name, depth);
  Variable variable = variable_at(spot, spot->node->name);
  if (variable.parameter || variable.bindings.count != 1) return NULL;
  const Spot *binding = variable.bindings.items[0];
  return follow(spot_is(binding, NODE_NAME) ? sole_value_of(spot) : binding, depth - 1);
}

static const Spot *follow(const Spot *spot, int depth) {
  if (!spot || depth <= 0) return NULL;
  switch (spot->node->kind) {
  case NODE_FUNCTION:
  case NODE_LAMBDA:
  case NODE_CLASS: return spot;
  case NODE_NAME: return follow_name(spot, depth);
  case NODE_ATTRIBUTE:
    return class_of_attribute(spot) ? method_named(class_of_attribute(spot), spot->node->name)
                                    : follow_member(spot, depth);
  default: return NULL;
  }
}

const Spot *definition_of(const Spot *spot) { return follow(spot, MAX_INDIRECTIONS); }

// Returns whether it is new.
static bool add_relative(Family *family, const Spot *class) {
  array_each (known, &family->classes)
    if ((*known)->node == class->node) return false;
  array_push(arena_of(class), &family->classes, class);
  return true;
}

static void add_library_base(Family *family, Name dotted) {
  Name name = name_last_part(dotted);
  bool is_bare = name_in_list(name, BARE_BASES);
  bool is_plain = name_in_list(name, PLAIN_MODELS);
  family->is_model |= is_plain || name_starts_with(dotted, "torch.nn.");
  family->has_library_base |= !is_bare;
  family->has_unknown_base |= !is_bare && !is_plain;
}

static void add_bases(Family *family, const Spot *class) {
  array_each (node, &class->node->class_syntax->bases) {
    const Spot *base = spot_below(class, *node);
    if (spot_is(base, NODE_KEYWORD)) continue;
    if (spot_is(base, NODE_SUBSCRIPT)) base = spot_child(base, 0);
    const Spot *definition = definition_of(base);
    if (!spot_is(definition, NODE_CLASS))
      add_library_base(family, imported_name_of(base));
    else if (add_relative(family, definition))
      add_bases(family, definition);
  }
}

static void add_subclasses(Family *family, const Spot *class) {
  family->is_partial |= family->classes.count > MAX_RELATIVES;
  if (family->is_partial) return;
  Uses references = references_to(class);
  family->is_partial |= references.is_partial;
  array_each (each, &references.spots) {
    const Spot *base = spot_is_child(*each, NODE_SUBSCRIPT, 0) ? (*each)->parent : *each;
    if (family->is_partial || !spot_is(base->parent, NODE_CLASS)) continue;
    const Spot *definition = definition_of(*each);
    if ((definition && definition->node != class->node) || !add_relative(family, base->parent))
      continue;
    add_bases(family, base->parent);
    add_subclasses(family, base->parent);
  }
}

const Family *family_of(const Spot *class) {
  Round *round = class->file->round;
  Family *family = id_map_get(&round->families, id_of(class->node));
  if (family) return family;
  family = arena_new(round->arena, Family);
  id_map_put(round->arena, &round->families, id_of(class->node), family);
  add_relative(family, class);
  add_bases(family, class);
  family->ancestors = family->classes.count;
  bool is_model = family->is_model;
  add_subclasses(family, class);
  family->is_model = is_model;
  return family;
}

// The node of a class that is lowered piece by piece may span only its header.
static Span class_span(const Spot *class) {
  const Body *body = class->node->class_syntax->body;
  Span span = class->node->span;
  if (body->pieces.count) span.end = array_last(&body->pieces).span.end;
  return span;
}

bool family_has_word(const Family *family, const char *words) {
  for (Name word; next_word(&words, &word);) {
    Span found;
    array_each (class, &family->classes)
      if (find_word((*class)->file, class_span(*class), word, &found)) return true;
  }
  return false;
}

bool family_defines(const Family *family, const char *names) {
  for (Name name; next_word(&names, &name);)
    array_each (class, &family->classes)
      if (body_binders((*class)->node->class_syntax->body, name)) return true;
  return false;
}

const Spot *class_of_attribute(const Spot *spot) {
  const Spot *method = spot_is(spot, NODE_ATTRIBUTE) ? method_of_self(spot_child(spot, 0)) : NULL;
  return method ? method->parent : NULL;
}

bool follows_base_init(const Spot *spot) {
  const Spot *method = scope_around(spot);
  if (!spot_is(method, NODE_FUNCTION) || !name_is(method->node->function->name, "__init__"))
    return false;
  const Spot *body = spot_below(method, method->node->function->body);
  for (uint32_t i = body->node->count; i--;) {
    if (body->node->children[i]->kind != NODE_CALL) continue;
    const Spot *statement = spot_child(body, i);
    if (name_is(called_method(statement), "__init__")) return spot_precedes(statement, spot);
  }
  return false;
}

static bool gives_value(const Spot *class, Name name) {
  for (const Binder *binder = body_binders(class->node->class_syntax->body, name); binder;
       binder = binder->next) {
    const Spot *statement = spot_of_piece(class->file, class, binder->piece);
    if (!spot_is(statement, NODE_ANNOTATED) || statement->node->children[0]) return true;
  }
  return false;
}

// A monkey patch: a function outside any class whose parameter is called `self`.
static void add_patches(AttributeUses *uses, File *file, Name name) {
  Uses mentions = {0};
  array_each (piece, &file->unit->body.pieces)
    if (piece->kind == PIECE_FUNCTION) add_mentions(&mentions, file, piece->span, name);
  array_each (spot, &mentions.spots)
    if (spot_is(*spot, NODE_ATTRIBUTE) && name_is(spot_text(spot_child(*spot, 0)), "self") &&
        !class_of_attribute(*spot))
      array_push(arena_of(*spot), &uses->outside, *spot);
}

static void add_own_uses(AttributeUses *uses, const Spot *class, Name name) {
  Uses mentions = {0};
  add_mentions(&mentions, class->file, class_span(class), name);
  uses->is_partial |= mentions.is_partial;
  uses->is_in_class |= gives_value(class, name);
  array_each (spot, &mentions.spots) {
    uses->is_partial |= spot_is(*spot, NODE_STRING) &&
                        (names_attribute(*spot) ||
                         name_starts_with(called_method(call_taking(*spot)), "register_"));
    const Spot *owner = class_of_attribute(*spot);
    if (!owner || owner->node != class->node) continue;
    Spots *list = spot_is_target(*spot) ? &uses->stores : &uses->reads;
    array_push(arena_of(class), list, *spot);
  }
}

AttributeUses own_attribute_uses(const Spot *class, Name name) {
  const Family *family = family_of(class);
  AttributeUses uses = {.is_partial = family->is_partial};
  array_each (each, &family->classes) add_own_uses(&uses, *each, name);
  add_patches(&uses, class->file, name);
  return uses;
}

AttributeUses attribute_uses(const Spot *attribute, Reach reach) {
  return class_attribute_uses(class_of_attribute(attribute), attribute->node->name, reach);
}

AttributeUses class_attribute_uses(const Spot *class, Name name, Reach reach) {
  AttributeUses uses = own_attribute_uses(class, name);
  Uses outside = outside_uses(class->file->round, name, reach);
  uses.is_partial |= outside.is_partial;
  array_each (spot, &outside.spots) {
    uses.is_partial |= spot_is(*spot, NODE_STRING);
    if (spot_is(*spot, NODE_ATTRIBUTE) && !class_of_attribute(*spot))
      array_push(arena_of(class), &uses.outside, *spot);
  }
  return uses;
}
