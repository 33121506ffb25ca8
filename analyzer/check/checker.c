#include "check/checker.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/parallel.h"
#include "check/direct.h"
#include "check/merge.h"
#include "check/selection.h"

struct Checker {
  Project *project;
  const RuleSet *rules;
  CheckOptions options;
  Arena arena;
  PatternIndex index;
  Worker *workers;     // by thread; each is filled in when its thread first needs it
  RootResults results; // on the heap: every root that has run and is still valid
  uint32_t layout_revision;
};

typedef struct {
  Checker *checker;
  const CheckRequest *request;
  Roots roots;
  RootResult **results;   // by root, then by named module for the @finding patterns
  Array(uint32_t) to_run; // indices of the results that are missing
  Problems *problems;     // by named module
  Arena *problem_arenas;  // by thread
  pthread_mutex_t progress_lock;
  size_t done;
  atomic_bool is_cancelled;
} Run;

Checker *checker_new(Project *project, const RuleSet *rules, const CheckOptions *options,
                     Buffer *error) {
  Checker *checker = must_allocate_zeroed(1, sizeof(Checker));
  *checker = (Checker){project, rules, *options};
  checker->workers = arena_new_array(&checker->arena, Worker, options->threads);
  if (pattern_index_build(&checker->index, rules, &checker->arena, error)) return checker;
  checker_delete(checker);
  return NULL;
}

void checker_delete(Checker *checker) {
  if (!checker) return;
  for (unsigned i = 0; i < checker->options.threads; i++) {
    if (checker->workers[i].parser) parser_delete(checker->workers[i].parser);
    library_delete(checker->workers[i].library);
  }
  array_each (result, &checker->results) root_result_delete(*result);
  array_free(&checker->results);
  arena_free(&checker->arena);
  free(checker);
}

static Worker *worker_for(Checker *checker, unsigned thread, bool evaluates) {
  Worker *worker = &checker->workers[thread];
  worker->project = checker->project;
  if (!worker->parser) worker->parser = parser_new(checker->rules);
  if (!worker->library && evaluates)
    worker->library = library_new(&checker->index, &checker->options.model_classes);
  return worker;
}

static bool is_current(const RootResult *result) {
  array_each (read, &result->reads) {
    if (module_revision(read->module) != read->revision) return false;
  }
  return true;
}

static void forget_stale_results(Checker *checker) {
  bool has_same_files = checker->layout_revision == project_layout_revision(checker->project);
  uint32_t kept = 0;
  array_each (result, &checker->results) {
    if (has_same_files && is_current(*result))
      checker->results.items[kept++] = *result;
    else
      root_result_delete(*result);
  }
  checker->results.count = kept;
  checker->layout_revision = project_layout_revision(checker->project);
}

static uint64_t root_key(Root root) { return root.piece ? id_of(root.piece) : id_of(root.module); }

static void reuse_results(Run *run, Arena *scratch) {
  IdMap known = {0};
  array_each (result, &run->checker->results)
    id_map_put(scratch, &known, root_key((*result)->root), *result);
  uint32_t direct_count = run->checker->rules->has_direct_findings ? run->request->named.count : 0;
  run->results = arena_new_array(scratch, RootResult *, run->roots.count + direct_count);
  for (uint32_t i = 0; i < run->roots.count + direct_count; i++) {
    if (i < run->roots.count) run->results[i] = id_map_get(&known, root_key(run->roots.items[i]));
    if (!run->results[i]) array_push(scratch, &run->to_run, i);
  }
}

static void report_progress(Run *run) {
  const CheckRequest *request = run->request;
  if (!request->progress) return;
  pthread_mutex_lock(&run->progress_lock);
  if (!request->progress(request->progress_context, ++run->done, run->to_run.count))
    run->is_cancelled = true;
  pthread_mutex_unlock(&run->progress_lock);
}

static void run_task(void *context, size_t task, unsigned thread) {
  Run *run = context;
  if (run->is_cancelled) return;
  const Worker *worker = worker_for(run->checker, thread, true);
  VersionRange torch = run->checker->options.torch;
  uint32_t index = run->to_run.items[task];
  run->results[index] =
      index < run->roots.count
          ? run_root(worker, run->roots.items[index], torch)
          : find_direct_faults(worker, run->request->named.items[index - run->roots.count], torch);
  report_progress(run);
}

static void problems_task(void *context, size_t index, unsigned thread) {
  Run *run = context;
  const Unit *unit = project_unit(run->checker->project, run->request->named.items[index]);
  Parser *parser = worker_for(run->checker, thread, false)->parser;
  if (run->checker->options.eager) unit_lower_all(unit, parser);
  unit_problems(unit, parser, &run->problem_arenas[thread], &run->problems[index]);
}

static void gather_problems(Run *run, Arena *scratch, Arena *arena, Problems *problems) {
  unsigned threads = run->checker->options.threads;
  uint32_t count = run->request->named.count;
  run->problems = arena_new_array(scratch, Problems, count);
  run->problem_arenas = arena_new_array(scratch, Arena, threads);
  parallel_for(count, threads, problems_task, run);
  for (uint32_t i = 0; i < count; i++) {
    array_each (problem, &run->problems[i]) {
      Problem copy = {arena_text(arena, problem->path), problem->cell, problem->line,
                      arena_text(arena, problem->message)};
      array_push(arena, problems, copy);
    }
  }
  for (unsigned i = 0; i < threads; i++) arena_free(&run->problem_arenas[i]);
}

static Problem cut_short_problem(Checker *checker, const RootResult *result, Arena *arena) {
  const Piece *piece = result->root.piece;
  const Source *source = project_unit(checker->project, result->root.module)->source;
  Position position = piece ? source_position(source, piece->span.start) : (Position){0};
  const char *what = piece ? arena_printf(arena, "`%.*s`", NAME_ARG(piece->name)) : "the top level";
  const char *message = arena_printf(
      arena, "the analysis of %s reached its limit on %s, so faults there may be missed", what,
      result->cut_short);
  return (Problem){arena_text(arena, source->path), position.cell, position.line, message};
}

static bool is_named(const IdMap *named, Place place) {
  return place.module && id_map_get(named, id_of(place.module));
}

static void collect(Run *run, const RootResults *results, Arena *scratch, Arena *arena,
                    CheckResult *out) {
  IdMap named = {0};
  array_each (module, &run->request->named) id_map_put(scratch, &named, id_of(*module), *module);
  Findings all = {0};
  merge_results(results, run->checker->options.torch, arena, &all);
  array_each (finding, &all) {
    if (is_named(&named, finding->anchor) || is_named(&named, finding->origin) ||
        is_named(&named, finding->store))
      array_push(arena, &out->findings, *finding);
  }
  gather_problems(run, scratch, arena, &out->problems);
  array_each (result, results) {
    if (!(*result)->cut_short) continue;
    out->roots_cut_short++;
    if (!id_map_get(&named, id_of((*result)->root.module))) continue;
    Problem problem = cut_short_problem(run->checker, *result, arena);
    array_push(arena, &out->problems, problem);
  }
  out->roots_run = run->to_run.count;
}

bool checker_run(Checker *checker, const CheckRequest *request, Arena *arena, CheckResult *result) {
  Arena scratch = {0};
  Run run = {.checker = checker, .request = request, .progress_lock = PTHREAD_MUTEX_INITIALIZER};
  *result = (CheckResult){0};
  forget_stale_results(checker);
  run.roots = select_roots(checker->project, request, &checker->options, &scratch);
  reuse_results(&run, &scratch);
  parallel_for(run.to_run.count, checker->options.threads, run_task, &run);
  uint32_t count =
      run.roots.count + (checker->rules->has_direct_findings ? request->named.count : 0);
  if (!run.is_cancelled)
    collect(&run, &(RootResults){run.results, count, count}, &scratch, arena, result);
  array_each (index, &run.to_run) {
    if (*index >= run.roots.count)
      root_result_delete(run.results[*index]);
    else if (run.results[*index])
      array_push(NULL, &checker->results, run.results[*index]);
  }
  arena_free(&scratch);
  return !run.is_cancelled;
}
