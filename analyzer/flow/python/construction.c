// Calling a class: its metaclass's __call__, then __new__, then __init__. And what a metaclass
// makes of a class body.

#include "flow/evaluator.h"
#include "flow/torch/wrapper.h"

static const Value *metaclass_method(Evaluator *ev, const Class *class, const char *name) {
  const Value *member =
      class->metaclass ? class_member(ev, class->metaclass, name_of(name), NULL) : ABSENT;
  return member->kind == VALUE_FUNCTION ? member : NULL;
}

// The dict that a metaclass is given. It is the class's own table, and points back to the class.
static const Value *body_as_dict(Evaluator *ev, const Value *value) {
  Scope *scope = value->class->scope;
  array_each (piece, &scope->body->pieces) run_piece(ev, scope, piece);
  table_put(&ev->heap, scope->names, name_of("__module__"),
            string_value(ev->arena, scope->module->name));
  const Value *body = new_container(ev, OBJECT_DICT, NULL);
  body->object->items = scope->names;
  body->object->inner = value;
  return body;
}

// Only one that sets attributes of the heir runs: most fill registries, or check the heir.
static void tell_base(Evaluator *ev, const Value *heir) {
  const Value *hook = class_member(ev, heir->class, name_of("__init_subclass__"), heir->class);
  if (hook->kind == VALUE_FUNCTION && !hook->function->scope->module->is_installed &&
      (decorator_effects(ev, hook) & DECORATOR_PATCHES))
    call_function(ev, hook->function, heir, &(Call){heir->class->site, .has_more_keywords = true},
                  NULL);
}

const Value *built_by_metaclass(Evaluator *ev, const Value *value, const Values *bases) {
  const Class *class = value->class;
  tell_base(ev, value);
  const Value *allocator = metaclass_method(ev, class, "__new__");
  const Value *constructor = metaclass_method(ev, class, "__init__");
  if (!allocator && !constructor) return value;
  const Value *listed = new_container(ev, OBJECT_TUPLE, NULL);
  array_each (base, bases) append_item(ev, listed->object, *base, NULL);
  Call call = {.site = class->site};
  add_argument(ev, &call, string_value(ev->arena, class->name), NULL);
  add_argument(ev, &call, listed, NULL);
  add_argument(ev, &call, body_as_dict(ev, value), NULL);
  const Value *metaclass = class->metaclass->ancestors.items[0];
  const Value *made =
      allocator ? call_function(ev, allocator->function, metaclass, &call, NULL) : NULL;
  if (made && made->kind == VALUE_CLASS && made->class != class) return made;
  if (constructor) call_function(ev, constructor->function, value, &call, NULL);
  return value;
}

// def __init__(self, targets=()): ... if not targets: raise
//
// A constructor that refuses its own empty defaults gets others from the keywords that we cannot
// see.
static bool retry_without_defaults(Evaluator *ev, Function *constructor, const Value *instance,
                                   const Call *call) {
  const FunctionSyntax *syntax = function_syntax(ev, constructor);
  Call again = {call->site, .has_more_keywords = true};
  array_each (argument, &call->arguments) array_push(ev->arena, &again.arguments, *argument);
  for (uint32_t i = 1; syntax && call->has_more_keywords && i < syntax->parameters.count; i++) {
    const Parameter *parameter = &syntax->parameters.items[i];
    const Node *usual = parameter->default_value;
    if (usual && usual->kind >= NODE_TUPLE && usual->kind <= NODE_DICT && !usual->count &&
        !referenced_argument(call, (ArgumentRef){(int)i - 1, parameter->name}))
      array_push(ev->arena, &again.arguments, (Argument){parameter->name, UNKNOWN});
  }
  return again.arguments.count > call->arguments.count &&
         call_function(ev, constructor, instance, &again, NULL);
}

bool initialize(Evaluator *ev, const Value *instance, const Call *call) {
  const Class *class = instance->object->class;
  array_each (ancestor, &class->ancestors) {
    const Node *node = (*ancestor)->kind == VALUE_CLASS ? (*ancestor)->class->site.node : NULL;
    if (node) id_map_put(ev->arena, &ev->entered, id_of(node), node);
  }
  const Value *constructor = as_called(ev, class_member(ev, class, name_of("__init__"), NULL));
  if (constructor->kind == VALUE_FUNCTION)
    return call_function(ev, constructor->function, instance, call, NULL) ||
           retry_without_defaults(ev, constructor->function, instance, call);
  if (class->is_record)
    initialize_record(ev, instance, call);
  else if (constructor->kind == VALUE_LIBRARY)
    call_value(ev, library_method(ev, constructor->symbol, instance), call);
  else if (class->has_unknown_base)
    call_value(ev, get_attribute(ev, instance, name_of("__init__"), NULL), call);
  return true;
}

// A subclass of threading.Thread is as much a risk as a Thread.
static const Value *with_inherited_marks(Evaluator *ev, const Value *instance, const Call *call) {
  if (!call->site.node || !instance->object->class->has_unknown_base) return instance;
  array_each (ancestor, &instance->object->class->ancestors) {
    if ((*ancestor)->kind != VALUE_LIBRARY || !(*ancestor)->symbol->patterns.count) continue;
    Trigger trigger = {.node = call->site.node, .callee = (*ancestor)->symbol, .call = call};
    instance = apply_patterns(ev, &trigger, instance);
  }
  return instance;
}

// A TypedDict only describes the plain dicts that calling it gives.
static bool describes_dicts(const Class *class) {
  const Value *root = class->kind == OBJECT_DICT ? array_last(&class->ancestors) : UNKNOWN;
  return root->kind == VALUE_LIBRARY && name_is(root->symbol->name, "typing.TypedDict");
}

// With a __new__ of its own, a class may give anything. A model's is taken to give the model.
static const Value *allocated(Evaluator *ev, const Value *class, const Call *call) {
  const Value *allocator = class_member(ev, class->class, name_of("__new__"), NULL);
  if (allocator->kind != VALUE_FUNCTION) return bare_instance(ev, class->class, call->site);
  const Value *made = call_function(ev, allocator->function, class, call, NULL);
  if (made && made->kind == VALUE_OBJECT) return made;
  return class->class->traits & TRAIT_MODEL ? bare_instance(ev, class->class, call->site) : UNKNOWN;
}

// Pool("mean")
static const Value *member_with_value(Evaluator *ev, const Value *class, const Value *wanted) {
  array_each (piece, &class->class->scope->body->pieces) {
    const Node *node =
        piece->kind == PIECE_STATEMENT ? lower_piece(ev, class->class->site.module, piece) : NULL;
    if (!node || node->kind != NODE_ASSIGN || node->children[1]->kind != NODE_NAME) continue;
    const Value *member = get_attribute(ev, class, node->children[1]->name, NULL);
    if (member == wanted ||
        are_equal(get_attribute(ev, member, name_of("value"), NULL), wanted) == YES)
      return member;
  }
  return UNKNOWN;
}

const Value *construct(Evaluator *ev, const Value *class, const Call *call) {
  if (class->class->traits & TRAIT_ENUM) {
    const Value *wanted = argument_or(call, 0, "value", UNKNOWN);
    return wanted->kind == VALUE_UNKNOWN ? UNKNOWN : member_with_value(ev, class, wanted);
  }
  if (describes_dicts(class->class))
    return call_value(ev, &ev->library->container_types[OBJECT_DICT]->value, call);
  const Value *made = allocated(ev, class, call);
  if (made->kind != VALUE_OBJECT) return made;
  if (made->object->class != class->class && is_instance(ev, made, class) != YES) return made;
  if (!initialize(ev, made, call)) return UNKNOWN;
  finish_own_wrapper(ev, made, call);
  if (ev->config.has_settings) note_instance(ev, made);
  return with_inherited_marks(ev, made, call);
}

const Value *instantiate(Evaluator *ev, const Value *class, const Call *call) {
  const Value *own = metaclass_method(ev, class->class, "__call__");
  if (!own) return construct(ev, class, call);
  return call_function(ev, own->function, class, call, NULL);
}
