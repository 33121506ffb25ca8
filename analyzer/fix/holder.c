// An allow list. What is not on it, such as `vars(model)`, `getattr(model, name)`, `type(model)` or
// `torch.jit.script(model)`, is a doubt. Reading an attribute by its name is harmless here, as the
// value's own Trail finds those of its name.

#include "fix/holder.h"

#include "fix/cures.h"
#include "project/stdlib.h"

// An API, with the changes that it can show.
typedef struct {
  const char *names;
  unsigned shows;
  enum { GIVES_NOTHING, GIVES_HOLDER, GIVES_ITEMS, GIVES_PAIRS } gives;
} HolderApi;

enum { SHOWS_PARTS = CHANGES_CHILDREN | CHANGES_BUFFERS };

// All of nn.Module that deals with more than its parameters and its state dict.
static const HolderApi METHODS[] = {
    {"train eval cpu cuda xpu requires_grad_", 0, GIVES_HOLDER},
    {"half bfloat16 float double type", CHANGES_CASTS, GIVES_HOLDER},
    {"to_empty share_memory _apply compile", SHOWS_PARTS, GIVES_HOLDER},
    {"modules children", CHANGES_CHILDREN, GIVES_ITEMS},
    {"named_modules named_children", CHANGES_CHILDREN, GIVES_PAIRS},
    {"get_submodule", CHANGES_CHILDREN, GIVES_HOLDER},
    {"buffers named_buffers get_buffer _buffers _non_persistent_buffers_set", CHANGES_BUFFERS},
    {"register_buffer register_parameter __init__", 0},
    {"add_module register_module set_submodule __repr__", CHANGES_CHILDREN},
    {"values", 0, GIVES_ITEMS},
    {"items", 0, GIVES_PAIRS},
};

static const HolderApi FUNCTIONS[] = {
    {"isinstance callable id super len", 0},
    {"print repr str format", CHANGES_CHILDREN},
    {"list tuple reversed iter", CHANGES_CHILDREN, GIVES_ITEMS},
    {"enumerate", CHANGES_CHILDREN, GIVES_PAIRS},
    {"copy.deepcopy", CHANGES_COPIES, GIVES_HOLDER},
    {"copy.copy", SHOWS_PARTS, GIVES_HOLDER},
    {"torch.save pickle.dump pickle.dumps", 0},
    {"torch.nn.Sequential torch.nn.ModuleList torch.nn.ModuleDict", 0, GIVES_HOLDER},
    {"torch.nn.DataParallel torch.nn.parallel.DistributedDataParallel torch.compile",
     CHANGES_BUFFERS, GIVES_HOLDER},
    {"torch.utils.checkpoint.checkpoint torch.utils.data.DataLoader", 0},
};

// Another package does not know the attribute's name, but may walk, cast and copy the model.
static const HolderApi FOREIGN = {NULL, SHOWS_PARTS | CHANGES_CASTS | CHANGES_COPIES, GIVES_HOLDER};

#define SOURCE_READERS "jit fx export onnx package"
#define HOOK_TABLES                                                                                \
  "_forward_hooks _forward_pre_hooks _backward_hooks _backward_pre_hooks _state_dict_hooks "       \
  "_state_dict_pre_hooks _load_state_dict_pre_hooks _load_state_dict_post_hooks"

static unsigned changes_of(const Trail *trail) { return *(const unsigned *)trail->context; }

static bool goes_through(Trail *trail, const HolderApi *api, const Spot *call) {
  if (api->shows & changes_of(trail) || (api->gives && !call)) return false;
  Nesting nestings[] = {[GIVES_ITEMS] = among_items(0), [GIVES_PAIRS] = among_pairs(0)};
  if (api->gives) trail_add(trail, call, nestings[api->gives]);
  return true;
}

static const HolderApi *api_named(const HolderApi *apis, size_t count, Name name) {
  for (size_t i = 0; i < count; i++)
    if (name_in_list(name, apis[i].names)) return &apis[i];
  return NULL;
}

static bool is_device(const Spot *source) {
  return is_constant(source) || name_is(called_name_of(source), "torch.device") ||
         (spot_is(source, NODE_ATTRIBUTE) && name_is(source->node->name, "device"));
}

// `model.to("cuda")`, but not `model.to(torch.half)` or `model.to(x)`.
static bool only_moves(const Spot *call) {
  for (uint32_t i = 1; i < call->node->count; i++) {
    const Spot *argument = spot_child(call, i);
    if (spot_is(argument, NODE_KEYWORD) ? !name_in_list(argument->node->name, "device non_blocking")
                                        : !all_sources(argument, is_device))
      return false;
  }
  return true;
}

// `model.apply(fn)` and `model.register_forward_hook(fn)` give the holder to `fn`.
static bool calls_back(Trail *trail, const Spot *call) {
  const Spot *function = spot_child(call, 1);
  if (name_is(called_name_of(function), "functools.partial")) function = spot_child(function, 1);
  if (!function) return false;
  Callees callees = callees_of(function);
  array_each (callee, &callees.found) {
    const FunctionSyntax *syntax = callee->function->node->function;
    if (callee->bound >= syntax->parameters.count) return false;
    Variable first = scope_variable(callee->function, syntax->parameters.items[callee->bound].name);
    array_each (read, &first.reads) trail_add(trail, *read, 0);
  }
  return !callees.has_others;
}

// `type(model).__name__` and `model.__class__.__name__`
static bool gives_only_class_name(const Spot *class) {
  return name_is(attribute_taken_of(class), "__name__");
}

static bool is_harmless_attribute(Trail *trail, const Spot *attribute) {
  Name name = attribute->node->name;
  const Spot *call = spot_called(attribute);
  const HolderApi *api = api_named(METHODS, COUNT_OF(METHODS), name);
  if (api) return goes_through(trail, api, call);
  if (call && name_is(name, "to")) {
    trail_add(trail, call, 0);
    return !(changes_of(trail) & CHANGES_CASTS) || only_moves(call);
  }
  if (call && name_is(name, "apply")) {
    trail_add(trail, call, 0);
    return !(changes_of(trail) & CHANGES_CHILDREN) && calls_back(trail, call);
  }
  if (registers_hook(call)) return calls_back(trail, call);
  if (name_is(name, "__class__")) return gives_only_class_name(attribute);
  // The model inside DataParallel or torch.compile.
  if (name_in_list(name, "module _orig_mod")) trail_add(trail, attribute, 0);
  if (name_is(name, "_modules")) {
    trail_add(trail, attribute, among_items(0));
    return !(changes_of(trail) & CHANGES_CHILDREN);
  }
  return !name_in_list(name, HOOK_TABLES) && (!name_starts_with(name, "__") || is_mangled(name));
}

static bool is_harmless_argument(Trail *trail, const Spot *use, const Spot *call) {
  Name callee = library_callee_of(call);
  const HolderApi *api = api_named(FUNCTIONS, COUNT_OF(FUNCTIONS), callee);
  if (api) return goes_through(trail, api, call);
  if (name_is(callee, "type")) return gives_only_class_name(call);
  if (name_in_list(callee, "getattr hasattr setattr delattr"))
    return spot_is_child(use, NODE_CALL, 1) && spot_is(spot_child(call, 2), NODE_STRING);
  Name method = called_method(call);
  if (name_in_list(method, "add_module register_module __init__")) {
    const Spot *object = spot_child(spot_child(call, 0), 0);
    const Spot *class = spot_enclosing(call, NODE_CLASS);
    if (class && name_is(called_name_of(object), "super"))
      trail_add_instances(trail, class);
    else
      trail_add_object(trail, object, 0);
    return !(changes_of(trail) & SHOWS_PARTS);
  }
  Name package = import_variable(&(Import){.module = callee});
  bool is_foreign = callee.length ? package.length < callee.length && !is_standard_library(package)
                                  : method.length && !class_of_attribute(spot_child(call, 0)) &&
                                        !called_name_of(call).length;
  const char *readers = SOURCE_READERS;
  for (Name reader; next_word(&readers, &reader);)
    is_foreign &= !name_has_part(callee, '.', reader);
  return is_foreign && goes_through(trail, &FOREIGN, call);
}

static bool is_harmless_for_holder(Trail *trail, const Spot *use, Nesting nesting) {
  const Spot *parent = use->parent;
  if (spot_is(parent, NODE_STARRED) && call_taking(parent)) use = parent;
  if (call_taking(use)) return is_harmless_argument(trail, use, call_taking(use));
  if (spot_is(parent, NODE_ATTRIBUTE)) return is_harmless_attribute(trail, parent);
  if (nesting) return false;
  if (spot_is(parent, NODE_FSTRING)) return !(changes_of(trail) & CHANGES_CHILDREN);
  // Sequential and its like give their children.
  if (spot_is_child(use, NODE_SUBSCRIPT, 0))
    trail_add(trail, parent, 0);
  else if (spot_is_child(use, NODE_FOR, 1) || spot_is_child(use, NODE_FOR_CLAUSE, 1))
    trail_add_store(trail, spot_child(parent, 0), 0);
  else
    return spot_called(use) || is_only_tested(use) || spot_is(parent, NODE_COMPARE);
  return true;
}

Trail *holder_trail(Arena *arena, unsigned changes) {
  Trail *trail = arena_new(arena, Trail);
  *trail = (Trail){is_harmless_for_holder, arena_copy(arena, &changes, sizeof changes), trail};
  return trail;
}

bool has_only_harmless_uses(const Spot *value, UseTest *is_harmless, unsigned changes) {
  Trail trail = {is_harmless, NULL, holder_trail(arena_of(value), changes)};
  trail_add(&trail, value, 0);
  return trail_is_clear(&trail);
}
