// Roots share nothing, so the number of threads changes nothing.

#include "check/schedule.h"

#include <stdatomic.h>

#include "base/lock.h"
#include "base/parallel.h"

typedef struct {
  Scheduler *scheduler;
  const CheckRequest *request;
  Roots roots;        // on the heap, in order
  Roots due;          // those among them that have no result yet
  RootResult **fresh; // by `due`
  Lock progress_lock;
  size_t done, total;
  atomic_bool is_cancelled;
} Run;

Worker *worker_for(Scheduler *scheduler, unsigned thread) {
  Worker *worker = &scheduler->workers[thread];
  worker->project = scheduler->project;
  if (!worker->parser) worker->parser = parser_new(scheduler->rules);
  if (!worker->library)
    worker->library = library_new(&scheduler->index, &scheduler->options.model_classes);
  return worker;
}

void scheduler_free(Scheduler *scheduler) {
  for (unsigned i = 0; i < scheduler->options.threads; i++) {
    if (scheduler->workers[i].parser) parser_delete(scheduler->workers[i].parser);
    library_delete(scheduler->workers[i].library);
  }
  for (uint32_t i = 0; i < scheduler->results.capacity; i++)
    root_result_delete(scheduler->results.entries[i].value);
  id_map_free(&scheduler->results);
}

static uint64_t key_of(Root root) { return root.piece ? id_of(root.piece) : id_of(root.module); }

static bool is_current(const RootResult *result) {
  array_each (read, &result->reads) {
    if (module_revision(read->module) != read->revision) return false;
  }
  return true;
}

static void forget_outdated_results(Scheduler *scheduler) {
  bool has_same_files = scheduler->layout_revision == project_layout_revision(scheduler->project);
  IdMap old = scheduler->results;
  scheduler->results = (IdMap){0};
  for (uint32_t i = 0; i < old.capacity; i++) {
    RootResult *result = old.entries[i].value;
    if (result && has_same_files && is_current(result))
      id_map_put(NULL, &scheduler->results, old.entries[i].key, result);
    else
      root_result_delete(result);
  }
  id_map_free(&old);
  scheduler->layout_revision = project_layout_revision(scheduler->project);
}

static void list_roots_of(Run *run, const Module *module) {
  bool has_statements = false;
  array_each (piece, &project_unit(run->scheduler->project, module)->body.pieces) {
    if (piece->kind == PIECE_IMPORT) continue;
    if (piece->kind == PIECE_STATEMENT)
      has_statements = true;
    else
      array_push(NULL, &run->roots, (Root){module, piece});
  }
  if (has_statements) array_push(NULL, &run->roots, (Root){module, NULL});
}

static RootResult *result_of(const Run *run, Root root) {
  return id_map_get(&run->scheduler->results, key_of(root));
}

static void run_task(void *context, size_t index, unsigned thread) {
  Run *run = context;
  const CheckRequest *request = run->request;
  if (run->is_cancelled) return;
  Worker *worker = worker_for(run->scheduler, thread);

  run->fresh[index] = run_root(worker, run->due.items[index]);
  if (!request->progress) return;
  lock_take(&run->progress_lock);
  if (!request->progress(request->progress_context, ++run->done, run->total))
    run->is_cancelled = true;
  lock_release(&run->progress_lock);
}

static void run_due_roots(Run *run) {
  Scheduler *scheduler = run->scheduler;
  array_each (root, &run->roots) {
    if (!result_of(run, *root)) array_push(NULL, &run->due, *root);
  }
  run->total += run->due.count;
  run->fresh = must_allocate_zeroed(run->due.count, sizeof(RootResult *));
  parallel_for(run->due.count, scheduler->options.threads, run_task, run);
  for (uint32_t i = 0; i < run->due.count; i++)
    if (run->fresh[i])
      id_map_put(NULL, &scheduler->results, key_of(run->due.items[i]), run->fresh[i]);
  free((void *)run->fresh);
  array_free(&run->due);
}

bool schedule_roots(Scheduler *scheduler, const CheckRequest *request, Arena *arena,
                    RootResults *results) {
  Run run = {.scheduler = scheduler, .request = request};
  lock_init(&run.progress_lock);
  forget_outdated_results(scheduler);
  array_each (module, &request->all) list_roots_of(&run, *module);
  run_due_roots(&run);
  for (uint32_t i = 0; i < run.roots.count && !run.is_cancelled; i++)
    array_push(arena, results, result_of(&run, run.roots.items[i]));
  array_free(&run.roots);
  lock_destroy(&run.progress_lock);
  return !run.is_cancelled;
}
