// Any bytes lower to trees that keep the promises of node.h, piece by piece and as a whole file,
// and lowering does not change which problems a unit has. Grafted phrases give the same trees.

#include "fuzz.h"
#include "syntax/compiled.h"
#include "syntax/unit.h"

static const EmbeddedFile queries[] = {
    {"fuzz.scm", "(call) @origin (lambda) @use (comment) @cure"
                 "((attribute object: (_) @object) @finding (#set! message \"m\"))"},
    {0},
};

// Without a query, trees are grafted from phrases. The second query matches nothing.
static const EmbeddedFile no_query[] = {{"fuzz.scm", "(call) @origin (lambda) @use"}, {0}};
static const EmbeddedFile idle_query[] = {
    {"fuzz.scm", "(call) @origin (lambda) @use (exec_statement (string)) @cure"}, {0}};

// For each kind: how many children it has at least, and which of them may be NULL.
static const struct {
  uint8_t count, optional;
} children[NODE_CLASS + 1] = {
    [NODE_FORMATTED] = {1},    [NODE_ATTRIBUTE] = {1},    [NODE_SUBSCRIPT] = {2},
    [NODE_SLICE] = {3, 7},     [NODE_CALL] = {1},         [NODE_KEYWORD] = {1},
    [NODE_STARRED] = {1},      [NODE_PAIR] = {2},         [NODE_COMPREHENSION] = {2},
    [NODE_FOR_CLAUSE] = {2},   [NODE_IF_CLAUSE] = {1},    [NODE_UNARY] = {1},
    [NODE_BINARY] = {2},       [NODE_COMPARE] = {2},      [NODE_AND] = {2},
    [NODE_OR] = {2},           [NODE_NOT] = {1},          [NODE_CONDITIONAL] = {3},
    [NODE_WALRUS] = {2},       [NODE_AWAIT] = {1},        [NODE_YIELD] = {1, 1},
    [NODE_ASSIGN] = {2},       [NODE_ANNOTATED] = {2, 1}, [NODE_AUGMENTED] = {2},
    [NODE_RETURN] = {1, 1},    [NODE_RAISE] = {1, 1},     [NODE_ASSERT] = {1},
    [NODE_IF] = {3, 4},        [NODE_WHILE] = {3, 4},     [NODE_FOR] = {4, 8},
    [NODE_TRY] = {3, 6},       [NODE_HANDLER] = {3, 3},   [NODE_WITH] = {2},
    [NODE_WITH_ITEM] = {2, 2}, [NODE_MATCH] = {1},        [NODE_CASE] = {4, 5},
};

typedef struct {
  const Node *root;
  uint32_t depth, length;
} Walk;

static void require(bool holds) {
  if (!holds) abort();
}

static bool check_node(void *context, const Node *node) {
  const Walk *walk = context;
  if (node != walk->root) {
    node_walk(node, check_node, &(Walk){node, walk->depth + 1, walk->length});
    return false;
  }
  require(walk->depth <= MAX_NODE_DEPTH);
  require(node->span.start <= node->span.end && node->span.end <= walk->length);
  require(node->count >= children[node->kind].count);
  for (uint32_t i = 0; i < node->count; i++)
    require(node->children[i] || (i < 8 && children[node->kind].optional >> i & 1));
  if (node->kind == NODE_FUNCTION || node->kind == NODE_LAMBDA)
    require(node->function->body != NULL);
  return true;
}

static void check_body(const Unit *unit, const Body *body, Parser *parser) {
  array_each (piece, &body->pieces) {
    const Node *node = unit_lower(unit, piece, parser);
    node_walk(node, check_node, &(Walk){node, 1, unit->source->length});
    if (piece->body) check_body(unit, piece->body, parser);
  }
}

// False if the unit has problems.
static bool check_unit(const uint8_t *data, size_t size, const RuleSet *rules, Buffer *dump) {
  Parser *parser = parser_new(rules);
  Unit *unit = unit_new(source_from_bytes("/fuzz.py", (const char *)data, size));
  Arena arena = {0};
  Problems before = {0};
  Problems after = {0};
  DirectMatches matches = {0};
  unit_problems(unit, parser, &arena, &before);
  check_body(unit, &unit->body, parser);
  unit_direct_matches(unit, parser, &arena, &matches);
  buffer_truncate(dump, 0);
  unit_dump(unit, parser, dump);
  unit_problems(unit, parser, &arena, &after);
  require(before.count == after.count);
  arena_free(&arena);
  unit_delete(unit);
  parser_delete(parser);
  return !after.count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static RuleSet *rules, *grafting, *parsing;
  if (!rules) {
    rules = rule_set_new(queries, NULL, &(Buffer){0});
    grafting = rule_set_new(no_query, NULL, &(Buffer){0});
    parsing = rule_set_new(idle_query, NULL, &(Buffer){0});
  }
  Buffer dump = {0};
  Buffer grafted = {0};
  for (int is_whole = 0; is_whole < 2; is_whole++) {
    rules->compiled->needs_whole_files = is_whole;
    check_unit(data, size, rules, &dump);
  }
  check_unit(data, size, grafting, &grafted);
  if (check_unit(data, size, parsing, &dump))
    require(strcmp(buffer_text(&grafted), buffer_text(&dump)) == 0);
  buffer_free(&dump);
  buffer_free(&grafted);
  return 0;
}
