// Functions and classes: defining them, and calling them.

#pragma once

#include "flow/state.h"

// function.c, call.c, parameters.c, annotation.c

const Value *define_lazily(Evaluator *ev, Scope *scope, const Piece *piece);
const Value *define_function(Evaluator *ev, const Node *node);
const FunctionSyntax *function_syntax(Evaluator *ev, Function *function);
// Drops the marks of a wrapper that ends up under the name which pickle will look for.
const Value *found_by_name(Evaluator *ev, const Value *value, Name name);
const Value *default_of(Evaluator *ev, Function *function, uint32_t index);

const Value *evaluate_call(Evaluator *ev, const Node *node);
const Value *call_value(Evaluator *ev, const Value *callee, const Call *call);
// `self` may be NULL. Returns NULL if every path raises. `locals`, if given, gets the call's scope.
const Value *call_function(Evaluator *ev, Function *function, const Value *self, const Call *call,
                           Scope **locals);
// The same, once it is settled that the body runs.
const Value *run_function(Evaluator *ev, Function *function, const Value *self, const Call *call,
                          Scope **locals);
// Calls with up to three positional arguments that the code does not spell out.
const Value *call_with(Evaluator *ev, const Value *callee, Site site, const Value *first,
                       const Value *second, const Value *third);
// Notes that code which we cannot see has got the arguments.
void let_escape(Evaluator *ev, const Call *call);
void add_argument(Evaluator *ev, Call *call, const Value *value, const Node *node);
// NULL if the argument is not given. `position` may be -1 and `keyword` NULL.
const Argument *find_argument(const Call *call, int position, const char *keyword);
const Value *argument_or(const Call *call, int position, const char *keyword,
                         const Value *fallback);

// The value as the caller gets it from `return operand`.
const Value *returned_value(Evaluator *ev, const Value *value, const Node *operand);
void bind_parameters(Evaluator *ev, Function *function, Scope *scope, const Value *self,
                     const Call *call);
// An argument that may be anything, and is usually `usual` if that is not NULL.
const Value *unknown_argument(Evaluator *ev, const Function *function, const Parameter *parameter,
                              const Value *usual);
// The flag that a decorator such as click's passes for the parameter, or NULL (library/commands.c).
const Value *flag_for(Evaluator *ev, const Function *function, Name parameter);
Name annotation_of(Evaluator *ev, const Function *function, const Parameter *parameter);
Name annotated_type(Name annotation);
// The class or library name that the `schema` of an unknown argument spells.
const Value *annotated_value(Evaluator *ev, const Object *argument);
// The default that the annotated class of an unknown argument gives an attribute, or NULL.
const Value *usual_setting(Evaluator *ev, const Object *settings, Name name);

// decorator.c, decorator_effects.c

enum {
  DECORATOR_WRAPS = 1,   // it may give something else than it was given
  DECORATOR_ACTS = 2,    // and calls of that do more than call the original
  DECORATOR_PATCHES = 4, // it sets attributes of what it was given
};

unsigned decorator_effects(Evaluator *ev, const Value *decorator);
// The library name that a decorator is or calls, or NULL.
const Symbol *decorator_symbol(Evaluator *ev, const Node *decorator);
// Applies a library's decorator to a function. One of the project's is only noted.
const Value *apply_decorator(Evaluator *ev, const Node *definition, const Node *decorator,
                             const Value *value);
// A function as other code gets it, which a decorator of the project's may have replaced.
const Value *decorated_function(Evaluator *ev, const Value *value);
// The same for a call, which goes past wrappers that would only pass it on.
const Value *as_called(Evaluator *ev, const Value *value);
const Value *decorated_class(Evaluator *ev, const Node *node, const Value *class);

// protocols.c

// These give NULL if the value's class has no such method. The `prefix` is "", "r" or "i".
const Value *overloaded(Evaluator *ev, const char *prefix, Operator op, const Value *instance,
                        const Value *operand, const Node *node);
const Value *overloaded_unary(Evaluator *ev, Operator op, const Value *operand);
const Value *own_iterator(Evaluator *ev, const Value *iterable);
const Value *next_item(Evaluator *ev, const Value *iterator);
// The __deepcopy__ that copy.deepcopy would call.
const Value *copy_method(Evaluator *ev, const Value *value);
// What reading a member of a class gives, if that is an object. `instance` may be NULL.
const Value *described_value(Evaluator *ev, const Value *descriptor, const Value *instance,
                             const Class *class, Name name, const Node *node);
void tell_name(Evaluator *ev, const Value *descriptor, const Class *class, Name name);

// chores.c

// As run_function.
const Value *run_unless_chore(Evaluator *ev, Function *function, const Value *self,
                              const Call *call, Scope **locals);

// options.c

// Whether it is a model or a faulty value, or holds a faulty one directly.
bool matters(Evaluator *ev, const Value *value);
Ownership ownership_of(Evaluator *ev, const Function *function, const Call *call);
// The one arm that is to run, or MAYBE for both. The arms are blocks or expressions, or NULL.
Answer settled_answer(const Evaluator *ev, Truth truth, const Node *then, const Node *otherwise);
// Whether the call of project code lies behind too many options to be followed.
bool is_far_fetched(Evaluator *ev, const Function *function, const Value *self, const Call *call);

// class.c, construction.c, record.c, instance.c

// The class as its body defines it. `final`, if given, gets what its name is bound to.
const Value *define_class(Evaluator *ev, const Node *node, const Value **final);
const Value *built_by_metaclass(Evaluator *ev, const Value *value, const Values *bases);
// A class that a call such as namedtuple() makes.
Value *make_class(Evaluator *ev, Name name, const Values *bases, Site site);
// The same, with the name that the call gives first.
const Value *class_from_call(Evaluator *ev, const Call *call, const Values *bases);
// Searches the ancestors, starting behind `after` if that is given. ABSENT if none has the name.
const Value *class_member(Evaluator *ev, const Class *class, Name name, const Class *after);
// The project's own method of that name, bound to the instance, or NULL.
const Value *own_method(Evaluator *ev, const Value *instance, const char *name);
// The same, or else the method that the table lists for a library's object.
const Value *special_method(Evaluator *ev, const Value *instance, const char *name);
const Value *bare_instance(Evaluator *ev, Class *class, Site site);
const Value *instantiate(Evaluator *ev, const Value *class, const Call *call);
// The same without the metaclass's __call__.
const Value *construct(Evaluator *ev, const Value *class, const Call *call);
// Runs the constructor. False if it raises.
bool initialize(Evaluator *ev, const Value *instance, const Call *call);
Names record_fields(Evaluator *ev, const Class *class);
void initialize_record(Evaluator *ev, const Value *instance, const Call *call);
// The method that instances of a library's type have under this name, or NULL.
const Symbol *inherited_method(const Evaluator *ev, const Symbol *type, ObjectKind kind,
                               bool is_model, Name name);
Answer is_instance(Evaluator *ev, const Value *value, const Value *type);
