// A lambda or a local function moves to where pickle can find it: to the top of the file, or into
// the class if it uses `self`. What else it captured comes through `functools.partial`.

#include "fix/cures.h"
#include "fix/function_uses.h"
#include "fix/layout.h"
#include "fix/naming.h"
#include "fix/signature.h"

enum { MAX_FACTORIES = 4 };

// PyTorch sets an attribute on this hook, which a bound method refuses.
#define MARKING_CALLS "register_state_dict_post_hook"
// These need a real function.
#define BINDING_CALLS                                                                              \
  "types.MethodType property staticmethod classmethod functools.wraps torch.jit.script "           \
  "inspect.isfunction inspect.getsource isinstance"

typedef struct {
  FixDraft *draft;
  const Spot *function;
  Closure closure;
  Spots uses;
  bool is_hidden;          // no use of it or of its holders can tell the difference
  const Spot *class;       // that gets a method, or NULL
  const char *indentation; // of the new definition
  Signature signature;
} Lift;

static const Spot *sole_result(const Spot *function) {
  if (!spot_is(function, NODE_FUNCTION)) return NULL;
  Spots results = returned_values(function);
  return results.count == 1 ? results.items[0] : NULL;
}

static const Spot *function_behind(const Spot *value) {
  for (int i = 0; i < MAX_FACTORIES && spot_is(value, NODE_CALL); i++) {
    if (name_is(called_name_of(value), "functools.partial"))
      value = spot_child(value, 1);
    else
      value = sole_result(definition_of(spot_child(value, 0)));
  }
  return definition_of(value);
}

// The origin of a hook's finding is the call that registers it.
static const Spot *local_function_of(const FixDraft *draft) {
  const Spot *function = draft->origin;
  if (spot_is(function, NODE_CALL)) {
    const Spot *hook = spot_child(function, 1);
    function = function_behind(spot_is(hook, NODE_KEYWORD) ? spot_child(hook, 0) : hook);
  }
  bool is_local =
      spot_is(function, NODE_FUNCTION) && spot_is(scope_around(function), NODE_FUNCTION);
  return is_local || spot_is(function, NODE_LAMBDA) ? function : NULL;
}

static bool is_hook(const Spot *consumer) { return registers_hook(call_taking(consumer)); }

static bool is_passed_to(const Lift *move, Name callee_of(const Spot *), const char *callees) {
  array_each (consumer, &move->uses)
    if (name_in_list(callee_of(call_taking(*consumer)), callees)) return true;
  return false;
}

// Whether code sets or reads an attribute of the function itself, such as `__name__`.
static bool is_inspected(const Lift *move) {
  array_each (consumer, &move->uses) {
    Name taken = attribute_taken_of(*consumer);
    if (name_starts_with(taken, "__") || (taken.length && spot_is(*consumer, NODE_NAME)))
      return true;
  }
  return false;
}

static bool is_returned(const Lift *move) {
  Spots results = returned_values(scope_around(move->function));
  array_each (result, &results) {
    const Spot *function = definition_of(*result);
    if (function && function->node == move->function->node) return true;
  }
  return false;
}

// A function that is put in a class becomes a method; a partial and a bound method do not.
static bool may_become_method(const Lift *move) {
  const FunctionSyntax *syntax = move->function->node->function;
  const Spot *scope = scope_around(move->function);
  if (spot_is(scope, NODE_CLASS) || is_passed_to(move, called_name_of, BINDING_CALLS) ||
      (syntax->parameters.count && name_in_list(syntax->parameters.items[0].name, "self cls")))
    return true;
  const Spot *own = spot_is(move->function, NODE_LAMBDA) ? move->function : NULL;
  Spots values = own ? (Spots){&own, 1} : variable_at(move->function, syntax->name).reads;
  array_each (value, &values) {
    const Spot *target = target_of(*value);
    const Spot *owner = spot_is(target, NODE_ATTRIBUTE) ? spot_child(target, 0) : NULL;
    if (owner && (imported_name_of(owner).length || spot_is(definition_of(owner), NODE_CLASS) ||
                  spot_names(owner, "type __class__")))
      return true;
  }
  if (!spot_is(scope, NODE_FUNCTION) || !is_returned(move)) return false;
  Uses references = references_to(scope);
  array_each (reference, &references.spots)
    if (spot_is((*reference)->parent, NODE_FUNCTION)) return true; // as a decorator
  return false;
}

// Whether no call can give a parameter by position that `partial` gives by keyword.
static bool leaves_defaults_alone(const Lift *move) {
  array_each (consumer, &move->uses) {
    const Spot *call = spot_called(*consumer);
    if (!is_hook(*consumer) && (!call || call->node->count - 1 > move->signature.required ||
                                has_starred_argument(call->node)))
      return false;
  }
  return true;
}

static const char *lambda_body(const Lift *move) {
  const File *file = move->function->file;
  Span body = {move->signature.colon + 1, move->function->node->span.end};
  body.start += (uint32_t)strspn(file->text + body.start, " ");
  const char *inner =
      arena_printf(move->draft->arena, "%s%s", move->indentation, indentation_step(file));
  const char *outer = indentation_at(file, body.start);
  bool needs_parentheses = false;
  int depth = 0;
  Tokens tokens = tokens_in(file, body);
  array_each (token, &tokens) {
    depth += token_opens(token->kind) - token_closes(token->kind);
    needs_parentheses |= !depth && token->kind == TOKEN_NEWLINE;
  }
  Arena *arena = move->draft->arena;
  if (!needs_parentheses)
    return arena_printf(arena, ":\n%sreturn %s\n", inner, reindented(file, body, outer, inner));
  const char *deeper = arena_printf(arena, "%s%s", inner, indentation_step(file));
  const char *text = reindented(file, body, outer, deeper);
  return arena_printf(arena, ":\n%sreturn (\n%s%s\n%s)\n", inner, deeper,
                      text + strspn(text, " \t\n"), inner);
}

// All that follows the name.
static const char *definition_rest(const Lift *move) {
  const File *file = move->function->file;
  Span span = lines_of(move->function);
  const char *body = spot_is(move->function, NODE_LAMBDA)
                         ? lambda_body(move)
                         : reindented(file, (Span){move->signature.parameters.end + 1, span.end},
                                      indentation_at(file, span.start), move->indentation);
  return arena_printf(move->draft->arena, "(%s)%s", move->signature.text, body);
}

static const char *definition_text(const Lift *move, const char *name) {
  const char *keyword = move->function->node->function->is_async ? "async def" : "def";
  const char *comments =
      spot_is(move->function, NODE_LAMBDA) ? "" : comments_above(move->function, move->indentation);
  return arena_printf(move->draft->arena, "%s%s%s %s%s", comments, move->indentation, keyword, name,
                      definition_rest(move));
}

static const char *define_method(const Lift *move) {
  Arena *arena = move->draft->arena;
  const char *name = new_method_name(move->class, name_for(move->function));
  draft_define_below(move->draft, move->closure.method, definition_text(move, name));
  return arena_printf(arena, "%.*s.%s", NAME_ARG(move->closure.self), name);
}

typedef struct {
  const Spot *first_user;
  const char *name;
} Shared;

// Equal lambdas of one purpose share a function.
static const char *define_function(const Lift *move) {
  File *file = move->function->file;
  Arena *arena = move->draft->arena;
  Name purpose = name_for(move->function);
  Name key = name_of(definition_text(move, name_text(arena, purpose)));
  Shared *shared = map_get(&file->new_functions, key);
  if (!shared || spot_precedes(move->function, shared->first_user)) {
    shared = arena_new(arena, Shared);
    *shared = (Shared){move->function, new_global_name(file, purpose)};
    map_put(arena, &file->new_functions, key, shared);
  }
  draft_define_above(move->draft, shared->first_user, definition_text(move, shared->name));
  return shared->name;
}

// Whether the variable of the `def` is read only where another expression can stand for it.
static bool can_replace_reads(const Lift *move, const Variable *variable) {
  const Spot *scope = scope_around(move->function);
  Uses mentions = {0};
  add_mentions(&mentions, scope->file, scope->node->span, move->function->node->function->name);
  if (*move->signature.arguments || variable->parameter || variable->bindings.count != 1 ||
      mentions.is_partial)
    return false;
  array_each (read, &variable->reads)
    if (scope_around(*read)->node != scope->node) return false;
  return true;
}

static void replace_definition(const Lift *move, const char *value) {
  FixDraft *draft = move->draft;
  const Spot *function = move->function;
  if (spot_is(function, NODE_LAMBDA)) {
    draft_edit(draft, function->file, span_with_parentheses(function), value);
    return;
  }
  Name name = function->node->function->name;
  Span lines = lines_with_comments(function);
  Variable variable = variable_at(function, name);
  if (can_replace_reads(move, &variable)) {
    array_each (read, &variable.reads) draft_replace(draft, *read, value);
    draft_remove(draft, function, lines);
    return;
  }
  draft_edit(draft, function->file, lines,
             arena_printf(draft->arena, "%s%.*s = %s\n",
                          indentation_at(function->file, lines.start), NAME_ARG(name), value));
}

// `name = lambda x: ...` at the top of the file only needs to be spelled with `def`.
static bool define_in_place(const Lift *move) {
  const Spot *target = target_of(move->function);
  const Spot *statement = move->function->parent;
  if (!spot_is(target, NODE_NAME) || statement->parent || !stands_alone(statement) ||
      *move->signature.arguments || variable_at(target, target->node->name).bindings.count != 1)
    return false;
  FixDraft *draft = move->draft;
  Span head = {statement->node->span.start, move->function->node->span.start};
  if (strchr(text_in(target->file, head), '#') ||
      statement->node->span.end != span_with_parentheses(move->function).end)
    return false;
  char *text =
      arena_printf(draft->arena, "def %.*s%s", NAME_ARG(target->node->name), definition_rest(move));
  text[strlen(text) - 1] = '\0';
  draft_replace(draft, statement, text);
  return draft_title(draft, "Define `%.*s` with `def`", NAME_ARG(target->node->name));
}

static bool plan_move(Lift *move) {
  const Spot *function = move->function;
  const Closure *closure = &move->closure;
  bool is_lambda = spot_is(function, NODE_LAMBDA);
  if (!closure->is_movable || function->node->function->decorators.count ||
      (!is_lambda && !scope_owning(function, function->node->function->name)))
    return false;
  move->is_hidden = can_hide_move(function, closure, &move->uses);
  if (closure->method && !is_passed_to(move, called_method, MARKING_CALLS)) {
    move->class = closure->method->parent;
    move->indentation = indentation_at(function->file, closure->method->node->span.start);
    // It cannot be saved with an instance of a local class either.
    if (spot_enclosing(move->class, NODE_FUNCTION)) return false;
  }
  Name self = move->class ? closure->self : (Name){0};
  if ((closure->needs_class && !move->class) || is_inspected(move) ||
      !signature_of(function, closure, self, move->indentation, &move->signature))
    return false;
  return !(move->class || *move->signature.arguments) || !may_become_method(move);
}

static void weigh_move(const Lift *move) {
  FixDraft *draft = move->draft;
  draft_doubt(draft, move->closure.is_in_doubt);
  draft_doubt(draft, !move->is_hidden);
  draft_doubt(draft, move->signature.binds_defaults && !leaves_defaults_alone(move));
}

static bool move_function(FixDraft *draft, const Spot *function) {
  Lift move = {draft, function, closure_of(function), .indentation = "", .signature.arguments = ""};
  if (!plan_move(&move)) return false;
  weigh_move(&move);
  if (define_in_place(&move)) return true;
  const char *name = move.class ? define_method(&move) : define_function(&move);
  const char *value = name;
  if (*move.signature.arguments)
    value =
        arena_printf(draft->arena, "%s(%s%s)", draft_spell(draft, function, "functools.partial"),
                     name, move.signature.arguments);
  replace_definition(&move, value);
  return draft_title(draft, "Make it the %s `%.*s`%s", move.class ? "method" : "top-level function",
                     NAME_ARG(name_last_part(name_of(name))),
                     value == name ? "" : ", with `functools.partial`");
}

// A function is moved once, however many objects hold it.
static const FixDraft *move_of(const FixDraft *draft, const Spot *function) {
  IdMap *moves = &function->file->round->moves;
  FixDraft *done = id_map_get(moves, id_of(function->node));
  if (done) return done->is_void ? NULL : done;
  done = arena_copy(draft->arena, &(FixDraft){.arena = draft->arena, .fix.is_safe = true},
                    sizeof *done);
  if (!move_function(done, function)) done->is_void = true;
  id_map_put(draft->arena, moves, id_of(function->node), done);
  return done->is_void ? NULL : done;
}

static bool take_move(FixDraft *draft, const Spot *function) {
  const FixDraft *move = move_of(draft, function);
  if (!move) return false;
  array_each (edit, &move->fix.edits) draft_edit(draft, move->file, edit->span, edit->text);
  draft_doubt(draft, !move->fix.is_safe);
  draft->fix.title = move->fix.title;
  return true;
}

static bool is_in_display(const Spot *spot) {
  return is_literal(spot->parent) && !spot_is(spot->parent, NODE_COMPREHENSION);
}

// `steps = [lambda ..., lambda ...]`, then `self.steps = steps`: one finding stands for them all.
static Spots lambdas_held_with(const FixDraft *draft, const Spot *function) {
  Spots lambdas = {0};
  const Spot *display = function;
  while (is_in_display(display)) display = display->parent;
  if (display == function || spot_holds(display, draft->anchor)) return lambdas;
  Spots sources = sources_of(draft->anchor);
  bool holds_display = false;
  array_each (source, &sources) holds_display |= (*source)->node == display->node;
  Spots spots = spots_within(display);
  array_each (spot, &spots)
    if (holds_display && spot_is(*spot, NODE_LAMBDA) && is_in_display(*spot) &&
        !spot_enclosing(*spot, NODE_LAMBDA))
      array_push(draft->arena, &lambdas, *spot);
  return lambdas;
}

bool cure_function(FixDraft *draft) {
  const Spot *function = local_function_of(draft);
  if (!function || !take_move(draft, function)) return false;
  Spots lambdas = lambdas_held_with(draft, function);
  array_each (lambda, &lambdas)
    if (!take_move(draft, *lambda)) return false;
  // The project's copies have run on the original's weights, and will now use their own.
  const Finding *finding = draft->finding;
  draft_doubt(draft, finding->breaks & OPERATION_ALIAS && finding->performed & OPERATION_DEEPCOPY);
  return lambdas.count < 2 ||
         draft_title(draft, "Give each of the %u lambdas a definition", lambdas.count);
}
