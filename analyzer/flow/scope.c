// Names and scopes. The statements of a module or class do not run in order: reading a name runs
// just the pieces that bind it. So a root pays only for the definitions that it needs.

#include "flow/evaluator.h"

enum { LONG_TABLE = 4000, LONG_BLOCK = 400 }; // in bytes
// Of a small package all modules are searched for a registration, of a larger one those that define
// the key, and of a whole library none.
enum { FEW_IMPORTS = 8, MANY_IMPORTS = 64 };

Scope *scope_new(Evaluator *ev, ScopeKind kind, Scope *outer) {
  Scope *scope = arena_new(ev->arena, Scope);
  scope->kind = kind;
  scope->names = table_new(&ev->heap);
  if (!outer) return scope;
  scope->module = outer->module;
  scope->enclosing = outer->kind == SCOPE_CLASS ? outer->enclosing : outer;
  scope->class = outer->class;
  scope->self = outer->self;
  return scope;
}

Scope *module_scope(Evaluator *ev, const Module *module) {
  Scope *scope = id_map_get(&ev->scopes, id_of(module));
  if (scope) return scope;
  scope = scope_new(ev, SCOPE_MODULE, NULL);
  scope->module = module;
  scope->body = &unit_of(ev, module)->body;
  id_map_put(ev->arena, &ev->scopes, id_of(module), scope);
  array_push(ev->arena, &ev->modules_read, module);
  return scope;
}

const Unit *glance_at(Evaluator *ev, const Module *module) {
  if (!id_map_get(&ev->glances, id_of(module))) {
    id_map_put(ev->arena, &ev->glances, id_of(module), module);
    array_push(ev->arena, &ev->modules_glanced_at, module);
  }
  return unit_of(ev, module);
}

const Value *evaluate_in(Evaluator *ev, Scope *scope, const Node *node) {
  Frame frame = {.scope = scope, .caller = ev->frame};
  ev->frame = &frame;
  const Value *value = evaluate(ev, node);
  ev->frame = frame.caller;
  return value;
}

// A local class runs its body anew each time it is defined.
static uint64_t piece_key(const Scope *scope, const Piece *piece) {
  return (uint64_t)scope->names->birth << 32 | (uint64_t)(piece - scope->body->pieces.items);
}

static bool has_started(const Evaluator *ev, const Scope *scope, const Piece *piece) {
  return id_map_get(&ev->started_pieces, piece_key(scope, piece));
}

// Long tables of names and settings are common, and say nothing about what a model holds.
static bool is_long_table(Evaluator *ev, const Scope *scope, const Piece *piece) {
  uint32_t length = piece->span.end - piece->span.start;
  if (length < LONG_TABLE || piece->kind != PIECE_STATEMENT) return false;
  const char *text = unit_of(ev, scope->module)->source->text + piece->span.start;
  size_t target = strcspn(text, " :=(.[\n");
  bool is_assignment = body_binders(scope->body, name_of_bytes(text, target));
  return is_assignment && !memmem(text, length, "lambda", strlen("lambda"));
}

static void execute_piece(Evaluator *ev, Scope *scope, const Piece *piece, const Name *wanted) {
  if (!wanted) id_map_put(ev->arena, &ev->started_pieces, piece_key(scope, piece), piece);
  if (is_long_table(ev, scope, piece)) return;
  const Piece *outer = scope->running;
  Frame frame = {.scope = scope, .caller = ev->frame, .returns = fork_begin_exits(&ev->heap)};
  frame.wanted = wanted;
  scope->running = piece;
  ev->frame = &frame;
  if (piece->kind == PIECE_FUNCTION && !piece->is_decorated)
    bind_name(ev, piece->name, define_lazily(ev, scope, piece));
  else
    execute(ev, lower_piece(ev, scope->module, piece));
  ev->frame = frame.caller;
  scope->running = outer;
}

// The piece really ran at import time, so the state of the code that asks for it must not show,
// and a branch around that code must not undo it.
static void run_for(Evaluator *ev, Scope *scope, const Piece *piece, const Name *wanted) {
  if (has_started(ev, scope, piece) || !take_step(ev)) return;
  uint32_t journal_count = ev->heap.journal.count;
  uint32_t repeating_since = ev->repeating_since;
  uint32_t probing = ev->probing;
  uint32_t blind_writes = ev->blind_writes;
  bool grad_enabled = ev->grad_enabled;
  ev->repeating_since = ev->probing = 0;
  ev->grad_enabled = true;
  ev->importing++;
  execute_piece(ev, scope, piece, wanted);
  ev->importing--;
  ev->grad_enabled = grad_enabled;
  ev->blind_writes = blind_writes;
  ev->probing = probing;
  ev->repeating_since = repeating_since;
  ev->heap.journal.count = journal_count;
}

void run_piece(Evaluator *ev, Scope *scope, const Piece *piece) { run_for(ev, scope, piece, NULL); }

void run_module(Evaluator *ev, Scope *scope) {
  scope->is_main = true;
  array_each (piece, &scope->body->pieces) {
    if (piece->kind == PIECE_STATEMENT && !has_started(ev, scope, piece))
      execute_piece(ev, scope, piece, NULL);
  }
}

static bool lies_ahead(const Scope *scope, const Piece *piece) {
  return scope->running && piece > scope->running;
}

// Of a long `if` or `try`, or a long import, only what concerns the name runs.
static void run_binder(Evaluator *ev, Scope *scope, const Piece *piece, Name name) {
  bool is_long = piece->kind >= PIECE_IMPORT && piece->span.end - piece->span.start >= LONG_BLOCK;
  if (!is_long || scope->kind != SCOPE_MODULE || is_long_table(ev, scope, piece)) {
    run_piece(ev, scope, piece);
    return;
  }
  NodeKind kind = lower_piece(ev, scope->module, piece)->kind;
  uint64_t key = (piece_key(scope, piece) * UINT64_C(0x9e3779b97f4a7c15)) ^ name.hash;
  if (kind != NODE_IF && kind != NODE_TRY && kind != NODE_IMPORT) {
    run_piece(ev, scope, piece);
  } else if (!id_map_get(&ev->started_pieces, key | 1)) {
    id_map_put(ev->arena, &ev->started_pieces, key | 1, piece);
    run_for(ev, scope, piece, &name);
  }
}

static bool starts_with(const Node *node, Name name) {
  while (node->kind == NODE_ATTRIBUTE || node->kind == NODE_SUBSCRIPT || node->kind == NODE_CALL)
    node = node->children[0];
  for (uint32_t i = 0; (node->kind == NODE_TUPLE || node->kind == NODE_LIST) && i < node->count;
       i++)
    if (starts_with(node->children[i], name)) return true;
  return node->kind == NODE_NAME && name_equals(node->name, name);
}

bool may_bind(const Node *node, Name name) {
  switch (node->kind) {
  case NODE_FUNCTION: return name_equals(node->function->name, name);
  case NODE_CLASS: return name_equals(node->class_syntax->name, name);
  case NODE_IMPORTED: return name_equals(import_binding(node->import), name);
  case NODE_RAISE: return false;
  case NODE_ASSIGN:
  case NODE_ANNOTATED:
  case NODE_AUGMENTED:
    for (uint32_t i = 1; i < node->count; i++)
      if (starts_with(node->children[i], name)) return true;
    return false;
  default: break;
  }
  for (uint32_t i = 0; node->kind >= NODE_BLOCK && i < node->count; i++) {
    const Node *child = node->children[i];
    bool is_condition = i == 0 && (node->kind == NODE_IF || node->kind == NODE_WHILE);
    if (child && !is_condition && may_bind(child, name)) return true;
  }
  return starts_with(node, name);
}

// While a piece is running, the pieces behind it have not happened yet. Definitions are let through
// if nothing else binds the name, as a function that is called now may need them.
// False if no piece binds the name.
static bool run_binders(Evaluator *ev, Scope *scope, Name name) {
  const Binder *first = body_binders(scope->body, name);
  if (!first) return false;
  for (const Binder *binder = first; binder && !ev->cut_short; binder = binder->next) {
    ev->heap.work++;
    bool is_sole_definition =
        binder == first && binder->piece->kind != PIECE_STATEMENT && ev->frame->scope != scope;
    if (lies_ahead(scope, binder->piece) && !is_sole_definition) return true;
    run_binder(ev, scope, binder->piece, name);
  }
  Slot *slot = table_find(scope->names, name);
  if (slot) slot->is_resolved = true;
  return true;
}

const Value *scope_get(Evaluator *ev, Scope *scope, Name name) {
  Slot *slot = table_find(scope->names, name);
  if (scope->body && !(slot && slot->is_resolved) && run_binders(ev, scope, name))
    slot = table_find(scope->names, name);
  if (scope->kind != SCOPE_MODULE) return slot ? when_present(ev->arena, slot->value) : ABSENT;
  if (!slot) return star_imported(ev, scope, name);
  return when_present(ev->arena, finish_imports(ev, scope, slot));
}

static const Value *built_in_name(Evaluator *ev, const Scope *globals, Name name) {
  if (name_is(name, "__name__"))
    return string_value(ev->arena, globals->is_main ? name_of("__main__") : globals->module->name);
  const Symbol *symbol = listed_member(&ev->library->root, name);
  return has_trait(symbol, TRAIT_BUILT_IN) ? &symbol->value : UNKNOWN;
}

static Scope *holder_of(Scope *scope, Name name) {
  Scope *outer = map_get(&scope->outer_names, name);
  return outer ? outer : scope;
}

const Value *look_up_name(Evaluator *ev, Name name) {
  Scope *scope = holder_of(ev->frame->scope, name);
  for (;; scope = scope->enclosing) {
    const Value *value = scope_get(ev, scope, name);
    if (value->kind != VALUE_ABSENT) return value;
    if (!scope->enclosing) return built_in_name(ev, scope, name);
  }
}

// A global such as USE_CUDA is there to be set by whoever moves the model.
static bool names_an_accelerator(Name name) {
  return name_contains(name, "cuda") || name_contains(name, "CUDA") || name_contains(name, "gpu") ||
         name_contains(name, "GPU");
}

void bind_name(Evaluator *ev, Name name, const Value *value) {
  Scope *scope = holder_of(ev->frame->scope, name);
  // An earlier definition that ran later would overwrite this.
  if (scope->kind == SCOPE_MODULE && !ev->importing) run_binders(ev, scope, name);
  if (scope->kind != SCOPE_FUNCTION) value = found_by_name(ev, value, name);
  if (scope->kind == SCOPE_MODULE && value->kind == VALUE_BOOL && names_an_accelerator(name))
    value = usually(ev->arena, value);
  table_put(&ev->heap, scope->names, name, value);
}

// global NAME, ...
// nonlocal NAME, ...
void declare_outer_names(Evaluator *ev, const Node *declaration) {
  Scope *scope = ev->frame->scope;
  for (uint32_t i = 0; i < declaration->count && scope->enclosing; i++) {
    Name name = declaration->children[i]->name;
    Scope *outer = scope->enclosing;
    while (outer->enclosing &&
           (declaration->kind == NODE_GLOBAL || !table_find(outer->names, name)))
      outer = outer->enclosing;
    map_put(ev->arena, &scope->outer_names, name, outer);
  }
}

static bool comes_from(Evaluator *ev, Scope *scope, const Node *decorator, const Module *home) {
  const Node *name = decorator->kind == NODE_CALL ? decorator->children[0] : decorator;
  const Value *callee = evaluate_in(ev, scope, name);
  if (callee->kind == VALUE_METHOD) callee = callee->callable;
  return callee->kind == VALUE_FUNCTION && callee->function->scope->module == home;
}

static void register_definition(Evaluator *ev, Scope *scope, const Piece *piece,
                                const Module *home) {
  const Node *node = lower_piece(ev, scope->module, piece);
  if (node->kind != NODE_CLASS && node->kind != NODE_FUNCTION) return;
  const Nodes *decorators =
      node->kind == NODE_CLASS ? &node->class_syntax->decorators : &node->function->decorators;
  array_each (decorator, decorators) {
    if (!comes_from(ev, scope, *decorator, home)) continue;
    const Value *callee = evaluate_in(ev, scope, *decorator);
    call_with(ev, callee, (Site){scope->module, *decorator}, scope_get(ev, scope, piece->name),
              NULL, NULL);
  }
}

static void run_registrations_of(Evaluator *ev, const Module *package, Name key,
                                 const Module *registry_home, bool was_read) {
  const Unit *unit = unit_of(ev, package);
  if (!package->is_package || unit->imports.count > MANY_IMPORTS) return;
  bool runs_all = was_read && unit->imports.count <= FEW_IMPORTS;
  ev->heap.work += unit->imports.count;
  array_each (outlined, &unit->imports) {
    const Import *import = &outlined->import;
    const Module *module = project_import(ev->project, package, import->level, import->module);
    if (module == package && import->member.length)
      module = project_submodule(ev->project, package, import->member);
    if (!module || !outlined->is_global) continue;
    const Body *body = was_read ? module_scope(ev, module)->body : &glance_at(ev, module)->body;
    if (runs_all || body_binders(body, key))
      run_decorators(ev, module_scope(ev, module), registry_home);
  }
}

// A package's __init__ imports its modules so that they register themselves.
void run_registrations(Evaluator *ev, Name key, const Module *registry_home) {
  uint32_t glanced = ev->modules_glanced_at.count;
  for (uint32_t i = 0, count = ev->modules_read.count; i < count && take_step(ev); i++)
    run_registrations_of(ev, ev->modules_read.items[i], key, registry_home, true);
  for (uint32_t i = 0; i < glanced && take_step(ev); i++)
    run_registrations_of(ev, ev->modules_glanced_at.items[i], key, registry_home, false);
}

void run_decorators(Evaluator *ev, Scope *scope, const Module *registry_home) {
  if (id_map_get(&scope->registries, id_of(registry_home))) return;
  id_map_put(ev->arena, &scope->registries, id_of(registry_home), scope);
  uint32_t journal_count = ev->heap.journal.count;
  ev->importing++;
  array_each (piece, &scope->body->pieces) {
    if (piece->is_decorated && !lies_ahead(scope, piece) && take_step(ev))
      register_definition(ev, scope, piece, registry_home);
  }
  ev->importing--;
  ev->heap.journal.count = journal_count;
}
