// Runs roots, under each PyTorch version that their code asks about, and records what they read.
//
// The classes of a file import the same things. So each runs in a trial, and leaves what it has
// imported to the next. That shows in one way only: the next seems to have read more modules. A
// root for which this could matter is run again on its own, as every root is under `--eager`.

#include "base/crash.h"
#include "check/pass.h"
#include "flow/config/config.h"

// Beyond this, what earlier roots have left behind costs more than their imports save.
enum { MAX_SHARED_BYTES = 4 * 1024 * 1024 };
enum { RATIONED_STEPS = 5000 };

// For all the configurations that a project offers to one root. A program that has built nothing
// from the first few is not one that builds from them. One that does not train is mostly one of
// many tools, which all build what the training builds.
enum { MAX_OFFER_STEPS = 40000000, MAX_IDLE_OFFERS = 8 };
enum { MAX_TOOL_OFFER_STEPS = 400000, MIN_TOOL_OFFERS = 40 };

// The evaluation under one version of PyTorch.
typedef struct {
  unsigned version;
  Arena arena;
  const Evaluator *earlier; // or NULL
} Track;

typedef struct {
  const Worker *worker;
  Versions versions;
  Track newest, oldest;
  PrivateMethods *private_methods; // or NULL
  bool has_read_too_much;          // the present root searched the modules that others had read
  // Of the present root.
  Offers offers;
  const Offer *offer; // that is being tried, or NULL
  uint64_t steps;
  bool has_built, has_trained;
} Batch;

// class Net: ...
// class Net: ...
static bool is_replaced_unused(Evaluator *ev, const Piece *piece) {
  const Unit *unit = unit_of(ev, ev->root_module);
  const Binder *binder = body_binders(&unit->body, piece->name);
  while (binder && binder->piece != piece) binder = binder->next;
  const Piece *next = binder && binder->next ? binder->next->piece : NULL;
  if (!next || piece->is_decorated || next->kind > PIECE_CLASS) return false;
  const char *end = unit->source->text + piece->span.end;
  return !name_find((Name){end, (uint32_t)(next->name.data - end)}, piece->name);
}

// Not through its name, which a later definition may have taken.
static void check_definition(Inspection *in, const Piece *piece) {
  Evaluator *ev = &in->ev;
  Scope *scope = ev->frame->scope;
  const Node *node = in->result->node = lower_piece(ev, scope->module, piece);
  if (node->kind != NODE_FUNCTION && node->kind != NODE_CLASS) return;
  if (is_replaced_unused(ev, piece)) return;
  const Value *value = scope_get(ev, scope, piece->name);
  if (node->kind == NODE_FUNCTION) {
    if (value->kind != VALUE_FUNCTION || function_syntax(ev, value->function) != node->function)
      value = define_function(ev, node);
    check_function(in, value, piece->name);
    return;
  }
  if (value->kind != VALUE_CLASS || value->class->site.node != node)
    value = define_class(ev, node, NULL);
  check_class(in, value);
}

static void observe(void *context, const Event *event) { EACH_PASS(observe, context, event); }

void record_reads(RootResult *result, const Evaluator *ev) {
  result->has_searched_names |= ev->has_searched_names;
  array_each (module, &ev->modules_read)
    array_push(&result->arena, &result->reads, (ModuleRead){*module, module_revision(*module)});
}

static void restart(Track *track) {
  arena_free(&track->arena);
  track->earlier = NULL;
}

static void check_root(Inspection *in) {
  if (!in->result->root.piece) {
    check_script(in, in->ev.frame->scope);
    EACH_PASS(finish_root, in);
    return;
  }
  Trial trial = trial_begin(&in->ev);
  check_definition(in, in->result->root.piece);
  EACH_PASS(finish_root, in);
  trial_end(&in->ev, &trial);
}

// No undoing takes back a script's statements, a registration or a visit to a package.
static bool can_hand_on(const Inspection *in) {
  const Evaluator *ev = &in->ev;
  return in->result->root.piece && !ev->cut_short && !ev->registered.count &&
         !ev->packages.visits.count && !ev->updates && !ev->has_unseen_hooks &&
         !ev->config.is_used && ev->arena->reserved < MAX_SHARED_BYTES;
}

static void record_configurations(Batch *batch, Inspection *in) {
  Evaluator *ev = &in->ev;
  RootResult *result = in->result;
  if (!ev->config.is_used) return;
  batch->steps += steps_spent(ev) + ev->packages.steps;
  batch->has_trained |= ev->updates || ev->config.has_trained;
  batch->has_built |= ev->config.has_built;
  if (batch->offer) return;
  batch->offers = gather_offers(ev, &result->arena);
  array_each (file, &ev->config.broken) array_push(&result->arena, &result->broken_files, *file);
}

// Returns whether the code asked for the version.
static bool run_on(Batch *batch, Track *track, RootResult *result, bool reads_packages) {
  const Worker *worker = batch->worker;
  if (!result->root.piece) restart(track);
  Inspection start = {.torch = batch->versions.torch,
                      .result = result,
                      .ev = {.arena = &track->arena,
                             .project = worker->project,
                             .parser = worker->parser,
                             .library = worker->library,
                             .torch_version = track->version,
                             .python = batch->versions.python,
                             .root_module = result->root.module,
                             .private_methods = batch->private_methods,
                             .packages = {.is_closed = !reads_packages}}};
  Inspection *in = arena_copy(&track->arena, &start, sizeof start);
  Evaluator *ev = &in->ev;
  ev->observer = (Observer){in, observe};
  evaluator_start(ev, track->earlier);
  if (worker->is_rationed) ev->step_limit = RATIONED_STEPS;
  ev->config.offer = batch->offer;
  check_root(in);
  record_configurations(batch, in);
  record_reads(result, ev);
  batch->has_read_too_much |= track->earlier && ev->registered.count;
  // What another class does under an older version matters here only if the root copies or saves
  // it.
  bool asked_version =
      ev->version_interest == ASKED_BY_ROOT || (ev->version_interest && ev->has_uses);
  // Models from packages are large. They must not cost the project what is found without them.
  bool needs_retry = ev->cut_short && ev->packages.visits.count;
  if (ev->cut_short && !needs_retry)
    result->cut_short = worker->is_rationed
                            ? "steps (a low one, after many in a row that reached the usual one)"
                            : ev->cut_short;
  track->earlier = ev;
  if (!can_hand_on(in)) restart(track);
  return needs_retry ? run_on(batch, track, result, false) : asked_version;
}

static unsigned known_version(unsigned version) {
  if (version < OLDEST_KNOWN_TORCH)
    return version < TORCH_VERSION(1, 0) ? OLDEST_KNOWN_TORCH : version;
  return version > NEWEST_KNOWN_TORCH ? NEWEST_KNOWN_TORCH : version;
}

static void run_offers(Batch *batch, RootResult *result) {
  for (uint32_t i = 0; i < batch->offers.count && (batch->has_built || i < MAX_IDLE_OFFERS); i++) {
    bool is_tool = !batch->has_trained && i >= MIN_TOOL_OFFERS;
    if (batch->steps > (is_tool ? MAX_TOOL_OFFER_STEPS : MAX_OFFER_STEPS)) {
      result->untried_file = batch->offers.items[i].path;
      break;
    }
    batch->offer = &batch->offers.items[i];
    array_push(&result->arena, &result->tried_files, batch->offer->path);
    restart(&batch->newest);
    run_on(batch, &batch->newest, result, true);
  }
  batch->offer = NULL;
  batch->offers = (Offers){0};
  batch->steps = 0;
  batch->has_built = batch->has_trained = false;
}

static RootResult *run_in(Batch *batch, Root root) {
  RootResult *result = must_allocate_zeroed(1, sizeof(RootResult));
  result->root = root;
  const char *earlier = crash_note_file(root.module->path);
  batch->has_read_too_much = false;
  if (run_on(batch, &batch->newest, result, true) && batch->oldest.version != batch->newest.version)
    run_on(batch, &batch->oldest, result, true);
  run_offers(batch, result);
  crash_note_file(earlier);
  return result;
}

static Batch batch_for(const Worker *worker, const Module *module, PrivateMethods *methods) {
  Versions versions = project_versions(worker->project, module);
  return (Batch){worker,
                 versions,
                 {known_version(versions.torch.newest)},
                 {known_version(versions.torch.oldest)},
                 methods};
}

static RootResult *run_alone(const Worker *worker, Root root) {
  Batch batch = batch_for(worker, root.module, NULL);
  RootResult *result = run_in(&batch, root);
  restart(&batch.newest);
  restart(&batch.oldest);
  return result;
}

void run_roots(const Worker *worker, const Root *roots, uint32_t count, bool is_reference,
               RootResult **results) {
  PrivateMethods methods = {0};
  Batch batch = batch_for(worker, roots->module, &methods);
  for (uint32_t i = 0; i < count; i++) {
    // Nearly every function and script keeps a record of whom it calls.
    bool is_alone = is_reference || !roots[i].piece || roots[i].piece->kind != PIECE_CLASS;
    results[i] = is_alone ? NULL : run_in(&batch, roots[i]);
    // A record may point at nodes, and a pass may ask which modules its root has read.
    if (results[i] && !results[i]->records.count && !batch.has_read_too_much) continue;
    root_result_delete(results[i]);
    results[i] = run_alone(worker, roots[i]);
  }
  restart(&batch.newest);
  restart(&batch.oldest);
  arena_free(&methods.arena);
}

void root_result_delete(RootResult *result) {
  if (!result) return;
  arena_free(&result->arena);

  free(result);
}
