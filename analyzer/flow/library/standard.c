// The standard library, as far as it passes values on: functools, copy, argparse and others.

#include "flow/library/behaviours.h"

enum { MAX_RECORD_DEPTH = 3 };

static const Value *makes_partial(Evaluator *ev, const Call *call) {
  const Value *partial = makes_object(ev, call);
  partial->object->is_opaque = false;
  return partial;
}

// A partial's attributes are its function and then its arguments.
static const Value *calls_partial(Evaluator *ev, const Call *call) {
  const Table *kept =
      call->receiver->kind == VALUE_OBJECT ? call->receiver->object->attributes : NULL;
  if (!kept || !kept->slots.count) return UNKNOWN;
  Call merged = {call->site, .has_more_positional = call->has_more_positional,
                 .has_more_keywords = call->has_more_keywords};
  for (uint32_t i = 1; i < kept->slots.count; i++) {
    const Slot *slot = kept->slots.items[i];
    Name keyword = name_starts_with(slot->name, "args[") ? (Name){0} : slot->name;
    if (keyword.length && referenced_argument(call, (ArgumentRef){-1, keyword})) continue;
    array_push(ev->arena, &merged.arguments, (Argument){keyword, slot->value, NULL});
  }
  array_each (argument, &call->arguments) array_push(ev->arena, &merged.arguments, *argument);
  return call_value(ev, kept->slots.items[0]->value, &merged);
}

static const Value *remembers_argument(Evaluator *ev, const Call *call) {
  const Value *value = constructed(ev, call);
  value->object->inner = first_argument(call);
  return value;
}

static const Value *gives_inner(Evaluator *ev, const Call *call) {
  (void)ev;
  const Object *object = object_of(call->receiver);
  return object && object->inner ? object->inner : UNKNOWN;
}

// Such a wrapper behaves as its function does. It can also be made in two steps, with options.
static const Value *wraps_function(Evaluator *ev, const Call *call) {
  const Argument *function = find_argument(call, 0, NULL);
  bool has_options_only = !function || is_constant(usual_value(function->value));
  return has_options_only ? makes_object(ev, call) : function->value;
}

static const Value *renamed(Evaluator *ev, const Value *wrapper, const Value *wrapped) {
  if (wrapper->kind == VALUE_CLASS) return findable_class(ev, wrapper);
  if (wrapper->kind != VALUE_FUNCTION) return wrapper;
  if (wrapped->kind == VALUE_METHOD) wrapped = wrapped->callable;
  Value *result = value_copy(ev->arena, wrapper);
  if (wrapped->kind != VALUE_FUNCTION && wrapped->kind != VALUE_CLASS) return result;
  bool is_class = wrapped->kind == VALUE_CLASS;
  result->function = arena_copy(ev->arena, wrapper->function, sizeof(Function));
  result->function->name = is_class ? wrapped->class->name : wrapped->function->name;
  result->function->is_local = is_class ? wrapped->class->is_local : wrapped->function->is_local;
  return result;
}

static const Value *applies_wraps(Evaluator *ev, const Call *call) {
  return renamed(ev, first_argument(call), gives_inner(ev, call));
}

static const Value *updates_wrapper(Evaluator *ev, const Call *call) {
  return renamed(ev, first_argument(call), argument_or(call, 1, "wrapped", UNKNOWN));
}

static const Value *copies_deeply(Evaluator *ev, const Call *call) {
  const Value *original = first_argument(call);
  if (ev->mode.probe && !path_doubt(ev)) {
    bool is_dict = original->kind == VALUE_OBJECT && original->object->kind == OBJECT_DICT;
    array_push(ev->arena, &ev->mode.probe->deep_copied, original);
    for (uint32_t i = 0; is_dict && i < original->object->items->slots.count; i++)
      array_push(ev->arena, &ev->mode.probe->deep_copied,
                 original->object->items->slots.items[i]->value);
  }
  return deep_copy(ev, original);
}
static const Value *copies_shallowly(Evaluator *ev, const Call *call) {
  return shallow_copy(ev, first_argument(call));
}

static const Value *imports_module(Evaluator *ev, const Call *call) {
  const Value *name = usual_value(first_argument(call));
  const Value *anchor = argument_or(call, 1, "package", NONE);
  // import_module(".nets", "zoo")
  if (first_argument(call)->kind == VALUE_STRING && anchor->kind == VALUE_STRING &&
      name_starts_with(name->text, ".") && !name_starts_with(name->text, "..")) {
    Name rest = name_of_bytes(name->text.data + 1, name->text.length - 1);
    const Value *module = import_by_name(ev, name_join(ev->arena, anchor->text, rest));
    if (module->kind == VALUE_MODULE) return module;
  }
  bool is_known =
      name->kind == VALUE_STRING && name->text.length && !name_starts_with(name->text, ".");
  const Value *module = is_known ? import_by_name(ev, name->text) : NULL;
  // An option's default picks among the project's own modules, as it does among its files.
  if (module && (name == first_argument(call) || module->kind == VALUE_MODULE)) return module;
  return makes_object(ev, call);
}

static const Value *describes_field(Evaluator *ev, const Call *call) {
  const Argument *value = find_argument(call, -1, "default");
  if (value) return value->value;
  const Value *field = constructed(ev, call);
  field->object->inner = argument_or(call, -1, "default_factory", NULL);
  return field;
}

static const Value *replaces_fields(Evaluator *ev, const Call *call) {
  if (first_argument(call)->kind != VALUE_OBJECT) return UNKNOWN;
  Value *copy = value_copy(ev->arena, shallow_copy(ev, first_argument(call)));
  copy->steps = NULL;
  array_each (argument, &call->arguments) {
    if (argument->keyword.length) keep_argument(ev, copy->object, argument->keyword, argument);
  }
  return copy;
}

// dataclasses.asdict(), which also turns the records among the fields into dicts
static const Value *record_as_dict(Evaluator *ev, const Value *record, int depth) {
  if (record->kind != VALUE_OBJECT || !record->object->class || !record->object->class->is_record)
    return record;
  if (!depth) return UNKNOWN;
  const Value *dict = new_container(ev, OBJECT_DICT, NULL);
  array_each (slot, &record->object->attributes->slots) {
    const Value *field = (*slot)->value;
    bool is_plain = !object_of(likeliest(field)) || field->marks;
    const Value *item = is_plain ? field : record_as_dict(ev, field, depth - 1);
    table_put(&ev->heap, dict->object->items, (*slot)->name,
              is_plain || item != field ? item : UNKNOWN);
  }
  return dict;
}

static const Value *lists_fields(Evaluator *ev, const Call *call) {
  const Value *dict = record_as_dict(ev, first_argument(call), MAX_RECORD_DEPTH);
  return dict == first_argument(call) ? UNKNOWN : dict;
}

// An ExitStack keeps what it has to do as its items: managers, and partials for its callbacks.
static const Value *defers(Evaluator *ev, const Call *call) {
  Object *stack = object_of(call->receiver);
  bool is_callback = call->symbol->entry.detail;
  const Value *task = first_argument(call);
  if (is_callback)
    task = call_value(ev, &library_symbol(ev->library, name_of("functools.partial"))->value, call);
  if (stack) append_item(ev, stack, task, NULL);
  return is_callback ? UNKNOWN : enter_context(ev, task, call->site);
}

static const Value *unwinds(Evaluator *ev, const Call *call) {
  const Object *stack = object_of(call->receiver);
  for (uint32_t i = stack ? stack->items->slots.count : 0; i-- > 0;) {
    const Value *task = likeliest(stack->items->slots.items[i]->value);
    if (special_method(ev, task, "__exit__"))
      leave_context(ev, task, call->site);
    else
      call_with(ev, task, call->site, NULL, NULL, NULL);
  }
  return NONE;
}

// A process of the project's own class is sent to the new process itself.
static const Value *starts_process(Evaluator *ev, const Call *call) {
  const Object *process = object_of(call->receiver);
  if (!process || !process->class) return NONE;
  Call sending = {.site = call->site};
  array_push(ev->arena, &sending.arguments, (Argument){name_of("target"), call->receiver, NULL});
  call_value(ev, &call->symbol->parent->value, &sending);
  return NONE;
}

static const Value *gives_second(Evaluator *ev, const Call *call) {
  (void)ev;
  return argument_or(call, 1, NULL, UNKNOWN);
}

static const Value *gives_true(Evaluator *ev, const Call *call) {
  (void)ev, (void)call;
  return bool_value(true);
}

static const Value *makes_namespace(Evaluator *ev, const Call *call) {
  const Value *namespace = makes_object(ev, call);
  namespace->object->is_opaque = call->has_more_keywords;
  return namespace;
}

Name flag_attribute(char *flag) {
  flag += strspn(flag, "-");
  for (char *dash = strchr(flag, '-'); dash; dash = strchr(dash, '-')) *dash = '_';
  return name_of(flag);
}

static Name option_name(Evaluator *ev, const Call *call) {
  const Value *chosen = argument_or(call, -1, "dest", NULL);
  for (uint32_t i = 0; !chosen && i < call->arguments.count; i++) {
    const Value *flag = call->arguments.items[i].value;
    if (flag->kind == VALUE_STRING && name_starts_with(flag->text, "--")) chosen = flag;
  }
  return flag_attribute(name_text(ev->arena, text_of(ev, chosen ? chosen : first_argument(call))));
}

static const Value *option_value(Evaluator *ev, const Call *call) {
  Name action = text_of(ev, argument_or(call, -1, "action", NONE));
  const Value *type = argument_or(call, -1, "type", NONE);
  const Value *usual = argument_or(call, -1, "default", NULL);
  if (!usual && name_in_list(action, "store_true store_false"))
    usual = bool_value(name_is(action, "store_false"));
  if (type->kind == VALUE_LIBRARY && type->symbol == ev->library->path_type && usual &&
      usual != NONE)
    return call_with(ev, type, call->site, usually(ev->arena, usual), NULL, NULL);
  bool is_optional = name_starts_with(text_of(ev, first_argument(call)), "-") &&
                     !find_argument(call, -1, "required");
  Value *value = opaque_value(ev, call->site);
  value->reach[false] = value->reach[true] = DOUBT_FLAG;
  if (!usual && !is_optional && type->kind == VALUE_LIBRARY &&
      type->symbol == ev->library->path_type && !find_argument(call, -1, "nargs"))
    return call_with(ev, type, call->site, value, NULL, NULL);
  if (!usual && is_optional) usual = NONE;
  bool is_converted = usual && usual->kind == VALUE_STRING && type != NONE &&
                      !(type->kind == VALUE_LIBRARY && type->symbol == ev->library->string_type);
  if (usual && usual->kind == VALUE_OBJECT && usual->object->type == ev->library->path_type)
    usual = usual->object->inner;
  if (usual && !is_converted) value->usual = usually(ev->arena, usual)->usual;
  return value;
}

// A parser keeps its options as the items of its object, which nothing else reads.
static const Value *adds_option(Evaluator *ev, const Call *call) {
  Object *parser = object_of(call->receiver);
  if (parser) table_put(&ev->heap, parser->items, option_name(ev, call), option_value(ev, call));
  return UNKNOWN;
}

static const Value *sets_defaults(Evaluator *ev, const Call *call) {
  Object *parser = object_of(call->receiver);
  array_each (argument, &call->arguments) {
    if (!parser || !argument->keyword.length) continue;
    bool is_setting = is_constant(argument->value);
    table_put(&ev->heap, parser->items, argument->keyword,
              is_setting ? decided_by(ev->arena, DOUBT_FLAG, argument->value) : argument->value);
  }
  return NONE;
}

static const Value *parses_options(Evaluator *ev, const Call *call) {
  const Value *namespace = constructed(ev, call);
  const Object *parser = object_of(call->receiver);
  for (uint32_t i = 0; parser && i < parser->items->slots.count && take_step(ev); i++) {
    const Slot *option = parser->items->slots.items[i];
    table_put(&ev->heap, namespace->object->attributes, option->name,
              when_present(ev->arena, option->value));
  }
  return namespace;
}

// parse_known_args() is parse_args() with the rest beside it.
static const Value *parses_known_options(Evaluator *ev, const Call *call) {
  const Symbol *parse = library_member(ev->library, call->symbol->parent, name_of("parse_args"));
  return tuple_of(ev, call_value(ev, library_method(ev, parse, call->receiver), call), UNKNOWN);
}

// A pool hands out the items, and not the iterable. The detail names the method that takes one
// task.
static const Value *maps_tasks(Evaluator *ev, const Call *call) {
  const Argument *function = find_argument(call, 0, "func");
  if (!function) return UNKNOWN;
  Elements items = elements_of(ev, argument_or(call, 1, "iterable", UNKNOWN));
  Call task = {call->site, .receiver = call->receiver};
  task.symbol =
      library_member(ev->library, call->symbol->parent, name_of(call->symbol->entry.detail));
  add_argument(ev, &task, function->value, function->node);
  add_argument(ev, &task, container_of(ev, OBJECT_LIST, &items), NULL);
  call_library(ev, &task);
  return UNKNOWN;
}

// A task's keywords are sent as its other arguments are.
static const Value *submits_task(Evaluator *ev, const Call *call) {
  array_each (argument, &call->arguments) {
    if (!argument->keyword.length) continue;
    Call task = {call->site, call->symbol, call->receiver};
    add_argument(ev, &task, argument->value, argument->node);
    call_library(ev, &task);
  }
  return makes_object(ev, call);
}

// It may as well be None, so a test of it decides no branch.
static const Value *may_give_object(Evaluator *ev, const Call *call) {
  return opaque_value(ev, call->site);
}

const LibraryEntry standard_entries[] = {
    {"functools.partial", makes_partial, TRAIT_KEEPS, .detail = "func"},
    {"functools.partial.__call__", calls_partial, TRAIT_METHOD},
    {"functools.{lru_cache cache}", wraps_function, .wraps_classes = true},
    {"torch.vmap torch.func.{vmap grad grad_and_value jacrev jacfwd "
     "hessian}",
     wraps_function},
    {"{functools.lru_cache torch.compile torch.enable_grad torch.autocast}.__call__",
     returns_argument, TRAIT_METHOD},
    {"functools.wraps", remembers_argument, TRAIT_DECORATOR},
    {"functools.wraps.__call__", applies_wraps, TRAIT_METHOD},
    {"functools.update_wrapper", updates_wrapper},
    {"copy.deepcopy", copies_deeply},
    {"copy.copy", copies_shallowly},
    {"open", remembers_argument, TRAIT_BUILT_IN},
    {"weakref.{ref WeakMethod}", remembers_argument},
    {"weakref.{ref WeakMethod}.__call__", gives_inner, TRAIT_METHOD},
    {"importlib.import_module", imports_module},
    {"dataclasses.dataclass attr.{s define frozen} attrs.{define frozen}", returns_argument,
     TRAIT_RECORD},
    {"dataclasses.field", describes_field, TRAIT_FIELD},
    {"dataclasses.replace", replaces_fields},
    {"dataclasses.asdict", lists_fields},
    {"contextlib.ExitStack.{enter_context push}", defers, TRAIT_METHOD},
    {"contextlib.ExitStack.callback", defers, TRAIT_METHOD, .detail = "callback"},
    {"contextlib.ExitStack.{__exit__ close}", unwinds, TRAIT_METHOD},
    {"multiprocessing.Process.start", starts_process, TRAIT_METHOD},
    {"enum.{Enum IntEnum StrEnum Flag IntFlag}", returns_unknown, TRAIT_ENUM | TRAIT_EMPTY_BASE},
    {"abc.ABC typing.{Generic Protocol}", makes_object, TRAIT_EMPTY_BASE},
    {"abc.abstractmethod", returns_argument, TRAIT_ABSTRACT},
    {"contextlib.contextmanager", returns_argument, TRAIT_CONTEXT},
    {"typing.cast", gives_second},
    {"typing.TYPE_CHECKING", gives_true, TRAIT_VARIABLE},
    {"types.SimpleNamespace argparse.Namespace", makes_namespace, TRAIT_KEEPS},
    {"argparse.ArgumentParser.add_argument", adds_option, TRAIT_METHOD | TRAIT_DISTINCTIVE},
    {"argparse.ArgumentParser.{add_argument_group add_mutually_exclusive_group}", returns_receiver,
     TRAIT_METHOD},
    {"argparse.ArgumentParser.set_defaults", sets_defaults, TRAIT_METHOD},
    {"argparse.ArgumentParser.parse_args", parses_options, TRAIT_METHOD | TRAIT_DISTINCTIVE},
    {"argparse.ArgumentParser.parse_known_args", parses_known_options, TRAIT_METHOD},
    {"multiprocessing.get_context", remembers_argument, .family = "multiprocessing"},
    {"multiprocessing.Pool", makes_object},
    {"multiprocessing.Pool.{map map_async imap imap_unordered starmap starmap_async}", maps_tasks,
     TRAIT_METHOD, .detail = "apply"},
    {"concurrent.futures.ProcessPoolExecutor.map", maps_tasks, TRAIT_METHOD, .detail = "submit"},
    {"concurrent.futures.ProcessPoolExecutor.submit", submits_task, TRAIT_METHOD},
    {"re.{match search fullmatch}", may_give_object},
    {"numpy.vectorize", makes_object, TRAIT_KEEPS, .detail = "pyfunc"},
    {"torch.distributed.is_available", gives_true},
    {"itertools.{cycle islice repeat}", makes_object, TRAIT_KEEPS},
    {0},
};
