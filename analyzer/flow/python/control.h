// Running code: names, imports, expressions, statements and the branches between them.

#pragma once

#include "flow/state.h"

// scope.c

Scope *module_scope(Evaluator *ev, const Module *module);
// The outline of a module, which the root then depends on.
const Unit *read_module(Evaluator *ev, const Module *module);
Scope *scope_new(Evaluator *ev, ScopeKind kind, Scope *outer);
// The value that the scope itself gives the name, or ABSENT.
const Value *scope_get(Evaluator *ev, Scope *scope, Name name);
const Value *look_up_name(Evaluator *ev, Name name);
void bind_name(Evaluator *ev, Name name, const Value *value);
void declare_outer_names(Evaluator *ev, const Node *declaration);
// Whether the statement may give the name a value, or change the one that it has.
bool may_bind(const Node *node, Name name);
// Runs a module as the main program.
void run_module(Evaluator *ev, Scope *scope);
// Runs one piece of a module or class, unless it has run.
void run_piece(Evaluator *ev, Scope *scope, const Piece *piece);
// Whether the piece comes after the one that is running, and so has not happened yet.
bool lies_ahead(const Scope *scope, const Piece *piece);
const Value *evaluate_in(Evaluator *ev, Scope *scope, const Node *node);

// registry.c, registry_home.c

// Whether some function or class beside the dict stores its argument in it and returns that.
bool can_register(Evaluator *ev, Site dict);
// Runs the decorators that put this key, a string, into a global dict.
void run_registrations(Evaluator *ev, const Object *registry, const Value *key);

// import.c

// The project's module that an import means, or NULL for a library's.
const Module *imported_module(Project *project, const Module *importer, uint32_t level,
                              Name dotted);
// False if the import is known to fail.
bool execute_import(Evaluator *ev, const Node *statement);
// The value of a module's slot, once the imports that wait in it are done.
const Value *finish_imports(Evaluator *ev, Scope *scope, Slot *slot);
const Value *import_by_name(Evaluator *ev, Name dotted);
const Value *module_attribute(Evaluator *ev, const Module *module, Name name);
const Value *star_imported(Evaluator *ev, Scope *scope, Name name);

// expression.c, operator.c, text.c

const Value *evaluate(Evaluator *ev, const Node *node);
// For a callee or the left side of a dot, which nothing can keep and so needs no mark.
const Value *evaluate_operand(Evaluator *ev, const Node *node);
// The left side of an attribute that is about to be read.
const Value *evaluate_owner(Evaluator *ev, const Node *attribute);
Truth evaluate_condition(Evaluator *ev, const Node *node);
const Value *unary_operation(Evaluator *ev, Operator op, const Value *operand);
const Value *binary_operation(Evaluator *ev, Operator op, const Value *left, const Value *right,
                              const Node *node);
const Value *comparison(Evaluator *ev, Operator op, const Value *left, const Value *right,
                        const Node *node);
// Whether it is one of NumPy's values.
bool is_array(const Value *value);
Answer are_equal(const Value *a, const Value *b);
// What str() would give, with a wildcard for what is not known.
Name text_of(Evaluator *ev, const Value *value);
// The texts of `parts` with `separator` between them.
const Value *joined_text(Evaluator *ev, const Values *parts, const char *separator);
// Fills in the fields of a `%` template, or of a str.format one.
const Value *filled_template(Evaluator *ev, const Value *template, const Values *fields,
                             char opener);

// A pathlib.Path with the marks of `like`.
const Value *path_with_text(Evaluator *ev, const Value *like, const Value *text, Site site);
const Value *child_path(Evaluator *ev, const Value *path, const Value *name, Site site);

// branch.c, narrow.c, statement.c, context.c, loop.c, assign.c

typedef enum { FLOW_NEXT, FLOW_RETURN, FLOW_BREAK, FLOW_CONTINUE, FLOW_RAISE, FLOW_GONE } Flow;

// An undecided branch. Each arm runs between branch_enter and branch_leave.
typedef struct {
  Fork fork;
  const Doubt *outer_doubt;
  uint64_t serial;
  bool has_exit;
  bool needed_option;
  bool grad_enabled;    // before the branch
  bool turned_grad_off; // some arm that goes on did
} Branch;

Branch branch_begin(Evaluator *ev);
void branch_enter(Evaluator *ev, Branch *branch, const Doubt *doubt);
void branch_leave(Evaluator *ev, Branch *branch, Flow flow, const Value *result);
// Joins the arms that go on, and returns their result, or NULL if there is no such arm.
const Value *branch_end(Evaluator *ev, Branch *branch);
// Enters the arm on which the condition is as `holds` says, and assumes that from here on.
void enter_arm(Evaluator *ev, Branch *branch, const Node *condition, Truth truth, bool holds);
// Enters the arm on which a choice is this alternative.
void enter_alternative(Evaluator *ev, Branch *branch, const Value *choice, uint32_t index);
// A test that the path has been through already has the same answer again.
Truth on_this_path(const Evaluator *ev, Truth truth);
// Joins the present path, if it goes on, with those that left through `exits`.
const Value *join_exits(Evaluator *ev, Fork *exits, bool goes_on, const Value *result,
                        const Doubt *doubt);

// Keeps of a tested choice the alternatives for which the condition is as `holds` says.
void narrow(Evaluator *ev, const Node *condition, bool holds);

// The early returns of a block that has a clean-up. That runs between exits_gather and exits_end.
typedef struct {
  Fork outer;
  const Doubt *outer_doubt, *doubt;
  const Value *result;
} Exits;

Exits exits_begin(Evaluator *ev);
void exits_gather(Evaluator *ev, Exits *exits, Flow flow);
void exits_end(Evaluator *ev, const Exits *exits);

Flow execute_with(Evaluator *ev, const Node *node);
const Value *enter_context(Evaluator *ev, const Value *manager, Site site);
void leave_context(Evaluator *ev, const Value *manager, Site site);
// Runs the block of the `with` statement that waits for this `yield`, if there is one.
void yield_to_block(Evaluator *ev, const Value *yielded);

typedef struct Loop {
  Fork exits;
  const Doubt *outer_doubt;
  const struct Loop *outer; // in the same frame
  const Value *element;     // of the present pass
  uint32_t since;           // the clock when that began
  bool is_comprehension;
} Loop;

Flow execute(Evaluator *ev, const Node *node);
Flow execute_for(Evaluator *ev, const Node *node);
Flow execute_while(Evaluator *ev, const Node *node);
const Value *evaluate_comprehension(Evaluator *ev, const Node *node);

// Where a store happens, and the expression that gave its value.
typedef struct {
  const Node *target, *chosen, *statement;
} Store;

void assign_to(Evaluator *ev, Store store, const Value *value);
void execute_assignment(Evaluator *ev, const Node *node);
void execute_augmented(Evaluator *ev, const Node *node);
void execute_delete(Evaluator *ev, const Node *target);
// Writes a slot, and tells the observer if that drops a marked value.
void overwrite(Evaluator *ev, Slot *slot, const Value *value);
// Stands for an in-place change of the tensor that `place` names.
void write_back(Evaluator *ev, const Node *place, const Value *value, const Node *chosen);
