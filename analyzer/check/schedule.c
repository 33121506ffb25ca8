// The tasks are cut before any runs and share nothing, so the number of threads changes nothing.

#include "check/schedule.h"

#include <stdatomic.h>

#include "base/lock.h"
#include "base/parallel.h"

// Neighbours share their imports, but a large file must still keep several threads busy.
enum { MAX_ROOTS_IN_TASK = 32 };
// Only input that is made to exhaust us has so many roots in a row that reach a limit.
enum { MANY_RUNAWAYS = 16 };

typedef struct {
  Scheduler *scheduler;
  const CheckRequest *request;
  Roots due;             // those that have no result yet
  Array(uint32_t) tasks; // where each starts in `due`, and where the last ends
  uint32_t first_task;   // of the present wave
  bool is_rationed;
  RootResult **fresh; // by `due`
  Lock progress_lock;
  size_t done;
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
  import_graph_free(&scheduler->graph);
}

static uint64_t key_of(Root root) { return root.piece ? id_of(root.piece) : id_of(root.module); }

static bool is_current(const RootResult *result) {
  array_each (read, &result->reads) {
    if (module_revision(read->module) != read->revision) return false;
  }
  return true;
}

void forget_outdated_results(Scheduler *scheduler, bool has_other_names) {
  bool has_same_files = scheduler->layout_revision == project_layout_revision(scheduler->project);
  IdMap old = scheduler->results;
  scheduler->results = (IdMap){0};
  for (uint32_t i = 0; i < old.capacity; i++) {
    RootResult *result = old.entries[i].value;
    if (result && has_same_files && !(has_other_names && result->has_searched_names) &&
        is_current(result))
      id_map_put(NULL, &scheduler->results, old.entries[i].key, result);
    else
      root_result_delete(result);
  }
  id_map_free(&old);
  scheduler->layout_revision = project_layout_revision(scheduler->project);
}

static void run_task(void *context, size_t index, unsigned thread) {
  Run *run = context;
  const CheckRequest *request = run->request;
  if (run->is_cancelled) return;
  index += run->first_task;
  uint32_t first = run->tasks.items[index];
  uint32_t count = run->tasks.items[index + 1] - first;
  Worker *worker = worker_for(run->scheduler, thread);
  worker->is_rationed = run->is_rationed;
  run_roots(worker, run->due.items + first, count, run->scheduler->options.eager,
            run->fresh + first);
  if (!request->progress) return;
  lock_take(&run->progress_lock);
  run->done += count;
  if (!request->progress(request->progress_context, run->done, run->due.count))
    run->is_cancelled = true;
  lock_release(&run->progress_lock);
}

// Whether nearly all of these tasks' roots were cut short.
static bool is_runaway(const Run *run, uint32_t first_task, uint32_t end_task) {
  uint32_t first = run->tasks.items[first_task];
  uint32_t end = run->tasks.items[end_task];
  uint32_t cut = 0;
  for (uint32_t i = first; i < end; i++) cut += run->fresh[i] && run->fresh[i]->cut_short;
  return cut >= MANY_RUNAWAYS && cut * 4 >= (end - first) * 3;
}

// Each wave is twice as long as the last. After a runaway one, the next gets few steps.
static void run_in_waves(Run *run) {
  uint32_t total = run->tasks.count - 1;
  for (uint32_t size = 2; run->first_task < total; size *= 2) {
    uint32_t count = total - run->first_task < size ? total - run->first_task : size;
    parallel_for(count, run->scheduler->options.threads, run_task, run);
    run->is_rationed = is_runaway(run, run->first_task, run->first_task + count);
    run->first_task += count;
  }
}

static void add_due(Run *run, Root root, Arena *arena) {
  if (!run->due.count || array_last(&run->due).module != root.module ||
      run->due.count - array_last(&run->tasks) == MAX_ROOTS_IN_TASK)
    array_push(arena, &run->tasks, run->due.count);
  array_push(arena, &run->due, root);
}

bool results_of(Scheduler *scheduler, const CheckRequest *request, const Roots *roots, Arena *arena,
                RootResults *results) {
  Run run = {scheduler, request};
  array_each (root, roots) {
    if (!id_map_get(&scheduler->results, key_of(*root))) add_due(&run, *root, arena);
  }
  array_push(arena, &run.tasks, run.due.count);
  run.fresh = arena_new_array(arena, RootResult *, run.due.count);
  lock_init(&run.progress_lock);
  run_in_waves(&run);
  lock_destroy(&run.progress_lock);
  for (uint32_t i = 0; i < run.due.count; i++)
    if (run.fresh[i]) id_map_put(NULL, &scheduler->results, key_of(run.due.items[i]), run.fresh[i]);
  results->count = 0;
  array_each (root, roots)
    array_push(arena, results, id_map_get(&scheduler->results, key_of(*root)));
  return !run.is_cancelled;
}
