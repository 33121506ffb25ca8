// Runs one root, under each PyTorch version that its code asks about, and records what it read.

#include "check/pass.h"

// Not through its name, which a later definition may have taken.
static void check_definition(Inspection *in, const Piece *piece) {
  Evaluator *ev = &in->ev;
  Scope *scope = ev->frame->scope;
  const Node *node = in->result->node = lower_piece(ev, scope->module, piece);
  if (node->kind != NODE_FUNCTION && node->kind != NODE_CLASS) return;
  const Value *value = scope_get(ev, scope, piece->name);
  if (node->kind == NODE_FUNCTION) {
    if (value->kind != VALUE_FUNCTION || function_syntax(ev, value->function) != node->function)
      value = define_function(ev, node);
    check_function(in, value, piece->name);
    return;
  }
  if (value->kind != VALUE_CLASS || value->class->site.node != node) value = define_class(ev, node);
  check_class(in, value);
}

static void observe(void *context, const Event *event) { EACH_PASS(observe, context, event); }

void record_reads(RootResult *result, const Evaluator *ev) {
  array_each (module, &ev->modules_read)
    array_push(&result->arena, &result->reads, (ModuleRead){*module, module_revision(*module)});
}

// Returns whether the code asked for the version.
static bool run_under(const Worker *worker, RootResult *result, Versions versions, unsigned version,
                      bool reads_packages) {
  Arena arena = {0};
  Inspection in = {.torch = versions.torch,
                   .result = result,
                   .ev = {.arena = &arena,
                          .project = worker->project,
                          .parser = worker->parser,
                          .library = worker->library,
                          .observer = {&in, observe},
                          .torch_version = version,
                          .python = versions.python,
                          .root_module = result->root.module,
                          .packages = {.is_closed = !reads_packages}}};
  evaluator_start(&in.ev);
  if (result->root.piece)
    check_definition(&in, result->root.piece);
  else
    check_script(&in, in.ev.frame->scope);
  EACH_PASS(finish_root, &in);
  record_reads(result, &in.ev);

  arena_free(&arena);
  // Models from packages are large. They must not cost the project what is found without them.
  if (in.ev.cut_short && in.ev.packages.visits.count)
    return run_under(worker, result, versions, version, false);
  if (in.ev.cut_short) result->cut_short = in.ev.cut_short;
  return in.ev.asked_version;
}

static unsigned known_version(unsigned version) {
  if (version < OLDEST_KNOWN_TORCH)
    return version < TORCH_VERSION(1, 0) ? OLDEST_KNOWN_TORCH : version;
  return version > NEWEST_KNOWN_TORCH ? NEWEST_KNOWN_TORCH : version;
}

RootResult *run_root(const Worker *worker, Root root) {
  RootResult *result = must_allocate_zeroed(1, sizeof(RootResult));
  result->root = root;
  Versions versions = project_versions(worker->project, root.module);
  unsigned newest = known_version(versions.torch.newest);
  unsigned oldest = known_version(versions.torch.oldest);
  if (run_under(worker, result, versions, newest, true) && oldest != newest)
    run_under(worker, result, versions, oldest, true);
  return result;
}

void root_result_delete(RootResult *result) {
  if (!result) return;
  arena_free(&result->arena);

  free(result);
}
