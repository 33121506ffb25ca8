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

const Unit *read_module(Evaluator *ev, const Module *module) {
  const Unit *unit = id_map_get(&ev->units, id_of(module));
  if (unit) return unit;
  unit = project_unit(ev->project, module);
  id_map_put(ev->arena, &ev->units, id_of(module), unit);
  array_push(ev->arena, &ev->modules_read, module);
  return unit;
}

Scope *module_scope(Evaluator *ev, const Module *module) {
  Scope *scope = id_map_get(&ev->scopes, id_of(module));
  if (scope) return scope;
  scope = scope_new(ev, SCOPE_MODULE, NULL);
  scope->names->birth = BEGINNING;
  scope->module = module;
  scope->body = &read_module(ev, module)->body;
  id_map_put(ev->arena, &ev->scopes, id_of(module), scope);

  return scope;
}

const Value *evaluate_in(Evaluator *ev, Scope *scope, const Node *node) {
  Frame frame = {.scope = scope, .caller = ev->frame};
  ev->frame = &frame;
  const Value *value = evaluate(ev, node);
  ev->frame = frame.caller;
  return value;
}

enum { STARTED = 1, ASKED_VERSION = 2 };

static uint8_t *piece_flags(Evaluator *ev, Scope *scope, const Piece *piece) {
  if (!scope->started) scope->started = arena_allocate(ev->arena, scope->body->pieces.count);
  return &scope->started[piece - scope->body->pieces.items];
}

static void execute_piece(Evaluator *ev, Scope *scope, const Piece *piece, const Name *wanted) {
  if (!wanted) *piece_flags(ev, scope, piece) |= STARTED;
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

static void run_for(Evaluator *ev, Scope *scope, const Piece *piece, const Name *wanted) {
  if ((*piece_flags(ev, scope, piece) & STARTED) || !take_step(ev)) return;
  ImportTime import;
  import_time_begin(ev, &import, scope);
  execute_piece(ev, scope, piece, wanted);
  if (import_time_end(ev, &import)) *piece_flags(ev, scope, piece) |= ASKED_VERSION;
}

void run_piece(Evaluator *ev, Scope *scope, const Piece *piece) { run_for(ev, scope, piece, NULL); }

void run_module(Evaluator *ev, Scope *scope) {
  scope->is_main = true;
  array_each (piece, &scope->body->pieces) {
    if (piece->kind == PIECE_STATEMENT && !(*piece_flags(ev, scope, piece) & STARTED))
      execute_piece(ev, scope, piece, NULL);
  }
}

bool lies_ahead(const Scope *scope, const Piece *piece) {
  return scope->running && piece > scope->running;
}

static bool imports_only(const Node *node) {
  if (!node || node->kind == NODE_IMPORT || node->kind == NODE_RAISE) return true;
  if (node->kind != NODE_BLOCK) return false;
  for (uint32_t i = 0; i < node->count; i++)
    if (!imports_only(node->children[i])) return false;
  return true;
}

// An index imports thousands of names in one statement, or under one `if TYPE_CHECKING`. Imports
// are independent of each other, so only that of the wanted name runs.
static bool is_list_of_imports(const Node *node) {
  return node->kind == NODE_IMPORT || (node->kind == NODE_IF && imports_only(node->children[1]));
}

static void run_binder(Evaluator *ev, Scope *scope, const Binder *binder, Name name) {
  const Piece *piece = binder->piece;
  if (piece->kind < PIECE_IMPORT || scope->kind != SCOPE_MODULE ||
      !is_list_of_imports(lower_piece(ev, scope->module, piece))) {
    run_piece(ev, scope, piece);
  } else if (!id_map_get(&ev->imports_run, id_of(binder))) {
    id_map_put(ev->arena, &ev->imports_run, id_of(binder), binder);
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
  bool is_versioned = false;
  for (const Binder *binder = first; binder && !ev->cut_short; binder = binder->next) {
    ev->heap.work++;
    bool is_sole_definition =
        binder == first && binder->piece->kind != PIECE_STATEMENT && ev->frame->scope != scope;
    if (lies_ahead(scope, binder->piece) && !is_sole_definition) return true;
    run_binder(ev, scope, binder, name);
    is_versioned |= *piece_flags(ev, scope, binder->piece) & ASKED_VERSION;
  }
  Slot *slot = table_find(scope->names, name);
  if (slot) slot->is_resolved = true;
  if (slot) slot->is_versioned |= is_versioned;
  return true;
}

const Value *scope_get(Evaluator *ev, Scope *scope, Name name) {
  Slot *slot = table_find(scope->names, name);
  if (scope->body && !(slot && slot->is_resolved) && run_binders(ev, scope, name))
    slot = table_find(scope->names, name);
  if (slot && slot->is_versioned) ask_version(ev);
  if (scope->kind != SCOPE_MODULE) return slot ? when_present(ev->arena, slot->value) : ABSENT;
  if (!slot) return star_imported(ev, scope, name);
  return when_present(ev->arena, finish_imports(ev, scope, slot));
}

static const Value *built_in_name(Evaluator *ev, const Scope *globals, Name name) {
  if (name_is(name, "__name__"))
    return string_value(ev->arena, globals->is_main ? name_of("__main__") : globals->module->name);
  // The wildcard says that the project may lie elsewhere when it runs.
  if (name_is(name, "__file__") && !globals->module->is_installed)
    return string_value(ev->arena,
                        name_of(arena_printf(ev->arena, WILDCARD "%s", globals->module->path)));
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
  if (scope->kind == SCOPE_MODULE && !ev->mode.importing) run_binders(ev, scope, name);
  // In a package's class, `aliases = {}` is a default for its heirs to replace, and no registry.
  if (scope->kind == SCOPE_CLASS && scope->module->is_installed && value->kind == VALUE_OBJECT &&
      value->object->kind != OBJECT_INSTANCE && !value->object->items->slots.count)
    value->object->is_global = false;
  if (scope->kind != SCOPE_FUNCTION) value = found_by_name(ev, value, name);
  // A switch at the top of a module is there to be set by whoever uses it.
  if (scope->kind == SCOPE_MODULE && value->kind == VALUE_BOOL && !ev->frame->function)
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
