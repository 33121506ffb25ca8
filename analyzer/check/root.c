// Runs one root, under each PyTorch version that its code asks about, and records what it read.

#include "check/inspection.h"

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

static void observe_clear(void *context, Site store) {
  Inspection *in = context;
  array_push(in->ev.arena, &in->cleared, store);
}

static bool is_convicted(const RootResult *result, Place store) {
  array_each (fault, &result->faults) {
    if (fault->finding.level > LEVEL_NOTE && same_place(fault->finding.store, store)) return true;
  }
  return false;
}

static void record_acquittals(Inspection *in) {
  RootResult *result = in->result;
  if (!in->can_acquit || in->doubt || in->ev.cut_short) return;
  for (uint32_t i = 0; i < in->cleared_by_use; i++) {
    Place store = place_of(&in->ev, in->cleared.items[i]);
    bool is_repeat = result->cleared.count && same_place(array_last(&result->cleared), store);
    if (!is_repeat && !is_convicted(result, store))
      array_push(&result->arena, &result->cleared, store);
  }
  for (uint32_t i = 0; result->cleared.count && i < in->ev.entered.capacity; i++) {
    const IdMapEntry *entry = &in->ev.entered.entries[i];
    if (entry->key) array_push(&result->arena, &result->entered, entry->value);
  }
}

static void add_reads(RootResult *result, const Modules *modules) {
  array_each (module, modules) {
    if (!result->reads.count || *module != result->root.module)
      array_push(NULL, &result->reads, (ModuleRead){*module, module_revision(*module)});
  }
}

void record_reads(RootResult *result, const Evaluator *ev) {
  add_reads(result, &ev->modules_read);
  add_reads(result, &ev->modules_glanced_at);
}

typedef struct {
  bool asked_version, is_unsure;
} Ending;

static Ending run_under(const Worker *worker, RootResult *result, VersionRange torch,
                        unsigned version, const Survey *survey) {
  Arena arena = {0};
  Inspection in = {.torch = torch, .result = result, .survey = survey};
  in.ev = (Evaluator){
      .arena = &arena,
      .project = worker->project,
      .parser = worker->parser,
      .library = worker->library,
      .observer = {&in, observe_use, observe_mix, observe_clear, observe_skips, observe_skips_call},
      .torch_version = version,
      .step_share = worker->step_share,
      .root_module = result->root.module};
  evaluator_start(&in.ev);
  if (result->root.piece)
    check_definition(&in, result->root.piece);
  else
    check_script(&in, in.ev.frame->scope);
  finish_loads(&in);
  finish_resets(&in);
  record_acquittals(&in);
  record_reads(result, &in.ev);
  result->steps += steps_spent(&in.ev);
  if (in.ev.cut_short) result->cut_short = in.ev.cut_short;
  arena_free(&arena);
  return (Ending){in.ev.asked_version, in.is_unsure};
}

static unsigned known_version(unsigned version) {
  if (version < OLDEST_KNOWN_TORCH)
    return version < TORCH_VERSION(1, 0) ? OLDEST_KNOWN_TORCH : version;
  return version > NEWEST_KNOWN_TORCH ? NEWEST_KNOWN_TORCH : version;
}

RootResult *run_root(const Worker *worker, Root root, VersionRange torch, const Survey *survey) {
  RootResult *result = must_allocate_zeroed(1, sizeof(RootResult));
  result->root = root;
  unsigned newest = known_version(torch.newest);
  unsigned oldest = known_version(torch.oldest);
  Ending ending = run_under(worker, result, torch, newest, survey);
  if (ending.asked_version && oldest != newest)
    ending.is_unsure |= run_under(worker, result, torch, oldest, survey).is_unsure;
  if (!ending.is_unsure) return result;
  root_result_delete(result);
  return run_root(worker, root, torch, NULL);
}

void root_result_delete(RootResult *result) {
  if (!result) return;
  arena_free(&result->arena);
  array_free(&result->reads);
  array_free(&result->shortcuts);
  free(result);
}
