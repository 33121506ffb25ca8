// Registries: global dicts that decorators fill as their modules are imported.
//
//   @register("resnet")
//   class ResNet: ...
//
// Nothing reads such a definition by name, so its decorators run when the dict is asked for a key.
// So does a base's `__init_subclass__`.

#include <ctype.h>

#include "flow/evaluator.h"
#include "project/data.h"

typedef struct {
  Evaluator *ev;
  const Object *registry;
  const Value *key;
  bool by_name;     // only the definitions that spell the key are tried
  bool is_spelled;  // some definition does
  bool takes_heirs; // the registry's module has an `__init_subclass__`
  IdMap seen;
} Search;

static bool is_found(const Search *search) {
  const Slot *slot = find_item(search->registry, search->key);
  return slot && slot->value->kind != VALUE_ABSENT;
}

static bool equals_in_any_case(Name a, Name b) {
  if (a.length != b.length) return false;
  for (uint32_t i = 0; i < a.length; i++)
    if (tolower((unsigned char)a.data[i]) != tolower((unsigned char)b.data[i])) return false;
  return true;
}

static bool is_quote(char c) { return c == '"' || c == '\''; }

// The key is the definition's name, or stands in its decorators, or anywhere in an heir.
static bool spells_key(const Unit *unit, const Piece *piece, Name key) {
  if (equals_in_any_case(piece->name, key)) return true;
  const char *end = piece->is_decorated ? piece->name.data : unit->source->text + piece->span.end;
  Name rest = {unit->source->text + piece->span.start};
  for (const char *at = rest.data; key.length && at; rest.data = at ? at + 1 : NULL) {
    rest.length = (uint32_t)(end - rest.data);
    at = name_find(rest, key);
    if (at && is_quote(at[-1]) && is_quote(at[key.length])) return true;
  }
  return false;
}

static bool comes_from(Evaluator *ev, Scope *scope, const Node *decorator, const Module *home) {
  const Node *name = decorator->kind == NODE_CALL ? decorator->children[0] : decorator;
  const Value *callee = evaluate_in(ev, scope, name);
  if (callee->kind == VALUE_METHOD) callee = callee->callable;
  return callee->kind == VALUE_FUNCTION && callee->function->scope->module == home;
}

// class Pooled(Head, name="pooled")
static void register_heir(Evaluator *ev, const Value *heir, const Module *home) {
  if (heir->kind != VALUE_CLASS || heir->class->site.node->kind != NODE_CLASS) return;
  const Value *hook = class_member(ev, heir->class, name_of("__init_subclass__"), heir->class);
  if (hook->kind != VALUE_FUNCTION || hook->function->scope->module != home) return;
  Call call = {heir->class->site};
  array_each (base, &heir->class->site.node->class_syntax->bases) {
    if ((*base)->kind == NODE_KEYWORD && !name_is((*base)->name, "metaclass"))
      array_push(ev->arena, &call.arguments,
                 (Argument){(*base)->name, evaluate(ev, (*base)->children[0])});
  }
  call_function(ev, hook->function, heir, &call, NULL);
}

static void register_definition(const Search *search, Scope *scope, const Piece *piece) {
  Evaluator *ev = search->ev;
  const Module *home = search->registry->site.module;
  uint64_t done = id_of(piece) ^ id_of(home) << 16;
  if (lies_ahead(scope, piece) || id_map_get(&ev->registered, done) || !take_step(ev)) return;
  id_map_put(ev->arena, &ev->registered, done, piece);
  const Node *node = lower_piece(ev, scope->module, piece);
  if (node->kind != NODE_CLASS && node->kind != NODE_FUNCTION) return;
  const Nodes *decorators =
      node->kind == NODE_CLASS ? &node->class_syntax->decorators : &node->function->decorators;
  ImportTime import;
  import_time_begin(ev, &import, scope);
  array_each (decorator, decorators) {
    if (comes_from(ev, scope, *decorator, home))
      call_with(ev, evaluate(ev, *decorator), here(ev, *decorator),
                scope_get(ev, scope, piece->name), NULL, NULL);
  }
  if (search->takes_heirs) register_heir(ev, scope_get(ev, scope, piece->name), home);
  import_time_end(ev, &import);
}

static const Module *imported_by(Evaluator *ev, const Module *package, const Import *import) {
  const Module *module = project_import(ev->project, package, import->level, import->module);
  const Module *part = module && module->is_package && import->member.length
                           ? project_submodule(ev->project, module, import->member)
                           : NULL;
  return part ? part : module;
}

// A package's __init__ imports its modules so that they register themselves.
static void search_module(Search *search, const Module *module, bool with_imports) {
  Evaluator *ev = search->ev;
  if (!module || id_map_get(&search->seen, id_of(module)) || is_found(search)) return;
  if (with_imports || !module->is_package) id_map_put(ev->arena, &search->seen, id_of(module), ev);
  const Unit *unit = unit_of(ev, module);
  ev->heap.work += unit->body.pieces.count / 8 + 1;
  array_each (piece, &unit->body.pieces) {
    if (!piece->is_decorated && !(search->takes_heirs && piece->kind == PIECE_CLASS)) continue;
    bool spells = spells_key(unit, piece, search->key->text);
    search->is_spelled |= spells;
    if (spells || !search->by_name) register_definition(search, module_scope(ev, module), piece);
  }
  for (uint32_t i = 0; with_imports && module->is_package && i < unit->imports.count; i++) {
    if (!unit->imports.items[i].is_global || !take_step(ev)) continue;
    ev->nesting++;
    search_module(search, imported_by(ev, module, &unit->imports.items[i].import), search->by_name);
    ev->nesting--;
  }
}

static void search_everywhere(Search *search) {
  Evaluator *ev = search->ev;
  uint32_t count = ev->modules_read.count;
  search_module(search, search->registry->site.module, false);
  search_module(search, ev->root_module, false);
  for (uint32_t i = 0; i < count && !search->is_spelled; i++) {
    const Module *module = ev->modules_read.items[i];
    if (module->is_package && !module->is_installed) search_module(search, module, true);
  }
}

// An installed package is too large to search. The folder around its registry mostly exports what
// is registered, under the key.
static void search_package(Search *search) {
  Evaluator *ev = search->ev;
  const Module *home = search->registry->site.module;
  if (!home->is_installed || !name_contains(name_parent(home->name), ".")) return;
  const Module *folder = project_import(ev->project, home, 1, (Name){0});
  if (folder)
    search_module(search, project_exporter(ev->project, folder, search->key->text), false);
}

// The key is mostly written where the definition is. Only if not are all of them registered.
void run_registrations(Evaluator *ev, const Object *registry, const Value *key) {
  if (!can_register(ev, registry->site)) return;
  uint64_t asked = hash_bytes(id_of(registry), key->text.data, key->text.length) | 1;
  if (id_map_get(&ev->registered, asked)) return;
  id_map_put(ev->arena, &ev->registered, asked, registry);
  const Module *home = registry->site.module;
  bool takes_heirs = !home->is_installed &&
                     source_contains(unit_of(ev, home)->source, name_of("__init_subclass__"));
  Search named = {ev, registry, key, .by_name = true, .takes_heirs = takes_heirs};
  search_everywhere(&named);
  if (!named.is_spelled) search_package(&named);
  // A package may import its modules by listing its folder.
  if (!named.is_spelled && !home->is_installed) {
    Modules definers = project_definers(ev->project, key->text, ev->arena);
    array_each (module, &definers) search_module(&named, *module, false);
  }
  if (!named.is_spelled)
    search_everywhere(&(Search){ev, registry, key, .takes_heirs = takes_heirs});
}
