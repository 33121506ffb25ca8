// Roots run in rounds. Each round runs what the survey has found relevant, and tells it what turned
// out hot; that makes more code relevant, and some shortcuts stale. The survey stands still during
// a round, so the number of threads changes nothing.

#include "check/schedule.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/parallel.h"

enum {
  // In a project smaller than this, everything runs in the time that nobody notices.
  SMALL_PROJECT_BYTES = 256 * 1024,
  // If more files are named, or more definitions can reach them, the whole project is cheaper.
  MAX_NAMED_FILES = 50,
  MAX_REACHING_DEFINITIONS = 1000,
  // The steps that all roots of a run may take together.
  BUDGET_STEPS = 10 * 1000 * 1000,
  BUDGET_STEPS_PER_BYTE = 10,
  EAGER_BUDGET_STEPS_PER_BYTE = 200,
};

typedef struct {
  Scheduler *scheduler;
  const CheckRequest *request;
  const Survey *survey; // NULL if everything runs
  bool is_eager;        // everything runs, however large the project is
  Roots roots;          // on the heap: the relevant ones, in order
  Roots due;            // those among them that this round runs
  RootResult **fresh;   // by `due`
  pthread_mutex_t progress_lock;
  size_t done, total;
  atomic_bool is_cancelled;
  _Atomic(uint64_t) steps;
  uint64_t budget;
  uint64_t step_share; // for each root, once the budget has proved too small; else 0
} Run;

Worker *worker_for(Scheduler *scheduler, unsigned thread) {
  Worker *worker = &scheduler->workers[thread];
  worker->project = scheduler->project;
  if (!worker->parser) worker->parser = parser_new(scheduler->rules);
  if (!worker->library)
    worker->library = library_new(&scheduler->index, &scheduler->options.model_classes);
  return worker;
}

static Library *library_for(void *context, unsigned thread) {
  return worker_for(context, thread)->library;
}

void scheduler_free(Scheduler *scheduler) {
  for (unsigned i = 0; i < scheduler->options.threads; i++) {
    if (scheduler->workers[i].parser) parser_delete(scheduler->workers[i].parser);
    library_delete(scheduler->workers[i].library);
  }
  for (uint32_t i = 0; i < scheduler->results.capacity; i++)
    root_result_delete(scheduler->results.entries[i].value);
  id_map_free(&scheduler->results);
  survey_free(&scheduler->survey);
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
    if (piece->kind == PIECE_IMPORT || (run->survey && !is_relevant(run->survey, module, piece)))
      continue;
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

static void plan_round(Run *run) {
  run->roots.count = run->due.count = 0;
  run->budget = BUDGET_STEPS;
  array_each (module, &run->request->all) {
    if (run->survey && !has_relevant_pieces(run->survey, *module)) continue;
    list_roots_of(run, *module);
    uint64_t bytes = project_source(run->scheduler->project, *module)->length;
    run->budget += bytes * (run->is_eager ? EAGER_BUDGET_STEPS_PER_BYTE : BUDGET_STEPS_PER_BYTE);
  }
  array_each (root, &run->roots) {
    const RootResult *result = result_of(run, *root);
    if (!result || has_stale_shortcut(run->survey, result)) array_push(NULL, &run->due, *root);
  }
  run->total += run->due.count;
}

static bool is_over_budget(const Run *run) { return !run->step_share && run->steps > run->budget; }

static void run_task(void *context, size_t index, unsigned thread) {
  Run *run = context;
  const CheckRequest *request = run->request;
  if (run->is_cancelled || is_over_budget(run)) return;
  Worker *worker = worker_for(run->scheduler, thread);
  worker->step_share = run->step_share;
  run->fresh[index] =
      run_root(worker, run->due.items[index], run->scheduler->options.torch, run->survey);
  run->steps += run->fresh[index]->steps;
  if (!request->progress) return;
  pthread_mutex_lock(&run->progress_lock);
  if (!request->progress(request->progress_context, ++run->done, run->total))
    run->is_cancelled = true;
  pthread_mutex_unlock(&run->progress_lock);
}

// Which roots had run when the budget gave out depends on the threads, so none of them counts. That
// it gave out does not, and neither do equal shares.
static void run_within_budget(Run *run) {
  size_t done = run->done;
  uint64_t share = run->budget / (run->roots.count + 1) + 1;
  if (run->step_share) run->step_share = share;
  parallel_for(run->due.count, run->scheduler->options.threads, run_task, run);
  if (!is_over_budget(run)) return;
  for (uint32_t i = 0; i < run->due.count; i++) {
    root_result_delete(run->fresh[i]);
    run->fresh[i] = NULL;
  }
  run->total += run->done - done;
  run->step_share = share;
  parallel_for(run->due.count, run->scheduler->options.threads, run_task, run);
}

static void run_round(Run *run) {
  Scheduler *scheduler = run->scheduler;
  run->fresh = must_allocate_zeroed(run->due.count, sizeof(RootResult *));
  run_within_budget(run);
  for (uint32_t i = 0; i < run->due.count; i++) {
    if (!run->fresh[i]) continue;
    root_result_delete(result_of(run, run->due.items[i]));
    id_map_put(NULL, &scheduler->results, key_of(run->due.items[i]), run->fresh[i]);
  }
  free((void *)run->fresh);
}

static void run_rounds(Run *run) {
  Survey *survey = &run->scheduler->survey;
  for (bool has_news = true; has_news;) {
    plan_round(run);
    run_round(run);
    if (run->is_cancelled || !run->survey) return;
    has_news = false;
    array_each (root, &run->roots) {
      array_each (name, &result_of(run, *root)->heat) has_news |= survey_add_heat(survey, *name);
    }
    survey_spread(survey);
  }
}

// A fault may be settled by code that never names it: a torch.load, or a call that chooses the
// start method or the default device.
static bool needs_whole_project(const Run *run) {
  const PatternList *cures = &run->scheduler->index.by_check[CHECK_EVERYWHERE];
  array_each (root, &run->roots) {
    const RootResult *result = result_of(run, *root);
    array_each (save, &result->saves) {
      if (save->refused.count) return true;
    }
    array_each (fault, &result->faults) {
      bool can_be_cured = fault->may_fork;
      array_each (cure, cures) can_be_cured |= (*cure)->rule == fault->finding.rule;
      if (can_be_cured) return true;
    }
  }
  return false;
}

static bool run_for_named_files(Run *run) {
  const CheckRequest *request = run->request;
  Survey *survey = &run->scheduler->survey;
  if (request->named.count > MAX_NAMED_FILES || request->named.count * 4 > request->all.count)
    return false;
  survey_begin(survey, &request->all);
  if (!survey_reach(survey, &request->named, MAX_REACHING_DEFINITIONS)) return false;
  run_rounds(run);
  return run->is_cancelled || !needs_whole_project(run);
}

static bool is_small(Project *project, const Modules *all) {
  size_t bytes = 0;
  for (uint32_t i = 0; i < all->count && bytes < SMALL_PROJECT_BYTES; i++)
    bytes += project_source(project, all->items[i])->length;
  return bytes < SMALL_PROJECT_BYTES;
}

static void run_for_whole_project(Run *run) {
  Survey *survey = &run->scheduler->survey;
  if (is_small(run->scheduler->project, &run->request->all)) run->survey = NULL;
  if (run->survey) {
    survey_begin(survey, &run->request->all);
    survey_clues(survey, library_for, run->scheduler);
    survey_spread(survey);
  }
  run_rounds(run);
}

// The words of a user's own pattern are not known, so it must see everything.
static bool has_foreign_patterns(const RuleSet *rules) {
  array_each (pattern, &rules->patterns) {
    if ((*pattern)->rule->path && (*pattern)->shape->role != ROLE_FINDING) return true;
  }
  return false;
}

bool schedule_roots(Scheduler *scheduler, const CheckRequest *request, Arena *arena,
                    RootResults *results) {
  Run run = {
      .scheduler = scheduler, .request = request, .progress_lock = PTHREAD_MUTEX_INITIALIZER};
  forget_outdated_results(scheduler);
  run.is_eager = scheduler->options.eager || has_foreign_patterns(scheduler->rules);
  if (run.is_eager) {
    run_rounds(&run);
  } else {
    run.survey = &scheduler->survey;
    if (!run_for_named_files(&run)) run_for_whole_project(&run);
  }
  for (uint32_t i = 0; i < run.roots.count && !run.is_cancelled; i++)
    array_push(arena, results, result_of(&run, run.roots.items[i]));
  array_free(&run.roots);
  array_free(&run.due);
  return !run.is_cancelled;
}
