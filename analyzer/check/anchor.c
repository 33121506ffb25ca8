// From a mark that a walk has met to the place and the name that a person needs.
//
// A finding is anchored where the value was chosen: at its store, or further back while it is only
// a parameter there. That gives `self.np = np`, the argument in `Lambda(lambda x: x)`, and
// `config=config` in a factory. A wrapper's own store is blameless.

#include <ctype.h>

#include "check/inspection.h"
#include "check/wording.h"

// A longer trace loses its middle.
enum { MAX_TRACE_STEPS = 12, MAX_PATH_LINKS = 128 };

// A path from its top down.
typedef struct {
  const Path *links[MAX_PATH_LINKS];
  uint32_t count;
} Chain;

static Span span_of(const Node *node) {
  if (node->kind == NODE_FUNCTION) return (Span){node->span.start, node->function->name_span.end};
  if (node->kind == NODE_CLASS) return (Span){node->span.start, node->class_syntax->name_span.end};
  return node->span;
}

Place place_of(Evaluator *ev, Site site) {
  return site.node ? (Place){site.module, unit_of(ev, site.module), span_of(site.node)}
                   : (Place){0};
}

static const Step *last_store(const Value *value) {
  const Step *step = value->steps;
  return step && step->kind >= STEP_ITEM ? step : NULL;
}

static bool is_plain_container(const Object *object) {
  return object && object->kind != OBJECT_INSTANCE && !object->is_model && !object->class;
}

static bool encloses(const Step *outer, const Step *inner) {
  return outer->chosen && outer->site.module == inner->site.module &&
         outer->chosen->span.start <= inner->site.node->span.start &&
         inner->site.node->span.end <= outer->chosen->span.end;
}

// Of the stores between a value and the instance that holds it, the latest is the one that tied
// them together. An item that is spelled out within that store is more exact.
static const Step *decisive_store(const Path *path, bool prefers_item) {
  const Step *store = last_store(path->value);
  for (; path->parent && is_plain_container(path->holder); path = path->parent) {
    const Step *outer = last_store(path->parent->value);
    if (!outer || (store && outer->time < store->time)) continue;
    if (!store || !prefers_item || !encloses(outer, store)) store = outer;
  }
  return store;
}

static Site chosen_at(const Step *store) {
  Site site = {store->site.module, store->chosen ? store->chosen : store->site.node};
  for (const Step *step = store->previous; step; step = step->previous) {
    if (step->kind == STEP_PASSED)
      site = step->site;
    else if (step->kind != STEP_ITEM)
      break;
  }
  return site;
}

static bool is_installed(Site site) { return site.module && site.module->is_installed; }

// The project's last line that the value went through, or no node.
static Site last_own_site(const Step *step) {
  while (step && is_installed(step->site)) step = step->previous;
  return step ? (Site){step->site.module, step->chosen ? step->chosen : step->site.node}
              : (Site){0};
}

// A user cannot change a package. To blame is the line that handed it the value, or else the call
// in which it stored the value, or else the line that took the value's holder from it.
static Site own_site(const Evaluator *ev, const Hit *hit, const Step *store, const Use *use) {
  Site site = is_installed(hit->mark.origin) ? (Site){0} : last_own_site(hit->path->value->steps);
  if (!site.node && !is_installed(hit->mark.origin)) site = hit->mark.origin;
  if (!site.node && store) site = visit_at(ev, store->time);
  for (const Path *link = hit->path; link && !site.node; link = link->parent) {
    const Object *object = object_of(link->value);
    if (object) site = visit_at(ev, object->attributes->birth);
    if (!site.node) site = last_own_site(link->value->steps);
    if (!site.node && object && !is_installed(object->site)) site = object->site;
  }
  return site.node || !use ? site : use->call->site;
}

static void place_fault(Inspection *in, const Hit *hit, const Use *use, Finding *finding) {
  Evaluator *ev = &in->ev;
  Check check = check_of(ev->library->index, hit->mark.pattern);
  // The cure of a tensor is at its store, wherever it came from.
  bool is_computed = check == CHECK_NON_LEAF || (check >= CHECK_RANDOM && check <= CHECK_DEMOTED);
  bool stays_at_store = is_computed || check == CHECK_LEFT_EMPTY || (hit->breaks & OPERATION_MOVE);
  const Step *store = decisive_store(hit->path, !is_computed);
  // A list that merely gathers models is not what holds their fault.
  if (store && store->kind == STEP_ITEM && !hit->path->parent && !use) store = NULL;
  Site anchor = hit->mark.origin;
  if (store && !hit->mark.is_on_layer)
    anchor = stays_at_store
                 ? (Site){store->site.module, store->chosen ? store->chosen : store->site.node}
                 : chosen_at(store);
  if (is_installed(anchor)) anchor = own_site(ev, hit, store, use);
  finding->anchor = place_of(ev, anchor);
  finding->origin = place_of(ev, hit->mark.origin);
  if (store) finding->store = place_of(ev, is_installed(store->site) ? anchor : store->site);
  const Step *nearest = last_store(hit->path->value);
  if (nearest)
    finding->held = place_of(
        ev, is_installed(nearest->site) ? anchor : (Site){nearest->site.module, nearest->chosen});
  if (use) finding->use = place_of(ev, use->call->site);
  if (use) finding->performed = use->performed;
}

static void add_name(Buffer *text, Name name) {
  for (uint32_t i = 0; i < name.length; i++)
    buffer_add_char(text, name.data[i] == *WILDCARD ? '*' : name.data[i]);
}

// Layers are named as PyTorch names them, `blocks.0.conv`, and other items as Python does.
static void add_link(Buffer *text, const Path *link) {
  const Object *holder = link->holder;
  if (!link->slot) {
    buffer_add(text, text->length ? ".__self__" : "__self__");
    return;
  }
  Name name = link->slot->name;
  bool is_sequence = link->is_item && holder->kind != OBJECT_DICT;
  if (!name.length && !is_sequence) return;
  bool is_dotted = !link->is_item || holder->is_model;
  buffer_add(text, is_dotted ? (text->length ? "." : "") : is_sequence ? "[" : "[\"");
  if (is_sequence)
    buffer_printf(text, "%u", link->index);
  else
    add_name(text, name);
  if (!is_dotted) buffer_add(text, is_sequence ? "]" : "\"]");
}

static const char *path_text(Arena *arena, const Chain *chain, uint32_t from) {
  Buffer text = {0};
  for (uint32_t i = from; i < chain->count; i++) add_link(&text, chain->links[i]);
  return text.length ? buffer_finish(&text, arena) : NULL;
}

static Chain chain_below(const Path *top, const Path *bottom) {
  Chain chain = {.count = 0};
  for (const Path *link = bottom; link != top && chain.count < MAX_PATH_LINKS; link = link->parent)
    chain.count++;
  for (uint32_t i = chain.count; i-- > 0; bottom = bottom->parent) chain.links[i] = bottom;
  return chain;
}

const char *path_between(Arena *arena, const Path *top, const Path *bottom) {
  Chain chain = chain_below(top, bottom);
  return path_text(arena, &chain, 0);
}

// Whether a class of the project or of a library names the finding, and not a factory or nothing.
static bool is_named_by_class(const Chain *chain, const Finding *finding) {
  for (uint32_t i = 1; i < chain->count; i++)
    if (chain->links[i]->holder && chain->links[i]->holder->class) return true;
  return finding->class_name && isupper((unsigned char)*finding->class_name);
}

static Name type_name(const Object *object) {
  if (object->class) return object->class->name;
  return object->type && object->type->entry.names ? name_last_part(object->type->name) : (Name){0};
}

static bool is_own_instance(const Object *object) {
  return object->class && !is_installed(object->class->site);
}

// How well a holder would serve to name a finding: best the project's own model.
static int holder_rank(const Object *holder) {
  if (!holder || is_plain_container(holder) || !type_name(holder).length) return 0;
  return is_own_instance(holder) ? 2 + holder->is_model : 1;
}

// In the same folder, or in one above it.
static bool is_near(const Module *holder, const Module *anchor) {
  size_t folder = (size_t)(strrchr(holder->path, '/') - holder->path) + 1;
  return anchor && strncmp(holder->path, anchor->path, folder) == 0;
}

// Returns the link below the innermost holder, from which on the trace is of interest.
static uint32_t name_fault(Inspection *in, const Chain *chain, Fault *fault) {
  Arena *arena = &in->result->arena;
  Finding *finding = &fault->finding;
  uint32_t outer = 0;
  uint32_t inner = 0;
  for (uint32_t i = 1; i < chain->count; i++) {
    const Object *holder = chain->links[i]->holder;
    int best = holder_rank(chain->links[outer]->holder);
    fault->is_in_model |= holder && holder->is_model;
    if (holder_rank(holder) > best) outer = i;
    if (holder_rank(holder) > best || (best > 1 && holder_rank(holder) == best)) inner = i;
  }
  if (!outer) {
    fault->location = path_text(arena, chain, 1);
    fault->is_in_model |=
        object_of(chain->links[0]->value) && chain->links[0]->value->object->is_model;
    return 0;
  }
  const Object *holder = chain->links[inner]->holder;
  const Class *named = chain->links[outer]->holder->class;
  fault->is_near = outer == inner || !named || is_near(named->site.module, finding->anchor.module);
  finding->class_name = name_text(arena, type_name(chain->links[outer]->holder));
  finding->attribute = path_text(arena, chain, outer);
  finding->holder_class = name_text(arena, type_name(holder));
  finding->holder_attribute = path_text(arena, chain, inner);
  // Fingerprints are the same with and without the package's source.
  if (holder->made_by && holder->made_by->entry.names)
    finding->holder_class = name_text(arena, name_last_part(holder->made_by->name));
  else if (holder->made_by)
    finding->holder_class = finding->holder_attribute = NULL;
  fault->depth = holder->class ? chain->count - outer : 0;
  Span class_span =
      holder->class && holder->class->site.node ? holder->class->site.node->span : (Span){0};
  fault->is_own_code = holder->class && holder->class->site.module == finding->store.module &&
                       class_span.start <= finding->store.span.start &&
                       finding->store.span.end <= class_span.end;
  return inner;
}

void add_trace_step(Inspection *in, Fault *fault, Site site, const char *message) {
  Finding *finding = &fault->finding;
  TraceStep step = {place_of(&in->ev, site), message};
  if (!step.place.module ||
      (finding->trace.count && same_place(array_last(&finding->trace).place, step.place)))
    return;
  if (finding->trace.count == MAX_TRACE_STEPS) {
    TraceStep *middle = &finding->trace.items[MAX_TRACE_STEPS / 2];
    memmove(middle, middle + 1, (MAX_TRACE_STEPS / 2 - 1) * sizeof(TraceStep));
    finding->trace.count--;
  }
  array_push(&in->result->arena, &finding->trace, step);
}

static const char *step_message(Inspection *in, const Step *step) {
  Arena *arena = &in->result->arena;
  const Node *node = step->site.node;
  Name spelled = source_slice(unit_of(&in->ev, step->site.module)->source, node->span);
  bool is_target =
      node != step->chosen && (node->kind == NODE_ATTRIBUTE || node->kind == NODE_SUBSCRIPT);
  switch (step->kind) {
  case STEP_IMPORTED: return arena_printf(arena, "imported as `%.*s`", NAME_ARG(step->name));
  case STEP_PASSED: return arena_printf(arena, "passed to `%.*s`", NAME_ARG(step->name));
  case STEP_RETURNED: return arena_printf(arena, "returned by `%.*s`", NAME_ARG(step->name));
  case STEP_STORED:
    if (is_target && !name_contains(spelled, "\n"))
      return arena_printf(arena, "stored as `%.*s`", NAME_ARG(spelled));
    return "stored by this call";
  default:
    if (!step->name.length || name_contains(step->name, WILDCARD)) return "put in a container";
    return arena_printf(arena, "put under the key `\"%.*s\"`", NAME_ARG(step->name));
  }
}

void add_steps(Inspection *in, Fault *fault, const Step *last) {
  const Step *recent[MAX_TRACE_STEPS];
  uint32_t count = 0;
  for (const Step *step = last; step && count < MAX_TRACE_STEPS; step = step->previous)
    recent[count++] = step;
  while (count--) add_trace_step(in, fault, recent[count]->site, step_message(in, recent[count]));
}

static const char *callee_text(Inspection *in, const Call *call) {
  const Node *node = call->site.node;
  if (!node || node->kind != NODE_CALL) return "the call";
  const Node *callee = node->children[0];
  // `super().__init__` says less than the name of the class that it builds.
  bool is_vague = callee->kind == NODE_ATTRIBUTE && name_is(callee->name, "__init__");
  // So does a variable, as in `start = Process if parallel else Thread`.
  is_vague |= callee->kind == NODE_NAME && call->symbol &&
              !body_binders(&unit_of(&in->ev, call->site.module)->body, callee->name) &&
              !name_equals(callee->name, name_last_part(call->symbol->name));
  if (is_vague && call->symbol)
    return arena_printf(&in->result->arena, "`%.*s`", NAME_ARG(call->symbol->name));
  Name text = source_slice(unit_of(&in->ev, call->site.module)->source, callee->span);
  bool is_simple = !name_contains(text, "(") && !name_contains(text, "\n");
  if (!is_simple && callee->kind != NODE_ATTRIBUTE) return "the call";
  return arena_printf(&in->result->arena, "`%.*s`", NAME_ARG(is_simple ? text : callee->name));
}

static bool is_assignment(const Node *node) {
  return node && (node->kind == NODE_ASSIGN || node->kind == NODE_ANNOTATED) && node->children[0];
}

static const char *origin_verb(const Node *origin) {
  switch (origin->kind) {
  case NODE_IMPORTED: return "imports";
  case NODE_LAMBDA:
  case NODE_FUNCTION: return "defines";
  case NODE_CLASS: return "defines the class for";
  case NODE_NAME:
  case NODE_ATTRIBUTE: return "reads";
  default: return "gives";
  }
}

static void add_origin_step(Inspection *in, Fault *fault, Site origin) {
  Arena *arena = &in->result->arena;
  if (!origin.node) return;
  if (is_assignment(origin.node)) origin.node = origin.node->children[0];
  const char *what = described(arena, fault->finding.pattern, fault->subject);
  add_trace_step(in, fault, origin, arena_printf(arena, "%s %s", origin_verb(origin.node), what));
}

Fault fault_from(Inspection *in, const Hit *hit, const Use *use) {
  Arena *arena = &in->result->arena;
  const Pattern *pattern = hit->mark.pattern;
  Fault fault = {.finding = {.rule = pattern->rule, .pattern = pattern, .breaks = hit->breaks},
                 .root = in->result->root};

  fault.subject = name_text(arena, hit->mark.subject);
  place_fault(in, hit, use, &fault.finding);
  Chain chain = chain_below(NULL, hit->path);
  uint32_t inner = name_fault(in, &chain, &fault);
  if (!is_named_by_class(&chain, &fault.finding)) fault.spelled = users_name(in, hit, use);

  // What a framework's save gathers by itself was not made at that call.
  bool is_gathered =
      use && hit->mark.origin.node == use->call->site.node && (hit->breaks & OPERATION_LOAD);
  if (!is_gathered) add_origin_step(in, &fault, hit->mark.origin);
  // A fault that the store itself makes has no history.
  const Step *store = is_assignment(hit->mark.origin.node) ? last_store(hit->path->value) : NULL;
  if (store) add_trace_step(in, &fault, store->site, step_message(in, store));
  for (uint32_t i = chain.count; !store && i-- > inner;)
    add_steps(in, &fault, chain.links[i]->value->steps);
  add_settings(in, hit, use, &fault);
  if (!use) return fault;
  fault.performed = use->performed;
  fault.may_fork = use->may_fork;
  fault.offered = use->offered;
  fault.use_name = callee_text(in, use->call);
  add_trace_step(
      in, &fault, use->call->site,
      arena_printf(arena, "%s by %s", operation_words(use->performed)->done, fault.use_name));
  add_trace_step(in, &fault, use->call->passed_on_to, "which does that here");
  return fault;
}
