// From a library name to its definition in the environment, and from a definition back to what the
// table lists for it.

#include "flow/evaluator.h"
#include "project/stdlib.h"

static const Symbol *package_of(const Symbol *symbol) {
  while (symbol->parent && symbol->parent->parent) symbol = symbol->parent;
  return symbol;
}

static bool has_listed_members(const Symbol *symbol) {
  for (uint32_t i = 0; i < symbol->members.capacity; i++) {
    const Symbol *member = symbol->members.entries[i].value;
    if (member && member->is_listed) return true;
  }
  return false;
}

bool is_described(const Symbol *symbol) {
  if (symbol->patterns.count || (symbol->parent && symbol->parent->member_patterns.count))
    return true;
  return symbol->entry.names ? !symbol->entry.stands_in
                             : symbol->is_listed || has_listed_members(symbol);
}

bool may_have_source(const Symbol *symbol) {
  const Symbol *package = package_of(symbol);
  return package != symbol && !has_trait(package, TRAIT_BUILT_IN) &&
         !name_in_list(package->name, library_never_read) && !is_standard_library(package->name) &&
         !is_described(symbol);
}

static const Value *look_up(Evaluator *ev, const Symbol *symbol) {
  if (!symbol->parent->parent) {
    Value module = {VALUE_MODULE,
                    .module = project_package(ev->project, ev->root_module, symbol->name)};
    return module.module ? value_copy(ev->arena, &module) : UNKNOWN;
  }
  const Value *owner = look_up(ev, symbol->parent);
  if (owner->kind == VALUE_UNKNOWN || owner->kind == VALUE_LIBRARY) return UNKNOWN;
  return likeliest(get_attribute(ev, owner, name_last_part(symbol->name), NULL));
}

const Value *package_source(Evaluator *ev, const Symbol *symbol) {
  const Value *source = id_map_get(&ev->packages.sources, id_of(symbol));
  if (!source) {
    source = UNKNOWN;
    id_map_put(ev->arena, &ev->packages.sources, id_of(symbol), source);
    OpenVisit visit;
    if (may_have_source(symbol) &&
        project_package(ev->project, ev->root_module, package_of(symbol)->name) &&
        visit_begin(ev, (Site){0}, &visit)) {
      ImportTime import;
      import_time_begin(ev, &import, ev->frame->scope);
      source = look_up(ev, symbol);
      import_time_end(ev, &import);
      if (!visit_end(ev, &visit)) source = UNKNOWN;
      id_map_put(ev->arena, &ev->packages.sources, id_of(symbol), source);
    }
  }
  return source->kind == VALUE_UNKNOWN ? NULL : source;
}

const Value *source_or_name(Evaluator *ev, const Value *value) {
  const Value *source =
      value->kind == VALUE_LIBRARY && !value->receiver ? package_source(ev, value->symbol) : NULL;
  return source ? source : value;
}

const Class *package_class_of(Evaluator *ev, const Value *value) {
  const Symbol *type = value->object ? value->object->type : NULL;
  const Value *source = type ? package_source(ev, type) : NULL;
  if (!source || source->kind != VALUE_CLASS || source->class->has_unknown_base) return NULL;
  // With one of these it may give, or be saved as, anything.
  const char *ways_out = "__new__ __reduce__ __reduce_ex__";
  for (Name name; next_word(&ways_out, &name);)
    if (class_member(ev, source->class, name, NULL)->kind == VALUE_FUNCTION) return NULL;
  return source->class;
}

void note_unread_package(Evaluator *ev, const Symbol *symbol) {
  if (is_in_package(ev) || !may_have_source(symbol)) return;
  Name package = package_of(symbol)->name;
  if (!project_package(ev->project, ev->root_module, package))
    map_put(ev->arena, &ev->packages.unread, package, symbol);
}

const Value *package_export(Evaluator *ev, const Module *module, Name name) {
  bool is_built_in = has_trait(listed_member(&ev->library->root, name), TRAIT_BUILT_IN);
  if (is_built_in || name_starts_with(name, "__") || !take_step(ev)) return ABSENT;
  const Module *exporter = project_exporter(ev->project, module, name);
  return exporter ? scope_get(ev, module_scope(ev, exporter), name) : ABSENT;
}

// mmengine.model.base_module.BaseModule is listed as mmengine.model.BaseModule.
const Symbol *listed_twin(Evaluator *ev, const Module *module, Name name) {
  const Symbol *place = &ev->library->root;
  const Symbol *twin = NULL;
  for (const char *at = module->name.data, *end = at + module->name.length; at < end; at++) {
    Name part = name_of_bytes(at, strcspn(at, "."));
    place = map_get(&place->members, part);
    if (!place) break;
    const Symbol *member = map_get(&place->members, name);
    if (member && (member->is_listed || has_listed_members(member))) twin = member;
    at += part.length;
  }
  return twin;
}

const Symbol *described_member(Evaluator *ev, const Class *class, Name name) {
  const Module *home = class->site.module;
  if (!home || !home->is_installed) return NULL;
  const Symbol *package = library_symbol(ev->library, module_package(home));
  const Symbol *member =
      library_member(ev->library, library_member(ev->library, package, class->name), name);
  return member->entry.behaviour && !member->entry.stands_in ? member : NULL;
}
