// Projects put attributes on a wrapper on purpose, to read them from there. One is misplaced only
// if the model's `forward` reads its own attribute of that name.

#include "check/passes/wrapper.h"

// The last layers of torchvision's and timm's networks, which fine-tuning replaces.
#define LIBRARY_HEADS "fc classifier head heads"

typedef struct {
  Evaluator *ev;
  const Value *model;
  Name name;
  Name self; // of the method that is being searched
  IdMap searched;
  bool found;
} Search;

static void search_method(Search *search, Name method);

static bool find_read(void *context, const Node *node) {
  Search *search = context;
  if (node->kind == NODE_ASSIGN) {
    node_walk(node->children[0], find_read, search);
    return false;
  }
  const Node *owner = node->kind == NODE_ATTRIBUTE ? node->children[0] : NULL;
  if (owner && owner->kind == NODE_NAME && name_equals(owner->name, search->self)) {
    search->found |= name_equals(node->name, search->name);
    search_method(search, node->name);
  }
  return !search->found;
}

static void search_method(Search *search, Name method) {
  Evaluator *ev = search->ev;
  const Value *member = class_member(ev, search->model->object->class, method, NULL);
  const FunctionSyntax *syntax =
      member->kind == VALUE_FUNCTION ? function_syntax(ev, member->function) : NULL;
  if (!syntax || !syntax->body || !syntax->parameters.count || !take_step(ev) ||
      id_map_get(&search->searched, id_of(syntax)) || search->searched.count > MAX_CALL_DEPTH)
    return;
  id_map_put(ev->arena, &search->searched, id_of(syntax), syntax);
  Name outer = search->self;
  search->self = syntax->parameters.items[0].name;
  node_walk(syntax->body, find_read, search);
  search->self = outer;
}

typedef struct {
  const Node *target;
  bool found;
} Twin;

// model.gain = model.module.gain, or model.module.gain = ... beside it
static bool find_twin(void *context, const Node *node) {
  Twin *twin = context;
  twin->found |= node->kind == NODE_ATTRIBUTE && name_equals(node->name, twin->target->name) &&
                 !name_equals(term_of(node->children[0]), term_of(twin->target->children[0]));
  return !twin->found;
}

static bool has_twin(Evaluator *ev, const Node *target) {
  Twin twin = {target};
  const Node *code = running_code(ev, ev->frame);
  if (code) node_walk(code, find_twin, &twin);
  return twin.found;
}

bool is_meant_for_model(Inspection *in, const Event *write, const Value *model) {
  Evaluator *ev = &in->ev;
  Name name = write->key->text;
  if (model->kind != VALUE_OBJECT || !model->object->is_model) return false;
  const Value *own = table_get(model->object->attributes, name);
  if (own == write->stored || same_value(own, write->stored)) return false;
  if (!model->object->class) {
    const Value *layer = likeliest(write->stored);
    return has_trait(model->object->type, TRAIT_PARTS) && name_in_list(name, LIBRARY_HEADS) &&
           layer->kind == VALUE_OBJECT && layer->object->is_model &&
           !has_twin(ev, write->site.node);
  }
  Search search = {ev, model, name};
  search_method(&search, name_of("forward"));
  return search.found && !has_twin(ev, write->site.node);
}
