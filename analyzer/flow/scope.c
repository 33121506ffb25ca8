// Names and scopes. The statements of a module or class do not run in order: reading a name runs
// just the pieces that bind it. So a root pays only for the definitions that it needs.

#include "flow/evaluator.h"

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

static void execute_piece(Evaluator *ev, Scope *scope, const Piece *piece) {
  id_map_put(ev->arena, &ev->started_pieces, piece_key(scope, piece), piece);
  const Piece *outer = scope->running;
  Frame frame = {.scope = scope, .caller = ev->frame, .returns = fork_begin_exits(&ev->heap)};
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
void run_piece(Evaluator *ev, Scope *scope, const Piece *piece) {
  if (has_started(ev, scope, piece) || !take_step(ev)) return;
  uint32_t journal_count = ev->heap.journal.count;
  uint32_t repeating_since = ev->repeating_since;
  uint32_t probing = ev->probing;
  uint32_t blind_writes = ev->blind_writes;
  bool grad_enabled = ev->grad_enabled;
  ev->repeating_since = ev->probing = 0;
  ev->grad_enabled = true;
  ev->importing++;
  execute_piece(ev, scope, piece);
  ev->importing--;
  ev->grad_enabled = grad_enabled;
  ev->blind_writes = blind_writes;
  ev->probing = probing;
  ev->repeating_since = repeating_since;
  ev->heap.journal.count = journal_count;
}

void run_module(Evaluator *ev, Scope *scope) {
  scope->is_main = true;
  array_each (piece, &scope->body->pieces) {
    if (piece->kind == PIECE_STATEMENT && !has_started(ev, scope, piece))
      execute_piece(ev, scope, piece);
  }
}

static bool lies_ahead(const Scope *scope, const Piece *piece) {
  return scope->running && piece > scope->running;
}

// While a piece is running, the pieces behind it have not happened yet. Definitions are let through
// if nothing else binds the name, as a function that is called now may need them.
static void run_binders(Evaluator *ev, Scope *scope, Name name) {
  const Binder *first = body_binders(scope->body, name);
  if (!first || map_get(&scope->resolved, name)) return;
  for (const Binder *binder = first; binder; binder = binder->next) {
    bool is_sole_definition =
        binder == first && binder->piece->kind != PIECE_STATEMENT && ev->frame->scope != scope;
    if (lies_ahead(scope, binder->piece) && !is_sole_definition) return;
    run_piece(ev, scope, binder->piece);
  }
  map_put(ev->arena, &scope->resolved, name, scope);
}

const Value *scope_get(Evaluator *ev, Scope *scope, Name name) {
  if (scope->body) run_binders(ev, scope, name);
  Slot *slot = table_find(scope->names, name);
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

void bind_name(Evaluator *ev, Name name, const Value *value) {
  Scope *scope = holder_of(ev->frame->scope, name);
  // An earlier definition that ran later would overwrite this.
  if (scope->kind == SCOPE_MODULE && !ev->importing) run_binders(ev, scope, name);
  if (scope->kind != SCOPE_FUNCTION) value = found_by_name(ev, value, name);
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

static void decorate_class(Evaluator *ev, Scope *scope, const Value *class) {
  const Node *node = class->class->site.node;
  if (node->kind != NODE_CLASS || class->class->site.module != scope->module) return;
  array_each (decorator, &node->class_syntax->decorators) {
    const Value *callee = evaluate_in(ev, scope, *decorator);
    call_with(ev, callee, (Site){scope->module, *decorator}, class, NULL, NULL);
  }
}

void run_decorators(Evaluator *ev, Scope *scope) {
  if (scope->ran_decorators) return;
  scope->ran_decorators = true;
  uint32_t journal_count = ev->heap.journal.count;
  ev->importing++;
  array_each (piece, &scope->body->pieces) {
    if (!piece->is_decorated || lies_ahead(scope, piece)) continue;
    const Value *value = scope_get(ev, scope, piece->name);
    if (value->kind == VALUE_CLASS)
      decorate_class(ev, scope, value);
    else
      decorated_function(ev, value);
  }
  ev->importing--;
  ev->heap.journal.count = journal_count;
}
