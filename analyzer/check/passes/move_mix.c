// After a move, a tensor that stayed behind has met one that followed. This finds what is to blame,
// and how sure it is that the model will ever be used so.

#include "check/guards.h"
#include "check/passes/move.h"
#include "flow/torch/model.h"
#include "flow/torch/tensor.h"

// Frameworks call these on a model that they have moved, with data that they have moved too.
#define STEPS "forward __call__ update training_step validation_step test_step predict_step"

static const Doubt unmoved = {.text = "if the model is moved"};

// The `self.NAME` of `device=self.NAME`, `device=self.NAME.device` or `.to(self.NAME)`, or NULL.
static const Node *device_attribute(const Node *call) {
  for (uint32_t i = 1; call->kind == NODE_CALL && i < call->count; i++) {
    const Node *argument = call->children[i];
    bool is_keyword = argument->kind == NODE_KEYWORD && name_is(argument->name, "device");
    bool is_target = i == 1 && call->children[0]->kind == NODE_ATTRIBUTE &&
                     name_is(call->children[0]->name, "to");
    const Node *device = is_keyword ? argument->children[0] : is_target ? argument : NULL;
    if (!device || device->kind != NODE_ATTRIBUTE) continue;
    const Node *owner = device->children[0];
    if (owner->kind == NODE_ATTRIBUTE && name_is(device->name, "device")) device = owner;
    if (device->children[0]->kind == NODE_NAME) return device;
  }
  return NULL;
}

// A string or an unknown setting shows itself as a device only where it is used as one.
static const Hit *named_device(Inspection *in, const Value *self, const Slot *slot) {
  Evaluator *ev = &in->ev;
  const Value *value = likeliest(slot->value);
  const Step *store = value->steps;
  const PatternList *patterns = &ev->library->index->by_check[CHECK_STORED_DEVICE];
  if (!store || store->kind != STEP_STORED || !patterns->count || !self->object->is_model ||
      (value->kind != VALUE_UNKNOWN && !is_textual(value)))
    return NULL;
  const Path *top = path_below_holder(ev, (Path){.value = self});
  Hit hit = {{patterns->items[0], store->site},
             path_below_holder(ev, (Path){top, self->object, slot, .value = value}),
             OPERATION_MOVE};
  return arena_copy(ev->arena, &hit, sizeof hit);
}

// The attribute that the move left behind and that the tensor owes its place to, or NULL.
static const Hit *stored_cause(Inspection *in, const PlayedMove *played, const Mark *mark) {
  const Node *device = device_attribute(mark->origin.node);
  const Value *self = in->ev.frame->scope->self;
  const Slot *slot =
      device && self && object_of(self) ? table_find(self->object->attributes, device->name) : NULL;
  array_each (hit, &played->left_behind) {
    if (hit->mark.origin.node == mark->origin.node || (slot && hit->path->slot == slot)) return hit;
  }
  return slot ? named_device(in, self, slot) : NULL;
}

// The method that the root has called.
static Name tried_method(const Evaluator *ev) {
  Name name = {0};
  for (const Frame *frame = ev->frame; frame; frame = frame->caller)
    if (frame->function) name = frame->function->name;
  return name;
}

// A model that a method has built since the move has not been moved.
static bool is_in_new_model(const Evaluator *ev) {
  for (const Frame *frame = ev->frame; frame; frame = frame->caller) {
    const Object *self = frame->scope->self ? object_of(frame->scope->self) : NULL;
    if (self && self->is_model && self->attributes->birth > ev->mode.running_since) return true;
  }
  return false;
}

static bool is_returned(const Moves *moves, const Object *model) {
  for (uint32_t i = 0; moves->returned && i < alternative_count(moves->returned); i++)
    if (object_of(alternative_at(moves->returned, i).value) == model) return true;
  return false;
}

// A model that spreads its layers over devices itself is not meant to be moved as a whole.
static bool places_its_parts(Evaluator *ev, const Object *model) {
  Layers layers = layers_of(ev, object_value(ev->arena, (Object *)model), true);
  array_each (layer, &layers) {
    if (layer->value->object->was_placed) return !model->was_placed;
  }
  return false;
}

typedef struct {
  Name method;
  bool is_found;
} CallSearch;

static bool find_call(void *context, const Node *node) {
  CallSearch *search = context;
  const Node *callee = node->kind == NODE_CALL ? node->children[0] : NULL;
  search->is_found |= callee && callee->kind == NODE_ATTRIBUTE &&
                      callee->children[0]->kind == NODE_NAME &&
                      name_equals(callee->name, search->method);
  return !search->is_found;
}

// Where a helper's arguments are is up to the method that calls it, and that is tried too.
static bool is_helper(Evaluator *ev, const Object *model, Name method) {
  CallSearch search = {method};
  const Scope *scope = model->class ? model->class->scope : NULL;
  for (uint32_t i = 0; scope && i < scope->body->pieces.count; i++) {
    const Piece *piece = &scope->body->pieces.items[i];
    const Node *node = piece->kind == PIECE_FUNCTION && !name_equals(piece->name, method)
                           ? lower_piece(ev, scope->module, piece)
                           : NULL;
    if (node && node->kind == NODE_FUNCTION) node_walk(node->function->body, find_call, &search);
  }
  return search.is_found;
}

// A model that the project builds for itself, and is not seen to move.
static const Doubt *doubt_about_move(const Moves *moves, const Object *model) {
  return model->is_sample || model->was_moved || is_returned(moves, model) ? NULL : &unmoved;
}

// Why the model may never be where this fails, or NULL.
static const Doubt *doubt_about_use(Evaluator *ev, const Moves *moves, const PlayedMove *played,
                                    const Event *event, bool is_step) {
  static const Doubt told = {.text =
                                 "if the model is moved away from the device that it was given"};
  static const Doubt apart = {.text = "if the arguments are on the model's device"};
  if (event->placement == PLACEMENT_GIVEN) return &told;
  if (event->placement == PLACEMENT_FIXED && places_its_parts(ev, played->model)) return &unmoved;
  if (!is_step && !(event->mixed->ingredients & FROM_MODEL) &&
      (!(event->mixed->ingredients & FROM_INPUT) || is_helper(ev, played->model, tried_method(ev))))
    return &apart;
  if (event->placement == PLACEMENT_DEFAULT) return NULL;
  return is_step ? doubt_about_move(moves, played->model) : &unmoved;
}

static const Doubt *unjudged(const Evaluator *ev, const Doubt *doubt) {
  Doubt *copy = arena_copy(ev->arena, doubt, sizeof *doubt);
  copy->kind = DOUBT_UNKNOWN;
  return copy;
}

// What is done on a machine without an accelerator proves nothing, whichever other conditions hold.
const Doubt *doubt_about_path(const Evaluator *ev) {
  static const Doubt by_hardware = {.text = "depending on a test of the hardware"};
  const Doubt *doubt = path_doubt(ev);
  if (!doubt || !is_within_reach(doubt)) return doubt;
  for (const Frame *frame = ev->frame; frame; frame = frame->caller)
    if (tests_hardware(frame->doubt))
      return unjudged(ev, frame->doubt->kind == DOUBT_HARDWARE ? frame->doubt : &by_hardware);
  return doubt;
}

// self.last = torch.empty(1)
//
// It has no contents to compute with, so a test that comes before its use is there to keep it out.
static bool is_placeholder(const Mark *mark) {
  const Node *call = mark->origin.node;
  if (call && (call->kind == NODE_ASSIGN || call->kind == NODE_ANNOTATED)) call = call->children[0];
  if (!call || call->kind != NODE_CALL || call->count < 2) return false;
  const Node *size = call->children[1];
  return name_is(term_of(call->children[0]), "empty") && size->kind == NODE_INTEGER &&
         size->integer <= 1 && (call->count == 2 || call->children[2]->kind == NODE_KEYWORD);
}

typedef struct {
  const Node *origin;
  Name variable;
  bool is_sent;
} Sending;

static bool find_sending(void *context, const Node *node) {
  Sending *search = context;
  if (node->kind != NODE_ASSIGN || node->children[1]->kind != NODE_NAME) return true;
  const Node *value = node->children[0];
  Name target = node->children[1]->name;
  if (value->span.start <= search->origin->span.start &&
      search->origin->span.end <= value->span.end)
    search->variable = target;
  else if (name_equals(target, search->variable) && value->kind == NODE_CALL)
    search->is_sent |= name_is(term_of(value->children[0]), "cuda");
  return false;
}

// classes = torch.arange(n)
// if self.use_gpu: classes = classes.cuda()
static bool is_sent_by_option(Evaluator *ev, const Mark *mark) {
  const Node *code = running_code(ev, ev->frame);
  Sending search = {mark->origin.node};
  if (code && search.origin && mark->origin.module == ev->frame->scope->module)
    node_walk(code, find_sending, &search);
  return search.is_sent;
}

// Adds to the doubt about the model why this tensor may never get here.
static const Doubt *doubt_about_tensor(Evaluator *ev, const Mark *mark, const Doubt *doubt) {
  static const Doubt told = {.text = "if the model is moved while it is told to use no GPU"};
  if (!doubt && is_sent_by_option(ev, mark)) doubt = &told;
  const Doubt *path = doubt_about_path(ev);
  return graver(doubt, path && is_placeholder(mark) ? unjudged(ev, path) : path);
}

void observe_mix(Inspection *in, const Event *event) {
  Evaluator *ev = &in->ev;
  if (event->kind != EVENT_MIX || ev->mode.probe || !ev->mode.running) return;
  const Moves *moves = pass_state(in, &move_pass);
  bool is_method = moves->for_methods.model == ev->mode.running;
  const PlayedMove *played = is_method ? &moves->for_methods : &moves->latest;
  const Mark *mark = left_behind_mark(event->value);
  bool is_layer = check_of(ev->library->index, mark->pattern) == CHECK_LAYER_ON_CPU;
  if (is_method && !ev->mode.forwarding && (is_layer || is_in_new_model(ev))) return;
  const Hit *stored = stored_cause(in, played, mark);
  Hit hit = stored ? *stored
                   : (Hit){*mark, path_below_holder(ev, (Path){.value = UNKNOWN}), OPERATION_MOVE};
  Fault fault = fault_from(in, &hit, NULL);
  if (hit.mark.origin.node != mark->origin.node)
    add_trace_step(in, &fault, mark->origin, "a tensor is put on that device");
  add_trace_step(in, &fault, event->site, "it meets a tensor that has moved");
  fault.finding.use = place_of(ev, event->site);
  Name method = is_method ? tried_method(ev) : name_of("forward");
  if (is_method) fault.use_name = arena_printf(&in->result->arena, "`%.*s`", NAME_ARG(method));
  bool is_listed = check_of(ev->library->index, hit.mark.pattern) == CHECK_PLAIN_CONTAINER;
  // Whoever hands in a container of layers can save them too.
  const Object *container = is_listed ? object_of(hit.path->value) : NULL;
  bool is_given = container && container->attributes->birth < played->model->attributes->birth;
  if (container && !is_given) word_unregistered(in, &fault, true);
  // A fixed device is usually the very one that the project moves the model to.
  bool is_moved_by_project = played->model->was_moved && event->placement == PLACEMENT_DEFAULT;
  const Doubt *doubt = NULL;
  if (is_given)
    doubt = doubt_about_move(moves, played->model);
  else if (!is_listed)
    doubt = doubt_about_use(ev, moves, played, event, name_in_list(method, STEPS));
  doubt = doubt_about_tensor(ev, mark, doubt);
  grade(in, &fault, is_moved_by_project ? LEVEL_ERROR : LEVEL_WARNING,
        graver(doubt, played->doubt));
  report_fault(in, &fault);
}
