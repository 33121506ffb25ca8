// No code runs for a @finding. Its predicates see the module's own names, and those that the
// functions around the match import; their other local names are unknown.

#include "check/direct.h"

typedef struct {
  Evaluator *ev;
  uint32_t offset;
  bool is_local; // the walk is inside a function
} Locals;

static bool encloses(Span span, uint32_t offset) {
  return span.start <= offset && offset < span.end;
}

static void hide_target(Evaluator *ev, const Node *target) {
  if (target && target->kind == NODE_NAME) bind_name(ev, target->name, UNKNOWN);
  if (!target ||
      (target->kind != NODE_TUPLE && target->kind != NODE_LIST && target->kind != NODE_STARRED))
    return;
  for (uint32_t i = 0; i < target->count; i++) hide_target(ev, target->children[i]);
}

static void enter_body(Locals *search, const Body *body);

static bool enter_function(Locals *search, const Node *node) {
  Evaluator *ev = search->ev;
  if (!encloses(node->span, search->offset)) return false;
  ev->frame->scope = scope_new(ev, SCOPE_FUNCTION, ev->frame->scope);
  search->is_local = true;
  array_each (parameter, &node->function->parameters) bind_name(ev, parameter->name, UNKNOWN);
  return true;
}

static bool bind_locals(void *context, const Node *node) {
  Locals *search = context;
  Evaluator *ev = search->ev;
  if (node->span.start > search->offset) return false;
  if (node->kind == NODE_FUNCTION || node->kind == NODE_LAMBDA) return enter_function(search, node);
  if (node->kind == NODE_CLASS && node->class_syntax->body)
    enter_body(search, node->class_syntax->body);
  bool has_happened = node->span.end <= search->offset || node->kind == NODE_FOR;
  if (!search->is_local || !has_happened) return true;
  if (node->kind == NODE_IMPORT) execute_import(ev, node);
  if (node->kind == NODE_FOR) hide_target(ev, node->children[0]);
  if (node->kind == NODE_ASSIGN || node->kind == NODE_ANNOTATED || node->kind == NODE_WITH_ITEM)
    for (uint32_t i = 1; i < node->count; i++) hide_target(ev, node->children[i]);
  return true;
}

static void enter_body(Locals *search, const Body *body) {
  array_each (piece, &body->pieces) {
    if (encloses(piece->span, search->offset))
      node_walk(lower_piece(search->ev, search->ev->root_module, piece), bind_locals, search);
  }
}

static bool holds_at(const Worker *worker, RootResult *result, const Pattern *pattern,
                     const DirectMatch *match, Versions versions) {
  if (!pattern->tests.count) return true;
  Arena arena = {0};
  Evaluator ev = {.arena = &arena,
                  .project = worker->project,
                  .parser = worker->parser,
                  .library = worker->library,
                  .torch_version = versions.torch.newest,
                  .python = versions.python,
                  .root_module = result->root.module};
  evaluator_start(&ev, NULL);
  enter_body(&(Locals){&ev, match->span.start}, ev.frame->scope->body);
  bool holds = tests_hold(&ev, pattern, match->match, &(Trigger){.node = match->node}, NULL);
  record_reads(result, &ev);
  arena_free(&arena);
  return holds;
}

RootResult *find_direct_faults(const Worker *worker, const Module *module) {
  RootResult *result = must_allocate_zeroed(1, sizeof(RootResult));
  result->root.module = module;
  Versions versions = project_versions(worker->project, module);
  const Unit *unit = project_unit(worker->project, module);
  Arena scratch = {0};
  DirectMatches matches = {0};
  unit_direct_matches(unit, worker->parser, &scratch, &matches);
  array_each (match, &matches) {
    array_each (each, &match->match->shape->patterns) {
      const Pattern *pattern = *each;
      if (!holds_under(pattern, versions) || !holds_at(worker, result, pattern, match, versions))
        continue;
      Place place = {module, unit, match->span};
      Finding finding = {pattern->rule,   pattern,         pattern->level,
                         pattern->breaks, .anchor = place, .origin = place};
      array_push(&result->arena, &result->faults, (Fault){finding, .root = result->root});
    }
  }
  arena_free(&scratch);
  return result;
}
