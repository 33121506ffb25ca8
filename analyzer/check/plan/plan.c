// Every definition of an examined file is a root. For a few named files, fewer give the same
// findings there:
//
//   - those that can lead into a named file, by its names or through a registry
//   - those that can lead to the cause of a fault that these show in it, as they may grade it
//   higher
//   - those of programs, which may pick their parts by strings
//
// If a pass or a library's registry connects them with code that no name leads to, all roots run
// after all.

#include "check/plan/plan.h"

#include "base/parallel.h"
#include "base/path.h"
#include "check/pass.h"
#include "check/plan/examined.h"
#include "check/plan/reach.h"

typedef struct {
  Scheduler *scheduler;
  const CheckRequest *request;
  Arena *arena;
  Examination examined;
  IdMap named;
  Reach reach;
  uint32_t decorated_seen; // of Reach.decorated
  Registries registries;
} Plan;

static void add_roots_of(const Plan *plan, const File *file, const Reach *reach, Roots *roots) {
  bool has_statements = false;
  bool has_models = plan->examined.by_file[file->index] != EXAMINED_FOR_USES;
  array_each (piece, &file->unit->body.pieces) {
    if (!has_models && !is_reached(&plan->examined.uses, piece)) continue;
    if (piece->kind == PIECE_IMPORT || (reach && !is_reached(reach, piece))) continue;
    if (piece->kind == PIECE_STATEMENT)
      has_statements = true;
    else
      array_push(plan->arena, roots, (Root){file->module, piece, !has_models});
  }
  if (has_statements) array_push(plan->arena, roots, (Root){file->module, NULL, !has_models});
}

static bool is_program(const File *file) {
  bool is_loose = !file->importers.count && !name_parent(file->module->name).length;
  return file->is_main || (is_loose && !file->module->is_package && !file->module->is_test);
}

// Without a `reach`, all roots.
static bool run_within(const Plan *plan, const Reach *reach, RootResults *results) {
  Roots roots = {0};
  array_each (each, &plan->scheduler->graph.files) {
    const File *file = *each;
    if (!plan->examined.by_file[file->index]) continue;
    if (!reach || is_program(file))
      add_roots_of(plan, file, NULL, &roots);
    else if (reach->names[file->index].count || id_map_get(&reach->definers, id_of(file)))
      add_roots_of(plan, file, reach, &roots);
  }
  return results_of(plan->scheduler, plan->request, &roots, plan->arena, results);
}

static bool is_named(const Plan *plan, const Module *module) {
  return module && id_map_get(&plan->named, id_of(module));
}

static bool has_read_named(const Plan *plan, const RootResult *result) {
  array_each (read, &result->reads) {
    if (is_named(plan, read->module)) return true;
  }
  return false;
}

// False if it needs the whole project.
static bool widen_for(Plan *plan, const RootResult *result) {
  if ((!result->faults.count && !result->records.count) || !has_read_named(plan, result))
    return true;
  RootResult shown = *result;
  shown.faults = (Faults){0};
  array_each (fault, &result->faults) {
    if (runs_through(&fault->finding, &plan->named)) array_push(plan->arena, &shown.faults, *fault);
  }
  for (const Pass *const *pass = passes; *pass; pass++) {
    if ((*pass)->has_half_in && (*pass)->has_half_in(result, &plan->named)) return false;
    if ((*pass)->needs_whole_project &&
        (*pass)->needs_whole_project(&shown, &plan->scheduler->index))
      return false;
  }
  array_each (fault, &shown.faults) {
    Place anchor = fault->finding.anchor;
    // A note that only passes through is shown by this very route, whatever others see.
    if (fault->finding.level == LEVEL_NOTE) continue;
    const File *file = import_graph_file(&plan->scheduler->graph, anchor.module);
    if (!file) return false;
    reach_offset(&plan->reach, file, anchor.span.start);
  }
  return true;
}

// A task, since only a worker's stack is deep enough for the evaluator.
static void look_for_registrations(void *context, size_t index, unsigned thread) {
  (void)index;
  Plan *plan = context;
  Registries *registries = &plan->registries;
  while (plan->decorated_seen < plan->reach.decorated.count && !registries->has_unseen) {
    struct ReachedPiece next = plan->reach.decorated.items[plan->decorated_seen++];
    registries->globals.count = 0;
    find_registries(worker_for(plan->scheduler, thread), (Root){next.file->module, next.piece},
                    registries);
    array_each (global, &registries->globals) {
      const File *file = import_graph_file(&plan->scheduler->graph, global->module);
      if (file) reach_name(&plan->reach, file, global->name);
      registries->has_unseen |= !file;
    }
  }
}

static bool reach_named_files(Plan *plan) {
  const ImportGraph *graph = &plan->scheduler->graph;
  plan->reach = reach_new(graph, plan->scheduler->project, plan->arena);
  array_each (module, &plan->request->named) {
    const File *file = import_graph_file(graph, *module);
    if (!file || !path_is_source((*module)->path)) return false;
    id_map_put(plan->arena, &plan->named, id_of(*module), file);
    reach_file(&plan->reach, file);
  }
  return true;
}

typedef enum { PLAN_DONE, PLAN_CANCELLED, PLAN_NEEDS_ALL } Ending;

static Ending run_for_named_files(Plan *plan, RootResults *results) {
  if (!reach_named_files(plan)) return PLAN_NEEDS_ALL;
  uint32_t reached = 0;
  do {
    parallel_for(1, 1, look_for_registrations, plan);
    if (plan->registries.has_unseen) return PLAN_NEEDS_ALL;
    reached = plan->reach.pieces.count;
    if (!run_within(plan, &plan->reach, results)) return PLAN_CANCELLED;
    array_each (result, results) {
      if (!widen_for(plan, *result)) return PLAN_NEEDS_ALL;
    }
  } while (plan->reach.pieces.count != reached);
  return PLAN_DONE;
}

bool run_planned_roots(Scheduler *scheduler, const CheckRequest *request, Arena *arena,
                       RootResults *results) {
  bool has_other_names = import_graph_update(&scheduler->graph, scheduler->project, &request->all,
                                             scheduler->options.threads, arena);
  forget_outdated_results(scheduler, has_other_names);
  Plan plan = {scheduler, request, arena, .registries = {arena}};
  plan.examined = examined_files(&scheduler->graph, scheduler->project,
                                 worker_for(scheduler, 0)->library, arena);
  // With most of the files named, the search would take longer than the roots that it spares.
  bool takes_all = scheduler->options.eager || request->named.count * 2 > request->all.count;
  Ending ending = takes_all ? PLAN_NEEDS_ALL : run_for_named_files(&plan, results);
  return ending == PLAN_NEEDS_ALL ? run_within(&plan, NULL, results) : ending == PLAN_DONE;
}
