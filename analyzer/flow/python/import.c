// Imports. A module of the project becomes a VALUE_MODULE, whose names run on demand; anything
// else becomes a library name.

#include "flow/evaluator.h"
#include "project/stdlib.h"

// The table knows these better than their source would tell.
#define ALWAYS_LIBRARY "torch numpy"

static Name first_part(Name dotted) {
  const char *dot = dotted.length ? memchr(dotted.data, '.', dotted.length) : NULL;
  return dot ? name_of_bytes(dotted.data, (size_t)(dot - dotted.data)) : dotted;
}

static const Value *module_value(Evaluator *ev, const Module *module) {
  Value *value = value_new(ev->arena, VALUE_MODULE);
  value->module = module;
  return value;
}

const Module *imported_module(Project *project, const Module *importer, uint32_t level,
                              Name dotted) {
  if (!level && name_in_list(first_part(dotted), ALWAYS_LIBRARY)) return NULL;
  return project_import(project, importer, level, dotted);
}

// `import torch.nn.utils.weight_norm as f` gives a function, since the package rebinds the name.
static const Value *library_module(Evaluator *ev, Name dotted) {
  const Symbol *symbol = library_symbol(ev->library, dotted);
  if (symbol->is_module || symbol->entry.behaviour || symbol->patterns.count) return &symbol->value;
  Value *value = value_copy(ev->arena, &symbol->value);
  value->was_imported = true;
  return value;
}

const Value *import_by_name(Evaluator *ev, Name dotted) {
  const Module *module = imported_module(ev->project, ev->frame->scope->module, 0, dotted);
  return module ? module_value(ev, module) : library_module(ev, dotted);
}

// A package may give the name of a submodule to something else, itself or with
// `from .config import *`.
static bool may_hide_submodule(Evaluator *ev, const Scope *package, Name name) {
  if (body_binders(package->body, name)) return true;
  if (package->module->is_installed) return false;
  if (!body_binders(package->body, name_of("*"))) return false;
  const Unit *unit = unit_of(ev, package->module);
  ev->heap.work += unit->stars.count;
  array_each (star, &unit->stars) {
    const Import *import = *star;
    const Module *source =
        imported_module(ev->project, package->module, import->level, import->module);
    ev->has_searched_names = true;
    if (source && body_binders(&project_unit(ev->project, source)->body, name)) return true;
  }
  return false;
}

// def __getattr__(name): at the top of a module
static const Value *ask_module(Evaluator *ev, Scope *scope, Name name) {
  Name hook = name_of("__getattr__");
  if (name_starts_with(name, "__") || !body_binders(scope->body, hook)) return ABSENT;
  const Value *function = scope_get(ev, scope, hook);
  Call call = {.site = here(ev, NULL)};
  add_argument(ev, &call, string_value(ev->arena, name), NULL);
  const Value *value = function->kind == VALUE_FUNCTION
                           ? call_function(ev, function->function, NULL, &call, NULL)
                           : NULL;
  return value ? value : ABSENT;
}

const Value *module_attribute(Evaluator *ev, const Module *module, Name name) {
  Scope *scope = module_scope(ev, module);
  const Module *submodule =
      module->is_package ? project_submodule(ev->project, module, name) : NULL;
  if (submodule && !may_hide_submodule(ev, scope, name)) return module_value(ev, submodule);
  const Value *value = scope_get(ev, scope, name);
  if (value->kind != VALUE_ABSENT) return value;
  if (submodule) return module_value(ev, submodule);
  if (module->is_installed && module->is_package) value = package_export(ev, module, name);
  return value->kind == VALUE_ABSENT ? ask_module(ev, scope, name) : value;
}

static bool is_exported(Evaluator *ev, Scope *scope, Name name) {
  Name all = name_of("__all__");
  if (!body_binders(scope->body, all)) return !name_starts_with(name, "_");
  return contains(ev, scope_get(ev, scope, all), string_value(ev->arena, name)) != NO;
}

static const Value *starred_library_name(Evaluator *ev, const Import *import, Name name) {
  if (import->level) return ABSENT;
  const Symbol *symbol = listed_member(library_symbol(ev->library, import->module), name);
  return symbol ? &symbol->value : ABSENT;
}

// from . import Conv, in a module that its package imports with a star
static bool takes_back(Evaluator *ev, const Module *module, const Module *importer, Name name) {
  array_each (each, &unit_of(ev, module)->imports) {
    const Import *import = &each->import;
    if (name_equals(import->member, name) && name_equals(import_binding(import), name) &&
        imported_module(ev->project, module, import->level, import->module) == importer)
      return true;
  }
  return false;
}

static const Value *star_source(Evaluator *ev, const Scope *importer, const Import *import,
                                Name name) {
  const Module *module =
      imported_module(ev->project, importer->module, import->level, import->module);
  if (!module) return starred_library_name(ev, import, name);
  const Body *body = &project_unit(ev->project, module)->body;
  ev->has_searched_names = true;
  if (!body_binders(body, name) && !body_binders(body, name_of("*"))) return ABSENT;
  const Binder *binder = body_binders(body, name);
  Scope *scope = module_scope(ev, module);
  if (binder && !binder->next && takes_back(ev, module, importer->module, name)) return ABSENT;
  const Value *value = scope_get(ev, scope, name);
  return value->kind != VALUE_ABSENT && is_exported(ev, scope, name) ? value : ABSENT;
}

// from MODULE import *
//
// The last such import that has the name wins. Each name is searched for once, which also ends
// cycles of star imports.
const Value *star_imported(Evaluator *ev, Scope *scope, Name name) {
  if (!body_binders(scope->body, name_of("*")) || !take_step(ev)) return ABSENT;
  Slot *slot = table_slot(&ev->heap, scope->names, name);
  if (scope->module->is_installed && scope->module->is_package)
    return slot->value = package_export(ev, scope->module, name);
  const Unit *unit = unit_of(ev, scope->module);
  ev->heap.work += unit->stars.count;
  ev->nesting++;
  for (uint32_t i = unit->stars.count; i-- > 0 && slot->value->kind == VALUE_ABSENT;) {
    const Import *import = unit->stars.items[i];
    if (take_step(ev)) slot->value = star_source(ev, scope, import, name);
  }
  ev->nesting--;
  return slot->value;
}

// import a.b.c
// import a.b.c as d
static const Value *import_module(Evaluator *ev, const Import *import) {
  if (!import->alias.length) return import_by_name(ev, first_part(import->module));
  const Value *value = import_by_name(ev, import->module);
  Name parent = name_parent(import->module);
  if (value->kind != VALUE_MODULE || !parent.length) return value;
  const Module *package = imported_module(ev->project, ev->frame->scope->module, 0, parent);
  const Value *rebound =
      package ? module_attribute(ev, package, name_last_part(import->module)) : ABSENT;
  return rebound->kind == VALUE_ABSENT ? value : rebound;
}

static const Symbol *imported_symbol(Evaluator *ev, const Import *import) {
  return library_member(ev->library, library_symbol(ev->library, import->module), import->member);
}

// from ..a.b import c
static const Value *import_member(Evaluator *ev, const Import *import) {
  const Module *module =
      imported_module(ev->project, ev->frame->scope->module, import->level, import->module);
  if (!module && import->level) return UNKNOWN;
  if (!module) {
    const Symbol *symbol = imported_symbol(ev, import);
    bool is_variable = has_trait(symbol, TRAIT_VARIABLE);
    return is_variable ? call_library(ev, &(Call){.site = here(ev, NULL), .symbol = symbol})
                       : &symbol->value;
  }
  const Value *value = module_attribute(ev, module, import->member);
  return value->kind == VALUE_ABSENT ? UNKNOWN : value;
}

static const Value *perform_import(Evaluator *ev, const Node *statement, const Node *imported) {
  const Import *import = imported->import;
  const Value *value =
      import->member.length ? import_member(ev, import) : import_module(ev, import);
  Site site = here(ev, imported);
  if (value->marks)
    return stepped(ev, value, (Step){STEP_IMPORTED, .site = site, .name = import_binding(import)});
  Trigger trigger = {.node = statement, .origin = imported, .subject = import_binding(import)};
  return apply_patterns(ev, &trigger, apply_origins(ev, imported, value));
}

const Value *finish_imports(Evaluator *ev, Scope *scope, Slot *slot) {
  const Value *pending = slot->value;
  bool is_pending = false;
  for (uint32_t i = 0; i < alternative_count(pending); i++)
    is_pending |= alternative_at(pending, i).value->kind == VALUE_IMPORT;
  if (!is_pending) return pending;
  if (!take_step(ev)) return UNKNOWN;
  // A cycle of imports comes back to an absent name, as it does in Python.
  slot->value = ABSENT;
  ImportTime import;
  import_time_begin(ev, &import, scope);
  ev->nesting++;
  Choice choice = {0};
  for (uint32_t i = 0; i < alternative_count(pending); i++) {
    Alternative one = alternative_at(pending, i);
    if (one.value->kind == VALUE_IMPORT)
      one.value = perform_import(ev, one.value->statement, one.value->imported);
    choice_add(&choice, one.value, one.doubt);
  }
  ev->nesting--;
  slot->is_versioned |= import_time_end(ev, &import);
  return slot->value = choice_finish(ev->arena, &choice);
}

static bool is_too_new(Evaluator *ev, const Import *import) {
  if (import->level || !name_is(first_part(import->module), "torch")) return false;
  return !torch_has(ev, import->member.length ? imported_symbol(ev, import)
                                              : library_symbol(ev->library, import->module));
}

// A package tries what it can do without. The project may be meant for another environment.
static bool is_not_installed(Evaluator *ev, const Import *import) {
  Name package = first_part(import->module);
  return is_in_package(ev) && !import->level && !is_standard_library(package) &&
         !name_in_list(package, library_never_read) &&
         !project_import(ev->project, ev->frame->scope->module, 0, package) &&
         !project_package(ev->project, ev->root_module, package);
}

bool execute_import(Evaluator *ev, const Node *statement) {
  bool can_wait = ev->frame->scope->kind == SCOPE_MODULE;
  for (uint32_t i = 0; i < statement->count; i++) {
    const Node *imported = statement->children[i];
    if (imported->kind != NODE_IMPORTED || name_is(imported->import->member, "*")) continue;
    if (ev->mode.trying &&
        (is_too_new(ev, imported->import) || is_not_installed(ev, imported->import)))
      return false;
    if (ev->frame->wanted && !may_bind(imported, *ev->frame->wanted)) continue;
    Value pending = {.kind = VALUE_IMPORT, .statement = statement, .imported = imported};
    bind_name(ev, import_binding(imported->import),
              can_wait ? value_copy(ev->arena, &pending) : perform_import(ev, statement, imported));
  }
  return true;
}
