// A run: the roots, then what is found file by file, then the merge.

#include "check/checker.h"

#include "base/parallel.h"
#include "base/path.h"
#include "check/direct.h"
#include "check/merge.h"
#include "check/plan/plan.h"
#include "project/data.h"

struct Checker {
  Scheduler scheduler;
  Arena arena;
};

// What needs no evaluation, for each named file.
typedef struct {
  Scheduler *scheduler;
  const Modules *named;
  RootResult **direct; // by file; NULL without @finding patterns
  Problems *problems;  // by file
  Arena *arenas;       // by thread
} FileChecks;

Checker *checker_new(Project *project, const RuleSet *rules, const CheckOptions *options,
                     Buffer *error) {
  Checker *checker = must_allocate_zeroed(1, sizeof(Checker));
  Scheduler *scheduler = &checker->scheduler;
  *scheduler = (Scheduler){project, rules, *options};
  scheduler->workers = arena_new_array(&checker->arena, Worker, options->threads);
  if (pattern_index_build(&scheduler->index, rules, &checker->arena, error)) return checker;
  checker_delete(checker);
  return NULL;
}

void checker_delete(Checker *checker) {
  if (!checker) return;
  scheduler_free(&checker->scheduler);
  arena_free(&checker->arena);
  free(checker);
}

static void check_file(void *context, size_t index, unsigned thread) {
  const FileChecks *checks = context;
  Scheduler *scheduler = checks->scheduler;
  const Module *module = checks->named->items[index];
  const Unit *unit = project_unit(scheduler->project, module);
  const Worker *worker = worker_for(scheduler, thread);
  if (scheduler->options.eager) unit_lower_all(unit, worker->parser);
  if (scheduler->rules->has_direct_findings)
    checks->direct[index] = find_direct_faults(worker, module);
  unit_problems(unit, worker->parser, &checks->arenas[thread], &checks->problems[index]);
}

static FileChecks check_files(Scheduler *scheduler, const Modules *named, Arena *scratch) {
  FileChecks checks = {scheduler, named};
  checks.direct = arena_new_array(scratch, RootResult *, named->count);
  checks.problems = arena_new_array(scratch, Problems, named->count);
  checks.arenas = arena_new_array(scratch, Arena, scheduler->options.threads);
  parallel_for(named->count, scheduler->options.threads, check_file, &checks);
  return checks;
}

static void finish_files(const FileChecks *checks, Arena *arena, Problems *problems) {
  for (uint32_t i = 0; i < checks->named->count; i++) {
    root_result_delete(checks->direct[i]);
    array_each (problem, &checks->problems[i]) {
      Problem copy = {arena_text(arena, problem->path), problem->cell, problem->line,
                      arena_text(arena, problem->message)};
      array_push(arena, problems, copy);
    }
  }
  for (unsigned i = 0; i < checks->scheduler->options.threads; i++) arena_free(&checks->arenas[i]);
}

// Or NULL. Configurations that one program leaves out are no loss if another is run with them.
static const char *limit_reached(const RootResults *results, const RootResult *result) {
  if (result->cut_short || !result->untried_file) return result->cut_short;
  array_each (other, results) {
    array_each (path, &(*other)->tried_files) {
      if (!(*other)->untried_file && strcmp(*path, result->untried_file) == 0) return NULL;
    }
  }
  return "configurations";
}

static Problem cut_short_problem(Project *project, const RootResult *result, const char *limit,
                                 uint32_t others, Arena *arena) {
  const Piece *piece = result->root.piece;
  const Source *source = project_source(project, result->root.module);
  Position position = piece ? source_position(source, piece->span.start) : (Position){0};
  const char *what = piece ? arena_printf(arena, "`%.*s`", NAME_ARG(piece->name)) : "the top level";
  if (others) what = arena_printf(arena, "%s and of %u more in this file", what, others);
  const char *message = arena_printf(
      arena, "the analysis of %s reached its limit on %s, so faults there may be missed", what,
      limit);
  return (Problem){arena_text(arena, source->path), position.cell, position.line, message};
}

static bool is_named(const IdMap *named, const Module *module) {
  return module && id_map_get(named, id_of(module));
}

// Once for each file and limit. The roots of a file stand together.
static void add_limits(Project *project, const RootResults *results, const IdMap *named,
                       Arena *arena, CheckResult *check) {
  const RootResult *first = NULL;
  const char *first_limit = "";
  uint32_t others = 0;
  array_each (each, results) {
    Root root = (*each)->root;
    const char *limit = is_named(named, root.module) ? limit_reached(results, *each) : NULL;
    if (!limit || root.has_no_models) continue;
    check->roots_cut_short++;
    if (first && first->root.module == root.module && strcmp(limit, first_limit) == 0) {
      check->problems.count--;
      others++;
    } else {
      first = *each, first_limit = limit, others = 0;
    }
    Problem problem = cut_short_problem(project, first, limit, others, arena);
    array_push(arena, &check->problems, problem);
  }
}

// Once for each file, if it or the code that loads it is named.
static void add_broken_files(Project *project, const RootResults *results, const IdMap *named,
                             Arena *arena, Problems *problems) {
  IdMap told = {0};
  array_each (result, results) {
    array_each (file, &(*result)->broken_files) {
      if (id_map_get(&told, id_of(*file)) ||
          !(is_named(named, *file) || is_named(named, (*result)->root.module)))
        continue;
      id_map_put(arena, &told, id_of(*file), *file);
      Problem problem = project_data(project, *file)->problem;
      problem.path = arena_text(arena, problem.path);
      problem.message = arena_printf(
          arena, "%s; the settings that the code loads from it are not known", problem.message);
      array_push(arena, problems, problem);
    }
  }
}

bool checker_run(Checker *checker, const CheckRequest *request, Arena *arena, CheckResult *result) {
  Scheduler *scheduler = &checker->scheduler;
  Arena scratch = {0};
  RootResults results = {0};
  *result = (CheckResult){0};
  if (!run_planned_roots(scheduler, request, &scratch, &results)) {
    arena_free(&scratch);
    return false;
  }
  FileChecks checks = check_files(scheduler, &request->named, &scratch);
  IdMap named = {0};
  for (uint32_t i = 0; i < request->named.count; i++) {
    id_map_put(&scratch, &named, id_of(request->named.items[i]), checker);
    if (checks.direct[i]) array_push(&scratch, &results, checks.direct[i]);
  }
  merge_results(&results, scheduler->project, arena, &result->findings);
  array_each (each, &results) {
    if (!is_named(&named, (*each)->root.module)) continue;
    array_each (name, &(*each)->unread_packages) array_push(arena, &result->unread_packages, *name);
  }
  add_limits(scheduler->project, &results, &named, arena, result);
  add_broken_files(scheduler->project, &results, &named, arena, &result->problems);
  paths_sort(&result->unread_packages);
  finish_files(&checks, arena, &result->problems);
  arena_free(&scratch);
  return true;
}
