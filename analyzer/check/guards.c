// Finds the way from the top of each running function down to its present step.

#include "check/guards.h"

#define ANY_ERROR "Exception BaseException"
#define EXPECTING_MANAGERS "raises assertRaises assertRaisesRegex suppress"
// What a handler calls to tell of an error, to wait, or to end the program.
#define REPORTING_CALLS                                                                            \
  "print print_exc format_exc format str repr type write log debug info warn warning error "       \
  "exception critical fatal sleep exit _exit quit"

enum { FIRST_HANDLER = 3 };

// One link of the way: `child` is the part of `node` that holds the step.
typedef struct {
  const Module *module;
  const Node *function, *body, *node;
  uint32_t child;
  bool is_local;
} Link;

typedef Array(Link) Way;

static bool holds_node(const Node *outer, const Node *inner) {
  return outer && outer->span.start <= inner->span.start && inner->span.end <= outer->span.end;
}

const Node *running_code(Evaluator *ev, const Frame *frame) {
  if (frame->function) return frame->function->node->function->body;
  const Scope *scope = frame->scope;
  while (scope->kind == SCOPE_FUNCTION && scope->enclosing) scope = scope->enclosing;
  return scope->running ? lower_piece(ev, scope->module, scope->running) : NULL;
}

static Way way_to(Evaluator *ev, Site site) {
  Way way = {0};
  for (const Frame *frame = ev->frame; frame; site = frame->called_at, frame = frame->caller) {
    const Node *body =
        site.node && site.module == frame->scope->module ? running_code(ev, frame) : NULL;
    const Node *function = frame->function ? frame->function->node : NULL;
    for (const Node *node = body; node && node != site.node;) {
      uint32_t child = 0;
      while (child < node->count && !holds_node(node->children[child], site.node)) child++;
      if (child == node->count) break;
      array_push(ev->arena, &way,
                 (Link){site.module, function, body, node, child, frame == ev->frame});
      node = node->children[child];
    }
    if (frame->is_import) break;
  }
  ev->heap.work += way.count;
  return way;
}

static bool leaves(const Node *block) {
  NodeKind last = block && block->count ? block->children[block->count - 1]->kind : NODE_UNKNOWN;
  return last == NODE_RETURN || last == NODE_RAISE || last == NODE_CONTINUE || last == NODE_BREAK;
}

static void add_guard(Evaluator *ev, Guards *guards, const Link *link, Guard guard) {
  while (guard.condition.node->kind == NODE_NOT) {
    guard.condition.node = guard.condition.node->children[0];
    guard.holds = !guard.holds;
  }
  guard.condition.module = link->module;
  guard.function = link->function;
  guard.is_local = link->is_local;
  if (!mentions(guard.condition.node, name_of("__name__")) ||
      !mentions(guard.condition.node, name_of("__main__")))
    array_push(ev->arena, guards, guard);
}

// assert CONDITION
// if CONDITION: return
static void add_passed_guards(Evaluator *ev, Guards *guards, const Link *link) {
  for (uint32_t i = 0; i < link->child; i++) {
    const Node *statement = link->node->children[i];
    bool is_assert = statement->kind == NODE_ASSERT;
    if (!is_assert && !(statement->kind == NODE_IF && leaves(statement->children[1]))) continue;
    add_guard(ev, guards, link,
              (Guard){{.node = statement->children[0]}, is_assert, .is_passed = true});
  }
}

Guards guards_around(Evaluator *ev, Site site) {
  Guards guards = {0};
  Way way = way_to(ev, site);
  array_each (link, &way) {
    const Node *node = link->node;
    if (!link->child) continue;
    Guard guard = {{.node = node->children[0]}, link->child == 1, node->children[link->child]};
    if (node->kind == NODE_IF || node->kind == NODE_CONDITIONAL) {
      guard.other_arm = node->children[3 - link->child];
    } else if (node->kind == NODE_OR) {
      guard.holds = false;
    } else if (node->kind != NODE_AND && node->kind != NODE_WHILE) {
      if (node->kind == NODE_BLOCK) add_passed_guards(ev, &guards, link);
      continue;
    }
    add_guard(ev, &guards, link, guard);
  }
  return guards;
}

Guards guards_beyond(Evaluator *ev, const Guards *guards, const Guards *others) {
  Guards beyond = {0};
  array_each (guard, guards) {
    bool is_shared = false;
    array_each (other, others)
      is_shared |= other->condition.node == guard->condition.node && other->holds == guard->holds;
    if (!is_shared) array_push(ev->arena, &beyond, *guard);
  }
  return beyond;
}

typedef struct {
  Name name;
  const Node *code;
  bool found;
} Search;

static bool find_mention(void *context, const Node *node) {
  Search *search = context;
  bool has_name = node->kind == NODE_NAME || node->kind == NODE_ATTRIBUTE ||
                  node->kind == NODE_STRING || node->kind == NODE_KEYWORD;
  search->found |= has_name && name_equals(node->name, search->name);
  return !search->found;
}

bool mentions(const Node *expression, Name name) {
  Search search = {name};
  if (expression && name.length) node_walk(expression, find_mention, &search);
  return search.found;
}

Name term_of(const Node *place) {
  if (place->kind == NODE_SUBSCRIPT)
    return place->children[1]->kind == NODE_STRING ? place->children[1]->name
                                                   : term_of(place->children[0]);
  return place->kind == NODE_NAME || place->kind == NODE_ATTRIBUTE ? place->name : (Name){0};
}

static bool find_shared_term(void *context, const Node *node) {
  Search *search = context;
  Name term = node->kind == NODE_STRING ? node->name : term_of(node);
  if (name_in_list(term, "len int isinstance hasattr getattr get")) return false;
  search->found |= mentions(search->code, term);
  return !search->found && !term.length;
}

bool shares_term(const Node *condition, const Node *code) {
  Search search = {.code = code};
  node_walk(condition, find_shared_term, &search);
  return search.found;
}

static bool names_one_of(const Node *type, const char *exceptions) {
  for (uint32_t i = 0; type->kind == NODE_TUPLE && i < type->count; i++)
    if (names_one_of(type->children[i], exceptions)) return true;
  return name_in_list(term_of(type), exceptions);
}

static bool find_work(void *context, const Node *node) {
  Search *search = context;
  if (node->kind != NODE_CALL) return node->kind != NODE_RAISE;
  search->found |= !name_in_list(term_of(node->children[0]), REPORTING_CALLS);
  return false;
}

static bool recovers(const Link *link, const Node *handler, const char *exceptions) {
  const Node *type = handler->children[0];
  const Node *block = handler->children[2];
  bool is_expected = type && names_one_of(type, exceptions);
  if (!is_expected && type && !names_one_of(type, ANY_ERROR)) return false;
  if (!block || !block->count) return true;
  if (block->count == 1 && block->children[0]->kind == NODE_RAISE) return false;
  Search work = {0};
  node_walk(block, find_work, &work);
  if (work.found) return true;
  if (block->children[block->count - 1]->kind == NODE_RAISE) return false;
  // A fallback may be a plain value, or may follow the statement.
  for (uint32_t i = 0; i < block->count; i++)
    is_expected |=
        block->children[i]->kind == NODE_ASSIGN && !mentions(link->node, name_of("load"));
  return is_expected || mentions(link->body, name_of("weights_only"));
}

bool is_recovered(Evaluator *ev, Site site, const char *exceptions) {
  Way way = way_to(ev, site);
  array_each (link, &way) {
    const Node *node = link->node;
    for (uint32_t i = 1; !link->child && i < node->count; i++) {
      const Node *part = node->children[i];
      if (node->kind == NODE_TRY && i >= FIRST_HANDLER && part->kind == NODE_HANDLER &&
          recovers(link, part, exceptions))
        return true;
      const Node *manager = node->kind == NODE_WITH ? part->children[0] : NULL;
      if (manager && manager->kind == NODE_CALL &&
          name_in_list(term_of(manager->children[0]), EXPECTING_MANAGERS))
        return true;
    }
  }
  return false;
}
